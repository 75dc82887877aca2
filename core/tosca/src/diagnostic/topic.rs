//! What a diagnostic is about, as a value, so that no code has to look for it in the message.

use serde::{Deserialize, Serialize};
use tela_text::Span;

use super::Rule;

/// The thing that a diagnostic is about, where its span does not tell. That is so for what is missing: the span is
/// then the name of the owner, which several diagnostics may share.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topic {
    /// A keyname that a section lacks.
    Keyname(String),
    /// A property that has no value.
    Property {
        /// The capability that has the property, unless the template itself has it.
        capability: Option<String>,
        /// The name of the property.
        name: String,
    },
    /// A node template that is affected.
    Node(String),
    /// An attribute that is read.
    AttributeRead {
        /// The node that reads.
        reader: String,
        /// The operation that reads, if any.
        operation: Option<String>,
        /// The node that has the attribute.
        node: String,
        /// The name of the attribute.
        attribute: String,
    },
    /// An import that the project lacks.
    Import(Missing),
}

/// What tells one diagnostic of a service from all the others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DiagnosticId {
    pub(super) rule: Rule,
    pub(super) span: Span,
    pub(super) topic: Option<Topic>,
}

/// Something that a file imports and the project lacks.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Missing {
    /// A file, with the path that it should have in the project.
    File(String),
    /// A profile, by name. Any file that declares it will do.
    Profile(String),
    /// A file on the network. The file of the project whose path ends most like it stands in for it.
    Url(String),
    /// An archive, as `name:version`. Any file with that `template_name` will do.
    Archive(String),
}
