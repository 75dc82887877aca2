//! Giving an artifact that is written inside an operation a name, by which operations can share it.

use tela_text::free_name;
use tela_tosca::ast::implementation_parts;
use tela_yaml::{Path, Value};

use super::editor::{Done, Editor};
use super::{EditError, Holder};

impl Editor<'_> {
    /// Every operation of the node that has the same artifact then names it.
    pub fn name_artifact(&mut self, node: &str, inline: &Path, stem: &str) -> Done {
        let (model, id) = (self.model, self.node(node)?);
        let holder = Holder::Node(node.to_owned());
        let from = self.holder(&holder, inline)?.then(inline);
        let artifact = Value::of(self.draft.get(&from).ok_or(EditError::Distorted)?);
        let name = free_name([stem.to_owned()], |name| {
            model.artifact_names(id).any(|other| other.as_str() == name)
        });
        let keys = Path::of(&["artifacts", &name]);
        let to = self.holder(&holder, &keys)?.then(&keys);
        self.draft.set(&to, artifact.clone())?;
        self.draft.transplant(&from, &to);

        let template = &model.topology[id].template;
        let implementations = template
            .assignments
            .interfaces
            .iter()
            .flat_map(|interface| interface.handlers())
            .flat_map(|operation| &operation.implementation);
        let twins = implementations
            .flat_map(implementation_parts)
            .filter(|part| Value::of(part) == artifact);
        let mut paths: Vec<Path> = twins
            .filter_map(|part| template.body.path_to(part.span()))
            .filter(|path| path != inline)
            .collect();
        paths.push(inline.clone());
        for path in &paths {
            let place = self.holder(&holder, path)?.then(path);
            self.draft.set(&place, Value::text(&name))?;
        }
        let shared = if paths.len() > 1 {
            format!(", which {} operations now share", paths.len())
        } else {
            String::new()
        };
        self.change.notice = Some(format!("Added the artifact `{name}`{shared}."));
        Ok(())
    }
}
