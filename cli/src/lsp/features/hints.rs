//! Shows the result of each function call behind it, where that is known before deployment.

use anyhow::Result;
use lsp_types::{InlayHint, InlayHintParams};
use tela_core::view::assist::{self, ComputedValue};

use crate::lsp::session::Session;

/// A longer value is cut. The tooltip has all of it.
const MAX_CHARACTERS: usize = 60;

pub fn computed_values(session: &mut Session, parameters: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
    let Some(service) = session.service(&parameters.text_document.uri)? else {
        return Ok(None);
    };
    let lines = session.lines(service.analysis.project(), &service.entry);
    let hint = |value: ComputedValue| {
        let first_line = value.yaml.lines().next().unwrap_or_default();
        let shown: String = first_line.chars().take(MAX_CHARACTERS).collect();
        let is_cut = shown.len() < value.yaml.len();
        let (ellipsis, origin) = (
            if is_cut { "…" } else { "" },
            if value.is_default { " by default" } else { "" },
        );
        InlayHint {
            position: lines.position(value.region.end.offset),
            label: format!("= {shown}{ellipsis}{origin}").into(),
            kind: None,
            text_edits: None,
            tooltip: is_cut.then(|| value.yaml.into()),
            padding_left: Some(true),
            padding_right: None,
            data: None,
        }
    };
    let values = assist::computed_values(service.analysis.model(), lines.offsets(parameters.range));
    Ok(Some(values.into_iter().map(hint).collect()))
}
