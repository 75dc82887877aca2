//! The button that says which dialect the open file is read in, and lets the settings name another.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::{DialectName, Dialects};
use web_sys::MouseEvent;

use crate::state::{Item, Popup, State, use_state};
use crate::widgets::{Glyph, below};

#[component]
pub fn DialectButton() -> impl IntoView {
    let state = use_state();
    let dialects = Memo::new(move |_| state.findings.dialects.get());
    move || {
        let dialects = dialects.get()?;
        let label = format!("Read as {}", dialects.taken.label);
        let title = if dialects.is_chosen {
            "tela.yaml names this dialect"
        } else {
            "The dialect is told from the file"
        };
        let show_menu = move |event: MouseEvent| {
            state.screen.popup.set(Some(Popup::Menu {
                at: below(&event),
                groups: menu(state, &dialects),
            }));
        };
        Some(view! {
            <button class="button" aria-haspopup="menu" title=title disabled=move || state.is_read_only() on:click=show_menu>
                <Glyph icon=lucide::LuLanguages />
                <span class="label">{label}</span>
            </button>
        })
    }
}

fn menu(state: State, dialects: &Dialects) -> Vec<Vec<Item>> {
    let item = |label: &str, id: Option<String>, is_current: bool| {
        let item = Item::new(label.to_owned(), move || state.choose_dialect(id.clone()));
        if is_current {
            item.with(lucide::LuCheck, "")
        } else {
            item
        }
    };
    let named = |dialect: &DialectName| {
        item(
            &dialect.label,
            Some(dialect.id.clone()),
            dialects.is_chosen && *dialect == dialects.taken,
        )
    };
    vec![
        vec![item("Tell it from each file", None, !dialects.is_chosen)],
        dialects.all.iter().map(named).collect(),
    ]
}
