//! Decides which services to check and when, and publishes their problems.
//!
//! Each open document is checked as an entry file, and so is each service that imports one. A document that was edited is
//! checked at once. The others wait for a pause, and are then checked one at a time, so that a key never waits for many.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
};
use tela_core::view::Problem;
use tela_core::{CheckedService, Region, Settings, Severity, path};

use super::session::{Locations, Session};

#[derive(Default)]
pub(super) struct Diagnostics {
    /// By the path of the entry file.
    results: BTreeMap<String, CheckResult>,
    /// The documents to check at once.
    edited: BTreeSet<String>,
    /// The entry files to check in a pause.
    outdated: BTreeSet<String>,
    /// Whether it has to be worked out again which services import the open documents.
    are_importers_outdated: bool,
    /// Whether other work has displaced what the workspace keeps for checking an edit of the active file quickly.
    is_active_file_cold: bool,
    /// What the editor shows now, by file.
    published: BTreeMap<String, Published>,
    /// The files whose diagnostics may differ from those.
    unpublished: BTreeSet<String>,
}

struct CheckResult {
    /// It is `None` if the check has failed.
    checked: Option<CheckedService>,
    by_file: BTreeMap<String, Vec<Diagnostic>>,
}

/// One piece of work, during which the server handles no message.
pub(super) enum Step {
    Check(String),
    FindImporters,
    PrepareActiveFile,
}

type Published = PublishDiagnosticsParams;

/// Recording what has happened.
impl Diagnostics {
    /// A document has been opened, edited or closed.
    pub fn document_changed(&mut self, path: &str, session: &Session) {
        let is_checked = session.documents.get(path).is_some_and(|document| document.is_checked);
        if is_checked != self.results.contains_key(path) || !session.documents.contains_key(path) {
            self.are_importers_outdated = true;
        }
        // A layout file or a playbook matters to a service that does not import it.
        let may_concern_any = !is_checked && session.projects.have_file_within(path);
        for (entry, result) in &mut self.results {
            // These have the positions of the old text.
            let had_problems_there = result.by_file.remove(path).is_some();
            let depends_on_it = result
                .checked
                .as_ref()
                .is_none_or(|checked| checked.may_depend_on(path));
            if had_problems_there || depends_on_it || may_concern_any {
                self.outdated.insert(entry.clone());
            }
        }
        if is_checked {
            self.edited.insert(path.to_owned());
        } else {
            self.edited.remove(path);
            self.forget(path);
        }
    }

    /// Other services may import a document that has been opened.
    pub fn document_opened(&mut self) {
        self.are_importers_outdated = true;
    }

    /// Anything may have changed on the disk.
    pub fn disk_changed(&mut self) {
        self.outdated.extend(self.results.keys().cloned());
        self.are_importers_outdated |= !self.results.is_empty();
    }

    /// Puts one error in the place of a service's problems, since no problems at all would read as an all-clear.
    pub fn record_failure(&mut self, entry: &str, cause: &str) {
        let diagnostic = Diagnostic {
            severity: Some(DiagnosticSeverity::ERROR),
            source: Some("tela".to_owned()),
            message: format!("this file was not checked: {cause}"),
            ..Diagnostic::default()
        };
        self.record(entry, None, BTreeMap::from([(entry.to_owned(), vec![diagnostic])]));
    }

    fn record(&mut self, entry: &str, checked: Option<CheckedService>, by_file: BTreeMap<String, Vec<Diagnostic>>) {
        self.forget(entry);
        self.unpublished.extend(by_file.keys().cloned());
        self.results.insert(entry.to_owned(), CheckResult { checked, by_file });
    }

    fn forget(&mut self, entry: &str) {
        self.outdated.remove(entry);
        self.unpublished.insert(entry.to_owned());
        if let Some(result) = self.results.remove(entry) {
            self.unpublished.extend(result.by_file.into_keys());
        }
    }
}

/// Doing the work.
impl Diagnostics {
    pub fn has_unchecked_edits(&self) -> bool {
        !self.edited.is_empty()
    }

    pub fn has_background_work(&self) -> bool {
        self.are_importers_outdated || !self.outdated.is_empty() || self.is_active_file_cold
    }

    /// Takes the most urgent step off the list, so that one which fails is not tried again and again.
    pub fn take_step(&mut self, session: &Session) -> Option<Step> {
        if let Some(entry) = self.edited.pop_first() {
            return Some(Step::Check(entry));
        }
        let open = self
            .outdated
            .iter()
            .find(|entry| session.documents.contains_key(*entry))
            .cloned();
        let step = if let Some(entry) = open.and_then(|entry| self.outdated.take(&entry)) {
            Step::Check(entry)
        } else if std::mem::take(&mut self.are_importers_outdated) {
            Step::FindImporters
        } else if let Some(entry) = self.outdated.pop_first() {
            Step::Check(entry)
        } else {
            return std::mem::take(&mut self.is_active_file_cold).then_some(Step::PrepareActiveFile);
        };
        self.is_active_file_cold = true;
        Some(step)
    }

