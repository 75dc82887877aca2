//! Values that tools for 1.x let pass, and 2.0 does not. Their definitions are changed to allow them, which leaves the
//! service as it is.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use tela_tosca::ast::{Call, Function, TypeKind};
use tela_tosca::grammar::Version;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, SemanticModel};
use tela_tosca::types::{Form, Primitive, Property, Schema};
use tela_yaml::{Node, Path, Value};

use super::amendment::{Amendment, Versions};

/// A required property that the service leaves without a value becomes optional.
pub(super) fn absent_values(versions: Versions) -> Vec<Amendment> {
    let model = versions.after;
    let made_optional = model.index.properties.iter().filter(|property| !property.is_required);
    let refined = made_optional.flat_map(|property| refinements(property).skip(1));
    let relax = |property: &Arc<Property>| {
        let name = property.name();
        let message = format!("`{name}` is now optional, since 2.0 would insist on a value that is not given");
        versions.set(name, "required", Some(Value::literal(false)), message)
    };
    lacking(model)
        .into_iter()
        .chain(refined.filter(|property| property.needs_value()))
        .filter_map(relax)
        .collect()
}

/// A definition, and those that it refines.
fn refinements(last: &Arc<Property>) -> impl Iterator<Item = &Arc<Property>> {
    std::iter::successors(Some(last), |property| property.refines.as_ref())
}

/// Before 1.3 no `value` was fixed. One that a template or a derived type replaces becomes a default.
pub(super) fn replaced_values(versions: Versions) -> Vec<Amendment> {
    let (model, mut replaced) = (versions.after, Vec::new());
    for entity in &model.topology.entities {
        replaced.extend(
            entity
                .assignments
                .properties
                .iter()
                .filter_map(|(name, _)| entity.members.properties.get(name)),
        );
        for interface in &entity.assignments.interfaces {
            let Some(defined) = entity.members.interfaces.get(&interface.name) else {
                continue;
            };
            replaced.extend(
                interface
                    .inputs
                    .iter()
                    .filter_map(|input| defined.input(None, &input.name)),
            );
            for operation in interface.handlers() {
                replaced.extend(
                    operation
                        .inputs
                        .iter()
                        .filter_map(|input| defined.input(Some(&operation.name), &input.name)),
                );
            }
        }
    }
    for property in &model.index.properties {
        let given = property
            .definition
            .value
            .as_ref()
            .or(property.definition.default.as_ref())
            .map(Value::of);
        replaced.extend(
            property
                .refines
                .iter()
                .filter(|old| given.is_some() && old.fixed.as_ref().map(Value::of) != given),
        );
    }
    let unfix = |property: &Arc<Property>| {
        let (name, value) = (property.name(), property.definition.value.as_ref()?);
        let (path, holder) = (
            versions.path_to(name.span())?,
            model.types.scope.type_around(name.span())?,
        );
        let mut changes = vec![(path.join("default"), Some(Value::of(value)))];
        if property.definition.is_short {
            changes = vec![(path.clone(), Some(Value::map([("default", Value::of(value))])))];
        } else {
            changes.push((path.join("value"), None));
        }
        changes.extend((!property.is_required).then(|| (path.join("required"), Some(Value::literal(true)))));
        let message = format!("the value of `{name}` is now a default, since 2.0 would not let it be replaced");
        Some(Amendment {
            file: name.span().file,
            changes,
            place: versions.old_place_of_type(holder),
            message,
        })
    };
    replaced.into_iter().flat_map(refinements).filter_map(unfix).collect()
}

/// Tools for 1.x drop the inherited constraints of a schema that is written anew. Where the new one lists its values,
/// those may break the old constraints, which then have to go.
pub(super) fn replaced_constraints(versions: Versions) -> Vec<Amendment> {
    let (Versions { before, after }, mut found) = (versions, Vec::new());
    for property in &before.index.properties {
        let schemas = [
            (None, Some(&property.schema)),
            (Some("entry_schema"), property.schema.entry.as_ref()),
        ];
        for (keyname, schema) in schemas
            .into_iter()
            .filter_map(|(keyname, schema)| Some((keyname, schema?)))
        {
            let listed = before.types.choices(schema).unwrap_or_default();
            for clause in schema
                .replaced_clauses
                .iter()
                .filter(|clause| !listed.is_empty() && clause.operator() != "valid_values")
            {
                let Some(old) = before.types.scope.type_around(clause.span()) else {
                    continue;
                };
                let Some(id) = after
                    .types
                    .scope
                    .type_ids()
                    .find(|&id| versions.old_type(id) == Some(old))
                else {
                    continue;
                };
                let keys = Vec::from_iter(
                    ["properties", property.name()]
                        .into_iter()
                        .chain(keyname)
                        .chain(["validation"]),
                );
                found.push(Amendment {
                    file: after.types.name(id).span().file,
                    changes: vec![(versions.path_of_type(id).then(&Path::of(&keys)), None)],
                    place: Some(clause.span()),
                    message: format!(
                        "`{}` loses this constraint, since a derived type replaces it, which only 1.x lets pass",
                        property.name()
                    ),
                });
            }
        }
    }
    found
}

