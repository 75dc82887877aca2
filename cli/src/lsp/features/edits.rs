//! Turns the core's changes to files into the protocol's workspace edits.

use anyhow::{Result, bail};
use lsp_types::{
    DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextEdit, Uri, WorkspaceEdit,
};
use tela_core::{Design, Edit, FileEdit, Reach};

use crate::input::Service;
use crate::lsp::positions::Lines;
use crate::lsp::projects;
use crate::lsp::session::Session;
use crate::paths::display;

/// Works out an edit of a service, with what follows from it for the layout file.
pub(super) fn plan(session: &mut Session, service: &Service, edit: &Edit) -> Result<WorkspaceEdit> {
    let change = service.analysis.edit(edit, Reach::All)?;
    let layout = service.layout_file_after(edit, &change);
    let mut files = change.files;
    if let Some(layout) = layout {
        let path = Design::layout_path(&service.entry);
        let original = projects::read(&path, &session.documents)?;
        files.push((path, FileEdit::between(original, layout.text())));
    }

    let input = &session.projects.of_file(&service.entry, &session.documents)?.input;
    if let Some((path, _)) = files.iter().find(|(path, _)| !input.may_change(service, path)) {
        bail!("that would change {}, which is among the profiles", display(path));
    }
    workspace_edit(session, &files)
}

pub(super) fn workspace_edit(session: &Session, files: &[(String, FileEdit)]) -> Result<WorkspaceEdit> {
    let mut by_document: Vec<(Uri, Option<i32>, Vec<TextEdit>)> = Vec::new();
    for (path, file) in files {
        let document = session.documents.get(path);
        let text = document.map_or(file.original.text(), |document| &document.text);
        let lines = Lines::new(text, session.client.encoding);
        let edits = file
            .by_words()
            .into_iter()
            .map(|edit| TextEdit::new(lines.range(edit.range), edit.text));
        by_document.push((
            session.uri(path)?,
            document.map(|document| document.version),
            edits.collect(),
        ));
    }

    if !session.client.has_versioned_edits {
        return Ok(WorkspaceEdit::new(
            by_document.into_iter().map(|(uri, _, edits)| (uri, edits)).collect(),
        ));
    }
    let versioned = by_document.into_iter().map(|(uri, version, edits)| TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
        edits: edits.into_iter().map(OneOf::Left).collect(),
    });
    Ok(WorkspaceEdit {
        document_changes: Some(DocumentChanges::Edits(versioned.collect())),
        ..WorkspaceEdit::default()
    })
}
