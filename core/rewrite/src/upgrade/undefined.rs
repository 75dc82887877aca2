//! What a service uses and no type defines. The tools of some dialects let that pass, so it gets a definition.

use std::collections::HashSet;

use tela_text::path;
use tela_tosca::ast::{Call, TypeKind};
use tela_tosca::dialect::Habit;
use tela_tosca::grammar::Version;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, Hop, Owner, Read, Route, SemanticModel};
use tela_tosca::types::{Meaning, Members, Reference, Symbol};
use tela_yaml::{Name, Node, Path, ScalarKind, Value};

use super::amendment::{Amendment, Versions};

impl Versions<'_> {
    /// Adds a definition below some keys of a type.
    fn define(self, id: TypeId, keys: Path, definition: Value, name: &str) -> Amendment {
        let holder = self.after.types.name(id);
        Amendment {
            file: holder.span().file,
            changes: vec![(self.path_of_type(id).then(&keys), Some(definition))],
            place: self.old_place_of_type(id),
            message: format!("`{holder}` now defines `{name}`, which the service uses"),
        }
    }
}

/// A definition may name a type that does not exist, as long as the service does not rely on it. It becomes an empty one.
pub(super) fn types(versions: Versions) -> Vec<Amendment> {
    let (scope, mut found) = (&versions.after.types.scope, Vec::new());
    for Reference {
        name,
        expected,
        meaning,
        ..
    } in &versions.after.index.references
    {
        let (Meaning::Undefined, Symbol::Type(kind)) = (meaning, expected.0) else {
            continue;
        };
        let Some(holder) = scope.type_around(name.span()) else {
            continue;
        };
        let is_parent = scope
            .definition(holder)
            .derived_from
            .as_ref()
            .is_some_and(|parent| parent.span() == name.span());
        let Some(path) = versions
            .path_to(name.span())
            .filter(|_| !is_parent && !name.contains(':'))
        else {
            continue;
        };
        found.push(Amendment {
            file: name.span().file,
            // The use is among the changes, since it now leads to a type.
            changes: vec![
                (Path::of(&[kind.keyname(), name]), Some(Value::map([]))),
                (path, Some(Value::text(name))),
            ],
            place: versions.old_place_of_type(holder),
            message: format!(
                "there is no {} `{name}`, so it is now defined as an empty one",
                kind.noun()
            ),
        });
    }
    found
}

fn lacking_type(members: &Members, name: &str) -> Option<TypeId> {
    members
        .of
        .filter(|_| members.is_complete && members.attribute(name).is_none())
}

pub(super) fn values(versions: Versions) -> Vec<Amendment> {
    let (model, mut found) = (versions.after, Vec::new());
    for site in &model.topology.sites {
        for call in site.calls(model.types) {
            let Some(Hop::Value(name, value_owner)) = model.trail(&call, site.owner).pop() else {
                continue;
            };
            let Some(id) = lacking_type(model.members_at(value_owner), &name) else {
                continue;
            };
            let mut definition = Value::map([("type", Value::text("string"))]).in_flow();
            let is_attribute = call.bare_name() == Feature::Attribute.getter();
            if !is_attribute {
                definition.put(&["required"], Value::literal(false));
            }
            let feature = if is_attribute {
                Feature::Attribute
            } else {
                Feature::Property
            };
            found.push(versions.define(id, Path::of(&[feature.keyname(), &name]), definition, &name));
        }
    }
    // A value tells more of the type than a read does, so it comes later and prevails.
    for entity in &model.topology.entities {
        let given = [
            (Feature::Property, &entity.assignments.properties),
            (Feature::Attribute, &entity.assignments.attributes),
        ];
        for (feature, (name, value)) in given
            .into_iter()
            .flat_map(|(feature, all)| all.iter().map(move |one| (feature, one)))
        {
            let Some(id) = lacking_type(&entity.members, name) else {
                continue;
            };
            let mut definition = schema_of(model, value, entity.owner).in_flow();
            if feature == Feature::Property {
                definition.put(&["required"], Value::literal(false));
            }
            found.push(versions.define(id, Path::of(&[feature.keyname(), name]), definition, name));
        }
    }
    found
}

