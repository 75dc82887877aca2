//! Lists the problems, in groups of one rule and one file.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Edit;
use tela_core::view::Problem;

use super::groups::{self, Group, GroupKey};
use super::row::Rows;
use crate::actions::{Actions, ButtonKind};
use crate::services::editor::Editor;
use crate::services::importer::Importer;
use crate::services::locator::Locator;
use crate::services::project_files::ProjectFiles;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::widgets::{Glyph, keyed, severity_glyph};
use crate::wording::{counted, file_name};

const MAX_GROUPS: usize = 100;
const MAX_ROWS_IN_GROUP: usize = 300;

#[component]
pub fn ProblemList(
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    locator: &'static Locator,
    editor: &'static Editor,
    project_files: &'static ProjectFiles,
    importer: &'static Importer,
    actions: Actions,
    is_expanded: RwSignal<bool>,
) -> impl IntoView {
    let rows = Rows {
        document,
        locator,
        editor,
        project_files,
        importer,
        actions,
    };
    let groups = Memo::new(move |_| groups::of(&findings.problems()));
    let shown = move || groups.read().iter().take(MAX_GROUPS).cloned().collect();
    let omitted_count = move || {
        groups
            .read()
            .iter()
            .skip(MAX_GROUPS)
            .map(|group| group.problems.len())
            .sum()
    };
    view! {
        <ul class="scroll" hidden=move || groups.read().is_empty() || !is_expanded.get()>
            {keyed(shown, |group| group.key.clone(), move |group| group_view(rows, group))}
            {move || omitted_note(omitted_count())}
        </ul>
    }
}

fn omitted_note(count: usize) -> Option<impl IntoView> {
    let text = format!("And {count} more, which will show as these are fixed.");
    (count > 0).then(|| view! { <li class="empty">{text}</li> })
}

/// A problem that is alone in its group has no heading.
fn group_view(rows: Rows, group: Memo<Group>) -> AnyView {
    let count = Memo::new(move |_| group.read().problems.len());
    let folded_count = Memo::new(move |_| group.read().folded_count());
    let is_alone = Memo::new(move |_| count.get() == 1);
    let is_unfolded = RwSignal::new(false);

    let shown = move || {
        let limit = if is_unfolded.get() {
            MAX_ROWS_IN_GROUP
        } else {
            folded_count.get()
        };
        group
            .read()
            .problems
            .iter()
            .take(limit)
            .cloned()
            .collect::<Vec<Problem>>()
    };
    let can_unfold = move || folded_count.get() < count.get();
    let toggle_label = move || {
        if is_unfolded.get() {
            "Show fewer".to_owned()
        } else {
            format!("Show {} more", count.get() - folded_count.get())
        }
    };
    view! {
        <li class="problem-group" class:headed=move || !is_alone.get()>
            <Show when=move || !is_alone.get()>{heading(rows, group)}</Show>
            <ul>
                <For each=shown key=Problem::clone children=move |problem| rows.row(problem, is_alone) />
                {move || is_unfolded.get().then(|| omitted_note(count.get().saturating_sub(MAX_ROWS_IN_GROUP)))}
            </ul>
            <Show when=can_unfold>
                <button
                    class="link unfold"
                    aria-expanded=move || is_unfolded.get().to_string()
                    on:click=move |_| is_unfolded.set(!is_unfolded.get())
                >
                    {toggle_label}
                </button>
            </Show>
        </li>
    }
    .into_any()
}

fn heading(rows: Rows, group: Memo<Group>) -> impl IntoView {
    let GroupKey { rule, file } = group.read_untracked().key.clone();
    let name = file_name(&file).to_owned();
    let label = move || format!("{} in {name}", counted(group.read().problems.len(), "problem"));

    let can_edit = move || !rows.document.is_read_only();
    let can_fix = move || can_edit() && group.read().problems.iter().any(|problem| problem.fix.is_some());
    let can_turn_off = move || can_edit() && group.read().problems.iter().all(|problem| problem.can_turn_off);
    let fix_all = move |_| {
        let GroupKey { rule, file } = group.read_untracked().key.clone();
        rows.editor.edit(Edit::FixAll { rule, file });
    };
    view! {
        <div class="heading" role="group" aria-label=format!("{rule} in {file}")>
            {move || severity_glyph(group.read().severity())}
            <span class="rule">{rule.clone()}</span>
            <span class="label" title=file.clone()>
                {label}
            </span>
            <Show when=can_fix>
                <button class="button" on:click=fix_all>
                    <Glyph icon=lucide::LuSparkles />
                    <span class="label">"Fix all"</span>
                </button>
            </Show>
            <Show when=can_turn_off>
                {rows.turn_off_button(group.read_untracked().key.rule.clone(), ButtonKind::Labelled)}
            </Show>
        </div>
    }
}
