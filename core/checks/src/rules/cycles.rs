//! Nodes that depend on each other.

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::Relationship;

use super::{Report, SemanticModel};

/// The most steps of a cycle that a message spells out.
const MOST_STEPS: usize = 8;

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let has_order = model.has_deploy_workflow();
    for cycle in model.topology.cycles() {
        let help = "remove one of these relationships, so that one node can be deployed first";
        report.extend(
            describe(model, &cycle, "depends on").map(|diagnostic| diagnostic.help(help).tolerated_if(has_order)),
        );
    }
    for way in model.topology.loops().into_iter().filter(|_| !has_order) {
        let help = "some orchestrators order a deployment by every relationship, and would refuse this";
        report.extend(describe(model, &way, "relates to").map(|diagnostic| diagnostic.help(help).tolerated_if(true)));
    }
}

fn describe(model: SemanticModel, cycle: &[&Relationship], verb: &str) -> Option<Diagnostic> {
    let span = |relationship: &Relationship| {
        relationship
            .assignment
            .node
            .as_ref()
            .unwrap_or(&relationship.assignment.name)
            .span()
    };
    let (last, others) = cycle.split_last()?;
    let shown = &others[..others.len().min(MOST_STEPS)];
    let mut message = format!("`{}` {verb} itself", model.topology.name(last.source));
    if !shown.is_empty() {
        let steps: Vec<String> = shown
            .iter()
            .map(|step| format!("`{}`", model.topology.name(step.source)))
            .collect();
        let rest = if shown.len() < others.len() { " and more" } else { "" };
        message += &format!(" through {}{rest}", steps.join(", "));
    }
    let mut diagnostic = Diagnostic::error(Rule::DependencyCycle, span(last), message);
    for step in shown {
        diagnostic = diagnostic.related(span(step), "this is part of the cycle");
    }
    Some(diagnostic)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
