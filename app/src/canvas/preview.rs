//! The banner over the flattened service.

use leptos::prelude::*;

use crate::actions;
use crate::state::{Preview, use_state};
use crate::widgets::{ActionButton, Look, Prose, counted};

#[component]
pub fn PreviewBanner() -> impl IntoView {
    let state = use_state();
    let banner = move |Preview { substituted, notes, .. }: Preview| {
        let nodes = move || counted(state.findings.graph.read().nodes.len(), "node");
        let summary = format!("{} on what was not carried over", counted(notes.len(), "note"));
        let has_notes = !notes.is_empty();
        let rows = notes
            .into_iter()
            .map(|text| {
                view! {
                    <li>
                        <Prose text />
                    </li>
                }
            })
            .collect_view();
        view! {
            <section class="preview" aria-label="Flattened preview">
                <h2 title=format!("{} replaced", counted(substituted, "abstract node"))>"Flattened to " {nodes}</h2>
                <ActionButton action=&actions::DOWNLOAD />
                <ActionButton action=&actions::KEEP_PREVIEW look=Look::Labelled />
                <ActionButton action=&actions::END_PREVIEW look=Look::Labelled />
                {has_notes
                    .then(|| {
                        view! {
                            <details>
                                <summary>{summary}</summary>
                                <ul>{rows}</ul>
                            </details>
                        }
                    })}
            </section>
        }
    };
    move || state.preview().map(banner)
}
