//! The undo history, as snapshots. Snapshots of a design share their texts, so they are cheap.

use std::collections::VecDeque;

const MAX_STEPS: usize = 300;
/// Changes of one run that are fewer than this many milliseconds apart are one step.
const RUN_PAUSE: f64 = 800.0;

#[derive(Debug)]
pub(super) struct History<T> {
    past: VecDeque<T>,
    future: Vec<T>,
    /// The kind and the time of the last change, if the next change may join its step.
    run: Option<(Run, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// A kind of small change of which several in a row are undone together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run {
    Typing,
    /// Moving nodes with the arrow keys.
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
    /// Records the state that a change is about to replace. `now` is in milliseconds.
    pub fn record(&mut self, before: &T, run: Option<Run>, now: f64) {
        if !run.is_some_and(|run| self.is_in_run(run, now)) {
            self.past.push_back(before.clone());
            if self.past.len() > MAX_STEPS {
                self.past.pop_front();
            }
        }
        self.future.clear();
        self.run = run.map(|run| (run, now));
    }

    /// Whether the last change was of this kind, and only a moment ago.
    pub fn is_in_run(&self, run: Run, now: f64) -> bool {
        self.run
            .is_some_and(|(last_run, time)| last_run == run && now - time < RUN_PAUSE)
    }

    /// Makes the next change a step of its own.
    pub fn end_run(&mut self) {
        self.run = None;
    }

    /// Returns the state one step away. `current` is given that state, and makes the snapshot for going back again.
    pub fn step(&mut self, direction: Direction, current: impl FnOnce(&T) -> T) -> Option<T> {
        self.end_run();
        match direction {
            Direction::Undo => {
                let target = self.past.pop_back()?;
                self.future.push(current(&target));
                Some(target)
            }
            Direction::Redo => {
                let target = self.future.pop()?;
                self.past.push_back(current(&target));
                Some(target)
            }
        }
    }

    pub fn can_step(&self, direction: Direction) -> bool {
        match direction {
            Direction::Undo => !self.past.is_empty(),
            Direction::Redo => !self.future.is_empty(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_keystrokes_is_one_step_and_a_pause_ends_it() {
        let mut history = History::default();
        for (before, time) in [("", 0.0), ("a", 100.0), ("ab", 2000.0)] {
            history.record(&before, Some(Run::Typing), time);
        }
        assert_eq!(history.step(Direction::Undo, |_| "abc"), Some("ab"));
        assert_eq!(history.step(Direction::Undo, |_| "ab"), Some(""));
        assert_eq!(history.step(Direction::Undo, |_| ""), None);
        assert_eq!(history.step(Direction::Redo, |_| ""), Some("ab"));
        history.record(&"ab", None, 2100.0);
        assert!(!history.can_step(Direction::Redo));
    }

    #[test]
    fn a_nudge_does_not_join_a_keystroke() {
        let mut history = History::default();
        history.record(&1, Some(Run::Typing), 0.0);
        history.record(&2, Some(Run::Nudging), 1.0);
        assert_eq!(history.step(Direction::Undo, |_| 3), Some(2));
    }

    #[test]
    fn the_oldest_steps_are_dropped() {
        let mut history = History::default();
        for state in 0..MAX_STEPS + 2 {
            history.record(&state, None, 0.0);
        }
        assert_eq!(
            std::iter::from_fn(|| history.step(Direction::Undo, |_| 0)).last(),
            Some(2)
        );
    }
}
