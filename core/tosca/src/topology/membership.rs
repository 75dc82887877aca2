//! Which groups a node is in, and which policies apply to it, directly or through nested groups.

use std::collections::HashMap;

use tela_text::collections::{IndexMap, IndexSet};
use tela_yaml::Name;

use super::{Access, NodeId, SemanticModel, Topology};
use crate::ast::{GroupOrPolicy, Restriction, TypeKind};
use crate::project::TypeId;

/// An index of the members of groups and the targets of policies. Build it once for many questions.
pub struct Memberships<'a> {
    groups: HashMap<&'a str, &'a GroupOrPolicy>,
    /// For each node or group, the groups that list it as a member.
    groups_by_member: HashMap<&'a str, Vec<&'a GroupOrPolicy>>,
    /// For each node or group, the policies that list it as a target.
    policies_by_target: HashMap<&'a str, Vec<&'a GroupOrPolicy>>,
}

/// A policy that applies to a node or a group.
#[derive(Clone, Copy)]
pub struct AppliedPolicy<'a> {
    /// The policy.
    pub policy: &'a GroupOrPolicy,
    /// The group that the policy lists as its target. It is `None` if the policy lists the node or group itself.
    pub through_group: Option<&'a GroupOrPolicy>,
    /// How many groups lie between the policy and the node or group.
    pub distance: usize,
}

impl<'a> Memberships<'a> {
    /// Indexes the groups and policies of a service.
    pub fn new(topology: &'a Topology) -> Self {
        let service = &topology.service;
        // If a node and a group have the same name, the name refers to the node.
        let groups = service
            .groups
            .iter()
            .filter(|group| topology.node_id(&group.name).is_none());
        Self {
            groups: groups.map(|group| (group.name.as_str(), group)).collect(),
            groups_by_member: index_by_member(&service.groups),
            policies_by_target: index_by_member(&service.policies),
        }
    }

    /// The group that a name refers to.
    pub fn group(&self, name: &str) -> Option<&'a GroupOrPolicy> {
        self.groups.get(name).copied()
    }

    /// The groups that a node or a group is in, innermost first. Each comes with its distance, which is 1 for a group
    /// that lists it directly.
    pub fn groups_of(&self, name: &str) -> Vec<(&'a GroupOrPolicy, usize)> {
        // This is a breadth-first search, in which `found` is also the queue.
        let mut found: IndexMap<&Name, (&GroupOrPolicy, usize)> = IndexMap::default();
        let mut current = Some((name, 0));
        let mut next = 0;
        while let Some((member, distance)) = current {
            for &group in self.groups_by_member.get(member).into_iter().flatten() {
                found.entry(&group.name).or_insert((group, distance + 1));
            }
            current = found
                .get_index(next)
                .map(|(_, &(group, distance))| (group.name.as_str(), distance));
            next += 1;
        }
        found.into_values().collect()
    }

    /// The policies that list a node or a group as a target, followed by those that list one of its groups.
    pub fn policies_on(&self, name: &str) -> Vec<AppliedPolicy<'a>> {
        if self.policies_by_target.is_empty() {
            return Vec::new();
        }
        let mut applied = IndexMap::default();
        let mut add_policies_of = |target: &str, through_group: Option<&'a GroupOrPolicy>, distance: usize| {
            for &policy in self.policies_by_target.get(target).into_iter().flatten() {
                applied.entry(policy.name.span()).or_insert(AppliedPolicy {
                    policy,
                    through_group,
                    distance,
                });
            }
        };

        add_policies_of(name, None, 0);
        for (group, distance) in self.groups_of(name) {
            add_policies_of(&group.name, Some(group), distance);
        }
        applied.into_values().collect()
    }

    /// Whether a group would contain itself if `member` were added to it.
    pub fn would_contain_itself(&self, group: &GroupOrPolicy, member: &str) -> bool {
        self.group(member)
            .is_some_and(|inner| inner.name == group.name || self.transitive_members(inner).contains(&group.name))
    }

    /// The names of the members of a group or of the targets of a policy, including the members of nested groups.
    pub fn transitive_members(&self, grouping: &'a GroupOrPolicy) -> IndexSet<&'a Name> {
        let mut members: IndexSet<&Name> = grouping.members.iter().collect();
        let mut next = 0;
        while let Some(&name) = members.get_index(next) {
            if let Some(group) = self.group(name) {
                members.extend(&group.members);
            }
            next += 1;
        }
        members
    }
}

fn index_by_member(groupings: &[GroupOrPolicy]) -> HashMap<&str, Vec<&GroupOrPolicy>> {
    let mut index: HashMap<&str, Vec<&GroupOrPolicy>> = HashMap::new();
    for grouping in groupings {
        for member in &grouping.members {
            index.entry(member).or_default().push(grouping);
        }
    }
    index
}

impl<'a> SemanticModel<'a> {
    /// The type of a group or a policy, if that is known.
    pub fn grouping_type(self, grouping: &GroupOrPolicy, kind: TypeKind) -> Option<TypeId> {
        self.types.lookup(grouping.type_name.as_ref()?, kind).found()
    }

    /// The nodes that a policy applies to. A policy with no `targets` may apply to every node.
    pub fn policy_targets(self, policy: &'a GroupOrPolicy, memberships: &Memberships<'a>) -> Vec<NodeId> {
        if policy.members.is_empty() {
            self.topology.log(Access::Everything);
            self.topology.node_ids().collect()
        } else {
            self.member_nodes(policy, memberships)
        }
    }

    /// The nodes among the [transitive members](Memberships::transitive_members) of a group or a policy.
    pub fn member_nodes(self, grouping: &'a GroupOrPolicy, memberships: &Memberships<'a>) -> Vec<NodeId> {
        let names = memberships.transitive_members(grouping).into_iter();
        names.filter_map(|name| self.topology.node_id(name)).collect()
    }

    /// The type of the node or group `member`, if a group type does not allow it as a member, or a policy type does not
    /// allow it as a target.
    pub fn disallowed_member_type(self, grouping_type: TypeId, member: &str) -> Option<TypeId> {
        let is_group_type = |id: TypeId| self.types.scope.definition(id).kind == TypeKind::Group;
        let restriction = if is_group_type(grouping_type) {
            Restriction::Members
        } else {
            Restriction::PolicyTargets
        };
        let members = &self.types[grouping_type].members;

        let member_type = match self.topology.nodes.get(member) {
            Some(node) => node.type_id?,
            None if members.allowed_types(restriction).any(is_group_type) => {
                let groups = &self.topology.service.groups;
                let group = groups.iter().find(|group| group.name.as_str() == member)?;
                self.grouping_type(group, TypeKind::Group)?
            }
            // If only node types are listed, the restriction applies to the members of a group and not to the group.
            None => return None,
        };
        (!members.allows(restriction, member_type, self.types)).then_some(member_type)
    }
}
