//! Keeps each alias with its anchor, where a merge would take that away or bring a second of the same name.

use tela_text::collections::{IndexMap, IndexSet};
use tela_text::{FileId, TextEdit};
use tela_yaml::{Draft, Node, Reach, parse};

use super::matching::Identity;
use super::tree::Member;

#[derive(PartialEq)]
struct Anchor {
    /// The names that lead to it, the innermost first.
    place: Vec<String>,
    digest: u64,
}

/// By name.
fn anchors<'t>(member: &Member<'t>) -> IndexMap<&'t str, Anchor> {
    let mut found = IndexMap::default();
    if let Some(name) = member
        .properties
        .split_whitespace()
        .find_map(|property| property.strip_prefix('&'))
    {
        found.insert(
            name,
            Anchor {
                place: Vec::new(),
                digest: member.digest(),
            },
        );
    }
    for child in member.children() {
        for (name, mut anchor) in anchors(child) {
            anchor.place.push(Identity::of(child).name);
            found.insert(name, anchor);
        }
    }
    found
}

/// The names that both sides have given to new anchors, at different places.
pub(super) fn clashing<'t>(base: Option<&Member<'t>>, [ours, theirs]: [&Member<'t>; 2]) -> IndexSet<&'t str> {
    let (old, mut ours, theirs) = (base.map(anchors).unwrap_or_default(), anchors(ours), anchors(theirs));
    ours.retain(|name, anchor| {
        !old.contains_key(name) && theirs.get(name).is_some_and(|other| other.place != anchor.place)
    });
    ours.into_keys().collect()
}

/// The anchors that two versions both have, at the same place and for the same value.
pub(super) fn shared<'t>([ours, theirs]: [&Member<'t>; 2]) -> IndexSet<&'t str> {
    let (mut ours, theirs) = (anchors(ours), anchors(theirs));
    ours.retain(|name, anchor| theirs.get(name) == Some(anchor));
    ours.into_keys().collect()
}

/// The anchors of the base that a side has removed.
pub(super) fn removed<'t>(base: Option<&Member<'t>>, sides: [&Member<'t>; 2]) -> IndexSet<&'t str> {
    let sides = sides.map(anchors);
    let names = base.map(anchors).unwrap_or_default().into_keys();
    names
        .filter(|name| !sides.iter().all(|side| side.contains_key(name)))
        .collect()
}

/// A text in which some anchors and their aliases have names that neither it nor `other` has.
pub(super) fn renamed(text: &str, names: &IndexSet<&str>, other: &str) -> String {
    let Some(tree) = (!names.is_empty()).then(|| parse(FileId(0), text).ok()).flatten() else {
        return text.to_owned();
    };
    // The span of a node starts after its anchor.
    let anchors = tree.anchored.iter().filter_map(|span| text[..span.start()].rfind('&'));
    let mut splices = Vec::new();
    for sign in anchors.chain(tree.aliases.iter().map(|alias| alias.span().start())) {
        let name = text[sign + 1..]
            .split([' ', '\t', '\n', ',', ']', '}'])
            .next()
            .unwrap_or_default();
        if names.contains(name) {
            let mut free = (2..).map(|number| format!("{name}_{number}"));
            let new = free
                .find(|new| !text.contains(new) && !other.contains(new))
                .unwrap_or_default();
            splices.push(TextEdit::replace(sign + 1..sign + 1 + name.len(), new));
        }
    }
    TextEdit::apply(text, splices)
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
