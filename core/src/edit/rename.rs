//! Renaming something, and every reference to it in any file.

use std::collections::BTreeMap;

use super::NameKind;
use super::editor::{Done, Editor, invalid, open, record};
use crate::diagnostic::closest;
use crate::text::FileId;
use crate::topology::{KEYWORDS, Topology};
use crate::types::{Meaning, Reference, Symbol};
use crate::yaml::{Name, Node};

impl<'a> Editor<'a> {
    pub fn rename(&mut self, kind: NameKind, old: &str, new: &str) -> Done {
        let definition = self.definition(kind, old)?;
        if old == new {
            return Ok(());
        }
        self.check_new_name(kind, new)?;
        self.change.created.extend(matches!(kind, NameKind::Group | NameKind::Policy).then(|| kind.subject(new)));
        let mut scalars: BTreeMap<FileId, Vec<Node>> = BTreeMap::new();
        for name in self.facts.index.references_to(definition).map(|reference| &reference.name).chain([definition]) {
            scalars.entry(name.span().file).or_default().push(name.node().clone());
        }
        for (file, scalars) in scalars {
            if file == self.facts.entry().id {
                self.draft.rename(&scalars, new)?;
            } else {
                let file = self.facts.types.scope.file(file);
                let mut draft = open(file, self.reach)?;
                draft.rename(&scalars, new)?;
                record(&mut self.change, file, &draft);
            }
        }
        Ok(())
    }

    pub fn definition(&self, kind: NameKind, name: &str) -> Done<&'a Name> {
        let names = names(self.facts.topology, kind);
        if let Some(definition) = names.iter().find(|own| own.as_str() == name) {
            return Ok(definition);
        }
        let hint = closest(name, names.iter().map(|name| name.as_str()))
            .map_or(String::new(), |word| format!("; did you mean `{word}`?"));
        invalid(format!("there is no {} `{name}`{hint}", kind.noun()))
    }

    pub fn check_new_name(&self, kind: NameKind, name: &str) -> Done {
        // Where a name could mean a node or something else, the node would win.
        let is_captured = |reference: &Reference| {
            reference.name.as_str() == name
                && reference.expected.0 == Symbol::NodeTemplate
                && matches!(reference.meaning, Meaning::Defined(_))
        };
        match name {
            "" => invalid("a name cannot be empty"),
            _ if name.trim() != name || name.contains(char::is_control) => {
                invalid("a name cannot start or end with a space, or have a line break")
            }
            _ if name.starts_with('$') && self.facts.entry_version().is_2() => {
                invalid("a name that starts with `$` would be read as a function")
            }
            _ if kind == NameKind::Node && KEYWORDS.contains(&name) => {
                invalid(format!("`{name}` is a keyword of TOSCA"))
            }
            _ if self.definition(kind, name).is_ok() => {
                invalid(format!("there is another {} named `{name}`", kind.noun()))
            }
            _ if kind == NameKind::Group && self.facts.topology.node_id(name).is_some() => {
                invalid(format!("there is a node named `{name}`"))
            }
            _ if kind == NameKind::Node && self.facts.index.references.iter().any(is_captured) => {
                invalid(format!("the file uses the name `{name}` for something else"))
            }
            _ => Ok(()),
        }
    }
}

fn names(topology: &Topology, kind: NameKind) -> Vec<&Name> {
    match kind {
        NameKind::Node => topology.nodes.keys().collect(),
        NameKind::Input => topology.inputs.keys().collect(),
        NameKind::Output => topology.outputs.keys().collect(),
        NameKind::Group | NameKind::Policy => kind.groupings(&topology.service).iter().map(|own| &own.name).collect(),
    }
}
