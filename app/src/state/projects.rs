//! Going from one project to another, and making, deleting and restoring them.

use leptos::prelude::*;
use tela_core::Design;

use super::history::History;
use super::staging::Baseline;
use super::{BLANKS, Item, Mode, STARTERS, Starter, State};
use crate::platform::storage::{ProjectId, Stored, Summary, Version};
use crate::platform::{crash, rescue};

/// The milliseconds that a project stays in the bin.
const BIN_TIME: f64 = 30.0 * 24.0 * 3_600_000.0;

impl State {
    /// Opens the link in the address bar, or else the project that was open last, or else an example.
    pub(super) async fn start(self) {
        if self.is_embedded {
            self.follow_link().await;
            return;
        }
        self.library.connect().await;
        self.purge(js_sys::Date::now() - BIN_TIME);
        self.read_profiles().await;
        let crashed = rescue::take_crashed();
        if self.follow_link().await {
            return;
        }
        let projects = self.living_projects();
        let remembered = ProjectId::remembered();
        let last = projects.iter().find(|own| Some(&own.id) == remembered.as_ref()).or(projects.first());
        let is_suspect = last.is_some_and(|last| Some(&last.id) == crashed.as_ref());
        if let Some(last) = last.filter(|_| !is_suspect)
            && self.load_project(last.id.clone()).await
        {
            return;
        }
        self.create_project(STARTERS[0].design());
        self.screen.is_welcoming.set(true);
        if let Some(Summary { id, name, .. }) = last.filter(|_| is_suspect).cloned() {
            let text = format!("Tela stopped last time with `{name}` open, so it has not opened that again.");
            self.notices.fail(text, Item::new("Open it", move || self.open_project(id.clone())));
        }
    }

    fn living_projects(self) -> Vec<Summary> {
        self.library.projects.get_untracked().into_iter().filter(|project| project.deleted.is_none()).collect()
    }

    pub(super) fn show(self, design: Design) {
        self.trail.set(Vec::new());
        self.preview.set(None);
        self.notices.dismiss_passing();
        self.stage.mode.set(Mode::Design);
        self.stage.baseline.set(Some(Baseline::opened(design.clone())));
        self.stage.opened.set_value(Some(design.clone()));
        self.design.set(design);
        self.history.set(History::default());
        self.services.clear();
        self.screen.is_welcoming.set(false);
        self.show_other_file();
    }

    fn switch(self, id: ProjectId, design: Design) {
        id.remember();
        crash::hold(id.clone(), None, design.clone());
        self.library.open.set(id);
        self.tie.set(None);
        self.show(design);
    }

    /// Opens a design as a new project. The one that was open stays in the list.
    pub(super) fn create_project(self, mut design: Design) {
        let projects = self.living_projects();
        let numbered = (2..).map(|number| format!("{} {number}", design.name));
        let mut names = std::iter::once(design.name.clone()).chain(numbered);
        design.name = names.find(|name| projects.iter().all(|project| project.name != *name)).unwrap_or_default();
        self.switch(ProjectId::random(), design.clone());
        self.save(&design);
        self.library.writes.push(self.library.list());
    }

    pub fn open_starter(self, starter: &'static Starter) {
        self.jobs.push(async move { self.create_project(starter.design()) });
    }

    /// Whether it could be opened.
    async fn load_project(self, id: ProjectId) -> bool {
        let Some(loaded) = self.or_say(self.library.load(&id).await, "opened") else { return false };
        self.library.build_on(&id, &loaded);
        self.switch(id, loaded.design);
        self.tie.set(loaded.folder);
        true
    }

    fn or_say<T>(self, result: Stored<T>, verb: &str) -> Option<T> {
        result.map_err(|cause| self.notices.error(format!("That cannot be {verb}: {cause}."))).ok()
    }

