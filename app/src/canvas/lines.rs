//! Draws relationships and mappings.

use leptos::prelude::*;
use tela_core::Subject;
use tela_core::picture::{Line, Picture, Point};
use tela_core::view::Stroke;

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
        let (selected, verdict) = (scene.selected.read(), scene.verdicts.read().lines.get(&*subject).copied());
        let emphasis = match &*subject {
            _ if verdict.is_some() => verdict.unwrap_or_default(),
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
