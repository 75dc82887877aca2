//! The order in which nodes are deployed. A relationship makes its source wait for its target, as far as cycles allow.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed, Walker};

use super::reachability::Reachability;
use super::{Access, NodeId, Relationship, SemanticModel, Topology};
use crate::project::TypeId;
use crate::types::Types;

/// How strongly a relationship makes its source wait for its target, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// The source does not wait. Either the relationship only copies settings, or it would be weak but is part of a
    /// cycle, and the two nodes can be connected once both exist.
    Ignored,
    /// The source waits for the target, as long as that makes no cycle.
    Weak,
    /// The source cannot exist before the target. This is so for `HostedOn`, `DependsOn` and the types derived from
    /// them.
    Strict,
}

impl Precedence {
    /// The precedence of a relationship that is not part of a cycle. If its type is unknown, the name of its
    /// requirement decides.
    pub fn of_relationship(types: &Types, relationship_type: Option<TypeId>, requirement: &str) -> Self {
        if types.compose_name(relationship_type) == Some("Extends") {
            return Self::Ignored;
        }
        let is_strict = match relationship_type {
            Some(id) => types.is_hosting(id) || types.has_ancestor_named(id, &["DependsOn"]),
            None => matches!(requirement, "host" | "dependency"),
        };
        if is_strict { Self::Strict } else { Self::Weak }
    }
}

impl SemanticModel<'_> {
    /// Whether the service has a `deploy` workflow, which then gives the order in place of the relationships.
    pub fn has_deploy_workflow(self) -> bool {
        self.topology
            .workflow(self.entry().document().dialect.deploy_workflow)
            .is_some()
    }
}

/// The strongly connected components of the nodes: the largest sets in which every node depends on every other.
struct Components {
    /// For each component that has a cycle, its first node in the file.
    first_nodes: Vec<NodeId>,
    /// For each node, the number of its component.
    numbers: Vec<usize>,
}

impl Components {
    fn are_together(&self, a: NodeId, b: NodeId) -> bool {
        self.numbers[a.0] == self.numbers[b.0]
    }
}

impl Topology {
    /// Changes each weak relationship that is part of a cycle to [`Precedence::Ignored`].
    pub(super) fn ignore_weak_relationships_in_cycles(&mut self) {
        if self
            .relationships
            .iter()
            .all(|relationship| relationship.precedence == Precedence::Strict)
        {
            return;
        }
        let components = self.components(Precedence::Weak);
        for relationship in &mut self.relationships {
            if relationship.precedence == Precedence::Weak
                && let Some(target) = relationship.target.node()
                && components.are_together(relationship.source, target)
            {
                relationship.precedence = Precedence::Ignored;
            }
        }
    }

    /// The cycles that make a deployment impossible. For each set of nodes that wait for each other, this gives one
    /// shortest cycle from the first of them.
    pub fn blocking_cycles(&self) -> Vec<Vec<&Relationship>> {
        self.shortest_cycles(Precedence::Weak)
    }

    /// Like [`Self::blocking_cycles`], for the cycles that do not block a deployment because one of their relationships
    /// is [ignored](Precedence::Ignored).
    pub fn harmless_cycles(&self) -> Vec<Vec<&Relationship>> {
        let is_ignored = |relationship: &Relationship| relationship.precedence == Precedence::Ignored;
        if !self.relationships.iter().any(is_ignored) {
            return Vec::new();
        }
        let mut cycles = self.shortest_cycles(Precedence::Ignored);
        cycles.retain(|cycle| cycle.iter().copied().any(is_ignored));
        cycles
    }

    /// The relationships that make a node wait for other nodes, each with its target.
    pub fn dependencies(&self, source: NodeId) -> impl Iterator<Item = (&Relationship, NodeId)> {
        self.edges_from(source, Precedence::Weak)
    }

    /// Whether `from` is `to` or waits for it, directly or not.
    pub fn waits_for(&self, from: NodeId, to: NodeId) -> bool {
        self.log(Access::Order { from, to });
        // The most common case needs no look at the whole graph.
        self.dependencies(from).any(|(_, target)| target == to) || self.waiting().leads_to(from.0, to.0)
    }

    fn waiting(&self) -> &Reachability {
        self.waiting
            .get_or_init(|| Reachability::of(&self.graph(Precedence::Weak)))
    }

    /// One shortest chain of at most `max_length` relationships by which `from` waits for `to`.
    pub fn dependency_chain(&self, from: NodeId, to: NodeId, max_length: usize) -> Option<Vec<&Relationship>> {
        self.log(Access::Order { from, to });
        let waits = |node: NodeId| self.waiting().leads_to(node.0, to.0);
        self.shortest_chain(from, to, Precedence::Weak, max_length, waits)
    }

