//! The words that stand on the canvas. They say what it shows if that is not the design, and what to do next.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::diagram::DataFlow;

use crate::actions::{Action, Actions};
use crate::services::empty_states::EmptyStates;
use crate::services::mode_switcher::ModeSwitcher;
use crate::services::projects::Projects;
use crate::starters::{BLANKS, EXAMPLES, Starter};
use crate::stores::conflicts::ConflictStore;
use crate::stores::diagram::DiagramStore;
use crate::stores::document::{DocumentStore, Preview};
use crate::stores::findings::FindingStore;
use crate::stores::form::FormStore;
use crate::stores::mode::{Focus, Mode, ModeStore, ShownCount};
use crate::stores::panes::PaneStore;
use crate::widgets::{Glyph, MeaningChanges, Prose};
use crate::wording::counted;

/// Says that the canvas shows a flattened service.
#[component]
pub fn PreviewBanner(
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    actions: Actions,
) -> impl IntoView {
    let banner = move |preview: Preview| {
        let title = format!("{} replaced", counted(preview.substituted, "abstract node"));
        let node_count = move || counted(findings.graph().nodes.len(), "node");
        view! {
            <section class="preview" aria-label="Flattened preview">
                <h2 title=title>"Flattened to " {node_count}</h2>
                {actions.icon_button(Action::Download)}
                {actions.button(Action::KeepPreview)}
                {actions.button(Action::EndPreview)}
                <MeaningChanges changes=preview.meaning_changes />
                {(!preview.notes.is_empty()).then(|| flattening_notes(preview.notes))}
            </section>
        }
    };
    move || document.preview().map(banner)
}

fn flattening_notes(notes: Vec<String>) -> impl IntoView {
    let summary = format!("{} on what was not carried over", counted(notes.len(), "note"));
    let row = |text| {
        view! {
            <li>
                <Prose text />
            </li>
        }
    };
    view! {
        <details>
            <summary>{summary}</summary>
            <ul>{notes.into_iter().map(row).collect_view()}</ul>
        </details>
    }
}

/// Says that the canvas shows only the nodes around one.
#[component]
pub fn FocusBanner(mode: &'static ModeStore, mode_switcher: &'static ModeSwitcher, actions: Actions) -> impl IntoView {
    let is_complete = |count: ShownCount| count.shown == count.total;
    let describe = move |count: ShownCount| {
        if is_complete(count) {
            count.total.to_string()
        } else {
            format!("{} of {}", count.shown, count.total)
        }
    };
    let banner = move |focus: Focus| {
        let counts = format!(
            " needs {}, and is needed by {}",
            describe(focus.needs),
            describe(focus.needed_by)
        );
        let shows_all = is_complete(focus.needs) && is_complete(focus.needed_by);
        let wider = Focus {
            steps: focus.steps.map(|steps| steps + 1),
            ..focus.clone()
        };
        view! {
            <section class="preview" aria-label="Focus">
                <h2 class="label">{focus.node} <span class="detail">{counts}</span></h2>
                <button class="button" hidden=shows_all on:click=move |_| mode_switcher.set_focus(Some(wider.clone()))>
                    "One step further"
                </button>
                {actions.button(Action::EndFocus)}
            </section>
        }
    };
    // A focus has no steps, and no counts, until it has been worked out.
    move || mode.focus().filter(|focus| focus.steps.is_some()).map(banner)
}

/// Says that the canvas shows the steps of a workflow, and leads from editing it to rehearsing it and back.
#[component]
pub fn WorkflowBanner(
    diagram: &'static DiagramStore,
    mode: &'static ModeStore,
    mode_switcher: &'static ModeSwitcher,
    actions: Actions,
) -> impl IntoView {
    let is_designing = move || mode.is(Mode::Design);
    let switch_mode = move |_| {
        if untrack(is_designing) {
            mode_switcher.start_rehearsing();
        } else {
            mode_switcher.edit_workflow(untrack(|| diagram.workflow()));
        }
    };
    view! {
        <Show when=move || diagram.shows_workflow()>
            <section class="preview workflow" aria-label="Workflow">
                <h2 class="label"><span class="detail">"Workflow "</span> {move || diagram.workflow()}</h2>
                {move || is_designing().then(|| actions.button(Action::AddStep))}
                <button class="button" on:click=switch_mode>
                    {move || view! { <Glyph icon=if is_designing() { lucide::LuPlay } else { lucide::LuPencil } /> }}
                    {move || if is_designing() { "Try it" } else { "Edit it" }}
                </button>
                {actions.button(Action::CloseWorkflow)}
            </section>
        </Show>
    }
}

