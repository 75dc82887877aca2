//! What the page knows, and the only code that changes it. Panes read its signals and call its methods.

mod adding;
mod analysis;
mod asking;
mod assistance;
mod changed_paths;
mod clipboard;
mod comparing;
mod conflicts;
mod drilling;
mod editing;
mod exports;
mod filing;
mod focus;
mod folder;
mod history;
mod library;
mod links;
mod merging;
mod moving;
mod nesting;
mod notices;
mod opening;
mod pending;
mod pictures;
mod placement;
mod preview;
mod profiles;
mod projects;
mod queue;
mod reading;
mod reloading;
mod renames;
mod rules;
mod saving;
mod screen;
mod scripts;
mod selection;
mod services;
mod staging;
mod starters;
mod supplying;
mod tabs;
mod upgrading;
mod verdicts;
mod versions;
mod viewpoint;
mod visibility;

use std::sync::Arc;

pub use adding::Arrival;
use analysis::Findings;
pub use changed_paths::listed;
use clipboard::Copied;
pub use comparing::ComparedSides;
pub use conflicts::ConflictedFile;
use conflicts::Conflicts;
pub use editing::{HeldEdit, capitalised};
pub use filing::FileKind;
pub use focus::Focus;
use history::History;
use leptos::prelude::*;
use library::Library;
pub use library::Saving;
pub use links::{Snapshot, with_embedding};
pub use notices::{Notice, Notices};
pub use opening::address;
use pending::Pending;
pub use pictures::Format;
pub use preview::Preview;
pub use profiles::{Declarations, ProfileLibrary};
use queue::Queue;
pub use screen::{Framing, Item, LeftTab, NODE_TYPE_DRAG, Popup, Prompt, RightTab, Screen};
use services::Services;
pub use staging::Mode;
use staging::Stage;
pub use starters::{BLANKS, STARTERS, Starter};
use tela_core::picture::Sketch;
use tela_core::{Design, Fingerprint, Positions, Source, Subject};
use tela_worker::Visit;
pub use verdicts::Verdicts;

use crate::platform::page;
pub use crate::platform::pending::ProjectFile;
use crate::platform::storage::Tie;
use crate::platform::worker::{Core, Status};

/// A bundle of handles, which is copied freely.
#[derive(Clone, Copy)]
pub struct State {
    design: RwSignal<Design>,
    /// Counts the changes of the text and of the open file. An answer about an earlier revision is stale.
    revision: RwSignal<u64>,
    history: RwSignal<History<Design>>,
    /// The abstract nodes through which the open file was entered, the outermost first.
    trail: RwSignal<Vec<Visit>>,
    /// While it is some, `design` is a passing copy with the flattened service open.
    preview: RwSignal<Option<Preview>>,
    selection: RwSignal<Vec<Subject>>,
    /// Counts the times that something else was selected.
    selections: StoredValue<u64>,
    /// Counts those of them that were the user's doing, and not the result of an edit.
    pub picks: StoredValue<u64>,
    core: StoredValue<Core, LocalStorage>,
    pub worker_status: RwSignal<Status>,
    /// Edits, undoing and exports run one after another, so that each sees the result of the one before.
    jobs: Queue,
    pending: Pending,
    /// The project's folder on disk, and what that held when it was last read or written.
    tie: RwSignal<Option<Tie>, LocalStorage>,
    /// The files that Save has taken in from that folder, each with the content that came.
    taken_in: StoredValue<Vec<(String, Option<Fingerprint>)>>,
    /// Whether the page is a read-only view of a link, which stores nothing.
    pub is_embedded: bool,
    /// What the canvas draws.
    pub sketch: Memo<Arc<Sketch>>,
    /// The libraries of My profiles, the one that was added last first.
    pub profiles: RwSignal<Vec<ProfileLibrary>>,
    copied: StoredValue<Copied>,
    pub conflicts: Conflicts,
    pub findings: Findings,
    pub library: Library,
    pub notices: Notices,
    pub screen: Screen,
    pub services: Services,
    pub stage: Stage,
}

impl State {
    pub fn new() -> Self {
        let is_embedded = page::fragment().iter().any(|(key, _)| key == links::EMBED);
        let design = RwSignal::new(Design::new("", [(String::new(), Source::from(""))].into()));
        let (findings, stage) = (Findings::new(), Stage::default());
        let worker_status = RwSignal::default();
        let state = Self {
            design,
            sketch: nesting::sketch(design, findings.graph, stage.shown),
            copied: StoredValue::default(),
            revision: RwSignal::new(0),
            history: RwSignal::default(),
            trail: RwSignal::default(),
            preview: RwSignal::default(),
            selection: RwSignal::default(),
            selections: StoredValue::default(),
            picks: StoredValue::default(),
            core: StoredValue::new_local(Core::new(worker_status)),
            worker_status,
            jobs: Queue::new(),
            pending: Pending::default(),
            tie: RwSignal::new_local(None),
            taken_in: StoredValue::default(),
            is_embedded,
            profiles: RwSignal::default(),
            conflicts: Conflicts::new(design),
            findings,
            library: Library::new(),
            notices: Notices::default(),
            screen: Screen::new(is_embedded),
            services: Services::default(),
            stage,
        };
        state.follow_selection();
        state.follow_worker();
        state.follow_open_file();
        state.jobs.push(state.start());
        state
    }

    pub fn design(self) -> ReadSignal<Design> {
        self.design.read_only()
    }

    pub fn entry(self) -> String {
        self.design.with(|design| design.entry.clone())
    }

    /// The content of the open file.
    pub fn source(self) -> Source {
        self.design
            .with(|design| design.files.get(&design.entry).cloned().unwrap_or(Source::from("")))
    }

    /// The stored positions of the open file's nodes.
    pub fn positions(self) -> Positions {
        self.design
            .with(|design| design.positions().cloned().unwrap_or_default())
    }

    /// Whether the open file can be changed on the canvas.
    pub fn is_editable(self) -> bool {
        self.findings.is_readable.get()
            && self.failure().is_none()
            && !self.is_read_only()
            && self.stage.mode.get() == Mode::Design
    }

    /// Whether the canvas shows the nodes at their own positions.
    pub fn can_move(self) -> bool {
        self.findings.is_readable.get()
            && !self.is_embedded
            && !self.screen.shows_types.get()
            && self.stage.mode.get() == Mode::Design
            && self.stage.shown.read().is_none()
    }

    pub fn is_read_only(self) -> bool {
        self.is_embedded || self.is_previewing()
    }

    /// Runs a job in its turn, and says why if it fails.
    fn try_job(self, job: impl Future<Output = Result<(), String>> + 'static) {
        self.jobs
            .push(async move { _ = job.await.map_err(|cause| self.notices.error(editing::sentence(&cause))) });
    }

    /// Whether an edit or an analysis is under way.
    pub fn is_busy(self) -> bool {
        self.jobs.is_busy()
    }

    /// Runs something once the edits that are under way have landed.
    pub fn when_settled(self, job: impl Future<Output = ()> + 'static) {
        self.jobs.push(self.analyse());
        self.jobs.push(job);
    }
}

pub fn use_state() -> State {
    expect_context()
}
