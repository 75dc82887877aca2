//! The palette lists every node type in scope. A click or a drag adds a node of that type.
//!
//! For a workflow it lists the nodes and the groups instead, and adds a step that acts on one.

use gloo_file::ObjectUrl;
use indexmap::IndexMap;
use leptos::prelude::*;
use tela_core::view::PaletteEntry;
use web_sys::{Blob, DragEvent, KeyboardEvent};

use super::NODE_TYPE_MEDIA_TYPE;
use crate::actions::{Action, Actions};
use crate::pickers::{Pickers, WorkflowEditor};
use crate::platform::focus;
use crate::services::editor::Editor;
use crate::services::empty_states::EmptyStates;
use crate::services::project_storage::ProjectStorage;
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::widgets::{Glyph, SearchBox, match_rank};

const NO_TYPES_IN_SCOPE: &str =
    "This file has no node types in scope. Define one below, or import a profile such as org.oasis-open.simple:2.0.";

#[component]
pub fn Palette(
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    empty_states: &'static EmptyStates,
    storage: &'static ProjectStorage,
    diagram: &'static DiagramStore,
    editor: &'static Editor,
    pickers: &'static Pickers,
    workflow_editor: &'static WorkflowEditor,
    actions: Actions,
) -> impl IntoView {
    let query = RwSignal::new(String::new());
    // Until the report comes, the types are those of the previous file.
    let matching = Memo::new(move |_| {
        if diagram.shows_workflow() {
            best_matches(&workflow_editor.step_targets(), &query.read())
        } else if findings.has_report() {
            best_matches(&findings.node_types(), &query.read())
        } else {
            Vec::new()
        }
    });

    Effect::watch(
        move || diagram.shows_workflow(),
        move |_, _, _| query.write().clear(),
        false,
    );

    let icon_file = move |path: &String| storage.blob(untrack(|| document.design()).contents.binaries.get(path)?);
    let group = move |(origin, mut entries): (String, Vec<PaletteEntry>)| {
        if query.read_untracked().is_empty() {
            entries.sort_unstable_by(|left, right| left.label.cmp(&right.label));
        }
        let draw = |entry: PaletteEntry| row(entry.icon.as_ref().and_then(icon_file), entry, editor, pickers);
        view! {
            <h2 title=origin.clone()>{origin.clone()}</h2>
            {entries.into_iter().map(draw).collect_view()}
        }
    };
    let add_first_on_enter = move |event: KeyboardEvent| {
        if event.key() == "Enter"
            && let Some(first) = matching.get_untracked().into_iter().next()
        {
            pickers.add_card(first.name, None);
        }
    };
    let why_empty = move || {
        if !findings.has_report() || !findings.is_readable() {
            empty_states.explain("the types")
        } else if diagram.shows_workflow() {
            "No node or group matches.".to_owned()
        } else if findings.node_types().is_empty() {
            NO_TYPES_IN_SCOPE.to_owned()
        } else {
            "No type matches. Try a shorter word.".to_owned()
        }
    };
    let search_label = move || {
        if diagram.shows_workflow() {
            "Search nodes"
        } else {
            "Search types"
        }
    };
    view! {
        {move || view! { <SearchBox label=search_label() query on:keydown=add_first_on_enter /> }}
        <div class="palette scroll">
            {move || by_origin(matching.get()).into_iter().map(group).collect_view()}
            <Show when=move || matching.read().is_empty()>
                <p class="empty">{why_empty}</p>
            </Show>
        </div>
        <footer hidden=move || diagram.shows_workflow()>{actions.button(Action::NewType)}</footer>
    }
}

/// The entries that match a query, the best first.
fn best_matches(entries: &[PaletteEntry], query: &str) -> Vec<PaletteEntry> {
    let rank = |entry: &PaletteEntry| match_rank(query, &entry.label, &[&entry.name, &entry.description]);
    let mut matching: Vec<PaletteEntry> = entries.iter().filter(|entry| rank(entry).is_some()).cloned().collect();
    matching.sort_by_cached_key(rank);
    matching
}

/// Groups entries by the file or the profile that defines them.
fn by_origin(entries: Vec<PaletteEntry>) -> IndexMap<String, Vec<PaletteEntry>> {
    let mut groups: IndexMap<String, Vec<PaletteEntry>> = IndexMap::new();
    for entry in entries {
        groups.entry(entry.origin.clone()).or_default().push(entry);
    }
    groups
}

/// The new card gets the focus, so that the next key is for it, unless the user has gone on to something else meanwhile.
fn add_and_focus(editor: &'static Editor, pickers: &'static Pickers, entry: String) {
    const NEW_CARD: &str = "body:is(:has(.palette :focus), :not(:has(:focus))) [data-node][aria-current=true]";
    pickers.add_card(entry, None);
    editor.with_selection(|_| (), async |()| request_animation_frame(|| focus::move_to(NEW_CARD)));
}

/// `icon_file` is the image that the type's metadata names. Without one, the icon is that of the type's family.
fn row(
    icon_file: Option<Blob>,
    entry: PaletteEntry,
    editor: &'static Editor,
    pickers: &'static Pickers,
) -> impl IntoView {
    let (icon, family) = entry.family.icon_and_class();
    let icon = match icon_file {
        Some(image) => {
            // The URL is revoked when the row is removed.
            let url = StoredValue::new_local(ObjectUrl::from(gloo_file::Blob::from(image)));
            view! { <img src=url.read_value().to_string() alt="" draggable="false" /> }.into_any()
        }
        None => view! { <Glyph icon /> }.into_any(),
    };
    let title = format!("{}\n{}", entry.name, entry.description);
    let node_type = StoredValue::new(entry.name);
    let on_drag_start = move |event: DragEvent| {
        if let Some(transfer) = event.data_transfer() {
            _ = transfer.set_data(NODE_TYPE_MEDIA_TYPE, &node_type.read_value());
        }
    };
    view! {
        <button
            class="type"
            draggable="true"
            title=title
            on:dragstart=on_drag_start
            on:click=move |_| add_and_focus(editor, pickers, node_type.get_value())
        >
            <span class=format!("family {family}")>{icon}</span>
            <span class="words">
                <span class="unseen">"Add "</span>
                <span class="label">{entry.label}</span>
                <span class="unseen">":"</span>
                <span class="detail">{entry.description}</span>
            </span>
        </button>
    }
}
