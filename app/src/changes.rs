//! The list of what differs from another version.

use leptos::prelude::*;
use tela_core::Subject;
use tela_core::diff::{Detail, Difference};

use crate::actions::{self, items, status_icon};
use crate::state::{State, use_state};
use crate::widgets::{ActionButton, Glyph, Look, MenuButton, More, Prose, counted};

const MOST_ROWS: usize = 300;
const MOST_DETAILS: usize = 40;

#[component]
pub fn Changes() -> impl IntoView {
    let state = use_state();
    let count = Memo::new(move |_| state.stage.diff.read().differences.len());
    let rows =
        move || state.stage.diff.read().differences.iter().take(MOST_ROWS).map(|own| row(state, own)).collect_view();
    let others = move || {
        vec![
            items(state, &[&actions::COMPARE_OPENED, &actions::VERSIONS]),
            items(state, &[&actions::COMPARE_FILES, &actions::COMPARE_FOLDER, &actions::COMPARE_LINK]),
        ]
    };
    view! {
        <div class="changes scroll">
            <section>
                <h2>
                    {move || {
                        if state.stage.fault.read().is_some() {
                            "Nothing to compare with".to_owned()
                        } else if count.get() == 0 {
                            "No differences".to_owned()
                        } else {
                            counted(count.get(), "difference")
                        }
                    }}
                </h2>
                <p class="note">
                    "Compared with " {move || state.stage.baseline.get().map(|own| own.title)}
                    ". Formatting and comments do not count."
                </p>
                {move || {
                    state
                        .stage
                        .fault
                        .get()
                        .map(|fault| {
                            view! {
                                <p class="mark error">
                                    <span>
                                        <Prose text=format!(
                                            "Line {} of that version: {}.",
                                            fault.region.start.line,
                                            fault.message,
                                        ) />
                                    </span>
                                </p>
                            }
                        })
                }}
                <MenuButton label="Compare with…" icon=icondata_lu::LuGitCompare groups=others />
                <ActionButton action=&actions::REHEARSE_EDITS look=Look::Labelled />
            </section>
            <ul aria-label="Differences">{rows}</ul>
            <More count=Signal::derive(move || count.get().saturating_sub(MOST_ROWS)) />
        </div>
    }
}

fn row(state: State, difference: &Difference) -> impl IntoView + use<> {
    let Difference { kind, name, status, details, outermost, .. } = difference.clone();
    let node = StoredValue::new(outermost);
    let more = details.len().saturating_sub(MOST_DETAILS);
    let detail = |Detail { label, old, new, .. }: Detail| {
        view! {
            <dt>{label}</dt>
            <dd>{old.map(|old| view! { <del>{old}</del> })} {new.map(|new| view! { <ins>{new}</ins> })}</dd>
        }
    };
    view! {
        <li aria-label=format!("{} {kind} {name}", status.word())>
            <button
                class="item"
                aria-current=move || (node.read_value().is_some() && state.focused() == node.get_value()).to_string()
                on:click=move |_| node.get_value().into_iter().for_each(|node| state.reveal(Subject::Node(node)))
            >
                <span class=status.word()>
                    <Glyph icon=status_icon(status) />
                </span>
                <span class="label" title=name.clone()>
                    {name.clone()}
                </span>
                <span class="detail">{kind.clone()}</span>
            </button>
            <dl>{details.into_iter().take(MOST_DETAILS).map(detail).collect_view()}</dl>
            <More count=more />
        </li>
    }
}
