//! Explains the word under the pointer.

use anyhow::Result;
use lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};
use tela_core::view;

use crate::lsp::session::Session;
use tela_core::view::markdown::{code_span, escape_markdown};

pub fn hover(session: &mut Session, parameters: HoverParams) -> Result<Option<Hover>> {
    let Some((analysis, cursor)) = session.locate(&parameters.text_document_position_params)? else {
        return Ok(None);
    };
    let Some(hover) = analysis.hover(&cursor) else {
        return Ok(None);
    };
    let content = if session.client.has_markdown_hover {
        MarkupContent {
            kind: MarkupKind::Markdown,
            value: markdown(&hover),
        }
    } else {
        MarkupContent {
            kind: MarkupKind::PlainText,
            value: plain_text(&hover),
        }
    };
    Ok(Some(Hover {
        contents: HoverContents::Markup(content),
        range: Some(session.locations(analysis.project()).range(&hover.region)),
    }))
}

fn plain_text(hover: &view::Hover) -> String {
    let details = Vec::from_iter(hover.details.iter().map(|(label, text)| format!("{label}: {text}")));
    paragraphs([hover.title.clone(), hover.description.clone(), details.join("\n")])
}

fn markdown(hover: &view::Hover) -> String {
    let title = match hover.title.strip_suffix('`').and_then(|title| title.split_once('`')) {
        Some((noun, name)) => format!("{noun}{}", code_span(name)),
        None => escape_markdown(&hover.title),
    };
    let details = Vec::from_iter(
        hover
            .details
            .iter()
            .map(|(label, text)| format!("- {label}: {}", code_span(text))),
    );
    paragraphs([title, escape_markdown(&hover.description), details.join("\n")])
}

fn paragraphs(texts: [String; 3]) -> String {
    Vec::from_iter(texts.into_iter().filter(|text| !text.is_empty())).join("\n\n")
}
