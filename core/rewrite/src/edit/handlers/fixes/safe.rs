//! Applies safe fixes, and checks that they change nothing but what their problems are about.
//!
//! Aliases are the hard part. Text under an anchor may be wrong in one place that uses it and right in another, so some
//! aliases may have to be written out before the text is fixed.

use std::collections::HashSet;

use tela_checks::rules;
use tela_text::Span;
use tela_tosca::diagnostic::{Diagnostic, FixAction, Rule};
use tela_tosca::resolved::{MeaningChange, Renaming};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Node, Path, PositionalPath, Reach, Value};

use super::actions::fix_in_place;
use crate::edit::change::PendingChange;
use crate::edit::changed_project::ChangedProject;
use crate::edit::editor::open_draft;
use crate::edit::equivalence::{self, causes_problem, is_error};
use crate::edit::error::{EditError, EditResult};

/// Fixes some problems of one file. Fails if there are none.
pub(super) fn fix_safely(model: SemanticModel, problems: &[&Diagnostic]) -> EditResult<PendingChange> {
    let project = fix_minding_aliases(model, problems)?;
    check_equivalence(model, &project, problems)?;
    Ok(project.into_change())
}

fn fix_minding_aliases(model: SemanticModel, problems: &[&Diagnostic]) -> EditResult<ChangedProject> {
    let first = problems.first().ok_or(EditError::Distorted)?;
    let file = model.file_of(first.span);
    let draft = open_draft(file, Reach::All)?;
    let faulty_nodes: Vec<&Node> = problems
        .iter()
        .filter_map(|problem| draft.root().written_at(problem.span))
        .collect();
    // A faulty node may itself be an alias. Its text is then at the anchor.
    let text_spans: Vec<Span> = faulty_nodes.iter().map(|node| node.resolve_alias().span()).collect();
    let all_aliases = draft.aliases_that_repeat(&text_spans);

    let fixed_in_place = fix_in_place(model, problems).map(|change| {
        let mut project = ChangedProject::new(model);
        project.apply(&change);
        project
    });
    if all_aliases.is_empty() {
        return fixed_in_place;
    }

    // The anchor itself is fixed only if that gives the same data as fixing each use that has the problem.
    let fixed_at_each_use = fix_after_writing_out(model, problems, &all_aliases, &text_spans)?;
    if let Ok(project) = fixed_in_place
        && let Some(data) = data_in_use(&project, &file.path)
        && Some(data) == data_in_use(&fixed_at_each_use, &file.path)
    {
        return Ok(project);
    }

    // Otherwise, write out only the aliases that carry a problem elsewhere or that have one themselves.
    let problem_spans: Vec<Span> = problems.iter().map(|problem| problem.span).collect();
    let mut aliases = draft.aliases_that_repeat(&problem_spans);
    aliases.extend(
        faulty_nodes
            .into_iter()
            .filter(|node| node.resolve_alias().span() != node.span())
            .cloned(),
    );
    fix_after_writing_out(model, problems, &aliases, &problem_spans)
}

/// Writes out some aliases and runs the checks again. Then fixes the problems that are like the given ones, and that
/// are in the written-out text or at one of `spans`.
fn fix_after_writing_out(
    model: SemanticModel,
    problems: &[&Diagnostic],
    aliases: &[Node],
    spans: &[Span],
) -> EditResult<ChangedProject> {
    let file = model.file_of(problems[0].span);
    let old_root = file.document().root.as_ref().ok_or(EditError::Unreadable)?;
    // Writing out shifts the spans, so the places are remembered by their addresses in the tree.
    let spans = aliases.iter().map(Node::span).chain(spans.iter().copied());
    let addresses: Vec<PositionalPath> = spans.map(|span| old_root.positional_path_to(span)).collect();

    let mut project = ChangedProject::new(model);
    project.edit_file(file, |draft| {
        draft.expand_aliases(aliases)?;
        Ok(())
    })?;
    let services = project.load_services(&[])?;
    let new_model = SemanticModel {
        arguments: model.arguments,
        ..services.entry_model()
    };
    let new_file = new_model.file_of(problems[0].span);
    let new_root = new_file.document().root.as_ref().ok_or(EditError::Unreadable)?;

    let is_to_fix = |diagnostic: &&Diagnostic| {
        diagnostic.span.file == file.id
            && problems.iter().any(|problem| offer_same_fix(problem, diagnostic))
            && addresses
                .iter()
                .any(|address| address.contains(&new_root.positional_path_to(diagnostic.span)))
    };
    let diagnostics = rules::run(new_model);
    let mut to_fix: Vec<&Diagnostic> = diagnostics.iter().filter(is_to_fix).collect();
    // A fix that moves text invalidates the spans of all other diagnostics, so it must come alone.
    if problems.iter().any(|problem| moves_text(problem)) {
        to_fix.truncate(1);
    }
    project.apply(&fix_in_place(new_model, &to_fix)?);
    Ok(project)
}

