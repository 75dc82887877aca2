//! What floats over the panes: the open popup, and notices.

use leptos::prelude::*;

use super::arrival::ArrivalPlaces;
use super::changed_meaning::ChangedMeaning;
use super::dialogs::{Keys, Question, Shared};
use super::folder::{Conflict, Removal};
use super::left_out::LeftOutFiles;
use super::library::{Projects, Versions};
use super::profiles::Profiles;
use super::services::Services;
use super::share::Share;
use super::upgrade::Upgrade;
use crate::state::{Notice, Popup, use_state};
use crate::widgets::{Glyph, Menu, Picker, Prose};

#[component]
pub fn Popups() -> impl IntoView {
    let popup = use_state().screen.popup;
    // One popup may give way to another of the same kind, and must not inherit its element.
    let numbered = Memo::new_with_compare(
        move |last: Option<&(u64, _)>| (last.map_or(0, |last| last.0 + 1), popup.get()),
        |_, _| true,
    );
    let view = |(_, popup): (u64, Option<Popup>)| {
        Some(match popup? {
            Popup::Menu { at, groups } => view! { <Menu at groups /> }.into_any(),
            Popup::Picker { at, prompt, items } => view! { <Picker at prompt items /> }.into_any(),
            Popup::Shared { edit, place } => view! { <Shared edit place /> }.into_any(),
            Popup::ChangedMeaning(held) => view! { <ChangedMeaning held /> }.into_any(),
            Popup::Prompt(prompt) => view! { <Question prompt /> }.into_any(),
            Popup::LeftOut(files) => view! { <LeftOutFiles files /> }.into_any(),
            Popup::Conflict(paths, decisions) => view! { <Conflict paths decisions /> }.into_any(),
            Popup::Removal(paths, decisions) => view! { <Removal paths decisions /> }.into_any(),
            Popup::Upgrade(proposal, revision) => view! { <Upgrade proposal revision /> }.into_any(),
            Popup::Versions => view! { <Versions /> }.into_any(),
            Popup::Profiles => view! { <Profiles /> }.into_any(),
            Popup::Share(snapshot, first) => view! { <Share snapshot first /> }.into_any(),
            Popup::Arrival(arrival) => view! { <ArrivalPlaces arrival /> }.into_any(),
            Popup::Services => view! { <Services /> }.into_any(),
            Popup::Projects => view! { <Projects /> }.into_any(),
            Popup::Keys => view! { <Keys /> }.into_any(),
        })
    };
    view! { <For each=move || [numbered.get()] key=|(number, _)| *number children=view /> }
}

#[component]
pub fn Toasts() -> impl IntoView {
    let notices = use_state().notices;
    let toast = move |Notice {
                          number,
                          text,
                          is_error,
                          action,
                      }: Notice| {
        let action = action.map(|item| {
            let label = item.label.clone();
            let run = move |_| {
                notices.dismiss(number);
                (item.run)();
            };
            view! {
                <button class="link" on:click=run>
                    {label}
                </button>
            }
        });
        view! {
            <div class="toast" class:failure=is_error role=if is_error { "alert" } else { "status" }>
                <span>
                    <Prose text />
                </span>
                {action}
                <button class="button" aria-label="Dismiss" on:click=move |_| notices.dismiss(number)>
                    <Glyph icon=icondata_lu::LuX />
                </button>
            </div>
        }
    };
    view! {
        <div class="toasts" aria-live="polite">
            <For each=move || notices.shown.get() key=|notice| notice.number children=toast />
        </div>
    }
}
