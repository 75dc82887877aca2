//! The quick fix of a diagnostic, as data. `tela-rewrite` turns it into text edits.

use tela_text::Span;
use tela_yaml::{Path, Value};

/// A change that would remove a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuggestedFix {
    /// The text of the button or menu item, such as "Change to `port`".
    pub title: String,
    /// Whether the fix keeps the meaning of the file. An unsafe fix guesses what the author meant.
    pub is_safe: bool,
    /// What the fix does.
    pub action: FixAction,
}

/// What a [`SuggestedFix`] does to the file of its diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FixAction {
    /// Replaces the text of the scalar at the diagnostic's span.
    ReplaceScalar(String),
    /// Writes a value into the file.
    SetValue {
        /// The entry at which `keys` start, given by the span of its key or its value. `None` is the root of the file.
        below: Option<Span>,
        /// The keys that lead to the value.
        keys: Vec<String>,
        /// The new value, as YAML text.
        yaml: String,
    },
    /// Writes the same deployment in a form that the target reads. Each path starts at the root of the file, and gets a new
    /// value or, with `None`, is removed. An export carries these out unasked.
    Adapt(Vec<(Path, Option<Value>)>),
    /// Adds an item, given as YAML text, to the file's `imports`.
    AddImport(String),
    /// Changes a substitution mapping so that its value passes through a new input or output. The number is the
    /// position among the topology's mapping routes.
    MapThroughParameter(usize),
    /// Adds a requirement assignment that makes one node depend on another.
    AddDependency {
        /// The node template that gets the assignment.
        source: String,
        /// The requirement to assign.
        requirement: String,
        /// The node template that `source` will depend on.
        target: String,
    },
    /// Changes the operation input at the diagnostic's span to read a property, which in turn reads the service's
    /// input.
    ReadThroughProperty {
        /// The node template that has the property.
        node: String,
    },
    /// Moves the section whose key is at the diagnostic's span from a template to the service.
    MoveToService,
}

impl SuggestedFix {
    /// A fix that replaces the scalar at the diagnostic's span by `word`.
    pub fn replace_scalar(word: &str, is_safe: bool) -> Self {
        Self {
            title: format!("Change to `{word}`"),
            is_safe,
            action: FixAction::ReplaceScalar(word.to_owned()),
        }
    }

    /// An unsafe fix that writes a value. See [`FixAction::SetValue`] for the arguments.
    pub fn set_value(title: String, below: Option<Span>, keys: &[&str], yaml: String) -> Self {
        Self {
            title,
            is_safe: false,
            action: FixAction::SetValue {
                below,
                keys: keys.iter().map(|&key| key.to_owned()).collect(),
                yaml,
            },
        }
    }

    /// Marks the fix as one that keeps the meaning.
    pub(crate) fn safe(self) -> Self {
        Self { is_safe: true, ..self }
    }
}
