//! An artifact needs a `type` and a `file` (1.3 section 3.6.7, 2.0 section 12.2). Tools for 1.x take what it leaves out
//! from the artifact of the same name that it inherits.

use tela_tosca::ast::ArtifactDefinition;
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic};
use tela_tosca::project::TypeId;

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    for id in types.scope.type_ids() {
        let lineage = types[id].lineage;
        for artifact in &types.scope.definition(id).artifacts {
            let may_inherit = lineage.is_broken() || may_have(model, lineage.parent(), artifact);
            omissions(model, artifact, may_inherit, report);
        }
    }
    for node in model.topology.nodes.values() {
        for artifact in &node.template.artifacts {
            let may_inherit = node.type_id.is_none() || may_have(model, node.type_id, artifact);
            omissions(model, artifact, may_inherit, report);
        }
    }
}

fn may_have(model: SemanticModel, type_id: Option<TypeId>, artifact: &ArtifactDefinition) -> bool {
    let node_type = type_id.map(|id| &model.types[id]);
    node_type.is_some_and(|node_type| !node_type.members.is_complete || node_type.artifacts.contains(&artifact.name))
}

fn omissions(model: SemanticModel, artifact: &ArtifactDefinition, may_inherit: bool, report: &mut Report) {
    let span = artifact.name.span();
    for keyname in &artifact.omitted {
        let diagnostic = Diagnostic::error(
            Rule::MissingKeyname,
            span,
            format!("an artifact definition needs `{keyname}`"),
        )
        .about(Topic::Keyname(keyname.to_string()));
        report.push(match may_inherit && model.language_at(span).is_lenient {
            true => diagnostic
                .help("tools take it from the artifact that this one refines")
                .tolerated_if(true),
            false => diagnostic,
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::assert_problems;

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
