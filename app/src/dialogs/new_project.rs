//! Starts an empty project in the version of TOSCA that its target reads.

use leptos::prelude::*;
use tela_core::Orchestrator;

use super::sheet::Sheet;
use crate::services::projects::Projects;

#[component]
pub fn NewProjectDialog(projects: &'static Projects, on_close: Callback<()>) -> impl IntoView {
    let choice = move |target: Option<&'static Orchestrator>| {
        let (label, version, summary) = match target {
            Some(tool) => (tool.label, "TOSCA 1.3", tool.summary),
            None => (
                "I do not know yet",
                "TOSCA 2.0",
                "You can export it as 1.3 later, for either of these tools.",
            ),
        };
        let start = move |_| {
            projects.open_blank(target);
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
    let targets = Orchestrator::all().map(Some).chain([None]);
    view! {
        <Sheet title="Where will this run?" on_close>
            <div class="targets">{targets.map(choice).collect_view()}</div>
        </Sheet>
    }
}
