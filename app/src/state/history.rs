//! The one undo history, as snapshots. A design's texts are shared between snapshots, so they are cheap.

use std::collections::VecDeque;

const MOST_STEPS: usize = 300;
/// Keystrokes less than this many milliseconds apart are one step.
const PAUSE: f64 = 800.0;

#[derive(Debug)]
pub(super) struct History<T> {
    past: VecDeque<T>,
    future: Vec<T>,
    /// The kind and the time of the last step, if the next may join it.
    run: Option<(Run, f64)>,
}

/// Small changes that come in runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Run {
    Typing,
    Nudging,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self { past: VecDeque::new(), future: Vec::new(), run: None }
    }
}

impl<T: Clone> History<T> {
    /// Notes the state that a change is about to replace.
    pub fn record(&mut self, before: &T, run: Option<(Run, f64)>) {
        let goes_on =
            matches!((self.run, run), (Some((last, then)), Some((kind, now))) if last == kind && now - then < PAUSE);
        if !goes_on {
            self.past.push_back(before.clone());
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
        }
        self.future.clear();
        self.run = run;
    }

    /// Makes the next change a step of its own.
    pub fn end_run(&mut self) {
        self.run = None;
    }

    pub fn undo(&mut self, present: &T) -> Option<T> {
        self.end_run();
        self.past.pop_back().inspect(|_| self.future.push(present.clone()))
    }

    pub fn redo(&mut self, present: &T) -> Option<T> {
        self.future.pop().inspect(|_| self.past.push_back(present.clone()))
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_keystrokes_is_one_step_and_a_pause_ends_it() {
        let mut history = History::default();
        for (before, time) in [("", 0.0), ("a", 100.0), ("ab", 2000.0)] {
            history.record(&before, Some((Run::Typing, time)));
        }
        assert_eq!(history.undo(&"abc"), Some("ab"));
        assert_eq!(history.undo(&"ab"), Some(""));
        assert_eq!(history.undo(&""), None);
        assert_eq!(history.redo(&""), Some("ab"));
        history.record(&"ab", None);
        assert!(!history.can_redo());
    }
}
