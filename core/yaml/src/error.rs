//! The mistakes that the parser finds in a YAML text.

use tela_text::{Severity, Span};

/// One mistake in a YAML text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct YamlError {
    /// What kind of mistake it is.
    pub kind: YamlErrorKind,
    /// The text at fault.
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

    /// How serious the mistake is.
    pub fn severity(&self) -> Severity {
        match self.kind {
            // YAML 1.1, which many tools read, has more ways to write tagged values, such as `yes` and `1_000`.
            YamlErrorKind::TagMismatch => Severity::Warning,
            _ => Severity::Error,
        }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related = Some((span, label.into()));
        self
    }
}
