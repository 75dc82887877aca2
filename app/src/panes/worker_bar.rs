//! The bar that says that the worker is slow or has failed, and what can be done meanwhile.

use icondata_lu as lucide;
use leptos::prelude::*;

use crate::actions;
use crate::platform::page;
use crate::platform::worker::Status;
use crate::state::{capitalised, use_state};
use crate::widgets::{ActionButton, Glyph, Look};

#[component]
pub fn WorkerBar() -> impl IntoView {
    let state = use_state();
    // The text, and whether it is that of a wait. A new attempt after a failure is a wait again.
    let content = Memo::new(move |_| match (state.worker_status.get(), state.failure()) {
        (Status::Slow { is_loading: true }, _) => Some(("Part of Tela is still loading.".to_owned(), true)),
        (Status::Slow { is_loading: false }, _) => Some(("Tela's analysis is taking long.".to_owned(), true)),
        (_, failure) => Some((
            format!("{}, so nothing is checked.", capitalised(&failure?.to_string())),
            false,
        )),
    });
    let assurance = move || match page::fragment().is_empty() {
        _ if state.is_embedded => "",
        true => " Your text is safe and can be edited.",
        false => " The link will open once all has loaded.",
    };
    move || {
        let (text, is_waiting) = content.get()?;
        let way_out: &'static actions::Action = if is_waiting {
            &actions::STOP_WAITING
        } else {
            &actions::TRY_AGAIN
        };
        Some(view! {
            <div class="pane worker-bar" class:broken=!is_waiting role=if is_waiting { "status" } else { "alert" }>
                <Glyph icon=if is_waiting { lucide::LuHourglass } else { lucide::LuCircleAlert } />
                <p>{text} {assurance()}</p>
                <ActionButton action=&actions::SHOW_YAML look=Look::Labelled />
                <ActionButton action=&actions::DOWNLOAD look=Look::Labelled />
                <ActionButton action=way_out look=if is_waiting { Look::Labelled } else { Look::Primary } />
            </div>
        })
    }
}
