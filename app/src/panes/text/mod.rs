//! The text pane. It shows the open file, or a side file such as a script or a built-in profile.
//!
//! The editor itself is CodeMirror, set up in `app/editor/`. `events` takes what the user does in it to the rest of the
//! page, and `updates` keeps it in step with the stores. Values cross between Rust and TypeScript as JSON.

mod events;
mod updates;

use events::EditorEvents;
use leptos::html;
use leptos::prelude::*;
use updates::EditorUpdates;

use crate::pickers::{Pickers, Prompts};
use crate::services::assistance::Assistance;
use crate::services::editor::Editor;
use crate::services::revealer::Revealer;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::library::LibraryStore;
use crate::stores::panes::{PaneStore, RightTab};
use crate::stores::selection::SelectionStore;
use crate::widgets::Glyph;

#[component]
pub fn TextPane(
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    selection: &'static SelectionStore,
    panes: &'static PaneStore,
    library: &'static LibraryStore,
    revealer: &'static Revealer,
    assistance: &'static Assistance,
    editor: &'static Editor,
    pickers: &'static Pickers,
    prompts: &'static Prompts,
) -> impl IntoView {
    let side_path = Memo::new(move |_| panes.side_file().map(|file| file.path));
    let last_typed = StoredValue::new(None);
    let events = EditorEvents {
        document,
        panes,
        revealer,
        assistance,
        editor,
        pickers,
        prompts,
        last_typed,
    };

    let element = NodeRef::<html::Div>::new();
    let owner = Owner::current().unwrap_or_default();
    element.on_load(move |parent| {
        owner.with(|| {
            let code_editor = StoredValue::new_local(events.create_editor(&parent));
            EditorUpdates {
                document,
                findings,
                selection,
                panes,
                library,
                code_editor,
                side_path,
                last_typed,
            }
            .start();
        });
    });
    view! {
        {move || side_path.get().map(|path| side_file_header(path, panes))}
        <div class="code" node_ref=element></div>
    }
}

fn side_file_header(path: String, panes: &'static PaneStore) -> impl IntoView {
    let title = match path.strip_prefix("tela:") {
        Some(name) => format!("{name}, built in"),
        None => path,
    };
    view! {
        <header class="script">
            <Glyph icon=icondata_lu::LuFileTerminal />
            <h2 class="label">{title}</h2>
            <button class="button" on:click=move |_| panes.show_right(RightTab::Yaml)>
                <Glyph icon=icondata_lu::LuX />
                "Close"
            </button>
        </header>
    }
}
