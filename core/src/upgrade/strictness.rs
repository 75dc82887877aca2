//! What an upgraded service lacks because 2.0 and its profile ask for more than 1.x and its tools did.

use std::collections::HashSet;
use std::sync::Arc;

use crate::edit::free_name;
use crate::grammar::Version;
use crate::model::{Call, TypeKind};
use crate::project::{TypeId, path};
use crate::tables::IndexMap;
use crate::text::{FileId, Span};
use crate::topology::{Facts, Feature, Hop, Member, NodeId, Station};
use crate::types::{Form, Property, Schema};
use crate::yaml::{Name, Node, Path, Value};

/// Some values to put into an upgraded file, and why.
pub(super) struct Amendment {
    pub file: FileId,
    pub changes: Vec<(Path, Value)>,
    /// In the old text.
    pub place: Span,
    pub message: String,
}

/// Each is given the service as it was, and as it is after those before it.
pub(super) const AMENDMENTS: [fn(Facts, Facts) -> Vec<Amendment>; 3] = [parents, members, values];

fn service() -> Path {
    Path::of(&[Version::V2_0.service_keyname()])
}

fn is_built_in(facts: Facts, id: TypeId) -> bool {
    facts.types.scope.file(facts.types.name(id).span().file).is_builtin()
}

/// Where a type of the project stood in the old text.
fn old_place(before: Facts, after: Facts, id: TypeId) -> Option<Span> {
    Some(before.types.name(before.types.scope.counterpart(&after.types.scope, id)?).span())
}

/// Tools for 1.x let any node be hosted on a machine, and any capability take the place of another. A type that is
/// used so gets the built-in parent that 2.0 asks for, if that only adds to the one that it has.
fn parents(before: Facts, after: Facts) -> Vec<Amendment> {
    let (types, topology) = (after.types, after.topology);
    let sources = topology.relationships.iter().filter_map(|own| {
        let (demand, target) = (topology.demand(own)?, topology.target_type(own.target)?);
        demand.source.zip(types.wanted_source(demand, target))
    });
    let refinements = types.scope.type_ids().filter_map(|id| Some((&types[id], &types[types[id].lineage.parent()?])));
    let capabilities = refinements.flat_map(|(own, parent)| {
        parent
            .capabilities
            .iter()
            .filter_map(|(name, inherited)| own.capabilities.get(name)?.members.of.zip(inherited.members.of))
    });
    let mut seen = HashSet::new();
    let amend = |(id, wanted): (TypeId, TypeId)| {
        let top = types.ancestry(id).take_while(|&own| !is_built_in(after, own)).last()?;

        let definition = Some(types.scope.definition(top))
            .filter(|_| types.can_derive(top, wanted) && is_built_in(after, wanted) && seen.insert(top))?;
        let (name, file) = (&definition.name, definition.name.span().file);
        let parent = types.scope.visible(file, definition.kind).swap_remove(&wanted)?;
        Some(Amendment {
            file,
            message: format!("`{name}` now derives from `{parent}`, which 2.0 requires of it where it is used"),
            changes: vec![(Path::of(&[definition.kind.keyname(), name, "derived_from"]), Value::Text(parent))],
            place: old_place(before, after, top)?,
        })
    };
    sources.chain(capabilities).filter(|&(id, wanted)| !types.is_a(id, wanted)).filter_map(amend).collect()
}

/// The profile's node types lack a few members of the normative ones. Those that are used are defined again: in the
/// node's type if that is the project's, and else in a new one.
fn members(before: Facts, after: Facts) -> Vec<Amendment> {
    let (types, topology) = (after.types, after.topology);
    let assigned = topology.nodes.values().flat_map(|node| {
        let given = node.template.assignments.properties.iter().chain(&node.template.assignments.attributes);
        given.filter_map(|(name, _)| Some((node.type_id?, name.clone())))
    });
    let hops = topology
        .sites
        .iter()
        .flat_map(|site| site.calls(types).into_iter().flat_map(|call| after.trail(&call, site.owner)));
    let read =
        hops.filter_map(|hop| if let Hop::Value(name, Station::Node(of)) = hop { Some((of, name)) } else { None });
    let mut lost: IndexMap<TypeId, IndexMap<Name, (Feature, &Arc<Property>)>> = IndexMap::default();
    for (of, name) in assigned.chain(read).filter(|(of, name)| types[*of].members.attribute(name).is_none()) {
        if let Some(found) = normative_member(before, after, of, &name) {
            lost.entry(of).or_default().insert(name, found);
        }
    }
    let names = before.types.scope.type_ids().filter(|&id| before.types.scope.is_language_type(id));
    let names: IndexMap<TypeId, String> = names.map(|id| (id, before.types.name(id).to_string())).collect();
    let amend = |(of, members): (TypeId, IndexMap<Name, (Feature, &Arc<Property>)>)| {
        let users = Vec::from_iter(topology.node_ids().filter(|&id| topology[id].type_id == Some(of)));
        let (mut name, mut file, mut changes) = (types.name(of).to_string(), types.name(of).span().file, Vec::new());
        let place = if is_built_in(after, of) {
            old_node(before, after, *users.first()?)?
        } else {
            old_place(before, after, of)?
        };
        if is_built_in(after, of) {
            (name, file) = (format!("{}.{name}", path::stem(&after.entry().path)), after.entry().id);
            changes.push((
                Path::of(&["node_types", &name, "derived_from"]),
                Value::text(topology[users[0]].template.type_name.as_ref()?),
            ));
            let retyped = |&id: &NodeId| {
                (service().then(&Path::of(&["node_templates", topology.name(id), "type"])), Value::text(&name))
            };
            changes.extend(users.iter().map(retyped));
        }
        for (member, (feature, property)) in &members {
            let mut definition = before.types.input_definition(&names, &property.schema);
            if *feature == Feature::Property {
                definition.put(&["required"], Value::literal(false));
            }
            changes.push((Path::of(&["node_types", &name, feature.keyname(), member]), definition));
        }
        let list = Vec::from_iter(members.keys().map(|own| format!("`{own}`"))).join(" or ");
        Some(Amendment {
            file,
            changes,
            place,
            message: format!("the 2.0 profile has no {list} here, so the node type `{name}` now defines that"),
        })
    };
    lost.into_iter().filter_map(amend).collect()
}

