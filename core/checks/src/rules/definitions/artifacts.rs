//! An artifact definition lacks its `type` or its `file` (1.3 section 3.6.7, 2.0 section 12.2).
//!
//! Tools for 1.x take the missing keyname from an inherited artifact of the same name, so there it is only a warning.

use tela_tosca::ast::ArtifactDefinition;
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic};
use tela_tosca::topology::{NodeId, SemanticModel};
use tela_tosca::types::Type;
use tela_yaml::Name;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    for id in types.scope.type_ids() {
        let derivation = types[id].derivation;
        let may_inherit = |name: &Name| {
            derivation.is_broken()
                || derivation
                    .parent()
                    .is_some_and(|parent| may_define(&types[parent], name))
        };
        check_keynames(model, &types.scope.definition(id).artifacts, may_inherit, report);
    }
}

pub(crate) fn check_node(model: SemanticModel, node: NodeId, report: &mut Report) {
    let may_inherit = |name: &Name| model.type_of(node).is_none_or(|node_type| may_define(node_type, name));
    check_keynames(model, &model.topology[node].template.artifacts, may_inherit, report);
}

fn may_define(node_type: &Type, artifact: &Name) -> bool {
    !node_type.members.is_complete || node_type.artifacts.contains(artifact)
}

fn check_keynames(
    model: SemanticModel,
    artifacts: &[ArtifactDefinition],
    may_inherit: impl Fn(&Name) -> bool,
    report: &mut Report,
) {
    for artifact in artifacts {
        let span = artifact.name.span();
        for keyname in &artifact.omitted_keynames {
            let message = format!("an artifact definition needs `{keyname}`");
            let error =
                Diagnostic::error(Rule::MissingKeyname, span, message).about(Topic::Keyname(keyname.to_string()));
            if may_inherit(&artifact.name) && model.language_at(span).is_lenient {
                report.push(
                    error
                        .help("tools take it from the artifact that this one refines")
                        .warning_if(true),
                );
            } else {
                report.push(error);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_problems;

    #[test]
    fn only_a_refinement_may_leave_out_its_type() {
        assert_problems(
            "
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Site:
    artifacts:
      pages: { type: File, file: pages.zip }
topology_template:
  inputs:
    theme: { type: string }
  node_templates:
    site:
      type: Site
      artifacts:
        pages: { file: other.zip }  #! missing-keyname (warning): an artifact definition needs `type` | tools take it from the artifact that this one refines
        logo: { file: logo.png }  #! missing-keyname: an artifact definition needs `type`
        theme: { type: File, version: 2.1, file: { get_input: theme } }  #! loose-grammar (warning): in TOSCA 1.x, the `file` of an artifact is a string, and no function
        font: { type: File, file: [a, b] }  #! wrong-shape: `file` must be a string, but this is a list
",
        );
    }
}
