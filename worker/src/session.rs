//! The project as the worker has it: a [`Workspace`], and which of its services the page has open.

use std::sync::{Arc, Weak};

use tela_core::diagram::Graph;
use tela_core::rehearsal::Scenario;
use tela_core::view::{CardValue, PaletteEntry, TypeEntry};
use tela_core::{
    Analysis, Change, Design, Edit, EditError, EntryFile, OpenService, ProblemCounts, Project, Reach, ServiceReport,
    Source, TextEdit, TrialValues, Workspace,
};

use crate::protocol::{AnalysisOptions, FileReport, NoSuchFile, PlacedGraph, RehearsalResult, RequestId};

/// The width of the drawing of a workflow, divided by its height. It is fixed, so that the steps stay where they are when
/// the timeline of a rehearsal makes the canvas lower.
const WORKFLOW_ASPECT: f64 = 1.6;

#[derive(Debug)]
pub(crate) struct Session {
    workspace: Workspace,
    options: AnalysisOptions,
    /// The version that the last rehearsal started from, and its workspace.
    baseline: Option<(Design, Workspace)>,
    last_report: ReportedLists,
    /// The graph of an analysis. The page asks for a report, and then for a layout of the same graph.
    last_graph: (Weak<Analysis>, Option<Arc<Graph>>),
}

/// The long lists that the page has after a report. The next report leaves out those that have not changed.
#[derive(Debug, Default)]
struct ReportedLists {
    id: Option<RequestId>,
    node_types: Option<Vec<PaletteEntry>>,
    types: Option<Vec<TypeEntry>>,
}

impl Default for Session {
    fn default() -> Self {
        Self {
            workspace: Workspace::new(Project::rooted("")),
            options: AnalysisOptions::default(),
            baseline: None,
            last_report: ReportedLists::default(),
            last_graph: (Weak::new(), None),
        }
    }
}

impl Session {
    /// Passes changed files and new options on to the workspace. A removed file has no source.
    pub fn update(&mut self, changed_files: Vec<(String, Option<Source>)>, options: AnalysisOptions) {
        for (path, source) in changed_files {
            match source {
                Some(source) => self.workspace.set_file(&path, source),
                None => self.workspace.change_project(|project| project.remove(&path)),
            }
        }

        let old = &self.options;
        if options.choices != old.choices || options.is_strict != old.is_strict || options.binaries != old.binaries {
            self.workspace.change_project(|project| {
                project.set_choices(options.choices.clone());
                project.set_strict(options.is_strict);
                project.set_binaries(options.binaries.clone());
            });
        }

        if options.card_values != self.options.card_values {
            self.last_graph = (Weak::new(), None);
        }

        let trial_values = TrialValues::in_design(options.trial_values.clone());
        self.workspace.set_trial_values(options.open.outermost(), trial_values);
        self.options = options;
    }

    pub fn tidy_up(&mut self) {
        self.workspace.tidy_up();
    }

    pub fn project(&self) -> &Project {
        self.workspace.project()
    }

    /// The path of the open file, followed by the paths of its related services.
    pub fn services(&mut self) -> Vec<String> {
        let mut paths = vec![self.options.open.entry.clone()];
        if let Ok(analysis) = self.analysis() {
            paths.extend(analysis.related_services());
        }
        paths
    }

    /// The analysis of the open file.
    pub fn analysis(&mut self) -> Result<Arc<Analysis>, NoSuchFile> {
        self.workspace.analysis(&self.options.open).ok_or(NoSuchFile)
    }

    /// The graph of the open file, unless nothing of it can be read.
    pub fn graph(&mut self) -> Result<Option<Arc<Graph>>, NoSuchFile> {
        let analysis = self.analysis()?;
        if self.last_graph.0.as_ptr() != Arc::as_ptr(&analysis) {
            let graph = analysis.graph_showing(&self.options.card_values);
            self.last_graph = (Arc::downgrade(&analysis), graph.map(Arc::new));
        }
        Ok(self.last_graph.1.clone())
    }

    pub fn workflow_graph(&mut self, name: &str) -> Result<Option<PlacedGraph>, NoSuchFile> {
        let graph = self.analysis()?.workflow_graph(name).map(Arc::new);
        Ok(graph.map(|graph| PlacedGraph {
            positions: graph.arrange(WORKFLOW_ASPECT, None),
            graph,
        }))
    }

