//! Tells which file of the older version has become which of the newer.

use std::collections::{BTreeMap, BTreeSet};

use tela_text::path;
use tela_tosca::resolved::Status;

use super::{Difference, Item, Revision};
use crate::renames::renamed_files;

/// The paths of one file in the two versions.
#[derive(Debug)]
pub(super) struct FilePair {
    pub old: Option<String>,
    pub new: Option<String>,
    pub is_renamed: bool,
}

/// The pairs in the order of their paths, but with the open service first.
pub(super) struct Pairing {
    pub pairs: Vec<FilePair>,
    /// The new path of each file that both versions have, by its old path.
    new_paths: BTreeMap<String, String>,
}

/// The files of both versions that have no partner yet, and the pairs that were made of the others.
struct Matcher<'a> {
    gone: BTreeSet<&'a str>,
    come: BTreeSet<&'a str>,
    pairs: Vec<FilePair>,
}

impl FilePair {
    pub fn both(&self) -> Option<(&str, &str)> {
        self.old.as_deref().zip(self.new.as_deref())
    }

    pub fn difference(&self, item: Item, name: String, status: Status) -> Difference {
        let (old_file, new_file) = (self.old.clone(), self.new.clone());
        Difference {
            old_file,
            new_file,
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

impl Pairing {
    pub fn new(older: &Revision, newer: &Revision) -> Self {
        let mut matcher = Matcher {
            gone: paths(older),
            come: paths(newer),
            pairs: Vec::new(),
        };
        if older.is_one_service || newer.is_one_service {
            matcher.pair(&older.entry, &newer.entry, false);
        }
        let by_relative_path = BTreeMap::from_iter(matcher.come.iter().map(|&path| (newer.relative(path), path)));
        for old in matcher.gone.clone() {
            if let Some(new) = by_relative_path.get(&older.relative(old)) {
                matcher.pair(old, new, false);
            }
        }
        // Two folders on one disk may share a library.
        for old in matcher.gone.clone() {
            matcher.pair(old, old, false);
        }
        matcher.gone.retain(|path| is_missed(path, older, newer));
        matcher.come.retain(|path| is_missed(path, newer, older));
        matcher.pair_by_content(older, newer);
        // However much it has changed, the one service is still the project's service.
        matcher.pair(&older.entry, &newer.entry, true);

        let Matcher { gone, come, mut pairs } = matcher;
        pairs.extend(come.iter().map(|&path| FilePair {
            old: None,
            new: Some(path.to_owned()),
            is_renamed: false,
        }));
        pairs.extend(gone.iter().map(|&path| FilePair {
            old: Some(path.to_owned()),
            new: None,
            is_renamed: false,
        }));
        pairs.sort_by_cached_key(|pair| match (&pair.new, &pair.old) {
            (Some(path), _) => (*path != newer.entry, newer.relative(path)),
            (None, path) => (true, older.relative(path.as_deref().unwrap_or_default())),
        });
        let new_paths = pairs
            .iter()
            .filter_map(FilePair::both)
            .map(|(old, new)| (old.to_owned(), new.to_owned()));
        Self {
            new_paths: new_paths.collect(),
            pairs,
        }
    }

    pub fn new_path(&self, old: &str) -> Option<&str> {
        self.new_paths.get(old).map(String::as_str)
    }
}

fn paths(revision: &Revision) -> BTreeSet<&str> {
    revision
        .texts
        .iter()
        .chain(revision.unread.keys())
        .map(String::as_str)
        .filter(|path| !path.ends_with('/'))
        .collect()
}

/// Whether it is certain that a file of one version is not at the same place in the other.
fn is_missed(path: &str, home: &Revision, other: &Revision) -> bool {
    let relative = home.relative(path);
    // One service does not tell which other files its folder has.
    let is_only_unused = other.is_one_service && other.project.has(&path::join(&other.folder, &relative));
    !is_only_unused && !other.may_have_unseen(&relative, home.text(path).is_some())
}

impl Matcher<'_> {
    /// Does nothing unless both are still without a partner.
    fn pair(&mut self, old: &str, new: &str, is_renamed: bool) {
        if self.gone.contains(old) && self.come.remove(new) {
            self.gone.remove(old);
            self.pairs.push(FilePair {
                old: Some(old.to_owned()),
                new: Some(new.to_owned()),
                is_renamed,
            });
        }
    }

    fn pair_by_content(&mut self, older: &Revision, newer: &Revision) {
        let gone = Vec::from_iter(self.gone.iter().filter_map(|&path| Some((path, older.text(path)?))));
        let come = Vec::from_iter(self.come.iter().filter_map(|&path| Some((path, newer.text(path)?))));
        for (old, new) in renamed_files(&gone, &come) {
            self.pair(old, new, true);
        }
        let by_fingerprint = BTreeMap::from_iter(
            self.come
                .iter()
                .filter_map(|&path| Some((newer.unread.get(path)?.as_ref()?, path))),
        );
        for old in self.gone.clone() {
            if let Some(new) = older
                .unread
                .get(old)
                .and_then(Option::as_ref)
                .and_then(|content| by_fingerprint.get(content))
            {
                self.pair(old, new, true);
            }
        }
    }
}
