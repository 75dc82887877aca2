//! The dialog that lists the services of the project, each with its problem counts.

use std::collections::HashMap;

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::{EntryFile, Inventory, Role, Severity};
use tela_worker::Tally;
use web_sys::KeyboardEvent;

use super::dialogs::Sheet;
use crate::platform::page;
use crate::state::{State, use_state};
use crate::widgets::{Glyph, More, Prose, close, counted, matches, severity_tally};

const MOST_ROWS: usize = 500;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Row {
    /// Its position in the inventory, which gives it an id in the page.
    number: usize,
    name: String,
    /// The part of its path before the name.
    location: String,
    entry: EntryFile,
}

/// A file goes by its name. Where several have that, as all of Winery's do, it goes by that of its folder.
fn rows(inventory: &Inventory) -> Vec<Row> {
    let (mut by_name, mut by_folder) = (HashMap::<&str, usize>::new(), HashMap::<&str, usize>::new());
    for entry in &inventory.entries {
        let (folder, file) = split_last(&entry.path);
        *by_name.entry(file).or_default() += 1;
        *by_folder.entry(folder).or_default() += 1;
    }
    let row = |(number, entry): (usize, &EntryFile)| {
        let (folder, file) = split_last(&entry.path);
        let (outer, folder_name) = split_last(folder);
        let (location, name) = match () {
            () if folder.is_empty() || by_name.get(file) == Some(&1) => (folder, file.to_owned()),
            () if by_folder.get(folder) == Some(&1) => (outer, folder_name.to_owned()),
            () => (outer, format!("{folder_name}/{file}")),
        };
        Row {
            number,
            name,
            location: location.to_owned(),
            entry: entry.clone(),
        }
    };
    inventory.entries.iter().enumerate().map(row).collect()
}

fn split_last(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn element_id(row: &Row) -> String {
    format!("service-{}", row.number)
}

fn open(state: State, row: &Row) {
    close(state.screen);
    state.open_file(row.entry.path.clone());
}

#[component]
pub fn Services() -> impl IntoView {
    let state = use_state();
    let services = state.services;
    let all = Memo::new(move |_| rows(&services.inventory.read()));
    let (query, only_faulty) = (RwSignal::new(String::new()), RwSignal::new(false));
    let found = Memo::new(move |_| {
        let is_faulty = |row: &Row| {
            services
                .tallies
                .read()
                .get(&row.entry.path)
                .is_some_and(|tally| *tally != Some(Tally::default()))
        };
        let mut found = all.get();
        found.retain(|row| matches(&query.read(), &row.name, &[&row.entry.path]).is_some());
        found.retain(|row| !only_faulty.get() || is_faulty(row));
        found
    });
    let position = RwSignal::new(0_usize);
    let current = Memo::new(move |_| found.read().get(position.get()).cloned());
    let on_key = move |event: KeyboardEvent| {
        let last = found.read_untracked().len().min(MOST_ROWS).saturating_sub(1);
        let now = position.get_untracked();
        match (event.key().as_str(), current.get_untracked()) {
            ("ArrowDown", _) => position.set(if now < last { now + 1 } else { 0 }),
            ("ArrowUp", _) => position.set(now.checked_sub(1).unwrap_or(last)),
            ("PageDown", _) => position.set(last.min(now + 10)),
            ("PageUp", _) => position.set(now.saturating_sub(10)),
            ("Enter", Some(row)) => {
                event.prevent_default();
                return open(state, &row);
            }
            _ => return,
        }
        event.prevent_default();
        if let Some(row) = current.get_untracked() {
            page::scroll_to(&format!("#{}", element_id(&row)));
        }
    };
    let left_out = move || {
        let sentence = left_out(&services.inventory.read(), &state.findings.rules_off.read())?;
        Some(view! {
            <p class="note">
                <Prose text=sentence />
            </p>
        })
    };
    view! {
        <Sheet title="Services">
            <Progress />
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
                        aria-activedescendant=move || current.read().as_ref().map(element_id)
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
                            only_faulty.set(event_target_checked(&event));
                            position.set(0);
                        }
                    />
                </label>
            </div>
            <div class="services" style=("--rows", move || all.read().len().to_string()) tabindex="0" role="group" aria-label="List of services" on:keydown=on_key>
                <ul id="services" role="listbox" aria-label="Services" hidden=move || found.read().is_empty()>
                    <For
                        each=move || Vec::from_iter(found.read().iter().take(MOST_ROWS).cloned())
                        key=Row::clone
                        children=move |row| option(state, row, current)
                    />
                </ul>
                <More count=Signal::derive(move || found.read().len().saturating_sub(MOST_ROWS)) />
                <Show when=move || found.read().is_empty()>
                    <p class="empty">"Nothing matches."</p>
                </Show>
            </div>
            {left_out}
        </Sheet>
    }
}

