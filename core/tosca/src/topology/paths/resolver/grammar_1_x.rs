//! The paths of TOSCA 1.x, which have only names after their start: `[SELF, db, port]` (1.3 chapter 4).
//!
//! Such a path is ambiguous, since `db` may be a capability, a requirement or a property. So each interpretation is
//! tried, and the first that works is taken.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::{NamedMember, NodePosition, PathResolver, PathResult, Position, RelationshipPosition, Stop};
use crate::topology::{NodeId, Owner, PathError, Relationship, TracedStep};
use crate::types::Requirement;

/// The result of one interpretation of a path, with the steps to add to the trace if it is accepted.
struct Attempt<'a> {
    result: PathResult<NamedMember<'a>>,
    steps: Vec<TracedStep<'a>>,
}

impl Attempt<'_> {
    /// A lower rank is better.
    fn rank(&self) -> u8 {
        match self.result {
            Ok(_) => 0,
            Err(Stop::Unknown) => 1,
            Err(Stop::Error(_)) => 2,
        }
    }
}

impl<'a> PathResolver<'a> {
    pub(super) fn follow_1_x_path(&mut self, start: &Node, steps: &'a [Node]) -> PathResult<NamedMember<'a>> {
        let keyword = start.name().ok_or(Stop::Unknown)?;
        let steps = match steps {
            [index, rest @ ..] if self.is_index_keyword(index) && !rest.is_empty() => rest,
            _ => steps,
        };

        match (keyword.as_str(), self.owner) {
            ("SOURCE" | "TARGET", Owner::Node(_)) => Err(Stop::Error(PathError::MisplacedKeyword(keyword))),
            ("HOST", Owner::Node(id)) => self.follow_from_hosts(id, keyword, steps),
            (keyword @ ("SELF" | "SOURCE" | "TARGET"), Owner::Relationship(id)) => {
                let relationship = self.position_of(self.topology.relationship(id));
                match keyword {
                    "SOURCE" => self.follow_from_source(relationship, steps),
                    "TARGET" => self.follow_from_target(relationship, steps),
                    _ => self.follow_from_relationship_or_source(relationship, steps),
                }
            }
            _ => {
                let position = self.go_to_start(start)?;
                self.follow_1_x_steps(position, steps)
            }
        }
    }

    pub(super) fn follow_from_source(
        &mut self,
        relationship: RelationshipPosition<'a>,
        steps: &'a [Node],
    ) -> PathResult<NamedMember<'a>> {
        let source = self.go_to_source(relationship)?;
        self.follow_1_x_steps(Position::Node(source), steps)
    }

