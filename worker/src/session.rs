//! The worker's copy of the files, and the analysis of them, which is kept until they change.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use tela_core::rehearsal::{Course, Scenario};
use tela_core::view::{NodeType, Problem, TypeEntry};
use tela_core::{Analysis, Binaries, Change, Design, Edit, EditError, Project, Reach, Region, Source, SupplyError};

use crate::{Answer, Proposal, Question, Report, Request, Staged, Tally, Update, Visit};

/// What problems in the trial values give as their file.
const TRIAL: &str = "trial values";

#[derive(Debug)]
pub struct Session {
    project: Project,
    entry: String,
    trail: Vec<Visit>,
    is_strict: bool,
    binaries: Option<Binaries>,
    /// Those of the last report.
    node_types: Option<Vec<NodeType>>,
    types: Option<Vec<TypeEntry>>,
    analysis: Option<Analysis>,
    /// An analysis that is out of date. Freeing it takes time, so that waits until the answer has gone.
    pub retired: Option<Analysis>,
    /// The analyses of the other services that belong to the open one. Each is kept until a file of its own changes.
    companions: BTreeMap<String, Analysis>,
    /// The version that was last compared with, and its files.
    baseline: Option<(Design, Project)>,
}

impl Default for Session {
    fn default() -> Self {
        Self {
            project: Project::rooted(""),
            entry: String::new(),
            trail: Vec::new(),
            is_strict: false,
            binaries: None,
            node_types: None,
            types: None,
            analysis: None,
            retired: None,
            companions: BTreeMap::new(),
            baseline: None,
        }
    }
}

/// A value, unless it is the one that was last sent.
fn news<T: Clone + PartialEq>(last: &mut Option<T>, value: Option<T>) -> Option<T> {
    value.filter(|value| last.replace(value.clone()).as_ref() != Some(value))
}

fn place(region: Region) -> Answer {
    let built_in = Project::new().source(&region.file).cloned();
    Answer::Definition(region, built_in)
}

impl Session {
    pub fn answer(&mut self, Request { update, question }: Request) -> Answer {
        self.update(update);
        self.try_answer(question).unwrap_or(Answer::Nothing)
    }

    fn update(
        &mut self,
        Update {
            entry,
            files,
            trail,
            trial,
            choices,
            is_strict,
            binaries,
        }: Update,
    ) {
        let trial = trial.unwrap_or("".into());
        let is_same_place = entry == self.entry && trail == self.trail;
        let is_retyped = |(path, source): &(String, Option<Source>)| *path == self.entry && source.is_some();
        let is_same_project = files.iter().all(is_retyped) && is_strict == self.is_strict && binaries == self.binaries;
        self.companions.retain(|_, companion| {
            is_same_project && (files.is_empty() || companion.files().all(|path| path != self.entry))
        });
        if !is_same_place
            || !files.is_empty()
            || is_strict != self.is_strict
            || binaries != self.binaries
            || self.project.tried_inputs() != Some(&trial)
            || *self.project.choices() != choices
        {
            self.retired = self.analysis.take();
            self.project.try_inputs(TRIAL, trial);
            self.project.choose(choices);
            self.project.check_style(is_strict);
            self.project.hold(binaries.clone());
        }
        (self.entry, self.trail, self.is_strict, self.binaries) = (entry, trail, is_strict, binaries);
        for (path, source) in files {
            match source {
                Some(source) => self.project.insert(&path, source),
                None => self.project.remove(&path),
            }
        }
    }

    fn analysis(&mut self) -> Option<&Analysis> {
        if self.analysis.is_none() {
            self.analysis = self.analyse_here(&self.project);
        }
        self.analysis.as_ref()
    }

    /// The problems of the open file come first, and then those of its companions.
    fn problems(&mut self) -> Option<Vec<Problem>> {
        let analysis = self.analysis()?;
        let (mut problems, paths) = (analysis.problems(), analysis.companions());
        self.companions.retain(|path, _| paths.contains(path));
        let mut untried = self.project.clone();
        untried.try_inputs(TRIAL, "");
        for path in paths {
            if !self.companions.contains_key(&path) {
                self.companions
                    .extend(untried.analyse(&path).map(|analysis| (path, analysis)));
            }
        }
        let mut seen: HashSet<_> = problems.iter().map(Problem::identity).collect();
        let others = self.companions.values().flat_map(Analysis::problems);
        problems.extend(others.filter(|problem| problem.region.file != self.entry && seen.insert(problem.identity())));
        Some(problems)
    }

