//! Follows the editor's notifications: documents that are opened, edited and closed, and files and folders that change.

use std::path::Path;

use anyhow::{Context, Result};
use lsp_server::Notification;
use lsp_types::notification::{self as methods, Notification as _};
use lsp_types::request::RegisterCapability;
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidChangeWorkspaceFoldersParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, FileChangeType, Registration, RegistrationParams,
};
use serde_json::{from_value, json};
use tela_core::{Settings, path};

use super::Server;
use crate::disk;
use crate::lsp::documents::Document;
use crate::lsp::uris;

impl Server<'_> {
    pub(super) fn notice(&mut self, Notification { method, params }: Notification) -> Result<()> {
        match method.as_str() {
            methods::Initialized::METHOD => self.watch_files(),
            methods::DidOpenTextDocument::METHOD => self.open(from_value(params)?)?,
            methods::DidChangeTextDocument::METHOD => self.change(from_value(params)?)?,
            methods::DidCloseTextDocument::METHOD => self.close(from_value(params)?)?,
            methods::DidSaveTextDocument::METHOD => self.read_disk_unless_watched(),
            methods::DidChangeWatchedFiles::METHOD => self.follow_files(from_value(params)?)?,
            methods::DidChangeWorkspaceFolders::METHOD => self.follow_folders(from_value(params)?)?,
            _ => {}
        }
        Ok(())
    }

    /// Any file may be an artifact.
    fn watch_files(&mut self) {
        if self.session.client.watches_files {
            let registration = Registration {
                id: "files".to_owned(),
                method: methods::DidChangeWatchedFiles::METHOD.to_owned(),
                register_options: Some(json!({ "watchers": [{ "globPattern": "**/*" }] })),
            };
            self.session.request::<RegisterCapability>(RegistrationParams {
                registrations: vec![registration],
            });
        }
    }

    fn open(&mut self, DidOpenTextDocumentParams { text_document: item }: DidOpenTextDocumentParams) -> Result<()> {
        let path = uris::to_path(&item.uri)?;
        if self.session.built_in.original_of(&path).is_none() {
            let document = Document::new(&path, item.uri, item.version, item.text);
            if document.is_checked {
                self.read_disk_unless_watched();
            }
            self.set_document(path, document);
            self.diagnostics.document_opened();
        }
        Ok(())
    }

    fn change(&mut self, parameters: DidChangeTextDocumentParams) -> Result<()> {
        let path = uris::to_path(&parameters.text_document.uri)?;
        let document = self
            .session
            .documents
            .remove(&path)
            .context("the document is not open")?;
        let (version, encoding) = (parameters.text_document.version, self.session.client.encoding);
        let document = document.changed(&path, version, parameters.content_changes, encoding);
        self.set_document(path, document);
        Ok(())
    }

    fn set_document(&mut self, path: String, document: Document) {
        let session = &mut self.session;
        session.projects.set_file(&path, Some(&document.source));
        // Settings and layout files say what else to read.
        if !document.is_checked || path::file_name(&path) == Settings::FILE_NAME {
            session.projects.forget_services();
        }
        if document.is_checked {
            session.active_file = Some(path.clone());
        }
        session.documents.insert(path.clone(), document);
        self.diagnostics.document_changed(&path, session);
    }

    /// The file on the disk counts again, without the edits that were not saved.
    fn close(&mut self, parameters: DidCloseTextDocumentParams) -> Result<()> {
        let path = uris::to_path(&parameters.text_document.uri)?;
        if self.session.documents.remove(&path).is_some() {
            self.diagnostics.document_changed(&path, &self.session);
            self.session
                .projects
                .set_file(&path, disk::read_source(&path).ok().as_ref());
            self.session.projects.forget_services();
        }
        Ok(())
    }

    fn follow_files(&mut self, parameters: DidChangeWatchedFilesParams) -> Result<()> {
        for event in parameters.changes {
            let file = uris::to_path(&event.uri)?;
            if self.session.documents.contains_key(&file) || file.contains("/.git/") {
                continue;
            }
            let is_definition = path::is_yaml(&file) || path::file_name(&file) == "TOSCA.meta";
            // A folder that comes or goes gives one event, and none for its files.
            let is_new_folder = event.typ == FileChangeType::CREATED && Path::new(&file).is_dir();
            if is_definition || is_new_folder || self.session.projects.have_file_within(&file) {
                self.read_disk();
            } else if event.typ != FileChangeType::CHANGED {
                self.session.projects.forget_services();
                self.diagnostics.disk_changed();
            }
        }
        Ok(())
    }

    fn follow_folders(
        &mut self,
        DidChangeWorkspaceFoldersParams { event }: DidChangeWorkspaceFoldersParams,
    ) -> Result<()> {
        let folders = &mut self.session.projects.folders;
        for folder in event.removed {
            folders.remove(&uris::to_path(&folder.uri)?);
        }
        for folder in event.added {
            folders.insert(uris::to_path(&folder.uri)?);
        }
        self.read_disk();
        Ok(())
    }

    /// For an editor that watches no files, opening and saving are the moments at which to look for changes.
    fn read_disk_unless_watched(&mut self) {
        if !self.session.client.watches_files {
            self.read_disk();
        }
    }

    fn read_disk(&mut self) {
        self.session.projects.forget_disk();
        self.diagnostics.disk_changed();
    }
}
