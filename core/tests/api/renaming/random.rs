//! Seeded random services, whose names come from a small stock so that many things share one.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tela_core::{Edit, MemberKind, NameKind};

use super::{member, named, of_type};
use crate::workbench::{V1, V2, Workbench};

const WORDS: [&str; 6] = ["size", "port", "main", "link", "load", "edge"];

/// It sorts before all letters and digits, so a name that gets it keeps its place among the others.
const SUFFIX: &str = "+renamed";

struct Generator {
    dice: TestRng,
    is_2: bool,
}

/// The names of the members of a node type.
struct Shape {
    property: &'static str,
    record: &'static str,
    attribute: &'static str,
    capability: &'static str,
    requirement: &'static str,
}

/// Makes the edit that renames one thing from one name to another.
type Rename = Box<dyn Fn(&str, &str) -> Edit>;

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.dice.next_u32() as usize % limit
    }

    fn word(&mut self) -> &'static str {
        WORDS[self.below(WORDS.len())]
    }

    fn distinct<const N: usize>(&mut self) -> [&'static str; N] {
        let first = self.below(WORDS.len());
        std::array::from_fn(|index| WORDS[(first + index) % WORDS.len()])
    }

    fn either(&self, of_1: String, of_2: String) -> String {
        if self.is_2 { of_2 } else { of_1 }
    }

    /// The text, and each thing that can be renamed in it with its name.
    fn service(&mut self) -> (String, Vec<(String, Rename)>) {
        let (call, range) = if self.is_2 {
            ("$", "count_range")
        } else {
            ("", "occurrences")
        };
        let [field, slot, operation, input, group, step_input] = [(); 6].map(|()| self.word());
        let shapes = [(); 2].map(|()| {
            let [property, record, attribute, capability, requirement] = self.distinct();
            Shape {
                property,
                record,
                attribute,
                capability,
                requirement,
            }
        });
        let mut text = self.either(V1.to_owned(), V2.to_owned());
        text += &format!(
            "data_types: {{ Record: {{ properties: {{ {field}: {{ type: integer, default: 1 }} }} }} }}\n\
             capability_types: {{ Plug: {{ properties: {{ {slot}: {{ type: integer, default: 2 }} }} }} }}\n\
             interface_types: {{ Life: {{ operations: {{ {operation}: {{ inputs: {{ by: {{ type: integer, default: 0 }} }} }} }} }} }}\n\
             relationship_types: {{ Wire: {{}} }}\ngroup_types: {{ Bunch: {{}} }}\npolicy_types: {{ Watch: {{}} }}\nnode_types:\n"
        );
        for (
            index,
            Shape {
                property,
                record,
                attribute,
                capability,
                requirement,
            },
        ) in shapes.iter().enumerate()
        {
            text += &format!(
                "  T{index}:\n    properties:\n      {property}: {{ type: integer, default: 3 }}\n      \
                 {record}: {{ type: Record, default: {{ {field}: {{ {call}get_property: [SELF, {property}] }} }} }}\n    \
                 attributes: {{ {attribute}: {{ type: integer }} }}\n    capabilities: {{ {capability}: Plug }}\n    \
                 requirements: [{requirement}: {{ capability: Plug, node: T0, relationship: Wire, {range}: [0, 4] }}]\n    \
                 interfaces: {{ Ops: {{ type: Life, operations: {{ {operation}: {{ outputs: {{ out: [SELF, {attribute}] }} }} }} }} }}\n"
            );
        }
        text += &format!(
            "  Heir: {{ derived_from: T0, properties: {{ {}: {{ default: 4 }} }} }}\n",
            shapes[0].property
        );
        text += &self.either("topology_template:\n".into(), "service_template:\n".into());
        text += &format!("  inputs: {{ {input}: {{ type: integer, default: 2 }} }}\n  node_templates:\n");

        let nodes: [&str; 4] = self.distinct();
        let (first, base) = (nodes[0], &shapes[0]);
        for (position, node) in nodes.iter().enumerate() {
            let kind = if position == 0 { 0 } else { self.below(3) };
            let (type_name, shape) = (["T0", "T1", "Heir"][kind], &shapes[kind % 2]);
            let values = [
                format!("{{ {call}get_input: {input} }}"),
                "7".to_owned(),
                format!("{{ {call}get_property: [{first}, {}, {field}] }}", base.record),
                self.either(
                    format!("{{ get_property: [{first}, {}, {slot}] }}", base.capability),
                    format!(
                        "{{ $get_property: [{first}, CAPABILITY, {}, {slot}] }}",
                        base.capability
                    ),
                ),
            ];
            let value = &values[self.below(if position == 0 { 2 } else { 4 })];
            text += &format!(
                "    {node}:\n      type: {type_name}\n      properties: {{ {}: {value} }}\n",
                shape.property
            );
            if position == 0 {
                continue;
            }
            if self.is_2 && self.below(2) == 0 {
                text += &format!("      count: {{ $get_input: {input} }}\n");
            }
            let filter = self.either(
                format!(
                    "{{ properties: [{}: {{ less_than: 9 }}], capabilities: [Plug: {{ properties: [{slot}: 2] }}] }}",
                    base.property
                ),
                format!(
                    "{{ $less_than: [{{ $get_property: [SELF, TARGET, {}] }}, 9] }}",
                    base.property
                ),
            );
            let targets = [
                first.to_owned(),
                format!("{{ node: {first}, capability: {} }}", base.capability),
                format!("{{ node_filter: {filter} }}"),
            ];
            text += &format!(
                "      requirements: [{}: {}]\n",
                shape.requirement,
                targets[self.below(3)]
            );
        }

        let condition = self.either(
            format!("{{ {}: [greater_than: 1] }}", base.attribute),
            format!(
                "{{ $greater_than: [{{ $get_attribute: [{first}, {}] }}, 1] }}",
                base.attribute
            ),
        );
        let whole_condition = self.either(format!("[{condition}]"), condition.clone());
        let group = format!("{group}s");
        text += &format!(
            "  groups: {{ {group}: {{ type: Bunch, members: [{first}] }} }}\n  policies:\n    - watch:\n        type: Watch\n        \
             targets: [{first}]\n        triggers:\n          \
             high: {{ event: e, condition: {whole_condition}, action: [call_operation: Ops.{operation}] }}\n  \
             workflows:\n    again:\n      inputs: {{ {step_input}: {{ type: integer }} }}\n      steps:\n        one:\n          \
             target: {first}\n          filter: [{condition}]\n          on_success: [two]\n          activities:\n            \
             - call_operation: {{ operation: Ops.{operation}, inputs: {{ by: {{ {call}get_input: {input} }} }} }}\n        \
             two: {{ target: {group}, activities: [call_operation: Ops.{operation}] }}\n  \
             outputs: {{ result: {{ value: {{ {call}get_attribute: [{first}, {}] }} }} }}\n",
            base.attribute
        );

        let mut things: Vec<(String, Rename)> = Vec::new();
        let templates = [
            (NameKind::Node, first),
            (NameKind::Input, input),
            (NameKind::Output, "result"),
            (NameKind::Group, &group),
            (NameKind::Policy, "watch"),
        ];
        for (kind, name) in templates {
            things.push((name.to_owned(), Box::new(move |old, new| named(kind, old, new))));
        }
        things.push((
            ["T0", "Plug", "Life", "Record"][self.below(4)].to_owned(),
            Box::new(of_type),
        ));
        let members = [
            (MemberKind::Property, "T0", base.property),
            (MemberKind::Property, "Record", field),
            (MemberKind::Property, "Plug", slot),
            (MemberKind::Attribute, "T0", base.attribute),
            (MemberKind::Capability, "T0", base.capability),
            (MemberKind::Requirement, "T1", shapes[1].requirement),
            (MemberKind::Operation, "Life", operation),
        ];
        for (kind, owner, name) in members {
            things.push((
                name.to_owned(),
                Box::new(move |old, new| member(kind, &format!("{owner}/{old}"), new)),
            ));
        }
        (text, things)
    }
}

