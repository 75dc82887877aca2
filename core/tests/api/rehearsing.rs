//! Outcomes, their causes, and the plan.

use std::collections::{HashMap, HashSet};

use indoc::indoc;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tela_core::Edit;
use tela_core::rehearsal::{Course, Mark, Outcome, Rehearsal, Scenario};

use crate::workbench::{V1, Workbench, service};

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

fn scenario(course: Course, marks: &[(&str, Mark)]) -> Scenario {
    let mut scenario = Scenario::default();
    scenario.course = course;
    scenario
        .marks
        .extend(marks.iter().map(|&(name, mark)| (name.to_owned(), mark)));
    scenario
}

fn rehearse(text: &str, course: Course, marks: &[(&str, Mark)]) -> Rehearsal {
    Workbench::new(&[("main.yaml", text)])
        .analyse()
        .rehearse(&scenario(course, marks), None)
}

/// "NAME OUTCOME CAUSES" for each node that is neither applied nor unchanged, or has a cause.
fn notable(rehearsal: &Rehearsal) -> Vec<String> {
    let node_outcomes = rehearsal.node_outcomes.iter().filter(|outcome| {
        !matches!(outcome.outcome, Outcome::Applied | Outcome::Unchanged) || !outcome.because.is_empty()
    });
    node_outcomes
        .map(|outcome| {
            format!(
                "{} {} {}",
                outcome.name,
                outcome.outcome.word(),
                outcome.because.join(" ")
            )
            .trim_end()
            .to_owned()
        })
        .collect()
}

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
    let first = rehearse(STACK, Course::Deployment, &marks);
    assert_eq!(
        notable(&first),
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
    assert_eq!(notable(&rehearse(STACK, Course::Update, &marks)), ["vm skipped"]);
}

#[test]
fn a_node_that_reads_its_target_subscribes_to_it() {
    assert_eq!(
        notable(&rehearse(STACK, Course::Update, &[("db", Mark::Changed)])),
        ["app refreshed db"]
    );
    let marks = [
        ("db", Mark::Changed),
        ("app", Mark::FailingRefresh),
        ("cron", Mark::FailingRefresh),
    ];
    assert_eq!(notable(&rehearse(STACK, Course::Update, &marks)), ["app failed db"]);
}

