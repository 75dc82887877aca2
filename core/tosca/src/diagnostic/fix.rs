//! What would mend a problem, in terms that the `edit` layer can carry out.

use tela_text::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    pub title: String,
    /// Whether it keeps the meaning, as opposed to guessing at it.
    pub is_safe: bool,
    pub repair: Repair,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Repair {
    /// Gives the scalar at the diagnostic's span a new text.
    Respell(String),
    /// Puts some YAML at some keys below an entry, which is given by its key or its value, or else below the root.
    Set {
        below: Option<Span>,
        keys: Vec<String>,
        yaml: String,
    },
    /// Adds some YAML to the file's imports.
    Import(String),
    /// Takes the mapping at a position through a new input or output.
    Reroute(usize),
    /// Gives a requirement of a node another node as its target.
    Depend {
        source: String,
        requirement: String,
        target: String,
    },
    /// Has the operation input at the diagnostic's span read a property of a node, which reads the service's input.
    ThroughProperty { node: String },
    /// Moves the section whose key is at the diagnostic's span from a template to the service.
    Hoist,
}

impl Remedy {
    pub fn respell(word: &str, is_safe: bool) -> Self {
        Self {
            title: format!("Change to `{word}`"),
            is_safe,
            repair: Repair::Respell(word.to_owned()),
        }
    }

    pub fn set(title: String, below: Option<Span>, keys: &[&str], yaml: String) -> Self {
        Self {
            title,
            is_safe: false,
            repair: Repair::Set {
                below,
                keys: keys.iter().map(|&key| key.to_owned()).collect(),
                yaml,
            },
        }
    }
}
