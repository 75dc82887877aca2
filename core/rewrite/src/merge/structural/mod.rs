//! The three-way merge of [trees](super::tree). It goes entry by entry, as deep as both sides have changed something.
//!
//! Each element is handled by who has it, and who has changed it:
//!
//! | One side   | The other side                    | Result                                                       |
//! |------------|-----------------------------------|--------------------------------------------------------------|
//! | Adds it    | Lacks it                          | The addition                                                 |
//! | Changes it | Keeps it, or changes it alike     | The change                                                   |
//! | Changes it | Changes it differently            | The merge of its children; a conflict for a scalar or a call |
//! | Removes it | Keeps it                          | It is removed                                                |
//! | Removes it | Changes it, or newly refers to it | A conflict                                                   |
//!
//! [`collections`] merges the children of a map or a list, which [`matching`] pairs up by their names. [`comments`]
//! merges the comments of an element, and [`indentation`] lays out what comes from their file like ours.

mod collections;
mod comments;
mod indentation;
mod matching;

use tela_text::collections::IndexSet;

use self::indentation::IndentStyle;
use super::names::NameChanges;
use super::tree::{Element, ElementOrConflict, Layout};
use super::versions::{Side, Sides, ThreeWay};

/// Says whether a node may assign a requirement only once. It takes the name of the node and that of the requirement.
pub(super) type AllowsOnlyOne<'a> = &'a dyn Fn(&str, &str) -> bool;

/// Merges the trees of a file. Returns `None` if the files conflict as a whole.
pub(super) fn merge_trees<'t>(
    base: Option<&Element<'t>>,
    sides: Sides<&Element<'t>>,
    name_changes: &NameChanges,
    allows_only_one: AllowsOnlyOne,
) -> Option<Element<'t>> {
    let mut merger = Merger {
        our_style: IndentStyle::of(sides.ours),
        name_changes,
        allows_only_one,
        base_comments: base.map(Element::comments).unwrap_or_default().into_iter().collect(),
        current_keys: Vec::new(),
    };
    merger.merge_values(base, sides, Layout::Block { indent: 0 })
}

struct Merger<'a, 't> {
    our_style: IndentStyle,
    name_changes: &'a NameChanges,
    allows_only_one: AllowsOnlyOne<'a>,
    /// The text of every comment in the base. Any other comment is new, and must not be lost.
    base_comments: IndexSet<&'t str>,
    /// The keys that lead to the collection whose children are being merged.
    current_keys: Vec<String>,
}

