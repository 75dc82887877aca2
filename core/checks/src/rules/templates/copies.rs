//! A template copies itself, or a template that is itself a copy (1.3 section 3.8.3.3).

use std::collections::HashSet;

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{NodeId, Owner, SemanticModel};
use tela_yaml::Name;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let templates = &model.topology.service.relationship_templates;
    let copies = templates.iter().filter(|template| template.copy.is_some());
    let names_of_copies: HashSet<&Name> = copies.map(|template| &template.name).collect();
    for original in templates.iter().filter_map(|template| template.copy.as_ref()) {
        if names_of_copies.contains(original) {
            report.push(copy_of_copy(original));
        }
    }
}

pub(crate) fn check_node(model: SemanticModel, node: NodeId, report: &mut Report) {
    let topology = model.topology;
    let Some(original) = &topology[node].template.copy else {
        return;
    };
    // Whatever looks at this template also sees what it has copied.
    topology.log_read(Owner::Node(node), original);

    if topology
        .node_id(original)
        .is_some_and(|id| topology[id].template.copy.is_some())
    {
        report.push(copy_of_copy(original));
    }
}

fn copy_of_copy(original: &Name) -> Diagnostic {
    let message = format!("`{original}` is itself a copy, so it cannot be copied");
    Diagnostic::error(Rule::InvalidCopy, original.span(), message)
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
