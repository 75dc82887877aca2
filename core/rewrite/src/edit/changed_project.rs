//! A project in the course of an edit that reaches several files, or that takes several passes over one.

use std::collections::{BTreeSet, HashSet};

use tela_text::{FileId, Source};
use tela_tosca::project::{File, ProjectFiles, Scope};
use tela_tosca::topology::{Catalog, SemanticModel, Service};
use tela_yaml::{Draft, DraftError, Reach};

use super::editor::{Done, open};
use super::{EditError, PendingChange};

#[derive(Clone)]
pub(super) struct ChangedProject {
    project: ProjectFiles,
    entry: String,
    changed: BTreeSet<String>,
    has_new_trial: bool,
}

/// Some files of a project, each resolved with its imports. The entry file comes first.
pub(super) struct Services {
    catalog: Catalog,
    services: Vec<Service>,
}

impl ChangedProject {
    pub fn new(model: SemanticModel) -> Self {
        let (project, entry) = (model.types.scope.project.clone(), model.entry().path.clone());
        Self {
            project,
            entry,
            changed: BTreeSet::new(),
            has_new_trial: false,
        }
    }

    /// `file` must be as the project has it now.
    pub fn redraft(&mut self, file: &File, change: impl FnOnce(&mut Draft) -> Result<(), DraftError>) -> Done {
        let mut draft = open(file, Reach::Here)?;
        change(&mut draft)?;
        if draft.text() != file.source.text() {
            self.put(&file.path, file.source.edited(draft.text()));
        }
        Ok(())
    }

    pub fn apply(&mut self, change: &PendingChange) {
        for (path, source) in &change.files {
            self.put(path, source.clone());
        }
        if let Some(((path, _), values)) = self.project.trial.clone().zip(change.trial.clone()) {
            self.put(&path, values);
        }
    }

    fn put(&mut self, path: &str, source: Source) {
        match &mut self.project.trial {
            Some((trial, values)) if trial == path => (*values, self.has_new_trial) = (source, true),
            _ => {
                self.project.insert(path, source);
                self.changed.insert(path.to_owned());
            }
        }
    }

    pub fn project(&self) -> &ProjectFiles {
        &self.project
    }

    /// The paths of the files other than the entry file that a change may give another meaning: the services that are
    /// changed or import a changed file, and the changed files that none of those imports.
    pub fn reached(&self) -> Vec<String> {
        let changed = Vec::from_iter(self.changed.iter().filter_map(|path| self.project.file(path)));
        let (mut paths, mut covered) = (Vec::new(), HashSet::new());
        for file in self.project.files() {
            let is_service = || file.is_tosca() && file.document().service.is_some();
            if file.path != self.entry && (self.project.is_excluded(&file.path) || !is_service()) {
                continue;
            }
            let imported: HashSet<FileId> = Scope::new(&self.project, file).files().map(|file| file.id).collect();
            if changed.iter().any(|file| imported.contains(&file.id)) {
                paths.extend((file.path != self.entry).then(|| file.path.clone()));
                covered.extend(imported);
            }
        }
        paths.extend(
            changed
                .iter()
                .filter(|file| !covered.contains(&file.id))
                .map(|file| file.path.clone()),
        );
        paths
    }

    /// Resolves the entry file and some others.
    pub fn services(&self, others: &[String]) -> Done<Services> {
        let catalog = Catalog::new(&self.project);
        let resolve = |project: &ProjectFiles, path: &str| Some(Service::new(project, project.file(path)?));
        // The trial values are those of the entry file alone.
        let entry = resolve(&self.project, &self.entry);
        let all = std::iter::once(entry).chain(others.iter().map(|path| resolve(&catalog.project, path)));
        let services = all.collect::<Option<_>>().ok_or(EditError::Unreadable)?;
        Ok(Services { catalog, services })
    }

    pub fn into_change(self) -> PendingChange {
        let source = |path: String| Some((path.clone(), self.project.source(&path)?.clone()));
        let files = self.changed.iter().cloned().filter_map(source).collect();
        let trial = self.project.tried_inputs().filter(|_| self.has_new_trial).cloned();
        PendingChange {
            files,
            trial,
            ..PendingChange::default()
        }
    }
}

impl Services {
    pub fn entry(&self) -> SemanticModel<'_> {
        self.services[0].model(&self.catalog)
    }

    pub fn all(&self) -> impl Iterator<Item = SemanticModel<'_>> {
        self.services.iter().map(|service| service.model(&self.catalog))
    }
}
