//! Saving projects in the browser as they change, so that neither another tab nor a closed one loses anything.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use leptos::prelude::*;
use tela_core::{Design, Fingerprint, Source};
use tela_worker::Blobs;
use web_sys::Blob;

use super::queue::Queue;
use super::{Item, State};
use crate::platform::storage::{Loaded, ProjectId, Save, Stamp, Storage, Stored, Summary, random_word};
use crate::platform::{crash, files, page, rescue};

/// The milliseconds of work after which the text that is replaced is kept as a version.
const VERSION_INTERVAL: f64 = 5.0 * 60_000.0;
const BYTES_PER_MILLISECOND: usize = 800;

#[derive(Clone, Copy)]
pub struct Library {
    pub open: RwSignal<ProjectId>,
    /// The stored projects, with those in the bin.
    pub projects: RwSignal<Vec<Summary>>,
    storage: StoredValue<Stored<Rc<Storage>>, LocalStorage>,
    /// What tells this tab from others.
    writer: StoredValue<String>,
    /// The latest version of each project that is not written yet, or could not be.
    pub(super) unsaved: StoredValue<HashMap<ProjectId, Design>>,
    /// The projects whose turn to be written is still to come.
    queued: StoredValue<HashSet<ProjectId>>,
    seen: StoredValue<HashMap<ProjectId, Seen>>,
    /// The contents of the binaries of all projects that this tab has opened. The browser keeps them out of memory.
    blobs: StoredValue<HashMap<Fingerprint, Blob>, LocalStorage>,
    has_failed: RwSignal<bool>,
    pub(super) writes: Queue,
}

/// A stored project as this tab last read or wrote it.
#[derive(Clone, Default)]
struct Seen {
    saves: u64,
    files: BTreeMap<String, Source>,
    blobs: HashSet<Fingerprint>,
    /// When this tab last kept a version of it.
    versioned: f64,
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
            storage: StoredValue::new_local(Err("its storage is not open".to_owned())),
            writer: StoredValue::new(random_word()),
            unsaved: StoredValue::default(),
            queued: StoredValue::default(),
            seen: StoredValue::default(),
            blobs: StoredValue::new_local(HashMap::new()),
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

    pub(super) fn storage(self) -> Stored<Rc<Storage>> {
        self.storage.get_value()
    }

    /// Opens the storage, and saves what a tab had no time to as it closed.
    pub(super) async fn connect(self) {
        self.storage.set_value(Storage::open().await.map(Rc::new));
        for (id, stamp, design) in rescue::left() {
            if self.recover(&id, stamp, design).await.is_ok() {
                rescue::forget(&id);
            }
        }
        self.list().await;
    }

    async fn recover(self, id: &ProjectId, stamp: Stamp, mut design: Design) -> Stored<()> {
        let (storage, blobs) = (self.storage()?, &[]);
        if storage.save(id, Save { design: &design, stamp, blobs, keeps_version: true }).await?.is_some() {
            return Ok(());
        }
        self.load(id).await?;
        design.name += " (copy)";
        self.store(&ProjectId::random(), &design).await.map(drop)
    }

    /// Reads the list again, since other tabs may have changed it. Projects that could not be stored are in it too.
    pub async fn list(self) {
        let mut projects = async { self.storage()?.list().await }.await.unwrap_or_default();
        for (id, design) in self.unsaved.read_value().iter() {
            if projects.iter().all(|project| project.id != *id) {
                let (id, name, modified) = (id.clone(), design.name.clone(), js_sys::Date::now());
                projects.insert(0, Summary { id, name, files: design.files.len(), modified, ..Summary::default() });
            }
        }
        self.projects.set(projects);
    }

    /// A project without its being opened. What this tab could not save counts over what is stored.
    pub(super) async fn load(self, id: &ProjectId) -> Stored<Loaded> {
        let unsaved = self.unsaved.read_value().get(id).cloned();
        let loaded = match (async { self.storage()?.load(id).await }.await, unsaved) {
            (loaded, Some(design)) => {
                let folder = loaded.ok().and_then(|loaded| loaded.folder);
                let blobs = self
                    .seen
                    .read_value()
                    .get(id)
                    .iter()
                    .flat_map(|seen| &seen.blobs)
                    .filter_map(|content| Some((content.clone(), self.blob(content)?)))
                    .collect();
                Loaded { design, saves: self.stamp(id).saves, blobs, folder }
            }
            (loaded, None) => loaded?,
        };
        self.blobs.write_value().extend(loaded.blobs.clone());
        Ok(loaded)
    }

    /// Notes that this tab's next change of a project is a change of this version.
    pub(super) fn build_on(self, id: &ProjectId, loaded: &Loaded) {
        let (files, blobs) = (loaded.design.files.clone(), loaded.blobs.keys().cloned().collect());
        self.seen.write_value().insert(id.clone(), Seen { saves: loaded.saves, files, blobs, versioned: 0.0 });
    }

