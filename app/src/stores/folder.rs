//! The folder on disk that the open project is saved to, if it came from one.

use leptos::prelude::*;
use tela_core::{Design, Fingerprint};

use super::leak;
use crate::changed_paths::changed_paths;
use crate::platform::database::LinkedFolder;

/// The changes that saving has taken from disk into the design. A file that was removed has no fingerprint.
#[derive(Default)]
struct DiskChanges(Vec<(String, Option<Fingerprint>)>);

impl DiskChanges {
    fn record(&mut self, paths: &[String], design: &Design) {
        self.0
            .extend(paths.iter().map(|path| (path.clone(), fingerprint(design, path))));
    }

    fn reverted_by(&self, undone: &Design, restored: &Design) -> Vec<String> {
        let came_from_disk = |path: &String| self.0.contains(&(path.clone(), fingerprint(undone, path)));
        let changed = changed_paths(undone, restored).into_iter();
        changed
            .filter(|path| restored.contents.has(path) && came_from_disk(path))
            .collect()
    }
}

fn fingerprint(design: &Design, path: &str) -> Option<Fingerprint> {
    match design.contents.texts.get(path) {
        Some(source) => Some(Fingerprint::of(&source.encode())),
        None => design.contents.binaries.get(path).cloned(),
    }
}

pub struct FolderStore {
    linked: RwSignal<Option<LinkedFolder>, LocalStorage>,
    disk_changes: StoredValue<DiskChanges>,
}

impl FolderStore {
    pub fn new() -> &'static Self {
        leak(Self {
            linked: RwSignal::new_local(None),
            disk_changes: StoredValue::default(),
        })
    }

    pub fn linked(&self) -> Option<LinkedFolder> {
        self.linked.get()
    }

    pub fn is_linked(&self) -> bool {
        self.linked.read().is_some()
    }

    pub fn set_linked(&self, linked: Option<LinkedFolder>) {
        self.linked.set(linked);
    }

    /// Records that the design's content at some paths has just come from disk.
    pub fn record_disk_changes(&self, paths: &[String], design: &Design) {
        self.disk_changes.write_value().record(paths, design);
    }

    /// The paths at which an undo replaces content that came from disk by older content.
    pub fn disk_changes_reverted_by(&self, undone: &Design, restored: &Design) -> Vec<String> {
        self.disk_changes.read_value().reverted_by(undone, restored)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::design;

    #[test]
    fn only_undoing_content_from_disk_counts() {
        let original = design(&[("a", "old")]);
        let from_disk = design(&[("a", "disk")]);
        let edited = design(&[("a", "typed")]);
        let mut changes = DiskChanges::default();
        changes.record(&["a".to_owned()], &from_disk);

        assert!(changes.reverted_by(&edited, &from_disk).is_empty());
        assert_eq!(changes.reverted_by(&from_disk, &original), ["a"]);
    }
}
