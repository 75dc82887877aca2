//! The plan as a list: the steps of each round, with the artifacts that they need.

use leptos::prelude::*;
use tela_core::Subject;
use tela_core::rehearsal::Step;

use crate::actions;
use crate::state::{State, use_state};
use crate::widgets::{ActionButton, Look, More, counted};

const MOST_STEPS: usize = 500;

#[component]
pub fn Plan() -> impl IntoView {
    let state = use_state();
    let rehearsal = state.stage.rehearsal;
    let summary = move || {
        let rehearsal = rehearsal.read();
        let chain = rehearsal.longest_chain();
        let shown = if chain.len() > 12 {
            [&chain[..6], &["…"], &chain[chain.len() - 5..]].concat()
        } else {
            chain
        };
        match rehearsal.steps.len() {
            0 => view! { <p class="empty">"Nothing is done in this scenario."</p> }.into_any(),
            count => view! {
                <p>{counted(count, "step")} " in " {counted(rehearsal.rounds(), "round")}</p>
                {(!shown.is_empty()).then(|| view! { <p class="note">"Longest chain: " {shown.join(" → ")}</p> })}
            }
            .into_any(),
        }
    };
    let rounds = move || {
        let rehearsal = rehearsal.read();
        let steps = &rehearsal.steps[..rehearsal.steps.len().min(MOST_STEPS)];
        steps
            .chunk_by(|a, b| a.round == b.round)
            .map(|steps| round(state, steps))
            .collect_view()
    };
    view! {
        <div class="plan scroll">
            <header>{summary}</header>
            <ol>{rounds}</ol>
            <More count=Signal::derive(move || rehearsal.read().steps.len().saturating_sub(MOST_STEPS)) />
        </div>
        <footer>
            <ActionButton action=&actions::WRITE_PLAN look=Look::Labelled />
        </footer>
    }
}

fn round(state: State, steps: &[Step]) -> impl IntoView + use<> {
    let number = steps.first().map_or(0, |step| step.round);
    let row = move |step: &Step| {
        let node = step.node.clone();
        let go = move |_| {
            state.stage.seek(number);
            state.reveal(Subject::Node(node.clone()));
        };
        view! {
            <button class="step" class:failed=step.fails title=format!("On {}", step.host) on:click=go>
                <b>{step.node.clone()}</b>
                " "
                {step.title()}
                {step.fails.then_some(" (fails)")}
                {step.artifacts.iter().map(|file| view! { <code>{file.clone()}</code> }).collect_view()}
            </button>
        }
    };
    view! {
        <li aria-current=move || (state.stage.round.get() == Some(number)).then_some("step")>
            <span class="number">{number}</span>
            <div>{steps.iter().map(row).collect_view()}</div>
        </li>
    }
}
