//! Gets another version to compare the project with, from files, a link or another tab, and takes single differences
//! from it.

use tela_core::Design;
use tela_core::diff::Difference;
use tela_worker::{UploadContent, UploadPurpose, request};

use super::jobs::{JobError, JobResult, Jobs};
use super::mode_switcher::ModeSwitcher;
use super::project_storage::ProjectStorage;
use super::service;
use super::upload_reader::UploadReader;
use super::worker::Worker;
use crate::menu_item::MenuItem;
use crate::platform::database::ProjectId;
use crate::platform::file_picker::PendingPick;
use crate::platform::picked::Picked;
use crate::stores::comparison::{Baseline, ComparisonStore, OurSide};
use crate::stores::document::DocumentStore;
use crate::stores::notices::NoticeStore;
use crate::wording::file_name;

service! {
    pub struct Comparer {
        document: DocumentStore,
        comparison: ComparisonStore,
        notices: NoticeStore,
        worker: Worker,
        jobs: Jobs,
        mode_switcher: ModeSwitcher,
        storage: ProjectStorage,
        reader: UploadReader,
    }
}

impl Comparer {
    pub fn compare_with_files(&'static self, pick: PendingPick) {
        self.reader.when_picked(pick, async move |picked| {
            let title = picked.first().map_or("", Picked::top_name).to_owned();
            let (upload, left_out) = self.reader.read_upload(picked).await?;
            self.reader.report_left_out(left_out);
            let unpacked = self.reader.unpack(upload, UploadPurpose::NewProject).await?;
            if let UploadContent::NewDesign(files) = unpacked.content {
                // Loose files are other versions of some of the project's files, and import the rest from the project.
                let design = if files.contents.has_all_files {
                    *files
                } else {
                    overlay(self.document.snapshot(), *files)
                };
                self.mode_switcher
                    .compare_with(Baseline { title, design }, OurSide::Newer);
            }
            Ok(())
        });
    }

    /// The link counts as the newer version, since it is usually one that has come back.
    pub fn compare_with_link(&'static self, link: String) {
        self.jobs.try_push(async move {
            let design = read_link(self.worker, link).await?;
            let title = format!("the link to {}", design.name);
            self.mode_switcher
                .compare_with(Baseline { title, design }, OurSide::Older);
            Ok(())
        });
    }

    /// Tells the user that their work goes on as a copy, because another tab has changed the project `original`.
    pub fn offer_comparison_with_other_tab(&'static self, original: ProjectId, copy_name: &str) {
        let text = format!("Another tab has changed this project, so your version goes on as `{copy_name}`.");
        let compare = move || self.jobs.try_push(self.compare_with_other_tab(original.clone()));
        self.notices.info_with_button(text, MenuItem::new("Compare", compare));
    }

    async fn compare_with_other_tab(&self, id: ProjectId) -> JobResult {
        let design = self
            .storage
            .read(&id)
            .await
            .map_err(|cause| JobError::storage("opened", cause))?;
        let title = "the other tab's version".to_owned();
        self.mode_switcher
            .compare_with(Baseline { title, design }, OurSide::Newer);
        Ok(())
    }

    /// Makes one thing as the baseline has it, as one undo step.
    pub fn take_difference(&'static self, difference: Difference) {
        self.jobs.try_push(async move {
            let before = self.document.snapshot();
            let Some(comparison) = self.comparison.against(before.clone()) else {
                return Ok(());
            };
            let difference = Box::new(difference);
            let after = self
                .worker
                .ask(request::TakeDifference { comparison, difference })
                .await??;
            if *self.document.design() != before {
                return Err("the project changed in the meantime, so that difference was not taken".into());
            }

            for (path, fingerprint) in &after.contents.binaries {
                if before.contents.binaries.get(path) != Some(fingerprint) && self.storage.blob(fingerprint).is_none() {
                    return Err(format!(
                        "this browser does not have the content of `{path}`; add that file to the project"
                    )
                    .into());
                }
            }
            self.document.update(|design| *design = after);
            Ok(())
        });
    }
}

/// The design in a link.
pub(super) async fn read_link(worker: &Worker, link: String) -> JobResult<Design> {
    let reply = worker.ask(request::ReadLink { link }).await?;
    Ok(reply
        .map_err(|cause| format!("this link cannot be opened: {cause}. Ask for the link again, or for the file"))?)
}

/// Lets each loose file replace the design's file of the same name. If their service has no such file, it replaces the
/// open file.
fn overlay(mut design: Design, loose: Design) -> Design {
    for (path, source) in loose.contents.texts {
        let mut candidates = std::iter::once(&design.entry).chain(design.contents.texts.keys());
        let target = match candidates.find(|candidate| file_name(candidate) == file_name(&path)) {
            Some(same_name) => same_name.clone(),
            None if path == loose.entry => design.entry.clone(),
            None => path,
        };
        design.contents.texts.insert(target, source);
    }
    design
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::design;

    #[test]
    fn loose_files_replace_those_of_the_same_name_and_their_service_replaces_the_open_file() {
        let project = design(&[("main.yaml", "ours"), ("lib/types.yaml", "ours"), ("notes.txt", "ours")]);
        let loose = design(&[("main (1).yaml", "theirs"), ("types.yaml", "theirs")]);
        let expected = design(&[
            ("main.yaml", "theirs"),
            ("lib/types.yaml", "theirs"),
            ("notes.txt", "ours"),
        ]);
        assert_eq!(overlay(project, loose).contents.texts, expected.contents.texts);
    }
}
