//! Starts an empty project in the version of TOSCA, and with the profile, that suits the tool which will run it.

use leptos::prelude::*;
use tela_core::Orchestrator;

use super::sheet::Sheet;
use crate::services::projects::Projects;
use crate::starters::BLANK_COMPOSE;

#[component]
pub fn NewProjectDialog(projects: &'static Projects, on_close: Callback<()>) -> impl IntoView {
    let choice = move |label: &'static str, version: &'static str, summary: &'static str, open: Box<dyn Fn()>| {
        let start = move |_| {
            open();
            on_close.run(());
        };
        view! {
            <button class="button outlined" on:click=start>
                <strong>{label}</strong>
                <span class="detail">{version}</span>
                <span class="summary">{summary}</span>
            </button>
        }
    };
    let for_target = move |tool: &'static Orchestrator| {
        choice(
            tool.label,
            "TOSCA 1.3",
            tool.summary,
            Box::new(move || projects.open_blank(Some(tool))),
        )
    };
    view! {
        <Sheet title="Where will this run?" on_close>
            <div class="targets">
                {choice(
                    BLANK_COMPOSE.title,
                    "TOSCA 2.0",
                    "Runs containers on one machine. The design is exported as a Compose file.",
                    Box::new(move || projects.open_starter(&BLANK_COMPOSE)),
                )}
                {Orchestrator::all().map(for_target).collect_view()}
                {choice(
                    "I do not know yet",
                    "TOSCA 2.0",
                    "You can export it as 1.3 later, for xOpera or tosca-parser.",
                    Box::new(move || projects.open_blank(None)),
                )}
            </div>
        </Sheet>
    }
}
