//! Reads the path of a function, in the grammar of 1.x (chapter 4) or of 2.0 (section 10.3).

use tela_yaml::Node;

use super::positions::{Entity, Position, RelationshipEntity};
use super::values::Typed;
use super::{Context, Resolver, Role};
use crate::ast::Function;
use crate::resolved::{Expression, MemberKind, PathStart, PathStep, ReadKind};
use crate::types::{Form, Members, Primitive, Schema};

/// A chain of hosts is followed no further than this, since it may be a loop.
const MOST_HOSTS: usize = 64;

const FIRST: Expression = Expression::Integer(0);

/// Where a path has led, and the words that are left, which start with the name of what is read.
type Reached<'a, 'n> = (Position<'a>, &'n [Node]);

impl<'a> Resolver<'a> {
    /// None if the path ends before it names anything.
    pub(super) fn read(&self, function: Function, words: &[Node], context: &Context<'a>) -> Option<Typed> {
        let kind = match function {
            Function::GetProperty => ReadKind::Property,
            Function::GetArtifact => ReadKind::Artifact,
            Function::GetOperationOutput => ReadKind::OperationOutput,
            Function::AvailableAllocation => ReadKind::AvailableAllocation,
            _ => ReadKind::Attribute,
        };
        let (head, rest) = words.split_first()?;
        let (position, rest) = if self.is_2(head) {
            self.follow_2(head, rest, context)
        } else {
            self.follow_1(kind, head, rest, context)
        };
        let (position, rest) = self.picked_instance(kind, position, rest);
        self.read_at(kind, position, rest, context)
    }

