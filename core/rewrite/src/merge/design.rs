//! Merges whole designs: which files there are and at which paths, their texts, and all that is not text.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tela_formats::design::{Design, is_layout_file};

use super::positions::merge_positions;
use super::project::{TextsByPath, merge_projects};
use super::versions::ThreeWay;
use crate::renames::renamed_files;

/// The result of [`merge_designs`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MergedDesign {
    /// Our design with their changes. Its texts may have [conflicts](tela_text::Source::conflicts).
    pub design: Design,
    /// The paths of the text files that the merge has added, changed or removed.
    pub changed_files: Vec<String>,
    /// The paths of the files that they have added or changed, but whose content the merge could not take over. A link,
    /// for example, cannot contain a binary file.
    pub not_received: Vec<String>,
}

/// Returns `ours` with the changes that `theirs` has made to `base`, in all files.
///
/// `base` and `theirs` may have come as links. A file that such a link has left out counts as unchanged.
pub fn merge_designs(ours: &Design, base: &Design, theirs: &Design) -> MergedDesign {
    let mut designs = ThreeWay { base, ours, theirs }.map(Design::clone);
    restore_left_out_texts(&mut designs);
    align_paths(&mut designs);

    let not_received = files_not_received(&designs);
    let texts = merge_texts(&designs);
    let mut merged = designs.ours;
    replace_texts(&mut merged, texts);
    merge_all_but_texts(&mut merged, &designs.base, &designs.theirs, &not_received);

    MergedDesign {
        changed_files: changed_paths(ours, &merged),
        design: merged,
        not_received,
    }
}

/// Gives their design the base's text of each file that their link has left out.
fn restore_left_out_texts(designs: &mut ThreeWay<Design>) {
    let their_contents = &mut designs.theirs.contents;
    for (path, source) in &designs.base.contents.texts {
        if !their_contents.has(path) && their_contents.has_left_out(path) {
            their_contents.texts.insert(path.clone(), source.clone());
        }
    }
}

/// Makes each side's moves of files in the other two designs. A file that both have moved ends up where we put it.
fn align_paths(ThreeWay { base, ours, theirs }: &mut ThreeWay<Design>) {
    let their_moves: BTreeMap<String, String> = moved_files(base, theirs).into_iter().collect();
    for (old_path, new_path) in moved_files(base, ours) {
        let their_path = their_moves.get(&old_path).unwrap_or(&old_path);
        move_in_both(base, &old_path, theirs, their_path, &new_path);
    }
    for (old_path, new_path) in moved_files(base, theirs) {
        move_in_both(base, &old_path, ours, &old_path, &new_path);
    }
}

/// The old and the new path of each text file that a side has moved.
fn moved_files(base: &Design, side: &Design) -> Vec<(String, String)> {
    let moves = renamed_files(&texts_only_in(base, side), &texts_only_in(side, base));
    moves
        .into_iter()
        .map(|(old, new)| (old.to_owned(), new.to_owned()))
        .collect()
}

/// The path and the text of each file that `design` has and `other` does not.
fn texts_only_in<'a>(design: &'a Design, other: &Design) -> Vec<(&'a str, &'a str)> {
    let is_only_here =
        |path: &str| !other.contents.has(path) && !other.contents.has_left_out(path) && !is_layout_file(path);
    let texts = design
        .contents
        .texts
        .iter()
        .map(|(path, source)| (path.as_str(), source.text()));
    texts.filter(|(path, _)| is_only_here(path)).collect()
}

/// Moves a file to `new_path` in the base and in one side, and updates the references to it. If that fails in either,
/// neither changes, and the merge sees a removal and an addition.
fn move_in_both(base: &mut Design, path_in_base: &str, side: &mut Design, path_in_side: &str, new_path: &str) {
    if let Some(new_base) = with_file_moved(base, path_in_base, new_path)
        && let Some(new_side) = with_file_moved(side, path_in_side, new_path)
    {
        *base = new_base;
        *side = new_side;
    }
}

fn with_file_moved(design: &Design, old_path: &str, new_path: &str) -> Option<Design> {
    if !design.contents.texts.contains_key(old_path) {
        None
    } else if old_path == new_path {
        Some(design.clone())
    } else {
        crate::edit::files::rename(design, old_path, new_path).ok()
    }
}

