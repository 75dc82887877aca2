//! Replaces the abstract nodes among the targets of policies and the members of groups by their parts.

use std::collections::BTreeSet;

use super::Substitution;
use crate::ast::{Restriction, TypeKind};
use crate::project::Lookup;
use crate::resolved::{DefinitionKind, Named, NodeOrGroup, PathStart, Policy, Trigger};
use crate::topology::SemanticModel;

/// The types that the members of a group or the targets of a policy may have.
struct AllowedTypes<'a> {
    /// The service in whose scope the `types` were looked up.
    model: SemanticModel<'a>,
    types: &'a [Lookup],
}

impl<'a> Substitution<'a, '_> {
    pub(super) fn redirect_policies_and_groups(&mut self) {
        for (name, policy) in std::mem::take(&mut self.service.policies) {
            let mut policies = self.split_policy(&name, policy);
            for policy in policies.values_mut() {
                let nodes = self.nodes_among(&policy.targets);
                for trigger in policy.triggers.values_mut() {
                    self.redirect_trigger(trigger, &nodes);
                }
                policy.targets = self.replace_by_parts(DefinitionKind::Policy, &name, &policy.targets);
            }
            self.service.policies.extend(policies);
        }

        let mut groups = self.service.groups.clone();
        for (name, group) in &mut groups {
            group.members = self.replace_by_parts(DefinitionKind::Group, name, &group.members);
        }
        self.service.groups = groups;
    }

    /// The policies that the rewrite splits off a policy, each for one of its targets, and what is left of the
    /// original.
    fn split_policy(&self, name: &str, mut original: Policy) -> Named<Policy> {
        let mut policies = Named::new();
        for ((original_name, target), new_name) in &self.decisions.split_policies {
            if original_name == name {
                let target = original.targets.take(&NodeOrGroup::Node(target.clone()));
                let split_off = Policy {
                    targets: target.into_iter().collect(),
                    ..original.clone()
                };
                policies.insert(new_name.clone(), split_off);
            }
        }
        if !policies.contains_key(name) || !original.targets.is_empty() {
            policies.insert(name.to_owned(), original);
        }
        policies
    }

    /// The action of a trigger runs on the nodes that its filter selects, or else on all the nodes of its policy.
    fn redirect_trigger(&self, trigger: &mut Trigger, policy_nodes: &BTreeSet<String>) {
        let mut filtered_nodes = BTreeSet::new();
        for path in &mut trigger.target_filter {
            if let PathStart::Node { name, .. } = &mut path.start {
                filtered_nodes.insert(name.clone());
                let parts = self.parts_of(&self.selected_name(name));
                if parts.len() == 1
                    && let Some(only) = parts.first()
                {
                    name.clone_from(only);
                }
            }
        }
        let targets = if filtered_nodes.is_empty() {
            policy_nodes
        } else {
            &filtered_nodes
        };
        self.redirect_activities(targets, &mut trigger.action);
    }

    /// Replaces each abstract node among the members of a group or a policy by those of its parts that the type of the
    /// group or policy allows.
    fn replace_by_parts(
        &self,
        kind: DefinitionKind,
        name: &str,
        members: &BTreeSet<NodeOrGroup>,
    ) -> BTreeSet<NodeOrGroup> {
        let allowed = self.allowed_types(kind, name);
        let mut replaced = BTreeSet::new();
        for member in members {
            let NodeOrGroup::Node(node) = member else {
                replaced.insert(member.clone());
                continue;
            };
            let node = self.selected_name(node);
            for part in self.parts_of(&node) {
                if part == node || allowed.as_ref().is_none_or(|allowed| self.is_allowed(&part, allowed)) {
                    replaced.insert(NodeOrGroup::Node(part));
                }
            }
        }
        replaced
    }

    /// The restriction in the type of a group or a policy. Returns `None` if any type is allowed.
    fn allowed_types(&self, kind: DefinitionKind, name: &str) -> Option<AllowedTypes<'a>> {
        let (type_kind, restriction) = match kind {
            DefinitionKind::Group => (TypeKind::Group, Restriction::Members),
            _ => (TypeKind::Policy, Restriction::PolicyTargets),
        };
        let key = (kind, name.to_owned());
        let model = *self.group_and_policy_origins.get(&key)?;
        let type_name = self.service.locations.0.get(&key)?.body.get("type")?.name()?;
        let type_id = model.types.lookup(&type_name, type_kind).found()?;
        let types = model.types[type_id].members.restrictions.get(&restriction)?;
        (!types.is_empty()).then_some(AllowedTypes { model, types })
    }

    /// Whether a node has one of the allowed types. If either type is unknown, it may have.
    fn is_allowed(&self, node: &str, allowed: &AllowedTypes) -> bool {
        let Some(origin) = self.node_origins.get(node) else {
            return true;
        };
        let Some(node_type) = origin.model.topology[origin.id].type_id else {
            return true;
        };
        allowed.types.iter().any(|lookup| {
            let allowed_type = lookup.found();
            allowed_type.is_none_or(|allowed_type| {
                origin
                    .model
                    .is_a_across_services(node_type, allowed.model, allowed_type)
            })
        })
    }
}
