//! What 1.x implies, and an upgrade must write out so that the 2.0 service means the same.

use indoc::indoc;

use super::{assert_upgraded_has, upgrade, upgrade_body};
use crate::harness::{HEADER_1_3, assert_contains, assert_lacks};

/// The lines of a 1.3 file at which its upgrade reports a change of meaning.
fn changed_lines(old: &str) -> Vec<usize> {
    let upgrade = upgrade_body(old);
    assert!(!upgrade.keeps_meaning());
    let mut lines: Vec<_> = upgrade
        .meaning_changes
        .iter()
        .map(|change| change.region.start.line)
        .collect();
    lines.dedup();
    lines
}

#[test]
fn a_default_that_the_profile_lacks_is_written_out() {
    assert_upgraded_has(
        indoc! {"
            node_types:
              Lan: { derived_from: tosca.nodes.network.Network }
            topology_template:
              node_templates:
                net: { type: tosca.nodes.network.Network }
                quiet: { type: tosca.nodes.network.Network, properties: { dhcp_enabled: false } }
                lan: { type: Lan }
                bucket: { type: ObjectStorage, properties: { name: a, maxsize: 1 GB } }
        "},
        &[
            "Lan: { derived_from: simple:Network, properties: { dhcp_enabled: { default: true } } }",
            "net: { type: simple:Network, properties: { dhcp_enabled: true } }",
            "quiet: { type: simple:Network, properties: { dhcp_enabled: false } }",
            "lan: { type: Lan }",
            "maxsize: 1 GB, size: 0 MB",
        ],
    );
}

#[test]
fn an_optional_value_keeps_its_default() {
    assert_upgraded_has(
        indoc! {"
            node_types:
              App:
                properties:
                  workers: { type: integer, required: false, default: 4 }
                  name: { type: string, required: false }
              Shop:
                derived_from: App
                properties:
                  name: { default: shop }
            topology_template:
              inputs:
                region: { type: string, required: false, default: north }
              node_templates:
                shop: { type: Shop }
        "},
        &[
            "workers: { type: integer, required: true, default: 4 }",
            "name: { type: string, required: false }",
            "name: { default: shop, required: true }",
            "region: { type: string, required: true, default: north }",
        ],
    );
}

#[test]
fn a_software_component_still_requires_a_host() {
    assert_upgraded_has(
        indoc! {"
            node_types:
              Agent: { derived_from: SoftwareComponent }
            topology_template:
              node_templates:
                app: { type: SoftwareComponent }
                agent: { type: Agent }
        "},
        &[
            "requirements: [{ host: { count_range: [1, 1] } }]",
            "app: { type: simple:SoftwareComponent, requirements: [{ host: { node: simple:Compute } }] }",
        ],
    );
}

#[test]
fn occurrences_become_counts() {
    assert_upgraded_has(
        indoc! {"
            node_types:
              Peer:
                derived_from: tosca.nodes.Root
                requirements:
                  - peers: { capability: tosca.capabilities.Node, occurrences: [2, 3] }
            topology_template:
              node_templates:
                none: { type: Compute, occurrences: [0, 0] }
                spare: { type: Compute, occurrences: [0, 4] }
                a: { type: Peer, requirements: [peers: Compute] }
                b:
                  type: Compute
                  requirements:
                    - dependency: { node: Peer, occurrences: [0, 0] }
                    - dependency: { node: Peer, occurrences: [0, 1] }
        "},
        &[
            "none: { type: simple:Compute, count: 0 }",
            "spare: { type: simple:Compute, count: 0 }",
            "peers: { node: simple:Compute, count: 2 }",
            "{ node: Peer, count: 0 }",
            "{ node: Peer, count: 1, optional: true }",
        ],
    );
}

#[test]
fn an_index_picks_the_same_instance() {
    assert_upgraded_has(
        indoc! {"
            topology_template:
              inputs:
                sizes: { type: list, entry_schema: integer }
              node_templates:
                vm:
                  type: Compute
                  instance_count: 2
                  capabilities: { host: { properties: { num_cpus: { get_input: [sizes, INDEX] } } } }
              outputs:
                second: { value: { get_attribute: [vm, public_address, 1] } }
        "},
        &[
            "$get_input: [sizes, $node_index]",
            "$get_attribute: [vm, 1, public_address]",
        ],
    );
}

#[test]
fn a_filter_finds_a_capability_by_its_type() {
    assert_upgraded_has(
        indoc! {"
            topology_template:
              node_templates:
                app:
                  type: WebApplication
                  properties: { context_root: shop }
                  requirements:
                    - dependency:
                        node_filter:
                          capabilities:
                            - tosca.capabilities.OperatingSystem: { properties: [type: { get_property: [SELF, context_root] }] }
                    - host:
                        node_filter:
                          capabilities:
                            - host
                            - tosca.capabilities.Endpoint: { properties: [port: 80] }
        "},
        &[
            "[SELF, TARGET, CAPABILITY, os, type] }, { $get_property: [SELF, SOURCE, context_root] }]",
            "$or:",
            "[SELF, TARGET, CAPABILITY, data_endpoint, port] }, 80]",
            "[SELF, TARGET, CAPABILITY, admin_endpoint, port] }, 80]",
        ],
    );
}

#[test]
fn conditions_keep_their_logic_and_their_subjects() {
    assert_upgraded_has(
        indoc! {"
            topology_template:
              node_templates:
                a: { type: Compute }
                b: { type: Compute }
                app: { type: SoftwareComponent, requirements: [host: a] }
              groups:
                both: { type: tosca.groups.Root, members: [a, b] }
              policies:
                - heal:
                    type: tosca.policies.Update
                    targets: [app]
                    triggers:
                      down:
                        event: tick
                        target_filter: { node: app, requirement: host, capability: endpoint }
                        condition: [ip_address: [equal: none]]
                        action: [call_operation: Standard.start]
              workflows:
                tidy:
                  preconditions:
                    - { target: both, condition: [state: { equal: started }] }
                  steps:
                    first:
                      target: a
                      filter: &guard
                        - not: [state: [equal: error], public_address: [equal: none]]
                      activities: [set_state: stopped]
                    second: { target: b, filter: *guard, activities: [set_state: stopped] }
        "},
        &[
            "[app, RELATIONSHIP, host, TARGET, CAPABILITY, endpoint, ip_address] }, none]",
            "- $equal: [{ $get_attribute: [a, state] }, started]",
            "- $equal: [{ $get_attribute: [b, state] }, started]",
            "$not: [{ $and: [{ $equal: [{ $get_attribute: [a, state] }, error] }, ",
            "$not: [{ $and: [{ $equal: [{ $get_attribute: [b, state] }, error] }, ",
        ],
    );
}

#[test]
fn outputs_go_to_the_same_attributes() {
    assert_upgraded_has(
        indoc! {"
            relationship_types:
              Link:
                derived_from: DependsOn
                interfaces:
                  Configure:
                    operations:
                      add_target: { implementation: a.sh, outputs: { ip: [TARGET, public_address] } }
            topology_template:
              node_templates:
                vm:
                  type: Compute
                  interfaces:
                    Standard:
                      operations:
                        create: { implementation: c.sh, outputs: { ip: [SELF, endpoint, ip_address] } }
        "},
        &[
            "ip: [SELF, TARGET, public_address]",
            "ip: [SELF, CAPABILITY, endpoint, ip_address]",
        ],
    );
}

#[test]
fn the_keyword_host_in_a_type_becomes_the_right_path_for_each_template() {
    let text = assert_upgraded_has(
        indoc! {"
            node_types:
              Layer:
                derived_from: SoftwareComponent
                attributes:
                  ip: { type: string, default: { get_attribute: [HOST, private_address] } }
              Site:
                derived_from: WebApplication
                attributes:
                  ip: { type: string, default: { get_attribute: [HOST, private_address] } }
              Guest:
                derived_from: tosca.nodes.Root
                attributes:
                  ip: { type: string, default: { get_attribute: [HOST, private_address] } }
                requirements:
                  - host: { capability: tosca.capabilities.Compute, relationship: HostedOn }
              Shell:
                derived_from: SoftwareComponent
                capabilities: { host: tosca.capabilities.Compute }
              Box:
                derived_from: tosca.nodes.Abstract.Compute
                attributes: { private_address: { type: string } }
            topology_template:
              node_templates:
                vm: { type: Compute }
                box: { type: Box }
                shell: { type: Shell, requirements: [host: vm] }
                near: { type: Guest, requirements: [host: box] }
                far: { type: Guest, requirements: [host: shell] }
        "},
        &[
            "requirements: [host: shell], attributes: { ip: { $get_attribute: [SELF, RELATIONSHIP, host, TARGET, RELATIONSHIP",
        ],
    );
    assert_eq!(
        text.matches("[SELF, RELATIONSHIP, host, TARGET, private_address]")
            .count(),
        2
    );
    assert_eq!(
        text.matches("[SELF, RELATIONSHIP, host, TARGET, RELATIONSHIP, host, TARGET, private_address]")
            .count(),
        2
    );
}

#[test]
fn a_map_that_looks_like_a_definition_stays_whole_and_keys_become_strings() {
    assert_upgraded_has(
        indoc! {"
            node_types:
              Site:
                derived_from: tosca.nodes.Root
                properties:
                  pages: { type: map, entry_schema: string }
                  ranks: { type: map, key_schema: string, entry_schema: string }
            topology_template:
              node_templates:
                site:
                  type: Site
                  properties: { pages: { 404: missing }, ranks: { true: a, 1.5: b } }
                  interfaces:
                    Standard:
                      inputs:
                        record: { type: A, value: 10.0.0.7, ttl: 60 }
                        routes: { default: 10.0.0.1 }
                        port: { type: integer, default: 80 }
        "},
        &[
            "pages: { '404': missing }, ranks: { 'true': a, '1.5': b }",
            "record: { type: A, value: 10.0.0.7, ttl: 60 }",
            "routes: { default: 10.0.0.1 }",
            "port: 80\n",
        ],
    );
}

#[test]
fn bit_rates_get_the_2_0_spelling_of_their_unit_without_mixing_up_bits_and_bytes() {
    assert_upgraded_has(
        indoc! {"
            topology_template:
              inputs:
                rates: { type: list, entry_schema: scalar-unit.bitrate, default: [10 kBps, 10kbps, 1 mBps, 2 GIbps] }
        "},
        &["[10 KBps, 10 Kbps, 1 MBps, 2 Gibps]"],
    );
}

#[test]
fn any_capability_still_fulfils_a_requirement_for_the_root_type() {
    assert_upgraded_has(
        indoc! {"
            capability_types: { Mine: { derived_from: tosca.capabilities.Root } }
            node_types:
              A: { derived_from: tosca.nodes.Root, requirements: [any: tosca.capabilities.Root] }
              B: { derived_from: tosca.nodes.Root, capabilities: { m: Mine } }
            topology_template:
              node_templates:
                b: { type: B }
                vm: { type: Compute }
                on_b: { type: A, requirements: [any: b] }
                on_vm: { type: A, requirements: [any: vm] }
        "},
        &[
            "Mine: { derived_from: tosca.capabilities.Root }",
            "[any: b]",
            "[any: vm]",
        ],
    );
}

#[test]
fn a_value_that_only_the_profile_requires_is_not_asked_for() {
    let text = assert_upgraded_has(
        indoc! {"
            topology_template:
              node_templates:
                vm: { type: Compute }
                server: { type: DBMS, requirements: [host: vm] }
                db: { type: Database, properties: { name: shop }, requirements: [host: server] }
        "},
        &[
            "vm: { type: simple:Compute }",
            "db: { type: tosca.nodes.Database, properties: { name: shop }",
        ],
    );
    assert_lacks(&text, &["inputs"]);
}

#[test]
fn what_has_an_effect_and_cannot_be_written_in_2_0_is_a_change_of_meaning() {
    let lines = changed_lines(indoc! {"
        namespace: urn:shop
        topology_template:
          node_templates:
            vm:
              type: Compute
              artifacts:
                key: { type: File, file: key.pem, deploy_path: /etc/key.pem }
              interfaces:
                Standard:
                  operations:
                    create:
                      implementation: { primary: create.sh, timeout: 60 }
          workflows:
            tidy:
              steps:
                remove:
                  target: vm
                  filter: [load: [less_than: 3]]
                  activities: [call_operation: Standard.delete]
    "});
    assert_eq!(lines, [8, 13, 19]);
}

#[test]
fn a_json_file_stays_json() {
    let old = r#"{"tosca_definitions_version":"tosca_simple_yaml_1_3","topology_template":{
        "inputs":{"n":{"type":"integer","constraints":[{"in_range":[1,4]}]}},
        "node_templates":{"net":{"type":"tosca.nodes.network.Network"},"vm":{"type":"Compute",
        "interfaces":{"Standard":{"create":{"implementation":"c.sh","inputs":{"n":{"get_input":"n"}}}}}}}}}"#;
    let compact: serde_json::Value = serde_json::from_str(old).unwrap();
    let indented = serde_json::to_string_pretty(&compact["topology_template"]).unwrap();
    let indented = format!(
        "{{\n\"tosca_definitions_version\": \"tosca_simple_yaml_1_3\",\n\"topology_template\": {indented}\n}}\n"
    );
    for text in [old, &indented] {
        let upgrade = upgrade(&[("main.yaml", text)]);
        assert!(upgrade.keeps_meaning(), "{upgrade:?}");
        let new: serde_json::Value = serde_json::from_str(upgrade.files[0].1.text()).unwrap();
        let nodes = &new["service_template"]["node_templates"];
        assert_eq!(nodes["net"]["properties"]["dhcp_enabled"], true);
        assert_eq!(
            nodes["vm"]["interfaces"]["Standard"]["operations"]["create"]["inputs"]["n"]["$get_input"],
            "n"
        );
    }
}

#[test]
fn the_meta_file_is_upgraded_with_its_entry_file() {
    let meta =
        "TOSCA-Meta-File-Version: 1.1\r\nCSAR-Version: 1.1\r\nCreated-By: me\r\nEntry-Definitions: defs/main.yaml\r\n";
    let files = upgrade(&[
        ("pack/defs/main.yaml", HEADER_1_3),
        ("pack/TOSCA-Metadata/TOSCA.meta", meta),
    ])
    .files;
    assert_eq!(
        files[1].1.text(),
        "CSAR-Version: 2.0\r\nCreated-By: me\r\nEntry-Definitions: defs/main.yaml\r\n"
    );

    // Here the meta file names another entry file, so it stays as it is.
    let files = upgrade(&[("pack/defs/other.yaml", HEADER_1_3), ("pack/TOSCA.meta", meta)]).files;
    assert_eq!(
        files.iter().map(|(path, _)| path).collect::<Vec<_>>(),
        ["pack/defs/other.yaml"]
    );
}

#[test]
fn files_that_need_the_same_built_in_type_share_it() {
    let policy = "topology_template:\n  node_templates: {}\n  policies: [rule: { type: tosca.policies.Root }]\n";
    let upgrade = upgrade(&[
        ("main.yaml", &format!("{HEADER_1_3}imports: [lib/types.yaml]\n{policy}")),
        (
            "lib/types.yaml",
            &format!("{HEADER_1_3}policy_types:\n  Rule: {{ derived_from: tosca.policies.Root }}\n"),
        ),
    ]);
    assert!(upgrade.keeps_meaning(), "{upgrade:?}");
    assert_eq!(upgrade.files[2].0, "simple-profile-types.yaml");
    assert_contains(upgrade.files[1].1.text(), &["- ../simple-profile-types.yaml"]);
}

#[test]
fn keys_of_other_types_become_strings_and_a_key_named_value_stays() {
    assert_upgraded_has(
        indoc! {"
            node_types:
              Site:
                properties: { pages: { type: map, key_schema: integer, entry_schema: string } }
                attributes: { record: { type: map, entry_schema: string } }
            topology_template:
              node_templates:
                site: { type: Site, properties: { pages: { 404: gone } }, attributes: { record: { value: a } } }
        "},
        &[
            "pages: { type: map, entry_schema: string }",
            "pages: { '404': gone }",
            "record: { value: a }",
        ],
    );
}

#[test]
fn a_container_keeps_the_requirements_that_the_profile_lacks() {
    let old = indoc! {"
        topology_template:
          node_templates:
            app: { type: Container.Application }
            vm: { type: Compute }
    "};
    assert_upgraded_has(
        old,
        &[
            "app: { type: tosca.nodes.Container.Application }",
            "- network:",
            "vm: { type: simple:Compute }",
        ],
    );
}
