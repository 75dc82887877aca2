//! The only module that sees all stores and services. It creates them, connects them, and hands each pane those it uses.
//!
//! - `app` constructs the stores and the services, and `wiring` says what follows each of their events.
//! - `commands` gives the actions their behaviour, and `conditions` says when they apply. `keyboard` runs them for keys,
//!   with `type_ahead` for F2.
//! - `layout` places the panes, `popups` draws the open dialog, and `window` listens to the events of the whole page.

mod app;
mod commands;
mod conditions;
mod keyboard;
mod layout;
mod popups;
#[cfg(test)]
mod tests;
mod type_ahead;
mod window;
mod wiring;

use app::{App, Environment};
use leptos::prelude::*;
use tela_worker::Client;

use crate::platform::worker::WebWorker;
use crate::platform::{host_editor, page, random_id};
use crate::viewpoint::EMBED_PARAMETER;

/// In a window that is narrower than this, the side panes start folded, and cover the canvas when they open.
const NARROW_WIDTH: f64 = 760.0;

#[component]
pub fn Shell() -> impl IntoView {
    let (transport, worker_events) = WebWorker::connect();
    let app = App::new(Environment {
        is_embedded: page::fragment_parameters()
            .iter()
            .any(|(key, _)| key == EMBED_PARAMETER),
        post_to_editor: host_editor::is_present().then_some(host_editor::post),
        is_narrow: page::width() < NARROW_WIDTH,
        tab_id: random_id(),
        transport: Box::new(transport),
        worker_events,
    });
    set_interval(move || app.worker.tick(), Client::TICK);

    wiring::connect_stores(app);
    if app.editor_binding.is_bound() {
        wiring::connect_editor(app);
    } else {
        wiring::connect_storage(app);
        app.jobs.push(app.startup.run());
    }

    let is_dragging_files = window::listen(app);
    layout::page(app, is_dragging_files)
}
