//! This tab's knowledge of the projects in the browser's storage: what it has read, and what it has still to write.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use leptos::prelude::*;
use tela_core::{Design, Fingerprint};
use tela_worker::Blobs;
use web_sys::Blob;

use super::changed_paths::changed_paths;
use super::queue::Queue;
use crate::platform::storage::{
    Loaded, ProjectId, Save, Saved, Stamp, Storage, StorageError, Stored, Summary, Unsaved, random_word,
};
use crate::platform::{files, rescue};

/// The milliseconds of work after which the text that is replaced is kept as a version.
const VERSION_INTERVAL: f64 = 5.0 * 60_000.0;

#[derive(Clone, Copy)]
pub struct Library {
    pub open: RwSignal<ProjectId>,
    /// The stored projects, with the libraries of profiles and those in the bin.
    pub projects: RwSignal<Vec<Summary>>,
    /// Whether the browser has promised not to clear the storage on its own.
    pub is_persistent: RwSignal<bool>,
    storage: StoredValue<Stored<Rc<Storage>>, LocalStorage>,
    /// What tells this tab from others.
    pub(super) writer: StoredValue<String>,
    /// The latest state of each project that is not written yet, or could not be.
    pub(super) unsaved: StoredValue<HashMap<ProjectId, Unsaved>>,
    /// The projects whose turn to be written is still to come.
    pub(super) queued: StoredValue<HashSet<ProjectId>>,
    bases: RwSignal<HashMap<ProjectId, Base>>,
    /// The contents of the binaries of all projects that this tab has opened. The browser keeps them out of memory.
    blobs: StoredValue<HashMap<Fingerprint, Blob>, LocalStorage>,
    pub(super) has_failed: RwSignal<bool>,
    pub(super) has_asked_to_persist: StoredValue<bool>,
    /// Whether another tab has deleted the open project.
    pub(super) is_deleted: RwSignal<bool>,
    /// Whether a job that looks for the changes of other tabs is waiting for its turn.
    pub(super) will_catch_up: StoredValue<bool>,
    pub(super) writes: Queue,
}

