//! Finds out which file of the older version has become which file of the newer version.

use std::collections::{BTreeMap, BTreeSet};

use tela_tosca::resolved::ChangeStatus;

use super::difference::{DiffItem, Difference};
use super::revision::Revision;
use crate::renames::renamed_files;

/// The paths of one file in the two versions. A file that was added or removed has only one.
#[derive(Debug)]
pub(super) struct FilePair {
    pub old: Option<String>,
    pub new: Option<String>,
    /// Whether the file was renamed. The paths may also differ only because the two versions are in different folders.
    pub is_renamed: bool,
}

impl FilePair {
    /// The old and the new path, if both versions have the file.
    pub fn both_paths(&self) -> Option<(&str, &str)> {
        self.old.as_deref().zip(self.new.as_deref())
    }

    /// A difference in this file, without regions and details.
    pub fn difference(&self, item: DiffItem, name: String, status: ChangeStatus) -> Difference {
        Difference {
            old_file: self.old.clone(),
            new_file: self.new.clone(),
            old_region: None,
            new_region: None,
            item,
            name,
            old_name: None,
            status,
            details: Vec::new(),
        }
    }
}

/// All the files of two versions, in pairs.
pub(super) struct Pairing {
    /// The open service comes first, and the others follow in the order of their paths.
    pub pairs: Vec<FilePair>,
    /// The new path of each file that both versions have, by its old path.
    new_paths: BTreeMap<String, String>,
}

impl Pairing {
    pub fn new(older: &Revision, newer: &Revision) -> Self {
        let mut pairs = PairFinder::new(older, newer).find_pairs();
        pairs.sort_by_cached_key(|pair| match &pair.new {
            Some(path) => (*path != newer.entry, newer.relative_path(path)),
            None => (true, older.relative_path(pair.old.as_deref().unwrap_or_default())),
        });

        let in_both = pairs.iter().filter_map(FilePair::both_paths);
        let new_paths = in_both.map(|(old, new)| (old.to_owned(), new.to_owned())).collect();
        Self { pairs, new_paths }
    }

    pub fn new_path(&self, old_path: &str) -> Option<&str> {
        self.new_paths.get(old_path).map(String::as_str)
    }
}

/// Pairs files by one criterion after another, from the most certain to the least.
struct PairFinder<'a> {
    older: &'a Revision,
    newer: &'a Revision,
    unpaired_old: BTreeSet<&'a str>,
    unpaired_new: BTreeSet<&'a str>,
    pairs: Vec<FilePair>,
}

impl<'a> PairFinder<'a> {
    fn new(older: &'a Revision, newer: &'a Revision) -> Self {
        Self {
            older,
            newer,
            unpaired_old: older.paths(),
            unpaired_new: newer.paths(),
            pairs: Vec::new(),
        }
    }

    fn find_pairs(mut self) -> Vec<FilePair> {
        let Self { older, newer, .. } = self;
        if older.is_single_service || newer.is_single_service {
            self.pair_as_same(&older.entry, &newer.entry);
        }
        self.pair_by_relative_path();
        // Two folders on one disk may import the same library, which then has the same full path in both versions.
        for path in self.unpaired_old.clone() {
            self.pair_as_same(path, path);
        }

        self.unpaired_old.retain(|path| !newer.may_have_unlisted(older, path));
        self.unpaired_new.retain(|path| !older.may_have_unlisted(newer, path));
        self.pair_by_similar_text();
        self.pair_by_fingerprint();
        // However much it has changed, the main service is still the main service.
        self.pair_as_renamed(&older.entry, &newer.entry);

        for path in self.unpaired_new {
            self.pairs.push(FilePair {
                old: None,
                new: Some(path.to_owned()),
                is_renamed: false,
            });
        }
        for path in self.unpaired_old {
            self.pairs.push(FilePair {
                old: Some(path.to_owned()),
                new: None,
                is_renamed: false,
            });
        }
        self.pairs
    }

    fn pair_by_relative_path(&mut self) {
        let new_paths: BTreeMap<String, &str> = self
            .unpaired_new
            .iter()
            .map(|&path| (self.newer.relative_path(path), path))
            .collect();
        for old in self.unpaired_old.clone() {
            if let Some(new) = new_paths.get(&self.older.relative_path(old)) {
                self.pair_as_same(old, new);
            }
        }
    }

    fn pair_by_similar_text(&mut self) {
        let removed = with_texts(&self.unpaired_old, self.older);
        let added = with_texts(&self.unpaired_new, self.newer);
        for (old, new) in renamed_files(&removed, &added) {
            self.pair_as_renamed(old, new);
        }
    }

    fn pair_by_fingerprint(&mut self) {
        let fingerprint = |revision: &'a Revision, path: &str| revision.unread_files.get(path)?.as_ref();
        let new_paths: BTreeMap<_, &str> = self
            .unpaired_new
            .iter()
            .filter_map(|&path| Some((fingerprint(self.newer, path)?, path)))
            .collect();
        for old in self.unpaired_old.clone() {
            if let Some(new) = fingerprint(self.older, old).and_then(|fingerprint| new_paths.get(fingerprint)) {
                self.pair_as_renamed(old, new);
            }
        }
    }

    fn pair_as_same(&mut self, old: &str, new: &str) {
        let pair = self.take_if_unpaired(old, new);
        self.pairs.extend(pair);
    }

    fn pair_as_renamed(&mut self, old: &str, new: &str) {
        if let Some(pair) = self.take_if_unpaired(old, new) {
            self.pairs.push(FilePair {
                is_renamed: true,
                ..pair
            });
        }
    }

    /// Makes a pair of two files, unless either is in a pair already.
    fn take_if_unpaired(&mut self, old: &str, new: &str) -> Option<FilePair> {
        if !self.unpaired_old.contains(old) || !self.unpaired_new.contains(new) {
            return None;
        }
        self.unpaired_old.remove(old);
        self.unpaired_new.remove(new);
        Some(FilePair {
            old: Some(old.to_owned()),
            new: Some(new.to_owned()),
            is_renamed: false,
        })
    }
}

/// Each of the paths that leads to a text file, with that text.
fn with_texts<'a>(paths: &BTreeSet<&'a str>, revision: &'a Revision) -> Vec<(&'a str, &'a str)> {
    paths
        .iter()
        .filter_map(|&path| Some((path, revision.text(path)?)))
        .collect()
}
