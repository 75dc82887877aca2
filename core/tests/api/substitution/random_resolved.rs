//! Random services with defaults, counts, filters, conditions and workflows are extracted and flattened again. Both
//! equivalence checks must pass, and the result must resolve to the same service as the original.

use std::collections::BTreeSet;

use indoc::formatdoc;
use proptest::prelude::*;

use super::{extract_with_nodes_between, file_in_version};
use crate::harness::{TestProject, assert_contains, check_random_cases, indent};

const THING_TYPES: &str = "\
capability_types: { Plug: { properties: { volts: { type: integer, default: 230 } } } }
relationship_types: { Wire: { properties: { gauge: { type: integer, default: 1 } } } }
interface_types:
  Life:
    operations:
      up:
        inputs:
          at: { type: string, required: false }
          size: { type: integer, required: false }
          all: { type: Plain, required: false }
    notifications: { down: {} }
policy_types: { Heal: {} }
data_types:
  Plain: { properties: { port: { type: integer, default: 80 }, name: { type: string, required: false } } }
  Secure: { derived_from: Plain, properties: { port: { type: integer, default: 443 } } }
node_types:
  Thing:
    properties:
      size: { type: integer, default: 7 }
      label: { type: string, required: false }
      settings: { type: Plain, required: false }
    attributes: { address: { type: string } }
    capabilities: { left: Plug, right: Plug }
    requirements: [talks_to: { capability: Plug, relationship: Wire, RANGE: [0, UNBOUNDED] }]
    interfaces: { life: { type: Life } }
  Sized: { derived_from: Thing, properties: { size: { type: integer, default: { $get_input: size } } } }
";

/// The random numbers that decide the text of one node. Each picks a variant by its remainder, and some also pick an
/// earlier node to refer to.
#[derive(Clone, Copy, Debug)]
struct NodeChoices {
    /// Picks the type, and whether the node has a requirement with a filter.
    kind: usize,
    size: usize,
    label: usize,
    settings: usize,
    /// Picks whether the node has a count, and whether it has an operation.
    count: usize,
    requirements: [usize; 2],
    is_selected: bool,
}

fn node_choices() -> impl Strategy<Value = NodeChoices> {
    prop::array::uniform8(0..240_usize).prop_map(|[kind, size, label, settings, count, first, second, selection]| {
        NodeChoices {
            kind,
            size,
            label,
            settings,
            count,
            requirements: [first, second],
            is_selected: selection % 2 == 0,
        }
    })
}

/// The earlier node that a random number picks for the node at `index`. The first node has none.
fn earlier_node(index: usize, number: usize) -> Option<usize> {
    (number / 8).checked_rem(index)
}

/// A service whose nodes are called `n0`, `n1` and so on.
struct RandomService {
    nodes: Vec<NodeChoices>,
    is_2_0: bool,
    /// The node that the policy targets and the output reads.
    watched_node: usize,
    /// The node whose address the conditions and the workflow read. It is always extracted.
    read_node: usize,
}

impl RandomService {
    fn has_count(&self, index: usize) -> bool {
        self.is_2_0 && self.nodes[index].count.is_multiple_of(4)
    }

    fn properties(&self, index: usize) -> Vec<String> {
        let NodeChoices {
            size,
            label,
            settings,
            requirements: [first, _],
            ..
        } = self.nodes[index];
        let size = match (size % 5, earlier_node(index, size)) {
            (0, Some(source)) => Some(format!("size: {{ $get_property: [n{source}, size] }}")),
            (1, _) => Some("size: { $get_input: size }".to_owned()),
            (2, _) if self.is_2_0 => Some("size: $node_index".to_owned()),
            (3, _) => Some(format!("size: {size}")),
            _ => None,
        };
        let label = match (label % 3, earlier_node(index, label), earlier_node(index, first)) {
            (0, Some(source), _) if self.has_count(source) => {
                Some(format!("label: {{ $get_attribute: [n{source}, 1, address] }}"))
            }
            (0, Some(source), _) => Some(format!(
                "label: {{ $concat: [at, {{ $get_attribute: [n{source}, address] }}] }}"
            )),
            // The first relationship must lead to one definite instance.
            (1, _, Some(target)) if self.is_2_0 && (!self.has_count(target) || first % 4 == 0) => {
                Some("label: { $get_attribute: [SELF, RELATIONSHIP, talks_to, 0, TARGET, address] }".to_owned())
            }
            _ => None,
        };
        let settings = match settings % 4 {
            0 => Some("settings: { $get_input: settings }".to_owned()),
            1 => Some("settings: { name: x }".to_owned()),
            _ => None,
        };
        [size, label, settings].into_iter().flatten().collect()
    }

