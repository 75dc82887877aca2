//! Handles required properties that the service leaves without a value. Tools for 1.x tolerate that, and 2.0 does not.

use std::collections::HashSet;
use std::sync::Arc;

use tela_tosca::ast::Call;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{Property, Schema, ValueShape};
use tela_yaml::{Node, Value};

use super::amendment::Amendment;
use super::inheritance::refinement_chain;
use crate::upgrade::service_pair::ServicePair;

/// Adds `required: false` to each property that lacks a value, and to each that a derived type makes optional.
pub(super) fn make_unset_properties_optional(pair: ServicePair) -> Vec<Amendment> {
    let model = pair.after;
    let mut properties = unset_required_properties(model);
    for optional in model.index.properties.iter().filter(|property| !property.is_required) {
        properties.extend(
            refinement_chain(optional)
                .skip(1)
                .filter(|inherited| inherited.needs_value()),
        );
    }

    let make_optional = |property: &Arc<Property>| {
        let name = property.name();
        let message = format!("`{name}` is now optional, since 2.0 would insist on a value that is not given");
        pair.set_keyname(name, "required", Some(Value::literal(false)), message)
    };
    properties.into_iter().filter_map(make_optional).collect()
}

/// The required properties that have no value somewhere in the service, with the required definitions that they refine.
pub(super) fn unset_required_properties(model: SemanticModel<'_>) -> Vec<&Arc<Property>> {
    let mut unset = Vec::new();
    for entity in model.topology.entities.iter().filter(|entity| entity.needs_values) {
        let properties = entity.members.properties.values();
        unset.extend(properties.filter(|property| entity.assignments.property(property.name()).is_none()));
    }
    for site in &model.topology.sites {
        collect_unset_fields(model, &site.value, &site.schema, &mut unset);
    }

    let mut seen = HashSet::new();
    unset
        .into_iter()
        .filter(|property| property.needs_value())
        .flat_map(refinement_chain)
        .filter(|property| property.is_required && seen.insert(property.name().span()))
        .collect()
}

/// Adds to `unset` the properties of data types that a value leaves out, at any depth.
fn collect_unset_fields<'a>(
    model: SemanticModel<'a>,
    value: &Node,
    schema: &'a Schema,
    unset: &mut Vec<&'a Arc<Property>>,
) {
    let form = model.types.shape(schema);
    if matches!(form, ValueShape::Unknown) || Call::from_node(value, model.version_at(value.span())).is_some() {
        return;
    }
    if let ValueShape::Record(members) = form
        && value.as_map().is_some()
    {
        unset.extend(
            members
                .properties
                .values()
                .filter(|property| value.get(property.name()).is_none()),
        );
    }
    for item in value.items() {
        collect_unset_fields(model, item, form.entry_schema(None), unset);
    }
    for entry in value.entries() {
        collect_unset_fields(model, &entry.value, form.entry_schema(entry.key.text()), unset);
    }
}
