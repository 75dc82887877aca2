//! What a service takes from its parent is changed in the parent's own file, and not through the service.

use tela_yaml::Name;

use super::NameKind;
use super::editor::{Done, Editor, invalid};

impl<'a> Editor<'a> {
    /// Refuses a definition that is not in the entry file.
    pub fn require_own(&self, definition: &'a Name) -> Done<&'a Name> {
        match self.model.parent_defining(definition) {
            Some(parent) => invalid(format!(
                "`{definition}` comes from `{}`; open that file to change it",
                parent.path
            )),
            None => Ok(definition),
        }
    }

    /// Refuses a draft that has begun to define a node or an input of the parent, since that would replace it whole.
    pub fn require_parent_intact(&self) -> Done {
        let topology = self.model.topology;
        let nodes = topology.nodes.keys().map(|name| (NameKind::Node, name));
        let inputs = topology.inputs.keys().map(|name| (NameKind::Input, name));
        for (kind, name) in nodes
            .chain(inputs)
            .filter(|(_, name)| self.model.parent_defining(name).is_some())
        {
            if self.file.id == self.model.entry().id && self.draft.get(&self.path_of(kind, name)).is_some() {
                self.require_own(name)?;
            }
        }
        Ok(())
    }
}
