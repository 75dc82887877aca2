//! Groups within groups, which only 2.0 has, and which must end at node templates.

use std::collections::HashSet;

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::Memberships;

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let memberships = Memberships::new(model.topology);
    let mut reported = HashSet::new();
    for group in &model.topology.service.groups {
        for (member, inner) in group
            .members
            .iter()
            .filter_map(|member| Some((member, memberships.group(member)?)))
        {
            let reach = memberships.reach(inner);
            if reach.contains(&group.name) && !reported.contains(&group.name) {
                let through = if *member == group.name {
                    String::new()
                } else {
                    format!(" through `{member}`")
                };
                report.push(Diagnostic::error(
                    Rule::MembershipCycle,
                    member.span(),
                    format!("`{}` contains itself{through}", group.name),
                ));
                reported.extend(reach);
            } else if !model.language().has_nested_groups {
                let message = format!("`{member}` is a group, and groups within groups need TOSCA 2.0");
                report.push(Diagnostic::warning(Rule::LooseGrammar, member.span(), message));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