#[test]
fn a_rename_to_a_new_name_goes_through_and_none_changes_the_meaning() {
    let mut generator = Generator {
        dice: TestRng::deterministic_rng(RngAlgorithm::ChaCha),
        is_2: false,
    };
    let (mut accepted, mut refused) = (0, 0);
    for round in 0..8 {
        generator.is_2 = round % 2 == 0;
        let (text, things) = generator.service();
        let fresh = || Workbench::new(&[("main.yaml", &text)]);
        assert_eq!(fresh().errors("main.yaml"), [""; 0], "{text}");
        let meaning = fresh().analyse().resolve().to_json();
        for (old, rename) in things {
            // A name from the stock may be refused. If it is not, the thing can still be told from all others.
            let (mut bench, mut name) = (fresh(), old.as_str());
            let taken = generator.word();
            match bench.try_edit(&rename(&old, taken)) {
                Ok(_) => (name, accepted) = (taken, accepted + 1),
                Err(_) => refused += 1,
            }
            let edit = rename(name, &format!("{old}{SUFFIX}"));
            bench
                .try_edit(&edit)
                .unwrap_or_else(|error| panic!("{edit:?}: {error}\n{}", bench.text("main.yaml")));
            assert_eq!(bench.text("main.yaml").replace(SUFFIX, ""), text, "{edit:?}");
            assert_eq!(
                bench.analyse().resolve().to_json().replace(SUFFIX, ""),
                meaning,
                "{edit:?}\n{text}"
            );
        }
    }
    assert!(accepted > 30 && refused > 5, "{accepted} and {refused}");
}
