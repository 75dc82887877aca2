//! Feeds the browser's events to the gesture, and carries out what comes of it.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::picture::{Block, Card, Hit, Point, Regrouping};
use tela_core::{Edit, Origin, Reach, Side, Subject};
use web_sys::{DragEvent, MouseEvent, PointerEvent, WheelEvent};

use super::menu;
use super::scene::Scene;
use crate::actions::{self, pick_node_type};
use crate::gesture::{self, Gesture, Input, Outcome, Pointer, Press};
use crate::platform::page;
use crate::state::{Framing, NODE_TYPE_DRAG};

pub(super) fn pointer(scene: Scene, event: &MouseEvent) -> Pointer {
    let camera = scene.state.screen.camera.get_untracked();
    let screen = Point::new(event.client_x().into(), event.client_y().into()) - scene.corner();
    let world = camera.to_world(screen);
    Pointer {
        screen,
        world,
        hit: scene.hit(world),
    }
}

/// The top left corner of a new card that is centred on the pointer.
pub(super) fn place(pointer: &Pointer) -> Point {
    pointer.world - Point::new(Card::MIN_WIDTH, Card::HEIGHT) * 0.5
}

fn feed(scene: Scene, input: Input) {
    let state = scene.state;
    let (regrouping, drag, new_host) = (
        scene.regrouping.get_untracked(),
        scene.drag.get_untracked(),
        scene.new_host.get_untracked(),
    );
    let was_moving = drag.is_some();
    let (gesture, outcome) = scene.gesture.get_untracked().next(input, &untrack(|| state.selected()));
    let starts_moving = !was_moving && matches!(gesture, Gesture::Moving { .. });
    if !matches!(gesture, Gesture::Wiring { .. } | Gesture::Moving { .. }) && scene.targets.read_untracked().is_some() {
        scene.targets.set(None);
    }
    scene.gesture.set(gesture);
    match outcome {
        Some(Outcome::Select(subjects)) => state.select(subjects),
        Some(Outcome::SelectArea(area, mut subjects)) => {
            // A host counts only if it lies wholly inside, or nothing could be picked from within it.
            let sketch = state.sketch.get_untracked();
            let is_inside = |block: &&Block| {
                if block.holds > 0 && !block.is_folded {
                    area.union(block.rect) == area
                } else {
                    area.meets(block.rect)
                }
            };
            let inside = sketch
                .blocks()
                .iter()
                .filter(is_inside)
                .map(|block| Subject::Node(sketch.node(block).name.clone()));
            subjects.extend(inside.filter(|subject| !subjects.contains(subject)).collect::<Vec<_>>());
            state.select(subjects);
        }
        Some(Outcome::Pan(by)) => state.screen.camera.write().pan(by),
        Some(Outcome::Fold(host)) => state.toggle_folding(vec![host]),
        Some(Outcome::MoveSelection(by)) => {
            let by = drag.map_or(by, |(snapped, _)| snapped);
            if let Some((name, host)) = untrack(|| state.focused()).zip(new_host) {
                return state.move_to_host(name, host, by);
            }
            state.move_selection(by, false);
            if regrouping != Regrouping::default() {
                state.regroup(regrouping);
            }
        }
        Some(Outcome::StartWire(origin)) => spawn_local(async move {
            let targets = state.targets(origin.clone()).await;
            if matches!(&*scene.gesture.read_untracked(), Gesture::Wiring { origin: current, .. } if *current == origin)
            {
                scene.targets.set(targets);
            }
        }),
        Some(Outcome::EndWire(origin, end)) => spawn_local(end_wire(scene, origin, end)),
        None => {}
    }
    let guest = untrack(|| state.focused().filter(|_| starts_moving && state.is_nested()));
    if let Some(origin) = guest.and_then(|name| state.hosting(&name)) {
        spawn_local(async move {
            let targets = state.targets(origin).await;
            scene
                .targets
                .set(targets.filter(|_| scene.drag.read_untracked().is_some()));
        });
    }
}

