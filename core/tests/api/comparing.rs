//! What differs between two versions.

use indoc::indoc;

use crate::workbench::Workbench;

const SERVICE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    data_types:
      Limits: { properties: { open: { type: integer, default: 10 }, idle: { type: integer } } }
    node_types:
      Site:
        derived_from: tosca.nodes.SoftwareComponent
        properties:
          url: { type: string }
          limits: { type: Limits }
          mode: { type: string, default: fast }
    topology_template:
      inputs:
        port: { type: integer, default: 80 }
      node_templates:
        vm: { type: tosca.nodes.Compute }
        site:
          type: Site
          description: The site.
          properties:
            url: { concat: [{ get_attribute: [vm, public_address] }, ':', { get_input: port }] }
            limits: { idle: 5 }
          requirements:
            - host: vm
          interfaces: { Standard: { operations: { create: install.sh } } }
"};

/// What differs after some replacements, without types and inputs. `!` marks what has an effect.
fn differences(replacements: &[(&str, &str)]) -> Vec<String> {
    let files = |replacements: &[(&str, &str)]| {
        let edit = |text: &str| replacements.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
        Workbench::new(&[("main.yaml", &edit(SERVICE)), ("install.sh", &edit("apt install nginx\n"))]).analyse()
    };
    let diff = files(replacements).diff(&files(&[]));
    let lines = diff.differences.iter().filter(|own| own.node.is_some()).map(|own| {
        let details = own.details.iter().map(|detail| format!(", {}", detail.label));
        format!(
            "{} {}{}{}",
            own.status.word(),
            own.name,
            details.collect::<String>(),
            if own.has_effect() { "!" } else { "" }
        )
    });
    lines.collect()
}

#[test]
fn formatting_and_notation_do_not_count() {
    let same = [
        ("\n", "\r\n"),
        ("tosca.nodes.Compute", "Compute"),
        ("- host: vm", "- host: { node: 'vm', relationship: HostedOn }  # now in full"),
        ("create: install.sh", "create: { implementation: { primary: install.sh } }"),
        ("limits: { idle: 5 }", "limits: { open: 10, idle: 0x5 }\r\n        mode: fast"),
    ];
    assert_eq!(differences(&same), [""; 0]);
}

#[test]
fn values_change_through_inputs_types_and_scripts() {
    assert_eq!(differences(&[("default: 80", "default: 8080")]), ["changed site, url!"]);
    assert_eq!(differences(&[("default: fast", "default: safe")]), ["changed site, mode!"]);
    assert_eq!(differences(&[("default: 10", "default: 20")]), ["changed site, limits › open!"]);
    assert_eq!(differences(&[("nginx", "caddy")]), ["changed site, Standard.create › install.sh!"]);
}

#[test]
fn a_description_or_another_way_to_the_same_value_has_no_effect() {
    assert_eq!(differences(&[("The site.", "Ours.")]), ["changed site, description"]);
    assert_eq!(differences(&[("{ get_input: port }", "80")]), ["changed site, url"]);
}

#[test]
fn a_rename_is_a_removal_and_an_addition() {
    assert_eq!(
        differences(&[("vm", "box")]),
        ["added box!", "changed site, url!", "added site › host → box!", "removed vm!", "removed site › host → vm!"]
    );
}
