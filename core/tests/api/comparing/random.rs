//! Random services, each compared with the same service in other notations, and with one change of meaning.

use proptest::prelude::*;
use tela_core::Analysis;

use crate::harness::{TestProject, check_random_cases};

/// A service with choices in it, from which many services can be written.
struct Template {
    /// Each `«a¦b|c»` is a choice. `|` separates its meanings, and `¦` separates the notations of one meaning.
    text: &'static str,
    /// The conditions that `A` and `B` in the text are short for.
    conditions: [&'static str; 2],
}

const TEMPLATES: [Template; 2] = [
    Template {
        text: TEXT_2_0,
        conditions: [
            "{ $equal: [$get_attribute: [vm, ip], x] }",
            "{ $less_than: [$get_attribute: [vm, load], 5] }",
        ],
    },
    Template {
        text: TEXT_1_3,
        conditions: ["{ state: [equal: error] }", "{ tosca_name: [equal: x] }"],
    },
];

const TEXT_2_0: &str = "\
tosca_definitions_version: tosca_2_0
data_types:
  Limits: { properties: { open: { type: integer, default: «10¦0xA|20» }, idle: { type: integer, required: false } } }
capability_types:
  Seat: { properties: { memory: { type: scalar-unit.size, default: «1 GB¦1000 MB|1 GiB¦1024 MiB» } } }
relationship_types:
  Uses: { properties: { weight: { type: float, default: «1¦1.0|1.5» } } }
  Backs: { derived_from: Uses }
interface_types:
  Life: { operations: { up: {}, down: {} }, notifications: { failed: {}, slow: {} } }
group_types: { Tier: {} }
policy_types: { Heal: { properties: { tries: { type: integer, default: 3 } } } }
node_types:
  Vm:
    properties:
      zone: { type: string, «default: north¦required: true, default: north|required: false, default: north|default: south» }
      disks: { type: integer, required: false, validation: «{ $greater_than: [$value, 0] }¦{ $and: [$greater_than: [$value, 0]] }|{ $greater_or_equal: [$value, 0] }» }
    attributes: { ip: { type: string }, name: { type: string }, load: { type: integer } }
    capabilities: { seat: Seat, spare_seat: Seat }
    interfaces: { life: { type: Life } }
  App:
    properties: { limits: { type: Limits, default: {} }, peer: { type: string, required: false } }
    attributes: { url: { type: string }, note: { type: string } }
    requirements:
      - uses: { capability: Seat, node: Vm, relationship: Uses, count_range: «[0, UNBOUNDED]|[0, 9]» }
      - backup: { capability: Seat, node: Vm, relationship: Backs, count_range: «[0, 2]|[1, 2]|[2, 2]» }
    interfaces: { life: { type: Life, operations: { down: «down.sh¦{ implementation: ./down.sh }|halt.sh» } } }
service_template:
  inputs:
    size: { type: integer, default: «1|2» }
    step: { type: integer«¦, required: true|, required: false» }
  node_templates:
    vm: { type: Vm«¦, count: 1|, properties: { disks: 2 }|, capabilities: { seat: { properties: { memory: 4 GB } } }» }
    pool: { type: Vm, count: «3|4|{ $get_input: size }¦{ $get_input: [size] }» }
    found:
      type: Vm
      directives: [select]
      node_filter: { «$equal|$less_than»: [$get_property: [SELF, disks], «1|2»] }
    app:
      type: App
      properties:
        limits: «{}|{ idle: 5 }¦{ idle: 0x5 }»
        peer: { $get_attribute: «[vm, ip]¦[vm, 0, ip]¦[SELF, RELATIONSHIP, uses, 0, TARGET, ip]|[vm, name]|[pool, ip]¦[pool, 0, ip]|[pool, 1, ip]» }
      requirements:
        - uses: «vm¦{ node: vm }¦{ node: vm, capability: seat, count: 1 }|{ node: vm, capability: spare_seat }|{ node: vm, relationship: Backs }»
        - uses: { node: «pool|[pool, 1]|[pool, 2]»«¦, optional: false|, optional: true» }
        - uses:
            count: «1|2|0»
            node_filter: { $greater_than: [$get_property: [SELF, «TARGET, disks], 1|SOURCE, limits, open], 1|CAPABILITY, memory], 2 GB¦CAPABILITY, memory], 2000 MB»] }
      artifacts: { setup: { type: Script, file: «up.sh|start.sh» } }
      interfaces:
        life:
          inputs: { shared: «1|'1'|[1]» }
          operations:
            up:
              implementation: «setup¦{ primary: setup }|{ primary: setup, dependencies: [lib.sh] }»
              inputs: { by: «{ $get_input: size }|{ $get_input: step }|{ type: integer }» }
              outputs: { address: [SELF, «url|note»] }
  groups:
    tier: { type: Tier, members: «[vm, pool]¦[pool, vm]|[vm]» }
  policies:
    - heal:
        type: Heal
        targets: «[app]|[tier]|[app, tier]¦[tier, app]»
        properties: «{}¦{ tries: 3 }|{ tries: 4 }»
        triggers:
          low:
            event: life.«failed|slow»
            condition: «{ $and: [A, B] }¦{ $and: [B, A] }¦{ $not: [$not: [$and: [A, B]]] }|{ $or: [A, B] }|{ $not: [$and: [A, B]] }|{ $not: [$or: [A, B]] }|A»
            action: «[call_operation: life.up]¦[call_operation: { operation: life.up }]|[call_operation: life.down]|[inline: grow]»
  workflows:
    grow:
      inputs: { «step|other»: { type: integer } }
      precondition: «A|B»
      steps:
        one:
          target: «vm|pool»
          filter: «[]|[A]|[A, B]¦[B, A]¦[$and: [A, B]]»
          activities: «[set_state: a, set_state: b]|[set_state: b, set_state: a]»
          «on_success: two¦on_success: [two]|on_failure: [two]»
        two: { target: app, activities: [call_operation: { operation: life.up, inputs: { by: { $get_input: step } } }] }
  outputs:
    where: { value: «{ $concat: [a, $get_attribute: [vm, ip]] }|{ $concat: [$get_attribute: [vm, ip], a] }» }
