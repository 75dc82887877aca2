//! A group contains itself, directly or not, or contains another group in a version of TOSCA that does not allow it.

use std::collections::HashSet;

use tela_tosca::ast::GroupOrPolicy;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Memberships, SemanticModel};
use tela_yaml::Name;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let memberships = Memberships::new(model.topology);
    // A cycle is reported at its first group only.
    let mut in_reported_cycle = HashSet::new();
    for group in &model.topology.service.groups {
        for member in &group.members {
            let Some(inner_group) = memberships.group(member) else {
                continue;
            };
            let contents = memberships.transitive_members(inner_group);
            if contents.contains(&group.name) && !in_reported_cycle.contains(&group.name) {
                report.push(membership_cycle(group, member));
                in_reported_cycle.extend(contents);
            } else if !model.language().has_nested_groups {
                let message = format!("`{member}` is a group, and groups within groups need TOSCA 2.0");
                report.push(Diagnostic::warning(Rule::LooseGrammar, member.span(), message));
            }
        }
    }
}

fn membership_cycle(group: &GroupOrPolicy, member: &Name) -> Diagnostic {
    let message = if *member == group.name {
        format!("`{}` contains itself", group.name)
    } else {
        format!("`{}` contains itself through `{member}`", group.name)
    };
    Diagnostic::error(Rule::MembershipCycle, member.span(), message)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_cycle_is_reported_once_and_sections_inside_templates_are_named() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              node_templates:
                vm:
                  type: Compute
                  policies: [near: { type: Placement }]  #! policy-on-node: a node template has no `policies` in any version of TOSCA | a policy belongs to the service, and has `vm` among its `targets`
                web: { type: WebServer, requirements: [host: inner] }
              groups:
                a: { type: Root, members: [vm, b] }  #! membership-cycle: `a` contains itself through `b`
                b: { type: Root, members: [a] }
                c:
                  type: Root
                  node_templates:  #! policy-on-node: a group has no `node_templates` in any version of TOSCA | these belong to the service, and `c` lists them as its `members`
                    inner: { type: Compute }
        "});
    }
}
