//! Proposes a target for each mandatory requirement that has none.
//!
//! A node that fits is preferred to a new one. A new node may have mandatory requirements itself, and those are dealt with
//! next, so that a chain of new nodes can result.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tela_text::free_name;
use tela_tosca::ast::{RequirementAssignment, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, SemanticModel};
use tela_tosca::types::{Requirement, TargetCriteria};

use super::naming::{snake_case, unqualified};
use super::request::{ProposedTarget, TargetChoice};

/// Each proposal is one change to the text, and a row for the user to read.
const MAX_PROPOSALS: usize = 60;
/// The most nodes, and the most types, that are offered for one requirement.
const MAX_OPTIONS: usize = 30;

/// What completing the topology would do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TopologyCompletion {
    /// The requirements of a new node come right after the proposal that adds it.
    pub proposals: Vec<Proposal>,
    /// Whether more requirements are open than one completion deals with.
    pub is_cut_short: bool,
}

/// The target for one open requirement, with the others that it could have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    /// The requirement and its target.
    pub choice: TargetChoice,
    /// All that could be chosen, the likeliest first. The last is [`ProposedTarget::Nothing`].
    pub options: Vec<ProposedTarget>,
    /// The name that the target has or gets.
    pub target_name: Option<String>,
    /// The position of the assignment that lacks a target, unless a new assignment is needed.
    pub(super) position: Option<usize>,
}

/// The proposals for a service. `choices` replace what Tela would choose, as far as they fit.
pub fn propose_completion(model: SemanticModel, choices: &[TargetChoice]) -> TopologyCompletion {
    let topology = model.topology;
    let existing = |id: NodeId| PlannedNode {
        name: topology.name(id).to_string(),
        type_id: topology[id].type_id,
        sources: Vec::new(),
        added_for: None,
    };
    let mut planner = Planner {
        model,
        choices,
        nodes: topology.node_ids().map(existing).collect(),
        completion: TopologyCompletion::default(),
    };
    for relationship in &topology.relationships {
        if let Some(target) = relationship.target.node() {
            planner.nodes[target.0].sources.push(relationship.source.0);
        }
    }
    for node in topology.node_ids() {
        if !topology[node].template.is_selected() && model.inherited_from(topology.name(node)).is_none() {
            planner.complete_node(node.0);
        }
    }
    planner.completion
}

/// A node that exists or is proposed. The existing ones come first, and have the indices of their ids.
struct PlannedNode {
    name: String,
    type_id: Option<TypeId>,
    /// The nodes that have a relationship to it.
    sources: Vec<usize>,
    /// For a new node, the one whose requirement it is added for.
    added_for: Option<usize>,
}

/// One missing target.
struct OpenRequirement<'a> {
    criteria: TargetCriteria<'a>,
    position: Option<usize>,
    /// Whether the target is to be found at deployment. None is proposed then, unless the user chooses one.
    is_for_deployment: bool,
}

/// A filter, a count or an allocation asks more of a target than its type, and only deployment knows which nodes meet that.
fn describes_a_search(assignment: &RequirementAssignment) -> bool {
    assignment.node_filter.is_some() || assignment.count.is_some() || !assignment.allocation.is_empty()
}

struct Planner<'a> {
    model: SemanticModel<'a>,
    choices: &'a [TargetChoice],
    nodes: Vec<PlannedNode>,
    completion: TopologyCompletion,
}

impl<'a> Planner<'a> {
    fn complete_node(&mut self, node: usize) {
        let Some(type_id) = self.nodes[node].type_id else {
            return;
        };
        let types = self.model.types;
        for requirement in types[type_id].requirements.values() {
            let (open, mut targets) = self.open_and_fulfilled(node, type_id, requirement);
            for (occurrence, open) in open.into_iter().enumerate() {
                if self.completion.proposals.len() == MAX_PROPOSALS {
                    self.completion.is_cut_short = true;
                    return;
                }
                targets.extend(self.propose(node, occurrence, &open, &targets));
            }
        }
    }

    /// The targets that a requirement of a node lacks, and the nodes that are its targets already.
    fn open_and_fulfilled(
        &self,
        node: usize,
        type_id: TypeId,
        requirement: &'a Requirement,
    ) -> (Vec<OpenRequirement<'a>>, Vec<usize>) {
        let topology = self.model.topology;
        let (mut open, mut targets, mut assigned_count) = (Vec::new(), Vec::new(), 0);
        if self.nodes[node].added_for.is_none() {
            if topology.is_requirement_mapped(NodeId(node), &requirement.name) {
                return (open, targets);
            }
            for relationship in topology.relationships_for(NodeId(node), &requirement.name) {
                assigned_count += 1;
                if let Some(target) = relationship.target.node() {
                    targets.push(target.0);
                } else if !relationship.assignment.is_optional {
                    open.extend(topology.target_criteria(relationship).map(|criteria| OpenRequirement {
                        criteria,
                        position: Some(relationship.position),
                        is_for_deployment: describes_a_search(&relationship.assignment)
                            || !requirement.filters.is_empty(),
                    }));
                }
            }
        }
        for _ in (assigned_count..requirement.count.min).take(MAX_PROPOSALS + 1) {
            open.push(OpenRequirement {
                criteria: TargetCriteria::unassigned(Some(type_id), requirement),
                position: None,
                is_for_deployment: !requirement.filters.is_empty(),
            });
        }
        (open, targets)
    }

