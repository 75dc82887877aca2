//! Nodes that depend on each other.

use super::{Facts, Report};
use crate::diagnostic::{Diagnostic, Rule};
use crate::topology::Relationship;

/// The most steps of a cycle that a message spells out.
const MOST_STEPS: usize = 8;

pub(super) fn check(facts: Facts, report: &mut Report) {
    let span = |relationship: &Relationship| {
        relationship.assignment.node.as_ref().unwrap_or(&relationship.assignment.name).span()
    };
    for cycle in facts.topology.cycles() {
        let Some((last, others)) = cycle.split_last() else { continue };
        let name = facts.topology.name(last.source);
        let steps: Vec<String> =
            others.iter().take(MOST_STEPS).map(|step| format!("`{}`", facts.topology.name(step.source))).collect();
        let message = match (steps.is_empty(), others.len() > MOST_STEPS) {
            (true, _) => format!("`{name}` depends on itself"),
            (_, is_cut) => format!(
                "`{name}` depends on itself through {}{}",
                steps.join(", "),
                if is_cut { " and more" } else { "" }
            ),
        };
        let diagnostic = Diagnostic::error(Rule::DependencyCycle, span(last), message)
            .help("remove one of these relationships, so that one node can be deployed first");
        report.push(
            others
                .iter()
                .take(MOST_STEPS)
                .fold(diagnostic, |diagnostic, step| diagnostic.related(span(step), "this is part of the cycle")),
        );
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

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
