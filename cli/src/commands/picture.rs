//! Draws a service as SVG, with what its layout file says: positions, notes, and the values on the cards.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use tela_core::Design;
use tela_core::diagram::{Sketch, SvgOptions};

use crate::input::{Input, Service};

/// The width that an automatic layout aims for, divided by its height.
const ASPECT: f64 = 1.6;

#[derive(Clone, Copy)]
pub(super) struct View {
    pub is_nested: bool,
    /// Whether to lay out afresh. The notes are left out then, since they would be beside the wrong nodes.
    pub ignores_positions: bool,
}

/// What the designer would call a project of this service.
pub(super) fn title(service: &Service) -> String {
    Design::new(&service.entry, BTreeMap::new()).name
}

/// The nodes keep the positions from the layout file or from another designer's metadata, if most of them have one.
pub(super) fn svg(input: &mut Input, service: &mut Service, view: View, title: &str) -> Result<String> {
    let View {
        is_nested,
        ignores_positions,
    } = view;
    let images = input.load_images(service)?;
    let canvas = &service.layout.canvas;
    let drawing = canvas.drawings.get(&service.entry).cloned().unwrap_or_default();
    let graph = Arc::new(service.analysis.graph_showing(&drawing.card_values).unwrap_or_default());

    let nested_view = canvas.nesting.get(&service.entry).cloned().unwrap_or_default();
    let folded = is_nested.then_some(&nested_view.folded);
    let stored = if is_nested {
        Some(&nested_view.positions)
    } else {
        canvas.layout.get(&service.entry)
    };
    let mut positions = stored.cloned().unwrap_or_default();
    // Positions from the nodes' metadata are meant for the flat view.
    if ignores_positions || (is_nested && positions.is_empty()) || !graph.adopt_metadata_positions(&mut positions) {
        positions = graph.arrange(ASPECT, folded);
    }
    graph.place_new_nodes(&mut positions);

    let notes = if ignores_positions {
        Vec::new()
    } else {
        drawing.notes_in_view(is_nested)
    };
    let sketch = Sketch::of(graph, &positions, folded).with_notes(notes);
    Ok(sketch.picture(None).to_svg(SvgOptions {
        title,
        appearance: &images,
        ..SvgOptions::default()
    }))
}