/// A schema that a value fits, with only the types that every file can name.
fn schema_of(model: SemanticModel, value: &Node, owner: Owner) -> Value {
    let types = model.types;
    if let Some(call) = Call::of(value, model.version(value.span()))
        && let Read::Value { schema, .. } = model.topology.read(types, &call, owner)
    {
        let names = types
            .scope
            .type_ids()
            .filter(|&id| types.scope.is_language_type(id) && types.name(id).as_str() != "scalar");
        return types.input_definition(&names.map(|id| (id, types.name(id).to_string())).collect(), &schema);
    }
    let first_entry = value
        .items()
        .first()
        .or(value.entries().first().map(|entry| &entry.value));
    let name = match value.scalar() {
        Some((_, ScalarKind::Integer)) => "integer",
        Some((_, ScalarKind::Float)) => "float",
        Some((_, ScalarKind::Boolean)) => "boolean",
        None if Call::of(value, model.version(value.span())).is_none() => {
            let entry = first_entry.map_or(Value::text("string"), |entry| schema_of(model, entry, owner));
            let name = if value.as_list().is_some() { "list" } else { "map" };
            return Value::map([("type", Value::text(name)), ("entry_schema", entry)]);
        }
        _ => "string",
    };
    Value::map([("type", Value::text(name))])
}

/// In one dialect, the mappings make a type that derives from their `node_type`. That type is written out if it needs
/// more ports, and a node of the service would inherit them from the `node_type` itself.
pub(super) fn substituted_type(versions: Versions) -> Vec<Amendment> {
    let (model, types, topology) = (versions.after, versions.after.types, versions.after.topology);
    let derive = || {
        let (id, written) = (
            topology.boundary.as_ref()?.node_type?,
            topology.service.substitution_mappings.as_ref()?,
        );
        let is_implied = versions
            .before
            .entry()
            .document()
            .dialect
            .has(Habit::SubstitutionDerives);
        let is_inherited = topology
            .nodes
            .values()
            .any(|node| node.type_id.is_some_and(|of| types.is_a(of, id)));
        if !is_implied || !is_inherited || ports(versions).is_empty() {
            return None;
        }
        let parent = written.node_type.as_ref()?;
        let name = format!("{parent}.{}", path::stem(&model.entry().path)).replace(':', ".");
        Some(Amendment {
            file: model.entry().id,
            changes: vec![
                (
                    Path::of(&["node_types", &name, "derived_from"]),
                    Some(Value::text(parent)),
                ),
                (versions.path_to(parent.span())?, Some(Value::text(&name))),
            ],
            place: versions
                .before
                .topology
                .service
                .substitution_mappings
                .as_ref()?
                .node_type
                .as_ref()
                .map(Name::span),
            message: format!("the service now implements `{name}`, the derived type that its mappings implied"),
        })
    };
    Vec::from_iter(derive())
}

/// A node's type gets a requirement that is mapped as if it had it. Like `dependency`, any node can fulfil it.
pub(super) fn inner_requirements(versions: Versions) -> Vec<Amendment> {
    let (model, types) = (versions.after, versions.after.types);
    let mut defined = HashSet::new();
    let define = |route: &Route| {
        let (node, name) = route.port().filter(|_| route.feature == Feature::Requirement)?;
        let (id, name) = (model.topology[node].type_id?, name?);
        if !types[id].members.is_complete || types[id].requirements.contains_key(name) {
            return None;
        }
        let names = types.scope.visible(types.name(id).span().file, TypeKind::Capability);
        let capability = types.nearest_name(&names, types[id].requirements.get("dependency")?.capability.type_id()?)?;
        let keys = Path::of(&["requirements"]).join(usize::MAX).join(name.as_str());
        let definition = Value::map([("capability", Value::text(capability))]).in_flow();
        defined
            .insert((id, name.to_string()))
            .then(|| versions.define(id, keys, definition, name))
    };
    model.topology.routes().iter().filter_map(define).collect()
}

