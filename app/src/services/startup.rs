//! Opens the first project of a visit, and makes up for what was left undone while the worker could not be loaded.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::analyser::Analyser;
use super::autosave::Autosave;
use super::bookmarks::Bookmarks;
use super::jobs::Jobs;
use super::link_opener::LinkOpener;
use super::profile_catalog::ProfileCatalog;
use super::project_storage::ProjectStorage;
use super::projects::Projects;
use super::service;
use crate::menu_item::MenuItem;
use crate::platform::bookmark::Bookmark;
use crate::platform::database::{ProjectId, ProjectSummary};
use crate::platform::{rescue, site};
use crate::starters::EXAMPLES;
use crate::stores::document::{DocumentStore, Revision};
use crate::stores::library::LibraryStore;
use crate::stores::notices::NoticeStore;
use crate::stores::panes::PaneStore;

service! {
    pub struct Startup {
        document: DocumentStore,
        library: LibraryStore,
        panes: PaneStore,
        notices: NoticeStore,
        jobs: Jobs,
        analyser: Analyser,
        storage: ProjectStorage,
        autosave: Autosave,
        profile_catalog: ProfileCatalog,
        projects: Projects,
        bookmarks: Bookmarks,
        link_opener: LinkOpener,
    }
}

impl Startup {
    /// The first job of a visit.
    pub async fn run(&'static self) {
        if self.document.is_embedded() {
            self.link_opener.open_address().await;
            return;
        }
        self.storage.connect().await;
        self.autosave.recover_from_closed_tabs().await;
        let listed = self.storage.refresh_list().await;
        self.projects.purge_expired();
        spawn_local(async move { self.library.is_persistent.set(site::is_persistent().await) });

        self.open_first_project().await;
        if let Err(cause) = listed {
            self.notices.error(format!(
                "Your projects cannot be listed: {cause}. Reload the page to try again."
            ));
        }
        self.profile_catalog.refresh().await;
    }

    /// Opens the link in the address bar, or else the project that was open last, or else an example.
    async fn open_first_project(&'static self) {
        let crashed = rescue::take_crashed_project();
        let bookmark = Bookmark::take();
        if self.link_opener.open_address().await {
            return;
        }

        let Some(last) = self.last_project() else {
            return self.open_example();
        };
        if crashed.as_ref() == Some(&last.id) {
            // Opening it could crash the page again, and the user could then never get out.
            self.open_example();
            let text = format!(
                "Tela stopped last time with `{}` open, so it has not opened that again.",
                last.name
            );
            self.notices.error_with_button(
                text,
                MenuItem::new("Open it", move || self.projects.open(last.id.clone())),
            );
        } else if self.jobs.ok_or_report(self.projects.load(last.id).await).is_none() {
            self.open_example();
        } else if let Some(bookmark) = bookmark {
            self.bookmarks.restore(bookmark);
        }
    }

    /// The project that this tab had open before a reload, or else the most recently changed one.
    fn last_project(&self) -> Option<ProjectSummary> {
        let remembered = ProjectId::remembered().and_then(|id| self.library.undeleted_summary(&id));
        remembered.or_else(|| self.library.ordinary_projects().into_iter().next())
    }

    fn open_example(&self) {
        self.projects.create(EXAMPLES[0].design());
        self.panes.shows_welcome.set(true);
    }

    /// Call this when a worker that could not be loaded is being loaded again, or has loaded.
    pub fn resume_with_worker(&'static self) {
        self.analyser.retry();
        self.jobs.push(async move {
            if !self.document.is_embedded() {
                self.profile_catalog.refresh().await;
            }
            // A read-only view keeps its link in the address bar after it has opened it.
            let has_opened_link = self.document.is_embedded() && self.document.revision() != Revision::default();
            if !has_opened_link {
                self.link_opener.open_address().await;
            }
        });
    }
}
