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

#[derive(Clone, Copy, Debug)]
pub(super) enum Direction {
    Back,
    Forward,
}

/// Small changes that come in runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Run {
    Typing,
    Nudging,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self {
            past: VecDeque::new(),
            future: Vec::new(),
            run: None,
        }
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

    /// Whether the last change was a keystroke of a moment ago.
    pub fn is_typing(&self, now: f64) -> bool {
        self.run
            .is_some_and(|(kind, then)| kind == Run::Typing && now - then < PAUSE)
    }

    /// Makes the next change a step of its own.
    pub fn end_run(&mut self) {
        self.run = None;
    }

    /// The state one step away. `present` gives the state that is being left, having seen the one that comes.
    pub fn step(&mut self, direction: Direction, present: impl FnOnce(&T) -> T) -> Option<T> {
        self.end_run();
        match direction {
            Direction::Back => self.past.pop_back().inspect(|other| self.future.push(present(other))),
            Direction::Forward => self.future.pop().inspect(|other| self.past.push_back(present(other))),
        }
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
        assert_eq!(history.step(Direction::Back, |_| "abc"), Some("ab"));
        assert_eq!(history.step(Direction::Back, |_| "ab"), Some(""));
        assert_eq!(history.step(Direction::Back, |_| ""), None);
        assert_eq!(history.step(Direction::Forward, |_| ""), Some("ab"));
        history.record(&"ab", None);
        assert!(!history.can_redo());
    }
}
