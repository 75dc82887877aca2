//! One entry in the list of completions.

use serde::{Deserialize, Serialize};

/// A word that the editor offers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completion {
    /// The word, as the list shows it.
    pub label: String,
    /// The text to insert before the cursor. If it ends with a colon, the value goes on the lines below.
    pub before: String,
    /// The text to insert after the cursor, such as the closing brackets of a call.
    pub after: String,
    /// What kind of word it is.
    pub role: CompletionKind,
    /// A short note beside the word, such as its type.
    pub detail: String,
    /// The description from its definition, or from the glossary for a keyname.
    pub description: String,
    /// For the type or the `properties` of a node template that assigns none yet: the name of each property that needs a
    /// value, with the YAML of a value to start from.
    pub required_properties: Vec<(String, String)>,
}

/// The kind of word that a completion offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CompletionKind {
    /// A keyname or a keyword of TOSCA.
    Keyword,
    /// The name of a type.
    Type,
    /// Something that a type defines, such as a property or a capability.
    Member,
    /// Something that the service defines, such as a template, an input or a group.
    Name,
    /// The name of a function.
    Function,
    /// A literal value.
    Value,
}

impl Completion {
    /// A completion that inserts just its label.
    pub(super) fn new(label: &str, kind: CompletionKind, detail: impl Into<String>) -> Self {
        Self {
            label: label.to_owned(),
            before: label.to_owned(),
            after: String::new(),
            role: kind,
            detail: detail.into(),
            description: String::new(),
            required_properties: Vec::new(),
        }
    }

    pub(super) fn with_description(mut self, description: Option<&str>) -> Self {
        self.description = description.unwrap_or_default().trim().to_owned();
        self
    }
}
