//! Exports the open service for the tools that deploy it: as TOSCA 1.3, or as a Docker Compose file.

use std::sync::Arc;

use futures::FutureExt;
use tela_core::compose::COMPOSE_FILE_NAME;
use tela_worker::request;

use super::analyser::Analyser;
use super::exporter::Exporter;
use super::jobs::Jobs;
use super::service;
use super::worker::Worker;
use crate::platform::{blob, focus};
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::popups::{DeploymentPreview, Popup, PopupStore};

/// The name under which the file of inputs is downloaded.
pub const INPUTS_FILE: &str = "inputs.yaml";

service! {
    pub struct DeploymentExporter {
        document: DocumentStore,
        findings: FindingStore,
        popups: PopupStore,
        worker: Worker,
        jobs: Jobs,
        analyser: Analyser,
        exporter: Exporter,
    }
}

impl DeploymentExporter {
    /// Opens the dialog that shows what the export would be.
    pub fn preview(&'static self) {
        focus::commit_text_box();
        let show = async move {
            let original = self.document.snapshot();
            let export = self
                .worker
                .ask(request::Downgrade)
                .await?
                .map_err(|error| error.to_string())?;
            let preview = DeploymentPreview {
                design: export.to_design(&original),
                target: self.findings.target(),
                export,
            };
            self.popups.open(Popup::Deployment(Arc::new(preview)));
            Ok(())
        };
        self.analyser.when_settled(self.jobs.reporting(show.boxed_local()));
    }

    /// Opens the dialog that shows the Compose file.
    pub fn preview_compose(&'static self) {
        focus::commit_text_box();
        let show = async move {
            let export = self.worker.ask(request::ExportCompose).await?;
            self.popups.open(Popup::Compose(Arc::new(export)));
            Ok(())
        };
        self.analyser.when_settled(self.jobs.reporting(show.boxed_local()));
    }

    pub fn download_compose(&self, text: &str) {
        blob::download(COMPOSE_FILE_NAME, blob::from_bytes(text.as_bytes()));
    }

    pub fn copy_compose(&'static self, text: String) {
        self.jobs
            .push(async move { self.exporter.copy(&text, "the Compose file").await });
    }

    pub fn download_yaml(&self, preview: &DeploymentPreview) {
        blob::download_source(&preview.export.path, &preview.export.source);
    }

    pub fn download_csar(&self, preview: &DeploymentPreview) {
        self.exporter.download_derived_csar(preview.design.clone());
    }

    pub fn download_inputs(&self, preview: &DeploymentPreview) {
        let text = preview.export.inputs_file.as_deref().unwrap_or_default();
        blob::download(INPUTS_FILE, blob::from_bytes(text.as_bytes()));
    }
}
