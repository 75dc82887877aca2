//! The events that concern the whole page: keys, drops, pastes, links and leaving.

use js_sys::WebAssembly::RuntimeError;
use leptos::ev;
use leptos::prelude::*;
use tela_worker::Purpose;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent};

use crate::actions::{self, Action};
use crate::platform::folder::Folder;
use crate::platform::{crash, files, page};
use crate::state::{Saving, State};
use crate::widgets;

/// Gives a signal of whether files are being dragged over the page.
pub(super) fn listen(state: State) -> RwSignal<bool> {
    let is_dropping = RwSignal::new(false);
    window_event_listener(ev::keydown, move |event| actions::on_key(state, &event));
    window_event_listener(ev::hashchange, move |_| {
        widgets::close(state.screen);
        state.when_settled(async move { _ = state.follow_link().await });
    });
    window_event_listener(ev::error, move |event| {
        if event.error().is_instance_of::<RuntimeError>() {
            crash::give_up(&event.message());
        }
    });
    window_event_listener(ev::online, move |_| state.reload_worker());
    let on_clipboard = move |event: ClipboardEvent, action: &'static Action| {
        if is_for_design(state, &event) && !page::has_selected_text() {
            event.prevent_default();
            actions::press(state, action, true);
        }
    };
    window_event_listener(ev::copy, move |event| on_clipboard(event, &actions::COPY));
    window_event_listener(ev::cut, move |event| on_clipboard(event, &actions::CUT));
    let name = Memo::new(move |_| state.design().read().name.clone());
    Effect::new(move || document().set_title(format!("{} · Tela", name.get()).trim_start_matches([' ', '·'])));
    if !state.is_embedded {
        take_files(state, is_dropping);
        super::leaving::keep_typing(state);
        guard_work(state);
    }
    is_dropping
}

/// Whether a copy, a cut or a paste is meant neither for a text box nor for a dialog.
fn is_for_design(state: State, event: &ClipboardEvent) -> bool {
    state.screen.popup.read_untracked().is_none() && page::closest(event, "input, textarea, .code").is_none()
}

fn take_files(state: State, is_dropping: RwSignal<bool>) {
    let take = move |transfer: &DataTransfer| {
        let offered = files::dropped(transfer);
        state.open_folder(
            Folder::dropped(transfer),
            async { Some(offered.await) },
            Purpose::Either,
        );
    };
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
            // The dialog is about the project that the files may change or replace.
            widgets::close(state.screen);
            take(&transfer);
        }
    });
    window_event_listener(ev::paste, move |event| {
        let is_ours = !event.default_prevented() && is_for_design(state, &event);
        match event.clipboard_data().filter(|_| is_ours) {
            Some(transfer) if has_files(&transfer) => take(&transfer),
            Some(transfer) => state.open_pasted(&transfer.get_data("text/plain").unwrap_or_default()),
            None => {}
        }
    });
}

fn guard_work(state: State) {
    window_event_listener(ev::beforeunload, move |event| {
        if page::has_unsent_text() || untrack(|| state.is_busy() || state.library.saving() != Saving::Done) {
            page::commit_field();
            event.prevent_default();
        }
    });
    window_event_listener(ev::pagehide, move |_| state.library.rescue());
    window_event_listener(ev::focus, move |_| state.catch_up());
    // A hidden tab would analyse each keystroke of another for nobody.
    let catch_up_in_sight = move || {
        if !document().hidden() {
            state.catch_up();
        }
    };
    window_event_listener(ev::storage, move |_| catch_up_in_sight());
    window_event_listener(ev::visibilitychange, move |_| catch_up_in_sight());
}

fn has_files(transfer: &DataTransfer) -> bool {
    transfer.types().includes(&"Files".into(), 0)
}

fn carried_files(event: &DragEvent) -> Option<DataTransfer> {
    event.data_transfer().filter(has_files)
}
