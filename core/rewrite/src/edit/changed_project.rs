//! A copy of the project for an edit that changes several files, or that has to resolve the service between its steps.

use std::collections::{BTreeSet, HashSet};

use tela_text::{FileId, Source};
use tela_tosca::project::{File, ProjectFiles, Scope};
use tela_tosca::topology::{SemanticModel, ServiceCatalog, ServiceData};
use tela_yaml::{Draft, DraftError, Reach};

use super::change::PendingChange;
use super::editor::open_draft;
use super::error::{EditError, EditResult};

/// A project with the changes that an edit has made so far.
#[derive(Clone)]
pub(super) struct ChangedProject {
    files: ProjectFiles,
    entry_path: String,
    changed_paths: BTreeSet<String>,
    has_new_trial_values: bool,
}

impl ChangedProject {
    /// The project of a model, with no changes yet.
    pub fn new(model: SemanticModel) -> Self {
        Self {
            files: model.types.scope.project.clone(),
            entry_path: model.entry().path.clone(),
            changed_paths: BTreeSet::new(),
            has_new_trial_values: false,
        }
    }

    pub fn files(&self) -> &ProjectFiles {
        &self.files
    }

    /// Changes one file. `file` must have the text that this project has for it now.
    pub fn edit_file(&mut self, file: &File, edit: impl FnOnce(&mut Draft) -> Result<(), DraftError>) -> EditResult {
        let mut draft = open_draft(file, Reach::Here)?;
        edit(&mut draft)?;
        if draft.text() != file.source.text() {
            self.replace_source(&file.path, file.source.with_text(draft.text()));
        }
        Ok(())
    }

    /// Takes over the files and the trial values of a change.
    pub fn apply(&mut self, change: &PendingChange) {
        for (path, source) in &change.files {
            self.replace_source(path, source.clone());
        }
        if let Some(values) = &change.trial_values
            && let Some((path, _)) = self.files.trial.clone()
        {
            self.replace_source(&path, values.clone());
        }
    }

    fn replace_source(&mut self, path: &str, source: Source) {
        match &mut self.files.trial {
            Some((trial_path, values)) if trial_path == path => {
                *values = source;
                self.has_new_trial_values = true;
            }
            _ => {
                self.files.insert(path, source);
                self.changed_paths.insert(path.to_owned());
            }
        }
    }

    /// The paths of the files, besides the entry file, whose meaning the changes may affect. These are the services
    /// that are changed or that import a changed file, and then the changed files that no such service imports.
    pub fn affected_paths(&self) -> Vec<String> {
        let changed: Vec<_> = self
            .changed_paths
            .iter()
            .filter_map(|path| self.files.file(path))
            .collect();
        let mut paths = Vec::new();
        let mut covered: HashSet<FileId> = HashSet::new();

        for file in self.files.files() {
            let is_entry = file.path == self.entry_path;
            if !is_entry && !self.is_checked_service(file) {
                continue;
            }
            let imported: HashSet<FileId> = Scope::new(&self.files, file).files().map(|file| file.id).collect();
            if changed.iter().any(|file| imported.contains(&file.id)) {
                if !is_entry {
                    paths.push(file.path.clone());
                }
                covered.extend(imported);
            }
        }

        let uncovered = changed.iter().filter(|file| !covered.contains(&file.id));
        paths.extend(uncovered.map(|file| file.path.clone()));
        paths
    }

    /// Whether a file has a service template, and the settings do not exclude it.
    fn is_checked_service(&self, file: &File) -> bool {
        !self.files.is_excluded(&file.path) && file.mentions_tosca() && file.document().service.is_some()
    }

    /// Loads the entry file, and then the files at `other_paths`, each with its imports.
    pub fn load_services(&self, other_paths: &[String]) -> EditResult<LoadedServices> {
        let load = |project: &ProjectFiles, path: &str| match project.file(path) {
            Some(file) => Ok(ServiceData::new(project, file)),
            None => Err(EditError::Unreadable),
        };
        let catalog = ServiceCatalog::new(&self.files);
        let mut services = vec![load(&self.files, &self.entry_path)?];
        for path in other_paths {
            // The catalog's copy of the project lacks the trial values, which belong to the entry file alone.
            services.push(load(&catalog.project, path)?);
        }
        Ok(LoadedServices { catalog, services })
    }

    pub fn into_change(self) -> PendingChange {
        let with_source = |path: &String| Some((path.clone(), self.files.source(path)?.clone()));
        PendingChange {
            files: self.changed_paths.iter().filter_map(with_source).collect(),
            trial_values: self.files.trial_values().filter(|_| self.has_new_trial_values).cloned(),
            ..PendingChange::default()
        }
    }
}

/// Several services of one project, of which the first is that of the entry file.
///
/// They share one catalog of the project's implementations. With [`ProjectFiles::load_service`] each would build its
/// own, and a rename that affects every service of a large project would take quadratic time.
pub(super) struct LoadedServices {
    catalog: ServiceCatalog,
    services: Vec<ServiceData>,
}

impl LoadedServices {
    pub fn entry_model(&self) -> SemanticModel<'_> {
        self.services[0].model(&self.catalog)
    }

    pub fn models(&self) -> impl Iterator<Item = SemanticModel<'_>> {
        self.services.iter().map(|service| service.model(&self.catalog))
    }
}
