//! Defines the types, properties, attributes and operations that a service uses although nothing defines them. The
//! tools of some dialects allow that, and 2.0 does not.

use tela_tosca::ast::{Call, Interface};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, Owner, PathResolution, SemanticModel, TracedStep};
use tela_tosca::types::{Members, NameResolution, SymbolKind};
use tela_yaml::{Name, Node, Path, ScalarKind, Value};

use super::amendment::{Amendment, DataEdit};
use crate::upgrade::service_pair::ServicePair;

/// Defines an empty type for each undefined name in a type definition, unless it is the parent or has a namespace.
///
/// Such a name is no error in 1.x as long as the service does not rely on it.
pub(super) fn define_types(pair: ServicePair) -> Vec<Amendment> {
    let scope = &pair.after.types.scope;
    let mut amendments = Vec::new();
    for reference in pair.after.index.references() {
        let name = &reference.name;
        let (NameResolution::Undefined, (SymbolKind::Type(kind), _)) = (reference.resolution, reference.expected)
        else {
            continue;
        };
        let Some(user) = scope.type_around(name.span()) else {
            continue;
        };
        let is_parent = scope
            .definition(user)
            .derived_from
            .as_ref()
            .is_some_and(|parent| parent.span() == name.span());
        if is_parent || name.contains(':') {
            continue;
        }
        let Some(reference_path) = pair.path_to(name.span()) else {
            continue;
        };

        let edits = vec![
            DataEdit::Set(Path::of(&[kind.keyname(), name]), Value::map([])),
            // This changes no text. It tells the equivalence check that the name is meant to lead to a type now.
            DataEdit::Set(reference_path, Value::text(name)),
        ];
        let message = format!(
            "there is no {} `{name}`, so it is now defined as an empty one",
            kind.noun()
        );
        amendments.push(pair.amend_type(user, edits, message));
    }
    amendments
}

/// Defines each property and attribute that the service reads or assigns, and that the type lacks.
pub(super) fn define_properties_and_attributes(pair: ServicePair) -> Vec<Amendment> {
    let model = pair.after;
    let define = |id: TypeId, feature: Feature, name: &str, schema: Value| {
        let mut definition = schema.in_flow();
        if feature == Feature::Property {
            definition.set_at_keys(&["required"], Value::literal(false));
        }
        pair.define_member(id, Path::of(&[feature.keyname(), name]), definition, name)
    };

    let mut amendments = Vec::new();
    for site in &model.topology.sites {
        for call in site.calls(model.types) {
            if let Some(TracedStep::Value(name, value_owner)) = model.trace_call(&call, site.owner).pop()
                && let Some(id) = type_lacking(model.members_of_holder(value_owner), &name)
            {
                let reads_attribute = call.bare_name() == Feature::Attribute.getter();
                let feature = if reads_attribute {
                    Feature::Attribute
                } else {
                    Feature::Property
                };
                amendments.push(define(
                    id,
                    feature,
                    &name,
                    Value::map([("type", Value::text("string"))]),
                ));
            }
        }
    }

    // An assigned value tells more about the type than a read does. These come last, and so overwrite the above.
    for entity in &model.topology.entities {
        let assignments = &entity.assignments;
        for (feature, assigned) in [
            (Feature::Property, &assignments.properties),
            (Feature::Attribute, &assignments.attributes),
        ] {
            for (name, value) in assigned {
                if let Some(id) = type_lacking(&entity.members, name) {
                    amendments.push(define(id, feature, name, infer_schema(model, value, entity.owner)));
                }
            }
        }
    }
    amendments
}

/// The type that `members` belong to, if it is known to have no property or attribute `name`.
fn type_lacking(members: &Members, name: &str) -> Option<TypeId> {
    if members.is_complete && members.attribute(name).is_none() {
        members.type_id
    } else {
        None
    }
}

/// A schema that a value fits, such as `{ type: integer }`. It uses only the types that every file can name.
fn infer_schema(model: SemanticModel, value: &Node, owner: Owner) -> Value {
    let types = model.types;
    let call = Call::from_node(value, model.version_at(value.span()));
    if let Some(call) = &call
        && let PathResolution::Value { schema, .. } = model.topology.resolve_call(types, call, owner)
    {
        let language_types = types
            .scope
            .type_ids()
            .filter(|&id| types.scope.is_primitive_type(id) && types.name(id).as_str() != "scalar")
            .map(|id| (id, types.name(id).to_string()));
        return types.input_definition(&language_types.collect(), &schema);
    }

    if value.scalar().is_none() && call.is_none() {
        let first_entry = value
            .items()
            .first()
            .or(value.entries().first().map(|entry| &entry.value));
        let entry_schema = first_entry.map_or(Value::text("string"), |entry| infer_schema(model, entry, owner));
        let type_name = if value.as_list().is_some() { "list" } else { "map" };
        return Value::map([("type", Value::text(type_name)), ("entry_schema", entry_schema)]);
    }

    let type_name = match value.scalar() {
        Some((_, ScalarKind::Integer)) => "integer",
        Some((_, ScalarKind::Float)) => "float",
        Some((_, ScalarKind::Boolean)) => "boolean",
        _ => "string",
    };
    Value::map([("type", Value::text(type_name))])
}

/// Gives each interface a type, and each interface type the operations that are used. In 2.0 an interface has only the
/// operations of its type.
pub(super) fn define_operations(pair: ServicePair) -> Vec<Amendment> {
    let types = pair.after.types;
    let mut amendments = Vec::new();
    for id in pair.unsettled_types().filter(|&id| !pair.is_built_in(id)) {
        for interface in &types.scope.definition(id).members.interfaces {
            amendments.extend(define_operations_of(pair, &types[id].members, interface));
        }
    }
    for entity in &pair.after.topology.entities {
        for interface in &entity.assignments.interfaces {
            amendments.extend(define_operations_of(pair, &entity.members, interface));
        }
    }
    amendments
}

/// Defines what is missing for one interface, as it is written in a type or a template that has `members`.
fn define_operations_of(pair: ServicePair, members: &Members, written: &Interface) -> Vec<Amendment> {
    let Some(owner_type) = members.type_id.filter(|_| members.is_complete) else {
        return Vec::new();
    };
    let defined = members.interfaces.get(&written.name);
    match defined.and_then(|defined| defined.type_id) {
        Some(interface_type) => {
            let known = &pair.after.types[interface_type].members.operations;
            let names = written.operations.iter().map(|operation| &operation.name);
            names
                .filter(|name| !known.contains_key(*name))
                .map(|name| pair.define_member(interface_type, Path::of(&["operations", name]), Value::map([]), name))
                .collect()
        }
        None if defined.is_none() || written.type_name.is_none() => {
            vec![define_interface_type(pair, owner_type, &written.name)]
        }
        None => Vec::new(),
    }
}

/// Gives an interface a new, empty type, such as `Server.Backup`. The next round of the pass adds the operations.
fn define_interface_type(pair: ServicePair, owner_type: TypeId, interface: &Name) -> Amendment {
    let types = pair.after.types;
    let has_interface = |&id: &TypeId| types[id].members.interfaces.contains_key(interface);
    let first_owner = types
        .ancestry(owner_type)
        .take_while(has_interface)
        .last()
        .unwrap_or(owner_type);

    let type_name = format!("{}.{interface}", types.name(first_owner));
    let path = Path::of(&["interfaces", interface, "type"]);
    let mut amendment = pair.define_member(first_owner, path, Value::text(&type_name), interface);
    amendment.edits.push(DataEdit::Set(
        Path::of(&["interface_types", &type_name]),
        Value::map([]),
    ));
    amendment
}
