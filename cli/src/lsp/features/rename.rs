//! Renames the name at the cursor in every file of the project.

use anyhow::{Context, Result, bail};
use lsp_types::{PrepareRenameResponse, RenameParams, TextDocumentPositionParams, WorkspaceEdit};
use tela_core::view::assist;
use tela_core::{Edit, NameKind};

use super::edits;
use crate::lsp::session::Session;

pub fn prepare(session: &mut Session, place: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
    let Some((analysis, cursor)) = session.locate(&place)? else {
        return Ok(None);
    };
    let Some(name) = assist::name_at(analysis.model(), &cursor) else {
        return Ok(None);
    };
    if name.is_built_in {
        bail!("`{}` is built into Tela, and cannot be renamed", name.text);
    }
    Ok(Some(PrepareRenameResponse::RangeWithPlaceholder {
        range: session.locations(analysis.project()).range(&name.region),
        placeholder: name.text,
    }))
}

pub fn rename(session: &mut Session, parameters: RenameParams) -> Result<Option<WorkspaceEdit>> {
    // Edits for an outdated text would damage a file, and not every change on the disk is announced.
    session.projects.forget_disk();
    let place = parameters.text_document_position;
    let Some(service) = session.service(&place.text_document.uri)? else {
        return Ok(None);
    };
    let project = session.projects.of_file(&service.entry, &session.documents)?;
    project.read_all_imports(&session.documents);
    let service = project.service(&service.entry, &session.documents)?;

    let cursor = session
        .lines(service.analysis.project(), &service.entry)
        .cursor(&service.entry, place.position);
    let name = assist::name_at(service.analysis.model(), &cursor);
    let name = name.context("there is no name here whose definition is known")?;
    let edit = if name.is_node {
        Edit::Rename {
            kind: NameKind::Node,
            old: name.text,
            new: parameters.new_name,
        }
    } else {
        Edit::RenameAt(cursor, parameters.new_name)
    };
    edits::plan(session, &service, &edit).map(Some)
}