    pub(super) fn follow_from_target(
        &mut self,
        relationship: RelationshipPosition<'a>,
        steps: &'a [Node],
    ) -> PathResult<NamedMember<'a>> {
        let target = self.go_to_target(relationship)?;
        self.follow_1_x_steps(Position::Node(target), steps)
    }

    /// `SELF` in a requirement assignment is the relationship, but tools also take it for the node that has the
    /// requirement.
    fn follow_from_relationship_or_source(
        &mut self,
        relationship: RelationshipPosition<'a>,
        steps: &'a [Node],
    ) -> PathResult<NamedMember<'a>> {
        let on_relationship =
            self.attempt(|resolver| resolver.find_property(Position::Relationship(relationship), steps));
        if on_relationship.result.is_ok() {
            return self.accept(on_relationship);
        }
        let on_source = self.attempt(|resolver| resolver.follow_from_source(relationship, steps));
        match on_source.result {
            Err(Stop::Error(_)) => self.accept(on_relationship),
            _ => self.accept(on_source),
        }
    }

    /// `HOST` is the first node down the chain of hosts that has the member. `keyword` is that word in the path.
    fn follow_from_hosts(&mut self, mut node: NodeId, keyword: Name, steps: &'a [Node]) -> PathResult<NamedMember<'a>> {
        let mut first_error = None;
        // Hosts may form a cycle, so the search is limited to the number of nodes.
        for _ in self.topology.node_ids() {
            let Some(hosting) = self.hosting_relationship(node) else {
                if self.may_get_host(node) {
                    return Err(Stop::Unknown);
                }
                return Err(Stop::Error(first_error.unwrap_or(PathError::NoHost(keyword))));
            };
            if let Some(node_type) = self.topology[node].type_id {
                self.record(|| TracedStep::Requirement(hosting.assignment.name.clone(), node_type));
                self.record(|| TracedStep::RelationshipEnd("TARGET"));
            }

            self.topology.log_target(self.owner, hosting);
            node = hosting.target.node().ok_or(Stop::Unknown)?;
            let on_host = self.attempt(|resolver| {
                let host = resolver.go_to_node(node)?;
                resolver.follow_1_x_steps(Position::Node(host), steps)
            });
            match on_host.result {
                Err(Stop::Error(error)) => first_error = first_error.or(Some(error)),
                _ => return self.accept(on_host),
            }
        }
        Err(Stop::Unknown)
    }

    fn hosting_relationship(&self, node: NodeId) -> Option<&'a Relationship> {
        let is_hosting =
            |relationship: &&Relationship| relationship.members.type_id.is_some_and(|id| self.types.is_hosting(id));
        self.topology.relationships_of(node).find(is_hosting)
    }

    /// Whether a node that has no host in the file could be given one at deployment.
    fn may_get_host(&self, node: NodeId) -> bool {
        let Some(node_type) = self.topology[node].type_id.map(|id| &self.types[id]) else {
            return true;
        };
        let may_be_hosting = |requirement: &Arc<Requirement>| {
            requirement
                .relationship
                .type_id
                .is_none_or(|id| self.types.is_hosting(id))
        };
        !node_type.members.is_complete || node_type.requirements.values().any(may_be_hosting)
    }

    /// The first step is a capability or a requirement if the node has one of that name, and more steps follow.
    pub(super) fn follow_1_x_steps(
        &mut self,
        position: Position<'a>,
        steps: &'a [Node],
    ) -> PathResult<NamedMember<'a>> {
        let (Position::Node(node), [name, rest @ ..]) = (position, steps) else {
            return self.find_property(position, steps);
        };
        let mut attempts = Vec::new();
        if !rest.is_empty() {
            attempts.extend(self.attempt_as_capability(node, name, rest));
            attempts.extend(self.attempts_as_requirement(node, name, rest));
        }
        attempts.push(self.attempt(|resolver| resolver.find_property(position, steps)));

        let best = attempts.into_iter().min_by_key(Attempt::rank).ok_or(Stop::Unknown)?;
        self.accept(best)
    }

    fn attempt_as_capability(&mut self, node: NodePosition, name: &Node, rest: &'a [Node]) -> Option<Attempt<'a>> {
        if !self.types[node.type_id]
            .capabilities
            .contains_key(name.text().unwrap_or_default())
        {
            return None;
        }
        Some(self.attempt(|resolver| {
            let capability = resolver.go_to_capability(node, name)?;
            resolver.find_property(capability, rest)
        }))
    }

    /// After a requirement, the rest of the path may start at the target, at its capability, or at the relationship.
    fn attempts_as_requirement(&mut self, node: NodePosition, name: &Node, rest: &'a [Node]) -> Vec<Attempt<'a>> {
        let requirement_name = name.text().unwrap_or_default();
        let Some(requirement) = self.types[node.type_id].requirements.get(requirement_name) else {
            return Vec::new();
        };
        let on_target = self.attempt(|resolver| {
            let relationship = resolver.go_to_relationship(node, name, None)?;
            resolver.follow_from_target(relationship, rest)
        });
        let on_capability = self.attempt(|resolver| {
            let relationship = resolver.go_to_relationship(node, name, None)?;
            let capability = resolver.go_to_target_capability(relationship)?;
            resolver.find_property(capability, rest)
        });
        let mut attempts = vec![on_target, on_capability];

        // A relationship of unknown type might have any property, and would so hide every error.
        let topology = self.topology;
        let mut assigned = node
            .id
            .into_iter()
            .flat_map(|id| topology.relationships_for(id, requirement_name));
        if requirement.relationship.type_id.is_some()
            || assigned.any(|relationship| relationship.members.type_id.is_some())
        {
            attempts.push(self.attempt(|resolver| {
                let relationship = resolver.go_to_relationship(node, name, None)?;
                resolver.find_property(Position::Relationship(relationship), rest)
            }));
        }
        attempts
    }

    /// Tries one interpretation. Its steps are added to the trace only when it is [accepted](Self::accept).
    fn attempt(&mut self, follow: impl FnOnce(&mut Self) -> PathResult<NamedMember<'a>>) -> Attempt<'a> {
        let earlier_steps = self.trace.as_ref().map_or(0, Vec::len);
        let result = follow(self);
        let steps = self
            .trace
            .as_mut()
            .map_or_else(Vec::new, |trace| trace.split_off(earlier_steps));
        Attempt { result, steps }
    }

    fn accept(&mut self, attempt: Attempt<'a>) -> PathResult<NamedMember<'a>> {
        if let Some(trace) = &mut self.trace {
            trace.extend(attempt.steps);
        }
        attempt.result
    }
}