artifact_types: { Script: {} }
";

const TEXT_1_3: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  App:
    derived_from: «tosca.nodes.SoftwareComponent¦SoftwareComponent|tosca.nodes.DBMS»
    properties:
      workers: { type: integer, «default: 4¦required: false, default: 4|required: false», constraints: «[in_range: [1, 9]]¦[less_or_equal: 9, greater_or_equal: 1]|[in_range: [1, UNBOUNDED]]» }
      name: { type: string, required: false, constraints: [pattern: «'a+'¦'^a+$'|'a*'»] }
    requirements:
      - peers: { capability: tosca.capabilities.Node, occurrences: «[0, 3]|[2, 3]» }
topology_template:
  inputs:
    rate: { type: scalar-unit.bitrate, default: «8 Kbps¦1 KBps|8 KBps» }
  node_templates:
    vm: { type: Compute, capabilities: { host: { properties: { mem_size: «1gb¦1000 MB|2 GB» } } } }
    net: { type: tosca.nodes.network.Network, properties: «{}¦{ dhcp_enabled: true }¦{ dhcp_enabled: 'true' }|{ dhcp_enabled: false }» }
    app:
      type: App
      requirements:
        - host: vm
        - dependency:
            occurrences: «[1, 1]|[2, 2]|[0, 1]|[0, 0]»
            node_filter: { capabilities: [«tosca.capabilities.OperatingSystem¦os|endpoint»: { properties: [type: «linux¦{ equal: linux }¦[equal: linux]|windows»] }] }
      interfaces:
        Standard:
          operations:
            create:
              implementation: { primary: c.sh«|, timeout: 30|, timeout: 60» }
              inputs:
                ip: { get_attribute: «[HOST, private_address]¦[vm, private_address]¦[SELF, host, private_address]|[HOST, public_address]» }
                record: «{ type: A, value: x }|x¦{ type: string, value: x }»
  policies:
    - heal:
        type: tosca.policies.Root
        targets: [app]
        triggers:
          down:
            event: tick
            target_filter: «{ node: app }|{ node: app, requirement: host }¦{ node: vm }»
            condition: «[A, B]¦[and: [B, A]]|[not: [A, B]]¦[not: [and: [A, B]]]|[not: [or: [A, B]]]|[or: [A, B]]»
            action: [call_operation: «Standard.start¦tosca.interfaces.node.lifecycle.Standard.start|Standard.stop»]
  workflows:
    tidy:
      preconditions: [{ target: «vm|app», condition: [A] }]
      steps:
        remove: { target: vm, filter: «[]|[state: { equal: error }]¦[A]», activities: [call_operation: Standard.delete] }
