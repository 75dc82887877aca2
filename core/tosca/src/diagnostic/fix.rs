//! The quick fix of a diagnostic, as data. `tela-rewrite` turns it into text edits.

use tela_text::Span;

/// A change that would remove a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
// RENAME: SuggestedFix
pub struct Remedy {
    /// The text of the button or menu item, such as "Change to `port`".
    pub title: String,
    /// Whether the fix keeps the meaning of the file. An unsafe fix guesses what the author meant.
    pub is_safe: bool,
    /// What the fix does.
    // RENAME: action
    pub repair: Repair,
}

/// What a [`SuggestedFix`] does to the file of its diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
// RENAME: FixAction
pub enum Repair {
    /// Replaces the text of the scalar at the diagnostic's span.
    // RENAME: ReplaceScalar
    Respell(String),
    /// Writes a value into the file.
    // RENAME: SetValue
    Set {
        /// The entry at which `keys` start, given by the span of its key or its value. `None` is the root of the file.
        below: Option<Span>,
        /// The keys that lead to the value.
        keys: Vec<String>,
        /// The new value, as YAML text.
        yaml: String,
    },
    /// Adds an item, given as YAML text, to the file's `imports`.
    // RENAME: AddImport
    Import(String),
    /// Changes a substitution mapping so that its value passes through a new input or output. The number is the
    /// position among the topology's mapping routes.
    // RENAME: MapThroughParameter
    Reroute(usize),
    /// Adds a requirement assignment that makes one node depend on another.
    // RENAME: AddDependency
    Depend {
        /// The node template that gets the assignment.
        source: String,
        /// The requirement to assign.
        requirement: String,
        /// The node template that `source` will depend on.
        target: String,
    },
    /// Changes the operation input at the diagnostic's span to read a property, which in turn reads the service's
    /// input.
    // RENAME: ReadThroughProperty
    ThroughProperty {
        /// The node template that has the property.
        node: String,
    },
    /// Moves the section whose key is at the diagnostic's span from a template to the service.
    // RENAME: MoveToService
    Hoist,
}

impl Remedy {
    /// A fix that replaces the scalar at the diagnostic's span by `word`.
    // RENAME: replace_scalar
    pub fn respell(word: &str, is_safe: bool) -> Self {
        Self {
            title: format!("Change to `{word}`"),
            is_safe,
            repair: Repair::Respell(word.to_owned()),
        }
    }

    /// An unsafe fix that writes a value. See [`FixAction::SetValue`] for the arguments.
    // RENAME: set_value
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

    /// Marks the fix as one that keeps the meaning.
    pub(crate) fn safe(self) -> Self {
        Self { is_safe: true, ..self }
    }
}
