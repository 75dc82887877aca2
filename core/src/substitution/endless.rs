//! Finds abstract nodes whose substitution never ends, whichever implementations are taken.

use std::collections::HashMap;

use super::{arguments, implementations, is_abstract};
use crate::text::FileId;
use crate::topology::{Facts, Listed, NodeId};

/// Implementations that are nested deeper than this count as never ending.
pub(crate) const MOST_DEPTH: usize = 32;
/// The search gives up, and reports nothing more, after it has entered this many implementations.
const MOST_VISITS: usize = 2_000;

/// Each such node, with the files that it leads through.
pub(crate) fn endless_nodes(facts: Facts) -> Vec<(NodeId, Vec<String>)> {
    let mut search = Search {
        trail: Vec::new(),
        settled: HashMap::new(),
        visits: 0,
    };
    let nodes = facts.topology.node_ids().filter(|&node| is_abstract(facts, node));
    nodes
        .filter_map(|node| Some((node, search.node(facts, node)?)))
        .collect()
}

/// An implementation with what is passed to it. Filters may end a recursion whose values change on the way.
type Visit = (FileId, String);
/// None if it ends.
type Loop = Option<Vec<String>>;

struct Search {
    trail: Vec<Visit>,
    settled: HashMap<Visit, Loop>,
    visits: usize,
}

impl Search {
    fn node(&mut self, facts: Facts, node: NodeId) -> Loop {
        let ranked = implementations(facts, node);
        let loops = ranked
            .remaining()
            .into_iter()
            .map(|candidate| self.enter(facts, node, candidate.subject));
        loops.collect::<Option<Vec<Vec<String>>>>()?.into_iter().next()
    }

    fn enter(&mut self, outer: Facts, node: NodeId, listed: &Listed) -> Loop {
        let inner = listed.facts(outer.catalog);
        let open: Vec<NodeId> = inner
            .topology
            .node_ids()
            .filter(|&node| is_abstract(inner, node))
            .collect();
        if open.is_empty() {
            return None;
        }
        let passed = arguments(outer, node, inner);
        let visit = (listed.file.id, format!("{passed:?}"));
        if self.trail.contains(&visit) || self.trail.len() >= MOST_DEPTH {
            return Some(vec![listed.file.path.clone()]);
        }
        if let Some(known) = self.settled.get(&visit) {
            return known.clone();
        }
        self.visits += 1;
        if self.visits > MOST_VISITS {
            return None;
        }
        self.trail.push(visit.clone());
        let deeper = open.into_iter().find_map(|node| {
            self.node(
                Facts {
                    arguments: &passed,
                    ..inner
                },
                node,
            )
        });
        self.trail.pop();
        let found = deeper.map(|files| [vec![listed.file.path.clone()], files].concat());
        // What loops back into the trail may yet end, if something on the trail has another way out.
        if found.is_none() || self.trail.is_empty() {
            self.settled.insert(visit, found.clone());
        }
        found
    }
}