";

impl Template {
    /// The meanings of each choice, in the order of the text.
    fn choices(&self) -> Vec<Vec<&'static str>> {
        let choices = self.text.split(['«', '»']).skip(1).step_by(2);
        choices.map(|choice| choice.split('|').collect()).collect()
    }

    /// Writes one service. For each choice, `meanings` and `notations` have a number that picks among its options.
    fn write(&self, meanings: &[usize], notations: &[usize]) -> String {
        let mut fixed_parts = self.text.split(['«', '»']).step_by(2);
        let mut text = fixed_parts.next().unwrap().to_owned();
        for (position, options) in self.choices().iter().enumerate() {
            let meaning = options[meanings[position] % options.len()];
            let spellings: Vec<&str> = meaning.split('¦').collect();
            text += spellings[notations[position] % spellings.len()];
            text += fixed_parts.next().unwrap();
        }

        for (letter, condition) in ['A', 'B'].into_iter().zip(self.conditions) {
            for (before, after) in [("[", "]"), ("[", ","), (", ", "]"), (": ", "\n")] {
                text = text.replace(
                    &format!("{before}{letter}{after}"),
                    &format!("{before}{condition}{after}"),
                );
            }
        }
        text
    }

    fn analyse(&self, meanings: &[usize], notations: &[usize]) -> Analysis {
        let text = self.write(meanings, notations);
        let analysis = TestProject::with_main(&text).analyse();
        assert!(analysis.is_readable(), "{:?} in\n{text}", analysis.problems().first());
        analysis
    }
}

/// A number for each choice of a template.
fn numbers() -> impl Strategy<Value = Vec<usize>> {
    proptest::collection::vec(0..60_usize, 64)
}

#[test]
fn another_notation_is_never_a_difference_and_another_meaning_always_is() {
    let cases = (numbers(), numbers(), numbers(), numbers());
    check_random_cases(4, 16, cases, |(meanings, notations, other_notations, shifts)| {
        for template in &TEMPLATES {
            let original = template.analyse(&meanings, &notations);
            let resolved = original.resolve_meaning();

            let restyled = template.analyse(&meanings, &other_notations);
            assert_eq!(resolved.changes_in(&restyled.resolve_meaning()), []);
            assert_eq!(restyled.diff(&original).differences, []);

            for (position, options) in template
                .choices()
                .iter()
                .enumerate()
                .filter(|(_, options)| options.len() > 1)
            {
                let mut other_meanings = meanings.clone();
                other_meanings[position] += 1 + shifts[position] % (options.len() - 1);
                let changed = template.analyse(&other_meanings, &other_notations);
                let meaning_changes = resolved.changes_in(&changed.resolve_meaning());
                assert!(!meaning_changes.is_empty(), "the equivalence check missed {options:?}");
                assert!(
                    !changed.diff(&original).differences.is_empty(),
                    "the diff missed {options:?}"
                );
            }
        }
    });
}
