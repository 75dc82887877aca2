//! Gives one entry of our version of a file the text that their version has, and leaves all else as it is.
//!
//! This is done as a merge, so that the entry gets our indentation. The base and our side are both our version. The
//! other side is our version too, except for that one entry.

use tela_text::Source;
use tela_text::collections::IndexMap;

use super::anchors;
use super::lines::{with_final_line_feed, with_line_feeds};
use super::names::NameChanges;
use super::structural::merge_trees;
use super::tree::{self, Collection, Content, Element, ElementOrConflict, Identity};
use super::versions::{Side, Sides};

/// Picks an entry of a map by its key, or an item of a list by its name, as a policy or a requirement has one.
#[derive(Clone, Copy)]
pub(super) struct ChildSelector<'a> {
    pub name: &'a str,
    /// For a requirement, the node that it must lead to.
    pub target: Option<&'a str>,
    /// Whether their requirement replaces our requirement of that name, even if ours leads to another node.
    pub replaces_any_target: bool,
}

impl<'a> ChildSelector<'a> {
    pub fn named(name: &'a str) -> Self {
        Self {
            name,
            target: None,
            replaces_any_target: false,
        }
    }

    fn matches(self, identity: &Identity) -> bool {
        identity.name == self.name
            && self
                .target
                .is_none_or(|target| identity.target.as_deref() == Some(target))
    }

    /// The position of the selected child in each version. If several children match, those that are equal in both
    /// versions are skipped.
    fn find(self, children: Sides<&[Element]>) -> Sides<Option<usize>> {
        let identities: Sides<Vec<Identity>> = children.map(|elements| elements.iter().map(Identity::of).collect());
        let Sides { mut ours, mut theirs } = identities.as_ref().map(|identities| {
            let positions = (0..identities.len()).filter(|&position| self.matches(&identities[position]));
            positions.collect::<Vec<usize>>()
        });

        if ours.len() > 1 || theirs.len() > 1 {
            ours.retain(|&in_ours| {
                let our_hash = children.ours[in_ours].hash_with_anchor();
                let equal = theirs
                    .iter()
                    .position(|&in_theirs| children.theirs[in_theirs].hash_with_anchor() == our_hash);
                if let Some(index) = equal {
                    theirs.remove(index);
                }
                equal.is_none()
            });
        }

        let mut positions = Sides {
            ours: ours.first().copied(),
            theirs: theirs.first().copied(),
        };
        if self.replaces_any_target && positions.ours.is_none() && positions.theirs.is_some() {
            positions.ours = identities.ours.iter().position(|identity| identity.name == self.name);
        }
        positions
    }
}

/// Returns `ours` with their version of the entry that `selectors` lead to from the root. If their version lacks the
/// entry, it is removed. Returns `None` if either text cannot be read, or if the result could not be.
pub(super) fn copy_entry(ours: &Source, theirs: &Source, selectors: &[ChildSelector]) -> Option<Source> {
    let texts = Sides { ours, theirs }.map(|source| with_final_line_feed(&with_line_feeds(source)));
    let our_text = texts.ours;

    // An alias can be copied only if our version has the same anchor.
    let trees = Sides {
        ours: tree::read(&our_text)?,
        theirs: tree::read(&texts.theirs)?,
    };
    let shared_anchors = anchors::shared(trees.as_ref());
    let their_text = anchors::expand_aliases(&texts.theirs, |name| !shared_anchors.contains(name));

    // If an anchor is lost with our version of the entry, the aliases of that anchor have to be expanded too.
    let new_text = copy_entry_between_texts(&our_text, &their_text, selectors).or_else(|| {
        let [ours, theirs] = [&our_text, &their_text].map(|text| anchors::expand_aliases(text, |_| true));
        copy_entry_between_texts(&ours, &theirs, selectors)
    })?;
    Some(if new_text == our_text {
        ours.clone()
    } else {
        ours.with_typed_text(&new_text)
    })
}

