//! Rehearsing the deployment of real services, and of the workflows that Tela writes from their plans.

use tela_core::rehearsal::{Outcome, Rehearsal, Scenario, ScenarioKind};
use tela_core::{Edit, Reach};

use crate::cases;
use crate::cases::errors;

/// Asserts that every node or step is applied, and returns how many there are.
#[track_caller]
fn count_applied(rehearsal: &Rehearsal, path: &str) -> usize {
    for node in &rehearsal.node_outcomes {
        assert_eq!(node.outcome, Outcome::Applied, "{path}: {}: {}", node.name, node.reason);
    }
    rehearsal.node_outcomes.len()
}

#[test]
#[ignore = "needs the corpus"]
fn each_valid_service_deploys_completely_and_so_does_its_written_plan() {
    let write_plan = Edit::WritePlan {
        is_removal: false,
        unscheduled: Vec::new(),
    };
    let mut planned = 0;
    for case in cases::valid_without_errors() {
        let analysis = case.analyse();
        let deployed_nodes = count_applied(&analysis.rehearse(&Scenario::default(), None), &case.path);

        let change = match analysis.edit(&write_plan, Reach::Ask) {
            Ok(change) => change,
            Err(refusal) => {
                // Many files have no nodes, and TOSCA 1.0 has no workflows.
                if deployed_nodes > 0 {
                    println!("{}: {refusal}", case.path);
                }
                continue;
            }
        };
        let written = case.analyse_with_text(&change.files[0].1.text());
        assert_eq!(errors(&written), [], "{}", case.path);

        let workflow = written.graph().unwrap().workflows.pop().unwrap();
        let scenario = Scenario {
            kind: ScenarioKind::Workflow(workflow),
            ..Scenario::default()
        };
        let applied_steps = count_applied(&written.rehearse(&scenario, None), &case.path);
        assert!(
            deployed_nodes > 0 && applied_steps > 0,
            "{}: the rehearsal is empty",
            case.path
        );
        planned += 1;
    }
    assert!(planned > 100, "only {planned} plans were written");
}