    /// Has the next change of the open project keep what it replaces as a version.
    pub(super) fn keep_next_version(self) {
        self.seen.write_value().entry(self.open.get_untracked()).or_default().versioned = 0.0;
    }

    pub(super) fn stamp(self, id: &ProjectId) -> Stamp {
        Stamp { saves: self.seen.read_value().get(id).map_or(0, |seen| seen.saves), writer: self.writer.get_value() }
    }

    pub(super) fn hold_blobs(self, blobs: Blobs) {
        self.blobs.write_value().extend(blobs.into_iter().map(|(content, bytes)| (content, files::blob(&bytes))));
    }

    pub(super) fn blob(self, content: &Fingerprint) -> Option<Blob> {
        self.blobs.read_value().get(content).cloned()
    }

    /// For when the page is about to end.
    pub fn rescue(self) {
        self.unsaved.read_value().iter().for_each(|(id, design)| rescue::leave(id, self.stamp(id), design));
    }

    /// Whether it was written, as opposed to overtaken by another tab.
    async fn store(self, id: &ProjectId, design: &Design) -> Stored<bool> {
        let (storage, now) = (self.storage()?, js_sys::Date::now());
        let mut seen = self.seen.read_value().get(id).cloned().unwrap_or_default();
        let new = design.binaries.values().filter(|&content| seen.blobs.insert(content.clone()));
        let blobs: Vec<_> = new.filter_map(|content| Some((content.clone(), self.blob(content)?))).collect();
        let is_due = seen.saves > 0 && now - seen.versioned > VERSION_INTERVAL && seen.files != design.files;
        let write =
            |keeps_version| storage.save(id, Save { design, stamp: self.stamp(id), blobs: &blobs, keeps_version });
        let saves = match write(is_due).await {
            // There may still be room for the design alone.
            Err(_) if is_due => write(false).await,
            result => result,
        };
        let Some(saves) = saves? else { return Ok(false) };
        let mut all = self.seen.write_value();
        let known = all.entry(id.clone()).or_default();
        *known = Seen {
            saves,
            files: design.files.clone(),
            blobs: seen.blobs,
            versioned: if is_due { now } else { known.versioned },
        };
        Ok(true)
    }
}

impl State {
    pub(super) fn save(self, design: &Design) {
        let id = self.library.open.get_untracked();
        crash::hold(id.clone(), Some(self.library.stamp(&id)), design.clone());
        self.save_as(id, design.clone());
    }

    pub(super) fn save_as(self, id: ProjectId, design: Design) {
        let (library, bytes) = (self.library, design.files.values().map(|source| source.text().len()).sum::<usize>());
        library.unsaved.write_value().insert(id.clone(), design);
        if !library.queued.write_value().insert(id.clone()) {
            return;
        }
        // Writing a large design takes long enough to be felt, so it waits for more keystrokes.
        let wait = (bytes / BYTES_PER_MILLISECOND).min(1000) as i32;
        library.writes.push(async move {
            if wait > 10 {
                page::pause(wait).await;
            }
            library.queued.write_value().remove(&id);
            let result = self.write(id).await;
            if let (Err(cause), false) = (result, library.has_failed.get_untracked()) {
                let text =
                    format!("This browser cannot keep your work: {cause}. It lasts only until you close the tab.");
                self.notices.fail(text, Item::new("Download it", move || self.download_all()));
            }
            let is_stuck = |id: &ProjectId| !library.queued.read_value().contains(id);
            let has_failed = library.unsaved.read_value().keys().any(is_stuck);
            library
                .has_failed
                .set(has_failed || (library.has_failed.get_untracked() && !library.unsaved.read_value().is_empty()));
        });
    }

    /// Tries again to write what could not be, after room has been made.
    pub(super) fn retry_saving(self) {
        self.library.unsaved.get_value().into_iter().for_each(|(id, design)| self.save_as(id, design));
    }

    async fn write(self, id: ProjectId) -> Stored<()> {
        let library = self.library;
        let Some(design) = library.unsaved.read_value().get(&id).cloned() else { return Ok(()) };
        if library.store(&id, &design).await? {
            if !library.queued.read_value().contains(&id) {
                library.unsaved.write_value().remove(&id);
                rescue::forget(&id);
            }
            return Ok(());
        }
        let (copy, mut design) = (ProjectId::random(), library.unsaved.write_value().remove(&id).unwrap_or(design));
        rescue::forget(&id);
        design.name += " (copy)";
        self.notices
            .tell(format!("Another tab has changed this project, so your version goes on as `{}`.", design.name));
        if library.open.get_untracked() == id {
            copy.remember();
            library.open.set(copy.clone());
            self.design.write().name.clone_from(&design.name);
            self.tie.set(None);
            crash::hold(copy.clone(), None, design.clone());
        }
        self.save_as(copy, design);
        Ok(())
    }
}
