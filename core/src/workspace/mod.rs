//! A project that changes over time, with the analyses that are still valid for it.
//!
//! The page's worker, the command and the language server each keep a [`Workspace`], so they agree on which services a project has, which
//! of them belong together, and which problems count.

mod checked_service;
mod problems;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use checked_service::CheckedService;
pub use problems::{DistinctProblems, ProblemCounts};
use serde::{Deserialize, Serialize};
use tela_checks::incremental::Baseline;
use tela_formats::design::Design;
use tela_rewrite::edit::{Change, Edit, EditError};
use tela_text::Source;
use tela_tosca::project::{EntryFile, Inventory, MissingImport, ProjectFiles};
use tela_view::Problem;
use tela_yaml::Reach;

use crate::{Analysis, Project};

/// The files of a project, the trial values of its services, and cached analyses. It does no I/O.
///
/// ```
/// use tela_core::{OpenService, Project, Workspace};
///
/// let mut workspace = Workspace::new(Project::new());
/// workspace.set_file("main.yaml", "tosca_definitions_version: tosca_2_0\nimports: [types.yaml]".into());
/// let main = OpenService::new("main.yaml");
/// assert_eq!(workspace.report(&main).unwrap().problems[0].rule, "missing-import");
///
/// workspace.set_file("types.yaml", "tosca_definitions_version: tosca_2_0".into());
/// assert!(workspace.report(&main).unwrap().problems.is_empty());
/// ```
#[derive(Debug)]
pub struct Workspace {
    /// It has no trial values, since those belong to one service.
    project: Project,
    /// By the path of the service.
    trial_values: BTreeMap<String, TrialValues>,
    /// The analysis that was last asked for. It holds a snapshot of the whole project, so any change outdates it.
    latest: Option<(OpenService, Arc<Analysis>)>,
    /// What the last full check of a service has left for checking edits of its entry file. Any other change discards it.
    baseline: Option<(OpenService, Baseline)>,
    /// Whether the baseline is older than the latest analysis.
    is_baseline_due: bool,
    /// See [`Self::tidy_up`].
    outdated: Option<Arc<Analysis>>,
    /// The results for the related services of the last report, by path. Most of them outlive a keystroke.
    related: BTreeMap<String, CheckedService>,
}

/// A service as a user has opened it: on its own, or as the implementation of an abstract node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenService {
    /// The path of its entry file.
    pub entry: String,
    /// The abstract nodes through which it was reached, the outermost first. They pass values to its inputs.
    pub substitutions: Vec<SubstitutionStep>,
}

/// A step from an abstract node into a service that implements it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SubstitutionStep {
    /// The path of the service that has the node.
    pub file: String,
    /// The name of the abstract node.
    pub node: String,
    /// The path of the implementation.
    pub implementation: String,
}

impl OpenService {
    /// A service on its own.
    pub fn new(entry: impl Into<String>) -> Self {
        Self {
            entry: entry.into(),
            substitutions: Vec::new(),
        }
    }

    /// The path of the service at which the substitutions start. Its trial values are the ones that apply.
    pub fn outermost(&self) -> &str {
        self.substitutions.first().map_or(&self.entry, |step| &step.file)
    }
}

/// Values for the inputs of one service. They are checked, and take the place of the inputs' defaults.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrialValues {
    /// The file that their problems are reported in.
    pub path: String,
    /// A YAML map from the names of inputs to values.
    pub source: Source,
    /// Whether they are all that a deployment gets, so that each required input must be among them.
    pub is_complete: bool,
}

impl TrialValues {
    /// The values that a [`Design`] holds for a service. They are in no file, and forms can add to them if they are empty.
    pub fn in_design(source: Option<Source>) -> Self {
        Self {
            path: "trial values".to_owned(),
            source: source.unwrap_or_else(|| "".into()),
            is_complete: false,
        }
    }
}

/// What is wrong with an open service and with its [related services](Analysis::related_services).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ServiceReport {
    /// The problems of the open service come first.
    pub problems: Vec<Problem>,
    /// What any of the services imports and the project lacks.
    pub missing: Vec<MissingImport>,
    /// The paths of the files that were checked for this report.
    pub checked_files: BTreeSet<String>,
    /// How many node templates of the open service were read for this report. After a small edit, that is a few.
    pub templates_read: usize,
}

