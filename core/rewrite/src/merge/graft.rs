//! Gives one entry of a file the text that another version has, and leaves all else as it is.

use tela_text::Source;
use tela_text::collections::IndexMap;

use super::file::{checked_text, read, with_line_feeds};
use super::matching::Identity;
use super::names::FileNames;
use super::tree::{Body, Collection, Member, Slot};
use super::{Side, anchors, lines, merger};

/// Picks an entry of a map, or an item of a list by its name, as a policy or a requirement has one.
#[derive(Clone, Copy)]
pub(super) struct Selector<'a> {
    pub name: &'a str,
    /// Of a requirement, the node that it must lead to.
    pub target: Option<&'a str>,
    /// Whether their requirement takes the place of ours, wherever that leads.
    pub replaces_namesake: bool,
}

impl<'a> Selector<'a> {
    pub fn named(name: &'a str) -> Self {
        Self {
            name,
            target: None,
            replaces_namesake: false,
        }
    }

    /// The position in each version of the first member that fits, and has no equal in the other version.
    fn find(self, versions: [&[Member]; 2]) -> [Option<usize>; 2] {
        let identities = versions.map(|members| Vec::from_iter(members.iter().map(Identity::of)));
        let [mut ours, mut theirs] = identities.each_ref().map(|identities| {
            let fits = |identity: &Identity| {
                identity.name == self.name
                    && self
                        .target
                        .is_none_or(|target| identity.target.as_deref() == Some(target))
            };
            Vec::from_iter((0..identities.len()).filter(|&index| fits(&identities[index])))
        });
        let are_equal =
            |ours: usize, theirs: usize| versions[0][ours].full_digest() == versions[1][theirs].full_digest();
        if ours.len() > 1 || theirs.len() > 1 {
            ours.retain(|&our| {
                let equal = theirs.iter().position(|&their| are_equal(our, their));
                equal.map(|position| theirs.remove(position)).is_none()
            });
        }
        let replaces = self.replaces_namesake && !theirs.is_empty();
        let namesake = identities[0]
            .iter()
            .position(|identity| replaces && identity.name == self.name);
        [ours.first().copied().or(namesake), theirs.first().copied()]
    }
}

/// `keys` lead to the entry from the top of the file. If their version lacks the entry, ours loses it. None if either
/// text cannot be read, or the result could not be.
pub(super) fn graft(ours: &Source, theirs: &Source, keys: &[Selector]) -> Option<Source> {
    let [our_text, their_text] = [ours, theirs].map(|source| lines::with_last_break(&with_line_feeds(source)));
    let shared = anchors::shared([&read(&our_text)?, &read(&their_text)?]);
    let their_text = anchors::written_out(&their_text, |name| !shared.contains(name));
    // If the entry has an anchor that is lost with it, the aliases of that have to be written out.
    let text = graft_text(&our_text, &their_text, keys).or_else(|| {
        let [ours, theirs] = [&our_text, &their_text].map(|text| anchors::written_out(text, |_| true));
        graft_text(&ours, &theirs, keys)
    })?;
    Some(if text == our_text {
        ours.clone()
    } else {
        ours.retyped(&text)
    })
}

/// It is a merge whose base is our version, and whose other side has changed that one entry.
fn graft_text(ours: &str, theirs: &str, keys: &[Selector]) -> Option<String> {
    let (ours, theirs) = (read(ours)?, read(theirs)?);
    let wanted = with_entry(Some(&ours), Some(&theirs), keys)?;
    let merged = merger::merge(Some(&ours), [&ours, &wanted], &FileNames::default(), &|_, _| false)?;
    checked_text(&merged.resolved(Side::Theirs))
}

/// Our member, with their version of what the keys lead to. None if nothing is left of it.
fn with_entry<'t>(ours: Option<&Member<'t>>, theirs: Option<&Member<'t>>, keys: &[Selector]) -> Option<Member<'t>> {
    let Some((selector, deeper)) = keys.split_first() else {
        return theirs.map(|theirs| with_our_comments(theirs.clone(), ours));
    };
    let children =
        |member: Option<&'_ Member<'t>>| Vec::from_iter(member.into_iter().flat_map(Member::children).cloned());
    let (mut our_children, their_children) = (children(ours), children(theirs));
    let [in_ours, in_theirs] = selector.find([&our_children, &their_children]);
    let (our_child, their_child) = (
        in_ours.map(|at| &our_children[at]),
        in_theirs.map(|at| &their_children[at]),
    );
    if our_child.or(their_child).is_none() {
        return ours.cloned();
    }

    let new = with_entry(our_child, their_child, deeper);
    let range = in_ours.map_or_else(
        || {
            let position = after_predecessor(&our_children, &their_children[..in_theirs.unwrap_or_default()]);
            position..position
        },
        |position| position..position + 1,
    );
    our_children.splice(range, new);

    let mut member = ours.or(theirs)?.emptied();
    if our_children.is_empty() && (ours.is_none() || (member.place.is_container() && !member.place.is_mandatory())) {
        return None;
    }
    let model = ours
        .filter(|ours| !ours.is_empty())
        .or(theirs)
        .and_then(Member::collection)?;
    let slots = our_children.into_iter().map(Slot::from).collect();
    member.body = Body::Collection(Collection {
        slots,
        is_list: model.is_list,
        layout: model.layout,
        is_short: false,
    });
    Some(member)
}

/// The position in our version that follows the last of some members of theirs.
fn after_predecessor(ours: &[Member], earlier: &[Member]) -> usize {
    let positions: IndexMap<String, usize> = ours.iter().map(|member| Identity::of(member).name).zip(0..).collect();
    earlier
        .iter()
        .rev()
        .find_map(|member| positions.get(&Identity::of(member).name))
        .map_or(0, |position| position + 1)
}

/// Where their member has no comment, ours stays.
fn with_our_comments<'t>(mut theirs: Member<'t>, ours: Option<&Member<'t>>) -> Member<'t> {
    let Some(ours) = ours else { return theirs };
    if theirs.above.iter().all(|line| line.is_blank()) {
        theirs.above.clone_from(&ours.above);
    }
    if theirs.below.is_empty() {
        theirs.below.clone_from(&ours.below);
    }
    if theirs.first_comment.trim().is_empty() {
        theirs.first_comment = ours.first_comment;
    }
    if let Body::Collection(collection) = &mut theirs.body {
        let namesakes: IndexMap<_, _> = ours.children().map(|child| (Identity::of(child).name, child)).collect();
        for child in collection.slots.iter_mut().flat_map(Slot::members_mut) {
            *child = with_our_comments(child.clone(), namesakes.get(&Identity::of(child).name).copied());
        }
    }
    theirs
}
