//! What is showing, as opposed to what is designed. Panes talk to each other through it.

use std::sync::Arc;

use icondata_core::Icon;
use leptos::prelude::*;
use tela_core::picture::{Point, Rect};
use tela_core::{Edit, Region, SharedLink, Source, Subject};
use tela_worker::{Decisions, Proposal};

use super::{Arrival, Snapshot};
use crate::gesture::Camera;
use crate::platform::page;

/// The media type under which the palette drags a node type to the canvas.
pub const NODE_TYPE_DRAG: &str = "application/x-tela-node-type";

/// Narrower than this, the side panes start folded and cover the canvas when they open.
const NARROW: f64 = 760.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftTab {
    Types,
    Files,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RightTab {
    Inspector,
    Yaml,
}

/// Something to choose in a menu, a picker or a notice.
#[derive(Clone)]
pub struct Item {
    pub label: String,
    /// Shown after the label, and searched too.
    pub detail: String,
    pub icon: Option<Icon>,
    /// Whether the detail is a warning.
    pub is_doubtful: bool,
    pub run: Arc<dyn Fn() + Send + Sync>,
}

impl Item {
    pub fn new(label: impl Into<String>, run: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            label: label.into(),
            detail: String::new(),
            icon: None,
            is_doubtful: false,
            run: Arc::new(run),
        }
    }

    pub fn with(self, icon: Icon, detail: impl Into<String>) -> Self {
        Self {
            icon: Some(icon),
            detail: detail.into(),
            ..self
        }
    }
}

/// A question whose answer is a line of text.
#[derive(Clone)]
pub struct Prompt {
    pub title: &'static str,
    /// Names are in backticks.
    pub text: String,
    pub label: &'static str,
    pub value: String,
    pub button: &'static str,
    pub answer: Arc<dyn Fn(String) + Send + Sync>,
}

/// What lies over the page. Points are in the window's coordinates.
#[derive(Clone)]
pub enum Popup {
    /// Groups of items, with a rule between them.
    Menu {
        at: Point,
        groups: Vec<Vec<Item>>,
    },
    Picker {
        at: Option<Point>,
        prompt: String,
        items: Vec<Item>,
    },
    /// Asks how far an edit of a shared value should reach.
    Shared {
        edit: Edit,
        place: Option<Point>,
    },
    /// Asks whether to make an edit that could not keep the meaning.
    ChangedMeaning(Arc<super::HeldEdit>),
    Prompt(Prompt),
    /// Asks which version to keep of some files that have changed both here and on disk.
    Conflict(Vec<String>, Decisions),
    /// Asks whether to remove some files from disk.
    Removal(Vec<String>, Decisions),
    /// Lists what opening a folder has left out.
    LeftOut(Vec<tela_core::LeftOut>),
    /// Shows an upgrade of the text at a revision.
    Upgrade(Arc<Proposal>, u64),
    /// Shows a link of the design as it was, at first with nothing ticked.
    Share(Arc<Snapshot>, Arc<SharedLink>),
    /// Asks which files some added ones replace.
    Arrival(Arc<Arrival>),
    Services,
    Projects,
    Versions,
    Profiles,
    Keys,
}

/// What the canvas is to bring into view once it has drawn the latest graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Framing {
    All,
    Area(Rect),
    Selection,
    /// The selection, with as little movement as possible.
    Glimpse,
}

#[derive(Clone, Copy)]
pub struct Screen {
    pub camera: RwSignal<Camera>,
    pub framing: RwSignal<Option<Framing>>,
    /// None while the pane is folded.
    pub left: RwSignal<Option<LeftTab>>,
    pub right: RwSignal<Option<RightTab>>,
    pub shows_problems: RwSignal<bool>,
    pub popup: RwSignal<Option<Popup>>,
    /// The node or the group whose name is being edited on the canvas.
    pub renaming: RwSignal<Option<Subject>>,
    /// The path of a script to show in the text pane.
    pub script: RwSignal<Option<String>>,
    /// The built-in file that was last gone to, which shows as a script does.
    pub(super) built_in: RwSignal<Option<(String, Source)>>,
    /// Whether the tree of types takes the place of the canvas.
    pub shows_types: RwSignal<bool>,
    /// The text that the YAML pane is to select.
    pub sought_text: RwSignal<Option<Region>>,
    /// The message of the problem whose field the inspector is to focus.
    pub sought_field: RwSignal<Option<String>>,
    /// How many key presses are waiting for the work that is under way.
    pub waiting_keys: StoredValue<usize>,
    /// The count of the user's selections that those keys were pressed at.
    pub waiting_picks: StoredValue<u64>,
    /// The name that the user has just given to an entry of a form, which therefore starts unfolded.
    pub added_entry: RwSignal<Option<String>>,
    /// Why there is nothing to show, in a read-only view.
    pub failure: RwSignal<Option<String>>,
    pub is_welcoming: RwSignal<bool>,
    /// Counts the edits that changed nothing, after which fields go back to their values.
    pub refusals: RwSignal<u64>,
}

impl Screen {
    pub(super) fn new(is_embedded: bool) -> Self {
        let is_wide = page::width() >= NARROW && !is_embedded;
        Self {
            camera: RwSignal::default(),
            framing: RwSignal::default(),
            left: RwSignal::new(is_wide.then_some(LeftTab::Types)),
            right: RwSignal::new(is_wide.then_some(RightTab::Inspector)),
            shows_problems: RwSignal::new(is_wide),
            popup: RwSignal::default(),
            renaming: RwSignal::default(),
            script: RwSignal::default(),
            built_in: RwSignal::default(),
            shows_types: RwSignal::default(),
            sought_text: RwSignal::default(),
            sought_field: RwSignal::default(),
            waiting_keys: StoredValue::new(0),
            waiting_picks: StoredValue::new(0),
            added_entry: RwSignal::default(),
            failure: RwSignal::default(),
            is_welcoming: RwSignal::default(),
            refusals: RwSignal::default(),
        }
    }

    /// Shows a tab of the right pane. The text pane goes back from a script to the open file.
    pub fn show(self, tab: RightTab) {
        self.script.set(None);
        self.right.set(Some(tab));
    }

    pub fn fit(self) {
        self.framing.set(Some(Framing::All));
    }

    pub(super) fn show_selection(self) {
        self.framing
            .update(|framing| _ = framing.get_or_insert(Framing::Glimpse));
    }

    pub(super) fn reset_fields(self) {
        self.refusals.update(|count| *count += 1);
    }
}
