//! The mistakes that the parser finds in a YAML text.

use tela_text::{Severity, Span};

/// One mistake in a YAML text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct YamlError {
    /// What kind of mistake it is.
    pub kind: YamlErrorKind,
    /// The text that is wrong.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Another place that explains the mistake, with a label.
    pub related: Option<(Span, String)>,
}

/// The kinds of mistake in a YAML text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum YamlErrorKind {
    /// The text is not well-formed YAML.
    Syntax,
    /// The text is too large, nests too deeply, or has aliases that expand too far.
    Limit,
    /// The text has the markers that git writes around a merge conflict.
    MergeConflict,
    /// A map has the same key twice.
    DuplicateKey,
    /// The merge key `<<` has a value that is not a map.
    InvalidMergeSource,
    /// A scalar is not of the kind that its tag says, as in `!!int abc`.
    TagMismatch,
}

impl YamlError {
    /// Creates an error without help and without a related place.
    pub fn new(kind: YamlErrorKind, span: Span, message: impl Into<String>) -> Self {
        Self {
            kind,
            span,
            message: message.into(),
            help: None,
            related: None,
        }
    }

    /// The error for a merge conflict whose first marker is at `span`.
    pub fn merge_conflict(span: Span) -> Self {
        Self::new(YamlErrorKind::MergeConflict, span, "a merge has left a conflict here")
            .help("keep one side, and remove the lines with `<<<<<<<`, `=======` and `>>>>>>>`")
    }

    /// The error for a node at `span` that is nested too deeply.
    pub(super) fn too_deep(span: Span) -> Self {
        Self::new(YamlErrorKind::Limit, span, "nesting goes past the limit of 128 levels")
    }

    /// How serious the mistake is.
    pub fn severity(&self) -> Severity {
        match self.kind {
            // YAML 1.1, which many tools read, has more ways to write tagged values, such as `yes` and `1_000`.
            YamlErrorKind::TagMismatch => Severity::Warning,
            _ => Severity::Error,
        }
    }

    /// Adds advice on what to do about the mistake.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds another place that explains the mistake.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related = Some((span, label.into()));
        self
    }
}
