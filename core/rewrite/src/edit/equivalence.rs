//! The equivalence check for renames and safe fixes. Each function compares one service before and after the edit, and
//! refuses the edit with [`EditError::ChangesMeaning`] if something differs that should not.

use std::collections::HashMap;

use tela_checks::rules;
use tela_text::{Severity, Span};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::resolved::{MeaningChange, Renaming, ResolveOptions, resolve};
use tela_tosca::substitution::{self, MatchLevel};
use tela_tosca::topology::{NodeId, SemanticModel};

use super::error::{EditError, EditResult};

/// The rules that report a name without a definition. They give a warning where tools tolerate that, so a check for new
/// errors alone would miss them.
const UNRESOLVED_NAME_RULES: [Rule; 11] = [
    Rule::UnknownType,
    Rule::UnknownTemplate,
    Rule::UnknownInput,
    Rule::UnknownOutput,
    Rule::UnknownProperty,
    Rule::UnknownAttribute,
    Rule::UnknownCapability,
    Rule::UnknownRequirement,
    Rule::UnknownOperation,
    Rule::UnknownArtifact,
    Rule::UnknownEvent,
];

pub(super) fn reports_unresolved_name(diagnostic: &Diagnostic) -> bool {
    UNRESOLVED_NAME_RULES.contains(&diagnostic.rule)
}

pub(super) fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Error
}

/// The error for an edit that would change the meaning at a span.
pub(super) fn changes_meaning_at(model: SemanticModel, span: Span, reason: String) -> EditError {
    let file = model.file_of(span);
    EditError::ChangesMeaning {
        file: file.path.clone(),
        line: file.region(span).start.line,
        reason,
    }
}

/// The error for an edit that would cause a problem. `after` is the service that has the problem.
pub(super) fn causes_problem(after: SemanticModel, problem: &Diagnostic) -> EditError {
    changes_meaning_at(after, problem.span, format!("then {}", problem.message))
}

/// The diagnostics after an edit whose rule and severity occur more often than before it. Only diagnostics that pass
/// `is_relevant` are counted. The edit moves and renames things, so it is not certain which of them are the new ones.
pub(super) fn increased_problems(
    before: SemanticModel,
    after: SemanticModel,
    is_relevant: impl Fn(&Diagnostic) -> bool,
) -> Vec<Diagnostic> {
    let mut problems: Vec<Diagnostic> = rules::run(after).into_iter().filter(&is_relevant).collect();
    if problems.is_empty() {
        return problems;
    }
    let old_problems: Vec<Diagnostic> = rules::run(before).into_iter().filter(is_relevant).collect();

    let mut increase: HashMap<(Rule, Severity), isize> = HashMap::new();
    for problem in &problems {
        *increase.entry((problem.rule, problem.severity)).or_default() += 1;
    }
    for problem in &old_problems {
        *increase.entry((problem.rule, problem.severity)).or_default() -= 1;
    }
    problems.retain(|problem| increase[&(problem.rule, problem.severity)] > 0);

    // A message that the user has not seen before is the likeliest to be new, and the most useful to show.
    problems.sort_by_key(|problem| old_problems.iter().any(|old| old.message == problem.message));
    problems
}

/// Refuses an edit after which a service has more errors, or more names without a definition.
pub(super) fn require_no_new_problem(before: SemanticModel, after: SemanticModel) -> EditResult {
    let is_relevant = |diagnostic: &Diagnostic| is_error(diagnostic) || reports_unresolved_name(diagnostic);
    match increased_problems(before, after, is_relevant).first() {
        Some(problem) => Err(causes_problem(after, problem)),
        None => Ok(()),
    }
}

/// Compares the resolved services, and refuses the first difference that is not intended. The service from before the
/// edit is resolved under `renaming`, so the new names are no difference.
pub(super) fn require_same_meaning(
    before: SemanticModel,
    after: SemanticModel,
    renaming: Renaming,
    is_intended: impl Fn(&MeaningChange) -> bool,
) -> EditResult {
    let options = ResolveOptions {
        renaming,
        ..ResolveOptions::default()
    };
    let changes = resolve(before, &options).changes_in(&resolve(after, &ResolveOptions::default()));
    let Some(change) = changes.into_iter().find(|change| !is_intended(change)) else {
        return Ok(());
    };

    let service_path = &before.entry().path;
    let (file, line) = match &change.region {
        Some(region) => (region.file.clone(), region.start.line),
        None => (service_path.clone(), 1),
    };
    // Several services may share a file of types, so a difference in such a file names the service that it affects.
    let reason = if file == *service_path {
        change.to_string()
    } else {
        format!("for `{service_path}`, {change}")
    };
    Err(EditError::ChangesMeaning { file, line, reason })
}

/// Refuses an edit that changes which implementations could substitute an abstract node. The resolved service does not
/// show this: an implementation may have its own copy of the node's type, or may rely on the service to import it.
pub(super) fn require_same_implementations(before: SemanticModel, after: SemanticModel) -> EditResult {
    for (old_node, new_node) in before.topology.node_ids().zip(after.topology.node_ids()) {
        if !substitution::is_abstract(before, old_node) {
            continue;
        }
        let old = possible_implementations(before, old_node);
        let new = possible_implementations(after, new_node);

        let name = before.topology.name(old_node);
        let reason = if let Some((file, _)) = old.iter().find(|candidate| !new.contains(candidate)) {
            format!("`{file}` would no longer implement `{name}`")
        } else if let Some((file, _)) = new.iter().find(|candidate| !old.contains(candidate)) {
            format!("`{file}` would come to implement `{name}`")
        } else {
            continue;
        };
        return Err(changes_meaning_at(before, name.span(), reason));
    }
    Ok(())
}

/// The path of each implementation that is not ruled out for a node, with how well it fits.
fn possible_implementations(model: SemanticModel, node: NodeId) -> Vec<(String, MatchLevel)> {
    substitution::rank_implementations(model, node)
        .candidates
        .iter()
        .filter(|candidate| candidate.match_result.level <= MatchLevel::Undecided)
        .map(|candidate| (candidate.pick.file.clone(), candidate.match_result.level))
        .collect()
}
