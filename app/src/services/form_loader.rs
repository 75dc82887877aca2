//! Fetches the inspector's form for the selection.

use tela_worker::request;

use super::service;
use super::worker::Worker;
use crate::stores::findings::FindingStore;
use crate::stores::form::FormStore;
use crate::stores::selection::SelectionStore;

service! {
    pub struct FormLoader {
        findings: FindingStore,
        selection: SelectionStore,
        form: FormStore,
        worker: Worker,
    }
}

impl FormLoader {
    /// The last form stays while the text cannot be parsed.
    pub async fn reload(&self) {
        if !self.findings.is_readable() {
            return;
        }
        let selection_id = self.selection.id();
        let Some(subject) = self.selection.inspected() else {
            self.form.clear();
            let request = request::CommonFields {
                nodes: self.selection.nodes(),
            };
            let fields = self.worker.ask_detail(request).await.unwrap_or_default();
            return self.form.set_common_fields(fields, selection_id);
        };
        // If the worker fails, the inspector says that it has no form. The previous selection's form must not stay.
        let form = self.worker.ask_detail(request::Form { subject }).await.unwrap_or(None);
        self.form.set(form, selection_id);
    }
}
