//! Follows values through the mappings: an input to the property that feeds it, and an attribute to its output.

use std::collections::BTreeSet;

use super::expressions::{Expressions, each_part};
use super::requirements::{count_of, numbered};
use super::{Substitution, Whole};
use crate::resolved::resolver::{OR_DEFAULT, canonical_scalars};
use crate::resolved::{
    Expression, InputScope, Path, PathStart, PathStep, Read, ReadKind, Relationship, Target, ValueMapping,
};
use crate::topology::SemanticModel;

/// A value may depend on itself, or double with each read. What is past these limits stays as it is, and so differs.
const MOST_DEPTH: usize = 200;
const MOST_READS: usize = 4_000_000;
/// A read of more relationships than this is not written out as a list.
const MOST_GATHERED: i64 = 10_000;

struct Reader<'s, 'a, 'i> {
    substitution: &'s Substitution<'a, 'i>,
    /// The inputs of implementations that nothing feeds and that are read. They become inputs of the whole.
    unfed: BTreeSet<String>,
    depth: usize,
    reads: usize,
}

fn at_node(name: &str, index: Option<Expression>, steps: &[PathStep]) -> Path {
    Path {
        start: PathStart::Node {
            name: name.to_owned(),
            index,
        },
        steps: steps.to_vec(),
    }
}

fn relationship_step(requirement: &str, index: i64) -> PathStep {
    PathStep::Relationship {
        requirement: requirement.to_owned(),
        index: Expression::Integer(index),
    }
}

impl Substitution<'_, '_> {
    /// Up to 1.2, a property may be mapped straight to that of a node.
    pub(super) fn pass_properties_to_nodes(&mut self, name: &str, whole: &Whole) {
        for ValueMapping {
            outer: (path, property),
            inner,
        } in whole.mappings.properties.values()
        {
            let values = match path.steps.first() {
                Some(PathStep::Capability(capability)) => whole.node.capabilities.get(capability),
                _ => Some(&whole.node.values),
            };
            for target in inner
                .iter()
                .filter(|_| values.is_some_and(|values| values.properties.contains_key(property)))
            {
                let Expression::Read(target) = target else { continue };
                let PathStart::Node { name: part, .. } = &target.path.start else {
                    continue;
                };
                let Some(node) = self.service.nodes.get_mut(part) else {
                    continue;
                };
                let values = match target.path.steps.first() {
                    Some(PathStep::Capability(capability)) => node.capabilities.entry(capability.clone()).or_default(),
                    _ => &mut node.values,
                };
                let value = Expression::read(
                    ReadKind::Property,
                    at_node(name, None, &path.steps),
                    property.clone(),
                    Vec::new(),
                );
                values.properties.insert(target.name.clone(), value);
            }
        }
    }

    pub(super) fn follow_reads(&mut self, root: SemanticModel) {
        let mut service = self.service.clone();
        let mut reader = Reader {
            substitution: self,
            unfed: BTreeSet::new(),
            depth: 0,
            reads: 0,
        };
        service.rewrite(&mut |expression| reader.value(expression));
        while let Some(name) = reader
            .unfed
            .iter()
            .find(|name| !service.inputs.contains_key(*name))
            .cloned()
        {
            let mut input = self.inputs[&name].1.clone();
            input.rewrite(&mut |expression| reader.value(expression));
            service.inputs.insert(name, input);
        }
        let canonical = canonical_scalars(root.types);
        service.rewrite(&mut |mut expression| {
            respell(&mut expression, &canonical);
            Some(expression)
        });
        for node in service.nodes.values_mut() {
            node.capabilities.retain(|_, values| !values.is_empty());
            for interface in node.values.interfaces.values_mut() {
                interface.operations.retain(|_, operation| {
                    operation.implementation.is_some()
                        || [&operation.inputs, &operation.outputs, &operation.extensions]
                            .iter()
                            .any(|all| !all.is_empty())
                });
            }
            node.values
                .interfaces
                .retain(|_, interface| !interface.inputs.is_empty() || !interface.operations.is_empty());
        }
        self.service = service;
    }
}

