//! Offers the quick fixes of the problems at the cursor, a comment that excuses each, and "fix all".
//!
//! Working out an edit can take as long as a check, and editors ask for the actions whenever the cursor moves. So where the
//! editor allows it, an action carries only a [`Plan`], and its edit is worked out when the user picks it.

use anyhow::{Context, Result, bail};
use lsp_types::request::ApplyWorkspaceEdit;
use lsp_types::{
    ApplyWorkspaceEditParams, CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, Command,
    ExecuteCommandParams, Uri, WorkspaceEdit,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tela_core::view::Problem;
use tela_core::{Edit, FileEdit};

use super::edits;
use crate::fixer::Fixer;
use crate::input::Service;
use crate::lsp::diagnostics::diagnostic;
use crate::lsp::session::Session;

/// The kind of the action that editors can run on saving. It makes only the fixes that keep the meaning.
pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.tela");

/// The command that carries out a [`Plan`], for an editor whose actions can only be commands.
pub const COMMAND: &str = "tela.applyFix";

/// A selection may hold thousands of problems.
const MAX_PROBLEMS: usize = 20;

/// What an action would do, as it goes to the editor and back.
#[derive(Serialize, Deserialize)]
struct Plan {
    uri: Uri,
    /// The version of the document that the plan was made for.
    version: Option<i32>,
    /// With `None`, it makes all the safe fixes of the document.
    edit: Option<Edit>,
}

pub fn list(session: &mut Session, parameters: CodeActionParams) -> Result<Option<Vec<CodeActionOrCommand>>> {
    let uri = parameters.text_document.uri;
    let Some(service) = session.service(&uri)? else {
        return Ok(None);
    };
    let version = version_of(session, &service);
    let is_wanted = |kind: &CodeActionKind| {
        let covers =
            |wanted: &CodeActionKind| format!("{}.", kind.as_str()).starts_with(&format!("{}.", wanted.as_str()));
        parameters
            .context
            .only
            .as_ref()
            .is_none_or(|only| only.iter().any(covers))
    };

    let mut listed = Vec::new();
    for (mut action, edit) in offers(session, &service, parameters.range) {
        let plan = Plan {
            uri: uri.clone(),
            version,
            edit,
        };
        if !action.kind.as_ref().is_some_and(is_wanted) {
            continue;
        }
        if !session.client.has_action_literals {
            listed.push(Command::new(action.title, COMMAND.to_owned(), Some(vec![json!(plan)])).into());
        } else if session.client.resolves_actions {
            action.data = Some(json!(plan));
            listed.push(action.into());
        } else if let Ok(edit) = work_out(session, &plan) {
            action.edit = Some(edit);
            listed.push(action.into());
        }
    }
    Ok(Some(listed))
}

pub fn resolve(session: &mut Session, mut action: CodeAction) -> Result<CodeAction> {
    if let Some(plan) = action.data.take() {
        action.edit = Some(work_out(session, &serde_json::from_value(plan)?)?);
    }
    Ok(action)
}

pub fn execute(session: &mut Session, mut parameters: ExecuteCommandParams) -> Result<Option<Value>> {
    let plan = parameters.arguments.pop().filter(|_| parameters.command == COMMAND);
    let plan =
        plan.with_context(|| format!("the only command is `{COMMAND}`, with the argument that an action gave it"))?;
    let edit = work_out(session, &serde_json::from_value(plan)?)?;
    session.request::<ApplyWorkspaceEdit>(ApplyWorkspaceEditParams { label: None, edit });
    Ok(None)
}

/// The actions for a range, each with the `edit` of its [`Plan`].
fn offers(session: &Session, service: &Service, range: lsp_types::Range) -> Vec<(CodeAction, Option<Edit>)> {
    let files = service.analysis.project();
    let offsets = session.lines(files, &service.entry).offsets(range);
    let mut problems = service.analysis.problems_in_full();
    problems.retain(|problem| problem.region.file == service.entry);
    let is_in_range =
        |problem: &&Problem| problem.region.start.offset <= offsets.end && offsets.start <= problem.region.end.offset;

    let mut locations = session.locations(files);
    let mut offers: Vec<(CodeAction, Option<Edit>)> = Vec::new();
    for problem in problems.iter().filter(is_in_range).take(MAX_PROBLEMS) {
        for (title, edit) in quick_fixes(problem, &problems) {
            let action = CodeAction {
                title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic(problem, &problem.region, &mut locations, session)]),
                is_preferred: matches!(edit, Edit::Fix(_)).then_some(true),
                ..CodeAction::default()
            };
            if offers.iter().all(|(_, earlier)| earlier.as_ref() != Some(&edit)) {
                offers.push((action, Some(edit)));
            }
        }
    }
    // A comment is the last resort.
    offers.sort_by_key(|(_, edit)| matches!(edit, Some(Edit::Allow { .. })));

    if problems
        .iter()
        .filter_map(|problem| problem.fix.as_ref())
        .any(|fix| fix.is_safe)
    {
        let title = "Fix all that keeps the meaning".to_owned();
        offers.push((
            CodeAction {
                title,
                kind: Some(FIX_ALL),
                ..CodeAction::default()
            },
            None,
        ));
    }
    offers
}

fn quick_fixes(problem: &Problem, all_problems: &[Problem]) -> Vec<(String, Edit)> {
    let Problem { rule, region, .. } = problem.clone();
    let mut fixes = Vec::new();
    if let Some(fix) = &problem.fix {
        fixes.push((fix.title.clone(), Edit::Fix(fix.clone())));
        let count = all_problems
            .iter()
            .filter(|other| other.rule == rule && other.fix.is_some())
            .count();
        if count > 1 {
            let edit = Edit::FixAll {
                rule: rule.clone(),
                file: region.file.clone(),
            };
            fixes.push((format!("Fix all {count} `{rule}` problems in this file"), edit));
        }
    }
    if problem.can_turn_off {
        fixes.push((format!("Allow `{rule}` here"), Edit::Allow { rule, region }));
    }
    fixes
}

fn work_out(session: &mut Session, plan: &Plan) -> Result<WorkspaceEdit> {
    let service = session.service(&plan.uri)?.context("the document is no longer TOSCA")?;
    if version_of(session, &service) != plan.version {
        bail!("the document has changed since this was offered");
    }
    if let Some(edit) = &plan.edit {
        return edits::plan(session, &service, edit);
    }
    let mut files = Vec::new();
    for (path, fixed) in Fixer::default().fix(&service.analysis, |path| path == service.entry) {
        let original = service
            .analysis
            .project()
            .source(&path)
            .context("a fix has made a new file")?;
        files.push((path, FileEdit::between(original.clone(), fixed.text())));
    }
    edits::workspace_edit(session, &files)
}

fn version_of(session: &Session, service: &Service) -> Option<i32> {
    session.documents.get(&service.entry).map(|document| document.version)
}
