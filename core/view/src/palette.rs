//! Describes the node types that the palette offers.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tela_diagram::NodeFamily;
use tela_tosca::ast::TypeKind;
use tela_tosca::compose;
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;

use crate::graph::TypeStyle;
use crate::type_labels::{short_name, type_description, type_origin};

/// A node type that the entry file can use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PaletteEntry {
    /// The name to write in the entry file.
    pub name: String,
    /// The name without its namespace and qualifiers, unless an earlier entry has that label.
    pub label: String,
    /// The profile or the file that defines the type.
    pub origin: String,
    /// The description of the type, or else that of its nearest ancestor.
    pub description: String,
    /// The broad kind of node, such as a database or a network.
    pub family: NodeFamily,
    /// The path of the type's picture, if the project has one.
    pub icon: Option<String>,
}

/// The entries of the palette. The entry file's own types come first.
///
/// An empty service is also offered the types for Docker Compose. Adding one of them imports their profile.
pub fn node_types(model: SemanticModel) -> Vec<PaletteEntry> {
    let mut entries = visible_node_types(model);
    if model.can_start_compose_design()
        && let Some(with_profile) = compose::load(&compose::empty_file().to_yaml())
    {
        entries.extend(visible_node_types(with_profile.model()));
    }
    entries
}

fn visible_node_types(model: SemanticModel) -> Vec<PaletteEntry> {
    let types = model.types;
    let mut used_labels = HashSet::new();
    let mut entries = Vec::new();
    for (id, name) in offered_node_types(model) {
        let is_first_with_short_name = used_labels.insert(short_name(&name).to_owned());
        let label = if is_first_with_short_name {
            short_name(&name)
        } else {
            name.trim_start_matches("tosca.nodes.")
        };
        let style = TypeStyle::of(types, Some(id));
        entries.push(PaletteEntry {
            label: label.to_owned(),
            name,
            origin: type_origin(types, id).to_owned(),
            description: type_description(types, id),
            family: style.family,
            icon: style.image,
        });
    }
    entries
}

/// The node types that a new node may have, each with its name in the entry file.
///
/// Most tools lack the non-normative types, so such a type is offered only if the service already uses it.
pub(crate) fn offered_node_types(model: SemanticModel) -> impl Iterator<Item = (TypeId, String)> {
    let is_used = move |id: TypeId| model.topology.nodes.values().any(|node| node.type_id == Some(id));
    let visible = model.visible_types(TypeKind::Node).into_iter();
    visible.filter(move |&(id, _)| !model.types.scope.is_non_normative_type(id) || is_used(id))
}
