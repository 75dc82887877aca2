//! Applies all the quick fixes of a service, for `tela fix` and for the language server's "fix all". It writes no file.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use tela_core::view::Problem;
use tela_core::{Analysis, Change, Edit, EditError, Fix, Project, Reach, Region, Source};

use crate::paths::display;

/// How many more passes a service gets than it has problems. A fix may bring a new problem, and a data type that requires
/// itself could be filled in for ever.
const MAX_EXTRA_PASSES: usize = 1000;

#[derive(Default)]
pub struct Fixer {
    pub allows_unsafe: bool,
    /// A line for each fix that was applied.
    pub applied: Vec<String>,
    /// A line for each fix that was not made, with the reason.
    pub refused: BTreeSet<String>,
}

impl Fixer {
    /// Returns the files that the fixes have changed. Only the problems in files for which `may_change` is true are fixed.
    pub fn fix(&mut self, analysis: &Arc<Analysis>, may_change: impl Fn(&str) -> bool) -> BTreeMap<String, Source> {
        let mut service = FixedService {
            analysis: analysis.clone(),
            changed_files: BTreeMap::new(),
        };
        self.fix_in_passes(&mut service, &may_change);
        service.changed_files
    }

    /// Checks again after each pass, since a fix may change or remove other problems.
    fn fix_in_passes(&mut self, service: &mut FixedService, may_change: &dyn Fn(&str) -> bool) {
        let mut failed = HashSet::new();
        // The rules whose fixes could not be made together, and so are tried one by one.
        let mut separate_rules = HashSet::new();
        let mut offers = self.offers(&service.analysis, may_change);
        for _ in 0..offers.len() + MAX_EXTRA_PASSES {
            offers.retain(|offer| !failed.contains(&offer.fix));
            let Some(first) = offers.first() else { return };
            let goes_with_first = |offer: &&Offer| offer.rule == first.rule && offer.fix.goes_with(&first.fix);
            let mut pass = vec![first];
            if !separate_rules.contains(&first.rule) {
                pass.extend(offers[1..].iter().filter(goes_with_first));
            }

            if self.apply(&pass, service) {
                offers = self.offers(&service.analysis, may_change);
            } else if pass.len() > 1 {
                separate_rules.insert(first.rule.clone());
            } else {
                failed.insert(first.fix.clone());
            }
        }
        if offers.iter().any(|offer| !failed.contains(&offer.fix)) {
            let entry = display(service.analysis.entry());
            self.refused
                .insert(format!("{entry}: stopped fixing, since each fix brings a new problem"));
        }
    }

    /// Makes the fixes of one pass. Returns whether that has changed anything.
    fn apply(&mut self, pass: &[&Offer], service: &mut FixedService) -> bool {
        let edit = match pass {
            [only] => Edit::Fix(only.fix.clone()),
            _ => Edit::FixTogether(pass.iter().map(|offer| offer.fix.clone()).collect()),
        };
        match (service.analysis.edit(&edit, Reach::All), pass) {
            (Ok(change), _) if !change.files.is_empty() => {
                service.apply(change);
                for offer in pass {
                    self.applied.push(format!("{}: {}", offer.place(), offer.fix.title));
                }
                return true;
            }
            (Err(EditError::ChangesMeaning { file, line, reason }), [only]) => {
                let (place, file) = (only.place(), display(&file));
                self.refused
                    .insert(format!("{place}: not fixed, since at {file}:{line} {reason}"));
            }
            _ => {}
        }
        false
    }

    /// The fixes that the flags allow, in the files that may be changed.
    fn offers(&self, analysis: &Analysis, may_change: &dyn Fn(&str) -> bool) -> Vec<Offer> {
        let files: HashSet<&str> = analysis.files().filter(|path| may_change(path)).collect();
        let mut offers = Vec::new();
        for Problem { fix, rule, region, .. } in analysis.problems_in_full() {
            if let Some(fix) = fix
                && (fix.is_safe || self.allows_unsafe)
                && files.contains(region.file.as_str())
            {
                offers.push(Offer { fix, rule, region });
            }
        }
        offers
    }
}

/// A service with the fixes so far.
struct FixedService {
    analysis: Arc<Analysis>,
    changed_files: BTreeMap<String, Source>,
}

impl FixedService {
    fn apply(&mut self, change: Change) {
        let mut project = Project::from(self.analysis.project().clone());
        for (path, file_edit) in change.files {
            let source = file_edit.source();
            project.insert(&path, source.clone());
            self.changed_files.insert(path, source);
        }
        if let Some(analysis) = project.analyse(self.analysis.entry()) {
            self.analysis = Arc::new(analysis);
        }
    }
}

/// A fix, with the rule and the region of its problem.
struct Offer {
    fix: Fix,
    rule: String,
    region: Region,
}

impl Offer {
    fn place(&self) -> String {
        format!("{}:{}", display(&self.region.file), self.region.start.line)
    }
}
