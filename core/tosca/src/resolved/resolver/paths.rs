//! Follows the path of a function such as `get_property`, in the grammar of 1.x (chapter 4) or of 2.0 (section 10.3).
//!
//! The arguments of such a function are called *words* here. The first ones lead to a node, a relationship or a
//! capability. The next one names what is read there, and any others lead into its value.
//!
//! This code must stay independent of the paths in `topology`, which the rewrites use and which it checks.

use tela_yaml::Node;

use super::positions::{Entity, PathPosition};
use super::values::schema_of;
use super::{ExpressionContext, ServiceResolver, SubstitutionRole, TypedExpression};
use crate::resolved::{Expression, MemberNamespace, PathStart, PathStep, ReadKind};
use crate::types::{Members, Primitive, Schema, ValueShape};

/// A chain of hosts is followed no further than this, since it may be a cycle.
const MAX_HOSTS: usize = 64;

/// A path that has been followed as far as it goes.
pub(super) struct FollowedPath<'a, 'n> {
    pub position: PathPosition<'a>,
    /// The remaining words, which start with the name of what is read.
    pub rest: &'n [Node],
}

impl<'a, 'n> FollowedPath<'a, 'n> {
    fn new(position: PathPosition<'a>, rest: &'n [Node]) -> Self {
        Self { position, rest }
    }
}

impl<'a> ServiceResolver<'a> {
    /// Resolves the arguments of a function that takes a path. Returns `None` if they end before naming what is read.
    pub(super) fn read(
        &self,
        kind: ReadKind,
        words: &[Node],
        context: &ExpressionContext<'a>,
    ) -> Option<TypedExpression> {
        let (head, rest) = words.split_first()?;
        let mut followed = if self.is_2(head) {
            self.follow_v2(head, rest, context)
        } else {
            self.follow_v1(kind, head, rest, context)
        };
        if kind == ReadKind::Attribute {
            self.apply_instance_index(&mut followed);
        }
        self.read_at(kind, followed.position, followed.rest, context)
    }

    /// Reads what the first of the `words` names at a position. The other words lead into its value.
    pub(super) fn read_at(
        &self,
        kind: ReadKind,
        position: PathPosition<'a>,
        words: &[Node],
        context: &ExpressionContext<'a>,
    ) -> Option<TypedExpression> {
        let (word, mut steps) = words.split_first()?;
        let members = self.members_at(&position);
        let mut schema = Schema::unknown();
        let name = match (kind, word.name().filter(|_| self.as_call(word).is_none())) {
            (_, None) => self.untyped_value(word, context).to_string(),
            (ReadKind::Artifact, Some(name)) => self.artifact_name(members.and_then(|members| members.type_id), &name),
            (ReadKind::OperationOutput, Some(interface)) => {
                let operation = steps.split_off_first()?.name()?;
                self.qualified_operation(members, &interface, &operation)
            }
            (_, Some(name)) => {
                schema = schema_of(members.and_then(|members| members.attribute(&name)));
                self.value_name(members, word)
            }
        };

        let (steps, schema) = self.steps_into_value(schema, steps, context);
        Some(TypedExpression {
            expression: Expression::read(kind, position.path, name, steps),
            schema,
        })
    }

    /// The position that the first word of a path refers to. `index` picks one of the nodes of a template.
    fn start(&self, head: &Node, index: Option<Expression>, context: &ExpressionContext<'a>) -> PathPosition<'a> {
        match head.text().filter(|_| self.as_call(head).is_none()) {
            Some("SELF") => context
                .this
                .clone()
                .unwrap_or(PathPosition::any_node(PathStart::This, None)),
            Some(name) => self.named_position(name, index.unwrap_or(Expression::FIRST)),
            None => PathPosition::any_node(PathStart::Unresolved(self.untyped_value(head, context)), None),
        }
    }

    /// Removes an index from the front of `words`, if there is one and more words follow it.
    fn take_index(&self, words: &mut &[Node], context: &ExpressionContext<'a>) -> Option<Expression> {
        let (index, rest) = words.split_first().filter(|(_, rest)| !rest.is_empty())?;
        let index = match self.as_string(index) {
            None | Some("ALL") if self.is_2(index) => self.untyped_value(index, context),
            Some("INDEX") if !self.is_2(index) => self.node_index(context),
            _ => return None,
        };
        *words = rest;
        Some(index)
    }
}

/// The paths of 2.0, in which a keyword introduces each step.
impl<'a> ServiceResolver<'a> {
    fn follow_v2<'n>(
        &self,
        head: &Node,
        mut words: &'n [Node],
        context: &ExpressionContext<'a>,
    ) -> FollowedPath<'a, 'n> {
        let index = if head.text() == Some("SELF") {
            None
        } else {
            self.take_index(&mut words, context)
        };
        self.follow_keywords(self.start(head, index, context), words, context)
    }

