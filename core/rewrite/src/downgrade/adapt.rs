//! Applies the fixes by which a tool can read the exported file.

use std::collections::BTreeSet;

use tela_checks::rules::target;
use tela_text::path;
use tela_tosca::diagnostic::FixAction;
use tela_tosca::orchestrator::Limit;
use tela_tosca::orchestrator::Orchestrator;
use tela_yaml::{Path, Value};

use super::{Export, ExportResult, equivalence};

/// One fix can call for another, as when a new relationship template has inputs that no type declares.
const MAX_ROUNDS: usize = 6;

type DataChange = (Path, Option<Value>);

impl Export<'_> {
    /// Adapts the file to one tool after the other, and returns the last that it suits.
    ///
    /// A few normative types have no spelling that all tools know. A service with playbooks then stays with the tool that
    /// runs them. A tool for which the meaning would change is left out too.
    pub(super) fn adapt_to_all(&mut self) -> ExportResult<Option<&'static Orchestrator>> {
        let has_playbooks = self
            .current
            .model()
            .topology
            .artifact_files
            .iter()
            .any(|file| path::is_yaml(file));
        let mut suited: Option<&'static Orchestrator> = None;
        for orchestrator in Orchestrator::all() {
            let mut adapted = Export::new(
                self.original,
                &self.current.model().entry().path,
                self.current.model().entry().source.clone(),
            )?;
            adapted.adapt_to(orchestrator)?;

            let preferred = suited.filter(|tool| has_playbooks && tool.has(Limit::Playbooks));
            let refusal_count =
                |export: &Export| preferred.map(|tool| target::refusals(export.current.model(), tool).len());
            if adapted.meaning_changes.is_empty() && refusal_count(&adapted) <= refusal_count(self) {
                self.current = adapted.current;
                self.remarks.extend(adapted.remarks);
                suited = Some(orchestrator);
            }
        }
        Ok(suited)
    }

    pub(super) fn adapt_to(&mut self, orchestrator: &'static Orchestrator) -> ExportResult<()> {
        for _ in 0..MAX_ROUNDS {
            let changes = self.next_changes(orchestrator);
            if changes.is_empty() {
                break;
            }
            let adapted = self.edited(|draft| draft.revise(|data| data.apply(&changes)))?;
            for change in equivalence::changes_by_adapting(self.current.model(), adapted.model()) {
                self.meaning_changes.insert(self.remark_on(&change));
            }
            self.current = adapted;
        }
        Ok(())
    }

    /// The changes of as many fixes as leave each other alone. The others wait for the next round.
    fn next_changes(&mut self, orchestrator: &'static Orchestrator) -> Vec<DataChange> {
        let model = self.current.model();
        let mut changed = ChangedPaths::default();
        let mut all_changes = Vec::new();
        for refusal in target::refusals(model, orchestrator) {
            let Some(fix) = refusal.fix.filter(|_| refusal.span.file == model.entry().id) else {
                continue;
            };
            let FixAction::Adapt(changes) = fix.action else {
                continue;
            };
            if changes.iter().any(|(path, _)| changed.overlaps(path)) {
                continue;
            }
            if !fix.is_safe {
                let message = format!("{}. Applied the fix “{}”", refusal.message, fix.title);
                self.remarks
                    .insert(self.remark_in(&model.region(refusal.span), message));
            }
            changed.0.extend(changes.iter().map(|(path, _)| path.clone()));
            all_changes.extend(changes);
        }
        all_changes
    }
}

#[derive(Default)]
struct ChangedPaths(BTreeSet<Path>);

impl ChangedPaths {
    /// Whether a path is one of these, or leads into one or to one.
    fn overlaps(&self, path: &Path) -> bool {
        let is_inside = (1..=path.len()).any(|length| self.0.contains(&path.prefix(length)));
        // In the order of the set, a path is directly followed by those that start with it.
        is_inside
            || self
                .0
                .range(path..)
                .next()
                .is_some_and(|next| next.0.starts_with(&path.0))
    }
}
