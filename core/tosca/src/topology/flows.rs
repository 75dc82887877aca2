//! What crosses the boundary of a service: values through its inputs and outputs, and targets through its requirements.

use std::sync::Arc;

use tela_text::collections::IndexSet;

use super::{Feature, Inside, Member, NodeId, Owner, Read, Route, SemanticModel, Via};
use crate::ast::Call;
use crate::types::{Demand, Property, Requirement, Schema};

/// A property of the substituted type with the input that it feeds, or an attribute with the output that gives it.
#[derive(Debug)]
pub struct Flow<'a> {
    pub member: Member,
    pub parameter: &'a Arc<Property>,
    /// None where 1.x joins the two by their name alone.
    pub route: Option<&'a Route>,
}

impl<'a> SemanticModel<'a> {
    pub fn flows(self, feature: Feature) -> Vec<Flow<'a>> {
        let parameters = if feature == Feature::Property {
            &self.topology.inputs
        } else {
            &self.topology.outputs
        };
        let mapped = |route: &'a Route| {
            let Inside::Parameter(name) = &route.inside else {
                return None;
            };
            Some(Flow {
                member: Member::from_key(&route.outer)?,
                parameter: parameters.get(name)?,
                route: Some(route),
            })
        };
        let mut flows: Vec<Flow> = self
            .topology
            .routes()
            .iter()
            .filter(|route| route.feature == feature)
            .filter_map(mapped)
            .collect();
        let Some(outer) = self.substituted().filter(|_| !self.entry_version().is_2()) else {
            return flows;
        };
        for (name, parameter) in parameters {
            let member = Member {
                via: Via::Node,
                name: name.to_string(),
            };
            let is_taken = |flow: &Flow| match feature {
                Feature::Property => Arc::ptr_eq(flow.parameter, parameter),
                _ => flow.member == member,
            };
            if member.definition(outer, feature).is_some() && !flows.iter().any(is_taken) {
                flows.push(Flow {
                    member,
                    parameter,
                    route: None,
                });
            }
        }
        flows
    }

    /// The nodes whose templates read an input.
    pub fn readers(self, input: &Property) -> IndexSet<NodeId> {
        self.index
            .references_to(input.name())
            .filter_map(|reference| self.topology.node_at(reference.name.span()))
            .collect()
    }

    /// The schema of an input or an output. An output that names no type has that of what it reads.
    pub fn schema_of(self, parameter: &Property) -> Arc<Schema> {
        let value = parameter
            .fixed
            .as_ref()
            .filter(|_| parameter.schema.data_type.is_none());
        let call = value.and_then(|value| Call::of(value, self.entry_version()));
        match call.map(|call| self.topology.read(self.types, &call, Owner::Service)) {
            Some(Read::Value { schema, .. }) => schema,
            _ => parameter.schema.clone(),
        }
    }

    /// The inputs that need a value and get none from the substituted type.
    pub fn unfed_inputs(self) -> Vec<&'a Arc<Property>> {
        let is_mapped = |input: &Property| {
            let names_it = |route: &Route| matches!(&route.inside, Inside::Parameter(name) if name == input.name());
            self.topology
                .routes()
                .iter()
                .any(|route| route.feature == Feature::Property && names_it(route))
        };
        let flows = self.flows(Feature::Property);
        let is_fed =
            |input: &Arc<Property>| is_mapped(input) || flows.iter().any(|flow| Arc::ptr_eq(flow.parameter, input));
        self.topology
            .inputs
            .values()
            .filter(|input| input.needs_value() && !is_fed(input))
            .collect()
    }

    /// The mappings of a requirement of the substituted type, each with its targets.
    pub fn requirement_mappings(self, name: &str) -> Vec<&'a [Route]> {
        let mappings = self
            .topology
            .routes()
            .chunk_by(|a, b| (a.feature, a.mapping) == (b.feature, b.mapping));
        mappings
            .filter(|routes| routes[0].is_of(Feature::Requirement, name))
            .collect()
    }

    /// Whether a requirement of a node is left to be fulfilled: it has no assignment, or one with no target, or fewer
    /// than it needs.
    pub fn is_dangling(self, node: NodeId, requirement: &str) -> bool {
        let assigned = self.topology.assignments(node, requirement).count();
        assigned == 0 || self.is_wanting(node, requirement, true)
    }

    /// Whether a requirement of a node must still get a target.
    pub fn needs_target(self, node: NodeId, requirement: &str) -> bool {
        self.is_wanting(node, requirement, false)
    }

    fn is_wanting(self, node: NodeId, requirement: &str, counts_optional: bool) -> bool {
        let assigned = || self.topology.assignments(node, requirement);
        let least = self
            .type_of(node)
            .and_then(|of| of.requirements.get(requirement))
            .map_or(0, |requirement| requirement.count.min);
        (assigned().count() as u64) < least
            || assigned().any(|relationship| {
                relationship.target.node().is_none() && (counts_optional || !relationship.assignment.is_optional)
            })
    }

    /// How many more assignments a requirement of a node can take.
    pub fn room(self, node: NodeId, requirement: &str) -> u64 {
        let most = self
            .type_of(node)
            .and_then(|of| of.requirements.get(requirement)?.count.max)
            .unwrap_or(u64::MAX);
        most.saturating_sub(self.topology.assignments(node, requirement).count() as u64)
    }

    /// Why the target of a requirement cannot take the place of a selectable node, as the rest of a sentence about
    /// that node.
    pub fn selection_misfit(self, requirement: Option<&Arc<Requirement>>, node: NodeId) -> Option<String> {
        let (demand, own) = (Demand::open(None, requirement?), self.topology[node].type_id?);
        // The target may be of a type that derives from that of the selectable node.
        let is_ancestor = demand
            .requirement
            .node
            .is_some_and(|wanted| self.types.is_a(wanted, own));
        let misfit = self.types.fit(demand, own).err().filter(|_| !is_ancestor)?;
        Some(self.types.explain(&misfit, demand))
    }

    /// Whether a requirement mapping leads to something that must get a target.
    pub fn is_mandatory(self, mapping: &[Route]) -> bool {
        let needs = |route: &Route| matches!(route.port(), Some((node, Some(name))) if self.needs_target(node, name));
        mapping.iter().any(needs)
    }
}
