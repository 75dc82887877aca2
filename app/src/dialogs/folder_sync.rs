//! What Save asks before it overwrites or removes files in the project's folder.

use leptos::prelude::*;
use tela_worker::{Decisions, Winner};

use super::dialogs::{Answers, Sheet};
use crate::state::use_state;
use crate::widgets::close;

fn listing(paths: &[String]) -> impl IntoView + use<> {
    let rows = paths
        .iter()
        .map(|path| view! { <li><code>{path.clone()}</code></li> })
        .collect_view();
    view! { <ul class="listing">{rows}</ul> }
}

/// The usual answer leaves the folder as it is.
fn answers(paths: Vec<String>, is_usual: bool) -> impl Iterator<Item = (String, Winner)> {
    let winner = if is_usual { Winner::Disk } else { Winner::Design };
    paths.into_iter().map(move |path| (path, winner))
}

#[component]
pub fn Conflict(paths: Vec<String>, decisions: Decisions) -> impl IntoView {
    let (state, list) = (use_state(), listing(&paths));
    let question = StoredValue::new((paths, decisions));
    let answer = move |is_usual: bool| {
        let (paths, mut decisions) = question.get_value();
        decisions.conflicts.extend(answers(paths, is_usual));
        close(state.screen);
        state.save_files_with(decisions);
    };
    view! {
        <Sheet title="Changed on disk too">
            <p>"Nothing was written, since these files have changed both here and in the folder:"</p>
            {list}
            <p class="note">"If you take the folder's, yours stay among the earlier versions."</p>
            <Answers other="Overwrite them" usual="Take the folder's" answer />
        </Sheet>
    }
}

#[component]
pub fn Removal(paths: Vec<String>, decisions: Decisions) -> impl IntoView {
    let (state, list) = (use_state(), listing(&paths));
    let question = StoredValue::new((paths, decisions));
    let answer = move |is_usual: bool| {
        let (paths, mut decisions) = question.get_value();
        decisions.removals.extend(answers(paths, is_usual));
        close(state.screen);
        state.save_files_with(decisions);
    };
    view! {
        <Sheet title="Remove files from the folder?">
            <p>"Nothing was written yet. The folder has these files, and the project no longer does:"</p>
            {list}
            <p class="note">"If you keep them, they come back into the project. Removed ones do not go to the trash."</p>
            <Answers other="Remove them" usual="Keep them" answer />
        </Sheet>
    }
}
