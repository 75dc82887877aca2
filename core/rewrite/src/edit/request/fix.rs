//! The quick fix that is offered with a problem, as a value that can be sent to the page and back.

use serde::{Deserialize, Serialize};
use tela_checks::summary::DiagnosticGroup;
use tela_tosca::diagnostic::{Diagnostic, FixAction};
use tela_tosca::topology::SemanticModel;

use crate::edit::error::{EditResult, invalid};

/// A quick fix on offer. It identifies its diagnostic by position, so it is valid only for the text it was made for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fix {
    /// What the fix does, as the label of a button. Names are in backticks.
    pub title: String,
    /// Whether the fix keeps the meaning, as opposed to guessing at what was meant.
    pub is_safe: bool,
    /// The path of the file that has the diagnostic.
    file: String,
    /// The byte offset at which the diagnostic starts.
    offset: usize,
    /// Whether all that the fix does is to replace the scalar at that offset.
    replaces_scalar: bool,
    /// Whether the fix also covers the other diagnostics in the file that have the same cause.
    pub(crate) has_repeats: bool,
}

impl Fix {
    /// The fix for one diagnostic. Returns `None` if it has no fix, or if the entry file has a syntax error and so
    /// cannot be edited.
    pub fn of(model: SemanticModel, diagnostic: &Diagnostic) -> Option<Self> {
        if !model.entry().document().skipped.is_empty() {
            return None;
        }
        let suggested_fix = diagnostic.fix.as_ref()?;
        Some(Self {
            title: suggested_fix.title.clone(),
            is_safe: suggested_fix.is_safe,
            file: model.types.scope.file(diagnostic.span.file).path.clone(),
            offset: diagnostic.span.start(),
            replaces_scalar: matches!(suggested_fix.action, FixAction::ReplaceScalar(_)),
            has_repeats: false,
        })
    }

    /// One fix for all the diagnostics of a cause that are in the same file as the first of them.
    pub fn of_cause(model: SemanticModel, cause: &DiagnosticGroup) -> Option<Self> {
        let first = Self::of(model, &cause.first)?;
        let repeats: Vec<Self> = cause
            .repeats
            .iter()
            .filter(|repeat| repeat.span.file == cause.first.span.file)
            .filter_map(|repeat| Self::of(model, repeat))
            .collect();
        if repeats.is_empty() {
            return Some(first);
        }

        let place_count = repeats.len() + 1;
        let title = if repeats.iter().all(|repeat| repeat.title == first.title) {
            format!("{} in {place_count} places", first.title)
        } else {
            format!("Fix {place_count} places")
        };
        Some(Self {
            title,
            is_safe: first.is_safe && repeats.iter().all(|repeat| repeat.is_safe),
            has_repeats: true,
            ..first
        })
    }

    /// Whether two fixes can be made in one pass: each replaces a scalar of the same file, and both or neither is safe.
    pub fn goes_with(&self, other: &Self) -> bool {
        self.replaces_scalar && other.replaces_scalar && self.file == other.file && self.is_safe == other.is_safe
    }

    /// Finds the diagnostic that this fix was offered for.
    pub(crate) fn find_diagnostic<'d>(
        &self,
        model: SemanticModel,
        diagnostics: &'d [Diagnostic],
    ) -> EditResult<&'d Diagnostic> {
        // A fix with repeats has another title than the fix of its first diagnostic, so the two are never equal.
        let is_this_fix = |offered: Self| offered.file == self.file && (self.has_repeats || offered == *self);
        let found = diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.span.start() == self.offset)
            .find(|diagnostic| Self::of(model, diagnostic).is_some_and(is_this_fix));
        match found {
            Some(diagnostic) => Ok(diagnostic),
            None => invalid("this problem is no longer there"),
        }
    }
}
