//! Previews an export as a Docker Compose file, or names the nodes that Compose cannot express.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::Remark;
use tela_core::compose::{COMPOSE_FILE_NAME, ComposeExport};

use super::sheet::Sheet;
use crate::services::deployment_exporter::DeploymentExporter;
use crate::widgets::{remarks, verdict};

const HOW_TO_START: &str =
    "To draw for Compose, choose New › New project… › Docker Compose, or drop a Compose file on the page.";

#[component]
pub fn ComposeDialog(
    export: Arc<Result<ComposeExport, Vec<Remark>>>,
    exporter: &'static DeploymentExporter,
    on_close: Callback<()>,
) -> impl IntoView {
    let content = match Arc::unwrap_or_clone(export) {
        Ok(export) => preview(export, exporter).into_any(),
        Err(refusals) => view! {
            {verdict(false, "Compose cannot express this design.".to_owned())}
            {remarks("reason", "", refusals)}
            <p>{HOW_TO_START}</p>
        }
        .into_any(),
    };
    view! { <Sheet title="Export as Docker Compose" on_close>{content}</Sheet> }
}

fn preview(export: ComposeExport, exporter: &'static DeploymentExporter) -> impl IntoView {
    let ComposeExport { text, left_out, errors } = export;
    let sentence = match (errors.is_empty(), left_out.is_empty()) {
        (false, _) => "The design has errors, so Compose may refuse this file.",
        (true, false) => "The file has every node, but not all of the design.",
        (true, true) => "The file has the whole design. Paths in it start at the folder where you save it.",
    };
    let text = StoredValue::new(text);
    view! {
        {verdict(errors.is_empty() && left_out.is_empty(), sentence.to_owned())}
        {remarks("error", "in the design", errors)}
        {remarks("part", "left out", left_out)}
        <pre class="file-preview" tabindex="0" aria-label=COMPOSE_FILE_NAME role="region">{text.get_value()}</pre>
        <dl class="commands">
            <dt>"To run it"</dt>
            <dd><code>"docker compose up --detach"</code></dd>
        </dl>
        <div class="answers">
            <button class="button" on:click=move |_| exporter.copy_compose(text.get_value())>"Copy"</button>
            <button class="button primary" autofocus on:click=move |_| exporter.download_compose(&text.read_value())>
                {format!("Download {COMPOSE_FILE_NAME}")}
            </button>
        </div>
    }
}