    fn report(&mut self) -> Option<Report> {
        let mut seen = HashSet::new();
        let all = [&self.entry]
            .into_iter()
            .chain(self.companions.keys())
            .flat_map(|path| self.project.missing(path));
        let missing = all.filter(|missing| seen.insert(missing.clone())).collect();
        let mut covered = BTreeSet::from_iter(self.companions.values().flat_map(Analysis::files).map(str::to_owned));
        let analysis = self.analysis()?;
        covered.extend(analysis.files().map(str::to_owned));
        let rules_off = analysis.settings().rules_off().map(str::to_owned).collect();
        let (graph, can_upgrade, dialects) = (analysis.graph(), analysis.can_upgrade(), analysis.dialects());
        let (node_types, types) = graph
            .as_ref()
            .map(|_| (analysis.node_types(), analysis.types()))
            .unzip();
        let (node_types, types) = (news(&mut self.node_types, node_types), news(&mut self.types, types));
        Some(Report {
            graph,
            node_types,
            types,
            missing,
            can_upgrade,
            dialects,
            covered,
            rules_off,
        })
    }

    /// A fix may be for a problem of a companion.
    fn edit(&mut self, edit: &Edit, reach: Reach) -> Option<Result<Change, EditError>> {
        let own = self.analysis()?.edit(edit, reach);
        let others = self
            .companions
            .values()
            .filter(|_| matches!(edit, Edit::Fix(_) | Edit::FixAll { .. }) && own.is_err());
        Some(
            others
                .map(|other| other.edit(edit, reach))
                .find(Result::is_ok)
                .unwrap_or(own),
        )
    }

    /// An undone edit may have taken a node of the trail away. The file is then seen on its own.
    fn analyse_here(&self, project: &Project) -> Option<Analysis> {
        let outermost = self.trail.first().and_then(|visit| project.analyse(&visit.file));
        let entered = outermost.and_then(|outermost| {
            self.trail.iter().try_fold(outermost, |outer, visit| {
                outer.enter(&visit.node, &visit.implementation)
            })
        });
        entered.or_else(|| project.analyse(&self.entry))
    }

    /// The open file in another version, or if that has no such file, the one that it has open.
    fn analyse_old(&mut self, design: Design) -> Option<Analysis> {
        let (design, mut project) = self
            .baseline
            .take()
            .filter(|(known, _)| *known == design)
            .unwrap_or_else(|| {
                let project = design.project();
                (design, project)
            });
        let outermost = self.trail.first().map_or(&self.entry, |visit| &visit.file);
        let service = if design.files.contains_key(outermost) {
            outermost
        } else {
            &design.entry
        };
        project.try_inputs(TRIAL, design.trials.get(service).cloned().unwrap_or("".into()));
        let analysis = self.analyse_here(&project).or_else(|| project.analyse(&design.entry));
        self.baseline = Some((design, project));
        analysis
    }

    fn rehearse(&mut self, scenario: Scenario, since: Option<Design>) -> Option<Staged> {
        let old = since.and_then(|design| self.analyse_old(design));
        if let Some(unreadable) = old.as_ref().filter(|old| old.graph().is_none()) {
            return Some(Staged {
                fault: unreadable.problems().into_iter().next(),
                ..Staged::default()
            });
        }
        let new = self.analysis()?;
        let mut staged = Staged {
            graph: old
                .as_ref()
                .and_then(|old| Some(new.graph()?.with_remains_of(old.graph()?))),
            ..Staged::default()
        };
        staged.rehearsal = new.rehearse(&scenario, old.as_ref());
        if let Course::Workflow(name) = scenario.course {
            staged.graph = new.workflow_graph(&name);
            staged.positions = staged.graph.as_ref().map(|graph| graph.arrange(1.6, None));
        }
        Some(staged)
    }

