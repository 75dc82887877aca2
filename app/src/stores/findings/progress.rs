//! How far the analysis has come. This decides which replies are stale, and whether the page may give a verdict.

use tela_worker::{WorkerError, WorkerStatus};

use crate::stores::document::Revision;

#[derive(Debug, Default)]
pub(super) struct Progress {
    /// The revision that the problems are about. They come before the other findings.
    pub checked: Revision,
    /// The revision that all other findings are about.
    pub analysed: Revision,
    /// The revision at which the open file was opened. A reply about an earlier one is about another file.
    pub opened_at: Revision,
    /// False from the opening of a file until its problems and its graph have come.
    pub has_report: bool,
    /// The revision whose analysis failed, and the reason. It is not analysed again unless the user asks.
    pub failure: Option<(Revision, WorkerError)>,
    pub worker_status: WorkerStatus,
}

impl Progress {
    pub fn open_file(&mut self, revision: Revision) {
        self.opened_at = revision;
        self.has_report = false;
        self.failure = None;
    }

    pub fn is_about_open_file(&self, revision: Revision) -> bool {
        revision >= self.opened_at
    }

    /// Records that the problems of a revision have come. Returns false if they are stale and must be dropped.
    pub fn accept_problems(&mut self, revision: Revision) -> bool {
        let is_fresh = revision > self.checked && self.is_about_open_file(revision);
        if is_fresh {
            self.checked = revision;
        }
        is_fresh
    }

    /// Records that a request about the revision `asked` has failed, while the text has reached `current`.
    pub fn record_failure(&mut self, error: WorkerError, asked: Revision, current: Revision) {
        if self.is_about_open_file(asked) {
            // A user who stops the wait does not want it to begin again for what they typed meanwhile.
            let revision = if error == WorkerError::Stopped { current } else { asked };
            self.failure = Some((revision, error));
        }
    }

    pub fn failure_at(&self, revision: Revision) -> Option<WorkerError> {
        let (failed_revision, error) = self.failure.as_ref()?;
        (*failed_revision == revision).then(|| error.clone())
    }

    /// Why nothing is known of the open file as it is now.
    pub fn error(&self) -> Option<WorkerError> {
        match (&self.worker_status, &self.failure) {
            (WorkerStatus::Unavailable(error), _) | (_, Some((_, error))) => Some(error.clone()),
            _ => None,
        }
    }

    /// Whether the problems may be shown as the verdict on the text at `current`. While the user types, the problems
    /// of a moment ago will do, unless the worker is late.
    pub fn has_verdict(&self, current: Revision) -> bool {
        let is_overdue = self.worker_status != WorkerStatus::Responsive && self.checked != current;
        self.has_report && self.error().is_none() && !is_overdue
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn revision(number: usize) -> Revision {
        (0..number).fold(Revision::default(), |revision, _| revision.next())
    }

    /// A file that was opened and analysed at revision 1.
    fn analysed() -> Progress {
        let mut progress = Progress::default();
        progress.open_file(revision(1));
        assert!(progress.accept_problems(revision(1)));
        progress.has_report = true;
        progress
    }

    #[test]
    fn older_problems_do_not_replace_newer_ones() {
        let mut progress = analysed();
        assert!(progress.accept_problems(revision(3)));
        assert!(!progress.accept_problems(revision(2)));
        assert_eq!(progress.checked, revision(3));
    }

    #[test]
    fn replies_and_failures_about_the_previous_file_are_dropped() {
        let mut progress = analysed();
        progress.open_file(revision(3));
        assert!(!progress.accept_problems(revision(2)));
        progress.record_failure(WorkerError::Hung, revision(2), revision(3));
        assert_eq!(progress.error(), None);
        assert!(!progress.has_verdict(revision(3)));
    }

    #[test]
    fn a_verdict_outlasts_a_keystroke_but_not_a_late_worker() {
        let mut progress = analysed();
        assert!(progress.has_verdict(revision(2)));
        progress.worker_status = WorkerStatus::Late;
        assert!(!progress.has_verdict(revision(2)));
        assert!(progress.has_verdict(revision(1)));
    }

    #[test]
    fn a_failure_takes_the_verdict_away_and_holds_for_its_revision_only() {
        let mut progress = analysed();
        progress.record_failure(WorkerError::Hung, revision(2), revision(3));
        assert!(!progress.has_verdict(revision(3)));
        assert_eq!(progress.failure_at(revision(2)), Some(WorkerError::Hung));
        assert_eq!(progress.failure_at(revision(3)), None);
    }

    #[test]
    fn stopping_the_wait_covers_what_was_typed_meanwhile() {
        let mut progress = analysed();
        progress.record_failure(WorkerError::Stopped, revision(2), revision(3));
        assert_eq!(progress.failure_at(revision(3)), Some(WorkerError::Stopped));
    }
}
