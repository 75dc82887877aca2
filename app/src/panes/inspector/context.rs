//! What all the rows of one form share: the stores and services that they use, and the file that the form is for.

use leptos::prelude::*;
use tela_core::{Edit, Slot};

use super::filter::Filter;
use crate::pickers::Pickers;
use crate::platform::pending_edits::ProjectFile;
use crate::services::analyser::Analyser;
use crate::services::assistance::Assistance;
use crate::services::editor::Editor;
use crate::services::locator::Locator;
use crate::services::navigator::Navigator;
use crate::services::revealer::Revealer;
use crate::stores::findings::FindingStore;
use crate::stores::form::FormStore;
use crate::stores::popups::PopupStore;
use crate::stores::selection::SelectionStore;

#[derive(Clone, Copy)]
pub(super) struct FormContext {
    pub findings: &'static FindingStore,
    pub selection: &'static SelectionStore,
    pub form_store: &'static FormStore,
    pub popups: &'static PopupStore,
    pub analyser: &'static Analyser,
    pub revealer: &'static Revealer,
    pub navigator: &'static Navigator,
    pub locator: &'static Locator,
    pub assistance: &'static Assistance,
    pub editor: &'static Editor,
    pub pickers: &'static Pickers,
    pub filter: Filter,
    /// The file that was open when the form was drawn.
    pub file: StoredValue<ProjectFile>,
    /// The slot that was last cleared. It tells which of two equal rows has been removed.
    pub last_cleared: StoredValue<Option<Slot>>,
}

impl FormContext {
    /// Makes an edit in the form's own file, even if another has been opened since.
    pub fn edit(self, edit: Edit) {
        let Some(file) = self.file.try_get_value() else { return };
        if let Edit::Unset(slot) = &edit {
            self.last_cleared.set_value(Some(slot.clone()));
        }
        self.editor.edit_in(file, edit.into());
    }

    /// Fires when an edit has been refused.
    pub fn refusals(self) -> Trigger {
        self.form_store.refusals()
    }
}