/// One dialect lets a type leave the file of an artifact to its templates. In 2.0 those define it on their own.
pub(super) fn artifacts_without_file(versions: Versions) -> Vec<Amendment> {
    let (types, mut found) = (versions.after.types, Vec::new());
    for id in types.scope.type_ids() {
        for artifact in types
            .scope
            .definition(id)
            .artifacts
            .iter()
            .filter(|artifact| artifact.omitted.contains(&"file"))
        {
            let name = &artifact.name;
            found.push(Amendment {
                file: name.span().file,
                changes: vec![(versions.path_of_type(id).then(&Path::of(&["artifacts", name])), None)],
                place: versions.old_place_of_type(id),
                message: format!(
                    "the artifact `{name}` has no file, so `{}` leaves it to its templates",
                    types.name(id)
                ),
            });
        }
    }
    for id in versions.after.topology.node_ids() {
        let artifacts = versions.after.topology[id].template.artifacts.iter();
        for name in artifacts
            .filter(|artifact| artifact.omitted.contains(&"file"))
            .map(|artifact| &artifact.name)
        {
            found.push(Amendment {
                file: name.span().file,
                changes: vec![(versions.path_of_node(id).then(&Path::of(&["artifacts", name])), None)],
                place: versions.old_place_of_node(id),
                message: format!("the artifact `{name}` has no file, so it is left out"),
            });
        }
    }
    found
}

/// A property that holds or allows a version such as `1.8.0-131-b11` becomes a string.
pub(super) fn free_versions(versions: Versions) -> Vec<Amendment> {
    let (model, mut found) = (versions.after, Vec::new());
    let assigned = model.topology.entities.iter().flat_map(|entity| {
        let given = entity.assignments.properties.iter();
        given.filter_map(|(name, value)| Some((entity.members.properties.get(name)?, value)))
    });
    let defaults = model
        .index
        .properties
        .iter()
        .filter_map(|property| Some((property, property.given()?)));
    let allowed = model.index.properties.iter().flat_map(|property| {
        let listed = model.types.choices(&property.schema).unwrap_or_default();
        listed.iter().map(move |value| (property, value))
    });
    let is_version =
        |property: &Property| matches!(model.types.form(&property.schema), Form::Primitive(Primitive::Version));
    for (property, value) in assigned
        .chain(defaults)
        .chain(allowed)
        .filter(|(property, _)| is_version(property))
    {
        let is_free = value.text().is_some() && !Primitive::Version.accepts(value, Version::V2_0);
        let Some(first) = refinements(property).last().filter(|_| is_free && !value.is_null()) else {
            continue;
        };
        // Whatever refines the first definition has to follow it.
        let related = model
            .index
            .properties
            .iter()
            .filter(|other| refinements(other).any(|old| Arc::ptr_eq(old, first)));
        for name in related
            .filter(|other| other.definition.schema.type_name.is_some())
            .map(|other| other.name())
        {
            let message = format!("`{name}` is now a string, since it holds what 2.0 does not take for a version");
            found.extend(versions.set(name, "type", Some(Value::text("string")), message));
        }
    }
    found
}

/// In 1.3 the keys of a map may be of any type, and in 2.0 they are strings.
pub(super) fn other_keys(versions: Versions) -> Vec<Amendment> {
    let (model, mut found) = (versions.after, Vec::new());
    for (definition, schema) in &model.index.schemas {
        let Some((name, key)) = definition
            .key
            .as_ref()
            .and_then(|key| key.type_name.as_ref())
            .zip(schema.key.as_ref())
        else {
            continue;
        };
        let is_string = matches!(
            model.types.form(key),
            Form::Primitive(Primitive::String) | Form::Unknown
        );
        let Some(mut path) = versions.path_to(name.span()).filter(|_| !is_string) else {
            continue;
        };
        path.0.pop_if(|step| *step == "type".into());
        found.push(Amendment {
            file: name.span().file,
            changes: vec![(path, None)],
            place: model
                .types
                .scope
                .type_around(name.span())
                .and_then(|id| versions.old_place_of_type(id)),
            message: format!("the keys of a map are strings in 2.0, so those of type `{name}` now are"),
        });
    }
    found
}