/// How far the check has come. A screen reader is told only of its start and its result.
#[component]
fn Progress() -> impl IntoView {
    let services = use_state().services;
    let total = move || services.inventory.read().entries.len();
    let done = move || services.tallies.read().len().min(total());
    let is_done = Memo::new(move |_| done() == total());
    let sentence = Memo::new(move |_| {
        let inventory = services.inventory.read();
        let mut files = counted(inventory.service_count(), "service");
        if let others @ 1.. = inventory.entries.len() - inventory.service_count() {
            files += &format!(" and {}", counted(others, "other TOSCA file"));
        }
        if !is_done.get() {
            return format!("Checking {files}…");
        }
        let tallies = services.tallies.read();
        let having = |test: fn(&Option<Tally>) -> bool| tallies.values().filter(|tally| test(tally)).count();
        let counts = [
            (
                having(|tally| tally.is_some_and(|tally| tally.errors > 0)),
                "with errors",
            ),
            (
                having(|tally| tally.is_some_and(|tally| tally.errors == 0 && tally.warnings > 0)),
                "with only warnings",
            ),
            (having(Option::is_none), "that Tela failed on"),
        ];
        let parts = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, words)| format!("{count} {words}"));
        match Vec::from_iter(parts).as_slice() {
            [] => format!("Checked {files}. None has a problem."),
            parts => format!("Checked {files}: {}.", parts.join(", ")),
        }
    });
    view! {
        <div class="service-progress">
            <p role="status">{sentence}</p>
            <Show when=move || !is_done.get()>
                <progress aria-label="Files checked" max=total value=done></progress>
            </Show>
        </div>
    }
}

fn option(state: State, row: Row, current: Memo<Option<Row>>) -> impl IntoView {
    let (number, path) = (row.number, row.entry.path.clone());
    let tally = Memo::new(move |_| state.services.tallies.read().get(&path).copied());
    let verdict = move || match tally.get() {
        None => view! { <span class="pending">"Waiting…"</span> }.into_any(),
        Some(None) => view! { <span class="error">"Not checked"</span> }.into_any(),
        Some(Some(Tally { errors: 0, warnings: 0 })) => view! {
            <span class="tally fine">
                <Glyph icon=lucide::LuCircleCheck />
                "No problems"
            </span>
        }
        .into_any(),
        Some(Some(Tally { errors, warnings })) => (
            severity_tally(Severity::Error, errors),
            " ",
            severity_tally(Severity::Warning, warnings),
        )
            .into_any(),
    };
    let (icon, tag) = match row.entry.role {
        Role::Service => (lucide::LuWorkflow, None),
        Role::Implementation => (lucide::LuPackage, Some("implementation")),
        Role::Definitions | Role::UnusedDefinitions => (lucide::LuListTree, Some("types")),
    };
    let Row {
        name, location, entry, ..
    } = row.clone();
    view! {
        <li
            class="item"
            role="option"
            id=element_id(&row)
            title=entry.path
            aria-selected=move || current.read().as_ref().is_some_and(|row| row.number == number).to_string()
            on:click=move |_| open(state, &row)
        >
            <Glyph icon />
            <span class="label">{name}</span>
            <span class="unseen">": "</span>
            {tag.map(|tag| view! { <span class="tag">{tag}</span> })}
            " "
            <span class="detail">{location}</span>
            " "
            <span class="verdict">{verdict}</span>
        </li>
    }
}

fn left_out(inventory: &Inventory, rules_off: &[String]) -> Option<String> {
    let counts = [
        (inventory.excluded.len(), "excluded file"),
        (inventory.unused_profiles.len(), "unused profile file"),
        (rules_off.len(), "rule"),
    ];
    let parts = Vec::from_iter(
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|&(count, noun)| counted(count, noun)),
    );
    (!parts.is_empty()).then(|| format!("Left out by `tela.yaml`: {}.", parts.join(", ")))
}
