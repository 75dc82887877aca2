//! Lays out a sketch from the inside out: blocks that belong together are arranged first, and then count as one box.
//!
//! Each outermost block starts as a cluster of its own. Clusters are merged for each stack of hosts in a large graph, then
//! for each group from the smallest to the largest, and finally all that are left.

use tela_text::collections::{HashMap, HashSet};

use super::arrangement::Arrangement;
use super::{BoxEdge, MAX_SMALL_GRAPH, Variant, layers};
use crate::geometry::sort_by_number;
use crate::{GraphGrouping, Point, Sketch, SketchEdge};

/// The space for the outline and the label of a group.
const GROUP_MARGIN: Point = Point::new(12.0, 10.0);
/// The members of a group are arranged for at least this aspect ratio, since a flat group fits better among the rows.
const MIN_GROUP_ASPECT: f64 = 2.5;

/// A cluster that has been merged this often joins no further group. Hundreds of groups that share one member would
/// otherwise be nested in each other, each with its margin, and each would go through all the blocks of the others.
const MAX_DEPTH: usize = 8;

/// Returns the top left corner of each outermost block, indexed like the blocks of the sketch.
pub(super) fn arrange(sketch: &Sketch, aspect: f64, variant: Variant) -> Vec<Point> {
    let mut clustering = Clustering::new(sketch, variant);
    let blocks = sketch.blocks();
    let outermost: Vec<usize> = (0..blocks.len())
        .filter(|&block| blocks[block].host.is_none())
        .collect();

    // In a large graph, a machine with all that it hosts is a unit that the eye can follow.
    if outermost.len() > MAX_SMALL_GRAPH {
        clustering.merge_hosting_stacks(&outermost, aspect);
    }

    let mut groups: Vec<&GraphGrouping> = sketch.graph().groups.iter().collect();
    sort_by_number(&mut groups, |group| group.nodes.len() as f64);
    for group in groups {
        clustering.merge_group(group, aspect.max(MIN_GROUP_ASPECT));
    }

    let remaining = outermost
        .into_iter()
        .filter(|&block| clustering.cluster_of[block] == block)
        .collect();
    clustering.merge(remaining, aspect, Point::default());
    clustering.corners
}

/// Some outermost blocks that are arranged among themselves, and from then on move as one.
#[derive(Default)]
struct Cluster {
    blocks: Vec<usize>,
    size: Point,
    /// How many merges its innermost block has been through.
    depth: usize,
}

/// All that an arrangement depends on. The numbers are given by their bits, so that they can be hashed.
#[derive(PartialEq, Eq, Hash)]
struct LayoutKey {
    sizes: Vec<(u64, u64)>,
    edges: Vec<(usize, usize, [u64; 2], bool)>,
    aspect: u64,
}

impl LayoutKey {
    fn new(sizes: &[Point], edges: &[BoxEdge], aspect: f64) -> Self {
        let edge_key = |edge: &BoxEdge| {
            (
                edge.from,
                edge.to,
                [edge.from_offset, edge.to_offset].map(f64::to_bits),
                edge.nests,
            )
        };
        Self {
            sizes: sizes.iter().map(|size| (size.x.to_bits(), size.y.to_bits())).collect(),
            edges: edges.iter().map(edge_key).collect(),
            aspect: aspect.to_bits(),
        }
    }
}

/// Which way to follow hosting edges.
#[derive(Clone, Copy)]
enum Towards {
    Hosts,
    Guests,
    Both,
}

/// The clusters so far. Each list is indexed like the blocks of the sketch, and only the outermost blocks count.
struct Clustering<'a> {
    sketch: &'a Sketch,
    variant: Variant,
    /// Each cluster has the index of its first block. Those that have been merged into another are empty.
    clusters: Vec<Cluster>,
    cluster_of: Vec<usize>,
    /// The top left corner of each block within its cluster.
    corners: Vec<Point>,
    /// The edges that start or end at each block, or at a block that is nested in it.
    edges: Vec<Vec<SketchEdge>>,
    /// A large service repeats a few kinds of stack many times, and each kind is arranged only once.
    arrangements: HashMap<LayoutKey, Arrangement>,
}

impl<'a> Clustering<'a> {
    fn new(sketch: &'a Sketch, variant: Variant) -> Self {
        let blocks = sketch.blocks();
        let mut edges = vec![Vec::new(); blocks.len()];
        for edge in sketch.edges() {
            edges[sketch.outermost(edge.from)].push(*edge);
            edges[sketch.outermost(edge.to)].push(*edge);
        }

        let single_block = |index: usize| Cluster {
            blocks: vec![index],
            size: blocks[index].rect.size(),
            depth: 0,
        };
        Self {
            sketch,
            variant,
            clusters: (0..blocks.len()).map(single_block).collect(),
            cluster_of: (0..blocks.len()).collect(),
            corners: vec![Point::default(); blocks.len()],
            edges,
            arrangements: HashMap::default(),
        }
    }

