//! The list of what differs between the project and another version.

use leptos::prelude::*;
use tela_core::diff::{Detail, Difference, Item};

use crate::actions::{self, items, status_icon};
use crate::platform::page;
use crate::state::{ComparedSides, State, use_state};
use crate::widgets::{ActionButton, Glyph, Look, MenuButton, More, Prose, counted};

const MOST_ROWS: usize = 300;
const MOST_DETAILS: usize = 40;

#[component]
pub fn Changes() -> impl IntoView {
    let state = use_state();
    let count = Memo::new(move |_| state.stage.diff.read().differences.len());
    let files = move || {
        let diff = state.stage.diff.read();
        let shown = &diff.differences[..diff.differences.len().min(MOST_ROWS)];
        shown
            .chunk_by(|a, b| a.file() == b.file())
            .map(|differences| file(state, differences))
            .collect_view()
    };
    let others = move || {
        vec![
            items(state, &[&actions::COMPARE_OPENED, &actions::VERSIONS]),
            items(
                state,
                &[
                    &actions::COMPARE_FILES,
                    &actions::COMPARE_FOLDER,
                    &actions::COMPARE_LINK,
                ],
            ),
        ]
    };
    let fault = move || {
        let fault = state.stage.fault.get()?;
        let text = format!(
            "Line {} of the other version of this file: {}.",
            fault.region.start.line, fault.message
        );
        Some(view! {
            <p class="mark error">
                <span>
                    <Prose text />
                </span>
            </p>
        })
    };
    view! {
        <div class="changes scroll" tabindex="-1">
            <section>
                <h2>
                    {move || match count.get() {
                        0 => "No differences".to_owned(),
                        count => counted(count, "difference"),
                    }}
                </h2>
                <Sides />
                <p class="note">"All files count. Formatting, comments and positions do not."</p>
                {fault}
                <MenuButton label="Compare with…" icon=icondata_lu::LuGitCompare groups=others />
                <ActionButton action=&actions::REHEARSE_EDITS look=Look::Labelled />
            </section>
            {files}
            <More count=Signal::derive(move || count.get().saturating_sub(MOST_ROWS)) />
        </div>
    }
}

/// Says which version is the older.
#[component]
fn Sides() -> impl IntoView {
    let stage = use_state().stage;
    let title = move |is_newer: bool| match stage.baseline.read().as_ref() {
        Some(baseline) if stage.is_baseline_newer.get() == is_newer => baseline.title.clone(),
        _ => "this project as it is now".to_owned(),
    };
    view! {
        <div class="sides">
            <dl>
                <dt>"Older"</dt>
                <dd>{move || title(false)}</dd>
                <dt>"Newer"</dt>
                <dd>{move || title(true)}</dd>
            </dl>
            <ActionButton action=&actions::SWAP_COMPARED />
        </div>
    }
}

/// A file that differs only as a whole needs no heading above its one row.
fn file(state: State, differences: &[Difference]) -> impl IntoView + use<> {
    let path = differences
        .first()
        .map(|difference| difference.file().to_owned())
        .unwrap_or_default();
    let has_heading = differences
        .first()
        .is_some_and(|difference| difference.item != Item::File);
    view! {
        <div class="file">
            {has_heading.then(|| view! { <h3 title=path.clone()>{path.clone()}</h3> })}
            <ul aria-label=format!("Differences in {path}")>
                {differences.iter().map(|difference| row(state, difference)).collect_view()}
            </ul>
        </div>
    }
}

fn row(state: State, difference: &Difference) -> impl IntoView + use<> {
    let Difference {
        item,
        name,
        old_name,
        status,
        details,
        ..
    } = difference.clone();
    let stored = StoredValue::new(difference.clone());
    let is_selected = move || {
        let (sides, difference) = (ComparedSides::new(state), stored.read_value());
        let card = sides
            .card(&difference)
            .filter(|_| sides.our_file(&difference) == Some(&state.entry()));
        card.is_some() && card == state.focused().as_deref()
    };
    let (title, kind) = match (&item, old_name) {
        (Item::Header, _) => ("Imports and metadata".to_owned(), ""),
        (_, Some(old_name)) => (format!("{old_name} → {name}"), item.noun()),
        _ if name.is_empty() => ("Substitution mappings".to_owned(), ""),
        _ => (name.clone(), item.noun()),
    };
    let take = move |_| {
        state.take_difference(stored.get_value());
        // The row is about to go, and the keyboard goes on from the top of the list.
        page::focus(".changes");
    };
    let more = details.len().saturating_sub(MOST_DETAILS);
    let detail = |Detail { label, old, new, .. }: Detail| {
        view! {
            <dt>{label}</dt>
            <dd>{old.map(|old| view! { <del>{old}</del> })} {new.map(|new| view! { <ins>{new}</ins> })}</dd>
        }
    };
    view! {
        <li aria-label=format!("{} {} {name}", status.word(), item.noun()).trim_end().to_owned()>
            <button
                class="item"
                aria-current=move || is_selected().to_string()
                on:click=move |_| state.show_difference(&stored.read_value())
            >
                <span class=status.word()>
                    <Glyph icon=status_icon(status) />
                </span>
                <span class="label" title=title.clone()>
                    {title.clone()}
                </span>
                <span class="detail">{kind}</span>
            </button>
            <button class="button outlined take" title="Make this as the other version has it" hidden=move || state.is_read_only() on:click=take>
                "Take this"
            </button>
            <dl>{details.into_iter().take(MOST_DETAILS).map(detail).collect_view()}</dl>
            <More count=more />
        </li>
    }
}
