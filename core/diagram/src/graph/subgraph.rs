//! Graphs that are made from graphs: a part of one, or two versions in one.

use std::collections::{HashMap, HashSet};

use super::{Edge, Graph, GraphNode};

impl Graph {
    /// This graph with the nodes and the edges that only an older version has. Those edges come last.
    pub fn with_remains_of(mut self, old: Graph) -> Self {
        let names: HashSet<String> = self.nodes.iter().map(|node| node.name.clone()).collect();
        let ends = |edge: &Edge| (edge.source.clone(), edge.requirement.clone(), edge.target.clone());
        let kept: HashSet<_> = self.edges.iter().map(ends).collect();
        let nodes = old.nodes.into_iter().filter(|node| !names.contains(&node.name));
        self.nodes.extend(nodes.map(|node| GraphNode {
            problems: Vec::new(),
            ..node
        }));
        let first_free = self
            .edges
            .iter()
            .map(|edge| edge.position + 1)
            .max()
            .unwrap_or_default();
        let edges = old.edges.into_iter().filter(|edge| !kept.contains(&ends(edge)));
        self.edges.extend(edges.map(|edge| Edge {
            position: first_free + edge.position,
            problem: None,
            ..edge
        }));
        self
    }

    /// The same graph with other names for some nodes, and for the ends of their edges.
    pub fn with_nodes_renamed(mut self, new_names: &HashMap<&str, &str>) -> Self {
        let ends = self
            .edges
            .iter_mut()
            .flat_map(|edge| [&mut edge.source, &mut edge.target]);
        for name in self.nodes.iter_mut().map(|node| &mut node.name).chain(ends) {
            if let Some(&new) = new_names.get(name.as_str()) {
                new.clone_into(name);
            }
        }
        self
    }

    /// The positions of each edge's source and target among the nodes.
    pub fn ends(&self) -> Vec<Option<(usize, usize)>> {
        let numbers: HashMap<&str, usize> = self.nodes.iter().map(|node| node.name.as_str()).zip(0..).collect();
        self.edges
            .iter()
            .map(|edge| Some((*numbers.get(edge.source.as_str())?, *numbers.get(edge.target.as_str())?)))
            .collect()
    }

    /// Some of the nodes, with the edges among them and without the boundary.
    pub fn only(&self, names: &[String]) -> Self {
        let kept: HashSet<&String> = names.iter().collect();
        Self {
            nodes: self
                .nodes
                .iter()
                .filter(|node| kept.contains(&node.name))
                .cloned()
                .collect(),
            edges: self
                .edges
                .iter()
                .filter(|edge| kept.contains(&edge.source) && kept.contains(&edge.target))
                .cloned()
                .collect(),
            groups: self.groups.clone(),
            policies: self.policies.clone(),
            workflows: self.workflows.clone(),
            boundary: None,
        }
    }

    /// What a node needs and what needs it, directly or not, each with the number of steps that lead there.
    pub fn neighbourhood(&self, name: &str) -> [Vec<(String, usize)>; 2] {
        let (ends, start) = (self.ends(), self.nodes.iter().position(|node| node.name == name));
        [false, true].map(|is_upward| {
            let mut next = vec![Vec::new(); self.nodes.len()];
            for &(source, target) in ends.iter().flatten() {
                if is_upward {
                    next[target].push(source)
                } else {
                    next[source].push(target)
                }
            }
            let (mut found, mut seen) = (
                Vec::from_iter(start.map(|start| (start, 0))),
                HashSet::<usize>::from_iter(start),
            );
            let mut done = 0;
            while let Some(&(node, steps)) = found.get(done) {
                found.extend(
                    next[node]
                        .iter()
                        .filter(|&&other| seen.insert(other))
                        .map(|&other| (other, steps + 1)),
                );
                done += 1;
            }
            found
                .into_iter()
                .skip(1)
                .map(|(node, steps)| (self.nodes[node].name.clone(), steps))
                .collect()
        })
    }
}
