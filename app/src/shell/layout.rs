//! Places the panes, and hands each the stores and services that it uses.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::app::App;
use super::popups::popup_layer;
use crate::actions::Actions;
use crate::panes::canvas::{Canvas, Controls, FocusBanner, Hints, PreviewBanner, WorkflowBanner};
use crate::panes::changes::Changes;
use crate::panes::conflicts::Conflicts;
use crate::panes::files::Files;
use crate::panes::inspector::Inspector;
use crate::panes::palette::Palette;
use crate::panes::problems::{ProblemList, ProblemSummary};
use crate::panes::rehearsal::{Outcomes, Plan, Timeline};
use crate::panes::table::NodeTable;
use crate::panes::text::TextPane;
use crate::panes::toasts::Toasts;
use crate::panes::toolbar::{Breadcrumbs, EditorToolbar, ReadOnlyToolbar, SaveIndicator, Toolbar};
use crate::panes::type_tree::TypeTree;
use crate::panes::worker_bar::WorkerBar;
use crate::platform::focus;
use crate::stores::mode::Mode;
use crate::stores::panes::{LeftTab, RightTab};
use crate::widgets::{Edge, Splitter};

pub(super) fn page(app: &'static App, is_dragging_files: RwSignal<bool>) -> impl IntoView {
    let &App {
        document,
        findings,
        selection,
        rehearsal,
        notices,
        jobs,
        revealer,
        ..
    } = app;
    let actions = Actions::new(app);
    let fatal_error = move || {
        notices
            .fatal_error
            .get()
            .map(|text| view! { <p class="failure" role="alert">{text}</p> })
    };
    view! {
        <div class="shell" class:embedded=document.is_embedded() aria-busy=move || jobs.is_busy().to_string()>
            {toolbar(app)}
            {fatal_error}
            <WorkerBar findings actions is_embedded=document.is_embedded() />
            <div class="progress" class:active=move || jobs.is_busy()></div>
            <div class="panes">{left_pane(app)} {middle(app)} {right_pane(app)}</div>
            <Show when=move || app.mode.is(Mode::Rehearse)>
                <Timeline rehearsal selection revealer actions />
            </Show>
            {problems_pane(app)}
            {popup_layer(app)}
            <Toasts notices />
            <Show when=move || is_dragging_files.get()>
                <div class="drop-zone">"Drop files or a folder to open them"</div>
            </Show>
        </div>
    }
}

fn toolbar(app: &'static App) -> AnyView {
    let &App {
        document,
        folder,
        panes,
        popups,
        navigator,
        autosave,
        projects,
        ..
    } = app;
    let actions = Actions::new(app);
    if document.is_embedded() {
        return view! {
            <ReadOnlyToolbar document actions>
                <Breadcrumbs document panes navigator />
            </ReadOnlyToolbar>
        }
        .into_any();
    }
    if app.editor_binding.is_bound() {
        return view! {
            <EditorToolbar popups actions>
                <Breadcrumbs document panes navigator />
            </EditorToolbar>
        }
        .into_any();
    }
    view! {
        <Toolbar document folder popups projects actions>
            <Breadcrumbs document panes navigator lists_files=true />
            <SaveIndicator autosave projects actions />
        </Toolbar>
    }
    .into_any()
}

