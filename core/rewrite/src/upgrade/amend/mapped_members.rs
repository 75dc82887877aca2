//! Defines the members that substitution mappings use although no type defines them.
//!
//! In Alien4Cloud, the mappings imply a type that derives from their `node_type`. That type has each capability and
//! requirement that is mapped, and a property for each input of the service. In 2.0 all of these must be defined.

use std::cell::LazyCell;
use std::collections::HashSet;

use tela_text::collections::IndexMap;
use tela_text::path;
use tela_tosca::ast::TypeKind;
use tela_tosca::dialect::Quirk;
use tela_tosca::grammar::Version;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, MappingEntry};
use tela_yaml::{Name, Path, Value};

use super::amendment::{Amendment, DataEdit, END_OF_LIST, requirement_path};
use crate::upgrade::service_pair::ServicePair;

/// Writes out the derived type that the mappings imply, if it needs more capabilities or requirements, and if a node of
/// the service would inherit these were they added to the `node_type` itself.
pub(super) fn derive_substituted_type(pair: ServicePair) -> Vec<Amendment> {
    derived_type_amendment(pair).into_iter().collect()
}

fn derived_type_amendment(pair: ServicePair) -> Option<Amendment> {
    let model = pair.after;
    let id = substituted_type(pair)?;
    let mut node_types = model.topology.nodes.values().filter_map(|node| node.type_id);
    let is_inherited = node_types.any(|node_type| model.types.is_a(node_type, id));
    if !mappings_imply_type(pair) || !is_inherited || define_outer_capabilities_and_requirements(pair).is_empty() {
        return None;
    }

    let parent = model
        .topology
        .service
        .substitution_mappings
        .as_ref()?
        .node_type
        .as_ref()?;
    let old_mappings = pair.before.topology.service.substitution_mappings.as_ref()?;
    let name = format!("{parent}.{}", path::stem(&model.entry().path)).replace(':', ".");
    Some(Amendment {
        file: model.entry().id,
        edits: vec![
            DataEdit::Set(Path::of(&["node_types", &name, "derived_from"]), Value::text(parent)),
            DataEdit::Set(pair.path_to(parent.span())?, Value::text(&name)),
        ],
        old_span: old_mappings.node_type.as_ref().map(Name::span),
        message: format!("the service now implements `{name}`, the derived type that its mappings implied"),
    })
}

/// Defines each requirement that a mapping leads to and that the type of the inner node lacks. Like `dependency`, the
/// new requirement can be fulfilled by any node.
pub(super) fn define_inner_requirements(pair: ServicePair) -> Vec<Amendment> {
    let (types, topology) = (pair.after.types, pair.after.topology);
    let mut defined = HashSet::new();
    let mut amendments = Vec::new();
    for mapping_entry in topology
        .mapping_entries()
        .iter()
        .filter(|mapping_entry| mapping_entry.feature == Feature::Requirement)
    {
        let Some((node, Some(name))) = mapping_entry.node_and_member() else {
            continue;
        };
        let Some(id) = topology[node].type_id else { continue };
        if !types[id].members.is_complete || types[id].requirements.contains_key(name) {
            continue;
        }

        let type_names = LazyCell::new(|| names_visible_from(pair, id, TypeKind::Capability));
        if let Some(dependency) = types[id].requirements.get("dependency")
            && let Some(capability_type) = dependency.capability.type_id()
            && let Some(capability) = types.nearest_visible_name(&type_names, capability_type)
            && defined.insert((id, name.to_string()))
        {
            amendments.push(define_requirement(pair, id, name, capability));
        }
    }
    amendments
}

/// Defines each mapped capability and requirement that the substituted type lacks, like the one that it is mapped to.
pub(super) fn define_outer_capabilities_and_requirements(pair: ServicePair) -> Vec<Amendment> {
    let model = pair.after;
    let Some(id) = substituted_type(pair) else {
        return Vec::new();
    };
    let type_names = LazyCell::new(|| names_visible_from(pair, id, TypeKind::Capability));
    let define = |mapping_entry: &MappingEntry| {
        let name = mapping_entry.key.first()?;
        let (node, inner_name) = mapping_entry.node_and_member()?;
        if mapping_entry.feature.is_defined_in(&model.types[id], name) {
            return None;
        }
        let inner_type = model.type_of(node)?;
        match mapping_entry.feature {
            Feature::Capability => {
                let capability_type = inner_type.capabilities.get(inner_name?)?.members.type_id?;
                let type_name = model.types.nearest_visible_name(&type_names, capability_type)?;
                Some(pair.define_member(id, Path::of(&["capabilities", name]), Value::text(type_name), name))
            }
            Feature::Requirement => {
                let capability_type = inner_type.requirements.get(inner_name?)?.capability.type_id()?;
                Some(define_requirement(
                    pair,
                    id,
                    name,
                    model.types.nearest_visible_name(&type_names, capability_type)?,
                ))
            }
            _ => None,
        }
    };
    model.topology.mapping_entries().iter().filter_map(define).collect()
}

/// Maps each unmapped input to the property of its name. If the substituted type has no such property, this round
/// defines it, and the next one maps it.
pub(super) fn map_inputs_to_properties(pair: ServicePair) -> Vec<Amendment> {
    let model = pair.after;
    let Some(id) = substituted_type(pair).filter(|_| mappings_imply_type(pair)) else {
        return Vec::new();
    };
    let type_names = LazyCell::new(|| names_visible_from(pair, id, TypeKind::Data));

    let mut amendments = Vec::new();
    for input in model.unmapped_required_inputs() {
        let name = input.name();
        if model.types[id].members.attribute(name).is_none() {
            let mut definition = model.types.input_definition(&type_names, &input.schema);
            definition.set_at_keys(&["required"], Value::literal(false));
            amendments.push(pair.define_member(id, Path::of(&["properties", name]), definition, name));
        } else {
            let path = Path::of(&[
                Version::V2_0.service_keyname(),
                "substitution_mappings",
                "properties",
                name,
            ]);
            amendments.push(Amendment {
                file: model.entry().id,
                edits: vec![DataEdit::Set(path, Value::text(name))],
                old_span: pair.old_span_of_input(name),
                message: format!("the input `{name}` is now mapped to the property of that name"),
            });
        }
    }
    amendments
}

/// The `node_type` of the upgraded service's substitution mappings.
fn substituted_type(pair: ServicePair) -> Option<TypeId> {
    pair.after.topology.mapping_table.as_ref()?.node_type
}

fn mappings_imply_type(pair: ServicePair) -> bool {
    pair.before.entry().document().dialect.has(Quirk::SubstitutionDerives)
}

/// The names that the file of the type `id` has for the types of one kind.
fn names_visible_from(pair: ServicePair, id: TypeId, kind: TypeKind) -> IndexMap<TypeId, String> {
    let types = pair.after.types;
    types.scope.visible_types(types.name(id).span().file, kind)
}

fn define_requirement(pair: ServicePair, id: TypeId, name: &str, capability_type: &str) -> Amendment {
    let definition = Value::map([("capability", Value::text(capability_type))]).in_flow();
    pair.define_member(id, requirement_path(END_OF_LIST, name), definition, name)
}