/// The binary files that they have added or changed, and their text files at paths where we have a binary file.
fn files_not_received(ThreeWay { base, ours, theirs }: &ThreeWay<Design>) -> Vec<String> {
    let binary_at = |design: &Design, path: &str| {
        let contents = &design.contents;
        contents
            .binaries
            .get(path)
            .cloned()
            .or_else(|| contents.left_out.get(path).cloned().flatten())
    };
    let is_changed_by_them = |path: &&String| {
        let their_binary = binary_at(theirs, path);
        their_binary.is_some() && their_binary != binary_at(base, path) && their_binary != binary_at(ours, path)
    };

    let their_binaries = theirs.contents.left_out.keys().chain(theirs.contents.binaries.keys());
    let blocked_texts = theirs
        .contents
        .texts
        .keys()
        .filter(|path| ours.contents.binaries.contains_key(*path));
    their_binaries
        .filter(is_changed_by_them)
        .chain(blocked_texts)
        .cloned()
        .collect()
}

/// The text files of the merged design.
fn merge_texts(designs: &ThreeWay<Design>) -> TextsByPath {
    let ThreeWay { base, ours, theirs } = designs;
    let mut texts = merge_projects(designs.as_ref().map(texts_without_layout_files));
    texts.retain(|path, _| !ours.contents.binaries.contains_key(path));

    // Layout files are not merged, since they are written from the design whenever they are needed.
    let their_new_texts = theirs
        .contents
        .texts
        .iter()
        .filter(|(path, _)| !base.contents.has(path));
    for (path, source) in their_new_texts.chain(&ours.contents.texts) {
        if is_layout_file(path) {
            texts.insert(path.clone(), source.clone());
        }
    }
    texts
}

fn texts_without_layout_files(design: &Design) -> TextsByPath {
    let mut texts = design.contents.texts.clone();
    texts.retain(|path, _| !is_layout_file(path));
    texts
}

/// Replaces the text files of a design. If that would leave no file to open, the open file stays.
fn replace_texts(design: &mut Design, texts: TextsByPath) {
    let old_texts = &design.contents.texts;
    let removed_paths: BTreeSet<String> = old_texts
        .keys()
        .filter(|path| !texts.contains_key(*path))
        .cloned()
        .collect();
    let open_source = old_texts.get(&design.entry).cloned();

    design.retain_files(|path| !removed_paths.contains(path));
    design.contents.texts = texts;
    if design.reopen_if_removed().is_none()
        && let Some(source) = open_source
    {
        design.contents.texts.insert(design.entry.clone(), source);
    }
}

/// Takes over their changes to the positions of nodes, the notes, the choices, the modes of files and the history.
fn merge_all_but_texts(merged: &mut Design, base: &Design, theirs: &Design, not_received: &[String]) {
    for (path, their_positions) in &theirs.canvas.layout {
        if merged.contents.texts.contains_key(path) {
            let base_positions = base.canvas.layout.get(path).cloned().unwrap_or_default();
            let our_positions = merged.canvas.layout.entry(path.clone()).or_default();
            merge_positions(&base_positions, our_positions, their_positions);
        }
    }
    let none = Default::default();
    for path in BTreeSet::from_iter(base.canvas.drawings.keys().chain(theirs.canvas.drawings.keys())) {
        if merged.contents.texts.contains_key(path) && theirs.contents.texts.contains_key(path) {
            let [base, theirs] = [base, theirs].map(|design| design.canvas.drawings.get(path).unwrap_or(&none));
            merged
                .canvas
                .drawings
                .entry(path.clone())
                .or_default()
                .merge(base, theirs);
        }
    }
    if merged.options.choices == base.options.choices {
        merged.options.choices = theirs.options.choices.clone();
    }
    for (path, &mode) in &theirs.contents.modes {
        if merged.contents.texts.contains_key(path) && base.contents.modes.get(path) != Some(&mode) {
            merged.contents.modes.insert(path.clone(), mode);
        }
    }
    for path in not_received {
        if !merged.contents.has(path) {
            merged
                .contents
                .left_out
                .insert(path.clone(), theirs.contents.left_out.get(path).cloned().flatten());
        }
    }
    merged.inherit_ancestors(theirs);
}

/// The paths of the text files that differ between two designs, or that only one of them has.
fn changed_paths(old: &Design, new: &Design) -> Vec<String> {
    let (old_texts, new_texts) = (&old.contents.texts, &new.contents.texts);
    let paths: BTreeSet<&String> = old_texts.keys().chain(new_texts.keys()).collect();
    paths
        .into_iter()
        .filter(|path| old_texts.get(*path) != new_texts.get(*path))
        .cloned()
        .collect()
}
