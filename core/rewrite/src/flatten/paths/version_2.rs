//! Follows a path in the grammar of 2.0 (section 10.3).

use tela_tosca::ast::Call;
use tela_tosca::grammar::Version;
use tela_tosca::substitution::NodeInstance;
use tela_tosca::topology::{Member, Owner};
use tela_yaml::{Name, Node, ScalarKind, Value};

use super::{Edge, Prefix, Read};
use crate::flatten::values::{Origin, Written};
use crate::flatten::{Flat, Flattener};

fn extended(prefix: &Prefix, steps: impl IntoIterator<Item = Value>) -> Prefix {
    prefix
        .as_ref()
        .map(|prefix| prefix.iter().cloned().chain(steps).collect())
}

/// Takes the index off the front of some steps: a number, a function or `ALL` (2.0 section 10.3).
fn split_index(steps: &[Node]) -> (Option<&Node>, &[Node]) {
    let is_name = |step: &Node| {
        step.is(ScalarKind::String) && step.text().is_some_and(|word| word != "ALL" && !word.starts_with('$'))
    };
    match steps {
        [index, rest @ ..] if !rest.is_empty() && !is_name(index) => (Some(index), rest),
        _ => (None, steps),
    }
}

impl<'t> Flattener<'t> {
    pub(super) fn read_2(&mut self, read: Read, head: &str, steps: &[Node]) -> Written {
        let (
            tree,
            Origin {
                instance,
                owner,
                is_moved,
            },
        ) = (self.tree, read.origin);
        let this = (!is_moved).then(|| vec![Value::text("SELF")]);
        match (head, owner, tree.model(instance).topology.node_id(head)) {
            ("SELF", Owner::Node(node), _) => self.at_node(read, NodeInstance { instance, node }, this, steps),
            ("SELF", Owner::Relationship(id), _) => match self.edge_of(read.origin, id) {
                Some(edge) => self.at_relationship(read, &edge, this, steps),
                None => self.as_written(read),
            },
            (_, _, Some(node)) => {
                let (written, (index, rest)) = (NodeInstance { instance, node }, split_index(steps));
                let node_instance = tree.resolve(written);
                let index = match self.index_of_selected(written)? {
                    Some(selected) => Some(selected),
                    None => self.each(read.origin, index.map_or(&[], std::slice::from_ref))?.pop(),
                };
                let gathers = !self.stays(node_instance) && index.as_ref().and_then(Value::as_text) == Some("ALL");
                let prefix = Some(
                    [Value::text(tree.name(node_instance))]
                        .into_iter()
                        .chain(index)
                        .collect(),
                );
                let value = self.at_node(read, node_instance, prefix, rest)?;
                Ok(if gathers {
                    Some(gathered(Vec::from_iter(value), rest))
                } else {
                    value
                })
            }
            _ => self.as_written(read),
        }
    }

    fn at_node(&mut self, read: Read, node_instance: NodeInstance, prefix: Prefix, steps: &[Node]) -> Written {
        let prefix = prefix.filter(|_| self.stays(node_instance));
        let words: Vec<Option<&str>> = steps.iter().take(3).map(Node::text).collect();
        let (member, nested) = match words[..] {
            [Some("RELATIONSHIP"), Some(requirement), _] => {
                return self.limited(|flattener| flattener.along(read, node_instance, requirement, prefix, steps));
            }
            _ if prefix.is_some() => return self.continued(read, prefix, steps),
            [Some("CAPABILITY"), Some(capability), Some(name)] if name != "RELATIONSHIP" => {
                (Member::of(Some(capability), name), &steps[3..])
            }
            [Some(name), ..] if name != "CAPABILITY" => (Member::of(None, name), &steps[1..]),
            _ => return self.continued(read, None, steps),
        };
        let nested = self.each(read.origin, nested)?;
        self.member(node_instance, read.feature, &member, nested)
    }

    /// Takes the steps `RELATIONSHIP, name, index`, which `steps` starts with.
    fn along(
        &mut self,
        read: Read,
        source: NodeInstance,
        requirement: &str,
        prefix: Prefix,
        steps: &[Node],
    ) -> Written {
        let (index, rest) = split_index(&steps[2..]);
        let taken = self.each(read.origin, &steps[..steps.len() - rest.len()])?;
        let (edges, onward) = (
            self.edges(source, requirement),
            extended(&prefix, taken.iter().cloned()),
        );
        let position = index.map_or(Some(0), |_| taken.get(2)?.as_text()?.parse::<usize>().ok());
        let are_counts_known = edges.iter().all(|edge| edge.link.count.is_some());
        if let Some(position) = position.filter(|_| are_counts_known) {
            let holds_it = |edge: &&Edge| (position - edge.index) < edge.link.count.unwrap_or(1) as usize;
            return match edges.iter().filter(|edge| edge.index <= position).find(holds_it) {
                Some(edge) => self.at_relationship(
                    read,
                    &Edge {
                        index: position,
                        ..edge.clone()
                    },
                    onward,
                    rest,
                ),
                None => self.continued(read, onward, rest),
            };
        }
        // Any of the relationships may be meant, so the path holds only if it does for them all.
        let gathers = index.and_then(Node::text) == Some("ALL");
        let mut results = Vec::new();
        for edge in &edges {
            results.push(self.at_relationship(read, edge, onward.clone(), rest)?);
        }
        if onward.is_some() {
            let unchanged = self.continued(read, onward, rest)?;
            if results.iter().all(|result| *result == unchanged) {
                return Ok(unchanged);
            }
        }
        if !gathers && results.iter().all(|result| *result == results[0]) && !results.is_empty() {
            return Ok(results.swap_remove(0));
        }
        if !gathers || !are_counts_known {
            let reason = "picks among relationships at deployment, and some of them involve an abstract node";
            return Err(self.refusal(read.origin, read.node, reason));
        }
        let mut values = Vec::new();
        for edge in &edges {
            for index in (edge.index..).take(edge.link.count.unwrap_or(1) as usize) {
                let onward = extended(&prefix, taken.iter().take(2).cloned().chain([Value::literal(index)]));
                let edge = Edge { index, ..edge.clone() };
                values.extend(self.limited(|flattener| flattener.at_relationship(read, &edge, onward, rest))?);
            }
        }
        Ok(Some(gathered(values, rest)))
    }

