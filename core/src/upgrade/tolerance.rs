//! What tools for 1.x let pass, and 2.0 does not. The definitions are widened to allow what the service does, which
//! leaves the service as it is.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::amendment::{Amendment, Versions};
use crate::model::Call;
use crate::topology::Facts;
use crate::types::{Form, Property, Schema};
use crate::yaml::{Node, Value};

/// A required property that the service leaves without a value becomes optional.
pub(super) fn absent_values(versions: Versions) -> Vec<Amendment> {
    let mut found = Vec::new();
    for definition in lacking(versions.after) {
        let name = definition.name();
        let Some(path) = versions.path_to(name.span()) else { continue };
        let holder = versions.after.types.scope.type_around(name.span());
        found.push(Amendment {
            file: name.span().file,
            changes: vec![(path.join("required"), Some(Value::literal(false)))],
            place: holder.and_then(|id| versions.old_place_of_type(id)),
            message: format!(
                "`{name}` is now optional, since the service gives it no value and 2.0 would insist on one"
            ),
        });
    }
    found
}

/// The names of the normative types whose successors require a value that the service lacks.
pub(super) fn too_demanding(Versions { before, after }: Versions) -> BTreeSet<String> {
    let holders =
        lacking(after).into_iter().filter_map(|property| after.types.scope.type_around(property.name().span()));
    let successors: HashSet<_> = holders.map(|id| after.types.name(id).span()).collect();
    let scope = &before.types.scope;
    let old = scope.type_ids().filter(|&id| scope.successor(id).is_some_and(|name| successors.contains(&name.span())));
    old.map(|id| before.types.name(id).to_string()).collect()
}

/// The definitions that require a property which has no value somewhere in the service, with those that they refine.
fn lacking(facts: Facts<'_>) -> Vec<&Arc<Property>> {
    let mut found = Vec::new();
    for entity in facts.topology.entities.iter().filter(|entity| entity.needs_values) {
        let absent = entity.members.properties.values();
        found.extend(absent.filter(|property| entity.assignments.property(property.name()).is_none()));
    }
    for site in &facts.topology.sites {
        absent_parts(facts, &site.value, &site.schema, &mut found);
    }
    found.retain(|property| property.needs_value());
    let mut seen = HashSet::new();
    let refined = found.into_iter().flat_map(|last| std::iter::successors(Some(last), |next| next.refines.as_ref()));
    refined.filter(|property| property.is_required && seen.insert(property.name().span())).collect()
}

/// The properties of data types that a value leaves out.
fn absent_parts<'a>(facts: Facts<'a>, value: &Node, schema: &'a Schema, found: &mut Vec<&'a Arc<Property>>) {
    let form = facts.types.form(schema);
    if matches!(form, Form::Unknown) || Call::of(value, facts.version(value.span())).is_some() {
        return;
    }
    if let (Form::Record(members), Some(_)) = (form, value.as_map()) {
        found.extend(members.properties.values().filter(|property| value.get(property.name()).is_none()));
    }
    for item in value.items() {
        absent_parts(facts, item, form.entry(None), found);
    }
    for entry in value.entries() {
        absent_parts(facts, &entry.value, form.entry(entry.key.text()), found);
    }
}
