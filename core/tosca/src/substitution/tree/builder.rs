//! Builds a [`SubstitutionTree`], by choosing an implementation for each abstract node from the root downwards.

use std::collections::{HashMap, HashSet};

use tela_text::collections::IndexSet;
use tela_text::path;

use super::{Instance, InstanceId, NodeInstance, ROOT_INSTANCE, SubstitutionTree, UnimplementedNode};
use crate::diagnostic::list_alternatives;
use crate::project::ChoiceKind;
use crate::substitution::implementations::{rank, rank_implementations_in};
use crate::substitution::{
    MAX_SUBSTITUTION_DEPTH, MatchLevel, RankedCandidate, RankedCandidates, is_abstract, passed_arguments,
};
use crate::topology::{Arguments, CatalogEntry, SemanticModel};

/// The most nodes that all the implementations together may add.
const MAX_ADDED_NODES: usize = 20_000;

struct TreeBuilder<'a> {
    tree: SubstitutionTree<'a>,
    added_nodes: usize,
}

impl<'a> SubstitutionTree<'a> {
    /// Builds the tree below a service. A node gets the implementation that the user has chosen, or else the only one
    /// that may match.
    pub fn build(model: SemanticModel<'a>) -> Self {
        let tree = Self {
            instances: Vec::new(),
            children: HashMap::new(),
            used_names: HashSet::new(),
            stale_choice_notes: IndexSet::default(),
            unimplemented_nodes: Vec::new(),
        };
        let mut builder = TreeBuilder { tree, added_nodes: 0 };
        builder.add_instance(model, model.arguments.clone(), None, 0);
        builder.tree
    }
}

impl<'a> TreeBuilder<'a> {
    /// Adds an instance, and then the implementations of its abstract nodes. The root has the depth 0.
    fn add_instance(
        &mut self,
        model: SemanticModel<'a>,
        arguments: Arguments,
        parent: Option<NodeInstance>,
        depth: usize,
    ) {
        let id = InstanceId(self.tree.instances.len());
        let flat_names = self.tree.allocate_flat_names(model.topology, parent);
        self.tree.instances.push(Instance {
            model,
            arguments,
            parent,
            flat_names,
        });
        if let Some(parent) = parent {
            self.tree.children.insert(parent, id);
        }

        for node in self.tree.node_instances(id) {
            if is_abstract(model, node.node)
                && let Err(unimplemented) = self.implement(node, depth)
            {
                self.tree.unimplemented_nodes.push(unimplemented);
            }
        }
    }

    fn implement(&mut self, node: NodeInstance, depth: usize) -> Result<(), UnimplementedNode> {
        let ranked = self.rank_implementations(node);
        let implementation = self.only_remaining(node, &ranked)?;
        self.note_stale_choice(node, &ranked, implementation);

        let inner = implementation.model(self.root().catalog);
        self.added_nodes += inner.topology.nodes.len();
        if depth >= MAX_SUBSTITUTION_DEPTH {
            let file = path::file_name(&implementation.file.path);
            let reason = format!(
                "substitution never ends in `{file}`, or is past the limit of {} levels",
                MAX_SUBSTITUTION_DEPTH
            );
            return Err(unimplemented(node, reason));
        }
        if self.added_nodes > MAX_ADDED_NODES {
            let reason = "the implementations add more than the limit of 20,000 nodes";
            return Err(unimplemented(node, reason.to_owned()));
        }

        let passed = passed_arguments(self.tree.model(node.instance), node.node, inner);
        self.add_instance(inner, passed, Some(node), depth + 1);
        Ok(())
    }

    fn root(&self) -> SemanticModel<'a> {
        self.tree.instances[ROOT_INSTANCE.0].model
    }

    /// A choice that is stored for the root service, under the flat name of the node, overrides one that is stored for
    /// the service of the node.
    fn rank_implementations(&self, node: NodeInstance) -> RankedCandidates<&'a CatalogEntry> {
        let root = self.root();
        let mut ranked = rank_implementations_in(root.catalog, self.tree.model(node.instance), node.node);

        let choices = root.catalog.project.choices();
        if let Some(choice) = choices.get(
            &root.entry().path,
            self.tree.flat_node_name(node),
            &ChoiceKind::Implementation,
        ) {
            ranked.choice = Some(choice.clone());
        }
        // A choice may have become stale because it is for another type. The note on that needs its match result.
        if ranked.choice.is_some() && !ranked.candidates.iter().any(|candidate| ranked.is_choice(candidate)) {
            let all = root.catalog.implementations().collect();
            ranked.candidates = rank(all, self.tree.model(node.instance), node.node).candidates;
        }
        ranked
    }

    /// The one implementation that a node can get, or why there are none or several.
    fn only_remaining(
        &self,
        node: NodeInstance,
        ranked: &RankedCandidates<&'a CatalogEntry>,
    ) -> Result<&'a CatalogEntry, UnimplementedNode> {
        let name = self.tree.flat_node_name(node);
        let relative_path =
            |candidate: &RankedCandidate<_>| path::relative(&self.root().entry().path, &candidate.pick.file);

        match ranked.remaining().as_slice() {
            [only] => Ok(only.item),
            [] => {
                let of_right_type = ranked
                    .candidates
                    .iter()
                    .filter(|candidate| candidate.match_result.level != MatchLevel::OtherType);
                let reasons: String = of_right_type
                    .map(|candidate| format!("; in `{}`, {}", relative_path(candidate), candidate.match_result.reason))
                    .collect();
                let verb = if reasons.is_empty() {
                    "implements the type of"
                } else {
                    "matches"
                };
                Err(unimplemented(node, format!("no service {verb} `{name}`{reasons}")))
            }
            several => {
                let files: Vec<String> = several.iter().map(|candidate| relative_path(candidate)).collect();
                let list = list_alternatives(files.iter().map(String::as_str))
                    .unwrap_or_else(|| format!("`{}`", files.join("`, `")));
                Err(UnimplementedNode {
                    node_instance: node,
                    reason: format!("`{name}` could be implemented by {list}, and none is chosen"),
                    needs_choice: true,
                })
            }
        }
    }

    /// Adds a note if the user has chosen another implementation than the one that is `used`.
    fn note_stale_choice(&mut self, node: NodeInstance, ranked: &RankedCandidates<&CatalogEntry>, used: &CatalogEntry) {
        let mut unused = ranked
            .candidates
            .iter()
            .filter(|candidate| candidate.pick.file != used.file.path);
        if let Some(stale) = unused.find(|candidate| ranked.is_choice(candidate)) {
            let file = path::file_name(&stale.pick.file);
            let name = self.tree.flat_node_name(node);
            let note = format!(
                "`{file}` was chosen for `{name}`, but does not match: {}",
                stale.match_result.reason
            );
            self.tree.stale_choice_notes.insert(note);
        }
    }
}

fn unimplemented(node: NodeInstance, reason: String) -> UnimplementedNode {
    UnimplementedNode {
        node_instance: node,
        reason,
        needs_choice: false,
    }
}
