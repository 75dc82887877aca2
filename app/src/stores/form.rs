//! The inspector's form, and the requests that other panes make of it.

use std::ops::Deref;

use leptos::prelude::*;
use tela_core::DiagnosticId;
use tela_core::view::{Field, Form};

use super::leak;
use super::selection::SelectionId;

#[derive(Default)]
pub struct FormStore {
    form: RwSignal<Option<Form>>,
    selection_id: RwSignal<SelectionId>,
    /// The fields for several nodes, with the selection that they were made for.
    common_fields: RwSignal<(Vec<Field>, SelectionId)>,
    /// Notified when an edit has changed nothing.
    refused_edits: Trigger,
    /// The inspector focuses the field that shows this problem, and then clears this.
    pub problem_to_focus: RwSignal<Option<DiagnosticId>>,
    /// The name that the user has just given to an entry of the form, which therefore starts unfolded.
    pub new_entry_name: StoredValue<Option<String>>,
}

impl FormStore {
    pub fn new() -> &'static Self {
        leak(Self::default())
    }

    /// `None` if several things are selected, or the form could not be made.
    pub fn form(&self) -> impl Deref<Target = Option<Form>> + use<> {
        self.form.read()
    }

    /// The selection that the form was made for.
    pub fn selection_id(&self) -> SelectionId {
        self.selection_id.get()
    }

    /// The fields that the nodes of a selection have in common, once they have been made.
    pub fn common_fields(&self, selection_id: SelectionId) -> Option<Vec<Field>> {
        self.common_fields
            .with(|(fields, made_for)| (*made_for == selection_id).then(|| fields.clone()))
    }

    pub fn set_common_fields(&self, fields: Vec<Field>, selection_id: SelectionId) {
        self.common_fields.set((fields, selection_id));
    }

    pub fn shows(&self, problem: &DiagnosticId) -> bool {
        self.form()
            .iter()
            .flat_map(|form| &form.sections)
            .any(|section| section.shows_diagnostic(problem))
    }

    /// A signal that fires after each refused edit. Text boxes and other controls then go back to their values.
    pub fn refusals(&self) -> Trigger {
        self.refused_edits
    }

    pub fn set(&self, form: Option<Form>, selection_id: SelectionId) {
        self.selection_id.set(selection_id);
        self.form.set(form);
    }

    pub fn clear(&self) {
        self.form.set(None);
    }

    pub fn reset_controls(&self) {
        self.refused_edits.notify();
    }
}
