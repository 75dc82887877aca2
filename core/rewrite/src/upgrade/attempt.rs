//! One attempt at an upgrade, with one [`CopyStrategy`]: translates the files, amends them, and checks the result.

use std::collections::{BTreeSet, HashSet};

use tela_checks::summary;
use tela_text::{Region, Severity, Source, Span};
use tela_tosca::grammar::VERSION_KEYNAME;
use tela_tosca::project::{File, ProjectFiles};
use tela_tosca::resolved::MeaningChange;
use tela_tosca::service::LoadedService;
use tela_tosca::topology::SemanticModel;

use super::amend::{self, Amendment, AmendmentPass, PROFILE_PASSES, RELAXING_PASSES};
use super::equivalence::{ComparedTypes, IntendedChange};
use super::service_pair::{ServicePair, SettledTypes};
use super::text::{edit_file, share_copied_types, write_translated_file};
use super::tosca_meta::upgrade_meta_files;
use super::translate::{Finding, FindingKind, ServiceNames, TranslatedFile, translate_file};
use super::types_to_copy::{CopyStrategy, TypesToCopy};
use super::{Remark, Upgrade};

/// How often one pass is repeated at most. An amendment may uncover the next fault of the same kind.
const MAX_ROUNDS: usize = 4;

/// What is to be upgraded.
pub(super) struct UpgradeRequest<'a> {
    pub project: &'a ProjectFiles,
    /// The files that were asked for and the services that they import, before the upgrade.
    pub services: Vec<LoadedService>,
    /// Whether the file at a path may be rewritten.
    pub may_change: &'a dyn Fn(&str) -> bool,
}

/// The state and the outcome of one attempt.
pub(super) struct Attempt<'a> {
    request: &'a UpgradeRequest<'a>,
    /// The project with the files that have been upgraded so far.
    new_project: ProjectFiles,
    /// The parts of definitions that amendments have changed on purpose.
    intended_changes: Vec<IntendedChange>,
    /// The keynames that had an effect somewhere and have no 2.0 form.
    lost_keynames: HashSet<String>,
    /// Whether the equivalence check has found changes that the translation did not report itself.
    has_unexpected_changes: bool,
    pub upgrade: Upgrade,
    /// The names of the normative types whose successors do not work for one of the services.
    pub types_with_unsuitable_successors: BTreeSet<String>,
}

impl<'a> Attempt<'a> {
    pub fn run(request: &'a UpgradeRequest<'a>, strategy: &CopyStrategy) -> Self {
        let mut attempt = Self {
            request,
            new_project: request.project.clone(),
            intended_changes: Vec::new(),
            lost_keynames: HashSet::new(),
            has_unexpected_changes: false,
            upgrade: Upgrade::default(),
            types_with_unsuitable_successors: BTreeSet::new(),
        };

        let translated_files = attempt.translate_files(strategy);
        attempt.write_files(translated_files);
        let mut amended_types = SettledTypes::default();
        for service in &request.services {
            attempt.amend(service, &mut amended_types);
        }
        // An amendment for one service may change a file that another service imports too, so the checks come last.
        let mut compared_types = ComparedTypes::default();
        for service in &request.services {
            attempt.check(service, &mut compared_types);
        }

        sort_and_deduplicate(&mut attempt.upgrade.remarks);
        sort_and_deduplicate(&mut attempt.upgrade.meaning_changes);
        sort_and_deduplicate(&mut attempt.upgrade.errors);
        attempt
    }

    /// Whether copying more types might give a better result. It cannot help with what 2.0 has no form for.
    pub fn may_improve(&self) -> bool {
        !self.upgrade.files.is_empty() && (self.has_unexpected_changes || !self.upgrade.errors.is_empty())
    }

    /// A result without errors is better than any with errors. Otherwise the one with fewer faults is better.
    pub fn is_better_than(&self, other: &Self) -> bool {
        let rank = |upgrade: &Upgrade| {
            (
                !upgrade.errors.is_empty(),
                upgrade.errors.len() + upgrade.meaning_changes.len(),
            )
        };
        rank(&self.upgrade) < rank(&other.upgrade)
    }

