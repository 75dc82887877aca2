//! Where every node stands and which are joined, without the details. It is cheap enough for a whole large graph,
//! and a [`Picture`](super::Picture) is drawn from it of the part that is in view.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::{Card, Frame, Point, Rect, nesting};
use crate::graph::{Graph, GraphNode, Positions};

/// The outline of a card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// The position of its node in the graph.
    pub node: usize,
    /// Where it stands.
    pub rect: Rect,
    /// The block that it is nested in.
    pub host: Option<usize>,
    /// How many nodes are nested in it, at any depth.
    pub holds: usize,
    /// Whether those are hidden.
    pub is_folded: bool,
}

/// An edge that is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SketchEdge {
    /// Its position in the graph.
    pub edge: usize,
    /// The block that it leaves.
    pub from: usize,
    /// The block that it ends at.
    pub to: usize,
}

/// A graph as blocks and links.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub graph: Arc<Graph>,
    /// A host comes before what is nested in it.
    blocks: Vec<Block>,
    /// The blocks from the top down.
    pub(super) downward: Vec<usize>,
    wiring: Arc<Wiring>,
}

/// What stays the same while blocks move.
#[derive(Debug, Default)]
struct Wiring {
    /// The block that shows each node: its own, or that of a folded host.
    by_name: HashMap<String, usize>,
    links: Vec<SketchEdge>,
    /// The links of each block.
    touching: Vec<Vec<usize>>,
}

impl Sketch {
    /// The nodes that have positions, each on its own.
    pub fn flat(graph: Arc<Graph>, positions: &Positions) -> Self {
        let block = |(node, graph_node): (usize, &GraphNode)| {
            let rect = Rect::new(
                Point::of(*positions.get(&graph_node.name)?),
                Card::width(graph_node),
                Card::HEIGHT,
            );
            Some(Block {
                node,
                rect,
                host: None,
                holds: 0,
                is_folded: false,
            })
        };
        let blocks: Vec<Block> = graph.nodes.iter().enumerate().filter_map(block).collect();
        let by_name = blocks
            .iter()
            .enumerate()
            .map(|(index, block)| (graph.nodes[block.node].name.clone(), index))
            .collect();
        Self::wired(graph, blocks, by_name)
    }

    /// Each hosted node inside its host. Only the outermost need positions, and they make room for each other.
    pub fn nested(graph: Arc<Graph>, positions: &Positions, folded: &BTreeSet<String>) -> Self {
        let (blocks, by_name) = nesting::blocks(&graph, positions, folded);
        Self::wired(graph, blocks, by_name)
    }

    fn wired(graph: Arc<Graph>, blocks: Vec<Block>, by_name: HashMap<String, usize>) -> Self {
        let (mut links, mut touching, mut lifted) = (Vec::new(), vec![Vec::new(); blocks.len()], HashSet::new());
        for (edge, own) in graph.edges.iter().enumerate() {
            let Some((&from, &to)) = by_name.get(&own.source).zip(by_name.get(&own.target)) else {
                continue;
            };
            let is_hidden =
                |block: usize, name: &String| blocks[block].is_folded && graph.nodes[blocks[block].node].name != *name;
            let is_lifted = is_hidden(from, &own.source) || is_hidden(to, &own.target);
            let is_nesting = blocks[from].host == Some(to) && own.is_hosting();
            if !is_nesting && (!is_lifted || (from != to && lifted.insert((from, to, own.stroke)))) {
                [from, to].into_iter().for_each(|end| touching[end].push(links.len()));
                links.push(SketchEdge { edge, from, to });
            }
        }
        let downward = Vec::from_iter(0..blocks.len());
        Self {
            graph,
            blocks,
            downward,
            wiring: Arc::new(Wiring {
                by_name,
                links,
                touching,
            }),
        }
        .sorted()
    }

    /// The stable sort takes about one pass when few blocks are out of order, as in each frame of a drag.
    fn sorted(mut self) -> Self {
        self.downward
            .sort_by(|&a, &b| self.blocks[a].rect.min.y.total_cmp(&self.blocks[b].rect.min.y));
        self
    }

