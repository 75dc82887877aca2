//! The plan of a random service respects its dependencies, whatever the order of the nodes in the file.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use indoc::indoc;
use proptest::prelude::*;
use tela_core::Analysis;
use tela_core::rehearsal::{Mark, Rehearsal, Scenario, ScenarioKind};

use crate::harness::{TestProject, check_random_cases};

const START: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    relationship_types:
      Watch: { derived_from: DependsOn, interfaces: { Configure: { operations: { target_changed: x.sh } } } }
    topology_template:
      node_templates:
"};

/// A node gets the mark at a random index, or none if the index is past the end.
const MARKS: [Mark; 5] = [
    Mark::Changed,
    Mark::Changed,
    Mark::Failing,
    Mark::FailingRefresh,
    Mark::Unscheduled,
];

#[derive(Clone, Debug)]
struct RandomNode {
    requirements: Vec<RandomRequirement>,
    mark: Option<Mark>,
}

#[derive(Clone, Debug)]
struct RandomRequirement {
    /// Picks one of the earlier nodes, so that there is no cycle.
    target: usize,
    /// 0 is `host` for a node's first requirement, 1 is a `Watch` relationship, and all else is a plain dependency.
    kind: usize,
}

fn random_node() -> impl Strategy<Value = RandomNode> {
    let requirement = (0..60_usize, 0..3_usize).prop_map(|(target, kind)| RandomRequirement { target, kind });
    (prop::collection::vec(requirement, 0..3), 0..9_usize).prop_map(|(requirements, mark)| RandomNode {
        requirements,
        mark: MARKS.get(mark).copied(),
    })
}

/// The YAML of the node at `index`, which is called `n0`, `n1` and so on.
fn node_line(index: usize, node: &RandomNode) -> String {
    let mut requirements = Vec::new();
    if index > 0 {
        for requirement in &node.requirements {
            let target = requirement.target % index;
            requirements.push(match requirement.kind {
                0 if requirements.is_empty() => format!("host: n{target}"),
                1 => format!("dependency: {{ node: n{target}, relationship: Watch }}"),
                _ => format!("dependency: n{target}"),
            });
        }
    }
    format!(
        "    n{index}: {{ type: WebServer, requirements: [{}] }}\n",
        requirements.join(", ")
    )
}

fn analyse_nodes(lines: &[String]) -> Analysis {
    TestProject::with_main(&format!("{START}{}", lines.concat())).analyse()
}

fn assert_no_operation_repeats_or_overlaps(rehearsal: &Rehearsal) {
    let (mut node_operations, mut busy_hosts) = (HashSet::new(), HashSet::new());
    for step in &rehearsal.steps {
        if step.relationship.is_none() {
            assert!(
                node_operations.insert((&step.node, &step.operation)),
                "{step:?} runs twice"
            );
        }
        assert!(
            busy_hosts.insert((&step.host, step.round)),
            "{step:?} runs while its host is busy"
        );
    }
}

/// Asserts that the target of each relationship finishes before its source starts, or in a removal the other way round.
/// Returns the number of relationships that could be checked, because both ends have operations in the plan.
fn assert_dependency_order(analysis: &Analysis, rehearsal: &Rehearsal, scenario_kind: &ScenarioKind) -> usize {
    let mut rounds: HashMap<&str, Vec<usize>> = HashMap::new();
    for step in &rehearsal.steps {
        rounds.entry(&step.node).or_default().push(step.round);
    }

    let mut checked = 0;
    for edge in analysis.graph().unwrap().edges {
        let (earlier, later) = if *scenario_kind == ScenarioKind::Removal {
            (edge.source, edge.target)
        } else {
            (edge.target, edge.source)
        };
        if let (Some(earlier_rounds), Some(later_rounds)) = (rounds.get(&*earlier), rounds.get(&*later)) {
            assert!(
                earlier_rounds.last() < later_rounds.first(),
                "{later} starts before {earlier} is done"
            );
            checked += 1;
        }
    }
    checked
}

fn with_sorted_outcomes(mut rehearsal: Rehearsal) -> Rehearsal {
    rehearsal.node_outcomes.sort_by(|a, b| a.name.cmp(&b.name));
    rehearsal
}

#[test]
fn no_operation_runs_twice_or_early_and_the_order_of_the_file_does_not_matter() {
    let courses = prop::sample::select(vec![
        ScenarioKind::Deployment,
        ScenarioKind::Update,
        ScenarioKind::Removal,
    ]);
    let cases = (prop::collection::vec(random_node(), 1..10), 0..10_usize, courses);
    let checked_relationships = Cell::new(0);

    check_random_cases(120, 1, cases, |(nodes, rotation, kind)| {
        let marks = nodes
            .iter()
            .enumerate()
            .filter_map(|(index, node)| Some((format!("n{index}"), node.mark?)));
        let scenario = Scenario {
            kind,
            marks: marks.collect(),
        };
        let mut lines: Vec<String> = nodes
            .iter()
            .enumerate()
            .map(|(index, node)| node_line(index, node))
            .collect();
        let analysis = analyse_nodes(&lines);
        let rehearsal = analysis.rehearse(&scenario, None);

        assert_eq!(rehearsal.node_outcomes.len(), nodes.len());
        assert_no_operation_repeats_or_overlaps(&rehearsal);
        let checked = assert_dependency_order(&analysis, &rehearsal, &scenario.kind);
        checked_relationships.set(checked_relationships.get() + checked);

        lines.reverse();
        lines.rotate_left(rotation % nodes.len());
        let shuffled = analyse_nodes(&lines).rehearse(&scenario, None);
        assert_eq!(with_sorted_outcomes(rehearsal), with_sorted_outcomes(shuffled));
    });
    assert!(
        checked_relationships.get() > 50,
        "only {checked_relationships:?} relationships were checked"
    );
}
