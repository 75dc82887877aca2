//! Follows a traversal path of TOSCA 2.0 (section 10.3), such as `[SELF, RELATIONSHIP, database, TARGET, port]`.
//!
//! The walk alternates between nodes and relationships. It carries a [`PathPrefix`], the steps that reach the same
//! place in the result. An abstract node has no such steps, so the prefix is lost there, and starts again at the name
//! of the next node that the result has. If `db` is abstract, `[db, RELATIONSHIP, host, TARGET, ip]` thus becomes
//! `[server, ip]`.

use tela_tosca::ast::Call;
use tela_tosca::grammar::Version;
use tela_tosca::substitution::NodeInstance;
use tela_tosca::topology::{MemberPath, Owner};
use tela_yaml::{Name, Node, ScalarKind, Value};

use super::{IndexedRelationship, PathPrefix, PathRead, split_first_word};
use crate::flatten::{FlattenResult, Flattener};

impl<'t> Flattener<'t> {
    /// Rewrites a read whose path is `start`, followed by `steps`.
    pub(super) fn follow_traversal_path(
        &mut self,
        read: PathRead,
        start: &str,
        steps: &[Node],
    ) -> FlattenResult<Option<Value>> {
        let instance = read.context.instance;
        let self_prefix = (!read.context.is_moved).then(|| vec![Value::text("SELF")]);
        match (start, read.context.owner) {
            ("SELF", Owner::Node(node)) => {
                self.follow_from_node(read, NodeInstance { instance, node }, self_prefix, steps)
            }
            ("SELF", Owner::Relationship(id)) => match self.relationship_of_assignment(instance, id) {
                Some(indexed) => self.follow_from_relationship(read, &indexed, self_prefix, steps),
                None => self.keep_read(read),
            },
            _ => match self.tree.model(instance).topology.node_id(start) {
                Some(node) => self.follow_from_named_node(read, NodeInstance { instance, node }, steps),
                None => self.keep_read(read),
            },
        }
    }

    /// Follows a path that starts with the name of a node. `steps` may start with the index of one of its copies.
    fn follow_from_named_node(
        &mut self,
        read: PathRead,
        named: NodeInstance,
        steps: &[Node],
    ) -> FlattenResult<Option<Value>> {
        let (written_index, rest) = split_index(steps);
        let node_instance = self.tree.resolve_selection(named);
        let index = match (self.index_of_selected_node(named)?, written_index) {
            (Some(index), _) => Some(index),
            (None, Some(written)) => self.rewrite_in(read.context, written)?,
            (None, None) => None,
        };
        let reads_all_copies = index.as_ref().and_then(Value::as_text) == Some("ALL");

        let mut prefix = vec![Value::text(self.tree.flat_node_name(node_instance))];
        prefix.extend(index);
        let value = self.follow_from_node(read, node_instance, Some(prefix), rest)?;

        if reads_all_copies && self.is_abstract(node_instance) {
            Ok(Some(collect_all(value.into_iter().collect(), rest)))
        } else {
            Ok(value)
        }
    }

    /// Follows `steps` from a node, which `prefix` leads to unless the node is abstract.
    fn follow_from_node(
        &mut self,
        read: PathRead,
        node_instance: NodeInstance,
        prefix: PathPrefix,
        steps: &[Node],
    ) -> FlattenResult<Option<Value>> {
        let prefix = if self.is_abstract(node_instance) { None } else { prefix };
        let words: Vec<Option<&str>> = steps.iter().take(3).map(Node::text).collect();
        let (member, nested_steps) = match words[..] {
            [Some("RELATIONSHIP"), Some(requirement), _] => {
                return self.within_limits(|flattener| {
                    flattener.follow_requirement(read, node_instance, requirement, prefix, steps)
                });
            }
            _ if prefix.is_some() => return self.finish_read(read, prefix, steps),
            [Some("CAPABILITY"), Some(capability), Some(name)] if name != "RELATIONSHIP" => {
                (MemberPath::new(Some(capability), name), &steps[3..])
            }
            [Some(name), ..] if name != "CAPABILITY" => (MemberPath::new(None, name), &steps[1..]),
            _ => return Err(self.dead_end(read)),
        };
        let nested_steps = self.rewrite_all(read.context, nested_steps)?;
        self.read_node_member(node_instance, read.feature, &member, nested_steps)
    }

