//! Draws the boundary of a service that implements a node type, with its ports and its values.

use leptos::prelude::*;
use tela_core::picture::{Chip, Curve, Frame, FramePort};
use tela_core::{Side, Subject};

use super::cards::tag;
use super::scene::Scene;
use crate::widgets::severity_icon;

pub(super) fn outline(scene: Scene, frame: &Frame) -> impl IntoView + use<> {
    let rect = frame.rect;
    view! {
        <g
            class=format!("frame {}", frame.problem.map_or("", |severity| severity_icon(severity).1))
            class:selected=move || scene.selected.read().contains(&Subject::Boundary)
            role="img"
            aria-label=format!("Boundary of {}", frame.title)
        >
            <rect class="outline" x=rect.min.x y=rect.min.y width=rect.width() height=rect.height() rx="18" />
            <g class="tab">{tag(frame.tab, &frame.title)}</g>
        </g>
    }
}

pub(super) fn outer_ports(scene: Scene, frame: &Frame) -> impl IntoView + use<> {
    let port = |FramePort { side, name, label, rect, is_mapped, .. }: &FramePort| {
        let (noun, own) = (if *side == Side::Capability { "capability" } else { "requirement" }, name.clone());
        let fits = move || {
            noun == "requirement"
                && scene.targets.read().as_ref().is_some_and(|targets| targets.outer_requirements.contains(&own))
        };
        view! {
            <g
                class="pill outer"
                class:fulfilled=*is_mapped
                class:fits=fits
                role="img"
                aria-label=format!("Outer {noun} {name}")
            >
                <title>{format!("The {noun} {name} of the substituted type. Drag it to a node to map it.")}</title>
                {tag(*rect, label)}
            </g>
        }
    };
    frame.ports.iter().map(port).collect_view()
}

pub(super) fn values(scene: Scene, chips: &[Chip]) -> impl IntoView + use<> {
    let thread = |(node, curve): &(String, Curve)| {
        let (node, end) = (Subject::Node(node.clone()), curve.end());
        let is_related =
            move || scene.selected.with(|selected| selected.contains(&node) || selected.contains(&Subject::Boundary));
        view! {
            <g class="thread" class:related=is_related>
                <path class="way" d=curve.to_string() />
                <path class="head" d=format!("M {} {} l -6 -3.5 v 7 z", end.x.round(), end.y.round()) />
            </g>
        }
    };
    let chip = |Chip { title, subtitle, meaning, rect, is_mapped, problem, threads, .. }: &Chip| {
        view! {
            <g
                class=format!("value {}", problem.map_or("", |severity| severity_icon(severity).1))
                class:mapped=*is_mapped
            >
                {threads.iter().map(thread).collect_view()}
                <g role="img" aria-label=meaning.clone()>
                    <title>{meaning.clone()}</title>
                    <rect x=rect.min.x y=rect.min.y width=rect.width() height=rect.height() rx="6" />
                    <text class="title" x=rect.centre().x y=rect.min.y + 13.5>
                        {title.clone()}
                    </text>
                    <text class="subtitle" x=rect.centre().x y=rect.min.y + 26.0>
                        {subtitle.clone()}
                    </text>
                </g>
            </g>
        }
    };
    chips.iter().map(chip).collect_view()
}