    /// Takes a step for each keyword at the front of `words`. The last word is never a keyword.
    pub(super) fn follow_keywords<'n>(
        &self,
        mut position: PathPosition<'a>,
        mut words: &'n [Node],
        context: &ExpressionContext<'a>,
    ) -> FollowedPath<'a, 'n> {
        while let [keyword, name, after_name @ ..] = words {
            let node_type = position.node().type_id;
            let mut rest = &words[1..];
            position = match (position.entity, self.as_string(keyword)) {
                (Entity::Node(_), Some("RELATIONSHIP")) => {
                    rest = after_name;
                    let index = self.take_index(&mut rest, context).unwrap_or(Expression::FIRST);
                    let requirement = self.port_text(MemberNamespace::Requirement, node_type, name);
                    self.step_to_relationship(&position, requirement, index)
                }
                (Entity::Node(_), Some("CAPABILITY")) => {
                    rest = after_name;
                    self.step_to_capability(&position, self.port_text(MemberNamespace::Capability, node_type, name))
                }
                (Entity::Other(_), Some("RELATIONSHIP")) => {
                    let index = self.take_index(&mut rest, context).unwrap_or(Expression::FIRST);
                    position.then(PathStep::Incoming(index), Entity::relationship_with(None))
                }
                (Entity::Relationship(_), Some("SOURCE")) => position.source(),
                (Entity::Relationship(_), Some("TARGET")) => self.step_to_target(&position),
                (Entity::Relationship(_), Some("CAPABILITY")) => self.step_to_target_capability(&position),
                _ => break,
            };
            words = rest;
        }
        FollowedPath::new(position, words)
    }
}