    /// Runs a job after the writes before it, one of which may be of the project that it reads.
    fn when_written(self, job: impl Future<Output = ()> + 'static) {
        self.library.writes.push(async move { self.jobs.push(job) });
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
            if let Some(mut loaded) = self.or_say(self.library.load(&id).await, "duplicated") {
                loaded.design.name += " (copy)";
                self.create_project(loaded.design);
            }
        });
    }

    /// Puts a project into the bin. If it is the open one, another is opened.
    pub fn delete_project(self, id: ProjectId) {
        self.when_written(async move {
            self.library.list().await;
            let (deleted, others): (Vec<_>, Vec<_>) = self.living_projects().into_iter().partition(|own| own.id == id);
            if self.library.open.get_untracked() == id {
                match others.first() {
                    Some(other) if self.load_project(other.id.clone()).await => {}
                    _ => self.create_project(BLANKS[0].design()),
                }
            }
            let unsaved = self.library.unsaved.write_value().remove(&id);
            self.set_deleted(id.clone(), true);
            let undo = move || {
                self.set_deleted(id.clone(), false);
                unsaved.clone().into_iter().for_each(|design| self.save_as(id.clone(), design));
            };
            let name = deleted.first().map_or("", |own| &own.name);
            self.notices.offer(format!("Deleted the project `{name}`."), Item::new("Undo", undo));
        });
    }

    pub fn set_deleted(self, id: ProjectId, is_deleted: bool) {
        self.library.writes.push(async move {
            if let Ok(storage) = self.library.storage() {
                self.or_say(storage.set_deleted(&id, is_deleted).await, "done");
            }
            self.library.list().await;
            self.jobs.push(self.read_profiles());
        });
    }

    /// Removes for good what went into the bin before a time.
    pub fn purge(self, before: f64) {
        let mut doomed = self.library.projects.get_untracked();
        doomed.retain(|project| project.deleted.is_some_and(|time| time <= before));
        for project in doomed {
            self.library.writes.push(async move {
                self.or_say(async { self.library.storage()?.purge(&project.id).await }.await, "removed");
                self.library.list().await;
                self.retry_saving();
            });
        }
    }

    /// Takes over what another tab has made of the open project, unless this one has changed it too.
    pub fn catch_up(self) {
        self.when_written(async move {
            let (library, id) = (self.library, self.library.open.get_untracked());
            library.list().await;
            self.read_profiles().await;
            let known = library.stamp(&id).saves;
            let is_behind = library.projects.read_untracked().iter().any(|own| own.id == id && own.saves != known);
            let Some(Ok(loaded)) = (if is_behind { Some(library.load(&id).await) } else { None }) else { return };
            if library.unsaved.read_value().contains_key(&id)
                || library.stamp(&id).saves != known
                || untrack(|| self.is_previewing())
            {
                return;
            }
            library.build_on(&id, &loaded);
            let (mut design, present) = (loaded.design, self.design.get_untracked());
            if design.files.contains_key(&present.entry) {
                design.entry.clone_from(&present.entry);
            }
            self.tie.set(loaded.folder);
            if design.files != present.files {
                self.history.set(History::default());
                self.notices.tell("This is the project as another tab has left it.");
            }
            crash::hold(id, None, design.clone());
            self.replace(|own| *own = design);
        });
    }

    async fn version(self, version: Version) -> Option<Design> {
        let id = self.library.open.get_untracked();
        self.or_say(async { self.library.storage()?.version(&id, version).await }.await, "opened")
    }

    pub fn compare_with_version(self, version: Version, title: String) {
        self.jobs.push(async move {
            self.version(version).await.into_iter().for_each(|design| self.compare_with(title.clone(), design))
        });
    }

    /// It is a step that can be undone, and what it replaces becomes a version.
    pub fn restore_version(self, version: Version) {
        self.when_written(async move {
            let Some(mut old) = self.version(version).await else { return };
            self.end_preview();
            self.library.keep_next_version();
            self.trail.set(Vec::new());
            self.commit(None, |design| {
                old.name.clone_from(&design.name);
                *design = old;
            });
            self.notices.tell("Restored that version. The one that it replaced is among the earlier versions.");
        });
    }
}