/// What a node type would have inherited under a name from the normative types.
fn normative_member<'a>(
    before: Facts<'a>,
    after: Facts,
    of: TypeId,
    name: &str,
) -> Option<(Feature, &'a Arc<Property>)> {
    let (scope, ancestor) = (&before.types.scope, after.types.ancestry(of).find(|&id| is_built_in(after, id))?);
    let is_predecessor =
        |&id: &TypeId| scope.successor(id).is_some_and(|own| own.span() == after.types.name(ancestor).span());
    scope.type_ids().filter(is_predecessor).find_map(|id| {
        let members = &before.types[id].members;
        members
            .properties
            .get(name)
            .map(|own| (Feature::Property, own))
            .or(members.attributes.get(name).map(|own| (Feature::Attribute, own)))
    })
}

fn old_node(before: Facts, after: Facts, node: NodeId) -> Option<Span> {
    Some(before.topology.name(before.topology.node_id(after.topology.name(node))?).span())
}

/// A value that only 2.0 requires comes from a new input.
fn values(before: Facts, after: Facts) -> Vec<Amendment> {
    let names = after.visible(TypeKind::Data);
    let mut taken: HashSet<String> = after.topology.inputs.keys().map(Name::to_string).collect();
    let amend = |(name, path, property): (&Name, Path, &Property)| {
        let wanted = property.name();
        let input = free_name([format!("{name}_{wanted}")], |own| taken.contains(own));
        taken.insert(input.clone());
        let old_trail = path.0[1..].iter().scan(before.entry().document().service_node(), |node, step| {
            *node = (*node)?.step(step);
            *node
        });
        Some(Amendment {
            file: after.entry().id,
            place: old_trail.last()?.span(),
            message: format!(
                "`{name}` needs a value for `{wanted}` in 2.0, which it now takes from the new input `{input}`"
            ),
            changes: vec![
                (path, Call::write("get_input", Value::text(&input), Version::V2_0)),
                (service().join("inputs").join(input.as_str()), after.types.input_definition(&names, &property.schema)),
            ],
        })
    };
    // What the 1.x file lacks too is a mistake of that file, unless it is of a capability that it leaves out.
    let old: HashSet<Vec<_>> = lacking(before).into_iter().map(|(_, path, _)| path.0[1..].to_vec()).collect();
    let is_new = |path: &Path| path.0.get(3) == Some(&"capabilities".into()) || !old.contains(&path.0[1..]);
    lacking(after).into_iter().filter(|(_, path, _)| is_new(path)).filter_map(amend).collect()
}

/// The required properties that have no value, each with its path and the name of the node or the value that has it.
fn lacking(facts: Facts<'_>) -> Vec<(&Name, Path, &Property)> {
    let (topology, mut found) = (facts.topology, Vec::new());
    for node in topology.node_ids().filter(|&id| !topology[id].template.is_selected()) {
        for (member, property) in Member::all(facts.type_of(node)) {
            if property.needs_value() && facts.written(node, &member).is_some_and(|(_, values)| values.is_empty()) {
                let path =
                    service().then(&Path::of(&["node_templates", topology.name(node)])).then(&Path::of(&member.keys()));
                found.push((topology.name(node), path, property));
            }
        }
    }
    let Some(written) = facts.entry().document().service_node() else { return found };
    for (site, name) in topology
        .sites
        .iter()
        .filter(|site| written.span().contains(site.value.span()))
        .filter_map(|site| Some((site, site.name.as_ref()?)))
    {
        within(facts, &site.value, &site.schema, &Path::default(), &mut |path, own| {
            found.extend(
                written.path_to(site.value.span()).map(|start| (name, service().then(&start).then(&path), own)),
            );
        });
    }
    found
}

fn within<'a>(
    facts: Facts<'a>,
    value: &Node,
    schema: &'a Schema,
    path: &Path,
    lacks: &mut dyn FnMut(Path, &'a Property),
) {
    let form = Some(facts.types.form(schema)).filter(|_| Call::of(value, facts.entry_version()).is_none());
    let Some(form) = form.filter(|form| !matches!(form, Form::Unknown)) else { return };
    if let (Form::Record(members), Some(_)) = (form, value.as_map()) {
        let absent = members.properties.values().filter(|own| own.needs_value() && value.get(own.name()).is_none());
        absent.for_each(|own| lacks(path.join(own.name().as_str()), own));
    }
    for (index, item) in value.items().iter().enumerate() {
        within(facts, item, form.entry(None), &path.join(index), lacks);
    }
    for (key, inner) in value.entries().iter().filter_map(|entry| Some((entry.key.text()?, &entry.value))) {
        within(facts, inner, form.entry(Some(key)), &path.join(key), lacks);
    }
}
