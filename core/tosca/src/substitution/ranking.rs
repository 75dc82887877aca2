//! How well a candidate matches an abstract node, a selectable node or a dangling requirement, and why.

use serde::{Deserialize, Serialize};

use crate::project::{CandidateId, ChoiceKind};
use crate::topology::{NodeId, SemanticModel};

/// How well a candidate matches. The variants are ordered from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum MatchLevel {
    /// The candidate matches.
    Matches,
    /// Whether it matches depends on a value that is not known yet.
    Undecided,
    /// It is of the right type, but something else rules it out, such as a filter.
    Fails,
    /// It is of another type.
    OtherType,
}

/// How well a candidate matches, with the reason.
#[derive(Clone, Debug)]
pub struct MatchResult {
    /// How well it matches.
    pub level: MatchLevel,
    /// A sentence for the user, with no capital and no full stop: "it implements `Database`".
    pub reason: String,
}

impl MatchResult {
    pub(super) fn new(level: MatchLevel, reason: impl Into<String>) -> Self {
        Self {
            level,
            reason: reason.into(),
        }
    }

    /// Combines the results of two tests into the worse of them. If both match, the later reason is kept, since later
    /// tests are more specific.
    pub(super) fn and(self, later: Self) -> Self {
        if later.level > self.level || self.level == MatchLevel::Matches {
            later
        } else {
            self
        }
    }
}

/// A service that may implement an abstract node, or a node that may be selected.
#[derive(Clone, Debug)]
pub struct RankedCandidate<T> {
    /// The file and the node, in the form in which the user's choice is stored.
    pub pick: CandidateId,
    /// How well it matches.
    pub match_result: MatchResult,
    /// The catalog entry of the service, or the id of the node if that is in the same service.
    pub item: T,
}

impl<T> RankedCandidate<T> {
    /// Whether the candidate is not ruled out.
    pub(super) fn may_match(&self) -> bool {
        self.match_result.level <= MatchLevel::Undecided
    }
}

/// The candidates for one abstract node, selectable node or dangling requirement.
#[derive(Debug)]
pub struct RankedCandidates<T> {
    /// The candidates, the best first.
    pub candidates: Vec<RankedCandidate<T>>,
    /// What the user has chosen, whether or not it still matches.
    pub choice: Option<CandidateId>,
}

impl<T> RankedCandidates<T> {
    pub(super) fn new(
        model: SemanticModel,
        node: NodeId,
        need: &ChoiceKind,
        candidates: Vec<RankedCandidate<T>>,
    ) -> Self {
        let mut ranked = Self {
            candidates,
            choice: stored_choice(model, node, need).cloned(),
        };
        ranked.sort();
        ranked
    }

    pub(super) fn sort(&mut self) {
        self.candidates.sort_by_key(|candidate| candidate.match_result.level);
    }

    /// The candidate that the user has chosen, unless it is ruled out.
    pub fn chosen(&self) -> Option<&RankedCandidate<T>> {
        self.candidates
            .iter()
            .find(|candidate| candidate.may_match() && self.is_choice(candidate))
    }

    /// The [chosen](Self::chosen) candidate alone, or else all those that are not ruled out.
    pub fn remaining(&self) -> Vec<&RankedCandidate<T>> {
        match self.chosen() {
            Some(chosen) => vec![chosen],
            None => self
                .candidates
                .iter()
                .filter(|candidate| candidate.may_match())
                .collect(),
        }
    }

    pub(super) fn is_choice(&self, candidate: &RankedCandidate<T>) -> bool {
        self.choice.as_ref() == Some(&candidate.pick)
    }
}

/// What the user has chosen for a node of a service.
pub(super) fn stored_choice<'a>(model: SemanticModel<'a>, node: NodeId, need: &ChoiceKind) -> Option<&'a CandidateId> {
    model
        .catalog
        .project
        .choices()
        .get(&model.entry().path, model.topology.name(node), need)
}
