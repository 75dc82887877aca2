//! Merges a link that has come back into the project that it was made from.

use leptos::prelude::*;
use tela_core::Design;
use tela_core::merge::MergedDesign;
use tela_worker::request;

use super::comparer::{Comparer, read_link};
use super::jobs::JobResult;
use super::mode_switcher::ModeSwitcher;
use super::project_storage::ProjectStorage;
use super::projects::Projects;
use super::service;
use super::worker::Worker;
use crate::menu_item::MenuItem;
use crate::platform::database::{ProjectId, ProjectSummary, StoredLink};
use crate::stores::canvas::CanvasStore;
use crate::stores::conflicts::ConflictStore;
use crate::stores::document::DocumentStore;
use crate::stores::library::LibraryStore;
use crate::stores::mode::Mode;
use crate::stores::notices::NoticeStore;
use crate::stores::panes::PaneStore;
use crate::wording::list_names;

service! {
    pub struct Merger {
        document: DocumentStore,
        library: LibraryStore,
        conflicts: ConflictStore,
        canvas: CanvasStore,
        panes: PaneStore,
        notices: NoticeStore,
        worker: Worker,
        mode_switcher: ModeSwitcher,
        storage: ProjectStorage,
        projects: Projects,
        comparer: Comparer,
    }
}

impl Merger {
    /// Records a link that has just been opened as a new project. If it continues an older project, this offers to merge
    /// it into that.
    pub(super) async fn record_opened_link(&'static self, link: String) {
        let design = self.document.snapshot();
        let Some(version) = design.ancestors().next().cloned() else {
            return;
        };
        self.storage.record_received_link(version.clone(), link.clone());

        let mut links = self.storage.ancestor_links(&design).await;
        let is_made_here = links.iter().any(|stored| stored.version == version && stored.is_sent);
        links.retain(|stored| stored.version != version);
        if !is_made_here && let Some(origin) = self.other_project_of(&links) {
            self.offer_merge_into(
                origin.id,
                format!("This link continues your project `{}`.", origin.name),
                link,
            );
        }
    }

    /// A project besides the open one that some links were made from, or failing that were opened as.
    fn other_project_of(&self, links: &[StoredLink]) -> Option<ProjectSummary> {
        let of_other_projects = || links.iter().filter(|stored| !self.library.is_open(&stored.project));
        let mut sent_first = of_other_projects()
            .filter(|stored| stored.is_sent)
            .chain(of_other_projects());
        sent_first.find_map(|stored| self.library.undeleted_summary(&stored.project))
    }

    fn offer_merge_into(&'static self, project: ProjectId, text: String, link: String) {
        let open_and_merge = move || {
            let (project, link) = (project.clone(), link.clone());
            self.storage.when_written(async move {
                self.projects.load(project).await?;
                self.merge_link(link);
                Ok(())
            });
        };
        self.notices
            .info_with_button(text, MenuItem::new("Merge it into that", open_and_merge));
    }

    /// Changes all files in one undo step, and leaves markers where there are conflicts.
    pub fn merge_link(&'static self, link: String) {
        self.storage.when_written(self.merge_link_now(link));
    }

    async fn merge_link_now(&'static self, link: String) -> JobResult {
        self.document.end_preview();
        let theirs = read_link(self.worker, link.clone()).await?;
        let links = self.storage.ancestor_links(&theirs).await;
        let ours = self.document.snapshot();

        // A merge that was undone is no longer among the ancestors, but a project descends from every link made from it.
        let is_common_ancestor = |stored: &&StoredLink| {
            (stored.is_sent && self.library.is_open(&stored.project))
                || ours.ancestors().any(|version| *version == stored.version)
        };
        let Some(base_link) = links.iter().find(is_common_ancestor) else {
            self.explain_missing_base(&links, link);
            return Ok(());
        };

        let their_version = theirs.ancestors().next().cloned();
        let request = request::Merge {
            base: Box::new(read_link(self.worker, base_link.link.clone()).await?),
            ours: Box::new(ours.clone()),
            theirs: Box::new(theirs),
        };
        let merged = self.worker.ask(request).await?;
        if *self.document.design() != ours {
            return Err("the project changed in the meantime, so the link was not merged".into());
        }

        if changes_nothing(&merged, &ours) {
            self.notices.info(format!(
                "That link has no changes that this project lacks.{}",
                binaries_note(&merged)
            ));
            return Ok(());
        }
        self.apply(merged);
        if let Some(version) = their_version {
            self.storage.record_received_link(version, link);
        }
        Ok(())
    }

    fn apply(&self, merged: MergedDesign) {
        let mut changed_files = merged
            .changed_files
            .iter()
            .filter_map(|path| merged.design.contents.texts.get(path));
        let has_conflicts = changed_files.any(|source| !source.conflicts().is_empty());
        let notice = format!(
            "Merged the link's changes to {}{}. Undo takes them back.{}",
            if merged.changed_files.is_empty() {
                "the layout".to_owned()
            } else {
                list_names(&merged.changed_files)
            },
            if has_conflicts { ", with conflicts" } else { "" },
            binaries_note(&merged),
        );

        self.document.clear_substitution_path();
        self.document.update_keeping_version(|design| *design = merged.design);
        self.canvas.fit_all();
        self.panes.shows_welcome.set(false);
        if has_conflicts {
            self.mode_switcher.switch_to(Mode::Design);
            self.conflicts.show_list();
        }
        self.notices.info(notice);
    }

    fn explain_missing_base(&'static self, links: &[StoredLink], link: String) {
        if let Some(origin) = self.other_project_of(links) {
            let text = format!(
                "That link was not merged, since it continues another project, `{}`.",
                origin.name
            );
            return self.offer_merge_into(origin.id, text, link);
        }
        let text = "That link cannot be merged, since this browser lacks the version that it was made from. \
                    You can compare with it, and take its differences one by one.";
        let compare = MenuItem::new("Compare", move || self.comparer.compare_with_link(link.clone()));
        self.notices.error_with_button(text.to_owned(), compare);
    }
}

fn changes_nothing(merged: &MergedDesign, ours: &Design) -> bool {
    merged.changed_files.is_empty()
        && merged.design.canvas.layout == ours.canvas.layout
        && merged.design.canvas.drawings == ours.canvas.drawings
        && merged.design.options.choices == ours.options.choices
}

/// A sentence, with a space before it, about binaries that the sender has changed. It is empty if there are none.
fn binaries_note(merged: &MergedDesign) -> String {
    if merged.not_received.is_empty() {
        return String::new();
    }
    format!(
        " A link cannot hold {}; ask for what is new there.",
        list_names(&merged.not_received)
    )
}
