//! Going from one project to another, and making, deleting and restoring them.

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::Design;

use super::history::History;
use super::staging::Baseline;
use super::{BLANKS, Item, Mode, STARTERS, Starter, State};
use crate::platform::bookmark::Bookmark;
use crate::platform::storage::{ProjectId, Stored, Summary, Unsaved};
use crate::platform::{crash, rescue, site};

/// The milliseconds that a project stays in the bin.
const BIN_TIME: f64 = 30.0 * 24.0 * 3_600_000.0;

impl State {
    pub(super) async fn start(self) {
        if self.is_embedded {
            self.follow_link().await;
            return;
        }
        self.library.connect().await;
        self.recover().await;
        let listed = self.library.list().await;
        self.purge(js_sys::Date::now() - BIN_TIME);
        spawn_local(async move { self.library.is_persistent.set(site::is_persistent(false).await) });
        self.open_first_project().await;
        if let Err(cause) = listed {
            self.notices.error(format!(
                "Your projects cannot be listed: {cause}. Reload the page to try again."
            ));
        }
        self.refresh_profiles().await;
    }

    /// Opens the link in the address bar, or else the project that was open last, or else an example.
    async fn open_first_project(self) {
        let crashed = rescue::take_crashed();
        let bookmark = Bookmark::take();
        if self.follow_link().await {
            return;
        }
        let projects = self.living_projects();
        let remembered = ProjectId::remembered();
        let remembered = remembered
            .and_then(|id| self.library.summary(&id))
            .filter(|summary| summary.deleted.is_none());
        let last = remembered.as_ref().or(projects.first());
        let is_suspect = last.is_some_and(|last| Some(&last.id) == crashed.as_ref());
        if let Some(last) = last.filter(|_| !is_suspect)
            && self.load_project(last.id.clone()).await
        {
            if let Some(bookmark) = bookmark {
                self.follow_bookmark(bookmark);
            }
            return;
        }
        self.create_project(STARTERS[0].design());
        self.screen.is_welcoming.set(true);
        if let Some(Summary { id, name, .. }) = last.filter(|_| is_suspect).cloned() {
            let text = format!("Tela stopped last time with `{name}` open, so it has not opened that again.");
            self.notices
                .fail(text, Item::new("Open it", move || self.open_project(id.clone())));
        }
    }

    fn living_projects(self) -> Vec<Summary> {
        let mut projects = self.library.projects.get_untracked();
        projects.retain(|project| project.deleted.is_none() && !project.id.is_library());
        projects
    }

    pub(super) fn show(self, design: Design) {
        self.trail.set(Vec::new());
        self.preview.set(None);
        self.notices.dismiss_passing();
        self.stage.mode.set(Mode::Design);
        self.stage.baseline.set(Some(Baseline::opened(design.clone())));
        self.stage.is_baseline_newer.set(false);
        self.stage.opened.set_value(Some(design.clone()));
        self.design.set(design);
        self.history.set(History::default());
        self.services.clear();
        self.show_conflicts(false);
        self.screen.is_welcoming.set(false);
        self.show_other_file();
    }

    fn switch(self, id: ProjectId, design: Design) {
        id.remember();
        crash::hold(id.clone(), design.clone());
        self.library.open.set(id);
        self.library.is_deleted.set(false);
        self.tie.set(None);
        self.show(design);
    }

    /// Opens a design that came from outside as a new project. The one that was open stays in the list.
    pub(super) fn create_project(self, design: Design) {
        let id = ProjectId::random();
        self.library.begin(&id, &design);
        self.add_project(id, design);
    }

    fn add_project(self, id: ProjectId, mut design: Design) {
        design.name = free_name(&design.name, &self.living_projects());
        self.switch(id, design.clone());
        self.save(&design);
        self.library.writes.push(async move { _ = self.library.list().await });
    }

    pub fn open_starter(self, starter: &'static Starter) {
        self.jobs.push(async move { self.create_project(starter.design()) });
    }

