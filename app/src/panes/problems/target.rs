//! The button that says which tool will deploy the project. Its menu names another in the settings.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Orchestrator;
use tela_worker::FileOperation;

use crate::menu_item::MenuItem;
use crate::services::project_files::ProjectFiles;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::popups::PopupStore;
use crate::widgets::{Glyph, point_below_button};

#[component]
pub(super) fn TargetButton(
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    popups: &'static PopupStore,
    project_files: &'static ProjectFiles,
) -> impl IntoView {
    let label = move || {
        findings
            .target()
            .map_or("No target".to_owned(), |target| format!("For {}", target.label))
    };
    view! {
        <button
            class="button"
            aria-haspopup="menu"
            title="The tool that will deploy this project. What it would refuse is listed as a problem."
            disabled=move || document.is_read_only()
            on:click=move |event| popups.open_menu(point_below_button(&event), menu(findings.target(), project_files))
        >
            <Glyph icon=lucide::LuRocket />
            <span class="label">{label}</span>
        </button>
    }
}

fn menu(chosen: Option<&'static Orchestrator>, project_files: &'static ProjectFiles) -> Vec<Vec<MenuItem>> {
    let item = |label: &str, id: Option<&'static str>| {
        let item = MenuItem::new(label, move || {
            project_files.apply(FileOperation::ChooseTarget(id.map(str::to_owned)))
        });
        if id == chosen.map(|target| target.id) {
            item.icon(lucide::LuCheck)
        } else {
            item
        }
    };
    let tools = Orchestrator::all().map(|tool| item(tool.label, Some(tool.id)));
    vec![vec![item("No target", None)], tools.collect()]
}
