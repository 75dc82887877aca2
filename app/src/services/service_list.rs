//! Lists the TOSCA services of the project, and counts their problems while the dialog of services is open.

use leptos::task::spawn_local;
use tela_core::Design;
use tela_worker::{WorkerError, request};

use super::jobs::Jobs;
use super::service;
use super::worker::Worker;
use crate::stores::document::DocumentStore;
use crate::stores::inventory::{CheckRun, InventoryStore};
use crate::stores::popups::{Popup, PopupStore};

service! {
    pub struct ServiceList {
        document: DocumentStore,
        inventory: InventoryStore,
        popups: PopupStore,
        worker: Worker,
        jobs: Jobs,
    }
}

impl ServiceList {
    /// The user has not asked for this, so a failure is only recorded in the inventory.
    pub async fn refresh_if_outdated(&self) {
        let is_current = self.inventory.is_current_for(&self.document.design());
        if !is_current && !self.document.is_previewing() {
            _ = self.refresh().await;
        }
    }

    async fn refresh(&self) -> Result<(), WorkerError> {
        let design = self.document.snapshot();
        let inventory = self
            .worker
            .ask(request::Inventory)
            .await
            .inspect_err(|_| self.inventory.record_failure())?;
        self.inventory.set_inventory(inventory, design);
        Ok(())
    }

    pub fn show(&'static self) {
        self.jobs.try_push(async move {
            self.document.end_preview();
            self.refresh().await?;
            self.open_dialog();
            Ok(())
        });
    }

    /// A folder of several services opens on their list, since none of them represents the whole.
    pub async fn show_if_collection(&'static self) {
        let is_whole = self.document.design().contents.has_all_files;
        if is_whole && self.refresh().await.is_ok() && self.inventory.inventory().is_collection() {
            self.open_dialog();
        }
    }

    fn open_dialog(&'static self) {
        let design = self.document.snapshot();
        let run = self.inventory.start_run(&design);
        self.popups.open(Popup::Services);
        spawn_local(self.count_problems(run, design));
    }

    /// Checks the files one at a time and outside the job queue, so that opening one never waits for hundreds.
    async fn count_problems(&self, run: CheckRun, design: Design) {
        let files = self.inventory.inventory().entries.clone();
        for file in files {
            if !matches!(self.popups.current(), Some(Popup::Services)) {
                return;
            }
            let path = file.path.clone();
            if self.inventory.results().contains_key(&path) {
                continue;
            }
            let trial_values = design.options.trial_values.get(&path).cloned();
            let result = self.worker.ask(request::CountProblems { file, trial_values }).await;
            if !self.inventory.is_latest(run) {
                return;
            }
            self.inventory.set_result(path, result);
        }
    }
}
