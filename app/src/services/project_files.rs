//! Adds, renames, removes and shows the files of the project, and changes its `tela.yaml`.

use tela_core::{Design, Package, settings};
use tela_worker::{FileOperation, request};

use super::exporter::Exporter;
use super::jobs::{JobResult, Jobs};
use super::navigator::Navigator;
use super::service;
use super::worker::Worker;
use crate::file_kind::FileKind;
use crate::menu_item::MenuItem;
use crate::stores::document::DocumentStore;
use crate::stores::notices::NoticeStore;

service! {
    pub struct ProjectFiles {
        document: DocumentStore,
        notices: NoticeStore,
        worker: Worker,
        jobs: Jobs,
        navigator: Navigator,
        exporter: Exporter,
    }
}

impl ProjectFiles {
    /// Shows a file in the way that suits its kind.
    pub fn show(&'static self, path: String) {
        let kind = FileKind::of(&self.document.design(), &path);
        match kind {
            FileKind::Tosca => self.navigator.open_file(path),
            FileKind::Script | FileKind::Settings => self.navigator.open_script(path, None),
            FileKind::Layout => self.jobs.try_push(self.show_layout(path)),
            FileKind::Binary => {
                let text = format!("`{path}` is no text. It is kept as it is, and goes into exports.");
                let download = MenuItem::new("Download", move || self.exporter.download_file(path.clone()));
                self.notices.info_with_button(text, download);
            }
        }
    }

    /// A layout file does not follow each move, so it is brought up to date before it is shown.
    async fn show_layout(&self, path: String) -> JobResult {
        let is_its_service = |service: &&String| Package::is_yaml(service) && Design::layout_path(service) == path;
        let service = self
            .document
            .design()
            .contents
            .texts
            .keys()
            .find(is_its_service)
            .cloned();
        if let Some(service) = service {
            self.apply_without_undo(FileOperation::WriteLayout(service)).await?;
        }
        self.navigator.show_side_file(path);
        Ok(())
    }

    /// Shows the `tela.yaml` of the open file, and first creates one if there is none.
    pub fn show_settings(&'static self) {
        let path = settings::path_of(&self.document.design());
        if self.document.has_text_file(&path) {
            self.show(path);
        } else {
            self.apply(FileOperation::Add(path));
        }
    }

    /// Applies an operation as one undo step.
    pub fn apply(&'static self, operation: FileOperation) {
        self.jobs.try_push(self.apply_now(operation));
    }

    /// Like [`Self::apply`], for a caller that is a job already.
    pub async fn apply_now(&'static self, operation: FileOperation) -> JobResult {
        let changed = self.design_after(operation.clone()).await?;
        if matches!(operation, FileOperation::Move { .. } | FileOperation::Remove(_)) {
            self.document.clear_substitution_path();
        }
        self.document.update(|design| *design = changed);
        if let Some(text) = confirmation(&operation, &self.document.design()) {
            self.notices.info(text);
        }
        if let FileOperation::Add(path) = operation {
            self.show(path);
        }
        Ok(())
    }

    pub async fn apply_without_undo(&self, operation: FileOperation) -> JobResult {
        let changed = self.design_after(operation).await?;
        self.document.update_without_undo(|design| *design = changed);
        Ok(())
    }

    async fn design_after(&self, operation: FileOperation) -> JobResult<Design> {
        self.document.end_preview();
        let before = self.document.snapshot();
        let design = before.clone();
        let result = self
            .worker
            .ask(request::ApplyFileOperation { design, operation })
            .await?;
        if *self.document.design() != before {
            return Err("the project changed in the meantime, so that was not done".into());
        }
        Ok(result?)
    }
}

/// The notice for an operation whose effect is not in sight.
fn confirmation(operation: &FileOperation, design: &Design) -> Option<String> {
    Some(match operation {
        FileOperation::Remove(path) => format!("Removed `{path}`. Undo brings it back."),
        FileOperation::WriteLayout(service) => {
            format!(
                "`{}` now goes wherever the project's files go.",
                Design::layout_path(service)
            )
        }
        FileOperation::TurnRuleOff(rule) => {
            format!(
                "Turned `{rule}` off in `{}`. Undo turns it on again.",
                settings::path_of(design)
            )
        }
        FileOperation::ChooseDialect(Some(id)) => {
            format!("`{}` now names the dialect `{id}`.", settings::path_of(design))
        }
        _ => return None,
    })
}
