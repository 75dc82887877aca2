//! Passes the targets of an abstract node to its parts, and the relationships that end at it to their capabilities.

use std::collections::VecDeque;

use super::expressions::{Expressions, each_part};
use super::{Substitution, Whole};
use crate::resolved::{Expression, Named, Node, Port, Relationship, RequirementMapping, Statement, Target};
use crate::topology::{Feature, SemanticModel};
use crate::types::Requirement;

/// How many relationships an assignment makes. One whose count is a function is shared out as one.
pub(super) fn count_of(relationship: &Relationship) -> i64 {
    if let Expression::Integer(count) = relationship.count {
        count
    } else {
        1
    }
}

/// Each assignment with the index of its first relationship, as long as the counts before it are known.
pub(super) fn numbered(all: &[Relationship]) -> Vec<(Option<i64>, &Relationship)> {
    let (mut next, mut numbered) = (Some(0_i64), Vec::new());
    for relationship in all.iter().filter(|relationship| !relationship.statement.is_pattern) {
        numbered.push((next, relationship));
        next = if let Expression::Integer(count) = relationship.count {
            next.and_then(|next| next.checked_add(count))
        } else {
            None
        };
    }
    numbered
}

/// Puts its index in the place of `$relationship_index` in each assignment that makes one relationship.
pub(super) fn number_relationships(node: &mut Node) {
    fn replace(expression: &mut Expression, index: i64) {
        match expression {
            Expression::Call(name, _) if name == "relationship_index" => *expression = Expression::Integer(index),
            _ => each_part(expression, &mut |part| replace(part, index)),
        }
    }
    for all in node.requirements.values_mut() {
        let indexes = Vec::from_iter(numbered(all).into_iter().map(|(index, _)| index));
        for (relationship, index) in all.iter_mut().zip(indexes) {
            if let Some(index) = index.filter(|_| relationship.count == Expression::Integer(1)) {
                relationship.rewrite(&mut |mut expression| {
                    replace(&mut expression, index);
                    Some(expression)
                });
            }
        }
    }
}

/// Takes at most some relationships off the front, each assignment with the index of its first.
fn take(from: &mut VecDeque<(i64, Relationship)>, mut most: i64) -> Vec<(i64, Relationship)> {
    let mut taken = Vec::new();
    while most > 0
        && let Some((index, mut relationship)) = from.pop_front()
    {
        let count = count_of(&relationship);
        if count > most {
            let rest = Relationship {
                count: Expression::Integer(count - most),
                ..relationship.clone()
            };
            from.push_front((index.saturating_add(most), rest));
            relationship.count = Expression::Integer(most);
        }
        most -= count_of(&relationship).max(0);
        taken.push((index, relationship));
    }
    taken
}

fn total<'r>(all: impl IntoIterator<Item = &'r Relationship>) -> i64 {
    all.into_iter().map(count_of).fold(0, i64::saturating_add)
}

