//! Passes the relationships of an abstract node on to the requirements of its parts (2.0 section 15.5).
//!
//! The requirement of the abstract node is called *outer*, and the one that it is mapped to is called *inner*.

use std::collections::VecDeque;

use super::counts::{UNKNOWN_INDEX, count_of, fill_in_relationship_indexes, number_assignments, total_count};
use super::{AbstractNode, NodeReference, RequirementReference, Substitution};
use crate::resolved::{AssignmentInfo, Expression, Port, Relationship, RequirementMapping, Target};
use crate::topology::{Feature, SemanticModel};

/// An assignment of an outer requirement, or some of the relationships that it makes.
#[derive(Clone)]
struct OuterAssignment {
    /// The index of its first relationship among those of the outer requirement.
    first_index: i64,
    relationship: Relationship,
}

/// The assignments that are still to be passed on.
type OuterAssignments = VecDeque<OuterAssignment>;

impl Substitution<'_, '_> {
    /// Shares out the relationships of the abstract node `name` among its requirement mappings.
    pub(super) fn pass_requirements(
        &mut self,
        name: &str,
        abstract_node: &AbstractNode,
        implementation: SemanticModel,
    ) {
        // If several requirements are mapped to the same inner one, its relationships are in the order of the mappings.
        let mapping_entries = implementation.topology.mapping_entries();
        let mut requirements: Vec<_> = abstract_node.mappings.requirements.iter().collect();
        requirements.sort_by_key(|(name, _)| {
            mapping_entries
                .iter()
                .position(|mapping_entry| mapping_entry.maps(Feature::Requirement, name))
        });

        // All the shares are worked out before any inner requirement changes.
        let mut shares = Vec::new();
        for (requirement, mappings) in requirements {
            let outer = RequirementReference {
                node: name,
                name: requirement,
            };
            let mut remaining = assignments_to_pass(abstract_node.node.relationships(requirement));
            let total = total_count(remaining.iter().map(|assignment| &assignment.relationship));
            for (mapping, size) in mappings.iter().zip(self.share_sizes(mappings, total)) {
                let share = take_relationships(&mut remaining, size);
                for port in &mapping.targets {
                    shares.push((outer, port, share.clone()));
                }
            }
        }

        for (outer, port, mut share) in shares {
            match &port.name {
                Some(name) => {
                    let inner = RequirementReference { node: &port.node, name };
                    while self.pass_next(outer, inner, &mut share).is_some() {}
                }
                None => self.select_target(&port.node, share),
            }
        }
    }

    /// How many of the `remaining` relationships each mapping gets. Mappings to requirements that need a target are
    /// served first (2.0 section 15.5.4).
    fn share_sizes(&self, mappings: &[RequirementMapping], mut remaining: i64) -> Vec<i64> {
        let takes_rest = |mapping: &RequirementMapping| mapping.count.as_deref() == Some("UNBOUNDED");
        let is_needed = |mapping: &RequirementMapping| mapping.targets.iter().any(|port| self.needs_target(port));
        let mut by_priority: Vec<(usize, &RequirementMapping)> = mappings.iter().enumerate().collect();
        by_priority.sort_by_key(|(_, mapping)| (takes_rest(mapping), !is_needed(mapping)));

        let mut sizes = vec![0; mappings.len()];
        for (position, mapping) in by_priority {
            let stated = mapping.count.as_ref().and_then(|count| count.parse().ok());
            let default = if takes_rest(mapping) || mappings.len() == 1 {
                remaining
            } else {
                1
            };
            sizes[position] = stated.unwrap_or(default).min(remaining);
            remaining -= sizes[position];
        }
        sizes
    }

    /// Whether a requirement has too few relationships, or a mandatory one whose target is open.
    fn needs_target(&self, port: &Port) -> bool {
        let Some(name) = &port.name else { return false };
        let relationships = self.node(&port.node).map_or(&[][..], |node| node.relationships(name));
        let assigned = || {
            relationships
                .iter()
                .filter(|relationship| !relationship.assignment.is_prototype)
        };
        let definition = self.definition_of(RequirementReference { node: &port.node, name });
        let min = definition.map_or(0, |definition| definition.count.min);

        total_count(assigned()).unsigned_abs() < min
            || assigned().any(|relationship| is_open(relationship) && !relationship.optional)
    }

