//! Rehearsing, which simulates a deployment, an update, a removal or a workflow.
//!
//! [`outcomes`] has worked examples, [`random`] checks the order of the plan on random services, and [`written_plans`]
//! covers the edit that writes a plan into the file as a workflow.

mod outcomes;
mod random;
mod written_plans;

use tela_core::rehearsal::{Mark, Scenario, ScenarioKind};

/// A scenario in which some nodes or steps are marked, for example as failing.
fn scenario(kind: ScenarioKind, marks: &[(&str, Mark)]) -> Scenario {
    let marks = marks.iter().map(|&(name, mark)| (name.to_owned(), mark)).collect();
    Scenario { kind, marks }
}
