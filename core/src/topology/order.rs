//! The order in which nodes can be deployed. Each relationship puts its source after its target.

use std::collections::{HashMap, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed, Walker};

use super::{NodeId, Relationship, Topology};

impl Topology {
    /// One shortest cycle for each knot of nodes that depend on each other, from the knot's first node.
    pub fn cycles(&self) -> Vec<Vec<&Relationship>> {
        let knots = kosaraju_scc(&self.graph());
        let mut knot_of = vec![0; self.nodes.len()];
        for (number, knot) in knots.iter().enumerate() {
            knot.iter().for_each(|node| knot_of[node.index()] = number);
        }
        let starts = knots.iter().filter_map(|knot| knot.iter().min()).map(|node| NodeId(node.index()));
        starts.filter_map(|start| self.way_among(start, start, |id| knot_of[id.0] == knot_of[start.0])).collect()
    }

    /// For each node, whether it is `id` or depends on it, directly or not.
    pub fn dependents(&self, id: NodeId) -> Vec<bool> {
        self.dependents_of_all([id])
    }

    /// For each node, whether it is one of some or depends on one.
    pub fn dependents_of_all(&self, ids: impl IntoIterator<Item = NodeId>) -> Vec<bool> {
        let graph = self.graph();
        let mut search = Dfs::empty(Reversed(&graph));
        search.stack.extend(ids.into_iter().map(|id| NodeIndex::new(id.0)));
        let mut is_dependent = vec![false; self.nodes.len()];
        for node in search.iter(Reversed(&graph)) {
            is_dependent[node.index()] = true;
        }
        is_dependent
    }

    fn graph(&self) -> DiGraph<(), ()> {
        let mut graph = DiGraph::with_capacity(self.nodes.len(), self.relationships.len());
        self.node_ids().for_each(|_| _ = graph.add_node(()));
        for (relationship, target) in self.node_ids().flat_map(|id| self.dependencies(id)) {
            graph.add_edge(NodeIndex::new(relationship.source.0), NodeIndex::new(target.0), ());
        }
        graph
    }

    /// Nodes made from one template with a `count` may relate to each other, so such a loop orders nothing.
    pub fn dependencies(&self, source: NodeId) -> impl Iterator<Item = (&Relationship, NodeId)> {
        let targets =
            self.relationships_of(source).filter_map(|relationship| Some((relationship, relationship.target.node()?)));
        targets.filter(move |&(_, target)| target != source || self[source].template.count.is_none())
    }

    /// One shortest chain of relationships by which a node depends on another.
    pub fn way(&self, from: NodeId, to: NodeId) -> Option<Vec<&Relationship>> {
        self.way_among(from, to, |_| true)
    }

    fn way_among(&self, from: NodeId, to: NodeId, may_pass: impl Fn(NodeId) -> bool) -> Option<Vec<&Relationship>> {
        let mut reached_by: HashMap<NodeId, &Relationship> = HashMap::new();
        let mut queue = VecDeque::from([from]);
        while !reached_by.contains_key(&to) {
            for (relationship, target) in self.dependencies(queue.pop_front()?).filter(|&(_, target)| may_pass(target))
            {
                reached_by.entry(target).or_insert_with(|| {
                    queue.push_back(target);
                    relationship
                });
            }
        }
        let previous = |relationship: &&Relationship| {
            reached_by.get(&relationship.source).copied().filter(|_| relationship.source != from)
        };
        let mut way: Vec<&Relationship> = std::iter::successors(reached_by.get(&to).copied(), previous).collect();
        way.reverse();
        Some(way)
    }
}