/// A literal that has crossed a boundary was spelt for the type of the place that it came from, and takes the type of
/// the place that it goes to. This gives it one spelling for all places, and conditions their order.
fn respell(expression: &mut Expression, canonical: &dyn Fn(&str) -> Option<String>) {
    each_part(expression, &mut |part| respell(part, canonical));
    *expression = match std::mem::replace(expression, Expression::Null) {
        Expression::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => Expression::Integer(number as i64),
        Expression::String(text)
            if let Some(number) = text.parse::<i64>().ok().filter(|number| number.to_string() == text) =>
        {
            Expression::Integer(number)
        }
        Expression::String(text) if let Ok(truth) = text.parse() => Expression::Boolean(truth),
        Expression::String(text) => Expression::String(canonical(&text).unwrap_or(text)),
        Expression::Call(name, operands) if name == "and" => Expression::all_of(operands),
        Expression::Call(name, operands) if name == "or" => Expression::any_of(operands),
        Expression::Call(name, parts) if name == "concat" => {
            let as_text = |part: Expression| match part {
                Expression::Integer(_) | Expression::Float(_) | Expression::Boolean(_) => {
                    Expression::String(part.to_string())
                }
                other => other,
            };
            Expression::call("concat", parts.into_iter().map(as_text))
        }
        other => other,
    };
}

