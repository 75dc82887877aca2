//! Tells of the files that the sender of a link or an archive has kept back.

use leptos::prelude::*;

use super::jobs::Jobs;
use super::service;
use crate::menu_item::MenuItem;
use crate::stores::document::DocumentStore;
use crate::stores::notices::NoticeStore;
use crate::stores::panes::{LeftTab, PaneStore};
use crate::wording::list_names;

service! {
    pub struct UnsentFiles {
        document: DocumentStore,
        panes: PaneStore,
        notices: NoticeStore,
        jobs: Jobs,
    }
}

impl UnsentFiles {
    pub fn paths(&self) -> Vec<String> {
        self.document.design().contents.still_left_out().cloned().collect()
    }

    /// Names them in a notice, if there are any.
    pub(super) fn report(&'static self) {
        let paths = self.paths();
        if paths.is_empty() {
            return;
        }
        let text = format!("The sender left out {}.", list_names(paths));
        if self.document.is_embedded() {
            self.notices.info(text);
        } else {
            self.notices
                .info_with_button(text, MenuItem::new("Show", move || self.show()));
        }
    }

    /// Shows them in the Files tab. A read-only view has no such tab, and gets a notice.
    pub fn show(&'static self) {
        if self.document.is_embedded() {
            self.report();
        } else {
            self.panes.left.set(Some(LeftTab::Files));
        }
    }

    /// Clears the list. An artifact whose file was on it then counts as missing.
    pub fn forget(&'static self) {
        self.jobs
            .push(async move { self.document.update(|design| design.contents.left_out.clear()) });
    }
}
