//! An allocation is not of an amount that the target capability has, or allocations exceed that amount
//! (2.0 section 8.5.5).
//!
//! With `allocation: { mem_size: 3 GB }`, a relationship takes 3 GB of the property `mem_size` of its target capability.

use std::collections::HashMap;

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Evaluator, Feature, NodeId, Owner, Relationship, SemanticModel};
use tela_tosca::types::{Capability, ConstValue, Members, Property, Schema, ValueKinds};
use tela_yaml::{Name, Node};

use crate::messages::{not_an_amount, unknown_member};
use crate::value_checker::ValueChecker;

/// What has been allocated so far of each resource.
pub(crate) type Totals<'a> = HashMap<Resource<'a>, Total>;

/// A property of a capability of a node.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Resource<'a> {
    node: NodeId,
    capability: &'a Name,
    property: &'a Name,
}

pub(crate) struct Total {
    amount: ConstValue,
    /// Whether the amount depends on the default of an input, which a deployment may replace.
    depends_on_default: bool,
}

pub(crate) fn check_relationship<'a>(
    checker: &mut ValueChecker<'a>,
    relationship: &'a Relationship,
    totals: &mut Totals<'a>,
) {
    if relationship.assignment.allocation.is_empty() {
        return;
    }
    let model = checker.model;
    model.topology.log_together(Owner::Relationship(relationship.id));

    let capability = target_capability(model, relationship);
    let Some(members) = allocatable_members(model, relationship, capability) else {
        return;
    };

    for (name, amount) in &relationship.assignment.allocation {
        let Some(property) = members.properties.get(name) else {
            // A target that is still to be chosen may have a capability of a derived type, with more properties.
            if let Some(capability) = capability
                && members.is_complete
                && relationship.target.node().is_some()
            {
                let label = format!("the capability `{}`", capability.name);
                checker.report.push(unknown_member(
                    &label,
                    Feature::Property,
                    name,
                    members.properties.keys(),
                ));
            }
            continue;
        };
        if !model.types.kinds(&property.schema).may_be(ValueKinds::AMOUNT) {
            checker.report.push(not_an_amount(name));
            continue;
        }

        let is_valid_amount = checker.check_type(name, amount, &property.schema);
        if is_valid_amount && let Some(capability) = capability {
            let allocation = Allocation {
                model,
                relationship,
                capability,
                property,
                name,
                amount,
            };
            let overflow = allocation.add_to(totals, &mut checker.evaluator);
            checker.report.extend(overflow);
        }
    }
}

/// The capability at which a relationship ends, if only one fits.
fn target_capability<'a>(model: SemanticModel<'a>, relationship: &'a Relationship) -> Option<&'a Capability> {
    let required_type = relationship.requirement.as_ref()?.node;
    let target_type = model.topology.target_type(relationship.target).or(required_type)?;
    let fitting = model
        .types
        .matching_capabilities(model.topology.target_criteria(relationship)?, target_type)
        .ok()?;
    let [capability] = fitting[..] else { return None };
    Some(capability)
}

/// The members of the target capability or, if there is no target yet, those of the required capability type.
fn allocatable_members<'a>(
    model: SemanticModel<'a>,
    relationship: &Relationship,
    capability: Option<&'a Capability>,
) -> Option<&'a Members> {
    if let Some(capability) = capability {
        return Some(&capability.members);
    }
    if relationship.target.node().is_some() {
        return None;
    }
    let required_type = relationship.requirement.as_ref()?.capability.type_id();
    let capability_type = relationship.capability.type_id().or(required_type)?;
    Some(&model.types[capability_type].members)
}

/// One entry of the `allocation` of a requirement assignment.
struct Allocation<'a> {
    model: SemanticModel<'a>,
    relationship: &'a Relationship,
    capability: &'a Capability,
    property: &'a Property,
    /// The key of the entry, which names the property.
    name: &'a Name,
    amount: &'a Node,
}

