//! Resolves node templates, their relationships, and groups.

use std::collections::BTreeSet;

use tela_text::collections::IndexSet;
use tela_yaml::{Name, Node};

use super::positions::{Entity, Position, RelationshipEntity};
use super::{Context, OR_DEFAULT, Resolver, Role};
use crate::ast::{Assignments, Grouping, TypeKind};
use crate::resolved::{self, Expression, Group, MemberKind, Named, PathStart, Statement, Target, Values};
use crate::topology::{self, NodeId, Relationship};
use crate::types::{Form, Members, Primitive, Requirement, Schema, Wanted};

/// The keynames that each kind of template has a field for.
const VALUES: &[&str] = &["type", "copy", "properties", "attributes", "interfaces"];
const NODE: &[&str] = &[
    "directives",
    "capabilities",
    "requirements",
    "artifacts",
    "count",
    "instance_count",
    "occurrences",
    "node_filter",
];
const REQUIREMENT: &[&str] = &[
    "node",
    "capability",
    "relationship",
    "node_filter",
    "count",
    "occurrences",
    "optional",
    "allocation",
    "type_requirement",
];

/// Whether the values of a type stand in where a template gives none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Defaults {
    Apply,
    /// A node that is selected has the values that it was created with.
    Omit,
}

impl<'a> Resolver<'a> {
    pub(super) fn node(&self, id: NodeId) -> resolved::Node {
        let (typed, node_type, context) = (&self.model.topology[id], self.model.type_of(id), self.node_context(id));
        let template = &typed.template;
        let defaults = if template.is_selected() {
            Defaults::Omit
        } else {
            Defaults::Apply
        };

        let mut values = self.values(
            node_type.map(|of| &*of.members),
            &template.assignments,
            defaults,
            &context,
        );
        values.type_name = self.type_or_written(typed.type_id, template.type_name.as_ref());
        let copied = template
            .copy
            .as_ref()
            .and_then(|name| self.model.topology.nodes.get(name));
        for body in copied
            .map(|source| &source.template.body)
            .into_iter()
            .chain([&template.body])
        {
            self.add_other_keynames(&mut values, body, NODE, &context);
        }
        if let Some(range) = template.body.get("occurrences").filter(|_| self.options.annotations) {
            values
                .annotations
                .insert("occurrences".to_owned(), self.untyped(range, &context));
        }

        let is_known = |directive: &&Name| {
            matches!(
                directive.as_str(),
                "select" | "selectable" | "substitute" | "substitutable"
            )
        };
        let mut directives: BTreeSet<String> = template
            .directives
            .iter()
            .filter(|directive| !is_known(directive))
            .map(Name::to_string)
            .collect();
        // In 1.x, to import an implementation says as much as the directive.
        let is_abstract = template.asks_for_substitution()
            || (!self.is_2(&template.body) && crate::substitution::is_abstract(self.model, id));
        directives.extend(template.is_selected().then(|| "select".to_owned()));
        directives.extend(is_abstract.then(|| "substitute".to_owned()));

        let candidate = context.at(Position::of_node_type(PathStart::Candidate, typed.type_id));
        let count = self
            .written_count(id)
            .map(|count| self.untyped(count, &Context::default()));
        resolved::Node {
            values,
            count: count.unwrap_or(Expression::Integer(1)),
            directives,
            node_filter: template
                .node_filter
                .as_ref()
                .and_then(|filter| self.filter(filter, &candidate).unless_true()),
            capabilities: self.capabilities(id, defaults, &context),
            requirements: self.requirements(id, &context),
            artifacts: self.node_artifacts(&context),
        }
    }

