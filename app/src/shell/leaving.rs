//! Keeps what is being typed when the page is hidden or closed, and takes over what another tab has kept.

use leptos::ev;
use leptos::prelude::*;

use crate::platform::page;
use crate::state::State;

pub(super) fn keep_typing(state: State) {
    let keep = move || {
        page::commit_field();
        state.store_pending_edits();
        state.keep_bookmark();
    };
    window_event_listener(ev::pagehide, move |_| {
        state.set_closing(true);
        keep();
    });
    window_event_listener(ev::pageshow, move |_| state.set_closing(false));
    // A phone may end a hidden page without a further event.
    window_event_listener(ev::visibilitychange, move |_| match document().hidden() {
        true => keep(),
        false => state.adopt_abandoned_edits(),
    });
    window_event_listener(ev::storage, move |_| {
        if !document().hidden() {
            state.adopt_abandoned_edits();
        }
    });
}
