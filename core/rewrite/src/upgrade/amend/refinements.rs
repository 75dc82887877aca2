//! Handles derived types that replace an inherited definition instead of narrowing it.
//!
//! Tools for 1.x tolerate that, and 2.0 does not. The derived type is what the service uses, so the inherited
//! definition is the one that is widened or removed.

use std::sync::Arc;

use tela_tosca::ast::{Clause, Restriction, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{Members, Property, Schema, Types};
use tela_yaml::{Name, Path, Value};

use super::amendment::{Amendment, DataEdit};
use super::inheritance::{capability_definitions, refinement_chain, requirement_definitions};
use super::targets::END_RESTRICTIONS;
use crate::upgrade::service_pair::ServicePair;

/// Widens each inherited requirement, capability and list of valid types that a derived type does not stay within.
pub(super) fn widen_inherited_definitions(pair: ServicePair) -> Vec<Amendment> {
    let types = pair.after.types;
    let mut amendments = Vec::new();
    for id in pair.unsettled_types() {
        if let Some(parent) = types[id].derivation.parent() {
            amendments.extend(widen_ancestors(pair, id, parent));
        }
    }
    amendments
}

fn widen_ancestors(pair: ServicePair, id: TypeId, parent: TypeId) -> Vec<Amendment> {
    let types = pair.after.types;
    let definition = types.scope.definition(id);
    let reason = format!("`{}` replaces it", types.name(id));
    let widen = |inherited: &Name, keyname: &str, stated: &Option<Name>, kind: TypeKind, actual: Option<TypeId>| {
        let stated = types.lookup(stated.as_ref()?, kind).found()?;
        pair.widen_type(inherited, keyname, stated, actual?, &reason)
    };

    let mut amendments = Vec::new();
    for written in &definition.requirements {
        let refined = &types[id].requirements[&written.name];
        for inherited in requirement_definitions(types, parent, &written.name) {
            for (keyname, stated, kind, actual) in [
                ("node", &inherited.node, TypeKind::Node, refined.node),
                (
                    "relationship",
                    &inherited.relationship,
                    TypeKind::Relationship,
                    refined.relationship.type_id,
                ),
                (
                    "capability",
                    &inherited.capability,
                    TypeKind::Capability,
                    refined.capability.type_id(),
                ),
            ] {
                amendments.extend(widen(&inherited.name, keyname, stated, kind, actual));
            }
        }
    }
    for written in &definition.capabilities {
        let actual = types[id].capabilities[&written.name].members.type_id;
        for inherited in capability_definitions(types, parent, &written.name) {
            amendments.extend(widen(
                &inherited.name,
                "type",
                &inherited.type_name,
                TypeKind::Capability,
                actual,
            ));
        }
    }
    for (restriction, keyname) in END_RESTRICTIONS {
        if allows_more(types, &types[id].members, &types[parent].members, restriction) {
            for ancestor in types.ancestry(parent) {
                amendments.extend(pair.remove_restriction(types.name(ancestor), keyname, &reason));
            }
        }
    }
    amendments
}

/// Whether a derived type lists a type under a restriction that its parent does not allow there.
fn allows_more(types: &Types, derived: &Members, parent: &Members, restriction: Restriction) -> bool {
    let listed = derived.restrictions.get(&restriction).into_iter().flatten();
    listed
        .filter_map(|lookup| lookup.found())
        .any(|id| !parent.allows(restriction, id, types))
}

/// Handles a property or an attribute that is defined again with a type that does not derive from the inherited one.
/// The inherited definition takes the new type if that is a wider type of the language, and else is removed.
pub(super) fn resolve_replaced_data_types(pair: ServicePair) -> Vec<Amendment> {
    let types = pair.after.types;
    let mut amendments = Vec::new();
    for property in &pair.after.index.properties {
        let (Some(_), Some(new_type)) = (&property.definition.schema.type_name, property.schema.data_type) else {
            continue;
        };
        for inherited in refinement_chain(property).skip(1) {
            let Some(old_type) = inherited
                .schema
                .data_type
                .filter(|&old_type| !types.is_a(new_type, old_type))
            else {
                continue;
            };
            let name = inherited.name();
            if types.is_a(old_type, new_type) && types.scope.is_primitive_type(new_type) {
                let type_name = types.name(new_type);
                let message = format!("`{name}` is now of type `{type_name}`, as it is in a derived type");
                amendments.extend(pair.set_keyname(name, "type", Some(Value::text(type_name)), message));
            } else if let Some(ancestor) = types.scope.type_around(name.span()) {
                let edits = pair.path_to(name.span()).map(DataEdit::Remove).into_iter().collect();
                let message = format!(
                    "`{}` no longer has `{name}`, since a derived type replaces it",
                    types.name(ancestor)
                );
                amendments.push(pair.amend_type(ancestor, edits, message));
            }
        }
    }
    amendments
}

/// Turns each `value` that a template or a derived type overrides into a `default`. Before 1.3 no value was fixed.
pub(super) fn make_overridden_values_defaults(pair: ServicePair) -> Vec<Amendment> {
    let model = pair.after;
    let mut overridden = assigned_properties(model);
    for property in &model.index.properties {
        if let Some(inherited) = &property.refines
            && let Some(given) = property
                .definition
                .value
                .as_ref()
                .or(property.definition.default.as_ref())
            && inherited.fixed.as_ref().map(Value::of) != Some(Value::of(given))
        {
            overridden.push(inherited);
        }
    }
    let definitions = overridden.into_iter().flat_map(refinement_chain);
    definitions
        .filter_map(|property| make_value_default(pair, property))
        .collect()
}

/// The definitions of the properties and of the operation inputs that templates assign.
fn assigned_properties(model: SemanticModel<'_>) -> Vec<&Arc<Property>> {
    let mut assigned = Vec::new();
    for entity in &model.topology.entities {
        for (name, _) in &entity.assignments.properties {
            assigned.extend(entity.members.properties.get(name));
        }
        for interface in &entity.assignments.interfaces {
            let Some(defined) = entity.members.interfaces.get(&interface.name) else {
                continue;
            };
            for input in &interface.inputs {
                assigned.extend(defined.input(None, &input.name));
            }
            for operation in interface.operations_and_notifications() {
                for input in &operation.inputs {
                    assigned.extend(defined.input(Some(&operation.name), &input.name));
                }
            }
        }
    }
    assigned
}

/// Turns the `value` of a definition in a type into its `default`. Returns `None` if it has no `value`.
fn make_value_default(pair: ServicePair, property: &Property) -> Option<Amendment> {
    let name = property.name();
    let value = Value::of(property.definition.value.as_ref()?);
    let path = pair.path_to(name.span())?;
    let owner_type = pair.after.types.scope.type_around(name.span())?;

    let mut edits = if property.definition.is_short {
        vec![DataEdit::Set(path.clone(), Value::map([("default", value)]))]
    } else {
        vec![
            DataEdit::Set(path.join("default"), value),
            DataEdit::Remove(path.join("value")),
        ]
    };
    // In 2.0 only a required property takes its default.
    if !property.is_required {
        edits.push(DataEdit::Set(path.join("required"), Value::literal(true)));
    }
    let message = format!("the value of `{name}` is now a default, since 2.0 would not let it be replaced");
    Some(pair.amend_type(owner_type, edits, message))
}

/// Removes the inherited constraints of a schema that a derived type writes anew with a list of valid values.
///
/// Tools for 1.x drop the inherited constraints then, so the listed values may break them. 2.0 would apply both.
pub(super) fn remove_replaced_constraints(pair: ServicePair) -> Vec<Amendment> {
    let mut amendments = Vec::new();
    for property in &pair.before.index.properties {
        let name = property.name();
        for clause in conflicting_clauses(pair.before.types, &property.schema) {
            amendments.extend(remove_validation(
                pair,
                name,
                clause,
                &["properties", name, "validation"],
            ));
        }
        if let Some(entry_schema) = &property.schema.entry {
            for clause in conflicting_clauses(pair.before.types, entry_schema) {
                let keys = ["properties", name, "entry_schema", "validation"];
                amendments.extend(remove_validation(pair, name, clause, &keys));
            }
        }
    }
    amendments
}

/// The inherited constraints that a schema of the old service has replaced by a list of valid values.
fn conflicting_clauses<'a>(types: &Types, schema: &'a Schema) -> impl Iterator<Item = &'a Clause> + use<'a> {
    let lists_values = types.valid_values(schema).is_some_and(|values| !values.is_empty());
    schema
        .replaced_clauses
        .iter()
        .filter(move |clause| lists_values && clause.operator() != "valid_values")
}

/// Removes the `validation` that `keys` lead to, in the upgraded version of the type that has `old_clause`.
fn remove_validation(pair: ServicePair, property: &Name, old_clause: &Clause, keys: &[&str]) -> Option<Amendment> {
    let old_type = pair.before.types.scope.type_around(old_clause.span())?;
    let id = pair
        .after
        .types
        .scope
        .type_ids()
        .find(|&id| pair.old_type(id) == Some(old_type))?;
    Some(Amendment {
        file: pair.after.types.name(id).span().file,
        edits: vec![DataEdit::Remove(pair.path_of_type(id).concat(&Path::of(keys)))],
        old_span: Some(old_clause.span()),
        message: format!(
            "`{property}` loses this constraint, since a derived type replaces it, which only 1.x lets pass"
        ),
    })
}
