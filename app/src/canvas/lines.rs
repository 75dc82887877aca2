//! Draws relationships, mappings and the boundary.

use leptos::prelude::*;
use tela_core::picture::{Frame, FramePort, Line, Picture, Point};
use tela_core::view::Stroke;
use tela_core::{Side, Subject};

use super::cards::tag;
use super::scene::Scene;
use crate::widgets::severity_icon;

/// Every line arrives going down.
pub(super) fn arrowhead(Point { x, y }: Point) -> String {
    format!("M {} {} h 9 l -4.5 {} z", x.round() - 4.5, y.round() - 1.0, Picture::ARROW + 1.0)
}

pub(super) fn line(scene: Scene, line: Memo<Line>) -> AnyView {
    let subject = StoredValue::new(line.read_untracked().subject.clone());
    let class = move || {
        let (line, subject) = (line.read(), subject.read_value());
        let stroke = match line.stroke {
            Stroke::Hosting => "hosting",
            Stroke::Connecting => "connecting",
            Stroke::Depending => "depending",
            _ => "mapping",
        };
        let selected = scene.selected.read();
        let emphasis = match &*subject {
            _ if selected.contains(&*subject) => "selected",
            _ if scene.hovered.read().as_ref() == Some(&*subject) => "related",
            _ if line.nodes.iter().any(|name| selected.contains(&Subject::Node(name.clone()))) => "related",
            _ => "",
        };
        format!("line {stroke} {emphasis} {}", line.problem.map_or("", |severity| severity_icon(severity).1))
    };
    view! {
        <g class=class role="img" aria-label=move || line.read().title.clone()>
            <path class="way" d=move || line.read().curve.to_string() />
            <path class="head" d=move || arrowhead(line.read().curve.end()) />
        </g>
    }
    .into_any()
}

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