    fn capabilities(&self, id: NodeId, defaults: Defaults, context: &Context<'a>) -> Named<Values> {
        let (typed, node_type) = (&self.model.topology[id], self.model.type_of(id));
        let assigned = typed.template.capabilities.iter().map(|(name, _)| name);
        let names: IndexSet<&Name> = node_type
            .into_iter()
            .flat_map(|of| of.capabilities.keys())
            .chain(assigned)
            .collect();
        let (none, mut capabilities) = (Assignments::default(), Named::new());
        for name in names {
            let members = node_type
                .and_then(|of| of.capabilities.get(name))
                .map(|capability| &*capability.members);
            let assignments = typed.template.capability(name).map_or(&none, |assignments| assignments);
            let mut values = self.values(members, assignments, defaults, context);
            if let Some(body) = typed.template.body.get("capabilities").and_then(|all| all.get(name)) {
                // Like those of the definition, its `occurrences` only limit what a design may do.
                self.add_other_keynames(&mut values, body, &["occurrences"], context);
            }
            if !values.is_empty() {
                capabilities.insert(self.member_name(MemberKind::Capability, typed.type_id, name), values);
            }
        }
        capabilities
    }

    /// The properties, attributes and operations that a type and a template give together.
    pub(super) fn values(
        &self,
        members: Option<&'a Members>,
        assignments: &Assignments,
        defaults: Defaults,
        context: &Context<'a>,
    ) -> Values {
        let name_of = |name: &Name| self.value_name(members, name.node());
        let mut values = Values {
            interfaces: self.interfaces(members, assignments, context),
            ..Values::default()
        };
        for (name, value) in &assignments.properties {
            let definition = members.and_then(|members| members.properties.get(name));
            let schema = definition.map_or(Schema::unknown(), |definition| &definition.schema);
            // Tools for 1.x take a property with nothing after its name as not given.
            let takes_null = matches!(
                self.model.types.form(schema),
                Form::Unknown | Form::Primitive(Primitive::Nil)
            );
            if !value.is_null() || takes_null || self.is_2(value) {
                values
                    .properties
                    .insert(name_of(name), self.value(value, schema, context));
            }
        }
        for (name, value) in &assignments.attributes {
            let definition = members.and_then(|members| members.attribute(name));
            let schema = definition.map_or(Schema::unknown(), |definition| &definition.schema);
            values.attributes.insert(
                name_of(name),
                self.value(self.attribute_value(value, schema), schema, context),
            );
        }
        let Some(members) = members.filter(|_| defaults == Defaults::Apply) else {
            return values;
        };
        for (definitions, resolved) in [
            (&members.properties, &mut values.properties),
            (&members.attributes, &mut values.attributes),
        ] {
            for (name, definition) in definitions {
                let Some(value) = definition.fixed.as_ref().or(self.default_of(definition)) else {
                    continue;
                };
                // Every node and relationship starts in this state, whether or not its type says so.
                let is_first_state = name.as_str() == "state" && value.text() == Some("initial");
                let default = || self.value(value, &definition.schema, context);
                match resolved.get_mut(&name_of(name)) {
                    Some(assigned @ (Expression::Input { .. } | Expression::Read(_) | Expression::Call(..)))
                        if self.options.role == Role::Inner =>
                    {
                        *assigned = Expression::call(OR_DEFAULT, [assigned.clone(), default()]);
                    }
                    None if !is_first_state => _ = resolved.insert(name_of(name), default()),
                    _ => {}
                }
            }
        }
        values
    }

