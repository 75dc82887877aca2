//! Where each item of a resolved service is defined, so that a difference can be shown in the text.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tela_text::Region;
use tela_yaml::{Name, Node};

use crate::ast::TypeKind;
use crate::project::File;

/// A kind of item that a service defines by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DefinitionKind {
    /// An input of the service.
    Input,
    /// A node template.
    Node,
    /// A relationship template.
    RelationshipTemplate,
    /// A group.
    Group,
    /// A policy.
    Policy,
    /// A workflow.
    Workflow,
    /// An output of the service.
    Output,
    /// The substitution mappings. A service has at most one such item, and its name is empty.
    SubstitutionMappings,
    /// A type of this kind.
    Type(TypeKind),
}

impl DefinitionKind {
    /// The kind for a message, such as "node" or "node type".
    pub fn noun(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Node => "node",
            Self::RelationshipTemplate => "relationship template",
            Self::Group => "group",
            Self::Policy => "policy",
            Self::Workflow => "workflow",
            Self::Output => "output",
            Self::SubstitutionMappings => "substitution mappings",
            Self::Type(kind) => kind.noun(),
        }
    }
}

/// The location of each item of a resolved service, by its kind and its name there.
#[derive(Clone, Debug, Default)]
pub struct DefinitionLocations(pub HashMap<(DefinitionKind, String), DefinitionLocation>);

/// The YAML that defines one item.
#[derive(Clone, Debug)]
pub struct DefinitionLocation {
    /// The file that has the definition.
    pub file: Arc<File>,
    /// The key of the definition.
    pub name: Name,
    /// The YAML after that key.
    pub body: Node,
}

impl DefinitionLocation {
    /// The text that is nearest to a part of the item. `keys` lead to that part in the serialised item, and are
    /// followed through the YAML as far as it has them.
    pub(super) fn nearest_region(&self, keys: &[String]) -> Region {
        let mut span = self.name.span();
        let mut node = &self.body;
        for (position, key) in keys.iter().enumerate() {
            // The keys `host` and `1` lead to the second item `- host: …` of a list.
            let index = keys.get(position + 1).and_then(|next| next.parse().ok()).unwrap_or(0);
            let in_list = || node.items().iter().filter_map(|item| item.entry(key)).nth(index);
            match node.entry(key).or_else(in_list) {
                Some(entry) => {
                    span = entry.key.span();
                    node = &entry.value;
                }
                // The text may leave out these levels.
                None if key == "operations" || key.parse::<usize>().is_ok() => {}
                None => break,
            }
        }
        self.file.region(span)
    }
}
