//! A directive of a node template is none of those that TOSCA defines.

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{NodeId, SemanticModel};

use crate::Report;

const DIRECTIVES: [&str; 3] = ["create", "select", "substitute"];

/// The spellings of earlier versions, which are accepted but not suggested.
const OLDER_DIRECTIVES: [&str; 2] = ["selectable", "substitutable"];

pub(crate) fn check_node(model: SemanticModel, node: NodeId, report: &mut Report) {
    let template = &model.topology[node].template;
    for directive in &template.directives {
        if !DIRECTIVES.contains(&directive.as_str()) && !OLDER_DIRECTIVES.contains(&directive.as_str()) {
            let message = format!("`{directive}` is not a directive of TOSCA");
            let warning = Diagnostic::warning(Rule::UnknownDirective, directive.span(), message);
            report.push(warning.suggest_among(directive, DIRECTIVES));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_misspelt_directive_is_a_warning_and_an_older_spelling_is_not() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                a: { type: Compute, directives: [substitue] }  #! unknown-directive (warning): `substitue` is not a directive of TOSCA | did you mean `substitute`?
                b: { type: Compute, directives: [selectable] }
        "});
    }
}
