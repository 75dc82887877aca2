//! The three-way merge of [trees](super::tree): entry by entry, as deep as both sides have changed something.

use tela_text::collections::IndexSet;

use super::file::IsSingle;
use super::habits::Habits;
use super::matching::{Identity, Match, matches};
use super::names::FileNames;
use super::sequence::{Outcome, chunks};
use super::tree::{Body, Collection, Layout, Member, Slot};
use super::{Side, comments};

struct Merger<'a, 't> {
    habits: Habits,
    names: &'a FileNames,
    is_single: IsSingle<'a>,
    base_comments: IndexSet<&'t str>,
    /// The keys that lead to the collection that is being merged.
    keys: Vec<String>,
}

/// None if the files conflict as a whole.
pub(super) fn merge<'t>(
    base: Option<&Member<'t>>,
    [ours, theirs]: [&Member<'t>; 2],
    names: &FileNames,
    is_single: IsSingle,
) -> Option<Member<'t>> {
    let base_comments = base.iter().flat_map(|base| base.comments()).collect();
    let mut merger = Merger {
        habits: Habits::of(ours),
        names,
        is_single,
        base_comments,
        keys: Vec::new(),
    };
    merger.merge_present(base, ours, theirs, Layout::Block { indent: 0 })
}

impl<'t> Merger<'_, 't> {
    /// What becomes of one member of a collection with the layout `parent`. None if it goes.
    fn merge_member(&mut self, versions: [Option<&Member<'t>>; 3], parent: Layout) -> Option<Slot<'t>> {
        let habits = self.habits;
        let adapted = |member: &Member<'t>| habits.adapted(member, parent);
        let (base, ours, theirs) = match versions {
            [_, None, None] => return None,
            [None, Some(ours), None] => return Some(ours.clone().into()),
            [None, None, Some(theirs)] => return Some(adapted(theirs).into()),
            [base, Some(ours), Some(theirs)] => (base, ours, theirs),
            [Some(base), Some(ours), None] if is_open_container(base) && is_open_container(ours) => {
                (Some(base), ours, &base.emptied())
            }
            [Some(base), None, Some(theirs)] if is_open_container(base) && is_open_container(theirs) => {
                (Some(base), &adapted(base).emptied(), theirs)
            }
            [Some(base), Some(ours), None] => {
                return self
                    .is_needed(base, ours, Side::Ours)
                    .then(|| Slot::Conflict([vec![ours.clone()], vec![]]));
            }
            [Some(base), None, Some(theirs)] => {
                let is_needed = self.is_needed(base, theirs, Side::Theirs);
                return is_needed.then(|| Slot::Conflict([vec![], vec![adapted(theirs)]]));
            }
        };
        let Some(merged) = self.merge_present(base, ours, theirs, parent) else {
            let mut sides = [ours.clone(), adapted(theirs)];
            comments::merge_whole_lines(base, &mut sides[0], theirs);
            (sides[1].above, sides[1].below) = (sides[0].above.clone(), sides[0].below.clone());
            return Some(Slot::Conflict(sides.map(|side| vec![side])));
        };

        // A container that has become empty goes, unless both sides still write it and it has a reason to stay.
        let (is_in_both, has_new_comment) = (versions[1..].iter().all(Option::is_some), self.has_new_comment(&merged));
        if merged.is_empty_container() && has_new_comment && !is_in_both {
            let sides = [versions[1].cloned(), versions[2].map(adapted)];
            return Some(Slot::Conflict(sides.map(Vec::from_iter)));
        }
        let is_wanted_empty =
            is_in_both && (ours.is_empty() || theirs.is_empty() || ours.place.is_mandatory() || has_new_comment);
        let kept = |member: Member<'t>| (is_wanted_empty || !member.is_empty_container()).then_some(member);
        if ours.key_name() == theirs.key_name() && can_show_conflicts(&merged) {
            return kept(merged).map(Slot::from);
        }
        let mut sides = [Side::Ours, Side::Theirs].map(|side| merged.clone().resolved(side));
        if ours.key_name() != theirs.key_name() {
            (sides[1].key, sides[0].written, sides[1].written) = (theirs.key.clone(), None, None);
        }
        Some(Slot::Conflict(sides.map(|side| Vec::from_iter(kept(side)))))
    }

    fn has_new_comment(&self, member: &Member<'t>) -> bool {
        member
            .comments()
            .iter()
            .any(|comment| !self.base_comments.contains(comment))
    }

    /// Whether a side has done something that would be lost if the other side's removal of a member went through.
    fn is_needed(&self, base: &Member, member: &Member<'t>, side: Side) -> bool {
        let named = if member.key.is_some() {
            Some(member)
        } else {
            member.children().next()
        };
        let name = named.and_then(Member::key_name);
        base.full_digest() != member.full_digest()
            || self.has_new_comment(member)
            || name.is_some_and(|name| self.names.is_relied_on(side, &self.keys, name))
    }

    /// Merges a member that both sides have. None if their values conflict as a whole.
    fn merge_present(
        &mut self,
        base: Option<&Member<'t>>,
        ours: &Member<'t>,
        theirs: &Member<'t>,
        parent: Layout,
    ) -> Option<Member<'t>> {
        let (base_digest, our_digest, their_digest) = (base.map(Member::digest), ours.digest(), theirs.digest());
        let they_kept_it = base_digest == Some(their_digest);
        let is_untouched = |base: &Member<'t>| {
            // We may have removed something in it that they refer to from elsewhere.
            let may_lack_something = base_digest != Some(our_digest) && self.names.has_claims_under(&self.keys);
            base.properties == theirs.properties && base.comments() == theirs.comments() && !may_lack_something
        };
        if they_kept_it && base.is_some_and(is_untouched) {
            return Some(ours.clone());
        }

        let mut merged = ours.emptied();
        comments::merge(base, &mut merged, theirs);
        merged.properties = match base.map_or("", |base| base.properties) {
            old if old == ours.properties => theirs.properties,
            old if old == theirs.properties || ours.properties == theirs.properties => ours.properties,
            _ => return None,
        };
        let takes_ours = they_kept_it || our_digest == their_digest;
        let takes_theirs = !takes_ours && base_digest == Some(our_digest);
        if can_merge_parts(base, ours, theirs, takes_ours || takes_theirs) {
            let key = base.unwrap_or(ours).key_name().filter(|_| !ours.place.is_file());
            let depth = self.keys.len();
            self.keys.extend(key.map(str::to_owned));
            merged.body = self.merge_collection(base, ours, theirs, parent);
            self.keys.truncate(depth);
            return Some(merged);
        }

        let (kept, dropped) = match (takes_ours, takes_theirs) {
            (true, _) => (ours.clone(), theirs),
            (_, true) => (self.habits.adapted(theirs, parent), ours),
            _ => return None,
        };
        let mut stranded = Vec::from_iter(dropped.children().flat_map(Member::comments));
        let kept_comments = kept.comments();
        stranded.retain(|comment| !self.base_comments.contains(comment) && !kept_comments.contains(comment));
        comments::put_above(&mut merged, stranded);
        merged.body = kept.body;
        Some(merged)
    }

    fn merge_collection(
        &mut self,
        base: Option<&Member<'t>>,
        ours: &Member<'t>,
        theirs: &Member<'t>,
        parent: Layout,
    ) -> Body<'t> {
        let Some(is_list) = ours
            .collection()
            .or(theirs.collection())
            .map(|collection| collection.is_list)
        else {
            return ours.body.clone();
        };
        let is_short = ours.collection().is_some_and(|collection| collection.is_short);
        // An empty collection, and one in short notation, have no layout to keep.
        let layout = match ours.collection() {
            Some(collection) if theirs.is_empty() || !(is_short || ours.is_empty()) => collection.layout,
            _ => self.habits.layout(theirs, parent),
        };
        let base = base.filter(|base| {
            base.collection()
                .is_some_and(|collection| collection.is_list == is_list)
        });
        let versions = [base, Some(ours), Some(theirs)]
            .map(|version| Vec::from_iter(version.into_iter().flat_map(Member::children)));
        let mut slots = match is_list && !ours.place.is_set() {
            true => self.merge_by_position(&versions, layout),
            false => self.merge_by_name(ours, &versions, layout),
        };
        if let Some(first) = slots.first_mut() {
            comments::space(
                first,
                versions[1]
                    .first()
                    .map_or(0, |first| comments::blank_count(&first.above)),
            );
        }
        Body::Collection(Collection {
            is_list,
            layout,
            is_short,
            slots,
        })
    }

    fn merge_by_name(&mut self, owner: &Member, versions: &[Vec<&Member<'t>>; 3], layout: Layout) -> Vec<Slot<'t>> {
        let mut identities = versions
            .each_ref()
            .map(|members| Vec::from_iter(members.iter().copied().map(Identity::of)));
        for side in [Side::Ours, Side::Theirs] {
            for identity in &mut identities[1 + side as usize] {
                if let Some(old) = self.names.name_in_base(side, &self.keys, &identity.name) {
                    identity.name = old.to_owned();
                }
            }
        }
        let node = self.keys.iter().nth_back(1).map_or("", String::as_str);
        let may_repeat = |name: &str| owner.place.holds_requirement_assignments() && !(self.is_single)(node, name);
        let is_list = versions.iter().flatten().any(|member| member.key.is_none());
        let rows = matches(&identities, &|name| is_list && may_repeat(name), is_list);

        // If both sides add something below a comment of the base, each addition has that comment above it.
        let our_additions = rows.iter().filter(|row| row.base.is_none()).filter_map(|row| row.ours);
        let above_ours = our_additions
            .flat_map(|position| &versions[1][position].above)
            .map(|line| line.text.trim());
        let adopted: IndexSet<&str> = above_ours.filter(|text| self.base_comments.contains(text)).collect();

        let mut slots = Vec::new();
        for Match { base, ours, theirs } in rows {
            let member = |version: usize, position: Option<usize>| position.map(|position| versions[version][position]);
            let members = [member(0, base), member(1, ours), member(2, theirs)];
            let Some(mut slot) = self.merge_member(members, layout) else {
                continue;
            };
            if ours.is_none() && base.is_none() {
                comments::drop_above(&mut slot, &adopted);
            }
            // What was first in its version has no blank line above it, but needs one now if its neighbours have.
            if !slots.is_empty() && ours.or(theirs) == Some(0) {
                let second = versions[1].get(1).or(versions[2].get(1));
                comments::space(
                    &mut slot,
                    second.map_or(0, |second| comments::blank_count(&second.above)),
                );
            }
            slots.push(slot);
        }
        slots
    }

    fn merge_by_position(&mut self, versions: &[Vec<&Member<'t>>; 3], layout: Layout) -> Vec<Slot<'t>> {
        let [base_digests, our_digests, their_digests] = versions
            .each_ref()
            .map(|members| Vec::from_iter(members.iter().map(|member| member.full_digest())));
        let mut slots = Vec::new();
        for chunk in chunks(&base_digests, &our_digests, &their_digests) {
            let (base, ours, theirs) = (
                &versions[0][chunk.base],
                &versions[1][chunk.ours],
                &versions[2][chunk.theirs],
            );
            let are_parallel = ours.len() == theirs.len()
                && (chunk.outcome == Outcome::Same || base.len() == ours.len())
                && (chunk.outcome != Outcome::Conflict || base.len() == 1);
            if are_parallel {
                for (index, (&our_item, &their_item)) in ours.iter().zip(theirs).enumerate() {
                    let base_item = base.get(index).copied().filter(|_| base.len() == ours.len());
                    slots.extend(self.merge_member([base_item, Some(our_item), Some(their_item)], layout));
                }
                continue;
            }
            let our_items = Vec::from_iter(ours.iter().copied().cloned());
            let their_items = Vec::from_iter(theirs.iter().map(|item| self.habits.adapted(item, layout)));
            let has_new_comments = |items: &[Member<'t>]| items.iter().any(|item| self.has_new_comment(item));
            match chunk.outcome {
                Outcome::Ours if !has_new_comments(&their_items) => slots.extend(our_items.into_iter().map(Slot::from)),
                Outcome::Theirs if !has_new_comments(&our_items) => {
                    slots.extend(their_items.into_iter().map(Slot::from));
                }
                _ => slots.push(Slot::Conflict([our_items, their_items])),
            }
        }
        slots
    }
}

/// Whether it is a container whose members can be gone through. One with an anchor is a value that others use.
fn is_open_container(member: &Member) -> bool {
    member.place.is_container() && member.properties.is_empty() && (member.collection().is_some() || member.is_empty())
}

/// `has_one_result` says that at most one side has changed what the member says.
fn can_merge_parts(base: Option<&Member>, ours: &Member, theirs: &Member, has_one_result: bool) -> bool {
    let is_list = |member: &Member| member.collection().map(|collection| collection.is_list);
    let Some(kind) = is_list(ours).or(is_list(theirs)) else {
        return false;
    };
    let is_of_kind = |member: &Member| is_list(member) == Some(kind) || member.is_empty_container();
    let fits_base = match base {
        Some(base) if is_of_kind(base) => true,
        _ => {
            ours.digest() == theirs.digest() || (ours.place.is_shared_when_added() && base.is_none_or(Member::is_empty))
        }
    };
    // Half of each side's call of a function would be a value that neither has meant.
    let has_call = base.into_iter().chain([ours, theirs]).any(Member::is_call);
    is_of_kind(ours) && is_of_kind(theirs) && fits_base && (has_one_result || !has_call)
}

/// Whether the conflicts inside a member can have lines of their own. If not, the whole member is the conflict.
fn can_show_conflicts(member: &Member) -> bool {
    let Some(Collection {
        layout,
        is_short,
        slots,
        ..
    }) = member.collection()
    else {
        return true;
    };
    let is_settled = |slot: &Slot| slot.settled().is_some();
    let can_be_emptied = [Side::Ours, Side::Theirs].into_iter().any(|side| {
        let is_empty = |slot: &Slot| matches!(slot, Slot::Conflict(sides) if sides[side as usize].is_empty());
        !slots.is_empty() && slots.iter().all(is_empty)
    });
    match layout {
        _ if can_be_emptied => false,
        Layout::OneLine { .. } | Layout::Pair => !member.has_conflict(),
        _ if *is_short => slots.iter().all(is_settled),
        Layout::Compact => slots.first().is_none_or(is_settled),
        Layout::Block { .. } | Layout::Lines { .. } => true,
    }
}
