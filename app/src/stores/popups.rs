//! The menu, picker or dialog that lies over the page, as data. `shell/popups.rs` draws it.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::compose::ComposeExport;
use tela_core::diagram::Point;
use tela_core::view::HouseRules;
use tela_core::{Blob, Design, Downgrade, LeftOut, Orchestrator, PossibleDestinations, Remark, SharedLink};
use tela_worker::{CompletionPreview, SyncDecisions, UpgradePreview};

use super::document::Revision;
use super::leak;
use crate::edit_request::{EditRequest, UnconfirmedEdit};
use crate::menu_item::{ItemSearch, MenuItem};

/// Points are in the window's coordinates. A revision is that of the text which the dialog's content was made for.
#[derive(Clone)]
pub enum Popup {
    /// Groups of items, with a rule between them.
    Menu {
        at: Point,
        groups: Vec<Vec<MenuItem>>,
    },
    /// A list that is narrowed by typing.
    Picker {
        at: Option<Point>,
        placeholder: String,
        items: Vec<MenuItem>,
        search: Option<ItemSearch>,
    },
    Prompt(Prompt),
    /// Asks how far an edit of a shared value should reach.
    SharedValue(EditRequest),
    /// Asks whether to make an edit that could not keep the meaning of the service.
    ChangedMeaning(Arc<UnconfirmedEdit>, Revision),
    /// Asks which version to keep of files that have changed both here and on disk.
    FolderConflicts(SyncQuestion),
    /// Asks whether to remove files from disk.
    FolderRemovals(SyncQuestion),
    /// Lists what opening a folder has left out.
    LeftOut(Vec<LeftOut>),
    Upgrade(Arc<UpgradePreview>, Revision),
    /// Shows a link to a snapshot, at first without any optional file.
    Share(Arc<ShareSnapshot>, Arc<SharedLink>),
    /// Asks which files of the project some added files replace.
    ReplaceFiles(Arc<AmbiguousUpload>),
    Deployment(Arc<DeploymentPreview>),
    /// Shows a Compose file, or the nodes that Compose cannot express.
    Compose(Arc<Result<ComposeExport, Vec<Remark>>>),
    HouseRules(Arc<HouseRules>),
    Completion(Arc<CompletionPreview>, Revision),
    NewProject,
    Services,
    Projects,
    Versions,
    Profiles,
    Keys,
}

/// A service as it would be exported as 1.3.
pub struct DeploymentPreview {
    pub export: Downgrade,
    /// The exported file with the files that it names.
    pub design: Design,
    pub target: Option<&'static Orchestrator>,
}

/// A question whose answer is a line of text.
#[derive(Clone)]
pub struct Prompt {
    pub title: &'static str,
    /// Names stand in backticks.
    pub text: String,
    /// The label of the text box.
    pub label: &'static str,
    pub value: PromptValue,
    pub button: &'static str,
    pub on_submit: Arc<dyn Fn(String) + Send + Sync>,
}

/// The text that a prompt starts with.
#[derive(Clone)]
pub enum PromptValue {
    /// What follows the last slash is selected.
    Text(String),
    /// The name of the file is selected, without its extension.
    FilePath(String),
}

/// Files that a save must ask about, with what the user has decided so far.
#[derive(Clone)]
pub struct SyncQuestion {
    pub paths: Vec<String>,
    pub decisions: SyncDecisions,
}

/// The design and the view as they were when the user pressed **Share**.
pub struct ShareSnapshot {
    pub design: Design,
    /// The encoded parameters of the view.
    pub view_parameters: String,
}

/// Added files that wait for the user to say where they go.
pub struct AmbiguousUpload {
    pub files: Vec<(String, Blob)>,
    /// For each added file or folder whose name the project has too, the places that it could take.
    pub name_matches: Vec<PossibleDestinations>,
    /// Whether the files were dropped, and so may be meant as a project of their own.
    pub may_be_project: bool,
}

#[derive(Default)]
pub struct PopupStore {
    current: RwSignal<Option<Popup>>,
}

impl PopupStore {
    pub fn new() -> &'static Self {
        leak(Self::default())
    }

    pub fn current(&self) -> Option<Popup> {
        self.current.get()
    }

    pub fn is_open(&self) -> bool {
        self.current.read().is_some()
    }

    /// Shows a popup in place of any other.
    pub fn open(&self, popup: Popup) {
        self.current.set(Some(popup));
    }

    pub fn open_menu(&self, at: Point, groups: Vec<Vec<MenuItem>>) {
        self.open(Popup::Menu { at, groups });
    }

    /// Without a point, the picker stands in the middle of the window.
    pub fn open_picker(&self, at: Option<Point>, placeholder: impl Into<String>, items: Vec<MenuItem>) {
        let placeholder = placeholder.into();
        self.open(Popup::Picker {
            at,
            placeholder,
            items,
            search: None,
        });
    }

    /// Removes the popup. Use `dialogs::close`, which also gives the focus back.
    pub fn clear(&self) {
        self.current.set(None);
    }
}
