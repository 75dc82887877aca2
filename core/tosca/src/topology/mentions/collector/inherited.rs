//! The names in the values that a type gives, resolved again for everything that inherits them.
//!
//! `get_property: [SELF, port]` in a type may refer to a different `port` in each derived type, in each requirement
//! that uses the type, and in each template.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tela_yaml::Node;

use super::{Collector, Context};
use crate::ast::{Assignments, FunctionKind, TypeKind};
use crate::project::TypeId;
use crate::topology::{Owner, Relationship, SelfBinding};
use crate::types::{Members, Properties, Property, Schema, Type, ValueShape};

/// Something in a type that depends on what `SELF` is.
#[derive(Clone, Copy)]
enum Expression<'a> {
    /// A default or a fixed value that contains a call.
    Value(&'a Node, &'a Arc<Schema>),
    /// The path of the attribute that an output is stored in.
    OutputMapping(&'a Node),
}

/// The expressions in each set of members. Most nodes share a few types, and most types have no such expression.
type ExpressionCache<'a> = HashMap<*const Members, Vec<Expression<'a>>>;

impl<'a> Collector<'a> {
    pub(super) fn visit_inherited_values(&mut self) {
        let model = self.model;
        let scope = &model.types.scope;
        let mut cache = ExpressionCache::new();

        for id in scope.type_ids() {
            let definition = scope.definition(id);
            let is_builtin = scope.file(definition.name.span().file).is_builtin();
            if !is_builtin && matches!(definition.kind, TypeKind::Node | TypeKind::Relationship) {
                self.visit_inherited_by_type(id, &mut cache);
            }
        }
        for node in model.topology.node_ids() {
            if let Some(node_type) = model.type_of(node) {
                self.visit_type_with_capabilities(node_type, SelfBinding::Template(Owner::Node(node)), &mut cache);
            }
        }
        for relationship in &model.topology.relationships {
            self.visit_inherited_by_relationship(relationship, &mut cache);
        }
    }

    fn visit_inherited_by_type(&mut self, id: TypeId, cache: &mut ExpressionCache<'a>) {
        let resolved = &self.model.types[id];
        self.visit_type_with_capabilities(resolved, SelfBinding::Type(id), cache);

        for requirement in resolved.requirements.values() {
            let self_binding = SelfBinding::Requirement(id, requirement);
            self.visit_expressions(&requirement.relationship, self_binding, cache);
            for filter in &requirement.filters {
                self.visit_value(
                    filter,
                    Schema::unknown(),
                    Context::new(Owner::Type).with_self(self_binding),
                );
            }
        }
    }

    fn visit_inherited_by_relationship(&mut self, relationship: &'a Relationship, cache: &mut ExpressionCache<'a>) {
        let context = Context::new(Owner::Relationship(relationship.id));
        self.visit_expressions(&relationship.members, context.self_binding, cache);
        for filter in relationship
            .requirement
            .iter()
            .flat_map(|requirement| &requirement.filters)
        {
            self.visit_value(filter, Schema::unknown(), context);
        }
        // Like a type, a relationship template is written once and used by several relationships.
        if relationship.template.is_some() {
            self.visit_assigned_values(&relationship.assignments, context);
        }
    }

    fn visit_assigned_values(&mut self, assignments: &Assignments, context: Context<'a>) {
        for (_, value) in assignments.properties.iter().chain(&assignments.attributes) {
            self.visit_value(value, Schema::unknown(), context);
        }
        for interface in &assignments.interfaces {
            let of_operations = interface
                .operations_and_notifications()
                .flat_map(|operation| operation.inputs.iter().chain(&operation.outputs));
            for parameter in interface.inputs.iter().chain(of_operations) {
                if let Some(value) = &parameter.value {
                    self.visit_value(value, Schema::unknown(), context);
                }
                if let Some(mapping) = &parameter.mapping {
                    self.visit_path(FunctionKind::GetAttribute, mapping.items(), context.self_binding);
                }
            }
        }
    }

    fn visit_type_with_capabilities(
        &mut self,
        resolved: &'a Type,
        self_binding: SelfBinding<'a>,
        cache: &mut ExpressionCache<'a>,
    ) {
        for capability in resolved.capabilities.values() {
            self.visit_expressions(&capability.members, self_binding, cache);
        }
        self.visit_expressions(&resolved.members, self_binding, cache);
    }

    fn visit_expressions(
        &mut self,
        members: &'a Members,
        self_binding: SelfBinding<'a>,
        cache: &mut ExpressionCache<'a>,
    ) {
        let context = Context::new(Owner::Type).with_self(self_binding);
        let expressions = cache
            .entry(std::ptr::from_ref(members))
            .or_insert_with(|| self.find_expressions(members));
        for &expression in expressions.iter() {
            match expression {
                Expression::Value(value, schema) => self.visit_value(value, schema, context),
                Expression::OutputMapping(path) => {
                    self.visit_path(FunctionKind::GetAttribute, path.items(), self_binding);
                }
            }
        }
    }

    /// The expressions that match the query, in some members and in the data types of their properties.
    fn find_expressions(&self, members: &'a Members) -> Vec<Expression<'a>> {
        let types = self.model.types;
        let mut pending: Vec<&Properties> = vec![&members.properties, &members.attributes];
        for interface in members.interfaces.values() {
            pending.push(&interface.properties);
            for operation in interface.operations.values() {
                pending.extend([&operation.inputs, &operation.outputs]);
            }
        }

        let mut expressions = Vec::new();
        let mut seen_records = HashSet::new();
        while let Some(properties) = pending.pop() {
            for property in properties.values() {
                expressions.extend(self.expressions_of(property));

                let shape = types.shape(&property.schema);
                let entry_shape = types.shape(shape.entry_schema(None));
                for shape in [shape, entry_shape] {
                    if let ValueShape::Record(record) = shape
                        && seen_records.insert(std::ptr::from_ref(record))
                    {
                        pending.push(&record.properties);
                    }
                }
            }
        }
        expressions
    }

    fn expressions_of(&self, property: &'a Property) -> impl Iterator<Item = Expression<'a>> {
        let value = property
            .fixed_or_default()
            .filter(|value| self.query.matches_inside(value) && !self.model.getter_calls_in(value).is_empty())
            .map(|value| Expression::Value(value, &property.schema));
        let mappings = property
            .refinements()
            .filter_map(|refinement| refinement.definition.mapping.as_ref())
            .filter(|path| self.query.matches_inside(path))
            .map(Expression::OutputMapping);
        value.into_iter().chain(mappings)
    }
}
