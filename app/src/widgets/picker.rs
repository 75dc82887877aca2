//! A list of choices that is narrowed by typing.

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::diagram::Point;
use web_sys::KeyboardEvent;

use super::dialog::Dialog;
use super::glyph::Glyph;
use super::search::match_rank;
use crate::menu_item::{ItemSearch, MenuItem};
use crate::platform::page;

const MAX_ROWS: usize = 100;
const MAX_ROWS_BEFORE_FOUND: usize = 12;

/// Choosing an item closes the picker first, and then runs the item.
///
/// What `search` finds comes after the matching `items`, so that its arrival does not change what Enter chooses.
#[component]
pub fn Picker(
    at: Option<Point>,
    placeholder: String,
    items: Vec<MenuItem>,
    search: Option<ItemSearch>,
    on_close: Callback<()>,
) -> impl IntoView {
    let items = StoredValue::new(items);
    let query = RwSignal::new(String::new());
    let current_row = RwSignal::new(0);
    let found = RwSignal::new(Vec::<MenuItem>::new());
    let max_matches = if search.is_some() {
        MAX_ROWS_BEFORE_FOUND
    } else {
        MAX_ROWS
    };
    let matching = Memo::new_with_compare(
        move |_| {
            let (items, found) = (items.read_value(), found.read());
            let limit = if found.is_empty() { MAX_ROWS } else { max_matches };
            let matches = best_matches(&query.read(), &items)
                .into_iter()
                .take(limit)
                .map(|index| &items[index]);
            Vec::from_iter(matches.chain(found.iter()).cloned())
        },
        |_, _| true,
    );
    let on_input = move |event| {
        let text = event_target_value(&event);
        query.set(text.clone());
        current_row.set(0);
        found.write().clear();
        if let Some(search) = search.clone().filter(|_| !text.trim().is_empty()) {
            spawn_local(async move {
                let items = search(text.clone()).await;
                if query.try_get_untracked() == Some(text) {
                    found.set(items);
                }
            });
        }
    };

    let choose = move |row: usize| {
        let run = matching.read_untracked()[row].run.clone();
        on_close.run(());
        run();
    };
    let go_to_row = move |row: usize| {
        page::scroll_to(&format!("#option-{row}"));
        current_row.set(row);
    };
    let on_key = move |event: KeyboardEvent| {
        let count = matching.read_untracked().len();
        let row = current_row.get_untracked();
        match event.key().as_str() {
            "ArrowDown" if count > 0 => go_to_row((row + 1) % count),
            "ArrowUp" if count > 0 => go_to_row((row + count - 1) % count),
            "Enter" if row < count => choose(row),
            _ => return,
        }
        event.prevent_default();
    };

    let option = move |(row, item): (usize, MenuItem)| {
        view! {
            <li
                class="item"
                role="option"
                id=format!("option-{row}")
                aria-selected=move || (current_row.get() == row).to_string()
                on:pointermove=move |_| current_row.set(row)
                on:click=move |_| choose(row)
            >
                {item.icon.map(|icon| view! { <Glyph icon /> })}
                <span class="label">{item.label}</span>
                <span class="unseen">":"</span>
                <span class="detail" class:warning=item.is_detail_a_warning>
                    {item.detail}
                </span>
            </li>
        }
    };
    view! {
        <Dialog label=placeholder.clone() class="picker" at on_close>
            <input
                role="combobox"
                placeholder=placeholder.clone()
                aria-label=placeholder
                aria-expanded="true"
                aria-controls="options"
                aria-activedescendant=move || format!("option-{}", current_row.get())
                spellcheck="false"
                on:input=on_input
                on:keydown=on_key
            />
            <ul id="options" role="listbox" aria-label="Choices">
                {move || matching.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
            <Show when=move || matching.read().is_empty()>
                <p class="empty">"Nothing matches."</p>
            </Show>
        </Dialog>
    }
}

/// The indexes of the items that match a query, the best first.
fn best_matches(query: &str, items: &[MenuItem]) -> Vec<usize> {
    let rank_and_index =
        |(index, item): (usize, &MenuItem)| Some((match_rank(query, &item.label, &[&item.detail])?, index));
    let mut ranked: Vec<(u8, usize)> = items.iter().enumerate().filter_map(rank_and_index).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, index)| index).collect()
}
