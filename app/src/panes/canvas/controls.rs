//! The buttons at the bottom of the canvas, which change the view.

use leptos::prelude::*;

use crate::actions::{Action, Actions};
use crate::stores::canvas::CanvasStore;

#[component]
pub fn Controls(canvas: &'static CanvasStore, actions: Actions) -> impl IntoView {
    let percent = Memo::new(move |_| (canvas.camera.read().zoom * 100.0).round());
    view! {
        <div class="controls" role="toolbar" aria-label="View">
            {actions.icon_button(Action::ZoomOut)}
            <button class="button zoom" title=Action::ActualSize.label() on:click=move |_| actions.run(Action::ActualSize)>
                {move || format!("{}%", percent.get())}
            </button>
            {actions.icon_button(Action::ZoomIn)}
            <hr />
            {actions.button(Action::Fit)}
            {actions.button(Action::Arrange)}
            {actions.button(Action::Nest)}
            {actions.button(Action::DataFlow)}
            {[Action::Table, Action::AddNote, Action::Workflows].map(|action| actions.icon_button(action))}
            <Show when=move || actions.is_enabled(Action::Flatten)>
                <hr />
                {actions.button(Action::Flatten)}
            </Show>
        </div>
    }
}
