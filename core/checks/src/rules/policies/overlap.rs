//! Two policies of one type give a node different values for one property.
//!
//! Each policy on a node is compared with the first one of its type, which is the one that is closest to the node.

use std::collections::{HashMap, HashSet};

use tela_tosca::ast::{GroupOrPolicy, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{AppliedPolicy, Evaluator, Memberships, Owner, SemanticModel};
use tela_tosca::types::{ConstValue, Property};
use tela_yaml::Name;

use crate::Report;
use crate::messages::short_yaml;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    if model.topology.service.policies.len() < 2 {
        return;
    }
    let memberships = Memberships::new(model.topology);
    let mut evaluator = Evaluator::new(model);
    // Two policies are compared only once, however many nodes they share.
    let mut compared = HashSet::new();

    for node in model.topology.nodes.keys() {
        let mut first_of_type: HashMap<TypeId, AppliedPolicy> = HashMap::new();
        for later in memberships.policies_on(node) {
            let Some(policy_type) = model.grouping_type(later.policy, TypeKind::Policy) else {
                continue;
            };
            let first = *first_of_type.entry(policy_type).or_insert(later);

            let first_span = first.policy.name.span();
            let later_span = later.policy.name.span();
            if first_span != later_span
                && compared.insert((first_span, later_span))
                && let Some(conflict) = find_conflict(model, &mut evaluator, policy_type, first.policy, later.policy)
            {
                report.push(overlap_warning(node, first, later, &conflict));
            }
        }
    }
}

/// A property to which two policies give different values.
struct ConflictingValues<'a> {
    property: &'a Name,
    first_value: ConstValue,
    later_value: ConstValue,
}

fn find_conflict<'a>(
    model: SemanticModel<'a>,
    evaluator: &mut Evaluator,
    policy_type: TypeId,
    first: &GroupOrPolicy,
    later: &GroupOrPolicy,
) -> Option<ConflictingValues<'a>> {
    for property in model.types[policy_type].members.properties.values() {
        let first_value = value_in_policy(evaluator, first, property);
        let later_value = value_in_policy(evaluator, later, property);
        if model.types.equal(&first_value, &later_value) == Some(false) {
            return Some(ConflictingValues {
                property: property.name(),
                first_value,
                later_value,
            });
        }
    }
    None
}

fn value_in_policy(evaluator: &mut Evaluator, policy: &GroupOrPolicy, property: &Property) -> ConstValue {
    match policy
        .assignments
        .property(property.name())
        .or(property.fixed_or_default())
    {
        Some(written) => evaluator.evaluate(written, &property.schema, Owner::Service),
        None => ConstValue::Unknown,
    }
}

fn overlap_warning(
    node: &Name,
    first: AppliedPolicy,
    later: AppliedPolicy,
    conflict: &ConflictingValues,
) -> Diagnostic {
    let first_name = &first.policy.name;
    let later_name = &later.policy.name;
    let describe = |value: &ConstValue| short_yaml(value).map_or("a value".to_owned(), |yaml| format!("`{yaml}`"));
    let message = format!(
        "`{node}` gets {} for `{}` from `{first_name}`, and {} from `{later_name}`",
        describe(&conflict.first_value),
        conflict.property,
        describe(&conflict.later_value)
    );

    let help = match (first.through_group, later.through_group) {
        (None, None) => "both are the node's own".to_owned(),
        (None, Some(group)) => format!(
            "`{first_name}` is the node's own and comes first; `{later_name}` comes from the group `{}`",
            group.name
        ),
        (Some(inner), Some(outer)) if first.distance < later.distance => format!(
            "neither is the node's own; `{first_name}` comes first, since `{}` is closer to it than `{}`",
            inner.name, outer.name
        ),
        _ => "neither is the node's own, and their groups are equally close to it".to_owned(),
    };
    Diagnostic::warning(Rule::PolicyOverlap, later_name.span(), message)
        .about(Topic::Node(node.to_string()))
        .help(help)
        .related(first_name.span(), "the other policy is here")
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn the_nearer_policy_comes_first() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            node_types: { Service: {} }
            group_types: { Tier: {} }
            policy_types:
              Redundancy: { properties: { copies: { type: integer, default: 1 } } }
            service_template:
              node_templates: { api: { type: Service }, store: { type: Service }, cache: { type: Service } }
              groups:
                data: { type: Tier, members: [store, cache] }
                all: { type: Tier, members: [api, data] }
              policies:
                - usual: { type: Redundancy, targets: [all] }  #! policy-overlap (warning): `store` gets `3` for `copies` from `precious`, and `1` from `usual` | `precious` is the node's own and comes first; `usual` comes from the group `all` #! policy-overlap (warning): `cache` gets `3` for `copies` from `safe`, and `1` from `usual` | neither is the node's own; `safe` comes first, since `data` is closer to it than `all`
                - safe: { type: Redundancy, targets: [data], properties: { copies: 3 } }
                - precious: { type: Redundancy, targets: [store], properties: { copies: 3 } }
                - same: { type: Redundancy, targets: [api], properties: { copies: 1 } }
        "});
    }
}
