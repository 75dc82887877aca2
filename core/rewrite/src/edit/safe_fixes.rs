//! A safe fix changes nothing but what its problem is about, also where an anchor shares the text at fault.

use std::collections::HashSet;

use tela_checks::rules;
use tela_text::{Severity, Span};
use tela_tosca::diagnostic::{Diagnostic, Repair, Rule};
use tela_tosca::resolved::{MeaningChange, Renaming};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Node, Path, Reach, Value};

use super::changed_project::ChangedProject;
use super::editor::{Done, open};
use super::fixes::fix_in_place;
use super::{EditError, PendingChange, proof};

/// Mends some problems of one file.
pub(super) fn fix_safely(model: SemanticModel, problems: &[&Diagnostic]) -> Done<PendingChange> {
    let first = problems.first().ok_or(EditError::Distorted)?;
    let draft = open(model.file_of(first.span), Reach::All)?;
    let written = Vec::from_iter(
        problems
            .iter()
            .filter_map(|problem| draft.root().written_at(problem.span)),
    );
    let anchors = Vec::from_iter(written.iter().map(|node| node.target().span()));
    let sharers = draft.aliases_carrying(&anchors);

    let mut together = ChangedProject::new(model);
    let change = fix_in_place(model, problems);
    let project = if sharers.is_empty() {
        together.apply(&change?);
        together
    } else {
        // The anchor itself is mended only if that comes to the same as mending each place that has the problem.
        let one_by_one = fix_apart(model, problems, &sharers, &anchors)?;
        if let Ok(change) = &change {
            together.apply(change);
        }
        let data = |project: &ChangedProject| data_in_use(project, &model.file_of(first.span).path);
        if change.is_ok() && data(&together).is_some() && data(&together) == data(&one_by_one) {
            together
        } else {
            let places = Vec::from_iter(problems.iter().map(|problem| problem.span));
            let mut aliases = draft.aliases_carrying(&places);
            aliases.extend(
                written
                    .into_iter()
                    .filter(|node| node.target().span() != node.span())
                    .cloned(),
            );
            fix_apart(model, problems, &aliases, &places)?
        }
    };
    prove(model, &project, problems)?;
    Ok(project.into_change())
}

/// Writes out some aliases, and mends the like problems that then stand in their text or at some places.
fn fix_apart(
    model: SemanticModel,
    problems: &[&Diagnostic],
    aliases: &[Node],
    places: &[Span],
) -> Done<ChangedProject> {
    let file = model.file_of(problems[0].span);
    let root = file.document().root.as_ref().ok_or(EditError::Unreadable)?;
    let spans = aliases.iter().map(Node::span).chain(places.iter().copied());
    let addresses = Vec::from_iter(spans.map(|span| root.address_of(span)));

    let mut project = ChangedProject::new(model);
    project.redraft(file, |draft| draft.write_out(aliases).map(drop))?;
    let services = project.services(&[])?;
    let unshared = SemanticModel {
        arguments: model.arguments,
        ..services.entry()
    };
    let root = unshared
        .file_of(problems[0].span)
        .document()
        .root
        .as_ref()
        .ok_or(EditError::Unreadable)?;
    let title = |diagnostic: &Diagnostic| {
        diagnostic
            .remedy
            .as_ref()
            .map(|remedy| (remedy.title.clone(), remedy.is_safe))
    };
    let is_alike = |found: &&Diagnostic| {
        found.span.file == file.id
            && problems
                .iter()
                .any(|problem| problem.rule == found.rule && title(problem) == title(found))
            && addresses
                .iter()
                .any(|address| address.contains(&root.address_of(found.span)))
    };
    let found = rules::run(unshared);
    let mut alike = Vec::from_iter(found.iter().filter(is_alike));
    if problems.iter().any(|problem| moves_text(problem)) {
        alike.truncate(1);
    }
    project.apply(&fix_in_place(unshared, &alike)?);
    Ok(project)
}

