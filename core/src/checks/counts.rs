//! How many relationships a requirement makes, and how much of a capability they take (2.0 sections 8.5.4 and 8.5.5).

use std::collections::HashMap;

use super::values::Checker;
use super::{Facts, Report, lacks};
use crate::diagnostic::{Diagnostic, Rule};
use crate::model::{Call, CountRange};
use crate::tables::IndexMap;
use crate::topology::{Feature, NodeId, Owner, Relationship, Role};
use crate::types::{Datum, Kinds};
use crate::yaml::{Name, Node, ScalarKind};

pub(super) fn check(facts: Facts, report: &mut Report) {
    for value in facts.topology.sites.iter().filter(|site| matches!(site.role, Role::Count)).map(|site| &site.value) {
        if whole(value).is_none() && Call::of(value, facts.version(value.span())).is_none() {
            report.push(Diagnostic::error(
                Rule::ValueType,
                value.span(),
                format!("this must be a whole number from 0 up, but is {}", value.describe()),
            ));
        }
    }
    for id in facts.topology.node_ids() {
        let mut by_name: IndexMap<&Name, Vec<&Relationship>> = IndexMap::default();
        facts.topology.relationships_of(id).for_each(|own| by_name.entry(&own.assignment.name).or_default().push(own));
        report.extend(by_name.values().filter_map(|assigned| count(facts, id, assigned)));
    }
    let (mut checker, mut taken) = (Checker::new(facts, Owner::Service, report), HashMap::new());
    for relationship in
        facts.topology.relationships.iter().filter(|relationship| !relationship.assignment.allocation.is_empty())
    {
        checker.owner = Owner::Relationship(relationship.id);
        allocation(&mut checker, relationship, &mut taken);
    }
}

fn whole(node: &Node) -> Option<u64> {
    node.text().filter(|_| node.is(ScalarKind::Integer))?.parse().ok()
}

fn count(facts: Facts, id: NodeId, assigned: &[&Relationship]) -> Option<Diagnostic> {
    let last = &assigned.last()?.assignment;
    let (name, range): (&Name, CountRange) = (&last.name, assigned[0].requirement.as_ref()?.count);
    let (mut all, mut mandatory) = (0_u64, 0_u64);
    for assignment in assigned.iter().map(|relationship| &relationship.assignment) {
        let count =
            assignment.count.as_ref().map_or(Some(assignment.occurrences.map_or(1, |range| range.min)), whole)?;
        all = all.saturating_add(count);
        mandatory = mandatory.saturating_add(if assignment.is_optional { 0 } else { count });
    }
    let is_2 = facts.entry_version().is_2();
    let message = match range.max {
        Some(most) if all > most => {
            format!("`{}` has {all} of `{name}`, but its type allows at most {most}", facts.topology.name(id))
        }
        _ if mandatory < range.min && is_2 && !facts.topology.is_mapped(id, name) => format!(
            "`{}` has {mandatory} of `{name}` that must be fulfilled, but its type needs at least {}",
            facts.topology.name(id),
            range.min
        ),
        _ => return None,
    };
    Some(Diagnostic::error(Rule::RequirementCount, name.span(), message).tolerated_if(!is_2))
}

fn allocation<'a>(
    checker: &mut Checker<'a>,
    relationship: &'a Relationship,
    taken: &mut HashMap<(NodeId, &'a Name, &'a Name), Datum>,
) -> Option<()> {
    let Facts { types, topology, .. } = checker.facts;
    let target_type = topology.target_type(relationship.target).or(relationship.requirement.as_ref()?.node)?;
    let [capability] = types.fit(topology.demand(relationship)?, target_type).ok()?[..] else { return None };
    let properties = &capability.members.properties;
    for (name, amount) in &relationship.assignment.allocation {
        let error = |message: String| Diagnostic::error(Rule::Allocation, name.span(), message);
        let Some(property) = properties.get(name) else {
            // A node that is still to be chosen may have a capability of a derived type.
            let is_settled = capability.members.is_complete && relationship.target.node().is_some();
            checker.report.extend(is_settled.then(|| {
                lacks(&format!("the capability `{}`", capability.name), Feature::Property, name, properties.keys())
            }));
            continue;
        };
        if !types.kinds(&property.schema).may_be(Kinds::NUMBER.or(Kinds::SCALAR)) {
            checker.report.push(error(format!("`{name}` is not a number or a scalar, so it cannot be allocated")));
        } else if let (true, Some(target)) = (checker.shape(name, amount, &property.schema), relationship.target.node())
        {
            // Allocations are spread over all the nodes that are made from a template with a count.
            let template =
                Some(&topology[target].template).filter(|template| template.count.is_none() && !template.is_selected());
            let capacity = template.and_then(|template| {
                template.capability(&capability.name).and_then(|own| own.property(name)).or(property.default.as_ref())
            });
            let Some(capacity) =
                capacity.map(|capacity| checker.evaluator.value(capacity, &property.schema, Owner::Node(target)))
            else {
                continue;
            };
            let amount = checker.evaluator.value(amount, &property.schema, checker.owner);
            let key = (target, &capability.name, name);
            let sum = taken
                .remove(&key)
                .map_or(amount.clone(), |before| checker.evaluator.operators.apply("sum", &[before, amount]));
            match sum
                .written()
                .zip(capacity.written())
                .filter(|_| types.compare(&sum, &capacity).is_some_and(|order| order.is_gt()))
            {
                Some((sum, capacity)) => {
                    let message = format!(
                        "this brings the allocations of `{name}` to {sum}, but `{}` has {capacity}",
                        topology.name(target)
                    );
                    checker.report.push(error(message).tolerated_if(checker.evaluator.assumes));
                }
                None => _ = taken.insert(key, sum),
            }
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

    #[test]
    fn counts_and_allocations_add_up() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              node_templates:
                vm:
                  type: Compute
                  capabilities: { host: { properties: { mem_size: 4 GB } } }
                a:
                  type: DBMS
                  requirements:
                    - host: { node: vm, allocation: { mem_size: 3 GB } }
                    - host: vm  #! requirement-count: `a` has 2 of `host`, but its type allows at most 1
                b:
                  type: DBMS
                  requirements:
                    - host: { node: vm, allocation: { mem_size: 1500 MB } }  #! allocation: this brings the allocations of `mem_size` to 4.5 GB, but `vm` has 4 GB
                c:
                  type: WebApplication
                  requirements:
                    - host: { optional: true }  #! requirement-count: `c` has 0 of `host` that must be fulfilled, but its type needs at least 1
        "});
    }
}
