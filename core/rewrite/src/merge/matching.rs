//! Finds the three versions of each entry of a map, or of each item of a list whose items have names.

use std::collections::VecDeque;

use tela_text::collections::IndexMap;

use super::tree::{Body, Member};

/// One thing, by its positions in the versions that have it.
#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    pub base: Option<usize>,
    pub ours: Option<usize>,
    pub theirs: Option<usize>,
}

/// What a member is known by. Several may have the same name, as the requirements of a node do.
pub(super) struct Identity {
    pub name: String,
    /// The node that a requirement leads to.
    pub target: Option<String>,
    digest: u64,
}

impl Identity {
    pub fn of(member: &Member) -> Self {
        let digest = member.digest();
        let first = member.children().next();
        let file = || {
            ["file", "url", "profile"]
                .into_iter()
                .find_map(|keyname| text_under(member, keyname))
        };
        let name = member
            .key_name()
            .or_else(|| text(member))
            .or_else(file)
            .or_else(|| first?.key_name());
        let target = first
            .and_then(|requirement| text_under(requirement, "node"))
            .map(str::to_owned);
        Self {
            name: name.map_or_else(|| digest.to_string(), str::to_owned),
            target,
            digest,
        }
    }
}

fn text<'a>(member: &'a Member) -> Option<&'a str> {
    if let Body::Scalar(scalar) = &member.body {
        scalar.node.text()
    } else {
        None
    }
}

fn text_under<'a>(member: &'a Member, key: &str) -> Option<&'a str> {
    member
        .children()
        .find(|child| child.key_name() == Some(key))
        .and_then(text)
}

/// All that either side has, in the order of the result. `may_repeat` says whether two additions with one name are two
/// things. With `follows_their_order`, an order that only they changed is taken.
pub(super) fn matches(
    [base, ours, theirs]: &[Vec<Identity>; 3],
    may_repeat: &dyn Fn(&str) -> bool,
    follows_their_order: bool,
) -> Vec<Match> {
    let all = |identities: &[Identity]| Vec::from_iter(0..identities.len());
    let mut rows = Vec::from_iter((0..ours.len()).map(|index| Match {
        ours: Some(index),
        ..Match::default()
    }));
    let mut ours_of_base = vec![None; base.len()];
    for (in_base, in_ours) in pairs((base, all(base)), (ours, all(ours)), &|_| false) {
        (rows[in_ours].base, ours_of_base[in_base]) = (Some(in_base), Some(in_ours));
    }
    let mut their_rows = Vec::from_iter((0..theirs.len()).map(|index| Match {
        theirs: Some(index),
        ..Match::default()
    }));
    for (in_base, in_theirs) in pairs((base, all(base)), (theirs, all(theirs)), &|_| false) {
        (their_rows[in_theirs].base, their_rows[in_theirs].ours) = (Some(in_base), ours_of_base[in_base]);
    }
    let added = |rows: &[Match]| Vec::from_iter((0..rows.len()).filter(|&index| rows[index].base.is_none()));
    for (in_ours, in_theirs) in pairs((ours, added(&rows)), (theirs, added(&their_rows)), may_repeat) {
        their_rows[in_theirs].ours = Some(in_ours);
    }
    for row in &their_rows {
        if let Some(in_ours) = row.ours {
            rows[in_ours].theirs = row.theirs;
        }
    }

    let is_in_all = |row: &&Match| row.base.is_some() && row.ours.is_some() && row.theirs.is_some();
    if follows_their_order && rows.iter().filter(is_in_all).is_sorted_by_key(|row| row.base) {
        let mut in_their_order = their_rows.iter().filter(is_in_all);
        for row in rows.iter_mut().filter(|row| is_in_all(&&**row)) {
            *row = in_their_order.next().copied().unwrap_or(*row);
        }
    }
    interleaved(&rows, &their_rows)
}

/// Puts what only they have after its predecessor in their version, and after what we added there.
fn interleaved(rows: &[Match], their_rows: &[Match]) -> Vec<Match> {
    let mut followers: IndexMap<Option<usize>, Vec<Match>> = IndexMap::default();
    let mut predecessor = None;
    for row in their_rows {
        match row.ours {
            Some(_) => predecessor = row.ours,
            None => followers.entry(predecessor).or_default().push(*row),
        }
    }
    let mut waiting = followers.swap_remove(&None).unwrap_or_default();
    let mut all = Vec::new();
    for row in rows {
        if row.theirs.is_some() {
            all.append(&mut waiting);
        }
        all.push(*row);
        waiting.extend(followers.swap_remove(&row.ours).unwrap_or_default());
    }
    all.append(&mut waiting);
    all
}

/// Pairs some positions of two versions: equal members first, then those with the same target, then namesakes.
fn pairs(
    (left, mut left_open): (&[Identity], Vec<usize>),
    (right, mut right_open): (&[Identity], Vec<usize>),
    may_repeat: &dyn Fn(&str) -> bool,
) -> Vec<(usize, usize)> {
    #[derive(Clone, Copy, PartialEq)]
    enum Round {
        Equal,
        SameTarget,
        SameName,
    }
    fn key(identity: &Identity, round: Round) -> (&str, Option<&str>, Option<u64>) {
        let target = identity.target.as_deref().filter(|_| round == Round::SameTarget);
        (
            &identity.name,
            target,
            (round == Round::Equal).then_some(identity.digest),
        )
    }
    let mut pairs = Vec::new();
    for round in [Round::Equal, Round::SameTarget, Round::SameName] {
        let mut waiting: IndexMap<_, VecDeque<usize>> = IndexMap::default();
        for index in right_open {
            waiting.entry(key(&right[index], round)).or_default().push_back(index);
        }
        left_open.retain(|&index| {
            let identity = &left[index];
            let is_by_name = round == Round::SameName || (round == Round::SameTarget && identity.target.is_none());
            let partners = waiting
                .get_mut(&key(identity, round))
                .filter(|_| !is_by_name || !may_repeat(&identity.name));
            let partner = partners.and_then(VecDeque::pop_front);
            pairs.extend(partner.map(|partner| (index, partner)));
            partner.is_none()
        });
        right_open = waiting.into_values().flatten().collect();
        right_open.sort_unstable();
    }
    pairs
}
