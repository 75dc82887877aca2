//! Records the references from the rest of a service to some nodes. Deleting the nodes removes these references, so the
//! clipboard keeps this record in order to restore them when the nodes are pasted back.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tela_text::Span;
use tela_text::collections::IndexMap;
use tela_tosca::topology::{NodeId, Relationship, SemanticModel};
use tela_yaml::{ItemInsertion, Node, Path, Value};

use super::subject::NameKind;
use crate::edit::excerpts::{entry_excerpt, item_excerpt, named_entries, parse_excerpt};

/// The requirement assignments, memberships and substitution mappings that name some nodes, for
/// [`Edit::PasteBack`](crate::edit::Edit::PasteBack).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct IncomingReferences {
    pub(crate) requirements: Vec<IncomingRequirement>,
    pub(crate) memberships: Vec<Membership>,
    pub(crate) mappings: Vec<IncomingMapping>,
}

/// A requirement assignment of another node whose target is one of the nodes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct IncomingRequirement {
    /// The name of the node that has the assignment.
    pub source: String,
    /// The name of the requirement.
    pub name: String,
    pub target: String,
    pub excerpt: Excerpt,
}

/// One of the nodes as a member of a group or as a target of a policy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Membership {
    /// Whether `grouping` is the name of a group or of a policy.
    pub kind: NameKind,
    pub grouping: String,
    pub member: String,
    pub excerpt: Excerpt,
}

/// A substitution mapping that leads to some of the nodes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct IncomingMapping {
    /// The section of the substitution mappings that has it, such as `requirements`.
    pub keyname: String,
    /// The names of the nodes that it leads to.
    pub targets: Vec<String>,
    pub excerpt: Excerpt,
    /// How many mappings the same feature of the substituted type has. In 2.0 a requirement may have several.
    pub count: usize,
    /// The YAML that remains of the mapping without `targets`, if it also leads to other nodes.
    pub remainder: Option<String>,
}

/// The text of an item of a list or of an entry of a map, and the position that it had there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub index: usize,
    /// A list with only this item, or a map with only this entry.
    pub yaml: String,
}

impl IncomingReferences {
    /// The references to the nodes with these names. References among the nodes themselves are left out.
    pub fn of(model: SemanticModel, nodes: &[String]) -> Self {
        let nodes = node_ids(model, nodes);
        Self {
            requirements: requirements_on(model, &nodes),
            memberships: memberships_of(model, &nodes),
            mappings: mappings_to(model, &nodes),
        }
    }

    /// Only the memberships of the nodes with these names.
    pub(crate) fn memberships_only(model: SemanticModel, nodes: &[String]) -> Self {
        Self {
            memberships: memberships_of(model, &node_ids(model, nodes)),
            ..Self::default()
        }
    }
}

impl Excerpt {
    /// The excerpt of the item or the entry that contains a span. `collection` must be in the entry file.
    fn containing(model: SemanticModel, collection: &Node, span: Span) -> Option<Self> {
        let text = model.entry().source.text();
        if let Some(index) = collection.items().iter().position(|item| item.span().contains(span)) {
            let yaml = item_excerpt(text, collection, &collection.items()[index]);
            return Some(Self { index, yaml });
        }
        let entries = collection.entries();
        let index = entries.iter().position(|entry| entry.span().contains(span))?;
        let yaml = entry_excerpt(text, &entries[index]);
        Some(Self { index, yaml })
    }

    /// The insertion that puts this item back at its position in a list.
    pub fn insertion_into(&self, list: Path) -> ItemInsertion {
        ItemInsertion {
            list,
            index: self.index,
            yaml: self.yaml.clone(),
        }
    }
}

fn node_ids(model: SemanticModel, names: &[String]) -> HashSet<NodeId> {
    names.iter().filter_map(|name| model.topology.node_id(name)).collect()
}

