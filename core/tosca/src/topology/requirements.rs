//! The requirements of a node: whether they still need targets, and which capabilities can fulfil them.

use std::sync::Arc;

use tela_yaml::Name;

use super::{Feature, NodeId, Relationship, Route, SemanticModel};
use crate::ast::CountRange;
use crate::types::{Capability, Demand, Requirement};

impl<'a> SemanticModel<'a> {
    /// The names of the capabilities of a node that can fulfil a requirement. A capability with the same name as the
    /// requirement is the likeliest, and comes first.
    // RENAME: matching_capability_names
    pub fn fitting(self, criteria: Demand, target: NodeId) -> Vec<&'a Name> {
        let types = self.types;
        let Some(target_type) = self.topology[target].type_id else {
            return Vec::new();
        };
        let capabilities = types.fit(criteria, target_type).unwrap_or_else(|_| {
            // Tools for 1.x look only for the capability, and ignore restrictions such as `valid_source_types`.
            let is_asked_for = |capability: &&Arc<Capability>| {
                types.is_wanted(capability, &criteria.requirement.capability)
                    && types.is_wanted(capability, criteria.capability)
            };
            types[target_type].capabilities.values().filter(is_asked_for).collect()
        });

        let mut names: Vec<&Name> = capabilities.into_iter().map(|capability| &capability.name).collect();
        names.sort_by_key(|name| **name != criteria.requirement.name);
        names
    }

    /// The names of the capabilities of its target at which a relationship may end, the likeliest first.
    // RENAME: target_capabilities
    pub fn capabilities_for(self, relationship: &Relationship) -> Vec<&'a Name> {
        match (self.topology.demand(relationship), relationship.target.node()) {
            (Some(criteria), Some(target)) => self.fitting(criteria, target),
            _ => Vec::new(),
        }
    }

    /// Whether a requirement of a node is left to be fulfilled at deployment: it has no assignment, or fewer than it
    /// needs, or one with no node template as its target.
    pub fn is_dangling(self, node: NodeId, requirement: &str) -> bool {
        let relationships = || self.topology.assignments(node, requirement);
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
            || self.topology.assignments(node, requirement).any(lacks_target)
    }

    /// How many more assignments a requirement of a node can have.
    // RENAME: remaining_capacity
    pub fn room(self, node: NodeId, requirement: &str) -> u64 {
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
        self.topology.assignments(node, requirement).count() as u64
    }

    /// The mappings of a requirement of the substituted type. Each is a slice with one entry for each destination.
    pub fn requirement_mappings(self, name: &str) -> Vec<&'a [Route]> {
        let is_same_mapping = |a: &Route, b: &Route| a.feature == b.feature && a.mapping == b.mapping;
        let mappings = self.topology.routes().chunk_by(is_same_mapping);
        mappings
            .filter(|entries| entries[0].is_of(Feature::Requirement, name))
            .collect()
    }

    /// Whether a requirement mapping leads to a requirement that [needs a target](Self::needs_target).
    // RENAME: is_mandatory_mapping
    pub fn is_mandatory(self, mapping: &[Route]) -> bool {
        mapping
            .iter()
            .any(|entry| matches!(entry.port(), Some((node, Some(name))) if self.needs_target(node, name)))
    }

    /// Why the target of a requirement of the substituted type cannot replace the selectable node that the requirement
    /// is mapped to. The result follows the name of that node in a sentence.
    // RENAME: selection_mismatch
    pub fn selection_misfit(self, requirement: Option<&Arc<Requirement>>, node: NodeId) -> Option<String> {
        let criteria = Demand::open(None, requirement?);
        let selected_type = self.topology[node].type_id?;

        // The target may be of a type that derives from the type of the selectable node.
        if criteria
            .requirement
            .node
            .is_some_and(|required| self.types.is_a(required, selected_type))
        {
            return None;
        }
        let mismatch = self.types.fit(criteria, selected_type).err()?;
        Some(self.types.explain(&mismatch, criteria))
    }
}
