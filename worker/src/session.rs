//! The project as the worker has it: its files, and their analyses, which are kept until the files change.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use tela_core::rehearsal::{Course, Scenario};
use tela_core::view::{NodeType, Problem, TypeEntry};
use tela_core::{Analysis, Change, Design, Edit, EditError, EntryFile, Missing, Project, Reach, Severity, Source};

use crate::protocol::{AnalysisOptions, FileReport, NoSuchFile, ProblemCounts, RehearsalResult, RequestId};

/// The file name that problems in the trial values are reported under.
const TRIAL_VALUES_PATH: &str = "trial values";
/// The width of the drawing of a workflow, divided by its height.
const WORKFLOW_ASPECT: f64 = 1.6;

#[derive(Debug)]
pub(crate) struct Session {
    project: Project,
    options: AnalysisOptions,
    /// The analysis of the open file, once it has been asked for.
    analysis: Option<Analysis>,
    /// The previous analysis, until there is time to free it.
    outdated_analysis: Option<Analysis>,
    /// The analyses of the other services that belong to the open one, by path. Each is kept until one of its own files
    /// changes.
    companions: BTreeMap<String, Analysis>,
    /// The version that the last rehearsal started from, and the project of its files.
    baseline: Option<(Design, Project)>,
    last_report: ReportedLists,
}

/// The long lists that the page has after a report. The next report leaves out those that have not changed.
#[derive(Debug, Default)]
struct ReportedLists {
    id: Option<RequestId>,
    node_types: Option<Vec<NodeType>>,
    types: Option<Vec<TypeEntry>>,
}

impl Default for Session {
    fn default() -> Self {
        Self {
            project: Project::rooted(""),
            options: AnalysisOptions::default(),
            analysis: None,
            outdated_analysis: None,
            companions: BTreeMap::new(),
            baseline: None,
            last_report: ReportedLists::default(),
        }
    }
}

impl Session {
    /// Stores changed files and new options, and drops the analyses that they affect. A removed file has no source.
    pub fn update(&mut self, changed_files: Vec<(String, Option<Source>)>, options: AnalysisOptions) {
        self.drop_affected_companions(&changed_files, &options);

        if !changed_files.is_empty() || options != self.options {
            self.outdated_analysis = self.analysis.take();
            set_trial_values(&mut self.project, options.trial_values.clone());
            self.project.choose(options.choices.clone());
            self.project.check_style(options.is_strict);
            self.project.hold(options.binaries.clone());
        }
        self.options = options;

        for (path, source) in changed_files {
            match source {
                Some(source) => self.project.insert(&path, source),
                None => self.project.remove(&path),
            }
        }
    }

    /// Typing in the open file keeps the companions that do not import it. Any other change of a file drops them all.
    fn drop_affected_companions(&mut self, changed_files: &[(String, Option<Source>)], new: &AnalysisOptions) {
        let old = &self.options;
        let only_open_file_changed = changed_files.iter().all(|(path, source)| *path == old.entry && source.is_some());
        if !only_open_file_changed || new.is_strict != old.is_strict || new.binaries != old.binaries {
            self.companions.clear();
        } else if !changed_files.is_empty() {
            self.companions.retain(|_, companion| companion.files().all(|path| path != old.entry));
        }
    }

