//! Applies the quick fixes of one rule in one file, as one change.
//!
//! One fix may change or settle other problems, so the fixes are made in rounds, and the checks run again after each.

use std::collections::{BTreeMap, HashSet};

use tela_checks::allow_comments::AllowComments;
use tela_checks::findings::ServiceDiagnostics;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Reach;

use super::actions::replacement_text;
use super::single::apply_single_fix;
use super::together::fix_scalars;
use crate::edit::change::PendingChange;
use crate::edit::error::{EditError, EditResult, invalid};
use crate::edit::request::Fix;

/// Each round checks the service again. A large service gets only as many rounds as it takes to check this much text.
const MAX_CHECKED_BYTES: usize = 40 * 1024 * 1024;
/// However large a service is, it may have this many rounds.
const MIN_ROUNDS: usize = 5;
const MAX_ROUNDS: usize = 500;
/// How many fixes may be refused before a round stops trying further ones.
const MAX_REFUSED_FIXES: usize = 500;

/// Fixes all the diagnostics of the rule with an id in the file at a path.
pub(crate) fn fix_all(
    model: SemanticModel,
    diagnostics: &[Diagnostic],
    rule_id: &str,
    path: &str,
) -> EditResult<PendingChange> {
    Batch::new(rule_id, path, None).run(model, diagnostics)
}

/// Fixes a diagnostic, and the others in its file that have the same cause.
pub(super) fn fix_cause(
    model: SemanticModel,
    diagnostics: &[Diagnostic],
    first: &Diagnostic,
) -> EditResult<PendingChange> {
    let path = &model.types.scope.file(first.span.file).path;
    Batch::new(first.rule.id(), path, Some(&first.message)).run(model, diagnostics)
}

/// Says which diagnostics are to be fixed, and records how far their fixing has come.
struct Batch<'a> {
    rule_id: &'a str,
    path: &'a str,
    /// Narrows the batch to one cause. [`tela_checks::summary`] tells the causes of a rule apart by their messages.
    cause_message: Option<&'a str>,
    /// The fixes that failed or changed nothing. They are not tried again.
    refused: HashSet<Fix>,
    applied_count: usize,
    /// Whether any of the applied fixes was a guess.
    has_guessed: bool,
}

/// A diagnostic of the batch with its fix.
struct Offer<'d> {
    diagnostic: &'d Diagnostic,
    fix: Fix,
}

impl<'a> Batch<'a> {
    fn new(rule_id: &'a str, path: &'a str, cause_message: Option<&'a str>) -> Self {
        Self {
            rule_id,
            path,
            cause_message,
            refused: HashSet::new(),
            applied_count: 0,
            has_guessed: false,
        }
    }

    fn run(mut self, model: SemanticModel, diagnostics: &[Diagnostic]) -> EditResult<PendingChange> {
        let round_limit = self.round_limit(model, diagnostics);
        if round_limit == 0 {
            return invalid("these problems are no longer there");
        }

        let scope = &model.types.scope;
        let mut project = scope.project.clone();
        let mut changed_files = BTreeMap::new();
        let mut trial_values = None;
        let mut remaining_count = 0;

        let mut next_change = self.apply_round(model, diagnostics);
        for round in 1..=round_limit {
            let Some(change) = next_change.take() else { break };
            for (path, source) in change.files {
                project.insert(&path, source.clone());
                changed_files.insert(path, source);
            }
            if let Some(values) = change.trial_values
                && let Some(trial_file) = &scope.trial
            {
                project.set_trial_values(&trial_file.path, values.clone());
                trial_values = Some(values);
            }

            let service = project.load_service(&model.entry().path).ok_or(EditError::Unreadable)?;
            let new_model = SemanticModel {
                arguments: model.arguments,
                ..service.model()
            };
            let new_diagnostics = ServiceDiagnostics::of(new_model).unadjusted;
            remaining_count = self.members(new_model, &new_diagnostics).len();
            if round < round_limit {
                next_change = self.apply_round(new_model, &new_diagnostics);
            }
        }

        if self.applied_count == 0 {
            return Err(EditError::Distorted);
        }
        Ok(PendingChange {
            files: changed_files.into_iter().collect(),
            trial_values,
            notice: Some(self.notice(remaining_count)),
            ..PendingChange::default()
        })
    }

