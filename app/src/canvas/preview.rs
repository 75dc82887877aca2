//! The banners that say that the canvas shows something other than the design.

use leptos::prelude::*;

use crate::actions;
use crate::state::{Focus, Preview, use_state};
use crate::widgets::{ActionButton, Look, MeaningChanges, Prose, counted};

#[component]
pub fn PreviewBanner() -> impl IntoView {
    let state = use_state();
    let banner = move |Preview {
                           substituted,
                           notes,
                           meaning_changes,
                           ..
                       }: Preview| {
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
                <MeaningChanges changes=meaning_changes />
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

#[component]
pub fn FocusBanner() -> impl IntoView {
    let state = use_state();
    let banner = move |focus: Focus| {
        let [needs, needed] = focus.counts.map(|(shown, all)| {
            if shown == all {
                all.to_string()
            } else {
                format!("{shown} of {all}")
            }
        });
        let wider = Focus {
            steps: focus.steps.map(|steps| steps + 1),
            ..focus.clone()
        };
        view! {
            <section class="preview" aria-label="Focus">
                <h2 class="label">
                    {focus.node} <span class="detail">{format!(" needs {needs}, and is needed by {needed}")}</span>
                </h2>
                <button
                    class="button"
                    hidden=focus.counts.iter().all(|(shown, all)| shown == all)
                    on:click=move |_| state.focus(Some(wider.clone()))
                >
                    "One step further"
                </button>
                <ActionButton action=&actions::END_FOCUS look=Look::Labelled />
            </section>
        }
    };
    move || {
        state
            .stage
            .focus
            .get()
            .filter(|focus| focus.steps.is_some())
            .map(banner)
    }
}
