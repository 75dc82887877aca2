//! The relationships that start at a node once the tree is flattened. Requirement mappings pass the relationships of
//! an abstract node on to the nodes inside its implementation (2.0 section 15.5).

use std::collections::VecDeque;

use tela_text::collections::IndexSet;
use tela_yaml::{Name, Node};

use super::{InstanceId, NodeInstance, SubstitutionTree};
use crate::project::ChoiceKind;
use crate::substitution::rank_targets;
use crate::substitution::ranking::stored_choice;
use crate::topology::{Feature, MappedCount, MappingEntry, Relationship, SemanticModel};
use crate::types::TargetCriteria;

/// A relationship in the flattened service, with the requirement assignments that it is merged from.
#[derive(Clone, Debug)]
pub struct FlatRelationship<'t> {
    /// The requirement of the source that the relationship fulfils.
    pub requirement: &'t Name,
    /// The assignment in the template of the source itself, if there is one.
    pub local: Option<&'t Relationship>,
    /// The assignments of the abstract nodes around the source that are mapped onto it, from the inside out.
    pub outer: Vec<(InstanceId, &'t Relationship)>,
    /// The target, with the names of its capabilities that match, the likeliest first. The target may be abstract.
    pub target: Option<(NodeInstance, Vec<&'t Name>)>,
    /// The `count` of the assignment. It is `None` if a function gives the count, which is then taken to be 1.
    pub count: Option<u64>,
}

impl FlatRelationship<'_> {
    /// Whether the first of some steps of a path names a property or an attribute of the relationship.
    pub fn has_member(&self, steps: &[Node]) -> bool {
        let name = steps.first().and_then(Node::text).unwrap_or_default();
        let mut merged = self.local.into_iter().chain(self.outer.iter().map(|(_, outer)| *outer));
        merged.any(|relationship| relationship.members.attribute(name).is_some())
    }

    fn assumed_count(&self) -> u64 {
        self.count.unwrap_or(1)
    }

    /// If the count is above `max`, lowers it to that, and returns a copy that has the rest of the count.
    fn split_off(&mut self, max: u64) -> Option<Self> {
        let rest = self.count?.checked_sub(max).filter(|&rest| rest > 0)?;
        self.count = Some(max);
        Some(Self {
            count: Some(rest),
            ..self.clone()
        })
    }

    /// The same relationship as the nodes inside its source see it. `instance` is the instance of that source.
    fn seen_from_inside(&self, instance: InstanceId) -> Self {
        let local = self.local.map(|relationship| (instance, relationship));
        Self {
            local: None,
            outer: local.into_iter().chain(self.outer.iter().copied()).collect(),
            ..self.clone()
        }
    }
}

impl<'t> SubstitutionTree<'t> {
    /// The relationships that start at a node: those in its template, those that are mapped onto it, and those whose
    /// targets the user has chosen.
    ///
    /// The second list has the mapped relationships that are dropped, because the requirement allows no more.
    pub fn flat_relationships(&'t self, node: NodeInstance) -> (Vec<FlatRelationship<'t>>, Vec<FlatRelationship<'t>>) {
        let local = self.model(node.instance).topology.relationships_of(node.node);
        let mut relationships = local.map(|relationship| self.unmerged(node, relationship)).collect();
        let dropped = self.merge_mapped_relationships(node, &mut relationships);
        self.apply_chosen_targets(node, &mut relationships);
        (relationships, dropped)
    }

