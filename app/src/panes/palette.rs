//! The palette: every node type in scope, to search and to drag onto the canvas.

use gloo_file::ObjectUrl;
use indexmap::IndexMap;
use leptos::prelude::*;
use tela_core::Edit;
use tela_core::view::NodeType;
use web_sys::{DragEvent, KeyboardEvent};

use crate::actions;
use crate::state::{NODE_TYPE_DRAG, State, use_state};
use crate::widgets::{ActionButton, Glyph, Look, SearchBox, matches};

#[component]
pub fn Palette() -> impl IntoView {
    let state = use_state();
    let query = RwSignal::new(String::new());
    let found = Memo::new(move |_| {
        // Until then, the types are those of the file before.
        if !state.findings.has_report.get() {
            return Vec::new();
        }
        let rank = |node_type: &NodeType| {
            matches(
                &query.read(),
                &node_type.label,
                &[&node_type.name, &node_type.description],
            )
        };
        let mut found: Vec<NodeType> = state
            .findings
            .node_types
            .read()
            .iter()
            .filter(|node_type| rank(node_type).is_some())
            .cloned()
            .collect();
        found.sort_by_cached_key(rank);
        found
    });
    let groups = move || {
        let mut groups: IndexMap<String, Vec<NodeType>> = IndexMap::new();
        for node_type in found.get() {
            groups.entry(node_type.origin.clone()).or_default().push(node_type);
        }
        let group = |(origin, mut node_types): (String, Vec<NodeType>)| {
            if query.read_untracked().is_empty() {
                node_types.sort_by(|a, b| a.label.cmp(&b.label));
            }
            view! {
                <h3 title=origin.clone()>{origin.clone()}</h3>
                {node_types.into_iter().map(|node_type| row(state, node_type)).collect_view()}
            }
        };
        groups.into_iter().map(group).collect_view()
    };
    let add_first = move |event: KeyboardEvent| {
        if let Some(first) = found.get_untracked().first().filter(|_| event.key() == "Enter") {
            add(state, &first.name);
        }
    };
    let advice = move || {
        match state.findings.node_types.read().is_empty() {
        _ if !state.findings.has_report.get() || !state.findings.is_readable.get() => state.absence_of("the types"),
        true => {
            "This file has no node types in scope. Define one below, or import a profile such as org.oasis-open.simple:2.0."
                .to_owned()
        }
        false => "No type matches. Try a shorter word.".to_owned(),
    }
    };
    view! {
        <SearchBox label="Search types" query on:keydown=add_first />
        <div class="palette scroll">
            {groups} <Show when=move || found.read().is_empty()>
                <p class="empty">{advice}</p>
            </Show>
        </div>
        <footer>
            <ActionButton action=&actions::NEW_TYPE look=Look::Labelled />
        </footer>
    }
}

fn add(state: State, node_type: &str) {
    state.edit(Edit::AddNode {
        node_type: node_type.to_owned(),
        target_of: None,
    });
}

fn row(
    state: State,
    NodeType {
        name,
        label,
        description,
        family,
        icon,
        ..
    }: NodeType,
) -> impl IntoView {
    let picture = icon.and_then(|path| state.binary(&path));
    let (icon, family) = family.sign();
    let sign = match picture {
        Some(picture) => {
            // The address is revoked when the row goes.
            let address = StoredValue::new_local(ObjectUrl::from(gloo_file::Blob::from(picture)));
            view! { <img src=address.read_value().to_string() alt="" draggable="false" /> }.into_any()
        }
        None => view! { <Glyph icon /> }.into_any(),
    };
    let title = format!("{name}\n{description}");
    let dragged = name.clone();
    let on_drag = move |event: DragEvent| {
        _ = event
            .data_transfer()
            .map(|transfer| transfer.set_data(NODE_TYPE_DRAG, &dragged))
    };
    view! {
        <button
            class="type"
            draggable="true"
            title=title

            on:dragstart=on_drag
            on:click=move |_| add(state, &name)
        >
            <span class=format!("family {family}")>{sign}</span>
            <span class="words">
                <span class="unseen">"Add "</span>
                <span class="label">{label}</span>
                <span class="unseen">":"</span>
                <span class="detail">{description}</span>
            </span>
        </button>
    }
}
