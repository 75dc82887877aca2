//! An implementation is nearly the name of an artifact of its node.
//!
//! A word that names no artifact is taken for a file, so a misspelt name would otherwise go unnoticed.

use tela_tosca::ast::Interface;
use tela_tosca::diagnostic::{Diagnostic, Rule, closest};
use tela_tosca::topology::{NodeId, SemanticModel};
use tela_yaml::Name;

use crate::Report;

pub(crate) fn check_node(model: SemanticModel, node: NodeId, report: &mut Report) {
    let interfaces = &model.topology[node].template.assignments.interfaces;
    for operation in interfaces.iter().flat_map(Interface::operations_and_notifications) {
        for word in operation.named_parts() {
            report.extend(misspelt_artifact(model, node, &word));
        }
    }
}

fn misspelt_artifact(model: SemanticModel, node: NodeId, word: &Name) -> Option<Diagnostic> {
    let looks_like_path = word.contains(['.', '/']);
    if looks_like_path || model.artifact_names(node).any(|artifact| artifact == word) {
        return None;
    }
    let suggestion = closest(word, model.artifact_names(node).map(Name::as_str))?;
    let template = &model.topology[node].template;
    let message = format!(
        "`{}` has no artifact `{word}`, so this is taken for a file",
        template.name
    );
    Some(Diagnostic::warning(Rule::UnknownArtifact, word.span(), message).suggest(Some(suggestion)))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn an_implementation_names_an_artifact_or_a_file_and_an_output_an_attribute() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              node_templates:
                vm:
                  type: Compute
                  artifacts: { setup: { type: Implementation.Bash, file: setup.sh } }
                  interfaces:
                    Standard:
                      operations:
                        create: setpu  #! unknown-artifact (warning): `vm` has no artifact `setpu`, so this is taken for a file | did you mean `setup`?
                        start:
                          implementation: { primary: run, dependencies: [setup] }
                          outputs:
                            ip: [SELF, privat_address]  #! unknown-attribute: `vm` has no attribute `privat_address` | did you mean `private_address`?
        "});
    }
}
