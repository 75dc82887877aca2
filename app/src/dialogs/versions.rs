//! Lists the earlier versions of the open project, to compare with or to restore.

use leptos::prelude::*;

use super::sheet::{Sheet, row_button};
use crate::platform::database::Version;
use crate::platform::page::format_time;
use crate::services::projects::Projects;
use crate::services::versions::Versions;
use crate::stores::library::LibraryStore;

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
    let row = move |(index, version): (usize, Version)| {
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
                <span class="label">{time} " " <span class="detail">{(index == 0).then_some("as it came")}</span></span>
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
            <ul class="listing">{move || oldest_first().into_iter().enumerate().rev().map(row).collect_view()}</ul>
            <Show when=move || oldest_first().is_empty()>
                <p>"The text is still as it came."</p>
            </Show>
        </Sheet>
    }
}