    /// If a requirement is mapped to a selectable node, its first target is selected for that node (2.0 section
    /// 15.5.3).
    fn select_target(&mut self, selectable: &str, share: OuterAssignments) {
        for assignment in share {
            if let Target::Node { node: name, index } = assignment.relationship.target {
                let target = NodeReference { name, index };
                self.selected.entry(selectable.to_owned()).or_insert(target);
            }
        }
    }

    /// Gives the `inner` requirement the next relationships of its `share`, from one assignment. Returns `None` once
    /// the share is used up, or the requirement has no room for more.
    fn pass_next(
        &mut self,
        outer: RequirementReference,
        inner: RequirementReference,
        share: &mut OuterAssignments,
    ) -> Option<()> {
        let mut relationships = self
            .service
            .nodes
            .get(inner.node)?
            .requirements
            .get(inner.name)?
            .clone();
        let prototype = relationships
            .iter()
            .position(|relationship| relationship.assignment.is_prototype)?;
        let assigned = &relationships[..prototype];

        let max = self.definition_of(inner).and_then(|definition| definition.count.max);
        let room = max
            .and_then(|max| i64::try_from(max).ok())
            .map_or(i64::MAX, |max| max - total_count(assigned));
        let fulfilled = assignment_to_fulfil(assigned, room);
        let limit = match fulfilled.map(|position| &assigned[position].count) {
            Some(Expression::Integer(count)) => (*count).max(1),
            Some(_) => i64::MAX,
            None => room,
        };
        let available = count_of(&share.front()?.relationship).max(1);
        let passed = take_relationships(share, limit.min(available)).pop_back()?;

        // The result replaces as many relationships of the fulfilled assignment. If there is none, it is added at the
        // end.
        let position = fulfilled.unwrap_or(prototype);
        let merged = self.merge_relationships(outer, &passed.relationship, inner, &relationships[position]);
        if fulfilled.is_some() {
            let unfulfilled = count_of(&relationships[position]) - count_of(&merged);
            if unfulfilled > 0 {
                relationships[position].count = Expression::Integer(unfulfilled);
            } else {
                relationships.remove(position);
            }
        }
        relationships.insert(position, merged);

        self.passed_relationships
            .entry(outer.relationship(passed.first_index))
            .or_insert(inner.relationship(total_count(&relationships[..position])));
        let node = self.service.nodes.get_mut(inner.node)?;
        node.requirements.insert(inner.name.to_owned(), relationships);
        fill_in_relationship_indexes(node);
        Some(())
    }

    /// Gives the dangling requirements of a node the targets that the user has chosen.
    pub(super) fn apply_chosen_targets(&mut self, node: &str) {
        let decisions = self.decisions;
        let chosen = decisions
            .targets
            .range((node.to_owned(), String::new())..)
            .take_while(|((source, _), _)| source == node);

        for ((_, name), target) in chosen {
            let capability = self.matching_capability(RequirementReference { node, name }, target, &[]);
            if let Some(source) = self.service.nodes.get_mut(node)
                && let Some(relationships) = source.requirements.get_mut(name)
                && let Some(unassigned) = relationships.iter_mut().find(|relationship| is_open(relationship))
            {
                unassigned.target = Target::Node {
                    node: target.clone(),
                    index: None,
                };
                unassigned.capability = capability;
                unassigned.is_implied = false;
                unassigned.assignment.names_target = true;
            }
        }
    }

