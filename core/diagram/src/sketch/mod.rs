//! A graph as plain rectangles: where each node is and which nodes are joined, without ports, text or routes.
//!
//! A sketch is cheap enough for the whole of a large graph, and for each frame of a drag. A
//! [`Picture`](crate::Picture) is then drawn from it, of only the part that is in view.
//!
//! `nesting` works out the rectangles of the nested view, and `alignment` brings rectangles into line. `port_order`
//! decides the order of the ports on a card.

mod alignment;
mod nesting;
mod port_order;

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};

pub use alignment::{Alignment, SnapGuide};
use port_order::Bearings;
use tela_text::collections::HashMap;

use crate::{Card, Graph, GraphEdge, GraphNode, Note, Point, Positions, Rect};

/// The rectangle of one node's [`Card`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// The index of the node in [`Graph::nodes`].
    pub node: usize,
    /// Where the block is on the canvas.
    pub rect: Rect,
    /// The index of the block that this one is nested in.
    pub host: Option<usize>,
    /// How many nodes are nested in this block, at any depth.
    pub nested_count: usize,
    /// Whether the nested nodes are hidden. They then have no blocks of their own.
    pub is_folded: bool,
}

/// An edge that is drawn as a line between two blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SketchEdge {
    /// The index of the edge in [`Graph::edges`].
    pub edge: usize,
    /// The index of the block that the line leaves.
    pub from: usize,
    /// The index of the block that the line ends at.
    pub to: usize,
}

/// A graph with a [`Block`] for each node that is shown.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    graph: Arc<Graph>,
    /// A host comes before the blocks that are nested in it.
    blocks: Vec<Block>,
    /// The indices of the blocks, sorted by their top edges.
    top_to_bottom: Vec<usize>,
    /// The height of the tallest block, which bounds how far above an area a block that reaches into it can start.
    max_block_height: f64,
    structure: Arc<Structure>,
    notes: Arc<[Note]>,
    /// Worked out when the first card is drawn. It stays during a drag, so that no port jumps under the pointer.
    bearings: OnceLock<Arc<Bearings>>,
}

/// The part of a sketch that stays the same while blocks move, so that all frames of a drag share it.
#[derive(Debug, Default)]
struct Structure {
    /// The index of the block that shows each node: its own block, or that of a folded host.
    block_by_name: HashMap<String, usize>,
    edges: Vec<SketchEdge>,
    /// For each block, the indices of the edges that start or end there.
    edges_by_block: Vec<Vec<usize>>,
}

impl Sketch {
    /// The nested view with some hosts folded, or with `None` the flat view.
    pub fn of(graph: Arc<Graph>, positions: &Positions, folded: Option<&BTreeSet<String>>) -> Self {
        match folded {
            Some(folded) => Self::nested(graph, positions, folded),
            None => Self::flat(graph, positions),
        }
    }

    /// The flat view, in which no node is inside another. Nodes without a position are left out.
    pub fn flat(graph: Arc<Graph>, positions: &Positions) -> Self {
        let mut blocks = Vec::new();
        let mut block_by_name = HashMap::with_capacity_and_hasher(graph.nodes.len(), Default::default());
        for (index, node) in graph.nodes.iter().enumerate() {
            if let Some(&position) = positions.get(&node.name) {
                block_by_name.insert(node.name.clone(), blocks.len());
                blocks.push(Block {
                    node: index,
                    rect: Card::rect_for(node, Point::of(position)),
                    host: None,
                    nested_count: 0,
                    is_folded: false,
                });
            }
        }
        Self::new(graph, blocks, block_by_name)
    }

    /// The nested view, in which nodes are inside their hosts. `folded` names the hosts whose contents are hidden.
    ///
    /// Only the outermost nodes need positions. They are moved apart where they would overlap.
    pub fn nested(graph: Arc<Graph>, positions: &Positions, folded: &BTreeSet<String>) -> Self {
        let nested = nesting::nest(&graph, positions, folded);
        Self::new(graph, nested.blocks, nested.block_by_name)
    }