/// Two fingers pan and zoom, whatever the first had begun. Says whether the event was one of theirs.
fn pinch(scene: Scene, event: &PointerEvent, at: Point) -> bool {
    let mut touches = scene.touches.write_value();
    let before = Vec::from_iter(touches.iter().map(|&(_, point)| point));
    touches
        .iter_mut()
        .filter(|(id, _)| *id == event.pointer_id())
        .for_each(|(_, point)| *point = at);
    let (&[a, b], &[(_, c), (_, d)]) = (before.as_slice(), touches.as_slice()) else {
        return false;
    };
    scene.state.screen.camera.write().pinch([a, b], [c, d]);
    true
}

async fn end_wire(scene: Scene, origin: Origin, end: Pointer) {
    let state = scene.state;
    let Some(targets) = state.targets(origin.clone()).await else {
        return;
    };
    let (node, port) = match (&end.hit, &origin) {
        (Hit::Port(port), _) if *port == origin => return,
        (Hit::Port(outer @ Origin::Boundary(Side::Requirement, _)), Origin::Requirement { node, name }) => {
            return state.edit(Edit::Connect {
                origin: outer.clone(),
                node: node.clone(),
                port: Some(name.clone()),
            });
        }
        (Hit::Node(node, port), _) => (node, port.as_ref()),
        (Hit::Port(Origin::Requirement { node, name }), Origin::Boundary(Side::Requirement, _)) => (node, Some(name)),
        (Hit::Port(Origin::Requirement { node, .. }), _) => (node, None),
        (Hit::Port(_), _) => return,
        _ => {
            return pick_node_type(
                state,
                Some((end.screen + scene.corner(), place(&end))),
                Some((origin, targets.node_types)),
            );
        }
    };
    // Ports are small, so landing on one that does not fit counts as landing on its node.
    let fits = |port: &&String| matches!(targets.nodes.get(node), Some(Ok(ports)) if ports.contains(port));
    state.edit(Edit::Connect {
        port: port.filter(fits).cloned(),
        node: node.clone(),
        origin,
    });
}

pub(super) fn down(scene: Scene, event: &PointerEvent) {
    let pointer = pointer(scene, event);
    scene.is_pointing.set_value(true);
    if event.pointer_type() == "touch" {
        scene.touches.write_value().push((event.pointer_id(), pointer.screen));
        if scene.touches.read_value().len() > 1 {
            return feed(scene, Input::Cancel);
        }
        menu::on_long_press(scene, event);
    }
    let is_swipe = event.pointer_type() == "touch" && pointer.hit == Hit::Nothing;
    let press = match event.button() {
        0 if scene.holds_space.get_untracked() || !scene.state.findings.is_readable.get_untracked() => Press::Pan,
        0 if is_swipe || !untrack(|| scene.state.can_move()) => Press::Look,
        0 if event.shift_key() => Press::Shift,
        0 => Press::Plain,
        1 => Press::Pan,
        _ => return,
    };
    _ = scene
        .element
        .get_untracked()
        .map(|element| element.set_pointer_capture(event.pointer_id()));
    feed(scene, Input::Down(pointer, press));
}

pub(super) fn moved(scene: Scene, event: &PointerEvent) {
    let pointer = pointer(scene, event);
    if pinch(scene, event, pointer.screen) {
        return;
    }
    let is_idle = *scene.gesture.read_untracked() == Gesture::Idle;
    let hovered = if let (Hit::Shape(subject), true) = (&pointer.hit, is_idle) {
        Some(subject.clone())
    } else {
        None
    };
    if *scene.hovered.read_untracked() != hovered {
        scene.hovered.set(hovered);
    }
    if scene.only_moves.get_untracked() != event.alt_key() {
        scene.only_moves.set(event.alt_key());
    }
    if !is_idle {
        feed(scene, Input::Move(pointer));
    }
}

pub(super) fn up(scene: Scene, event: &PointerEvent) {
    scene.touches.write_value().retain(|&(id, _)| id != event.pointer_id());
    feed(scene, Input::Up(pointer(scene, event)));
}

