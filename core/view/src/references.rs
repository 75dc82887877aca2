//! What a field could read: the properties and attributes that exist and fit, with those that come too early marked.

use serde::{Deserialize, Serialize};
use tela_rewrite::edit::{Given, Holder, Place, Slot};
use tela_text::collections::IndexSet;
use tela_tosca::ast::{Call, TypeKind};
use tela_tosca::substitution::gives_from_the_start;
use tela_tosca::topology::{Clock, Feature, Member, NodeId, Owner, SemanticModel, Timing, Usage};
use tela_tosca::types::Schema;
use tela_yaml::{Node, Path, Step, Value};

use crate::value_form::owner_of;

const MOST_REFERENCES: usize = 2_000;

/// A property or an attribute on offer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reference {
    /// Its node and its name.
    pub label: String,
    /// What to send.
    pub given: Given,
    /// Whether it is an attribute.
    pub is_attribute: bool,
    /// Why it would be read too early, if it would.
    pub caveat: Option<String>,
}

/// The field's own node comes first, then what that is related to. Reads that are too early come last.
pub fn references(model: SemanticModel, slot: &Slot) -> Vec<Reference> {
    let place = if let Place::Operand(value, _) = &slot.0 {
        value
    } else {
        &slot.0
    };
    let Place::Value {
        holder,
        path,
        definition,
        ..
    } = place
    else {
        return Vec::new();
    };
    let Some(owner) = owner_of(model, holder) else {
        return Vec::new();
    };
    let (holder, path) = holder.flattened(path);
    let tree = definition
        .as_ref()
        .and_then(|yaml| tela_yaml::parse(model.entry().id, yaml).ok());
    let wanted = tree.map(|tree| schema(model, &tree.root)).unwrap_or_default();
    let keys: Vec<&str> = path
        .0
        .iter()
        .filter_map(|step| {
            if let Step::Key(key) = step {
                Some(key.as_str())
            } else {
                None
            }
        })
        .collect();
    let is_filter = keys
        .iter()
        .any(|key| ["node_filter", "substitution_filter"].contains(key));
    // In a filter, `SELF` is the candidate.
    let owner = if is_filter { Owner::Service } else { owner };
    let clock = model.clock(owner, usage(&keys));

    let own = model.node_of(owner);
    let targets = own
        .into_iter()
        .flat_map(|node| model.topology.relationships_of(node))
        .filter_map(|relationship| relationship.target.node());
    let nodes: IndexSet<NodeId> = own
        .into_iter()
        .chain(targets)
        .chain(model.topology.node_ids())
        .collect();
    let is_itself = |node: NodeId, member: &Member| {
        matches!(holder, Holder::Node(_)) && own == Some(node) && path.0.starts_with(&Path::of(&member.keys()).0)
    };
    let of_node = |node: NodeId| {
        let (mut found, late) = (Vec::new(), lateness(model, clock, node, is_filter));
        let Some(of) = model.type_of(node) else { return found };
        let capabilities = of
            .capabilities
            .values()
            .map(|capability| (Some(capability.name.as_str()), &capability.members));
        for (capability, members) in [(None, &of.members)].into_iter().chain(capabilities) {
            let attributes = members
                .attributes
                .values()
                .rev()
                .map(|attribute| (Feature::Attribute, attribute));
            for (feature, property) in attributes.chain(
                members
                    .properties
                    .values()
                    .map(|property| (Feature::Property, property)),
            ) {
                let (member, is_attribute) = (Member::of(capability, property.name()), feature == Feature::Attribute);
                let has_value = is_attribute
                    || model.topology[node].template.is_selected()
                    || model
                        .written(node, &member)
                        .is_some_and(|(_, values)| !values.is_empty());
                if has_value && !is_itself(node, &member) && model.types.is_assignable(&property.schema, &wanted) {
                    found.push(Reference {
                        label: format!("{} › {member}", model.topology.name(node)),
                        given: Given::Yaml(read(model, owner, node, feature, &member).to_string()),
                        is_attribute,
                        caveat: late.clone().filter(|_| {
                            is_attribute
                                && !model.is_known(node, &member)
                                && !gives_from_the_start(model, node, &member)
                        }),
                    });
                }
            }
        }
        found
    };
    let mut all: Vec<Reference> = nodes.into_iter().flat_map(of_node).take(MOST_REFERENCES).collect();
    all.sort_by_key(|reference| reference.caveat.is_some());
    all
}

/// The schema that the definition of an input stands for.
fn schema(model: SemanticModel, definition: &Node) -> Schema {
    let data_type = definition
        .get("type")
        .and_then(Node::name)
        .and_then(|name| model.types.lookup(&name, TypeKind::Data).found());
    Schema {
        data_type,
        entry: definition.get("entry_schema").map(|entry| schema(model, entry).into()),
        ..Schema::default()
    }
}

fn usage<'a>(keys: &[&'a str]) -> Usage<'a> {
    match *keys {
        ["interfaces", interface, "inputs", ..] => Usage::Input {
            interface,
            operation: None,
        },
        ["interfaces", interface, "operations" | "notifications", operation, ..]
        | ["interfaces", interface, operation, ..] => Usage::Input {
            interface,
            operation: Some(operation),
        },
        _ => Usage::Property,
    }
}

/// Why the attributes of a node would be read too early.
fn lateness(model: SemanticModel, clock: Option<Clock>, node: NodeId, is_filter: bool) -> Option<String> {
    if is_filter {
        return (!model.topology[node].template.is_selected()).then(|| "too early: nothing runs yet".to_owned());
    }
    match model.timing(clock?, node) {
        Timing::InTime => None,
        Timing::Race => Some("too early without a dependency".to_owned()),
        Timing::Never(chain) if chain.is_empty() => Some("too early: not created yet".to_owned()),
        Timing::Never(_) => Some("too early: it starts later".to_owned()),
    }
}

/// A node is read by its name, unless it is `SELF` or an end of the relationship, or the style rules ask for a path.
fn read(model: SemanticModel, owner: Owner, node: NodeId, feature: Feature, member: &Member) -> Value {
    let version = model.entry_version();
    let is_end = model.node_of(owner) == Some(node)
        || matches!(owner, Owner::Relationship(id) if model.topology.relationships[id.0].target.node() == Some(node));
    let start = (is_end || model.types.scope.project.is_strict)
        .then(|| model.path_from_self(owner, node))
        .flatten();
    let path = start
        .unwrap_or(vec![Value::text(model.topology.name(node))])
        .into_iter()
        .chain(member.steps(version));
    Call::write(feature.getter(), Value::list(path).in_flow(), version)
}
