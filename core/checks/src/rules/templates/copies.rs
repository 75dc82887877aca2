//! A template copies itself, or a template that is itself a copy (1.3 section 3.8.3.3).

use std::collections::HashMap;

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::SemanticModel;
use tela_yaml::Name;

use crate::Report;

/// The name of each template of one kind, with the value of its `copy`.
type CopySources<'a> = HashMap<&'a Name, Option<&'a Name>>;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let service = &model.topology.service;

    let nodes = service.node_templates.iter();
    check_sources(&nodes.map(|node| (&node.name, node.copy.as_ref())).collect(), report);

    let relationships = service.relationship_templates.iter();
    check_sources(
        &relationships
            .map(|template| (&template.name, template.copy.as_ref()))
            .collect(),
        report,
    );
}

fn check_sources(sources: &CopySources, report: &mut Report) {
    for &source in sources.values().flatten() {
        let is_copy = sources.get(source).is_some_and(Option::is_some);
        if is_copy {
            let message = format!("`{source}` is itself a copy, so it cannot be copied");
            report.push(Diagnostic::error(Rule::InvalidCopy, source.span(), message));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_copy_cannot_be_copied() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                a: { type: Compute }
                b: { copy: a }
                c: { copy: b }  #! invalid-copy: `b` is itself a copy, so it cannot be copied
        "});
    }
}
