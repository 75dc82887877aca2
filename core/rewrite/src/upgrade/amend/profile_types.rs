//! Adapts the project's types where the 2.0 profile asks for more, or defines less, than the normative types did.

use std::collections::HashSet;

use tela_text::collections::{IndexMap, IndexSet};
use tela_text::path;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, NodeId, PropertyHolder, SemanticModel, TracedStep};
use tela_tosca::types::{Property, Types};
use tela_yaml::{Name, Path, Value};

use super::amendment::{Amendment, DataEdit};
use crate::upgrade::service_pair::ServicePair;

/// Gives a type the built-in ancestor that 2.0 requires where it is used, if it loses nothing that it inherits now.
///
/// Tools for 1.x let any node be hosted on a machine, and let any capability replace an inherited one. So a hosted type
/// with `derived_from: simple:Root` gets `derived_from: simple:SoftwareComponent`.
pub(super) fn derive_from_required_parents(pair: ServicePair) -> Vec<Amendment> {
    let types = pair.after.types;
    let mut amended = HashSet::new();
    let mut amendments = Vec::new();
    for (id, required) in required_ancestors(pair) {
        if types.is_a(id, required) || !pair.is_built_in(required) {
            continue;
        }
        let project_ancestors = types.ancestry(id).take_while(|&ancestor| !pair.is_built_in(ancestor));
        let Some(topmost) = project_ancestors.last() else {
            continue;
        };
        if !types.can_change_parent(topmost, required) || !amended.insert(topmost) {
            continue;
        }

        let definition = types.scope.definition(topmost);
        let name = &definition.name;
        if let Some(parent) = types
            .scope
            .visible_types(name.span().file, definition.kind)
            .swap_remove(&required)
        {
            let message = format!("`{name}` now derives from `{parent}`, which 2.0 requires of it where it is used");
            let edit = DataEdit::Set(pair.path_of_type(topmost).join("derived_from"), Value::Text(parent));
            amendments.push(pair.amend_type(topmost, vec![edit], message));
        }
    }
    amendments
}

/// Pairs of a type and a type that it has to derive from.
fn required_ancestors(pair: ServicePair) -> Vec<(TypeId, TypeId)> {
    let (types, topology) = (pair.after.types, pair.after.topology);
    let mut required = Vec::new();
    // The source of a relationship must be of a type that the target accepts.
    for relationship in &topology.relationships {
        if let Some(request) = topology.target_criteria(relationship)
            && let Some(target_type) = topology.target_type(relationship.target)
        {
            required.extend(
                request
                    .source_type
                    .zip(types.required_source_type(request, target_type)),
            );
        }
    }
    // The type of a refined capability must derive from the inherited one.
    for id in pair.unsettled_types() {
        let Some(parent) = types[id].derivation.parent() else {
            continue;
        };
        for (name, inherited) in &types[parent].capabilities {
            if let Some(refined) = types[id].capabilities.get(name) {
                required.extend(refined.members.type_id.zip(inherited.members.type_id));
            }
        }
    }
    required
}

/// A property or an attribute that a normative type has and its successor lacks, such as `tosca_name`.
struct DroppedMember<'a> {
    feature: Feature,
    /// Its definition in the old service.
    definition: &'a Property,
}

/// Defines again the dropped members that the service uses: in the node's type if the project defines that, and else in
/// a new derived type.
pub(super) fn define_dropped_members(pair: ServicePair) -> Vec<Amendment> {
    let mut dropped_by_type: IndexMap<TypeId, IndexMap<Name, DroppedMember>> = IndexMap::default();
    for (node_type, name) in used_node_members(pair.after) {
        if pair.after.types[node_type].members.attribute(&name).is_none()
            && let Some(member) = find_dropped_member(pair, node_type, &name)
        {
            dropped_by_type.entry(node_type).or_default().insert(name, member);
        }
    }
    dropped_by_type
        .iter()
        .filter_map(|(&node_type, members)| define_members(pair, node_type, members))
        .collect()
}

