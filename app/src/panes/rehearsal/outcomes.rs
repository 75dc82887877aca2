//! Lets the user choose a scenario, and shows the outcome of each node and its causes.

use leptos::prelude::*;
use tela_core::rehearsal::{NodeOutcome, Outcome, Rehearsal};

use super::scenario::{advice, scenario_select};
use crate::actions::{Action, Actions, ButtonKind, MarkButtons};
use crate::icons::outcome_icon;
use crate::services::mode_switcher::ModeSwitcher;
use crate::services::revealer::Revealer;
use crate::stores::comparison::ComparisonStore;
use crate::stores::findings::FindingStore;
use crate::stores::rehearsal::RehearsalStore;
use crate::stores::selection::SelectionStore;
use crate::widgets::{Glyph, More, Prose, Warning, keyed};

const MAX_ROWS: usize = 300;
const MAX_CAUSES: usize = 30;
const MAX_CYCLES: usize = 5;
const MAX_NOTES: usize = 3;

const OUTCOMES_WORST_FIRST: [Outcome; 6] = [
    Outcome::Failed,
    Outcome::Skipped,
    Outcome::Removed,
    Outcome::Applied,
    Outcome::Refreshed,
    Outcome::Unchanged,
];

#[component]
pub fn Outcomes(
    findings: &'static FindingStore,
    selection: &'static SelectionStore,
    rehearsal: &'static RehearsalStore,
    comparison: &'static ComparisonStore,
    mode_switcher: &'static ModeSwitcher,
    revealer: &'static Revealer,
    actions: Actions,
) -> impl IntoView {
    let warnings = move || {
        warnings(&rehearsal.result())
            .map(|text| view! { <Warning text /> })
            .collect_view()
    };
    let rows = keyed(
        move || listed_outcomes(&rehearsal.result()),
        |node| node.name.clone(),
        move |node| row(node, rehearsal, selection, revealer),
    );
    view! {
        <div class="outcomes scroll">
            <section>
                <div class="choice">{scenario_select(findings, rehearsal, mode_switcher)}</div>
                <p class="note">{move || advice(rehearsal.choice(), comparison)}</p>
                <p class="tallies" role="status">
                    {OUTCOMES_WORST_FIRST.map(|outcome| move || outcome_count(rehearsal, outcome))}
                </p>
                {warnings}
                <Show when=move || actions.is_enabled(Action::ClearMarks)>{actions.button(Action::ClearMarks)}</Show>
            </section>
            {causes_of_selection(rehearsal, selection, actions)}
            <section aria-label="All outcomes">
                {rows}
                <More count=Signal::derive(move || rehearsal.result().node_outcomes.len().saturating_sub(MAX_ROWS)) />
            </section>
        </div>
    }
}

/// A step of a workflow is "done", whereas a node is "applied".
fn outcome_word(rehearsal: &RehearsalStore, outcome: Outcome) -> &'static str {
    if outcome == Outcome::Applied && rehearsal.shows_workflow() {
        "done"
    } else {
        outcome.word()
    }
}

fn outcome_glyph(outcome: Outcome) -> impl IntoView {
    view! {
        <span class=outcome.word()>
            <Glyph icon=outcome_icon(outcome) />
        </span>
    }
}

/// "3 failed" with its icon, or nothing if no node has that outcome.
fn outcome_count(rehearsal: &'static RehearsalStore, outcome: Outcome) -> Option<impl IntoView> {
    let count = rehearsal
        .result()
        .node_outcomes
        .iter()
        .filter(|node| node.outcome == outcome)
        .count();
    (count > 0).then(|| {
        view! {
            <span class=outcome.word()>
                <Glyph icon=outcome_icon(outcome) />
                {format!("{count} {}", outcome_word(rehearsal, outcome))}
            </span>
        }
    })
}

fn warnings(result: &Rehearsal) -> impl Iterator<Item = String> {
    let cycles = result.cycles.iter().take(MAX_CYCLES).map(|nodes| {
        let first = nodes.first().map_or("", String::as_str);
        format!("A cycle: `{}` → `{first}`.", nodes.join("` → `"))
    });
    let notes = result.notes.iter().take(MAX_NOTES);
    cycles.chain(notes.map(|note| format!("Rehearsed without its parts: {note}.")))
}

/// If there are too many nodes to list, those with the worst outcomes are listed.
fn listed_outcomes(result: &Rehearsal) -> Vec<NodeOutcome> {
    let mut nodes = result.node_outcomes.clone();
    if nodes.len() > MAX_ROWS {
        nodes.sort_by_cached_key(|node| OUTCOMES_WORST_FIRST.iter().position(|&outcome| outcome == node.outcome));
        nodes.truncate(MAX_ROWS);
    }
    nodes
}

/// The marks of the selected node, and the chain of causes of its outcome.
fn causes_of_selection(
    rehearsal: &'static RehearsalStore,
    selection: &'static SelectionStore,
    actions: Actions,
) -> impl IntoView {
    let causes: Memo<Vec<NodeOutcome>> = Memo::new(move |_| match selection.single_card() {
        Some(name) => rehearsal.result().causes(&name).into_iter().cloned().collect(),
        None => Vec::new(),
    });
    let cause_row = move |NodeOutcome {
                              name, outcome, reason, ..
                          }: NodeOutcome| {
        let verb = match outcome {
            Outcome::Failed => "fails".to_owned(),
            _ => format!("is {}", outcome_word(rehearsal, outcome)),
        };
        view! {
            <li>
                {outcome_glyph(outcome)}
                <p>
                    <Prose text=format!("`{name}` {verb}, because {reason}.") />
                </p>
            </li>
        }
    };
    view! {
        <Show when=move || !causes.read().is_empty()>
            <section class="why" aria-label="Why">
                <h2>{move || selection.single_card()}</h2>
                <MarkButtons actions kind=ButtonKind::Labelled />
                <h3>"Why?"</h3>
                <ol>{move || causes.get().into_iter().take(MAX_CAUSES).map(cause_row).collect_view()}</ol>
                <More count=Signal::derive(move || causes.read().len().saturating_sub(MAX_CAUSES)) />
            </section>
        </Show>
    }
}

fn row(
    node: Memo<NodeOutcome>,
    rehearsal: &'static RehearsalStore,
    selection: &'static SelectionStore,
    revealer: &'static Revealer,
) -> AnyView {
    let name = StoredValue::new(node.read_untracked().name.clone());
    let detail = move || {
        let NodeOutcome { outcome, change, .. } = node.get();
        let word = outcome_word(rehearsal, outcome);
        match change.map(|change| change.word()) {
            Some(change) if change != outcome.word() => format!("{change}, {word}"),
            _ => word.to_owned(),
        }
    };
    view! {
        <button
            class="item"
            class:part=move || node.read().abstract_node.is_some()
            aria-current=move || (selection.single_card() == Some(name.get_value())).to_string()
            on:click=move |_| revealer.reveal_card(&name.get_value())
        >
            {move || outcome_glyph(node.read().outcome)}
            <span class="label">{name.get_value()}</span>
            <span class="detail">{detail}</span>
        </button>
    }
    .into_any()
}
