//! What lies over the picture for a moment, such as a marquee, a line that is being drawn, or a name that is being edited.

use indexmap::IndexSet;
use leptos::prelude::*;
use tela_core::diagram::{Card, Curve, Element, Hit, Picture, Point, Rect};
use tela_core::view::ConnectionTargets;
use tela_core::{ConnectionStart, PortSide};

use super::drag::HostChange;
use super::scene::Scene;
use crate::actions::{Actions, MarkButtons};
use crate::edit_request::rename_edit;
use crate::gesture::{Camera, Gesture};
use crate::platform::focus;
use crate::services::editor::Editor;
use crate::stores::canvas::CanvasStore;
use crate::stores::mode::{Mode, ModeStore};
use crate::stores::selection::SelectionStore;
use crate::widgets::{Prose, TextBox};

/// The pixels that the bar of marks needs at the right edge of the canvas.
const MARK_BAR_WIDTH: f64 = 72.0;

/// What releasing the pointer would do, or why it would be refused. Names stand in backticks.
type Tip = Result<String, String>;

/// The marquee, the line that is being drawn, or the guides that a drag has snapped to.
pub(super) fn gesture_preview(scene: &Scene) -> Option<AnyView> {
    match &*scene.gesture.read() {
        Gesture::Marquee { from, to, .. } => {
            let area = Rect::spanning(*from, *to);
            let marquee =
                view! { <rect class="marquee" x=area.min.x y=area.min.y width=area.width() height=area.height() /> };
            Some(marquee.into_any())
        }
        Gesture::Connecting { origin, to } => {
            let port = scene.picture.read().start_point(origin)?;
            // The arrow of a requirement's mapping points at the boundary, from which it is drawn.
            let is_reversed = matches!(origin, ConnectionStart::Boundary(PortSide::Requirement, _));
            let (start, arrow_tip) = if is_reversed {
                (to.world, port)
            } else {
                (port, to.world)
            };
            let end = arrow_tip - Point::new(0.0, Picture::ARROWHEAD_LENGTH);
            Some(view! { <g class="line selected" inner_html=Curve::between(start, end).markup()></g> }.into_any())
        }
        Gesture::Moving { .. } => {
            let guides = scene.drag.snapped.get()?.guides.into_iter();
            let path: String = guides
                .map(|(from, to)| format!("M {} {} L {} {}", from.x, from.y, to.x, to.y))
                .collect();
            Some(view! { <path class="guides" d=path /> }.into_any())
        }
        _ => None,
    }
}

/// Says what releasing the line here would do.
pub(super) fn line_tip(scene: &Scene) -> Option<impl IntoView + use<>> {
    let (gesture, targets) = (scene.gesture.read(), scene.targets.read());
    let (Gesture::Connecting { origin, to }, Some(targets)) = (&*gesture, &*targets) else {
        return None;
    };
    Some(tip_at(
        scene,
        to.screen,
        describe_line_end(origin, &to.hit, targets, scene.diagram.shows_workflow())?,
    ))
}

fn describe_line_end(
    origin: &ConnectionStart,
    end: &Hit,
    targets: &ConnectionTargets,
    joins_steps: bool,
) -> Option<Tip> {
    let (node, aimed_port) = match end {
        Hit::Port(port) if port == origin => return None,
        Hit::Port(ConnectionStart::Boundary(PortSide::Requirement, name))
            if targets.outer_requirements.contains(name) =>
        {
            return Some(Ok(format!("Map to `{name}`")));
        }
        Hit::Port(ConnectionStart::Boundary(_, name)) => {
            return Some(Err(format!("`{name}` cannot be mapped to this")));
        }
        Hit::Node(node, port) => (node, port.as_ref()),
        Hit::Port(ConnectionStart::Requirement { node, name }) => (node, Some(name)),
        _ if joins_steps => return Some(Ok("Release to add a step".to_owned())),
        _ => return Some(Ok("Release to add a node that fits".to_owned())),
    };
    Some(targets.nodes.get(node)?.clone().map(|ports| {
        match aimed_port.filter(|port| ports.contains(port)).or(ports.first()) {
            Some(port) => format!("`{port}` of `{node}`"),
            None => format!("`{node}`"),
        }
    }))
}

