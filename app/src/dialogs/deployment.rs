//! Previews an export as TOSCA 1.3: what it loses, what a tool would refuse, and the command that deploys it.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::{Downgrade, Orchestrator};

use super::sheet::Sheet;
use crate::services::deployment_exporter::{DeploymentExporter, INPUTS_FILE};
use crate::stores::popups::DeploymentPreview;
use crate::widgets::{remarks, verdict};

#[component]
pub fn DeploymentDialog(
    preview: Arc<DeploymentPreview>,
    exporter: &'static DeploymentExporter,
    on_close: Callback<()>,
) -> impl IntoView {
    let Downgrade {
        meaning_changes,
        errors,
        remarks: notes,
        inputs_file,
        ..
    } = preview.export.clone();
    let (is_fine, sentence) = judge(&preview);
    let has_inputs = inputs_file.is_some();

    let csar = format!("{}.csar", preview.design.name);
    let command = |tool: &'static Orchestrator| {
        view! {
            <dt>{format!("With {}", tool.label)}</dt>
            <dd><code>{tool.command(&csar, has_inputs.then_some(INPUTS_FILE))}</code></dd>
        }
    };
    let tools = Orchestrator::all().filter(|tool| preview.target.is_none_or(|target| target.id == tool.id));
    let commands = tools.map(command).collect_view();

    let preview = StoredValue::new(preview);
    view! {
        <Sheet title="Export as TOSCA 1.3" on_close>
            {verdict(is_fine, sentence)}
            {remarks("change", "of meaning", meaning_changes)}
            {remarks("error", "in the result", errors)}
            {remarks("note", "for the tools", notes)}
            <dl class="commands">{commands}</dl>
            <div class="answers">
                <button class="button" hidden=!has_inputs on:click=move |_| exporter.download_inputs(&preview.read_value())>
                    "Download the inputs"
                </button>
                <button class="button" on:click=move |_| exporter.download_yaml(&preview.read_value())>
                    "Download the YAML"
                </button>
                <button class="button primary" autofocus on:click=move |_| exporter.download_csar(&preview.read_value())>
                    "Download the CSAR"
                </button>
            </div>
        </Sheet>
    }
}

/// Whether the export can be used as it is, and a sentence that says so.
fn judge(preview: &DeploymentPreview) -> (bool, String) {
    let export = &preview.export;
    if !export.meaning_changes.is_empty() {
        return (false, "As 1.3, this service does not mean the same.".to_owned());
    }
    let sentence = match (preview.target, export.errors.is_empty()) {
        (_, false) => "The result means the same, but has errors.".to_owned(),
        (Some(target), true) => format!(
            "The result means the same, and Tela knows of nothing in it that {} refuses.",
            target.label
        ),
        (None, true) => "The result was compared with this service, and means the same.".to_owned(),
    };
    (export.errors.is_empty(), sentence)
}
