//! What is wrong, where, and what to do about it.

mod fix;
mod rule;
mod suggest;
mod topic;

pub use fix::{Remedy, Repair};
pub use rule::Rule;
pub use suggest::{closest, listed};
use tela_text::{Severity, Span};
use tela_yaml::{YamlError, YamlErrorKind};
pub use topic::{DiagnosticId, Missing, Topic};

use crate::grammar::Language;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub rule: Rule,
    pub severity: Severity,
    pub span: Span,
    /// What it is about, where the span does not tell.
    pub topic: Option<Topic>,
    pub message: String,
    pub help: Option<String>,
    pub related: Vec<(Span, String)>,
    pub remedy: Option<Remedy>,
}

impl From<YamlError> for Diagnostic {
    fn from(error: YamlError) -> Self {
        let rule = match error.kind {
            YamlErrorKind::Syntax => Rule::YamlSyntax,
            YamlErrorKind::Limit => Rule::Limit,
            YamlErrorKind::MergeConflict => Rule::MergeConflict,
            YamlErrorKind::DuplicateKey => Rule::DuplicateKey,
            YamlErrorKind::InvalidMergeSource | YamlErrorKind::TagMismatch => Rule::WrongShape,
        };
        Self {
            severity: error.severity(),
            help: error.help,
            related: error.related.into_iter().collect(),
            ..Self::error(rule, error.span, error.message)
        }
    }
}

impl Diagnostic {
    pub fn error(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: Severity::Error,
            span,
            topic: None,
            message: message.into(),
            help: None,
            related: Vec::new(),
            remedy: None,
        }
    }

    pub fn warning(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        Self::error(rule, span, message).tolerated_if(true)
    }

    /// Lowers an error to a warning if the tools for a language are [lenient](Language::is_lenient).
    pub fn tolerated_in(self, language: &Language) -> Self {
        self.tolerated_if(language.is_lenient)
    }

    /// Lowers an error to a warning.
    pub fn tolerated_if(mut self, tolerated: bool) -> Self {
        if tolerated {
            self.severity = Severity::Warning;
        }
        self
    }

    /// Says what it is about.
    pub fn about(mut self, topic: Topic) -> Self {
        self.topic = Some(topic);
        self
    }

    /// What tells it from the other diagnostics of its service.
    pub fn id(&self) -> DiagnosticId {
        DiagnosticId {
            rule: self.rule,
            span: self.span,
            topic: self.topic.clone(),
        }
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
