//! Handles the events of the mouse, the wheel and the fingers.

use leptos::ev;
use leptos::prelude::*;
use tela_core::diagram::{Element, Hit, Point};
use web_sys::{DragEvent, MouseEvent, PointerEvent, WheelEvent};

use super::controller::{Controller, Touch};
use super::{edge_scroll, menu};
use crate::gesture::{Gesture, Pointer, PointerInput, PressKind};
use crate::panes::NODE_TYPE_MEDIA_TYPE;
use crate::platform::{focus, page};
use crate::stores::canvas::CameraTarget;
use crate::stores::mode::Focus;

const MAIN_BUTTON: i16 = 0;
const MIDDLE_BUTTON: i16 = 1;
const PIXELS_PER_WHEEL_LINE: f64 = 16.0;

pub(super) fn on_down(controller: &'static Controller, event: &PointerEvent) {
    let pointer = controller.pointer(event);
    controller.was_pointer_used_last.set_value(true);
    if let Some(node) =
        page::closest(event, ".flag").and_then(|flag| flag.closest("[data-node]").ok()??.get_attribute("data-node"))
    {
        controller
            .selection
            .select(vec![controller.diagram.card_subject(&node)]);
        return controller.mode_switcher.show_details();
    }
    let is_touch = event.pointer_type() == "touch";
    if is_touch {
        let touch = Touch {
            pointer_id: event.pointer_id(),
            at: pointer.screen,
        };
        controller.touches.write_value().push(touch);
        if controller.touches.read_value().len() > 1 {
            return controller.feed(PointerInput::Cancel);
        }
        menu::open_after_long_press(controller, event);
    }

    let is_swipe = is_touch && pointer.hit == Hit::Nothing;
    let press = match event.button() {
        MAIN_BUTTON if controller.is_space_held.get_untracked() || !controller.findings.is_readable() => PressKind::Pan,
        MAIN_BUTTON if is_swipe || !controller.diagram.can_move() => PressKind::SelectOrPan,
        MAIN_BUTTON if event.shift_key() => PressKind::Extend,
        MAIN_BUTTON => PressKind::Plain,
        MIDDLE_BUTTON => PressKind::Pan,
        _ => return,
    };
    if let Some(element) = controller.element.get_untracked() {
        _ = element.set_pointer_capture(event.pointer_id());
    }
    controller.feed(PointerInput::Down(pointer, press));
}

pub(super) fn on_move(controller: &'static Controller, event: &PointerEvent) {
    let scene = controller.scene;
    let pointer = controller.pointer(event);
    if follow_pinch(controller, event.pointer_id(), pointer.screen) {
        return;
    }

    let is_idle = *scene.gesture.read_untracked() == Gesture::Idle;
    let hovered_line = match &pointer.hit {
        Hit::Element(element) if is_idle => Some(element.clone()),
        _ => None,
    };
    if *scene.hovered_line.read_untracked() != hovered_line {
        scene.hovered_line.set(hovered_line);
    }
    if event.pointer_type() != "touch" {
        scene.follow_hover(&pointer);
    }
    if scene.drag.is_move_only.get_untracked() != event.alt_key() {
        scene.drag.is_move_only.set(event.alt_key());
    }
    if !is_idle {
        let screen = pointer.screen;
        controller.feed(PointerInput::Move(pointer));
        edge_scroll::follow(controller, screen);
    }
}

/// Records where a finger is. If exactly two are down, this pans and zooms with them and returns true.
fn follow_pinch(controller: &Controller, pointer_id: i32, at: Point) -> bool {
    let mut touches = controller.touches.write_value();
    let before = touches.clone();
    for touch in touches.iter_mut().filter(|touch| touch.pointer_id == pointer_id) {
        touch.at = at;
    }
    let ([first_before, second_before], [first, second]) = (before.as_slice(), touches.as_slice()) else {
        return false;
    };
    controller
        .canvas
        .camera
        .write()
        .pinch([first_before.at, second_before.at], [first.at, second.at]);
    true
}

pub(super) fn on_up(controller: &'static Controller, event: &PointerEvent) {
    controller
        .touches
        .write_value()
        .retain(|touch| touch.pointer_id != event.pointer_id());
    let (pointer, gesture) = (controller.pointer(event), controller.scene.gesture.get_untracked());
    let is_outside = !controller.canvas.camera.get_untracked().shows(pointer.screen);
    // A marquee changes nothing, and is often drawn past the edge on purpose.
    let is_cancelled = is_outside && matches!(gesture, Gesture::Moving { .. } | Gesture::Connecting { .. });
    controller.feed(if is_cancelled {
        PointerInput::Cancel
    } else {
        PointerInput::Up(pointer)
    });

    // A phone starts with its panes folded.
    let is_tap_on_node = matches!(gesture, Gesture::Pressed(Pointer { hit: Hit::Node(..), .. }, _));
    if is_tap_on_node && event.pointer_type() == "touch" && !controller.document.is_embedded() {
        controller.mode_switcher.unfold_details();
    }
}