/// Says what to do next, where that is not plain.
#[component]
pub fn Hints(
    findings: &'static FindingStore,
    diagram: &'static DiagramStore,
    form: &'static FormStore,
    conflicts: &'static ConflictStore,
    panes: &'static PaneStore,
    empty_states: &'static EmptyStates,
    projects: &'static Projects,
    actions: Actions,
) -> impl IntoView {
    let has_boundary = move || findings.graph().boundary.is_some();
    let has_no_nodes =
        Memo::new(move |_| findings.graph().nodes.is_empty() && findings.is_readable() && form.form().is_some());
    let has_empty_data_flow = move || {
        findings.data_flow().as_ref() == Some(&DataFlow::default()) && !has_boundary() && findings.is_readable()
    };
    view! {
        <Show when=move || !findings.has_report()>
            <p class="blank waiting">{move || empty_states.explain("the design")}</p>
        </Show>
        <Show when=move || !findings.is_readable()>
            <div class="banner" role="status">
                <Glyph icon=lucide::LuTriangleAlert />
                "The text cannot be read, so the canvas is read-only."
                {actions.button(Action::ShowYaml)}
            </div>
        </Show>
        <Show when=move || findings.is_readable() && !conflicts.files().is_empty()>
            <div class="banner" role="status">
                <Glyph icon=lucide::LuGitMerge />
                {move || format!("A merge has left {} in the project.", counted(conflicts.count(), "conflict"))}
                {actions.button(Action::ResolveConflicts)}
            </div>
        </Show>
        <Show when=has_empty_data_flow>
            <p class="banner plain" role="status">
                "No value flows yet. Use ƒ beside a property to read an input or another node."
            </p>
        </Show>
        <Show when=move || diagram.shows_workflow() && diagram.graph().nodes.is_empty()>
            <div class="blank">
                <h2>"No steps yet"</h2>
                <p>"Click a node on the left to add a step that acts on it. The next click adds the step after that."</p>
            </div>
        </Show>
        <Show when=move || has_no_nodes.get() && !diagram.shows_workflow()>
            <div class="blank">
                <h2>"No nodes yet"</h2>
                <p>"Drag a type from the left, or double-click here and type its name."</p>
                <Show when=move || !has_boundary()>
                    <p>"To open your own files, drop them on this page."</p>
                </Show>
            </div>
        </Show>
        <Show when=move || panes.shows_welcome.get() && findings.is_usable() && !diagram.shows_workflow()>{welcome(panes, projects, actions)}</Show>
    }
}

/// Lies over the first example on the first visit, and offers a blank project and the other examples.
fn welcome(panes: &'static PaneStore, projects: &'static Projects, actions: Actions) -> impl IntoView {
    let link = move |starter: &'static Starter| {
        view! {
            <button class="link" on:click=move |_| projects.open_starter(starter)>
                {starter.title}
            </button>
        }
    };
    view! {
        <aside class="welcome" aria-label="Welcome">
            <header>
                <h2>"An example"</h2>
                <button class="button" aria-label="Dismiss" on:click=move |_| panes.shows_welcome.set(false)>
                    <Glyph icon=lucide::LuX />
                </button>
            </header>
            <p>"Change it, or start from:"</p>
            {BLANKS[..1].iter().chain(&EXAMPLES[1..]).map(link).collect_view()}
            <button class="link" on:click=move |_| actions.run(Action::OpenFiles)>
                "Your own files…"
            </button>
        </aside>
    }
}