/// Says which host the dragged node would get, or which groups the dragged nodes would join and leave.
pub(super) fn move_tip(scene: &Scene) -> Option<impl IntoView + use<>> {
    let Gesture::Moving { from, offset } = *scene.gesture.read() else {
        return None;
    };
    let membership_changes = scene.drag.membership_changes.get();
    let group_changes =
        describe_groups("Leaves", &membership_changes.leaves) + &describe_groups("Joins", &membership_changes.joins);
    let tip: Tip = match scene.drag.host_change.get() {
        None if group_changes.is_empty() => return None,
        None => Ok(group_changes),
        Some(HostChange::OffItsHost) => Ok("Leaves its host. ".to_owned()),
        Some(HostChange::Onto(host)) => {
            let ports = scene.targets.read().as_ref()?.nodes.get(&host)?.clone();
            let pronoun = if scene.drag.guests.read().len() == 1 {
                "it"
            } else {
                "them"
            };
            ports.map(|_| format!("Host {pronoun} on `{host}`. "))
        }
    };
    let at = scene
        .camera
        .read_untracked()
        .to_screen(from + offset + Point::new(0.0, Card::HEIGHT / 2.0));
    Some(tip_at(scene, at, tip.map(|text| text + "Hold Alt to only move.")))
}

/// A sentence such as "Joins `web`, `front`. ", or nothing. Each membership is a group with a node.
fn describe_groups(verb: &str, memberships: &[(String, String)]) -> String {
    let groups: IndexSet<String> = memberships.iter().map(|(group, _)| format!("`{group}`")).collect();
    let groups: Vec<String> = groups.into_iter().collect();
    if groups.is_empty() {
        String::new()
    } else {
        format!("{verb} {}. ", groups.join(", "))
    }
}

fn tip_at(scene: &Scene, at: Point, tip: Tip) -> impl IntoView + use<> {
    let is_refusal = tip.is_err();
    let size = scene.camera.read_untracked().size;
    let left = (at.x + 14.0).min(size.x - 290.0).max(0.0);
    let top = (at.y + 18.0).min(size.y - 60.0);
    view! {
        <div class="tip" class:refusal=is_refusal role="tooltip" style=format!("left: {left}px; top: {top}px")>
            <Prose text=tip.unwrap_or_else(|reason| reason) />
        </div>
    }
}

/// The text box over the name of the node, the group or the step that is being renamed.
pub(super) fn rename_box(
    scene: &Scene,
    canvas: &'static CanvasStore,
    editor: &'static Editor,
    refusals: Trigger,
) -> Option<impl IntoView + use<>> {
    let subject = canvas.renaming.get()?;
    let (name, rect) = name_and_rect(&scene.picture.read_untracked(), subject.element()?)?;
    let subject = StoredValue::new(subject);

    let on_commit = move |text: String| {
        if let Some(edit) = rename_edit(subject.get_value(), text.trim().to_owned()) {
            editor.edit(edit);
        }
    };
    let on_done = move |()| {
        if canvas.renaming.write().take().is_some() {
            refocus_canvas();
        }
    };
    Some(view! {
        <div class="rename" style=move || text_box_style(canvas.camera.get(), rect)>
            <TextBox label="New name" value=name refusals autofocus=true on_commit on_done />
        </div>
    })
}

/// The place of a text box over a rectangle of the canvas.
pub(super) fn text_box_style(camera: Camera, rect: Rect) -> String {
    let corner = camera.to_screen(rect.min);
    let width = (rect.width() * camera.zoom).max(140.0);
    format!("left: {}px; top: {}px; width: {width}px", corner.x, corner.y)
}

/// Gives the focus back to the canvas once a text box has gone, unless something else has taken it.
pub(super) fn refocus_canvas() {
    if document().has_focus().unwrap_or_default() {
        request_animation_frame(|| focus::move_to("body:not(:has(:focus)) .surface"));
    }
}

/// The name of a group or a card, and where it is written.
fn name_and_rect(picture: &Picture, element: Element) -> Option<(String, Rect)> {
    match element {
        Element::Group(name) => {
            let label = picture.group(&name)?.boxes.first()?.label;
            Some((name, label.grown(4.0)))
        }
        Element::Node(name) => {
            let card = picture.card(&name)?.rect;
            let far_corner = Point::new(card.width().min(300.0) - 6.0, Card::HEIGHT);
            Some((
                name,
                Rect::spanning(card.min + Point::new(46.0, 8.0), card.min + far_corner),
            ))
        }
        _ => None,
    }
}

/// The buttons beside the selected card that mark it for the rehearsal.
pub(super) fn mark_bar(
    scene: &'static Scene,
    selection: &'static SelectionStore,
    mode: &'static ModeStore,
    actions: Actions,
) -> impl IntoView {
    let card_rect = Memo::new(move |_| {
        let name = selection.single_card().filter(|_| mode.is(Mode::Rehearse))?;
        scene.picture.read().card(&name).map(|card| card.rect)
    });
    let bar = move |rect: Rect| {
        let style = move || {
            let at = scene.camera.get().to_screen(Point::new(rect.max.x, rect.centre().y));
            format!(
                "left: min({}px, 100% - {MARK_BAR_WIDTH}px); top: {}px",
                at.x + 8.0,
                at.y
            )
        };
        view! {
            <div class="mark-bar" style=style>
                <MarkButtons actions />
            </div>
        }
    };
    move || card_rect.get().map(bar)
}