    fn try_answer(&mut self, question: Question) -> Option<Answer> {
        Some(match question {
            Question::Ping => Answer::Nothing,
            Question::Problems => Answer::Problems(self.problems()?),
            Question::Report => Answer::Report(Box::new(self.report()?)),
            Question::Inventory => Answer::Inventory(self.project.inventory("")),
            Question::Tally { entry, trial } => {
                let mut project = self.project.clone();
                project.try_inputs(TRIAL, trial.unwrap_or("".into()));
                Answer::Tally(Tally::of(&project, &entry)?)
            }
            Question::Form(subject) => Answer::Form(self.analysis()?.form(&subject)),
            Question::Targets(origin) => Answer::Targets(self.analysis()?.targets(&origin)),
            Question::References(slot) => Answer::References(self.analysis()?.references(&slot)),
            Question::DataFlow => Answer::DataFlow(self.analysis()?.data_flow()),
            Question::Arrange { aspect, folded, only } => {
                let graph = self.analysis()?.graph()?;
                Answer::Positions(
                    only.map(|names| graph.only(&names))
                        .unwrap_or(graph)
                        .arrange(aspect, folded.as_ref()),
                )
            }
            Question::Copy(nodes) => {
                let analysis = self.analysis()?;
                Answer::Copied(analysis.copy(&nodes), analysis.incoming_references(&nodes))
            }
            Question::Decode(files) => Answer::Texts(files.texts()),
            Question::NamedPaths(files) => Answer::NamedPaths(files.decode().named_paths()),
            Question::Flatten => Answer::Flattened(self.analysis()?.flatten_standalone()),
            Question::Rehearse { scenario, since } => Answer::Staged(Box::new(self.rehearse(scenario, since)?)),
            Question::Compare(comparison) => Answer::Staged(Box::new(comparison.stage(self.analysis()?))),
            Question::TakeDifference(comparison, difference) => {
                let taken = comparison
                    .ours
                    .take(&comparison.other, &difference, comparison.is_other_newer);
                Answer::Design(taken.map_err(|error| error.to_string()))
            }
            Question::Resolve => Answer::Text(self.analysis()?.resolve().to_json()),
            Question::Edit(edit, reach) => Answer::Edited(self.edit(&edit, reach)?),
            Question::Definition(cursor) => place(self.analysis()?.definition(cursor)?),
            Question::Place(region) => place(region),
            Question::Usages(cursor) => Answer::Usages(self.analysis()?.usages(cursor)),
            Question::Hover(cursor) => Answer::Hover(self.analysis()?.hover(cursor)?),
            Question::Completions(cursor) => Answer::Completions(self.analysis()?.completions(cursor)),
            Question::Upgrade(paths) => Answer::Upgrade(Box::new(Proposal::new(&self.project, &paths))),
            Question::Take(delivery, purpose) => {
                let services = Vec::from_iter([&self.entry].into_iter().chain(self.companions.keys()).cloned());
                Answer::Taken(delivery.take(purpose, &self.project, &services).map(Box::new))
            }
            Question::File(design, filing) => Answer::Design(filing.apply(design).map_err(|error| error.to_string())),
            Question::Export(export) => Answer::Archive(export.archive()),
            Question::IntegrityNotes(design) => Answer::IntegrityNotes(design.integrity_notes()),
            Question::Reconcile(design, disk) => Answer::Reconciled(Box::new(disk.reconcile(design))),
            Question::Profiles(design) => Answer::Profiles(design.profiles()),
            Question::Supply {
                design,
                library,
                wanted,
            } => match design.supplied(&library, &wanted) {
                Err(SupplyError::Lacking) => return None,
                supplied => Answer::Design(supplied.map_err(|error| error.to_string())),
            },
            Question::Pack { design, base, extras } => Answer::Link(Box::new(design.share(&base, &extras))),
            Question::Unpack { link } => {
                let mut design = Design::from_link(&link)?.map_err(|error| error.to_string());
                if let Ok(design) = &mut design {
                    design.note_received();
                }
                Answer::Design(design)
            }
            Question::Merge { base, ours, theirs } => Answer::Merged(Box::new(ours.merge(&base, &theirs))),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_changed_files_are_sent_and_the_answers_follow_them() {
        let main = "tosca_definitions_version: tosca_2_0\nimports: [types.yaml]";
        let files = [
            ("main.yaml", main),
            ("types.yaml", "tosca_definitions_version: tosca_2_0"),
        ];
        let whole = Design::new(
            "main.yaml",
            files.map(|(path, text)| (path.to_owned(), text.into())).into(),
        );
        let mut lacking = whole.clone();
        lacking.files.remove("types.yaml");

        let mut session = Session::default();
        let mut problems = |update: Update| match session.answer(Request {
            update,
            question: Question::Problems,
        }) {
            Answer::Problems(problems) => problems.len(),
            other => panic!("{other:?}"),
        };
        assert_eq!(problems(Update::between(&BTreeMap::new(), &whole, &[])), 0);
        let update = Update::between(&whole.files, &lacking, &[]);
        assert_eq!(update.files, [("types.yaml".to_owned(), None)]);
        assert_eq!(problems(update), 1);
    }
}
