//! The questions that Save asks before it overwrites or removes files in the project's folder. In both, the primary
//! answer leaves the folder as it is.

use leptos::prelude::*;
use tela_worker::SyncSide;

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
    let question = StoredValue::new(question);
    let on_answer = move |side: SyncSide| {
        let SyncQuestion { paths, mut decisions } = question.get_value();
        decisions.conflicts.extend(paths.into_iter().map(|path| (path, side)));
        on_close.run(());
        folder_sync.save(decisions);
    };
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
    let question = StoredValue::new(question);
    let on_answer = move |side: SyncSide| {
        let SyncQuestion { paths, mut decisions } = question.get_value();
        decisions.removals.extend(paths.into_iter().map(|path| (path, side)));
        on_close.run(());
        folder_sync.save(decisions);
    };
    view! {
        <Sheet title="Remove files from the folder?" on_close>
            <p>"Nothing was written yet. The folder has these files, and the project no longer does:"</p>
            <ul class="listing">{items}</ul>
            <p class="note">"If you keep them, they come back into the project. Removed ones do not go to the trash."</p>
            <Answers secondary=("Remove them", SyncSide::Design) primary=("Keep them", SyncSide::Disk) on_answer />
        </Sheet>
    }
}