    /// In 1.x the value of an attribute may come with a description (section 3.6.13).
    fn attribute_value<'n>(&self, written: &'n Node, schema: &Schema) -> &'n Node {
        let is_long = written
            .entries()
            .iter()
            .all(|entry| matches!(entry.key.text(), Some("value" | "description")));
        let wants_map = matches!(self.model.types.form(schema), Form::Map { .. } | Form::Record(_));
        let fits = |value: &&Node| !wants_map || value.as_map().is_some();
        written
            .get("value")
            .filter(|_| is_long && !self.is_2(written))
            .filter(fits)
            .unwrap_or(written)
    }

    pub(super) fn add_other_keynames(&self, values: &mut Values, body: &Node, known: &[&str], context: &Context<'a>) {
        values
            .extensions
            .extend(self.extensions(body, &[VALUES, known].concat(), context));
        values.annotations.extend(self.annotations(body));
    }

    fn requirements(&self, id: NodeId, context: &Context<'a>) -> Named<Vec<resolved::Relationship>> {
        let (topology, mut requirements) = (self.model.topology, Named::<Vec<resolved::Relationship>>::new());
        let Some(node) = &context.this else { return requirements };
        let name_of = |name: &Name| self.member_name(MemberKind::Requirement, topology[id].type_id, name);
        // The index of the next relationship of each requirement, as long as the counts before it are known.
        let mut next_indexes: Named<Option<i64>> = Named::new();
        for assignment in topology.relationships_of(id) {
            let (name, count) = (&assignment.assignment.name, self.fixed_count(assignment));
            let next = next_indexes.entry(name.to_string()).or_insert(Some(0));
            let index = next
                .filter(|_| count == Some(1))
                .map_or(Expression::call("relationship_index", []), Expression::Integer);
            *next = next.zip(count).and_then(|(index, count)| index.checked_add(count));
            let position = self.to_assignment(node, name, index, Some(assignment));
            requirements
                .entry(name_of(name))
                .or_default()
                .push(self.assigned_relationship(assignment, position, context));
        }
        // A mandatory requirement with no assignment gets one from its definition (2.0 section 8.5.4).
        let definitions = self.model.type_of(id).filter(|_| !topology[id].template.is_selected());
        for (name, requirement) in definitions.into_iter().flat_map(|node_type| &node_type.requirements) {
            if requirement.count.min > 0 && !next_indexes.contains_key(name.as_str()) && !topology.is_mapped(id, name) {
                requirements.insert(
                    name_of(name),
                    vec![self.implied_relationship(node, requirement, context)],
                );
            }
        }
        let mapped = self
            .model
            .type_of(id)
            .into_iter()
            .flat_map(|node_type| &node_type.requirements);
        for (name, _) in mapped.filter(|(name, _)| self.options.role == Role::Inner && topology.is_mapped(id, name)) {
            let position = self.to_assignment(node, name, Expression::call("relationship_index", []), None);
            let mut pattern = self.relationship(position, context);
            pattern.statement.is_pattern = true;
            requirements.entry(name_of(name)).or_default().push(pattern);
        }
        requirements
    }

    /// How many relationships an assignment makes, unless a function gives that.
    pub(super) fn fixed_count(&self, relationship: &Relationship) -> Option<i64> {
        let assignment = &relationship.assignment;
        let count = match (&assignment.count, assignment.occurrences, &relationship.requirement) {
            (Some(count), ..) => return count.integer(),
            // A range from zero makes one optional relationship, unless it also ends at zero.
            (None, Some(range), _) => range.min.max(range.max.map_or(1, |max| max.min(1))),
            // In 1.x, an assignment with no range has that of its definition (section 3.8.2.1). So the last one that leaves
            // its target open makes as many relationships as the others leave to be made.
            (None, None, Some(requirement)) if requirement.count.min > 1 && !self.is_2(&assignment.item) => {
                let all = || self.model.topology.assignments(relationship.source, &assignment.name);
                let is_open = |other: &&Relationship| {
                    other.target.node().is_none_or(|target| !self.makes_one_node(target))
                        && other.assignment.count.is_none()
                        && other.assignment.occurrences.is_none()
                };
                if all()
                    .filter(is_open)
                    .last()
                    .is_none_or(|last| last.id != relationship.id)
                {
                    return Some(1);
                }
                let others = all()
                    .filter(|other| other.id != relationship.id)
                    .filter_map(|other| self.fixed_count(other));
                requirement
                    .count
                    .min
                    .saturating_sub(others.fold(0, i64::saturating_add).max(0).unsigned_abs())
                    .max(1)
            }
            _ => 1,
        };
        i64::try_from(count).ok()
    }

    fn implied_relationship(
        &self,
        node: &Position<'a>,
        requirement: &Requirement,
        context: &Context<'a>,
    ) -> resolved::Relationship {
        let count = i64::try_from(requirement.count.min).unwrap_or(i64::MAX);
        let index = if count == 1 {
            Expression::Integer(0)
        } else {
            Expression::call("relationship_index", [])
        };
        let position = self.to_assignment(node, &requirement.name, index, None);
        resolved::Relationship {
            count: Expression::Integer(count),
            ..self.relationship(position, context)
        }
    }

    fn assigned_relationship(
        &self,
        relationship: &'a Relationship,
        position: Position<'a>,
        context: &Context<'a>,
    ) -> resolved::Relationship {
        let (assignment, inner) = (&relationship.assignment, context.at(position.clone()));
        let mut resolved = self.relationship(position.clone(), context);
        match relationship.target {
            topology::Target::Node(id) => {
                let index = assignment.index.as_ref().map(|index| self.untyped(index, &inner));
                let index = index.filter(|index| !self.makes_one_node(id) || *index != Expression::Integer(0));
                resolved.target = Target::Node {
                    node: self.name(self.model.topology.name(id)),
                    index,
                };
            }
            topology::Target::Unknown => {
                resolved.target = Target::Unresolved {
                    unresolved: assignment.node.as_deref().unwrap_or_default().to_owned(),
                };
            }
            topology::Target::OfType(_) | topology::Target::Open => {}
        }
        let computed_count = || {
            assignment
                .count
                .as_ref()
                .map_or(Expression::Null, |count| self.untyped(count, &inner))
        };
        resolved.count = self
            .fixed_count(relationship)
            .map_or_else(computed_count, Expression::Integer);
        resolved.optional = assignment.is_optional
            || assignment
                .occurrences
                .is_some_and(|range| range.min == 0 && range.max != Some(0));

        let capability = self.members_at(&self.to_target_capability(&position));
        for (name, amount) in &assignment.allocation {
            let definition = capability.and_then(|members| members.properties.get(name));
            let amount = self.value(
                amount,
                definition.map_or(Schema::unknown(), |definition| &definition.schema),
                &inner,
            );
            resolved
                .allocation
                .insert(self.value_name(capability, name.node()), amount);
        }

        let values = &mut resolved.values;
        if relationship.members.of.is_none() && relationship.template.is_none() {
            values.type_name = assignment.relationship.as_ref().map(Name::to_string);
        }
        let template = relationship.template.as_ref().and_then(|name| self.body_of(name));
        for body in template.into_iter().chain(assignment.body().get("relationship")) {
            self.add_other_keynames(values, body, &[], &inner);
        }
        self.add_other_keynames(values, assignment.body(), REQUIREMENT, &inner);
        if let Some(range) = assignment
            .body()
            .get("occurrences")
            .filter(|_| self.options.annotations)
        {
            values
                .annotations
                .insert("occurrences".to_owned(), self.untyped(range, &inner));
        }
        resolved
    }

    /// What an assigned and an implied relationship have alike, as if its target were open.
    fn relationship(&self, position: Position<'a>, context: &Context<'a>) -> resolved::Relationship {
        let entity @ RelationshipEntity {
            requirement,
            assignment,
            members,
            ..
        } = position.relationship();
        let target_type = self.to_target(&position).node().type_id;
        let capability = match self.capability_reached(entity, target_type) {
            Some(name) => self.wanted_name(&Wanted::Named(name.clone()), target_type),
            None => self.wanted_name(self.wanted_by(entity), target_type),
        };

        let filtering = context.at(position.filtered());
        let defined = requirement.into_iter().flat_map(|requirement| &requirement.filters);
        let assigned = assignment.and_then(|relationship| relationship.assignment.node_filter.as_ref());
        let filters = defined
            .map(|filter| self.untyped(filter, &filtering))
            .chain(self.dialect_filters(&filtering))
            .chain(assigned.map(|filter| self.filter(filter, &filtering)));

        let none = Assignments::default();
        let assignments = assignment.map_or(&none, |relationship| &relationship.assignments);
        let mut values = self.values(members, assignments, Defaults::Apply, &context.at(position));
        values.type_name = self.unless_root(members.and_then(|members| members.of), None);
        resolved::Relationship {
            target: Target::Open {
                node_type: self.unless_root(target_type, None),
            },
            capability,
            count: Expression::Integer(1),
            optional: false,
            node_filter: Expression::all_of(filters).unless_true(),
            allocation: Named::new(),
            values,
            is_implied: assignment.is_none(),
            statement: if self.options.role == Role::None {
                Statement::default()
            } else {
                self.statement(entity)
            },
        }
    }

    fn statement(
        &self,
        RelationshipEntity {
            assignment, members, ..
        }: RelationshipEntity,
    ) -> Statement {
        let relationship_type = members
            .and_then(|members| members.of)
            .map(|id| self.model.types.name(id).span());
        let Some(relationship) = assignment else {
            return Statement {
                relationship_type,
                ..Statement::default()
            };
        };
        let Assignments {
            properties,
            attributes,
            interfaces,
            ..
        } = &*relationship.assignments;
        let mut values = BTreeSet::from_iter(
            interfaces
                .iter()
                .map(|interface| ("interfaces", interface.name.to_string())),
        );
        values.extend(properties.iter().map(|(name, _)| ("properties", name.to_string())));
        values.extend(attributes.iter().map(|(name, _)| ("attributes", name.to_string())));
        Statement {
            names_target: relationship.assignment.node.is_some(),
            names_capability: relationship.assignment.capability.is_some(),
            relationship_type,
            values,
            ..Statement::default()
        }
    }

    /// The positions of the relationship templates that are more than a part of some relationships.
    pub(super) fn relationship_templates_to_list(&self) -> BTreeSet<usize> {
        let topology = self.model.topology;
        let used: IndexSet<&Name> = topology
            .relationships
            .iter()
            .flat_map(|relationship| &relationship.template)
            .collect();
        let names = topology.relationship_templates.keys().enumerate();
        let unused = names
            .filter(|(_, name)| !used.contains(name))
            .map(|(position, _)| position);
        unused.chain(self.read_templates.borrow().iter().copied()).collect()
    }

    pub(super) fn relationship_template(&self, position: usize) -> Values {
        let topology = self.model.topology;
        let (typed, written) = (
            &topology.relationship_templates[position],
            &topology.service.relationship_templates[position],
        );
        let members = typed.type_id.map(|id| &*self.model.types[id].members);
        let entity = Entity::Relationship(RelationshipEntity {
            members,
            ..RelationshipEntity::default()
        });
        let context = Context::default().at(Position::new(PathStart::This, entity));
        let mut values = self.values(members, &typed.template, Defaults::Apply, &context);
        values.type_name = self.type_or_written(typed.type_id, written.type_name.as_ref());
        if let Some(body) = self.body_of(&written.name) {
            self.add_other_keynames(&mut values, body, &[], &context);
        }
        values
    }

    pub(super) fn group(&self, group: &Grouping) -> Group {
        let members = group.members.iter().map(|member| self.subject(member)).collect();
        Group {
            values: self.grouping_values(group, TypeKind::Group),
            members,
        }
    }

    /// The values of a group or a policy.
    pub(super) fn grouping_values(&self, grouping: &Grouping, kind: TypeKind) -> Values {
        let type_id = self.model.grouping_type(grouping, kind);
        let members = type_id.map(|id| &*self.model.types[id].members);
        let context = Context::default().at(Position::new(PathStart::This, Entity::Other(members)));
        let mut values = self.values(members, &grouping.assignments, Defaults::Apply, &context);
        values.type_name = self.type_or_written(type_id, grouping.type_name.as_ref());
        self.add_other_keynames(
            &mut values,
            &grouping.body,
            &["members", "targets", "triggers"],
            &context,
        );
        values
    }
}
