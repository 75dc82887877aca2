//! Carries the substitution path and the baseline of comparisons through a reload.

use super::service;
use crate::platform::bookmark::{Bookmark, CompactVersion};
use crate::stores::comparison::{Baseline, ComparisonStore, OurSide};
use crate::stores::document::DocumentStore;
use crate::stores::library::LibraryStore;
use crate::stores::notices::NoticeStore;

service! {
    pub struct Bookmarks {
        document: DocumentStore,
        library: LibraryStore,
        comparison: ComparisonStore,
        notices: NoticeStore,
    }
}

impl Bookmarks {
    /// Does nothing until a project has been opened.
    pub fn store(&self) {
        let Some(opened) = self.comparison.opened_version() else {
            return;
        };
        let current = self.document.design();
        let baseline = self.comparison.baseline();
        let bookmark = Bookmark {
            project: self.library.open_id(),
            substitution_path: self.document.substitution_path_of_design(),
            opened: Some(CompactVersion::new(opened.design, &current)),
            baseline: baseline.map(|baseline| (baseline.title, CompactVersion::new(baseline.design, &current))),
            is_baseline_newer: self.comparison.our_side() == OurSide::Older,
        };
        bookmark.store();
    }

    /// Call this straight after the project is opened, before it is analysed.
    pub(super) fn restore(&self, bookmark: Bookmark) {
        if !self.library.is_open(&bookmark.project) {
            return;
        }
        self.document.restore_substitution_path(bookmark.substitution_path);

        let current = self.document.design();
        if let Some(opened) = bookmark.opened.and_then(|opened| opened.restore(&current)) {
            self.comparison.set_opened_version(opened);
        }
        if let Some((title, version)) = bookmark.baseline
            && let Some(design) = version.restore(&current)
        {
            let our_side = if bookmark.is_baseline_newer {
                OurSide::Older
            } else {
                OurSide::Newer
            };
            self.comparison.set_baseline(Some(Baseline { title, design }), our_side);
        } else {
            self.notices
                .info("The version that your edits were compared with did not last through the reload.");
        }
    }
}
