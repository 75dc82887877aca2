//! The outcome of each node in a rehearsal, its causes, and the plan of operations.

use indoc::indoc;
use tela_core::Edit;
use tela_core::rehearsal::{Mark, Outcome, Rehearsal, Scenario, ScenarioKind};

use super::scenario;
use crate::harness::{TestProject, assert_starts_with, service_file};

/// `db` and `cron` run on `vm`, and `app` on `other_vm`. `cron` and `app` depend on `db`, and `app` reads from it.
const STACK: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    node_types:
      Part: { derived_from: tosca.nodes.SoftwareComponent, properties: { port: { type: integer, default: 1 } } }
    topology_template:
      inputs: { port: { type: integer, default: 5432 } }
      node_templates:
        vm: { type: Compute }
        other_vm: { type: Compute }
        db: { type: Part, properties: { port: { get_input: port } }, requirements: [host: vm] }
        cron: { type: Part, requirements: [host: vm, dependency: db] }
        app:
          type: Part
          artifacts: { setup: { type: tosca.artifacts.File, file: setup.sh } }
          interfaces:
            Standard:
              operations:
                configure:
                  implementation: { primary: setup, dependencies: [lib.sh] }
                  inputs: { DB: { get_attribute: [db, state] } }
          requirements:
            - host: other_vm
            - dependency:
                node: db
                relationship:
                  type: DependsOn
                  interfaces:
                    Configure:
                      operations: { pre_configure_source: a.sh, post_configure_target: b.sh, add_source: c.sh, remove_target: d.sh }
"};

fn rehearse(text: &str, scenario_kind: ScenarioKind, marks: &[(&str, Mark)]) -> Rehearsal {
    TestProject::with_main(text)
        .analyse()
        .rehearse(&scenario(scenario_kind, marks), None)
}

/// Each node as `NAME OUTCOME CAUSES`, except those that are applied or unchanged with no cause.
fn notable_outcomes(rehearsal: &Rehearsal) -> Vec<String> {
    let mut lines = Vec::new();
    for node in &rehearsal.node_outcomes {
        let is_ordinary = matches!(node.outcome, Outcome::Applied | Outcome::Unchanged) && node.caused_by.is_empty();
        if !is_ordinary {
            let line = format!("{} {} {}", node.name, node.outcome.word(), node.caused_by.join(" "));
            lines.push(line.trim_end().to_owned());
        }
    }
    lines
}

/// A line for each round of the plan, with the operations that run in it at the same time.
fn plan(rehearsal: &Rehearsal) -> Vec<String> {
    let rounds = rehearsal.steps.chunk_by(|a, b| a.round == b.round);
    rounds
        .map(|steps| {
            steps
                .iter()
                .map(|step| format!("{} {}", step.node, step.operation))
                .collect::<Vec<_>>()
                .join(", ")
        })
        .collect()
}

#[test]
fn an_unscheduled_node_stops_its_dependents_only_in_a_first_deployment() {
    let marks = [("vm", Mark::Unscheduled), ("app", Mark::Changed)];
    let first = rehearse(STACK, ScenarioKind::Deployment, &marks);
    assert_eq!(
        notable_outcomes(&first),
        ["vm skipped", "db skipped vm", "cron skipped db vm", "app skipped db"]
    );
    assert_eq!(
        first
            .causes("app")
            .iter()
            .map(|cause| &*cause.reason)
            .collect::<Vec<_>>(),
        [
            "it depends on `db`, which was skipped",
            "it depends on `vm`, which was skipped",
            "it is unscheduled"
        ]
    );
    assert_eq!(
        notable_outcomes(&rehearse(STACK, ScenarioKind::Update, &marks)),
        ["vm skipped"]
    );
}