fn requirements_on(model: SemanticModel, nodes: &HashSet<NodeId>) -> Vec<IncomingRequirement> {
    let topology = model.topology;
    let record = |relationship: &Relationship| {
        let target = relationship.target.node()?;
        if nodes.contains(&relationship.source) || !nodes.contains(&target) {
            return None;
        }
        // A node that comes from a parent service, or that copies its requirements, has none in this file to lose.
        let source = &topology[relationship.source].template;
        let list = source.body.get("requirements")?;
        if model.inherited_from(&source.name).is_some() || list.as_list().is_none() {
            return None;
        }
        Some(IncomingRequirement {
            source: source.name.to_string(),
            name: relationship.assignment.name.to_string(),
            target: topology.name(target).to_string(),
            excerpt: Excerpt::containing(model, list, relationship.assignment.item.span())?,
        })
    };
    topology.relationships.iter().filter_map(record).collect()
}

fn memberships_of(model: SemanticModel, nodes: &HashSet<NodeId>) -> Vec<Membership> {
    let is_among_nodes = |member: &&str| model.topology.node_id(member).is_some_and(|id| nodes.contains(&id));
    let mut memberships = Vec::new();
    for kind in [NameKind::Group, NameKind::Policy] {
        for grouping in kind.groupings(&model.topology.service) {
            let Some(list) = grouping.body.get(kind.members_keyname()) else {
                continue;
            };
            for (index, item) in list.items().iter().enumerate() {
                if let Some(member) = item.text().filter(is_among_nodes) {
                    let yaml = item_excerpt(model.entry().source.text(), list, item);
                    memberships.push(Membership {
                        kind,
                        grouping: grouping.name.to_string(),
                        member: member.to_owned(),
                        excerpt: Excerpt { index, yaml },
                    });
                }
            }
        }
    }
    memberships
}

/// One target of a substitution mapping.
struct MappingTarget {
    node: NodeId,
    /// The text that is removed when the node is deleted.
    span: Span,
}

fn mappings_to(model: SemanticModel, nodes: &HashSet<NodeId>) -> Vec<IncomingMapping> {
    // A mapping is identified by its section and its position there. In 2.0 it may have several targets.
    let mut targets_by_mapping: IndexMap<(&str, usize), Vec<MappingTarget>> = IndexMap::default();
    for mapping_entry in model.topology.mapping_entries() {
        if let Some((node, _)) = mapping_entry.node_and_member()
            && nodes.contains(&node)
        {
            let targets = targets_by_mapping
                .entry((mapping_entry.feature.keyname(), mapping_entry.mapping_index))
                .or_default();
            targets.push(MappingTarget {
                node,
                span: mapping_entry.removable_span,
            });
        }
    }
    targets_by_mapping
        .into_iter()
        .filter_map(|((keyname, _), targets)| record_mapping(model, keyname, &targets))
        .collect()
}

fn record_mapping(model: SemanticModel, keyname: &str, targets: &[MappingTarget]) -> Option<IncomingMapping> {
    let service = model.entry().document().service_node()?;
    let section = service.get("substitution_mappings")?.get(keyname)?;
    let excerpt = Excerpt::containing(model, section, targets.first()?.span)?;

    let mapping = section.child(&excerpt.index.into())?;
    let is_target = |node: &Node| targets.iter().any(|target| target.span == node.span());
    let remainder = Value::with_replacements_and_removals(mapping, &|node| is_target(node).then_some(None));

    let names = targets
        .iter()
        .map(|target| model.topology.name(target.node).to_string());
    Some(IncomingMapping {
        keyname: keyname.to_owned(),
        targets: names.collect(),
        count: count_mappings_like(section, &parse_excerpt(&excerpt.yaml).ok()?),
        remainder: remainder.map(|remainder| remainder.to_string()),
        excerpt,
    })
}

/// Counts the mappings in a section that map the same feature of the substituted type as the mapping in an excerpt.
pub(crate) fn count_mappings_like(section: &Node, excerpt: &Node) -> usize {
    let key = named_entries(excerpt).next().map(|entry| Value::of(&entry.key));
    named_entries(section)
        .filter(|entry| Some(Value::of(&entry.key)) == key)
        .count()
}