fn copy_entry_between_texts(our_text: &str, their_text: &str, selectors: &[ChildSelector]) -> Option<String> {
    let ours = tree::read(our_text)?;
    let theirs = tree::read(their_text)?;
    let wanted = with_their_entry(Some(&ours), Some(&theirs), selectors)?;

    let sides = Sides {
        ours: &ours,
        theirs: &wanted,
    };
    let merged = merge_trees(Some(&ours), sides, &NameChanges::default(), &|_, _| false)?;
    tree::print_verified(&merged.resolve_conflicts(Side::Theirs))
}

/// Our version of an element, with their version of the descendant that `selectors` lead to. Returns `None` if nothing
/// is left of the element.
fn with_their_entry<'t>(
    ours: Option<&Element<'t>>,
    theirs: Option<&Element<'t>>,
    selectors: &[ChildSelector],
) -> Option<Element<'t>> {
    let Some((selector, deeper_selectors)) = selectors.split_first() else {
        let mut entry = theirs?.clone();
        if let Some(ours) = ours {
            fill_in_our_comments(&mut entry, ours);
        }
        return Some(entry);
    };

    let mut our_children = cloned_children(ours);
    let their_children = cloned_children(theirs);
    let positions = selector.find(Sides {
        ours: &our_children,
        theirs: &their_children,
    });
    let replaced_range = match (positions.ours, positions.theirs) {
        (None, None) => return ours.cloned(),
        (Some(position), _) => position..position + 1,
        (None, Some(their_position)) => {
            let position = insertion_position(&our_children, &their_children[..their_position]);
            position..position
        }
    };
    let our_child = positions.ours.map(|position| &our_children[position]);
    let their_child = positions.theirs.map(|position| &their_children[position]);
    let new_child = with_their_entry(our_child, their_child, deeper_selectors);
    our_children.splice(replaced_range, new_child);

    let mut element = ours.or(theirs)?.without_children();
    let is_needless_if_empty = ours.is_none() || (element.grammar.is_container() && !element.grammar.is_mandatory());
    if our_children.is_empty() && is_needless_if_empty {
        return None;
    }
    // An empty collection of ours has no layout worth keeping.
    let example = ours.filter(|ours| !ours.is_empty()).or(theirs)?.collection()?;
    element.content = Content::Collection(Collection {
        is_list: example.is_list,
        layout: example.layout,
        is_short_notation: false,
        contents: our_children.into_iter().map(Into::into).collect(),
    });
    Some(element)
}

fn cloned_children<'t>(element: Option<&Element<'t>>) -> Vec<Element<'t>> {
    element.into_iter().flat_map(Element::children).cloned().collect()
}

/// Where to insert a child among ours: after the nearest of its predecessors in their version that we have too.
fn insertion_position(our_children: &[Element], their_preceding: &[Element]) -> usize {
    let our_positions: IndexMap<String, usize> = our_children
        .iter()
        .map(|child| Identity::of(child).name)
        .zip(0..)
        .collect();
    let predecessor = their_preceding
        .iter()
        .rev()
        .find_map(|child| our_positions.get(&Identity::of(child).name));
    predecessor.map_or(0, |position| position + 1)
}

/// Copies our comments to their version of an element, at any depth, wherever theirs has none.
fn fill_in_our_comments<'t>(theirs: &mut Element<'t>, ours: &Element<'t>) {
    if theirs.lines_above.iter().all(|line| line.is_blank()) {
        theirs.lines_above.clone_from(&ours.lines_above);
    }
    if theirs.lines_below.is_empty() {
        theirs.lines_below.clone_from(&ours.lines_below);
    }
    if theirs.first_line_comment.trim().is_empty() {
        theirs.first_line_comment = ours.first_line_comment;
    }

    let Content::Collection(collection) = &mut theirs.content else {
        return;
    };
    let our_children: IndexMap<String, &Element> =
        ours.children().map(|child| (Identity::of(child).name, child)).collect();
    for their_child in collection.contents.iter_mut().flat_map(ElementOrConflict::elements_mut) {
        if let Some(our_child) = our_children.get(&Identity::of(their_child).name) {
            fill_in_our_comments(their_child, our_child);
        }
    }
}