    /// Follows `steps` from a node, where they start with `RELATIONSHIP`, the name of a requirement and perhaps an
    /// index.
    fn follow_requirement(
        &mut self,
        read: PathRead,
        source: NodeInstance,
        requirement: &str,
        prefix: PathPrefix,
        steps: &[Node],
    ) -> FlattenResult<Option<Value>> {
        let (index, rest) = split_index(&steps[2..]);
        let leading_steps = self.rewrite_all(read.context, &steps[..steps.len() - rest.len()])?;
        let relationship_prefix = extend_prefix(&prefix, leading_steps.iter().cloned());
        let candidates = self.relationships_of_requirement(source, requirement);
        let are_counts_known = candidates
            .iter()
            .all(|candidate| candidate.relationship.count.is_some());

        // A constant index picks one relationship.
        let constant_index = match index {
            Some(_) => leading_steps
                .get(2)
                .and_then(|index| index.as_text()?.parse::<usize>().ok()),
            None => Some(0),
        };
        if are_counts_known && let Some(index) = constant_index {
            return match candidates.iter().find(|candidate| candidate.covers(index)) {
                Some(picked) => self.follow_from_relationship(read, &picked.at(index), relationship_prefix, rest),
                None => self.finish_read(read, relationship_prefix, rest),
            };
        }

        // Otherwise any of the relationships may be meant, so a new path must be right for all of them.
        let mut results = Vec::new();
        for candidate in &candidates {
            results.push(self.follow_from_relationship(read, candidate, relationship_prefix.clone(), rest)?);
        }
        if relationship_prefix.is_some() {
            let unchanged = self.finish_read(read, relationship_prefix, rest)?;
            if results.iter().all(|result| *result == unchanged) {
                return Ok(unchanged);
            }
        }
        let reads_all = index.and_then(Node::text) == Some("ALL");
        if !reads_all && !results.is_empty() && results.iter().all(|result| *result == results[0]) {
            return Ok(results.swap_remove(0));
        }
        if !reads_all || !are_counts_known {
            let reason = "picks among relationships at deployment, and some of them involve an abstract node";
            return Err(self.error_at(read.context, read.node, reason));
        }

        // `ALL` becomes a list with one read for each relationship.
        let requirement_prefix = extend_prefix(&prefix, leading_steps.into_iter().take(2));
        let mut values = Vec::new();
        for candidate in &candidates {
            for index in (candidate.index..).take(candidate.count()) {
                let prefix = extend_prefix(&requirement_prefix, [Value::literal(index)]);
                let picked = candidate.at(index);
                values.extend(
                    self.within_limits(|flattener| flattener.follow_from_relationship(read, &picked, prefix, rest))?,
                );
            }
        }
        Ok(Some(collect_all(values, rest)))
    }

    /// Follows `steps` from a relationship: to its source, its target, its target's capability or one of its members.
    fn follow_from_relationship(
        &mut self,
        read: PathRead,
        indexed: &IndexedRelationship<'t>,
        prefix: PathPrefix,
        steps: &[Node],
    ) -> FlattenResult<Option<Value>> {
        let tree = self.tree;
        let Some((word, rest)) = split_first_word(steps) else {
            return self.finish_read(read, prefix, steps);
        };
        let next_prefix = extend_prefix(&prefix, [Value::text(word)]);
        let (target, capability) = match &indexed.relationship.target {
            Some((target, capabilities)) => (Some(tree.resolve_selection(*target)), capabilities.first().copied()),
            None => (None, None),
        };

        match (word, target, capability) {
            ("SOURCE", ..) => self.follow_from_node(read, indexed.source, next_prefix, rest),
            // The relationship now ends at a part, which may have a member that the abstract node does not declare.
            ("TARGET", Some(target), Some(capability))
                if let Some(part) = self.part_for_undeclared_member(target, capability, rest) =>
            {
                let part_prefix = next_prefix.unwrap_or_else(|| vec![Value::text(tree.flat_node_name(part))]);
                self.follow_from_node(read, part, Some(part_prefix), rest)
            }
            ("TARGET", Some(target), _) => {
                let target_prefix = if prefix.is_none() && !self.is_abstract(target) {
                    self.path_to_target(indexed, target)?
                } else {
                    next_prefix
                };
                self.follow_from_node(read, target, target_prefix, rest)
            }
            ("CAPABILITY", Some(target), Some(capability)) if self.is_abstract(target) => {
                let (name, nested_steps) = split_first_word(rest).ok_or_else(|| self.dead_end(read))?;
                let nested_steps = self.rewrite_all(read.context, nested_steps)?;
                self.read_node_member(
                    target,
                    read.feature,
                    &MemberPath::new(Some(capability), name),
                    nested_steps,
                )
            }
            ("CAPABILITY", Some(target), Some(capability)) if prefix.is_none() => {
                let target_prefix = self.path_to_target(indexed, target)?;
                let capability_prefix = extend_prefix(&target_prefix, [Value::text(word), Value::text(capability)]);
                self.finish_read(read, capability_prefix, rest)
            }
            _ if prefix.is_some() => self.finish_read(read, prefix, steps),
            ("TARGET" | "CAPABILITY", ..) => self.finish_read(read, self.path_to_mapped_relationship(indexed), steps),
            _ => self.read_relationship_member(read, indexed, steps),
        }
    }

