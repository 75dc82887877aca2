//! The edit that writes the plan of a deployment or a removal as a workflow, and what later edits do to that workflow.

use indoc::indoc;
use tela_core::Edit;
use tela_core::rehearsal::{Mark, Outcome, ScenarioKind};

use super::scenario;
use crate::harness::{
    TestProject, assert_contains, assert_ends_with, assert_lacks, assert_starts_with, node, relationship, strings,
};

const SERVICE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    node_types:
      Part: { derived_from: tosca.nodes.SoftwareComponent }
      Licensed:
        derived_from: Part
        interfaces:
          Standard:
            operations:
              create: { inputs: { key: { type: string }, seats: { type: integer }, note: { type: string, default: x } } }
    relationship_types:
      Joins:
        derived_from: tosca.relationships.DependsOn
        interfaces: { Configure: { operations: { add_target: join.sh } } }
      Prepares:
        derived_from: tosca.relationships.DependsOn
        interfaces: { Configure: { operations: { pre_configure_target: prepare.sh } } }
    topology_template:
      node_templates:
        vm: { type: Compute }
        db: { type: Part, requirements: [host: vm] }
        cache: { type: Part, requirements: [host: vm] }
        cron:
          type: Licensed
          interfaces: { Standard: { operations: { create: { inputs: { seats: 2 } } } } }
          requirements: [host: vm, dependency: { node: cache, relationship: Prepares }]
        app:
          type: Part
          requirements:
            - host: vm
            - dependency: { node: db, relationship: Joins }
            - dependency: cache
        probe: { type: Part, requirements: [host: vm, dependency: app] }
"};

/// The project after the plan of a deployment or a removal was written into it, and the notice of that edit.
fn write_plan(scenario_kind: &ScenarioKind, unscheduled: &[&str]) -> (TestProject, String) {
    let mut project = TestProject::with_main(SERVICE);
    let notice = project.edit(&Edit::WritePlan {
        is_removal: *scenario_kind == ScenarioKind::Removal,
        unscheduled: strings(unscheduled),
    });
    project.assert_no_errors("main.yaml");
    (project, notice)
}

/// The outcome of each node, or in a workflow of each step, if the node `failing` fails.
fn outcomes(project: &TestProject, scenario_kind: ScenarioKind, failing: Option<&str>) -> Vec<(String, Outcome)> {
    let mark = failing.map(|name| (name, Mark::Failing));
    let rehearsal = project
        .analyse()
        .rehearse(&scenario(scenario_kind, mark.as_slice()), None);
    rehearsal
        .node_outcomes
        .into_iter()
        .map(|node| (node.name, node.outcome))
        .collect()
}

#[test]
fn the_workflow_has_the_same_outcomes_as_the_plan_whichever_node_fails() {
    for (scenario_kind, workflow) in [
        (ScenarioKind::Deployment, "deploy"),
        (ScenarioKind::Removal, "undeploy"),
    ] {
        let (project, _) = write_plan(&scenario_kind, &[]);
        for failing in ["vm", "db", "cache", "cron", "app", "probe"] {
            let steps = outcomes(&project, ScenarioKind::Workflow(workflow.into()), Some(failing));
            let plan = outcomes(&project, scenario_kind.clone(), Some(failing));
            assert_eq!(plan.len(), 6);
            for (name, planned) in plan {
                let steps_of_node: Vec<_> = steps
                    .iter()
                    .filter(|(step, _)| step.ends_with(&format!("_{name}")))
                    .collect();
                assert!(!steps_of_node.is_empty(), "{name} has no step: {steps:?}");
                let is_done = steps_of_node.iter().all(|(_, outcome)| *outcome == Outcome::Applied);
                let is_planned = matches!(planned, Outcome::Applied | Outcome::Removed);
                assert_eq!(is_done, is_planned, "{name} when {failing} fails: {steps:?}");
            }
        }
    }
}

#[test]
fn an_unscheduled_node_is_left_out_with_all_that_depend_on_it() {
    let (project, notice) = write_plan(&ScenarioKind::Deployment, &["db"]);
    assert_starts_with(&notice, "Added the workflow `deploy`, without `db`, `app` and `probe`.");
    let steps = outcomes(&project, ScenarioKind::Workflow("deploy".into()), None);
    let step_names: Vec<String> = steps.into_iter().map(|(name, _)| name).collect();
    assert_contains(&step_names.join(" "), &["_vm", "_cache", "_cron"]);
    assert_lacks(&step_names.join(" "), &["db", "app", "probe"]);
}

#[test]
fn a_required_input_that_an_operation_lacks_becomes_an_input_of_the_workflow() {
    let (project, notice) = write_plan(&ScenarioKind::Deployment, &[]);
    assert_contains(&notice, &["It asks for `cron_key`, which"]);
    let text = project.text("main.yaml");
    assert_contains(text, &["cron_key: { type: string }", "key: { get_input: cron_key }"]);
}

#[test]
fn a_step_on_a_deleted_node_fails() {
    let (mut project, _) = write_plan(&ScenarioKind::Deployment, &[]);
    project.edit(&Edit::Delete(vec![node("probe")]));
    let steps = outcomes(&project, ScenarioKind::Workflow("deploy".into()), None);
    assert!(steps.contains(&("deploy_probe".into(), Outcome::Failed)), "{steps:?}");
}

#[test]
fn deleting_a_relationship_removes_its_steps_but_not_those_of_another_with_the_same_name() {
    const STEP: &str = "app_dependency_add_target";

    let (mut project, _) = write_plan(&ScenarioKind::Deployment, &[]);
    project.edit(&Edit::Delete(vec![relationship("app", 2)]));
    assert_contains(project.text("main.yaml"), &[STEP]);

    let (mut project, _) = write_plan(&ScenarioKind::Deployment, &[]);
    let notice = project.edit(&Edit::Delete(vec![relationship("app", 1)]));
    assert_ends_with(
        &notice,
        &format!("Removed the step `{STEP}` from the workflow `deploy`."),
    );
    assert_lacks(project.text("main.yaml"), &[STEP]);
    let steps = outcomes(&project, ScenarioKind::Workflow("deploy".into()), Some("app"));
    assert!(steps.contains(&("deploy_probe".into(), Outcome::Skipped)), "{steps:?}");
}