    pub fn free_outdated_analysis(&mut self) {
        self.outdated_analysis = None;
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The path of the open file, followed by the paths of its companions.
    pub fn services(&self) -> Vec<String> {
        let mut paths = vec![self.options.entry.clone()];
        paths.extend(self.companions.keys().cloned());
        paths
    }

    /// The analysis of the open file.
    pub fn analysis(&mut self) -> Result<&Analysis, NoSuchFile> {
        if self.analysis.is_none() {
            self.analysis = self.analyse_open_file(&self.project);
        }
        self.analysis.as_ref().ok_or(NoSuchFile)
    }

    /// Analyses the open file as the implementation of the nodes on the drill path. An undo may have removed one of
    /// those nodes, and the file is then analysed on its own.
    fn analyse_open_file(&self, project: &Project) -> Option<Analysis> {
        let along_drill_path = || {
            let mut analysis = project.analyse(&self.options.drill_path.first()?.file)?;
            for step in &self.options.drill_path {
                analysis = analysis.enter(&step.node, &step.implementation)?;
            }
            Some(analysis)
        };
        along_drill_path().or_else(|| project.analyse(&self.options.entry))
    }

    /// The problems of the open file, followed by those of its companions.
    pub fn problems(&mut self) -> Result<Vec<Problem>, NoSuchFile> {
        let analysis = self.analysis()?;
        let mut problems = analysis.problems();
        let companion_paths = analysis.companions();

        self.companions.retain(|path, _| companion_paths.contains(path));
        let mut without_trial_values = self.project.clone();
        set_trial_values(&mut without_trial_values, None);
        for path in companion_paths {
            if !self.companions.contains_key(&path)
                && let Some(companion) = without_trial_values.analyse(&path)
            {
                self.companions.insert(path, companion);
            }
        }

        let mut seen: HashSet<_> = problems.iter().map(Problem::identity).collect();
        for problem in self.companions.values().flat_map(Analysis::problems) {
            if problem.region.file != self.options.entry && seen.insert(problem.identity()) {
                problems.push(problem);
            }
        }
        Ok(problems)
    }

    /// Counts the problems of any file, with its own trial values.
    pub fn count_problems(&self, file: &EntryFile, trial_values: Option<Source>) -> Result<ProblemCounts, NoSuchFile> {
        let mut project = self.project.clone();
        set_trial_values(&mut project, trial_values);
        let problems = project.analyse(&file.path).ok_or(NoSuchFile)?.problems_as(file.role);
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        Ok(ProblemCounts {
            errors,
            warnings: problems.len() - errors,
        })
    }

    /// Makes the report with the id `id`, for a page whose last report was `previous`.
    pub fn report(&mut self, id: RequestId, previous: Option<RequestId>) -> Result<FileReport, NoSuchFile> {
        let missing = self.missing_imports();
        let companion_files = self.companions.values().flat_map(Analysis::files);
        let mut checked_files: BTreeSet<String> = companion_files.map(str::to_owned).collect();

        let analysis = self.analysis()?;
        checked_files.extend(analysis.files().map(str::to_owned));
        let graph = analysis.graph();
        let mut report = FileReport {
            id,
            node_types: graph.is_some().then(|| analysis.node_types()),
            types: graph.is_some().then(|| analysis.types()),
            graph,
            missing,
            can_upgrade: analysis.can_upgrade(),
            dialects: analysis.dialects(),
            checked_files,
            rules_off: analysis.settings().rules_off().map(str::to_owned).collect(),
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

    /// What the open file and its companions import and the project lacks, each thing once.
    fn missing_imports(&self) -> Vec<Missing> {
        let mut missing: Vec<Missing> = self.services().iter().flat_map(|path| self.project.missing(path)).collect();
        let mut seen = HashSet::new();
        missing.retain(|import| seen.insert(import.clone()));
        missing
    }

    pub fn plan_edit(&mut self, edit: &Edit, reach: Reach) -> Result<Result<Change, EditError>, NoSuchFile> {
        let in_open_file = self.analysis()?.edit(edit, reach);
        // The problem list has the problems of companions too, so a fix may be for one of them.
        if in_open_file.is_err() && matches!(edit, Edit::Fix(_) | Edit::FixAll { .. }) {
            for companion in self.companions.values() {
                if let Ok(change) = companion.edit(edit, reach) {
                    return Ok(Ok(change));
                }
            }
        }
        Ok(in_open_file)
    }

    /// The rehearsal is empty if the baseline cannot be parsed.
    pub fn rehearse(&mut self, scenario: &Scenario, baseline: Option<Design>) -> Result<RehearsalResult, NoSuchFile> {
        let old = baseline.and_then(|design| self.analyse_baseline(design));
        let old_graph = old.as_ref().and_then(Analysis::graph);
        if old.is_some() && old_graph.is_none() {
            return Ok(RehearsalResult::default());
        }

        let new = self.analysis()?;
        let mut result = RehearsalResult {
            rehearsal: new.rehearse(scenario, old.as_ref()),
            graph: old_graph.and_then(|old_graph| Some(new.graph()?.with_remains_of(old_graph))),
            positions: None,
        };
        if let Course::Workflow(name) = &scenario.course {
            result.graph = new.workflow_graph(name);
            result.positions = result.graph.as_ref().map(|graph| graph.arrange(WORKFLOW_ASPECT, None));
        }
        Ok(result)
    }

    /// Analyses the open file as another version has it. If that version lacks the file, its own open file is used.
    fn analyse_baseline(&mut self, design: Design) -> Option<Analysis> {
        let mut project = match self.baseline.take() {
            Some((cached_design, project)) if cached_design == design => project,
            _ => design.project(),
        };
        let outermost = self.options.drill_path.first().map_or(&self.options.entry, |step| &step.file);
        let service = if design.files.contains_key(outermost) { outermost } else { &design.entry };
        set_trial_values(&mut project, design.trials.get(service).cloned());

        let analysis = self.analyse_open_file(&project).or_else(|| project.analyse(&design.entry));
        self.baseline = Some((design, project));
        analysis
    }
}

fn set_trial_values(project: &mut Project, values: Option<Source>) {
    project.try_inputs(TRIAL_VALUES_PATH, values.unwrap_or_else(|| "".into()));
}

/// Clears `list` if it equals `last_sent`, and otherwise records it there.
fn omit_if_unchanged<T: Clone + PartialEq>(list: &mut Option<T>, last_sent: &mut Option<T>) {
    if list == last_sent {
        *list = None;
    } else if list.is_some() {
        last_sent.clone_from(list);
    }
}
