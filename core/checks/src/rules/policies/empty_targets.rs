//! A policy has `targets`, but the list is empty or names only groups with no node in them.
//!
//! That is what remains when its last target is deleted. A policy with no `targets` at all may apply to everything.

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Memberships, SemanticModel};
use tela_yaml::Node;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let service = &model.topology.service;
    if service.is_incomplete {
        return;
    }

    let memberships = Memberships::new(model.topology);
    for policy in &service.policies {
        let Some(targets) = policy.body.get("targets").and_then(Node::as_list) else {
            continue;
        };
        // A target that is malformed or undefined is reported for that.
        let has_malformed_target = targets.len() != policy.members.len();
        let reaches_only_groups = memberships
            .transitive_members(policy)
            .iter()
            .all(|name| memberships.group(name).is_some());
        if has_malformed_target || !reaches_only_groups {
            continue;
        }

        let (reason, help) = if targets.is_empty() {
            ("its list of targets is empty", "give it a target, or delete it")
        } else {
            (
                "the groups that it targets hold none",
                "give them members, or delete the policy",
            )
        };
        let message = format!("`{}` reaches no node, since {reason}", policy.name);
        report.push(Diagnostic::warning(Rule::PolicyReachesNothing, policy.name.span(), message).help(help));
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_policy_that_lists_targets_reaches_a_node() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            node_types: { Service: {} }
            group_types: { Tier: {} }
            policy_types: { Backup: {} }
            service_template:
              node_templates: { store: { type: Service } }
              groups:
                data: { type: Tier, members: [store] }
                none: { type: Tier, members: [] }
                outer: { type: Tier, members: [none] }
              policies:
                - all: { type: Backup }
                - some: { type: Backup, targets: [none, data] }
                - emptied: { type: Backup, targets: [] }  #! policy-reaches-nothing (warning): `emptied` reaches no node, since its list of targets is empty | give it a target, or delete it
                - hollow: { type: Backup, targets: [outer] }  #! policy-reaches-nothing (warning): `hollow` reaches no node, since the groups that it targets hold none | give them members, or delete the policy
                - misspelt: { type: Backup, targets: [stor] }  #! unknown-template: there is no node template `stor` | did you mean `store`?
        "});
    }
}
