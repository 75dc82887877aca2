//! The user's projects: saving the open one as it changes, and going from one to another.

use std::collections::HashMap;
use std::rc::Rc;

use leptos::prelude::*;
use tela_core::Design;

use super::history::History;
use super::queue::Queue;
use super::staging::Baseline;
use super::{Item, Mode, State};
use crate::platform::storage::{ProjectId, Saved, Storage, Stored, Summary};

#[derive(Clone, Copy)]
pub struct Library {
    pub open: RwSignal<ProjectId>,
    pub projects: RwSignal<Vec<Summary>>,
    storage: StoredValue<Stored<Rc<Storage>>, LocalStorage>,
    /// The latest version of each project that is waiting to be written.
    unsaved: StoredValue<HashMap<ProjectId, Design>>,
    /// How often each project had been saved when this tab last read or wrote it.
    saves: StoredValue<HashMap<ProjectId, u64>>,
    has_failed: RwSignal<bool>,
    writes: Queue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saving {
    Done,
    UnderWay,
    Failed,
}

impl Library {
    pub(super) fn new() -> Self {
        Self {
            open: RwSignal::new(ProjectId::random()),
            projects: RwSignal::default(),
            storage: StoredValue::new_local(Err("it is not open yet".to_owned())),
            unsaved: StoredValue::default(),
            saves: StoredValue::default(),
            has_failed: RwSignal::new(false),
            writes: Queue::new(),
        }
    }

    pub fn saving(self) -> Saving {
        match (self.has_failed.get(), self.writes.is_busy()) {
            (true, _) => Saving::Failed,
            (_, true) => Saving::UnderWay,
            _ => Saving::Done,
        }
    }

    pub(super) async fn connect(self) {
        self.storage.set_value(Storage::open().await.map(Rc::new));
        self.list().await;
    }

    /// Reads the list again, since other tabs may have changed it.
    pub async fn list(self) {
        if let Ok(storage) = self.storage.get_value() {
            self.projects.set(storage.list().await.unwrap_or_default());
        }
    }
}

impl State {
    pub(super) fn save(self) {
        let library = self.library;
        let id = library.open.get_untracked();
        if library.unsaved.write_value().insert(id.clone(), self.design.get_untracked()).is_none() {
            library.writes.push(async move {
                let result = self.write(id).await;
                if let (Err(cause), false) = (&result, library.has_failed.get_untracked()) {
                    self.notices
                        .error(format!("Your work cannot be saved in this browser: {cause}. Export it to keep it."));
                }
                library.has_failed.set(result.is_err());
            });
        }
    }

    async fn write(self, id: ProjectId) -> Stored<()> {
        let library = self.library;
        let Some(mut design) = library.unsaved.write_value().remove(&id) else { return Ok(()) };
        let storage = library.storage.get_value()?;
        let saves = library.saves.read_value().get(&id).copied().unwrap_or_default();
        if let Saved::Done = storage.save(&id, &design, saves).await? {
            library.saves.write_value().insert(id, saves + 1);
            return Ok(());
        }
        let copy = ProjectId::random();
        design = library.unsaved.write_value().remove(&id).unwrap_or(design);
        design.name += " (copy)";
        self.notices
            .tell(format!("Another tab has changed this project, so your version goes on as `{}`.", design.name));
        if library.open.get_untracked() == id {
            copy.remember();
            library.open.set(copy.clone());
            self.design.write().name.clone_from(&design.name);
        }
        library.saves.write_value().insert(copy.clone(), 1);
        storage.save(&copy, &design, 0).await.map(drop)
    }

    fn show(self, id: ProjectId, design: Design) {
        id.remember();
        self.library.open.set(id);
        self.trail.set(Vec::new());
        self.preview.set(None);
        self.notices.dismiss_passing();
        self.stage.mode.set(Mode::Design);
        self.stage
            .baseline
            .set(Some(Baseline { title: "the version that was opened".to_owned(), design: design.clone() }));
        self.design.set(design);
        self.history.set(History::default());
        self.screen.is_welcoming.set(false);
        self.show_other_file();
    }

    /// Opens a design as a new project. The one that was open stays in the list.
    pub(super) fn create_project(self, mut design: Design) {
        let projects = self.library.projects.read_untracked().clone();
        let numbered = (2..).map(|number| format!("{} {number}", design.name));
        let mut names = std::iter::once(design.name.clone()).chain(numbered);
        design.name = names.find(|name| projects.iter().all(|project| project.name != *name)).unwrap_or_default();
        self.show(ProjectId::random(), design);
        self.save();
        self.library.writes.push(self.library.list());
    }

    /// Whether it could be opened.
    pub(super) async fn load_project(self, id: ProjectId) -> bool {
        let loaded = async { self.library.storage.get_value()?.load(&id).await }.await;
        match loaded {
            Ok((design, saves)) => {
                self.library.saves.write_value().insert(id.clone(), saves);
                self.show(id, design);
                true
            }
            Err(cause) => {
                self.notices.error(format!("That project cannot be opened: {cause}."));
                false
            }
        }
    }

    pub fn open_project(self, id: ProjectId) {
        // It waits for the writes before it, one of which may be its own.
        self.library.writes.push(async move { self.jobs.push(async move { _ = self.load_project(id).await }) });
    }

    /// Deletes a project that is not open, and offers to bring it back.
    pub fn delete_project(self, id: ProjectId) {
        let library = self.library;
        library.writes.push(async move {
            let Ok(storage) = library.storage.get_value() else { return };
            let design = storage.load(&id).await.ok().map(|(design, _)| design);
            match (storage.delete(&id).await, design) {
                (Err(cause), _) => self.notices.error(format!("That project cannot be deleted: {cause}.")),
                (Ok(()), Some(design)) => {
                    let text = format!("Deleted the project `{}`.", design.name);
                    self.notices.offer(text, Item::new("Undo", move || self.create_project(design.clone())));
                }
                (Ok(()), None) => {}
            }
            library.list().await;
        });
    }
}
