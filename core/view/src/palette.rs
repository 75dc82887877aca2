//! The node types on offer, and the nodes and types at which a line may end.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use tela_diagram::{Family, Origin, Side};
use tela_rewrite::edit::Matcher;
use tela_text::path;
use tela_tosca::ast::TypeKind;
use tela_tosca::dialect::Habit;
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Types;
use tela_yaml::Name;

/// The first family with a word that is in a type's name has the type.
const FAMILY_WORDS: [(Family, &[&str]); 7] = [
    (Family::Database, &["database", "dbms", "sql", "redis", "mongo"]),
    (
        Family::Storage,
        &["storage", "volume", "disk", "bucket", "configmap", "secret"],
    ),
    (Family::Application, &["application", "microservice", "vnf", "app"]),
    (Family::Software, &["software", "webserver", "runtime"]),
    (
        Family::Network,
        &[
            "network", "port", "balancer", "link", "subnet", "router", "ingress", "gateway",
        ],
    ),
    (
        Family::Container,
        &["container", "pod", "docker", "deployment", "cluster"],
    ),
    (
        Family::Compute,
        &["compute", "server", "machine", "vdu", "host", "platform"],
    ),
];

/// The family of a node type, from its name or else from the name of its nearest ancestor that tells one.
pub(crate) fn family_of(types: &Types, id: Option<TypeId>) -> Family {
    let of_name = |id: TypeId| {
        let name = types.name(id).rsplit('.').next()?.to_lowercase();
        FAMILY_WORDS
            .iter()
            .find(|(_, words)| words.iter().any(|word| name.contains(word)))
            .map(|&(family, _)| family)
    };
    id.and_then(|id| types.ancestry(id).find_map(of_name))
        .unwrap_or(Family::Other)
}

/// A node type that the entry file can use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeType {
    /// The name to write in the entry file.
    pub name: String,
    /// The name without its namespace and qualifiers.
    pub label: String,
    /// The profile or the file that defines it.
    pub origin: String,
    /// Its own description, or else the nearest ancestor's.
    pub description: String,
    /// What it is for.
    pub family: Family,
    /// The path of its picture, if the project has one.
    pub icon: Option<String>,
}

/// The ports at which a line may end, or why it may not. Where a type is unknown, it may end at no port.
pub type Verdict = Result<Vec<String>, String>;

/// Where a line may end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Targets {
    /// For each node, by name.
    pub nodes: BTreeMap<String, Verdict>,
    /// The node types of which a new node would fit, by the name to write.
    pub node_types: Vec<String>,
    /// The requirements of the substituted type that the line's own requirement may be mapped from.
    pub outer_requirements: Vec<String>,
}

/// `simple:Storage.BlockStorage` is `BlockStorage`. A word that says little alone keeps the one before it.
pub(super) fn label(name: &str) -> &str {
    let local = name.rsplit(':').next().unwrap_or(name);
    let mut starts = local.rmatch_indices('.').map(|(at, _)| at + 1).chain([0]);
    let last = starts.next().unwrap_or_default();
    let says_little = ["Application", "Runtime", "Compute", "Storage", "Root"].contains(&&local[last..]);
    &local[starts
        .next()
        .filter(|&start| says_little && local[start..].starts_with(char::is_uppercase))
        .unwrap_or(last)..]
}

pub(super) fn description(types: &Types, id: TypeId) -> String {
    let says_something = |&ancestor: &TypeId| ancestor == id || label(types.name(ancestor)) != "Root";
    types
        .ancestry(id)
        .filter(says_something)
        .find_map(|id| types.scope.definition(id).description.as_ref())
        .map_or("", |text| text.trim())
        .to_owned()
}

/// The profile, the namespace, the archive or the file that defines a type.
pub(super) fn origin(types: &Types, id: TypeId) -> &str {
    let file = types.scope.file(types.name(id).span().file);
    let document = file.document();
    match (&document.profile, &document.archive) {
        (Some(profile), _) => profile,
        _ if types.scope.is_normative_type(id) => "Normative types",
        _ if file.is_builtin() => "Non-normative types",
        // Each type has a file of its own there, and each archive calls its file the same.
        _ if document.dialect.has(Habit::OneNamespace) => types
            .name(id)
            .rsplit_once('.')
            .map_or(&file.path, |(namespace, _)| namespace),
        (_, Some(archive)) if document.dialect.has(Habit::ImportsByArchiveName) => &archive.name,
        _ => &file.path,
    }
}

