//! Follows values through the mappings: from an input to the property that is mapped to it, and from an attribute of an
//! abstract node to the output that it is mapped to.
//!
//! The methods that return an `Option<Expression>` give `None` for an expression that has no value, because it reads an
//! optional value that is not given. Whatever contains that expression is then left out too.

use std::collections::BTreeSet;

use super::counts::{NumberedAssignment, UNKNOWN_INDEX, count_of, number_assignments};
use super::visit::{RewriteExpressions, for_each_operand};
use super::{AbstractNode, NodeReference, RequirementReference, Substitution};
use crate::resolved::resolver::OR_DEFAULT;
use crate::resolved::{Expression, InputScope, Path, PathStart, PathStep, Read, ReadKind, Relationship, ValueMapping};

/// Limits for values that depend on themselves, or that double with each read. An expression beyond them stays as it
/// is, and so shows as a difference.
const MAX_DEPTH: usize = 200;
const MAX_EXPRESSIONS: usize = 4_000_000;

/// A read with the index `ALL` is not written out as a list if an assignment makes more relationships than this.
const MAX_LISTED_RELATIONSHIPS: i64 = 10_000;

impl Substitution<'_, '_> {
    /// Up to 1.2, a property may be mapped directly to that of a part. This makes the part read it from the abstract
    /// node.
    pub(super) fn pass_properties_to_parts(&mut self, name: &str, abstract_node: &AbstractNode) {
        for mapping in abstract_node.mappings.properties.values() {
            let outer_values = match mapping.outer_path.steps.first() {
                Some(PathStep::Capability(capability)) => abstract_node.node.capabilities.get(capability),
                _ => Some(&abstract_node.node.values),
            };
            if !outer_values.is_some_and(|values| values.properties.contains_key(&mapping.outer_name)) {
                continue;
            }

            for target in &mapping.inner {
                if let Expression::Read(target) = target
                    && let PathStart::Node { name: part, .. } = &target.path.start
                    && let Some(part) = self.service.nodes.get_mut(part)
                {
                    let values = match target.path.steps.first() {
                        Some(PathStep::Capability(capability)) => {
                            part.capabilities.entry(capability.clone()).or_default()
                        }
                        _ => &mut part.values,
                    };
                    values
                        .properties
                        .insert(target.name.clone(), read_mapped_property(name, mapping));
                }
            }
        }
    }

    /// Rewrites every expression so that it no longer reads an abstract node, or an input that a mapping supplies.
    pub(super) fn follow_reads(&mut self) {
        let mut service = self.service.clone();
        let mut follower = ReadFollower {
            substitution: self,
            unmapped_inputs: BTreeSet::new(),
            depth: 0,
            expressions_seen: 0,
        };
        service.rewrite(&mut |expression| follower.follow(expression));

        // The definition of a new input may read further inputs.
        loop {
            let mut unmapped = follower.unmapped_inputs.iter();
            let Some(name) = unmapped.find(|name| !service.inputs.contains_key(*name)).cloned() else {
                break;
            };
            let mut input = self.inner_inputs[&name].definition.clone();
            input.rewrite(&mut |expression| follower.follow(expression));
            service.inputs.insert(name, input);
        }
        self.service = service;
    }
}

struct ReadFollower<'s, 'a, 'd> {
    substitution: &'s Substitution<'a, 'd>,
    /// The inputs of implementations that are read, but that get no value. They become inputs of the combined service.
    unmapped_inputs: BTreeSet<String>,
    depth: usize,
    expressions_seen: usize,
}

/// A path whose first step leads from a node to one of its relationships.
#[derive(Clone, Copy)]
struct RelationshipPath<'p> {
    requirement: RequirementReference<'p>,
    index: &'p Expression,
    /// The steps after the first one.
    rest: &'p [PathStep],
}

