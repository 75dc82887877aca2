//! Tells whether one node of a directed graph leads to another, usually without searching.
//!
//! The cycles are first merged into single vertices. One depth-first walk then numbers the vertices as it leaves them.
//! A vertex certainly leads to those that the walk visited from it, and certainly not to those outside the range of the
//! numbers below it. Only the cases in between need a search, which the same two tests cut short.

use std::collections::HashSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

#[derive(Debug)]
pub(super) struct Reachability {
    /// The index into `vertices` for each node.
    vertex_of: Vec<usize>,
    vertices: Vec<Vertex>,
}

/// A node, or all the nodes that lead to each other.
#[derive(Clone, Debug, Default)]
struct Vertex {
    successors: Vec<usize>,
    /// How many vertices the walk had left when it left this one.
    number: usize,
    /// The walk visited the vertices with the numbers from here to `number` while it was at this one.
    first_visited: usize,
    /// The lowest number among the vertices that this one leads to.
    lowest_reached: usize,
}

impl Reachability {
    pub fn of(graph: &DiGraph<(), ()>) -> Self {
        // Each component comes before all that lead to it.
        let components = kosaraju_scc(graph);
        let mut vertex_of = vec![0; graph.node_count()];
        for (vertex, component) in components.iter().enumerate() {
            for node in component {
                vertex_of[node.index()] = vertex;
            }
        }
        let mut vertices = vec![Vertex::default(); components.len()];
        for edge in graph.raw_edges() {
            let [from, to] = [edge.source(), edge.target()].map(|node| vertex_of[node.index()]);
            if from != to {
                vertices[from].successors.push(to);
            }
        }
        number_depth_first(&mut vertices);
        Self { vertex_of, vertices }
    }

    /// Whether the nodes are the same, or a chain of edges leads from one to the other.
    pub fn leads_to(&self, from: usize, to: usize) -> bool {
        let wanted = self.vertices[self.vertex_of[to]].number;
        let mut seen = HashSet::new();
        let mut pending = vec![self.vertex_of[from]];
        while let Some(index) = pending.pop() {
            let vertex = &self.vertices[index];
            if (vertex.first_visited..=vertex.number).contains(&wanted) {
                return true;
            }
            if (vertex.lowest_reached..=vertex.number).contains(&wanted) && seen.insert(index) {
                pending.extend(&vertex.successors);
            }
        }
        false
    }
}

/// Each vertex must come before all that lead to it. The walk starts from the last, so that it covers long chains in one go.
fn number_depth_first(vertices: &mut [Vertex]) {
    let mut is_visited = vec![false; vertices.len()];
    let mut left_count = 0;
    // Each vertex on the path comes with how many of its successors have been looked at.
    let mut path: Vec<(usize, usize)> = (0..vertices.len()).map(|start| (start, 0)).collect();
    while let Some((index, looked_at)) = path.pop() {
        if looked_at == 0 {
            if std::mem::replace(&mut is_visited[index], true) {
                continue;
            }
            vertices[index].first_visited = left_count;
        }
        if let Some(&successor) = vertices[index].successors.get(looked_at) {
            path.extend([(index, looked_at + 1), (successor, 0)]);
            continue;
        }
        let reached = vertices[index]
            .successors
            .iter()
            .map(|&successor| vertices[successor].lowest_reached);
        vertices[index].lowest_reached = reached.fold(left_count, usize::min);
        vertices[index].number = left_count;
        left_count += 1;
    }
}

#[cfg(test)]
mod tests {
    use petgraph::algo::has_path_connecting;
    use petgraph::graph::NodeIndex;

    use super::*;

    #[test]
    fn it_agrees_with_a_plain_search_on_every_graph_of_four_nodes_and_a_tail() {
        let pairs = || (0..4).flat_map(|from| (0..4).map(move |to| (from, to)));
        let possible_edges: Vec<(u32, u32)> = pairs().filter(|(from, to)| from != to).collect();
        for choice in 0..1_u32 << possible_edges.len() {
            let edges = (0..).zip(&possible_edges).filter(|(bit, _)| choice >> bit & 1 == 1);
            let graph: DiGraph<(), ()> = DiGraph::from_edges(edges.map(|(_, &edge)| edge).chain([(1, 4)]));
            let reachability = Reachability::of(&graph);
            for (from, to) in (0..5).flat_map(|from| (0..5).map(move |to| (from, to))) {
                let expected = has_path_connecting(&graph, NodeIndex::new(from), NodeIndex::new(to), None);
                assert_eq!(reachability.leads_to(from, to), expected, "{from} to {to} in {graph:?}");
            }
        }
    }
}