    /// Makes one cluster of each set of blocks that hosting edges join.
    fn merge_hosting_stacks(&mut self, outermost: &[usize], aspect: f64) {
        let mut merged = HashSet::default();
        for &block in outermost {
            if !merged.contains(&block) {
                let stack = self.follow_hosting(&[block], Towards::Both);
                merged.extend(stack.iter().copied());
                self.merge(stack, aspect, Point::default());
            }
        }
    }

    /// Makes one cluster of the members of a group.
    ///
    /// Whatever is hosted on one member and hosts another has to come along, or a host would end up above its guest.
    fn merge_group(&mut self, group: &GraphGrouping, aspect: f64) {
        let blocks = group.nodes.iter().filter_map(|name| self.sketch.block_index(name));
        let mut members: Vec<usize> = blocks.map(|block| self.cluster_around(block)).collect();
        members.retain(|&cluster| self.clusters[cluster].depth < MAX_DEPTH);

        let above_a_member: HashSet<usize> = self.follow_hosting(&members, Towards::Guests).into_iter().collect();
        let mut between_members = self.follow_hosting(&members, Towards::Hosts);
        between_members.retain(|cluster| above_a_member.contains(cluster));
        self.merge(between_members, aspect, GROUP_MARGIN);
    }

    /// Arranges some clusters, and replaces them by one that has a margin around them.
    fn merge(&mut self, mut members: Vec<usize>, aspect: f64, margin: Point) {
        members.sort_unstable();
        let Some(&first) = members.first() else { return };
        let sizes: Vec<Point> = members.iter().map(|&cluster| self.clusters[cluster].size).collect();
        let edges = self.edges_among(&members);
        let is_thorough = self.sketch.blocks().len() <= MAX_SMALL_GRAPH;
        let arrangement = self
            .arrangements
            .entry(LayoutKey::new(&sizes, &edges, aspect))
            .or_insert_with(|| layers::arrange(&sizes, &edges, aspect, self.variant, is_thorough));

        let mut merged = Cluster {
            blocks: Vec::new(),
            size: arrangement.size + margin * 2.0,
            depth: 0,
        };
        for &(index, corner) in &arrangement.corners {
            let member = std::mem::take(&mut self.clusters[members[index]]);
            merged.depth = merged.depth.max(member.depth + 1);
            for block in member.blocks {
                self.cluster_of[block] = first;
                self.corners[block] = self.corners[block] + corner + margin;
                merged.blocks.push(block);
            }
        }
        self.clusters[first] = merged;
    }

    /// The edges from one of some clusters to another. Their ends are indices into `members`.
    fn edges_among(&self, members: &[usize]) -> Vec<BoxEdge> {
        let indices: HashMap<usize, usize> = members.iter().copied().zip(0..).collect();
        let mut edges = Vec::new();
        for (from, &cluster) in members.iter().enumerate() {
            for (edge, _) in self.edges_of(cluster) {
                let target = self.cluster_around(edge.to);
                let leaves_cluster = self.cluster_around(edge.from) == cluster && target != cluster;
                if leaves_cluster && let Some(&to) = indices.get(&target) {
                    edges.push(BoxEdge {
                        from,
                        to,
                        from_offset: self.offset_from_centre(edge.from),
                        to_offset: self.offset_from_centre(edge.to),
                        nests: self.sketch.graph_edge(edge).kind.nests(),
                    });
                }
            }
        }
        edges
    }

    /// The clusters in `start`, and all that can be reached from them along hosting edges.
    fn follow_hosting(&self, start: &[usize], towards: Towards) -> Vec<usize> {
        let mut seen = HashSet::default();
        let mut found: Vec<usize> = start.iter().copied().filter(|&cluster| seen.insert(cluster)).collect();
        let mut next = 0;
        while let Some(&cluster) = found.get(next) {
            for (edge, block) in self.edges_of(cluster) {
                let has_direction = match towards {
                    Towards::Hosts => edge.from == block,
                    Towards::Guests => edge.to == block,
                    Towards::Both => true,
                };
                if has_direction && self.sketch.graph_edge(edge).kind.nests_source() {
                    let ends = [edge.from, edge.to].map(|end| self.cluster_around(end));
                    found.extend(ends.into_iter().filter(|&end| seen.insert(end)));
                }
            }
            next += 1;
        }
        found
    }

    /// The edges that touch a cluster, each with the outermost block at which it does.
    fn edges_of(&self, cluster: usize) -> impl Iterator<Item = (&SketchEdge, usize)> {
        let blocks = self.clusters[cluster].blocks.iter();
        blocks.flat_map(|&block| self.edges[block].iter().map(move |edge| (edge, block)))
    }

    /// The cluster that contains a block, which may be a nested one.
    fn cluster_around(&self, block: usize) -> usize {
        self.cluster_of[self.sketch.outermost(block)]
    }

    /// How far the centre of a block is to the right of the centre of its cluster.
    fn offset_from_centre(&self, block: usize) -> f64 {
        let blocks = self.sketch.blocks();
        let outermost = self.sketch.outermost(block);
        let x_in_cluster = self.corners[outermost].x + blocks[block].rect.centre().x - blocks[outermost].rect.min.x;
        x_in_cluster - self.clusters[self.cluster_of[outermost]].size.x / 2.0
    }
}