impl ReadFollower<'_, '_, '_> {
    fn follow(&mut self, expression: Expression) -> Option<Expression> {
        if self.depth > MAX_DEPTH || self.expressions_seen > MAX_EXPRESSIONS {
            return Some(expression);
        }
        self.expressions_seen += 1;
        self.depth += 1;
        let value = self.follow_within_limits(expression);
        self.depth -= 1;
        value
    }

    fn follow_within_limits(&mut self, mut expression: Expression) -> Option<Expression> {
        // A list or a map just loses an entry that has no value. A call with such an argument has no value itself.
        let mut has_value = true;
        match &mut expression {
            Expression::List(items) => has_value = items.rewrite(&mut |item| self.follow(item)),
            Expression::Map(entries) => has_value = entries.rewrite(&mut |entry| self.follow(entry)),
            Expression::Call(name, alternatives) if name == OR_DEFAULT => {
                return alternatives.drain(..).find_map(|alternative| self.follow(alternative));
            }
            call => for_each_operand(call, &mut |operand| {
                has_value &= operand.rewrite(&mut |operand| self.follow(operand));
            }),
        }

        match expression {
            _ if !has_value => None,
            Expression::Input {
                scope: InputScope::Service,
                name,
                steps,
            } => self.follow_input(name, steps),
            Expression::Read(read) => self.follow_read(*read),
            _ => Some(expression),
        }
    }

    /// Follows `value`, and then takes the part of it that `steps` lead to.
    fn follow_into(&mut self, value: Expression, steps: Vec<Expression>) -> Option<Expression> {
        part_of(self.follow(value)?, steps)
    }

    /// Follows a read with its path replaced.
    fn follow_at(&mut self, read: &Read, path: Path) -> Option<Expression> {
        self.follow(Expression::read(read.kind, path, read.name.clone(), read.steps.clone()))
    }

    /// An input of an implementation has the value of the property that is mapped to it, or else its default (2.0
    /// section 15.2).
    fn follow_input(&mut self, name: String, steps: Vec<Expression>) -> Option<Expression> {
        let substitution = self.substitution;
        let Some(input) = substitution.inner_inputs.get(&name) else {
            return Some(service_input(name, steps));
        };
        let whole_input = service_input(name.clone(), Vec::new());
        let mappings = &substitution.abstract_nodes[&input.abstract_node].mappings;
        let mapped = mappings
            .properties
            .values()
            .filter(|mapping| mapping.inner.contains(&whole_input))
            .find_map(|mapping| self.follow(read_mapped_property(&input.abstract_node, mapping)));

        let definition = &input.definition;
        match mapped.or_else(|| self.follow(definition.value.clone().or(definition.default.clone())?)) {
            Some(value) => part_of(value, steps),
            None if definition.optional || definition.default.is_some() => None,
            None => {
                self.unmapped_inputs.insert(name.clone());
                Some(service_input(name, steps))
            }
        }
    }

    fn follow_read(&mut self, mut read: Read) -> Option<Expression> {
        let substitution = self.substitution;
        let PathStart::Node { name, index } = &read.path.start else {
            return unchanged(read);
        };
        let NodeReference { name, index } = substitution.follow_selections(name, index.clone());
        let Some(node) = substitution.node(&name) else {
            return unchanged(read);
        };

        // If the template makes just one node, `ALL` gives a list of one value, and the index 0 says nothing.
        let steps = read.path.steps.clone();
        if node.is_single() && index.as_ref().is_some_and(Expression::is_all) {
            let path = Path::from_node(&name, None, &steps);
            let value = self.follow_at(&read, path.clone());
            return Some(list_of_results(value.into_iter().collect(), &path));
        }
        let index = index.filter(|index| !node.is_single() || *index != Expression::FIRST);
        read.path = Path::from_node(&name, index, &steps);

        match steps.as_slice() {
            [PathStep::Relationship { requirement, index }, rest @ ..] => {
                let relationships = node.relationships(requirement);
                let requirement = RequirementReference {
                    node: &name,
                    name: requirement,
                };
                self.follow_relationship(
                    read,
                    RelationshipPath {
                        requirement,
                        index,
                        rest,
                    },
                    relationships,
                )
            }
            [PathStep::Host] => match substitution.read_on_host(&read, &name) {
                Some(on_host) => self.follow(Expression::Read(on_host.into())),
                None => unchanged(read),
            },
            [] => self.follow_node_value(read, &name, None),
            [PathStep::Capability(capability)] => self.follow_node_value(read, &name, Some(capability)),
            _ => unchanged(read),
        }
    }

    /// Follows a read of a node, or of one of its capabilities. Only a read of an abstract node changes.
    fn follow_node_value(&mut self, read: Read, node: &str, capability: Option<&str>) -> Option<Expression> {
        let substitution = self.substitution;
        let Some(abstract_node) = substitution.abstract_nodes.get(node) else {
            return unchanged(read);
        };
        if let Some(output) = mapped_output(abstract_node, &read, &read.path.steps) {
            return self.follow_into(output, read.steps);
        }

        if matches!(read.kind, ReadKind::Property | ReadKind::Attribute) {
            let values = match capability {
                Some(capability) => abstract_node.node.capabilities.get(capability),
                None => Some(&abstract_node.node.values),
            };
            if let Some(value) = values.and_then(|values| values.properties.get(&read.name)) {
                return self.follow_into(value.clone(), read.steps);
            }
            if substitution.declares(node, capability, &read.name, ReadKind::Property) {
                return None;
            }
        }

        match capability {
            Some(capability)
                if read.kind == ReadKind::Attribute
                    && let Some(port) = abstract_node.mappings.capabilities.get(capability) =>
            {
                let step = port.name.clone().map(PathStep::Capability);
                self.follow_at(&read, Path::from_node(&port.node, None, step.as_slice()))
            }
            // The state of an abstract node is that of the group of all its parts.
            None if read.name == "state" => {
                let path = Path::at(PathStart::Group(node.to_owned()));
                unchanged(Read { path, ..read })
            }
            _ => unchanged(read),
        }
    }

    /// Follows a read through one of the `relationships` of a requirement, whose target a mapping may have decided.
    fn follow_relationship(
        &mut self,
        read: Read,
        path: RelationshipPath,
        relationships: &[Relationship],
    ) -> Option<Expression> {
        let substitution = self.substitution;
        let assignments = number_assignments(relationships);
        let has_small_count = |assignment: &NumberedAssignment| {
            matches!(
                assignment.relationship.count,
                Expression::Integer(0..=MAX_LISTED_RELATIONSHIPS)
            )
        };
        if path.index.is_all() && assignments.iter().all(has_small_count) {
            let count = assignments
                .iter()
                .map(|assignment| count_of(assignment.relationship))
                .sum();
            return Some(self.follow_each_relationship(&read, path, count));
        }

        let assignment = match (path.index, assignments.as_slice()) {
            (Expression::Integer(index), _) => assignments.iter().find(|assignment| assignment.makes(*index)),
            (_, [only]) if !path.index.is_all() => Some(only),
            _ => None,
        };
        let abstract_node = substitution.abstract_nodes.get(path.requirement.node);
        let reads_own_property = path.rest.is_empty() && read.kind == ReadKind::Property;
        let Some(assignment) = assignment.filter(|_| !read.path.yields_list() || path.rest.is_empty()) else {
            // A property of a relationship that an abstract node does not have has no value.
            return if abstract_node.is_some() && reads_own_property {
                None
            } else {
                unchanged(read)
            };
        };

        if let [PathStep::Target, onward @ ..] = path.rest
            && let Some(from_target) = substitution.path_from_target(&read, assignment.relationship, onward)
        {
            return self.follow_at(&read, from_target);
        }
        if path.rest.is_empty()
            && let Some((value, steps)) = relationship_value(&read, path, assignment.relationship, abstract_node)
        {
            return self.follow_into(value, steps);
        }
        if reads_own_property {
            return None;
        }

        let outer = path
            .requirement
            .relationship(assignment.first_index.unwrap_or(UNKNOWN_INDEX));
        match substitution.passed_relationships.get(&outer) {
            Some(inner) => {
                let steps = steps_through(&inner.requirement, inner.index, path.rest);
                self.follow_at(&read, Path::from_node(&inner.node, None, &steps))
            }
            None => unchanged(read),
        }
    }

    /// Writes out a read with the index `ALL` as a list, with an item for each of `count` relationships.
    fn follow_each_relationship(&mut self, read: &Read, path: RelationshipPath, count: i64) -> Expression {
        let mut values = Vec::new();
        for index in 0..count {
            let through_one = Path {
                start: read.path.start.clone(),
                steps: steps_through(path.requirement.name, index, path.rest),
            };
            values.extend(self.follow_at(read, through_one));
        }
        list_of_results(values, &Path::from_node(path.requirement.node, None, path.rest))
    }
}

