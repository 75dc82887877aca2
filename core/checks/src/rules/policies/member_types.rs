//! A group's member or a policy's target is of a type that the group type or the policy type does not list.

use tela_tosca::ast::{GroupOrPolicy, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule, list_alternatives};
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Name;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let service = &model.topology.service;
    for group in &service.groups {
        check_members(model, group, TypeKind::Group, report);
    }
    for policy in &service.policies {
        check_members(model, policy, TypeKind::Policy, report);
    }
}

fn check_members(model: SemanticModel, grouping: &GroupOrPolicy, kind: TypeKind, report: &mut Report) {
    let Some(grouping_type) = model.grouping_type(grouping, kind) else {
        return;
    };
    for member in &grouping.members {
        report.extend(refused_member(model, grouping_type, member));
    }
}

fn refused_member(model: SemanticModel, grouping_type: TypeId, member: &Name) -> Option<Diagnostic> {
    let types = model.types;
    let member_type = model.disallowed_member_type(grouping_type, member)?;
    let message = format!(
        "`{}` does not take `{member}`, which is a `{}`",
        types.name(grouping_type),
        types.name(member_type)
    );
    let mut error = Diagnostic::error(Rule::MemberType, member.span(), message);

    let restrictions = types[grouping_type].members.restrictions.values();
    let allowed_types = restrictions.flatten().filter_map(|lookup| lookup.found());
    if let Some(allowed) = list_alternatives(allowed_types.map(|id| types.name(id).as_str())) {
        error = error.help(format!("it takes {allowed}"));
    }
    Some(error)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_target_is_of_a_type_that_the_policy_type_lists() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            policy_types:
              Backup: { targets: [Compute] }
            topology_template:
              node_templates:
                a: { type: Compute }
                b: { copy: a }
                web: { type: WebServer }
              policies:
                - nightly: { type: Backup, targets: [b, web] }  #! member-type: `Backup` does not take `web`, which is a `tosca.nodes.WebServer` | it takes `tosca.nodes.Compute`
        "});
    }
}
