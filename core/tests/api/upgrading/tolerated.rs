//! Upgrading what only the tools of 1.x and of its dialects accept.

use indoc::indoc;
use tela_core::{Project, Upgrade};

use super::{assert_upgraded_has, upgrade, upgrade_body};
use crate::harness::{HEADER_1_3, assert_contains, assert_lacks};

#[test]
fn a_definition_is_loosened_to_allow_the_targets_and_counts_that_the_service_has() {
    assert_upgraded_has(
        indoc! {"
            capability_types: { Plug: {} }
            node_types:
              Wall: { capabilities: { plug: Plug } }
              Battery: { capabilities: { plug: { type: Plug, valid_source_types: [Wall] } } }
              Lamp: { requirements: [power: { capability: Plug, node: Wall }] }
            topology_template:
              node_templates:
                a: { type: Battery }
                b: { type: Battery }
                lamp: { type: Lamp, requirements: [power: a, power: b] }
        "},
        &[
            "Battery: { capabilities: { plug: { type: Plug } } }",
            "power: { capability: Plug, count_range: [1, 2] }",
        ],
    );
}

#[test]
fn an_error_of_the_original_is_still_an_error_but_not_a_new_one() {
    let service = indoc! {"
        node_types:
          A: { properties: { size: { type: integer } } }
        topology_template:
          node_templates:
            a: { type: A }
    "};
    let upgrade = upgrade_body(service);
    let errors: Vec<&str> = upgrade.errors.iter().map(|error| error.message.as_str()).collect();
    assert_eq!(errors, ["`a` needs the property `size`"]);
    assert!(!upgrade.adds_errors);
}

#[test]
fn a_library_that_stays_as_it_is_has_its_types_copied_if_they_must_change() {
    let mut project = Project::new();
    let library = indoc! {"
        capability_types: { Plug: {} }
        node_types:
          Unused: {}
          Wall: { capabilities: { plug: Plug } }
          Lamp:
            derived_from: tosca.nodes.Root
            requirements: [power: Plug]
            interfaces: { Standard: { operations: { create: scripts/on.sh } } }
    "};
    project.insert("lib/types.yaml", format!("{HEADER_1_3}{library}").as_str());
    let nodes = "    a: { type: Wall }\n    lamp: { type: Lamp, requirements: [power: a, power: a] }\n";
    let service = format!("{HEADER_1_3}imports: [lib/types.yaml]\ntopology_template:\n  node_templates:\n{nodes}");
    project.insert("main.yaml", service.as_str());

    let upgrade = project.upgrade_where(&["main.yaml"], &|path| path == "main.yaml");
    let text = upgrade.files[0].1.text();
    assert!(upgrade.keeps_meaning() && upgrade.files.len() == 1, "{upgrade:?}");
    assert_contains(text, &["lib/scripts/on.sh"]);
    assert_lacks(text, &["Unused", "types.yaml"]);
}

#[test]
fn a_service_gets_a_copy_of_what_it_inherited_from_its_parent() {
    let parent = indoc! {"
        topology_template:
          inputs:
            cpus: { type: integer, default: 2 }
          node_templates:
            vm: { type: Compute }
    "};
    let child = indoc! {"
        metadata:
          parents: [base.yaml]
        topology_template:
          node_templates:
            app: { type: SoftwareComponent, requirements: [host: vm] }
    "};
    let upgrade = upgrade(&[
        ("main.yaml", &format!("{HEADER_1_3}{child}")),
        ("base.yaml", &format!("{HEADER_1_3}{parent}")),
    ]);
    let text = upgrade.files[0].1.text();
    assert!(upgrade.keeps_meaning(), "{upgrade:?}");
    assert_contains(text, &["vm: { type: simple:Compute }", "cpus:"]);
    assert_lacks(text, &["parents"]);
}

#[test]
fn the_grammar_of_alien4cloud_becomes_standard() {
    let service = indoc! {"
        description: The version need not come first.
        tosca_definitions_version: alien_dsl_2_0_0
        imports:
          - tosca-normative-types:1.0.0-ALIEN20
        node_types:
          App:
            derived_from: tosca.nodes.Root
            requirements:
              - db: tosca.capabilities.Node
                relationship_type: tosca.relationships.ConnectsTo
                occurrences: [0, 1]
            artifacts:
              - conf: app.conf
                type: tosca.artifacts.File
        topology_template:
          node_templates:
            a: { type: App }
            b:
              type: App
              requirements:
                - afterA: { type_requirement: dependency, node: a }
    "};
    let upgrade = upgrade(&[("main.yaml", service)]);
    assert!(upgrade.keeps_meaning(), "{upgrade:?}");
    let new: serde_yaml::Value = serde_yaml::from_str(upgrade.files[0].1.text()).unwrap();
    let app = &new["node_types"]["App"];
    assert_eq!(app["requirements"][0]["db"]["relationship"], "simple:ConnectsTo");
    assert_eq!(app["artifacts"]["conf"]["file"], "app.conf");
    assert_eq!(
        new["service_template"]["node_templates"]["b"]["requirements"][0]["dependency"]["node"],
        "a"
    );
}

#[test]
fn a_relationship_keeps_its_capability_even_if_that_does_not_allow_its_source() {
    assert_upgraded_has(
        indoc! {"
            capability_types: { Plug: {} }
            node_types:
              Wall: { capabilities: { spare: Plug, power: { type: Plug, valid_source_types: [Wall] } } }
              Room: {}
              Lamp: { requirements: [power: { capability: Plug, node: Room }] }
            topology_template:
              node_templates:
                wall: { type: Wall }
                lamp: { type: Lamp, requirements: [power: wall] }
        "},
        &["power: { type: Plug }", "power: { node: wall, capability: power }"],
    );
}

/// Upgrades a service for Alien4Cloud beside a library that has to stay as it is.
fn upgrade_beside(library: &str, service: &str) -> Upgrade {
    let head = "tosca_definitions_version: alien_dsl_2_0_0\nimports:\n  - tosca-normative-types:1.0.0-ALIEN20\n";
    let mut project = Project::new();
    project.insert("library.yaml", format!("{head}{library}").as_str());
    project.insert("shop.yaml", format!("{head}  - library.yaml\n{service}").as_str());
    project.upgrade_where(&["shop.yaml"], &|path| path == "shop.yaml")
}

#[test]
fn a_mapped_port_is_not_added_to_the_nodes_that_derive_from_the_substituted_type() {
    let library = indoc! {"
        node_types:
          Service: { derived_from: tosca.nodes.Root }
          Store: { derived_from: Service, capabilities: { api: tosca.capabilities.Endpoint } }
          Front: { derived_from: Service }
    "};
    let service = indoc! {"
        topology_template:
          substitution_mappings: { node_type: Service, capabilities: { store_api: [store, api] } }
          node_templates: { store: { type: Store }, front: { type: Front } }
    "};
    let upgrade = upgrade_beside(library, service);
    assert!(upgrade.keeps_meaning(), "{upgrade:?}");
    let new: serde_yaml::Value = serde_yaml::from_str(upgrade.files[0].1.text()).unwrap();
    assert_eq!(
        new["service_template"]["substitution_mappings"]["node_type"],
        "Service.shop"
    );
    assert!(
        new["node_types"]["Service.shop"]["capabilities"]
            .get("store_api")
            .is_some()
    );
}

#[test]
fn the_artifacts_of_a_copied_relationship_type_matter_only_if_it_is_used() {
    let library = indoc! {"
        node_types:
          App:
            derived_from: tosca.nodes.Root
            properties: { release: { type: version, required: false } }
            requirements: [log: { capability: tosca.capabilities.Node, relationship: LogsTo, occurrences: [0, 1] }]
        relationship_types:
          LogsTo:
            derived_from: tosca.relationships.DependsOn
            artifacts: [commons: { file: commons.sh, type: tosca.artifacts.File }]
    "};
    let upgrade_with = |requirements: &str| {
        // 2.0 has no such version, so the types of the library are copied.
        let first = "a: { type: App, properties: { release: 1.8.0-131-b11 } }";
        let nodes = format!("{{ {first}, b: {{ type: App, requirements: [{requirements}] }} }}");
        upgrade_beside(library, &format!("topology_template:\n  node_templates: {nodes}\n"))
    };
    let unused = upgrade_with("dependency: a");
    assert!(unused.keeps_meaning(), "{unused:?}");

    let used = upgrade_with("log: a");
    assert!(!used.keeps_meaning());
    assert!(
        used.meaning_changes
            .iter()
            .any(|change| change.message.contains("artifacts")),
        "{used:?}"
    );
}
