//! "Write as a workflow", and what later edits do to the workflow.

use indoc::indoc;
use tela_core::rehearsal::{Course, Mark, Outcome, Scenario};
use tela_core::{Edit, Subject};

use crate::workbench::{Workbench, node};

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

fn written(is_removal: bool, unscheduled: &[&str]) -> (Workbench, String) {
    let mut bench = Workbench::new(&[("main.yaml", SERVICE)]);
    let unscheduled = unscheduled.iter().map(ToString::to_string).collect();
    let notice = bench.edit(&Edit::WritePlan {
        is_removal,
        unscheduled,
    });
    assert_eq!(bench.errors("main.yaml"), [""; 0]);
    (bench, notice)
}

fn outcomes(bench: &Workbench, course: Course, failing: Option<&str>) -> Vec<(String, Outcome)> {
    let mut scenario = Scenario::default();
    scenario.course = course;
    scenario
        .marks
        .extend(failing.map(|name| (name.to_owned(), Mark::Failing)));
    bench
        .analyse()
        .rehearse(&scenario, None)
        .node_outcomes
        .into_iter()
        .map(|node_outcome| (node_outcome.name, node_outcome.outcome))
        .collect()
}

#[test]
fn whichever_node_fails_the_workflow_does_what_the_plan_does() {
    for (course, workflow) in [(Course::Deployment, "deploy"), (Course::Removal, "undeploy")] {
        let (bench, _) = written(course == Course::Removal, &[]);
        for failing in ["vm", "db", "cache", "cron", "app", "probe"] {
            let steps = outcomes(&bench, Course::Workflow(workflow.into()), Some(failing));
            for (name, planned) in outcomes(&bench, course.clone(), Some(failing)) {
                let of_node = steps.iter().filter(|(step, _)| step.ends_with(&format!("_{name}")));
                let is_done = { of_node }.all(|(_, outcome)| *outcome == Outcome::Applied);
                let is_planned = matches!(planned, Outcome::Applied | Outcome::Removed);
                assert_eq!(is_done, is_planned, "{name} when {failing} fails: {steps:?}");
            }
        }
    }
}

#[test]
fn what_is_unscheduled_is_left_out_with_all_that_waits_for_it() {
    let (bench, notice) = written(false, &["db"]);
    assert!(
        notice.starts_with("Added the workflow `deploy`, without `db`, `app` and `probe`."),
        "{notice}"
    );
    let steps = outcomes(&bench, Course::Workflow("deploy".into()), None);
    assert!(
        steps
            .iter()
            .all(|(name, _)| ["db", "app", "probe"].iter().all(|node| !name.contains(node))),
        "{steps:?}"
    );
}

#[test]
fn an_input_that_an_operation_lacks_becomes_one_of_the_workflow() {
    let (bench, notice) = written(false, &[]);
    assert!(notice.contains("It asks for `cron_key`, which"), "{notice}");
    let text = bench.text("main.yaml");
    assert!(
        text.contains("cron_key: { type: string }") && text.contains("key: { get_input: cron_key }"),
        "{text}"
    );
}

#[test]
fn a_step_on_a_deleted_node_fails() {
    let (mut bench, _) = written(false, &[]);
    bench.edit(&Edit::Delete(vec![node("probe")]));
    let steps = outcomes(&bench, Course::Workflow("deploy".into()), None);
    assert!(steps.contains(&("deploy_probe".into(), Outcome::Failed)), "{steps:?}");
}

#[test]
fn the_steps_on_a_deleted_relationship_go_and_those_on_its_namesake_stay() {
    const STEP: &str = "app_dependency_add_target";
    let relationship = |position| Subject::Relationship {
        source: "app".into(),
        position,
    };
    let (mut bench, _) = written(false, &[]);
    bench.edit(&Edit::Delete(vec![relationship(2)]));
    assert!(bench.text("main.yaml").contains(STEP));

    let (mut bench, _) = written(false, &[]);
    let notice = bench.edit(&Edit::Delete(vec![relationship(1)]));
    assert!(
        notice.ends_with(&format!("Removed the step `{STEP}` from the workflow `deploy`.")),
        "{notice}"
    );
    assert!(!bench.text("main.yaml").contains(STEP));
    let steps = outcomes(&bench, Course::Workflow("deploy".into()), Some("app"));
    assert!(steps.contains(&("deploy_probe".into(), Outcome::Skipped)), "{steps:?}");
}
