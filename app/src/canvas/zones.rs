//! Draws a group, as regions around its nodes.

use leptos::prelude::*;
use tela_core::Subject;
use tela_core::picture::{Island, Zone};

use super::cards::tag;
use super::scene::Scene;
use crate::widgets::severity_icon;

const TINTS: [&str; 5] = ["compute", "application", "network", "storage", "container"];

pub(super) fn zone(scene: Scene, zone: Memo<Zone>) -> AnyView {
    let name = StoredValue::new(zone.read_untracked().name.clone());
    let tint = move || scene.state.findings.graph.read().groups.iter().position(|own| own.name == *name.read_value());
    let class = move || {
        let colour = zone.read().problem.map(|severity| severity_icon(severity).1.to_owned());
        format!(
            "zone {}",
            colour.unwrap_or_else(|| format!("family {}", TINTS[tint().unwrap_or_default() % TINTS.len()]))
        )
    };
    let is_in = move |pairs: &[(String, String)]| pairs.iter().any(|(group, _)| *group == *name.read_value());
    let island = move |&Island { rect, label, .. }: &Island| {
        view! {
            <rect class="outline" x=rect.min.x y=rect.min.y width=rect.width() height=rect.height() rx="14" />
            <g class="tab" role="img" aria-label=format!("Group {}", name.read_value())>
                {tag(label, &zone.read().title)}
            </g>
        }
    };
    view! {
        <g class=class>
            <g
                class:selected=move || scene.selected.read().contains(&Subject::Group(name.get_value()))
                class:reached=move || scene.is_reached(&name.read_value()) == Some(true)
                class:joined=move || is_in(&scene.regrouping.read().joins)
                class:left=move || is_in(&scene.regrouping.read().leaves)
            >
                {move || zone.read().islands.iter().map(island).collect_view()}
            </g>
        </g>
    }
    .into_any()
}
