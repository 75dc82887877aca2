//! Downloads: one file, or all of them as an archive.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::{Design, Edit, Extras, Reach};
use tela_worker::{Answer, Archive, Blobs, Export, ExportScope, Question};

use super::editing::sentence;
use super::preview::lack;
use super::{Snapshot, State};
use crate::platform::files::{self, file_name};
use crate::platform::page;

impl State {
    /// Downloads what the text pane shows.
    pub fn download_shown(self) {
        page::commit_field();
        self.jobs.push(async move {
            let (path, source) = untrack(|| self.shown_text());
            files::download(file_name(&path), files::blob(&source.encode()));
            self.library.note_export(self.design.get_untracked(), Some(path));
        });
    }

    pub fn download_file(self, path: String) {
        self.jobs.push(async move { self.hand_out(&path) });
    }

    fn hand_out(self, path: &str) {
        let design = self.design.read_untracked();
        let text = design.files.get(path).map(|source| files::blob(&source.encode()));
        match text.or_else(|| self.library.blob(design.binaries.get(path)?)) {
            Some(content) => {
                files::download(file_name(path), content);
                self.library.note_export(design.clone(), Some(path.to_owned()));
            }
            None => self
                .notices
                .error(format!("This browser no longer has the content of `{path}`.")),
        }
    }

    /// A project of one file is that file, and any other a zip of its files as they are.
    pub fn download_all(self) {
        page::commit_field();
        self.try_job(async move {
            let design = self.design.get_untracked();
            if design.files.len() + design.binaries.len() == 1 {
                self.hand_out(&design.entry);
                return Ok(());
            }
            self.export(design, ExportScope::Files).await
        });
    }

    pub fn download_csar(self) {
        self.try_job(async move { self.export(self.design.get_untracked(), ExportScope::Csar).await });
    }

    /// A CSAR of what a link holds, with the binaries that a link cannot hold.
    pub fn download_to_share(self, snapshot: Arc<Snapshot>, extras: Extras) {
        self.try_job(async move { self.export(snapshot.design.clone(), ExportScope::Shared(extras)).await });
    }

    async fn export(self, design: Design, scope: ExportScope) -> Result<(), String> {
        let mut blobs = Blobs::new();
        for (path, content) in &design.binaries {
            if let Some(blob) = self.library.blob(content) {
                let bytes = files::read(&blob)
                    .await
                    .map_err(|cause| format!("`{path}` cannot be read: {cause}"))?;
                blobs.insert(content.clone(), bytes.into());
            }
        }
        let name = format!(
            "{}.{}",
            design.name,
            if matches!(scope, ExportScope::Files) {
                "zip"
            } else {
                "csar"
            }
        );
        // What is shared may be only a part of the work, and is no backup of it.
        let backup = (!matches!(scope, ExportScope::Shared(_))).then(|| design.clone());
        if let Answer::Archive(Archive { bytes, notes, faults }) =
            self.ask(Question::Export(Export { design, blobs, scope })).await
        {
            files::download(&name, files::blob(&bytes));
            if let Some(design) = backup {
                self.library.note_export(design, None);
            }
            let notes = String::from_iter(notes.iter().map(|note| format!(" {}", sentence(note))));
            if !faults.is_empty() {
                self.notices
                    .error(format!("Exported `{name}`, but {}.{notes}", faults.join("; ")));
            } else if !notes.is_empty() {
                self.notices.tell(format!("Exported `{name}`.{notes}"));
            }
        }
        Ok(())
    }

    /// After a save, says which signatures are void in the folder.
    pub(super) async fn show_integrity_notes(self) {
        if let Answer::IntegrityNotes(faults) = self.ask(Question::IntegrityNotes(self.design.get_untracked())).await
            && !faults.is_empty()
        {
            self.notices.error(sentence(&faults.join("; ")));
        }
    }

    /// The project's own file stays as it is.
    pub fn download_with_positions(self) {
        self.try_job(async move {
            let edit = Edit::WritePositions(untrack(|| self.positions()));
            if let Answer::Edited(change) = self.ask(Question::Edit(edit, Reach::Here)).await {
                let written = change.map_err(|error| error.to_string())?.files.pop();
                let (path, source) = written.unwrap_or_else(|| untrack(|| (self.entry(), self.source())));
                files::download(file_name(&path), files::blob(&source.encode()));
            }
            Ok(())
        });
    }

    pub fn download_flat(self) {
        self.jobs.push(async move {
            let Some(flat) = self.flattened().await else { return };
            if !flat.meaning_changes.is_empty() && !untrack(|| self.is_previewing()) {
                // The preview lists the changes, and has its own button to download.
                return self.start_preview();
            }
            files::download(file_name(&flat.path), files::blob(&flat.source.encode()));
            if let Some(lack) = lack(&flat) {
                self.notices.tell(lack);
            }
            if !flat.notes.is_empty() {
                self.notices
                    .tell("Not all could be carried over as it was. Press Flatten to see what.");
            }
        });
    }

    pub fn download_resolved(self) {
        page::commit_field();
        self.when_settled(async move {
            self.analyse().await;
            if !self.findings.is_readable.get_untracked() {
                return self
                    .notices
                    .error("This file cannot be read as TOSCA, so there is no service to export.");
            }
            if let Answer::Text(json) = self.ask(Question::Resolve).await {
                files::download(&self.download_name("json"), files::blob(json.as_bytes()));
            }
        });
    }

    /// The name of the open file with another ending.
    pub(super) fn download_name(self, ending: &str) -> String {
        let entry = untrack(|| self.entry());
        let name = file_name(&entry);
        format!("{}.{ending}", name.rsplit_once('.').map_or(name, |(stem, _)| stem))
    }

    pub fn copy_yaml(self) {
        self.jobs.push(async move {
            match page::copy(untrack(|| self.source()).text()).await {
                true => self.notices.tell("Copied the YAML."),
                false => self
                    .notices
                    .error("The browser did not allow copying. Download the file instead."),
            }
        });
    }
}
