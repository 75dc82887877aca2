//! Finds the files that differ between two states of a project.

use std::collections::{BTreeMap, BTreeSet};

use tela_core::Design;

/// The paths of the texts and binaries that were added, changed or removed.
pub fn changed_paths(old: &Design, new: &Design) -> BTreeSet<String> {
    let texts = differing_keys(&old.contents.texts, &new.contents.texts);
    let binaries = differing_keys(&old.contents.binaries, &new.contents.binaries);
    texts.chain(binaries).cloned().collect()
}

/// The paths that only the old state has.
pub fn removed_paths(old: &Design, new: &Design) -> Vec<String> {
    changed_paths(old, new)
        .into_iter()
        .filter(|path| !new.contents.has(path))
        .collect()
}

fn differing_keys<'a, T: PartialEq>(
    old: &'a BTreeMap<String, T>,
    new: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = &'a String> {
    let changed_or_removed = old.iter().filter(|(path, content)| new.get(*path) != Some(content));
    let added = new.keys().filter(|path| !old.contains_key(*path));
    changed_or_removed.map(|(path, _)| path).chain(added)
}

#[cfg(test)]
mod tests {
    use tela_core::Fingerprint;

    use super::*;
    use crate::testing::design;

    #[test]
    fn texts_and_binaries_count_alike() {
        let mut old = design(&[("a", "1"), ("b", "1"), ("c", "1")]);
        old.contents.binaries.insert("logo".into(), Fingerprint::of(b"1"));
        let new = design(&[("a", "1"), ("b", "2"), ("d", "1")]);
        assert_eq!(
            changed_paths(&old, &new).iter().collect::<Vec<_>>(),
            ["b", "c", "d", "logo"]
        );
        assert_eq!(removed_paths(&old, &new), ["c", "logo"]);
    }
}