    /// The part that a capability of `target` is mapped to, if `target` is abstract and its type does not declare the
    /// member that `steps` start with.
    fn part_for_undeclared_member(
        &self,
        target: NodeInstance,
        capability: &'t Name,
        steps: &[Node],
    ) -> Option<NodeInstance> {
        let (name, _) = split_first_word(steps)?;
        if matches!(name, "CAPABILITY" | "RELATIONSHIP") || !self.is_abstract(target) {
            return None;
        }
        let target_type = self.tree.model(target.instance).type_of(target.node)?;
        if target_type.members.attribute(name).is_some() {
            return None;
        }
        let ends = self.tree.relationship_targets(target, &[capability]);
        ends.into_iter().find(|end| !end.is_guess).map(|end| end.node_instance)
    }

    /// The steps that lead in the result to `target`, the target of a relationship of an abstract node.
    fn path_to_target(&mut self, indexed: &IndexedRelationship<'t>, target: NodeInstance) -> FlattenResult<PathPrefix> {
        let name = Value::text(self.tree.flat_node_name(target));
        let has_copies = self.tree.model(target.instance).topology[target.node]
            .template
            .count
            .is_some();
        Ok(match self.target_index(indexed.source, &indexed.relationship)? {
            Some(index) => Some(vec![name, index]),
            // Only the relationship knows which of the copies is its target.
            None if has_copies => extend_prefix(&self.path_to_mapped_relationship(indexed), [Value::text("TARGET")]),
            None => Some(vec![name]),
        })
    }

    /// The steps that lead in the result to the first relationship that one of an abstract node is mapped onto, such as
    /// `[db_store, RELATIONSHIP, host, 0]`.
    pub(super) fn path_to_mapped_relationship(&self, indexed: &IndexedRelationship<'t>) -> PathPrefix {
        let relationship = &indexed.relationship;
        let assigned = relationship
            .local
            .or(relationship.outer.first().map(|(_, outer)| *outer))?;
        let comes_from_assignment = |candidate: &IndexedRelationship| {
            candidate
                .relationship
                .outer
                .iter()
                .any(|(_, outer)| std::ptr::eq(*outer, assigned))
        };

        for (part, requirement) in self
            .tree
            .leaf_requirements(indexed.source, Some(relationship.requirement))
        {
            let Some(requirement) = requirement else { continue };
            let candidates = self.relationships_of_requirement(part, requirement);
            if let Some(mapped) = candidates.into_iter().find(comes_from_assignment) {
                let words = [self.tree.flat_node_name(part), "RELATIONSHIP", requirement].map(Value::text);
                return Some(words.into_iter().chain([Value::literal(mapped.index)]).collect());
            }
        }
        None
    }
}

impl IndexedRelationship<'_> {
    /// How many consecutive indexes the relationship has. A count that a function gives is taken to be 1.
    fn count(&self) -> usize {
        self.relationship.count.unwrap_or(1) as usize
    }

    fn covers(&self, index: usize) -> bool {
        self.index <= index && index - self.index < self.count()
    }

    /// The same relationship, at one of the indexes that it covers.
    fn at(&self, index: usize) -> Self {
        Self { index, ..self.clone() }
    }
}

/// Appends steps to a prefix, if there is one.
fn extend_prefix(prefix: &PathPrefix, steps: impl IntoIterator<Item = Value>) -> PathPrefix {
    Some(prefix.as_ref()?.iter().cloned().chain(steps).collect())
}

/// Splits off the first step if it is an index: a number, a function or `ALL` (2.0 section 10.3).
fn split_index(steps: &[Node]) -> (Option<&Node>, &[Node]) {
    let is_name = |step: &Node| {
        step.is(ScalarKind::String) && step.text().is_some_and(|word| word != "ALL" && !word.starts_with('$'))
    };
    match steps {
        [index, rest @ ..] if !rest.is_empty() && !is_name(index) => (Some(index), rest),
        _ => (None, steps),
    }
}

/// Writes the values that `ALL` reads as one list. If `later_steps` have another `ALL`, each value is itself a list,
/// and the lists are concatenated.
fn collect_all(values: Vec<Value>, later_steps: &[Node]) -> Value {
    if !later_steps.iter().any(|step| step.text() == Some("ALL")) {
        Value::list(values).in_flow()
    } else if values.iter().all(|value| matches!(value, Value::List { .. })) {
        Value::list(values.iter().flat_map(Value::items).cloned()).in_flow()
    } else {
        Call::write("concat", Value::list(values).in_flow(), Version::V2_0)
    }
}