    /// Translates each file once. A file that has a service is translated with the model of that service.
    fn translate_files(&mut self, strategy: &CopyStrategy) -> Vec<TranslatedFile> {
        let mut translated_files = Vec::new();
        let mut seen = HashSet::new();
        for model in self.request.services.iter().map(LoadedService::model) {
            let types_to_copy = TypesToCopy::new(model, strategy, self.request.may_change);
            let service_names = ServiceNames::of(model);
            for file in model.types.scope.files() {
                let is_other_service = file.id != model.entry().id && file.document().service.is_some();
                if !is_other_service && seen.insert(file.id) {
                    translated_files.extend(self.translate_if_allowed(model, file, &types_to_copy, &service_names));
                }
            }
        }
        translated_files
    }

    fn translate_if_allowed(
        &mut self,
        model: SemanticModel,
        file: &File,
        types_to_copy: &TypesToCopy,
        service_names: &ServiceNames,
    ) -> Option<TranslatedFile> {
        let document = file.document();
        let root = document.root.as_ref()?;
        if !document.version.can_upgrade() {
            return None;
        }
        if !(self.request.may_change)(&file.path) {
            if !types_to_copy.includes_file(file.id) {
                self.upgrade.skipped_imports.push(file.path.clone());
            }
            return None;
        }
        // The definitions are wrapped in a format of the dialect, which a 2.0 processor would not read.
        if !document.envelope.is_empty() {
            self.upgrade.remarks.push(Remark {
                region: file.region(root.span()),
                message: format!(
                    "this file is left as it is, since only {} reads it",
                    document.dialect.label
                ),
            });
            return None;
        }
        Some(translate_file(model, file, root, types_to_copy, service_names))
    }

    /// Stores the text of the translated files, their `TOSCA.meta`, and the new files for the types that they share.
    fn write_files(&mut self, mut translated_files: Vec<TranslatedFile>) {
        let project = self.request.project;
        let shared_files = share_copied_types(project, &mut translated_files);
        for translated in translated_files {
            self.write_file(translated);
        }

        let upgraded_paths = self.upgrade.files.iter().map(|(path, _)| path);
        let meta_files: Vec<_> = upgraded_paths
            .flat_map(|path| upgrade_meta_files(project, path))
            .collect();
        for (path, source) in meta_files {
            if (self.request.may_change)(&path) {
                self.store(&path, source);
            }
        }
        for (path, source) in shared_files {
            self.store(&path, source);
        }
    }

    fn write_file(&mut self, mut translated: TranslatedFile) {
        let Some(file) = self.request.project.file(&translated.path) else {
            return;
        };
        let findings = std::mem::take(&mut translated.findings);
        for Finding { kind, .. } in &findings {
            if let FindingKind::LostKeyname(keyname) = kind {
                self.lost_keynames.insert(keyname.clone());
            }
        }

        let Ok(source) = write_translated_file(file, translated) else {
            self.upgrade.meaning_changes.push(Remark {
                region: region_for_whole_file(file),
                message: "this file is left as 1.x, since its YAML could not be changed safely".to_owned(),
            });
            return;
        };
        self.store(&file.path, source);
        for Finding { place, message, kind } in findings {
            let list = if kind.changes_meaning() {
                &mut self.upgrade.meaning_changes
            } else {
                &mut self.upgrade.remarks
            };
            list.push(Remark { region: place, message });
        }
    }

    /// Makes `source` the new text of a file, both in the result and in the project that later steps load from.
    fn store(&mut self, path: &str, source: Source) {
        self.new_project.insert(path, source.clone());
        match self
            .upgrade
            .files
            .iter_mut()
            .find(|(stored_path, _)| stored_path == path)
        {
            Some((_, stored)) => *stored = source,
            None => self.upgrade.files.push((path.to_owned(), source)),
        }
    }

    /// Runs each pass on the upgraded version of a service, until the pass changes nothing more.
    fn amend(&mut self, old_service: &'a LoadedService, settled: &mut SettledTypes<'a>) {
        let before = old_service.model();
        let relaxing_passes: &[AmendmentPass] = if has_errors(old_service) { &[] } else { RELAXING_PASSES };

        // The new service is loaded again only after a change.
        let mut new_service = None;
        let mut has_amendments = false;
        for pass in PROFILE_PASSES.iter().chain(relaxing_passes) {
            for _ in 0..MAX_ROUNDS {
                new_service = new_service.or_else(|| self.new_project.load_service(&before.entry().path));
                let Some(pair) = new_service
                    .as_ref()
                    .map(|new_service| settled.pair(old_service, new_service))
                else {
                    return;
                };
                let after = pair.after;
                let mut amendments = pass(pair);
                has_amendments |= !amendments.is_empty();
                amendments.sort_by_key(|amendment| amendment.file);
                let mut has_changed = false;
                for of_one_file in amendments.chunk_by(|a, b| a.file == b.file) {
                    has_changed |= self.apply(after.types.scope.file(of_one_file[0].file), before, of_one_file);
                }
                if !has_changed {
                    break;
                }
                new_service = None;
            }
        }
        if let Some(new_service) = new_service.filter(|_| !has_amendments && !relaxing_passes.is_empty()) {
            settled.settle(old_service, new_service);
        }
    }

