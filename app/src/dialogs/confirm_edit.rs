//! The questions that are asked before an edit that would do more than the user may expect.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::Reach;

use super::sheet::{Answers, Sheet};
use crate::edit_request::{EditRequest, UnconfirmedEdit};
use crate::services::editor::Editor;
use crate::stores::document::Revision;
use crate::widgets::MeaningChanges;

/// Asks how far an edit should reach, if other places share the value.
#[component]
pub fn SharedValueDialog(request: EditRequest, editor: &'static Editor, on_close: Callback<()>) -> impl IntoView {
    let request = StoredValue::new(request);
    let on_answer = move |reach: Reach| {
        editor.edit(request.get_value().with_reach(reach));
        on_close.run(());
    };
    view! {
        <Sheet title="This value is shared" on_close>
            <p>"Other places have the same value, through a YAML alias or " <code>"copy"</code> "."</p>
            <Answers secondary=("Change it for all", Reach::All) primary=("Only here", Reach::Here) on_answer />
        </Sheet>
    }
}

/// Asks whether to make an edit that could not keep the meaning of the service.
#[component]
pub fn ChangedMeaningDialog(
    edit: Arc<UnconfirmedEdit>,
    planned_at: Revision,
    editor: &'static Editor,
    on_close: Callback<()>,
) -> impl IntoView {
    let changes = edit.change.meaning_changes.clone();
    let edit = StoredValue::new(edit);
    let on_answer = move |is_confirmed: bool| {
        if is_confirmed {
            editor.confirm(edit.get_value(), planned_at);
        }
        on_close.run(());
    };
    view! {
        <Sheet title="This would change the service" on_close>
            <p>"The result would not mean quite what the service means now. Nothing has been changed yet."</p>
            <MeaningChanges changes />
            <Answers secondary=("Do it anyway", true) primary=("Cancel", false) on_answer />
        </Sheet>
    }
}
