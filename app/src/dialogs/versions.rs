//! Lists the earlier versions of the open project, to compare with or to restore.

use std::collections::HashMap;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::sheet::{Sheet, row_button};
use crate::platform::database::Version;
use crate::platform::page::format_time;
use crate::services::projects::Projects;
use crate::services::versions::Versions;
use crate::stores::library::LibraryStore;
use crate::widgets::Prose;

#[component]
pub fn VersionsDialog(
    library: &'static LibraryStore,
    projects: &'static Projects,
    versions: &'static Versions,
    on_close: Callback<()>,
) -> impl IntoView {
    projects.refresh_list();
    let oldest_first = move || {
        library
            .summary(&library.open_id())
            .map(|summary| summary.versions)
            .unwrap_or_default()
    };
    // By the number of the version before.
    let summaries = RwSignal::new(HashMap::new());
    let listed = Memo::new(move |_| oldest_first());
    Effect::new(move || spawn_local(load_summaries(versions, listed.get(), summaries)));
    let summary_after = move |previous: Option<Version>| {
        let text = previous.map(|previous| {
            summaries
                .read()
                .get(&previous.number)
                .cloned()
                .unwrap_or("Comparing…".to_owned())
        });
        view! { <span class="change"><Prose text=text.unwrap_or("As it came".to_owned()) /></span> }
    };

    let row = move |(index, version): (usize, Version)| {
        let previous = index.checked_sub(1).and_then(|index| listed.read().get(index).copied());
        let time = format_time(version.modified);
        let name = format!("version {}", index + 1);
        let title = if index == 0 {
            "the version that came".to_owned()
        } else {
            format!("the version of {time}")
        };
        let compare = move || {
            versions.compare_with(version, title.clone());
            on_close.run(());
        };
        let restore = move || {
            versions.restore(version);
            on_close.run(());
        };
        view! {
            <li>
                <span class="label">{time} {move || summary_after(previous)}</span>
                {row_button("Compare with", None, &name, compare)}
                {row_button("Restore", None, &name, restore)}
            </li>
        }
    };
    view! {
        <Sheet title="Earlier versions" on_close>
            <p class="note">
                "A version is kept when you first change the text after opening the project, and then every five minutes of work."
            </p>
            <ul class="listing versions">
                <Show when=move || !listed.read().is_empty()>
                    <li><span class="label">"Now" {move || summary_after(listed.read().last().copied())}</span></li>
                </Show>
                {move || listed.get().into_iter().enumerate().rev().map(row).collect_view()}
            </ul>
            <Show when=move || oldest_first().is_empty()>
                <p>"The text is still as it came."</p>
            </Show>
        </Sheet>
    }
}

/// Compares each version with the next, the newest first, for as long as the dialog is open.
async fn load_summaries(versions: &'static Versions, listed: Vec<Version>, summaries: RwSignal<HashMap<u64, String>>) {
    for (index, &previous) in listed.iter().enumerate().rev() {
        let summary = versions.summary(previous, listed.get(index + 1).copied()).await;
        let text = summary.unwrap_or_else(|error| error.to_string());
        if summaries
            .try_update(|summaries| summaries.insert(previous.number, text))
            .is_none()
        {
            return;
        }
    }
}
