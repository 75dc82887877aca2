//! Resolves node filters to conditions on the *candidate*, which is the node that a filter tests.

use std::slice;

use tela_yaml::Name;

use super::positions::{Entity, PathPosition};
use super::{ExpressionContext, ServiceResolver};
use crate::ast::{NodeFilter, PropertyFilter, TypeKind};
use crate::resolved::{Expression, MemberNamespace, PathStep, ReadKind};

impl<'a> ServiceResolver<'a> {
    /// The filters in the definition of a requirement, and in those that it refines. In the context, `SELF` is the
    /// relationship of that requirement.
    pub(super) fn requirement_filters(&self, context: &ExpressionContext<'a>) -> Vec<Expression> {
        let relationship = context
            .this
            .as_ref()
            .map(PathPosition::relationship)
            .unwrap_or_default();
        let Some(requirement) = relationship.requirement else {
            return Vec::new();
        };
        let mut filters: Vec<Expression> = requirement
            .filters
            .iter()
            .map(|filter| self.untyped_value(filter, context))
            .collect();

        // The filters that some dialects of 1.x allow in a definition are only in the `ast`.
        let types = self.model.types;
        for ancestor in relationship
            .source
            .type_id
            .into_iter()
            .flat_map(|id| types.ancestry(id))
        {
            for definition in &types.scope.definition(ancestor).requirements {
                if definition.name == requirement.name
                    && let Some(filter) = &definition.dialect_filter
                {
                    filters.push(self.filter(filter, context));
                }
            }
        }
        filters
    }

    /// Resolves a filter. In the context, `SELF` is the candidate, or the relationship that will end at the candidate.
    pub(super) fn filter(&self, filter: &NodeFilter, context: &ExpressionContext<'a>) -> Expression {
        let Some(this) = context.this.as_ref().filter(|_| !self.is_2(&filter.node)) else {
            return self.untyped_value(&filter.node, context);
        };
        let relationship = this.is_relationship().then_some(this);
        let (candidate, context) = match relationship {
            // In the operands of a 1.x filter, `SELF` is the node that has the requirement.
            Some(relationship) => (
                self.step_to_target(relationship),
                context.with_self(relationship.source()),
            ),
            None => (this.clone(), context.clone()),
        };

        let mut tests = Vec::new();
        for name in &filter.capabilities {
            if self.guaranteed_capabilities(&candidate, relationship, name).is_empty() {
                let capability = Expression::String(self.referenced_type_name(name, TypeKind::Capability));
                tests.push(Expression::call("has_capability", [capability]));
            }
        }
        for properties in filter.properties.chunk_by(|a, b| a.capability == b.capability) {
            let owners = match &properties[0].capability {
                Some(name) => self.filtered_capabilities(&candidate, relationship, name),
                None => vec![candidate.clone()],
            };
            let alternatives = owners
                .iter()
                .map(|owner| self.property_filters(properties, owner, &context));
            tests.push(Expression::any_of(alternatives));
        }
        Expression::all_of(tests)
    }

    /// The condition that the properties of `owner`, which is a node or a capability, pass all these filters.
    fn property_filters(
        &self,
        filters: &[PropertyFilter],
        owner: &PathPosition<'a>,
        context: &ExpressionContext<'a>,
    ) -> Expression {
        Expression::all_of(filters.iter().filter_map(|filter| {
            let name = slice::from_ref(filter.name.node());
            let property = self.read_at(ReadKind::Property, owner.clone(), name, context)?;
            Some(self.clauses(&filter.clauses, &property, context))
        }))
    }

    /// The capabilities that every candidate is sure to have, and that `name` refers to. It is the name of a
    /// capability, or else of a capability type (1.3 section 3.6.5.4).
    pub(super) fn guaranteed_capabilities(
        &self,
        candidate: &PathPosition<'a>,
        relationship: Option<&PathPosition<'a>>,
        name: &Name,
    ) -> Vec<PathPosition<'a>> {
        let types = self.model.types;
        let node_type = self.node_type_at(candidate);
        if node_type.is_some_and(|node_type| node_type.capabilities.contains_key(name)) {
            return vec![self.step_to_capability(candidate, name)];
        }
        let Some(wanted) = types.lookup(name, TypeKind::Capability).found() else {
            return Vec::new();
        };

        let mut capabilities: Vec<PathPosition> = node_type
            .into_iter()
            .flat_map(|node_type| node_type.capabilities.values())
            .filter(|capability| capability.members.type_id.is_some_and(|id| types.is_a(id, wanted)))
            .map(|capability| self.step_to_capability(candidate, &capability.name))
            .collect();
        // Whatever its node type is, a candidate also has the capability at which the relationship ends.
        if capabilities.is_empty()
            && let Some(relationship) = relationship
            && let Some(required) = relationship.relationship().wanted_capability().type_id()
            && types.is_a(required, wanted)
        {
            capabilities.push(self.step_to_target_capability(relationship));
        }
        capabilities
    }

    /// The capabilities of a candidate that `name` refers to in a 1.x filter. At least one of them must pass the
    /// filter.
    fn filtered_capabilities(
        &self,
        candidate: &PathPosition<'a>,
        relationship: Option<&PathPosition<'a>>,
        name: &Name,
    ) -> Vec<PathPosition<'a>> {
        let guaranteed = self.guaranteed_capabilities(candidate, relationship, name);
        if !guaranteed.is_empty() {
            return guaranteed;
        }
        let types = self.model.types;
        let Some(wanted) = types.lookup(name, TypeKind::Capability).found() else {
            return vec![self.step_to_capability(candidate, self.unresolved_name(name.node()))];
        };

        // If every node type that a candidate may have gives such a capability the same name, then naming the
        // capability type means the same as using that name.
        let mut names = self
            .possible_node_types(candidate)
            .flat_map(|node_type| node_type.capabilities.values())
            .filter(|capability| capability.members.type_id.is_some_and(|id| types.is_a(id, wanted)))
            .map(|capability| &capability.name);
        if let Some(first) = names.next()
            && names.all(|name| name == first)
        {
            let name = self.port_text(MemberNamespace::Capability, candidate.node().type_id, first.node());
            return vec![self.step_to_capability(candidate, name)];
        }
        let step = PathStep::CapabilityOfType(self.type_name(wanted));
        vec![candidate.then(step, Entity::Other(Some(&types[wanted].members)))]
    }
}
