//! Which node templates look at which others, and which of them an edit therefore reaches.
//!
//! The vertices are names, of templates and inputs alike and whether or not they are defined. A name stays the same when
//! the text around it moves, and a reference to a missing template is already there when that template is typed. Edges are
//! only ever added, so after an edit the graph covers both the old text and the new.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};
use tela_text::collections::IndexSet;
use tela_tosca::topology::{Access, NodeId, SemanticModel};
use tela_tosca::types::{Reference, SymbolKind};

use crate::findings::ServiceDiagnostics;

/// How one template looks at another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Edge {
    /// The first has the name of the second in its text, and its checks see that template.
    Mention,
    /// The first has a relationship to the second. It mentions it too.
    Relationship,
    /// A value of the first depends on the second. Whatever reads that value then depends on the second too.
    Read,
    /// The first is a copy of the second. It reads it too.
    Copy,
}

/// The names, with the edges between them and what is known of each.
#[derive(Clone, Debug)]
pub(super) struct NameGraph {
    /// The position of a name is the index of its vertex.
    names: IndexSet<Arc<str>>,
    edges: DiGraph<(), Edge>,
    /// Each question whether one node waits for another.
    order_queries: Vec<(NodeIndex, NodeIndex)>,
    edited: Vec<NodeIndex>,
    always_checked: Vec<NodeIndex>,
    always_read: Vec<NodeIndex>,
}

/// What an excerpt does with a template, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Treatment {
    Omitted,
    Read,
    Checked,
}

/// The [`Treatment`] of each template.
pub(super) struct Selection {
    read: Vertices,
    checked: Vertices,
}

impl Selection {
    /// `position` is that of the template among the names that the graph started with.
    pub fn of(&self, position: usize) -> Treatment {
        if self.checked.contains(position) {
            Treatment::Checked
        } else if self.read.contains(position) {
            Treatment::Read
        } else {
            Treatment::Omitted
        }
    }
}

/// A set of vertices, by their indices.
type Vertices = FixedBitSet;

impl NameGraph {
    /// A graph without edges. The names must all differ.
    pub fn with_names(names: impl ExactSizeIterator<Item = Arc<str>>) -> Self {
        let mut edges = DiGraph::default();
        for _ in 0..names.len() {
            edges.add_node(());
        }
        Self {
            names: names.collect(),
            edges,
            order_queries: Vec::new(),
            edited: Vec::new(),
            always_checked: Vec::new(),
            always_read: Vec::new(),
        }
    }

    fn vertex(&mut self, name: &str) -> NodeIndex {
        match self.names.get_index_of(name) {
            Some(index) => NodeIndex::new(index),
            None => {
                self.names.insert(name.into());
                self.edges.add_node(())
            }
        }
    }

    pub fn mark_edited(&mut self, name: &str) {
        let vertex = self.vertex(name);
        self.edited.push(vertex);
    }

    pub fn always_check(&mut self, name: &str) {
        let vertex = self.vertex(name);
        self.always_checked.push(vertex);
    }

    pub fn always_read(&mut self, name: &str) {
        let vertex = self.vertex(name);
        self.always_read.push(vertex);
    }

    /// Adds what the checks of a service, or of an excerpt, have looked at. Returns `None` if that is everything.
    pub fn add(&mut self, model: SemanticModel, diagnostics: &ServiceDiagnostics) -> Option<()> {
        let topology = model.topology;
        let vertices: Vec<NodeIndex> = topology.nodes.keys().map(|name| self.vertex(name)).collect();
        let vertex_of = |node: NodeId| vertices[node.0];

        for part in model.parts_to_check() {
            let source = part.node.map(vertex_of);
            let references = part.references_in_types.iter().chain(part.references);
            for reference in references.filter(|reference| may_name_vertex(reference)) {
                self.add_edge(source, &reference.name, Edge::Mention);
            }
            if let Some(original) = part.node.and_then(|node| topology[node].template.copy.as_ref()) {
                self.add_edge(source, original, Edge::Copy);
            }
            for name in part
                .relationships
                .iter()
                .filter_map(|relationship| relationship.assignment.node.as_ref())
            {
                self.add_edge(source, name, Edge::Relationship);
            }
        }
        // A template hides a group of the same name.
        for group in &topology.service.groups {
            self.always_read(&group.name);
        }

        self.always_checked
            .extend(diagnostics.faulty_nodes.iter().copied().map(vertex_of));
        for access in &diagnostics.accesses {
            match access {
                Access::Read { reader, name } => self.add_edge(reader.map(vertex_of), name, Edge::Read),
                Access::Order { from, to } => self.order_queries.push((vertex_of(*from), vertex_of(*to))),
                Access::Together(node) => self.always_checked.push(vertex_of(*node)),
                Access::Everything => return None,
            }
        }
        Some(())
    }

