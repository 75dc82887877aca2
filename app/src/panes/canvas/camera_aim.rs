//! Moves the camera to what other parts of the page have asked to show, as soon as that is drawn.

use leptos::prelude::*;
use tela_core::diagram::{Card, FlowPicture, Point, Rect};

use super::scene::Scene;
use crate::stores::canvas::{CameraTarget, CanvasStore};
use crate::stores::diagram::DiagramStore;
use crate::stores::findings::FindingStore;

/// Up to this many cards, there is time to route all lines, so as to include those that go around the outermost cards.
const MAX_CARDS_FOR_EXACT_BOUNDS: usize = 80;

/// Runs as an effect. It tracks the target, the progress of the analysis and the camera, but not the picture.
pub(super) fn aim(scene: &Scene, canvas: &CanvasStore, findings: &FindingStore, diagram: &DiagramStore) {
    let Some(target) = canvas.camera_target.get() else {
        return;
    };
    let has_size = || canvas.camera.read().size.x != 0.0;
    if !findings.is_analysed() || !has_size() {
        return;
    }

    let area = untrack(|| match target {
        CameraTarget::FitAll => Some(bounds_of_all(findings, diagram)),
        CameraTarget::FitSelection | CameraTarget::RevealSelection => scene.selection_bounds(),
        CameraTarget::Area(area) | CameraTarget::Reveal(area) => Some(area),
    });
    canvas.camera_target.set(None);
    canvas.camera.update(|camera| match (target, area) {
        (_, None) => {}
        (CameraTarget::FitAll | CameraTarget::FitSelection, Some(area)) => camera.fit(area),
        (CameraTarget::RevealSelection | CameraTarget::Reveal(_), Some(area)) => camera.reveal(area),
        (CameraTarget::Area(_), Some(area)) => camera.fill(area),
    });
}

/// The rectangle around the nodes and the data flow. An empty canvas has room for one card.
fn bounds_of_all(findings: &FindingStore, diagram: &DiagramStore) -> Rect {
    let sketch = diagram.sketch();
    let flow_bounds = findings
        .data_flow()
        .as_ref()
        .filter(|_| !diagram.shows_workflow())
        .and_then(|flow| FlowPicture::new(flow, &sketch, None).bounds());
    let is_small = sketch.blocks().len() <= MAX_CARDS_FOR_EXACT_BOUNDS;
    let drawing_bounds = if is_small {
        sketch.picture(None).bounds()
    } else {
        sketch.bounds()
    };
    let bounds = drawing_bounds.into_iter().chain(flow_bounds).reduce(Rect::union);
    bounds.unwrap_or(Rect::new(Point::default(), Card::MIN_WIDTH, Card::HEIGHT))
}
