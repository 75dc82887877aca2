//! What a reload keeps besides the project: the way out of an implementation, and what the edits are counted from.

use leptos::prelude::*;

use super::State;
use super::staging::Baseline;
use crate::platform::bookmark::{Bookmark, OtherVersion};

impl State {
    pub fn keep_bookmark(self) {
        if self.is_embedded || self.stage.opened.read_value().is_none() {
            return;
        }
        let present = self.design.read_untracked();
        let baseline = self.stage.baseline.get_untracked();
        let bookmark = Bookmark {
            project: self.library.open.get_untracked(),
            trail: self.trail.get_untracked(),
            opened: self
                .stage
                .opened
                .get_value()
                .map(|opened| OtherVersion::new(opened, &present)),
            baseline: baseline.map(|baseline| (baseline.title, OtherVersion::new(baseline.design, &present))),
            is_baseline_newer: self.stage.is_baseline_newer.get_untracked(),
        };
        bookmark.keep();
    }

    /// Comes straight after the project is opened, before it is analysed.
    pub(super) fn follow_bookmark(
        self,
        Bookmark {
            project,
            trail,
            opened,
            baseline,
            is_baseline_newer,
        }: Bookmark,
    ) {
        if project != self.library.open.get_untracked() {
            return;
        }
        let present = self.design.get_untracked();
        if trail.iter().all(|visit| present.files.contains_key(&visit.file)) {
            self.trail.set(trail);
            self.shorten_trail();
        }
        if let Some(opened) = opened.and_then(|opened| opened.restore(&present)) {
            self.stage.opened.set_value(Some(opened));
        }
        match baseline.and_then(|(title, version)| Some((title, version.restore(&present)?))) {
            Some((title, design)) => {
                self.stage.baseline.set(Some(Baseline { title, design }));
                self.stage.is_baseline_newer.set(is_baseline_newer);
            }
            None => self
                .notices
                .tell("The version that your edits were compared with did not last through the reload."),
        }
    }
}
