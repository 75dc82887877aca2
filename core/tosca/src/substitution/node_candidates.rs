//! Matches the nodes of a project against a selectable node, or against a dangling requirement.

use std::sync::Arc;

use super::filter_evaluator::FilterEvaluator;
use super::{FilterSubject, MatchLevel, MatchResult, RankedCandidate, RankedCandidates};
use crate::ast::NodeFilter;
use crate::project::{CandidateId, ChoiceKind, TypeId};
use crate::topology::{NodeId, Owner, Relationship, SemanticModel, Target};
use crate::types::{Capability, CapabilitySelector, Requirement, TargetCriteria};

/// How many other services are searched. Each of them has to be loaded.
const MAX_OTHER_SERVICES: usize = 50;

/// Matches the nodes of the project that have the type of a selectable node against its filter. A candidate has its id
/// if it is in the same service.
pub fn rank_selections(model: SemanticModel, node: NodeId) -> RankedCandidates<Option<NodeId>> {
    let selectable = &model.topology[node];
    rank_nodes(model, node, &ChoiceKind::Selection, |candidate_model, candidate| {
        let required_type = selectable.type_id?;
        if !candidate_model.is_a_across_services(candidate_model.topology[candidate].type_id?, model, required_type) {
            return None;
        }
        let evaluator = FilterEvaluator {
            filter_model: model,
            filter_owner: Owner::Service,
            subject: FilterSubject::Node,
            candidate_model,
            candidate,
        };
        let by_type = MatchResult::new(
            MatchLevel::Matches,
            format!("it is of type `{}`", model.types.name(required_type)),
        );
        Some(evaluator.apply(by_type, &selectable.template.node_filter))
    })
}

/// Matches the nodes of the project whose types can fulfil a requirement against its filters. The first assignment of
/// the requirement that has no target applies too. A candidate has its id if it is in the same service.
pub fn rank_targets(model: SemanticModel, node: NodeId, requirement: &Requirement) -> RankedCandidates<Option<NodeId>> {
    let unassigned = DanglingRequirement::new(model, node, requirement);
    let need = ChoiceKind::Target(requirement.name.to_string());
    rank_nodes(model, node, &need, |candidate_model, candidate| {
        unassigned.match_node(candidate_model, candidate)
    })
}

struct DanglingRequirement<'a> {
    model: SemanticModel<'a>,
    source: NodeId,
    requirement: &'a Requirement,
    /// The first assignment of the requirement that has no node template as its target.
    assigned: Option<&'a Relationship>,
    /// The filters of the definition, followed by that of the assignment.
    filters: Vec<NodeFilter>,
}

impl<'a> DanglingRequirement<'a> {
    fn new(model: SemanticModel<'a>, source: NodeId, requirement: &'a Requirement) -> Self {
        let mut relationships = model.topology.relationships_for(source, &requirement.name);
        let assigned = relationships.find(|relationship| relationship.target.node().is_none());

        let defined_filters = requirement.filters.iter().map(|expression| NodeFilter {
            node: expression.clone(),
            properties: Vec::new(),
            capabilities: Vec::new(),
        });
        let assigned_filter = assigned.and_then(|relationship| relationship.assignment.node_filter.clone());
        Self {
            model,
            source,
            requirement,
            assigned,
            filters: defined_filters.chain(assigned_filter).collect(),
        }
    }

    /// Returns `None` if the type of the candidate cannot fulfil the requirement.
    fn match_node(&self, candidate_model: SemanticModel, candidate: NodeId) -> Option<MatchResult> {
        let capabilities = self.matching_capabilities(candidate_model, candidate)?;
        let capability = capabilities.first().map(|capability| capability.name.as_str());
        let reason = match capability {
            Some(name) => format!("its capability `{name}` fits"),
            None => "its type fits".to_owned(),
        };

        let evaluator = FilterEvaluator {
            filter_model: self.model,
            filter_owner: self
                .assigned
                .map_or(Owner::Service, |relationship| Owner::Relationship(relationship.id)),
            subject: FilterSubject::Relationship(capability),
            candidate_model,
            candidate,
        };
        Some(evaluator.apply(MatchResult::new(MatchLevel::Matches, reason), &self.filters))
    }

    /// The candidate may be in another service, where types have other ids, so the requirement is translated first. If
    /// that service does not know a type that the target must have, none of its nodes can match.
    fn matching_capabilities<'c>(
        &self,
        candidate_model: SemanticModel<'c>,
        candidate: NodeId,
    ) -> Option<Vec<&'c Arc<Capability>>> {
        let translate = |id: TypeId| candidate_model.types.scope.counterpart(&self.model.types.scope, id);
        let translate_selector = |selector: &CapabilitySelector| match selector {
            CapabilitySelector::OfType(id) => translate(*id).map(CapabilitySelector::OfType),
            CapabilitySelector::Named(_) | CapabilitySelector::Any => Some(selector.clone()),
        };

        let node_type = match (
            self.assigned.map(|relationship| relationship.target),
            self.requirement.node,
        ) {
            (Some(Target::OfType(id)), _) | (_, Some(id)) => Some(translate(id)?),
            _ => None,
        };
        let requirement = Requirement {
            capability: translate_selector(&self.requirement.capability)?,
            node: node_type,
            ..self.requirement.clone()
        };
        let (relationship, assigned_capability) = match self.assigned {
            Some(assigned) => (&assigned.members, translate_selector(&assigned.capability)?),
            None => (&requirement.relationship, CapabilitySelector::Any),
        };

        let criteria = TargetCriteria {
            source_type: self.model.topology[self.source].type_id.and_then(translate),
            requirement: &requirement,
            relationship_type: relationship.type_id.and_then(translate),
            assigned_capability: &assigned_capability,
        };
        candidate_model
            .types
            .matching_capabilities(criteria, candidate_model.topology[candidate].type_id?)
            .ok()
    }
}

/// Applies `match_node` to the nodes of this service and of the project's other services. It returns `None` for a node
/// of the wrong type, which is then not listed.
///
/// The nodes of implementations are left out, since they exist only as parts of other nodes.
fn rank_nodes(
    model: SemanticModel,
    node: NodeId,
    need: &ChoiceKind,
    match_node: impl Fn(SemanticModel, NodeId) -> Option<MatchResult>,
) -> RankedCandidates<Option<NodeId>> {
    let other_services = model
        .catalog
        .standalone_services()
        .filter(|entry| entry.file.id != model.entry().id)
        .take(MAX_OTHER_SERVICES)
        .map(|entry| entry.model(model.catalog));
    let is_dependent = model.topology.dependents(node);

    let mut candidates = Vec::new();
    for candidate_model in std::iter::once(model).chain(other_services) {
        let is_same_service = candidate_model.entry().id == model.entry().id;
        for candidate in candidate_model.topology.node_ids() {
            if candidate_model.topology[candidate].template.is_selected() || (is_same_service && candidate == node) {
                continue;
            }
            let Some(mut match_result) = match_node(candidate_model, candidate) else {
                continue;
            };
            if is_same_service && is_dependent[candidate.0] {
                match_result = MatchResult::new(
                    MatchLevel::Fails,
                    format!("it depends on `{}`", model.topology.name(node)),
                );
            }

            let pick = CandidateId {
                file: candidate_model.entry().path.clone(),
                node: Some(candidate_model.topology.name(candidate).to_string()),
            };
            candidates.push(RankedCandidate {
                pick,
                match_result,
                item: is_same_service.then_some(candidate),
            });
        }
    }
    RankedCandidates::new(model, node, need, candidates)
}
