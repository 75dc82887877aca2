//! One way to upgrade some files, from their new data through the amendments to the check of the result.

use std::collections::{BTreeSet, HashSet};

use tela_checks::summary;
use tela_text::{Region, Severity, Source, Span};
use tela_tosca::grammar::VERSION;
use tela_tosca::project::{File, ProjectFiles};
use tela_tosca::service::LoadedService;
use tela_tosca::topology::SemanticModel;

use super::amendment::{Amender, Amendment, FOR_A_CLEAN_SERVICE, FOR_THE_PROFILE, Versions};
use super::package::upgraded_meta;
use super::proof::{self, Intended};
use super::rewritten::{Rewritten, revise, share_built_in_types};
use super::written_out::{Retained, WrittenOut};
use super::{Remark, Upgrade, tolerance};

const MOST_ROUNDS: usize = 4;

/// What is to be upgraded.
pub(super) struct Request<'a> {
    pub project: &'a ProjectFiles,
    /// The files that were asked for and the services that they import, as they are.
    pub entries: Vec<LoadedService>,
    pub may_change: &'a dyn Fn(&str) -> bool,
}

pub(super) struct Attempt<'a> {
    request: &'a Request<'a>,
    /// The project with the upgraded files.
    new: ProjectFiles,
    /// What the amendments mean to change in definitions.
    intended: Vec<Intended>,
    /// The keynames that were found to have an effect and no 2.0 form.
    lost_keynames: HashSet<String>,
    /// Whether the comparison has found changes besides those.
    has_differences: bool,
    pub upgrade: Upgrade,
    /// The names of the normative types whose successors do not fit a service.
    pub unfit_types: BTreeSet<String>,
}

impl<'a> Attempt<'a> {
    pub fn new(request: &'a Request, retained: &Retained) -> Self {
        let new = request.project.clone();
        let mut attempt = Self {
            request,
            new,
            intended: Vec::new(),
            lost_keynames: HashSet::new(),
            has_differences: false,
            upgrade: Upgrade::default(),
            unfit_types: BTreeSet::new(),
        };
        attempt.rewrite(retained);
        for entry in &request.entries {
            attempt.amend(entry);
        }
        // An amendment for one service may be to a file that another shares, so the checks come last.
        for entry in &request.entries {
            attempt.check(entry);
        }
        let Upgrade {
            remarks,
            changes,
            errors,
            ..
        } = &mut attempt.upgrade;
        for list in [remarks, changes, errors] {
            let mut seen = HashSet::new();
            list.retain(|remark| seen.insert(remark.clone()));
            list.sort_by_cached_key(|Remark { region, .. }| (region.file.clone(), region.start));
        }
        attempt
    }

    /// Whether other definitions of the types might do better. They cannot help with what 2.0 has no form for.
    pub fn may_improve(&self) -> bool {
        !self.upgrade.files.is_empty() && (self.has_differences || !self.upgrade.errors.is_empty())
    }

    /// Lower is better. A valid result goes before any other.
    pub fn faults(&self) -> (bool, usize) {
        (
            !self.upgrade.errors.is_empty(),
            self.upgrade.errors.len() + self.upgrade.changes.len(),
        )
    }

    fn rewrite(&mut self, retained: &Retained) {
        let (project, mut all, mut done) = (self.request.project, Vec::new(), HashSet::new());
        for model in self.request.entries.iter().map(LoadedService::model) {
            let written_out = WrittenOut::new(model, retained, self.request.may_change);
            for file in model.types.scope.files() {
                let is_other_service = file.id != model.entry().id && file.document().service.is_some();
                if !is_other_service && done.insert(file.id) {
                    all.extend(self.rewritten(model, file, &written_out));
                }
            }
        }
        let shared = share_built_in_types(project, &mut all);
        for mut rewritten in all {
            let Some(file) = project.file(&rewritten.path) else {
                continue;
            };
            let (remarks, changes) = (
                std::mem::take(&mut rewritten.remarks),
                std::mem::take(&mut rewritten.changes),
            );
            self.lost_keynames.extend(std::mem::take(&mut rewritten.lost_keynames));
            match rewritten.source(file) {
                Ok(source) => {
                    self.store(&file.path, source);
                    self.upgrade.remarks.extend(remarks);
                    self.upgrade.changes.extend(changes);
                }
                Err(_) => {
                    let message = "this file is left as 1.x, since its YAML could not be changed safely".to_owned();
                    self.upgrade.changes.push(Remark {
                        region: start_of(file),
                        message,
                    });
                }
            }
        }
        let metas = Vec::from_iter(
            self.upgrade
                .files
                .iter()
                .flat_map(|(path, _)| upgraded_meta(project, path)),
        );
        for (path, source) in metas
            .into_iter()
            .filter(|(path, _)| (self.request.may_change)(path))
            .chain(shared)
        {
            self.store(&path, source);
        }
    }

