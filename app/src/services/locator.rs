//! Shows a place in any file of the project: a region, a node, a problem or a difference.

use leptos::prelude::*;
use tela_core::diff::Difference;
use tela_core::view::Problem;
use tela_core::{DiagnosticId, Region, Subject};
use tela_worker::{Location, request};

use super::analyser::Analyser;
use super::form_loader::FormLoader;
use super::jobs::Jobs;
use super::mode_switcher::ModeSwitcher;
use super::navigator::Navigator;
use super::project_files::ProjectFiles;
use super::revealer::Revealer;
use super::service;
use super::worker::Worker;
use crate::file_kind::FileKind;
use crate::stores::comparison::OurSide;
use crate::stores::document::DocumentStore;
use crate::stores::form::FormStore;
use crate::stores::mode::Mode;
use crate::stores::panes::{PaneStore, RightTab, TextFile};

service! {
    pub struct Locator {
        document: DocumentStore,
        panes: PaneStore,
        form: FormStore,
        worker: Worker,
        jobs: Jobs,
        form_loader: FormLoader,
        analyser: Analyser,
        mode_switcher: ModeSwitcher,
        revealer: Revealer,
        navigator: Navigator,
        project_files: ProjectFiles,
    }
}

impl Locator {
    /// Opens the file of a region, and selects the region in the text pane. The file must be one of the project's.
    pub fn show_region(&'static self, region: Region) {
        self.project_files.show(region.file.clone());
        self.analyser.when_settled(async move {
            if self.document.entry() == region.file {
                self.panes.show_region(region);
            } else if self.panes.side_file().is_some_and(|file| file.path == region.file) {
                self.panes.region_to_select.set(Some(region));
            }
        });
    }

    /// Like [`Self::show_region`], but the region may be in a built-in file.
    pub fn show_any_region(&'static self, region: Region) {
        self.jobs.try_push(async move {
            self.show_location(self.worker.ask(request::Locate { region }).await?);
            Ok(())
        });
    }

    pub fn show_location(
        &'static self,
        Location {
            region,
            built_in_source,
        }: Location,
    ) {
        let Some(source) = built_in_source else {
            return self.show_region(region);
        };
        let path = region.file.clone();
        self.panes.set_built_in_file(TextFile { path, source });
        self.navigator.show_side_file(region.file.clone());
        self.panes.region_to_select.set(Some(region));
    }

    /// Opens a file on the canvas, and selects one of its nodes.
    pub fn show_node(&'static self, file: String, node: String) {
        self.navigator.open_file(file);
        self.analyser
            .when_settled(async move { self.revealer.reveal(Subject::Node(node)) });
    }

    /// Shows a difference of a node on the canvas, and any other in its text.
    pub fn show_difference(&'static self, difference: &Difference, our_side: OurSide) {
        let Some(file) = our_side.file(difference).cloned() else {
            return;
        };
        match (our_side.node(difference), our_side.region(difference)) {
            (Some(node), _) => self.show_node(file, node.to_owned()),
            (None, Some(region)) => self.show_region(region.clone()),
            (None, None) => self.project_files.show(file),
        }
    }

    /// Opens the file of a problem. It shows the problem in the inspector if a field has it, and otherwise in the text.
    pub fn show_problem(&'static self, problem: Problem) {
        self.mode_switcher.switch_to(Mode::Design);
        let file_kind = FileKind::of(&self.document.design(), &problem.region.file);
        if file_kind == FileKind::Settings {
            return self.show_region(problem.region);
        }

        self.navigator.open_file(problem.region.file.clone());
        self.analyser.when_settled(async move {
            if let Some(subject) = problem.subject {
                self.revealer.reveal(subject);
                if self.panes.right.get() != Some(RightTab::Yaml) && self.focus_field_with(problem.id).await {
                    return;
                }
            }
            self.panes.show_region(problem.region);
        });
    }

    /// Returns false if no field of the selection's form shows the problem.
    async fn focus_field_with(&self, problem: DiagnosticId) -> bool {
        self.form_loader.reload().await;
        let is_shown = self.form.shows(&problem);
        if is_shown {
            self.panes.right.set(Some(RightTab::Inspector));
            self.form.problem_to_focus.set(Some(problem));
        }
        is_shown
    }
}
