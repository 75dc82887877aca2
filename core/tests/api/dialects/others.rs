//! The dialects that differ little from the standard, and what holds for all of them.

use indoc::indoc;
use tela_core::{Edit, NameKind, Reach};

use super::parents::BASE;
use super::{analyse, connect, edited, problems};
use crate::files::project;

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
    let analysis = analyse(&[("ensemble.yaml", ENSEMBLE)]);
    assert_eq!(problems(&analysis), [""; 0]);
    let hosted = "SoftwareComponent\n          requirements:\n            - host: box\n";
    assert_eq!(
        edited(&analysis, connect("agent", "host", "box")),
        ENSEMBLE.replace("SoftwareComponent\n", hosted)
    );
    let rename = Edit::Rename {
        kind: NameKind::Node,
        old: "box".into(),
        new: "vm".into(),
    };
    assert_eq!(edited(&analysis, rename), ENSEMBLE.replace("box", "vm"));
    assert_eq!(project(&[("ensemble.yaml", ENSEMBLE)]).inventory("").service_count(), 1);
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
    assert_eq!(problems(&analyse(&[("a.yaml", text)])), [warning]);

    let plain = text.replace("onap.", "acme.");
    assert!(problems(&analyse(&[("a.yaml", &plain)]))[0].starts_with("a.yaml:6 Error unknown-keyname"));
    assert_eq!(
        problems(&analyse(&[
            ("a.yaml", &plain),
            ("tela.yaml", "tela: 1\ndialect: onap\n")
        ])),
        [warning]
    );
    let standard = analyse(&[("a.yaml", text), ("tela.yaml", "tela: 1\ndialect: oasis\n")]);
    assert_eq!(
        (standard.dialects().unwrap().is_chosen, problems(&standard).len()),
        (true, 2)
    );
    let unknown = problems(&analyse(&[("a.yaml", text), ("tela.yaml", "tela: 1\ndialect: onpa\n")]));
    assert_eq!(unknown[1], "tela.yaml:2 Error settings: there is no dialect `onpa`");
}

#[test]
fn other_languages_are_refused_by_name() {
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
        assert_eq!(problems(&analyse(&[("a.yaml", text)])), [message]);
    }
}

#[test]
fn a_loop_can_be_drawn_unless_each_of_its_relationships_orders_the_deployment() {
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
    let analysis = analyse(&[("a.yaml", text)]);
    assert!(
        analysis
            .edit(&connect("west", "dependency", "east"), Reach::Ask)
            .is_err()
    );
    let looped = analyse(&[("a.yaml", &edited(&analysis, connect("west", "peer", "east")))]);
    assert_eq!(
        problems(&looped),
        ["a.yaml:16 Warning dependency-cycle: `west` relates to itself through `east`"]
    );
    assert!(looped.rehearse(&Default::default(), None).cycles.is_empty());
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
        problems(&analyse(&[("main.yaml", service), ("profile.yaml", profile)])),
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
    let lines = |settings: &str, severity: &str| -> Vec<String> {
        let all = problems(&analyse(&[("main.yaml", service), ("tela.yaml", settings)]));
        let wanted = all
            .iter()
            .filter(|problem| problem.contains(severity) && !problem.contains("unused"));
        wanted
            .map(|problem| problem.split(' ').next().unwrap().replace("main.yaml:", ""))
            .collect()
    };
    assert_eq!(lines("tela: 1\n", " Error "), ["2", "4", "7", "9", "11"]);
    assert_eq!(lines("tela: 1\ndialect: micado\n", " Error "), [""; 0]);
    assert_eq!(lines("tela: 1\ndialect: micado\n", " Warning ")[..3], ["2", "4", "7"]);
}

#[test]
fn a_non_normative_type_is_offered_only_to_a_service_that_uses_it() {
    let offers_apache = |text: &str| {
        let offered = analyse(&[("main.yaml", text)]).node_types();
        offered
            .iter()
            .any(|node_type| node_type.name == "tosca.nodes.WebServer.Apache")
    };
    assert!(!offers_apache(BASE));
    assert!(offers_apache(&BASE.replace("WebServer", "WebServer.Apache")));
}
