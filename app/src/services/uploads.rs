//! Decides what becomes of the files that the user picks, drops or pastes. `importer` then puts them there.

use std::collections::BTreeSet;
use std::sync::Arc;

use tela_core::{Design, MissingImport, Package, PossibleDestinations};
use tela_worker::{FileOperation, UploadPurpose, request};

use super::importer::{Imported, Importer};
use super::jobs::{JobResult, Jobs};
use super::project_files::ProjectFiles;
use super::service;
use super::upload_reader::{PickedContents, UploadReader, upload_of};
use super::worker::Worker;
use crate::platform::file_picker::PendingPick;
use crate::platform::picked::Picked;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::inventory::InventoryStore;
use crate::stores::popups::{AmbiguousUpload, Popup, PopupStore};
use crate::stores::selection::SelectionStore;

service! {
    pub struct Uploads {
        document: DocumentStore,
        findings: FindingStore,
        inventory: InventoryStore,
        selection: SelectionStore,
        popups: PopupStore,
        worker: Worker,
        jobs: Jobs,
        project_files: ProjectFiles,
        reader: UploadReader,
        importer: Importer,
    }
}

impl Uploads {
    pub fn import(&'static self, pick: PendingPick, purpose: UploadPurpose) {
        self.reader.when_picked(pick, async move |picked| {
            self.import_now(picked, purpose).await?;
            Ok(())
        });
    }

    pub(super) async fn import_now(&self, mut picked: Vec<Picked>, purpose: UploadPurpose) -> JobResult<Imported> {
        let is_loose_file = |item: &Picked| !item.is_folder() && !item.is_inside_folder() && !item.is_archive();
        let are_loose_files = picked.iter().all(is_loose_file);

        let (result, left_out) =
            if purpose == UploadPurpose::Add || (purpose == UploadPurpose::SupplyOrOpen && are_loose_files) {
                // An archive that is added is an artifact, and is not unpacked.
                let (files, left_out) = self.reader.read_files(picked).await?;
                (self.add_or_replace(files, purpose).await, left_out)
            } else if purpose == UploadPurpose::SupplyMissing && picked.iter().any(Picked::is_inside_folder) {
                // Only what the service imports is taken, so that may come from anywhere in the folder.
                picked.retain(|item| Package::is_yaml(&item.path));
                let (files, left_out) = self.reader.read_every_item(picked).await?;
                (self.importer.import(upload_of(files), purpose).await, left_out)
            } else {
                let (upload, left_out) = self.reader.read_upload(picked).await?;
                (self.importer.import(upload, purpose).await, left_out)
            };
        // This is reported after a failure too, since it may be the reason why there was nothing to open.
        self.reader.report_left_out(left_out);
        result
    }

    /// Makes each file replace the project's file of the same name, and asks the user if that is ambiguous.
    async fn add_or_replace(&self, files: PickedContents, purpose: UploadPurpose) -> JobResult<Imported> {
        self.document.end_preview();
        let missing_paths: Vec<String> = self.findings.missing().into_iter().filter_map(missing_path).collect();
        let request = request::FindDestinations {
            design: self.document.snapshot(),
            added: files.iter().map(|(path, _)| path.clone()).collect(),
            missing: missing_paths.clone(),
        };
        let name_matches = self.worker.ask(request).await?;
        let places = || name_matches.iter().flat_map(|name_match| &name_match.places);

        let replaces_nothing = places().all(|place| missing_paths.contains(place));
        if replaces_nothing && purpose == UploadPurpose::Add {
            self.add(files).await?;
            return Ok(Imported::Otherwise);
        }
        if replaces_nothing {
            return self.importer.import(upload_of(files), purpose).await;
        }

        // Many services are called `main.yaml`, and many come with a `types.yaml`.
        let may_be_project = purpose == UploadPurpose::SupplyOrOpen
            && (name_matches.len() < files.len() || places().any(|place| self.is_service(place)));
        let is_unambiguous =
            |name_match: &PossibleDestinations| name_match.places.len() == 1 && !name_match.added.ends_with('/');
        if may_be_project || !name_matches.iter().all(is_unambiguous) {
            let upload = AmbiguousUpload {
                files,
                name_matches,
                may_be_project,
            };
            self.popups.open(Popup::ReplaceFiles(Arc::new(upload)));
        } else {
            let places: Vec<String> = places().cloned().collect();
            self.add(move_to_places(files, &name_matches, &places)).await?;
        }
        Ok(Imported::Otherwise)
    }

