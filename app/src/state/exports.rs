//! Downloads: one file, or all of them as an archive.

use leptos::prelude::*;
use tela_core::{Design, Edit, Reach};
use tela_worker::{Answer, Archive, Blobs, Export, Filing, Question};

use super::State;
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
            None => self.notices.error(format!("This browser no longer has the content of `{path}`.")),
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
            self.export(design, false).await
        });
    }

    pub fn download_csar(self) {
        self.try_job(async move { self.export(self.design.get_untracked(), true).await });
    }

    /// Like a link, it has the open file's positions, trial values and choices.
    pub fn download_to_share(self) {
        self.try_job(async move {
            self.export(self.filed(Filing::WriteLayout(untrack(|| self.entry()))).await?, true).await
        });
    }

    async fn export(self, design: Design, is_csar: bool) -> Result<(), String> {
        let mut blobs = Blobs::new();
        for (path, content) in &design.binaries {
            if let Some(blob) = self.library.blob(content) {
                let bytes = files::read(&blob).await.map_err(|cause| format!("`{path}` cannot be read: {cause}"))?;
                blobs.insert(content.clone(), bytes.into());
            }
        }
        let name = format!("{}.{}", design.name, if is_csar { "csar" } else { "zip" });
        if let Answer::Archive(Archive { bytes, notes }) =
            self.ask(Question::Export(Export { design: design.clone(), blobs, is_csar })).await
        {
            files::download(&name, files::blob(&bytes));
            self.library.note_export(design, None);
            if !notes.is_empty() {
                self.notices.error(format!("Exported `{name}`, but {}.", notes.join("; ")));
            }
        }
        Ok(())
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
            if let Some(flat) = self.flattened().await {
                files::download(file_name(&flat.path), files::blob(&flat.source.encode()));
                if !flat.notes.is_empty() {
                    self.notices.tell("Not all could be carried over as it was. Press Flatten to see what.");
                }
            }
        });
    }

    pub fn copy_yaml(self) {
        self.jobs.push(async move {
            match page::copy(untrack(|| self.source()).text()).await {
                true => self.notices.tell("Copied the YAML."),
                false => self.notices.error("The browser did not allow copying. Download the file instead."),
            }
        });
    }
}
