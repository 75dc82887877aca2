//! Node filters that name what their nodes lack, and named targets that do not pass their filter.

use tela_tosca::ast::{NodeFilter, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::{Lookup, TypeId};
use tela_tosca::topology::{Feature, NodeId, Owner};
use tela_tosca::types::{Schema, Wanted};
use tela_yaml::Name;

use super::constraints::constraint;
use super::members::place;
use super::values::Checker;
use super::{Report, SemanticModel, lacks};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let topology = model.topology;
    let mut checker = Checker::new(model, Owner::Service, report);
    for node in topology.nodes.values() {
        let Some(filter) = &node.template.node_filter else {
            continue;
        };
        properties(&mut checker, filter, node.type_id, None);
        // 2.0 section 7.2.1
        if model.language().has_create_directive && !node.template.has_directive(&["select", "selectable"]) {
            let key = node
                .template
                .body
                .entry("node_filter")
                .map_or(filter.node.span(), |entry| entry.key.span());
            let message = "a node template's filter applies only with the directive `select`";
            checker
                .report
                .push(Diagnostic::warning(Rule::NodeFilter, key, message).help("add `directives: [select]`"));
        }
    }
    for filter in topology
        .service
        .substitution_mappings
        .iter()
        .flat_map(|mappings| &mappings.filter)
    {
        properties(
            &mut checker,
            filter,
            topology.boundary.as_ref().and_then(|boundary| boundary.node_type),
            None,
        );
    }
    for relationship in &topology.relationships {
        let (assignment, target) = (&relationship.assignment, relationship.target.node());
        let of = topology
            .target_type(relationship.target)
            .or_else(|| relationship.requirement.as_ref()?.node);
        let mut passes = assignment
            .node_filter
            .as_ref()
            .is_none_or(|filter| properties(&mut checker, filter, of, target));
        let Some(written) = assignment.node.as_ref().filter(|_| target.is_some()) else {
            continue;
        };
        let defined = relationship
            .requirement
            .iter()
            .flat_map(|requirement| &requirement.filters);
        for filter in defined.chain(assignment.node_filter.iter().map(|filter| &filter.node)) {
            passes &= checker
                .evaluator
                .value(filter, Schema::unknown(), Owner::Relationship(relationship.id))
                .boolean()
                != Some(false);
        }
        let is_assumed = std::mem::take(&mut checker.evaluator.assumes);
        if !passes {
            let diagnostic = Diagnostic::error(
                Rule::NodeFilter,
                written.span(),
                format!("`{written}` does not pass the node filter of `{}`", assignment.name),
            );
            checker
                .report
                .push(diagnostic.tolerated_if(is_assumed || model.language().is_lenient));
        }
    }
}

fn lacks_capability(model: SemanticModel, node_type: TypeId, name: &Name) -> bool {
    let is_known =
        model.types[node_type].members.is_complete && model.types.wanted(name, Some(node_type)) != Wanted::Any;
    is_known && model.filtered_members(node_type, Some(name)).is_none()
}

/// Checks a 1.x filter against the type of its candidates, and says whether a given one may pass it.
fn properties(checker: &mut Checker, filter: &NodeFilter, of: Option<TypeId>, candidate: Option<NodeId>) -> bool {
    let model @ SemanticModel { types, topology, .. } = checker.model;
    let mut passes = true;
    let tested = filter.properties.iter().flat_map(|property| &property.capability);
    for name in filter.capabilities.iter().chain(tested) {
        let is_type = types.lookup(name, TypeKind::Capability) != Lookup::Undefined;
        // A candidate may be of a derived type with more capabilities.
        let may_exist = || model.candidate_types(of).any(|id| !lacks_capability(model, id, name));
        let mut is_slip = false;
        if !is_type && !may_exist() {
            let place = of.map_or("the target".to_owned(), |of| place(types, &types[of].members));
            let choices = of.into_iter().flat_map(|of| types[of].capabilities.keys());
            let diagnostic = lacks(&place, Feature::Capability, name, choices).tolerated_if(true);
            is_slip = diagnostic.remedy.is_some();
            // Of a named target it is said that it does not pass.
            checker
                .report
                .extend((is_slip || candidate.is_none()).then_some(diagnostic));
        }
        passes &= is_slip || candidate.is_none() || !of.is_some_and(|of| lacks_capability(model, of, name));
    }
    for own in &filter.properties {
        let found = of.and_then(|of| checker.model.filtered_members(of, own.capability.as_ref()));
        let (capability, members) = (found.and_then(|(name, _)| name), found.map(|(_, members)| members));
        let property = members.and_then(|members| members.properties.get(&own.name));
        // A candidate may be of a derived type with more properties.
        let may_have_it = |id: TypeId| {
            let found = model.filtered_members(id, own.capability.as_ref());
            found.is_some_and(|(_, members)| !members.is_complete || members.properties.contains_key(&own.name))
        };
        if let Some(members) = members.filter(|_| property.is_none() && !model.candidate_types(of).any(may_have_it)) {
            checker.report.push(
                lacks(
                    &place(types, members),
                    Feature::Property,
                    &own.name,
                    members.properties.keys(),
                )
                .tolerated_if(true),
            );
        }
        let schema = property.map_or(Schema::unknown(), |property| &property.schema);
        own.clauses
            .iter()
            .for_each(|clause| constraint(checker, clause, schema));
        let Some((id, property)) = candidate.zip(property) else {
            continue;
        };
        let template = &topology[id].template;
        let assignments = capability.map_or(Some(&template.assignments), |capability| {
            template.capability(capability)
        });
        if let Some(node) = assignments
            .and_then(|assignments| assignments.property(&own.name))
            .or(property.default.as_ref())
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

    use crate::rules::testing::assert_problems;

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

    #[test]
    fn a_filter_of_1_x_may_ask_for_a_capability_alone() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                vm: { type: Compute }
                a: { type: DBMS, requirements: [host: { node: vm, node_filter: { capabilities: [os, Scalable] } }] }
                b: { type: DBMS, requirements: [host: { node_filter: { capabilities: [gpu, scaleable] } }] }  #! unknown-capability (warning): `tosca.nodes.Compute` has no capability `gpu` | expected `feature`, `host`, `endpoint`, `os`, `scalable` or `binding` #! unknown-capability (warning): `tosca.nodes.Compute` has no capability `scaleable` | did you mean `scalable`?
                c: { type: DBMS, requirements: [host: { node: vm, node_filter: { capabilities: [gpu] } }] }  #! node-filter (warning): `vm` does not pass the node filter of `host`
        "});
    }

    #[test]
    fn the_filter_of_a_template_needs_its_directive_in_2_0() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            node_types: { Room: {} }
            service_template:
              node_templates:
                room: { type: Room, node_filter: { $equal: [1, 1] } }  #! node-filter (warning): a node template's filter applies only with the directive `select` | add `directives: [select]`
        "});
    }
}