    fn requirements(&self, index: usize) -> Vec<String> {
        let mut requirements = Vec::new();
        for number in self.nodes[index].requirements {
            let Some(target) = earlier_node(index, number) else {
                continue;
            };
            requirements.push(match number % 4 {
                0 if self.has_count(target) => format!("talks_to: {{ node: [n{target}, 2] }}"),
                1 => format!("talks_to: {{ node: n{target}, capability: right }}"),
                2 => format!(
                    "talks_to: {{ node: n{target}, relationship: {{ type: Wire, properties: {{ gauge: {number} }} }} }}"
                ),
                _ => format!("talks_to: n{target}"),
            });
        }
        if self.nodes[index].kind.is_multiple_of(3) {
            let filter = if self.is_2_0 {
                "{ $greater_than: [{ $get_property: [SELF, TARGET, size] }, { $get_input: size }] }"
            } else {
                "{ properties: [size: { greater_than: 3 }] }"
            };
            requirements.push(format!("talks_to: {{ node: Thing, node_filter: {filter} }}"));
        }
        requirements
    }

    fn node_text(&self, index: usize) -> String {
        let choices = self.nodes[index];
        let mut text = format!("n{index}:\n  type: {}\n", ["Thing", "Sized"][choices.kind % 2]);
        if self.has_count(index) {
            text += "  count: 3\n";
        }
        let properties = self.properties(index);
        if !properties.is_empty() {
            text += &format!("  properties:\n    {}\n", properties.join("\n    "));
        }
        let requirements = self.requirements(index);
        if !requirements.is_empty() {
            text += &format!("  requirements:\n    - {}\n", requirements.join("\n    - "));
        }
        if choices.count.is_multiple_of(3) {
            let operation = "{ implementation: up.sh, inputs: { all: { $get_input: settings } } }";
            text += &format!("  interfaces: {{ life: {{ operations: {{ up: {operation} }} }} }}\n");
        }
        text
    }

    fn text(&self) -> String {
        let watched = self.watched_node;
        let address = format!("{{ $get_attribute: [n{}, address] }}", self.read_node);
        let (condition, precondition) = if self.is_2_0 {
            let is_x = format!("{{ $equal: [{address}, x] }}");
            (format!("condition: {is_x}"), format!("precondition: {is_x}"))
        } else {
            let is_x = "[address: [equal: x]]";
            (
                format!("condition: {is_x}"),
                format!("preconditions: [{{ target: fixed, condition: {is_x} }}]"),
            )
        };
        let nodes: String = (0..self.nodes.len())
            .map(|index| indent(&self.node_text(index), 2))
            .collect();
        let body = formatdoc! {"
            inputs:
              size: {{ type: integer, default: 2 }}
              settings: {{ type: Secure, default: {{ name: b }} }}
            node_templates:
            {nodes}  fixed: {{ type: Thing }}
            policies:
              - heal: {{ type: Heal, targets: [n{watched}], triggers: {{ t: {{ event: life.down, {condition}, action: [call_operation: life.up] }} }} }}
            workflows:
              go:
                inputs: {{ size: {{ type: integer }} }}
                {precondition}
                steps:
                  one:
                    target: fixed
                    activities: [call_operation: {{ operation: life.up, inputs: {{ at: {address}, size: {{ $get_input: size }} }} }}]
            outputs:
              size: {{ value: {{ $get_property: [n{watched}, size] }} }}
        "};
        file_in_version(self.is_2_0, THING_TYPES, &body)
    }

    fn selection(&self) -> BTreeSet<String> {
        let selected = (0..self.nodes.len()).filter(|&index| self.nodes[index].is_selected || index == self.read_node);
        selected.map(|index| format!("n{index}")).collect()
    }
}

/// The resolved service without what the round trip may change: the prefix `part_` of names, and the list of types.
fn resolved_templates(project: &TestProject, path: &str) -> serde_json::Value {
    let json = project.analyse_file(path).resolve().to_json().replace("part_", "");
    let mut service: serde_json::Value = serde_json::from_str(&json).unwrap();
    service["types"].take();
    service
}

#[test]
fn extracting_and_then_flattening_gives_the_same_resolved_service() {
    let cases = (
        prop::collection::vec(node_choices(), 1..6),
        prop::array::uniform2(0..60_usize),
        any::<bool>(),
    );
    check_random_cases(40, 1, cases, |(nodes, [watched, read], is_2_0)| {
        let service = RandomService {
            watched_node: watched % nodes.len(),
            read_node: read % nodes.len(),
            nodes,
            is_2_0,
        };
        let original = service.text();
        let mut project = TestProject::with_main(&original);
        project.assert_no_errors("main.yaml");
        let before = resolved_templates(&project, "main.yaml");

        extract_with_nodes_between(&mut project, service.selection());
        let flat = project.flatten_and_check();
        assert_contains(flat.source.text(), &[&format!("part_n{}:", service.read_node)]);
        assert!(
            resolved_templates(&project, &flat.path) == before,
            "{original}\n{}",
            flat.source.text()
        );
    });
}
