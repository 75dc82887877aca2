//! The bar that says that the worker is slow or has failed, and what the user can do meanwhile.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_worker::WorkerStatus;

use crate::actions::{Action, ActionButton, Actions, ButtonKind};
use crate::platform::page;
use crate::stores::findings::FindingStore;
use crate::widgets::Glyph;
use crate::wording::capitalised;

#[derive(Clone, PartialEq)]
struct Message {
    text: String,
    /// False if the worker has failed. A new attempt after a failure counts as waiting again.
    is_waiting: bool,
}

impl Message {
    fn current(findings: &FindingStore) -> Option<Self> {
        let text = match findings.worker_status() {
            WorkerStatus::Slow { is_loading: true } => "Part of Tela is still loading.".to_owned(),
            WorkerStatus::Slow { is_loading: false } => "Tela's analysis is taking long.".to_owned(),
            _ => format!(
                "{}, so nothing is checked.",
                capitalised(&findings.failure()?.to_string())
            ),
        };
        Some(Self {
            text,
            is_waiting: findings.is_worker_slow(),
        })
    }
}

#[component]
pub fn WorkerBar(findings: &'static FindingStore, actions: Actions, is_embedded: bool) -> impl IntoView {
    let message = Memo::new(move |_| Message::current(findings));
    let bar = move |Message { text, is_waiting }| {
        let (icon, role, action, kind) = if is_waiting {
            (lucide::LuHourglass, "status", Action::StopWaiting, ButtonKind::Labelled)
        } else {
            (lucide::LuCircleAlert, "alert", Action::TryAgain, ButtonKind::Primary)
        };
        view! {
            <div class="pane worker-bar" class:broken=!is_waiting role=role>
                <Glyph icon />
                <p>{text} {(!is_embedded).then(reassurance)}</p>
                {actions.button(Action::ShowYaml)}
                {actions.button(Action::Download)}
                <ActionButton actions action kind />
            </div>
        }
    };
    move || message.get().map(bar)
}

fn reassurance() -> &'static str {
    let has_unopened_link = !page::fragment_parameters().is_empty();
    if has_unopened_link {
        " The link will open once all has loaded."
    } else {
        " Your text is safe and can be edited."
    }
}
