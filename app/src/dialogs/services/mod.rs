//! Lists the services of the project, each with its counts of problems. Typing narrows the list, and Enter opens one.

mod rows;
mod summary;

use icondata_lu as lucide;
use leptos::prelude::*;
use rows::{Row, rows_of};
use tela_core::{EntryRole, ProblemCounts, Severity};
use tela_worker::WorkerError;
use web_sys::KeyboardEvent;

use super::sheet::Sheet;
use crate::platform::page;
use crate::services::navigator::Navigator;
use crate::stores::findings::FindingStore;
use crate::stores::inventory::InventoryStore;
use crate::widgets::{Glyph, More, Prose, match_rank, severity_count};

const MAX_ROWS: usize = 500;
/// How many rows Page Up and Page Down move.
const PAGE_ROWS: usize = 10;

#[component]
pub fn ServicesDialog(
    inventory: &'static InventoryStore,
    findings: &'static FindingStore,
    navigator: &'static Navigator,
    on_close: Callback<()>,
) -> impl IntoView {
    let query = RwSignal::new(String::new());
    let only_with_problems = RwSignal::new(false);
    let all = Memo::new(move |_| rows_of(&inventory.inventory()));
    let listed = Memo::new(move |_| {
        let mut listed = all.get();
        listed.retain(|row| match_rank(&query.read(), &row.name, &[&row.entry.path]).is_some());
        if only_with_problems.get() {
            let results = inventory.results();
            listed.retain(|row| {
                results
                    .get(&row.entry.path)
                    .is_some_and(|result| *result != Ok(ProblemCounts::default()))
            });
        }
        listed
    });

    // The row that Enter opens.
    let position = RwSignal::new(0_usize);
    let current = Memo::new(move |_| listed.read().get(position.get()).cloned());
    let open = move |row: Row| {
        on_close.run(());
        navigator.open_file(row.entry.path);
    };
    let on_key = move |event: KeyboardEvent| {
        let row_count = listed.read().len().min(MAX_ROWS);
        if let Some(next) = position_after_key(&event.key(), position.get(), row_count) {
            event.prevent_default();
            position.set(next);
            if let Some(row) = current.get() {
                page::scroll_to(&format!("#{}", row.element_id()));
            }
        } else if let Some(row) = current.get().filter(|_| event.key() == "Enter") {
            event.prevent_default();
            open(row);
        }
    };

    let left_out = move || {
        let text = summary::left_out_sentence(&inventory.inventory(), &findings.rules_off())?;
        Some(view! {
            <p class="note">
                <Prose text />
            </p>
        })
    };
    view! {
        <Sheet title="Services" on_close>
            {summary::progress(inventory)}
            <div class="service-filters">
                <div class="search">
                    <Glyph icon=lucide::LuSearch />
                    <input
                        role="combobox"
                        autofocus
                        placeholder="Find a service"
                        aria-label="Find a service"
                        aria-expanded="true"
                        aria-controls="services"
                        aria-activedescendant=move || current.read().as_ref().map(Row::element_id)
                        spellcheck="false"
                        on:input=move |event| {
                            query.set(event_target_value(&event));
                            position.set(0);
                        }
                        on:keydown=on_key
                    />
                </div>
                <label>
                    "Only with problems"
                    <input
                        type="checkbox"
                        role="switch"
                        on:change=move |event| {
                            only_with_problems.set(event_target_checked(&event));
                            position.set(0);
                        }
                    />
                </label>
            </div>
            <div
                class="services"
                style=("--rows", move || all.read().len().to_string())
                tabindex="0"
                role="group"
                aria-label="List of services"
                on:keydown=on_key
            >
                <ul id="services" role="listbox" aria-label="Services" hidden=move || listed.read().is_empty()>
                    <For
                        each=move || { listed.read().iter().take(MAX_ROWS).cloned().collect::<Vec<Row>>() }
                        key=Row::clone
                        children=move |row| option(row, inventory, current, open)
                    />
                </ul>
                <More count=Signal::derive(move || listed.read().len().saturating_sub(MAX_ROWS)) />
                <Show when=move || listed.read().is_empty()>
                    <p class="empty">"Nothing matches."</p>
                </Show>
            </div>
            {left_out}
        </Sheet>
    }
}

/// Returns `None` for a key that does not move in the list. The arrow keys wrap around.
fn position_after_key(key: &str, position: usize, row_count: usize) -> Option<usize> {
    let last = row_count.saturating_sub(1);
    match key {
        "ArrowDown" => Some(if position < last { position + 1 } else { 0 }),
        "ArrowUp" => Some(position.checked_sub(1).unwrap_or(last)),
        "PageDown" => Some(last.min(position + PAGE_ROWS)),
        "PageUp" => Some(position.saturating_sub(PAGE_ROWS)),
        _ => None,
    }
}

fn option(
    row: Row,
    inventory: &'static InventoryStore,
    current: Memo<Option<Row>>,
    on_open: impl Fn(Row) + 'static,
) -> impl IntoView {
    let Row {
        index,
        name,
        location,
        entry,
    } = row.clone();
    let (icon, tag) = match entry.role {
        EntryRole::Service => (lucide::LuWorkflow, None),
        EntryRole::Implementation => (lucide::LuPackage, Some("implementation")),
        EntryRole::Definitions | EntryRole::UnusedDefinitions => (lucide::LuListTree, Some("types")),
    };
    let title = entry.path.clone();
    let result = Memo::new(move |_| inventory.results().get(&entry.path).cloned());
    view! {
        <li
            class="item"
            role="option"
            id=row.element_id()
            title=title
            aria-selected=move || current.read().as_ref().is_some_and(|row| row.index == index).to_string()
            on:click=move |_| on_open(row.clone())
        >
            <Glyph icon />
            <span class="label">{name}</span>
            <span class="unseen">": "</span>
            {tag.map(|tag| view! { <span class="tag">{tag}</span> })}
            " "
            <span class="detail">{location}</span>
            " "
            <span class="verdict">{move || verdict(result.get())}</span>
        </li>
    }
}

fn verdict(result: Option<Result<ProblemCounts, WorkerError>>) -> AnyView {
    match result {
        None => view! { <span class="pending">"Waiting…"</span> }.into_any(),
        Some(Err(_)) => view! { <span class="error">"Not checked"</span> }.into_any(),
        Some(Ok(ProblemCounts { errors: 0, warnings: 0 })) => view! {
            <span class="tally fine">
                <Glyph icon=lucide::LuCircleCheck />
                "No problems"
            </span>
        }
        .into_any(),
        Some(Ok(ProblemCounts { errors, warnings })) => (
            severity_count(Severity::Error, errors),
            " ",
            severity_count(Severity::Warning, warnings),
        )
            .into_any(),
    }
}
