//! The tree of types, which takes the place of the canvas.

use leptos::prelude::*;
use tela_core::view::TypeEntry;
use tela_core::{Subject, TypeKind};
use web_sys::KeyboardEvent;

use crate::actions::{self, type_icon};
use crate::platform::page;
use crate::state::{RightTab, State, capitalised, use_state};
use crate::widgets::{ActionButton, Glyph, Look, More, SearchBox, counted, keyed, matches, severity_icon};

const MOST_ROWS: usize = 600;

#[component]
pub fn Types() -> impl IntoView {
    let state = use_state();
    let (query, shows_all) = (RwSignal::new(String::new()), RwSignal::new(false));
    let has_own = Memo::new(move |_| state.findings.types.read().iter().any(|entry| entry.is_own));
    let selected = Memo::new(move |_| state.selected_type().map(|entry| (entry.kind, entry.name)));
    let found = Memo::new(move |_| {
        // Until then, the types are those of the file before.
        if !state.findings.has_report.get() {
            return Vec::new();
        }
        let (query, selected) = (query.read(), selected.get());
        let is_wanted = |entry: &TypeEntry| match query.trim() {
            "" => {
                entry.is_own || shows_all.get() || !has_own.get() || selected == Some((entry.kind, entry.name.clone()))
            }
            query => matches(query, &entry.name, &[&entry.summary]).is_some(),
        };
        with_ancestors(&state.findings.types.read(), is_wanted)
    });
    let section = move |&kind: &TypeKind| {
        let rows = Memo::new(move |_| {
            Vec::from_iter(
                found
                    .read()
                    .iter()
                    .take(MOST_ROWS)
                    .filter(|entry| entry.kind == kind)
                    .cloned(),
            )
        });
        let title = format!("{}s", capitalised(kind.noun()));
        view! {
            <section aria-label=title.clone() hidden=move || rows.read().is_empty()>
                <h3>{title.clone()}</h3>
                {keyed(move || rows.get(), |entry| entry.name.clone(), move |entry| row(state, entry, selected))}
            </section>
        }
    };
    Effect::new(move || {
        selected.track();
        request_animation_frame(|| page::scroll_to(".types [aria-current=true]"));
    });
    view! {
        <main class="types" aria-label="Tree of types">
            <header>
                <SearchBox label="Find a type" query />
                <label
                    hidden=move || !has_own.get()
                    title="Also show the types of profiles that none of yours derives from"
                >
                    "All in scope"
                    <input type="checkbox" role="switch" bind:checked=shows_all />
                </label>
                <ActionButton action=&actions::NEW_TYPE look=Look::Labelled />
            </header>
            <div class="scroll" on:keydown=step>
                {TypeEntry::KINDS.iter().map(section).collect_view()}
                <More count=Signal::derive(move || found.read().len().saturating_sub(MOST_ROWS)) />
                <p class="empty" hidden=move || !found.read().is_empty()>
                    {move || {
                        if !state.findings.has_report.get() {
                            state.absence_of("the types")
                        } else if query.read().is_empty() {
                            "No types yet. Press New type to define the first.".to_owned()
                        } else {
                            "No type matches. Try a shorter word.".to_owned()
                        }
                    }}
                </p>
            </div>
        </main>
    }
}

/// The wanted entries of a tree, with those that they derive from.
fn with_ancestors(tree: &[TypeEntry], is_wanted: impl Fn(&TypeEntry) -> bool) -> Vec<TypeEntry> {
    let mut needed_above = 0;
    let stays = |entry: &&TypeEntry| {
        let stays = is_wanted(entry) || entry.depth < needed_above;
        if stays {
            needed_above = entry.depth;
        }
        stays
    };
    let mut kept: Vec<TypeEntry> = tree.iter().rev().filter(stays).cloned().collect();
    kept.reverse();
    kept
}

fn step(event: KeyboardEvent) {
    let by = match event.key().as_str() {
        "ArrowDown" => 1,
        "ArrowUp" => -1,
        _ => return,
    };
    event.prevent_default();
    page::press_neighbour(".types .item", by);
}

fn row(state: State, entry: Memo<TypeEntry>, selected: Memo<Option<(TypeKind, String)>>) -> AnyView {
    let TypeEntry { kind, name, .. } = entry.get_untracked();
    let key = StoredValue::new((kind, name.clone()));
    let select = move |_| {
        state.select(vec![Subject::Type(kind, key.get_value().1)]);
        state
            .screen
            .right
            .update(|tab| _ = tab.get_or_insert(RightTab::Inspector));
    };
    let content = move || {
        let TypeEntry {
            summary,
            origin,
            is_own,
            uses,
            problem,
            family,
            region,
            ..
        } = entry.get();
        let (icon, colour) = if kind == TypeKind::Node {
            family.sign()
        } else {
            (type_icon(kind), "other")
        };
        let is_elsewhere = region.file != state.entry();
        let problem = problem.map(severity_icon);
        view! {
            <span class=format!("family {colour}")>
                <Glyph icon />
            </span>
            <span class="label" class:foreign=!is_own>
                {name.clone()}
            </span>
            <span class="unseen">":"</span>
            {problem
                .map(|(icon, noun)| {
                    view! {
                        <span class=noun role="img" aria-label=noun>
                            <Glyph icon />
                        </span>
                    }
                })}
            <span class="detail">{summary}</span>
            <span class="tag" hidden=!is_elsewhere>
                {origin}
            </span>
            <span class="uses">{(uses > 0).then(|| counted(uses, "use"))}</span>
        }
    };
    view! {
        <button
            class="item"
            style=("--depth", move || entry.read().depth.to_string())
            aria-current=move || (selected.read().as_ref() == Some(&key.read_value())).to_string()
            on:click=select
        >
            {content}
        </button>
    }
    .into_any()
}
