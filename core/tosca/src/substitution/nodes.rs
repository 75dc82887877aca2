//! The nodes of a project that could be selected for a node, or be the target of a dangling requirement.

use super::filter_evaluator::FilterEvaluator;
use super::{FilterSubject, Fit, MatchResult, RankedCandidate, RankedCandidates};
use crate::ast::NodeFilter;
use crate::project::{Need, Pick, TypeId};
use crate::topology::{NodeId, Owner, SemanticModel, Target};
use crate::types::{Demand, Requirement, Wanted};

/// Each other service has to be resolved, so only this many are searched.
const MOST_SERVICES: usize = 50;

/// A node of the same service, or with None of another.
type Local = Option<NodeId>;

/// Weighs the nodes of the type of a selectable node.
pub fn selections(model: SemanticModel, node: NodeId) -> RankedCandidates<Local> {
    let typed = &model.topology[node];
    ranked(model, node, &Need::Selection, |there, candidate| {
        let wanted = typed.type_id.filter(|&id| {
            there.topology[candidate]
                .type_id
                .is_some_and(|actual| there.is_a(actual, model, id))
        })?;
        let filter_evaluator = FilterEvaluator {
            home: (model, Owner::Service),
            candidate: (there, candidate),
            filter_subject: FilterSubject::Node,
        };
        let by_type = MatchResult::new(Fit::Matches, format!("it is of type `{}`", model.types.name(wanted)));
        Some(
            typed
                .template
                .node_filter
                .iter()
                .fold(by_type, |so_far, filter| filter_evaluator.filter(so_far, filter)),
        )
    })
}

/// Weighs the nodes whose type can fulfil a requirement, against its first assignment that has no target.
pub fn targets(model: SemanticModel, node: NodeId, requirement: &Requirement) -> RankedCandidates<Local> {
    let open = model
        .topology
        .assignments(node, &requirement.name)
        .find(|relationship| relationship.target.node().is_none());
    let defined = requirement.filters.iter().map(|node| NodeFilter {
        node: node.clone(),
        properties: Vec::new(),
        capabilities: Vec::new(),
    });
    let filters: Vec<NodeFilter> = defined
        .chain(open.and_then(|open| open.assignment.node_filter.clone()))
        .collect();
    ranked(
        model,
        node,
        &Need::Target(requirement.name.to_string()),
        |there, candidate| {
            let carry = |id: TypeId| there.types.scope.counterpart(&model.types.scope, id);
            let carry_wanted = |wanted: &Wanted| match wanted {
                Wanted::OfType(id) => carry(*id).map(Wanted::OfType),
                other => Some(other.clone()),
            };
            let node_type = match open.map(|open| open.target) {
                Some(Target::OfType(id)) => Some(id),
                _ => requirement.node,
            };
            let carried = Requirement {
                capability: carry_wanted(&requirement.capability)?,
                node: node_type.map(|id| carry(id).ok_or(())).transpose().ok()?,
                ..requirement.clone()
            };
            let demand = Demand {
                source: model.topology[node].type_id.and_then(carry),
                requirement: &carried,
                relationship: open
                    .map_or(&requirement.relationship, |open| &open.members)
                    .of
                    .and_then(carry),
                capability: &carry_wanted(open.map_or(&Wanted::Any, |open| &open.capability))?,
            };
            let fitting = there.types.fit(demand, there.topology[candidate].type_id?).ok()?;
            let capability = fitting.first().map(|capability| capability.name.as_str());
            let owner = open.map_or(Owner::Service, |open| Owner::Relationship(open.id));
            let filter_evaluator = FilterEvaluator {
                home: (model, owner),
                candidate: (there, candidate),
                filter_subject: FilterSubject::Relationship(capability),
            };
            let reason = capability.map_or("its type fits".to_owned(), |name| {
                format!("its capability `{name}` fits")
            });
            Some(
                filters
                    .iter()
                    .fold(MatchResult::new(Fit::Matches, reason), |so_far, filter| {
                        filter_evaluator.filter(so_far, filter)
                    }),
            )
        },
    )
}

/// `judge` gives None for a node of another type. The nodes of implementations are left out, since they exist only
/// as parts of other nodes.
fn ranked(
    model: SemanticModel,
    node: NodeId,
    need: &Need,
    judge: impl Fn(SemanticModel, NodeId) -> Option<MatchResult>,
) -> RankedCandidates<Local> {
    let others = model
        .catalog
        .services()
        .filter(|listed| listed.file.id != model.entry().id)
        .take(MOST_SERVICES);
    let dependents = model.topology.dependents(node);
    let mut candidates = Vec::new();
    for there in [model]
        .into_iter()
        .chain(others.map(|listed| listed.model(model.catalog)))
    {
        for candidate in there
            .topology
            .node_ids()
            .filter(|&id| !there.topology[id].template.is_selected())
        {
            let local = Some(candidate).filter(|_| there.entry().id == model.entry().id);
            let Some(mut match_result) = judge(there, candidate).filter(|_| local != Some(node)) else {
                continue;
            };
            if local.is_some_and(|id| dependents[id.0]) {
                match_result = MatchResult::new(Fit::Fails, format!("it depends on `{}`", model.topology.name(node)));
            }
            let pick = Pick {
                file: there.entry().path.clone(),
                node: Some(there.topology.name(candidate).to_string()),
            };
            candidates.push(RankedCandidate {
                pick,
                match_result,
                subject: local,
            });
        }
    }
    RankedCandidates::new(model, node, need, candidates)
}