fn unchanged(read: Read) -> Option<Expression> {
    Some(Expression::Read(Box::new(read)))
}

fn service_input(name: String, steps: Vec<Expression>) -> Expression {
    let scope = InputScope::Service;
    Expression::Input { scope, name, steps }
}

/// A read of the property of an abstract node that a mapping is for.
fn read_mapped_property(abstract_node: &str, mapping: &ValueMapping) -> Expression {
    let path = Path::from_node(abstract_node, None, &mapping.outer_path.steps);
    Expression::read(ReadKind::Property, path, mapping.outer_name.clone(), Vec::new())
}

/// The step to one relationship of a requirement, followed by `rest`.
fn steps_through(requirement: &str, index: i64, rest: &[PathStep]) -> Vec<PathStep> {
    let first = PathStep::Relationship {
        requirement: requirement.to_owned(),
        index: Expression::Integer(index),
    };
    [&[first], rest].concat()
}

/// If `read` is of an attribute at the end of `steps` from an abstract node, the value of the output that it is mapped
/// to (2.0 section 15.3).
fn mapped_output(abstract_node: &AbstractNode, read: &Read, steps: &[PathStep]) -> Option<Expression> {
    if read.kind != ReadKind::Attribute {
        return None;
    }
    let mut mappings = abstract_node.mappings.attributes.values();
    let mapping = mappings.find(|mapping| mapping.outer_path.steps == steps && mapping.outer_name == read.name)?;
    mapping.inner.first().cloned()
}

