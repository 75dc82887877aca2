//! The words in the top bar that say where the work is kept.

use leptos::prelude::*;

use crate::actions;
use crate::state::{Saving, use_state};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Failed,
    UnderWay,
    Preview,
    Deleted,
    OnlyHere,
    Saved,
}

#[component]
pub fn SavingStatus() -> impl IntoView {
    let state = use_state();
    let status = Memo::new(move |_| match state.library.saving() {
        Saving::Failed => Status::Failed,
        Saving::UnderWay => Status::UnderWay,
        Saving::Done if state.library.is_deleted() => Status::Deleted,
        Saving::Done if state.is_previewing() => Status::Preview,
        Saving::Done if state.library.unexported().is_empty() => Status::Saved,
        Saving::Done => Status::OnlyHere,
    });
    let plain = |text: &'static str| view! { <span class="saving">{text}</span> }.into_any();
    let alarm = move |text: &'static str, remedy: &'static str, run: fn(crate::state::State)| {
        view! {
            <span class="saving error">{text}</span>
            <button class="link" on:click=move |_| run(state)>
                {remedy}
            </button>
        }
        .into_any()
    };
    move || match status.get() {
        Status::Failed => alarm("Not saved", "Download it", |state| state.download_all()),
        Status::Deleted => alarm("Deleted in another tab", "Keep it", |state| state.keep_deleted()),
        Status::UnderWay => plain("Saving…"),
        Status::Preview => plain("A preview"),
        Status::Saved => plain("Saved in this browser"),
        Status::OnlyHere => view! {
            <button
                class="saving only-here"
                title="Your latest changes have no copy outside this browser"
                on:click=move |_| (actions::PROJECTS.run)(state)
            >
                "Saved in this browser only"
            </button>
        }
        .into_any(),
    }
}
