//! How much of a capability its relationships take (2.0 section 8.5.5).

use std::collections::HashMap;

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Evaluator, Feature, NodeId, Owner, Relationship};
use tela_tosca::types::{Capability, Datum, Kinds, Property, Schema};
use tela_yaml::{Name, Node};

use super::values::Checker;
use super::{Report, SemanticModel, lacks};

/// What has been allocated so far, by node, capability and property.
type Taken<'a> = HashMap<(NodeId, &'a Name, &'a Name), Allocated>;

struct Allocated {
    amount: Datum,
    /// Whether it rests on the default of an input.
    is_assumed: bool,
}

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let (mut checker, mut taken) = (Checker::new(model, Owner::Service, report), Taken::new());
    for relationship in &model.topology.relationships {
        if !relationship.assignment.allocation.is_empty() {
            checker.owner = Owner::Relationship(relationship.id);
            allocations(&mut checker, relationship, &mut taken);
        }
    }
}

/// The capability at which a relationship ends, if it can only be one.
fn target_capability<'a>(model: SemanticModel<'a>, relationship: &'a Relationship) -> Option<&'a Capability> {
    let SemanticModel { types, topology, .. } = model;
    let target_type = topology
        .target_type(relationship.target)
        .or(relationship.requirement.as_ref()?.node)?;
    let [capability] = types.fit(topology.demand(relationship)?, target_type).ok()?[..] else {
        return None;
    };
    Some(capability)
}

fn allocations<'a>(checker: &mut Checker<'a>, relationship: &'a Relationship, taken: &mut Taken<'a>) -> Option<()> {
    let (model, target) = (checker.model, relationship.target.node());
    let capability = target_capability(model, relationship);
    // With no node type, the capability type still says what its properties are.
    let capability_type = relationship
        .capability
        .type_id()
        .or(relationship.requirement.as_ref()?.capability.type_id());
    let of_the_type = capability_type
        .filter(|_| target.is_none())
        .map(|id| &model.types[id].members);
    let members = capability.map(|capability| &capability.members).or(of_the_type)?;

    for (name, amount) in &relationship.assignment.allocation {
        let Some(property) = members.properties.get(name) else {
            // A node that is still to be chosen may have a capability of a derived type.
            if let Some(capability) = capability.filter(|_| members.is_complete && target.is_some()) {
                let place = format!("the capability `{}`", capability.name);
                checker
                    .report
                    .push(lacks(&place, Feature::Property, name, members.properties.keys()));
            }
            continue;
        };
        if !model.types.kinds(&property.schema).may_be(Kinds::AMOUNT) {
            let message = format!("`{name}` is not a number or a scalar, so it cannot be allocated");
            checker
                .report
                .push(Diagnostic::error(Rule::Allocation, name.span(), message));
        } else if let (true, Some(capability)) = (checker.shape(name, amount, &property.schema), capability) {
            let allocation = Allocation {
                relationship,
                capability,
                property,
                name,
                amount,
            };
            checker
                .report
                .extend(allocation.add_to(taken, model, &mut checker.evaluator));
        }
    }
    Some(())
}

/// One entry of an assignment's `allocation`.
struct Allocation<'a> {
    relationship: &'a Relationship,
    capability: &'a Capability,
    property: &'a Property,
    name: &'a Name,
    amount: &'a Node,
}

impl<'a> Allocation<'a> {
    /// Reports it instead if it does not fit.
    fn add_to(&self, taken: &mut Taken<'a>, model: SemanticModel, evaluator: &mut Evaluator) -> Option<Diagnostic> {
        let target = self.relationship.target.node()?;
        let key = (target, &self.capability.name, self.name);
        evaluator.assumes = false;
        let capacity = self.capacity(model, evaluator, target)?;
        let mut sum = self.total(model, evaluator);
        if let Some(before) = taken.get(&key) {
            evaluator.assumes |= before.is_assumed;
            sum = evaluator.operators.apply("sum", &[before.amount.clone(), sum]);
        }
        if model.types.compare(&sum, &capacity)?.is_le() {
            taken.insert(
                key,
                Allocated {
                    amount: sum,
                    is_assumed: evaluator.assumes,
                },
            );
            return None;
        }
        let (name, target, sum, capacity) = (
            self.name,
            model.topology.name(target),
            sum.written()?,
            capacity.written()?,
        );
        let message = format!("this brings the allocations of `{name}` to {sum}, but `{target}` has {capacity}");
        Some(Diagnostic::error(Rule::Allocation, name.span(), message).tolerated_if(evaluator.assumes))
    }

    /// Allocations are spread over all the nodes that are made from the target's template.
    fn capacity(&self, model: SemanticModel, evaluator: &mut Evaluator, target: NodeId) -> Option<Datum> {
        let template = Some(&model.topology[target].template).filter(|template| !template.is_selected())?;
        let assigned = template
            .capability(&self.capability.name)
            .and_then(|assignments| assignments.property(self.name));
        let written = self
            .property
            .fixed
            .as_ref()
            .or(assigned)
            .or(self.property.default.as_ref())?;
        let each = evaluator.value(written, &self.property.schema, Owner::Node(target));
        Some(times(evaluator, each, template.count.as_ref(), Owner::Node(target)))
    }

    /// Each node that is made from the source's template allocates, once for each of its relationships.
    fn total(&self, model: SemanticModel, evaluator: &mut Evaluator) -> Datum {
        let (source, owner) = (self.relationship.source, Owner::Relationship(self.relationship.id));
        let each = evaluator.value(self.amount, &self.property.schema, owner);
        let of_one_node = times(evaluator, each, self.relationship.assignment.count.as_ref(), owner);
        times(
            evaluator,
            of_one_node,
            model.topology[source].template.count.as_ref(),
            Owner::Node(source),
        )
    }
}

fn times(evaluator: &mut Evaluator, amount: Datum, count: Option<&Node>, owner: Owner) -> Datum {
    let Some(count) = count else { return amount };
    let count = evaluator.value(count, Schema::unknown(), owner);
    evaluator.operators.apply("product", &[amount, count])
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
