//! Tracks what this tab has read from the browser's storage, and what it has still to write.

use std::collections::{BTreeSet, HashMap, HashSet};

use tela_core::Design;

use crate::changed_paths::changed_paths;
use crate::platform::database::{ProjectId, ProjectSummary, UnsavedDesign};

/// After this many milliseconds of work, the stored design is kept as a version before it is overwritten.
const VERSION_INTERVAL: f64 = 5.0 * 60_000.0;

/// A project as this tab last read or wrote it.
struct StoredState {
    design: Design,
    saves: u64,
    /// The paths whose latest change has no copy outside the browser.
    unexported: BTreeSet<String>,
    /// When this tab last kept a version of the project.
    version_kept_at: f64,
}

/// What one write records besides the design.
#[derive(Debug)]
pub struct WritePlan {
    pub unexported: BTreeSet<String>,
    /// Whether the design that is stored now becomes a version.
    pub keeps_stored_version: bool,
}

#[derive(Default)]
pub struct SaveTracker {
    stored: HashMap<ProjectId, StoredState>,
    /// The latest state of each project that has not been written yet, or could not be.
    unsaved: HashMap<ProjectId, UnsavedDesign>,
    /// The projects whose write is queued and has not begun.
    queued: HashSet<ProjectId>,
    has_failed: bool,
}

impl SaveTracker {
    /// Records that this tab's next change of a project builds on a state that it has just read.
    pub fn record_loaded(&mut self, id: &ProjectId, design: &Design, summary: &ProjectSummary) {
        let unexported = summary.unexported.clone().unwrap_or_else(|| all_paths(design));
        self.set_stored(id, design, summary.saves, unexported);
        // A view of an older state must not be written over this one.
        self.unsaved.remove(id);
    }

    /// Records a new project that came from files, a link or a starter, and so has a copy outside the browser.
    pub fn record_imported(&mut self, id: &ProjectId, design: &Design) {
        self.set_stored(id, design, 0, BTreeSet::new());
    }

    fn set_stored(&mut self, id: &ProjectId, design: &Design, saves: u64, unexported: BTreeSet<String>) {
        let state = StoredState {
            design: design.clone(),
            saves,
            unexported,
            version_kept_at: 0.0,
        };
        self.stored.insert(id.clone(), state);
    }

    /// How many saves the project had when this tab last read or wrote it.
    pub fn known_saves(&self, id: &ProjectId) -> u64 {
        self.stored.get(id).map_or(0, |stored| stored.saves)
    }

    /// The paths whose latest change has no copy outside the browser.
    pub fn unexported(&self, id: &ProjectId) -> BTreeSet<String> {
        self.stored
            .get(id)
            .map(|stored| stored.unexported.clone())
            .unwrap_or_default()
    }

    pub fn all_unsaved(&self) -> impl Iterator<Item = (&ProjectId, &UnsavedDesign)> {
        self.unsaved.iter()
    }

    /// The unsaved state of a project, unless only its view has changed.
    pub fn unsaved_edit(&self, id: &ProjectId) -> Option<&UnsavedDesign> {
        self.unsaved.get(id).filter(|unsaved| unsaved.is_edit)
    }

    /// Whether some work could not be written, and has not been written since.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Merges a change into what is unsaved. Returns true if the caller must queue a write, and false if one is queued.
    pub fn add_change(&mut self, id: &ProjectId, mut change: UnsavedDesign) -> bool {
        if let Some(earlier) = self.unsaved.remove(id) {
            change.is_edit |= earlier.is_edit;
            change.replaced.splice(..0, earlier.replaced);
        }
        self.unsaved.insert(id.clone(), change);
        self.queued.insert(id.clone())
    }

    /// Returns what to write. A change after this call needs a write of its own.
    pub fn begin_write(&mut self, id: &ProjectId) -> Option<UnsavedDesign> {
        self.queued.remove(id);
        self.unsaved.get(id).cloned()
    }

    pub fn plan_write(&self, id: &ProjectId, unsaved: &UnsavedDesign, now: f64) -> WritePlan {
        let Some(stored) = self.stored.get(id) else {
            return WritePlan {
                unexported: all_paths(&unsaved.design),
                keeps_stored_version: false,
            };
        };
        // If the write keeps versions of its own, the stored design is needed only if it differs from their first.
        let successor = unsaved.replaced.first().unwrap_or(&unsaved.design);
        let is_version_due = now - stored.version_kept_at > VERSION_INTERVAL;
        WritePlan {
            unexported: &stored.unexported | &changed_paths(&stored.design, &unsaved.design),
            keeps_stored_version: is_version_due && !changed_paths(&stored.design, successor).is_empty(),
        }
    }

    /// Records that the database now has a design, with a number of saves.
    pub fn record_written(&mut self, id: &ProjectId, written: &UnsavedDesign, plan: WritePlan, saves: u64, now: f64) {
        let has_kept_version = plan.keeps_stored_version || !written.replaced.is_empty();
        let previous_version_time = self.stored.get(id).map_or(0.0, |stored| stored.version_kept_at);
        let state = StoredState {
            design: written.design.clone(),
            saves,
            unexported: plan.unexported,
            version_kept_at: if has_kept_version { now } else { previous_version_time },
        };
        self.stored.insert(id.clone(), state);
    }