    /// Adds the proposal for one missing target, and those that follow from it. Returns the target.
    fn propose(
        &mut self,
        node: usize,
        occurrence: usize,
        open: &OpenRequirement,
        other_targets: &[usize],
    ) -> Option<usize> {
        let fitting_nodes = self.fitting_nodes(node, open.criteria, other_targets);
        let fitting_types = self.fitting_types(node, open.criteria);
        let mut options = Vec::from_iter(
            fitting_nodes
                .iter()
                .map(|&index| ProposedTarget::Node(self.nodes[index].name.clone())),
        );
        options.extend(
            fitting_types
                .iter()
                .map(|(_, name)| ProposedTarget::NewNode(name.clone())),
        );
        options.push(ProposedTarget::Nothing);

        let (name, requirement) = (
            self.nodes[node].name.clone(),
            open.criteria.requirement.name.to_string(),
        );
        let is_for_this = |choice: &&TargetChoice| {
            (&choice.node, &choice.requirement, choice.occurrence) == (&name, &requirement, occurrence)
        };
        let chosen = self
            .choices
            .iter()
            .rfind(is_for_this)
            .and_then(|choice| options.iter().position(|option| *option == choice.target));
        let chosen = chosen.unwrap_or(if open.is_for_deployment { options.len() - 1 } else { 0 });

        let new_type = chosen
            .checked_sub(fitting_nodes.len())
            .and_then(|index| fitting_types.get(index));
        let target = match new_type {
            Some((type_id, type_name)) => Some(self.add_node(*type_id, type_name, node)),
            None => fitting_nodes.get(chosen).copied(),
        };
        self.completion.proposals.push(Proposal {
            choice: TargetChoice {
                node: name,
                requirement,
                occurrence,
                target: options[chosen].clone(),
            },
            options,
            target_name: target.map(|target| self.nodes[target].name.clone()),
            position: open.position,
        });

        self.nodes[target?].sources.push(node);
        if new_type.is_some() {
            self.complete_node(target?);
        }
        target
    }

    fn add_node(&mut self, type_id: TypeId, type_name: &str, added_for: usize) -> usize {
        let groups = &self.model.topology.service.groups;
        let is_taken = |name: &str| {
            self.nodes.iter().any(|node| node.name == name) || groups.iter().any(|group| group.name.as_str() == name)
        };
        let name = free_name([snake_case(unqualified(type_name))], is_taken);
        self.nodes.push(PlannedNode {
            name,
            type_id: Some(type_id),
            sources: Vec::new(),
            added_for: Some(added_for),
        });
        self.nodes.len() - 1
    }

    /// The nodes that could be the target without making a cycle.
    fn fitting_nodes(&self, source: usize, criteria: TargetCriteria, other_targets: &[usize]) -> Vec<usize> {
        let mut leading_to_source = HashSet::from([source]);
        let mut pending = vec![source];
        while let Some(node) = pending.pop() {
            pending.extend(
                self.nodes[node]
                    .sources
                    .iter()
                    .filter(|&&other| leading_to_source.insert(other)),
            );
        }
        let fits = |index: &usize| {
            !leading_to_source.contains(index)
                && !other_targets.contains(index)
                && self.nodes[*index]
                    .type_id
                    .is_some_and(|id| self.model.types.matching_capabilities(criteria, id).is_ok())
        };
        (0..self.nodes.len()).filter(fits).take(MAX_OPTIONS).collect()
    }

    /// The types of which a new node could be the target. Those that leave the least to fill in come first, and among them
    /// the most general.
    fn fitting_types(&self, source: usize, criteria: TargetCriteria) -> Vec<(TypeId, String)> {
        let types = self.model.types;
        // A chain that repeated a type would never end.
        let chain = std::iter::successors(Some(source), |&node| self.nodes[node].added_for);
        let types_in_chain = Vec::from_iter(
            chain
                .filter(|&node| self.nodes[node].added_for.is_some())
                .map(|node| self.nodes[node].type_id),
        );

        let mut fitting = Vec::from_iter(self.model.visible_types(TypeKind::Node));
        fitting.retain(|&(id, _)| {
            !types_in_chain.contains(&Some(id)) && types.matching_capabilities(criteria, id).is_ok()
        });
        fitting.sort_by_cached_key(|(id, name)| {
            let is_abstract = name.contains("Abstract") || unqualified(name) == "Root";
            let mandatory = types[*id]
                .requirements
                .values()
                .filter(|requirement| requirement.count.min > 0);
            let is_asked_for = criteria.requirement.node == Some(*id);
            let is_unusual = types.scope.is_non_normative_type(*id);
            (
                is_abstract,
                !is_asked_for,
                is_unusual,
                mandatory.count(),
                types[*id].members.needs_values(),
                types.ancestry(*id).count(),
            )
        });
        fitting.truncate(MAX_OPTIONS);
        fitting
    }
}
