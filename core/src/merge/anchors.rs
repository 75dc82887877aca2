//! Writes out the aliases that would lose their anchor in a merge, or get another.

use super::tree::Member;
use crate::tables::{IndexMap, IndexSet};
use crate::text::FileId;
use crate::yaml::{Draft, Node, Reach, parse};

/// The digest of the value of each anchor, by its name.
fn anchors<'t>(member: &Member<'t>) -> IndexMap<&'t str, u64> {
    let name = member.properties.split_whitespace().find_map(|property| property.strip_prefix('&'));
    name.map(|name| (name, member.digest())).into_iter().chain(member.children().flat_map(anchors)).collect()
}

/// The anchors that both sides have added, for different values.
pub(super) fn clashing<'t>(base: Option<&Member<'t>>, [ours, theirs]: [&Member<'t>; 2]) -> IndexSet<&'t str> {
    let (old, theirs) = (base.map(anchors).unwrap_or_default(), anchors(theirs));
    let clashes =
        |name: &str, digest: u64| !old.contains_key(name) && theirs.get(name).is_some_and(|&other| other != digest);
    anchors(ours).into_iter().filter(|&(name, digest)| clashes(name, digest)).map(|(name, _)| name).collect()
}

/// The anchors that two versions both have, for the same value.
pub(super) fn shared<'t>([ours, theirs]: [&Member<'t>; 2]) -> IndexSet<&'t str> {
    let theirs = anchors(theirs);
    anchors(ours).into_iter().filter(|(name, digest)| theirs.get(name) == Some(digest)).map(|(name, _)| name).collect()
}

/// The anchors of the base that a side has removed.
pub(super) fn removed<'t>(base: Option<&Member<'t>>, sides: [&Member<'t>; 2]) -> IndexSet<&'t str> {
    let sides = sides.map(anchors);
    let names = base.map(anchors).unwrap_or_default().into_keys();
    names.filter(|name| !sides.iter().all(|side| side.contains_key(name))).collect()
}

/// A text with the data of some anchors in place of their aliases.
pub(super) fn written_out(text: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let (Ok(tree), Ok(mut draft)) = (parse(FileId(0), text), Draft::new(FileId(0), text, Reach::All, &[])) else {
        return text.to_owned();
    };
    let is_chosen = |alias: &Node| is_wanted(text[alias.span().range()].trim_start_matches('*'));
    // A draft that refuses keeps its text.
    _ = draft.write_out(&Vec::from_iter(tree.aliases.into_iter().filter(is_chosen)));
    draft.text().to_owned()
}