    /// Removes the prototypes of the mapped requirements. A mandatory requirement that was passed nothing gets an
    /// implied relationship instead, which is left for the orchestrator to fulfil (2.0 section 8.5.4).
    pub(super) fn remove_prototypes(&mut self) {
        let outer_mappings = self.service.substitution_mappings.iter();
        let still_mapped: Vec<&Port> = outer_mappings
            .flat_map(|mappings| mappings.requirements.values().flatten())
            .flat_map(|mapping| &mapping.targets)
            .collect();

        for (name, node) in &mut self.service.nodes {
            let origin = self.node_origins.get(name);
            let node_type = origin.and_then(|origin| origin.model.type_of(origin.id));
            let is_selected = node.directives.contains("select");
            for (requirement, relationships) in &mut node.requirements {
                let Some(prototype) = relationships.pop_if(|last| last.assignment.is_prototype) else {
                    continue;
                };
                let definition = node_type.and_then(|node_type| node_type.requirements.get(requirement.as_str()));
                let min = definition.map_or(0, |definition| definition.count.min);
                let is_still_mapped = still_mapped
                    .iter()
                    .any(|port| port.node == *name && port.name.as_ref() == Some(requirement));

                if relationships.is_empty() && min > 0 && !is_still_mapped && !is_selected {
                    relationships.push(Relationship {
                        count: Expression::Integer(i64::try_from(min).unwrap_or(i64::MAX)),
                        assignment: AssignmentInfo::default(),
                        ..prototype
                    });
                }
            }
            node.requirements.retain(|_, relationships| !relationships.is_empty());
            fill_in_relationship_indexes(node);
        }
    }

    /// The requirements that a requirement is mapped to, through any number of levels.
    pub(super) fn innermost_requirements(&self, port: &Port) -> Vec<Port> {
        let (Some(abstract_node), Some(name)) = (self.abstract_nodes.get(&port.node), &port.name) else {
            return vec![port.clone()];
        };
        let mappings = abstract_node.mappings.requirements.get(name).into_iter().flatten();
        mappings
            .flat_map(|mapping| &mapping.targets)
            .flat_map(|target| self.innermost_requirements(target))
            .collect()
    }
}

fn is_open(relationship: &Relationship) -> bool {
    matches!(relationship.target, Target::Open { .. })
}

/// The assignments of an outer requirement that its mappings pass on.
fn assignments_to_pass(relationships: &[Relationship]) -> OuterAssignments {
    number_assignments(relationships)
        .into_iter()
        // An implied relationship asks for nothing that the inner requirement does not, unless it has a filter.
        .filter(|numbered| !numbered.relationship.is_implied || numbered.relationship.node_filter.is_some())
        .map(|numbered| OuterAssignment {
            first_index: numbered.first_index.unwrap_or(UNKNOWN_INDEX),
            relationship: numbered.relationship.clone(),
        })
        .collect()
}

/// Takes up to `wanted` relationships from the front of `source`. An assignment that makes more is split in two.
fn take_relationships(source: &mut OuterAssignments, mut wanted: i64) -> OuterAssignments {
    let mut taken = OuterAssignments::new();
    while wanted > 0
        && let Some(mut assignment) = source.pop_front()
    {
        let count = count_of(&assignment.relationship);
        if count > wanted {
            let mut rest = assignment.clone();
            rest.first_index = rest.first_index.saturating_add(wanted);
            rest.relationship.count = Expression::Integer(count - wanted);
            source.push_front(rest);
            assignment.relationship.count = Expression::Integer(wanted);
        }
        wanted -= count_of(&assignment.relationship).max(0);
        taken.push_back(assignment);
    }
    taken
}

/// The position of the assignment of an inner requirement that the next outer relationship fulfils, if any. `room` is
/// how many more relationships the requirement may have.
fn assignment_to_fulfil(assigned: &[Relationship], room: i64) -> Option<usize> {
    let is_original = |relationship: &Relationship| !relationship.assignment.is_from_mapping;
    let unassigned = assigned
        .iter()
        .position(|relationship| is_original(relationship) && !matches!(relationship.target, Target::Node { .. }));
    if unassigned.is_none() && room <= 0 {
        // A 1.x implementation gives the requirement a target of its own, to be complete. The outer target replaces
        // that.
        return assigned.iter().rposition(is_original);
    }
    unassigned
}
