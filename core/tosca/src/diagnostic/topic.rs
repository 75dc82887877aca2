//! What a diagnostic is about, as a value, so that no code has to look for it in the message.

use serde::{Deserialize, Serialize};
use tela_text::Span;

use super::Rule;

/// The thing that a diagnostic is about, for the cases in which its span does not tell.
///
/// Something that is missing has no span. Its diagnostic points at the name of the owner, so two missing properties of
/// one node differ only in their topics.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topic {
    /// A keyname that a section lacks.
    Keyname(String),
    /// A property that has no value.
    Property {
        /// The capability that has the property. It is `None` for a property of the template itself.
        capability: Option<String>,
        /// The name of the property.
        name: String,
    },
    /// The name of a node template that the problem affects.
    Node(String),
    /// A call of `get_attribute`.
    AttributeRead {
        /// The node template that contains the call.
        reader: String,
        /// The operation whose input contains the call, if any.
        operation: Option<String>,
        /// The node that has the attribute.
        node: String,
        /// The name of the attribute.
        attribute: String,
    },
    /// An import that cannot be found.
    Import(MissingImport),
    /// The id of the house rule that is broken, with the position of the demand among those of the rule.
    HouseRule(String, usize),
}

/// Identifies a diagnostic among all those of its service.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DiagnosticId {
    pub(super) rule: Rule,
    pub(super) span: Span,
    pub(super) topic: Option<Topic>,
}

/// Something that a file imports and that is not in the project.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum MissingImport {
    /// A file, with the path that it should have in the project.
    File(String),
    /// A profile, by name. Any file that declares this profile satisfies the import.
    Profile(String),
    /// A file on the network. The project file whose path shares the longest ending with the URL satisfies the import.
    Url(String),
    /// An archive, as `name:version`. Any file with that `template_name` satisfies the import.
    Archive(String),
}