#[test]
fn relationship_operations_are_woven_in_and_a_host_does_one_thing_at_a_time() {
    let rehearsal = rehearse(STACK, Course::Deployment, &[]);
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
fn a_removal_goes_the_other_way_and_a_failure_keeps_what_is_needed() {
    let rehearsal = rehearse(STACK, Course::Removal, &[("cron", Mark::Failing)]);
    assert_eq!(
        notable(&rehearsal),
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
fn edits_are_found_through_inputs_and_what_is_gone_is_removed_first() {
    let edited = STACK.replace("5432", "6432").replace("cron:", "timer:");
    let [old, new] = [STACK, &edited].map(|text| Workbench::new(&[("main.yaml", text)]).analyse());
    let rehearsal = new.rehearse(&scenario(Course::Update, &[]), Some(&old));
    assert_eq!(notable(&rehearsal), ["app refreshed db", "cron removed"]);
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
fn a_cycle_fails_and_is_named() {
    let rehearsal = rehearse(
        &STACK.replace(
            "requirements: [host: vm] }",
            "requirements: [host: vm, dependency: cron] }",
        ),
        Course::Deployment,
        &[],
    );
    assert_eq!(
        notable(&rehearsal),
        ["db failed cron", "cron failed db", "app skipped db"]
    );
    assert_eq!(rehearsal.cycles, [["db", "cron"]]);
}

fn with_a_shop(size: u8) -> Workbench {
    let outer = service(&format!("\
node_templates:
  vm: {{ type: Machine }}
  shop: {{ type: Shop, directives: [substitute], properties: {{ size: {size} }}, requirements: [host: vm] }}
  front: {{ type: App, properties: {{ note: {{ $get_attribute: [shop, url] }} }}, requirements: [host: vm, uses: shop] }}"));
    let inner = service(indoc! {"
        substitution_mappings: { node_type: Shop, properties: { size: size }, requirements: [host: machine] }
        inputs: { size: { type: integer } }
        node_templates:
          machine: { type: Machine, directives: [select] }
          db: { type: App, properties: { note: { $get_attribute: [machine, ip] } }, requirements: [host: machine] }
          web: { type: App, properties: { port: { $get_input: size } }, requirements: [host: machine, uses: db] }
    "});
    Workbench::new(&[("main.yaml", &outer), ("shop.yaml", &inner)])
}

#[test]
fn an_abstract_node_fails_if_a_part_does_and_is_planned_on_its_host() {
    let shop = with_a_shop(1).analyse();
    let failed = shop.rehearse(&scenario(Course::Deployment, &[("shop_db", Mark::Failing)]), None);
    assert_eq!(
        notable(&failed),
        [
            "shop failed shop_db",
            "shop_db failed",
            "shop_web skipped shop_db",
            "front skipped shop"
        ]
    );
    let sound = shop.rehearse(&Scenario::default(), None);
    assert_eq!(
        plan(&sound),
        ["vm deploy", "shop_db deploy", "shop_web deploy", "front deploy"]
    );
    assert!(sound.steps.iter().all(|step| step.host == "vm"));
}

#[test]
fn only_the_parts_that_a_change_or_a_signal_reaches_restart() {
    let edited = with_a_shop(2)
        .analyse()
        .rehearse(&scenario(Course::Update, &[]), Some(&with_a_shop(1).analyse()));
    assert_eq!(plan(&edited), ["shop_web update", "front update"]);
    let signalled = with_a_shop(1)
        .analyse()
        .rehearse(&scenario(Course::Update, &[("vm", Mark::Changed)]), None);
    assert_eq!(
        notable(&signalled),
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
    let run = |marks: &[(&str, Mark)]| notable(&rehearse(&text, Course::Workflow("backup".into()), marks));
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
    let mut bench = Workbench::new(&[("main.yaml", STACK)]);
    [false, true].into_iter().for_each(|is_removal| {
        _ = bench.edit(&Edit::WritePlan {
            is_removal,
            unscheduled: Vec::new(),
        })
    });
    assert_eq!(bench.analyse().problems(), []);
    assert!(bench.text("main.yaml").starts_with(STACK));
    let run = rehearse(
        bench.text("main.yaml"),
        Course::Workflow("deploy".into()),
        &[("db", Mark::Failing)],
    );
    let done = run
        .node_outcomes
        .iter()
        .filter(|outcome| outcome.outcome == Outcome::Applied)
        .map(|outcome| &*outcome.name);
    assert_eq!(done.collect::<Vec<_>>(), ["deploy_other_vm", "deploy_vm"]);
}

/// For each node, its requirements as a die for an earlier node and a die for the kind, and a die for its mark.
type Throw = (Vec<(usize, usize)>, usize);
type Dice = Vec<Throw>;

fn lines(dice: &Dice) -> Vec<String> {
    let line = |(index, (links, _)): (usize, &Throw)| {
        let link = |(position, &(die, kind)): (usize, &(usize, usize))| match (die % index, kind) {
            (to, 0) if position == 0 => format!("host: n{to}"),
            (to, 1) => format!("dependency: {{ node: n{to}, relationship: Watch }}"),
            (to, _) => format!("dependency: n{to}"),
        };
        let links: Vec<String> = links.iter().filter(|_| index > 0).enumerate().map(link).collect();
        format!(
            "    n{index}: {{ type: WebServer, requirements: [{}] }}\n",
            links.join(", ")
        )
    };
    dice.iter().enumerate().map(line).collect()
}

proptest! {
    #![proptest_config(Config { cases: 120, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_node_runs_twice_or_early_and_the_order_of_the_file_does_not_matter(
        dice in prop::collection::vec((prop::collection::vec((0..60_usize, 0..3_usize), 0..3), 0..9_usize), 1..10),
        turn in 0..10_usize,
        course in prop::sample::select(vec![Course::Deployment, Course::Update, Course::Removal]),
    ) {
        let head = format!("{V1}relationship_types:\n  Watch: {{ derived_from: DependsOn, interfaces: {{ Configure: {{ operations: {{ target_changed: x.sh }} }} }} }}\ntopology_template:\n  node_templates:\n");
        let kinds = [Mark::Changed, Mark::Changed, Mark::Failing, Mark::FailingRefresh, Mark::Unscheduled];
        let mut scenario = scenario(course.clone(), &[]);
        scenario.marks.extend(dice.iter().enumerate().filter_map(|(index, (_, die))| Some((format!("n{index}"), *kinds.get(*die)?))));
        let mut nodes = lines(&dice);
        let analysis = Workbench::new(&[("main.yaml", &(head.clone() + &nodes.concat()))]).analyse();
        let mut rehearsal = analysis.rehearse(&scenario, None);

        let mut rounds: HashMap<&str, Vec<usize>> = HashMap::new();
        let (mut done, mut busy) = (HashSet::new(), HashSet::new());
        for step in &rehearsal.steps {
            prop_assert!(step.relationship.is_some() || done.insert((&step.node, &step.operation)));
            prop_assert!(busy.insert((&step.host, step.round)));
            rounds.entry(&step.node).or_default().push(step.round);
        }
        for edge in analysis.graph().unwrap().edges {
            let (earlier, later) = if course == Course::Removal { (edge.source, edge.target) } else { (edge.target, edge.source) };
            if let Some((earlier, later)) = rounds.get(&*earlier).zip(rounds.get(&*later)) {
                prop_assert!(earlier.last() < later.first());
            }
        }

        nodes.reverse();
        nodes.rotate_left(turn % dice.len());
        let mut shuffled = Workbench::new(&[("main.yaml", &(head + &nodes.concat()))]).analyse().rehearse(&scenario, None);
        [&mut rehearsal, &mut shuffled].into_iter().for_each(|result| result.node_outcomes.sort_by(|a, b| a.name.cmp(&b.name)));
        prop_assert_eq!(rehearsal, shuffled);
    }
}
