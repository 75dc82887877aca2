//! Derives one graph from another: a part of it to focus on, or two versions in one to compare them.

use std::collections::{HashMap, HashSet};

use super::{Graph, GraphEdge, GraphGrouping, GraphNode};

impl Graph {
    /// Adds the nodes and the edges that only an older version has, so that a comparison can show them as removed.
    ///
    /// They come last and have no problems. The added edges get positions that no present edge has.
    pub fn with_removed_parts_of(mut self, old: Graph) -> Self {
        let names: HashSet<String> = self.nodes.iter().map(|node| node.name.clone()).collect();
        for node in old.nodes {
            if !names.contains(&node.name) {
                self.nodes.push(GraphNode {
                    problems: Vec::new(),
                    ..node
                });
            }
        }

        let identity = |edge: &GraphEdge| (edge.source.clone(), edge.requirement.clone(), edge.target.clone());
        let present_edges: HashSet<_> = self.edges.iter().map(identity).collect();
        let first_free_position = self
            .edges
            .iter()
            .map(|edge| edge.position + 1)
            .max()
            .unwrap_or_default();
        for edge in old.edges {
            if !present_edges.contains(&identity(&edge)) {
                self.edges.push(GraphEdge {
                    position: first_free_position + edge.position,
                    problem: None,
                    ..edge
                });
            }
        }
        self
    }

    /// Adds a nameless group for each set of nodes, so that a layout keeps those together.
    pub fn with_groups_of(mut self, sets: Vec<Vec<String>>) -> Self {
        self.groups.extend(sets.into_iter().map(|nodes| GraphGrouping {
            nodes,
            ..GraphGrouping::default()
        }));
        self
    }

    /// Renames some nodes, also in the edges. `new_names` maps old names to new ones.
    pub fn with_nodes_renamed(mut self, new_names: &HashMap<&str, &str>) -> Self {
        let node_names = self.nodes.iter_mut().map(|node| &mut node.name);
        let edge_ends = self
            .edges
            .iter_mut()
            .flat_map(|edge| [&mut edge.source, &mut edge.target]);
        for name in node_names.chain(edge_ends) {
            if let Some(&new) = new_names.get(name.as_str()) {
                new.clone_into(name);
            }
        }
        self
    }

    /// The graph of some of the nodes, with the edges among them and without the boundary.
    pub fn subgraph(&self, names: &[String]) -> Self {
        let kept: HashSet<&String> = names.iter().collect();
        let nodes = self.nodes.iter().filter(|node| kept.contains(&node.name));
        let edges = self
            .edges
            .iter()
            .filter(|edge| kept.contains(&edge.source) && kept.contains(&edge.target));
        Self {
            nodes: nodes.cloned().collect(),
            edges: edges.cloned().collect(),
            groups: self.groups.clone(),
            policies: self.policies.clone(),
            workflows: self.workflows.clone(),
            workflow: self.workflow.clone(),
            boundary: None,
        }
    }

    /// Two lists: the nodes that a node needs, and the nodes that need it, directly or through others.
    ///
    /// Each node comes with the number of edges that lead to it. The nearest come first.
    pub fn neighbourhood(&self, name: &str) -> [Vec<(String, usize)>; 2] {
        let Some(start) = self.nodes.iter().position(|node| node.name == name) else {
            return Default::default();
        };
        let mut targets = vec![Vec::new(); self.nodes.len()];
        let mut sources = vec![Vec::new(); self.nodes.len()];
        for edge in self.indexed_edges() {
            targets[edge.source].push(edge.target);
            sources[edge.target].push(edge.source);
        }
        [
            self.reachable_from(start, &targets),
            self.reachable_from(start, &sources),
        ]
    }

    /// A breadth-first search. `neighbours` has the nodes that are one step from each node.
    fn reachable_from(&self, start: usize, neighbours: &[Vec<usize>]) -> Vec<(String, usize)> {
        let mut seen = HashSet::from([start]);
        let mut found = vec![(start, 0)];
        let mut next = 0;
        while let Some(&(node, distance)) = found.get(next) {
            for &neighbour in &neighbours[node] {
                if seen.insert(neighbour) {
                    found.push((neighbour, distance + 1));
                }
            }
            next += 1;
        }
        found[1..]
            .iter()
            .map(|&(node, distance)| (self.nodes[node].name.clone(), distance))
            .collect()
    }
}
