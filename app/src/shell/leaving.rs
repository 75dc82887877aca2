//! Keeps what is being typed when the page is hidden or closed.

use leptos::ev;
use leptos::prelude::*;

use crate::platform::page;
use crate::state::State;

/// A phone may end a hidden page without a further event.
pub(super) fn keep_typing(state: State) {
    let keep = move || {
        page::commit_field();
        state.store_pending_edits();
    };
    window_event_listener(ev::pagehide, move |_| keep());
    window_event_listener(ev::visibilitychange, move |_| {
        if document().hidden() {
            keep();
        }
    });
}
