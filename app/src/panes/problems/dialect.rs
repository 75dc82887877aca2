//! The button that says which dialect the open file is read in. Its menu names another in the settings.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::{DialectName, Dialects};
use tela_worker::FileOperation;

use crate::menu_item::MenuItem;
use crate::services::project_files::ProjectFiles;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::popups::PopupStore;
use crate::widgets::{Glyph, point_below_button};

#[component]
pub(super) fn DialectButton(
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    popups: &'static PopupStore,
    project_files: &'static ProjectFiles,
) -> impl IntoView {
    let dialects = Memo::new(move |_| findings.dialects());
    let button = move |dialects: Dialects| {
        let label = format!("Read as {}", dialects.current.label);
        let title = if dialects.is_chosen {
            "tela.yaml names this dialect"
        } else {
            "The dialect is told from the file"
        };
        view! {
            <button
                class="button"
                aria-haspopup="menu"
                title=title
                disabled=move || document.is_read_only()
                on:click=move |event| popups.open_menu(point_below_button(&event), menu(&dialects, project_files))
            >
                <Glyph icon=lucide::LuLanguages />
                <span class="label">{label}</span>
            </button>
        }
    };
    move || dialects.get().map(button)
}

fn menu(dialects: &Dialects, project_files: &'static ProjectFiles) -> Vec<Vec<MenuItem>> {
    let chosen_id = dialects.is_chosen.then(|| dialects.current.id.clone());
    let item = |label: &str, id: Option<String>| {
        let is_chosen = id == chosen_id;
        let item = MenuItem::new(label, move || {
            project_files.apply(FileOperation::ChooseDialect(id.clone()))
        });
        if is_chosen { item.icon(lucide::LuCheck) } else { item }
    };
    let named = |dialect: &DialectName| item(&dialect.label, Some(dialect.id.clone()));
    vec![
        vec![item("Tell it from each file", None)],
        dialects.all.iter().map(named).collect(),
    ]
}