    pub fn run(&mut self, step: &Step, session: &mut Session) -> Result<()> {
        match step {
            Step::Check(entry) => self.check(entry, session)?,
            Step::FindImporters => self.find_importers(session),
            Step::PrepareActiveFile => {
                if let Some(entry) = session
                    .active_file
                    .as_ref()
                    .filter(|entry| self.results.contains_key(*entry))
                {
                    session
                        .projects
                        .of_file(entry, &session.documents)?
                        .check(entry, &session.documents)?;
                }
            }
        }
        Ok(())
    }

    fn check(&mut self, entry: &str, session: &mut Session) -> Result<()> {
        let project = session.projects.of_file(entry, &session.documents)?;
        let checked = project.check(entry, &session.documents)?;
        let files = project.input.workspace.project().clone();

        let mut locations = session.locations(&files);
        let mut by_file: BTreeMap<String, Vec<Diagnostic>> = BTreeMap::new();
        for problem in &checked.problems {
            for region in std::iter::once(&problem.region).chain(&problem.repeats) {
                let diagnostic = diagnostic(problem, region, &mut locations, session);
                by_file.entry(region.file.clone()).or_default().push(diagnostic);
            }
        }
        self.record(entry, Some(checked), by_file);
        Ok(())
    }

    fn find_importers(&mut self, session: &mut Session) {
        let Session {
            documents, projects, ..
        } = session;
        let open = documents.iter().filter(|(_, document)| document.is_checked);
        let mut needed: BTreeSet<String> = open.map(|(path, _)| path.clone()).collect();
        projects.close_unused(|file| needed.contains(file));
        // No folder is read for YAML that is not TOSCA.
        if !needed.is_empty() {
            let paths = Vec::from_iter(documents.keys().map(String::as_str));
            for project in projects.all(documents) {
                needed.extend(project.entries_that_read(&paths, documents));
            }
        }

        let unneeded = self
            .results
            .keys()
            .chain(&self.outdated)
            .filter(|entry| !needed.contains(*entry));
        for entry in Vec::from_iter(unneeded.cloned()) {
            self.forget(&entry);
        }
        self.outdated
            .extend(needed.into_iter().filter(|entry| !self.results.contains_key(entry)));
    }
}

/// Publishing.
impl Diagnostics {
    /// The notifications that bring the editor up to date. A document that is checked gets one for each of its versions.
    pub fn take_notifications(&mut self, session: &Session) -> Vec<Published> {
        let mut notifications = Vec::new();
        for path in std::mem::take(&mut self.unpublished) {
            let document = session.documents.get(&path);
            let is_checked = document.is_some_and(|document| document.is_checked);
            let previous = self.published.remove(&path);
            // A document that has been closed must be cleared under the URI that it had.
            let previous_uri = previous
                .as_ref()
                .filter(|_| document.is_none())
                .map(|previous| previous.uri.clone());
            let Some(uri) = previous_uri.or_else(|| session.uri(&path).ok()) else {
                continue;
            };

            let version = document.map(|document| document.version);
            let current = Published::new(uri, self.diagnostics_in(&path, is_checked), version);
            let is_worth_keeping = is_checked || !current.diagnostics.is_empty();
            if self.edited.contains(&path) {
                self.published.extend(previous.map(|previous| (path, previous)));
                continue;
            }
            if previous
                .as_ref()
                .map_or(is_worth_keeping, |previous| *previous != current)
            {
                notifications.push(current.clone());
            }
            if is_worth_keeping {
                self.published.insert(path, current);
            }
        }
        notifications
    }

    /// As in the page, an open TOSCA file has the problems of its own check. Any other has those that its importers find.
    fn diagnostics_in(&self, file: &str, is_checked: bool) -> Vec<Diagnostic> {
        let is_own_check_enough = is_checked && path::file_name(file) != Settings::FILE_NAME;
        let results = self
            .results
            .iter()
            .filter(|(entry, _)| !is_own_check_enough || *entry == file);
        let all = results.filter_map(|(_, result)| result.by_file.get(file)).flatten();
        let mut seen = HashSet::new();
        all.filter(|diagnostic| seen.insert((diagnostic.range, &diagnostic.message)))
            .cloned()
            .collect()
    }
}

/// A problem at one of its places.
pub(super) fn diagnostic(
    problem: &Problem,
    region: &Region,
    locations: &mut Locations,
    session: &Session,
) -> Diagnostic {
    let range = locations.range(region);
    let related = problem
        .related
        .iter()
        .filter(|_| session.client.has_related_information);
    let related = Vec::from_iter(related.filter_map(|(region, label)| {
        Some(DiagnosticRelatedInformation {
            location: locations.location(region).ok()?,
            message: label.clone(),
        })
    }));
    Diagnostic {
        range,
        severity: Some(match problem.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(problem.rule.clone())),
        source: Some("tela".to_owned()),
        message: match &problem.help {
            Some(help) => format!("{}\n{help}", problem.message),
            None => problem.message.clone(),
        },
        related_information: (!related.is_empty()).then_some(related),
        ..Diagnostic::default()
    }
}