impl<'a> Allocation<'a> {
    /// Adds the allocation to the total of its resource. If that would exceed the capacity, returns a diagnostic instead.
    fn add_to(&self, totals: &mut Totals<'a>, evaluator: &mut Evaluator) -> Option<Diagnostic> {
        let target = self.relationship.target.node()?;
        let resource = Resource {
            node: target,
            capability: &self.capability.name,
            property: self.name,
        };

        evaluator.used_input_default = false;
        let capacity = self.capacity(evaluator, target)?;
        let mut sum = self.amount_for_all_sources(evaluator);
        if let Some(earlier) = totals.get(&resource) {
            evaluator.used_input_default |= earlier.depends_on_default;
            sum = evaluator.operators.apply("sum", &[earlier.amount.clone(), sum]);
        }
        let depends_on_default = evaluator.used_input_default;

        if self.model.types.compare(&sum, &capacity)?.is_le() {
            totals.insert(
                resource,
                Total {
                    amount: sum,
                    depends_on_default,
                },
            );
            return None;
        }
        let message = format!(
            "this brings the allocations of `{}` to {}, but `{}` has {}",
            self.name,
            sum.to_yaml()?,
            self.model.topology.name(target),
            capacity.to_yaml()?
        );
        Some(Diagnostic::error(Rule::Allocation, self.name.span(), message).warning_if(depends_on_default))
    }

    /// The amount that all nodes made from the target's template have together, since allocations are spread over them.
    fn capacity(&self, evaluator: &mut Evaluator, target: NodeId) -> Option<ConstValue> {
        let template = &self.model.topology[target].template;
        if template.is_selected() {
            return None;
        }
        let assignments = template.capability(&self.capability.name);
        let assigned = assignments.and_then(|assignments| assignments.property(self.name));
        let written = self
            .property
            .fixed
            .as_ref()
            .or(assigned)
            .or(self.property.default.as_ref())?;

        let per_node = evaluator.evaluate(written, &self.property.schema, Owner::Node(target));
        Some(multiply(
            evaluator,
            per_node,
            template.count.as_ref(),
            Owner::Node(target),
        ))
    }

    /// Each node made from the source's template allocates the amount once for each of its relationships.
    fn amount_for_all_sources(&self, evaluator: &mut Evaluator) -> ConstValue {
        let source = self.relationship.source;
        let owner = Owner::Relationship(self.relationship.id);
        let relationship_count = self.relationship.assignment.count.as_ref();
        let node_count = self.model.topology[source].template.count.as_ref();

        let per_relationship = evaluator.evaluate(self.amount, &self.property.schema, owner);
        let per_node = multiply(evaluator, per_relationship, relationship_count, owner);
        multiply(evaluator, per_node, node_count, Owner::Node(source))
    }
}

/// Multiplies an amount by the value of a `count` keyname, which is 1 if it is left out.
fn multiply(evaluator: &mut Evaluator, amount: ConstValue, count: Option<&Node>, owner: Owner) -> ConstValue {
    let Some(count) = count else { return amount };
    let count = evaluator.evaluate(count, Schema::unknown(), owner);
    evaluator.operators.apply("product", &[amount, count])
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn allocations_add_up_over_all_the_nodes_of_each_template() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              node_templates:
                vm: { type: Compute, capabilities: { host: { properties: { mem_size: 4 GB } } } }
                pool: { type: Compute, count: 2, capabilities: { host: { properties: { num_cpus: 4 } } } }
                a: { type: DBMS, requirements: [host: { node: vm, allocation: { mem_size: 3 GB } }] }
                b: { type: DBMS, requirements: [host: { node: vm, allocation: { mem_size: 1500 MB } }] }  #! allocation: this brings the allocations of `mem_size` to 4.5 GB, but `vm` has 4 GB
                c: { type: DBMS, count: 3, requirements: [host: { node: pool, allocation: { num_cpus: 2 } }] }
                d: { type: DBMS, count: 3, requirements: [host: { node: pool, allocation: { num_cpus: 1 } }] }  #! allocation: this brings the allocations of `num_cpus` to 9, but `pool` has 8
        "});
    }

    #[test]
    fn with_no_target_the_capability_type_says_what_can_be_allocated() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            capability_types:
              Rack: { properties: { label: { type: string } } }
            node_types:
              Server: { requirements: [rack: Rack] }
            service_template:
              node_templates:
                server: { type: Server, requirements: [rack: { allocation: { label: a } }] }  #! allocation: `label` is not a number or a scalar, so it cannot be allocated
        "});
    }
}