#[test]
fn a_node_that_reads_from_its_target_is_refreshed_when_the_target_changes() {
    assert_eq!(
        notable_outcomes(&rehearse(STACK, ScenarioKind::Update, &[("db", Mark::Changed)])),
        ["app refreshed db"]
    );
    let marks = [
        ("db", Mark::Changed),
        ("app", Mark::FailingRefresh),
        ("cron", Mark::FailingRefresh),
    ];
    assert_eq!(
        notable_outcomes(&rehearse(STACK, ScenarioKind::Update, &marks)),
        ["app failed db"]
    );
}

#[test]
fn relationship_operations_run_between_those_of_the_nodes_and_a_host_does_one_at_a_time() {
    let rehearsal = rehearse(STACK, ScenarioKind::Deployment, &[]);
    let expected = [
        "other_vm create, vm create",
        "other_vm configure, vm configure",
        "other_vm start, vm start",
        "db create",
        "db configure",
        "db post_configure_target",
        "db start",
        "app create, cron create",
        "app pre_configure_source, cron configure",
        "app configure, cron start",
        "app start",
        "app add_source",
    ];
    assert_eq!(plan(&rehearsal), expected);
    assert_eq!(rehearsal.steps.last().unwrap().host, "vm");
    assert_eq!(
        rehearsal
            .steps
            .iter()
            .find(|step| step.node == "app" && step.operation == "configure")
            .unwrap()
            .artifacts,
        ["setup.sh", "lib.sh"]
    );
    assert_eq!(rehearsal.longest_chain(), ["vm", "db", "app"]);
}

#[test]
fn a_removal_runs_in_reverse_and_keeps_what_a_failed_node_depends_on() {
    let rehearsal = rehearse(STACK, ScenarioKind::Removal, &[("cron", Mark::Failing)]);
    assert_eq!(
        notable_outcomes(&rehearsal),
        [
            "vm skipped cron db",
            "other_vm removed",
            "db skipped cron",
            "cron failed",
            "app removed"
        ]
    );
    assert_eq!(
        plan(&rehearsal),
        [
            "app remove_target, cron stop",
            "app stop",
            "app delete",
            "other_vm stop",
            "other_vm delete"
        ]
    );
}

#[test]
fn an_update_follows_a_changed_input_and_removes_deleted_nodes_first() {
    let edited = STACK.replace("5432", "6432").replace("cron:", "timer:");
    let [old, new] = [STACK, &edited].map(|text| TestProject::with_main(text).analyse());
    let rehearsal = new.rehearse(&scenario(ScenarioKind::Update, &[]), Some(&old));
    assert_eq!(notable_outcomes(&rehearsal), ["app refreshed db", "cron removed"]);
    let reasons: Vec<&str> = rehearsal
        .node_outcomes
        .iter()
        .filter(|outcome| outcome.outcome == Outcome::Applied)
        .map(|outcome| &*outcome.reason)
        .collect();
    assert_eq!(reasons, ["`port` changed", "it was added"]);
    assert_eq!(plan(&rehearsal)[..3], ["cron stop", "cron delete", "db stop"]);
}

#[test]
fn the_nodes_of_a_dependency_cycle_fail_and_the_cycle_is_listed() {
    let rehearsal = rehearse(
        &STACK.replace(
            "requirements: [host: vm] }",
            "requirements: [host: vm, dependency: cron] }",
        ),
        ScenarioKind::Deployment,
        &[],
    );
    assert_eq!(
        notable_outcomes(&rehearsal),
        ["db failed cron", "cron failed db", "app skipped db"]
    );
    assert_eq!(rehearsal.cycles, [["db", "cron"]]);
}