    /// For each node, whether it is `id` or waits for it, directly or not.
    pub fn dependents(&self, id: NodeId) -> Vec<bool> {
        self.dependents_of_all([id])
    }

    /// For each node, whether it is one of `ids` or waits for one of them, directly or not.
    pub fn dependents_of_all(&self, ids: impl IntoIterator<Item = NodeId>) -> Vec<bool> {
        self.mark_dependents(ids, Precedence::Weak)
    }

    /// For each node, whether it is `id` or cannot exist before it.
    pub fn strict_dependents(&self, id: NodeId) -> Vec<bool> {
        self.mark_dependents([id], Precedence::Strict)
    }

    /// The relationships of a node that have at least the precedence `weakest`, each with its target. The functions
    /// below take `weakest` in the same sense.
    fn edges_from(&self, source: NodeId, weakest: Precedence) -> impl Iterator<Item = (&Relationship, NodeId)> {
        self.relationships_of(source)
            .filter(move |relationship| relationship.precedence >= weakest)
            .filter_map(|relationship| Some((relationship, relationship.target.node()?)))
            // A template with a `count` makes several nodes, which may relate to each other without a cycle.
            .filter(move |&(_, target)| target != source || self[source].template.count.is_none())
    }

    fn graph(&self, weakest: Precedence) -> DiGraph<(), ()> {
        let mut graph = DiGraph::with_capacity(self.nodes.len(), self.relationships.len());
        for _ in self.node_ids() {
            graph.add_node(());
        }
        for source in self.node_ids() {
            for (_, target) in self.edges_from(source, weakest) {
                graph.add_edge(NodeIndex::new(source.0), NodeIndex::new(target.0), ());
            }
        }
        graph
    }

    fn components(&self, weakest: Precedence) -> Components {
        let mut first_nodes = Vec::new();
        let mut numbers = vec![0; self.nodes.len()];
        let graph = self.graph(weakest);
        for (number, component) in kosaraju_scc(&graph).iter().enumerate() {
            let first = component.iter().min();
            let first_in_cycle = first.filter(|&&first| component.len() > 1 || graph.contains_edge(first, first));
            first_nodes.extend(first_in_cycle.map(|node| NodeId(node.index())));
            for node in component {
                numbers[node.index()] = number;
            }
        }
        Components { first_nodes, numbers }
    }

    fn shortest_cycles(&self, weakest: Precedence) -> Vec<Vec<&Relationship>> {
        let components = self.components(weakest);
        let cycle_from = |&start: &NodeId| {
            self.shortest_chain(start, start, weakest, usize::MAX, |node| {
                components.are_together(node, start)
            })
        };
        components.first_nodes.iter().filter_map(cycle_from).collect()
    }

    fn mark_dependents(&self, ids: impl IntoIterator<Item = NodeId>, weakest: Precedence) -> Vec<bool> {
        let graph = self.graph(weakest);
        let mut search = Dfs::empty(Reversed(&graph));
        search.stack.extend(ids.into_iter().map(|id| NodeIndex::new(id.0)));

        let mut is_dependent = vec![false; self.nodes.len()];
        for node in search.iter(Reversed(&graph)) {
            is_dependent[node.index()] = true;
        }
        is_dependent
    }

    /// A breadth-first search through the nodes that `may_visit` accepts. If `from` is `to`, it finds a cycle.
    fn shortest_chain(
        &self,
        from: NodeId,
        to: NodeId,
        weakest: Precedence,
        max_length: usize,
        may_visit: impl Fn(NodeId) -> bool,
    ) -> Option<Vec<&Relationship>> {
        let mut reached_by: HashMap<NodeId, &Relationship> = HashMap::new();
        let mut queue = VecDeque::from([(from, 0)]);
        while !reached_by.contains_key(&to) {
            let (source, length) = queue.pop_front().filter(|&(_, length)| length < max_length)?;
            for (relationship, target) in self.edges_from(source, weakest) {
                if may_visit(target)
                    && let Entry::Vacant(entry) = reached_by.entry(target)
                {
                    entry.insert(relationship);
                    queue.push_back((target, length + 1));
                }
            }
        }

        let mut last = reached_by[&to];
        let mut chain = vec![last];
        while last.source != from {
            last = reached_by[&last.source];
            chain.push(last);
        }
        chain.reverse();
        Some(chain)
    }
}