/// A type's picture is named in its metadata, or lies where its dialect keeps it.
fn icon(types: &Types, id: TypeId) -> Option<String> {
    let (scope, definition) = (&types.scope, types.scope.definition(id));
    let file = scope.file(definition.name.span().file);
    let named = ["metadata", "tags"]
        .into_iter()
        .find_map(|keyname| definition.body.get(keyname)?.get("icon")?.text());
    let (namespace, name) = definition.name.rsplit_once('.').unwrap_or(("", &definition.name));
    let usual = file
        .document()
        .dialect
        .icons
        .iter()
        .map(|place| place.replace("{namespace}", namespace).replace("{name}", name));
    let places = named.map(str::to_owned).into_iter().chain(usual);
    places
        .map(|place| path::join(path::folder(&file.path), &place))
        .find(|place| scope.project.has(place))
}

/// Most tools lack the non-normative types, so one is offered only to a service that already relies on it.
fn offered(model: SemanticModel) -> impl Iterator<Item = (TypeId, String)> {
    let is_used = move |id: TypeId| model.topology.nodes.values().any(|node| node.type_id == Some(id));
    let is_offered = move |id: TypeId| !model.types.scope.is_non_normative_type(id) || is_used(id);
    model
        .visible(TypeKind::Node)
        .into_iter()
        .filter(move |&(id, _)| is_offered(id))
}

pub fn node_types(model: SemanticModel) -> Vec<NodeType> {
    let types = model.types;
    let describe = |(id, name): (TypeId, String)| NodeType {
        label: label(&name).to_owned(),
        name,
        origin: origin(types, id).to_owned(),
        description: description(types, id),
        family: crate::palette::family_of(types, Some(id)),
        icon: icon(types, id),
    };
    let mut all: Vec<NodeType> = offered(model).map(describe).collect();
    let mut seen = HashSet::new();
    for node_type in &mut all {
        if !seen.insert(node_type.label.clone()) {
            node_type.label = node_type.name.trim_start_matches("tosca.nodes.").to_owned();
        }
    }
    all
}

pub fn targets(model: SemanticModel, origin: &Origin) -> Targets {
    let Some(matcher) = Matcher::new(model, origin) else {
        return Targets::default();
    };
    let topology = model.topology;
    let verdict = |ports: Vec<&Name>| ports.into_iter().map(Name::to_string).collect();
    let fitting = offered(model).filter(|&(id, _)| matcher.node_type(Some(id)).is_ok());
    let is_mappable = |outer: &&Name| {
        let Origin::Requirement { node, name } = origin else {
            return false;
        };
        let outer = Matcher::new(model, &Origin::Boundary(Side::Requirement, outer.to_string()));
        let ports = outer
            .zip(topology.node_id(node))
            .and_then(|(outer, id)| outer.node(id).ok());
        ports.is_some_and(|ports| ports.iter().any(|port| port.as_str() == name))
    };
    Targets {
        nodes: topology
            .node_ids()
            .map(|id| (topology.name(id).to_string(), matcher.node(id).map(verdict)))
            .collect(),
        node_types: fitting.map(|(_, name)| name).collect(),
        outer_requirements: verdict(
            model
                .substituted()
                .iter()
                .flat_map(|outer| outer.requirements.keys())
                .filter(is_mappable)
                .collect(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::label;

    #[test]
    fn labels_are_short_but_tell_types_apart() {
        assert_eq!(label("tosca.nodes.Compute"), "Compute");
        assert_eq!(label("tosca.nodes.Abstract.Compute"), "Abstract.Compute");
        assert_eq!(label("simple:Storage.BlockStorage"), "BlockStorage");
        assert_eq!(label("Container.Application"), "Container.Application");
    }
}
