//! Finds what can fill the places that a service leaves open: implementations for abstract nodes, and nodes for
//! selectable ones and for dangling requirements.

mod conditions;
mod endless;
mod implementations;
mod nodes;
mod sieve;
mod tree;

pub(crate) use conditions::{Condition, Stance, conditions, trigger_conditions};
pub(crate) use endless::{MOST_DEPTH, endless_nodes};
pub(crate) use implementations::{
    arguments, gives_from_the_start, implementations, implementations_in, is_abstract, judge,
};
pub(crate) use nodes::{selections, targets};
use serde::{Deserialize, Serialize};
pub(crate) use tree::{InstanceId, ROOT, Spot, Tree};

use crate::project::{Need, Pick};
use crate::topology::{Arguments, Facts, NodeId};

/// Whether a candidate can fill a place. The better comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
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
pub(crate) struct Judgement {
    pub fit: Fit,
    /// A sentence without its capital and its full stop.
    pub reason: String,
}

impl Judgement {
    fn new(fit: Fit, reason: impl Into<String>) -> Self {
        Self { fit, reason: reason.into() }
    }

    /// The worse of the two. Where both match, the later reason is the more telling.
    fn and(self, other: Self) -> Self {
        if other.fit > self.fit || self.fit == Fit::Matches { other } else { self }
    }
}

/// The node that a service is seen as the implementation of.
#[derive(Debug)]
pub(crate) struct Caller {
    pub node: String,
    pub arguments: Arguments,
    /// None if the service implements nothing.
    pub judgement: Option<Judgement>,
}

/// A service or a node that is weighed for a place.
#[derive(Clone, Debug)]
pub(crate) struct Contender<T> {
    pub pick: Pick,
    pub judgement: Judgement,
    pub subject: T,
}

/// All that is weighed for one place, the best first.
#[derive(Debug)]
pub(crate) struct Contest<T> {
    pub contenders: Vec<Contender<T>>,
    /// What the user has chosen, whether or not it still fits.
    pub choice: Option<Pick>,
}

impl<T> Contest<T> {
    fn new(facts: Facts, node: NodeId, need: &Need, mut contenders: Vec<Contender<T>>) -> Self {
        contenders.sort_by_key(|contender| contender.judgement.fit);
        let choice = facts.catalog.project.choices().get(&facts.entry().path, facts.topology.name(node), need);
        Self { contenders, choice: choice.cloned() }
    }

    /// The one that was chosen, unless it is ruled out.
    pub fn chosen(&self) -> Option<&Contender<T>> {
        self.possible().find(|contender| Some(&contender.pick) == self.choice.as_ref())
    }

    /// The one that was chosen, or else all that are not ruled out.
    pub fn remaining(&self) -> Vec<&Contender<T>> {
        self.chosen().map_or_else(|| self.possible().collect(), |chosen| vec![chosen])
    }

    fn possible(&self) -> impl Iterator<Item = &Contender<T>> {
        self.contenders.iter().filter(|contender| contender.judgement.fit <= Fit::Undecided)
    }
}
