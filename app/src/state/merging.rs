//! Merging a link that has come back into the project that it was made of, and taking single differences of a comparison.

use leptos::prelude::*;
use tela_core::diff::Difference;
use tela_core::{Design, MergedDesign, VersionId};
use tela_worker::{Answer, Comparison, Question};

use super::changed_paths::listed;
use super::{Item, Mode, State};
use crate::platform::storage::{KeptLink, ProjectId};

impl State {
    /// Keeps a link of the open project, in case it is the base of a later merge.
    pub(super) fn keep_link(self, version: VersionId, link: String, is_sent: bool) {
        let project = self.library.open.get_untracked();
        self.library.writes.push(async move {
            // If this fails, a later merge says that it lacks the version.
            _ = async {
                self.library
                    .storage()?
                    .keep_link(KeptLink {
                        project,
                        is_sent,
                        version,
                        link,
                    })
                    .await
            }
            .await;
        });
    }

    /// What this browser has of the ancestors of a design, the latest first.
    async fn kept_ancestors(self, design: &Design) -> Vec<KeptLink> {
        let versions = Vec::from_iter(design.ancestors().cloned());
        async { self.library.storage()?.kept_links(&versions).await }
            .await
            .unwrap_or_default()
    }

    /// Another project that some links were made of, or else were opened as, with its name.
    fn origin_among(self, links: &[KeptLink]) -> Option<(ProjectId, String)> {
        let others = links
            .iter()
            .filter(|kept| kept.project != self.library.open.get_untracked());
        let mut summaries = others
            .clone()
            .filter(|kept| kept.is_sent)
            .chain(others)
            .map(|kept| self.library.summary(&kept.project));
        summaries
            .find_map(|summary| summary.filter(|summary| summary.deleted.is_none()))
            .map(|summary| (summary.id, summary.name))
    }

    /// A link has just been opened as a new project. If it continues an older one, this offers to merge it into that.
    pub(super) async fn offer_merge(self, link: String) {
        let design = self.design.get_untracked();
        let Some(version) = design.ancestors().next().cloned() else {
            return;
        };
        self.keep_link(version.clone(), link.clone(), false);
        let mut links = self.kept_ancestors(&design).await;
        let is_own_link = links.iter().any(|kept| kept.version == version && kept.is_sent);
        links.retain(|kept| kept.version != version && !is_own_link);
        if let Some((project, name)) = self.origin_among(&links) {
            self.offer_merge_into(project, format!("This link continues your project `{name}`."), link);
        }
    }

    fn offer_merge_into(self, project: ProjectId, text: String, link: String) {
        let merge = move || {
            let (project, link) = (project.clone(), link.clone());
            self.when_written(async move {
                if self.load_project(project).await {
                    self.merge_link(link);
                }
            });
        };
        self.notices.offer(text, Item::new("Merge it into that", merge));
    }

    /// All files change in one step, with markers where there are conflicts.
    pub fn merge_link(self, link: String) {
        self.when_written(async move {
            if let Err(message) = self.try_merge_link(link).await {
                self.notices.error(message);
            }
        });
    }

    async fn try_merge_link(self, link: String) -> Result<(), String> {
        self.end_preview();
        let theirs = self.unpack_link(link.clone()).await?;
        let links = self.kept_ancestors(&theirs).await;
        let (ours, open) = (self.design.get_untracked(), self.library.open.get_untracked());
        // A merge that was undone is no longer among the ancestors, but the project descends from every link made of it.
        let is_common = |kept: &&KeptLink| {
            (kept.is_sent && kept.project == open) || ours.ancestors().any(|version| *version == kept.version)
        };
        let Some(common) = links.iter().find(is_common) else {
            self.tell_no_base(&links, link);
            return Ok(());
        };
        let base = Box::new(self.unpack_link(common.link.clone()).await?);
        let version = theirs.ancestors().next().cloned();
        let question = Question::Merge {
            base,
            ours: Box::new(ours.clone()),
            theirs: Box::new(theirs),
        };
        let Answer::Merged(merged) = self.ask(question).await else {
            return Ok(());
        };
        if *self.design.read_untracked() != ours {
            return Err("The project changed in the meantime, so the link was not merged.".to_owned());
        }
        let MergedDesign {
            design,
            changed,
            not_received,
            ..
        } = *merged;
        let lacking = match not_received.as_slice() {
            [] => String::new(),
            paths => format!(" A link cannot hold {}; ask for what is new there.", listed(paths)),
        };
        if changed.is_empty() && design.layout == ours.layout && design.choices == ours.choices {
            self.notices
                .tell(format!("That link has no changes that this project lacks.{lacking}"));
            return Ok(());
        }

        let has_conflicts = changed
            .iter()
            .filter_map(|path| design.files.get(path))
            .any(|file| !file.conflicts().is_empty());
        self.trail.set(Vec::new());
        self.keep_version();
        self.commit(None, |open| *open = design);
        if let Some(version) = version {
            self.keep_link(version, link, false);
        }
        self.screen.fit();
        self.screen.is_welcoming.set(false);
        if has_conflicts {
            self.set_mode(Mode::Design);
            self.show_conflicts(true);
        }
        let what = if changed.is_empty() {
            "the layout".to_owned()
        } else {
            listed(&changed)
        };
        let how = if has_conflicts { ", with conflicts" } else { "" };
        self.notices.tell(format!(
            "Merged the link's changes to {what}{how}. Undo takes them back.{lacking}"
        ));
        Ok(())
    }

    /// Makes one thing as the version that the project is compared with has it, as one step.
    pub fn take_difference(self, difference: Difference) {
        self.try_job(async move {
            let Some(other) = self.stage.baseline.get_untracked().map(|baseline| baseline.design) else {
                return Ok(());
            };
            let (ours, is_other_newer) = (
                self.design.get_untracked(),
                self.stage.is_baseline_newer.get_untracked(),
            );
            let comparison = Box::new(Comparison {
                ours: ours.clone(),
                other,
                is_other_newer,
            });
            let Answer::Design(taken) = self
                .ask(Question::TakeDifference(comparison, Box::new(difference)))
                .await
            else {
                return Ok(());
            };
            let taken = taken?;
            if *self.design.read_untracked() != ours {
                return Err("the project changed in the meantime, so that difference was not taken".to_owned());
            }
            let is_lost =
                |path: &str, content| ours.binaries.get(path) != Some(content) && self.library.blob(content).is_none();
            if let Some((path, _)) = taken.binaries.iter().find(|(path, content)| is_lost(path, content)) {
                return Err(format!(
                    "this browser does not have the content of `{path}`; add that file to the project"
                ));
            }
            self.commit(None, |design| *design = taken);
            Ok(())
        });
    }

    fn tell_no_base(self, links: &[KeptLink], link: String) {
        if let Some((project, name)) = self.origin_among(links) {
            let text = format!("That link was not merged, since it continues another project, `{name}`.");
            return self.offer_merge_into(project, text, link);
        }
        let text = "That link cannot be merged, since this browser lacks the version that it was made from. \
                    You can compare with it, and take its differences one by one.";
        self.notices.fail(
            text.to_owned(),
            Item::new("Compare", move || self.compare_with_link(link.clone())),
        );
    }
}
