//! Short messages that float over the page.

use std::time::Duration;

use leptos::prelude::*;

use super::Item;

const MOST_SHOWN: usize = 3;

#[derive(Clone)]
pub struct Notice {
    pub number: u64,
    /// Names are in backticks.
    pub text: String,
    pub is_error: bool,
    pub action: Option<Item>,
}

#[derive(Clone, Copy, Default)]
pub struct Notices {
    pub shown: RwSignal<Vec<Notice>>,
    count: StoredValue<u64>,
}

impl Notices {
    pub fn tell(self, text: impl Into<String>) {
        self.show(text.into(), false, None);
    }

    pub fn error(self, text: impl Into<String>) {
        self.show(text.into(), true, None);
    }

    /// An error, with a way out.
    pub fn fail(self, text: String, action: Item) {
        self.show(text, true, Some(action));
    }

    pub fn offer(self, text: String, action: Item) {
        self.show(text, false, Some(action));
    }

    pub fn dismiss(self, number: u64) {
        self.shown.write().retain(|notice| notice.number != number);
    }

    /// Drops what a further change makes stale. An offer stays.
    pub(super) fn dismiss_passing(self) {
        self.shown.write().retain(|notice| notice.action.is_some());
    }

    fn show(self, text: String, is_error: bool, action: Option<Item>) {
        self.count.update_value(|count| *count += 1);
        let number = self.count.get_value();
        let seconds = if is_error || action.is_some() { 15 } else { 6 };
        self.shown.update(|shown| {
            shown.retain(|notice| notice.text.split(". ").next() != text.split(". ").next());
            shown.push(Notice {
                number,
                text,
                is_error,
                action,
            });
            shown.drain(..shown.len().saturating_sub(MOST_SHOWN));
        });
        set_timeout(move || self.dismiss(number), Duration::from_secs(seconds));
    }
}
