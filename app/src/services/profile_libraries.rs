//! Adds, replaces and renames the libraries of My profiles.

use tela_core::Design;
use tela_worker::{UploadContent, UploadPurpose};

use super::analyser::Analyser;
use super::autosave::Autosave;
use super::jobs::{JobError, JobResult, Jobs};
use super::profile_catalog::ProfileCatalog;
use super::profile_supplier::ProfileSupplier;
use super::project_storage::ProjectStorage;
use super::projects::Projects;
use super::service;
use super::upload_reader::UploadReader;
use crate::menu_item::MenuItem;
use crate::platform::database::{ProjectId, ProjectSummary, UnsavedDesign};
use crate::platform::file_picker::PendingPick;
use crate::stores::document::DocumentStore;
use crate::stores::form::FormStore;
use crate::stores::library::{LibraryStore, unused_name};
use crate::stores::notices::NoticeStore;
use crate::stores::profiles::{DesignProfiles, ProfileStore};
use crate::wording::{list_names, sentence};

service! {
    pub struct ProfileLibraries {
        document: DocumentStore,
        library: LibraryStore,
        profiles: ProfileStore,
        form: FormStore,
        notices: NoticeStore,
        jobs: Jobs,
        analyser: Analyser,
        storage: ProjectStorage,
        autosave: Autosave,
        catalog: ProfileCatalog,
        supplier: ProfileSupplier,
        projects: Projects,
        reader: UploadReader,
    }
}

impl ProfileLibraries {
    /// Reads the libraries again, and then gives `on_done` the profiles of the open project, unless the worker fails.
    pub fn refresh(&'static self, on_done: impl FnOnce(Option<DesignProfiles>) + 'static) {
        self.analyser.when_settled(async move {
            self.catalog.refresh().await;
            on_done(self.catalog.profiles_of(self.document.snapshot()).await.ok());
        });
    }

    /// Makes one library of some files, a folder or an archive. It takes the place and the name of `replaced`.
    pub fn add(&'static self, pick: PendingPick, replaced: Option<ProjectId>) {
        self.reader.when_picked(pick, async move |picked| {
            let (upload, left_out) = self.reader.read_upload(picked).await?;
            self.reader.report_left_out(left_out);
            let unpacked = self.reader.unpack(upload, UploadPurpose::NewProject).await?;
            let UploadContent::NewDesign(design) = unpacked.content else {
                return Ok(());
            };
            // A folder or an archive is kept whole whatever its faults, and need not be a CSAR.
            if !design.contents.has_all_files {
                for warning in &unpacked.warnings {
                    self.notices.error(sentence(warning));
                }
            }
            self.store(*design, replaced).await
        });
    }

    /// Makes a library of one profile of a project.
    pub fn add_from_project(&'static self, project: &DesignProfiles, name: &str) {
        if let Some(paths) = project.profiles.get(name) {
            self.jobs.try_push(self.store(project.design.excerpt(paths), None));
        }
    }

    /// No library is ever overwritten. One that is replaced goes into the bin, once its successor is stored.
    async fn store(&'static self, design: Design, replaced: Option<ProjectId>) -> JobResult {
        self.catalog.refresh().await;
        let new = self.catalog.profiles_of(design).await?;

        let mut outdated = Vec::new();
        let mut remaining = Vec::new();
        for library in self.profiles.libraries() {
            let is_outdated = match &replaced {
                Some(id) => library.summary.id == *id,
                None => library.content.as_ref().is_ok_and(|old| new.supersedes(old)),
            };
            if is_outdated {
                outdated.push(library.summary)
            } else {
                remaining.push(library.summary)
            }
        }

        let inherited_name = outdated
            .first()
            .filter(|_| replaced.is_some())
            .map(|summary| summary.name.as_str());
        let name = unused_name(inherited_name.unwrap_or_else(|| default_name(&new)), &remaining);
        let mut design = new.design;
        design.name.clone_from(&name);
        let id = ProjectId::for_profile_library();
        self.autosave.save(id.clone(), UnsavedDesign::edit(design));
        self.storage.flush().await;

        if !outdated.is_empty() && !self.library.has_unsaved_edit(&id) {
            self.delete_outdated(outdated, id, &name).await;
        }
        self.catalog.refresh().await;
        self.supplier.supply_missing_profiles();
        Ok(())
    }

    async fn delete_outdated(&'static self, outdated: Vec<ProjectSummary>, successor: ProjectId, successor_name: &str) {
        for summary in &outdated {
            self.projects.close_and_delete(&summary.id).await;
        }
        let names = list_names(outdated.iter().map(|summary| &summary.name));
        let undo = move || {
            self.projects.move_to_bin(successor.clone());
            for summary in &outdated {
                self.projects.restore(summary.id.clone());
            }
        };
        let text = format!("`{successor_name}` has replaced {names}, now in the bin.");
        self.notices.info_with_button(text, MenuItem::new("Undo", undo));
        self.storage.flush().await;
    }

    /// An empty name is refused.
    pub fn rename(&'static self, id: ProjectId, name: String) {
        if name.is_empty() {
            return self.form.reset_controls();
        }
        self.storage.when_written(async move {
            let result = self.rename_now(id, name).await;
            self.storage.when_written(async move {
                self.catalog.refresh().await;
                Ok(())
            });
            result
        });
    }

    async fn rename_now(&self, id: ProjectId, name: String) -> JobResult {
        if self.library.is_open(&id) {
            self.projects.rename_open_project(&name);
        } else {
            let read = self.storage.read_for_editing(&id).await;
            let mut design = read.map_err(|cause| JobError::storage("renamed", cause))?;
            design.name = name;
            self.autosave.save(id, UnsavedDesign::edit(design));
        }
        Ok(())
    }
}

/// Loose files that declare exactly one profile are named after it. Any other library keeps the name of its design.
fn default_name(library: &DesignProfiles) -> &str {
    match library.profiles.first_key_value() {
        Some((profile, _)) if library.profiles.len() == 1 && !library.design.contents.has_all_files => profile,
        _ => &library.design.name,
    }
}