    fn unmerged(&'t self, source: NodeInstance, relationship: &'t Relationship) -> FlatRelationship<'t> {
        let model = self.model(source.instance);
        let target = relationship.target.node().map(|node| NodeInstance { node, ..source });
        FlatRelationship {
            requirement: &relationship.assignment.name,
            local: Some(relationship),
            outer: Vec::new(),
            target: target.map(|target| (target, model.target_capabilities(relationship))),
            count: match &relationship.assignment.count {
                Some(count) => count.text().and_then(|text| text.parse().ok()),
                None => Some(1),
            },
        }
    }

    /// Merges each relationship that is mapped onto a node with one of the node's `relationships`, or else adds it to
    /// them. Returns those for which neither is possible.
    fn merge_mapped_relationships(
        &'t self,
        node: NodeInstance,
        relationships: &mut Vec<FlatRelationship<'t>>,
    ) -> Vec<FlatRelationship<'t>> {
        let model = self.model(node.instance);
        let maps_onto_node =
            |entry: &MappingEntry| matches!(entry.node_and_member(), Some((inner, Some(_))) if inner == node.node);
        let mut pending = VecDeque::from(self.mapped_relationships(node.instance, maps_onto_node));
        let mut dropped = Vec::new();

        while let Some((entry, mut mapped)) = pending.pop_front() {
            let Some((_, Some(requirement))) = entry.node_and_member() else {
                continue;
            };
            let added = relationships
                .iter()
                .filter(|flat| flat.requirement == requirement && flat.local.is_none());
            let capacity = model
                .remaining_capacity(node.node, requirement)
                .saturating_sub(total_count(added));
            let partner = find_merge_partner(relationships, requirement, capacity);

            // The part of the count that does not fit here is handled next, as a relationship of its own.
            let max_count = partner.map_or(capacity, |index| relationships[index].count.unwrap_or(u64::MAX));
            if let Some(rest) = mapped.split_off(max_count.max(1)) {
                pending.push_front((entry, rest));
            }

            if let Some(index) = partner {
                let unfilled = relationships[index].split_off(mapped.assumed_count());
                let merged = FlatRelationship {
                    requirement,
                    local: relationships[index].local,
                    ..mapped
                };
                relationships.splice(index..=index, std::iter::once(merged).chain(unfilled));
            } else if capacity > 0 {
                relationships.push(FlatRelationship { requirement, ..mapped });
            } else {
                // Only the first relationship that this entry cannot pass on is reported.
                pending.retain(|(pending_entry, _)| !std::ptr::eq(*pending_entry, entry));
                dropped.push(mapped);
            }
        }
        dropped
    }

    /// Gives each dangling requirement of a node the target that the user has chosen, if that is in the same service.
    fn apply_chosen_targets(&'t self, node: NodeInstance, relationships: &mut Vec<FlatRelationship<'t>>) {
        let model = self.model(node.instance);
        let Some(node_type) = model.type_of(node.node) else {
            return;
        };
        for (name, requirement) in &node_type.requirements {
            // Ranking the candidates is slow, so it is done only if there is a choice to apply.
            let has_choice = stored_choice(model, node.node, &ChoiceKind::Target(name.to_string())).is_some();
            if !has_choice
                || !model.needs_target(node.node, name)
                || model.topology.is_requirement_mapped(node.node, name)
            {
                continue;
            }
            let ranked = rank_targets(model, node.node, requirement);
            let Some(chosen) = ranked.chosen().and_then(|candidate| candidate.item) else {
                continue;
            };

            let criteria = TargetCriteria::unassigned(model.topology[node.node].type_id, requirement);
            let target = Some((
                NodeInstance { node: chosen, ..node },
                model.matching_capability_names(criteria, chosen),
            ));
            match relationships
                .iter_mut()
                .find(|flat| flat.requirement == name && flat.target.is_none())
            {
                Some(unassigned) => unassigned.target = target,
                None => relationships.push(FlatRelationship {
                    requirement: name,
                    local: None,
                    outer: Vec::new(),
                    target,
                    count: Some(1),
                }),
            }
        }
    }

    /// The relationships that the node which an instance implements passes to it, each with the entry of the
    /// requirement mappings that takes it. Only the entries that `includes` accepts are looked at.
    pub fn mapped_relationships(
        &'t self,
        instance: InstanceId,
        includes: impl Fn(&MappingEntry) -> bool,
    ) -> Vec<(&'t MappingEntry, FlatRelationship<'t>)> {
        let entries = self.model(instance).topology.mappings_of(Feature::Requirement);
        let entries: Vec<&MappingEntry> = entries.filter(|entry| includes(entry)).collect();
        let Some(parent) = self.parent(instance).filter(|_| !entries.is_empty()) else {
            return Vec::new();
        };
        let (outer_relationships, _) = self.flat_relationships(parent);
        let distribution = self.distribute_over_mappings(instance, outer_relationships);

        let mut mapped = Vec::new();
        for entry in entries {
            for (mapping_index, relationship) in &distribution {
                if *mapping_index == Some(entry.mapping_index) {
                    mapped.push((entry, relationship.seen_from_inside(parent.instance)));
                }
            }
        }
        mapped
    }

    /// Distributes the relationships of an abstract node over the requirement mappings of the instance that implements
    /// it. Each is returned with the [index](MappingEntry::mapping_index) of its mapping, or with `None` if no mapping
    /// takes it.
    pub fn distribute_over_mappings(
        &'t self,
        instance: InstanceId,
        relationships: Vec<FlatRelationship<'t>>,
    ) -> Vec<(Option<usize>, FlatRelationship<'t>)> {
        let model = self.model(instance);
        let requirements: IndexSet<&Name> = relationships.iter().map(|flat| flat.requirement).collect();

        let mut distribution = Vec::new();
        for requirement in requirements {
            let of_requirement = relationships.iter().filter(|flat| flat.requirement == requirement);
            let mut remaining: VecDeque<FlatRelationship> = of_requirement.cloned().collect();
            let mappings = model.requirement_mappings(requirement);
            let counts = counts_per_mapping(model, &mappings, total_count(&remaining));

            for (entries, mut count) in mappings.iter().zip(counts) {
                while count > 0
                    && let Some(mut relationship) = remaining.pop_front()
                {
                    if let Some(rest) = relationship.split_off(count) {
                        remaining.push_front(rest);
                    }
                    count -= relationship.assumed_count();
                    distribution.push((Some(entries[0].mapping_index), relationship));
                }
            }
            distribution.extend(remaining.into_iter().map(|relationship| (None, relationship)));
        }
        distribution
    }
}

