//! The requirements of a node: whether they still need targets, and which capabilities can fulfil them.

use std::sync::Arc;

use tela_yaml::Name;

use super::{Feature, MappingEntry, NodeId, Relationship, SemanticModel};
use crate::ast::CountRange;
use crate::types::{Capability, Requirement, TargetCriteria};

impl<'a> SemanticModel<'a> {
    /// The names of the capabilities of a node that can fulfil a requirement. A capability with the same name as the
    /// requirement is the likeliest, and comes first.
    pub fn matching_capability_names(self, criteria: TargetCriteria, target: NodeId) -> Vec<&'a Name> {
        let types = self.types;
        let Some(target_type) = self.topology[target].type_id else {
            return Vec::new();
        };
        let capabilities = types.matching_capabilities(criteria, target_type).unwrap_or_else(|_| {
            // Tools for 1.x look only for the capability, and ignore restrictions such as `valid_source_types`.
            let is_asked_for = |capability: &&Arc<Capability>| {
                types.capability_matches(capability, &criteria.requirement.capability)
                    && types.capability_matches(capability, criteria.assigned_capability)
            };
            types[target_type].capabilities.values().filter(is_asked_for).collect()
        });

        let mut names: Vec<&Name> = capabilities.into_iter().map(|capability| &capability.name).collect();
        names.sort_by_key(|name| **name != criteria.requirement.name);
        names
    }

    /// The names of the capabilities of its target at which a relationship may end, the likeliest first.
    pub fn target_capabilities(self, relationship: &Relationship) -> Vec<&'a Name> {
        match (self.topology.target_criteria(relationship), relationship.target.node()) {
            (Some(criteria), Some(target)) => self.matching_capability_names(criteria, target),
            _ => Vec::new(),
        }
    }

    /// Whether a requirement of a node is left to be fulfilled at deployment: it has no assignment, or fewer than it
    /// needs, or one with no node template as its target.
    pub fn is_dangling(self, node: NodeId, requirement: &str) -> bool {
        let relationships = || self.topology.relationships_for(node, requirement);
        relationships().next().is_none()
            || self.has_too_few_assignments(node, requirement)
            || relationships().any(|relationship| relationship.target.node().is_none())
    }

    /// Whether a requirement of a node must still get a target: it has fewer assignments than it needs, or one that is
    /// not optional and has no node template as its target.
    pub fn needs_target(self, node: NodeId, requirement: &str) -> bool {
        let lacks_target =
            |relationship: &Relationship| relationship.target.node().is_none() && !relationship.assignment.is_optional;
        self.has_too_few_assignments(node, requirement)
            || self.topology.relationships_for(node, requirement).any(lacks_target)
    }

    /// How many more assignments a requirement of a node can have.
    pub fn remaining_capacity(self, node: NodeId, requirement: &str) -> u64 {
        let max = self.count_range(node, requirement).and_then(|range| range.max);
        max.unwrap_or(u64::MAX)
            .saturating_sub(self.assignment_count(node, requirement))
    }

    fn has_too_few_assignments(self, node: NodeId, requirement: &str) -> bool {
        self.count_range(node, requirement)
            .is_some_and(|range| self.assignment_count(node, requirement) < range.min)
    }

    fn count_range(self, node: NodeId, requirement: &str) -> Option<CountRange> {
        Some(self.type_of(node)?.requirements.get(requirement)?.count)
    }

    fn assignment_count(self, node: NodeId, requirement: &str) -> u64 {
        self.topology.relationships_for(node, requirement).count() as u64
    }

    /// The mappings of a requirement of the substituted type. Each is a slice with one entry for each destination.
    pub fn requirement_mappings(self, name: &str) -> Vec<&'a [MappingEntry]> {
        let is_same_mapping =
            |a: &MappingEntry, b: &MappingEntry| a.feature == b.feature && a.mapping_index == b.mapping_index;
        let mappings = self.topology.mapping_entries().chunk_by(is_same_mapping);
        mappings
            .filter(|entries| entries[0].maps(Feature::Requirement, name))
            .collect()
    }

    /// Whether a requirement mapping leads to a requirement that [needs a target](Self::needs_target).
    pub fn is_mandatory_mapping(self, mapping: &[MappingEntry]) -> bool {
        mapping
            .iter()
            .any(|entry| matches!(entry.node_and_member(), Some((node, Some(name))) if self.needs_target(node, name)))
    }

    /// Why the target of a requirement of the substituted type cannot replace the selectable node that the requirement
    /// is mapped to. The result follows the name of that node in a sentence.
    pub fn selection_mismatch(self, requirement: Option<&Arc<Requirement>>, node: NodeId) -> Option<String> {
        let criteria = TargetCriteria::unassigned(None, requirement?);
        let selected_type = self.topology[node].type_id?;

        // The target may be of a type that derives from the type of the selectable node.
        if criteria
            .requirement
            .node
            .is_some_and(|required| self.types.is_a(required, selected_type))
        {
            return None;
        }
        let mismatch = self.types.matching_capabilities(criteria, selected_type).err()?;
        Some(self.types.explain_mismatch(&mismatch, criteria))
    }
}
