//! The list of scenarios that can be rehearsed, and a line of advice for each.

use leptos::prelude::*;
use tela_core::rehearsal::ScenarioKind;

use crate::services::mode_switcher::ModeSwitcher;
use crate::stores::comparison::ComparisonStore;
use crate::stores::findings::FindingStore;
use crate::stores::rehearsal::{RehearsalStore, ScenarioChoice};
use crate::widgets::{Options, select};

pub(super) fn scenario_select(
    findings: &'static FindingStore,
    rehearsal: &'static RehearsalStore,
    mode_switcher: &'static ModeSwitcher,
) -> impl IntoView {
    let options = move || {
        let (choices, current) = (choices(findings), rehearsal.choice());
        Options {
            labels: choices.iter().map(label).collect(),
            chosen: choices.iter().position(|choice| *choice == current).unwrap_or_default(),
        }
    };
    let on_choose = move |index: usize| {
        if let Some(choice) = choices(findings).into_iter().nth(index) {
            mode_switcher.rehearse(choice);
        }
    };
    select("What to rehearse".to_owned(), options, on_choose)
}

fn choices(findings: &FindingStore) -> Vec<ScenarioChoice> {
    let mut choices = vec![
        ScenarioChoice::Kind(ScenarioKind::Deployment),
        ScenarioChoice::Kind(ScenarioKind::Update),
        ScenarioChoice::MyEdits,
        ScenarioChoice::Kind(ScenarioKind::Removal),
    ];
    for workflow in &findings.graph().workflows {
        choices.push(ScenarioChoice::Kind(ScenarioKind::Workflow(workflow.clone())));
    }
    choices
}

fn label(choice: &ScenarioChoice) -> String {
    match choice {
        ScenarioChoice::Kind(ScenarioKind::Deployment) => "A first deployment".to_owned(),
        ScenarioChoice::Kind(ScenarioKind::Update) => "An update".to_owned(),
        ScenarioChoice::MyEdits => "My edits".to_owned(),
        ScenarioChoice::Kind(ScenarioKind::Removal) => "A removal".to_owned(),
        ScenarioChoice::Kind(ScenarioKind::Workflow(name)) => format!("The workflow {name}"),
    }
}

pub(super) fn advice(choice: ScenarioChoice, comparison: &ComparisonStore) -> String {
    let ScenarioChoice::Kind(kind) = choice else {
        let baseline = comparison.baseline_title().unwrap_or_default();
        return format!("What differs from {baseline} counts as changed.");
    };
    let advice = match kind {
        ScenarioKind::Update => "Click a node, and mark it as changed to see what restarts.",
        ScenarioKind::Workflow(_) => "Click a step, and mark it as failing to see where that leads.",
        ScenarioKind::Deployment | ScenarioKind::Removal => {
            "Nothing really runs. Click a node, and mark it as failing to see what that stops."
        }
    };
    advice.to_owned()
}