    /// Applies amendments to a file, and returns whether it has changed. A file that is not being upgraded never does.
    fn apply(&mut self, file: &File, before: SemanticModel, amendments: &[Amendment]) -> bool {
        if self.upgrade.files.iter().all(|(path, _)| *path != file.path) {
            return false;
        }
        let edited = edit_file(file, |draft| {
            draft.revise(|data| {
                for edit in amendments.iter().flat_map(|amendment| &amendment.edits) {
                    edit.apply(data);
                }
            })
        });
        // If an amendment cannot be written, the fault remains, and the check of the result reports it.
        let Some(source) = edited.ok().filter(|source| *source != file.source) else {
            return false;
        };
        self.store(&file.path, source);

        for amendment in amendments {
            let intended = amendment
                .edits
                .iter()
                .filter_map(|edit| IntendedChange::at(edit.path()));
            self.intended_changes.extend(intended);
            let region = match amendment.old_span {
                Some(span) if !before.types.scope.file(span.file).is_builtin() => before.region(span),
                _ => region_for_whole_file(before.entry()),
            };
            self.upgrade.remarks.push(Remark {
                region,
                message: amendment.message.clone(),
            });
        }
        true
    }

    /// Records the errors of the upgraded version of a service, and where its meaning has changed.
    fn check(&mut self, old_service: &'a LoadedService, compared: &mut ComparedTypes<'a>) {
        let before = old_service.model();
        let Some(new_service) = self.new_project.load_service(&before.entry().path) else {
            return;
        };
        let after = new_service.model();

        let errors: Vec<Remark> = summary::check(after)
            .into_iter()
            .filter(|problem| problem.severity == Severity::Error)
            .map(|problem| Remark {
                region: after.region(problem.span),
                message: problem.message,
            })
            .collect();
        self.upgrade.adds_errors |= !errors.is_empty() && !has_errors(old_service);
        self.upgrade.errors.extend(errors);

        let pair = compared.pair(old_service, &new_service);
        self.types_with_unsuitable_successors
            .extend(amend::types_with_unsuitable_successors(pair));
        let comparison = compared.compare(pair, &self.intended_changes);
        self.record_meaning_changes(pair, comparison.changes);
        if let Some(options) = comparison.options_for_sharers {
            compared.settle(old_service, new_service, options);
        }
    }

    /// Records the changes of meaning, except those that the translation has reported already, with a better message.
    fn record_meaning_changes(&mut self, pair: ServicePair, changes: Vec<MeaningChange>) {
        if changes.is_empty() {
            return;
        }
        let line_of = |region: &Region| (region.file.clone(), region.start.line);
        let reported_lines: HashSet<_> = self
            .upgrade
            .meaning_changes
            .iter()
            .map(|change| line_of(&change.region))
            .collect();

        for change in changes {
            let region = match &change.region {
                Some(region) if self.request.project.source(&region.file).is_some() => region.clone(),
                _ => region_for_whole_file(pair.before.entry()),
            };
            let is_lost_keyname =
                change.after.is_none() && change.keys.iter().any(|key| self.lost_keynames.contains(key));
            if !is_lost_keyname && !reported_lines.contains(&line_of(&region)) {
                self.has_unexpected_changes = true;
                self.upgrade.meaning_changes.push(Remark {
                    region,
                    message: change.to_string(),
                });
            }
        }
    }
}

fn has_errors(service: &LoadedService) -> bool {
    summary::check(service.model())
        .iter()
        .any(|problem| problem.severity == Severity::Error)
}

/// The region for a remark on a file as a whole: the file's version, or else its start.
fn region_for_whole_file(file: &File) -> Region {
    let version = file.document().root.as_ref().and_then(|root| root.get(VERSION_KEYNAME));
    file.region(version.map_or(Span::new(file.id, 0..0), |version| version.span()))
}

fn sort_and_deduplicate(remarks: &mut Vec<Remark>) {
    let mut seen = HashSet::new();
    remarks.retain(|remark| seen.insert(remark.clone()));
    remarks.sort_by_cached_key(|remark| (remark.region.file.clone(), remark.region.start));
}
