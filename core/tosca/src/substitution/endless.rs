//! Finds the abstract nodes whose substitution never ends, whichever implementations are chosen.

use std::collections::{HashMap, HashSet};

use tela_text::FileId;

use super::{MAX_SUBSTITUTION_DEPTH, is_abstract, passed_arguments, rank_implementations};
use crate::topology::{Access, Arguments, CatalogEntry, NodeId, SemanticModel};

/// After it has entered this many implementations, the search gives up and reports nothing more.
const MAX_VISITS: usize = 2_000;

/// The abstract nodes whose substitution never ends, each with the paths of the files that it goes through.
pub fn endless_substitutions(model: SemanticModel) -> Vec<(NodeId, Vec<String>)> {
    let mut search = Search::default();
    let mut endless = Vec::new();
    for node in abstract_nodes(model) {
        model.topology.log(Access::Together(node));
        endless.extend(search.find_recursion(model, node).map(|files| (node, files)));
    }
    // An implementation may be this very file, or may import it.
    if search.files_entered.contains(&model.entry().id) {
        model.topology.log(Access::Everything);
    }
    endless
}

fn abstract_nodes(model: SemanticModel<'_>) -> impl Iterator<Item = NodeId> {
    model.topology.node_ids().filter(move |&node| is_abstract(model, node))
}

/// An implementation with the values that are passed to it. Meeting the same file again is not enough to prove a
/// recursion endless, since a filter may end it when the values change.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Visit {
    file: FileId,
    /// The arguments in their debug format, because values with floats in them cannot be hashed.
    arguments: String,
}

impl Visit {
    fn new(file: FileId, arguments: &Arguments) -> Self {
        Self {
            file,
            arguments: format!("{arguments:?}"),
        }
    }
}

/// A depth-first search. Its methods return the paths of the files in an endless recursion, or `None` if the
/// substitution can end.
#[derive(Default)]
struct Search {
    stack: Vec<Visit>,
    results: HashMap<Visit, Option<Vec<String>>>,
    visit_count: usize,
    /// The files of the implementations that have abstract nodes themselves.
    files_entered: HashSet<FileId>,
}

impl Search {
    /// The substitution of a node is endless only if it is so with every implementation that the node may get.
    fn find_recursion(&mut self, model: SemanticModel, node: NodeId) -> Option<Vec<String>> {
        let mut first = None;
        for candidate in rank_implementations(model, node).remaining() {
            let files = self.find_recursion_through(model, node, candidate.item)?;
            first.get_or_insert(files);
        }
        first
    }

    fn find_recursion_through(
        &mut self,
        outer: SemanticModel,
        node: NodeId,
        implementation: &CatalogEntry,
    ) -> Option<Vec<String>> {
        let inner = implementation.model(outer.catalog);
        let inner_nodes: Vec<NodeId> = abstract_nodes(inner).collect();
        if inner_nodes.is_empty() {
            return None;
        }

        self.files_entered.extend(inner.types.scope.files().map(|file| file.id));
        let passed = passed_arguments(outer, node, inner);
        let visit = Visit::new(implementation.file.id, &passed);
        if self.stack.contains(&visit) || self.stack.len() >= MAX_SUBSTITUTION_DEPTH {
            return Some(vec![implementation.file.path.clone()]);
        }
        if let Some(result) = self.results.get(&visit) {
            return result.clone();
        }
        self.visit_count += 1;
        if self.visit_count > MAX_VISITS {
            return None;
        }

        self.stack.push(visit.clone());
        let inner = inner.with_arguments(&passed);
        let mut result = inner_nodes
            .into_iter()
            .find_map(|node| self.find_recursion(inner, node));
        self.stack.pop();
        if let Some(files) = &mut result {
            files.insert(0, implementation.file.path.clone());
        }

        // A recursion that leads back into the stack is not final yet, since a node on the stack may have another
        // implementation that ends it.
        if result.is_none() || self.stack.is_empty() {
            self.results.insert(visit, result.clone());
        }
        result
    }
}