    /// A fix may reveal a new problem of the same rule, without end. So there is at most one round for each place that
    /// is known to be at fault at the start.
    fn round_limit(&self, model: SemanticModel, diagnostics: &[Diagnostic]) -> usize {
        let offers = self.offers(model, diagnostics);
        let place_count: usize = offers.iter().map(|offer| 1 + offer.diagnostic.related.len()).sum();
        let byte_count: usize = model.types.scope.all_files().map(|file| file.source.text().len()).sum();
        let affordable_rounds = (MAX_CHECKED_BYTES / byte_count.max(1)).clamp(MIN_ROUNDS, MAX_ROUNDS);
        place_count.min(affordable_rounds)
    }

    /// The diagnostics that belong to the batch. A place that a comment excuses is left as it is.
    fn members<'d>(&self, model: SemanticModel, diagnostics: &'d [Diagnostic]) -> Vec<&'d Diagnostic> {
        let mut comments = AllowComments::new(model);
        let is_member = |diagnostic: &&Diagnostic| {
            diagnostic.rule.id() == self.rule_id
                && self.cause_message.is_none_or(|message| message == diagnostic.message)
                && model.types.scope.file(diagnostic.span.file).path == self.path
                && !comments.excuse(diagnostic)
        };
        diagnostics.iter().filter(is_member).collect()
    }

    /// The diagnostics of the batch that have a fix which has not been refused.
    fn offers<'d>(&self, model: SemanticModel, diagnostics: &'d [Diagnostic]) -> Vec<Offer<'d>> {
        let mut offers = Vec::new();
        for diagnostic in self.members(model, diagnostics) {
            if let Some(fix) = Fix::of(model, diagnostic)
                && !self.refused.contains(&fix)
            {
                offers.push(Offer { diagnostic, fix });
            }
        }
        offers
    }

    /// Works out the change of one round. Returns `None` if no fix can be applied any more.
    fn apply_round(&mut self, model: SemanticModel, diagnostics: &[Diagnostic]) -> Option<PendingChange> {
        let offers = self.offers(model, diagnostics);
        self.replace_scalars(model, &offers)
            .or_else(|| self.apply_first_fix(model, diagnostics, offers))
    }

    /// Applies at once all the safe fixes that only replace a scalar, or else all such fixes that are guesses. Returns
    /// `None` if there are none, if they disturb each other, or if one of them is refused.
    fn replace_scalars(&mut self, model: SemanticModel, offers: &[Offer]) -> Option<PendingChange> {
        for is_safe in [true, false] {
            let diagnostics: Vec<&Diagnostic> = offers
                .iter()
                .filter(|offer| offer.fix.is_safe == is_safe && replacement_text(offer.diagnostic).is_some())
                .map(|offer| offer.diagnostic)
                .collect();
            if let Ok(change) = fix_scalars(model, &diagnostics, is_safe) {
                self.applied_count += diagnostics.len();
                self.has_guessed |= !is_safe;
                return Some(change);
            }
        }
        None
    }

    /// Applies the first fix that succeeds and changes something.
    fn apply_first_fix(
        &mut self,
        model: SemanticModel,
        diagnostics: &[Diagnostic],
        offers: Vec<Offer>,
    ) -> Option<PendingChange> {
        for Offer { fix, .. } in offers {
            if let Ok(change) = apply_single_fix(model, diagnostics, &fix, Reach::All)
                && (!change.files.is_empty() || change.trial_values.is_some())
            {
                self.applied_count += 1;
                self.has_guessed |= !fix.is_safe;
                return Some(change);
            }
            if self.refused.len() >= MAX_REFUSED_FIXES {
                break;
            }
            self.refused.insert(fix);
        }
        None
    }

    fn notice(&self, remaining_count: usize) -> String {
        let noun = if self.applied_count == 1 { "fix" } else { "fixes" };
        let mut notice = format!("Made {} {noun}", self.applied_count);
        if remaining_count > 0 {
            let verb = if remaining_count == 1 { "is" } else { "are" };
            notice += &format!("; {remaining_count} of these problems {verb} left");
        }
        notice += ".";
        if self.has_guessed {
            notice += " Tela guessed at what was meant, so look them over.";
        }
        notice
    }
}
