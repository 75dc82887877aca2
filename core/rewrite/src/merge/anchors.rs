//! Keeps each YAML alias (`*name`) valid, where a merge would remove its anchor (`&name`) or add a second of that name.

use tela_text::collections::{IndexMap, IndexSet};
use tela_text::{FileId, TextEdit};
use tela_yaml::{Draft, Node, Reach, parse};

use super::tree::{Element, Identity};
use super::versions::Sides;

/// Where an anchor is, and what it names.
#[derive(PartialEq)]
struct Anchor {
    /// The names of the elements that lead to it, the innermost first.
    location: Vec<String>,
    value_hash: u64,
}

/// The anchors on an element and inside it, by name.
fn anchors_in<'t>(element: &Element<'t>) -> IndexMap<&'t str, Anchor> {
    let mut anchors = IndexMap::default();
    if let Some(name) = element
        .anchor_and_tag
        .split_whitespace()
        .find_map(|word| word.strip_prefix('&'))
    {
        anchors.insert(
            name,
            Anchor {
                location: Vec::new(),
                value_hash: element.value_hash(),
            },
        );
    }
    for child in element.children() {
        for (name, mut anchor) in anchors_in(child) {
            anchor.location.push(Identity::of(child).name);
            anchors.insert(name, anchor);
        }
    }
    anchors
}

/// The names that both sides have given to new anchors, at different locations.
pub(super) fn clashing<'t>(base: Option<&Element<'t>>, sides: Sides<&Element<'t>>) -> IndexSet<&'t str> {
    let in_base = base.map(anchors_in).unwrap_or_default();
    let Sides { mut ours, theirs } = sides.map(anchors_in);
    ours.retain(|name, our_anchor| {
        !in_base.contains_key(name)
            && theirs
                .get(name)
                .is_some_and(|their_anchor| their_anchor.location != our_anchor.location)
    });
    ours.into_keys().collect()
}

/// The names of the anchors that both sides have, at the same location and on the same value.
pub(super) fn shared<'t>(sides: Sides<&Element<'t>>) -> IndexSet<&'t str> {
    let Sides { mut ours, theirs } = sides.map(anchors_in);
    ours.retain(|name, anchor| theirs.get(name) == Some(anchor));
    ours.into_keys().collect()
}

/// The names of the anchors of the base that either side has removed.
pub(super) fn removed<'t>(base: Option<&Element<'t>>, sides: Sides<&Element<'t>>) -> IndexSet<&'t str> {
    let Sides { ours, theirs } = sides.map(anchors_in);
    let names = base.map(anchors_in).unwrap_or_default().into_keys();
    names
        .filter(|name| !ours.contains_key(name) || !theirs.contains_key(name))
        .collect()
}

/// Renames some anchors and their aliases, such as `&db` to `&db_2`. The new names occur in neither of the texts.
pub(super) fn rename(text: &str, names: &IndexSet<&str>, other_text: &str) -> String {
    if names.is_empty() {
        return text.to_owned();
    }
    let Ok(tree) = parse(FileId(0), text) else {
        return text.to_owned();
    };

    // The span of a node starts after its anchor.
    let anchor_offsets = tree.anchored.iter().filter_map(|span| text[..span.start()].rfind('&'));
    let alias_offsets = tree.aliases.iter().map(|alias| alias.span().start());
    let mut edits = Vec::new();
    for sigil_offset in anchor_offsets.chain(alias_offsets) {
        let start = sigil_offset + 1;
        let name = text[start..]
            .split([' ', '\t', '\n', ',', ']', '}'])
            .next()
            .unwrap_or_default();
        if names.contains(name) {
            let mut candidates = (2..).map(|number| format!("{name}_{number}"));
            let new_name = candidates.find(|candidate| !text.contains(candidate) && !other_text.contains(candidate));
            edits.push(TextEdit::replace(
                start..start + name.len(),
                new_name.unwrap_or_default(),
            ));
        }
    }
    TextEdit::apply(text, edits)
}

/// Replaces each alias whose name `should_expand` accepts by the data of its anchor.
pub(super) fn expand_aliases(text: &str, should_expand: impl Fn(&str) -> bool) -> String {
    let (Ok(tree), Ok(mut draft)) = (parse(FileId(0), text), Draft::new(FileId(0), text, Reach::All, &[])) else {
        return text.to_owned();
    };
    let is_chosen = |alias: &Node| should_expand(text[alias.span().range()].trim_start_matches('*'));
    let aliases: Vec<Node> = tree.aliases.into_iter().filter(is_chosen).collect();
    match draft.expand_aliases(&aliases) {
        Ok(_) => draft.text().to_owned(),
        Err(_) => text.to_owned(),
    }
}
