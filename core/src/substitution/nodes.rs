//! The nodes of a project that could be selected for a node, or be the target of a dangling requirement.

use super::filter_evaluator::FilterEvaluator;
use super::{FilterSubject, Fit, MatchResult, RankedCandidate, RankedCandidates};
use crate::model::NodeFilter;
use crate::project::{Need, Pick, TypeId};
use crate::topology::{Facts, NodeId, Owner, Target};
use crate::types::{Demand, Requirement, Wanted};

/// Each other service has to be resolved, so only this many are searched.
const MOST_SERVICES: usize = 50;

/// A node of the same service, or with None of another.
type Local = Option<NodeId>;

/// Weighs the nodes of the type of a selectable node.
pub(crate) fn selections(facts: Facts, node: NodeId) -> RankedCandidates<Local> {
    let typed = &facts.topology[node];
    ranked(facts, node, &Need::Selection, |there, candidate| {
        let wanted = typed.type_id.filter(|&id| {
            there.topology[candidate]
                .type_id
                .is_some_and(|actual| there.is_a(actual, facts, id))
        })?;
        let filter_evaluator = FilterEvaluator {
            home: (facts, Owner::Service),
            candidate: (there, candidate),
            filter_subject: FilterSubject::Node,
        };
        let by_type = MatchResult::new(Fit::Matches, format!("it is of type `{}`", facts.types.name(wanted)));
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
pub(crate) fn targets(facts: Facts, node: NodeId, requirement: &Requirement) -> RankedCandidates<Local> {
    let open = facts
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
        facts,
        node,
        &Need::Target(requirement.name.to_string()),
        |there, candidate| {
            let carry = |id: TypeId| there.types.scope.counterpart(&facts.types.scope, id);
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
                source: facts.topology[node].type_id.and_then(carry),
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
                home: (facts, owner),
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
    facts: Facts,
    node: NodeId,
    need: &Need,
    judge: impl Fn(Facts, NodeId) -> Option<MatchResult>,
) -> RankedCandidates<Local> {
    let others = facts
        .catalog
        .services()
        .filter(|listed| listed.file.id != facts.entry().id)
        .take(MOST_SERVICES);
    let dependents = facts.topology.dependents(node);
    let mut candidates = Vec::new();
    for there in [facts]
        .into_iter()
        .chain(others.map(|listed| listed.facts(facts.catalog)))
    {
        for candidate in there
            .topology
            .node_ids()
            .filter(|&id| !there.topology[id].template.is_selected())
        {
            let local = Some(candidate).filter(|_| there.entry().id == facts.entry().id);
            let Some(mut match_result) = judge(there, candidate).filter(|_| local != Some(node)) else {
                continue;
            };
            if local.is_some_and(|id| dependents[id.0]) {
                match_result = MatchResult::new(Fit::Fails, format!("it depends on `{}`", facts.topology.name(node)));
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
    RankedCandidates::new(facts, node, need, candidates)
}
