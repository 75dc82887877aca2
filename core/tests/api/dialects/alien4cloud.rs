//! Alien4Cloud and Yorc: imports by archive name, and their grammar.

use indoc::indoc;
use tela_core::{Analysis, MissingImport, NameKind};

use super::{edited, problems};
use crate::harness::{analyse_files, assert_contains, assert_lacks, connect, edges, indent, rename};

const TOPOLOGY: &str = indoc! {"
    tosca_definitions_version: alien_dsl_2_0_0
    metadata: { template_name: acme.site, template_version: 1.0.0 }
    imports:
      - tosca-normative-types:1.0.0-ALIEN20
      - acme.cache: 2.0.0
    topology_template:
      input_artifacts:
        bundle: { type: tosca.artifacts.File }
      node_templates:
        lan: { type: tosca.nodes.Network }
        wan: { type: tosca.nodes.Network }
        box:
          type: tosca.nodes.Compute
          requirements:
            - network: lan
        cache:
          type: acme.Cache
          properties:
            component_version: 2.1.0-44-b3
            password: { get_secret: /secret/cache }
          artifacts:
            settings: { file: { get_input_artifact: bundle } }
          requirements:
            - hostedOnBox:
                type_requirement: host
                node: box
      groups:
        all: { members: [box], policies: [{ name: ha, type: tosca.policy.ha }] }
      workflows:
        install:
          steps:
            first: { target: box, activities: { delegate: install }, on_success: [second] }
            second: { node: cache, activity: { call_operation: Standard.create } }
      outputs:
        address: { value: { get_attribute: [box, ip_address] } }
"};

/// The archive that [`TOPOLOGY`] imports as `acme.cache: 2.0.0`.
const CACHE_ARCHIVE: &str = indoc! {"
    tosca_definitions_version: alien_dsl_2_0_0
    metadata: { template_name: acme.cache, template_version: 2.0.0 }
    node_types:
      acme.Cache:
        derived_from: tosca.nodes.SoftwareComponent
        abstract: false
        tags: { icon: /images/cache.png }
        properties:
          password: { type: string }
        attributes:
          home: { get_operation_output: [SELF, Standard, create, HOME] }
        requirements:
          - peer: tosca.capabilities.Node
            occurrences: [0, unbounded]
        artifacts:
          - settings: cache.conf
            type: tosca.artifacts.File
        interfaces:
          Standard:
            create:
              implementation: { file: install.sh, type: tosca.artifacts.Implementation.Bash }
              inputs:
                PEER: { get_attribute: [REQ_TARGET, peer, ip_address] }
"};

const VERSION_WARNING: &str = "site/types.yml:1 Warning tosca-version: `alien_dsl_2_0_0` is no standard version, and is read as Simple Profile 1.2";

fn analyse_with_archive(topology: &str, cache: &str) -> Analysis {
    analyse_files(&[
        ("site/types.yml", topology),
        ("cache/types.yml", cache),
        ("cache/images/cache.png", ""),
    ])
}

#[test]
fn an_alien4cloud_topology_has_only_the_warning_on_its_version() {
    let analysis = analyse_with_archive(TOPOLOGY, CACHE_ARCHIVE);
    assert_eq!(problems(&analysis), [VERSION_WARNING]);
    assert_eq!(analysis.dialects().unwrap().current.label, "Alien4Cloud");
    assert_eq!(edges(&analysis), ["box network lan", "cache host box"]);
    let cache = analysis
        .node_types()
        .into_iter()
        .find(|node_type| node_type.name == "acme.Cache")
        .unwrap();
    assert_eq!(
        (cache.origin.as_str(), cache.icon.as_deref()),
        ("acme.cache", Some("cache/images/cache.png"))
    );
}

#[test]
fn a_misspelling_is_still_found_in_a_dialect() {
    let misspelt = TOPOLOGY
        .replace("type: acme.Cache", "type: acme.Cahce")
        .replace("input_art", "input_aart");
    let reported = problems(&analyse_with_archive(&misspelt, CACHE_ARCHIVE));
    assert_contains(
        &reported.join("\n"),
        &[
            "site/types.yml:17 Error unknown-type: there is no node type `acme.Cahce`",
            "site/types.yml:7 Warning unknown-keyname",
        ],
    );
}

#[test]
fn another_version_of_an_archive_is_used_with_a_warning_and_a_missing_one_is_a_warning_too() {
    let older = CACHE_ARCHIVE.replace("template_version: 2.0.0", "template_version: 1.9.0");
    assert_eq!(
        problems(&analyse_with_archive(TOPOLOGY, &older))[1..],
        [
            "site/types.yml:5 Warning missing-import: `acme.cache:2.0.0` is not available, so `acme.cache:1.9.0` stands in for it"
        ]
    );
    let files = [
        ("site/types.yml", TOPOLOGY),
        ("a/types.yml", &older),
        ("b/types.yml", CACHE_ARCHIVE),
    ];
    assert_eq!(problems(&analyse_files(&files)), [VERSION_WARNING]);
    let alone = analyse_files(&files[..1]);
    assert_eq!(alone.missing(), [MissingImport::Archive("acme.cache:2.0.0".to_owned())]);
    let reported = problems(&alone).join("\n");
    assert_contains(&reported, &["site/types.yml:5 Warning missing-import"]);
    assert_lacks(&reported, &[" Error "]);
}

#[test]
fn importing_an_archive_of_the_orchestrator_excuses_only_the_unknown_types_in_its_namespace() {
    let text = indoc! {"
        tosca_definitions_version: alien_dsl_1_4_0
        imports: ['yorc-types:1.1.0']
        topology_template:
          node_templates:
            job: { type: yorc.nodes.slurm.Job }
            box: { type: tosca.nodes.Computer }
    "};
    let errors: Vec<String> = problems(&analyse_files(&[("a.yml", text)]))
        .into_iter()
        .filter(|line| line.contains("Error"))
        .collect();
    assert_eq!(
        errors,
        ["a.yml:6 Error unknown-type: there is no node type `tosca.nodes.Computer`"]
    );
}

#[test]
fn edits_keep_the_named_assignments_of_alien4cloud() {
    let analysis = analyse_with_archive(TOPOLOGY, CACHE_ARCHIVE);
    let second = indoc! {"
        - network: lan
        - network_wan:
            type_requirement: network
            node: wan
    "};
    let second = &indent(second, 8);
    assert_eq!(
        edited(&analysis, connect("box", "network", "wan")),
        TOPOLOGY.replace("        - network: lan\n", second)
    );

    let with_spare = TOPOLOGY.replace("    lan:", "    spare: { type: tosca.nodes.Compute }\n    lan:");
    let moved = edited(
        &analyse_with_archive(&with_spare, CACHE_ARCHIVE),
        connect("cache", "host", "spare"),
    );
    assert_eq!(moved, with_spare.replace("node: box", "node: spare"));

    let rename_cache = rename(NameKind::Node, "cache", "store");
    assert_eq!(
        edited(&analysis, rename_cache),
        TOPOLOGY
            .replace("    cache:\n", "    store:\n")
            .replace("node: cache", "node: store")
    );
}