impl<'a> Substitution<'a, '_> {
    fn definition(&self, node: &str, requirement: &str) -> Option<(SemanticModel<'a>, &'a Requirement)> {
        Some((
            self.templates.get(node)?.0,
            &**self.type_of(node)?.requirements.get(requirement)?,
        ))
    }

    pub(super) fn pass_requirements(&mut self, name: &str, whole: &Whole, inner: SemanticModel) {
        let mut passed = Vec::new();
        // Where several are mapped onto one inner requirement, the order of the file is that of its relationships.
        let mut ordered = Vec::from_iter(&whole.mappings.requirements);
        ordered.sort_by_key(|(name, _)| {
            inner
                .topology
                .routes()
                .iter()
                .position(|route| route.is_of(Feature::Requirement, name))
        });
        for (requirement, mappings) in ordered {
            let all = whole.node.requirements.get(requirement).map_or(&[][..], Vec::as_slice);
            // One that is only implied asks for nothing that the inner requirement does not, unless it has a filter.
            let stated = numbered(all)
                .into_iter()
                .filter(|(_, relationship)| !relationship.is_implied || relationship.node_filter.is_some());
            let mut left: VecDeque<(i64, Relationship)> = stated
                .map(|(index, relationship)| (index.unwrap_or(-1), relationship.clone()))
                .collect();
            let quotas = self.quotas(mappings, total(left.iter().map(|(_, relationship)| relationship)));
            for (mapping, quota) in mappings.iter().zip(quotas) {
                let taken = take(&mut left, quota);
                passed.extend(mapping.targets.iter().map(|port| (requirement, port, taken.clone())));
            }
        }
        for (requirement, port, taken) in passed {
            let mut taken = VecDeque::from(taken);
            while self.fill((name, requirement), port, &mut taken).is_some() {}
        }
    }

    /// How many relationships each mapping gets. Those onto mandatory requirements are served first (2.0 section 15.5.4).
    fn quotas(&self, mappings: &[RequirementMapping], mut left: i64) -> Vec<i64> {
        let takes_rest = |mapping: &RequirementMapping| mapping.count.as_deref() == Some("UNBOUNDED");
        let mut order = Vec::from_iter(mappings.iter().enumerate());
        order.sort_by_key(|(_, mapping)| {
            (
                takes_rest(mapping),
                !mapping.targets.iter().any(|port| self.is_wanting(port)),
            )
        });
        let mut quotas = vec![0; mappings.len()];
        for (position, mapping) in order {
            let stated = mapping.count.as_ref().and_then(|count| count.parse().ok());
            let usual = if takes_rest(mapping) || mappings.len() == 1 {
                left
            } else {
                1
            };
            quotas[position] = stated.unwrap_or(usual).min(left);
            left -= quotas[position];
        }
        quotas
    }

    /// Whether a requirement must still get a target.
    fn is_wanting(&self, port: &Port) -> bool {
        let Some(name) = &port.name else { return false };
        let all = self
            .node(&port.node)
            .and_then(|node| node.requirements.get(name))
            .map_or(&[][..], Vec::as_slice);
        let assigned = || all.iter().filter(|relationship| !relationship.statement.is_pattern);
        let least = self
            .definition(&port.node, name)
            .map_or(0, |(_, definition)| definition.count.min);
        total(assigned()).unsigned_abs() < least
            || assigned()
                .any(|relationship| matches!(relationship.target, Target::Open { .. }) && !relationship.optional)
    }

    /// Gives an inner requirement the next of some outer relationships. None once they are gone, or it has no room.
    fn fill(&mut self, outer: (&str, &str), port: &Port, passed: &mut VecDeque<(i64, Relationship)>) -> Option<()> {
        let Some(requirement) = &port.name else {
            // The target takes the place of a selectable node (2.0 section 15.5.3).
            if let Target::Node { node, index } = passed.pop_front()?.1.target {
                self.selected.entry(port.node.clone()).or_insert((node, index));
            }
            return Some(());
        };
        let mut all = self
            .service
            .nodes
            .get(&port.node)?
            .requirements
            .get(requirement)?
            .clone();
        let pattern = all.iter().position(|relationship| relationship.statement.is_pattern)?;
        let most = self
            .definition(&port.node, requirement)
            .and_then(|(_, definition)| definition.count.max);
        let room = most
            .and_then(|most| i64::try_from(most).ok())
            .map_or(i64::MAX, |most| most - total(&all[..pattern]));
        let is_free = |relationship: &Relationship| !relationship.statement.is_passed;
        let open = all[..pattern]
            .iter()
            .position(|inner| is_free(inner) && !matches!(inner.target, Target::Node { .. }));
        // A 1.x implementation gives the requirement a target of its own, to be complete. The outer one replaces that.
        let place = open.or(all[..pattern].iter().rposition(is_free).filter(|_| room <= 0));
        let limit = match place.map(|place| &all[place].count) {
            Some(Expression::Integer(count)) => (*count).max(1),
            Some(_) => i64::MAX,
            None => room,
        };
        let first = count_of(&passed.front()?.1).max(1);
        let (index, relationship) = take(passed, limit.min(first)).pop()?;
        let at = place.unwrap_or(pattern);
        let joined = self.joined(outer, (&port.node, requirement), &relationship, &all[at]);
        match place.map(|_| count_of(&all[at]) - count_of(&joined)) {
            Some(rest) if rest <= 0 => all[at] = joined,
            rest => {
                if let Some(rest) = rest {
                    all[at].count = Expression::Integer(rest);
                }
                all.insert(at, joined);
            }
        }
        let heir = (port.node.clone(), requirement.clone(), total(&all[..at]));
        self.heirs
            .entry((outer.0.to_owned(), outer.1.to_owned(), index))
            .or_insert(heir);
        let node = self.service.nodes.get_mut(&port.node)?;
        node.requirements.insert(requirement.clone(), all);
        number_relationships(node);
        Some(())
    }

    /// The inner relationship with the target of the outer one. If the outer one is of the same type or a derived one,
    /// it also brings that type and what its assignment says.
    fn joined(&self, from: (&str, &str), to: (&str, &str), outer: &Relationship, inner: &Relationship) -> Relationship {
        let mut joined = inner.clone();
        let (mut statement, said) = (inner.statement.clone(), &outer.statement);
        (joined.is_implied, statement.is_passed, statement.is_pattern) = (false, true, false);
        joined.count = outer.count.clone();
        joined.optional |= outer.optional;
        joined.allocation.extend(outer.allocation.clone());
        joined.node_filter =
            Expression::all_of(inner.node_filter.iter().chain(&outer.node_filter).cloned()).unless_true();
        if said.names_target {
            (joined.target, statement.names_target) = (outer.target.clone(), true);
        }
        if let Target::Node { node, .. } = &outer.target {
            let named = inner
                .capability
                .as_ref()
                .filter(|_| inner.statement.names_capability && !said.names_capability);
            joined.capability = self.capability_for(to, node, named.into_iter().chain(&outer.capability));
        } else if said.names_target || said.names_capability {
            joined.capability = outer.capability.clone();
        }
        statement.names_capability |= said.names_capability;

        let homes = self.templates.get(from.0).zip(self.templates.get(to.0));
        let (is_narrower, is_wider) = match (homes, &said.relationship_type, &inner.statement.relationship_type) {
            (Some(((outside, _), (inside, _))), Some(outer), Some(inner)) => {
                let derives = |here: &SemanticModel, one, there: &SemanticModel, other| {
                    let [one, other] =
                        [(here, one), (there, other)].map(|(model, span)| model.types.scope.type_around(span));
                    one.zip(other).is_some_and(|(one, other)| here.is_a(one, *there, other))
                };
                (
                    derives(outside, *outer, inside, *inner),
                    derives(inside, *inner, outside, *outer),
                )
            }
            (_, outer, inner) => (inner.is_none() && outer.is_some(), outer.is_none()),
        };
        if is_narrower {
            let is_derived = !is_wider;
            let takes = |section: &'static str, name: &String| {
                let key = (section, name.clone());
                said.values.contains(&key) || (is_derived && !inner.statement.values.contains(&key))
            };
            let values = &mut joined.values;
            overlay(&mut values.properties, &outer.values.properties, |name| {
                takes("properties", name)
            });
            overlay(&mut values.attributes, &outer.values.attributes, |name| {
                takes("attributes", name)
            });
            overlay(&mut values.interfaces, &outer.values.interfaces, |name| {
                takes("interfaces", name)
            });
            values.extensions.extend(outer.values.extensions.clone());
            (values.type_name, statement.relationship_type) = (outer.values.type_name.clone(), said.relationship_type);
            statement.values.extend(said.values.iter().cloned());
        }
        Relationship { statement, ..joined }
    }

    /// The first of some capabilities of a target that is of the type which a requirement asks for, or else any such.
    fn capability_for<'n>(
        &self,
        (source, requirement): (&str, &str),
        target: &str,
        preferred: impl Iterator<Item = &'n String>,
    ) -> Option<String> {
        let preferred = Vec::from_iter(preferred.map(String::as_str));
        let fitting = || {
            let ((here, definition), (there, _)) = (self.definition(source, requirement)?, self.templates.get(target)?);
            let offered = &self.type_of(target)?.capabilities;
            let fits = |name: &&str| {
                offered.get(*name).is_some_and(|capability| {
                    let types = capability.members.of.zip(definition.capability.type_id());
                    types.is_none_or(|(offered, wanted)| there.is_a(offered, here, wanted))
                })
            };
            preferred
                .iter()
                .copied()
                .chain([requirement])
                .chain(offered.keys().map(|name| name.as_str()))
                .find(fits)
        };
        fitting().or(preferred.last().copied()).map(str::to_owned)
    }

    /// Gives the dangling requirements of a node the targets that the user has chosen.
    pub(super) fn apply_chosen_targets(&mut self, node: &str) {
        let intent = self.intent;
        let chosen = intent
            .targets
            .range((node.to_owned(), String::new())..)
            .take_while(|((source, _), _)| source == node);
        for ((_, requirement), target) in chosen {
            let capability = self.capability_for((node, requirement), target, std::iter::empty());
            let all = self
                .service
                .nodes
                .get_mut(node)
                .and_then(|node| node.requirements.get_mut(requirement));
            if let Some(open) = all
                .into_iter()
                .flatten()
                .find(|open| matches!(open.target, Target::Open { .. }))
            {
                (open.target, open.capability) = (
                    Target::Node {
                        node: target.clone(),
                        index: None,
                    },
                    capability,
                );
                (open.is_implied, open.statement.names_target) = (false, true);
            }
        }
    }

    /// A mandatory requirement that was mapped and has got nothing is left to be fulfilled (2.0 section 8.5.4).
    pub(super) fn imply_relationships(&mut self) {
        let outer = self
            .service
            .substitution_mappings
            .iter()
            .flat_map(|mappings| mappings.requirements.values());
        let still_mapped = Vec::from_iter(outer.flatten().flat_map(|mapping| &mapping.targets).cloned());
        for (name, node) in &mut self.service.nodes {
            let definitions = self.templates.get(name).and_then(|&(model, id)| model.type_of(id));
            let is_selected = node.directives.contains("select");
            for (requirement, all) in &mut node.requirements {
                let Some(pattern) = all.pop_if(|last| last.statement.is_pattern) else {
                    continue;
                };
                let least = definitions
                    .and_then(|of| of.requirements.get(requirement.as_str()))
                    .map_or(0, |found| found.count.min);
                let is_mapped = still_mapped
                    .iter()
                    .any(|port| port.node == *name && port.name.as_ref() == Some(requirement));
                if all.is_empty() && least > 0 && !is_mapped && !is_selected {
                    let count = Expression::Integer(i64::try_from(least).unwrap_or(i64::MAX));
                    all.push(Relationship {
                        count,
                        statement: Statement::default(),
                        ..pattern
                    });
                }
            }
            node.requirements.retain(|_, all| !all.is_empty());
            number_relationships(node);
        }
    }

    /// Ends each relationship where its capability is mapped, or at the node that stands in for its target.
    pub(super) fn follow_capabilities(&mut self) {
        let mut nodes = self.service.nodes.clone();
        for (source, node) in &mut nodes {
            for (requirement, all) in &mut node.requirements {
                for relationship in all {
                    if self.follow_capability(relationship).is_none() {
                        self.unmapped.insert((source.clone(), requirement.clone()));
                    }
                }
            }
        }
        self.service.nodes = nodes;
    }

    fn follow_capability(&self, relationship: &mut Relationship) -> Option<()> {
        relationship.statement = Statement::default();
        let Target::Node { node, index } = &relationship.target else {
            return Some(());
        };
        let (node, index) = self.stand_in(node, index.clone());
        let port = self.inner_capability(&node, relationship.capability.as_ref())?;
        let is_single = self
            .node(&port.node)
            .is_some_and(|target| target.count == Expression::Integer(1));
        // The index and the filter were about the abstract node. A filter also has nothing to choose from in one node.
        if port.node != node || is_single {
            relationship.node_filter = None;
        }
        let index = index.filter(|index| port.node == node && !(is_single && *index == Expression::Integer(0)));
        (relationship.target, relationship.capability) = (Target::Node { node: port.node, index }, port.name);
        Some(())
    }
}

fn overlay<T: Clone>(inner: &mut Named<T>, outer: &Named<T>, takes: impl Fn(&String) -> bool) {
    inner.extend(
        outer
            .iter()
            .filter(|(name, _)| takes(name))
            .map(|(name, value)| (name.clone(), value.clone())),
    );
}
