//! Finds abstract nodes whose substitution never ends, whichever implementations are taken.

use std::collections::HashMap;

use tela_text::FileId;

use super::{arguments, implementations, is_abstract};
use crate::topology::{Listed, NodeId, SemanticModel};

/// Implementations that are nested deeper than this count as never ending.
pub const MOST_DEPTH: usize = 32;
/// The search gives up, and reports nothing more, after it has entered this many implementations.
const MOST_VISITS: usize = 2_000;

/// Each such node, with the files that it leads through.
pub fn endless_nodes(model: SemanticModel) -> Vec<(NodeId, Vec<String>)> {
    let mut search = Search {
        trail: Vec::new(),
        settled: HashMap::new(),
        visits: 0,
    };
    let nodes = model.topology.node_ids().filter(|&node| is_abstract(model, node));
    nodes
        .filter_map(|node| Some((node, search.node(model, node)?)))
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
    fn node(&mut self, model: SemanticModel, node: NodeId) -> Loop {
        let ranked = implementations(model, node);
        let loops = ranked
            .remaining()
            .into_iter()
            .map(|candidate| self.enter(model, node, candidate.subject));
        loops.collect::<Option<Vec<Vec<String>>>>()?.into_iter().next()
    }

    fn enter(&mut self, outer: SemanticModel, node: NodeId, listed: &Listed) -> Loop {
        let inner = listed.model(outer.catalog);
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
                SemanticModel {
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