    fn rewritten(&mut self, model: SemanticModel, file: &File, written_out: &WrittenOut) -> Option<Rewritten> {
        let document = file.document();
        let root = document.root.as_ref().filter(|_| document.version.can_upgrade())?;
        if !(self.request.may_change)(&file.path) {
            self.upgrade
                .left
                .extend((!written_out.has_file(file.id)).then(|| file.path.clone()));
            return None;
        }
        if !document.envelope.is_empty() {
            let message = format!(
                "this file is left as it is, since only {} reads it",
                document.dialect.label
            );
            self.upgrade.remarks.push(Remark {
                region: file.region(root.span()),
                message,
            });
            return None;
        }
        Some(Rewritten::new(model, file, root, written_out))
    }

    fn store(&mut self, path: &str, source: Source) {
        self.new.insert(path, source.clone());
        match self.upgrade.files.iter_mut().find(|(known, _)| known == path) {
            Some((_, known)) => *known = source,
            None => self.upgrade.files.push((path.to_owned(), source)),
        }
    }

    fn amend(&mut self, entry: &LoadedService) {
        let (before, mut loaded) = (entry.model(), None);
        let tolerant: &[Amender] = if has_errors(entry) { &[] } else { &FOR_A_CLEAN_SERVICE };
        for amender in FOR_THE_PROFILE.iter().chain(tolerant) {
            // One amendment may bring the next fault of its kind to light.
            for _ in 0..MOST_ROUNDS {
                loaded = loaded.or_else(|| self.new.load_service(&before.entry().path));
                let Some(after) = loaded.as_ref().map(LoadedService::model) else {
                    return;
                };
                let mut all = amender(Versions { before, after });
                all.sort_by_key(|amendment| amendment.file);
                let mut has_changed = false;
                for amendments in all.chunk_by(|a, b| a.file == b.file) {
                    has_changed |= self.apply(after.types.scope.file(amendments[0].file), before, amendments);
                }
                if loaded.take_if(|_| has_changed).is_none() {
                    break;
                }
            }
        }
    }

    /// Gives whether the file has changed. One that is not being upgraded is left alone.
    fn apply(&mut self, file: &File, before: SemanticModel, amendments: &[Amendment]) -> bool {
        if self.upgrade.files.iter().all(|(path, _)| *path != file.path) {
            return false;
        }
        let revised = revise(file, |draft| {
            draft.revise(|data| {
                for (path, value) in amendments.iter().flat_map(|amendment| &amendment.changes) {
                    match value {
                        Some(value) => data.set(&path.0, value.clone()),
                        None => drop(data.take(path)),
                    }
                }
            })
        });
        // What cannot be amended shows in the check of the result.
        let Some(source) = revised.ok().filter(|source| *source != file.source) else {
            return false;
        };
        self.store(&file.path, source);
        for Amendment {
            place,
            message,
            changes,
            ..
        } in amendments
        {
            self.intended
                .extend(changes.iter().filter_map(|(path, _)| Intended::at(path)));
            let is_written = |span: &Span| !before.types.scope.file(span.file).is_builtin();
            let region = place
                .filter(is_written)
                .map_or_else(|| start_of(before.entry()), |span| before.region(span));
            self.upgrade.remarks.push(Remark {
                region,
                message: message.clone(),
            });
        }
        true
    }

    fn check(&mut self, entry: &LoadedService) {
        let before = entry.model();
        let Some(result) = self.new.load_service(&before.entry().path) else {
            return;
        };
        let errors = summary::check(result.model())
            .into_iter()
            .filter(|problem| problem.severity == Severity::Error);
        let errors = Vec::from_iter(errors.map(|problem| Remark {
            region: result.model().region(problem.span),
            message: problem.message,
        }));
        self.upgrade.adds_errors |= !errors.is_empty() && !has_errors(entry);
        self.unfit_types.extend(tolerance::unfit_types(Versions {
            before,
            after: result.model(),
        }));
        self.upgrade.errors.extend(errors);
        // What the translation has given up knowingly is listed already, with its reason.
        let known = self
            .upgrade
            .changes
            .iter()
            .map(|change| (change.region.file.clone(), change.region.start.line));
        let known: HashSet<_> = known.collect();
        for change in proof::changes(
            Versions {
                before,
                after: result.model(),
            },
            &self.intended,
        ) {
            let region = change
                .region
                .clone()
                .filter(|region| self.request.project.source(&region.file).is_some());
            let region = region.unwrap_or_else(|| start_of(before.entry()));
            let is_of_lost_keyname =
                change.after.is_none() && change.keys.iter().any(|key| self.lost_keynames.contains(key));
            if !is_of_lost_keyname && !known.contains(&(region.file.clone(), region.start.line)) {
                self.has_differences = true;
                self.upgrade.changes.push(Remark {
                    region,
                    message: change.to_string(),
                });
            }
        }
    }
}

fn has_errors(loaded: &LoadedService) -> bool {
    summary::check(loaded.model())
        .iter()
        .any(|problem| problem.severity == Severity::Error)
}

/// The place for what concerns a file as a whole.
fn start_of(file: &File) -> Region {
    let version = file.document().root.as_ref().and_then(|root| root.get(VERSION));
    file.region(version.map_or(Span::new(file.id, 0..0), |version| version.span()))
}