    /// Without a source, the edge is from the rest of the service, which is always checked.
    fn add_edge(&mut self, source: Option<NodeIndex>, name: &str, edge: Edge) {
        let target = self.vertex(name);
        match source {
            Some(source) => _ = self.edges.add_edge(source, target, edge),
            None => self.always_read.push(target),
        }
    }

    /// A cycle decides whether its relationships order a deployment, so an excerpt must have all of it.
    pub fn always_check_cycles(&mut self) {
        let relationships = EdgeFiltered::from_fn(&self.edges, |edge| *edge.weight() == Edge::Relationship);
        let cycles = kosaraju_scc(&relationships)
            .into_iter()
            .filter(|component| component.len() > 1);
        self.always_checked.extend(cycles.flatten());
    }

    /// Works out which templates have to be checked after the edit, and which have to be read for that.
    pub fn select(&self) -> Selection {
        let checked = self.reached_by_edit();

        let mut read = self.with_neighbours(&checked, Outgoing, Edge::Mention);
        read.extend(self.always_read.iter().map(|vertex| vertex.index()));
        read = self.closure(&read, Outgoing, Edge::Read);

        // A chain of relationships may need any node between its ends, and the fix for a race looks at the other
        // targets of its start.
        let queries = || {
            self.order_queries
                .iter()
                .filter(|(from, _)| read.contains(from.index()))
        };
        let starts = self.set_of(queries().map(|(from, _)| from));
        let ends = self.set_of(queries().map(|(_, to)| to));
        let between =
            &self.closure(&starts, Outgoing, Edge::Relationship) & &self.closure(&ends, Incoming, Edge::Relationship);
        read |= between;
        read |= self.with_neighbours(&starts, Outgoing, Edge::Relationship);

        Selection {
            read: self.closure(&read, Outgoing, Edge::Read),
            checked,
        }
    }

    /// The templates whose diagnostics the edit may change, and those that are always checked.
    fn reached_by_edit(&self) -> Vertices {
        let edited = self.with_neighbours(&self.set_of(&self.edited), Incoming, Edge::Copy);
        let above = self.closure(&edited, Incoming, Edge::Relationship);
        let below = self.closure(&edited, Outgoing, Edge::Relationship);

        // What is both above and below an edited node may be in a new cycle.
        let mut changed = &above & &below;
        for (from, to) in &self.order_queries {
            if above.contains(from.index()) && below.contains(to.index()) {
                changed.insert(from.index());
            }
        }
        let readers = self.closure(&changed, Incoming, Edge::Read);
        &self.with_neighbours(&readers, Incoming, Edge::Mention) | &self.set_of(&self.always_checked)
    }

    fn set_of<'v>(&self, vertices: impl IntoIterator<Item = &'v NodeIndex>) -> Vertices {
        let mut set = Vertices::with_capacity(self.names.len());
        set.extend(vertices.into_iter().map(|vertex| vertex.index()));
        set
    }

    fn neighbours(&self, vertex: usize, direction: Direction, kind: Edge) -> impl Iterator<Item = usize> {
        let edges = self.edges.edges_directed(NodeIndex::new(vertex), direction);
        edges
            .filter(move |edge| *edge.weight() == kind)
            .map(move |edge| match direction {
                Outgoing => edge.target().index(),
                Incoming => edge.source().index(),
            })
    }

    /// Some vertices, and those that are one edge of a kind away.
    fn with_neighbours(&self, vertices: &Vertices, direction: Direction, kind: Edge) -> Vertices {
        let mut found = vertices.clone();
        found.extend(
            vertices
                .ones()
                .flat_map(|vertex| self.neighbours(vertex, direction, kind)),
        );
        found
    }

    /// Some vertices, and all that any number of edges of a kind lead to.
    fn closure(&self, vertices: &Vertices, direction: Direction, kind: Edge) -> Vertices {
        let mut found = vertices.clone();
        let mut pending: Vec<usize> = vertices.ones().collect();
        while let Some(vertex) = pending.pop() {
            pending.extend(
                self.neighbours(vertex, direction, kind)
                    .filter(|&next| !found.put(next)),
            );
        }
        found
    }
}

fn may_name_vertex(reference: &Reference) -> bool {
    matches!(reference.expected, (SymbolKind::NodeTemplate | SymbolKind::Input, _))
}
