//! The choice of a scenario, the outcome of each node, and why.

use leptos::prelude::*;
use tela_core::Subject;
use tela_core::rehearsal::{Course, NodeOutcome, Outcome};

use crate::actions::{self, outcome_icon};
use crate::state::{State, use_state};
use crate::widgets::{ActionButton, Glyph, Look, MarkButtons, More, Prose, keyed, select};

const MOST_ROWS: usize = 300;
const MOST_CAUSES: usize = 30;
/// The gravest first.
const OUTCOMES: [Outcome; 6] = [
    Outcome::Failed,
    Outcome::Skipped,
    Outcome::Removed,
    Outcome::Applied,
    Outcome::Refreshed,
    Outcome::Unchanged,
];

#[component]
pub fn Outcomes() -> impl IntoView {
    let state = use_state();
    let rehearsal = state.stage.rehearsal;
    let tally = move |outcome: Outcome| {
        move || {
            let count = rehearsal
                .read()
                .node_outcomes
                .iter()
                .filter(|node_outcome| node_outcome.outcome == outcome)
                .count();
            (count > 0).then(|| {
                view! {
                    <span class=outcome.word()>
                        <Glyph icon=outcome_icon(outcome) />
                        {format!("{count} {}", word(state, outcome))}
                    </span>
                }
            })
        }
    };
    let warnings = move || {
        let rehearsal = rehearsal.read();
        let cycle = |way: &Vec<String>| {
            format!(
                "A cycle: `{}` → `{}`.",
                way.join("` → `"),
                way.first().map_or("", String::as_str)
            )
        };
        let notes = rehearsal
            .notes
            .iter()
            .take(3)
            .map(|note| format!("Rehearsed without its parts: {note}."));
        let row = |text: String| {
            view! {
                <p class="mark warning">
                    <Glyph icon=icondata_lu::LuTriangleAlert />
                    <span>
                        <Prose text />
                    </span>
                </p>
            }
        };
        rehearsal
            .cycles
            .iter()
            .take(5)
            .map(cycle)
            .chain(notes)
            .map(row)
            .collect_view()
    };
    // Of very many nodes, those to which something happens are listed.
    let rows = move || {
        let mut node_outcomes = rehearsal.read().node_outcomes.clone();
        if node_outcomes.len() > MOST_ROWS {
            node_outcomes
                .sort_by_key(|node_outcome| OUTCOMES.iter().position(|&outcome| outcome == node_outcome.outcome));
        }
        node_outcomes.truncate(MOST_ROWS);
        node_outcomes
    };
    view! {
        <div class="outcomes scroll">
            <section>
                {scenarios(state)} <p class="note">{move || advice(state)}</p> <p class="tallies" role="status">
                    {OUTCOMES.map(tally)}
                </p> {warnings} <Show when=move || actions::CLEAR_MARKS.applies(state)>
                    <ActionButton action=&actions::CLEAR_MARKS look=Look::Labelled />
                </Show>
            </section>
            {why(state)}
            <section aria-label="All outcomes">
                {keyed(rows, |node_outcome| node_outcome.name.clone(), move |node_outcome| row(state, node_outcome))}
                <More count=Signal::derive(move || rehearsal.read().node_outcomes.len().saturating_sub(MOST_ROWS)) />
            </section>
        </div>
    }
}

fn word(state: State, outcome: Outcome) -> &'static str {
    if outcome == Outcome::Applied && state.stage.is_workflow() {
        "done"
    } else {
        outcome.word()
    }
}

