//! A list of choices that is narrowed by typing.

use leptos::prelude::*;
use tela_core::diagram::Point;
use web_sys::KeyboardEvent;

use super::dialog::Dialog;
use super::glyph::Glyph;
use super::search::match_rank;
use crate::menu_item::MenuItem;
use crate::platform::page;

const MAX_ROWS: usize = 100;

/// Choosing an item closes the picker first, and then runs the item.
#[component]
pub fn Picker(at: Option<Point>, placeholder: String, items: Vec<MenuItem>, on_close: Callback<()>) -> impl IntoView {
    let items = StoredValue::new(items);
    let query = RwSignal::new(String::new());
    let current_row = RwSignal::new(0);
    let matching = Memo::new(move |_| best_matches(&query.read(), &items.read_value()));

    let choose = move |index: usize| {
        let run = items.read_value()[index].run.clone();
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
            "Enter" if row < count => choose(matching.get_untracked()[row]),
            _ => return,
        }
        event.prevent_default();
    };

    let option = move |(row, index): (usize, usize)| {
        let item = items.read_value()[index].clone();
        view! {
            <li
                class="item"
                role="option"
                id=format!("option-{row}")
                aria-selected=move || (current_row.get() == row).to_string()
                on:pointermove=move |_| current_row.set(row)
                on:click=move |_| choose(index)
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
                on:input=move |event| {
                    query.set(event_target_value(&event));
                    current_row.set(0);
                }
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
    ranked.into_iter().take(MAX_ROWS).map(|(_, index)| index).collect()
}
