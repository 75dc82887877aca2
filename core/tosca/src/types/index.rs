//! The one index of references, which checks, renaming and deleting all read.

use std::sync::Arc;

use tela_text::Span;
use tela_yaml::Name;

use super::{Property, Schema};
use crate::ast::{SchemaDefinition, TypeKind};

/// A kind of thing that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Type(TypeKind),
    NodeTemplate,
    RelationshipTemplate,
    Group,
    Workflow,
    Input,
    Output,
}

impl Symbol {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Type(kind) => kind.noun(),
            Self::NodeTemplate => "node template",
            Self::RelationshipTemplate => "relationship template",
            Self::Group => "group",
            Self::Workflow => "workflow",
            Self::Input => "input",
            Self::Output => "output",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The name of the definition.
    Defined(Span),
    Unknown,
    Undefined,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub name: Name,
    /// What the name may stand for here, the likelier first.
    pub expected: (Symbol, Option<Symbol>),
    pub meaning: Meaning,
    /// What can be removed along with the definition, leaving the rest intact: a requirement, a member, a mapping.
    pub holder: Option<Span>,
}

#[derive(Debug, Default)]
pub struct Index {
    pub references: Vec<Reference>,
    /// Every definition of a property, attribute or parameter, wherever it stands.
    pub properties: Vec<Arc<Property>>,
    /// Every schema as it is written, with what it comes to.
    pub schemas: Vec<(SchemaDefinition, Arc<Schema>)>,
}

impl Index {
    pub fn references_to(&self, definition: &Name) -> impl Iterator<Item = &Reference> {
        let meaning = Meaning::Defined(definition.span());
        self.references
            .iter()
            .filter(move |reference| reference.meaning == meaning)
    }
}
