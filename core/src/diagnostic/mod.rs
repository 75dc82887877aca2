//! What is wrong, where, and what to do about it.

mod fix;
mod rule;
mod suggest;

pub(crate) use fix::{Remedy, Repair};
pub(crate) use rule::Rule;
use serde::{Deserialize, Serialize};
pub(crate) use suggest::{closest, listed};

use crate::text::Span;

/// How serious a problem is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Likely a mistake, or a departure from the specification that deployed tools accept.
    Warning,
    /// Neither the specification nor the tools of the file's dialect allow it.
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagnostic {
    pub rule: Rule,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    pub related: Vec<(Span, String)>,
    pub remedy: Option<Remedy>,
}

impl Diagnostic {
    pub fn error(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: Severity::Error,
            span,
            message: message.into(),
            help: None,
            related: Vec::new(),
            remedy: None,
        }
    }

    pub fn warning(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        Self::error(rule, span, message).tolerated_if(true)
    }

    /// Lowers an error to a warning.
    pub fn tolerated_if(mut self, tolerated: bool) -> Self {
        if tolerated {
            self.severity = Severity::Warning;
        }
        self
    }

    /// The span is that of the conflict's first marker.
    pub fn merge_conflict(span: Span) -> Self {
        Self::error(Rule::MergeConflict, span, "a merge has left a conflict here")
            .help("keep one side, and remove the lines with `<<<<<<<`, `=======` and `>>>>>>>`")
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    pub fn remedy(mut self, remedy: impl Into<Option<Remedy>>) -> Self {
        self.remedy = remedy.into();
        self
    }

    /// Asks "did you mean" if a word was found. This takes the place of any help given before.
    pub fn suggest(self, word: Option<&str>) -> Self {
        match word {
            Some(word) => self
                .help(format!("did you mean `{word}`?"))
                .remedy(Remedy::respell(word, false)),
            None => self,
        }
    }

    /// Suggests the choice that is closest to what was written, or else lists the choices.
    pub fn choices<'a>(self, written: &str, choices: impl IntoIterator<Item = &'a str> + Clone) -> Self {
        match (closest(written, choices.clone()), listed(choices)) {
            (None, Some(list)) => self.help(format!("expected {list}")),
            (word, _) => self.suggest(word),
        }
    }
}
