//! Simulates the deployment, the update or the removal of a TOSCA service, or one of its workflows.
//!
//! Nothing is really run. Given a [`Scenario`], such as "an update in which `db` fails", [`rehearse`] works out the
//! [`Outcome`] of each node with its causes, and the operations that would run, round by round. TOSCA leaves much of
//! this to the orchestrator, so the rules are Tela's own. `docs/rehearsal.md` states them.
//!
//! ```
//! use tela_rehearsal::{Mark, Outcome, Scenario, rehearse};
//! use tela_tosca::project::ProjectFiles;
//!
//! let mut files = ProjectFiles::new();
//! files.insert("service.yaml", "
//! tosca_definitions_version: tosca_simple_yaml_1_3
//! topology_template:
//!   node_templates:
//!     server:
//!       type: tosca.nodes.Compute
//!     web:
//!       type: tosca.nodes.WebServer
//!       requirements: [host: server]
//! ");
//! let service = files.load_service("service.yaml").unwrap();
//!
//! let mut scenario = Scenario::default();
//! scenario.marks.insert(("server".to_owned(), Mark::Failing));
//! let rehearsal = rehearse(service.model(), &scenario, None);
//!
//! let web = &rehearsal.node_outcomes[1];
//! assert_eq!(web.outcome, Outcome::Skipped);
//! assert_eq!(web.reason, "it depends on `server`, which failed");
//! ```
//!
//! # How it works
//!
//! `scenario` defines the input and `report` the output. Between them are five stages.
//!
//! 1. `differences` compares the service with the version that is running, if this is an update.
//! 2. `graph` lists the nodes, including those inside abstract nodes, with what each waits for and subscribes to.
//! 3. `outcomes` decides the outcome of each node, in the order of its dependencies.
//! 4. `lifecycle` turns each outcome into a sequence of operations.
//! 5. `schedule` puts those operations into rounds.
//!
//! An imperative workflow gives its own order, so `workflow` simulates it without these stages.

#![warn(missing_docs)]

mod differences;
mod graph;
mod lifecycle;
mod outcomes;
mod report;
mod scenario;
mod schedule;
mod wording;
mod workflow;

use tela_tosca::resolved::ChangeStatus;
use tela_tosca::substitution::SubstitutionTree;
use tela_tosca::topology::SemanticModel;

use self::differences::Difference;
use self::graph::{AbstractNodes, Direction, NodeGraph};
pub use self::report::{NodeOutcome, Outcome, PlanStep, Rehearsal};
pub use self::scenario::{Mark, Scenario, ScenarioKind};
use self::schedule::{PendingOutcome, Schedule};

/// Simulates a scenario.
///
/// `since` is the version of the service that is running. In an update, the nodes that differ from it count as changed.
pub fn rehearse(model: SemanticModel, scenario: &Scenario, since: Option<SemanticModel>) -> Rehearsal {
    if let ScenarioKind::Workflow(name) = &scenario.kind {
        return workflow::rehearse(model, scenario, name);
    }

    let mut schedule = Schedule::default();
    let mut differences = Vec::new();
    let mut removed_nodes = Vec::new();
    let tree = SubstitutionTree::build(model);
    if scenario.kind == ScenarioKind::Update
        && let Some(old_model) = since
    {
        let old_tree = SubstitutionTree::build(old_model);
        differences = differences::between(&old_tree, &tree);
        removed_nodes = schedule_deleted_nodes(&old_tree, &differences, &mut schedule);
    }

    let graph = NodeGraph::new(&tree, AbstractNodes::Expand, direction_of(&scenario.kind));
    let mut node_outcomes = schedule.add_nodes(&graph, &outcomes::decide(&graph, scenario, &differences));
    node_outcomes.extend(removed_nodes);
    Rehearsal {
        cycles: graph.cycles(),
        notes: tree
            .unimplemented_nodes
            .iter()
            .map(|unimplemented| unimplemented.reason.clone())
            .collect(),
        ..schedule.finish(node_outcomes)
    }
}

/// Plans a deployment or a removal in which nothing fails, so that it can be written as a workflow.
///
/// The nodes in `unscheduled` are left out, and so is every node that waits for one of them. An abstract node is
/// planned as a whole, and is left out if one of its inner nodes is.
pub fn plan(model: SemanticModel, kind: ScenarioKind, unscheduled: &[String]) -> Rehearsal {
    let tree = SubstitutionTree::build(model);
    let simulate = |abstract_nodes: AbstractNodes, unscheduled: Vec<String>| {
        let marks = unscheduled.into_iter().map(|name| (name, Mark::Unscheduled)).collect();
        let scenario = Scenario {
            kind: kind.clone(),
            marks,
        };
        let graph = NodeGraph::new(&tree, abstract_nodes, direction_of(&kind));

        let mut schedule = Schedule::default();
        let node_outcomes = schedule.add_nodes(&graph, &outcomes::decide(&graph, &scenario, &[]));
        Rehearsal {
            cycles: graph.cycles(),
            ..schedule.finish(node_outcomes)
        }
    };

    // A first run with the inner nodes finds the abstract nodes that are skipped because of them.
    let mut skipped = Vec::new();
    if !unscheduled.is_empty() {
        for node in simulate(AbstractNodes::Expand, unscheduled.to_vec()).node_outcomes {
            if node.outcome == Outcome::Skipped {
                skipped.push(node.name);
            }
        }
    }
    simulate(AbstractNodes::KeepWhole, skipped)
}

/// Schedules the removal of the nodes that only the old version has, and returns their outcomes.
fn schedule_deleted_nodes(
    old_tree: &SubstitutionTree,
    differences: &[Difference],
    schedule: &mut Schedule,
) -> Vec<PendingOutcome> {
    let graph = NodeGraph::new(old_tree, AbstractNodes::Expand, Direction::DependentsFirst);
    let mut node_outcomes = schedule.add_nodes(&graph, &outcomes::decide_for_old_version(&graph, differences));
    node_outcomes.retain(|pending| pending.outcome.change == Some(ChangeStatus::Removed));
    node_outcomes
}

fn direction_of(kind: &ScenarioKind) -> Direction {
    if *kind == ScenarioKind::Removal {
        Direction::DependentsFirst
    } else {
        Direction::DependenciesFirst
    }
}