pub(super) fn on_wheel(controller: &Controller, event: &WheelEvent) {
    // A pinch on a trackpad arrives as small steps of the wheel with Ctrl held.
    let is_zoom = event.ctrl_key() || event.meta_key();
    // The wheel goes on scrolling the page that embeds a read-only view.
    if controller.document.is_embedded() && !is_zoom {
        return;
    }
    event.prevent_default();

    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL {
        1.0
    } else {
        PIXELS_PER_WHEEL_LINE
    };
    let delta = Point::new(event.delta_x(), event.delta_y()) * unit;
    let mut camera = controller.canvas.camera.write();
    if is_zoom {
        camera.zoom_at(
            controller.screen_point(event),
            (-delta.y.clamp(-25.0, 25.0) / 100.0).exp(),
        );
    } else if event.shift_key() && delta.x == 0.0 {
        camera.pan(Point::new(-delta.y, 0.0));
    } else {
        camera.pan(delta * -1.0);
    }
}

pub(super) fn on_double_click(controller: &Controller, event: &MouseEvent) {
    let &Controller {
        scene,
        document,
        diagram,
        mode,
        canvas,
        mode_switcher,
        pickers,
        actions,
        ..
    } = controller;
    let pointer = controller.pointer(event);
    let place = controller.node_drop(&pointer);
    let is_abstract = |name: &str| {
        let sketch = diagram.sketch();
        sketch
            .block(name)
            .is_some_and(|block| sketch.node(block).implementations.is_some())
    };
    let enter = |name: &str| pickers.enter_implementation(name.to_owned(), Some(place.in_window), actions);

    match &pointer.hit {
        Hit::Node(name, _) if document.is_embedded() && is_abstract(name) => enter(name),
        Hit::Node(name, _) if mode.focus().is_some() => mode_switcher.set_focus(Some(Focus::on(name.clone()))),
        Hit::Node(..) if scene.is_overview.get_untracked() => canvas.aim_at(CameraTarget::FitSelection),
        _ if !diagram.is_editable() => {}
        Hit::Node(name, _) if is_abstract(name) => enter(name),
        hit @ (Hit::Node(..) | Hit::Element(Element::Group(_))) => canvas.renaming.set(controller.subject_at(hit)),
        Hit::Nothing => pickers.pick_new_card(Some(place), None),
        _ => {}
    }
}

/// On a press the canvas takes the focus itself, so that a card has it only when the keyboard has moved it there.
pub(super) fn take_focus(event: &MouseEvent) {
    event.prevent_default();
    page::clear_selected_text();
    focus::move_to(".surface");
}

/// Adds a card for the entry that was dragged from the palette.
pub(super) fn on_drop(controller: &Controller, event: &DragEvent) {
    let node_type = event
        .data_transfer()
        .and_then(|transfer| transfer.get_data(NODE_TYPE_MEDIA_TYPE).ok());
    let Some(node_type) = node_type.filter(|name| !name.is_empty()) else {
        return;
    };
    let pointer = controller.pointer(event);
    let corner = controller.node_drop(&pointer).corner;
    match pointer.hit {
        Hit::Node(host, _) if controller.document.is_nested() && !controller.diagram.shows_workflow() => {
            controller.mover.add_on_host(node_type, host, corner)
        }
        _ => controller.pickers.add_card(node_type, Some(corner)),
    }
    focus::move_to(".surface");
}

/// While Space is held, a drag pans.
pub(super) fn listen_for_space(controller: &Controller) {
    let is_space_held = controller.is_space_held;
    let set_held = move |is_held: bool| {
        if is_space_held.get_untracked() != is_held {
            is_space_held.set(is_held);
        }
    };
    window_event_listener(ev::keydown, move |event| {
        if event.key() == " " && page::closest(&event, ".pane, dialog, textarea").is_none() {
            set_held(true);
        }
    });
    window_event_listener(ev::keyup, move |event| {
        if event.key() == " " {
            set_held(false);
        }
    });
    window_event_listener(ev::blur, move |_| set_held(false));
}
