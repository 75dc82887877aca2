//! Infers which files have another path in the newer version of a project.

use tela_text::collections::IndexSet;
use tela_text::path;
use tela_tosca::grammar::{CUSTOMARY_ORDER, VERSION_KEYNAME};

use super::pairing::{best_pairs, overlap_percent};

/// The share of their lines that two texts must have in common. Git uses the same threshold.
const MIN_OVERLAP_PERCENT: i32 = 50;

/// Pairs the files that only the older version has with those that only the newer has. Each file is given as its path
/// and its text. Returns the old and the new path of each renamed file.
pub(crate) fn renamed_files<'a>(removed: &[(&'a str, &str)], added: &[(&'a str, &str)]) -> Vec<(&'a str, &'a str)> {
    let old_lines: Vec<_> = removed.iter().map(|(_, text)| distinctive_lines(text)).collect();
    let new_lines: Vec<_> = added.iter().map(|(_, text)| distinctive_lines(text)).collect();
    let paths = |(old, new): (usize, usize)| (removed[old].0, added[new].0);

    let pairs = best_pairs(removed.len(), added.len(), |old, new| {
        let overlap = overlap_percent(&old_lines[old], &new_lines[new]);
        // Of two equally similar files, the one that has only moved to another folder wins.
        let (old_path, new_path) = paths((old, new));
        let keeps_file_name = path::file_name(old_path) == path::file_name(new_path);
        (overlap >= MIN_OVERLAP_PERCENT).then_some(overlap + i32::from(keeps_file_name))
    });
    pairs.into_iter().map(paths).collect()
}

/// The lines of a text without those that any TOSCA file has: empty ones, the version, and a keyname that opens a map.
fn distinctive_lines(text: &str) -> IndexSet<&str> {
    let is_boilerplate = |line: &str| {
        let is_bare_keyname = line.strip_suffix(':').is_some_and(|key| CUSTOMARY_ORDER.contains(&key));
        line.is_empty() || is_bare_keyname || line.starts_with(VERSION_KEYNAME)
    };
    text.lines()
        .map(str::trim)
        .filter(|line| !is_boilerplate(line))
        .collect()
}