    /// Tools for 1.x let an index after an attribute that has no items pick one of the nodes of a template.
    fn picked_instance<'n>(&self, kind: ReadKind, mut position: Position<'a>, words: &'n [Node]) -> Reached<'a, 'n> {
        if let ([name, index], ReadKind::Attribute) = (words, kind)
            && let Some(number) = index.integer().filter(|_| !self.is_2(index))
            && let Some(attribute) = self
                .members_at(&position)
                .and_then(|members| members.attribute(name.text()?))
            && matches!(self.model.types.form(&attribute.schema), Form::Primitive(primitive) if primitive != Primitive::Range)
        {
            if let (PathStart::Node { index, .. }, true) = (&mut position.path.start, number != 0) {
                *index = Some(Expression::Integer(number));
            }
            return (position, &words[..1]);
        }
        (position, words)
    }

    pub(super) fn read_at(
        &self,
        kind: ReadKind,
        position: Position<'a>,
        words: &[Node],
        context: &Context<'a>,
    ) -> Option<Typed> {
        let (word, mut steps) = words.split_first()?;
        let members = self.members_at(&position);
        let holder = members.and_then(|members| members.of);
        let mut schema = Schema::unknown();
        let name = match (kind, word.name().filter(|_| self.call_in(word).is_none())) {
            (_, None) => self.untyped(word, context).to_string(),
            (ReadKind::Artifact, Some(name)) => self.artifact_name(holder, &name),
            (ReadKind::OperationOutput, Some(interface)) => {
                let operation;
                (operation, steps) = steps.split_first()?;
                self.qualified_operation(members, &interface, &operation.name()?)
            }
            (_, Some(name)) => {
                let definition = members.and_then(|members| members.attribute(&name));
                schema = definition.map_or(schema, |definition| &definition.schema);
                self.value_name(members, word)
            }
        };
        let (steps, schema) = self.steps(schema, steps, context);
        Some((Expression::read(kind, position.path, name, steps), schema))
    }

    fn start(&self, head: &Node, index: Option<Expression>, context: &Context<'a>) -> Position<'a> {
        match head.text().filter(|_| self.call_in(head).is_none()) {
            Some("SELF") => context
                .this
                .clone()
                .unwrap_or(Position::of_node_type(PathStart::This, None)),
            Some(name) => self.named_position(name, index.unwrap_or(FIRST)),
            None => Position::of_node_type(PathStart::Unresolved(self.untyped(head, context)), None),
        }
    }

    /// Takes the index that the words start with, if they do and more follows.
    fn take_index(&self, words: &mut &[Node], context: &Context<'a>) -> Option<Expression> {
        let (index, rest) = words.split_first().filter(|(_, rest)| !rest.is_empty())?;
        let index = match self.word(index) {
            None | Some("ALL") if self.is_2(index) => self.untyped(index, context),
            Some("INDEX") if !self.is_2(index) => self.node_index(context),
            _ => return None,
        };
        *words = rest;
        Some(index)
    }

    fn follow_2<'n>(&self, head: &Node, mut words: &'n [Node], context: &Context<'a>) -> Reached<'a, 'n> {
        let index = if head.text() == Some("SELF") {
            None
        } else {
            self.take_index(&mut words, context)
        };
        self.steps_2(self.start(head, index, context), words, context)
    }

    pub(super) fn steps_2<'n>(
        &self,
        mut position: Position<'a>,
        mut words: &'n [Node],
        context: &Context<'a>,
    ) -> Reached<'a, 'n> {
        while let [keyword, next, ..] = words {
            let (rest, holder) = (&words[1..], position.node().type_id);
            (position, words) = match (position.entity, self.word(keyword)) {
                (Entity::Node(_), Some("RELATIONSHIP")) => {
                    let mut rest = &rest[1..];
                    let index = self.take_index(&mut rest, context).unwrap_or(FIRST);
                    (
                        self.to_relationship(&position, self.port_word(MemberKind::Requirement, holder, next), index),
                        rest,
                    )
                }
                (Entity::Node(_), Some("CAPABILITY")) => (
                    self.to_capability(&position, self.port_word(MemberKind::Capability, holder, next)),
                    &rest[1..],
                ),
                (Entity::Other(_), Some("RELATIONSHIP")) => {
                    let mut rest = rest;
                    let step = PathStep::Incoming(self.take_index(&mut rest, context).unwrap_or(FIRST));
                    (
                        position.then(step, Entity::Relationship(RelationshipEntity::default())),
                        rest,
                    )
                }
                (Entity::Relationship(_), Some("SOURCE")) => (position.source(), rest),
                (Entity::Relationship(_), Some("TARGET")) => (self.to_target(&position), rest),
                (Entity::Relationship(_), Some("CAPABILITY")) => (self.to_target_capability(&position), rest),
                _ => break,
            };
        }
        (position, words)
    }

    fn follow_1<'n>(
        &self,
        kind: ReadKind,
        head: &Node,
        mut words: &'n [Node],
        context: &Context<'a>,
    ) -> Reached<'a, 'n> {
        let index = self.take_index(&mut words, context);
        let this = context.this.as_ref();
        let relationship = this.filter(|this| matches!(this.entity, Entity::Relationship(_)));
        let starts = match (head.text(), relationship, this) {
            (Some("SOURCE"), Some(relationship), _) => vec![relationship.source()],
            (Some("TARGET"), Some(relationship), _) => vec![self.to_target(relationship)],
            // Tools also take `SELF` in a requirement assignment for the node that has it.
            (Some("SELF"), Some(relationship), _) => vec![relationship.clone(), relationship.source()],
            (Some("HOST"), None, Some(node)) => {
                let mut hosts = self.hosts(node);
                hosts.insert(0, node.then(PathStep::Host, Entity::Other(None)));
                hosts
            }
            _ => vec![self.start(head, index, context)],
        };
        let found = starts.iter().find_map(|start| self.feature_1(kind, start, words));
        found.unwrap_or_else(|| self.guess_1(&starts[0], words))
    }

    /// The hosts of a node from the nearest on, by its relationships and then by the requirements of their types.
    fn hosts(&self, node: &Position<'a>) -> Vec<Position<'a>> {
        let is_hosting = |members: &Members| members.of.is_some_and(|id| self.model.types.is_hosting(id));
        let host_of = |guest: &Position<'a>| {
            let assignments = guest
                .node()
                .template
                .into_iter()
                .flat_map(|id| self.model.topology.relationships_of(id));
            let assigned = assignments
                .filter(|found| is_hosting(&found.members))
                .map(|found| &found.assignment.name);
            let requirements = self
                .node_type_at(guest)
                .into_iter()
                .flat_map(|of| of.requirements.values());
            let defined = requirements
                .filter(|found| is_hosting(&found.relationship))
                .map(|found| &found.name);
            let name = assigned.chain(defined).next()?;
            let is_mapped = guest
                .node()
                .template
                .is_some_and(|id| self.model.topology.is_mapped(id, name));
            if is_mapped && self.options.role == Role::Inner {
                return None;
            }
            Some(self.to_target(&self.to_relationship(guest, name, FIRST)))
        };
        std::iter::successors(host_of(node), host_of).take(MOST_HOSTS).collect()
    }

    /// In 1.x the first word may be a capability or a requirement. It is if what follows is found there.
    fn feature_1<'n>(&self, kind: ReadKind, position: &Position<'a>, words: &'n [Node]) -> Option<Reached<'a, 'n>> {
        let (first, rest) = words.split_first()?;
        let (name, node_type) = (first.text()?, self.node_type_at(position));
        let is_value = matches!(kind, ReadKind::Property | ReadKind::Attribute);
        let mut found = None;
        if let Some(node_type) = node_type.filter(|_| is_value && !rest.is_empty()) {
            if node_type.capabilities.contains_key(name) {
                found = self.feature_1(kind, &self.to_capability(position, name), rest);
            }
            if found.is_none() && node_type.requirements.contains_key(name) {
                let relationship = self.to_relationship(position, name, FIRST);
                let places = [
                    self.to_target(&relationship),
                    self.to_target_capability(&relationship),
                    relationship,
                ];
                found = places.iter().find_map(|place| self.feature_1(kind, place, rest));
            }
        }
        found.or_else(|| self.has(kind, position, name).then(|| (position.clone(), words)))
    }

    fn has(&self, kind: ReadKind, position: &Position<'a>, name: &str) -> bool {
        let Some(members) = self.members_at(position) else {
            return false;
        };
        match kind {
            ReadKind::Property => members.properties.contains_key(name),
            ReadKind::Artifact => {
                position
                    .node()
                    .template
                    .is_some_and(|id| self.model.artifact(id, name).is_some())
                    || self
                        .node_type_at(position)
                        .is_some_and(|node_type| node_type.artifacts.contains(name))
            }
            ReadKind::OperationOutput => true,
            _ => members.attribute(name).is_some(),
        }
    }

    /// Where nothing of the name is defined, as on a target that is still to be chosen, the form of the path decides.
    fn guess_1<'n>(&self, position: &Position<'a>, words: &'n [Node]) -> Reached<'a, 'n> {
        match (self.node_type_at(position), words) {
            (Some(node_type), [first, rest @ ..]) if let Some(name) = first.text().filter(|_| !rest.is_empty()) => {
                // A capability is known to lack what follows, whereas the target of a requirement may have it.
                if node_type.requirements.contains_key(name) {
                    self.guess_1(&self.to_target(&self.to_relationship(position, name, FIRST)), rest)
                } else if node_type.capabilities.contains_key(name) {
                    (self.to_capability(position, name), rest)
                } else {
                    (position.clone(), words)
                }
            }
            (None, [first, second, ..])
                if matches!(position.entity, Entity::Node(_)) && self.is_capability_with(first, second) =>
            {
                (self.to_capability(position, self.undecided(first)), &words[1..])
            }
            _ => (position.clone(), words),
        }
    }

    /// Whether some node type has a capability of one name with a value of another.
    fn is_capability_with(&self, capability: &Node, value: &Node) -> bool {
        let types = self.model.types;
        let mut namesakes = types
            .scope
            .type_ids()
            .filter_map(|id| types[id].capabilities.get(capability.text()?));
        namesakes.any(|found| value.text().is_some_and(|name| found.members.attribute(name).is_some()))
    }
}