impl Workspace {
    /// A workspace that starts with the files of a project.
    pub fn new(project: Project) -> Self {
        Self {
            project,
            trial_values: BTreeMap::new(),
            latest: None,
            baseline: None,
            is_baseline_due: false,
            outdated: None,
            related: BTreeMap::new(),
        }
    }

    /// The files as they are now.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Adds a file, or replaces the one at that path.
    pub fn set_file(&mut self, path: &str, source: Source) {
        match self.project.source(path) {
            Some(known) if *known == source => return,
            Some(_) => self.related.retain(|_, service| !service.may_depend_on(path)),
            // A new file may be what any import resolves to.
            None => self.related.clear(),
        }
        self.outdate_latest();
        self.baseline.take_if(|(open, _)| open.entry != path);
        self.project.insert(path, source);
    }

    /// Makes any other change to the project, such as removing a file or choosing an implementation. This discards
    /// every cached result.
    pub fn change_project<T>(&mut self, change: impl FnOnce(&mut ProjectFiles) -> T) -> T {
        self.outdate_latest();
        self.baseline = None;
        self.related.clear();
        change(&mut self.project)
    }

    /// Sets the trial values of one service.
    pub fn set_trial_values(&mut self, service: &str, values: TrialValues) {
        if self.trial_values.get(service) == Some(&values) {
            return;
        }
        if self
            .latest
            .as_ref()
            .is_some_and(|(open, _)| open.outermost() == service)
        {
            self.outdate_latest();
        }
        self.baseline.take_if(|(open, _)| open.entry == service);
        self.trial_values.insert(service.to_owned(), values);
    }

    /// Does the work that no answer has to wait for: it frees the analysis that the last change has outdated, and
    /// prepares for the next edit of the service that was last analysed. A host calls this after it has answered.
    /// Without it, each report checks the whole service.
    pub fn tidy_up(&mut self) {
        self.outdated = None;
        if std::mem::take(&mut self.is_baseline_due)
            && let Some((open, analysis)) = &self.latest
            && open.substitutions.is_empty()
            // While a line is half typed, the last well-formed text stays the one to compare with.
            && analysis.is_readable()
        {
            self.baseline = analysis.baseline().map(|baseline| (open.clone(), baseline));
        }
    }

    /// The services at or under a folder, and its other TOSCA files. The empty path is the whole project.
    pub fn inventory(&self, folder: &str) -> Inventory {
        self.project.inventory(folder)
    }

    /// The analysis of a service, with its trial values. Returns `None` if the project has no such file.
    pub fn analysis(&mut self, open: &OpenService) -> Option<Arc<Analysis>> {
        if let Some((_, analysis)) = self.latest.as_ref().filter(|(latest, _)| latest == open) {
            return Some(analysis.clone());
        }
        self.outdate_latest();
        let analysis = Arc::new(self.analyse(open)?);
        self.latest = Some((open.clone(), analysis.clone()));
        self.is_baseline_due = true;
        Some(analysis)
    }

    /// Checks a service together with its related services. Returns `None` if the project has no such file.
    ///
    /// After an edit of the entry file, this checks only the node templates that the edit can reach.
    pub fn report(&mut self, open: &OpenService) -> Option<ServiceReport> {
        let analysis = self.analysis_for_problems(open)?;
        Some(self.report_with(&analysis, &analysis.related_services()))
    }

    /// Like [`Self::report`], but without the related services.
    pub fn check(&mut self, open: &OpenService) -> Option<CheckedService> {
        Some(CheckedService::of(&*self.analysis_for_problems(open)?))
    }

    fn analysis_for_problems(&mut self, open: &OpenService) -> Option<Arc<Analysis>> {
        self.check_edit(open).map(Arc::new).or_else(|| self.analysis(open))
    }

