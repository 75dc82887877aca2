//! Feeds the browser's events to the gesture, and carries out what comes of it.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::picture::{Card, Hit, Point, Regrouping};
use tela_core::{Edit, Origin, Part, Reach, Side, Subject};
use web_sys::{DragEvent, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::scene::Scene;
use crate::actions::{self, pick_node_type};
use crate::gesture::{self, Gesture, Input, Outcome, Pointer, Press};
use crate::platform::page;
use crate::state::{Item, Mode, NODE_TYPE_DRAG, Popup};

/// How many pixels from a line still count as on it.
const REACH: f64 = 6.0;

fn pointer(scene: Scene, event: &MouseEvent) -> Pointer {
    let camera = scene.state.screen.camera.get_untracked();
    let screen = Point::new(event.client_x().into(), event.client_y().into()) - scene.corner();
    let world = camera.to_world(screen);
    Pointer {
        screen,
        world,
        hit: scene.picture.read_untracked().hit(world, REACH / camera.zoom, scene.unfolded.read_untracked().as_deref()),
    }
}

/// The top left corner of a new card that is centred on the pointer.
fn place(pointer: &Pointer) -> Point {
    pointer.world - Point::new(Card::MIN_WIDTH, Card::HEIGHT) * 0.5
}

fn feed(scene: Scene, input: Input) {
    let state = scene.state;
    let regrouping = scene.regrouping.get_untracked();
    let (gesture, outcome) = scene.gesture.get_untracked().next(input, &untrack(|| state.selected()));
    if !matches!(gesture, Gesture::Wiring { .. }) && scene.targets.read_untracked().is_some() {
        scene.targets.set(None);
    }
    scene.gesture.set(gesture);
    match outcome {
        Some(Outcome::Select(subjects)) => state.select(subjects),
        Some(Outcome::SelectArea(area, mut subjects)) => {
            let picture = scene.picture.get_untracked();
            let inside =
                picture.cards.iter().filter(|card| card.rect.meets(area)).map(|card| Subject::Node(card.name.clone()));
            subjects.extend(inside.filter(|subject| !subjects.contains(subject)).collect::<Vec<_>>());
            state.select(subjects);
        }
        Some(Outcome::Pan(by)) => state.screen.camera.write().pan(by),
        Some(Outcome::MoveSelection(by)) => {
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
}

async fn end_wire(scene: Scene, origin: Origin, end: Pointer) {
    let state = scene.state;
    let Some(targets) = state.targets(origin.clone()).await else { return };
    let (node, port) = match (&end.hit, &origin) {
        (Hit::Port(port), _) if *port == origin => return,
        (Hit::Port(outer @ Origin::Boundary(Side::Requirement, _)), Origin::Requirement { node, name }) => {
            return state.edit(Edit::Connect { origin: outer.clone(), node: node.clone(), port: Some(name.clone()) });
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
    state.edit(Edit::Connect { port: port.filter(fits).cloned(), node: node.clone(), origin });
}

pub(super) fn down(scene: Scene, event: &PointerEvent) {
    let pointer = pointer(scene, event);
    let is_swipe = event.pointer_type() == "touch" && pointer.hit == Hit::Nothing;
    let press = match event.button() {
        0 if scene.holds_space.get_untracked() || is_swipe || !scene.state.findings.is_readable.get_untracked() => {
            Press::Pan
        }
        0 if scene.state.is_embedded || scene.state.stage.mode.get_untracked() != Mode::Design => Press::Look,
        0 if event.shift_key() => Press::Shift,
        0 => Press::Plain,
        1 => Press::Pan,
        _ => return,
    };
    _ = scene.element.get_untracked().map(|element| element.set_pointer_capture(event.pointer_id()));
    feed(scene, Input::Down(pointer, press));
}

pub(super) fn moved(scene: Scene, event: &PointerEvent) {
    let pointer = pointer(scene, event);
    let is_idle = *scene.gesture.read_untracked() == Gesture::Idle;
    let hovered = if let (Hit::Shape(subject), true) = (&pointer.hit, is_idle) { Some(subject.clone()) } else { None };
    if *scene.hovered.read_untracked() != hovered {
        scene.hovered.set(hovered);
    }
    if scene.keeps_groups.get_untracked() != event.alt_key() {
        scene.keeps_groups.set(event.alt_key());
    }
    if !is_idle {
        feed(scene, Input::Move(pointer));
    }
}

pub(super) fn up(scene: Scene, event: &PointerEvent) {
    feed(scene, Input::Up(pointer(scene, event)));
}

pub(super) fn cancel(scene: Scene) {
    feed(scene, Input::Cancel);
}

pub(super) fn wheel(scene: Scene, event: &WheelEvent) {
    // The page around a view goes on scrolling.
    if scene.state.is_embedded && !event.ctrl_key() && !event.meta_key() {
        return;
    }
    event.prevent_default();
    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 16.0 };
    let delta = Point::new(event.delta_x(), event.delta_y()) * unit;
    let at = pointer(scene, event).screen;
    // A pinch on a trackpad arrives as small steps of the wheel with Ctrl.
    scene.state.screen.camera.update(|camera| {
        match (event.ctrl_key() || event.meta_key(), event.shift_key() && delta.x == 0.0) {
            (true, _) => camera.zoom_at(at, (-delta.y.clamp(-25.0, 25.0) / 100.0).exp()),
            (_, true) => camera.pan(Point::new(-delta.y, 0.0)),
            _ => camera.pan(delta * -1.0),
        }
    });
}

pub(super) fn double_click(scene: Scene, event: &MouseEvent) {
    let pointer = pointer(scene, event);
    let (state, at) = (scene.state, pointer.screen + scene.corner());
    let is_abstract =
        |name: &str| scene.picture.read_untracked().card(name).is_some_and(|card| card.implementations.is_some());
    match &pointer.hit {
        Hit::Node(name, _) if state.is_embedded && is_abstract(name) => actions::enter(state, name.clone(), Some(at)),
        _ if !untrack(|| state.is_editable()) => {}
        Hit::Node(name, _) if is_abstract(name) => actions::enter(state, name.clone(), Some(at)),
        hit @ (Hit::Node(..) | Hit::Shape(Subject::Group(_))) => state.screen.renaming.set(gesture::subject(hit)),
        Hit::Nothing => pick_node_type(state, Some((at, place(&pointer))), None),
        _ => {}
    }
}

pub(super) fn context_menu(scene: Scene, event: &MouseEvent) {
    event.prevent_default();
    let state = scene.state;
    let pointer = pointer(scene, event);
    let subject = gesture::subject(&pointer.hit);
    if !subject.as_ref().is_some_and(|subject| scene.selected.read_untracked().contains(subject)) {
        state.select(Vec::from_iter(subject.clone()));
    }
    let groups: &[&[&actions::Action]] = match subject {
        Some(_) => &[
            &actions::MARKS.map(|(_, action)| action),
            &[&actions::RENAME, &actions::DUPLICATE, &actions::DELETE],
            &[&actions::GROUP, &actions::ENTER, &actions::IMPLEMENT, &actions::EXTRACT],
            &[&actions::SHOW_YAML, &actions::FIT_SELECTION],
        ],
        None => &[
            &[&actions::ADD_NODE, &actions::SELECT_ALL, &actions::CLEAR_MARKS],
            &[&actions::LEAVE, &actions::FLATTEN, &actions::END_PREVIEW],
            &[&actions::ARRANGE, &actions::FIT, &actions::DATA_FLOW],
        ],
    };
    let of_port = Vec::from_iter(expose_item(scene, pointer.hit));
    let groups = [of_port].into_iter().chain(groups.iter().map(|group| actions::items(state, group))).collect();
    state.screen.popup.set(Some(Popup::Menu { at: pointer.screen + scene.corner(), groups }));
}

/// The offer to expose the port under the pointer, in a service that has a boundary.
fn expose_item(scene: Scene, hit: Hit) -> Option<Item> {
    let (node, side, name) = match hit {
        Hit::Node(node, Some(name)) => (node, Side::Capability, name),
        Hit::Port(Origin::Requirement { node, name }) => (node, Side::Requirement, name),
        _ => return None,
    };
    let (label, edit) = (format!("Expose {name}"), Edit::Expose { node, part: Part::Port(side, name) });
    let applies = scene.frame.read_untracked().is_some() && untrack(|| scene.state.is_editable());
    applies.then(|| {
        Item::new(label, move || scene.state.edit(edit.clone())).with(icondata_lu::LuSquareArrowOutUpRight, "")
    })
}

/// The canvas takes the focus itself, so that a card has it only when the keyboard has taken it there.
pub(super) fn take_focus(event: &MouseEvent) {
    event.prevent_default();
    page::focus(".surface");
}

/// Escape ends a gesture. Enter selects the card that has the focus, and so does a key that acts on the selection.
pub(super) fn key(scene: Scene, event: &KeyboardEvent) {
    let focused = page::closest(event, "[data-node]").and_then(|card| card.get_attribute("data-node"));
    match (event.key().as_str(), focused) {
        ("Escape", _) if *scene.gesture.read_untracked() != Gesture::Idle => cancel(scene),
        ("Enter", Some(name)) => scene.state.reveal(Subject::Node(name)),
        ("Tab" | "Shift" | "Escape", _) | (_, None) => return,
        (_, Some(name)) => {
            let node = Subject::Node(name);
            if !scene.selected.read_untracked().contains(&node) {
                scene.state.select(vec![node]);
            }
            return;
        }
    }
    event.prevent_default();
}

pub(super) fn drop(scene: Scene, event: &DragEvent) {
    let node_type = event.data_transfer().and_then(|transfer| transfer.get_data(NODE_TYPE_DRAG).ok());
    if let Some(node_type) = node_type.filter(|name| !name.is_empty()) {
        scene.state.edit_with(
            Edit::AddNode { node_type, target_of: None },
            Reach::Ask,
            Some(place(&pointer(scene, event))),
        );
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
    window_event_listener(ev::keyup, move |event| set(scene.holds_space.get_untracked() && event.key() != " "));
    window_event_listener(ev::blur, move |_| set(false));
}
