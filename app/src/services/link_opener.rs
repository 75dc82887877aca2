//! Opens the link in the address bar, as a new project or as a read-only view.

use leptos::prelude::*;
use tela_worker::request;

use super::comparer::read_link;
use super::jobs::Jobs;
use super::merger::Merger;
use super::projects::Projects;
use super::service;
use super::unsent_files::UnsentFiles;
use super::viewpoints::Viewpoints;
use super::worker::Worker;
use crate::platform::page;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::notices::NoticeStore;
use crate::viewpoint::Viewpoint;

service! {
    pub struct LinkOpener {
        document: DocumentStore,
        findings: FindingStore,
        notices: NoticeStore,
        worker: Worker,
        jobs: Jobs,
        projects: Projects,
        unsent_files: UnsentFiles,
        viewpoints: Viewpoints,
        merger: Merger,
    }
}

impl LinkOpener {
    /// Returns whether the address bar held a link that could be opened.
    pub async fn open_address(&self) -> bool {
        let link = page::address();
        let parameters = page::fragment_parameters();
        if parameters.is_empty() {
            return false;
        }
        // Without a worker the link stays in the address bar, and is opened once the worker has loaded.
        if self.worker.ask(request::Ping).await.is_err() && self.findings.is_worker_unavailable() {
            return false;
        }
        let is_embedded = self.document.is_embedded();
        if !is_embedded {
            page::clear_fragment();
        }

        let design = match read_link(self.worker, link.clone()).await {
            Ok(design) => design,
            Err(error) if is_embedded => {
                self.notices.fatal_error.set(Some(error.to_string()));
                return false;
            }
            Err(error) => {
                self.jobs.report(error);
                return false;
            }
        };

        let viewpoint = Viewpoint::from_parameters(&parameters, &design.entry);
        if is_embedded {
            self.document.open_project(design);
        } else {
            self.projects.create(design);
        }
        self.viewpoints.restore(viewpoint);
        self.unsent_files.report();
        if !is_embedded {
            self.merger.record_opened_link(link).await;
        }
        true
    }
}
