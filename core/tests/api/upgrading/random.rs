//! Random 1.x services keep their meaning through an upgrade.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tela_core::{Project, Severity};

use super::witness::{differences, upgraded};
use crate::workbench::V1;

struct Dice(TestRng);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.below(options.len())]
    }

    /// One to three things, between commas.
    fn some(&mut self, mut one: impl FnMut(&mut Self) -> String) -> String {
        Vec::from_iter((0..=self.below(3)).map(|_| one(self))).join(", ")
    }

    fn optional_default(&mut self, value: &str) -> String {
        self.pick(&["required: false", "default: VALUE", "required: false, default: VALUE"])
            .replace("VALUE", value)
    }

    fn constraint(&mut self) -> String {
        let operator = self.pick(&["equal: N", "less_than: N", "in_range: [0, N]", "valid_values: [1, N]"]);
        format!("{{ {} }}", operator.replace('N', &(2 + self.below(9)).to_string()))
    }

    fn condition(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 2 } else { 4 }) {
            0 => {
                format!(
                    "{{ state: {} }}",
                    self.pick(&["[equal: started]", "{ equal: error }", "[pattern: 'st.*|x']"])
                )
            }
            1 => format!("{{ load: [{}] }}", self.some(Self::constraint)),
            _ => {
                format!(
                    "{{ {}: [{}] }}",
                    self.pick(&["and", "or", "not"]),
                    self.some(|dice| dice.condition(depth - 1))
                )
            }
        }
    }

    fn filter(&mut self) -> String {
        let test = |dice: &mut Self| match dice.below(3) {
            0 => format!("host: {{ properties: [num_cpus: {}] }}", dice.constraint()),
            1 => "tosca.capabilities.OperatingSystem: { properties: [type: linux] }".to_owned(),
            _ => format!(
                "host: {{ properties: [mem_size: {{ greater_than: {} }}] }}",
                dice.pick(&["2gb", "512 MiB"])
            ),
        };
        format!("{{ capabilities: [{}] }}", self.some(test))
    }

    fn read(&mut self) -> &'static str {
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
            0 => format!("{{ node_filter: {} }}", self.filter()),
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
            self.read(),
            self.read()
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
        let other = self.pick(&[
            "SoftwareComponent",
            "BlockStorage, properties: { name: disk }",
            "Database, properties: { name: shop }",
            "ObjectStorage, properties: { name: bucket }",
        ]);
        let watched = self.pick(&[
            "description: any",
            "target_filter: { node: Machine }",
            "target_filter: { node: vm2 }",
        ]);
        let (guarded, stepped) = (self.pick(&["vm1", "app0", "both"]), self.pick(&["vm2", "app0"]));
        let [trigger, precondition, filter] = [(); 3].map(|()| self.some(|dice| dice.condition(2)));
        format!(
            "{V1}{types}topology_template:
  inputs:
    region: {{ type: string, {region} }}
  node_templates:
    vm1: {{ type: Machine }}
    vm2: {{ type: Machine, capabilities: {{ host: {{ properties: {{ num_cpus: 2 }} }} }} }}
    net: {{ type: {network} }}
    other: {{ type: {other} }}
{apps}  groups:
    both: {{ type: tosca.groups.Root, members: [vm1, vm2] }}
  policies:
    - heal:
        type: tosca.policies.Update
        targets: [{guarded}]
        triggers:
          down: {{ event: tick, {watched}, condition: [{trigger}], action: [call_operation: Standard.start] }}
  workflows:
    tidy:
      preconditions: [{{ target: {guarded}, condition: [{precondition}] }}]
      steps:
        stop: {{ target: {stepped}, filter: [{filter}], activities: [call_operation: Standard.stop] }}
"
        )
    }
}

#[test]
fn random_services_mean_the_same_as_2_0() {
    let mut dice = Dice(TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    for _ in 0..40 {
        let (text, mut project) = (dice.service(), Project::new());
        project.insert("main.yaml", text.as_str());
        let problems = project.analyse("main.yaml").unwrap().problems();
        assert!(
            problems.iter().all(|problem| problem.severity != Severity::Error),
            "{problems:?}\n{text}"
        );

        let upgrade = project.upgrade(&["main.yaml"]);
        let new = upgrade.files[0].1.text();
        assert!(
            upgrade.keeps_meaning(),
            "{:#?}\n{:#?}\n{text}\n{new}",
            upgrade.changes,
            upgrade.errors
        );
        assert_eq!(
            differences(&project, &upgraded(&project, &upgrade), "main.yaml"),
            [""; 0],
            "{text}\n{new}"
        );
    }
}
