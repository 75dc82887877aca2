//! Shows the house rules with the nodes that break them, and writes changes to them into `tela.yaml`.

use std::sync::Arc;

use leptos::prelude::*;
use tela_worker::{FileOperation, request};

use super::jobs::{JobResult, Jobs};
use super::project_files::ProjectFiles;
use super::service;
use super::worker::Worker;
use crate::stores::popups::{Popup, PopupStore};

service! {
    pub struct HouseRuleEditor {
        popups: PopupStore,
        worker: Worker,
        jobs: Jobs,
        project_files: ProjectFiles,
    }
}

impl HouseRuleEditor {
    pub fn show(&'static self) {
        self.jobs.try_push(self.show_now());
    }

    async fn show_now(&self) -> JobResult {
        let rules = self.worker.ask(request::HouseRules).await?;
        self.popups.open(Popup::HouseRules(Arc::new(rules)));
        Ok(())
    }

    /// Changes a rule as one undo step, and shows the list again. If that is refused, the form stays, and `refusal` gets why.
    pub fn change(&'static self, operation: FileOperation, refusal: RwSignal<Option<String>>) {
        self.jobs.try_push(async move {
            let result = self.project_files.apply_now(operation).await;
            if !matches!(self.popups.current(), Some(Popup::HouseRules(_))) {
                return result;
            }
            match result {
                Ok(()) => self.show_now().await?,
                Err(error) => _ = refusal.try_set(Some(error.to_string())),
            }
            Ok(())
        });
    }
}
