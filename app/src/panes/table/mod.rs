//! The table of nodes, which takes the place of the canvas. This file has its header and asks for its content. `grid`
//! draws the cells, and `input` acts on keys and on the clipboard.

mod grid;
mod input;

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::view::{CellRange, Table, TableQuery};

use crate::actions::{Action, Actions};
use crate::services::assistance::Assistance;
use crate::services::editor::Editor;
use crate::services::empty_states::EmptyStates;
use crate::stores::diagram::DiagramStore;
use crate::stores::findings::FindingStore;
use crate::stores::notices::NoticeStore;
use crate::stores::selection::SelectionStore;
use crate::widgets::{Glyph, More, Options, SearchBox, select};

/// What the parts of the pane share.
#[derive(Clone, Copy)]
struct Grid {
    table: Memo<Arc<Table>>,
    query: RwSignal<TableQuery>,
    /// Its first corner is where the user started, and its second is the active cell.
    range: RwSignal<CellRange>,
    is_editing: RwSignal<bool>,
    diagram: &'static DiagramStore,
    selection: &'static SelectionStore,
    notices: &'static NoticeStore,
    editor: &'static Editor,
}

#[component]
pub fn NodeTable(
    findings: &'static FindingStore,
    diagram: &'static DiagramStore,
    selection: &'static SelectionStore,
    notices: &'static NoticeStore,
    empty_states: &'static EmptyStates,
    assistance: &'static Assistance,
    editor: &'static Editor,
    actions: Actions,
) -> impl IntoView {
    let query = RwSignal::new(TableQuery::default());
    let words = RwSignal::new(String::new());
    let loaded = RwSignal::new(None::<Arc<Table>>);
    Effect::new(move || {
        let query = TableQuery {
            words: words.get(),
            ..query.get()
        };
        if findings.is_analysed() && findings.is_readable() {
            spawn_local(async move {
                if let Some(table) = assistance.table(query).await {
                    loaded.try_set(Some(Arc::new(table)));
                }
            });
        }
    });
    let table = Memo::new(move |_| loaded.get().unwrap_or_default());
    let grid = Grid {
        table,
        query,
        range: RwSignal::default(),
        is_editing: RwSignal::default(),
        diagram,
        selection,
        notices,
        editor,
    };

    let chosen_type = Memo::new(move |_| {
        let is_chosen = |(name, _): &(String, usize)| Some(name) == query.read().type_name.as_ref();
        table.read().types.iter().position(is_chosen)
    });
    // The last node of the chosen type may have gone, or another file may be open.
    Effect::new(move || {
        if chosen_type.get().is_none() && query.read().type_name.is_some() {
            query.write().type_name = None;
        }
    });
    let type_options = move || {
        let types = table
            .read()
            .types
            .clone()
            .into_iter()
            .map(|(name, count)| format!("{name} ({count})"));
        Options {
            labels: ["All types".to_owned()].into_iter().chain(types).collect(),
            chosen: chosen_type.get().map_or(0, |index| index + 1),
        }
    };
    let choose_type = move |index: usize| {
        let type_name = index.checked_sub(1).map(|index| table.read().types[index].0.clone());
        query.write().type_name = type_name;
    };
    let why_empty = move || match loaded.get() {
        None => empty_states.explain("the nodes"),
        Some(table) if table.types.is_empty() => {
            "No nodes yet. Click a type in the palette to add the first.".to_owned()
        }
        Some(_) => "No node matches. Try a shorter word.".to_owned(),
    };

    view! {
        <main class="node-table pane" aria-label="Table of nodes">
            <header>
                <SearchBox label="Filter the rows" query=words />
                {select("Type of the nodes".to_owned(), type_options, choose_type)}
                <label title="Also show the properties that no node has a value for">
                    "Unset properties"
                    <input type="checkbox" role="switch" on:change=move |event| query.write().with_unset = event_target_checked(&event) />
                </label>
                <button class="button" aria-label="Close the table" title="Close the table" on:click=move |_| actions.run(Action::Table)>
                    <Glyph icon=icondata_lu::LuX />
                </button>
            </header>
            <div class="scroll" inert=move || !findings.is_usable()>
                {grid::grid(grid)}
                <More count=Signal::derive(move || table.read().left_out) />
                <p class="empty" hidden=move || !table.read().rows.is_empty()>{why_empty}</p>
            </div>
        </main>
    }
}
