//! Node filters that name what their nodes lack, and named targets that do not pass their filter.

use super::constraints::constraint;
use super::members::place;
use super::values::Checker;
use super::{Facts, Report, lacks};
use crate::diagnostic::{Diagnostic, Rule, closest};
use crate::model::NodeFilter;
use crate::project::TypeId;
use crate::topology::{Feature, NodeId, Owner};
use crate::types::Schema;
use crate::yaml::Name;

pub(super) fn check(facts: Facts, report: &mut Report) {
    let topology = facts.topology;
    let mut checker = Checker::new(facts, Owner::Service, report);
    for node in topology.nodes.values() {
        node.template.node_filter.iter().for_each(|filter| _ = properties(&mut checker, filter, node.type_id, None));
    }
    for filter in topology.service.substitution_mappings.iter().flat_map(|mappings| &mappings.filter) {
        properties(&mut checker, filter, topology.boundary.as_ref().and_then(|boundary| boundary.node_type), None);
    }
    for relationship in &topology.relationships {
        let (assignment, target) = (&relationship.assignment, relationship.target.node());
        let of = topology.target_type(relationship.target).or_else(|| relationship.requirement.as_ref()?.node);
        let mut passes =
            assignment.node_filter.as_ref().is_none_or(|filter| properties(&mut checker, filter, of, target));
        let Some(written) = assignment.node.as_ref().filter(|_| target.is_some()) else { continue };
        let defined = relationship.requirement.iter().flat_map(|requirement| &requirement.filters);
        for filter in defined.chain(assignment.node_filter.iter().map(|filter| &filter.node)) {
            passes &=
                checker.evaluator.value(filter, Schema::unknown(), Owner::Relationship(relationship.id)).boolean()
                    != Some(false);
        }
        let is_assumed = std::mem::take(&mut checker.evaluator.assumes);
        if !passes {
            let diagnostic = Diagnostic::error(
                Rule::NodeFilter,
                written.span(),
                format!("`{written}` does not pass the node filter of `{}`", assignment.name),
            );
            checker.report.push(diagnostic.tolerated_if(is_assumed || !facts.entry_version().is_2()));
        }
    }
}

/// Checks a 1.x filter against the type of its candidates, and says whether a given one may pass it.
fn properties(checker: &mut Checker, filter: &NodeFilter, of: Option<TypeId>, candidate: Option<NodeId>) -> bool {
    let Facts { types, topology, .. } = checker.facts;
    let mut passes = true;
    for own in &filter.properties {
        let found = of.and_then(|of| checker.facts.filtered_members(of, own.capability.as_ref()));
        let (capability, members) = (found.and_then(|(name, _)| name), found.map(|(_, members)| members));
        let property = members.and_then(|members| members.properties.get(&own.name));
        // A candidate may be of a derived type with more properties, so only a likely slip is reported.
        let is_slip = |names: &mut dyn Iterator<Item = &Name>| closest(&own.name, names.map(Name::as_str)).is_some();
        if let Some(members) = members.filter(|members| property.is_none() && is_slip(&mut members.properties.keys())) {
            checker.report.push(
                lacks(&place(types, members), Feature::Property, &own.name, members.properties.keys())
                    .tolerated_if(true),
            );
        }
        let schema = property.map_or(Schema::unknown(), |property| &property.schema);
        own.clauses.iter().for_each(|clause| constraint(checker, clause, schema));
        let Some((id, property)) = candidate.zip(property) else { continue };
        let template = &topology[id].template;
        let assignments = capability.map_or(Some(&template.assignments), |capability| template.capability(capability));
        if let Some(node) =
            assignments.and_then(|assignments| assignments.property(&own.name)).or(property.default.as_ref())
        {
            let value = checker.evaluator.value(node, schema, Owner::Node(id));
            passes &= own
                .clauses
                .iter()
                .all(|clause| checker.evaluator.holds(clause, &value, schema, Owner::Service) != Some(false));
        }
    }
    passes
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

    #[test]
    fn a_named_target_must_pass_the_filter_in_either_version() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                vm: { type: Compute, capabilities: { host: { properties: { mem_size: 1 GB } } } }
                dbms:
                  type: DBMS
                  requirements:
                    - host:
                        node: vm  #! node-filter (warning): `vm` does not pass the node filter of `host`
                        node_filter:
                          capabilities:
                            - host:
                                properties:
                                  - mem_size: { greater_or_equal: 2048 MB }
                                  - num_cpu: 2  #! unknown-property (warning): `tosca.capabilities.Compute` has no property `num_cpu` | did you mean `num_cpus`?
        "});
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              node_templates:
                vm: { type: Compute, capabilities: { host: { properties: { num_cpus: 1 } } } }
                dbms:
                  type: DBMS
                  requirements:
                    - host:
                        node: vm  #! node-filter: `vm` does not pass the node filter of `host`
                        node_filter: { $greater_than: [{ $get_property: [SELF, CAPABILITY, num_cpus] }, 1] }
        "});
    }
}