impl<'t> Merger<'_, 't> {
    /// Merges the versions of one child of a collection that has `parent_layout`. Returns `None` if it is removed.
    fn merge_element(
        &mut self,
        versions: ThreeWay<Option<&Element<'t>>>,
        parent_layout: Layout,
    ) -> Option<ElementOrConflict<'t>> {
        let style = self.our_style;
        match (versions.base, versions.ours, versions.theirs) {
            (_, None, None) => None,
            (None, Some(ours), None) => Some(ours.clone().into()),
            (None, None, Some(theirs)) => Some(style.restyle(theirs, parent_layout).into()),
            (base, Some(ours), Some(theirs)) => {
                self.merge_both_sides(base, Sides { ours, theirs }, None, parent_layout)
            }

            // Removing a container, such as `properties`, only means removing each of its children.
            (Some(base), Some(ours), None) if is_plain_container(base) && is_plain_container(ours) => {
                let sides = Sides {
                    ours,
                    theirs: &base.without_children(),
                };
                self.merge_both_sides(Some(base), sides, Some(Side::Theirs), parent_layout)
            }
            (Some(base), None, Some(theirs)) if is_plain_container(base) && is_plain_container(theirs) => {
                let sides = Sides {
                    ours: &style.restyle(base, parent_layout).without_children(),
                    theirs,
                };
                self.merge_both_sides(Some(base), sides, Some(Side::Ours), parent_layout)
            }

            (Some(base), Some(ours), None) => self.merge_removal(base, ours, Side::Ours, parent_layout),
            (Some(base), None, Some(theirs)) => self.merge_removal(base, theirs, Side::Theirs, parent_layout),
        }
    }

    /// Merges an element that only `keeping_side` still has. It is removed, unless that would lose work of that side.
    fn merge_removal(
        &self,
        base: &Element,
        kept: &Element<'t>,
        keeping_side: Side,
        parent_layout: Layout,
    ) -> Option<ElementOrConflict<'t>> {
        // An item such as a policy has its name in its first entry.
        let name = kept.key_name().or_else(|| kept.children().next()?.key_name());
        let would_lose_work = base.hash_with_anchor() != kept.hash_with_anchor()
            || self.has_new_comment(kept)
            || name.is_some_and(|name| self.name_changes.relies_on(keeping_side, &self.current_keys, name));
        would_lose_work.then(|| self.conflict_with_removal(kept, keeping_side, parent_layout))
    }

    fn conflict_with_removal(
        &self,
        kept: &Element<'t>,
        keeping_side: Side,
        parent_layout: Layout,
    ) -> ElementOrConflict<'t> {
        ElementOrConflict::conflict_between(match keeping_side {
            Side::Ours => Sides {
                ours: Some(kept.clone()),
                theirs: None,
            },
            Side::Theirs => Sides {
                ours: None,
                theirs: Some(self.our_style.restyle(kept, parent_layout)),
            },
        })
    }

    /// Merges an element that both sides have. Returns `None` if it ends up as an empty container that is not needed.
    ///
    /// If a side has removed the element, which is then a container, `removed_by` names that side, and its version in
    /// `sides` is an empty stand-in.
    fn merge_both_sides(
        &mut self,
        base: Option<&Element<'t>>,
        sides: Sides<&Element<'t>>,
        removed_by: Option<Side>,
        parent_layout: Layout,
    ) -> Option<ElementOrConflict<'t>> {
        let Sides { ours, theirs } = sides;
        let Some(merged) = self.merge_values(base, sides, parent_layout) else {
            return Some(self.conflict_of_values(base, sides, parent_layout));
        };

        let has_new_comment = self.has_new_comment(&merged);
        if let Some(removing_side) = removed_by
            && merged.is_empty_container()
            && has_new_comment
        {
            let keeping_side = removing_side.opposite();
            return Some(self.conflict_with_removal(sides[keeping_side], keeping_side, parent_layout));
        }

        // A container that has become empty is removed, unless both sides still write it and it has a reason to stay.
        let may_stay_empty = removed_by.is_none()
            && (ours.is_empty() || theirs.is_empty() || ours.grammar.is_mandatory() || has_new_comment);
        let unless_needless =
            |element: Element<'t>| (may_stay_empty || !element.is_empty_container()).then_some(element);

        let have_same_key = ours.key_name() == theirs.key_name();
        if have_same_key && can_show_inner_conflicts(&merged) {
            return unless_needless(merged).map(Into::into);
        }

        // The whole element is the conflict. Each side of it still has all the changes that did merge.
        let mut resolved = Sides::from_fn(|side| merged.clone().resolve_conflicts(side));
        if !have_same_key {
            resolved.theirs.key.clone_from(&theirs.key);
            resolved.ours.original_text = None;
            resolved.theirs.original_text = None;
        }
        Some(ElementOrConflict::conflict_between(resolved.map(unless_needless)))
    }

    /// The conflict between two values that cannot be merged. Both sides get the merged comment lines.
    fn conflict_of_values(
        &self,
        base: Option<&Element<'t>>,
        sides: Sides<&Element<'t>>,
        parent_layout: Layout,
    ) -> ElementOrConflict<'t> {
        let mut ours = sides.ours.clone();
        comments::merge_whole_lines(base, &mut ours, sides.theirs);
        let theirs = Element {
            lines_above: ours.lines_above.clone(),
            lines_below: ours.lines_below.clone(),
            ..self.our_style.restyle(sides.theirs, parent_layout)
        };
        ElementOrConflict::conflict_between(Sides { ours, theirs }.map(Some))
    }

    /// Merges the values and the comments of an element. Returns `None` if the values conflict as a whole.
    fn merge_values(
        &mut self,
        base: Option<&Element<'t>>,
        sides: Sides<&Element<'t>>,
        parent_layout: Layout,
    ) -> Option<Element<'t>> {
        let Sides { ours, theirs } = sides;
        let base_hash = base.map(Element::value_hash);
        let hashes = sides.map(Element::value_hash);
        let we_kept_value = base_hash == Some(hashes.ours);
        let they_kept_value = base_hash == Some(hashes.theirs);

        // If they have not touched the element, ours stays as it is written. But if we have changed it, we may have
        // removed something in it that they now refer to from elsewhere.
        if they_kept_value
            && base.is_some_and(|base| {
                base.anchor_and_tag == theirs.anchor_and_tag && base.comments() == theirs.comments()
            })
            && (we_kept_value || !self.name_changes.they_rely_on_anything_below(&self.current_keys))
        {
            return Some(ours.clone());
        }

        let mut merged = ours.without_children();
        comments::merge(base, &mut merged, theirs);
        merged.anchor_and_tag = merge_anchor_and_tag(base, sides)?;

        let prevailing_side = if they_kept_value || hashes.ours == hashes.theirs {
            Some(Side::Ours)
        } else if we_kept_value {
            Some(Side::Theirs)
        } else {
            None
        };
        // Half of each side's change to a function call would be a value that neither has meant.
        let would_mix_calls =
            || prevailing_side.is_none() && base.into_iter().chain([ours, theirs]).any(Element::is_call);
        if are_mergeable_collections(base, sides) && !would_mix_calls() {
            let depth = self.current_keys.len();
            if !ours.grammar.is_file() {
                self.current_keys
                    .extend(base.unwrap_or(ours).key_name().map(str::to_owned));
            }
            merged.content = self.merge_collection(base, sides, parent_layout);
            self.current_keys.truncate(depth);
        } else {
            self.take_whole_value(&mut merged, sides, prevailing_side?, parent_layout);
        }
        Some(merged)
    }

    /// Gives `merged` the value of one side. The new comments inside the other side's value move above the element.
    fn take_whole_value(
        &self,
        merged: &mut Element<'t>,
        sides: Sides<&Element<'t>>,
        side: Side,
        parent_layout: Layout,
    ) {
        let taken = match side {
            Side::Ours => sides.ours.clone(),
            Side::Theirs => self.our_style.restyle(sides.theirs, parent_layout),
        };
        let taken_comments = taken.comments();
        let orphaned_comments = sides[side.opposite()]
            .children()
            .flat_map(Element::comments)
            .filter(|comment| !self.base_comments.contains(comment) && !taken_comments.contains(comment));
        comments::add_above(merged, orphaned_comments);
        merged.content = taken.content;
    }

    /// Whether an element, or anything in it, has a comment that the base lacks.
    fn has_new_comment(&self, element: &Element<'t>) -> bool {
        element
            .comments()
            .iter()
            .any(|comment| !self.base_comments.contains(comment))
    }
}

