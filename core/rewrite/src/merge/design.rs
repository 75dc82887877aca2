//! The merge of whole designs: which files there are and where, their texts, and where their nodes stand.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tela_diagram::{Card, Positions};
use tela_formats::design::{Design, is_layout_file};

use super::{Texts, merge_texts};
use crate::renames::renamed_files;

/// The result of [`Design::merge`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MergedDesign {
    /// Our design with their changes. Its texts may have [conflicts](tela_text::Source::conflicts).
    pub design: Design,
    /// The paths of the texts that were added, changed or removed.
    pub changed: Vec<String>,
    /// The files that they have added or changed, but whose content is not in their design.
    pub not_received: Vec<String>,
}

/// The design with the changes that `theirs` has made to `base`, in all files. Those two may have come as links: a
/// file that they [left out](Design::left_out) is taken to be unchanged.
pub fn merge_designs(our_design: &Design, base: &Design, theirs: &Design) -> MergedDesign {
    let (mut base, mut ours, mut theirs) = (base.clone(), our_design.clone(), theirs.clone());
    for (path, source) in &base.contents.texts {
        if !theirs.contents.has(path) && theirs.contents.has_left_out(path) {
            theirs.contents.texts.insert(path.clone(), source.clone());
        }
    }
    // Where both have moved a file, it ends up where we put it.
    let their_moves = BTreeMap::from_iter(moves(&base, &theirs));
    for (old, new) in moves(&base, &ours) {
        follow_move(
            [(&mut base, &old), (&mut theirs, their_moves.get(&old).unwrap_or(&old))],
            &new,
        );
    }
    for (old, new) in moves(&base, &theirs) {
        follow_move([(&mut base, &old), (&mut ours, &old)], &new);
    }

    let mut not_received = not_received(&base, &ours, &theirs);
    // A text cannot take the place of a file that is no text.
    not_received.extend(
        theirs
            .contents
            .texts
            .keys()
            .filter(|path| ours.contents.binaries.contains_key(*path))
            .cloned(),
    );
    let mut files = merge_texts(&texts(&base), &texts(&ours), &texts(&theirs));
    files.retain(|path, _| !ours.contents.binaries.contains_key(path));
    // Layout files are written from the design whenever they are needed.
    let their_layouts = theirs
        .contents
        .texts
        .iter()
        .filter(|(path, _)| !base.contents.has(path));
    let layouts = their_layouts
        .chain(&ours.contents.texts)
        .filter(|(path, _)| is_layout_file(path));
    files.extend(layouts.map(|(path, source)| (path.clone(), source.clone())));

    let removed = BTreeSet::from_iter(
        ours.contents
            .texts
            .keys()
            .filter(|path| !files.contains_key(*path))
            .cloned(),
    );
    let open = ours.contents.texts.get(&ours.entry).cloned();
    ours.retain_files(|path| !removed.contains(path));
    ours.contents.texts = files;
    if ours.reopen().is_none() {
        ours.contents
            .texts
            .extend(open.map(|source| (ours.entry.clone(), source)));
    }
    take_the_rest(&mut ours, &base, &theirs, &not_received);

    let paths = BTreeSet::from_iter(our_design.contents.texts.keys().chain(ours.contents.texts.keys()));
    let changed = paths
        .into_iter()
        .filter(|path| our_design.contents.texts.get(*path) != ours.contents.texts.get(*path))
        .cloned()
        .collect();
    MergedDesign {
        design: ours,
        changed,
        not_received,
    }
}

/// Takes their changes to all but the texts.
fn take_the_rest(our_design: &mut Design, base: &Design, theirs: &Design, not_received: &[String]) {
    for (path, positions) in theirs
        .canvas
        .layout
        .iter()
        .filter(|(path, _)| our_design.contents.texts.contains_key(*path))
    {
        let in_base = base.canvas.layout.get(path).cloned().unwrap_or_default();
        merge_positions(
            &in_base,
            our_design.canvas.layout.entry(path.clone()).or_default(),
            positions,
        );
    }
    if our_design.options.choices == base.options.choices {
        our_design.options.choices = theirs.options.choices.clone();
    }
    for (path, &mode) in &theirs.contents.modes {
        if our_design.contents.texts.contains_key(path) && base.contents.modes.get(path) != Some(&mode) {
            our_design.contents.modes.insert(path.clone(), mode);
        }
    }
    for path in not_received {
        if !our_design.contents.has(path) {
            our_design
                .contents
                .left_out
                .insert(path.clone(), theirs.contents.left_out.get(path).cloned().flatten());
        }
    }
    our_design.inherit_ancestors(theirs);
}

fn texts(design: &Design) -> Texts {
    let mut texts = design.contents.texts.clone();
    texts.retain(|path, _| !is_layout_file(path));
    texts
}

/// The old and the new path of each text that a side has moved.
fn moves(base: &Design, side: &Design) -> Vec<(String, String)> {
    fn only_in<'a>(design: &'a Design, other: &Design) -> Vec<(&'a str, &'a str)> {
        let is_alone =
            |path: &str| !other.contents.has(path) && !other.contents.has_left_out(path) && !is_layout_file(path);
        let files = design
            .contents
            .texts
            .iter()
            .map(|(path, source)| (path.as_str(), source.text()));
        files.filter(|(path, _)| is_alone(path)).collect()
    }
    let pairs = renamed_files(&only_in(base, side), &only_in(side, base));
    pairs
        .into_iter()
        .map(|(old, new)| (old.to_owned(), new.to_owned()))
        .collect()
}

/// Moves a file in two designs, with the paths that lead to it, or else in neither. The merge then sees a removal and an
/// addition.
fn follow_move(designs: [(&mut Design, &String); 2], new: &str) {
    let moved = designs
        .each_ref()
        .map(|(design, old)| match design.contents.texts.contains_key(*old) {
            true if *old == new => Some(Design::clone(design)),
            true => crate::edit::files::rename(design, old, new).ok(),
            false => None,
        });
    if let ([Some(first), Some(second)], [(one, _), (other, _)]) = (moved, designs) {
        (*one, *other) = (first, second);
    }
}

/// The binaries that a service needs, and that they have added or changed.
fn not_received(base: &Design, ours: &Design, theirs: &Design) -> Vec<String> {
    let content = |design: &'_ Design, path: &str| {
        design
            .contents
            .binaries
            .get(path)
            .cloned()
            .or_else(|| design.contents.left_out.get(path).cloned().flatten())
    };
    let is_news = |path: &&String| {
        let new = content(theirs, path);
        new.is_some() && new != content(base, path) && new != content(ours, path)
    };
    theirs
        .contents
        .left_out
        .keys()
        .chain(theirs.contents.binaries.keys())
        .filter(is_news)
        .cloned()
        .collect()
}

/// A node goes where they put it, unless we have moved it too, or have put another there.
pub(super) fn merge_positions(base: &Positions, ours: &mut Positions, theirs: &Positions) {
    let is_moved = |name: &String, position: &(i32, i32)| base.get(name) != Some(position);
    let taken = Vec::from_iter(
        ours.iter()
            .filter(|(name, at)| is_moved(name, at))
            .map(|(_, &position)| position),
    );
    for (name, &position) in theirs.iter().filter(|(name, at)| is_moved(name, at)) {
        let is_near = |other: &(i32, i32)| {
            f64::from(other.0.abs_diff(position.0)) < Card::MIN_WIDTH
                && f64::from(other.1.abs_diff(position.1)) < 2.0 * Card::HEIGHT
        };
        if ours.get(name) == base.get(name) && !taken.iter().any(is_near) {
            ours.insert(name.clone(), position);
        }
    }
}
