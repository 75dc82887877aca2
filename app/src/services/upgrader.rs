//! Upgrades the project to TOSCA 2.0.

use std::sync::Arc;

use tela_core::{Design, Package};
use tela_worker::{UpgradePreview, request};

use super::jobs::Jobs;
use super::service;
use super::worker::Worker;
use crate::file_kind::FileKind;
use crate::stores::document::{DocumentStore, Revision};
use crate::stores::notices::NoticeStore;
use crate::stores::popups::{Popup, PopupStore};

service! {
    pub struct Upgrader {
        document: DocumentStore,
        notices: NoticeStore,
        popups: PopupStore,
        worker: Worker,
        jobs: Jobs,
    }
}

impl Upgrader {
    /// Shows what would change. Nothing does until the user [accepts](Self::accept) that.
    pub fn propose(&'static self) {
        self.jobs.try_push(async move {
            let revision = self.document.revision();
            let paths = tosca_paths(&self.document.design());
            let preview = self.worker.ask(request::Upgrade { paths }).await?;
            if let Some(file) = preview.upgrade.unreadable.first() {
                let (path, cause) = (&file.path, &file.cause);
                return Err(
                    format!("`{path}` cannot be read ({cause}), and would be left as 1.x. Fix it first").into(),
                );
            }
            self.popups.open(Popup::Upgrade(Arc::new(preview), revision));
            Ok(())
        });
    }

    /// Changes all the files in one undo step.
    pub fn accept(&'static self, preview: Arc<UpgradePreview>, proposed_at: Revision) {
        self.jobs.try_push(async move {
            if proposed_at != self.document.revision() {
                return Err("the project changed in the meantime, so it was not upgraded".into());
            }
            self.document
                .update(|design| design.contents.texts.extend(preview.upgrade.files.clone()));
            self.notices.info("Upgraded to TOSCA 2.0. Undo takes it back.");
            Ok(())
        });
    }
}

/// The open file, and then all TOSCA files. YAML files that are not text count too, so that the upgrade reports them.
fn tosca_paths(design: &Design) -> Vec<String> {
    let mut paths = vec![design.entry.clone()];
    paths.extend(
        design
            .contents
            .texts
            .keys()
            .filter(|path| FileKind::of(design, path) == FileKind::Tosca)
            .cloned(),
    );
    paths.extend(
        design
            .contents
            .binaries
            .keys()
            .filter(|path| Package::is_yaml(path))
            .cloned(),
    );
    paths
}
