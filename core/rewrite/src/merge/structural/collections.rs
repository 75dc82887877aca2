//! Merges the children of a map or a list.
//!
//! The entries of a map are matched by name, and so are the items of a list such as `requirements` or `members`. The
//! items of any other list, such as the activities of a step, are matched by their positions.

use tela_text::collections::IndexSet;

use super::matching::{self, ChildOrder, Match};
use super::{Merger, comments};
use crate::merge::diff3::{self, ChangedBy};
use crate::merge::tree::{Collection, Content, Element, ElementOrConflict, Identity, Layout};
use crate::merge::versions::{Side, Sides, ThreeWay};

/// The children that each version of a collection has.
type Children<'a, 't> = ThreeWay<Vec<&'a Element<'t>>>;

impl<'t> Merger<'_, 't> {
    /// Merges the values of an element, which are all maps or all lists.
    pub(super) fn merge_collection(
        &mut self,
        base: Option<&Element<'t>>,
        sides: Sides<&Element<'t>>,
        parent_layout: Layout,
    ) -> Content<'t> {
        let Sides { ours, theirs } = sides;
        let Some(is_list) = ours
            .collection()
            .or(theirs.collection())
            .map(|collection| collection.is_list)
        else {
            return ours.content.clone();
        };
        let is_short_notation = ours.collection().is_some_and(|collection| collection.is_short_notation);
        // An empty collection, and one in short notation, have no layout worth keeping.
        let has_own_layout = !is_short_notation && !ours.is_empty();
        let layout = match ours.collection() {
            Some(collection) if has_own_layout || theirs.is_empty() => collection.layout,
            _ => self.our_style.layout_for(theirs, parent_layout),
        };

        let base = base.filter(|base| {
            base.collection()
                .is_some_and(|collection| collection.is_list == is_list)
        });
        let children: Children = ThreeWay {
            base: base.into_iter().flat_map(Element::children).collect(),
            ours: ours.children().collect(),
            theirs: theirs.children().collect(),
        };
        let mut contents = if is_list && !ours.grammar.has_named_items() {
            self.merge_by_position(&children, layout)
        } else {
            self.merge_by_name(ours, &children, layout)
        };

        // Whichever child is now the first has the spacing of our first.
        if let Some(first) = contents.first_mut() {
            comments::copy_spacing(children.ours.first().copied(), first);
        }
        Content::Collection(Collection {
            is_list,
            layout,
            is_short_notation,
            contents,
        })
    }

    /// Merges the children of `owner`, which are matched by their names.
    fn merge_by_name(
        &mut self,
        owner: &Element,
        children: &Children<'_, 't>,
        layout: Layout,
    ) -> Vec<ElementOrConflict<'t>> {
        let matches = self.match_children(owner, children);
        let comments_above_our_additions = self.base_comments_above_our_additions(&matches, &children.ours);

        let mut contents = Vec::new();
        for Match { base, ours, theirs } in matches {
            let versions = ThreeWay {
                base: base.map(|position| children.base[position]),
                ours: ours.map(|position| children.ours[position]),
                theirs: theirs.map(|position| children.theirs[position]),
            };
            let Some(mut merged) = self.merge_element(versions, layout) else {
                continue;
            };

            // If both sides add something below a comment of the base, each addition has that comment. Keep only one.
            let is_their_addition = base.is_none() && ours.is_none();
            if is_their_addition {
                comments::remove_above(&mut merged, &comments_above_our_additions);
            }
            // A child that was the first has no blank line above it, but needs one now if later children have them.
            let was_first = ours.or(theirs) == Some(0);
            if was_first && !contents.is_empty() {
                let second = children.ours.get(1).or(children.theirs.get(1));
                comments::copy_spacing(second.copied(), &mut merged);
            }
            contents.push(merged);
        }
        contents
    }

    /// Finds the versions of each child of `owner`, in the order of the result.
    fn match_children(&self, owner: &Element, children: &Children) -> Vec<Match> {
        let mut identities: ThreeWay<Vec<Identity>> = children
            .as_ref()
            .map(|elements| elements.iter().copied().map(Identity::of).collect());
        // What the two sides have renamed differently is matched under its old name, and so becomes one conflict.
        for side in Side::BOTH {
            for identity in identities.side_mut(side) {
                if let Some(old_name) = self.name_changes.name_in_base(side, &self.current_keys, &identity.name) {
                    identity.name = old_name.to_owned();
                }
            }
        }

        let mut all_children = children.base.iter().chain(&children.ours).chain(&children.theirs);
        if all_children.all(|child| child.key.is_some()) {
            return matching::match_by_identity(&identities, &|_| false, ChildOrder::Ours);
        }
        // In a list of requirements, the current keys end with the name of the node and `requirements`.
        let node = self.current_keys.iter().nth_back(1).map_or("", String::as_str);
        let may_repeat =
            |name: &str| owner.grammar.holds_requirement_assignments() && !(self.allows_only_one)(node, name);
        matching::match_by_identity(&identities, &may_repeat, ChildOrder::TheirsIfOursIsUnchanged)
    }

    /// The comments of the base that now stand above a child which we have added.
    fn base_comments_above_our_additions(&self, matches: &[Match], our_children: &[&Element<'t>]) -> IndexSet<&'t str> {
        matches
            .iter()
            .filter(|positions| positions.base.is_none())
            .filter_map(|positions| positions.ours)
            .flat_map(|position| &our_children[position].lines_above)
            .map(|line| line.text.trim())
            .filter(|text| self.base_comments.contains(text))
            .collect()
    }

    /// Merges the items of a list whose order matters, with diff3.
    fn merge_by_position(&mut self, children: &Children<'_, 't>, layout: Layout) -> Vec<ElementOrConflict<'t>> {
        let hashes: ThreeWay<Vec<u64>> = children
            .as_ref()
            .map(|items| items.iter().map(|item| item.hash_with_anchor()).collect());
        let mut contents = Vec::new();
        for chunk in diff3::chunks(&hashes) {
            let items = ThreeWay {
                base: &children.base[chunk.base],
                ours: &children.ours[chunk.ours],
                theirs: &children.theirs[chunk.theirs],
            };
            if !items_correspond(items.map(<[_]>::len), chunk.changed_by) {
                contents.extend(self.take_one_side_of_chunk(items, chunk.changed_by, layout));
                continue;
            }
            let has_base_items = items.base.len() == items.ours.len();
            for index in 0..items.ours.len() {
                let versions = ThreeWay {
                    base: has_base_items.then(|| items.base[index]),
                    ours: Some(items.ours[index]),
                    theirs: Some(items.theirs[index]),
                };
                contents.extend(self.merge_element(versions, layout));
            }
        }
        contents
    }

    /// The items of the side that has changed a chunk. The chunk is a conflict if both have changed it, or if the other
    /// side has added a comment to it.
    fn take_one_side_of_chunk(
        &self,
        items: ThreeWay<&[&Element<'t>]>,
        changed_by: ChangedBy,
        layout: Layout,
    ) -> Vec<ElementOrConflict<'t>> {
        let ours: Vec<Element> = items.ours.iter().copied().cloned().collect();
        let theirs: Vec<Element> = items
            .theirs
            .iter()
            .map(|item| self.our_style.restyle(item, layout))
            .collect();
        let have_new_comments = |items: &[Element<'t>]| items.iter().any(|item| self.has_new_comment(item));
        let taken = match changed_by {
            ChangedBy::Us if !have_new_comments(&theirs) => ours,
            ChangedBy::Them if !have_new_comments(&ours) => theirs,
            _ => return vec![ElementOrConflict::Conflict(Sides { ours, theirs })],
        };
        taken.into_iter().map(Into::into).collect()
    }
}

/// Whether the items of a chunk correspond one to one, so that each can be merged with its counterparts.
fn items_correspond(counts: ThreeWay<usize>, changed_by: ChangedBy) -> bool {
    counts.ours == counts.theirs
        && match changed_by {
            ChangedBy::NeitherOrBothAlike => true,
            ChangedBy::Us | ChangedBy::Them => counts.base == counts.ours,
            // With more items, it is not certain which of them both sides have changed.
            ChangedBy::BothDifferently => counts.base == 1 && counts.ours == 1,
        }
}
