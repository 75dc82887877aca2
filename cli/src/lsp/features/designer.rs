//! `tela/design`, a request of Tela's own. It gives the designer in an editor the same files that the server checks.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result};
use lsp_types::request::Request;
use lsp_types::{TextDocumentIdentifier, Uri};
use serde::{Deserialize, Serialize};
use tela_core::tosca::project::is_tosca;
use tela_core::{Design, Fingerprint, Source, path};

use crate::input::MAX_SCRIPT_BYTES;
use crate::lsp::documents::Documents;
use crate::lsp::session::Session;
use crate::lsp::{projects, uris};

pub enum DesignRequest {}

impl Request for DesignRequest {
    type Params = TextDocumentIdentifier;
    type Result = DesignReply;
    const METHOD: &str = "tela/design";
}

#[derive(Serialize, Deserialize)]
pub struct DesignReply {
    /// The folder that the paths of the design start in.
    folder: Uri,
    /// The paths of the design's text files.
    paths: Vec<String>,
    /// The design in the JSON of the browser's storage.
    design: String,
}

pub fn design(session: &mut Session, document: TextDocumentIdentifier) -> Result<DesignReply> {
    // The editor asks when it has seen a file change, which may be before the server has.
    session.projects.forget_disk();
    let entry = session.service(&document.uri)?.context("this file is not TOSCA")?.entry;
    let documents = &session.documents;
    let project = session.projects.of_file(&entry, documents)?;
    project.read_all_imports(documents);

    // The designer can go on to the implementations of the service, and they have artifacts too.
    let mut artifacts = BTreeSet::new();
    for path in project.service(&entry, documents)?.analysis.related_services() {
        artifacts.extend(
            project
                .service(&path, documents)
                .iter()
                .flat_map(|related| related.artifacts_on_disk()),
        );
    }
    let service = project.service(&entry, documents)?;
    artifacts.extend(service.artifacts_on_disk());

    let imported = BTreeSet::from_iter(service.analysis.files());
    let mut texts = BTreeMap::new();
    for file in service.analysis.project().files() {
        let is_meta = path::file_name(&file.path) == "TOSCA.meta";
        if is_tosca(file) || file.is_settings() || is_meta || imported.contains(file.path.as_str()) {
            texts.insert(file.path.clone(), file.source.clone());
            let layout_path = Design::layout_path(&file.path);
            texts.extend(
                projects::read(&layout_path, documents)
                    .ok()
                    .map(|layout| (layout_path, layout)),
            );
        }
    }
    let mut binaries = Vec::new();
    for path in artifacts {
        match script(&path, documents) {
            Some(source) => _ = texts.insert(path, source),
            None => binaries.push(path),
        }
    }

    let mut design = Design::new(&entry, texts);
    let folder = &entry[..entry.len() - design.entry.len()];
    for path in binaries {
        // The designer only has to know that the file exists, and an image may have gigabytes.
        let stand_in = Fingerprint::of(path.as_bytes());
        design.contents.binaries.insert(path::relative(folder, &path), stand_in);
    }
    design.contents.has_all_files = true;
    design.read_layouts();
    Ok(DesignReply {
        folder: uris::from_path(folder)?,
        paths: design.contents.texts.keys().cloned().collect(),
        design: design.store(),
    })
}

/// The text of an artifact, if it is small and is text.
fn script(path: &str, documents: &Documents) -> Option<Source> {
    fs::metadata(path)
        .ok()
        .filter(|metadata| metadata.is_file() && metadata.len() <= MAX_SCRIPT_BYTES)?;
    projects::read(path, documents).ok()
}
