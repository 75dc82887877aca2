//! Follows relationships through the boundaries: in through capabilities, and out through requirements.

use std::collections::VecDeque;

use tela_text::collections::IndexSet;
use tela_yaml::{Name, Node};

use super::{InstanceId, NodeInstance, Tree};
use crate::project::Need;
use crate::substitution;
use crate::topology::{Feature, Quota, Relationship, Route};
use crate::types::Demand;

/// One relationship of a node, with the assignments that make it: the node's own, then those mapped onto it.
#[derive(Clone, Debug)]
pub struct FlatRelationship<'t> {
    pub requirement: &'t Name,
    pub own: Option<&'t Relationship>,
    /// From the inside out.
    pub outer: Vec<(InstanceId, &'t Relationship)>,
    /// The node that it ends at, with the capabilities that would do, the likeliest first.
    pub target: Option<(NodeInstance, Vec<&'t Name>)>,
    /// How many relationships it stands for. None if a function says that, and it then counts as one.
    pub count: Option<u64>,
}

impl FlatRelationship<'_> {
    /// Keeps at most some of its relationships, and gives a link for the rest, if there are any.
    fn split_off(&mut self, most: u64) -> Option<Self> {
        let rest = self.count?.checked_sub(most).filter(|&rest| rest > 0)?;
        self.count = Some(most);
        Some(Self {
            count: Some(rest),
            ..self.clone()
        })
    }

    /// Whether the first of some steps is a property or an attribute of the relationship.
    pub fn has_member(&self, steps: &[Node]) -> bool {
        let name = steps.first().and_then(Node::text).unwrap_or_default();
        let mut assignments = self.own.into_iter().chain(self.outer.iter().map(|(_, outer)| *outer));
        assignments.any(|relationship| relationship.members.attribute(name).is_some())
    }
}

/// Where a relationship ends in the new service.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RelationshipTarget<'t> {
    pub node_instance: NodeInstance,
    /// The capability that a mapping has led to.
    pub capability: Option<&'t Name>,
    /// Whether the capability was not mapped, so that this is one of the parts that have its like.
    pub is_guess: bool,
}

impl<'t> Tree<'t> {
    /// The relationships of a node, and those that were mapped onto it and found no room.
    pub fn links(&'t self, node_instance: NodeInstance) -> (Vec<FlatRelationship<'t>>, Vec<FlatRelationship<'t>>) {
        let model = self.model(node_instance.instance);
        let mut links: Vec<FlatRelationship> = model
            .topology
            .relationships_of(node_instance.node)
            .map(|relationship| self.link(node_instance, relationship))
            .collect();
        let mut dropped = Vec::new();
        let is_onto_it = |route: &Route| matches!(route.port(), Some((node, Some(_))) if node == node_instance.node);
        let mut pending = VecDeque::from(self.passed(node_instance.instance, is_onto_it));
        while let Some((route, mut passed)) = pending.pop_front() {
            let Some((_, Some(requirement))) = route.port() else {
                continue;
            };
            let is_free = |link: &FlatRelationship| link.requirement == requirement && link.outer.is_empty();
            let added = links
                .iter()
                .filter(|link| link.requirement == requirement && link.own.is_none());
            let room = model
                .room(node_instance.node, requirement)
                .saturating_sub(added.map(|link| link.count.unwrap_or(1)).fold(0, u64::saturating_add));
            let open = links.iter().position(|link| is_free(link) && link.target.is_none());
            // 1.x files give the inner requirement a stand-in target, so that the service is complete on its own.
            let place = open.or(links.iter().rposition(is_free).filter(|_| room == 0));
            let most = place.map_or(room, |at| links[at].count.unwrap_or(u64::MAX)).max(1);
            passed
                .split_off(most)
                .into_iter()
                .for_each(|rest| pending.push_front((route, rest)));
            match place {
                Some(at) => {
                    let unfilled = links[at].split_off(passed.count.unwrap_or(1));
                    let filled = FlatRelationship {
                        requirement,
                        own: links[at].own,
                        ..passed
                    };
                    links.splice(at..=at, [filled].into_iter().chain(unfilled));
                }
                None if room > 0 => links.push(FlatRelationship { requirement, ..passed }),
                None => {
                    pending.retain(|(other, _)| !std::ptr::eq(*other, route));
                    dropped.push(passed);
                }
            }
        }
        self.apply_choices(node_instance, &mut links);
        (links, dropped)
    }