fn left_pane(app: &'static App) -> impl IntoView {
    let actions = Actions::new(app);
    let tab = app.panes.left;
    let width = RwSignal::new(232.0);
    let is_rehearsing = Memo::new(move |_| app.mode.is(Mode::Rehearse));
    let title = Signal::derive(move || if is_rehearsing.get() { "Plan" } else { "Palette" });

    let plan = move || view! { <Plan rehearsal=app.rehearsal revealer=app.revealer actions /> }.into_any();
    let palette = move || {
        view! {
            <Palette
                document=app.document
                findings=app.findings
                empty_states=app.empty_states
                storage=app.storage
                diagram=app.diagram
                editor=app.editor
                pickers=app.pickers
                workflow_editor=app.workflow_editor
                actions
            />
        }
    };
    view! {
        <aside
            class="pane left"
            aria-label="Palette and files"
            hidden=move || tab.get().is_none()
            style:width=move || pixels(width)
        >
            // An editor has its own list of files.
            {(!app.editor_binding.is_bound()).then(|| tab_list(tab, [(LeftTab::Palette, title), (LeftTab::Files, "Files".into())]))}
            <div role="tabpanel" aria-label=title hidden=move || tab.get() != Some(LeftTab::Palette)>
                {move || if is_rehearsing.get() { with_mode_result(app, "the plan", plan) } else { palette().into_any() }}
            </div>
            <div role="tabpanel" aria-label="Files" hidden=move || tab.get() != Some(LeftTab::Files)>
                <Files
                    document=app.document
                    findings=app.findings
                    panes=app.panes
                    popups=app.popups
                    project_files=app.project_files
                    uploads=app.uploads
                    importer=app.importer
                    exporter=app.exporter
                    unsent_files=app.unsent_files
                    prompts=app.prompts
                    actions
                />
            </div>
            <Splitter label="Width of the left pane" edge=Edge::Right size=width />
        </aside>
    }
}

/// The canvas, and the panes that can lie over it.
fn middle(app: &'static App) -> impl IntoView {
    let &App {
        document,
        findings,
        selection,
        mode,
        canvas,
        panes,
        conflicts,
        empty_states,
        mode_switcher,
        ..
    } = app;
    let actions = Actions::new(app);
    view! {
        <div class="middle">
            <Canvas
                document
                findings
                diagram=app.diagram
                selection
                mode
                canvas
                popups=app.popups
                annotator=app.annotator
                mode_switcher
                nesting=app.nesting
                revealer=app.revealer
                assistance=app.assistance
                editor=app.editor
                mover=app.mover
                note_editor=app.note_editor
                clipboard=app.clipboard
                pickers=app.pickers
                actions
                refusals=app.form.refusals()
            >
                <FocusBanner mode mode_switcher actions />
                <WorkflowBanner diagram=app.diagram mode mode_switcher actions />
                <Hints findings diagram=app.diagram form=app.form conflicts panes empty_states projects=app.projects actions />
                <PreviewBanner document findings actions />
                <Controls canvas actions />
            </Canvas>
            <Show when=move || panes.shows_types.get()>
                <TypeTree document findings selection panes empty_states actions />
            </Show>
            <Show when=move || panes.shows_table.get() && !panes.shows_types.get()>
                <NodeTable
                    findings
                    diagram=app.diagram
                    selection
                    notices=app.notices
                    empty_states
                    assistance=app.assistance
                    editor=app.editor
                    actions
                />
            </Show>
            <Show when=move || conflicts.is_list_shown()>
                <Conflicts conflicts resolver=app.conflict_resolver actions is_embedded=document.is_embedded() />
            </Show>
        </div>
    }
}

