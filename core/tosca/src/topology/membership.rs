//! Which groups hold a node, and which policies reach it.

use std::collections::HashMap;

use tela_text::collections::{IndexMap, IndexSet};
use tela_yaml::Name;

use super::Topology;
use crate::ast::Grouping;

pub struct Memberships<'a> {
    groups: HashMap<&'a str, &'a Grouping>,
    /// The groups and the policies that name each node or group.
    holders: HashMap<&'a str, Vec<&'a Grouping>>,
    policies: HashMap<&'a str, Vec<&'a Grouping>>,
}

/// A policy that is in effect on a node or a group.
#[derive(Clone, Copy)]
pub struct Effect<'a> {
    pub policy: &'a Grouping,
    /// The group that it comes from, unless it is the subject's own.
    pub via: Option<&'a Grouping>,
    /// How many groups lie on the way.
    pub distance: usize,
}

impl<'a> Memberships<'a> {
    pub fn new(topology: &'a Topology) -> Self {
        let by_member = |all: &'a [Grouping]| {
            let mut map: HashMap<&str, Vec<&Grouping>> = HashMap::new();
            all.iter().for_each(|grouping| {
                grouping
                    .members
                    .iter()
                    .for_each(|member| map.entry(member).or_default().push(grouping))
            });
            map
        };
        let service = &topology.service;
        // Where a node and a group have one name, it means the node.
        let groups = service
            .groups
            .iter()
            .filter(|group| topology.node_id(&group.name).is_none());
        Self {
            groups: groups.map(|group| (group.name.as_str(), group)).collect(),
            holders: by_member(&service.groups),
            policies: by_member(&service.policies),
        }
    }

    pub fn group(&self, name: &str) -> Option<&'a Grouping> {
        self.groups.get(name).copied()
    }

    /// The groups that hold a node or a group, each with its distance. The inner come before the outer.
    pub fn groups_of(&self, name: &str) -> Vec<(&'a Grouping, usize)> {
        let mut found: IndexMap<&Name, (&Grouping, usize)> = IndexMap::default();
        let (mut next, mut inner) = (0, Some((name, 0)));
        while let Some((name, distance)) = inner {
            for &group in self.holders.get(name).into_iter().flatten() {
                found.entry(&group.name).or_insert((group, distance + 1));
            }
            inner = found
                .get_index(next)
                .map(|(_, &(group, distance))| (group.name.as_str(), distance));
            next += 1;
        }
        found.into_values().collect()
    }

    /// A node's or a group's own policies, then those of its groups.
    pub fn policies_on(&self, name: &str) -> Vec<Effect<'a>> {
        if self.policies.is_empty() {
            return Vec::new();
        }
        let groups = self
            .groups_of(name)
            .into_iter()
            .map(|(group, distance)| (group.name.as_str(), Some(group), distance));
        let mut effects = IndexMap::default();
        for (target, via, distance) in [(name, None, 0)].into_iter().chain(groups) {
            for &policy in self.policies.get(target).into_iter().flatten() {
                effects
                    .entry(policy.name.span())
                    .or_insert(Effect { policy, via, distance });
            }
        }
        effects.into_values().collect()
    }

    /// Whether a group would contain itself if it got a member.
    pub fn would_loop(&self, group: &Grouping, member: &str) -> bool {
        self.group(member)
            .is_some_and(|inner| inner.name == group.name || self.reach(inner).contains(&group.name))
    }

    /// The names of all that a group holds or a policy reaches, directly or through groups.
    pub fn reach(&self, grouping: &'a Grouping) -> IndexSet<&'a Name> {
        let mut reached: IndexSet<&Name> = grouping.members.iter().collect();
        let mut next = 0;
        while let Some(&name) = reached.get_index(next) {
            reached.extend(self.group(name).into_iter().flat_map(|group| &group.members));
            next += 1;
        }
        reached
    }
}
