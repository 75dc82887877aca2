//! The names in the values of inputs that do not say what they hold: those with no type, or with a plain list or map.
//!
//! If such an input is assigned to a property of a data type, the keys in its default are properties of that type.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Collector, Context};
use crate::ast::FunctionKind;
use crate::topology::{Feature, Owner};
use crate::types::{Schema, Types, ValueShape};

impl Collector<'_> {
    pub(super) fn visit_untyped_inputs(&mut self) {
        let types = self.model.types;
        let topology = self.model.topology;
        if !topology.inputs.values().any(|input| is_untyped(types, &input.schema)) {
            return;
        }

        // The schemas that the inputs are used as, and the paths that read parts of them.
        let mut uses = std::mem::take(&mut self.input_uses);
        let mut partial_reads = Vec::new();
        if let Some(substituted_type) = self.model.substituted_type() {
            for mapping in self.model.parameter_mappings(Feature::Property) {
                if let Some(property) = mapping.member.definition(substituted_type, Feature::Property) {
                    uses.push((mapping.parameter.name().clone(), property.schema.clone()));
                }
            }
        }
        for site in &topology.sites {
            for call in site.calls(types) {
                let Some(name) = call.head().filter(|_| call.function() == FunctionKind::GetInput) else {
                    continue;
                };
                if call.arguments.len() > 1 {
                    partial_reads.push((name, &call.arguments[1..]));
                } else if call.node.span() == site.value.span() {
                    uses.push((name, site.schema.clone()));
                }
            }
        }

        let mut visited = HashSet::new();
        for (name, schema) in uses {
            let Some(input) = topology.inputs.get(&name) else {
                continue;
            };
            if !is_untyped(types, &input.schema) || !visited.insert((name.clone(), Arc::as_ptr(&schema))) {
                continue;
            }
            let trial_values = topology
                .trial_values
                .iter()
                .filter(|(input_name, _)| *input_name == name);
            for value in input
                .fixed_or_default()
                .into_iter()
                .chain(trial_values.map(|(_, value)| value))
            {
                self.visit_value(value, &schema, Context::new(Owner::Service));
            }
            for (_, steps) in partial_reads.iter().filter(|(input_name, _)| *input_name == name) {
                self.visit_nested_steps(&schema, steps);
            }
        }
    }
}

fn is_untyped(types: &Types, schema: &Schema) -> bool {
    match types.shape(schema) {
        ValueShape::List(entry) | ValueShape::Map { entry, .. } => matches!(types.shape(entry), ValueShape::Unknown),
        shape => matches!(shape, ValueShape::Unknown),
    }
}