    fn link(&'t self, source: NodeInstance, own: &'t Relationship) -> FlatRelationship<'t> {
        let model = self.model(source.instance);
        let target = own
            .target
            .node()
            .map(|node| (NodeInstance { node, ..source }, model.capabilities_for(own)));
        let count = own
            .assignment
            .count
            .as_ref()
            .map_or(Some(1), |count| count.text()?.parse().ok());
        FlatRelationship {
            requirement: &own.assignment.name,
            own: Some(own),
            outer: Vec::new(),
            target,
            count,
        }
    }

    /// Gives each dangling requirement the node of its own service that the user has chosen for it.
    fn apply_choices(&'t self, node_instance: NodeInstance, links: &mut Vec<FlatRelationship<'t>>) {
        let model = self.model(node_instance.instance);
        for (name, requirement) in model.type_of(node_instance.node).iter().flat_map(|of| &of.requirements) {
            let need = Need::Target(name.to_string());
            let is_chosen = model
                .catalog
                .project
                .choices()
                .get(&model.entry().path, model.topology.name(node_instance.node), &need)
                .is_some();
            if !is_chosen
                || !model.needs_target(node_instance.node, name)
                || model.topology.is_mapped(node_instance.node, name)
            {
                continue;
            }
            let Some(node) = substitution::targets(model, node_instance.node, requirement)
                .chosen()
                .and_then(|candidate| candidate.subject)
            else {
                continue;
            };
            let demand = Demand::open(model.topology[node_instance.node].type_id, requirement);
            let target = Some((NodeInstance { node, ..node_instance }, model.fitting(demand, node)));
            match links
                .iter_mut()
                .find(|link| link.requirement == name && link.target.is_none())
            {
                Some(open) => open.target = target,
                None => links.push(FlatRelationship {
                    requirement: name,
                    own: None,
                    outer: Vec::new(),
                    target,
                    count: Some(1),
                }),
            }
        }
    }

    /// The relationships of the substituted node that some of the requirement mappings take.
    pub fn passed(
        &'t self,
        instance: InstanceId,
        is_wanted: impl Fn(&Route) -> bool,
    ) -> Vec<(&'t Route, FlatRelationship<'t>)> {
        let wanted = |route: &&Route| route.feature == Feature::Requirement && is_wanted(route);
        let routes: Vec<&Route> = self.model(instance).topology.routes().iter().filter(wanted).collect();
        let Some(parent) = self.parent(instance).filter(|_| !routes.is_empty()) else {
            return Vec::new();
        };
        let shares = self.shares(instance, self.links(parent).0);
        let from_outside = |link: &FlatRelationship<'t>| FlatRelationship {
            own: None,
            outer: link
                .own
                .map(|relationship| (parent.instance, relationship))
                .into_iter()
                .chain(link.outer.iter().copied())
                .collect(),
            ..link.clone()
        };
        let taken = |route: &'t Route| {
            let own = shares
                .iter()
                .filter(move |(mapping, _)| *mapping == Some(route.mapping));
            own.map(move |(_, link)| (route, from_outside(link)))
        };
        routes.into_iter().flat_map(taken).collect()
    }

    /// Gives each relationship of a substituted node to a mapping, or to none. Where there are too few to go round,
    /// the mappings that lead to mandatory requirements come first (2.0 section 15.5.4).
    pub fn shares(
        &'t self,
        instance: InstanceId,
        links: Vec<FlatRelationship<'t>>,
    ) -> Vec<(Option<usize>, FlatRelationship<'t>)> {
        let model = self.model(instance);
        let mut shares = Vec::new();
        for name in links.iter().map(|link| link.requirement).collect::<IndexSet<&Name>>() {
            let mut own: VecDeque<FlatRelationship> =
                links.iter().filter(|link| link.requirement == name).cloned().collect();
            let mappings = model.requirement_mappings(name);
            let mut order: Vec<usize> = (0..mappings.len()).collect();
            order.sort_by_key(|&at| {
                (
                    mappings[at][0].quota() == Quota::Rest,
                    !model.is_mandatory(mappings[at]),
                )
            });
            let mut counts = vec![0; mappings.len()];
            let mut left = own
                .iter()
                .map(|link| link.count.unwrap_or(1))
                .fold(0, u64::saturating_add);
            for at in order {
                counts[at] = match mappings[at][0].quota() {
                    Quota::Count(count) => count.min(left),
                    Quota::Unstated if mappings.len() > 1 => left.min(1),
                    _ => left,
                };
                left -= counts[at];
            }
            for (mapping, mut count) in mappings.iter().zip(counts) {
                while count > 0
                    && let Some(mut link) = own.pop_front()
                {
                    link.split_off(count).into_iter().for_each(|rest| own.push_front(rest));
                    count -= link.count.unwrap_or(1);
                    shares.push((Some(mapping[0].mapping), link));
                }
            }
            shares.extend(own.into_iter().map(|link| (None, link)));
        }
        shares
    }

    /// The node that takes the place of a selectable one, through a mapping or the user's choice, or else that node.
    pub fn resolve(&'t self, mut node_instance: NodeInstance) -> NodeInstance {
        while self.model(node_instance.instance).topology[node_instance.node]
            .template
            .is_selected()
        {
            let model = self.model(node_instance.instance);
            let chosen = || {
                model.catalog.project.choices().get(
                    &model.entry().path,
                    model.topology.name(node_instance.node),
                    &Need::Selection,
                )?;
                Some(NodeInstance {
                    node: substitution::selections(model, node_instance.node).chosen()?.subject?,
                    ..node_instance
                })
            };
            match self
                .link_onto(node_instance)
                .and_then(|link| link.target)
                .map(|(target, _)| target)
                .or_else(chosen)
            {
                Some(other) => node_instance = other,
                None => break,
            }
        }
        node_instance
    }

    /// The relationship whose target a mapping puts in the place of a selectable node.
    pub fn link_onto(&'t self, node_instance: NodeInstance) -> Option<FlatRelationship<'t>> {
        let passed = self.passed(node_instance.instance, |route| {
            route.port() == Some((node_instance.node, None))
        });
        passed
            .into_iter()
            .map(|(_, link)| link)
            .find(|link| link.target.is_some())
    }

    /// The nodes that are written for a node: itself, or all its parts.
    pub fn parts(&'t self, node_instance: NodeInstance) -> Vec<NodeInstance> {
        match self.child(node_instance) {
            Some(child) => self
                .node_instances(child)
                .filter(|&part| self.resolve(part) == part)
                .flat_map(|part| self.parts(part))
                .collect(),
            None => vec![node_instance],
        }
    }

    /// Where a relationship to one of some capabilities of a node ends.
    pub fn relationship_targets(
        &'t self,
        node_instance: NodeInstance,
        capabilities: &[&'t Name],
    ) -> Vec<RelationshipTarget<'t>> {
        let node_instance = self.resolve(node_instance);
        let Some(child) = self.child(node_instance) else {
            return vec![RelationshipTarget {
                node_instance,
                capability: None,
                is_guess: false,
            }];
        };
        let (outer, inner) = (self.model(node_instance.instance), self.model(child));
        let onward = |part: NodeInstance, capability: Option<&'t Name>, is_guess: bool| {
            self.relationship_targets(part, capability.as_slice())
                .into_iter()
                .map(move |destination| RelationshipTarget {
                    capability: destination.capability.or(capability),
                    is_guess: is_guess || destination.is_guess,
                    ..destination
                })
        };
        let mapped = |name: &&Name| {
            inner
                .topology
                .routes()
                .iter()
                .find(|route| route.is_of(Feature::Capability, name))?
                .port()
        };
        if let Some((node, capability)) = capabilities.iter().find_map(mapped) {
            return onward(NodeInstance { instance: child, node }, capability, false).collect();
        }
        // The parts that come last stand for the whole, as far as order goes.
        let wanted = capabilities
            .first()
            .and_then(|name| outer.type_of(node_instance.node)?.capabilities.get(*name)?.members.of);
        let like = |part: NodeInstance| {
            let mut offered = inner.type_of(part.node)?.capabilities.values();
            let found = offered.find(|capability| {
                capability
                    .members
                    .of
                    .zip(wanted)
                    .is_some_and(|(offered_type, wanted)| inner.is_a(offered_type, outer, wanted))
            });
            (found.is_some() || wanted.is_none()).then(|| (part, found.map(|capability| &capability.name)))
        };
        let alike: Vec<(NodeInstance, Option<&Name>)> = self
            .node_instances(child)
            .filter(|&part| self.resolve(part) == part)
            .filter_map(like)
            .collect();
        let is_last = |part: NodeInstance| {
            let dependents = inner.topology.dependents(part.node);
            alike
                .iter()
                .all(|(other, _)| *other == part || !dependents[other.node.0])
        };
        alike
            .iter()
            .filter(|(part, _)| is_last(*part))
            .flat_map(|&(part, capability)| onward(part, capability, true))
            .collect()
    }

    /// The requirements, or the selectable nodes, that a requirement of a node is mapped to in the end.
    pub fn outlets(
        &'t self,
        node_instance: NodeInstance,
        requirement: Option<&'t Name>,
    ) -> Vec<(NodeInstance, Option<&'t Name>)> {
        let Some((instance, name)) = self.child(node_instance).zip(requirement) else {
            return vec![(node_instance, requirement)];
        };
        let routes = self
            .model(instance)
            .topology
            .routes()
            .iter()
            .filter(|route| route.is_of(Feature::Requirement, name));
        routes
            .filter_map(Route::port)
            .flat_map(|(node, inner)| self.outlets(NodeInstance { instance, node }, inner))
            .collect()
    }
}
