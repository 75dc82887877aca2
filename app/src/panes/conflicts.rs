//! The conflicts that a merge has left, which take the place of the canvas until each has been decided.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::{Conflict, ConflictSide, Resolution};

use crate::actions;
use crate::platform::page;
use crate::state::{ConflictedFile, State, use_state};
use crate::widgets::{ActionButton, Glyph, Look, More, counted};

const MOST_FILES: usize = 50;
const MOST_IN_FILE: usize = 100;
const MOST_LINES: usize = 400;

#[component]
pub fn Conflicts() -> impl IntoView {
    let state = use_state();
    let files = state.conflicts.files;
    // The button that was pressed has gone with its conflict.
    Effect::new(move |has_run: Option<()>| {
        files.track();
        if has_run.is_some() {
            request_animation_frame(|| page::focus("body:not(:has(:focus)) .conflicts > .scroll"));
        }
    });
    view! {
        <main class="conflicts" aria-label="Conflicts">
            <header>
                <Glyph icon=lucide::LuGitMerge />
                <h2>{move || counted(state.conflicts.count(), "conflict")}</h2>
                <span class="detail">"Two versions changed the same thing. Choose what to keep."</span>
                <ActionButton action=&actions::SHOW_YAML look=Look::Labelled />
                <Show when=move || !state.is_open_file_conflicted()>
                    <button class="button" on:click=move |_| state.show_conflicts(false)>
                        "Back to the canvas"
                    </button>
                </Show>
            </header>
            <div class="scroll" tabindex="0">
                {move || files.read().iter().take(MOST_FILES).map(|file| file_section(state, file)).collect_view()}
                <More count=Signal::derive(move || files.read().len().saturating_sub(MOST_FILES)) />
            </div>
        </main>
    }
}

fn file_section(state: State, file: &ConflictedFile) -> AnyView {
    let button = |label: &'static str, position: Option<usize>, resolution: Resolution| {
        let file = file.clone();
        let resolve = move |_| state.resolve(file.clone(), position, resolution);
        view! {
            <button class="button" class:outlined=position.is_some() disabled=state.is_embedded on:click=resolve>
                {label}
            </button>
        }
        .into_any()
    };
    let card = |(position, conflict): (usize, &Conflict)| {
        let Conflict {
            line,
            headings,
            ours,
            theirs,
            base,
            ..
        } = conflict;
        let indent = common_indent([&ours.text, &theirs.text].into_iter().chain(base));
        let choice = |title: &'static str, side: &ConflictSide, button: AnyView| {
            let label = Some(side.label.clone()).filter(|label| !label.eq_ignore_ascii_case(title));
            view! {
                <div role="group" aria-label=title>
                    <header>
                        <h4>{title}</h4>
                        <span class="detail">{label}</span>
                        {button}
                    </header>
                    {lines(&side.text, indent)}
                </div>
            }
        };
        let before = base
            .as_ref()
            .map(|base| view! { <details><summary>"Before either change"</summary>{lines(base, indent)}</details> });
        view! {
            <li>
                <header>
                    <span class="detail">{format!("Line {line}")}</span>
                    <span class="label">{headings.join(" › ")}</span>
                    {can_keep_both(conflict).then(|| button("Keep both", Some(position), Resolution::Both))}
                </header>
                <div class="sides">
                    {choice("Ours", ours, button("Keep ours", Some(position), Resolution::Ours))}
                    {choice("Theirs", theirs, button("Take theirs", Some(position), Resolution::Theirs))}
                </div>
                {before}
            </li>
        }
        .into_any()
    };
    let for_all = (file.conflicts.len() > 1).then(|| {
        [
            button("Keep all of ours", None, Resolution::Ours),
            button("Take all of theirs", None, Resolution::Theirs),
        ]
    });
    view! {
        <section aria-label=file.path.clone()>
            <header>
                <h3>{file.path.clone()}</h3>
                {for_all}
            </header>
            <ul>{file.conflicts.iter().enumerate().take(MOST_IN_FILE).map(card).collect_view()}</ul>
            <More count=file.conflicts.len().saturating_sub(MOST_IN_FILE) />
        </section>
    }
    .into_any()
}

/// Two sides that start with the same key would have it twice.
fn can_keep_both(conflict: &Conflict) -> bool {
    fn first_key(side: &ConflictSide) -> Option<&str> {
        side.text
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with('#'))?
            .split(':')
            .next()
    }
    first_key(&conflict.ours)
        .zip(first_key(&conflict.theirs))
        .is_some_and(|(ours, theirs)| ours != theirs)
}

fn common_indent<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    let lines = texts
        .flat_map(|text| text.lines())
        .filter(|line| !line.trim().is_empty());
    lines
        .map(|line| line.len() - line.trim_start_matches(' ').len())
        .min()
        .unwrap_or_default()
}

fn lines(text: &str, indent: usize) -> AnyView {
    if text.trim().is_empty() {
        return view! { <p class="nothing">"Nothing: this version does not have these lines."</p> }.into_any();
    }
    let all = Vec::from_iter(
        text.trim_matches(['\r', '\n'])
            .lines()
            .map(|line| line.get(indent..).unwrap_or_default()),
    );
    let shown = all[..all.len().min(MOST_LINES)].join("\n");
    view! {
        <pre tabindex="0">{shown}</pre>
        <More count=all.len().saturating_sub(MOST_LINES) />
    }
    .into_any()
}
