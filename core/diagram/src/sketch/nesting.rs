//! Works out the blocks of the nested view, in which a node is inside its host, a port inside the node that it is bound
//! to, and a volume inside the one node that attaches it. This file calls the outer node the *host* in all three cases.
//!
//! The nodes that are directly inside a host are its *guests*. They are placed in centred rows, and a guest that has a
//! relationship to another is in a row above it. So the sizes are measured from the inside out, and then the blocks are
//! placed from the outside in.

use std::collections::BTreeSet;

use tela_text::collections::HashMap;

use super::Block;
use crate::card::FOLD_BUTTON_WIDTH;
use crate::geometry::sort_by_number;
use crate::graph::IndexedEdge;
use crate::{Card, EdgeKind, Graph, Point, Positions, Rect};

/// A node that would be nested deeper than this is drawn outside its host.
const MAX_DEPTH: usize = 24;
/// The limit on how many rows the relationships among guests can ask for.
const MAX_LEVEL: usize = 8;
/// The space between a host's border and its guests: `x` to the left and the right, and `y` below.
const PADDING: Point = Point::new(18.0, 32.0);
/// The distance from a host's top edge to its first row of guests.
const FIRST_ROW_TOP: f64 = Card::HEIGHT + 14.0;
/// The space between neighbouring guests, and between rows.
const GAP: Point = Point::new(44.0, 60.0);
/// A row of guests may always be this wide before it wraps.
const MIN_WRAP_WIDTH: f64 = 900.0;
/// Two outermost blocks that are closer than this are moved apart.
const MIN_DISTANCE: f64 = 20.0;

/// The blocks of the nested view.
#[derive(Default)]
pub(super) struct NestedBlocks {
    pub blocks: Vec<Block>,
    /// The index of the block that shows each node: its own block, or that of a folded host.
    pub block_by_name: HashMap<String, usize>,
}

/// Nests the nodes of a graph. An outermost node without a position is left out, with all that is nested in it.
pub(super) fn nest(graph: &Graph, positions: &Positions, folded: &BTreeSet<String>) -> NestedBlocks {
    let edges = graph.indexed_edges();
    let hosts = choose_hosts(graph.nodes.len(), &edges);
    let mut layout = NestedLayout::new(graph, folded, &hosts, &edges);

    let mut occupied: Vec<Rect> = Vec::new();
    for node in (0..graph.nodes.len()).filter(|&node| hosts[node].is_none()) {
        let Some(&position) = positions.get(&graph.nodes[node].name) else {
            continue;
        };
        let size = layout.measure(node);
        let rect = Rect::new(Point::of(position), size.x, size.y).moved_clear_of(&occupied, MIN_DISTANCE, GAP.x);
        layout.place(node, rect, None);
        occupied.push(rect);
    }
    layout.result
}

/// The host of each node, by the first of its nesting edges that neither closes a cycle nor nests too deeply.
fn choose_hosts(node_count: usize, edges: &[IndexedEdge]) -> Vec<Option<usize>> {
    let mut attachment_counts = vec![0; node_count];
    for attachment in edges.iter().filter(|indexed| indexed.edge.kind == EdgeKind::Attachment) {
        attachment_counts[attachment.target] += 1;
    }

    let mut hosts: Vec<Option<usize>> = vec![None; node_count];
    // How many levels are nested in each node so far.
    let mut inner_depths = vec![0; node_count];
    for &IndexedEdge { edge, source, target } in edges {
        let (guest, host) = match edge.kind {
            EdgeKind::Attachment if attachment_counts[target] == 1 => (target, source),
            kind if kind.nests_source() => (source, target),
            _ => continue,
        };
        let new_hosts: Vec<usize> = std::iter::successors(Some(host), |&node| hosts[node]).collect();
        if hosts[guest].is_some() || new_hosts.contains(&guest) || new_hosts.len() + inner_depths[guest] > MAX_DEPTH {
            continue;
        }

        hosts[guest] = Some(host);
        for (distance, host) in (1..).zip(new_hosts) {
            inner_depths[host] = inner_depths[host].max(inner_depths[guest] + distance);
        }
    }
    hosts
}

/// The two guests of one host that an edge runs between, if there are such. Each is an end of the edge, or has that end
/// nested in it.
fn guests_joined_by(edge: &IndexedEdge, hosts: &[Option<usize>]) -> Option<(usize, usize)> {
    let guests_around =
        |node: usize| std::iter::successors(Some(node), |&inner| hosts[inner]).filter(|&node| hosts[node].is_some());
    let (source, target) = guests_around(edge.source).find_map(|source| {
        let target = guests_around(edge.target).find(|&target| hosts[source] == hosts[target])?;
        Some((source, target))
    })?;
    (source != target).then_some((source, target))
}

/// The state of the nesting. Each list is indexed like [`Graph::nodes`].
struct NestedLayout<'a> {
    graph: &'a Graph,
    folded: &'a BTreeSet<String>,
    guests: Vec<Vec<usize>>,
    /// Among the guests of one host, those with a higher level are in a higher row.
    levels: Vec<usize>,
    /// A guest in a higher row that has a relationship to this one, and under which this one should be placed.
    placed_under: Vec<Option<usize>>,
    /// The rectangle of each guest, relative to the top left corner of its host.
    rects_in_host: Vec<Rect>,
    nested_counts: Vec<usize>,
    result: NestedBlocks,
}

