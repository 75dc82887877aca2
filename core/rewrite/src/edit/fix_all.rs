//! Carrying out the quick fixes of one rule in one file, as one change.

use std::collections::{BTreeMap, HashSet};

use tela_checks::findings::Findings;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{Catalog, SemanticModel, Service};
use tela_yaml::Reach;

use super::editor::{Done, carry_out, invalid};
use super::fixes::{fix_in_place, new_spelling};
use super::safe_fixes::fix_safely;
use super::{Edit, EditError, Fix, PendingChange};

/// Each round checks the service again, so a large one gets fewer: as many as it takes to check this much text.
const MOST_CHECKED_BYTES: usize = 40 * 1024 * 1024;
const FEWEST_ROUNDS: usize = 5;
const MOST_ROUNDS: usize = 500;

/// The problems of one rule in one file, and how far their fixing has come.
struct Batch<'a> {
    rule: &'a str,
    file: &'a str,
    /// Narrows it to the problems of one cause, which read the same.
    message: Option<&'a str>,
    refused: HashSet<Fix>,
    made: usize,
    has_guessed: bool,
}

pub(super) fn fix_all(model: SemanticModel, diagnostics: &[Diagnostic], rule: &str, file: &str) -> Done<PendingChange> {
    fix_batch(model, diagnostics, Batch::new(rule, file, None))
}

/// Mends a diagnostic, and the others in its file that have the same cause.
pub(super) fn fix_cause(model: SemanticModel, diagnostics: &[Diagnostic], first: &Diagnostic) -> Done<PendingChange> {
    let file = &model.types.scope.file(first.span.file).path;
    fix_batch(
        model,
        diagnostics,
        Batch::new(first.rule.id(), file, Some(&first.message)),
    )
}

fn fix_batch(model: SemanticModel, diagnostics: &[Diagnostic], mut batch: Batch) -> Done<PendingChange> {
    let scope = &model.types.scope;
    // A fix may bring a new problem of its rule to light, without end. There is one round for each known place.
    let places: usize = batch
        .offers(model, diagnostics)
        .map(|(diagnostic, _)| 1 + diagnostic.related.len())
        .sum();
    if places == 0 {
        return invalid("these problems are no longer there");
    }
    let bytes: usize = scope.all_files().map(|file| file.source.text().len()).sum();
    let rounds = places.min((MOST_CHECKED_BYTES / bytes.max(1)).clamp(FEWEST_ROUNDS, MOST_ROUNDS));

    let mut project = scope.project.clone();
    let (mut files, mut trial) = (BTreeMap::new(), None);
    let mut next = batch.step(model, diagnostics);
    let mut left = 0;
    for round in 1..=rounds {
        let Some(change) = next.take() else { break };
        for (path, source) in change.files {
            project.insert(&path, source.clone());
            files.insert(path, source);
        }
        if let Some((values, old)) = change.trial.zip(scope.trial.as_ref()) {
            project.try_inputs(&old.path, values.clone());
            trial = Some(values);
        }
        let entry = project.file(&model.entry().path).ok_or(EditError::Unreadable)?;
        let (service, catalog) = (Service::new(&project, entry), Catalog::new(&project));
        let changed = SemanticModel {
            arguments: model.arguments,
            ..service.model(&catalog)
        };
        let found = Findings::of(changed).found;
        left = found
            .iter()
            .filter(|diagnostic| batch.covers(changed, diagnostic))
            .count();
        if round < rounds {
            next = batch.step(changed, &found);
        }
    }
    if batch.made == 0 {
        return Err(EditError::Distorted);
    }
    Ok(PendingChange {
        files: files.into_iter().collect(),
        trial,
        notice: Some(batch.notice(left)),
        ..PendingChange::default()
    })
}

impl<'a> Batch<'a> {
    fn new(rule: &'a str, file: &'a str, message: Option<&'a str>) -> Self {
        Self {
            rule,
            file,
            message,
            refused: HashSet::new(),
            made: 0,
            has_guessed: false,
        }
    }

    fn covers(&self, model: SemanticModel, diagnostic: &Diagnostic) -> bool {
        diagnostic.rule.id() == self.rule
            && self.message.is_none_or(|message| message == diagnostic.message)
            && model.types.scope.file(diagnostic.span.file).path == self.file
    }

    fn offers<'d>(
        &self,
        model: SemanticModel,
        diagnostics: &'d [Diagnostic],
    ) -> impl Iterator<Item = (&'d Diagnostic, Fix)> {
        let covered = diagnostics
            .iter()
            .filter(move |diagnostic| self.covers(model, diagnostic));
        let offers = covered.filter_map(move |diagnostic| Some((diagnostic, Fix::of(model, diagnostic)?)));
        offers.filter(|(_, fix)| !self.refused.contains(fix))
    }

    /// Corrects all the misspellings, or else makes the first fix that can be made. Others wait for the next round,
    /// since one fix may change or settle them.
    fn step(&mut self, model: SemanticModel, diagnostics: &[Diagnostic]) -> Option<PendingChange> {
        let offers = Vec::from_iter(self.offers(model, diagnostics));
        for is_safe in [true, false] {
            let is_taken =
                |(diagnostic, fix): &&(&Diagnostic, Fix)| fix.is_safe == is_safe && new_spelling(diagnostic).is_some();
            let (misspelt, fixes): (Vec<&Diagnostic>, Vec<&Fix>) = offers
                .iter()
                .filter(is_taken)
                .map(|(diagnostic, fix)| (*diagnostic, fix))
                .unzip();
            // They may disturb each other, or one of them may be refused.
            if let Ok(change) = if is_safe {
                fix_safely(model, &misspelt)
            } else {
                fix_in_place(model, &misspelt)
            } {
                for fix in fixes {
                    self.count(fix);
                }
                return Some(change);
            }
        }
        for (_, fix) in offers {
            match carry_out(model, diagnostics, &Edit::Fix(fix.clone()), Reach::All) {
                Ok(change) if !change.files.is_empty() || change.trial.is_some() => {
                    self.count(&fix);
                    return Some(change);
                }
                _ if self.refused.len() >= MOST_ROUNDS => break,
                _ => _ = self.refused.insert(fix),
            }
        }
        None
    }

    fn count(&mut self, fix: &Fix) {
        self.made += 1;
        self.has_guessed |= !fix.is_safe;
    }

    fn notice(&self, left: usize) -> String {
        let mut notice = format!("Made {} {}", self.made, if self.made == 1 { "fix" } else { "fixes" });
        if left > 0 {
            notice += &format!(
                "; {left} of these problems {} left",
                if left == 1 { "is" } else { "are" }
            );
        }
        notice
            + if self.has_guessed {
                ". Tela guessed at what was meant, so look them over."
            } else {
                "."
            }
    }
}
