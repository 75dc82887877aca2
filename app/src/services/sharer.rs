//! Makes links that hold the design and the view.

use std::sync::Arc;

use tela_core::{Design, SharedLink, SharingExtras};
use tela_worker::request;

use super::analyser::Analyser;
use super::jobs::Jobs;
use super::project_storage::ProjectStorage;
use super::service;
use super::viewpoints::Viewpoints;
use super::worker::Worker;
use crate::platform::page;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::popups::{Popup, PopupStore, ShareSnapshot};

service! {
    pub struct Sharer {
        document: DocumentStore,
        findings: FindingStore,
        popups: PopupStore,
        worker: Worker,
        jobs: Jobs,
        analyser: Analyser,
        storage: ProjectStorage,
        viewpoints: Viewpoints,
    }
}

impl Sharer {
    /// Opens the dialog with a link to the design as it is once the edits under way have been applied.
    pub fn share(&'static self) {
        self.analyser.when_settled(async move {
            let snapshot = ShareSnapshot {
                design: self.design_without_stale_positions(),
                view_parameters: page::encode_parameters(&self.viewpoints.capture().to_parameters()),
            };
            if let Some(link) = self.make_link(&snapshot, SharingExtras::default()).await {
                self.popups.open(Popup::Share(Arc::new(snapshot), Arc::new(link)));
            }
        });
    }

    /// The positions of nodes that are gone would only lengthen the link.
    fn design_without_stale_positions(&self) -> Design {
        let mut design = self.document.snapshot();
        if let Some(positions) = design.canvas.layout.get_mut(&design.entry)
            && self.findings.is_readable()
        {
            let graph = self.findings.graph();
            *positions = graph
                .nodes
                .iter()
                .filter_map(|node| positions.remove_entry(&node.name))
                .collect();
        }
        design
    }

    /// Returns `None` after telling the user that the worker has failed.
    pub async fn make_link(&self, snapshot: &ShareSnapshot, extras: SharingExtras) -> Option<SharedLink> {
        let request = request::MakeLink {
            design: snapshot.design.clone(),
            base_address: page::base_address(),
            extras,
        };
        let mut shared = self.jobs.ok_or_report(self.worker.ask(request).await)?;

        if !self.document.is_read_only() {
            self.storage
                .record_sent_link(shared.version.clone(), shared.link.clone());
            self.document
                .update_view(|design| design.record_link_sent(shared.version.clone()));
        }
        // The view comes before the design, so that a link which is cut off anywhere is refused.
        if !snapshot.view_parameters.is_empty() {
            shared.link = shared.link.replacen('#', &format!("#{}&", snapshot.view_parameters), 1);
        }
        Some(shared)
    }
}
