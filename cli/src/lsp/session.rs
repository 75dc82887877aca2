//! What the handlers work with: the editor's documents, the projects, and the conversions between the two.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use lsp_server::Message;
use lsp_types::{Location, Range, TextDocumentPositionParams, Uri};
use tela_core::{Analysis, Cursor, ProjectFiles, Region};

use super::built_in::{BuiltInCopies, is_built_in};
use super::client::Client;
use super::documents::{self, Documents};
use super::positions::Lines;
use super::projects::{self, Projects};
use super::uris;
use crate::input::{Options, Service};

pub(super) struct Session<'a> {
    pub client: Client,
    pub documents: Documents,
    pub projects: Projects<'a>,
    pub built_in: BuiltInCopies,
    /// The file that was last edited or asked about.
    pub active_file: Option<String>,
    /// The requests that a handler has for the editor.
    pub requests: Vec<Message>,
    request_count: i32,
}

impl<'a> Session<'a> {
    pub fn new(options: Options<'a>) -> Self {
        Self {
            client: Client::default(),
            documents: Documents::new(),
            projects: Projects::new(options),
            built_in: BuiltInCopies::default(),
            active_file: None,
            requests: Vec::new(),
            request_count: 0,
        }
    }

    /// Asks the editor to do something. No answer matters to the server.
    pub fn request<R: lsp_types::request::Request>(&mut self, parameters: R::Params) {
        self.request_count += 1;
        let request = lsp_server::Request::new(self.request_count.into(), R::METHOD.to_owned(), parameters);
        self.requests.push(request.into());
    }

    /// The service whose entry file is a document. Returns `None` for a built-in file, and for YAML that is not TOSCA.
    pub fn service(&mut self, uri: &Uri) -> Result<Option<Service>> {
        let path = uris::to_path(uri)?;
        let is_checked = match self.documents.get(&path) {
            Some(document) => document.is_checked,
            None => projects::read(&path, &self.documents).is_ok_and(|source| documents::is_checked(&path, &source)),
        };
        if !is_checked || self.built_in.original_of(&path).is_some() {
            return Ok(None);
        }
        self.service_at(path).map(Some)
    }

    fn service_at(&mut self, path: String) -> Result<Service> {
        let service = self
            .projects
            .of_file(&path, &self.documents)?
            .service(&path, &self.documents)?;
        self.active_file = Some(path);
        Ok(service)
    }

    /// The analysis that knows a position. A built-in file is seen from the service that the user came from.
    pub fn locate(&mut self, place: &TextDocumentPositionParams) -> Result<Option<(Arc<Analysis>, Cursor)>> {
        let path = uris::to_path(&place.text_document.uri)?;
        let (service, path) = match self.built_in.original_of(&path) {
            Some(original) => (
                self.active_file
                    .clone()
                    .map(|active| self.service_at(active))
                    .transpose()?,
                original,
            ),
            None => (self.service(&place.text_document.uri)?, path),
        };
        Ok(service.map(|Service { analysis, .. }| {
            let cursor = self.lines(analysis.project(), &path).cursor(&path, place.position);
            (analysis, cursor)
        }))
    }

    /// The lines of a file as the editor has it, or would if it were opened.
    pub fn lines<'t>(&'t self, files: &'t ProjectFiles, path: &str) -> Lines<'t> {
        let open_text = self.documents.get(path).map(|document| document.text.as_str());
        let text = open_text.or_else(|| Some(files.source(path)?.text()));
        Lines::new(text.unwrap_or_default(), self.client.encoding)
    }

    pub fn uri(&self, path: &str) -> Result<Uri> {
        match self.documents.get(path) {
            Some(document) => Ok(document.uri.clone()),
            None if is_built_in(path) => uris::from_path(&self.built_in.copy_of(path)?),
            None => uris::from_path(path),
        }
    }

    pub fn locations<'t>(&'t self, files: &'t ProjectFiles) -> Locations<'t> {
        Locations {
            session: self,
            files,
            lines: HashMap::new(),
        }
    }
}

/// Converts many regions, and finds the lines of each file only once.
pub(super) struct Locations<'t> {
    session: &'t Session<'t>,
    files: &'t ProjectFiles,
    lines: HashMap<String, Lines<'t>>,
}

impl Locations<'_> {
    pub fn range(&mut self, region: &Region) -> Range {
        let find_lines = || self.session.lines(self.files, &region.file);
        self.lines
            .entry(region.file.clone())
            .or_insert_with(find_lines)
            .range_of(region)
    }

    pub fn location(&mut self, region: &Region) -> Result<Location> {
        Ok(Location::new(self.session.uri(&region.file)?, self.range(region)))
    }
}
