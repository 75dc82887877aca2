//! Finds what can fill the places that a service leaves open: implementations for abstract nodes, and nodes for
//! selectable ones and for dangling requirements.

mod conditions;
mod endless;
mod filter_evaluator;
mod implementations;
mod nodes;
mod tree;
mod wiring;
mod workflows;

pub use conditions::{Condition, FilterSubject, conditions, trigger_conditions};
pub use endless::{MOST_DEPTH, endless_nodes};
pub(crate) use implementations::implementations_in;
pub use implementations::{arguments, gives_from_the_start, implementations, is_abstract, judge};
pub use nodes::{selections, targets};
use serde::{Deserialize, Serialize};
pub use tree::{InstanceId, NodeInstance, ROOT, Tree};
pub use wiring::{FlatRelationship, RelationshipTarget};

use crate::project::{Need, Pick};
use crate::topology::{Arguments, NodeId, SemanticModel};

/// Whether a candidate can fill a place. The better comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Fit {
    /// It can.
    Matches,
    /// That depends on a value that is not known yet.
    Undecided,
    /// Its type is right, but something else is not.
    Fails,
    /// It is of another type.
    OtherType,
}

/// A fit, and why.
#[derive(Clone, Debug)]
pub struct MatchResult {
    pub fit: Fit,
    /// A sentence without its capital and its full stop.
    pub reason: String,
}

impl MatchResult {
    fn new(fit: Fit, reason: impl Into<String>) -> Self {
        Self {
            fit,
            reason: reason.into(),
        }
    }

    /// The worse of the two. Where both match, the later reason is the more telling.
    fn and(self, other: Self) -> Self {
        if other.fit > self.fit || self.fit == Fit::Matches {
            other
        } else {
            self
        }
    }
}

/// The node that a service is seen as the implementation of.
#[derive(Debug)]
pub struct Caller {
    pub node: String,
    pub arguments: Arguments,
    /// None if the service implements nothing.
    pub match_result: Option<MatchResult>,
}

/// A service that may implement an abstract node, or a node that may be selected, and how well it matches.
#[derive(Clone, Debug)]
pub struct RankedCandidate<T> {
    pub pick: Pick,
    pub match_result: MatchResult,
    pub subject: T,
}

/// The candidates for one abstract node, selectable node or dangling requirement, the best first.
#[derive(Debug)]
pub struct RankedCandidates<T> {
    pub candidates: Vec<RankedCandidate<T>>,
    /// What the user has chosen, whether or not it still fits.
    pub choice: Option<Pick>,
}

impl<T> RankedCandidates<T> {
    fn new(model: SemanticModel, node: NodeId, need: &Need, mut candidates: Vec<RankedCandidate<T>>) -> Self {
        candidates.sort_by_key(|candidate| candidate.match_result.fit);
        let choice = model
            .catalog
            .project
            .choices()
            .get(&model.entry().path, model.topology.name(node), need);
        Self {
            candidates,
            choice: choice.cloned(),
        }
    }

    /// The one that was chosen, unless it is ruled out.
    pub fn chosen(&self) -> Option<&RankedCandidate<T>> {
        self.possible()
            .find(|candidate| Some(&candidate.pick) == self.choice.as_ref())
    }

    /// The one that was chosen, or else all that are not ruled out.
    pub fn remaining(&self) -> Vec<&RankedCandidate<T>> {
        self.chosen()
            .map_or_else(|| self.possible().collect(), |chosen| vec![chosen])
    }

    fn possible(&self) -> impl Iterator<Item = &RankedCandidate<T>> {
        self.candidates
            .iter()
            .filter(|candidate| candidate.match_result.fit <= Fit::Undecided)
    }
}
