//! Changes the data types of definitions whose values tools for 1.x accept and 2.0 does not.

use std::cell::LazyCell;
use std::sync::Arc;

use tela_tosca::ast::{Call, FunctionKind, TypeKind};
use tela_tosca::grammar::Version;
use tela_tosca::topology::{Feature, SemanticModel};
use tela_tosca::types::{Primitive, Property, Schema, ValueShape};
use tela_yaml::{Node, Value};

use super::amendment::{Amendment, DataEdit};
use super::inheritance::refinement_chain;
use crate::upgrade::service_pair::ServicePair;

/// Changes `type: version` to `type: string` in a property that has or allows a value such as `1.8.0-131-b11`.
pub(super) fn make_irregular_versions_strings(pair: ServicePair) -> Vec<Amendment> {
    let model = pair.after;
    let mut amendments = Vec::new();
    for (property, value) in possible_values(model) {
        let is_version = matches!(
            model.types.shape(&property.schema),
            ValueShape::Primitive(Primitive::Version)
        );
        if !is_version || value.text().is_none() || Primitive::Version.accepts(value, Version::V2_0) {
            continue;
        }
        let Some(first_definition) = refinement_chain(property).last() else {
            continue;
        };

        // Every refinement of the first definition that repeats the type has to change with it.
        for related in &model.index.properties {
            if related.definition.schema.type_name.is_some()
                && refinement_chain(related).any(|definition| Arc::ptr_eq(definition, first_definition))
            {
                let name = related.name();
                let message = format!("`{name}` is now a string, since it holds what 2.0 does not take for a version");
                amendments.extend(pair.set_keyname(name, "type", Some(Value::text("string")), message));
            }
        }
    }
    amendments
}

/// Each value that a template assigns to a property, then each default, and then each listed valid value.
fn possible_values(model: SemanticModel<'_>) -> impl Iterator<Item = (&Arc<Property>, &Node)> {
    let assigned = model.topology.entities.iter().flat_map(|entity| {
        let assignments = entity.assignments.properties.iter();
        assignments.filter_map(|(name, value)| Some((entity.members.properties.get(name)?, value)))
    });
    let defaults = model
        .index
        .properties
        .iter()
        .filter_map(|property| Some((property, property.fixed_or_default()?)));
    let listed = model.index.properties.iter().flat_map(move |property| {
        let valid_values = model.types.valid_values(&property.schema).unwrap_or_default();
        valid_values.iter().map(move |value| (property, value))
    });
    assigned.chain(defaults).chain(listed)
}

/// Removes each `key_schema` that is not a string. In 1.3 the keys of a map may be of any type, but not in 2.0.
pub(super) fn remove_non_string_key_schemas(pair: ServicePair) -> Vec<Amendment> {
    let types = pair.after.types;
    let mut amendments = Vec::new();
    for (definition, schema) in &pair.after.index.schemas {
        let type_name = definition.key.as_ref().and_then(|key| key.type_name.as_ref());
        let (Some(type_name), Some(key_schema)) = (type_name, &schema.key) else {
            continue;
        };
        if matches!(
            types.shape(key_schema),
            ValueShape::Primitive(Primitive::String) | ValueShape::Unknown
        ) {
            continue;
        }
        let Some(mut path) = pair.path_to(type_name.span()) else {
            continue;
        };
        // The name is the value of `key_schema` in short notation, and that of `key_schema.type` in long notation.
        path.0.pop_if(|step| *step == "type".into());

        amendments.push(Amendment {
            file: type_name.span().file,
            edits: vec![DataEdit::Remove(path)],
            old_span: types
                .scope
                .type_around(type_name.span())
                .and_then(|id| pair.old_span_of_type(id)),
            message: format!("the keys of a map are strings in 2.0, so those of type `{type_name}` now are"),
        });
    }
    amendments
}

/// Gives an input the type of the property that it is used for, in three cases: a `string` that is used as a scalar
/// such as a size, a `map` that is used as a data type, and a `version` whose property has become a string.
pub(super) fn retype_loosely_typed_inputs(pair: ServicePair) -> Vec<Amendment> {
    let types = pair.after.types;
    let type_names = LazyCell::new(|| pair.after.visible_types(TypeKind::Data));
    let mut amendments = Vec::new();
    for (input, expected) in input_uses(pair.after) {
        let needs_retyping = matches!(
            (types.shape(&input.schema), types.shape(expected)),
            (ValueShape::Primitive(Primitive::String), ValueShape::Scalar(_))
                | (ValueShape::Map { .. }, ValueShape::Record(_))
                | (
                    ValueShape::Primitive(Primitive::Version),
                    ValueShape::Primitive(Primitive::String)
                )
        );
        if needs_retyping && let Some(type_name) = expected.data_type.and_then(|id| type_names.get(&id)) {
            let name = input.name();
            let message = format!("the input `{name}` is now of type `{type_name}`, as what it stands for is");
            amendments.extend(pair.set_keyname(name, "entry_schema", None, message.clone()));
            amendments.extend(pair.set_keyname(name, "type", Some(Value::text(type_name)), message));
        }
    }
    amendments
}

/// Each input with the schema of a value that is just that input, or of a property that is mapped to the input.
fn input_uses(model: SemanticModel<'_>) -> Vec<(&Property, &Schema)> {
    let mut uses: Vec<(&Property, &Schema)> = Vec::new();
    for site in &model.topology.sites {
        if let Some(call) = Call::from_node(&site.value, Version::V2_0)
            && call.function() == FunctionKind::GetInput
            && call.arguments.len() == 1
            && let Some(input) = call.head().and_then(|name| model.topology.inputs.get(&name))
        {
            uses.push((input, &site.schema));
        }
    }
    for flow in model.parameter_mappings(Feature::Property) {
        if let Some(node_type) = model.substituted_type()
            && let Some(property) = flow.member.definition(node_type, Feature::Property)
        {
            uses.push((flow.parameter, &property.schema));
        }
    }
    uses
}