fn total_count<'r, 't: 'r>(relationships: impl IntoIterator<Item = &'r FlatRelationship<'t>>) -> u64 {
    relationships
        .into_iter()
        .map(FlatRelationship::assumed_count)
        .fold(0, u64::saturating_add)
}

/// The index of the relationship that a mapped one is merged with. `capacity` is how many more relationships the
/// requirement allows.
fn find_merge_partner(relationships: &[FlatRelationship], requirement: &Name, capacity: u64) -> Option<usize> {
    let is_unmerged = |flat: &FlatRelationship| flat.requirement == requirement && flat.outer.is_empty();
    let unassigned = relationships
        .iter()
        .position(|flat| is_unmerged(flat) && flat.target.is_none());
    if unassigned.is_some() || capacity > 0 {
        return unassigned;
    }
    // 1.x files give the inner requirement a placeholder target, so that the service is valid on its own.
    relationships.iter().rposition(is_unmerged)
}

/// How many of the `available` relationships of a requirement each of its mappings takes. If there are too few, the
/// mappings that lead to mandatory requirements are served first (2.0 section 15.5.4).
fn counts_per_mapping(model: SemanticModel, mappings: &[&[MappingEntry]], mut available: u64) -> Vec<u64> {
    let stated_count = |index: usize| mappings[index][0].mapped_count();
    let mut order: Vec<usize> = (0..mappings.len()).collect();
    order.sort_by_key(|&index| {
        (
            stated_count(index) == MappedCount::Unbounded,
            !model.is_mandatory_mapping(mappings[index]),
        )
    });

    let mut counts = vec![0; mappings.len()];
    for index in order {
        counts[index] = match stated_count(index) {
            MappedCount::Count(count) => count.min(available),
            MappedCount::Unstated if mappings.len() > 1 => available.min(1),
            _ => available,
        };
        available -= counts[index];
    }
    counts
}
