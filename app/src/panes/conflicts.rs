//! Lists the conflicts that a merge has left. The list takes the place of the canvas until each has been resolved.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::{Conflict, ConflictResolution, ConflictSide};

use crate::actions::{Action, Actions};
use crate::platform::focus;
use crate::services::conflict_resolver::ConflictResolver;
use crate::stores::conflicts::{ConflictStore, ConflictedFile};
use crate::widgets::{Glyph, More};
use crate::wording::counted;

const MAX_FILES: usize = 50;
const MAX_CONFLICTS_IN_FILE: usize = 100;
const MAX_LINES: usize = 400;

#[component]
pub fn Conflicts(
    conflicts: &'static ConflictStore,
    resolver: &'static ConflictResolver,
    actions: Actions,
    is_embedded: bool,
) -> impl IntoView {
    // The button that had the focus is removed together with its conflict.
    Effect::watch(
        move || drop(conflicts.files()),
        |(), _, _| request_animation_frame(|| focus::move_to("body:not(:has(:focus)) .conflicts > .scroll")),
        false,
    );
    let sections = move || {
        let section = |file| {
            FileSection {
                file,
                resolver,
                is_embedded,
            }
            .view()
        };
        conflicts.files().iter().take(MAX_FILES).map(section).collect_view()
    };
    view! {
        <main class="conflicts" aria-label="Conflicts">
            <header>
                <Glyph icon=lucide::LuGitMerge />
                <h2>{move || counted(conflicts.count(), "conflict")}</h2>
                <span class="detail">"Two versions changed the same thing. Choose what to keep."</span>
                {actions.button(Action::ShowYaml)}
                <Show when=move || !conflicts.is_open_file_conflicted()>
                    <button class="button" on:click=move |_| conflicts.hide_list()>
                        "Back to the canvas"
                    </button>
                </Show>
            </header>
            <div class="scroll" tabindex="0">
                {sections}
                <More count=Signal::derive(move || conflicts.files().len().saturating_sub(MAX_FILES)) />
            </div>
        </main>
    }
}

/// Draws the conflicts of one file.
struct FileSection<'a> {
    file: &'a ConflictedFile,
    resolver: &'static ConflictResolver,
    is_embedded: bool,
}

impl FileSection<'_> {
    fn view(&self) -> AnyView {
        let ConflictedFile { path, conflicts, .. } = self.file;
        let buttons_for_all = (conflicts.len() > 1).then(|| {
            [
                self.button("Keep all of ours", None, ConflictResolution::Ours),
                self.button("Take all of theirs", None, ConflictResolution::Theirs),
            ]
        });
        let shown = conflicts.iter().take(MAX_CONFLICTS_IN_FILE).enumerate();
        view! {
            <section aria-label=path.clone()>
                <header>
                    <h3>{path.clone()}</h3>
                    {buttons_for_all}
                </header>
                <ul>{shown.map(|(index, conflict)| self.conflict(index, conflict)).collect_view()}</ul>
                <More count=conflicts.len().saturating_sub(MAX_CONFLICTS_IN_FILE) />
            </section>
        }
        .into_any()
    }

    fn conflict(&self, index: usize, conflict: &Conflict) -> AnyView {
        let Conflict {
            line,
            headings,
            ours,
            theirs,
            base,
            ..
        } = conflict;
        let indent = common_indent([&ours.text, &theirs.text].into_iter().chain(base));
        let button = |label, resolution| self.button(label, Some(index), resolution);
        let base = base.as_ref().map(|base| {
            view! {
                <details>
                    <summary>"Before either change"</summary>
                    {code_block(base, indent)}
                </details>
            }
        });
        view! {
            <li>
                <header>
                    <span class="detail">{format!("Line {line}")}</span>
                    <span class="label">{headings.join(" › ")}</span>
                    {can_keep_both(conflict).then(|| button("Keep both", ConflictResolution::Both))}
                </header>
                <div class="sides">
                    {side_view("Ours", ours, indent, button("Keep ours", ConflictResolution::Ours))}
                    {side_view("Theirs", theirs, indent, button("Take theirs", ConflictResolution::Theirs))}
                </div>
                {base}
            </li>
        }
        .into_any()
    }

    /// A button that resolves the conflict at an index, or with `None` all conflicts of the file.
    fn button(&self, label: &'static str, index: Option<usize>, resolution: ConflictResolution) -> AnyView {
        let (file, resolver) = (self.file.clone(), self.resolver);
        let resolve = move |_| resolver.resolve(file.clone(), index, resolution);
        view! {
            <button class="button" class:outlined=index.is_some() disabled=self.is_embedded on:click=resolve>
                {label}
            </button>
        }
        .into_any()
    }
}

fn side_view(title: &'static str, side: &ConflictSide, indent: usize, button: AnyView) -> impl IntoView + use<> {
    let marker_label = Some(side.label.clone()).filter(|label| !label.eq_ignore_ascii_case(title));
    view! {
        <div role="group" aria-label=title>
            <header>
                <h4>{title}</h4>
                <span class="detail">{marker_label}</span>
                {button}
            </header>
            {code_block(&side.text, indent)}
        </div>
    }
}

/// If both sides start with the same key, keeping both would give a map that key twice.
fn can_keep_both(conflict: &Conflict) -> bool {
    let keys = first_key(&conflict.ours.text).zip(first_key(&conflict.theirs.text));
    keys.is_some_and(|(ours, theirs)| ours != theirs)
}

fn first_key(text: &str) -> Option<&str> {
    let first_line = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))?;
    first_line.split(':').next()
}

/// The number of spaces that all lines of some texts start with.
fn common_indent<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    let lines = texts
        .flat_map(|text| text.lines())
        .filter(|line| !line.trim().is_empty());
    let indents = lines.map(|line| line.len() - line.trim_start_matches(' ').len());
    indents.min().unwrap_or_default()
}

/// Shows a text without the first `indent` bytes of each line.
fn code_block(text: &str, indent: usize) -> AnyView {
    if text.trim().is_empty() {
        return view! { <p class="nothing">"Nothing: this version does not have these lines."</p> }.into_any();
    }
    let lines = text.trim_matches(['\r', '\n']).lines();
    let lines: Vec<&str> = lines.map(|line| line.get(indent..).unwrap_or_default()).collect();
    view! {
        <pre tabindex="0">{lines[..lines.len().min(MAX_LINES)].join("\n")}</pre>
        <More count=lines.len().saturating_sub(MAX_LINES) />
    }
    .into_any()
}
