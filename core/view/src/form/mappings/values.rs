//! The rows that map the properties of the substituted type to inputs, and its attributes to outputs.

use tela_rewrite::edit::FormValue;
use tela_tosca::topology::{Feature, MemberLocation, MemberPath};
use tela_tosca::types::{Members, Schema, Type};
use tela_yaml::{Name, Value};

use super::NumberedMapping;
use crate::form::builder::FormBuilder;
use crate::form::field::{Field, FieldOption};

/// The most attributes that are offered as the value of a new output.
const MAX_NEW_OUTPUTS: usize = 300;

impl FormBuilder<'_> {
    /// A row for each property, or each attribute. In 2.0, each capability and relationship adds a group with its own.
    pub(super) fn value_mapping_rows(&self, feature: Feature, substituted: &Type) -> Vec<Field> {
        let mut unlisted = self.mappings_of(feature);
        let mut rows = self.rows_for_members(feature, MemberLocation::Node, &substituted.members, &mut unlisted);

        if self.model.language().has_mapping_paths {
            let mut groups = Vec::new();
            for (name, capability) in substituted.capabilities.iter().rev() {
                let via = MemberLocation::Capability(name.to_string());
                let inner_rows = self.rows_for_members(feature, via, &capability.members, &mut unlisted);
                groups.push(Field::group(name, inner_rows).with_type_name("capability"));
            }
            for (name, requirement) in substituted.requirements.iter().rev() {
                let via = MemberLocation::Relationship(name.to_string(), Some(0));
                let inner_rows = self.rows_for_members(feature, via, &requirement.relationship, &mut unlisted);
                groups.push(Field::group(name, inner_rows).with_type_name("relationship"));
            }
            rows.extend(groups.into_iter().filter(|group| !group.is_empty_group()));
        }

        // The remaining mappings, such as those of members that the type lacks, get a row by which to remove them.
        for current in unlisted {
            let key = &current.mapping.key;
            let member = MemberPath::from_mapping_key(key).unwrap_or_else(|| {
                let words: Vec<&str> = key.iter().map(Name::as_str).collect();
                MemberPath::new(None, &words.join(" "))
            });
            let label = member.to_string();
            rows.push(
                self.value_mapping_row(&label, feature, member, Schema::unknown(), Some(current))
                    .removable(),
            );
        }
        rows
    }

    /// A row for each property, or each attribute, among `members`. Their mappings are taken out of `unlisted`.
    fn rows_for_members(
        &self,
        feature: Feature,
        via: MemberLocation,
        members: &Members,
        unlisted: &mut Vec<NumberedMapping>,
    ) -> Vec<Field> {
        let definitions: Vec<_> = match feature {
            Feature::Property => members.properties.iter().collect(),
            _ => members.attributes.iter().rev().collect(),
        };

        let mut rows = Vec::new();
        for (name, definition) in definitions {
            let member = MemberPath {
                via: via.clone(),
                name: name.to_string(),
            };
            let index = unlisted
                .iter()
                .position(|numbered| MemberPath::from_mapping_key(&numbered.mapping.key).as_ref() == Some(&member));
            let current = index.map(|index| unlisted.remove(index));
            rows.push(self.value_mapping_row(name, feature, member, &definition.schema, current));
        }
        rows
    }

    fn value_mapping_row(
        &self,
        label: &str,
        feature: Feature,
        member: MemberPath,
        schema: &Schema,
        current: Option<NumberedMapping>,
    ) -> Field {
        let model = self.model;
        let is_property = feature == Feature::Property;
        let mut options = if is_property {
            self.input_options(schema)
        } else {
            self.output_options(schema)
        };

        let is_defined = model
            .substituted_type()
            .is_some_and(|substituted| member.definition(substituted, feature).is_some());
        if is_defined && is_property {
            options.push(FieldOption::new("New input", FormValue::NewInput));
        } else if is_defined {
            options.extend(self.new_output_options(schema));
        }

        // In 1.x, a member with no mapping is joined to the input or the output of the same name.
        let is_joined_by_name = model
            .parameter_mappings(feature)
            .iter()
            .any(|flow| flow.entry.is_none() && flow.member == member);
        let row = self
            .mapping_row(label, feature, member, current, options)
            .with_type_name(model.types.describe_schema(schema));
        if is_joined_by_name {
            let parameter = if is_property { "input" } else { "output" };
            row.with_placeholder(format!("the {parameter} of this name"))
        } else {
            row
        }
    }

    /// The inputs that can take the value of a property.
    fn input_options(&self, property: &Schema) -> Vec<FieldOption> {
        let inputs = self.model.topology.inputs.values();
        inputs
            .filter(|input| self.model.types.is_assignable(property, &input.schema))
            .map(|input| self.parameter_option(input.name()))
            .collect()
    }

    /// The outputs that can give the value of an attribute.
    fn output_options(&self, attribute: &Schema) -> Vec<FieldOption> {
        let outputs = self.model.topology.outputs.values();
        outputs
            .filter(|output| {
                self.model
                    .types
                    .is_assignable(&self.model.parameter_schema(output), attribute)
            })
            .map(|output| self.parameter_option(output.name()))
            .collect()
    }

    /// For each attribute of an inner node that fits, the option of a new output that reads it.
    fn new_output_options(&self, expected: &Schema) -> Vec<FieldOption> {
        let types = self.model.types;
        let mut options = Vec::new();
        for (node_name, node) in &self.model.topology.nodes {
            let Some(node_type) = node.type_id else { continue };
            // A type's own attributes come first, since they say more than those that every node inherits.
            for attribute in types[node_type].members.attributes.values().rev() {
                if options.len() == MAX_NEW_OUTPUTS {
                    return options;
                }
                if types.is_assignable(&attribute.schema, expected) {
                    let read = self.write_call(
                        "get_attribute",
                        Value::list_of_names([node_name.as_str(), attribute.name()]),
                    );
                    let label = format!("New output: {node_name} › {}", attribute.name());
                    options.push(FieldOption::new(label, FormValue::NewOutput(read.to_string())));
                }
            }
        }
        options
    }
}
