//! The resolved service: what it fills in, which notations it treats as equal, and which it tells apart.

use indoc::{formatdoc, indoc};
use serde_json::{Value, json};
use tela_core::Project;
use tela_core::resolved::ResolvedService;

use crate::harness::{assert_starts_with, replaced};

fn resolve(text: &str) -> ResolvedService {
    let mut project = Project::new();
    project.insert("service/main.yaml", text);
    project.analyse("service/main.yaml").unwrap().resolve()
}

/// The part of the resolved service's JSON at a JSON pointer, such as `/nodes/app`.
fn json_at(text: &str, pointer: &str) -> Value {
    let whole: Value = serde_json::from_str(&resolve(text).to_json()).unwrap();
    whole
        .pointer(pointer)
        .unwrap_or_else(|| panic!("no {pointer} in {whole:#}"))
        .clone()
}

/// A service that uses much of what 1.x and 2.0 write differently.
const SHOP_1_3: &str = indoc! {r"
    tosca_definitions_version: tosca_simple_yaml_1_3
    capability_types:
      Seat: { properties: { memory: { type: scalar-unit.size, default: 1gb } } }
    relationship_types:
      RunsOn: { properties: { weight: { type: float, default: 1 } } }
    interface_types:
      Life: { operations: { up: {} }, notifications: { down: {} } }
    policy_types: { Heal: {} }
    node_types:
      Machine:
        properties:
          name: { type: string, required: false, constraints: [pattern: 'a|b', min_length: 1] }
          disks: { type: integer, required: false, default: 2, constraints: [in_range: [1, UNBOUNDED]] }
        attributes: { ip: { type: string }, load: { type: integer } }
        capabilities: { seat: Seat }
        interfaces: { life: { type: Life } }
      App:
        properties: { note: { type: string, required: false } }
        attributes: { url: { type: string } }
        requirements:
          - host: { capability: Seat, node: Machine, relationship: RunsOn }
          - spare: { capability: Seat, node: Machine, relationship: RunsOn, occurrences: [2, 3] }
        interfaces:
          life:
            type: Life
            operations:
              up:
                implementation: scripts/../up.sh
                inputs: { ip: { type: string, default: { get_attribute: [HOST, ip] } } }
                outputs: { url: [SELF, url] }
    topology_template:
      inputs:
        region: { type: string, required: false, default: north }
      node_templates:
        vm: { type: Machine, properties: { name: a } }
        app:
          type: App
          properties: { note: $HOME }
          requirements:
            - host: vm
            - spare:
                node_filter:
                  properties: [disks: { greater_than: 1 }]
                  capabilities: [Seat: { properties: [memory: { greater_or_equal: 2000 MB }] }]
          interfaces:
            Life:
              up: { inputs: { memory: { get_property: [SELF, host, seat, memory] }, where: { get_input: region } } }
      policies:
        - heal:
            type: Heal
            targets: [app]
            triggers:
              slow:
                event: Life.down
                target_filter: { node: app, requirement: host }
                condition: [not: [load: { less_than: 5 }, ip: [equal: x]]]
                action: [call_operation: Life.up]
      workflows:
        start:
          preconditions: [{ target: vm, condition: [load: [equal: 0]] }]
          steps:
            one: { target: app, filter: [url: { equal: '' }], activities: [call_operation: life.up], on_success: two }
            two: { target: vm, activities: [set_state: started] }
"};

/// [`SHOP_1_3`], translated into 2.0 without the help of the upgrade.
const SHOP_2_0: &str = indoc! {r"
    tosca_definitions_version: tosca_2_0
    capability_types:
      Seat: { properties: { memory: { type: scalar-unit.size, default: 1000 MB } } }
    relationship_types:
      RunsOn: { properties: { weight: { type: float, default: 1.0 } } }
    interface_types:
      Life: { operations: { up: {} }, notifications: { down: {} } }
    policy_types: { Heal: {} }
    node_types:
      Machine:
        properties:
          name:
            type: string
            required: false
            validation: { $and: [$greater_or_equal: [$length: [$value], 1], $matches: [$value, '^(?:a|b)$']] }
          disks: { type: integer, default: 2, validation: { $greater_or_equal: [$value, 1] } }
        attributes: { ip: { type: string }, load: { type: integer } }
        capabilities: { seat: { type: Seat } }
        interfaces: { life: { type: Life } }
      App:
        properties: { note: { type: string, required: false } }
        attributes: { url: { type: string } }
        requirements:
          - host: { capability: Seat, node: Machine, relationship: RunsOn, count_range: [1, 1] }
          - spare: { capability: Seat, node: Machine, relationship: RunsOn, count_range: [2, 3] }
        interfaces:
          life:
            type: Life
            operations:
              up:
                implementation: { primary: up.sh }
                inputs: { ip: { type: string, default: { $get_attribute: [SELF, RELATIONSHIP, host, TARGET, ip] } } }
                outputs: { url: [SELF, url] }
    service_template:
      inputs:
        region: { type: string, default: north }
      node_templates:
        app:
          type: App
          properties: { note: $$HOME }
          requirements:
            - spare:
                count: 2
                node_filter:
                  $and:
                    - $greater_than: [$get_property: [SELF, TARGET, disks], 1]
                    - $greater_or_equal: [$get_property: [SELF, CAPABILITY, memory], 2 GB]
            - host: { node: vm, capability: seat }
          interfaces:
            life:
              operations:
                up: { inputs: { memory: { $get_property: [vm, CAPABILITY, seat, memory] }, where: { $get_input: [region] } } }
        vm: { type: Machine, count: 1, properties: { name: a, disks: 2 } }
      policies:
        - heal:
            type: Heal
            targets: [app]
            triggers:
              slow:
                event: life.down
                condition:
                  $not: [$and: [$equal: [$get_attribute: [vm, ip], x], $less_than: [$get_attribute: [vm, load], 5]]]
                action: [call_operation: { operation: life.up }]
      workflows:
        start:
          precondition: { $equal: [$get_attribute: [vm, 0, load], 0] }
          steps:
            one:
              target: app
              filter: [$equal: [$get_attribute: [app, url], '']]
              activities: [call_operation: life.up]
              on_success: [two]
            two: { target: vm, activities: [set_state: started] }
"};

#[test]
fn one_service_resolves_alike_in_both_versions() {
    assert_eq!(resolve(SHOP_1_3).changes_in(&resolve(SHOP_2_0)), []);
    assert_eq!(resolve(SHOP_1_3).to_json(), resolve(SHOP_2_0).to_json());
}

#[test]
fn a_node_has_all_that_it_inherits_and_its_paths_are_followed() {
    let host =
        json!({ "node": "vm", "capability": "seat", "count": 1, "type": "RunsOn", "properties": { "weight": 1.0 } });
    assert_eq!(json_at(SHOP_1_3, "/nodes/app/requirements/host"), json!([host]));
    assert_eq!(
        json_at(SHOP_1_3, "/nodes/app/interfaces/life/operations/up"),
        json!({
            "implementation": { "primary": { "file": "up.sh" } },
            "inputs": {
                "ip": { "$get_attribute": ["vm", "ip"] },
                "memory": { "$get_property": ["vm", "CAPABILITY", "seat", "memory"] },
                "where": { "$get_input": ["region"] },
            },
            "outputs": { "url": { "$get_attribute": ["app", "url"] } },
        })
    );
    assert_eq!(
        json_at(SHOP_2_0, "/nodes/vm/capabilities"),
        json!({ "seat": { "properties": { "memory": "1 GB" } } })
    );
}

#[test]
fn each_mistake_in_a_translation_is_reported_as_a_change_at_its_line() {
    // The right text, the wrong text, the start of the message, and the start of the 1.3 line that it points to.
    let mistakes = [
        (
            "count: 2\n",
            "count: 1\n",
            "in the node `app`, `requirements › spare › 0 › count` would change from `2` to `1`",
            "- spare:",
        ),
        (
            "{ type: string, default: north }",
            "{ type: string, required: false, default: north }",
            "the input `region` would lose `default`, which is `north`",
            "region:",
        ),
        (
            "$not: [$and:",
            "$not: [$or:",
            "in the policy `heal`, `triggers › slow › condition` would change",
            "condition:",
        ),
        (
            "$get_attribute: [vm, ip], x",
            "$get_attribute: [app, ip], x",
            "in the policy `heal`, `triggers › slow › condition` would change",
            "condition:",
        ),
        (
            "'^(?:a|b)$'",
            "'^a|b$'",
            "in the node type `Machine`, `properties › name › validation` would change",
            "name:",
        ),
        (
            "2 GB]",
            "2 GiB]",
            "in the node `app`, `requirements › spare › 0 › node_filter` would change",
            "node_filter:",
        ),
        (
            "filter: [$equal: [$get_attribute: [app, url], '']]",
            "",
            "the workflow `start` would lose `steps › one › filter`",
            "one:",
        ),
    ];
    for (right, wrong, message, line) in mistakes {
        let mut changes = resolve(SHOP_1_3).changes_in(&resolve(&replaced(SHOP_2_0, &[(right, wrong)])));
        changes.retain(|change| !change.keys.iter().any(|key| key == "annotations"));
        assert_starts_with(&changes[0].to_string(), message);
        let place = SHOP_1_3
            .lines()
            .nth(changes[0].region.as_ref().unwrap().start.line - 1)
            .unwrap();
        assert!(place.trim_start().starts_with(line), "{message} at {place}");
    }
}

#[test]
fn the_built_in_profiles_differ_in_what_they_imply() {
    let service = |header: &str, network: &str| {
        formatdoc! {"
            {header}
              node_templates:
                net: {{ type: {network} }}
                app: {{ type: SoftwareComponent }}
        "}
    };
    let old = service(
        "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:",
        "network.Network",
    );
    let new = service(
        "tosca_definitions_version: tosca_2_0\nimports: [profile: org.oasis-open.simple:2.0]\nservice_template:",
        "Network",
    );
    assert_eq!(
        json_at(&old, "/nodes/net/properties"),
        json!({ "dhcp_enabled": true, "ip_version": 4 })
    );
    assert_eq!(
        json_at(&new, "/nodes/net/properties"),
        json!({ "dhcp_enabled": false, "ip_version": 4 })
    );
    assert_eq!(
        json_at(&old, "/nodes/app/requirements/host/0/node_type"),
        "tosca.nodes.Compute"
    );
    assert_eq!(
        json_at(&new, "/nodes/app"),
        json!({ "type": "org.oasis-open.simple:2.0:SoftwareComponent", "count": 1 })
    );
}

#[test]
fn a_function_reads_the_instance_and_the_input_that_its_index_and_its_scope_select() {
    let text = indoc! {"
        tosca_definitions_version: tosca_2_0
        capability_types: { C: {} }
        relationship_types: { R: {} }
        node_types:
          Vm: { capabilities: { c: C }, requirements: [r: { capability: C, relationship: R }] }
        service_template:
          inputs: { size: { type: integer } }
          node_templates:
            pool: { type: Vm, count: 3, properties: { own: { $get_attribute: [SELF, ip] } } }
            one:
              type: Vm
              requirements: [r: { node: pool, count: 2 }, r: { node: [pool, 2] }]
              properties:
                index: $node_index
                first: { $get_attribute: [pool, ip] }
                any: { $get_attribute: [SELF, RELATIONSHIP, r, 1, TARGET, ip] }
                third: { $get_attribute: [SELF, RELATIONSHIP, r, 2, TARGET, ip] }
                all: { $get_attribute: [SELF, RELATIONSHIP, r, ALL, TARGET, ip] }
          workflows:
            grow:
              inputs: { size: { type: integer } }
              precondition: { $greater_than: [$get_input: size, 0] }
    "};
    assert_eq!(
        json_at(text, "/nodes/one/properties"),
        json!({
            "index": 0,
            "first": { "$get_attribute": ["pool", 0, "ip"] },
            "any": { "$get_attribute": ["one", "RELATIONSHIP", "r", 1, "TARGET", "ip"] },
            "third": { "$get_attribute": ["pool", 2, "ip"] },
            "all": { "$get_attribute": ["one", "RELATIONSHIP", "r", "ALL", "TARGET", "ip"] },
        })
    );
    assert_eq!(
        json_at(text, "/nodes/pool/properties/own"),
        json!({ "$get_attribute": ["pool", { "$node_index": ["pool"] }, "ip"] })
    );
    assert_eq!(
        json_at(text, "/workflows/grow/precondition/$greater_than/0"),
        json!({ "$get_workflow_input": ["size"] })
    );
}

#[test]
fn recursive_and_exponentially_large_defaults_are_cut_off() {
    // Each of 12 data types has 10 properties of the next, so the full default would have 10^12 values.
    let wide_type = |level: usize| {
        let property = |number| format!("p{number}: {{ type: T{}, default: {{}} }}", level + 1);
        let properties: Vec<String> = (0..10).map(property).collect();
        format!("  T{level}: {{ properties: {{ {} }} }}\n", properties.join(", "))
    };
    let wide_types: String = (0..12).map(wide_type).collect();
    let text = formatdoc! {"
        tosca_definitions_version: tosca_2_0
        data_types:
          Loop: {{ properties: {{ next: {{ type: Loop, default: {{}} }} }} }}
        {wide_types}service_template:
          inputs:
            looped: {{ type: Loop, default: {{}} }}
            wide: {{ type: T0, default: {{}} }}
    "};
    let service = resolve(&text);
    assert_eq!(
        service.inputs["looped"].default.as_ref().unwrap().to_string(),
        "{next: {}}"
    );
    let wide_default = service.inputs["wide"].default.as_ref().unwrap().to_string();
    assert_starts_with(&wide_default, "{p0: {p0: ");
    assert!(wide_default.len() < 200_000, "{}", wide_default.len());
}