/// An input that is only a string or a map takes the type of the scalar or the data type that it stands for. One that is
/// a version follows a property that has become a string.
pub(super) fn loosely_typed_inputs(versions: Versions) -> Vec<Amendment> {
    let (model, types) = (versions.after, versions.after.types);
    let read = model.topology.sites.iter().filter_map(|site| {
        let call = Call::of(&site.value, Version::V2_0).filter(|call| call.function() == Function::GetInput)?;
        Some((
            model
                .topology
                .inputs
                .get(&call.head().filter(|_| call.arguments.len() == 1)?)?,
            &site.schema,
        ))
    });
    let fed = model.flows(Feature::Property).into_iter().filter_map(|flow| {
        Some((
            flow.parameter,
            &flow.member.definition(model.substituted()?, Feature::Property)?.schema,
        ))
    });
    let (names, mut found) = (model.visible(TypeKind::Data), Vec::new());
    for (input, wanted) in read.chain(fed) {
        if let (Form::Primitive(Primitive::String), Form::Scalar(_))
        | (Form::Map { .. }, Form::Record(_))
        | (Form::Primitive(Primitive::Version), Form::Primitive(Primitive::String)) =
            (types.form(&input.schema), types.form(wanted))
            && let Some(name) = wanted.data_type.and_then(|id| names.get(&id))
        {
            let message = format!(
                "the input `{}` is now of type `{name}`, as what it stands for is",
                input.name()
            );
            found.extend(versions.set(input.name(), "entry_schema", None, message.clone()));
            found.extend(versions.set(input.name(), "type", Some(Value::text(name)), message));
        }
    }
    found
}

/// The names of the normative types whose successors require a value that the service lacks, or lack a requirement that
/// one of its nodes has.
pub(super) fn unfit_types(versions: Versions) -> BTreeSet<String> {
    let (Versions { before, after }, scope) = (versions, &versions.before.types.scope);
    let holders = lacking(after)
        .into_iter()
        .filter_map(|property| after.types.scope.type_around(property.name().span()));
    let successors: HashSet<_> = holders.map(|id| after.types.name(id).span()).collect();
    let is_demanding = |&id: &TypeId| {
        scope
            .successor(id)
            .is_some_and(|name| successors.contains(&name.span()))
    };
    let mut unfit = Vec::from_iter(scope.type_ids().filter(is_demanding));
    for node in after.topology.node_ids() {
        let Some((old, new)) = versions
            .old_node(node)
            .and_then(|old| before.type_of(old))
            .zip(after.type_of(node))
        else {
            continue;
        };
        let lost = old
            .requirements
            .values()
            .filter(|requirement| !new.requirements.contains_key(&requirement.name));
        unfit.extend(
            lost.filter_map(|requirement| scope.type_around(requirement.name.span()))
                .filter(|&id| scope.is_normative_type(id)),
        );
    }
    unfit.into_iter().map(|id| before.types.name(id).to_string()).collect()
}

/// The definitions that require a property which has no value somewhere in the service, with those that they refine.
fn lacking(model: SemanticModel<'_>) -> Vec<&Arc<Property>> {
    let mut found = Vec::new();
    for entity in model.topology.entities.iter().filter(|entity| entity.needs_values) {
        let absent = entity.members.properties.values();
        found.extend(absent.filter(|property| entity.assignments.property(property.name()).is_none()));
    }
    for site in &model.topology.sites {
        absent_parts(model, &site.value, &site.schema, &mut found);
    }
    found.retain(|property| property.needs_value());
    let mut seen = HashSet::new();
    let refined = found.into_iter().flat_map(refinements);
    refined
        .filter(|property| property.is_required && seen.insert(property.name().span()))
        .collect()
}

/// The properties of data types that a value leaves out.
fn absent_parts<'a>(model: SemanticModel<'a>, value: &Node, schema: &'a Schema, found: &mut Vec<&'a Arc<Property>>) {
    let form = model.types.form(schema);
    if matches!(form, Form::Unknown) || Call::of(value, model.version(value.span())).is_some() {
        return;
    }
    if let (Form::Record(members), Some(_)) = (form, value.as_map()) {
        found.extend(
            members
                .properties
                .values()
                .filter(|property| value.get(property.name()).is_none()),
        );
    }
    for item in value.items() {
        absent_parts(model, item, form.entry(None), found);
    }
    for entry in value.entries() {
        absent_parts(model, &entry.value, form.entry(entry.key.text()), found);
    }
}