    pub fn card_values(&mut self, node: &str) -> Result<Vec<CardValue>, NoSuchFile> {
        Ok(self.analysis()?.card_values(node, &self.options.card_values))
    }

    /// Checks the open file together with its related services.
    pub fn check(&mut self) -> Result<ServiceReport, NoSuchFile> {
        self.workspace.report(&self.options.open).ok_or(NoSuchFile)
    }

    /// Counts the problems of any file, with its own trial values.
    pub fn count_problems(
        &mut self,
        file: &EntryFile,
        trial_values: Option<Source>,
    ) -> Result<ProblemCounts, NoSuchFile> {
        self.workspace
            .set_trial_values(&file.path, TrialValues::in_design(trial_values));
        self.workspace.count_problems(file).ok_or(NoSuchFile)
    }

    /// Makes the report with the id `id`, for a page whose last report was `previous`.
    pub fn report(&mut self, id: RequestId, previous: Option<RequestId>) -> Result<FileReport, NoSuchFile> {
        // This comes first, or the check would be of an excerpt, and the whole would be analysed besides.
        let analysis = self.analysis()?;
        let ServiceReport {
            missing, checked_files, ..
        } = self.check()?;
        let graph = self.graph()?;
        let mut report = FileReport {
            id,
            is_readable: analysis.is_readable(),
            node_types: graph.is_some().then(|| analysis.node_types()),
            types: graph.is_some().then(|| analysis.types()),
            graph,
            missing,
            can_upgrade: analysis.can_upgrade(),
            dialects: analysis.dialects(),
            target: analysis.settings().target.map(|target| target.id.to_owned()),
            checked_files,
            rules_off: analysis.settings().rules_off().map(str::to_owned).collect(),
            house_rule_count: analysis.settings().house_rules.len(),
            excused_count: analysis.excused_problems().len(),
        };

        // A page that has dropped the last report lacks its lists.
        if previous != self.last_report.id {
            self.last_report = ReportedLists::default();
        }
        self.last_report.id = Some(id);
        omit_if_unchanged(&mut report.node_types, &mut self.last_report.node_types);
        omit_if_unchanged(&mut report.types, &mut self.last_report.types);
        Ok(report)
    }

    /// Works out an edit. The page has the texts, so it gets only the ranges that change.
    pub fn plan_edit(
        &mut self,
        edit: &Edit,
        reach: Reach,
    ) -> Result<Result<Change<Vec<TextEdit>>, EditError>, NoSuchFile> {
        let result = self.workspace.edit(&self.options.open, edit, reach).ok_or(NoSuchFile)?;
        Ok(result.map(|change| change.map_files(|_, file| file.edits)))
    }

    /// The rehearsal is empty if the baseline cannot be parsed.
    pub fn rehearse(&mut self, scenario: &Scenario, baseline: Option<Design>) -> Result<RehearsalResult, NoSuchFile> {
        let old = baseline.and_then(|design| self.analyse_baseline(design));
        if old.as_ref().is_some_and(|old| !old.is_readable()) {
            return Ok(RehearsalResult::default());
        }

        let new = self.analysis()?;
        let with_removed_nodes = |old: Arc<Analysis>| {
            let [new, old] = [&new, &old].map(|analysis| analysis.graph_showing(&self.options.card_values));
            Some(new?.with_removed_parts_of(old?).into())
        };
        Ok(RehearsalResult {
            rehearsal: new.rehearse(scenario, old.as_deref()),
            graph: old.and_then(with_removed_nodes),
        })
    }

    /// Analyses the open file as another version has it. If that version lacks the file, its own open file is used.
    fn analyse_baseline(&mut self, design: Design) -> Option<Arc<Analysis>> {
        let mut workspace = match self.baseline.take() {
            Some((cached_design, workspace)) if cached_design == design => workspace,
            _ => Workspace::from(&design),
        };
        let analysis = workspace
            .analysis(&self.options.open)
            .or_else(|| workspace.analysis(&OpenService::new(&design.entry)));
        self.baseline = Some((design, workspace));
        analysis
    }
}

/// Clears `list` if it equals `last_sent`, and otherwise records it there.
fn omit_if_unchanged<T: Clone + PartialEq>(list: &mut Option<T>, last_sent: &mut Option<T>) {
    if list == last_sent {
        *list = None;
    } else if list.is_some() {
        last_sent.clone_from(list);
    }
}
