//! Draws a node.

use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::picture::{CapabilityDot, Card, Pill, Point, Rect};
use tela_core::view::Fulfilment;
use tela_core::{Origin, Severity, Side, Subject};

use super::scene::Scene;
use super::verdicts::flag;
use crate::actions::family_icon;
use crate::gesture::Gesture;
use crate::widgets::{Glyph, counted, severity_icon};

const BADGE_PITCH: f64 = 21.0;

pub(super) fn card(scene: Scene, card: Memo<Card>) -> AnyView {
    let name = StoredValue::new(card.read_untracked().name.clone());
    // A card that only moves is not drawn again.
    let face = Memo::new(move |_| {
        let mut face = card.get();
        face.rect = Rect::new(Point::default(), face.rect.width(), face.rect.height());
        face
    });
    let fits = Memo::new(move |_| {
        scene.targets.read().as_ref().map(|targets| matches!(targets.nodes.get(&*name.read_value()), Some(Ok(_))))
    });
    let is_reached = Memo::new(move |_| scene.is_reached(&name.read_value()));
    let is_selected = Memo::new(move |_| scene.selected.read().contains(&Subject::Node(name.get_value())));
    let verdict = Memo::new(move |_| scene.verdicts.read().cards.get(&*name.read_value()).cloned());
    let is_cause = Memo::new(move |_| {
        scene.verdicts.with(|own| (!own.causes.is_empty()).then(|| own.causes.contains(&*name.read_value())))
    });
    let class = move || {
        let states = [
            ("selected", is_selected.get()),
            ("fits", fits.get() == Some(true)),
            ("misfits", fits.get().or(is_reached.get()).or(is_cause.get()) == Some(false)),
            ("reached", is_reached.get() == Some(true)),
        ];
        let judged = verdict.read().iter().flat_map(|own| ["judged", own.class]).collect::<Vec<&str>>();
        ["card"]
            .into_iter()
            .chain(states.into_iter().filter_map(|(class, holds)| holds.then_some(class)))
            .chain(judged)
            .collect::<Vec<&str>>()
            .join(" ")
    };
    view! {
        <g
            class=class
            data-node=name.get_value()
            role="button"
            tabindex="0"
            aria-label=move || face.with(|face| format!("{}, {}", face.name, face.subtitle))
            aria-pressed=move || is_selected.get().to_string()
            transform=move || card.with(|card| format!("translate({} {})", card.rect.min.x, card.rect.min.y))
        >
            {move || drawing(scene, face.get())}
            {move || verdict.get().map(|verdict| flag(scene.state, name.get_value(), verdict))}
        </g>
    }
    .into_any()
}

fn drawing(scene: Scene, card: Card) -> impl IntoView {
    let (icon, family) = family_icon(card.family);
    let worst = card.problems.iter().max().map_or("", |&severity| severity_icon(severity).1);
    let width = card.rect.width();
    let badge = |(index, badge): (usize, Badge)| badge.drawn_at(width - 14.0 - index as f64 * BADGE_PITCH);
    view! {
        {card
            .implementations
            .is_some()
            .then(|| view! { <rect class="stack" x="5" y="5" width=width height=card.rect.height() rx="10" /> })}
        <rect class=format!("body {worst}") width=width height=card.rect.height() rx="10" />
        <g class=format!("family {family}") transform="translate(11 11)">
            <rect class="tile" width="32" height="32" rx="8" />
            <g transform="translate(8 8)">
                <Glyph icon />
            </g>
        </g>
        <text class="title" x="52" y="25">
            {card.title.clone()}
        </text>
        <text class="subtitle" x="52" y="40">
            {card.subtitle.clone()}
        </text>
        {card.dots.iter().map(|own| dot(scene, &card.name, own)).collect_view()}
        {card.pills.iter().map(|own| pill(scene, &card.name, own)).collect_view()}
        {badges(&card).into_iter().enumerate().map(badge).collect_view()}
        {(!card.spare_pills.is_empty()).then(|| spare_pills(scene, card))}
    }
}

/// The requirements for which the card has no room: their number, or all of them while the node is selected.
fn spare_pills(scene: Scene, card: Card) -> impl IntoView {
    move || match scene.unfolded.read().as_ref() == Some(&card.name) {
        true => card.spare_pills.iter().map(|own| pill(scene, &card.name, own)).collect_view().into_any(),
        false => view! {
            <text class="spare" x=card.rect.width() - 8.0 y="44">
                <title>"Select the node to see its other requirements."</title>
                {format!("+{}", card.spare_pills.len())}
            </text>
        }
        .into_any(),
    }
}