/// A service whose abstract node `shop` is implemented by `db` and `web`. Only `web` reads the size.
fn with_a_shop(size: u8) -> TestProject {
    let outer = service_file(&format!("\
node_templates:
  vm: {{ type: Machine }}
  shop: {{ type: Shop, directives: [substitute], properties: {{ size: {size} }}, requirements: [host: vm] }}
  front: {{ type: App, properties: {{ note: {{ $get_attribute: [shop, url] }} }}, requirements: [host: vm, uses: shop] }}"));
    let inner = service_file(indoc! {"
        substitution_mappings: { node_type: Shop, properties: { size: size }, requirements: [host: machine] }
        inputs: { size: { type: integer } }
        node_templates:
          machine: { type: Machine, directives: [select] }
          db: { type: App, properties: { note: { $get_attribute: [machine, ip] } }, requirements: [host: machine] }
          web: { type: App, properties: { port: { $get_input: size } }, requirements: [host: machine, uses: db] }
    "});
    TestProject::new(&[("main.yaml", &outer), ("shop.yaml", &inner)])
}

#[test]
fn an_abstract_node_fails_if_a_part_does_and_is_planned_on_its_host() {
    let shop = with_a_shop(1).analyse();
    let failed = shop.rehearse(&scenario(ScenarioKind::Deployment, &[("shop_db", Mark::Failing)]), None);
    assert_eq!(
        notable_outcomes(&failed),
        [
            "shop failed shop_db",
            "shop_db failed",
            "shop_web skipped shop_db",
            "front skipped shop"
        ]
    );
    let without_failure = shop.rehearse(&Scenario::default(), None);
    assert_eq!(
        plan(&without_failure),
        ["vm deploy", "shop_db deploy", "shop_web deploy", "front deploy"]
    );
    assert!(without_failure.steps.iter().all(|step| step.host == "vm"));
}

#[test]
fn an_update_restarts_only_the_parts_of_an_abstract_node_that_a_change_reaches() {
    let edited = with_a_shop(2)
        .analyse()
        .rehearse(&scenario(ScenarioKind::Update, &[]), Some(&with_a_shop(1).analyse()));
    assert_eq!(plan(&edited), ["shop_web update", "front update"]);
    let signalled = with_a_shop(1)
        .analyse()
        .rehearse(&scenario(ScenarioKind::Update, &[("vm", Mark::Changed)]), None);
    assert_eq!(
        notable_outcomes(&signalled),
        ["shop refreshed vm", "shop_db refreshed vm", "front refreshed shop"]
    );
}

#[test]
fn a_workflow_follows_success_and_failure() {
    let text = STACK.to_owned()
        + "  workflows:
    inner: { steps: { only: { target: db, activities: [call_operation: Standard.stop] } } }
    backup:
      steps:
        halt: { target: app, activities: [inline: inner], on_success: [copy], on_failure: [alarm] }
        copy: { target: vm, activities: [set_state: started] }
        alarm: { target: db, activities: [set_state: error] }
";
    let run =
        |marks: &[(&str, Mark)]| notable_outcomes(&rehearse(&text, ScenarioKind::Workflow("backup".into()), marks));
    assert_eq!(run(&[]), ["copy applied halt", "alarm skipped halt"]);
    for failing in ["halt", "db"] {
        assert_eq!(
            run(&[(failing, Mark::Failing)]),
            ["halt failed", "copy skipped halt", "alarm applied halt"]
        );
    }
}

#[test]
fn the_plan_is_written_as_a_valid_workflow_that_keeps_its_order() {
    let mut project = TestProject::with_main(STACK);
    for is_removal in [false, true] {
        project.edit(&Edit::WritePlan {
            is_removal,
            unscheduled: Vec::new(),
        });
    }
    assert_eq!(project.analyse().problems(), []);
    assert_starts_with(project.text("main.yaml"), STACK);
    let run = rehearse(
        project.text("main.yaml"),
        ScenarioKind::Workflow("deploy".into()),
        &[("db", Mark::Failing)],
    );
    let applied = run
        .node_outcomes
        .iter()
        .filter(|outcome| outcome.outcome == Outcome::Applied)
        .map(|outcome| &*outcome.name);
    assert_eq!(applied.collect::<Vec<_>>(), ["deploy_other_vm", "deploy_vm"]);
}
