//! The dialects that differ little from the standard, and what holds for all of them.

use indoc::indoc;
use tela_core::rehearsal::{Outcome, Scenario};
use tela_core::{NameKind, Reach, Severity};

use super::{edited, problems};
use crate::harness::{
    HEADER_1_3, NONE, analyse_files, assert_starts_with, connect, problem_rules, project_of, rename, replaced,
};

/// An Unfurl ensemble, which has its service template inside another document.
const ENSEMBLE: &str = indoc! {"
    apiVersion: unfurl/v1alpha1
    kind: Ensemble
    spec:
      service_template:
        topology_template:
          node_templates:
            box:  # the only machine
              type: tosca.nodes.Compute
              capabilities:
                host:
                  properties:
                    num_cpus: '{{ cores }}'
                    mem_size: { eval: '$size', vars: { size: 2 GB } }
            agent:
              type: tosca.nodes.SoftwareComponent
    changes: []
"};

#[test]
fn the_service_in_an_ensemble_is_read_and_edited_in_place() {
    let analysis = analyse_files(&[("ensemble.yaml", ENSEMBLE)]);
    assert_eq!(problems(&analysis), NONE);
    let hosted = "SoftwareComponent\n          requirements:\n            - host: box\n";
    assert_eq!(
        edited(&analysis, connect("agent", "host", "box")),
        ENSEMBLE.replace("SoftwareComponent\n", hosted)
    );
    let rename_box = rename(NameKind::Node, "box", "vm");
    assert_eq!(edited(&analysis, rename_box), ENSEMBLE.replace("box", "vm"));
    assert_eq!(
        project_of(&[("ensemble.yaml", ENSEMBLE)]).inventory("").service_count(),
        1
    );
}

#[test]
fn what_a_dialect_adds_is_a_warning_in_a_file_that_claims_the_standard() {
    let text = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        policy_types:
          onap.Guard: { derived_from: tosca.policies.Root }
        topology_template:
          policies:
            - night: { type: onap.Guard, type_version: 1.0.0 }
            - day: { type: onap.Guard, type_version: 1.0.0 }
    "};
    let warning = "a.yaml:6 Warning loose-grammar: only ONAP has `type_version` in a policy";
    assert_eq!(problems(&analyse_files(&[("a.yaml", text)])), [warning]);

    let plain = text.replace("onap.", "acme.");
    assert_starts_with(
        &problems(&analyse_files(&[("a.yaml", &plain)]))[0],
        "a.yaml:6 Error unknown-keyname",
    );
    assert_eq!(
        problems(&analyse_files(&[
            ("a.yaml", &plain),
            ("tela.yaml", "tela: 1\ndialect: onap\n")
        ])),
        [warning]
    );
    let standard = analyse_files(&[("a.yaml", text), ("tela.yaml", "tela: 1\ndialect: oasis\n")]);
    assert!(standard.dialects().unwrap().is_chosen);
    assert_eq!(problem_rules(&standard), ["unknown-keyname", "unknown-keyname"]);

    let unknown = problems(&analyse_files(&[
        ("a.yaml", text),
        ("tela.yaml", "tela: 1\ndialect: onpa\n"),
    ]));
    assert_eq!(unknown[1], "tela.yaml:2 Error settings: there is no dialect `onpa`");
}

#[test]
fn a_file_in_another_language_gets_an_error_that_names_the_language() {
    for (text, language) in [
        (
            "tosca_definitions_version: cloudify_dsl_1_3\nnode_templates: {}",
            "a Cloudify blueprint",
        ),
        (
            "tosca_definitions_version: tosca_variability_1_0\ntopology_template: { variability: {} }",
            "a Variability4TOSCA model for OpenTOSCA Vintner",
        ),
        ("heat_template_version: 2018-08-31", "an OpenStack Heat template"),
    ] {
        let message = format!("a.yaml:1 Error tosca-version: this is {language}, whose language Tela does not read");
        assert_eq!(problems(&analyse_files(&[("a.yaml", text)])), [message]);
    }
}

#[test]
fn a_cycle_can_be_drawn_unless_all_its_relationships_order_the_deployment() {
    let text = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        node_types:
          Peer:
            derived_from: tosca.nodes.Root
            capabilities: { link: Endpoint }
            requirements:
              - peer: { capability: Endpoint, relationship: ConnectsTo, occurrences: [0, 1] }
        topology_template:
          node_templates:
            east:
              type: Peer
              requirements: [dependency: west]
            west:
              type: Peer
    "};
    let analysis = analyse_files(&[("a.yaml", text)]);
    let refusal = analysis
        .edit(&connect("west", "dependency", "east"), Reach::Ask)
        .unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "`east` depends on `west`, so this would make a cycle"
    );

    let looped = analyse_files(&[("a.yaml", &edited(&analysis, connect("west", "peer", "east")))]);
    assert_eq!(
        problems(&looped),
        ["a.yaml:16 Warning dependency-cycle: `west` relates to itself through `east`"]
    );
    let rehearsal = looped.rehearse(&Scenario::default(), None);
    assert!(rehearsal.cycles.is_empty(), "{:?}", rehearsal.cycles);
    let outcomes: Vec<Outcome> = rehearsal.node_outcomes.iter().map(|node| node.outcome).collect();
    assert_eq!(outcomes, [Outcome::Applied; 2]);
}