/// The merged anchor and tag of an element. Returns `None` if the two sides have changed them differently.
fn merge_anchor_and_tag<'t>(base: Option<&Element<'t>>, sides: Sides<&Element<'t>>) -> Option<&'t str> {
    let in_base = base.map_or("", |base| base.anchor_and_tag);
    let Sides { ours, theirs } = sides.map(|side| side.anchor_and_tag);
    if in_base == ours {
        Some(theirs)
    } else if in_base == theirs || ours == theirs {
        Some(ours)
    } else {
        None
    }
}

/// Whether an element is a container and nothing more. One that has an anchor is also a value that aliases use.
fn is_plain_container(element: &Element) -> bool {
    element.grammar.is_container()
        && element.anchor_and_tag.is_empty()
        && (element.collection().is_some() || element.is_empty())
}

/// Whether the versions of an element are all maps or all lists, so that they can be merged child by child.
fn are_mergeable_collections(base: Option<&Element>, Sides { ours, theirs }: Sides<&Element>) -> bool {
    let Some(is_list) = ours
        .collection()
        .or(theirs.collection())
        .map(|collection| collection.is_list)
    else {
        return false;
    };
    let is_same_kind = |element: &Element| {
        element
            .collection()
            .is_some_and(|collection| collection.is_list == is_list)
            || element.is_empty_container()
    };
    if !is_same_kind(ours) || !is_same_kind(theirs) {
        return false;
    }

    // Without such a collection in the base, both sides have added it. Two different nodes of one name are a conflict,
    // but two `properties` are combined.
    base.is_some_and(is_same_kind)
        || ours.value_hash() == theirs.value_hash()
        || (ours.grammar.combines_when_both_add() && base.is_none_or(Element::is_empty))
}

/// Whether the conflicts inside an element can have lines of their own. If not, the whole element must be the conflict.
fn can_show_inner_conflicts(element: &Element) -> bool {
    let Some(collection) = element.collection() else {
        return true;
    };
    let contents = &collection.contents;

    // If one side leaves a block with no children, its value would turn into null.
    let is_emptied_by = |side: Side| {
        let has_nothing =
            |child: &ElementOrConflict| matches!(child, ElementOrConflict::Conflict(sides) if sides[side].is_empty());
        !contents.is_empty() && contents.iter().all(has_nothing)
    };
    if Side::BOTH.into_iter().any(is_emptied_by) {
        return false;
    }

    let is_element = |child: &ElementOrConflict| child.as_element().is_some();
    match collection.layout {
        Layout::FlowOnOneLine { .. } | Layout::FlowPair => !element.has_conflict(),
        _ if collection.is_short_notation => contents.iter().all(is_element),
        // The first child shares its line with the dash.
        Layout::BlockAfterDash => contents.first().is_none_or(is_element),
        Layout::Block { .. } | Layout::FlowOnLines { .. } => true,
    }
}