    fn at_relationship(&mut self, read: Read, edge: &Edge<'t>, prefix: Prefix, steps: &[Node]) -> Written {
        let tree = self.tree;
        let Some((word, rest)) = steps
            .split_first()
            .and_then(|(first, rest)| Some((first.text()?, rest)))
        else {
            return self.continued(read, prefix, steps);
        };
        let target = edge
            .link
            .target
            .as_ref()
            .map(|(node_instance, capabilities)| (tree.resolve(*node_instance), capabilities.first()));
        match (word, target) {
            ("SOURCE", _) => self.at_node(read, edge.source, extended(&prefix, [Value::text(word)]), rest),
            // The relationship ends at a part, which may have what the abstract node does not declare.
            ("TARGET", Some((target, Some(capability))))
                if let Some(part) = self.part_for(target, capability, rest) =>
            {
                let named = || vec![Value::text(tree.name(part))];
                self.at_node(
                    read,
                    part,
                    Some(extended(&prefix, [Value::text(word)]).unwrap_or_else(named)),
                    rest,
                )
            }
            ("TARGET", Some((target, _))) => {
                let onward = match prefix {
                    None if self.stays(target) => self.path_to_target(edge, target)?,
                    _ => extended(&prefix, [Value::text(word)]),
                };
                self.at_node(read, target, onward, rest)
            }
            ("CAPABILITY", Some((target, Some(capability)))) if !self.stays(target) => {
                let Some((name, nested)) = rest
                    .split_first()
                    .and_then(|(name, nested)| Some((name.text()?, nested)))
                else {
                    return self.continued(read, None, rest);
                };
                let nested = self.each(read.origin, nested)?;
                self.member(target, read.feature, &Member::of(Some(capability), name), nested)
            }
            ("CAPABILITY", Some((target, Some(capability)))) if prefix.is_none() => {
                let onward = extended(
                    &self.path_to_target(edge, target)?,
                    [Value::text(word), Value::text(capability)],
                );
                self.continued(read, onward, rest)
            }
            _ if prefix.is_some() => self.continued(read, prefix, steps),
            ("TARGET" | "CAPABILITY", _) => self.continued(read, self.path_to_heir(edge), steps),
            _ => self.relationship_member(read, edge, steps),
        }
    }

    /// The part that a capability of an abstract node is mapped to, if the node lacks the value that `steps` names.
    fn part_for(&self, whole: NodeInstance, capability: &'t Name, steps: &[Node]) -> Option<NodeInstance> {
        let name = steps
            .first()?
            .text()
            .filter(|word| !matches!(*word, "CAPABILITY" | "RELATIONSHIP"))?;
        let is_declared = self
            .tree
            .model(whole.instance)
            .type_of(whole.node)?
            .members
            .attribute(name)
            .is_some();
        if is_declared || self.stays(whole) {
            return None;
        }
        self.tree
            .relationship_targets(whole, &[capability])
            .into_iter()
            .find(|destination| !destination.is_guess)
            .map(|destination| destination.node_instance)
    }

    /// The start of a path to the node at which a relationship of an abstract node ends.
    fn path_to_target(&mut self, edge: &Edge<'t>, target: NodeInstance) -> Flat<Prefix> {
        let name = Value::text(self.tree.name(target));
        let has_copies = self.tree.model(target.instance).topology[target.node]
            .template
            .count
            .is_some();
        Ok(match self.target_index(edge.source, &edge.link)? {
            Some(index) => Some(vec![name, index]),
            // Which copy it is, only the relationship knows.
            None if has_copies => extended(&self.path_to_heir(edge), [Value::text("TARGET")]),
            None => Some(vec![name]),
        })
    }

    /// The start of a path to the first relationship that one of an abstract node is mapped onto.
    pub(super) fn path_to_heir(&self, edge: &Edge<'t>) -> Prefix {
        let assigned = edge.link.own.or(edge.link.outer.first().map(|(_, outer)| *outer))?;
        for (part, requirement) in self.tree.outlets(edge.source, Some(edge.link.requirement)) {
            let is_heir = |heir: &Edge| heir.link.outer.iter().any(|(_, outer)| std::ptr::eq(*outer, assigned));
            let Some(requirement) = requirement else { continue };
            if let Some(heir) = self.edges(part, requirement).into_iter().find(is_heir) {
                let words = [self.tree.name(part), "RELATIONSHIP", requirement].map(Value::text);
                return Some(words.into_iter().chain([Value::literal(heir.index)]).collect());
            }
        }
        None
    }
}

/// The results of `ALL` as one list. A further `ALL` among the steps after it gives lists, which are joined.
fn gathered(values: Vec<Value>, later_steps: &[Node]) -> Value {
    if !later_steps.iter().any(|step| step.text() == Some("ALL")) {
        return Value::list(values).in_flow();
    }
    match values.iter().all(|value| matches!(value, Value::List { .. })) {
        true => Value::list(values.iter().flat_map(Value::items).cloned()).in_flow(),
        false => Call::write("concat", Value::list(values).in_flow(), Version::V2_0),
    }
}
