//! An operation is implemented by a YAML file that is not well-formed.

use tela_text::path;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Owner, SemanticModel};

use crate::Report;

pub(in crate::rules) fn check_owner(model: SemanticModel, owner: Owner, report: &mut Report) {
    // Most services have no such file, and listing the operations of every node takes time.
    if model.topology.artifact_files.is_empty() {
        return;
    }
    for operation in model.bound_operations(owner) {
        let Some(written) = model.primary_file(owner, operation) else {
            continue;
        };
        let Some((path, Some(playbook))) = model.locate_artifact_file(written) else {
            continue;
        };
        if !path::is_yaml(&path) || playbook.document().root.is_some() {
            continue;
        }
        let mut mistakes = playbook.document().diagnostics.iter();
        if let Some(mistake) = mistakes.find(|diagnostic| diagnostic.rule == Rule::YamlSyntax) {
            let line = playbook.region(mistake.span).start.line;
            let message = format!(
                "`{}` is not YAML: on its line {line}, {}",
                written.text().unwrap_or_default(),
                mistake.message
            );
            report.push(Diagnostic::error(Rule::PlaybookSyntax, written.span(), message));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems_in;

    #[test]
    fn only_a_yaml_file_that_an_operation_runs_must_be_well_formed() {
        let service = indoc! {r#"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                web:
                  type: tosca.nodes.Root
                  artifacts:
                    chart: { type: tosca.artifacts.File, file: broken.yaml }
                  interfaces:
                    Standard:
                      operations:
                        create: good.yaml
                        configure: broken.sh
                        start: broken.yaml  #! playbook-syntax: `broken.yaml` is not YAML: on its line 1, invalid YAML: while scanning a plain scalar, found a tab
        "#};
        let broken = "- hosts: all\n\ttasks: []\n";
        let good = "---\n- hosts: all\n  vars: { a: !unsafe '{{' }\n";
        assert_problems_in(&[
            ("main.yaml", service),
            ("good.yaml", good),
            ("broken.yaml", broken),
            ("broken.sh", broken),
        ]);
    }
}