/// The name of each property and attribute of a node that the service assigns or reads, with the type of that node.
fn used_node_members(model: SemanticModel) -> Vec<(TypeId, Name)> {
    let (types, topology) = (model.types, model.topology);
    let mut used = Vec::new();
    for node in topology.nodes.values() {
        let Some(node_type) = node.type_id else { continue };
        let assignments = &node.template.assignments;
        let assigned = assignments.properties.iter().chain(&assignments.attributes);
        used.extend(assigned.map(|(name, _)| (node_type, name.clone())));
    }

    let mut read_through_host = Vec::new();
    for site in &topology.sites {
        for call in site.calls(types) {
            for traced_step in model.trace_call(&call, site.owner) {
                if let TracedStep::Value(name, PropertyHolder::Node(node_type)) = traced_step {
                    used.push((node_type, name));
                }
            }
            if call.head().is_some_and(|start| start.as_str() == "HOST") {
                read_through_host.extend(call.arguments.get(1).and_then(|member| member.name()));
            }
        }
    }

    // A type that is still 1.x may read any host through `HOST`.
    let host_types: IndexSet<TypeId> = topology
        .relationships
        .iter()
        .filter(|relationship| relationship.members.type_id.is_some_and(|id| types.is_hosting(id)))
        .filter_map(|relationship| topology.target_type(relationship.target))
        .collect();
    for name in read_through_host {
        used.extend(host_types.iter().map(|&host_type| (host_type, name.clone())));
    }
    used
}

/// The member `name` that a node type would have inherited from the normative types.
fn find_dropped_member<'a>(pair: ServicePair<'a>, node_type: TypeId, name: &str) -> Option<DroppedMember<'a>> {
    let ServicePair { before, after, .. } = pair;
    let built_in_ancestor = after.types.ancestry(node_type).find(|&id| pair.is_built_in(id))?;
    let ancestor_span = after.types.name(built_in_ancestor).span();

    let old_scope = &before.types.scope;
    let is_predecessor = |&id: &TypeId| old_scope.successor(id).is_some_and(|name| name.span() == ancestor_span);
    for id in old_scope.type_ids().filter(is_predecessor) {
        let members = &before.types[id].members;
        if let Some(definition) = members.properties.get(name) {
            return Some(DroppedMember {
                feature: Feature::Property,
                definition,
            });
        }
        if let Some(definition) = members.attributes.get(name) {
            return Some(DroppedMember {
                feature: Feature::Attribute,
                definition,
            });
        }
    }
    None
}

/// Adds the definitions of `members` to a node type. If that is built in, they go into a new type that derives from it,
/// and all its nodes get the new type.
fn define_members(pair: ServicePair, node_type: TypeId, members: &IndexMap<Name, DroppedMember>) -> Option<Amendment> {
    let (types, topology) = (pair.after.types, pair.after.topology);
    if !pair.is_built_in(node_type) {
        let type_name = types.name(node_type);
        let edits = member_definitions(pair.before.types, type_name, members);
        return Some(pair.amend_type(node_type, edits, describe_new_members(type_name, members)));
    }

    let nodes: Vec<NodeId> = topology
        .node_ids()
        .filter(|&id| topology[id].type_id == Some(node_type))
        .collect();
    let &first_node = nodes.first()?;
    let parent_name = topology[first_node].template.type_name.as_ref()?;
    let type_name = format!("{}.{}", path::stem(&pair.after.entry().path), types.name(node_type));

    let mut edits = vec![DataEdit::Set(
        Path::of(&["node_types", &type_name, "derived_from"]),
        Value::text(parent_name),
    )];
    for node in nodes {
        edits.push(DataEdit::Set(
            pair.path_of_node(node).join("type"),
            Value::text(&type_name),
        ));
    }
    edits.extend(member_definitions(pair.before.types, &type_name, members));
    Some(Amendment {
        file: pair.after.entry().id,
        edits,
        old_span: pair.old_span_of_node(first_node),
        message: describe_new_members(&type_name, members),
    })
}

/// The edits that define `members` in the node type `type_name`, with the schemas that they had among `old_types`.
fn member_definitions(old_types: &Types, type_name: &str, members: &IndexMap<Name, DroppedMember>) -> Vec<DataEdit> {
    let language_types: IndexMap<TypeId, String> = old_types
        .scope
        .type_ids()
        .filter(|&id| old_types.scope.is_primitive_type(id))
        .map(|id| (id, old_types.name(id).to_string()))
        .collect();

    let mut edits = Vec::new();
    for (name, member) in members {
        let mut definition = old_types.input_definition(&language_types, &member.definition.schema);
        if member.feature == Feature::Property {
            definition.set_at_keys(&["required"], Value::literal(false));
        }
        edits.push(DataEdit::Set(
            Path::of(&["node_types", type_name, member.feature.keyname(), name]),
            definition,
        ));
    }
    edits
}

fn describe_new_members(type_name: &str, members: &IndexMap<Name, DroppedMember>) -> String {
    let quoted_names: Vec<String> = members.keys().map(|name| format!("`{name}`")).collect();
    let list = quoted_names.join(" or ");
    format!("the 2.0 profile has no {list} here, so the node type `{type_name}` now defines that")
}
