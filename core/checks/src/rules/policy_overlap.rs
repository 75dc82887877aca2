//! Two policies of one type give a node different values for one property.

use std::collections::{HashMap, HashSet};

use tela_tosca::ast::{Grouping, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Effect, Evaluator, Memberships, Owner};
use tela_tosca::types::{Datum, Property};

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let memberships = Memberships::new(model.topology);
    let (mut evaluator, mut seen) = (Evaluator::new(model), HashSet::new());
    for node in model.topology.nodes.keys() {
        let mut first: HashMap<TypeId, Effect> = HashMap::new();
        for later in memberships.policies_on(node) {
            let Some(of) = model.grouping_type(later.policy, TypeKind::Policy) else {
                continue;
            };
            let earlier = *first.entry(of).or_insert(later);
            if earlier.policy.name.span() == later.policy.name.span()
                || !seen.insert((earlier.policy.name.span(), later.policy.name.span()))
            {
                continue;
            }
            let mut value = |policy: &Grouping, property: &Property| {
                let written = policy.assignments.property(property.name()).or(property.given());
                written.map_or(Datum::Unknown, |written| {
                    evaluator.value(written, &property.schema, Owner::Service)
                })
            };
            let conflict = model.types[of].members.properties.values().find_map(|property| {
                let (a, b) = (value(earlier.policy, property), value(later.policy, property));
                (model.types.equal(&a, &b) == Some(false)).then_some((property.name(), a, b))
            });
            let Some((property, a, b)) = conflict else { continue };
            let shown = |value: Datum| {
                value
                    .written()
                    .map(|value| value.to_string())
                    .filter(|text| text.len() <= 40)
                    .map_or("a value".to_owned(), |text| format!("`{text}`"))
            };
            let (one, other) = (&earlier.policy.name, &later.policy.name);
            let message = format!(
                "`{node}` gets {} for `{property}` from `{one}`, and {} from `{other}`",
                shown(a),
                shown(b)
            );
            let help = match (earlier.via, later.via) {
                (None, None) => "both are the node's own".to_owned(),
                (None, Some(group)) => format!(
                    "`{one}` is the node's own and comes first; `{other}` comes from the group `{}`",
                    group.name
                ),
                (Some(inner), Some(outer)) if earlier.distance < later.distance => {
                    format!(
                        "neither is the node's own; `{one}` comes first, since `{}` is closer to it than `{}`",
                        inner.name, outer.name
                    )
                }
                _ => "neither is the node's own, and their groups are equally close to it".to_owned(),
            };
            report.push(
                Diagnostic::warning(Rule::PolicyOverlap, other.span(), message)
                    .about(Topic::Node(node.to_string()))
                    .help(help)
                    .related(one.span(), "the other policy is here"),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