    /// Returns `None` if there is a full analysis already, or if it takes one to check the service.
    fn check_edit(&self, open: &OpenService) -> Option<Analysis> {
        let is_analysed = self.latest.as_ref().is_some_and(|(latest, _)| latest == open);
        let (_, baseline) = self
            .baseline
            .as_ref()
            .filter(|(checked, _)| checked == open && !is_analysed)?;
        baseline.check_edit(&self.project_for(open)).map(Analysis::of_excerpt)
    }

    /// Like [`Self::report`], for a given set of related services, such as the implementations that were flattened.
    /// Those are checked without trial values.
    pub fn report_with(&mut self, analysis: &Analysis, related_paths: &BTreeSet<String>) -> ServiceReport {
        self.related.retain(|path, _| related_paths.contains(path));
        for path in related_paths {
            if !self.related.contains_key(path)
                && let Some(related) = self.project.analyse(path)
            {
                self.related.insert(path.clone(), CheckedService::of(&related));
            }
        }

        let mut report = ServiceReport {
            problems: analysis.problems(),
            missing: analysis.missing(),
            checked_files: analysis.files().map(str::to_owned).collect(),
            templates_read: analysis.model().topology.nodes.len(),
        };
        let mut distinct: DistinctProblems = report.problems.iter().collect();
        for service in self.related.values() {
            for problem in &service.problems {
                // An implementation may import the open file, which only its own analysis sees in the right context.
                if problem.region.file != analysis.entry() && distinct.insert(problem) {
                    report.problems.push(problem.clone());
                }
            }
            for missing in &service.missing {
                if !report.missing.contains(missing) {
                    report.missing.push(missing.clone());
                }
            }
            report.checked_files.extend(service.files.iter().cloned());
        }
        report
    }

    /// Counts the problems of one entry of the [inventory](Self::inventory). This leaves the cache as it is, so that
    /// counting for a long list of services does not slow the open one.
    pub fn count_problems(&self, entry: &EntryFile) -> Option<ProblemCounts> {
        let analysis = self.analyse(&OpenService::new(&entry.path))?;
        Some(ProblemCounts::of(&analysis.problems_as(entry.role)))
    }

    /// Works out an edit of a service. A fix may also be for any problem of its [report](Self::report).
    /// Returns `None` if the project has no such file.
    pub fn edit(&mut self, open: &OpenService, edit: &Edit, reach: Reach) -> Option<Result<Change, EditError>> {
        let analysis = self.analysis(open)?;
        let result = analysis.edit(edit, reach);
        if result.is_err() && matches!(edit, Edit::Fix(_) | Edit::FixAll { .. }) {
            for path in analysis.related_services() {
                if let Some(Ok(change)) = self.project.analyse(&path).map(|related| related.edit(edit, reach)) {
                    return Some(Ok(change));
                }
            }
        }
        Some(result)
    }

    /// The project with the trial values of a service.
    fn project_for(&self, open: &OpenService) -> Project {
        let mut project = self.project.clone();
        match self.trial_values.get(open.outermost()) {
            Some(values) if values.is_complete => project.set_deployment_inputs(&values.path, values.source.clone()),
            Some(values) => project.set_trial_values(&values.path, values.source.clone()),
            None => {}
        }
        project
    }

    fn analyse(&self, open: &OpenService) -> Option<Analysis> {
        let project = self.project_for(open);
        let enter = |outer: Analysis, step: &SubstitutionStep| outer.enter(&step.node, &step.implementation);
        let outermost = project.analyse(open.outermost());
        let entered = outermost.and_then(|outermost| open.substitutions.iter().try_fold(outermost, enter));
        // An undone edit may have removed one of the abstract nodes. The service is then seen on its own.
        entered.or_else(|| project.analyse(&open.entry))
    }

    fn outdate_latest(&mut self) {
        if let Some((_, analysis)) = self.latest.take() {
            self.outdated = Some(analysis);
        }
    }
}

impl From<&Design> for Workspace {
    fn from(design: &Design) -> Self {
        let mut project = Project::from(design);
        project.set_strict(design.options.is_strict);
        let mut workspace = Self::new(project);
        for (service, source) in &design.options.trial_values {
            workspace.set_trial_values(service, TrialValues::in_design(Some(source.clone())));
        }
        workspace
    }
}