/// One row of guests.
struct Row {
    level: usize,
    size: Point,
    /// Each guest with its size, from left to right.
    guests: Vec<(usize, Point)>,
}

impl<'a> NestedLayout<'a> {
    fn new(graph: &'a Graph, folded: &'a BTreeSet<String>, hosts: &[Option<usize>], edges: &[IndexedEdge]) -> Self {
        let node_count = graph.nodes.len();
        let mut guests = vec![Vec::new(); node_count];
        for (node, host) in hosts.iter().enumerate() {
            if let Some(host) = *host {
                guests[host].push(node);
            }
        }

        // Each pass raises a source above its target. The number of passes is fixed, since there may be cycles.
        let related: Vec<(usize, usize)> = edges.iter().filter_map(|edge| guests_joined_by(edge, hosts)).collect();
        let mut levels = vec![0; node_count];
        for _ in 0..MAX_LEVEL {
            for &(source, target) in &related {
                levels[source] = levels[source].max(levels[target] + 1).min(MAX_LEVEL);
            }
        }

        let mut placed_under = vec![None; node_count];
        for &(source, target) in &related {
            if levels[source] > levels[target] && placed_under[target].is_none() {
                placed_under[target] = Some(source);
            }
        }

        Self {
            graph,
            folded,
            guests,
            levels,
            placed_under,
            rects_in_host: vec![Rect::default(); node_count],
            nested_counts: vec![0; node_count],
            result: NestedBlocks::default(),
        }
    }

    fn is_folded(&self, node: usize) -> bool {
        !self.guests[node].is_empty() && self.folded.contains(&self.graph.nodes[node].name)
    }

    /// Returns the size of a node with all that is nested in it, and records where in it each guest is.
    fn measure(&mut self, node: usize) -> Point {
        let graph_node = &self.graph.nodes[node];
        let card_width = Card::width_for(graph_node);
        if self.guests[node].is_empty() {
            return Point::new(card_width, Card::HEIGHT);
        }
        let min_width = card_width.max((Card::heading_width(graph_node) + FOLD_BUTTON_WIDTH).ceil());

        let guests = self.guests_in_order(node);
        let sizes: Vec<Point> = guests.iter().map(|&guest| self.measure(guest)).collect();
        self.nested_counts[node] = guests.iter().map(|&guest| self.nested_counts[guest] + 1).sum();
        if self.is_folded(node) {
            return Point::new(min_width, Card::HEIGHT);
        }

        let rows = self.divide_into_rows(&guests, &sizes);
        let width = rows
            .iter()
            .map(|row| row.size.x + 2.0 * PADDING.x)
            .fold(min_width, f64::max);
        let mut top = FIRST_ROW_TOP;
        for row in rows {
            let mut left = ((width - row.size.x) / 2.0).round();
            for (guest, size) in row.guests {
                self.rects_in_host[guest] = Rect::new(Point::new(left, top), size.x, size.y);
                left += size.x + GAP.x;
            }
            top += row.size.y + GAP.y;
        }
        Point::new(width, top - GAP.y + PADDING.y)
    }

    /// The guests of a host from the highest level to the lowest. Within a level, they are in the order of the topmost
    /// guests that they are placed under.
    fn guests_in_order(&self, host: usize) -> Vec<usize> {
        let topmost_above = |guest: usize| {
            std::iter::successors(Some(guest), |&below| self.placed_under[below])
                .last()
                .unwrap_or(guest)
        };
        let mut guests = self.guests[host].clone();
        sort_by_number(&mut guests, |&guest| topmost_above(guest) as f64);
        sort_by_number(&mut guests, |&guest| -(self.levels[guest] as f64));
        guests
    }

    /// Starts a new row for each level, and wherever a row would make the host more than about four times as wide as high.
    fn divide_into_rows(&self, guests: &[usize], sizes: &[Point]) -> Vec<Row> {
        let area: f64 = sizes.iter().map(|size| (size.x + GAP.x) * (size.y + GAP.y)).sum();
        let wrap_width = (area * 4.0).sqrt().max(MIN_WRAP_WIDTH);

        let mut rows: Vec<Row> = Vec::new();
        for (&guest, &size) in guests.iter().zip(sizes) {
            let level = self.levels[guest];
            match rows.last_mut() {
                Some(row) if row.level == level && row.size.x + size.x < wrap_width => {
                    row.size = Point::new(row.size.x + GAP.x + size.x, row.size.y.max(size.y));
                    row.guests.push((guest, size));
                }
                _ => rows.push(Row {
                    level,
                    size,
                    guests: vec![(guest, size)],
                }),
            }
        }
        rows
    }

    /// Adds the block of a measured node at `rect`, and those of its guests unless it is folded.
    fn place(&mut self, node: usize, rect: Rect, host_block: Option<usize>) {
        let block = self.result.blocks.len();
        let is_folded = self.is_folded(node);
        self.result.blocks.push(Block {
            node,
            rect,
            host: host_block,
            nested_count: self.nested_counts[node],
            is_folded,
        });
        self.result
            .block_by_name
            .insert(self.graph.nodes[node].name.clone(), block);

        let mut guests = self.guests[node].clone();
        if is_folded {
            while let Some(hidden) = guests.pop() {
                self.result
                    .block_by_name
                    .insert(self.graph.nodes[hidden].name.clone(), block);
                guests.extend(&self.guests[hidden]);
            }
        } else {
            for guest in guests {
                self.place(guest, self.rects_in_host[guest].shifted(rect.min), Some(block));
            }
        }
    }
}
