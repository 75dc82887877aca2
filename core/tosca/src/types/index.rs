//! The index of the names that a service uses, each with its definition. Checking, renaming and deleting all read it.

use std::sync::Arc;

use tela_text::Span;
use tela_text::collections::HashMap;
use tela_yaml::Name;

use super::{Property, Schema};
use crate::ast::{SchemaDefinition, TypeKind};

/// A kind of definition that a name can refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SymbolKind {
    /// A type of the given kind.
    Type(TypeKind),
    /// An entry of `node_templates`.
    NodeTemplate,
    /// An entry of `relationship_templates`.
    RelationshipTemplate,
    /// An entry of `groups`.
    Group,
    /// An entry of `workflows`.
    Workflow,
    /// An input of the service.
    Input,
    /// An output of the service.
    Output,
}

impl SymbolKind {
    /// What a message calls this kind of definition.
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

/// What a name was found to refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameResolution {
    /// It refers to the definition whose name has this span.
    Defined(Span),
    /// No definition was found, but there may be one in an import or a section that cannot be read.
    Unknown,
    /// There is no such definition.
    Undefined,
}

/// One use of the name of a type, a template, a group, a workflow, an input or an output.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The name where it is used.
    pub name: Name,
    /// What the name may refer to in this position, the likelier kind first. For example, the `node` of a requirement
    /// assignment is a node template or a node type.
    pub expected: (SymbolKind, Option<SymbolKind>),
    /// What the name does refer to.
    pub resolution: NameResolution,
    /// The YAML around the name that can be deleted together with the definition, and leave the rest valid: a
    /// requirement assignment, a member of a group, or a mapping.
    pub removable_span: Option<Span>,
}

/// What is collected from all the files of a service while its types and its topology are resolved.
#[derive(Clone, Debug, Default)]
pub struct ReferenceIndex {
    /// The references in the definitions of types. Services that have the same types share this list.
    pub(crate) references_in_types: Arc<Vec<Reference>>,
    /// All other references.
    pub(crate) other_references: Vec<Reference>,
    /// Every definition of a property, an attribute or a parameter.
    pub properties: Vec<Arc<Property>>,
    /// Every schema as it is written, with the result of resolving it.
    pub schemas: Vec<(SchemaDefinition, Arc<Schema>)>,
}

impl ReferenceIndex {
    /// Every use of a name, except for the names of members such as properties. For those, see
    /// [`Mention`](crate::topology::Mention).
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.references_in_types.iter().chain(&self.other_references)
    }

    /// Every definition of a property, an attribute or a parameter, by the span of its name.
    pub fn properties_by_span(&self) -> HashMap<Span, &Property> {
        let properties = self.properties.iter();
        properties
            .map(|property| (property.name().span(), &**property))
            .collect()
    }

    /// The uses of a definition, which is given by its name where it is defined.
    pub fn references_to(&self, definition: &Name) -> impl Iterator<Item = &Reference> {
        let resolution = NameResolution::Defined(definition.span());
        self.references()
            .filter(move |reference| reference.resolution == resolution)
    }
}