/// The expression that gives a value of a relationship itself, and the steps from there to the part that is read.
fn relationship_value(
    read: &Read,
    path: RelationshipPath,
    relationship: &Relationship,
    source: Option<&AbstractNode>,
) -> Option<(Expression, Vec<Expression>)> {
    let mut steps = read.steps.clone();
    if let Some(source) = source {
        if let Some(output) = mapped_output(source, read, &read.path.steps) {
            return Some((output, steps));
        }
        // The attribute may be mapped for all the relationships at once, to an output that is a list.
        let to_all = PathStep::Relationship {
            requirement: path.requirement.name.to_owned(),
            index: Expression::string("ALL"),
        };
        if let Some(list) = mapped_output(source, read, &[to_all]) {
            steps.insert(0, path.index.clone());
            return Some((list, steps));
        }
    }
    Some((relationship.values.properties.get(&read.name)?.clone(), steps))
}

/// The result of the index `ALL`, from the `values` that were each read through `rest`. If that path has an `ALL` of
/// its own, the lists are joined into one (2.0 section 10.3).
fn list_of_results(values: Vec<Expression>, rest: &Path) -> Expression {
    if !rest.yields_list() {
        return Expression::List(values);
    }
    let mut items = Vec::new();
    for value in &values {
        let Expression::List(nested) = value else {
            return Expression::call("concat", values);
        };
        items.extend(nested.iter().cloned());
    }
    Expression::List(items)
}

/// The part of a value that some keys and indexes lead to. Returns `None` if the value has no such part.
fn part_of(mut value: Expression, steps: Vec<Expression>) -> Option<Expression> {
    for step in steps {
        value = match (value, step) {
            (Expression::Input { scope, name, mut steps }, step) => {
                steps.push(step);
                Expression::Input { scope, name, steps }
            }
            (Expression::Read(mut read), step) => {
                read.steps.push(step);
                Expression::Read(read)
            }
            (Expression::List(items), Expression::Integer(index)) => items.into_iter().nth(index.try_into().ok()?)?,
            (Expression::Map(mut entries), Expression::String(key)) => entries.remove(&key)?,
            (Expression::Map(mut entries), Expression::Integer(key)) => entries.remove(&key.to_string())?,
            // TOSCA has no function for this, so a made-up one keeps the step for the comparison.
            (value, step) => Expression::call("part_of", [value, step]),
        };
    }
    Some(value)
}
