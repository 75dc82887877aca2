//! A node filter names a capability or a property that no candidate has, the target that a requirement names does not
//! pass its filter, or a 2.0 template has a filter and is not selected.
//!
//! A filter of 1.x lists properties with constraints, which are checked here one by one. A filter of 2.0 is an
//! expression, which is only evaluated here; the rules in `functions` check its calls.

use tela_tosca::ast::{Clause, NodeFilter, NodeTemplate, PropertyFilter, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::{Lookup, TypeId};
use tela_tosca::topology::{Feature, NodeId, Owner, Relationship, SemanticModel, TypedTemplate};
use tela_tosca::types::{CapabilitySelector, Members, Schema};
use tela_yaml::Name;

use crate::Report;
use crate::messages::{type_label, unknown_member};
use crate::rules::values::constraints::check_constraint;
use crate::value_checker::ValueChecker;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let mappings = model.topology.service.substitution_mappings.as_ref();
    if let Some(filter) = mappings.and_then(|mappings| mappings.filter.as_ref()) {
        let mut checker = ValueChecker::new(model, Owner::Service, report);
        check_filter(
            &mut checker,
            filter,
            FilteredNodes::of_type(model.topology.substituted_type_id()),
        );
    }
}

pub(crate) fn check_node(checker: &mut ValueChecker, node: NodeId) {
    let model = checker.model;
    let TypedTemplate { template, type_id } = &model.topology[node];
    let Some(filter) = &template.node_filter else { return };
    // The functions in the filter belong to the service, so the log does not tell that this template has them.
    model.topology.log_together(Owner::Node(node));

    checker.owner = Owner::Service;
    check_filter(checker, filter, FilteredNodes::of_type(*type_id));
    checker.report.extend(filter_without_select(model, template, filter));
}

/// What is known of the nodes that a filter is applied to.
#[derive(Clone, Copy)]
struct FilteredNodes {
    /// Their type. They may also be of a type that derives from it.
    node_type: Option<TypeId>,
    /// The node template that the requirement names as its target, if it names one.
    named_target: Option<NodeId>,
}

impl FilteredNodes {
    fn of_type(node_type: Option<TypeId>) -> Self {
        Self {
            node_type,
            named_target: None,
        }
    }
}

/// The filter of a node template applies only together with `select` (2.0 section 7.2.1).
fn filter_without_select(model: SemanticModel, template: &NodeTemplate, filter: &NodeFilter) -> Option<Diagnostic> {
    if !model.language().has_create_directive || template.has_directive(&["select", "selectable"]) {
        return None;
    }
    let span = template
        .body
        .entry("node_filter")
        .map_or(filter.node.span(), |entry| entry.key.span());
    let message = "a node template's filter applies only with the directive `select`";
    Some(Diagnostic::warning(Rule::NodeFilter, span, message).help("add `directives: [select]`"))
}

pub(crate) fn check_relationship(checker: &mut ValueChecker, relationship: &Relationship) {
    checker.owner = Owner::Service;
    checker.evaluator.used_input_default = false;

    let model = checker.model;
    let assignment = &relationship.assignment;
    let required_type = relationship
        .requirement
        .as_ref()
        .and_then(|requirement| requirement.node);
    let nodes = FilteredNodes {
        node_type: model.topology.target_type(relationship.target).or(required_type),
        named_target: relationship.target.node(),
    };

    let mut passes = true;
    if let Some(filter) = &assignment.node_filter {
        passes &= check_filter(checker, filter, nodes);
    }
    let (Some(target), Some(_)) = (&assignment.node, nodes.named_target) else {
        return;
    };

    let defined_filters = relationship
        .requirement
        .iter()
        .flat_map(|requirement| &requirement.filters);
    let assigned_filter = assignment.node_filter.as_ref().map(|filter| &filter.node);
    for expression in defined_filters.chain(assigned_filter) {
        let result = checker
            .evaluator
            .evaluate(expression, Schema::unknown(), Owner::Relationship(relationship.id));
        passes &= result.boolean() != Some(false);
    }

    let depends_on_default = checker.evaluator.used_input_default;
    if !passes {
        let message = format!("`{target}` does not pass the node filter of `{}`", assignment.name);
        let error = Diagnostic::error(Rule::NodeFilter, target.span(), message);
        checker.report.push(
            error
                .warning_if(depends_on_default)
                .warning_if_lenient(model.language()),
        );
    }
}

