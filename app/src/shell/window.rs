//! Listens to the events that concern the whole page: keys, the clipboard, drops, links, other tabs, and leaving.

use js_sys::WebAssembly::RuntimeError;
use leptos::ev;
use leptos::prelude::*;
use tela_core::Package;
use tela_core::compose::{COMPOSE_FILE_NAME, opens_services};
use wasm_bindgen::prelude::{Closure, JsCast};
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, KeyboardEvent};

use super::app::App;
use super::keyboard::{KeyTarget, Keyboard};
use crate::actions::Action;
use crate::dialogs;
use crate::platform::folder::Folder;
use crate::platform::{crash, file_picker, focus, page};
use crate::services::autosave::SaveStatus;

/// Returns a signal of whether files are being dragged over the page.
pub(super) fn listen(app: &'static App) -> RwSignal<bool> {
    listen_to_keys(app);
    window_event_listener(ev::hashchange, move |_| {
        dialogs::close(app.popups);
        app.analyser.when_settled(async move {
            app.link_opener.open_address().await;
        });
    });
    window_event_listener(ev::online, move |_| app.worker.reload());
    // A trap, as on running out of memory, ends the WebAssembly without a panic.
    window_event_listener(ev::error, move |event| {
        if event.error().is_instance_of::<RuntimeError>() {
            crash::show_crash_screen(&event.message());
        }
    });

    let name = Memo::new(move |_| app.document.design().name.clone());
    Effect::new(move || document().set_title(format!("{} · Tela", name.get()).trim_start_matches([' ', '·'])));

    let is_dragging_files = RwSignal::new(false);
    if app.editor_binding.is_bound() {
        window_event_listener(ev::paste, move |event| paste_nodes(app, &event));
    } else if !app.document.is_embedded() {
        listen_to_drops(app, is_dragging_files);
        window_event_listener(ev::paste, move |event| on_paste(app, &event));
        keep_work_when_leaving(app);
        follow_other_tabs(app);
    }
    is_dragging_files
}

fn listen_to_keys(app: &'static App) {
    let keyboard = Keyboard::new(app);
    if app.editor_binding.is_bound() {
        // VS Code takes each key that reaches the window, so the page looks first, and keeps those that it has used.
        let on_key = Closure::<dyn Fn(KeyboardEvent)>::new(move |event: KeyboardEvent| {
            untrack(|| keyboard.on_key(&event));
            if event.default_prevented() {
                event.stop_propagation();
            }
        });
        document().set_onkeydown(Some(on_key.into_js_value().unchecked_ref()));
    } else {
        window_event_listener(ev::keydown, move |event| keyboard.on_key(&event));
    }

    let on_copy_or_cut = move |event: ClipboardEvent, action: Action| {
        if is_for_design(app, &event) && !page::has_selected_text() {
            event.prevent_default();
            keyboard.press(action, KeyTarget::ShownSelection);
        }
    };
    window_event_listener(ev::copy, move |event| on_copy_or_cut(event, Action::Copy));
    window_event_listener(ev::cut, move |event| on_copy_or_cut(event, Action::Cut));
}

/// Whether a copy, a cut or a paste is meant neither for a text field, a dialog nor the cells of the table.
fn is_for_design(app: &App, event: &ClipboardEvent) -> bool {
    !app.popups.is_open()
        && page::closest(event, "input, textarea, .code").is_none()
        && page::find(".node-grid:focus").is_none()
}

fn pasted_into_design(app: &App, event: &ClipboardEvent) -> Option<DataTransfer> {
    event
        .clipboard_data()
        .filter(|_| !event.default_prevented() && is_for_design(app, event))
}

/// In an editor there are no other projects, so whatever is pasted is added to this one.
fn paste_nodes(app: &'static App, event: &ClipboardEvent) {
    if let Some(transfer) = pasted_into_design(app, event) {
        app.clipboard
            .paste(transfer.get_data("text/plain").unwrap_or_default(), None);
    }
}

/// Pasted files are treated like dropped ones. A whole TOSCA or Compose file becomes a project, and other YAML is
/// added as nodes.
fn on_paste(app: &'static App, event: &ClipboardEvent) {
    let Some(transfer) = pasted_into_design(app, event) else {
        return;
    };
    if has_files(&transfer) {
        return open_files(app, &transfer);
    }
    let text = transfer.get_data("text/plain").unwrap_or_default();
    let name = match &text {
        text if Package::is_tosca(text) => "pasted.yaml",
        text if opens_services(text) => COMPOSE_FILE_NAME,
        _ => return app.clipboard.paste(text, None),
    };
    app.uploads
        .open_as_project(vec![(name.to_owned(), text.into_bytes().into())]);
}

fn listen_to_drops(app: &'static App, is_dragging_files: RwSignal<bool>) {
    let dragged_files = |event: &DragEvent| event.data_transfer().filter(has_files);
    window_event_listener(ev::dragover, move |event| {
        if dragged_files(&event).is_some() {
            event.prevent_default();
            is_dragging_files.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        let has_left_window = event.related_target().is_none();
        if has_left_window {
            is_dragging_files.set(false);
        }
    });
    window_event_listener(ev::drop, move |event| {
        is_dragging_files.set(false);
        if let Some(transfer) = dragged_files(&event) {
            event.prevent_default();
            // An open dialog is about the project that the files may change or replace.
            dialogs::close(app.popups);
            open_files(app, &transfer);
        }
    });
}

fn has_files(transfer: &DataTransfer) -> bool {
    transfer.types().includes(&"Files".into(), 0)
}

fn open_files(app: &'static App, transfer: &DataTransfer) {
    let items = file_picker::dropped(transfer);
    app.folder_sync.open_dropped(Folder::dropped(transfer), items);
}

/// Keeps what is being typed, and what is not yet applied or saved, when the page is hidden or closed.
fn keep_work_when_leaving(app: &'static App) {
    let store_unapplied_work = move || {
        focus::commit_text_box();
        app.edit_backup.store_queued_edits();
        app.bookmarks.store();
    };
    window_event_listener(ev::pagehide, move |_| {
        app.edit_backup.set_page_closing(true);
        store_unapplied_work();
    });
    // This is a listener of its own, so that the jobs which the one above has queued can first run as far as they can.
    window_event_listener(ev::pagehide, move |_| app.autosave.rescue());
    window_event_listener(ev::pageshow, move |_| app.edit_backup.set_page_closing(false));
    // A phone may end a hidden page without any further event.
    window_event_listener(ev::visibilitychange, move |_| {
        if document().hidden() {
            store_unapplied_work();
        }
    });

    window_event_listener(ev::beforeunload, move |event| {
        let is_unsaved = matches!(app.autosave.status(), SaveStatus::Failed | SaveStatus::Writing);
        if is_unsaved || app.jobs.is_busy() || focus::has_uncommitted_text() {
            focus::commit_text_box();
            // This makes the browser ask whether to leave.
            event.prevent_default();
        }
    });
}

fn follow_other_tabs(app: &'static App) {
    // A hidden tab waits, since it would analyse each keystroke of another tab for nobody.
    let catch_up_if_visible = move || {
        if !document().hidden() {
            app.edit_recovery.adopt_abandoned_edits();
            app.tab_sync.catch_up();
        }
    };
    window_event_listener(ev::storage, move |_| catch_up_if_visible());
    window_event_listener(ev::visibilitychange, move |_| catch_up_if_visible());
    window_event_listener(ev::focus, move |_| app.tab_sync.catch_up());
}
