//! What a rename or a safe fix must leave as it was, in every service that it reaches.

use std::collections::HashMap;

use tela_checks::rules;
use tela_text::{Severity, Span};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::resolved::{MeaningChange, Options, Renaming, resolve};
use tela_tosca::substitution;
use tela_tosca::substitution::Fit;
use tela_tosca::topology::SemanticModel;

use super::EditError;
use super::editor::Done;

/// The rules that report a name which leads nowhere, as an error or, where tools let it pass, as a warning.
const DANGLING_NAMES: [Rule; 11] = [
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

pub(super) fn is_about_dangling_name(diagnostic: &Diagnostic) -> bool {
    DANGLING_NAMES.contains(&diagnostic.rule)
}

/// The refusal of an edit that would change the meaning at a place.
pub(super) fn refusal(model: SemanticModel, span: Span, reason: String) -> EditError {
    let file = model.file_of(span);
    EditError::ChangesMeaning {
        file: file.path.clone(),
        line: file.region(span).start.line,
        reason,
    }
}

/// The problems of some kinds that a service has more of than before, by rule.
pub(super) fn new_problems(
    before: SemanticModel,
    after: SemanticModel,
    counts: impl Fn(&Diagnostic) -> bool,
) -> Vec<Diagnostic> {
    let mut new = Vec::from_iter(rules::run(after).into_iter().filter(&counts));
    if new.is_empty() {
        return new;
    }
    let old = Vec::from_iter(rules::run(before).into_iter().filter(counts));
    let mut growth: HashMap<(Rule, Severity), isize> = HashMap::new();
    for (all, step) in [(&new, 1), (&old, -1)] {
        for diagnostic in all {
            *growth.entry((diagnostic.rule, diagnostic.severity)).or_default() += step;
        }
    }
    new.retain(|diagnostic| growth[&(diagnostic.rule, diagnostic.severity)] > 0);
    // The likeliest to be among the new ones come first.
    new.sort_by_key(|diagnostic| old.iter().any(|known| known.message == diagnostic.message));
    new
}

pub(super) fn require_no_new_problem(before: SemanticModel, after: SemanticModel) -> Done {
    let counts = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error || is_about_dangling_name(diagnostic);
    match new_problems(before, after, counts).into_iter().next() {
        Some(problem) => Err(refusal(after, problem.span, format!("then {}", problem.message))),
        None => Ok(()),
    }
}

/// Compares the resolved services, and refuses the first change that is not among those that are meant.
pub(super) fn require_same_meaning(
    before: SemanticModel,
    after: SemanticModel,
    renaming: Renaming,
    is_meant: impl Fn(&MeaningChange) -> bool,
) -> Done {
    let intended = resolve(
        before,
        &Options {
            renaming,
            ..Options::default()
        },
    );
    let changes = intended.changes_in(&resolve(after, &Options::default()));
    let Some(change) = changes.into_iter().find(|change| !is_meant(change)) else {
        return Ok(());
    };
    let (file, line) = match &change.region {
        Some(region) => (region.file.clone(), region.start.line),
        None => (before.entry().path.clone(), 1),
    };
    // The place may be in a file of types that several services share.
    let service = if file == before.entry().path {
        String::new()
    } else {
        format!("for `{}`, ", before.entry().path)
    };
    Err(EditError::ChangesMeaning {
        file,
        line,
        reason: format!("{service}{change}"),
    })
}

/// Each abstract node must keep the implementations that may stand in for it. These may be in files that have a copy
/// of its type, or that count on its service to import it.
pub(super) fn require_same_implementations(before: SemanticModel, after: SemanticModel) -> Done {
    let possible = |model: SemanticModel, node| {
        let ranked = substitution::implementations(model, node);
        let fitting = ranked
            .candidates
            .iter()
            .filter(|candidate| candidate.match_result.fit <= Fit::Undecided);
        Vec::from_iter(fitting.map(|candidate| (candidate.pick.file.clone(), candidate.match_result.fit)))
    };
    for (old, new) in before.topology.node_ids().zip(after.topology.node_ids()) {
        if !substitution::is_abstract(before, old) {
            continue;
        }
        let (then, now) = (possible(before, old), possible(after, new));
        let lost = then
            .iter()
            .find(|found| !now.contains(found))
            .map(|(file, _)| (file, "no longer"));
        let gained = now
            .iter()
            .find(|found| !then.contains(found))
            .map(|(file, _)| (file, "come to"));
        if let Some((file, how)) = lost.or(gained) {
            let name = before.topology.name(old);
            return Err(refusal(
                before,
                name.span(),
                format!("`{file}` would {how} implement `{name}`"),
            ));
        }
    }
    Ok(())
}
