//! Files that have another path in the newer version of a project.

use tela_text::collections::IndexSet;
use tela_text::path;

use super::{best_pairs, overlap};

/// The share of their lines, in percent, that two texts must have in common. It is the one that git asks for.
const ENOUGH: i32 = 50;

/// Pairs the files that only the older version has with those that only the newer has. Each is a path with its text.
pub(crate) fn renamed_files<'a>(gone: &[(&'a str, &str)], come: &[(&'a str, &str)]) -> Vec<(&'a str, &'a str)> {
    let old_lines = Vec::from_iter(gone.iter().map(|(_, text)| lines(text)));
    let new_lines = Vec::from_iter(come.iter().map(|(_, text)| lines(text)));
    let pairs = best_pairs(gone.len(), come.len(), |old, new| {
        let shared = overlap(&old_lines[old], &new_lines[new]);
        let keeps_its_name = path::file_name(gone[old].0) == path::file_name(come[new].0);
        (shared >= ENOUGH).then_some(shared + i32::from(keeps_its_name))
    });
    pairs.into_iter().map(|(old, new)| (gone[old].0, come[new].0)).collect()
}

/// Lines that only open a map, or give the version, are in every TOSCA file and tell nothing.
fn lines(text: &str) -> IndexSet<&str> {
    let is_common = |line: &str| {
        let is_keyname = line
            .strip_suffix(':')
            .is_some_and(|key| tela_tosca::grammar::CUSTOMARY_ORDER.contains(&key));
        line.is_empty() || is_keyname || line.starts_with(tela_tosca::grammar::VERSION)
    };
    text.lines().map(str::trim).filter(|line| !is_common(line)).collect()
}