impl Reader<'_, '_, '_> {
    /// None for what reads an optional value that is not given.
    fn value(&mut self, expression: Expression) -> Option<Expression> {
        if self.depth > MOST_DEPTH || self.reads > MOST_READS {
            return Some(expression);
        }
        (self.depth, self.reads) = (self.depth + 1, self.reads + 1);
        let value = self.value_within_limits(expression);
        self.depth -= 1;
        value
    }

    fn value_within_limits(&mut self, mut expression: Expression) -> Option<Expression> {
        match &mut expression {
            Expression::List(items) => _ = items.rewrite(&mut |item| self.value(item)),
            Expression::Map(entries) => _ = entries.rewrite(&mut |entry| self.value(entry)),
            Expression::Call(name, options) if name == OR_DEFAULT => {
                return options.drain(..).find_map(|option| self.value(option));
            }
            other => {
                let mut is_whole = true;
                each_part(other, &mut |part| {
                    is_whole &= part.rewrite(&mut |part| self.value(part))
                });
                is_whole.then_some(())?;
            }
        }
        match expression {
            Expression::Input {
                scope: InputScope::Service,
                name,
                steps,
            } => self.input(name, steps),
            Expression::Read(read) => self.read(*read),
            other => Some(other),
        }
    }

    /// An input has the value of the property that is mapped to it, or else its default (2.0 section 15.2).
    fn input(&mut self, name: String, steps: Vec<Expression>) -> Option<Expression> {
        let unchanged = |name, steps| Expression::Input {
            scope: InputScope::Service,
            name,
            steps,
        };
        let Some((whole, input)) = self.substitution.inputs.get(&name) else {
            return Some(unchanged(name, steps));
        };
        let bare = unchanged(name.clone(), Vec::new());
        let feeding = self.substitution.wholes[whole].mappings.properties.values();
        let passed = feeding
            .filter(|mapping| mapping.inner.contains(&bare))
            .find_map(|mapping| {
                let (path, property) = &mapping.outer;
                self.value(Expression::read(
                    ReadKind::Property,
                    at_node(whole, None, &path.steps),
                    property.clone(),
                    Vec::new(),
                ))
            });
        match passed.or_else(|| self.value(input.value.clone().or(input.default.clone())?)) {
            Some(value) => part(value, steps),
            None if input.optional || input.default.is_some() => None,
            None => {
                self.unfed.insert(name.clone());
                Some(unchanged(name, steps))
            }
        }
    }

    fn read_at(&mut self, read: &Read, path: Path) -> Option<Expression> {
        self.value(Expression::read(read.kind, path, read.name.clone(), read.steps.clone()))
    }

    fn read(&mut self, mut read: Read) -> Option<Expression> {
        let substitution = self.substitution;
        let PathStart::Node { name, index } = &read.path.start else {
            return Some(Expression::Read(read.into()));
        };
        let (name, index) = substitution.stand_in(name, index.clone());
        let Some(node) = substitution.node(&name) else {
            return Some(Expression::Read(read.into()));
        };
        let (steps, is_single) = (read.path.steps.clone(), node.count == Expression::Integer(1));
        if is_single && index.as_ref().is_some_and(Expression::is_all) {
            let path = at_node(&name, None, &steps);
            let gathers = path.gathers();
            return Some(joined(Vec::from_iter(self.read_at(&read, path)), gathers));
        }
        read.path = at_node(
            &name,
            index.filter(|index| !is_single || *index != Expression::Integer(0)),
            &steps,
        );
        match steps.as_slice() {
            [PathStep::Relationship { requirement, index }, rest @ ..] => {
                let all = node.requirements.get(requirement).map_or(&[][..], Vec::as_slice);
                self.along(read, &name, (requirement, index), all, rest)
            }
            [PathStep::Host] => match self.on_hosts(&read, &name) {
                Some(found) => self.value(Expression::Read(found.into())),
                None => Some(Expression::Read(read.into())),
            },
            [] | [PathStep::Capability(_)] if let Some(whole) = substitution.wholes.get(&name) => {
                self.of_whole(read, whole)
            }
            _ => Some(Expression::Read(read.into())),
        }
    }

    /// The value of the output that an attribute is mapped to (2.0 section 15.3).
    fn output(whole: &Whole, read: &Read, steps: &[PathStep]) -> Option<Expression> {
        let is_it = |mapping: &&ValueMapping| mapping.outer.0.steps == steps && mapping.outer.1 == read.name;
        whole
            .mappings
            .attributes
            .values()
            .find(is_it)
            .filter(|_| read.kind == ReadKind::Attribute)?
            .inner
            .first()
            .cloned()
    }

    /// A property or an attribute of an abstract node, or of one of its capabilities.
    fn of_whole(&mut self, read: Read, whole: &Whole) -> Option<Expression> {
        let PathStart::Node { name, .. } = &read.path.start else {
            return None;
        };
        if let Some(output) = Self::output(whole, &read, &read.path.steps) {
            return part(self.value(output)?, read.steps);
        }
        let capability = if let [PathStep::Capability(name)] = read.path.steps.as_slice() {
            Some(name)
        } else {
            None
        };
        let values = capability.map_or(Some(&whole.node.values), |name| whole.node.capabilities.get(name));
        let is_value = matches!(read.kind, ReadKind::Property | ReadKind::Attribute);
        if let Some(value) = values
            .and_then(|values| values.properties.get(&read.name))
            .filter(|_| is_value)
        {
            return part(self.value(value.clone())?, read.steps);
        }
        if is_value && self.has(name, capability, &read.name, ReadKind::Property) {
            return None;
        }
        match capability.and_then(|capability| whole.mappings.capabilities.get(capability)) {
            Some(port) if read.kind == ReadKind::Attribute => {
                let steps = Vec::from_iter(port.name.clone().map(PathStep::Capability));
                self.read_at(&read, at_node(&port.node, None, &steps))
            }
            // The state of an abstract node is that of all its parts.
            None if capability.is_none() && read.name == "state" => Some(Expression::read(
                read.kind,
                Path::at(PathStart::Group(name.clone())),
                read.name,
                read.steps,
            )),
            _ => Some(Expression::Read(read.into())),
        }
    }

    /// Takes the step to a relationship of a node, whose target a mapping may have decided.
    fn along(
        &mut self,
        read: Read,
        source: &str,
        (requirement, index): (&str, &Expression),
        all: &[Relationship],
        rest: &[PathStep],
    ) -> Option<Expression> {
        let numbered = numbered(all);
        let is_counted = |(_, relationship): &(_, &Relationship)| {
            matches!(relationship.count, Expression::Integer(0..=MOST_GATHERED))
        };
        if index.is_all() && numbered.iter().all(is_counted) {
            let mut values = Vec::new();
            for index in 0..numbered.iter().map(|(_, relationship)| count_of(relationship)).sum() {
                let steps = [&[relationship_step(requirement, index)], rest].concat();
                values.extend(self.read_at(
                    &read,
                    Path {
                        start: read.path.start.clone(),
                        steps,
                    },
                ));
            }
            return Some(joined(values, at_node(source, None, rest).gathers()));
        }
        let found = match (index, numbered.as_slice()) {
            (Expression::Integer(index), _) => numbered.iter().find(|(first, relationship)| {
                first.is_some_and(|first| (first..first.saturating_add(count_of(relationship))).contains(index))
            }),
            (_, [only]) if !index.is_all() => Some(only),
            _ => None,
        };
        let whole = self.substitution.wholes.get(source);
        let Some(&(first, relationship)) = found.filter(|_| !read.path.gathers() || rest.is_empty()) else {
            let is_absent = whole.is_some() && rest.is_empty() && read.kind == ReadKind::Property;
            return (!is_absent).then(|| Expression::Read(read.into()));
        };
        match (rest, &relationship.target) {
            ([PathStep::Target, onward @ ..], Target::Node { node, index }) => {
                let (target, index) = self.substitution.stand_in(node, index.clone());
                let is_single = self
                    .substitution
                    .node(&target)
                    .is_some_and(|node| node.count == Expression::Integer(1));
                let mut onward = onward.to_vec();
                if let (Some(step @ PathStep::TargetCapability), Some(name)) =
                    (onward.first_mut(), &relationship.capability)
                {
                    *step = PathStep::Capability(name.clone());
                }
                // The relationship ends at a part, which may have what the abstract node does not declare.
                if onward.is_empty()
                    && !self.has(&target, None, &read.name, read.kind)
                    && let Some(port) = self
                        .substitution
                        .inner_capability(&target, relationship.capability.as_ref())
                    && port.node != target
                {
                    return self.read_at(&read, at_node(&port.node, None, &[]));
                }
                if is_single || index.is_some() {
                    return self.read_at(&read, at_node(&target, index, &onward));
                }
            }
            ([], _) => {
                let each = PathStep::Relationship {
                    requirement: requirement.to_owned(),
                    index: Expression::string("ALL"),
                };
                if let Some(output) = whole.and_then(|whole| Self::output(whole, &read, &read.path.steps)) {
                    return part(self.value(output)?, read.steps);
                }
                if let Some(list) = whole.and_then(|whole| Self::output(whole, &read, &[each])) {
                    return part(self.value(list)?, [vec![index.clone()], read.steps].concat());
                }
                match relationship.values.properties.get(&read.name) {
                    Some(value) => return part(self.value(value.clone())?, read.steps),
                    None if read.kind == ReadKind::Property => return None,
                    None => {}
                }
            }
            _ => {}
        }
        let key = (source.to_owned(), requirement.to_owned(), first.unwrap_or(-1));
        match self.substitution.heirs.get(&key) {
            Some((part, requirement, index)) => self.read_at(
                &read,
                at_node(part, None, &[&[relationship_step(requirement, *index)], rest].concat()),
            ),
            None => Some(Expression::Read(read.into())),
        }
    }

    /// `HOST` is the first host, going down, that has what is read (1.3 section 4.1).
    fn on_hosts(&self, read: &Read, guest: &str) -> Option<Read> {
        let (mut guest, mut visited) = (guest.to_owned(), BTreeSet::new());
        while visited.insert(guest.clone()) {
            let (model, _) = self.substitution.templates.get(&guest)?;
            let definitions = &self.substitution.type_of(&guest)?.requirements;
            let is_hosting = |name: &String| {
                definitions
                    .get(name.as_str())
                    .and_then(|found| found.relationship.of)
                    .is_some_and(|id| model.types.is_hosting(id))
            };
            let (_, hosting) = self
                .substitution
                .node(&guest)?
                .requirements
                .iter()
                .find(|(name, _)| is_hosting(name))?;
            let Target::Node { node, index } = &hosting.first()?.target else {
                return None;
            };
            let (host, index) = self.substitution.stand_in(node, index.clone());
            if let Some((Expression::String(name), steps)) = read.steps.split_first()
                && self.has(&host, Some(&read.name), name, read.kind)
            {
                let path = at_node(&host, index, &[PathStep::Capability(read.name.clone())]);
                return Some(Read {
                    kind: read.kind,
                    path,
                    name: name.clone(),
                    steps: steps.to_vec(),
                });
            }
            if self.has(&host, None, &read.name, read.kind) {
                return Some(Read {
                    path: at_node(&host, index, &[]),
                    ..read.clone()
                });
            }
            guest = host;
        }
        None
    }

    /// Whether the type of a node, or of one of its capabilities, declares what is read.
    fn has(&self, node: &str, capability: Option<&String>, name: &str, kind: ReadKind) -> bool {
        let node_type = self.substitution.type_of(node);
        let members = match capability {
            Some(capability) => node_type.and_then(|of| Some(&of.capabilities.get(capability.as_str())?.members)),
            None => node_type.map(|of| &of.members),
        };
        members.is_some_and(|members| match kind {
            ReadKind::Property => members.properties.contains_key(name),
            ReadKind::Attribute => members.attribute(name).is_some(),
            _ => capability.is_none(),
        })
    }
}

