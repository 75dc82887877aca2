//! Nodes depend on each other, so none of them can be deployed first.

use tela_text::Span;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Relationship, SemanticModel};

use crate::Report;
use crate::messages::join_quoted;

/// The most nodes of a cycle that a message lists.
const MAX_LISTED_NODES: usize = 8;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    // A `deploy` workflow gives the order of deployment in place of the relationships.
    let has_deploy_workflow = model.has_deploy_workflow();

    for cycle in model.topology.blocking_cycles() {
        if let Some(error) = describe_cycle(model, &cycle, "depends on") {
            let help = "remove one of these relationships, so that one node can be deployed first";
            report.push(error.help(help).warning_if(has_deploy_workflow));
        }
    }
    if has_deploy_workflow {
        return;
    }

    // These cycles have a relationship, such as `ConnectsTo`, that can be made once both of its nodes exist.
    for cycle in model.topology.harmless_cycles() {
        if let Some(error) = describe_cycle(model, &cycle, "relates to") {
            let help = "some orchestrators order a deployment by every relationship, and would refuse this";
            report.push(error.help(help).warning_if(true));
        }
    }
}

/// An error such as "`c` depends on itself through `a`, `b`", at the relationship that closes the cycle.
fn describe_cycle(model: SemanticModel, cycle: &[&Relationship], verb: &str) -> Option<Diagnostic> {
    let (closing, earlier) = cycle.split_last()?;
    let listed = &earlier[..earlier.len().min(MAX_LISTED_NODES)];

    let mut message = format!("`{}` {verb} itself", model.topology.name(closing.source));
    if !listed.is_empty() {
        let nodes = listed
            .iter()
            .map(|relationship| model.topology.name(relationship.source).as_str());
        message += &format!(" through {}", join_quoted(nodes, ", "));
    }
    if listed.len() < earlier.len() {
        message += " and more";
    }

    let mut diagnostic = Diagnostic::error(Rule::DependencyCycle, span_of_target(closing), message);
    for relationship in listed {
        diagnostic = diagnostic.related(span_of_target(relationship), "this is part of the cycle");
    }
    Some(diagnostic)
}

fn span_of_target(relationship: &Relationship) -> Span {
    let assignment = &relationship.assignment;
    assignment.node.as_ref().unwrap_or(&assignment.name).span()
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_cycle_is_reported_where_it_closes() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                a: { type: Compute, requirements: [dependency: b] }
                b: { type: Compute, requirements: [dependency: c] }
                c: { type: Compute, requirements: [dependency: a] }  #! dependency-cycle: `c` depends on itself through `a`, `b` | remove one of these relationships, so that one node can be deployed first
                d: { type: Compute, requirements: [dependency: a] }
        "});
    }
}
