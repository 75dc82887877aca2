//! What an upgraded service lacks because 2.0 and its profile ask for more than 1.x and its tools did.

use std::collections::HashSet;
use std::sync::Arc;

use tela_text::collections::{IndexMap, IndexSet};
use tela_text::path;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, Hop, NodeId, ValueOwner};
use tela_tosca::types::Property;
use tela_yaml::{Name, Path, Value};

use super::amendment::{Amendment, Versions};

/// Tools for 1.x let any node be hosted on a machine, and any capability take the place of another. A type that is
/// used so gets the built-in parent that 2.0 asks for, if that only adds to the one that it has.
pub(super) fn parents(versions: Versions) -> Vec<Amendment> {
    let after = versions.after;
    let (types, topology) = (after.types, after.topology);
    let sources = topology.relationships.iter().filter_map(|relationship| {
        let (demand, target) = (
            topology.demand(relationship)?,
            topology.target_type(relationship.target)?,
        );
        demand.source.zip(types.wanted_source(demand, target))
    });
    let refinements = types
        .scope
        .type_ids()
        .filter_map(|id| Some((&types[id], &types[types[id].lineage.parent()?])));
    let capabilities = refinements.flat_map(|(derived, parent)| {
        parent
            .capabilities
            .iter()
            .filter_map(|(name, inherited)| derived.capabilities.get(name)?.members.of.zip(inherited.members.of))
    });
    let mut seen = HashSet::new();
    let amend = |(id, wanted): (TypeId, TypeId)| {
        let top = types
            .ancestry(id)
            .take_while(|&ancestor| !versions.is_built_in(ancestor))
            .last()?;

        let definition = Some(types.scope.definition(top))
            .filter(|_| types.can_derive(top, wanted) && versions.is_built_in(wanted) && seen.insert(top))?;
        let (name, file) = (&definition.name, definition.name.span().file);
        let parent = types.scope.visible(file, definition.kind).swap_remove(&wanted)?;
        Some(Amendment {
            file,
            message: format!("`{name}` now derives from `{parent}`, which 2.0 requires of it where it is used"),
            changes: vec![(
                Path::of(&[definition.kind.keyname(), name, "derived_from"]),
                Some(Value::Text(parent)),
            )],
            place: versions.old_place_of_type(top),
        })
    };
    sources
        .chain(capabilities)
        .filter(|&(id, wanted)| !types.is_a(id, wanted))
        .filter_map(amend)
        .collect()
}

/// The profile's node types lack a few members of the normative ones. Those that are used are defined again: in the
/// node's type if that is the project's, and else in a new one.
pub(super) fn members(versions: Versions) -> Vec<Amendment> {
    let Versions { before, after } = versions;
    let (types, topology) = (after.types, after.topology);
    let assigned = topology.nodes.values().flat_map(|node| {
        let given = node
            .template
            .assignments
            .properties
            .iter()
            .chain(&node.template.assignments.attributes);
        given.filter_map(|(name, _)| Some((node.type_id?, name.clone())))
    });
    let hops = topology.sites.iter().flat_map(|site| {
        site.calls(types)
            .into_iter()
            .flat_map(|call| after.trail(&call, site.owner))
    });
    let read = hops.filter_map(|hop| {
        if let Hop::Value(name, ValueOwner::Node(of)) = hop {
            Some((of, name))
        } else {
            None
        }
    });
    // A type that is still 1.x may read any machine through `HOST`.
    let calls = topology.sites.iter().flat_map(|site| site.calls(types));
    let of_hosts = calls.filter(|call| call.head().is_some_and(|head| head.as_str() == "HOST"));
    let hosting = topology
        .relationships
        .iter()
        .filter(|other| other.members.of.is_some_and(|id| types.is_hosting(id)));
    let hosts: IndexSet<TypeId> = hosting
        .filter_map(|relationship| topology.target_type(relationship.target))
        .collect();
    let names_read = of_hosts.filter_map(|call| call.arguments.get(1)?.name());
    let read = read.chain(names_read.flat_map(|name| hosts.iter().map(move |&host| (host, name.clone()))));
    let mut lost: IndexMap<TypeId, IndexMap<Name, (Feature, &Arc<Property>)>> = IndexMap::default();
    for (of, name) in assigned
        .chain(read)
        .filter(|(of, name)| types[*of].members.attribute(name).is_none())
    {
        if let Some(found) = normative_member(versions, of, &name) {
            lost.entry(of).or_default().insert(name, found);
        }
    }
    let names = before
        .types
        .scope
        .type_ids()
        .filter(|&id| before.types.scope.is_language_type(id));
    let names: IndexMap<TypeId, String> = names.map(|id| (id, before.types.name(id).to_string())).collect();
    let amend = |(of, members): (TypeId, IndexMap<Name, (Feature, &Arc<Property>)>)| {
        let users = Vec::from_iter(topology.node_ids().filter(|&id| topology[id].type_id == Some(of)));
        let (mut name, mut file, mut changes) = (types.name(of).to_string(), types.name(of).span().file, Vec::new());
        let place = if versions.is_built_in(of) {
            versions.old_place_of_node(*users.first()?)
        } else {
            versions.old_place_of_type(of)
        };
        if versions.is_built_in(of) {
            (name, file) = (format!("{}.{name}", path::stem(&after.entry().path)), after.entry().id);
            changes.push((
                Path::of(&["node_types", &name, "derived_from"]),
                Value::text(topology[users[0]].template.type_name.as_ref()?),
            ));
            let retyped = |&id: &NodeId| (versions.path_of_node(id).join("type"), Value::text(&name));
            changes.extend(users.iter().map(retyped));
        }
        for (member, (feature, property)) in &members {
            let mut definition = before.types.input_definition(&names, &property.schema);
            if *feature == Feature::Property {
                definition.put(&["required"], Value::literal(false));
            }
            changes.push((Path::of(&["node_types", &name, feature.keyname(), member]), definition));
        }
        let list = Vec::from_iter(members.keys().map(|member| format!("`{member}`"))).join(" or ");
        Some(Amendment {
            file,
            changes: changes.into_iter().map(|(path, value)| (path, Some(value))).collect(),
            place,
            message: format!("the 2.0 profile has no {list} here, so the node type `{name}` now defines that"),
        })
    };
    lost.into_iter().filter_map(amend).collect()
}

/// What a node type would have inherited under a name from the normative types.
fn normative_member<'a>(
    versions @ Versions { before, after }: Versions<'a>,
    of: TypeId,
    name: &str,
) -> Option<(Feature, &'a Arc<Property>)> {
    let (scope, ancestor) = (
        &before.types.scope,
        after.types.ancestry(of).find(|&id| versions.is_built_in(id))?,
    );
    let is_predecessor = |&id: &TypeId| {
        scope
            .successor(id)
            .is_some_and(|successor| successor.span() == after.types.name(ancestor).span())
    };
    scope.type_ids().filter(is_predecessor).find_map(|id| {
        let members = &before.types[id].members;
        members
            .properties
            .get(name)
            .map(|property| (Feature::Property, property))
            .or(members
                .attributes
                .get(name)
                .map(|attribute| (Feature::Attribute, attribute)))
    })
}