fn right_pane(app: &'static App) -> impl IntoView {
    let &App {
        document,
        findings,
        selection,
        mode,
        comparison,
        popups,
        revealer,
        locator,
        ..
    } = app;
    let actions = Actions::new(app);
    let tab = app.panes.right;
    let inspector_width = RwSignal::new(340.0);
    // The editor is a download of its own, so it is made only when it is needed.
    let has_shown_text =
        Memo::new(move |had: Option<&bool>| had == Some(&true) || app.panes.right.get() == Some(RightTab::Yaml));
    let text_width = RwSignal::new(480.0);
    let title = Signal::derive(move || match mode.get() {
        Mode::Design => "Inspector",
        Mode::Rehearse => "Outcomes",
        Mode::Compare => "Changes",
    });

    let outcomes = move || {
        let &App {
            rehearsal,
            mode_switcher,
            ..
        } = app;
        view! { <Outcomes findings selection rehearsal comparison mode_switcher revealer actions /> }.into_any()
    };
    let changes = move || {
        view! { <Changes document selection comparison popups locator comparer=app.comparer actions /> }.into_any()
    };
    view! {
        <aside
            class="pane right"
            aria-label="Inspector and YAML"
            hidden=move || tab.get().is_none()
            style:width=move || pixels(if tab.get() == Some(RightTab::Yaml) { text_width } else { inspector_width })
        >
            {tab_list(tab, [(RightTab::Inspector, title), (RightTab::Yaml, "YAML".into())])}
            <div role="tabpanel" aria-label=title hidden=move || tab.get() != Some(RightTab::Inspector)>
                // The inspector is only hidden in other modes, so that it keeps what is unfolded.
                <div class="keeper" hidden=move || !mode.is(Mode::Design)>
                    <Inspector
                        document
                        findings
                        selection
                        form_store=app.form
                        popups
                        analyser=app.analyser
                        empty_states=app.empty_states
                        revealer
                        navigator=app.navigator
                        locator
                        assistance=app.assistance
                        editor=app.editor
                        mover=app.mover
                        pickers=app.pickers
                        actions
                    />
                </div>
                <Show when=move || mode.is(Mode::Rehearse)>{with_mode_result(app, "the rehearsal", outcomes)}</Show>
                <Show when=move || mode.is(Mode::Compare)>{with_mode_result(app, "the differences", changes)}</Show>
                <Splitter label="Width of the inspector" edge=Edge::Left size=inspector_width />
            </div>
            <div role="tabpanel" aria-label="YAML text" hidden=move || tab.get() != Some(RightTab::Yaml)>
                <Show when=move || has_shown_text.get()>
                    <TextPane
                        document
                        findings
                        selection
                        panes=app.panes
                        library=app.library
                        revealer
                        assistance=app.assistance
                        editor=app.editor
                        pickers=app.pickers
                        prompts=app.prompts
                    />
                </Show>
                <Splitter label="Width of the YAML pane" edge=Edge::Left size=text_width />
            </div>
        </aside>
    }
}

fn problems_pane(app: &'static App) -> impl IntoView {
    let &App {
        document,
        findings,
        locator,
        editor,
        project_files,
        importer,
        ..
    } = app;
    let actions = Actions::new(app);
    let is_expanded = app.panes.shows_problems;
    let height = RwSignal::new(150.0);
    view! {
        <section class="pane problems" aria-label="Problems" style=("--height", move || pixels(height))>
            <ProblemSummary
                document
                findings
                inventory=app.inventory
                popups=app.popups
                analyser=app.analyser
                project_files
                unsent_files=app.unsent_files
                actions
                is_expanded
            />
            <ProblemList document findings locator editor project_files importer actions is_expanded />
            <Splitter label="Height of the problem list" edge=Edge::Top size=height />
        </section>
    }
}

/// Shows a pane of the rehearsal or the comparison only once there is a result, since an empty pane would read as one.
/// `content` names what the pane shows, such as "the plan".
fn with_mode_result(
    app: &'static App,
    content: &'static str,
    pane: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let explanation = move || view! { <p class="empty">{move || app.empty_states.explain(content)}</p> };
    view! {
        <Show when=move || app.mode.has_result() && app.findings.has_verdict() fallback=explanation>
            {pane()}
        </Show>
    }
    .into_any()
}

fn pixels(size: RwSignal<f64>) -> String {
    format!("{}px", size.get())
}

/// The two tabs of a side pane. The left and right arrow keys switch between them.
fn tab_list<T: Copy + PartialEq + Send + Sync + 'static>(
    current: RwSignal<Option<T>>,
    tabs: [(T, Signal<&'static str>); 2],
) -> impl IntoView {
    let button = move |(tab, label): (T, Signal<&'static str>)| {
        view! {
            <button
                role="tab"
                aria-selected=move || (current.get() == Some(tab)).to_string()
                on:click=move |_| current.set(Some(tab))
            >
                {label}
            </button>
        }
    };
    let on_key = move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "ArrowLeft" | "ArrowRight") {
            let [(first, _), (second, _)] = tabs;
            current.set(Some(if current.get_untracked() == Some(first) {
                second
            } else {
                first
            }));
            request_animation_frame(|| focus::move_to("[role=tablist]:focus-within [aria-selected=true]"));
        }
    };
    view! {
        <div class="tabs" role="tablist" on:keydown=on_key>
            {tabs.map(button)}
        </div>
    }
}
