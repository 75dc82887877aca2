//! Finds the three versions of each entry of a map, or of each item of a list whose items have names.
//!
//! 1. The children of each side are paired with those of the base.
//! 2. The children that both sides have added are paired with each other.
//! 3. The matches are put in our order, with their additions after the child that precedes them in their version.
//!
//! So the base `[a]`, ours `[a, b]` and theirs `[c, a, d]` give `[c, a, b, d]`.

use std::collections::VecDeque;

use tela_text::collections::IndexMap;

use crate::merge::tree::Identity;
use crate::merge::versions::ThreeWay;

/// One child, by its positions in the versions that have it.
#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    pub base: Option<usize>,
    pub ours: Option<usize>,
    pub theirs: Option<usize>,
}

impl Match {
    fn is_in_all_versions(&self) -> bool {
        self.base.is_some() && self.ours.is_some() && self.theirs.is_some()
    }
}

/// Whose order the children have that all versions share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ChildOrder {
    /// For a map, whose order is only formatting.
    Ours,
    /// For a list.
    TheirsIfOursIsUnchanged,
}

/// A match for each child that either side has, in the order of the result.
///
/// `may_repeat` says for a name whether two different additions with that name are two children, and not one.
pub(super) fn match_by_identity(
    identities: &ThreeWay<Vec<Identity>>,
    may_repeat: &dyn Fn(&str) -> bool,
    order: ChildOrder,
) -> Vec<Match> {
    let ThreeWay { base, ours, theirs } = identities;
    let mut our_matches: Vec<Match> = (0..ours.len())
        .map(|position| Match {
            ours: Some(position),
            ..Match::default()
        })
        .collect();
    let mut their_matches: Vec<Match> = (0..theirs.len())
        .map(|position| Match {
            theirs: Some(position),
            ..Match::default()
        })
        .collect();

    let mut our_position_of_base = vec![None; base.len()];
    for (in_base, in_ours) in pair_up(Unpaired::all(base), Unpaired::all(ours), &|_| false) {
        our_matches[in_ours].base = Some(in_base);
        our_position_of_base[in_base] = Some(in_ours);
    }
    for (in_base, in_theirs) in pair_up(Unpaired::all(base), Unpaired::all(theirs), &|_| false) {
        their_matches[in_theirs].base = Some(in_base);
        their_matches[in_theirs].ours = our_position_of_base[in_base];
    }

    let our_additions = Unpaired::additions(ours, &our_matches);
    let their_additions = Unpaired::additions(theirs, &their_matches);
    for (in_ours, in_theirs) in pair_up(our_additions, their_additions, may_repeat) {
        their_matches[in_theirs].ours = Some(in_ours);
    }
    for their_match in &their_matches {
        if let Some(in_ours) = their_match.ours {
            our_matches[in_ours].theirs = their_match.theirs;
        }
    }

    if order == ChildOrder::TheirsIfOursIsUnchanged {
        adopt_their_order(&mut our_matches, &their_matches);
    }
    insert_their_children(&our_matches, &their_matches)
}

/// Puts the children that all versions have in their order, if we have kept the order of the base.
fn adopt_their_order(our_matches: &mut [Match], their_matches: &[Match]) {
    let in_our_order = our_matches.iter().filter(|positions| positions.is_in_all_versions());
    if !in_our_order.is_sorted_by_key(|positions| positions.base) {
        return;
    }
    let places = our_matches
        .iter_mut()
        .filter(|positions| positions.is_in_all_versions());
    let in_their_order = their_matches.iter().filter(|positions| positions.is_in_all_versions());
    for (place, their_match) in places.zip(in_their_order) {
        *place = *their_match;
    }
}

/// Adds the children that only they have. Each goes after the child that precedes it in their version, and after what
/// only we have there.
fn insert_their_children(our_matches: &[Match], their_matches: &[Match]) -> Vec<Match> {
    // The key is our position of the preceding child, or `None` at the start.
    let mut by_predecessor: IndexMap<Option<usize>, Vec<Match>> = IndexMap::default();
    let mut predecessor = None;
    for their_match in their_matches {
        if their_match.ours.is_some() {
            predecessor = their_match.ours;
        } else {
            by_predecessor.entry(predecessor).or_default().push(*their_match);
        }
    }

    let mut ordered = Vec::new();
    let mut pending = by_predecessor.swap_remove(&None).unwrap_or_default();
    for our_match in our_matches {
        if our_match.theirs.is_some() {
            ordered.append(&mut pending);
        }
        ordered.push(*our_match);
        pending.extend(by_predecessor.swap_remove(&our_match.ours).unwrap_or_default());
    }
    ordered.append(&mut pending);
    ordered
}

/// The children of one version that are still to be paired.
struct Unpaired<'a> {
    /// All the children of the version.
    identities: &'a [Identity],
    positions: Vec<usize>,
}

impl<'a> Unpaired<'a> {
    fn all(identities: &'a [Identity]) -> Self {
        Self {
            identities,
            positions: (0..identities.len()).collect(),
        }
    }

    /// The children of a side that the base lacks. `matches` has one item for each child.
    fn additions(identities: &'a [Identity], matches: &[Match]) -> Self {
        let positions = (0..matches.len()).filter(|&position| matches[position].base.is_none());
        Self {
            identities,
            positions: positions.collect(),
        }
    }
}

/// What two children must have in common, besides their name, to be paired in one round.
#[derive(Clone, Copy, PartialEq)]
enum Criterion {
    SameValue,
    SameTarget,
    NameOnly,
}

impl Criterion {
    /// What is equal for two children that meet the criterion.
    fn key(self, identity: &Identity) -> (&str, Option<&str>, Option<u64>) {
        match self {
            Self::SameValue => (&identity.name, None, Some(identity.value_hash)),
            Self::SameTarget => (&identity.name, identity.target.as_deref(), None),
            Self::NameOnly => (&identity.name, None, None),
        }
    }
}

/// Pairs the positions of two versions: first equal children, then those with the same target, and then those that only
/// have the same name. A name that `may_repeat` is not enough on its own.
fn pair_up(mut left: Unpaired, mut right: Unpaired, may_repeat: &dyn Fn(&str) -> bool) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for criterion in [Criterion::SameValue, Criterion::SameTarget, Criterion::NameOnly] {
        let mut candidates: IndexMap<_, VecDeque<usize>> = IndexMap::default();
        for position in right.positions {
            candidates
                .entry(criterion.key(&right.identities[position]))
                .or_default()
                .push_back(position);
        }

        let mut still_unpaired = Vec::new();
        for position in left.positions {
            let key @ (name, target, value_hash) = criterion.key(&left.identities[position]);
            let is_by_name_only = target.is_none() && value_hash.is_none();
            if let Some(partners) = candidates.get_mut(&key)
                && !(is_by_name_only && may_repeat(name))
                && let Some(partner) = partners.pop_front()
            {
                pairs.push((position, partner));
            } else {
                still_unpaired.push(position);
            }
        }

        left.positions = still_unpaired;
        right.positions = candidates.into_values().flatten().collect();
        right.positions.sort_unstable();
    }
    pairs
}
