//! The events that concern the whole page: keys, drops, pastes, links and leaving.

use leptos::ev;
use leptos::prelude::*;
use web_sys::{DataTransfer, DragEvent};

use crate::actions;
use crate::platform::{files, page};
use crate::state::{Purpose, Saving, State};

/// Gives a signal of whether files are being dragged over the page.
pub(super) fn listen(state: State) -> RwSignal<bool> {
    let is_dropping = RwSignal::new(false);
    let take = move |transfer: &DataTransfer| {
        let offered = files::dropped(transfer);
        state.import(async { Some(offered.await) }, Purpose::Either);
    };
    window_event_listener(ev::keydown, move |event| actions::on_key(state, &event));
    window_event_listener(ev::dragover, move |event| {
        if carried_files(&event).is_some() {
            event.prevent_default();
            is_dropping.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        if event.related_target().is_none() {
            is_dropping.set(false);
        }
    });
    window_event_listener(ev::drop, move |event| {
        is_dropping.set(false);
        if let Some(transfer) = carried_files(&event) {
            event.prevent_default();
            take(&transfer);
        }
    });
    window_event_listener(ev::paste, move |event| {
        let is_ours = !event.default_prevented() && page::closest(&event, "input, textarea, .code").is_none();
        match event.clipboard_data().filter(|_| is_ours) {
            Some(transfer) if has_files(&transfer) => take(&transfer),
            Some(transfer) => state.open_pasted(&transfer.get_data("text/plain").unwrap_or_default()),
            None => {}
        }
    });
    window_event_listener(ev::hashchange, move |_| state.when_settled(async move { _ = state.follow_link().await }));
    window_event_listener(ev::beforeunload, move |event| {
        if page::has_unsent_text() || untrack(|| state.library.saving()) != Saving::Done {
            page::commit_field();
            event.prevent_default();
        }
    });
    let name = Memo::new(move |_| state.design().read().name.clone());
    Effect::new(move || document().set_title(format!("{} · Tela", name.get()).trim_start_matches([' ', '·'])));
    is_dropping
}

fn has_files(transfer: &DataTransfer) -> bool {
    transfer.types().includes(&"Files".into(), 0)
}

fn carried_files(event: &DragEvent) -> Option<DataTransfer> {
    event.data_transfer().filter(has_files)
}
