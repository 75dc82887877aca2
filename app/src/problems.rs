//! The problem list, whose rows lead to the node, the field and the text at fault.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::Problem;
use tela_core::{Missing, Severity};

use crate::actions;
use crate::platform::files::file_name;
use crate::state::{Mode, RightTab, State, address, use_state};
use crate::widgets::{ActionButton, FetchButton, Glyph, Look, Prose, counted, severity_icon};

const MOST_ROWS: usize = 300;

#[component]
pub fn Problems() -> impl IntoView {
    let state = use_state();
    let (problems, is_open) = (state.findings.problems, state.screen.shows_problems);
    let tally = move |severity: Severity| {
        let count = problems.read().iter().filter(|problem| problem.severity == severity).count();
        let (icon, noun) = severity_icon(severity);
        (count > 0).then(|| {
            view! {
                <span class=format!("tally {noun}")>
                    <Glyph icon />
                    {counted(count, noun)}
                </span>
            }
        })
    };
    let rows = move || {
        let mut rows = problems.get();
        rows.sort_by_key(|problem| problem.severity != Severity::Error);
        rows.truncate(MOST_ROWS);
        rows
    };
    let has_none = move || problems.read().is_empty();
    let hidden = move || problems.read().len().checked_sub(MOST_ROWS).filter(|&count| count > 0);
    view! {
        <header>
            <button
                class="summary"
                aria-expanded=move || is_open.get().to_string()
                disabled=has_none
                on:click=move |_| is_open.update(|is_open| *is_open ^= true)
            >
                {move || {
                    has_none()
                        .then(|| {
                            view! {
                                <span class="tally fine">
                                    <Glyph icon=lucide::LuCircleCheck />
                                    "No problems"
                                </span>
                            }
                        })
                }}
                {move || tally(Severity::Error)}
                {move || tally(Severity::Warning)}
                <span class="fold">
                    <Glyph icon=lucide::LuChevronDown />
                </span>
            </button>
            <label class="strict" title="Also report what is valid but poor style">
                "Strict"
                <input
                    type="checkbox"
                    role="switch"
                    prop:checked=move || state.design().read().is_strict
                    on:change=move |_| state.toggle_strict()
                />
            </label>
        </header>
        <ul class="scroll" hidden=move || has_none() || !is_open.get()>
            <For each=rows key=Problem::clone children=move |problem| row(state, problem) />
            {move || {
                hidden()
                    .map(|count| {
                        view! {
                            <li class="empty">{format!("And {count} more, which will show as these are mended.")}</li>
                        }
                    })
            }}
        </ul>
    }
}

fn row(state: State, problem: Problem) -> impl IntoView {
    let Problem { rule, severity, region, message, help, fix, subject, .. } = problem.clone();
    let (icon, noun) = severity_icon(severity);
    let file = file_name(&region.file);
    let subject = subject.filter(|_| region.file == untrack(|| state.entry()));
    let fix = fix.filter(|_| !untrack(|| state.is_read_only())).map(|fix| {
        let title = fix.title.clone();
        view! {
            <button class="button" on:click=move |_| state.fix(fix.clone(), subject.clone())>
                <Glyph icon=lucide::LuSparkles />
                <span class="label">
                    <Prose text=title />
                </span>
            </button>
        }
    });
    let supply = (rule == "missing-import").then(|| {
        let message = message.clone();
        let is_named = move |own: &&Missing| match own {
            Missing::Url(url) => message.contains(&format!("`{url}`")),
            Missing::File(path) => message.contains(&format!("{}`", file_name(path))),
            _ => false,
        };
        view! {
            {move || {
                state
                    .findings
                    .missing
                    .read()
                    .iter()
                    .find(is_named.clone())
                    .and_then(address)
                    .map(|address| view! { <FetchButton address /> })
            }}
            <ActionButton action=&actions::SUPPLY_FILES look=Look::Labelled />
            <ActionButton action=&actions::SUPPLY_FOLDER look=Look::Labelled />
        }
    });
    view! {
        <li data-rule=rule.clone() data-severity=noun>
            <button
                class="problem"
                title=format!("{}: {rule}", region.file)
                on:click=move |_| go_to(state, problem.clone())
            >
                <span class=noun role="img" aria-label=noun>
                    <Glyph icon />
                </span>
                <span class="place">{format!("{file}:{}", region.start.line)}</span>
                <span class="message">
                    <Prose text=message />
                    {help
                        .map(|help| {
                            view! {
                                " "
                                <span class="help">
                                    <Prose text=help />
                                </span>
                            }
                        })}
                </span>
            </button>
            {fix}
            {supply}
        </li>
    }
}

/// Opens the problem's file, and shows it in the inspector if a field there is marked with it, or else in the text.
fn go_to(state: State, Problem { region, subject, message, .. }: Problem) {
    state.set_mode(Mode::Design);
    state.open_file(region.file.clone());
    state.when_settled(async move {
        let screen = state.screen;
        if let Some(subject) = subject {
            state.reveal(subject);
            if screen.right.get_untracked() != Some(RightTab::Yaml) && state.form_shows(&message).await {
                screen.right.set(Some(RightTab::Inspector));
                return screen.sought_field.set(Some(message));
            }
        }
        screen.show(RightTab::Yaml);
        screen.sought_text.set(Some(region));
    });
}