pub(super) fn cancel(scene: Scene) {
    scene.touches.write_value().clear();
    feed(scene, Input::Cancel);
}

pub(super) fn wheel(scene: Scene, event: &WheelEvent) {
    // The page around a view goes on scrolling.
    if scene.state.is_embedded && !event.ctrl_key() && !event.meta_key() {
        return;
    }
    event.prevent_default();
    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL {
        1.0
    } else {
        16.0
    };
    let delta = Point::new(event.delta_x(), event.delta_y()) * unit;
    let at = pointer(scene, event).screen;
    // A pinch on a trackpad arrives as small steps of the wheel with Ctrl.
    scene.state.screen.camera.update(|camera| {
        match (
            event.ctrl_key() || event.meta_key(),
            event.shift_key() && delta.x == 0.0,
        ) {
            (true, _) => camera.zoom_at(at, (-delta.y.clamp(-25.0, 25.0) / 100.0).exp()),
            (_, true) => camera.pan(Point::new(-delta.y, 0.0)),
            _ => camera.pan(delta * -1.0),
        }
    });
}

pub(super) fn double_click(scene: Scene, event: &MouseEvent) {
    let pointer = pointer(scene, event);
    let (state, at) = (scene.state, pointer.screen + scene.corner());
    let is_abstract = |name: &str| {
        state.sketch.with_untracked(|sketch| {
            sketch
                .block(name)
                .is_some_and(|block| sketch.node(block).implementations.is_some())
        })
    };
    match &pointer.hit {
        Hit::Node(name, _) if state.is_embedded && is_abstract(name) => actions::enter(state, name.clone(), Some(at)),
        Hit::Node(name, _) if state.stage.focus.read_untracked().is_some() => state.focus_on(name.clone()),
        Hit::Node(..) if scene.is_overview.get_untracked() => state.screen.framing.set(Some(Framing::Selection)),
        _ if !untrack(|| state.is_editable()) => {}
        Hit::Node(name, _) if is_abstract(name) => actions::enter(state, name.clone(), Some(at)),
        hit @ (Hit::Node(..) | Hit::Shape(Subject::Group(_))) => state.screen.renaming.set(gesture::subject(hit)),
        Hit::Nothing => pick_node_type(state, Some((at, place(&pointer))), None),
        _ => {}
    }
}

/// The canvas takes the focus itself, so that a card has it only when the keyboard has taken it there.
pub(super) fn take_focus(event: &MouseEvent) {
    event.prevent_default();
    _ = window()
        .get_selection()
        .ok()
        .flatten()
        .map(|selection| selection.remove_all_ranges());
    page::focus(".surface");
}

pub(super) fn drop(scene: Scene, event: &DragEvent) {
    let node_type = event
        .data_transfer()
        .and_then(|transfer| transfer.get_data(NODE_TYPE_DRAG).ok());
    if let Some(node_type) = node_type.filter(|name| !name.is_empty()) {
        let (state, pointer) = (scene.state, pointer(scene, event));
        match (&pointer.hit, untrack(|| state.is_nested())) {
            (Hit::Node(host, _), true) => state.add_on_host(node_type, host.clone(), place(&pointer)),
            _ => state.edit_with(
                Edit::AddNode {
                    node_type,
                    target_of: None,
                },
                Reach::Ask,
                Some(place(&pointer)),
            ),
        }
        page::focus(".surface");
    }
}

pub(super) fn listen_for_space(scene: Scene) {
    let set = move |is_held: bool| {
        if scene.holds_space.get_untracked() != is_held {
            scene.holds_space.set(is_held);
        }
    };
    window_event_listener(ev::keydown, move |event| {
        if event.key() == " " && page::closest(&event, ".pane, dialog, textarea").is_none() {
            set(true);
        }
    });
    window_event_listener(ev::keyup, move |event| {
        set(scene.holds_space.get_untracked() && event.key() != " ")
    });
    window_event_listener(ev::blur, move |_| set(false));
}
