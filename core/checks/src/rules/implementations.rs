//! An implementation that is nearly the name of an artifact. Any other word is taken for a file.

use tela_tosca::diagnostic::{Diagnostic, Rule, closest};
use tela_yaml::Name;

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for node in model.topology.node_ids() {
        let (template, names) = (&model.topology[node].template, || {
            model.artifact_names(node).map(Name::as_str)
        });
        let operations = template
            .assignments
            .interfaces
            .iter()
            .flat_map(|interface| interface.handlers());
        for word in operations
            .flat_map(|operation| operation.named_parts())
            .filter(|word| !word.contains(['.', '/']) && names().all(|name| name != word.as_str()))
        {
            if let Some(meant) = closest(&word, names()) {
                let message = format!(
                    "`{}` has no artifact `{word}`, so this is taken for a file",
                    template.name
                );
                report.push(Diagnostic::warning(Rule::UnknownArtifact, word.span(), message).suggest(Some(meant)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