/// The substituted type gets the capabilities and requirements that are mapped as if it had them.
pub(super) fn ports(versions: Versions) -> Vec<Amendment> {
    let (model, types) = (versions.after, versions.after.types);
    let Some(id) = model.topology.boundary.as_ref().and_then(|boundary| boundary.node_type) else {
        return Vec::new();
    };
    let names = types.scope.visible(types.name(id).span().file, TypeKind::Capability);
    let define = |route: &Route| {
        let (name, (node, port)) = (route.outer.first()?, route.port()?);
        let inner = model.type_of(node).filter(|_| !route.feature.is_in(&types[id], name))?;
        let spelt = |of: Option<TypeId>| types.nearest_name(&names, of?).map(Value::text);
        let (keys, definition) = match route.feature {
            Feature::Capability => (
                Path::of(&["capabilities", name]),
                spelt(inner.capabilities.get(port?)?.members.of)?,
            ),
            Feature::Requirement => {
                let capability = spelt(inner.requirements.get(port?)?.capability.type_id())?;
                let keys = Path::of(&["requirements"]).join(usize::MAX).join(name.as_str());
                (keys, Value::map([("capability", capability)]).in_flow())
            }
            _ => return None,
        };
        Some(versions.define(id, keys, definition, name))
    };
    model.topology.routes().iter().filter_map(define).collect()
}

/// In one dialect, the inputs of a service are properties of the type that it implements.
pub(super) fn fed_inputs(versions: Versions) -> Vec<Amendment> {
    let (model, types) = (versions.after, versions.after.types);
    let is_implied = versions
        .before
        .entry()
        .document()
        .dialect
        .has(Habit::SubstitutionDerives);
    let of = model.topology.boundary.as_ref().and_then(|boundary| boundary.node_type);
    let Some(id) = of.filter(|_| is_implied) else {
        return Vec::new();
    };
    let (names, mut found) = (
        types.scope.visible(types.name(id).span().file, TypeKind::Data),
        Vec::new(),
    );
    for input in model.unfed_inputs() {
        let name = input.name();
        if types[id].members.attribute(name).is_none() {
            let mut definition = types.input_definition(&names, &input.schema);
            definition.put(&["required"], Value::literal(false));
            found.push(versions.define(id, Path::of(&["properties", name]), definition, name));
        } else {
            let keys = [
                Version::V2_0.service_keyname(),
                "substitution_mappings",
                "properties",
                name,
            ];
            found.push(Amendment {
                file: model.entry().id,
                changes: vec![(Path::of(&keys), Some(Value::text(name)))],
                place: versions.before.topology.inputs.get(name).map(|old| old.name().span()),
                message: format!("the input `{name}` is now mapped to the property of that name"),
            });
        }
    }
    found
}

/// In 2.0 an interface has a type, and only the operations of that. So the type gets those that are used.
pub(super) fn operations(versions: Versions) -> Vec<Amendment> {
    let (model, types, mut found) = (versions.after, versions.after.types, Vec::new());
    let of_types = types
        .scope
        .type_ids()
        .filter(|&id| !versions.is_built_in(id))
        .flat_map(|id| {
            types
                .scope
                .definition(id)
                .members
                .interfaces
                .iter()
                .map(move |interface| (&types[id].members, interface))
        });
    let of_templates = model.topology.entities.iter().flat_map(|entity| {
        entity
            .assignments
            .interfaces
            .iter()
            .map(move |interface| (&entity.members, interface))
    });
    for (members, interface) in of_types.chain(of_templates) {
        let Some(holder) = members.of.filter(|_| members.is_complete) else {
            continue;
        };
        let defined = members.interfaces.get(&interface.name);
        let operations = interface.operations.iter().map(|operation| &operation.name);
        match defined.and_then(|defined| defined.of) {
            Some(of) => {
                for name in operations.filter(|name| !types[of].members.operations.contains_key(*name)) {
                    found.push(versions.define(of, Path::of(&["operations", name]), Value::map([]), name));
                }
            }
            None if defined.is_none() || interface.type_name.is_none() => {
                found.push(new_interface_type(versions, holder, &interface.name))
            }
            None => {}
        }
    }
    found
}

fn new_interface_type(versions: Versions, holder: TypeId, interface: &Name) -> Amendment {
    let types = versions.after.types;
    let has_it = |&id: &TypeId| types[id].members.interfaces.contains_key(interface);
    let first = types.ancestry(holder).take_while(has_it).last().unwrap_or(holder);
    let name = format!("{}.{interface}", types.name(first));
    let mut amendment = versions.define(
        first,
        Path::of(&["interfaces", interface, "type"]),
        Value::text(&name),
        interface,
    );
    amendment
        .changes
        .push((Path::of(&["interface_types", &name]), Some(Value::map([]))));
    amendment
}
