//! The order in which nodes can be deployed. A relationship puts its source after its target, where it can.

use std::collections::{HashMap, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed, Walker};

use super::{NodeId, Relationship, SemanticModel, Topology};
use crate::project::TypeId;
use crate::types::Types;

/// How far a relationship makes its source wait for its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// It would, but it is part of a loop, and the nodes can be connected once both are there.
    Waived,
    /// The source comes after the target unless that makes a loop.
    Usual,
    /// The source cannot exist before the target: `HostedOn`, `DependsOn` and what derives from them.
    Strict,
}

impl Precedence {
    /// Where the type of the relationship is unknown, the name of its requirement decides.
    pub fn of(types: &Types, relationship: Option<TypeId>, requirement: &str) -> Self {
        let is_strict = match relationship {
            Some(id) => types.is_hosting(id) || types.is_called(id, &["DependsOn"]),
            None => matches!(requirement, "host" | "dependency"),
        };
        if is_strict { Self::Strict } else { Self::Usual }
    }
}

impl SemanticModel<'_> {
    /// Whether a workflow gives the order of deployment, in place of the relationships.
    pub fn has_deploy_workflow(self) -> bool {
        let name = self.entry().document().dialect.deploy_workflow;
        self.topology
            .service
            .workflows
            .iter()
            .any(|workflow| workflow.name.as_str() == name)
    }
}

impl Topology {
    /// Takes out of the order each relationship that is part of a loop and can do without one.
    pub(super) fn release_loops(&mut self) {
        if self
            .relationships
            .iter()
            .all(|relationship| relationship.precedence == Precedence::Strict)
        {
            return;
        }
        let (_, component_of) = self.components(Precedence::Usual);
        for relationship in self
            .relationships
            .iter_mut()
            .filter(|relationship| relationship.precedence == Precedence::Usual)
        {
            if relationship
                .target
                .node()
                .is_some_and(|target| component_of[target.0] == component_of[relationship.source.0])
            {
                relationship.precedence = Precedence::Waived;
            }
        }
    }

    /// One shortest cycle for each set of nodes that depend on each other, from the first of those nodes.
    pub fn cycles(&self) -> Vec<Vec<&Relationship>> {
        self.cycles_of(Precedence::Usual)
    }

    /// The same for the loops that do not hold up a deployment, since one of their relationships is waived.
    pub fn loops(&self) -> Vec<Vec<&Relationship>> {
        let is_waived = |relationship: &Relationship| relationship.precedence == Precedence::Waived;
        if !self.relationships.iter().any(is_waived) {
            return Vec::new();
        }
        let mut loops = self.cycles_of(Precedence::Waived);
        loops.retain(|way| way.iter().copied().any(is_waived));
        loops
    }

    fn cycles_of(&self, least: Precedence) -> Vec<Vec<&Relationship>> {
        let (starts, component_of) = self.components(least);
        let cycle =
            |start: NodeId| self.way_among(start, start, least, |id| component_of[id.0] == component_of[start.0]);
        starts.into_iter().filter_map(cycle).collect()
    }

    /// The strongly connected components: the first node of each, and for each node the number of its own.
    fn components(&self, least: Precedence) -> (Vec<NodeId>, Vec<usize>) {
        let components = kosaraju_scc(&self.graph(least));
        let mut component_of = vec![0; self.nodes.len()];
        for (number, component) in components.iter().enumerate() {
            for node in component {
                component_of[node.index()] = number;
            }
        }
        let firsts = components.iter().filter_map(|component| component.iter().min());
        (firsts.map(|node| NodeId(node.index())).collect(), component_of)
    }

    /// For each node, whether it is `id` or cannot exist before it.
    pub fn strict_dependents(&self, id: NodeId) -> Vec<bool> {
        self.dependents_by([id], Precedence::Strict)
    }

    /// For each node, whether it is `id` or depends on it, directly or not.
    pub fn dependents(&self, id: NodeId) -> Vec<bool> {
        self.dependents_of_all([id])
    }

    /// For each node, whether it is one of some or depends on one.
    pub fn dependents_of_all(&self, ids: impl IntoIterator<Item = NodeId>) -> Vec<bool> {
        self.dependents_by(ids, Precedence::Usual)
    }

    fn dependents_by(&self, ids: impl IntoIterator<Item = NodeId>, least: Precedence) -> Vec<bool> {
        let graph = self.graph(least);
        let mut search = Dfs::empty(Reversed(&graph));
        search.stack.extend(ids.into_iter().map(|id| NodeIndex::new(id.0)));
        let mut is_dependent = vec![false; self.nodes.len()];
        for node in search.iter(Reversed(&graph)) {
            is_dependent[node.index()] = true;
        }
        is_dependent
    }

    fn graph(&self, least: Precedence) -> DiGraph<(), ()> {
        let mut graph = DiGraph::with_capacity(self.nodes.len(), self.relationships.len());
        self.node_ids().for_each(|_| _ = graph.add_node(()));
        for (relationship, target) in self.node_ids().flat_map(|id| self.targets(id, least)) {
            graph.add_edge(NodeIndex::new(relationship.source.0), NodeIndex::new(target.0), ());
        }
        graph
    }

    /// The relationships that put a node after others, each with its target.
    pub fn dependencies(&self, source: NodeId) -> impl Iterator<Item = (&Relationship, NodeId)> {
        self.targets(source, Precedence::Usual)
    }

    /// Nodes made from one template with a `count` may relate to each other, so such a loop orders nothing.
    fn targets(&self, source: NodeId, least: Precedence) -> impl Iterator<Item = (&Relationship, NodeId)> {
        let relationships = self
            .relationships_of(source)
            .filter(move |relationship| relationship.precedence >= least);
        let targets = relationships.filter_map(|relationship| Some((relationship, relationship.target.node()?)));
        targets.filter(move |&(_, target)| target != source || self[source].template.count.is_none())
    }

    /// One shortest chain of relationships by which a node depends on another.
    pub fn way(&self, from: NodeId, to: NodeId) -> Option<Vec<&Relationship>> {
        self.way_among(from, to, Precedence::Usual, |_| true)
    }

    fn way_among(
        &self,
        from: NodeId,
        to: NodeId,
        least: Precedence,
        may_pass: impl Fn(NodeId) -> bool,
    ) -> Option<Vec<&Relationship>> {
        let mut reached_by: HashMap<NodeId, &Relationship> = HashMap::new();
        let mut queue = VecDeque::from([from]);
        while !reached_by.contains_key(&to) {
            for (relationship, target) in self
                .targets(queue.pop_front()?, least)
                .filter(|&(_, target)| may_pass(target))
            {
                reached_by.entry(target).or_insert_with(|| {
                    queue.push_back(target);
                    relationship
                });
            }
        }
        let previous = |relationship: &&Relationship| {
            reached_by
                .get(&relationship.source)
                .copied()
                .filter(|_| relationship.source != from)
        };
        let mut way: Vec<&Relationship> = std::iter::successors(reached_by.get(&to).copied(), previous).collect();
        way.reverse();
        Some(way)
    }
}
