//! Says whether the work is saved, and where.

use leptos::prelude::*;

use crate::actions::{Action, Actions};
use crate::services::autosave::{Autosave, SaveStatus};
use crate::services::projects::Projects;

#[component]
pub fn SaveIndicator(autosave: &'static Autosave, projects: &'static Projects, actions: Actions) -> impl IntoView {
    let status = Memo::new(move |_| autosave.status());
    move || match status.get() {
        SaveStatus::Failed => error("Not saved", "Download it", move || actions.run(Action::DownloadAll)),
        SaveStatus::DeletedElsewhere => error("Deleted in another tab", "Keep it", || projects.keep_deleted_project()),
        SaveStatus::Writing => plain("Saving…"),
        SaveStatus::Preview => plain("A preview"),
        SaveStatus::Saved => plain("Saved in this browser"),
        SaveStatus::OnlyInBrowser => view! {
            <button
                class="saving only-here"
                title="Your latest changes have no copy outside this browser"
                on:click=move |_| actions.run(Action::Projects)
            >
                "Saved in this browser only"
            </button>
        }
        .into_any(),
    }
}

fn plain(text: &'static str) -> AnyView {
    view! { <span class="saving">{text}</span> }.into_any()
}

/// A status that means that work could be lost, with a button that prevents it.
fn error(text: &'static str, button: &'static str, on_click: impl Fn() + 'static) -> AnyView {
    view! {
        <span class="saving error">{text}</span>
        <button class="link" on:click=move |_| on_click()>
            {button}
        </button>
    }
    .into_any()
}
