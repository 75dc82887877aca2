//! The short messages that float over the page.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::leak;
use crate::menu_item::MenuItem;
use crate::platform::clock;

const MAX_SHOWN: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NoticeId(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeKind {
    Info,
    Error,
}

#[derive(Clone)]
pub struct Notice {
    pub id: NoticeId,
    pub kind: NoticeKind,
    /// Names stand in backticks.
    pub text: String,
    pub button: Option<MenuItem>,
}

impl Notice {
    fn lifetime_in_milliseconds(&self) -> i32 {
        if self.kind == NoticeKind::Error || self.button.is_some() {
            15_000
        } else {
            6_000
        }
    }
}

#[derive(Default)]
struct NoticeList {
    /// The oldest first.
    shown: Vec<Notice>,
    last_id: NoticeId,
}

impl NoticeList {
    fn add(&mut self, kind: NoticeKind, text: String, button: Option<MenuItem>) -> Notice {
        // Two notices that open with the same sentence would look like a stutter, so the newer replaces the older.
        self.shown
            .retain(|notice| first_sentence(&notice.text) != first_sentence(&text));
        if self.shown.len() == MAX_SHOWN {
            self.shown.remove(0);
        }
        self.last_id = NoticeId(self.last_id.0 + 1);
        let notice = Notice {
            id: self.last_id,
            kind,
            text,
            button,
        };
        self.shown.push(notice.clone());
        notice
    }

    fn dismiss(&mut self, id: NoticeId) {
        self.shown.retain(|notice| notice.id != id);
    }

    fn dismiss_transient(&mut self) {
        self.shown.retain(|notice| notice.button.is_some());
    }
}

fn first_sentence(text: &str) -> &str {
    text.split(". ").next().unwrap_or(text)
}

#[derive(Default)]
pub struct NoticeStore {
    list: RwSignal<NoticeList>,
    /// Why a read-only view has nothing to show. Unlike a notice, it stays.
    pub fatal_error: RwSignal<Option<String>>,
}

impl NoticeStore {
    pub fn new() -> &'static Self {
        leak(Self::default())
    }

    pub fn shown(&self) -> Vec<Notice> {
        self.list.read().shown.clone()
    }

    pub fn info(&self, text: impl Into<String>) {
        self.show(NoticeKind::Info, text.into(), None);
    }

    pub fn error(&self, text: impl Into<String>) {
        self.show(NoticeKind::Error, text.into(), None);
    }

    pub fn info_with_button(&self, text: String, button: MenuItem) {
        self.show(NoticeKind::Info, text, Some(button));
    }

    pub fn error_with_button(&self, text: String, button: MenuItem) {
        self.show(NoticeKind::Error, text, Some(button));
    }

    fn show(&self, kind: NoticeKind, text: String, button: Option<MenuItem>) {
        let list = self.list;
        let notice = list.write().add(kind, text, button);
        spawn_local(async move {
            clock::sleep(notice.lifetime_in_milliseconds()).await;
            list.write().dismiss(notice.id);
        });
    }

    pub fn dismiss(&self, id: NoticeId) {
        self.list.write().dismiss(id);
    }

    /// Dismisses the notices that a further change makes stale. A notice with a button stays.
    pub fn dismiss_transient(&self) {
        self.list.write().dismiss_transient();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_of(texts: &[&str]) -> NoticeList {
        let mut list = NoticeList::default();
        for text in texts {
            list.add(NoticeKind::Info, text.to_string(), None);
        }
        list
    }

    fn texts(list: &NoticeList) -> Vec<&str> {
        list.shown.iter().map(|notice| notice.text.as_str()).collect()
    }

    #[test]
    fn only_the_latest_notices_show() {
        assert_eq!(texts(&list_of(&["A.", "B.", "C.", "D."])), ["B.", "C.", "D."]);
    }

    #[test]
    fn a_repeated_notice_replaces_the_earlier_and_outlives_its_timer() {
        let mut list = list_of(&["Saved. One file.", "Other."]);
        let earlier = list.shown[0].id;
        list.add(NoticeKind::Info, "Saved. Two files.".to_owned(), None);
        list.dismiss(earlier);
        assert_eq!(texts(&list), ["Other.", "Saved. Two files."]);
    }

    #[test]
    fn a_notice_with_a_button_outlasts_a_further_change() {
        let mut list = list_of(&["Renamed."]);
        list.add(
            NoticeKind::Info,
            "Deleted.".to_owned(),
            Some(MenuItem::new("Undo", || {})),
        );
        list.dismiss_transient();
        assert_eq!(texts(&list), ["Deleted."]);
    }
}
