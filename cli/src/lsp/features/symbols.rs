//! Lists the definitions of a document, and searches those of all folders.

use std::collections::HashSet;

use anyhow::Result;
use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, SymbolInformation, SymbolKind, WorkspaceSymbolParams,
    WorkspaceSymbolResponse,
};
use tela_core::tosca::project::is_tosca;
use tela_core::view::assist::{self, Symbol, SymbolRole};

use crate::lsp::session::{Locations, Session};

/// An editor asks again with each letter that narrows the search.
const MAX_FOUND: usize = 1000;

pub fn of_document(session: &mut Session, parameters: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
    let Some(service) = session.service(&parameters.text_document.uri)? else {
        return Ok(None);
    };
    let symbols = assist::symbols(service.analysis.model().entry());
    let mut locations = session.locations(service.analysis.project());
    Ok(Some(if session.client.has_nested_symbols {
        DocumentSymbolResponse::Nested(nested(&symbols, &mut locations))
    } else {
        DocumentSymbolResponse::Flat(flat(&symbols, "", &mut locations)?)
    }))
}

pub fn of_workspace(
    session: &mut Session,
    parameters: WorkspaceSymbolParams,
) -> Result<Option<WorkspaceSymbolResponse>> {
    let projects = session.projects.all(&session.documents);
    let projects = Vec::from_iter(projects.map(|project| project.input.workspace.project().clone()));
    let query = parameters.query.to_lowercase();
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    for project in &projects {
        let mut locations = session.locations(project);
        for file in project.files().filter(|file| is_tosca(file) && seen.insert(&file.path)) {
            // A half-typed line must not hide the rest of its file.
            let recovered = project.recovering(&file.path);
            let file = recovered
                .as_ref()
                .and_then(|recovered| recovered.file(&file.path))
                .unwrap_or(file);
            found.extend(flat(&assist::symbols(file), &query, &mut locations)?);
        }
    }
    found.sort_by_cached_key(|symbol| (!symbol.name.to_lowercase().contains(&query), symbol.name.len()));
    found.truncate(MAX_FOUND);
    Ok(Some(WorkspaceSymbolResponse::Flat(found)))
}

#[expect(deprecated, reason = "`lsp-types` has no way to leave out the field `deprecated`")]
fn nested(symbols: &[Symbol], locations: &mut Locations) -> Vec<DocumentSymbol> {
    // Editors refuse a symbol without a name.
    let named = symbols.iter().filter(|symbol| !symbol.name.trim().is_empty());
    let convert = |symbol: &Symbol| DocumentSymbol {
        name: symbol.name.clone(),
        detail: symbol.detail.clone(),
        kind: kind_of(symbol.role),
        tags: None,
        deprecated: None,
        range: locations.range(&symbol.region),
        selection_range: locations.range(&symbol.name_region),
        children: Some(nested(&symbol.children, locations)),
    };
    named.map(convert).collect()
}

/// The symbols and their children whose names have the letters of `query`, in that order.
#[expect(deprecated, reason = "`lsp-types` has no way to leave out the field `deprecated`")]
fn flat(symbols: &[Symbol], query: &str, locations: &mut Locations) -> Result<Vec<SymbolInformation>> {
    let mut found = Vec::new();
    for parent in symbols {
        let children = parent.children.iter().map(|child| (child, Some(&parent.name)));
        for (symbol, container) in std::iter::once((parent, None)).chain(children) {
            let mut letters = symbol.name.chars().flat_map(char::to_lowercase);
            if !symbol.name.trim().is_empty() && query.chars().all(|wanted| letters.any(|letter| letter == wanted)) {
                found.push(SymbolInformation {
                    name: symbol.name.clone(),
                    kind: kind_of(symbol.role),
                    tags: None,
                    deprecated: None,
                    location: locations.location(&symbol.region)?,
                    container_name: container.cloned(),
                });
            }
        }
    }
    Ok(found)
}

/// These kinds are from the first version of the protocol, so every editor knows them.
fn kind_of(role: SymbolRole) -> SymbolKind {
    match role {
        SymbolRole::Type => SymbolKind::CLASS,
        SymbolRole::Property => SymbolKind::PROPERTY,
        SymbolRole::Port => SymbolKind::FIELD,
        SymbolRole::Interface => SymbolKind::INTERFACE,
        SymbolRole::Operation => SymbolKind::METHOD,
        SymbolRole::Template => SymbolKind::VARIABLE,
        SymbolRole::Parameter => SymbolKind::CONSTANT,
        SymbolRole::Grouping => SymbolKind::PACKAGE,
    }
}
