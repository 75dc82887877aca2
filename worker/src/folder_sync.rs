//! Plans saving a design to its folder. Each file goes from the side that has changed it to the side that has not.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tela_core::{BlobStore, Design, Fingerprint, Package, ProjectFiles, Source};

use crate::raw_files::{Blobs, RawFiles, extract_blobs};

/// The fingerprint of each file's content, by path.
pub type Fingerprints = BTreeMap<String, Fingerprint>;

/// A folder on disk, as it was and as it is.
#[derive(Debug, Serialize, Deserialize)]
pub struct FolderScan {
    /// The folder as it was last read or written.
    pub base: Fingerprints,
    /// The files that the folder has now.
    pub files: RawFiles,
    /// The paths of the files that were not read again, and count as unchanged.
    pub unread: BTreeSet<String>,
    pub decisions: SyncDecisions,
}

/// What the user has decided, by path. A decision holds only for the files that the dialog listed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SyncDecisions {
    /// Whose version to keep of a file that both sides have changed.
    pub conflicts: BTreeMap<String, SyncSide>,
    /// For a file that only the folder still has: `Design` removes it from disk, and `Disk` restores it to the design.
    pub removals: BTreeMap<String, SyncSide>,
}

/// The side whose version of a file is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SyncSide {
    Design,
    Disk,
}

/// What to do to one file on disk.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileWrite {
    Text(Source),
    Binary(Fingerprint),
    Remove,
}

/// What a save has to do. It must not be carried out while there are `conflicts` or `removals` to ask about.
#[derive(Debug, Serialize, Deserialize)]
pub struct SyncPlan {
    /// The paths of the files that both sides have changed.
    pub conflicts: Vec<String>,
    /// The paths of the files that would be removed from the folder.
    pub removals: Vec<String>,
    /// The design, with the changes that were made on disk.
    pub design: Design,
    pub blobs: Blobs,
    /// The paths of the files that were changed on disk.
    pub taken_from_disk: Vec<String>,
    /// In the order in which they must be made.
    pub writes: Vec<(String, FileWrite)>,
    /// The folder before the writes.
    pub base: Fingerprints,
}

/// The fingerprints of all the files of a design.
pub fn fingerprints(design: &Design) -> Fingerprints {
    let mut fingerprints = text_fingerprints(&design.contents.texts);
    fingerprints.extend(design.contents.binaries.clone());
    fingerprints
}

fn text_fingerprints(texts: &BTreeMap<String, Source>) -> Fingerprints {
    texts
        .iter()
        .map(|(path, source)| (path.clone(), Fingerprint::of(&source.encode())))
        .collect()
}

impl FolderScan {
    pub(crate) fn plan(self, mut design: Design, store: &dyn BlobStore) -> Result<SyncPlan, String> {
        design.contents.texts = design.to_package().texts().clone();
        let in_design = fingerprints(&design);

        let folder = self.files.into_package(store)?;
        let mut on_disk = text_fingerprints(folder.texts());
        on_disk.extend(folder.binary_fingerprints());
        for path in self.unread {
            if let Some(fingerprint) = self.base.get(&path) {
                on_disk.insert(path, fingerprint.clone());
            }
        }

        let mut plan = SyncPlan {
            conflicts: Vec::new(),
            removals: Vec::new(),
            design,
            blobs: Blobs::new(),
            taken_from_disk: Vec::new(),
            writes: Vec::new(),
            base: on_disk.clone(),
        };
        let paths: BTreeSet<&String> = in_design.keys().chain(on_disk.keys()).collect();
        for path in paths
            .into_iter()
            .filter(|&path| in_design.get(path) != on_disk.get(path))
        {
            let kept_side = match self.base.get(path) {
                base if base == on_disk.get(path) => Some(SyncSide::Design),
                base if base == in_design.get(path) => Some(SyncSide::Disk),
                _ => self.decisions.conflicts.get(path).copied(),
            };
            match kept_side {
                None => plan.conflicts.push(path.clone()),
                Some(SyncSide::Disk) => plan.taken_from_disk.push(path.clone()),
                Some(SyncSide::Design) => plan.add_write(path.clone(), &self.decisions),
            }
        }
        sort_writes(&mut plan.writes);
        plan.take_changes_from(&folder);
        Ok(plan)
    }
}

impl SyncPlan {
    /// Plans to make a file on disk as the design has it. Removing one needs the user's consent.
    fn add_write(&mut self, path: String, decisions: &SyncDecisions) {
        if let Some(source) = self.design.contents.texts.get(&path) {
            self.writes.push((path, FileWrite::Text(source.clone())));
        } else if let Some(fingerprint) = self.design.contents.binaries.get(&path) {
            self.writes.push((path, FileWrite::Binary(fingerprint.clone())));
        } else {
            match decisions.removals.get(&path) {
                None => self.removals.push(path),
                Some(SyncSide::Design) => self.writes.push((path, FileWrite::Remove)),
                Some(SyncSide::Disk) => self.taken_from_disk.push(path),
            }
        }
    }

