//! The worker's copy of the files, and the analysis of them, which is kept until they change.

use tela_core::{Analysis, Design, Project};

use crate::{Answer, Question, Report, Request, Update, Visit};

#[derive(Debug)]
pub(crate) struct Session {
    project: Project,
    entry: String,
    trail: Vec<Visit>,
    is_strict: bool,
    analysis: Option<Analysis>,
}

impl Default for Session {
    fn default() -> Self {
        Self { project: Project::rooted(""), entry: String::new(), trail: Vec::new(), is_strict: false, analysis: None }
    }
}

impl Session {
    pub fn answer(&mut self, Request { update, question }: Request) -> Answer {
        self.update(update);
        self.try_answer(question).unwrap_or(Answer::Nothing)
    }

    fn update(&mut self, Update { entry, files, trail, trial, choices, is_strict }: Update) {
        let trial = trial.unwrap_or("".into());
        let is_same_place = entry == self.entry && trail == self.trail;
        if !is_same_place
            || !files.is_empty()
            || is_strict != self.is_strict
            || self.project.tried_inputs() != Some(&trial)
            || *self.project.choices() != choices
        {
            self.analysis = None;
            self.project.try_inputs("trial values", trial);
            self.project.choose(choices);
            self.project.check_style(is_strict);
        }
        (self.entry, self.trail, self.is_strict) = (entry, trail, is_strict);
        for (path, source) in files {
            match source {
                Some(source) => self.project.insert(&path, source),
                None => self.project.remove(&path),
            }
        }
    }

    fn analysis(&mut self) -> Option<&Analysis> {
        if self.analysis.is_none() {
            // An undone edit may have taken a node of the trail away. The file is then seen on its own.
            self.analysis = self.follow_trail().or_else(|| self.project.analyse(&self.entry));
        }
        self.analysis.as_ref()
    }

    fn follow_trail(&self) -> Option<Analysis> {
        let outermost = self.project.analyse(&self.trail.first()?.file)?;
        self.trail.iter().try_fold(outermost, |outer, visit| outer.enter(&visit.node, &visit.implementation))
    }

    fn try_answer(&mut self, question: Question) -> Option<Answer> {
        Some(match question {
            Question::Report => {
                let missing = self.project.missing(&self.entry);
                let analysis = self.analysis()?;
                Answer::Report(Box::new(Report {
                    graph: analysis.graph(),
                    problems: analysis.problems(),
                    node_types: analysis.node_types(),
                    missing,
                }))
            }
            Question::Form(subject) => Answer::Form(self.analysis()?.form(&subject)),
            Question::Targets(origin) => Answer::Targets(self.analysis()?.targets(&origin)),
            Question::References(slot) => Answer::References(self.analysis()?.references(&slot)),
            Question::DataFlow => Answer::DataFlow(self.analysis()?.data_flow()),
            Question::Arrange => Answer::Positions(self.analysis()?.graph()?.arrange()),
            Question::Flatten => Answer::Flattened(self.analysis()?.flatten()),
            Question::Edit(edit, reach) => Answer::Edited(self.analysis()?.edit(&edit, reach)),
            Question::Open(intake) => Answer::Design(Ok(intake.into_design()?)),
            Question::Add(intake) => Answer::Files(intake.add_to(&self.project, &self.entry)),
            Question::Supply(intake) => Answer::Files(intake.supply(&self.project, &self.entry)),
            Question::Pack { design, base } => Answer::Link(design.link(&base)),
            Question::Unpack { link } => Answer::Design(Design::from_link(&link)?.map_err(|error| error.to_string())),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn only_changed_files_are_sent_and_the_answers_follow_them() {
        let main = "tosca_definitions_version: tosca_2_0\nimports: [types.yaml]";
        let files = [("main.yaml", main), ("types.yaml", "tosca_definitions_version: tosca_2_0")];
        let whole = Design::new("main.yaml", files.map(|(path, text)| (path.to_owned(), text.into())).into());
        let mut lacking = whole.clone();
        lacking.files.remove("types.yaml");

        let mut session = Session::default();
        let mut problems = |update: Update| match session.answer(Request { update, question: Question::Report }) {
            Answer::Report(report) => report.problems.len(),
            other => panic!("{other:?}"),
        };
        assert_eq!(problems(Update::between(&BTreeMap::new(), &whole, &[])), 0);
        let update = Update::between(&whole.files, &lacking, &[]);
        assert_eq!(update.files, [("types.yaml".to_owned(), None)]);
        assert_eq!(problems(update), 1);
    }
}
