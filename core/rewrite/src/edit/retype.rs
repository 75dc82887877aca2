//! Giving a node another type.

use std::collections::{BTreeMap, HashSet};

use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic};
use tela_yaml::{Node, Path, Removal, Step, Value};

use super::editor::{Done, Editor, invalid};
use super::nodes::counted;
use super::{EditError, NameKind};

impl Editor<'_> {
    /// What does not fit is what the checks find fault with afterwards, and did not before.
    pub fn change_type(&mut self, node: &str, node_type: &str, before: &[Diagnostic]) -> Done {
        self.own_node(node)?;
        if self.model.type_named(TypeKind::Node, node_type).is_none() {
            return invalid(format!("there is no node type `{node_type}`"));
        }
        let template = self.path_of(NameKind::Node, node);
        let holder = self.template_for(node, &Path::of(&["type"]))?;
        self.draft.set(&holder.join("type"), Value::text(node_type))?;

        // Spans shift with the edit, so a diagnostic is recognised by the path of the node that it is on.
        let old_root = self.file.document().root.as_ref().ok_or(EditError::Unreadable)?;
        let known: HashSet<_> = before.iter().map(|diagnostic| identity(old_root, diagnostic)).collect();
        let mut faults = self.errors_so_far();
        faults.retain(|fault| !known.contains(&identity(self.draft.root(), fault)));
        let faults = faults
            .into_iter()
            .filter(|diagnostic| diagnostic.span.file == self.file.id && diagnostic.rule != Rule::MissingProperty);
        let paths = faults
            .filter_map(|diagnostic| self.draft.root().path_to(diagnostic.span))
            .filter(|path| path.0.starts_with(&template.0));
        let misfits: BTreeMap<Path, String> = paths.filter_map(|path| self.part_at(&template, &path)).collect();
        self.draft.remove(
            misfits
                .keys()
                .map(|path| Removal {
                    path: path.clone(),
                    keep: template.len(),
                })
                .collect(),
        )?;

        let removed = match Vec::from_iter(misfits.into_values()).join(", ") {
            list if list.is_empty() => "All that it had still fits.".to_owned(),
            list => format!("Removed what does not fit: {list}."),
        };
        let left = Some(count_new_errors(before, self.errors_so_far())).filter(|&count| count > 0);
        let left = left.map(|count| format!(" That leaves {} to mend.", counted(count, "new problem")));
        self.change.notice = Some(format!(
            "Changed the type of `{node}`. {removed}{}",
            left.unwrap_or_default()
        ));
        Ok(())
    }

    /// The part of a template that a path leads into, with what to call it.
    fn part_at(&self, template: &Path, path: &Path) -> Option<(Path, String)> {
        let word = |depth: usize| match path.0.get(template.len() + depth)? {
            Step::Key(key) => Some(key.as_str()),
            Step::Index(_) => None,
        };
        let (depth, label) = match (word(0)?, word(3)) {
            ("properties", _) => (2, format!("the property `{}`", word(1)?)),
            ("attributes", _) => (2, format!("the attribute `{}`", word(1)?)),
            ("capabilities", Some(name)) => (4, format!("`{name}` of the capability `{}`", word(1)?)),
            ("capabilities", None) => (2, format!("the capability `{}`", word(1)?)),
            ("requirements", _) => (2, format!("the requirement `{}`", word(2)?)),
            ("interfaces", Some(name)) if word(2) == Some("operations") => (4, format!("the operation `{name}`")),
            ("interfaces", _) => (2, format!("the interface `{}`", word(1)?)),
            _ => return None,
        };
        Some((path.prefix(template.len() + depth), label))
    }
}

/// What stays the same of a diagnostic when the text around it changes.
fn identity(root: &Node, diagnostic: &Diagnostic) -> (Rule, Option<Topic>, Option<Path>) {
    (diagnostic.rule, diagnostic.topic.clone(), root.path_to(diagnostic.span))
}

/// Counts the errors that no earlier diagnostic accounts for. Removing list items changes paths, so they play no part.
fn count_new_errors(before: &[Diagnostic], mut errors: Vec<Diagnostic>) -> usize {
    for known in before {
        let is_same = |error: &Diagnostic| {
            (error.rule, error.severity, &error.topic) == (known.rule, known.severity, &known.topic)
        };
        if let Some(position) = errors.iter().position(is_same) {
            errors.swap_remove(position);
        }
    }
    errors.len()
}
