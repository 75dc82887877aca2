//! The substitution mappings of a service: what each member of the substituted node type is mapped to inside it.

use tela_text::Span;
use tela_yaml::{Name, Node};

use super::{Feature, NodeId, Topology};
use crate::project::TypeId;

/// The `substitution_mappings` of a service, with their names resolved.
#[derive(Debug)]
pub struct MappingTable {
    /// The node type that the service implements, if that is known.
    pub node_type: Option<TypeId>,
    /// The mappings of properties, attributes, capabilities and requirements, in that order.
    pub entries: Vec<MappingEntry>,
}

/// A mapping with one destination, such as `endpoint: [web, http]` under `capabilities`.
///
/// A mapping with several destinations gives one entry for each.
#[derive(Debug)]
pub struct MappingEntry {
    /// The kind of member that is mapped.
    pub feature: Feature,
    /// The key of the mapping, which names a member of the substituted type. In 2.0 it may have several words, as in
    /// `[CAPABILITY, host, num_cpus]` or `[database, UNBOUNDED]`.
    pub key: Vec<Name>,
    /// What the member is mapped to.
    pub destination: MappingDestination,
    /// The YAML to delete in order to remove this entry.
    pub removable_span: Span,
    /// The destination as it is written.
    pub destination_yaml: Node,
    /// The position of the mapping among those of its kind. The entries of one mapping all have the same position.
    pub mapping_index: usize,
}

/// What a member of the substituted type is mapped to.
#[derive(Clone, Debug)]
pub enum MappingDestination {
    /// The input that a property is passed to, or the output that gives an attribute.
    Parameter(Name),
    /// A node, which is `None` if it is not defined, and the path to one of its members. The path is empty where a
    /// requirement is mapped to a selectable node.
    Node(Option<NodeId>, Vec<Name>),
    /// A value that is written in the mapping. In 1.x, the service then implements only nodes that have this value.
    Constant,
    /// Something that the grammar does not allow.
    Malformed,
}

/// How many of the substituted node's relationships a requirement mapping takes (2.0 section 15.5).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MappedCount {
    /// The key has no count. The mapping takes all of them if it is the requirement's only mapping, and otherwise one.
    Unstated,
    /// The key has this number, as in `[database, 2]`.
    Count(u64),
    /// The key has `UNBOUNDED`, so the mapping takes all that the other mappings leave.
    Unbounded,
    /// The key has something that is not a count.
    Malformed,
}

impl MappingEntry {
    /// Whether this entry maps the capability or the requirement with a name.
    pub fn maps(&self, feature: Feature, name: &str) -> bool {
        self.feature == feature && self.key.first().is_some_and(|first| first.as_str() == name)
    }

    /// The node that this entry maps to, with the name of its capability or requirement. There is no name where a
    /// requirement is mapped to a selectable node.
    pub fn node_and_member(&self) -> Option<(NodeId, Option<&Name>)> {
        match &self.destination {
            MappingDestination::Node(Some(node), path) => Some((*node, path.first())),
            _ => None,
        }
    }

    /// The count in the key of a requirement mapping.
    pub fn mapped_count(&self) -> MappedCount {
        match self.key.as_slice() {
            [] | [_] => MappedCount::Unstated,
            [_, count] if count.as_str() == "UNBOUNDED" => MappedCount::Unbounded,
            [_, count] => count.parse().map_or(MappedCount::Malformed, MappedCount::Count),
            _ => MappedCount::Malformed,
        }
    }

    /// Where to report a problem with the mapping as a whole.
    pub fn span(&self) -> Span {
        self.key.first().map_or(self.removable_span, Name::span)
    }
}

impl Topology {
    /// The node type that the service implements, if it has substitution mappings and the type is known.
    pub fn substituted_type_id(&self) -> Option<TypeId> {
        self.mapping_table.as_ref()?.node_type
    }

    /// The entries of the substitution mappings. The list is empty if the service has none.
    pub fn mapping_entries(&self) -> &[MappingEntry] {
        self.mapping_table.as_ref().map_or(&[], |table| &table.entries)
    }

    /// The entries of the substitution mappings for one kind of member.
    pub fn mappings_of(&self, feature: Feature) -> impl Iterator<Item = &MappingEntry> {
        self.mapping_entries()
            .iter()
            .filter(move |entry| entry.feature == feature)
    }

    /// Whether a requirement of the substituted type is mapped to this requirement of this node.
    pub fn is_requirement_mapped(&self, node: NodeId, requirement: &str) -> bool {
        self.mappings_of(Feature::Requirement)
            .filter_map(MappingEntry::node_and_member)
            .any(|(inner_node, name)| inner_node == node && name.is_some_and(|name| name.as_str() == requirement))
    }
}
