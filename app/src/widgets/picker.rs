//! A list that is narrowed by typing.

use leptos::prelude::*;
use tela_core::picture::Point;
use web_sys::KeyboardEvent;

use super::dialog::choose;
use super::{Dialog, Glyph};
use crate::platform::page;
use crate::state::{Item, use_state};

const MOST_ROWS: usize = 100;

/// How well a query matches a label and its details, the best being the lowest. Every word must be in one of them.
pub fn matches(query: &str, label: &str, details: &[&str]) -> Option<u8> {
    let (query, label) = (query.trim().to_lowercase(), label.to_lowercase());
    let all = format!("{label} {}", details.join(" ").to_lowercase());
    let tests = [
        query.is_empty() || label == query,
        label.starts_with(&query),
        label.contains(&query),
        query.split_whitespace().all(|word| all.contains(word)),
    ];
    (0..).zip(tests).find_map(|(rank, holds)| holds.then_some(rank))
}

#[component]
pub fn Picker(at: Option<Point>, prompt: String, items: Vec<Item>) -> impl IntoView {
    let screen = use_state().screen;
    let items = StoredValue::new(items);
    let (query, current) = (RwSignal::new(String::new()), RwSignal::new(0));
    let found = Memo::new(move |_| {
        let rank = |(index, item): (usize, &Item)| Some((matches(&query.read(), &item.label, &[&item.detail])?, index));
        let mut ranked: Vec<(u8, usize)> = items.read_value().iter().enumerate().filter_map(rank).collect();
        ranked.sort_unstable();
        ranked
            .into_iter()
            .take(MOST_ROWS)
            .map(|(_, index)| index)
            .collect::<Vec<usize>>()
    });
    let pick = move |index: usize| {
        let item = items.read_value()[index].clone();
        choose(screen, &item);
    };
    let on_key = move |event: KeyboardEvent| {
        let (count, row) = (found.read_untracked().len(), current.get_untracked());
        match event.key().as_str() {
            "ArrowDown" if count > 0 => current.set(scrolled_to((row + 1) % count)),
            "ArrowUp" if count > 0 => current.set(scrolled_to((row + count - 1) % count)),
            "Enter" if row < count => pick(found.get_untracked()[row]),
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(row, index): (usize, usize)| {
        let Item {
            label,
            detail,
            icon,
            is_doubtful,
            ..
        } = items.read_value()[index].clone();
        view! {
            <li
                class="item"
                role="option"
                id=format!("option-{row}")

                aria-selected=move || (current.get() == row).to_string()
                on:pointermove=move |_| current.set(row)
                on:click=move |_| pick(index)
            >
                {icon.map(|icon| view! { <Glyph icon /> })}
                <span class="label">{label}</span>
                <span class="unseen">":"</span>
                <span class="detail" class:warning=is_doubtful>
                    {detail}
                </span>
            </li>
        }
    };
    view! {
        <Dialog label=prompt.clone() class="picker" at>
            <input
                role="combobox"
                placeholder=prompt.clone()
                aria-label=prompt
                aria-expanded="true"
                aria-controls="options"
                aria-activedescendant=move || format!("option-{}", current.get())
                spellcheck="false"
                on:input=move |event| {
                    query.set(event_target_value(&event));
                    current.set(0);
                }
                on:keydown=on_key
            />
            <ul id="options" role="listbox" aria-label="Choices">
                {move || found.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
            <Show when=move || found.read().is_empty()>
                <p class="empty">"Nothing matches."</p>
            </Show>
        </Dialog>
    }
}

fn scrolled_to(row: usize) -> usize {
    page::scroll_to(&format!("#option-{row}"));
    row
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_name_ranks_above_a_description() {
        let rank = |label: &str, detail: &str| matches("compute", label, &[detail]);
        assert_eq!(
            [
                rank("Compute", ""),
                rank("Abstract.Compute", ""),
                rank("VM", "A compute node"),
                rank("DBMS", "")
            ],
            [Some(0), Some(2), Some(3), None]
        );
    }
}
