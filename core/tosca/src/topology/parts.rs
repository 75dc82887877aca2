//! Divides a service into parts that can be checked one at a time: each node template, and the rest.

use tela_yaml::{Name, Node};

use super::{Entity, NodeId, Owner, Relationship, SemanticModel, Topology, ValueSite};
use crate::types::{Reference, ReferenceIndex};

/// A node template with its requirement assignments, or else all of a service and its types that is in no node template.
///
/// Each list is a slice of the one that the [`Topology`] or the [`ReferenceIndex`] has for the whole service.
#[derive(Clone, Copy)]
pub struct ServicePart<'a> {
    /// The node template. It is `None` for the rest of the service.
    pub node: Option<NodeId>,
    /// See [`Topology::relationships`].
    pub relationships: &'a [Relationship],
    /// See [`Topology::entities`].
    pub entities: &'a [Entity],
    /// See [`Topology::sites`].
    pub sites: &'a [ValueSite],
    /// See [`Topology::output_mappings`].
    pub output_mappings: &'a [(Node, Owner)],
    /// See [`Topology::repositories`].
    pub repositories: &'a [Name],
    /// See [`Topology::artifact_files`].
    pub artifact_files: &'a [Name],
    /// Those of the [references](ReferenceIndex::references) that are outside the definitions of types.
    pub references: &'a [Reference],
    /// The others. A node template has none.
    pub references_in_types: &'a [Reference],
}

/// A position in each of the lists of a service, at which one part ends and the next starts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PartBoundary {
    relationships: usize,
    entities: usize,
    pub sites: usize,
    output_mappings: usize,
    repositories: usize,
    artifact_files: usize,
    references: usize,
}

impl PartBoundary {
    /// The end of each list as it is now.
    pub fn at_end_of(topology: &Topology, index: &ReferenceIndex) -> Self {
        Self {
            relationships: topology.relationships.len(),
            entities: topology.entities.len(),
            sites: topology.sites.len(),
            output_mappings: topology.output_mappings.len(),
            repositories: topology.repositories.len(),
            artifact_files: topology.artifact_files.len(),
            references: index.other_references.len(),
        }
    }
}

impl<'a> SemanticModel<'a> {
    /// The node templates in the order of the file, and then the rest of the service.
    ///
    /// If the entry file is an [excerpt](crate::project::Excerpt), its unchecked templates are left out.
    pub fn parts_to_check(self) -> impl Iterator<Item = ServicePart<'a>> {
        let excerpt = self.entry().excerpt.as_deref();
        let is_checked = move |&node: &NodeId| {
            excerpt.is_none_or(|excerpt| !excerpt.unchecked.contains(self.topology.name(node).as_str()))
        };
        let nodes = self.topology.node_ids().filter(is_checked);
        nodes.map(Some).chain([None]).map(move |node| self.part(node))
    }

    fn part(self, node: Option<NodeId>) -> ServicePart<'a> {
        let topology = self.topology;
        let (start, end) = match node {
            Some(NodeId(position)) => (topology.part_starts[position], topology.part_starts[position + 1]),
            None => (
                topology.part_starts[topology.nodes.len()],
                PartBoundary::at_end_of(topology, self.index),
            ),
        };
        ServicePart {
            node,
            relationships: &topology.relationships[start.relationships..end.relationships],
            entities: &topology.entities[start.entities..end.entities],
            sites: &topology.sites[start.sites..end.sites],
            output_mappings: &topology.output_mappings[start.output_mappings..end.output_mappings],
            repositories: &topology.repositories[start.repositories..end.repositories],
            artifact_files: &topology.artifact_files[start.artifact_files..end.artifact_files],
            references: &self.index.other_references[start.references..end.references],
            references_in_types: if node.is_some() {
                &[]
            } else {
                &self.index.references_in_types
            },
        }
    }

    /// The names of the node templates in the order of the file, including those that an excerpt omits.
    pub fn node_names(self) -> Vec<&'a str> {
        let mut omitted = self
            .entry()
            .excerpt
            .iter()
            .flat_map(|excerpt| &excerpt.omitted)
            .peekable();
        let mut names = Vec::new();
        for name in self.topology.nodes.keys() {
            while let Some(earlier) = omitted.next_if(|template| template.lines.start < name.span().start()) {
                names.push(&*earlier.name);
            }
            names.push(name.as_str());
        }
        names.extend(omitted.map(|template| &*template.name));
        names
    }
}

impl Topology {
    /// The relationships that start at a node.
    pub fn relationships_of(&self, source: NodeId) -> std::slice::Iter<'_, Relationship> {
        let start = self.part_starts[source.0].relationships;
        // The part that is being built has no end yet.
        let next_part = self.part_starts.get(source.0 + 1);
        self.relationships[start..next_part.map_or(self.relationships.len(), |next| next.relationships)].iter()
    }
}