/// The results of `ALL` as one list (2.0 section 10.3). With `are_lists`, each is the result of another `ALL`.
fn joined(values: Vec<Expression>, are_lists: bool) -> Expression {
    if !are_lists {
        return Expression::List(values);
    }
    let mut items = Vec::new();
    for value in &values {
        let Expression::List(inner) = value else {
            return Expression::call("concat", values);
        };
        items.extend(inner.iter().cloned());
    }
    Expression::List(items)
}

/// The part of a value that some keys and indexes lead to. None if it has no such part.
fn part(mut value: Expression, steps: Vec<Expression>) -> Option<Expression> {
    for step in steps {
        value = match (value, step) {
            (Expression::Input { scope, name, steps }, step) => Expression::Input {
                scope,
                name,
                steps: [steps, vec![step]].concat(),
            },
            (Expression::Read(mut read), step) => {
                read.steps.push(step);
                Expression::Read(read)
            }
            (Expression::List(items), Expression::Integer(index)) => items.into_iter().nth(index.try_into().ok()?)?,
            (Expression::Map(mut entries), Expression::String(key)) => entries.remove(&key)?,
            (Expression::Map(mut entries), Expression::Integer(key)) => entries.remove(&key.to_string())?,
            (value, step) => Expression::call("part_of", [value, step]),
        };
    }
    Some(value)
}
