//! What lies over the picture for a moment: a marquee, a line being drawn with its tip, a name being edited.

use indexmap::IndexSet;
use leptos::prelude::*;
use tela_core::picture::{Card, Curve, Hit, Picture, Point, Rect, Regrouping};
use tela_core::{Edit, NameKind, Origin, Side};

use super::scene::Scene;
use crate::gesture::Gesture;
use crate::platform::page;
use crate::state::Mode;
use crate::widgets::{MarkButtons, Prose, TextBox};

pub(super) fn preview(scene: Scene) -> Option<AnyView> {
    match &*scene.gesture.read() {
        Gesture::Marquee { from, to, .. } => {
            let area = Rect::spanning(*from, *to);
            Some(
                view! { <rect class="marquee" x=area.min.x y=area.min.y width=area.width() height=area.height() /> }
                    .into_any(),
            )
        }
        Gesture::Wiring { origin, to } => {
            let port = scene.picture.read().start(origin)?;
            let (start, tip) = if matches!(origin, Origin::Boundary(Side::Requirement, _)) {
                (to.world, port)
            } else {
                (port, to.world)
            };
            let end = tip - Point::new(0.0, Picture::ARROW);
            let line = view! { <g class="line selected" inner_html=Curve::between(start, end).markup()></g> };
            Some(line.into_any())
        }
        Gesture::Moving { .. } => {
            let guides = scene
                .drag
                .get()?
                .1
                .into_iter()
                .map(|(a, b)| format!("M {} {} L {} {}", a.x, a.y, b.x, b.y));
            Some(view! { <path class="guides" d=String::from_iter(guides) /> }.into_any())
        }
        _ => None,
    }
}

/// Says what releasing the line here would do, or why it would not.
pub(super) fn tip(scene: Scene) -> Option<impl IntoView> {
    let (gesture, targets) = (scene.gesture.read(), scene.targets.read());
    let (Gesture::Wiring { origin, to }, Some(targets)) = (&*gesture, &*targets) else {
        return None;
    };
    let verdict = match &to.hit {
        Hit::Port(port) if port == origin => return None,
        Hit::Port(Origin::Boundary(side, name))
            if *side == Side::Requirement && targets.outer_requirements.contains(name) =>
        {
            Ok(format!("Map to `{name}`"))
        }
        Hit::Port(Origin::Boundary(_, name)) => Err(format!("`{name}` cannot be mapped to this")),
        Hit::Node(node, _) | Hit::Port(Origin::Requirement { node, .. }) => {
            targets.nodes.get(node)?.clone().map(|ports| {
                let aimed = match &to.hit {
                    Hit::Node(_, Some(name)) | Hit::Port(Origin::Requirement { name, .. }) => {
                        ports.iter().find(|&port| port == name)
                    }
                    _ => None,
                };
                aimed
                    .or(ports.first())
                    .map_or(format!("`{node}`"), |port| format!("`{port}` of `{node}`"))
            })
        }
        _ => Ok("Release to add a node that fits".to_owned()),
    };
    Some(tip_at(scene, to.screen, verdict))
}

/// Says which host the dragged node would get, or which groups the dragged nodes would join and leave.
pub(super) fn moving_tip(scene: Scene) -> Option<impl IntoView> {
    let Gesture::Moving { from, by } = *scene.gesture.read() else {
        return None;
    };
    let Regrouping { joins, leaves, .. } = scene.regrouping.get();
    let clause = |verb: &str, pairs: Vec<(String, String)>| {
        let groups: IndexSet<String> = pairs.into_iter().map(|(group, _)| format!("`{group}`")).collect();
        (!groups.is_empty()).then(|| format!("{verb} {}. ", Vec::from_iter(groups).join(", ")))
    };
    let text: String = clause("Leaves", leaves)
        .into_iter()
        .chain(clause("Joins", joins))
        .collect();
    let at = scene
        .state
        .screen
        .camera
        .read_untracked()
        .to_screen(from + by + Point::new(0.0, Card::HEIGHT / 2.0));
    let verdict = match scene.new_host.get() {
        None => Ok(Some(text).filter(|text| !text.is_empty())?),
        Some(None) => Ok("Leaves its host. ".to_owned()),
        Some(Some(host)) => scene
            .targets
            .read()
            .as_ref()?
            .nodes
            .get(&host)?
            .clone()
            .map(|_| format!("Host it on `{host}`. ")),
    };
    Some(tip_at(scene, at, verdict.map(|text| text + "Hold Alt to only move.")))
}

fn tip_at(scene: Scene, at: Point, verdict: Result<String, String>) -> impl IntoView {
    let is_refusal = verdict.is_err();
    let room = scene.state.screen.camera.read_untracked().size;
    let style = format!(
        "left: {}px; top: {}px",
        (at.x + 14.0).min(room.x - 290.0).max(0.0),
        (at.y + 18.0).min(room.y - 60.0)
    );
    view! {
        <div class="tip" class:refusal=is_refusal role="tooltip" style=style>
            <Prose text=verdict.unwrap_or_else(|reason| reason) />
        </div>
    }
}

pub(super) fn rename_box(scene: Scene) -> Option<impl IntoView> {
    let (state, screen) = (scene.state, scene.state.screen);
    let subject = screen.renaming.get()?;
    let (kind, old) = subject
        .named()
        .map(|(kind, name)| (kind, StoredValue::new(name.to_owned())))?;
    let picture = scene.picture.get_untracked();
    let rect = match kind {
        NameKind::Group => picture.zone(&old.read_value())?.islands.first()?.label.grown(4.0),
        _ => picture.card(&old.read_value()).map(|card| {
            Rect::spanning(
                card.rect.min + Point::new(46.0, 8.0),
                card.rect.min + Point::new(card.rect.width().min(300.0) - 6.0, Card::HEIGHT),
            )
        })?,
    };
    let style = move || {
        let camera = screen.camera.get();
        let corner = camera.to_screen(rect.min);
        format!(
            "left: {}px; top: {}px; width: {}px",
            corner.x,
            corner.y,
            (rect.width() * camera.zoom).max(140.0)
        )
    };
    let rename = move |new: String| {
        state.edit(Edit::Rename {
            kind,
            old: old.get_value(),
            new: new.trim().to_owned(),
        })
    };
    let done = move |()| {
        if screen.renaming.write().take().is_some() && document().has_focus().unwrap_or_default() {
            request_animation_frame(|| page::focus("body:not(:has(:focus)) .surface"));
        }
    };
    Some(view! {
        <div class="rename" style=style>
            <TextBox label="New name" value=old.get_value() autofocus=true on_commit=rename on_done=done />
        </div>
    })
}

/// The buttons that mark the selected card, below it.
pub(super) fn mark_bar(scene: Scene) -> impl IntoView {
    let state = scene.state;
    let rect = Memo::new(move |_| {
        let name = state.focused().filter(|_| state.stage.mode.get() == Mode::Rehearse)?;
        scene.picture.read().card(&name).map(|card| card.rect)
    });
    let bar = move |rect: Rect| {
        let style = move || {
            let at = state
                .screen
                .camera
                .get()
                .to_screen(Point::new(rect.max.x, rect.centre().y));
            format!("left: {}px; top: {}px", at.x + 8.0, at.y)
        };
        view! {
            <div class="mark-bar" style=style>
                <MarkButtons />
            </div>
        }
    };
    move || rect.get().map(bar)
}
