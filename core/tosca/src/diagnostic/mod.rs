//! Diagnostics: what is wrong, where it is, and what to do about it.
//!
//! A [`Diagnostic`] names the [`Rule`] that is broken (`rule`). It may also carry a [`Topic`] that identifies what it
//! is about (`topic`) and a [`SuggestedFix`] (`fix`). `suggest` finds the words for "did you mean".

mod fix;
mod rule;
mod suggest;
mod topic;

use tela_text::{Severity, Span};
use tela_yaml::{YamlError, YamlErrorKind};

pub use self::fix::{FixAction, SuggestedFix};
pub use self::rule::Rule;
pub use self::suggest::{closest, list_alternatives};
pub use self::topic::{DiagnosticId, MissingImport, Topic};
use crate::grammar::Language;

/// One problem at one place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The rule that is broken.
    pub rule: Rule,
    /// Whether this is an error or a warning.
    pub severity: Severity,
    /// The narrowest text that is at fault.
    pub span: Span,
    /// What the diagnostic is about, if the span does not tell.
    pub topic: Option<Topic>,
    /// What is wrong, in lower case and without a full stop.
    pub message: String,
    /// What the user can do about the problem.
    pub help: Option<String>,
    /// Other places that explain the problem, each with a label.
    pub related: Vec<(Span, String)>,
    /// The change that would remove the problem.
    pub fix: Option<SuggestedFix>,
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
    /// An error with no help, topic or fix.
    pub fn error(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: Severity::Error,
            span,
            topic: None,
            message: message.into(),
            help: None,
            related: Vec::new(),
            fix: None,
        }
    }

    /// A warning with no help, topic or fix.
    pub fn warning(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        Self::error(rule, span, message).warning_if(true)
    }

    /// Lowers an error to a warning if the tools for `language` are [lenient](Language::is_lenient).
    pub fn warning_if_lenient(self, language: &Language) -> Self {
        self.warning_if(language.is_lenient)
    }

    /// Lowers an error to a warning if `tolerated` is true.
    pub fn warning_if(mut self, tolerated: bool) -> Self {
        if tolerated {
            self.severity = Severity::Warning;
        }
        self
    }

    /// Sets the topic.
    pub fn about(mut self, topic: Topic) -> Self {
        self.topic = Some(topic);
        self
    }

    /// The id that users see. That of a house rule is its key in `tela.yaml`.
    pub fn rule_id(&self) -> &str {
        match &self.topic {
            Some(Topic::HouseRule(id, _)) => id,
            _ => self.rule.id(),
        }
    }

    /// The value that identifies this diagnostic among those of its service.
    pub fn id(&self) -> DiagnosticId {
        DiagnosticId {
            rule: self.rule,
            span: self.span,
            topic: self.topic.clone(),
        }
    }

    /// Sets the help text.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds another place that explains the problem.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    /// Sets the fix, or removes it if given `None`.
    pub fn with_fix(mut self, suggested_fix: impl Into<Option<SuggestedFix>>) -> Self {
        self.fix = suggested_fix.into();
        self
    }

    /// If there is a `word`, asks "did you mean" and offers it as a fix. This replaces any earlier help and fix.
    pub fn suggest(self, word: Option<&str>) -> Self {
        match word {
            Some(word) => self
                .help(format!("did you mean `{word}`?"))
                .with_fix(SuggestedFix::replace_scalar(word, false)),
            None => self,
        }
    }

    /// Suggests the choice that is closest to what was `written`. If none is close, lists the choices.
    pub fn suggest_among<'a>(self, written: &str, choices: impl IntoIterator<Item = &'a str> + Clone) -> Self {
        if let Some(word) = closest(written, choices.clone()) {
            self.suggest(Some(word))
        } else if let Some(list) = list_alternatives(choices) {
            self.help(format!("expected {list}"))
        } else {
            self
        }
    }
}
