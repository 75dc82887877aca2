//! Random 1.x services keep their meaning through an upgrade.

use super::independent_check::{unexpected_differences, upgraded};
use crate::harness::{HEADER_1_3, HEADER_2_0, NONE, SeededRng, TestProject, assert_starts_with};

/// Writes random 1.3 services that have no error. Each method returns the YAML of one part.
struct ServiceGenerator(SeededRng);

impl ServiceGenerator {
    fn below(&mut self, limit: usize) -> usize {
        self.0.below(limit)
    }

    fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        self.0.pick(options)
    }

    /// One to three items with commas between them.
    fn comma_list(&mut self, mut item: impl FnMut(&mut Self) -> String) -> String {
        let count = 1 + self.below(3);
        let items: Vec<String> = (0..count).map(|_| item(self)).collect();
        items.join(", ")
    }

    fn optional_default(&mut self, value: &str) -> String {
        self.pick(&["required: false", "default: VALUE", "required: false, default: VALUE"])
            .replace("VALUE", value)
    }

    fn constraint(&mut self) -> String {
        let operator = self.pick(&["equal: N", "less_than: N", "in_range: [0, N]", "valid_values: [1, N]"]);
        format!("{{ {} }}", operator.replace('N', &(2 + self.below(9)).to_string()))
    }

    /// A condition clause with `and`, `or` and `not` nested at most `depth` deep.
    fn condition(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 2 } else { 4 }) {
            0 => {
                format!(
                    "{{ state: {} }}",
                    self.pick(&["[equal: started]", "{ equal: error }", "[pattern: 'st.*|x']"])
                )
            }
            1 => format!("{{ load: [{}] }}", self.comma_list(Self::constraint)),
            _ => {
                format!(
                    "{{ {}: [{}] }}",
                    self.pick(&["and", "or", "not"]),
                    self.comma_list(|generator| generator.condition(depth - 1))
                )
            }
        }
    }

    fn node_filter(&mut self) -> String {
        let capability_filter = |generator: &mut Self| match generator.below(3) {
            0 => format!("host: {{ properties: [num_cpus: {}] }}", generator.constraint()),
            1 => "tosca.capabilities.OperatingSystem: { properties: [type: linux] }".to_owned(),
            _ => format!(
                "host: {{ properties: [mem_size: {{ greater_than: {} }}] }}",
                generator.pick(&["2gb", "512 MiB"])
            ),
        };
        format!("{{ capabilities: [{}] }}", self.comma_list(capability_filter))
    }

    /// A function call, or a map that only looks like a parameter definition.
    fn operation_input(&mut self) -> &'static str {
        self.pick(&[
            "{ get_attribute: [HOST, private_address] }",
            "{ get_property: [HOST, host, num_cpus] }",
            "{ get_property: [SELF, workers] }",
            "{ get_input: region }",
            "{ type: A, value: 1 }",
            "{ default: $HOME }",
        ])
    }

    fn types(&mut self) -> String {
        let (workers, rate) = (self.optional_default("4"), self.optional_default("8kBps"));
        let peers = self.pick(&["[0, 3]", "[2, 3]", "[1, UNBOUNDED]"]);
        format!(
            "node_types:
  Machine: {{ derived_from: Compute, attributes: {{ load: {{ type: integer }} }} }}
  Lan: {{ derived_from: tosca.nodes.network.Network }}
  App:
    derived_from: SoftwareComponent
    properties:
      workers: {{ type: integer, {workers} }}
      rate: {{ type: scalar-unit.bitrate, {rate} }}
      pages: {{ type: map, entry_schema: string, required: false }}
    attributes:
      load: {{ type: integer }}
      ip: {{ type: string, default: {{ get_attribute: [HOST, public_address] }} }}
    requirements:
      - peers: {{ capability: tosca.capabilities.Node, relationship: DependsOn, occurrences: {peers} }}
"
        )
    }

    fn app(&mut self, index: usize) -> String {
        let values = self.pick(&["{}", "{ workers: 2 }", "{ rate: 3 mbps }", "{ pages: { 404: gone } }"]);
        let host = match self.below(3) {
            0 => format!("{{ node_filter: {} }}", self.node_filter()),
            machine => format!("vm{machine}"),
        };
        let peers = self.pick(&[
            "Compute",
            "{ node: Machine, occurrences: [2, 2] }",
            "{ node: Compute, occurrences: [2, 3] }",
        ]);
        let dependency = self.pick(&[
            "net",
            "{ node: Lan, occurrences: [0, 0] }",
            "{ node: net, occurrences: [0, 1] }",
        ]);
        let count = self.pick(&[
            "description: one",
            "instance_count: 3",
            "occurrences: [0, 2]",
            "occurrences: [2, 2]",
        ]);
        format!(
            "    app{index}:
      type: App
      {count}
      properties: {values}
      requirements: [host: {host}, peers: {peers}, dependency: {dependency}]
      interfaces:
        Standard:
          create: {{ implementation: a.sh, inputs: {{ a: {}, b: {} }}, outputs: {{ c: [SELF, load] }} }}
",
            self.operation_input(),
            self.operation_input()
        )
    }

    fn service(&mut self) -> String {
        let (types, region) = (self.types(), self.optional_default("north"));
        let apps: String = (0..=self.below(3)).map(|index| self.app(index)).collect();
        let network = self.pick(&[
            "Lan",
            "tosca.nodes.network.Network",
            "Lan, properties: { dhcp_enabled: no }",
        ]);
        let other_node = self.pick(&[
            "SoftwareComponent",
            "BlockStorage, properties: { name: disk }",
            "Database, properties: { name: shop }",
            "ObjectStorage, properties: { name: bucket }",
        ]);
        let target_filter = self.pick(&[
            "description: any",
            "target_filter: { node: Machine }",
            "target_filter: { node: vm2 }",
        ]);
        let (policy_target, step_target) = (self.pick(&["vm1", "app0", "both"]), self.pick(&["vm2", "app0"]));
        let [trigger, precondition, step_filter] =
            [(); 3].map(|()| self.comma_list(|generator| generator.condition(2)));
        format!(
            "{HEADER_1_3}{types}topology_template:
  inputs:
    region: {{ type: string, {region} }}
  node_templates:
    vm1: {{ type: Machine }}
    vm2: {{ type: Machine, capabilities: {{ host: {{ properties: {{ num_cpus: 2 }} }} }} }}
    net: {{ type: {network} }}
    other: {{ type: {other_node} }}
{apps}  groups:
    both: {{ type: tosca.groups.Root, members: [vm1, vm2] }}
  policies:
    - heal:
        type: tosca.policies.Update
        targets: [{policy_target}]
        triggers:
          down: {{ event: tick, {target_filter}, condition: [{trigger}], action: [call_operation: Standard.start] }}
  workflows:
    tidy:
      preconditions: [{{ target: {policy_target}, condition: [{precondition}] }}]
      steps:
        stop: {{ target: {step_target}, filter: [{step_filter}], activities: [call_operation: Standard.stop] }}
"
        )
    }
}

#[test]
fn a_random_service_means_the_same_after_its_upgrade() {
    let mut generator = ServiceGenerator(SeededRng::new());
    for _ in 0..40 {
        let text = generator.service();
        let project = TestProject::with_main(&text);
        project.assert_no_errors("main.yaml");

        let upgrade = project.files.upgrade(&["main.yaml"]);
        let new_text = upgrade.files[0].1.text();
        assert_starts_with(new_text, HEADER_2_0);
        assert!(
            upgrade.keeps_meaning(),
            "{:#?}\n{:#?}\n{text}\n{new_text}",
            upgrade.meaning_changes,
            upgrade.errors
        );

        let differences = unexpected_differences(&project.files, &upgraded(&project.files, &upgrade), "main.yaml");
        assert_eq!(differences, NONE, "{text}\n{new_text}");
    }
}