fn moves_text(problem: &Diagnostic) -> bool {
    problem
        .remedy
        .as_ref()
        .is_some_and(|remedy| remedy.repair == Repair::Hoist)
}

/// The data of a file, without the section that only holds anchors.
fn data_in_use(project: &ChangedProject, path: &str) -> Option<Value> {
    let mut data = Value::of(project.project().file(path)?.document().root.as_ref()?);
    data.take(&Path::of(&["dsl_definitions"]));
    Some(data)
}

fn prove(model: SemanticModel, project: &ChangedProject, problems: &[&Diagnostic]) -> Done {
    let reached = project.reached();
    let (before, after) = (
        ChangedProject::new(model).services(&reached)?,
        project.services(&reached)?,
    );
    let faulty = FaultyText::of(model, problems);
    for (before, after) in before.all().zip(after.all()) {
        // What is moved was not read before, so whatever is wrong with it comes to light only now.
        if !faulty.is_moved {
            require_no_new_problem(before, after, problems)?;
        }
        proof::require_same_meaning(before, after, Renaming::default(), |change| faulty.covers(change))?;
    }
    Ok(())
}

fn require_no_new_problem(before: SemanticModel, after: SemanticModel, mended: &[&Diagnostic]) -> Done {
    let is_error = |problem: &Diagnostic| problem.severity == Severity::Error;
    // An error may have hidden another in the same text, as in the arguments of a function that was misspelt.
    let errors = proof::new_problems(before, after, is_error);
    let error = errors
        .first()
        .filter(|_| errors.len() > mended.iter().filter(|problem| is_error(problem)).count());
    if let Some(error) = error {
        return Err(proof::refusal(after, error.span, format!("then {}", error.message)));
    }
    // A value that a copy or a derived type takes may be wanted there as it was.
    let is_mistyped = |problem: &Diagnostic| problem.rule == Rule::ValueType;
    if mended.iter().any(|problem| is_mistyped(problem)) {
        let mistyped = |model: SemanticModel| Vec::from_iter(rules::run(model).into_iter().filter(is_mistyped));
        let remaining = mistyped(after);
        let known: HashSet<String> = if remaining.is_empty() {
            HashSet::new()
        } else {
            mistyped(before).into_iter().map(|problem| problem.message).collect()
        };
        if let Some(problem) = remaining.iter().find(|problem| !known.contains(&problem.message)) {
            return Err(proof::refusal(after, problem.span, format!("then {}", problem.message)));
        }
    }
    Ok(())
}

/// What some problems are about.
struct FaultyText {
    /// The scalars at fault, and the keys that they stand under.
    words: HashSet<String>,
    /// Whether an error kept some text from being read, which then adds to the service.
    was_unread: bool,
    is_moved: bool,
}

impl FaultyText {
    fn of(model: SemanticModel, problems: &[&Diagnostic]) -> Self {
        let mut words = HashSet::new();
        for problem in problems {
            let Some(root) = &model.file_of(problem.span).document().root else {
                continue;
            };
            let key = root.steps_around(problem.span).last().and_then(|(key, _)| *key);
            words.extend(
                key.into_iter()
                    .chain(root.written_at(problem.span))
                    .filter_map(Node::text)
                    .map(str::to_owned),
            );
        }
        Self {
            words,
            was_unread: problems.iter().any(|problem| problem.severity == Severity::Error),
            is_moved: problems.iter().any(|problem| moves_text(problem)),
        }
    }

    /// Whether a change is at the text that was at fault, wherever defaults and copies take that.
    fn covers(&self, change: &MeaningChange) -> bool {
        let has_key = |keys: &[&str]| change.keys.iter().any(|key| keys.contains(&key.as_str()));
        let is_at_word = |word: &String| has_key(&[word]) || change.before.iter().any(|before| before.contains(word));
        self.words.iter().any(is_at_word)
            || (self.was_unread && change.before.is_none())
            || (self.is_moved && has_key(&["members", "targets", "unresolved"]))
    }
}
