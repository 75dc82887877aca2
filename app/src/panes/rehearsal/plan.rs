//! Lists the steps of each round of a rehearsal, with the artifacts that they need.

use leptos::prelude::*;
use tela_core::rehearsal::{PlanStep, Rehearsal};

use crate::actions::{Action, Actions};
use crate::services::revealer::Revealer;
use crate::stores::rehearsal::RehearsalStore;
use crate::widgets::More;
use crate::wording::counted;

const MAX_STEPS: usize = 500;
/// Of a chain of more nodes than this, only the start and the end are shown.
const MAX_CHAIN: usize = 12;

#[component]
pub fn Plan(rehearsal: &'static RehearsalStore, revealer: &'static Revealer, actions: Actions) -> impl IntoView {
    let rounds = move || {
        let result = rehearsal.result();
        let shown = &result.steps[..result.steps.len().min(MAX_STEPS)];
        let by_round = shown.chunk_by(|left, right| left.round == right.round);
        by_round
            .map(|steps| round_view(steps, rehearsal, revealer))
            .collect_view()
    };
    view! {
        <div class="plan scroll">
            <header>{move || summary(&rehearsal.result())}</header>
            <ol>{rounds}</ol>
            <More count=Signal::derive(move || rehearsal.result().steps.len().saturating_sub(MAX_STEPS)) />
        </div>
        <footer>{actions.button(Action::WritePlan)}</footer>
    }
}

fn summary(result: &Rehearsal) -> AnyView {
    if result.steps.is_empty() {
        return view! { <p class="empty">"Nothing is done in this scenario."</p> }.into_any();
    }
    let mut chain = result.longest_chain();
    if chain.len() > MAX_CHAIN {
        let middle = MAX_CHAIN / 2..=chain.len() - MAX_CHAIN / 2;
        chain.splice(middle, ["…"]);
    }
    view! {
        <p>{counted(result.steps.len(), "step")} " in " {counted(result.rounds(), "round")}</p>
        {(!chain.is_empty()).then(|| view! { <p class="note">"Longest chain: " {chain.join(" → ")}</p> })}
    }
    .into_any()
}

fn round_view(
    steps: &[PlanStep],
    rehearsal: &'static RehearsalStore,
    revealer: &'static Revealer,
) -> impl IntoView + use<> {
    let round = steps.first().map_or(0, |step| step.round);
    let step_view = move |step: &PlanStep| {
        let card = step.node.clone();
        let on_click = move |_| {
            rehearsal.seek(round);
            revealer.reveal_card(&card);
        };
        view! {
            <button class="step" class:failed=step.fails title=format!("On {}", step.host) on:click=on_click>
                <b>{step.node.clone()}</b>
                " "
                {step.title()}
                {step.fails.then_some(" (fails)")}
                {step.artifacts.iter().map(|file| view! { <code>{file.clone()}</code> }).collect_view()}
            </button>
        }
    };
    view! {
        <li aria-current=move || (rehearsal.round() == Some(round)).then_some("step")>
            <span class="number">{round}</span>
            <div>{steps.iter().map(step_view).collect_view()}</div>
        </li>
    }
}
