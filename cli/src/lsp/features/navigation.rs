//! Goes to a definition, lists the references to it, and links imports and artifacts to their files.

use anyhow::Result;
use lsp_types::{
    DocumentLink, DocumentLinkParams, GotoDefinitionParams, GotoDefinitionResponse, Location, Range, ReferenceParams,
};
use tela_core::view::assist::{self, Link, LinkTarget};
use tela_core::{Analysis, Cursor};

use crate::lsp::session::Session;

pub fn definition(session: &mut Session, parameters: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
    let Some((analysis, cursor)) = session.locate(&parameters.text_document_position_params)? else {
        return Ok(None);
    };
    let location = match (analysis.definition(&cursor), linked_file(&analysis, &cursor)) {
        (Some(region), _) => session.locations(analysis.project()).location(&region)?,
        (None, Some(path)) => Location::new(session.uri(&path)?, Range::default()),
        (None, None) => return Ok(None),
    };
    Ok(Some(GotoDefinitionResponse::Scalar(location)))
}

/// The core finds the definition of an artifact only if it has read that file, and most are never read.
fn linked_file(analysis: &Analysis, cursor: &Cursor) -> Option<String> {
    let offset = analysis.model().span_at_cursor(cursor)?.start();
    assist::links(analysis.model())
        .into_iter()
        .find_map(|Link { region, target }| match target {
            LinkTarget::File(path) if region.file == cursor.file => (region.start.offset..=region.end.offset)
                .contains(&offset)
                .then_some(path),
            _ => None,
        })
}

pub fn references(session: &mut Session, parameters: ReferenceParams) -> Result<Option<Vec<Location>>> {
    let Some((analysis, cursor)) = session.locate(&parameters.text_document_position)? else {
        return Ok(None);
    };
    let mut occurrences = analysis.usages(&cursor);
    occurrences.retain(|occurrence| parameters.context.include_declaration || !occurrence.is_definition);
    let mut locations = session.locations(analysis.project());
    occurrences
        .iter()
        .map(|occurrence| locations.location(&occurrence.region))
        .collect::<Result<_>>()
        .map(Some)
}

pub fn links(session: &mut Session, parameters: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
    let Some(service) = session.service(&parameters.text_document.uri)? else {
        return Ok(None);
    };
    let mut locations = session.locations(service.analysis.project());
    let to_document_link = |link: Link| {
        let target = match link.target {
            LinkTarget::File(path) => session.uri(&path).ok()?,
            LinkTarget::Web(address) => address.parse().ok()?,
        };
        Some(DocumentLink {
            range: locations.range(&link.region),
            target: Some(target),
            tooltip: None,
            data: None,
        })
    };
    Ok(Some(
        assist::links(service.analysis.model())
            .into_iter()
            .filter_map(to_document_link)
            .collect(),
    ))
}
