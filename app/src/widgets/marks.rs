//! The switches for what a rehearsal assumes of the selected node.

use leptos::prelude::*;

use super::{ActionButton, Look};
use crate::actions::MARKS;
use crate::state::use_state;

#[component]
pub fn MarkButtons(#[prop(optional)] look: Look) -> impl IntoView {
    let state = use_state();
    let button = move |(mark, action)| {
        let is_pressed = Signal::derive(move || {
            state
                .focused()
                .is_some_and(|name| state.stage.scenario.read().has(&name, mark))
        });
        view! { <ActionButton action look is_pressed /> }
    };
    view! {
        <div class="marks" role="group" aria-label="Marks">
            {MARKS.map(button)}
        </div>
    }
}
