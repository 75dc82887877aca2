//! Scrolls the view while a drag is held at its edge.

use std::time::Duration;

use leptos::prelude::*;
use tela_core::diagram::Point;

use super::controller::Controller;
use crate::gesture::PointerInput;

/// A drag that only crosses the edge, on its way out of the canvas, must not move the view.
const DELAY: Duration = Duration::from_millis(300);
const FRAME: Duration = Duration::from_millis(16);

/// Call this with each move of the pointer.
pub(super) fn follow(controller: &'static Controller, screen: Point) {
    controller.last_screen_point.set_value(screen);
    if step(controller).is_some() && !controller.is_at_edge.get_value() {
        controller.is_at_edge.set_value(true);
        set_timeout(move || scroll(controller), DELAY);
    }
}

fn step(controller: &Controller) -> Option<Point> {
    let step = controller
        .canvas
        .camera
        .get_untracked()
        .edge_scroll(controller.last_screen_point.get_value());
    (step != Point::default() && controller.scene.gesture.read_untracked().is_dragging()).then_some(step)
}

fn scroll(controller: &'static Controller) {
    let Some(step) = step(controller) else {
        return controller.is_at_edge.set_value(false);
    };
    controller.canvas.camera.write().pan(step);
    controller.feed(PointerInput::Move(
        controller.pointer_at(controller.last_screen_point.get_value()),
    ));
    set_timeout(move || scroll(controller), FRAME);
}