#[test]
fn the_scripts_of_a_puccini_profile_are_functions_and_constraints() {
    let profile = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        metadata:
          puccini.scriptlet.import:tosca.function.external_ip: js/external_ip.js
          puccini.scriptlet:tosca.constraint.multiple_of: exports.validate = (value, step) => value % step === 0
        node_types:
          Gateway:
            properties:
              address: { type: string, constraints: [{ min_length: 7 }] }
              url: { type: string, required: false }
              replicas: { type: integer, default: 4, constraints: [{ multiple_of: 2 }] }
    "};
    let service = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        imports: [profile.yaml]
        topology_template:
          node_templates:
            east:
              type: Gateway
              properties: { address: { external_ip: [east] }, url: { concat: ['http://', { external_ip: [east] }] } }
            west: { type: Gateway, properties: { address: { multiple_of: [west] } } }
    "};
    assert_eq!(
        problems(&analyse_files(&[("main.yaml", service), ("profile.yaml", profile)])),
        ["main.yaml:8 Error value-type: `address` takes a string, but this is a map"]
    );
}

#[test]
fn what_tosca_parser_accepts_is_an_error_only_in_standard_tosca() {
    let service = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_2
        metadata: { template_version: latest }
        policy_types:
          Alert: { derived_from: tosca.policies.Monitoring, properties: { rule: { type: string } } }
        topology_template:
          inputs:
            size: { type: scalar-unit.size, default: 0 }
          node_templates:
            orders: { type: tosca.nodes.Database }
          policies:
            - busy: { type: Alert, properties: { rule: [cpu, 60] } }
    "};
    let lines_and_severities = |settings: &str| -> Vec<(usize, Severity)> {
        let problems = analyse_files(&[("main.yaml", service), ("tela.yaml", settings)]).problems();
        problems
            .iter()
            .map(|problem| (problem.region.start.line, problem.severity))
            .collect()
    };
    let lines = [2, 4, 7, 9, 11];
    assert_eq!(
        lines_and_severities("tela: 1\n"),
        lines.map(|line| (line, Severity::Error))
    );
    assert_eq!(
        lines_and_severities("tela: 1\ndialect: micado\n"),
        lines.map(|line| (line, Severity::Warning))
    );
}

#[test]
fn a_non_normative_type_is_offered_only_to_a_service_that_uses_it() {
    let offers_apache = |text: &str| {
        let offered = analyse_files(&[("main.yaml", text)]).node_types();
        offered
            .iter()
            .any(|node_type| node_type.name == "tosca.nodes.WebServer.Apache")
    };
    let service =
        format!("{HEADER_1_3}topology_template: {{ node_templates: {{ web: {{ type: tosca.nodes.WebServer }} }} }}");
    assert!(!offers_apache(&service));
    assert!(offers_apache(&replaced(&service, &[("WebServer", "WebServer.Apache")])));
}
