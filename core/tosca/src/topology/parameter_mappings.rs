//! How values enter and leave an implementation: properties of the substituted type become its inputs, and its outputs
//! become attributes.

use std::sync::Arc;

use tela_text::collections::IndexSet;

use super::{Feature, MappingDestination, MappingEntry, MemberPath, NodeId, Owner, PathResolution, SemanticModel};
use crate::ast::Call;
use crate::types::{Property, Schema};

/// A property of the substituted type with the input that it is passed to, or an attribute with the output that gives
/// its value.
#[derive(Debug)]
pub struct ParameterMapping<'a> {
    /// The property or the attribute.
    pub member: MemberPath,
    /// The input or the output.
    pub parameter: &'a Arc<Property>,
    /// The mapping that joins the two. It is `None` where 1.x joins them because they have the same name.
    pub entry: Option<&'a MappingEntry>,
}

impl<'a> SemanticModel<'a> {
    /// The mappings from properties to inputs, or from attributes to outputs, including those that 1.x implies.
    pub fn parameter_mappings(self, feature: Feature) -> Vec<ParameterMapping<'a>> {
        let parameters = if feature == Feature::Property {
            &self.topology.inputs
        } else {
            &self.topology.outputs
        };
        let mut mappings = Vec::new();
        for entry in self.topology.mappings_of(feature) {
            if let MappingDestination::Parameter(name) = &entry.destination
                && let Some(parameter) = parameters.get(name)
                && let Some(member) = MemberPath::from_mapping_key(&entry.key)
            {
                mappings.push(ParameterMapping {
                    member,
                    parameter,
                    entry: Some(entry),
                });
            }
        }

        // In 1.x, a member and a parameter of the same name are joined, unless the one that receives the value already
        // gets it from a mapping.
        let Some(substituted_type) = self.substituted_type().filter(|_| !self.entry_version().is_2()) else {
            return mappings;
        };
        for (name, parameter) in parameters {
            let member = MemberPath::new(None, name);
            let has_same_receiver = |mapping: &ParameterMapping| match feature {
                Feature::Property => Arc::ptr_eq(mapping.parameter, parameter),
                _ => mapping.member == member,
            };
            if member.definition(substituted_type, feature).is_some() && !mappings.iter().any(has_same_receiver) {
                mappings.push(ParameterMapping {
                    member,
                    parameter,
                    entry: None,
                });
            }
        }
        mappings
    }

    /// The inputs that need a value, and to which no property of the substituted type is mapped.
    pub fn unmapped_required_inputs(self) -> Vec<&'a Arc<Property>> {
        let mappings = self.parameter_mappings(Feature::Property);
        let is_mapped = |input: &Arc<Property>| {
            // An entry whose key is malformed is not among `mappings`, but still counts.
            let names_input = |entry: &MappingEntry| matches!(&entry.destination, MappingDestination::Parameter(name) if name == input.name());
            self.topology.mappings_of(Feature::Property).any(names_input)
                || mappings.iter().any(|mapping| Arc::ptr_eq(mapping.parameter, input))
        };
        self.topology
            .inputs
            .values()
            .filter(|input| input.needs_value() && !is_mapped(input))
            .collect()
    }

    /// The nodes whose templates read an input.
    pub fn nodes_reading_input(self, input: &Property) -> IndexSet<NodeId> {
        let references = self.index.references_to(input.name());
        references
            .filter_map(|reference| self.topology.node_at(reference.name.span()))
            .collect()
    }

    /// The schema of an input or an output. An output with no `type` has the schema of the value that it reads.
    pub fn parameter_schema(self, parameter: &Property) -> Arc<Schema> {
        if parameter.schema.data_type.is_none()
            && let Some(value) = &parameter.fixed
            && let Some(call) = Call::from_node(value, self.entry_version())
            && let PathResolution::Value { schema, .. } = self.topology.resolve_call(self.types, &call, Owner::Service)
        {
            return schema;
        }
        parameter.schema.clone()
    }
}