/// Whether the line that is being drawn may end at a port.
fn port_fits(scene: Scene, side: Side, node: &str, port: &str) -> Memo<bool> {
    let (node, port) = (node.to_owned(), port.to_owned());
    Memo::new(move |_| {
        let targets = scene.targets.read();
        let Some(Ok(ports)) = targets.as_ref().and_then(|targets| targets.nodes.get(&node)) else { return false };
        let ends_at_requirement = matches!(
            *scene.gesture.read_untracked(),
            Gesture::Wiring { origin: Origin::Boundary(Side::Requirement, _), .. }
        );
        ends_at_requirement == (side == Side::Requirement) && ports.contains(&port)
    })
}

fn dot(scene: Scene, node: &str, CapabilityDot { name, x, .. }: &CapabilityDot) -> impl IntoView + use<> {
    view! {
        <circle
            class="dot"
            class:fits=port_fits(scene, Side::Capability, node, name)
            data-capability=name.clone()
            cx=*x
            r="3"
        >
            <title>{format!("Capability: {name}")}</title>
        </circle>
    }
}

fn pill(scene: Scene, node: &str, Pill { name, label, rect, fulfilment, .. }: &Pill) -> impl IntoView + use<> {
    let (class, hint) = match fulfilment {
        Fulfilment::Fulfilled => ("pill fulfilled", "Drag to choose a target."),
        Fulfilment::Dangling => ("pill dangling", "It has no target yet. Drag it to one, or leave that to deployment."),
        _ => ("pill", "It is optional. Drag it to a target."),
    };
    view! {
        <g class=class class:fits=port_fits(scene, Side::Requirement, node, name) data-requirement=name.clone()>
            <title>{format!("Requirement: {name}. {hint}")}</title>
            {tag(*rect, label)}
        </g>
    }
}

/// A word in a rounded box.
pub(super) fn tag(rect: Rect, label: &str) -> impl IntoView + use<> {
    view! {
        <rect x=rect.min.x y=rect.min.y width=rect.width() height=rect.height() rx=rect.height() / 2.0 />
        <text x=rect.centre().x y=rect.centre().y>
            {label.to_owned()}
        </text>
    }
}

struct Badge {
    icon: Icon,
    class: &'static str,
    meaning: String,
}

impl Badge {
    fn drawn_at(self, x: f64) -> impl IntoView {
        view! {
            <g
                class=format!("badge {}", self.class)
                role="img"
                aria-label=self.meaning.clone()
                transform=format!("translate({x} 0)")
            >
                <title>{self.meaning.clone()}</title>
                <circle class="disc" r="9.5" />
                <g transform="scale(0.75) translate(-8 -8)">
                    <Glyph icon=self.icon />
                </g>
            </g>
        }
    }
}

fn badges(card: &Card) -> Vec<Badge> {
    let problems = card.problems.iter().max().map(|&worst: &Severity| {
        let (icon, class) = severity_icon(worst);
        Badge {
            icon,
            class,
            meaning: counted(card.problems.iter().filter(|&&severity| severity == worst).count(), class),
        }
    });
    let substitution = card.implementations.as_deref().map(|paths| match paths {
        [] => Badge { icon: lucide::LuLayers, class: "open", meaning: "No implementation matches".to_owned() },
        [only] => Badge { icon: lucide::LuLayers, class: "note", meaning: format!("Implemented by {only}") },
        _ => Badge { icon: lucide::LuLayers, class: "open", meaning: format!("{} implementations match", paths.len()) },
    });
    let is_selected = card.directives.iter().any(|directive| matches!(directive.as_str(), "select" | "selectable"));
    let selection = is_selected.then(|| Badge {
        icon: lucide::LuCrosshair,
        class: "note",
        meaning: "An existing node is selected for this one".to_owned(),
    });
    let policies = (!card.policies.is_empty()).then(|| Badge {
        icon: lucide::LuShield,
        class: "note",
        meaning: format!("Policies: {}", card.policies.join(", ")),
    });
    problems.into_iter().chain(substitution).chain(selection).chain(policies).collect()
}