/// Whether two diagnostics offer the user the same fix. Their actions cannot be compared, since those contain spans.
fn offer_same_fix(first: &Diagnostic, second: &Diagnostic) -> bool {
    let [first_offer, second_offer] = [first, second].map(|diagnostic| {
        diagnostic
            .fix
            .as_ref()
            .map(|suggested_fix| (&suggested_fix.title, suggested_fix.is_safe))
    });
    first.rule == second.rule && first_offer == second_offer
}

fn moves_text(problem: &Diagnostic) -> bool {
    problem
        .fix
        .as_ref()
        .is_some_and(|suggested_fix| suggested_fix.action == FixAction::MoveToService)
}

/// The data of a file without `dsl_definitions`, which only holds anchors.
fn data_in_use(project: &ChangedProject, path: &str) -> Option<Value> {
    let mut data = Value::of(project.files().file(path)?.document().root.as_ref()?);
    data.take(&Path::of(&["dsl_definitions"]));
    Some(data)
}

/// Refuses if any affected service gets a new problem, or changes its meaning anywhere but at the faulty text.
fn check_equivalence(model: SemanticModel, project: &ChangedProject, problems: &[&Diagnostic]) -> EditResult {
    let affected = project.affected_paths();
    let before = ChangedProject::new(model).load_services(&affected)?;
    let after = project.load_services(&affected)?;

    let faulty_text = FaultyText::of(model, problems);
    for (before, after) in before.models().zip(after.models()) {
        // Misplaced text was not read before it moved, so the problems that it has show only now.
        if !faulty_text.is_moved {
            require_no_new_error(before, after, problems)?;
            require_no_new_type_mismatch(before, after, problems)?;
        }
        equivalence::require_same_meaning(before, after, Renaming::default(), |change| {
            faulty_text.explains(change)
        })?;
    }
    Ok(())
}

/// One new error is allowed for each fixed error, which may have hidden another in the same text. A misspelt function,
/// for example, hides the errors in its arguments.
fn require_no_new_error(before: SemanticModel, after: SemanticModel, fixed: &[&Diagnostic]) -> EditResult {
    let new_errors = equivalence::increased_problems(before, after, is_error);
    let fixed_error_count = fixed.iter().filter(|problem| is_error(problem)).count();
    if new_errors.len() > fixed_error_count {
        return Err(causes_problem(after, &new_errors[0]));
    }
    Ok(())
}

/// A fix that changes the type of a value must not move the problem elsewhere. A node with `copy` or a derived type may
/// take the same value, and need it with its old type.
fn require_no_new_type_mismatch(before: SemanticModel, after: SemanticModel, fixed: &[&Diagnostic]) -> EditResult {
    let is_mismatch = |problem: &Diagnostic| problem.rule == Rule::ValueType;
    if !fixed.iter().any(|problem| is_mismatch(problem)) {
        return Ok(());
    }
    let remaining: Vec<Diagnostic> = rules::run(after).into_iter().filter(is_mismatch).collect();
    if remaining.is_empty() {
        return Ok(());
    }

    // The spans have shifted, and only the message says which value and which type a mismatch is about.
    let old_mismatches = rules::run(before).into_iter().filter(is_mismatch);
    let old_messages: HashSet<String> = old_mismatches.map(|problem| problem.message).collect();
    match remaining
        .iter()
        .find(|problem| !old_messages.contains(&problem.message))
    {
        Some(problem) => Err(causes_problem(after, problem)),
        None => Ok(()),
    }
}

/// The text that the fixed problems were about. A change of meaning there is what the fixes are for.
struct FaultyText {
    /// The faulty scalars, and the keys that they are written under.
    words: HashSet<String>,
    /// Whether an error kept the text from being read, so that fixing it adds something to the service.
    was_unread: bool,
    /// Whether the fix moves the text to another place.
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
            let scalars = key.into_iter().chain(root.written_at(problem.span));
            words.extend(scalars.filter_map(Node::text).map(str::to_owned));
        }
        Self {
            words,
            was_unread: problems.iter().any(|problem| is_error(problem)),
            is_moved: problems.iter().any(|problem| moves_text(problem)),
        }
    }

    /// Whether a change of meaning comes from the faulty text, wherever defaults and `copy` have taken that text.
    fn explains(&self, change: &MeaningChange) -> bool {
        let has_key = |key: &str| change.keys.iter().any(|changed_key| changed_key == key);
        let is_at_word =
            |word: &String| has_key(word) || change.before.iter().any(|old_value| old_value.contains(word));

        let is_addition = change.before.is_none();
        let is_membership = ["members", "targets", "unresolved"].into_iter().any(has_key);
        self.words.iter().any(is_at_word) || (self.was_unread && is_addition) || (self.is_moved && is_membership)
    }
}
