//! Which files differ between two states of a project, and how a message lists them.

use std::collections::{BTreeMap, BTreeSet};

use tela_core::Design;

const MOST_NAMED: usize = 3;

/// The paths of the files that were added, changed or removed.
pub(super) fn changed_paths(old: &Design, new: &Design) -> BTreeSet<String> {
    differing(&old.files, &new.files)
        .chain(differing(&old.binaries, &new.binaries))
        .cloned()
        .collect()
}

/// The paths that only the old state has.
pub(super) fn removed_paths(old: &Design, new: &Design) -> Vec<String> {
    let is_removed = |path: &String| !new.files.contains_key(path) && !new.binaries.contains_key(path);
    changed_paths(old, new).into_iter().filter(is_removed).collect()
}

fn differing<'a, T: PartialEq>(
    old: &'a BTreeMap<String, T>,
    new: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = &'a String> {
    let changed_or_removed = old
        .iter()
        .filter(|(path, content)| new.get(*path) != Some(content))
        .map(|(path, _)| path);
    changed_or_removed.chain(new.keys().filter(|path| !old.contains_key(*path)))
}

/// The first few paths in backticks, and how many more there are.
pub fn listed(paths: &[String]) -> String {
    let names = format!("`{}`", paths[..paths.len().min(MOST_NAMED)].join("`, `"));
    match paths.len().saturating_sub(MOST_NAMED) {
        0 => names,
        more => format!("{names} and {more} more"),
    }
}

#[cfg(test)]
mod tests {
    use tela_core::Fingerprint;

    use super::*;

    #[test]
    fn texts_and_binaries_count_alike() {
        let design = |files: &[(&str, &str)]| {
            Design::new(
                "a",
                files
                    .iter()
                    .map(|(path, text)| (path.to_string(), (*text).into()))
                    .collect(),
            )
        };
        let mut old = design(&[("a", "1"), ("b", "1"), ("c", "1")]);
        old.binaries.insert("logo".into(), Fingerprint::of(b"1"));
        let new = design(&[("a", "1"), ("b", "2"), ("d", "1")]);
        assert_eq!(Vec::from_iter(changed_paths(&old, &new)), ["b", "c", "d", "logo"]);
        assert_eq!(removed_paths(&old, &new), ["c", "logo"]);
        assert_eq!(
            listed(&Vec::from_iter(changed_paths(&old, &new))),
            "`b`, `c`, `d` and 1 more"
        );
    }
}