    /// Puts the files of `taken_from_disk` into the design.
    fn take_changes_from(&mut self, folder: &Package) {
        let design = &mut self.design;
        let open_source = design.contents.texts.get(&design.entry).cloned();
        for path in &self.taken_from_disk {
            design.contents.texts.remove(path);
            design.contents.binaries.remove(path);
            if let Some(source) = folder.texts().get(path) {
                design.contents.texts.insert(path.clone(), source.clone());
            } else if let Some(fingerprint) = self.base.get(path) {
                design.contents.binaries.insert(path.clone(), fingerprint.clone());
            }
        }
        // A design needs a file to open, even if the last one was removed on disk.
        if design.reopen_if_removed().is_none()
            && let Some(source) = open_source
        {
            design.contents.texts.insert(design.entry.clone(), source);
        }
        design.read_layouts();
        self.blobs = extract_blobs(folder, &design.contents.binaries);
    }
}

/// A renamed file is written before its old copy is removed. But if the two names differ only in case, they are one file
/// on some systems, and that order would remove the new copy.
fn sort_writes(writes: &mut [(String, FileWrite)]) {
    let written = writes.iter().filter(|(_, write)| *write != FileWrite::Remove);
    let written_paths: Vec<String> = written.map(|(path, _)| path.clone()).collect();
    writes.sort_by_cached_key(|(path, write)| match write {
        FileWrite::Remove
            if written_paths
                .iter()
                .any(|written| ProjectFiles::are_similar_paths(path, written)) =>
        {
            0
        }
        FileWrite::Text(_) | FileWrite::Binary(_) => 1,
        FileWrite::Remove => 2,
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn package(files: &[(&str, &str)]) -> Package {
        let mut package = Package::default();
        for (stem, text) in files {
            package.insert(&format!("{stem}.yaml"), text.as_bytes().to_vec());
        }
        package
    }

    /// Each file is named after the side that changes it.
    fn plan(decisions: SyncDecisions) -> SyncPlan {
        let base = package(&[
            ("both", "0"),
            ("dropped", "0"),
            ("mine", "0"),
            ("same", "0"),
            ("theirs", "0"),
        ]);
        let ours = package(&[("both", "1"), ("mine", "1"), ("same", "1"), ("theirs", "0")]);
        let on_disk = package(&[
            ("both", "2"),
            ("dropped", "0"),
            ("mine", "0"),
            ("new", "2"),
            ("same", "1"),
            ("theirs", "2"),
        ]);
        let scan = FolderScan {
            base: text_fingerprints(base.texts()),
            files: on_disk.into_files().into_iter().collect(),
            unread: BTreeSet::new(),
            decisions,
        };
        scan.plan(ours.to_design("", "mine.yaml"), &tela_core::MemoryStore)
            .unwrap()
    }

    #[test]
    fn each_file_goes_from_the_side_that_changed_it() {
        let plan = plan(SyncDecisions::default());
        assert_eq!(plan.conflicts, ["both.yaml"]);
        assert_eq!(plan.removals, ["dropped.yaml"]);
        assert_eq!(plan.taken_from_disk, ["new.yaml", "theirs.yaml"]);
        assert_eq!(plan.design.contents.texts["theirs.yaml"].text(), "2");
        assert_eq!(plan.writes, [("mine.yaml".into(), FileWrite::Text("1".into()))]);
    }

    #[test]
    fn the_user_decides_where_both_sides_changed_a_file() {
        let decide = |path: &str, side| {
            plan(SyncDecisions {
                conflicts: [(path.to_owned(), side)].into(),
                ..SyncDecisions::default()
            })
        };
        assert_eq!(
            decide("both.yaml", SyncSide::Disk).design.contents.texts["both.yaml"].text(),
            "2"
        );
        assert_eq!(
            decide("both.yaml", SyncSide::Design).writes[0],
            ("both.yaml".into(), FileWrite::Text("1".into()))
        );
        assert_eq!(decide("another.yaml", SyncSide::Design).conflicts, ["both.yaml"]);
    }

    #[test]
    fn a_file_is_removed_only_with_consent() {
        let decide = |side| {
            plan(SyncDecisions {
                removals: [("dropped.yaml".to_owned(), side)].into(),
                ..SyncDecisions::default()
            })
        };
        assert_eq!(
            decide(SyncSide::Design).writes.last(),
            Some(&("dropped.yaml".into(), FileWrite::Remove))
        );
        let kept = decide(SyncSide::Disk);
        assert_eq!(kept.design.contents.texts["dropped.yaml"].text(), "0");
        assert_eq!(kept.writes.len(), 1);
    }

    #[test]
    fn a_name_that_changes_only_in_case_is_removed_before_it_is_written() {
        let mut writes = [
            ("a.yaml".to_owned(), FileWrite::Remove),
            ("B.yaml".to_owned(), FileWrite::Text("".into())),
            ("b.yaml".to_owned(), FileWrite::Remove),
        ];
        sort_writes(&mut writes);
        assert_eq!(writes.map(|(path, _)| path), ["b.yaml", "B.yaml", "a.yaml"]);
    }
}