    fn new(graph: Arc<Graph>, blocks: Vec<Block>, block_by_name: HashMap<String, usize>) -> Self {
        let edges = drawn_edges(&graph, &blocks, &block_by_name);
        let mut edges_by_block = vec![Vec::new(); blocks.len()];
        for (index, edge) in edges.iter().enumerate() {
            edges_by_block[edge.from].push(index);
            edges_by_block[edge.to].push(index);
        }

        let mut sketch = Self {
            graph,
            top_to_bottom: (0..blocks.len()).collect(),
            max_block_height: blocks.iter().map(|block| block.rect.height()).fold(0.0, f64::max),
            blocks,
            structure: Arc::new(Structure {
                block_by_name,
                edges,
                edges_by_block,
            }),
            notes: Arc::default(),
            bearings: OnceLock::new(),
        };
        sketch.sort_top_to_bottom();
        sketch
    }

    /// Adds notes and frames.
    pub fn with_notes(self, notes: Vec<Note>) -> Self {
        Self {
            notes: notes.into(),
            ..self
        }
    }

    /// The notes and the frames.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The notes for a sketch in which the nodes have moved. A frame encloses the same nodes as before, and a note that
    /// would cover something moves aside.
    pub fn notes_for(&self, moved: &Self) -> Vec<Note> {
        let mut notes = self.notes.to_vec();
        let mut occupied = Vec::from_iter(moved.blocks.iter().map(|block| block.rect));
        for is_frame in [true, false] {
            for note in notes.iter_mut().filter(|note| note.is_frame == is_frame) {
                let enclosed = if is_frame {
                    self.nodes_inside(note.rect())
                } else {
                    Vec::new()
                };
                match Rect::around(enclosed.iter().filter_map(|name| Some(moved.block(name)?.rect))) {
                    Some(cards) => note.enclose(cards),
                    None => note.at = note.rect().moved_clear_of(&occupied, 10.0, 30.0).min.rounded(),
                }
                occupied.push(note.rect());
            }
        }
        notes
    }

    /// The names of the outermost nodes that lie wholly inside a rectangle.
    pub fn nodes_inside(&self, area: Rect) -> Vec<String> {
        let inside = self
            .blocks
            .iter()
            .filter(|block| block.host.is_none() && area.union(block.rect) == area);
        inside.map(|block| self.node(block).name.clone()).collect()
    }

    /// The stable sort takes about one pass when few blocks are out of order, as in each frame of a drag.
    fn sort_top_to_bottom(&mut self) {
        let top = |index: usize| self.blocks[index].rect.min.y;
        self.top_to_bottom.sort_by(|&a, &b| top(a).total_cmp(&top(b)));
    }

    /// The graph that the sketch shows.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// All blocks. A host comes before the blocks that are nested in it.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The blocks that are at least partly in an area, from top to bottom, each with its index.
    pub(crate) fn blocks_in(&self, area: Rect) -> impl Iterator<Item = (usize, &Block)> {
        let is_above = |&index: &usize| self.blocks[index].rect.min.y + self.max_block_height < area.min.y;
        let first = self.top_to_bottom.partition_point(is_above);
        self.top_to_bottom[first..]
            .iter()
            .map(|&index| (index, &self.blocks[index]))
            .take_while(move |(_, block)| block.rect.min.y <= area.max.y)
            .filter(move |(_, block)| block.rect.intersects(area))
    }

    /// The edges that are drawn as lines.
    pub fn edges(&self) -> &[SketchEdge] {
        &self.structure.edges
    }

    /// The node that a block shows.
    pub fn node(&self, block: &Block) -> &GraphNode {
        &self.graph.nodes[block.node]
    }

    /// The edge of the graph that a line shows.
    pub(crate) fn graph_edge(&self, edge: &SketchEdge) -> &GraphEdge {
        &self.graph.edges[edge.edge]
    }

    /// The index of the block that [`Self::block`] returns.
    pub(crate) fn block_index(&self, name: &str) -> Option<usize> {
        self.structure.block_by_name.get(name).copied()
    }

