//! Whether an attribute has its value by the time that it is read (1.3 section 7.2).

use std::collections::HashSet;

use tela_yaml::Node;

use super::{Feature, Member, NodeId, Owner, Read, Relationship, SemanticModel, Usage, Via};
use crate::ast::{Call, Function};

/// When, in a first deployment, a value is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The node that is being deployed. All that it depends on has started.
    pub node: NodeId,
    /// Whether that node has been created, and so may have attributes of its own.
    is_created: bool,
}

#[derive(Debug)]
pub enum Timing<'a> {
    InTime,
    /// Nothing orders the two nodes.
    Race,
    /// The node that is read waits for the one that reads, by this chain. It is empty if they are one node.
    Never(Vec<&'a Relationship>),
}

impl<'a> SemanticModel<'a> {
    /// None for a value that is needed only once the service runs, or whose order a workflow decides.
    pub fn clock(self, owner: Owner, usage: Usage) -> Option<Clock> {
        if self.has_deploy_workflow() {
            return None;
        }
        let node = self.node_of(owner)?;
        let at = |node: NodeId, is_created: bool| Some(Clock { node, is_created });
        match (owner, usage) {
            (
                Owner::Node(_),
                Usage::Property
                | Usage::Input {
                    operation: Some("create"),
                    ..
                },
            ) => at(node, false),
            (
                Owner::Node(_),
                Usage::Input {
                    operation: Some("configure" | "start"),
                    ..
                },
            ) => at(node, true),
            (
                Owner::Node(_),
                Usage::Input {
                    interface,
                    operation: None,
                },
            ) => {
                let operations = &self.type_of(node)?.members.interfaces.get(interface)?.operations;
                at(node, true).filter(|_| operations.contains_key("create"))
            }
            // The target has started before the source is even created (1.3 section 7.2.3.3).
            (
                Owner::Relationship(id),
                Usage::Input {
                    operation: Some("pre_configure_target" | "post_configure_target"),
                    ..
                },
            ) => at(self.topology.relationships[id.0].target.node()?, true),
            (
                Owner::Relationship(_),
                Usage::Property
                | Usage::Input {
                    operation:
                        None | Some("pre_configure_source" | "post_configure_source" | "add_source" | "add_target"),
                    ..
                },
            ) => at(node, true),
            _ => None,
        }
    }

    /// Whether an attribute of a node, which is not [known at design time](Self::is_known), exists at a time.
    pub fn timing(self, clock: Clock, node: NodeId) -> Timing<'a> {
        match node == clock.node {
            _ if self.topology[node].template.is_selected() => Timing::InTime,
            true if clock.is_created => Timing::InTime,
            true => Timing::Never(Vec::new()),
            false if self.topology.way(clock.node, node).is_some() => Timing::InTime,
            false => self.topology.way(node, clock.node).map_or(Timing::Race, Timing::Never),
        }
    }

    /// Whether an attribute has its value from the start: it is a property too, or the file gives it one that no
    /// operation replaces.
    pub fn is_known(self, node: NodeId, member: &Member) -> bool {
        let (template, Some(node_type)) = (&self.topology[node].template, self.type_of(node)) else {
            return true;
        };
        let assignments = if let Via::Capability(name) = &member.via {
            template.capability(name)
        } else {
            Some(&template.assignments)
        };
        let assigned = assignments.and_then(|assignments| {
            assignments
                .attributes
                .iter()
                .find(|(name, _)| name.as_str() == member.name)
        });
        let given = assigned
            .map(|(_, value)| value)
            .or_else(|| member.definition(node_type, Feature::Attribute)?.given());
        let is_output = || {
            self.bindings(Owner::Node(node))
                .iter()
                .any(|binding| binding.sets(&member.name))
        };
        let is_plain = |value: &Node| {
            self.references_in(value)
                .iter()
                .all(|call| matches!(call.function(), Function::GetInput | Function::GetProperty))
        };
        match member.name.as_str() {
            "tosca_id" | "tosca_name" => true,
            "state" => false,
            _ => {
                (self.written(node, member).is_some_and(|(_, values)| !values.is_empty())
                    || given.is_some_and(is_plain))
                    && !is_output()
            }
        }
    }

    /// The attributes, not known at design time, that a call reads: by itself, or through the properties that it reads.
    /// A property that itself reads too early is left out, since that is reported there.
    pub fn attributes_behind(self, call: &Call, owner: Owner) -> Vec<(NodeId, Member)> {
        /// A value that passes through more properties than this counts as unknown.
        const MOST_PROPERTIES: usize = 16;
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let mut pending = vec![(call.clone(), owner, None)];
        while let Some((call, owner, clock)) = pending.pop() {
            let Read::Value { end: Some(end), .. } = self.topology.read(self.types, &call, owner) else {
                continue;
            };
            if call.function() == Function::GetAttribute && !self.is_known(end.node, &end.member) {
                let is_sound = clock.is_none_or(|clock| matches!(self.timing(clock, end.node), Timing::InTime));
                found.extend(is_sound.then_some((end.node, end.member)));
            } else if seen.len() < MOST_PROPERTIES && seen.insert((end.node, end.member.clone())) {
                for (value, owner) in self
                    .written(end.node, &end.member)
                    .into_iter()
                    .flat_map(|(_, values)| values)
                {
                    pending.extend(
                        self.references_in(value)
                            .into_iter()
                            .map(|call| (call, owner, self.clock(owner, Usage::Property))),
                    );
                }
            }
        }
        found
    }
}
