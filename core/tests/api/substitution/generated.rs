//! Seeded services with defaults, counts, filters, conditions and workflows are extracted and flattened again. Both
//! proofs must pass, and the result must resolve to what the service did at first.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tela_core::Edit;

use crate::workbench::{V1, V2, Workbench};

const TYPES: &str = "\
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

/// One die for each choice in a node.
type Dice = [usize; 8];

fn node(index: usize, all: &[Dice], is_2: bool) -> String {
    let [kind, size, label, settings, count, first, second, _] = all[index];
    let earlier = |die: usize| (index > 0).then(|| die / 8 % index.max(1));
    let copies = |other: usize| is_2 && all[other][4].is_multiple_of(4);
    let mut values = Vec::new();
    values.extend(match (size % 5, earlier(size)) {
        (0, Some(other)) => Some(format!("size: {{ $get_property: [n{other}, size] }}")),
        (1, _) => Some("size: { $get_input: size }".to_owned()),
        (2, _) if is_2 => Some("size: $node_index".to_owned()),
        (3, _) => Some(format!("size: {size}")),
        _ => None,
    });
    values.extend(match (label % 3, earlier(label), earlier(first)) {
        (0, Some(other), _) if copies(other) => Some(format!("label: {{ $get_attribute: [n{other}, 1, address] }}")),
        (0, Some(other), _) => Some(format!(
            "label: {{ $concat: [at, {{ $get_attribute: [n{other}, address] }}] }}"
        )),
        (1, _, Some(target)) if is_2 && (!copies(target) || first % 4 == 0) => {
            Some("label: { $get_attribute: [SELF, RELATIONSHIP, talks_to, 0, TARGET, address] }".to_owned())
        }
        _ => None,
    });
    values.extend(
        ["settings: { $get_input: settings }", "settings: { name: x }"]
            .get(settings % 4)
            .map(|&text| text.to_owned()),
    );
    let mut requirements = Vec::new();
    for die in [first, second] {
        requirements.extend(earlier(die).map(|other| match die % 4 {
            0 if copies(other) => format!("talks_to: {{ node: [n{other}, 2] }}"),
            1 => format!("talks_to: {{ node: n{other}, capability: right }}"),
            2 => format!(
                "talks_to: {{ node: n{other}, relationship: {{ type: Wire, properties: {{ gauge: {die} }} }} }}"
            ),
            _ => format!("talks_to: n{other}"),
        }));
    }
    if kind % 3 == 0 {
        let filter = match is_2 {
            true => "{ $greater_than: [{ $get_property: [SELF, TARGET, size] }, { $get_input: size }] }",
            false => "{ properties: [size: { greater_than: 3 }] }",
        };
        requirements.push(format!("talks_to: {{ node: Thing, node_filter: {filter} }}"));
    }
    let mut text = format!("    n{index}:\n      type: {}\n", ["Thing", "Sized"][kind % 2]);
    text += if copies(index) { "      count: 3\n" } else { "" };
    if !values.is_empty() {
        text += &format!("      properties:\n        {}\n", values.join("\n        "));
    }
    if !requirements.is_empty() {
        text += &format!("      requirements:\n        - {}\n", requirements.join("\n        - "));
    }
    if count % 3 == 0 {
        text += "      interfaces: { life: { operations: { up: { implementation: up.sh, inputs: { all: { $get_input: settings } } } } } }\n";
    }
    text
}

fn service(all: &[Dice], [watched, read]: [usize; 2], is_2: bool) -> String {
    let (watched, read) = (watched % all.len(), read % all.len());
    let (head, range, section) = if is_2 {
        (V2, "count_range", "service_template")
    } else {
        (V1, "occurrences", "topology_template")
    };
    let address = format!("{{ $get_attribute: [n{read}, address] }}");
    let [condition, precondition] = match is_2 {
        true => ["condition", "precondition"].map(|keyname| format!("{keyname}: {{ $equal: [{address}, x] }}")),
        false => [
            "condition: [address: [equal: x]]",
            "preconditions: [{ target: fixed, condition: [address: [equal: x]] }]",
        ]
        .map(str::to_owned),
    };
    let nodes = String::from_iter((0..all.len()).map(|index| node(index, all, is_2)));
    let text = format!(
        "{head}{}{section}:
  inputs:
    size: {{ type: integer, default: 2 }}
    settings: {{ type: Secure, default: {{ name: b }} }}
  node_templates:
{nodes}    fixed: {{ type: Thing }}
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
",
        TYPES.replace("RANGE", range)
    );
    if is_2 { text } else { text.replace('$', "") }
}

fn meaning(bench: &Workbench, path: &str) -> serde_json::Value {
    let json = bench
        .project
        .analyse(path)
        .unwrap()
        .resolve()
        .to_json()
        .replace("part_", "");
    let mut service: serde_json::Value = serde_json::from_str(&json).unwrap();
    service["types"].take();
    service
}

proptest! {
    #![proptest_config(Config { cases: 40, max_shrink_iters: 30, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn both_proofs_pass_and_the_service_resolves_as_before(
        all in prop::collection::vec(prop::array::uniform8(0..240_usize), 1..6),
        picks in prop::array::uniform2(0..60_usize),
        is_2 in any::<bool>(),
    ) {
        let original = service(&all, picks, is_2);
        let mut bench = Workbench::new(&[("main.yaml", &original)]);
        prop_assert_eq!(bench.errors("main.yaml"), [""; 0], "{}", original);
        let before = meaning(&bench, "main.yaml");
        let picked = (0..all.len()).filter(|&index| all[index][7] % 2 == 0 || index == picks[1] % all.len());
        let mut nodes: BTreeSet<String> = picked.map(|index| format!("n{index}")).collect();
        while let Err(error) = bench.try_edit(&Edit::Extract { nodes: nodes.iter().cloned().collect(), name: "part".into() }) {
            let message = error.to_string();
            prop_assert!(message.ends_with("select it too") && nodes.insert(message[1..3].to_owned()), "{}\n{:?}\n{}", message, nodes, original);
        }
        let flat = bench.flatten();
        prop_assert!(meaning(&bench, &flat.path) == before, "{}\n{}", original, flat.source.text());
    }
}
