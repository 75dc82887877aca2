//! The result of a substitution, and its comparison with the result of flattening or extracting.

use std::collections::BTreeSet;

use super::inlining::inline_workflows;
use crate::resolved::{DefinitionKind, Group, MeaningChange, Named, NodeOrGroup, ResolvedService};

/// A service whose abstract nodes have been replaced by their implementations.
pub struct SubstitutedService {
    pub(super) service: ResolvedService,
    /// The nodes that have replaced each abstract node.
    pub(super) parts: Named<BTreeSet<String>>,
    pub(super) unmapped: Vec<UnmappedRequirement>,
}

/// A requirement with a relationship to a capability of an abstract node, which the implementation does not map.
pub(super) struct UnmappedRequirement {
    pub node: String,
    pub requirement: String,
}

impl SubstitutedService {
    /// How the result of flattening this service differs from it in meaning.
    ///
    /// No specification says what becomes of a relationship whose target capability is not mapped, so those are not
    /// compared.
    pub fn changes_in_flattened(mut self, mut flattened: Self) -> Vec<MeaningChange> {
        for UnmappedRequirement { node, requirement } in &self.unmapped {
            for service in [&mut self.service, &mut flattened.service] {
                if let Some(node) = service.nodes.get_mut(node) {
                    node.requirements.remove(requirement);
                }
            }
        }

        // Flattening turns a step on an abstract node into one on a new group of its parts. Only the members of that
        // group matter.
        for (name, parts) in &self.parts {
            if !self.service.groups.contains_key(name)
                && let Some(group) = flattened.service.groups.get(name)
            {
                let expected = Group {
                    values: group.values.clone(),
                    members: parts.iter().cloned().map(NodeOrGroup::Node).collect(),
                };
                self.service.groups.insert(name.clone(), expected);
            }
        }
        self.changes_in(&flattened)
    }

    /// How the result of extracting some nodes of this service, together with their workflow steps, differs from it in
    /// meaning.
    pub fn changes_in_extracted(&self, mut extracted: Self) -> Vec<MeaningChange> {
        let is_new = |name: &str| !self.service.workflows.contains_key(name);
        inline_workflows(&mut extracted.service.workflows, is_new);
        self.changes_in(&extracted)
    }

    fn changes_in(&self, later: &Self) -> Vec<MeaningChange> {
        let mut changes = self.service.changes_in(&later.service);
        changes.retain(|change| !is_compared_at_uses(change));
        changes
    }
}

/// Whether a change to a definition can be ignored, because any effect that it has shows where the definition is used.
fn is_compared_at_uses(change: &MeaningChange) -> bool {
    // The values of a change are in the notation of 2.0, in which every read starts like this.
    let has_read = |value: &Option<String>| value.as_ref().is_some_and(|value| value.contains("{$get_"));
    match change.section {
        // The names that a type reads are looked up in each service that uses the type.
        DefinitionKind::Type(_) => has_read(&change.before) && has_read(&change.after),
        // Adding or removing a template that nothing uses means nothing.
        DefinitionKind::RelationshipTemplate => change.keys.is_empty(),
        _ => false,
    }
}