fn scenarios(state: State) -> impl IntoView {
    let all = move || {
        let fixed = [
            ("A first deployment", Course::Deployment, false),
            ("An update", Course::Update, false),
            ("My edits", Course::Update, true),
            ("A removal", Course::Removal, false),
        ];
        let workflows = state.findings.graph.read().workflows.clone().into_iter();
        let workflows = workflows.map(|name| (format!("The workflow {name}"), Course::Workflow(name), false));
        fixed
            .map(|(label, course, of_edits)| (label.to_owned(), course, of_edits))
            .into_iter()
            .chain(workflows)
            .collect::<Vec<_>>()
    };
    let content = move || {
        let (all, present) = (
            all(),
            (state.stage.scenario.get().course, state.stage.is_of_edits.get()),
        );
        let chosen = all
            .iter()
            .position(|(_, course, of_edits)| (course, of_edits) == (&present.0, &present.1));
        (
            all.into_iter().map(|(label, ..)| label).collect(),
            chosen.unwrap_or_default(),
        )
    };
    let choose = move |index: usize| {
        untrack(all)
            .into_iter()
            .nth(index)
            .into_iter()
            .for_each(|(_, course, of_edits)| state.rehearse(course, of_edits));
    };
    view! { <div class="choice">{select("What to rehearse".to_owned(), content, choose)}</div> }
}

fn advice(state: State) -> String {
    match state.stage.scenario.read().course {
        Course::Update if state.stage.is_of_edits.get() => {
            format!(
                "What differs from {} counts as changed.",
                state
                    .stage
                    .baseline
                    .get()
                    .map(|baseline| baseline.title)
                    .unwrap_or_default()
            )
        }
        Course::Update => "Click a node, and mark it as changed to see what restarts.".to_owned(),
        Course::Workflow(_) => "Click a step, and mark it as failing to see where that leads.".to_owned(),
        _ => "Nothing really runs. Click a node, and mark it as failing to see what that stops.".to_owned(),
    }
}

/// The selected node's marks, and its chain of causes.
fn why(state: State) -> impl IntoView {
    let chain = Memo::new(move |_| {
        let rehearsal = state.stage.rehearsal.read();
        state
            .focused()
            .map(|name| {
                rehearsal
                    .causes(&name)
                    .into_iter()
                    .cloned()
                    .collect::<Vec<NodeOutcome>>()
            })
            .unwrap_or_default()
    });
    let cause = move |NodeOutcome {
                          name, outcome, reason, ..
                      }: NodeOutcome| {
        let verb = if outcome == Outcome::Failed {
            "fails".to_owned()
        } else {
            format!("is {}", word(state, outcome))
        };
        view! {
            <li>
                <span class=outcome.word()>
                    <Glyph icon=outcome_icon(outcome) />
                </span>
                <p>
                    <Prose text=format!("`{name}` {verb}, because {reason}.") />
                </p>
            </li>
        }
    };
    view! {
        <Show when=move || !chain.read().is_empty()>
            <section class="why" aria-label="Why">
                <h2>{move || state.focused()}</h2>
                <MarkButtons look=Look::Labelled />
                <h3>"Why?"</h3>
                <ol>{move || chain.get().into_iter().take(MOST_CAUSES).map(cause).collect_view()}</ol>
                <More count=Signal::derive(move || chain.read().len().saturating_sub(MOST_CAUSES)) />
            </section>
        </Show>
    }
}

fn row(state: State, node_outcome: Memo<NodeOutcome>) -> AnyView {
    let name = StoredValue::new(node_outcome.read_untracked().name.clone());
    let detail = move || {
        let NodeOutcome { outcome, change, .. } = node_outcome.get();
        let change = change
            .map(|change| change.word())
            .filter(|change| *change != outcome.word());
        change
            .into_iter()
            .chain([word(state, outcome)])
            .collect::<Vec<&str>>()
            .join(", ")
    };
    view! {
        <button
            class="item"
            class:part=move || node_outcome.read().whole.is_some()
            aria-current=move || (state.focused() == Some(name.get_value())).to_string()
            on:click=move |_| state.reveal(Subject::Node(name.get_value()))
        >
            {move || {
                view! {
                    <span class=node_outcome.read().outcome.word()>
                        <Glyph icon=outcome_icon(node_outcome.read().outcome) />
                    </span>
                }
            }}
            <span class="label">{name.get_value()}</span>
            <span class="detail">{detail}</span>
        </button>
    }
    .into_any()
}