/// Checks the names and the constraints in a filter of 1.x. Returns `false` if the named target is certain to fail it.
fn check_filter(checker: &mut ValueChecker, filter: &NodeFilter, nodes: FilteredNodes) -> bool {
    let mut passes = true;
    let capabilities_with_properties = filter.properties.iter().flat_map(|property| &property.capability);
    for capability in filter.capabilities.iter().chain(capabilities_with_properties) {
        passes &= check_capability(checker.model, capability, nodes, checker.report);
    }
    for property in &filter.properties {
        passes &= check_property(checker, property, nodes);
    }
    passes
}

/// Checks a capability that a filter gives by its name or its type. Returns `false` if the named target lacks it.
fn check_capability(model: SemanticModel, name: &Name, nodes: FilteredNodes, report: &mut Report) -> bool {
    let types = model.types;
    let is_capability_type = types.lookup(name, TypeKind::Capability) != Lookup::Undefined;
    if !is_capability_type
        && model
            .candidate_types(nodes.node_type)
            .all(|id| lacks_capability(model, id, name))
    {
        let label = match nodes.node_type {
            Some(id) => type_label(types, &types[id].members),
            None => "the target".to_owned(),
        };
        let choices = nodes.node_type.into_iter().flat_map(|id| types[id].capabilities.keys());
        let warning = unknown_member(&label, Feature::Capability, name, choices).warning_if(true);

        // Unless the name is a misspelling, a named target is instead reported for not passing the filter.
        let is_misspelt = warning.fix.is_some();
        if is_misspelt || nodes.named_target.is_none() {
            report.push(warning);
            return true;
        }
    }
    nodes.named_target.is_none() || nodes.node_type.is_none_or(|id| !lacks_capability(model, id, name))
}

/// Whether a node type is certain to have no capability with a name or of a type.
fn lacks_capability(model: SemanticModel, node_type: TypeId, name: &Name) -> bool {
    model.types[node_type].members.is_complete
        && model.types.capability_selector(name, Some(node_type)) != CapabilitySelector::Any
        && model.members_tested_by_filter(node_type, Some(name)).is_none()
}

/// Checks the constraints that a filter puts on one property. Returns `false` if the named target breaks one.
fn check_property(checker: &mut ValueChecker, filter: &PropertyFilter, nodes: FilteredNodes) -> bool {
    let model = checker.model;
    let found = nodes
        .node_type
        .and_then(|id| model.members_tested_by_filter(id, filter.capability.as_ref()));
    let capability = found.and_then(|(capability, _)| capability);
    let members = found.map(|(_, members)| members);

    let property = members.and_then(|members| members.properties.get(&filter.name));
    if let (Some(members), None) = (members, property) {
        checker.report.extend(unknown_property(model, filter, members, nodes));
    }

    let schema = property.map_or(Schema::unknown(), |property| &property.schema);
    for clause in &filter.clauses {
        if let Clause::Constraint {
            operator: Some(operator),
            operand,
        } = clause
        {
            check_constraint(checker, operator, operand, schema);
        }
    }

    let (Some(target), Some(property)) = (nodes.named_target, property) else {
        return true;
    };
    let template = &model.topology[target].template;
    let assignments = match capability {
        Some(capability) => template.capability(capability),
        None => Some(&template.assignments),
    };
    let assigned = assignments.and_then(|assignments| assignments.property(&filter.name));
    let Some(written) = assigned.or(property.default.as_ref()) else {
        return true;
    };

    let value = checker.evaluator.evaluate(written, schema, Owner::Node(target));
    filter
        .clauses
        .iter()
        .all(|clause| checker.evaluator.satisfies(clause, &value, schema, Owner::Service) != Some(false))
}

/// Warns of a property that is not among `members`, unless a derived node type may have it.
fn unknown_property(
    model: SemanticModel,
    filter: &PropertyFilter,
    members: &Members,
    nodes: FilteredNodes,
) -> Option<Diagnostic> {
    let may_have_property = |id: TypeId| {
        let found = model.members_tested_by_filter(id, filter.capability.as_ref());
        found.is_some_and(|(_, members)| !members.is_complete || members.properties.contains_key(&filter.name))
    };
    if model.candidate_types(nodes.node_type).any(may_have_property) {
        return None;
    }
    let label = type_label(model.types, members);
    Some(unknown_member(&label, Feature::Property, &filter.name, members.properties.keys()).warning_if(true))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
