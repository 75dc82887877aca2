//! The names in values. The keys in a value of a data type are mentions of that type's properties.

use std::sync::Arc;

use tela_yaml::Node;

use super::{Collector, Context};
use crate::ast::{Clause, FunctionKind};
use crate::topology::{Owner, SelfBinding, ValueRole};
use crate::types::{Schema, ValueShape};

impl<'a> Collector<'a> {
    /// Visits each value where it is written, and then the output mappings and the operands of constraints.
    pub(super) fn visit_sites(&mut self) {
        let model = self.model;
        for site in &model.topology.sites {
            if !self.query.matches_inside(&site.value) {
                continue;
            }
            let validated = match &site.role {
                ValueRole::Validation(schema) => Some(schema),
                _ => None,
            };
            let context = Context {
                owner: site.owner,
                self_binding: model.self_binding(site),
                validated,
            };
            self.visit_whole_value(&site.value, &site.schema, context);
        }

        for (path, owner) in &model.topology.output_mappings {
            self.visit_path(FunctionKind::GetAttribute, path.items(), SelfBinding::Template(*owner));
        }
        for (definition, schema) in &model.index.schemas {
            for clause in &definition.clauses {
                if let Clause::Constraint { operand, .. } = clause {
                    self.visit_operand(operand, schema, Context::new(Owner::Type));
                }
            }
        }
    }

    /// Visits a value of a schema, unless nothing in it matches the query.
    pub(super) fn visit_value(&mut self, value: &Node, schema: &Arc<Schema>, context: Context<'a>) {
        if self.query.matches_inside(value) {
            self.visit_whole_value(value, schema, context);
        }
    }

    fn visit_whole_value(&mut self, value: &Node, schema: &Arc<Schema>, context: Context<'a>) {
        if let Some(call) = self.model.call_at(value) {
            self.visit_call(&call, schema, context);
            return;
        }
        let shape = self.model.types.shape(schema);
        for item in value.items() {
            self.visit_whole_value(item, shape.entry_schema(None), context);
        }
        for entry in value.entries() {
            self.add_record_key(&entry.key, shape);
            self.visit_whole_value(&entry.value, shape.entry_schema(entry.key.text()), context);
        }
    }

    /// Visits what a value of `schema` is compared with: another such value, a list of them, or one of its items.
    pub(super) fn visit_operand(&mut self, operand: &Node, schema: &Arc<Schema>, context: Context<'a>) {
        match (self.model.types.shape(schema), operand.as_list()) {
            (ValueShape::List(item_schema), None) => self.visit_value(operand, item_schema, context),
            (ValueShape::List(_), Some(items)) if items.iter().all(|item| item.as_list().is_none()) => {
                self.visit_value(operand, schema, context)
            }
            (_, Some(alternatives)) => {
                for alternative in alternatives {
                    self.visit_value(alternative, schema, context);
                }
            }
            (_, None) => self.visit_value(operand, schema, context),
        }
    }

    /// Visits the indexes and keys that select a part of a value, and returns the schema of that part.
    pub(super) fn visit_nested_steps(&mut self, whole: &Arc<Schema>, steps: &[Node]) -> Arc<Schema> {
        let mut schema = whole;
        for step in steps {
            let shape = self.model.types.shape(schema);
            self.add_record_key(step, shape);
            schema = shape.entry_schema(step.text());
        }
        schema.clone()
    }

    fn add_record_key(&mut self, key: &Node, shape: ValueShape) {
        if let ValueShape::Record(members) = shape
            && let Some(name) = key.name()
        {
            self.add_property(&name, members.properties.get(&name));
        }
    }
}