/// A project as this tab last read or wrote it.
#[derive(Clone)]
struct Base {
    design: Design,
    saves: u64,
    unexported: BTreeSet<String>,
    /// When this tab last kept a version of it.
    versioned: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saving {
    Done,
    UnderWay,
    Failed,
}

fn all_paths(design: &Design) -> BTreeSet<String> {
    design.files.keys().chain(design.binaries.keys()).cloned().collect()
}

impl Library {
    pub(super) fn new() -> Self {
        Self {
            open: RwSignal::new(ProjectId::random()),
            projects: RwSignal::default(),
            is_persistent: RwSignal::new(false),
            storage: StoredValue::new_local(Err(StorageError::Forbidden)),
            writer: StoredValue::new(random_word()),
            unsaved: StoredValue::default(),
            queued: StoredValue::default(),
            bases: RwSignal::default(),
            blobs: StoredValue::new_local(HashMap::new()),
            has_failed: RwSignal::new(false),
            has_asked_to_persist: StoredValue::new(false),
            is_deleted: RwSignal::new(false),
            will_catch_up: StoredValue::new(false),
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

    pub fn is_deleted(self) -> bool {
        self.is_deleted.get()
    }

    /// The paths of the open project whose latest change has no copy outside this browser.
    pub fn unexported(self) -> BTreeSet<String> {
        self.bases
            .read()
            .get(&self.open.read())
            .map(|base| base.unexported.clone())
            .unwrap_or_default()
    }

    pub(super) fn storage(self) -> Stored<Rc<Storage>> {
        self.storage.get_value()
    }

    pub(super) async fn connect(self) {
        self.storage.set_value(Storage::open().await.map(Rc::new));
    }

    /// Reads the list again, since other tabs may have changed it. Projects that could not be stored are in it too.
    /// If it cannot be read, it stays as it was.
    pub async fn list(self) -> Stored<()> {
        let mut projects = match self.storage() {
            Ok(storage) => storage.list().await?,
            Err(_) => Vec::new(),
        };
        for (id, Unsaved { design, is_edit, .. }) in self.unsaved.read_value().iter() {
            if *is_edit && projects.iter().all(|project| project.id != *id) {
                let (id, name, modified) = (id.clone(), design.name.clone(), js_sys::Date::now());
                projects.insert(
                    0,
                    Summary {
                        id,
                        name,
                        files: design.files.len(),
                        modified,
                        ..Summary::default()
                    },
                );
            }
        }
        self.projects.set(projects);
        Ok(())
    }

    pub(super) fn summary(self, id: &ProjectId) -> Option<Summary> {
        self.projects
            .read_untracked()
            .iter()
            .find(|project| project.id == *id)
            .cloned()
    }

    pub(super) fn unsaved_edit(self, id: &ProjectId) -> Option<Unsaved> {
        self.unsaved
            .read_value()
            .get(id)
            .filter(|unsaved| unsaved.is_edit)
            .cloned()
    }

    /// Reads a project without its being opened. An edit that this tab has not written counts over what is stored.
    pub(super) async fn read(self, id: &ProjectId) -> Stored<Design> {
        match self.unsaved_edit(id) {
            Some(unsaved) => Ok(unsaved.design),
            None => Ok(self.load(id).await?.design),
        }
    }

    /// Like [`Self::read`], for a project that this tab is going to change.
    pub(super) async fn read_to_change(self, id: &ProjectId) -> Stored<Design> {
        if let Some(unsaved) = self.unsaved_edit(id) {
            return Ok(unsaved.design);
        }
        let loaded = self.load(id).await?;
        self.build_on(id, &loaded);
        Ok(loaded.design)
    }

    pub(super) async fn load(self, id: &ProjectId) -> Stored<Loaded> {
        let loaded = self.storage()?.load(id).await?;
        self.blobs.write_value().extend(loaded.blobs.clone());
        Ok(loaded)
    }

    /// Notes that this tab's next change of a project is a change of this state.
    pub(super) fn build_on(self, id: &ProjectId, Loaded { design, summary, .. }: &Loaded) {
        let unexported = summary.unexported.clone().unwrap_or_else(|| all_paths(design));
        let base = Base {
            design: design.clone(),
            saves: summary.saves,
            unexported,
            versioned: 0.0,
        };
        self.bases.write().insert(id.clone(), base);
        // A view of the older state must not be written over this one.
        self.unsaved.write_value().remove(id);
    }

    /// Notes that a new project came from files, a link or a starter, and so exists elsewhere too.
    pub(super) fn begin(self, id: &ProjectId, design: &Design) {
        let base = Base {
            design: design.clone(),
            saves: 0,
            unexported: BTreeSet::new(),
            versioned: 0.0,
        };
        self.bases.write().insert(id.clone(), base);
    }

    pub(super) fn stamp(self, id: &ProjectId) -> Stamp {
        let saves = self.bases.read_untracked().get(id).map_or(0, |base| base.saves);
        Stamp {
            saves,
            writer: self.writer.get_value(),
        }
    }

    pub(super) fn hold_blobs(self, blobs: Blobs) {
        self.blobs
            .write_value()
            .extend(blobs.into_iter().map(|(content, bytes)| (content, files::blob(&bytes))));
    }

    pub(super) fn blob(self, content: &Fingerprint) -> Option<Blob> {
        self.blobs.read_value().get(content).cloned()
    }

    /// The contents that are at hand of the binaries of a design and of the versions that come with it.
    pub(super) fn blobs_of(self, unsaved: &Unsaved) -> HashMap<Fingerprint, Blob> {
        let designs = unsaved.replaced.iter().chain([&unsaved.design]);
        let contents = designs.flat_map(|design| design.binaries.values());
        contents
            .filter_map(|content| Some((content.clone(), self.blob(content)?)))
            .collect()
    }

    /// For when the page is about to end.
    pub fn rescue(self) {
        for (id, unsaved) in self.unsaved.read_value().iter().filter(|(_, unsaved)| unsaved.is_edit) {
            rescue::leave(id, self.stamp(id), unsaved);
        }
    }

    /// Writes a project. With `may_keep_version`, what is stored becomes a version if one is due.
    pub(super) async fn store(self, id: &ProjectId, unsaved: &Unsaved, may_keep_version: bool) -> Stored<Saved> {
        let now = js_sys::Date::now();
        let base = self.bases.read_untracked().get(id).cloned();
        let (unexported, keeps_stored) = match &base {
            Some(base) => {
                let next = unsaved.replaced.first().unwrap_or(&unsaved.design);
                let is_due = now - base.versioned > VERSION_INTERVAL && !changed_paths(&base.design, next).is_empty();
                (
                    &base.unexported | &changed_paths(&base.design, &unsaved.design),
                    may_keep_version && is_due,
                )
            }
            None => (all_paths(&unsaved.design), false),
        };
        let blobs = self.blobs_of(unsaved);
        let save = Save {
            unsaved,
            stamp: self.stamp(id),
            blobs: &blobs,
            keeps_stored,
            unexported: Some(unexported.clone()),
        };
        let saved = self.storage()?.save(id, save).await?;
        if let Saved::Written(saves) = saved {
            let has_kept_version = keeps_stored || !unsaved.replaced.is_empty();
            let versioned = if has_kept_version {
                now
            } else {
                base.map_or(0.0, |base| base.versioned)
            };
            self.bases.write().insert(
                id.clone(),
                Base {
                    design: unsaved.design.clone(),
                    saves,
                    unexported,
                    versioned,
                },
            );
        }
        Ok(saved)
    }

    /// Notes that the open project has been copied out of the browser as it is in `design`: one file, or else all.
    pub(super) fn note_export(self, design: Design, only: Option<String>) {
        let id = self.open.get_untracked();
        self.writes.push(async move {
            let Some(mut base) = self.bases.read_untracked().get(&id).cloned() else {
                return;
            };
            let changed_since = changed_paths(&design, &base.design);
            base.unexported
                .retain(|path| changed_since.contains(path) || only.as_ref().is_some_and(|only| only != path));
            let (saves, unexported) = (base.saves, base.unexported.clone());
            self.bases.write().insert(id.clone(), base);
            let update = |summary: &mut Summary| {
                if summary.saves == saves {
                    summary.unexported = Some(unexported);
                }
            };
            // If this fails, the next visit warns of files that need no warning.
            _ = async { self.storage()?.update(&id, update).await }.await;
        });
    }
}