    /// Whether it could be opened.
    pub(super) async fn load_project(self, id: ProjectId) -> bool {
        let read = async {
            let tie = match self.library.storage() {
                Ok(storage) => storage.tie(&id).await?,
                Err(_) => None,
            };
            Ok((self.library.read_to_change(&id).await?, tie))
        };
        let Some((design, tie)) = self.or_say(read.await, "opened") else {
            return false;
        };
        self.switch(id, design);
        self.tie.set(tie);
        true
    }

    pub(super) fn or_say<T>(self, result: Stored<T>, verb: &str) -> Option<T> {
        result
            .map_err(|cause| self.notices.error(format!("That cannot be {verb}: {cause}.")))
            .ok()
    }

    pub fn open_project(self, id: ProjectId) {
        self.when_written(async move { _ = self.load_project(id).await });
    }

    pub fn rename_project(self, name: &str) {
        self.end_preview();
        self.amend(|design| name.clone_into(&mut design.name));
    }

    pub fn duplicate_project(self, id: ProjectId) {
        self.when_written(async move {
            if let Some(mut design) = self.or_say(self.library.read(&id).await, "duplicated") {
                design.name += " (copy)";
                self.add_project(ProjectId::random(), design);
            }
        });
    }

    pub fn delete_project(self, id: ProjectId) {
        self.when_written(async move {
            _ = self.library.list().await;
            let name = self
                .library
                .summary(&id)
                .map(|summary| summary.name)
                .unwrap_or_default();
            let unsaved = self.move_to_bin(&id).await;
            let text = format!(
                "Deleted the {} `{name}`.",
                if id.is_library() { "library" } else { "project" }
            );
            self.notices.offer(
                text,
                Item::new("Undo", move || self.undelete(id.clone(), unsaved.clone())),
            );
        });
    }

    /// If the project is the open one, another is opened. Gives what the storage had no room for.
    pub(super) async fn move_to_bin(self, id: &ProjectId) -> Option<Unsaved> {
        if self.library.open.get_untracked() == *id {
            match self.living_projects().into_iter().find(|other| other.id != *id) {
                Some(other) if self.load_project(other.id.clone()).await => {}
                _ => self.create_project(BLANKS[0].design()),
            }
        }
        // An edit that is still to be written would take the project out of the bin again.
        self.library.writes.finished().await;
        self.set_deleted(id.clone(), true);
        self.library.unsaved.write_value().remove(id)
    }

    fn undelete(self, id: ProjectId, unsaved: Option<Unsaved>) {
        if let Some(unsaved) = unsaved {
            self.save_as(id.clone(), unsaved);
        }
        self.set_deleted(id, false);
    }

    pub fn set_deleted(self, id: ProjectId, is_deleted: bool) {
        self.library.writes.push(async move {
            if let Ok(storage) = self.library.storage() {
                let change = |summary: &mut Summary| summary.deleted = is_deleted.then(js_sys::Date::now);
                self.or_say(storage.update(&id, change).await, "done");
            }
            site::announce_change();
            _ = self.library.list().await;
            self.jobs.push(async move {
                self.refresh_profiles().await;
                self.supply_profiles();
            });
        });
    }

    /// Removes for good what went into the bin before a time.
    pub fn purge(self, before: f64) {
        for project in self.library.projects.get_untracked() {
            let Some(deleted) = project.deleted.filter(|&time| time <= before) else {
                continue;
            };
            self.library.writes.push(async move {
                self.or_say(
                    async { self.library.storage()?.purge(&project.id, deleted).await }.await,
                    "removed",
                );
                crate::platform::pending::remove_all(&project.id);
                site::announce_change();
                _ = self.library.list().await;
                self.retry_saving();
            });
        }
    }
}

/// A name that none of some projects has: the wanted one, or else that with a number.
pub(super) fn free_name(wanted: &str, projects: &[Summary]) -> String {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    names
        .find(|name| projects.iter().all(|project| project.name != *name))
        .unwrap_or_default()
}