/// The paths of 1.x, which have only names. The definitions decide which of those are steps.
impl<'a> ServiceResolver<'a> {
    fn follow_v1<'n>(
        &self,
        kind: ReadKind,
        head: &Node,
        mut words: &'n [Node],
        context: &ExpressionContext<'a>,
    ) -> FollowedPath<'a, 'n> {
        let index = self.take_index(&mut words, context);
        // The first of these that has what is read is used. If none has it, the very first one is used.
        let starts = match (head.text(), &context.this) {
            (Some("SOURCE"), Some(this)) if this.is_relationship() => vec![this.source()],
            (Some("TARGET"), Some(this)) if this.is_relationship() => vec![self.step_to_target(this)],
            // Tools also take `SELF` in a requirement assignment to mean the node that has the requirement.
            (Some("SELF"), Some(this)) if this.is_relationship() => vec![this.clone(), this.source()],
            (Some("HOST"), Some(this)) if !this.is_relationship() => {
                let mut starts = vec![this.then(PathStep::Host, Entity::Other(None))];
                starts.extend(self.hosts(this));
                starts
            }
            _ => vec![self.start(head, index, context)],
        };
        let defined = starts.iter().find_map(|start| self.find_definition(kind, start, words));
        defined.unwrap_or_else(|| self.guess_steps(&starts[0], words))
    }

    /// The host of a node, then the host of that host, and so on.
    fn hosts(&self, node: &PathPosition<'a>) -> impl Iterator<Item = PathPosition<'a>> {
        std::iter::successors(self.host_of(node), |host| self.host_of(host)).take(MAX_HOSTS)
    }

    /// The target of a node's hosting relationship, or else of the hosting requirement of its type.
    fn host_of(&self, node: &PathPosition<'a>) -> Option<PathPosition<'a>> {
        let topology = self.model.topology;
        let template = node.node().template;
        let is_hosting = |members: &Members| members.type_id.is_some_and(|id| self.model.types.is_hosting(id));

        let assigned = template
            .into_iter()
            .flat_map(|id| topology.relationships_of(id))
            .filter(|relationship| is_hosting(&relationship.members))
            .map(|relationship| &relationship.assignment.name);
        let defined = self
            .node_type_at(node)
            .into_iter()
            .flat_map(|node_type| node_type.requirements.values())
            .filter(|requirement| is_hosting(&requirement.relationship))
            .map(|requirement| &requirement.name);
        let requirement = assigned.chain(defined).next()?;

        // The outer service will decide the target of a mapped requirement.
        if self.options.role == SubstitutionRole::Inner
            && template.is_some_and(|id| topology.is_requirement_mapped(id, requirement))
        {
            return None;
        }
        Some(self.step_to_target(&self.step_to_relationship(node, requirement, Expression::FIRST)))
    }

    /// Follows `words` to a position whose type defines what is read.
    ///
    /// The first word counts as a capability or a requirement if the remaining words are then found.
    fn find_definition<'n>(
        &self,
        kind: ReadKind,
        position: &PathPosition<'a>,
        words: &'n [Node],
    ) -> Option<FollowedPath<'a, 'n>> {
        let (first, rest) = words.split_first()?;
        let name = first.text()?;

        if matches!(kind, ReadKind::Property | ReadKind::Attribute)
            && !rest.is_empty()
            && let Some(node_type) = self.node_type_at(position)
        {
            let mut next_positions = Vec::new();
            if node_type.capabilities.contains_key(name) {
                next_positions.push(self.step_to_capability(position, name));
            }
            if node_type.requirements.contains_key(name) {
                let relationship = self.step_to_relationship(position, name, Expression::FIRST);
                next_positions.push(self.step_to_target(&relationship));
                next_positions.push(self.step_to_target_capability(&relationship));
                next_positions.push(relationship);
            }
            if let Some(found) = next_positions
                .iter()
                .find_map(|next| self.find_definition(kind, next, rest))
            {
                return Some(found);
            }
        }
        self.is_defined_at(kind, position, name)
            .then(|| FollowedPath::new(position.clone(), words))
    }

    fn is_defined_at(&self, kind: ReadKind, position: &PathPosition<'a>, name: &str) -> bool {
        let Some(members) = self.members_at(position) else {
            return false;
        };
        match kind {
            ReadKind::Property => members.properties.contains_key(name),
            ReadKind::Attribute | ReadKind::AvailableAllocation => members.attribute(name).is_some(),
            ReadKind::Artifact => {
                let template = position.node().template;
                let node_type = self.node_type_at(position);
                template.is_some_and(|id| self.model.artifact(id, name).is_some())
                    || node_type.is_some_and(|node_type| node_type.artifacts.contains(name))
            }
            ReadKind::OperationOutput => true,
        }
    }

    /// Follows `words` by their form alone, when no type defines what is read. That happens, for example, on a target
    /// that is still to be chosen.
    fn guess_steps<'n>(&self, position: &PathPosition<'a>, words: &'n [Node]) -> FollowedPath<'a, 'n> {
        if let [first, second, ..] = words
            && let Some(name) = first.text()
        {
            let rest = &words[1..];
            match self.node_type_at(position) {
                // A capability is known to lack what follows, but the target of a requirement may have it.
                Some(node_type) if node_type.requirements.contains_key(name) => {
                    let relationship = self.step_to_relationship(position, name, Expression::FIRST);
                    return self.guess_steps(&self.step_to_target(&relationship), rest);
                }
                Some(node_type) if node_type.capabilities.contains_key(name) => {
                    return FollowedPath::new(self.step_to_capability(position, name), rest);
                }
                None if matches!(position.entity, Entity::Node(_)) && self.any_capability_has(name, second) => {
                    return FollowedPath::new(self.step_to_capability(position, self.unresolved_name(first)), rest);
                }
                _ => {}
            }
        }
        FollowedPath::new(position.clone(), words)
    }

    /// Whether any node type has a capability of this name with such a property or attribute.
    fn any_capability_has(&self, capability: &str, value: &Node) -> bool {
        let Some(value) = value.text() else { return false };
        let types = self.model.types;
        types
            .scope
            .type_ids()
            .filter_map(|id| types[id].capabilities.get(capability))
            .any(|capability| capability.members.attribute(value).is_some())
    }

    /// Tools for 1.x let an index after an attribute that has no items pick one of the nodes of a template, as in
    /// `[vm, private_address, 1]`. This moves such an index to the start of the path.
    fn apply_instance_index(&self, followed: &mut FollowedPath<'a, '_>) {
        let [name, index] = followed.rest else { return };
        let Some(number) = index.integer().filter(|_| !self.is_2(index)) else {
            return;
        };
        let members = self.members_at(&followed.position);
        let Some(attribute) = members.and_then(|members| members.attribute(name.text()?)) else {
            return;
        };
        let form = self.model.types.shape(&attribute.schema);
        if !matches!(form, ValueShape::Primitive(primitive) if primitive != Primitive::Range) {
            return;
        }

        if number != 0
            && let PathStart::Node { index, .. } = &mut followed.position.path.start
        {
            *index = Some(Expression::Integer(number));
        }
        followed.rest = &followed.rest[..1];
    }
}