    /// The block that shows a node: its own block, or that of a folded host.
    pub fn block(&self, name: &str) -> Option<&Block> {
        self.block_index(name).map(|index| &self.blocks[index])
    }

    /// The top part of the block that shows a node, without the blocks that are nested in it.
    pub(crate) fn heading_of(&self, name: &str) -> Option<Rect> {
        self.block(name).map(|block| Card::heading(block.rect))
    }

    /// The blocks that a block is nested in, the innermost first.
    pub(crate) fn hosts_of(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.blocks[block].host, |&host| self.blocks[host].host)
    }

    /// The outermost block around a block, or the block itself if it is not nested.
    pub(crate) fn outermost(&self, block: usize) -> usize {
        self.hosts_of(block).last().unwrap_or(block)
    }

    /// The innermost block at a point. The blocks of the `ignored` nodes, and those nested in them, do not count.
    pub fn block_at(&self, point: Point, ignored: &HashSet<String>) -> Option<&Block> {
        let is_ignored = self.mark_with_nested(ignored);
        let index =
            (0..self.blocks.len()).rfind(|&index| !is_ignored[index] && self.blocks[index].rect.contains(point))?;
        Some(&self.blocks[index])
    }

    /// A copy of the sketch in which some nodes, and all that is nested in them, are moved by an offset.
    pub fn moved(&self, names: &HashSet<String>, by: Point) -> Self {
        let mut moved = self.clone();
        for (block, is_moved) in moved.blocks.iter_mut().zip(self.mark_with_nested(names)) {
            if is_moved {
                block.rect = block.rect.shifted(by);
            }
        }
        moved.sort_top_to_bottom();
        moved
    }

    /// The position of each node that has a block.
    pub fn positions(&self) -> Positions {
        self.blocks
            .iter()
            .map(|block| (self.node(block).name.clone(), block.rect.min.rounded()))
            .collect()
    }

    /// The rectangle around all blocks, or `None` if there are none.
    pub(crate) fn bounds_of_blocks(&self) -> Option<Rect> {
        Rect::around(self.blocks.iter().map(|block| block.rect))
    }

    /// For each block, whether it shows one of the named nodes or is nested in a block that does.
    pub(crate) fn mark_with_nested(&self, names: &HashSet<String>) -> Vec<bool> {
        let mut is_marked = vec![false; self.blocks.len()];
        for index in names.iter().filter_map(|name| self.block_index(name)) {
            is_marked[index] = true;
        }
        for (index, block) in self.blocks.iter().enumerate() {
            is_marked[index] |= block.host.is_some_and(|host| is_marked[host]);
        }
        is_marked
    }
}

/// The edges that get a line.
///
/// Nesting already shows the edge between a host and its guest. The edges of nodes inside a folded host move to that host, which gets at most
/// one such line of each kind to each other block.
fn drawn_edges(graph: &Graph, blocks: &[Block], block_by_name: &HashMap<String, usize>) -> Vec<SketchEdge> {
    let is_hidden_in =
        |block: usize, name: &String| blocks[block].is_folded && graph.nodes[blocks[block].node].name != *name;

    let mut edges = Vec::new();
    let mut moved_edges = HashSet::new();
    for (index, edge) in graph.edges.iter().enumerate() {
        let Some((&from, &to)) = block_by_name.get(&edge.source).zip(block_by_name.get(&edge.target)) else {
            continue;
        };
        let (guest, host) = if edge.kind.nests_source() {
            (from, to)
        } else {
            (to, from)
        };
        if edge.kind.nests() && blocks[guest].host == Some(host) {
            continue;
        }
        let has_hidden_end = is_hidden_in(from, &edge.source) || is_hidden_in(to, &edge.target);
        if has_hidden_end && (from == to || !moved_edges.insert((from, to, edge.kind))) {
            continue;
        }
        edges.push(SketchEdge { edge: index, from, to });
    }
    edges
}
