//! The problem list, in groups of one rule and one file.

mod dialect;
mod groups;
mod row;
mod summary;
mod unsent;

use groups::{Group, GroupKey};
use icondata_lu as lucide;
use leptos::prelude::*;
use row::{row, turn_off_button};
use summary::Summary;
use tela_core::Edit;
use tela_core::view::Problem;

use crate::platform::files::file_name;
use crate::state::{State, use_state};
use crate::widgets::{Glyph, Look, counted, keyed, severity_icon};

const MOST_GROUPS: usize = 100;
const MOST_ROWS: usize = 300;
/// A group of more rows than this starts folded.
const FEW_ROWS: usize = 5;
const FOLDED_ROWS: usize = 2;

#[component]
pub fn Problems() -> impl IntoView {
    let state = use_state();
    let groups = Memo::new(move |_| groups::of(&state.findings.problems.read()));
    let shown = move || Vec::from_iter(groups.read().iter().take(MOST_GROUPS).cloned());
    let hidden = move || {
        groups
            .read()
            .iter()
            .skip(MOST_GROUPS)
            .map(|group| group.problems.len())
            .sum::<usize>()
    };
    view! {
        <Summary />
        <ul class="scroll" hidden=move || groups.read().is_empty() || !state.screen.shows_problems.get()>
            {keyed(shown, |group| group.key.clone(), move |group| group_view(state, group))}
            {move || more(hidden())}
        </ul>
    }
}

fn more(count: usize) -> Option<impl IntoView> {
    (count > 0)
        .then(|| view! { <li class="empty">{format!("And {count} more, which will show as these are mended.")}</li> })
}

/// A problem that is alone in its group needs no heading.
fn group_view(state: State, group: Memo<Group>) -> AnyView {
    let count = Memo::new(move |_| group.read().problems.len());
    let is_alone = Memo::new(move |_| count.get() == 1);
    let is_unfolded = RwSignal::new(false);
    let is_long = move || count.get() > FEW_ROWS;
    // Many warnings do not fold a few errors away.
    let folded_rows = move || match group.read().error_count() {
        errors @ FOLDED_ROWS..=FEW_ROWS => errors,
        _ => FOLDED_ROWS,
    };
    let limit = move || {
        if is_long() && !is_unfolded.get() {
            folded_rows()
        } else {
            MOST_ROWS
        }
    };
    let rows = move || Vec::from_iter(group.read().problems.iter().take(limit()).cloned());
    let fold_label = move || match is_unfolded.get() {
        true => "Show fewer".to_owned(),
        false => format!("Show {} more", count.get().saturating_sub(folded_rows())),
    };
    view! {
        <li class="problem-group" class:headed=move || !is_alone.get()>
            <Show when=move || !is_alone.get()>{heading(state, group)}</Show>
            <ul>
                <For each=rows key=Problem::clone children=move |problem| row(state, problem, is_alone) />
                {move || more(if is_unfolded.get() { count.get().saturating_sub(MOST_ROWS) } else { 0 })}
            </ul>
            <Show when=is_long>
                <button
                    class="link unfold"
                    aria-expanded=move || is_unfolded.get().to_string()
                    on:click=move |_| is_unfolded.update(|is_unfolded| *is_unfolded ^= true)
                >
                    {fold_label}
                </button>
            </Show>
        </li>
    }
    .into_any()
}

fn heading(state: State, group: Memo<Group>) -> impl IntoView {
    let GroupKey { rule, file } = group.read_untracked().key.clone();
    let icon = move || {
        let (icon, noun) = severity_icon(group.read().severity());
        view! {
            <span class=noun>
                <Glyph icon />
            </span>
        }
    };
    let can_fix = move || !state.is_read_only() && group.read().problems.iter().any(|problem| problem.fix.is_some());
    let can_turn_off =
        move || !state.is_read_only() && group.read().problems.iter().all(|problem| problem.can_turn_off);
    let fix_all = move |_| {
        let GroupKey { rule, file } = group.read_untracked().key.clone();
        state.edit(Edit::FixAll { rule, file });
    };
    let turned_off = rule.clone();
    view! {
        <div class="heading" role="group" aria-label=format!("{rule} in {file}")>
            {icon}
            <span class="rule">{rule.clone()}</span>
            <span class="label" title=file.clone()>
                {
                    let name = file_name(&file).to_owned();
                    move || format!("{} in {name}", counted(group.read().problems.len(), "problem"))
                }
            </span>
            <Show when=can_fix>
                <button class="button" on:click=fix_all>
                    <Glyph icon=lucide::LuSparkles />
                    <span class="label">"Fix all"</span>
                </button>
            </Show>
            <Show when=can_turn_off>{turn_off_button(state, turned_off.clone(), Look::Labelled)}</Show>
        </div>
    }
}