    fn is_service(&self, path: &str) -> bool {
        let inventory = self.inventory.inventory();
        path == self.document.design().main_service()
            || inventory
                .entries
                .iter()
                .any(|entry| entry.path == path && entry.role.is_service())
    }

    /// Adds an ambiguous upload to the project. `places` has the chosen place for each of its name matches.
    pub fn add_at_places(&'static self, upload: &AmbiguousUpload, places: &[String]) {
        self.jobs
            .try_push(self.add(move_to_places(upload.files.clone(), &upload.name_matches, places)));
    }

    async fn add(&self, files: PickedContents) -> JobResult {
        let paths: BTreeSet<String> = files.iter().map(|(path, _)| path.clone()).collect();
        self.importer.import(upload_of(files), UploadPurpose::Add).await?;

        // An added layout file is read, or the next export would overwrite it with the old layout.
        let has_added_layout = |service: &&String| paths.contains(&Design::layout_path(service));
        let services: Vec<String> = self
            .document
            .design()
            .contents
            .texts
            .keys()
            .filter(has_added_layout)
            .cloned()
            .collect();
        for service in services {
            self.project_files
                .apply_without_undo(FileOperation::ReadLayout(service))
                .await?;
        }
        Ok(())
    }

    pub fn open_as_project(&'static self, files: PickedContents) {
        self.jobs.try_push(async move {
            self.importer
                .import(upload_of(files), UploadPurpose::NewProject)
                .await?;
            Ok(())
        });
    }

    /// Adds files to one folder of the project.
    pub fn add_to_folder(&'static self, pick: PendingPick, folder: String) {
        self.reader.when_picked(pick, async move |picked| {
            let (mut files, left_out) = self.reader.read_files(picked).await?;
            for (path, _) in &mut files {
                *path = format!("{folder}/{path}");
            }
            self.importer.import(upload_of(files), UploadPurpose::Add).await?;
            self.reader.report_left_out(left_out);
            Ok(())
        });
    }

    /// Takes a file as the trial values for the inputs, and shows those in the inspector.
    pub fn load_trial_values(&'static self, pick: PendingPick) {
        self.reader.when_picked(pick, async move |picked| {
            let (files, _) = self.reader.read_files(picked).await?;
            let (_, values) = self.reader.decode(files).await?.pop_first().ok_or("that is no text")?;
            let service = self.document.outermost_file();
            self.document.update(|design| {
                design.options.trial_values.insert(service, values);
            });
            self.selection.clear();
            Ok(())
        });
    }
}

fn missing_path(missing: MissingImport) -> Option<String> {
    match missing {
        MissingImport::File(path) => Some(path),
        _ => None,
    }
}

/// Replaces the first name of each path, which is a file or a folder with its slash, by the place chosen for it.
fn move_to_places(
    mut files: PickedContents,
    name_matches: &[PossibleDestinations],
    places: &[String],
) -> PickedContents {
    for (path, _) in &mut files {
        let top_name = path.split_inclusive('/').next().unwrap_or_default();
        let mut choices = name_matches.iter().zip(places);
        if let Some((_, place)) = choices.find(|(name_match, _)| name_match.added == top_name) {
            *path = format!("{place}{}", &path[top_name.len()..]);
        }
    }
    files
}
