//! What differs between two versions.

mod projects;
mod random;
mod services;

use indoc::indoc;
use tela_core::diff::{Diff, Difference};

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

/// Each difference on a line: its file unless that is `main.yaml`, what it is, and its details.
fn lines(diff: &Diff) -> Vec<String> {
    let line = |difference: &Difference| {
        let Difference {
            item,
            name,
            old_name,
            status,
            details,
            ..
        } = difference;
        let file = Some(difference.file()).filter(|&file| file != "main.yaml" && file != name);
        let mut line = file.map_or(String::new(), |file| format!("{file}: ")) + status.word() + " " + item.noun();
        line.extend(old_name.iter().map(|old_name| format!(" {old_name} to")));
        line += &format!(" {name}");
        for detail in details {
            let [old, new] = [&detail.old, &detail.new].map(|value| value.as_deref().unwrap_or("none"));
            line += &format!("; {}: {old} to {new}", detail.label);
        }
        line
    };
    diff.differences.iter().map(line).collect()
}
