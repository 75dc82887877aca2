//! The questions that Save asks before it overwrites or removes files in the project's folder. In both, the primary
//! answer leaves the folder as it is.

use std::collections::BTreeMap;

use leptos::prelude::*;
use tela_worker::{SyncDecisions, SyncSide};

use super::sheet::{Answers, Sheet, path_item};
use crate::services::folder_sync::FolderSync;
use crate::stores::popups::SyncQuestion;

#[component]
pub fn FolderConflictsDialog(
    question: SyncQuestion,
    folder_sync: &'static FolderSync,
    on_close: Callback<()>,
) -> impl IntoView {
    let items = question.paths.iter().map(path_item).collect_view();
    let on_answer = save_with_answer(question, |decisions| &mut decisions.conflicts, folder_sync, on_close);
    view! {
        <Sheet title="Changed on disk too" on_close>
            <p>"Nothing was written, since these files have changed both here and in the folder:"</p>
            <ul class="listing">{items}</ul>
            <p class="note">"If you take the folder's, yours stay among the earlier versions."</p>
            <Answers
                secondary=("Overwrite them", SyncSide::Design)
                primary=("Take the folder's", SyncSide::Disk)
                on_answer
            />
        </Sheet>
    }
}

#[component]
pub fn FolderRemovalsDialog(
    question: SyncQuestion,
    folder_sync: &'static FolderSync,
    on_close: Callback<()>,
) -> impl IntoView {
    let items = question.paths.iter().map(path_item).collect_view();
    let on_answer = save_with_answer(question, |decisions| &mut decisions.removals, folder_sync, on_close);
    view! {
        <Sheet title="Remove files from the folder?" on_close>
            <p>"Nothing was written yet. The folder has these files, and the project no longer does:"</p>
            <ul class="listing">{items}</ul>
            <p class="note">"If you keep them, they come back into the project. Removed ones do not go to the trash."</p>
            <Answers secondary=("Remove them", SyncSide::Design) primary=("Keep them", SyncSide::Disk) on_answer />
        </Sheet>
    }
}

/// The handler that closes a dialog and saves again. It records the answer for each of the question's paths in the map
/// that `answers` selects.
fn save_with_answer(
    question: SyncQuestion,
    answers: fn(&mut SyncDecisions) -> &mut BTreeMap<String, SyncSide>,
    folder_sync: &'static FolderSync,
    on_close: Callback<()>,
) -> impl Fn(SyncSide) + Copy + Send + Sync {
    let question = StoredValue::new(question);
    move |side| {
        let SyncQuestion { paths, mut decisions } = question.get_value();
        answers(&mut decisions).extend(paths.into_iter().map(|path| (path, side)));
        on_close.run(());
        folder_sync.save(decisions);
    }
}