    /// The graph that it shows.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Every block, hosts first.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Every link.
    pub fn links(&self) -> &[SketchEdge] {
        &self.wiring.links
    }

    pub(crate) fn links_of(&self, block: usize) -> impl Iterator<Item = &SketchEdge> {
        self.wiring.touching[block].iter().map(|&link| &self.wiring.links[link])
    }

    /// A block's node.
    pub fn node(&self, block: &Block) -> &GraphNode {
        &self.graph.nodes[block.node]
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.wiring.by_name.get(name).copied()
    }

    /// The block that shows a node: its own, or that of a folded host.
    pub fn block(&self, name: &str) -> Option<&Block> {
        self.index(name).map(|index| &self.blocks[index])
    }

    /// A block, then the one that it is nested in, and so on.
    pub fn lineage(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(block), |&guest| self.blocks[guest].host)
    }

    /// For each block, whether it is one of some nodes' or is nested in one.
    pub(super) fn within(&self, names: &HashSet<String>) -> Vec<bool> {
        let mut is_within = vec![false; self.blocks.len()];
        names
            .iter()
            .filter_map(|name| self.index(name))
            .for_each(|index| is_within[index] = true);
        for (index, block) in self.blocks.iter().enumerate() {
            is_within[index] |= block.host.is_some_and(|host| is_within[host]);
        }
        is_within
    }

    /// The innermost block at a point, of those that are not among or within some nodes.
    pub fn block_at(&self, point: Point, but: &HashSet<String>) -> Option<&Block> {
        let others = self
            .blocks
            .iter()
            .zip(self.within(but))
            .filter(|(_, is_left_out)| !is_left_out);
        others.map(|(block, _)| block).rfind(|block| block.rect.contains(point))
    }

    /// This sketch with some nodes, and all that is nested in them, moved by a step.
    pub fn moved(&self, names: &HashSet<String>, by: Point) -> Self {
        let mut moved = self.clone();
        for (block, _) in moved
            .blocks
            .iter_mut()
            .zip(self.within(names))
            .filter(|(_, is_moved)| *is_moved)
        {
            block.rect = block.rect.shifted(by);
        }
        moved.sorted()
    }

    /// Where the blocks stand.
    pub fn positions(&self) -> Positions {
        self.blocks
            .iter()
            .map(|block| (self.node(block).name.clone(), block.rect.min.rounded()))
            .collect()
    }

    pub(super) fn inside(&self) -> Option<Rect> {
        self.blocks.iter().map(|block| block.rect).reduce(Rect::union)
    }

    /// A rectangle around everything, if there is anything.
    pub fn bounds(&self) -> Option<Rect> {
        let cards = self
            .inside()
            .map(|rect| rect.grown(if self.graph.groups.is_empty() { 0.0 } else { 28.0 }));
        let frame = self.graph.boundary.as_ref().map(|boundary| Frame::new(boundary, self));
        let around = frame
            .iter()
            .flat_map(|frame| frame.chips.iter().map(|chip| chip.rect).chain([frame.rect]));
        around.chain(cards).reduce(Rect::union)
    }

    /// A block's card, with its ports in the order of the blocks that they lead to.
    pub(super) fn card(&self, index: usize) -> Card {
        let mut card = Card::new(self.node(&self.blocks[index]), &self.blocks[index]);
        let mean = |far_end: &dyn Fn(&SketchEdge) -> Option<usize>| {
            let ends = self
                .links_of(index)
                .filter_map(far_end)
                .map(|end| self.blocks[end].rect.centre().x);
            let (sum, count) = ends.fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
            (count > 0.0).then(|| sum / count)
        };
        let edge = |link: &SketchEdge| &self.graph.edges[link.edge];
        card.face(
            |port| mean(&|link| (link.from == index && edge(link).requirement == port).then_some(link.to)),
            |port| {
                mean(&|link| (link.to == index && edge(link).capability.as_deref() == Some(port)).then_some(link.from))
            },
        );
        card
    }
}