    /// Forgets what a write has dealt with. Returns false if the project has changed again meanwhile.
    pub fn finish_write(&mut self, id: &ProjectId, written: &UnsavedDesign) -> bool {
        if !self.queued.contains(id) {
            self.unsaved.remove(id);
            return true;
        }
        if let Some(later) = self.unsaved.get_mut(id) {
            later.replaced.drain(..written.replaced.len().min(later.replaced.len()));
        }
        false
    }

    /// Gives up writing a project, and returns what was unsaved.
    pub fn take_unsaved(&mut self, id: &ProjectId) -> Option<UnsavedDesign> {
        self.unsaved.remove(id)
    }

    /// Updates [`Self::has_failed`] after a write. Work has failed if it is unsaved with no write queued, and after
    /// that it counts as failed until everything is written.
    pub fn update_failure(&mut self) {
        let had_failed = self.has_failed;
        self.has_failed = self.unsaved.keys().any(|id| had_failed || !self.queued.contains(id));
    }

    /// Records that one file, or with `None` every file, has left the browser as it is in `exported`. Returns false if
    /// the project has never been read or written.
    pub fn record_export(&mut self, id: &ProjectId, exported: &Design, only_path: Option<&str>) -> bool {
        let Some(stored) = self.stored.get_mut(id) else {
            return false;
        };
        let changed_since = changed_paths(exported, &stored.design);
        let was_left_out = |path: &String| only_path.is_some_and(|only_path| only_path != path);
        stored
            .unexported
            .retain(|path| changed_since.contains(path) || was_left_out(path));
        true
    }
}

fn all_paths(design: &Design) -> BTreeSet<String> {
    design.contents.paths().cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::design;

    /// A time that is long after 1970, like the browser's.
    const START: f64 = 1e12;

    fn id() -> ProjectId {
        "project".to_owned().into()
    }

    fn edit(a: &str, b: &str) -> UnsavedDesign {
        UnsavedDesign::edit(design(&[("a", a), ("b", b)]))
    }

    fn imported() -> SaveTracker {
        let mut tracker = SaveTracker::default();
        tracker.record_imported(&id(), &edit("0", "0").design);
        tracker
    }

    /// Saves a change successfully. Returns whether the stored design was kept as a version.
    fn save(tracker: &mut SaveTracker, change: UnsavedDesign, now: f64) -> bool {
        tracker.add_change(&id(), change);
        let unsaved = tracker.begin_write(&id()).unwrap();
        let plan = tracker.plan_write(&id(), &unsaved, now);
        let keeps_stored_version = plan.keeps_stored_version;
        tracker.record_written(&id(), &unsaved, plan, tracker.known_saves(&id()) + 1, now);
        assert!(tracker.finish_write(&id(), &unsaved));
        tracker.update_failure();
        keeps_stored_version
    }

    fn unexported(tracker: &SaveTracker) -> Vec<String> {
        tracker.unexported(&id()).into_iter().collect()
    }

    #[test]
    fn changes_before_a_write_join_it_and_a_view_does_not_hide_an_edit() {
        let mut tracker = imported();
        assert!(tracker.add_change(&id(), edit("1", "0")));
        let view = UnsavedDesign {
            is_edit: false,
            ..edit("1", "0")
        };
        assert!(!tracker.add_change(&id(), view));
        assert!(tracker.begin_write(&id()).unwrap().is_edit);
    }

    #[test]
    fn a_change_during_a_write_stays_unsaved_without_the_versions_that_were_written() {
        let mut tracker = imported();
        let mut with_version = edit("1", "0");
        with_version.replaced.push(edit("0", "0").design);
        tracker.add_change(&id(), with_version);
        let written = tracker.begin_write(&id()).unwrap();

        assert!(tracker.add_change(&id(), edit("2", "0")));
        assert!(!tracker.finish_write(&id(), &written));
        tracker.update_failure();
        let rest = tracker.unsaved_edit(&id()).unwrap();
        assert_eq!((rest.design.contents.texts["a"].text(), rest.replaced.len()), ("2", 0));
        assert!(!tracker.has_failed());
    }

    #[test]
    fn a_failure_lasts_until_everything_is_written() {
        let mut tracker = imported();
        tracker.add_change(&id(), edit("1", "0"));
        tracker.begin_write(&id());
        tracker.update_failure();
        assert!(tracker.has_failed());

        tracker.add_change(&id(), edit("2", "0"));
        tracker.update_failure();
        assert!(tracker.has_failed());
        save(&mut tracker, edit("3", "0"), START);
        assert!(!tracker.has_failed());
    }

    #[test]
    fn a_version_is_kept_at_the_first_edit_and_then_after_an_interval() {
        let mut tracker = imported();
        assert!(!save(&mut tracker, edit("0", "0"), START));
        assert!(save(&mut tracker, edit("1", "0"), START));
        assert!(!save(&mut tracker, edit("2", "0"), START + VERSION_INTERVAL / 2.0));
        assert!(save(&mut tracker, edit("3", "0"), START + VERSION_INTERVAL + 1.0));
    }

    #[test]
    fn an_export_covers_only_the_files_and_the_content_that_it_had() {
        let mut tracker = imported();
        save(&mut tracker, edit("1", "1"), START);
        assert_eq!(unexported(&tracker), ["a", "b"]);

        tracker.record_export(&id(), &edit("1", "1").design, Some("a"));
        assert_eq!(unexported(&tracker), ["b"]);
        tracker.record_export(&id(), &edit("1", "older").design, None);
        assert_eq!(unexported(&tracker), ["b"]);
        tracker.record_export(&id(), &edit("1", "1").design, None);
        assert!(unexported(&tracker).is_empty());
    }
}
