//! A comparison as a comment for a pull request, in GitHub's Markdown.
//!
//! All text from the files is inside code spans, so it cannot become a link, a mention or HTML.

mod picture;

use tela_core::Analysis;
use tela_core::diff::{Detail, Diff, DiffItem, Difference};
use tela_core::rehearsal::{Mark, NodeOutcome, Outcome, Scenario, ScenarioKind};
use tela_core::resolved::ChangeStatus;

use super::row::counted;
use crate::paths::display;
use tela_core::view::markdown::code_span;

/// GitHub takes 65,536 characters in a comment. Each of the two lists may have this many bytes, and the picture is small.
const MAX_LIST_BYTES: usize = 22_000;

/// The comment for the differences between two versions, each given by its main service.
pub fn review_comment(diff: &Diff, old: &Analysis, new: &Analysis) -> String {
    if diff.differences.is_empty() {
        return "No differences.\n".to_owned();
    }
    let mut sections = vec![
        format!("### What changed\n\n{}.", counted(diff.differences.len(), "difference")),
        list(changes(diff)),
    ];
    if old.is_readable() && new.is_readable() {
        sections.extend(picture::mermaid(diff, old, new).map(|text| format!("```mermaid\n{text}```")));
        sections.push(format!(
            "### What a deployment of {} would do",
            code_span(&display(new.entry()))
        ));
        sections.push(deployment(diff, old, new));
    } else {
        sections.push("One of the versions cannot be read, so its deployment was not rehearsed.".to_owned());
    }
    sections.join("\n\n") + "\n"
}

/// The lines of a list of the differences, grouped by file.
fn changes(diff: &Diff) -> Vec<String> {
    let mut lines = Vec::new();
    for differences in diff.differences.chunk_by(|one, next| one.file() == next.file()) {
        lines.push(format!("- In {}:", code_span(&display(differences[0].file()))));
        for difference in differences {
            lines.push(format!("  - {}", heading(difference)));
            for Detail { label, old, new } in &difference.details {
                let [old, new] = [old, new].map(|value| value.as_deref().map_or("nothing".to_owned(), code_span));
                lines.push(format!("    - {}: {old} → {new}", code_span(label)));
            }
        }
    }
    lines
}

fn heading(difference: &Difference) -> String {
    let start = format!("**{}** {}", difference.status.word(), difference.item.noun());
    match &difference.old_name {
        Some(old_name) => format!("{start} {} → {}", code_span(old_name), code_span(&difference.name)),
        None if difference.item == DiffItem::Header => start,
        None => format!("{start} {}", code_span(&difference.name)),
    }
}

fn deployment(diff: &Diff, old: &Analysis, new: &Analysis) -> String {
    // A rehearsal compares the two services, and does not look into their scripts.
    let marks = diff.affected_nodes.iter().map(|node| (node.clone(), Mark::Changed));
    let scenario = Scenario {
        kind: ScenarioKind::Update,
        marks: marks.collect(),
    };
    let outcomes = new.rehearse(&scenario, Some(old)).node_outcomes;

    let lines: Vec<String> = outcomes.iter().filter_map(effect).collect();
    if lines.is_empty() {
        "It would leave every node as it is.".to_owned()
    } else {
        list(lines)
    }
}

fn effect(node: &NodeOutcome) -> Option<String> {
    let verb = match node.outcome {
        Outcome::Unchanged => return None,
        Outcome::Applied if node.change == Some(ChangeStatus::Added) => "Deploy",
        Outcome::Applied => "Restart",
        Outcome::Refreshed => "Refresh",
        Outcome::Removed => "Remove",
        Outcome::Skipped => "Skip",
        Outcome::Failed => "Fail on",
    };
    let cause = node
        .caused_by
        .first()
        .map(|cause| format!(", because of {}", code_span(cause)));
    Some(format!(
        "- {verb} {}{}",
        code_span(&node.name),
        cause.unwrap_or_default()
    ))
}

/// Joins as many lines as fit, and says how many do not.
fn list(mut lines: Vec<String>) -> String {
    let mut bytes = 0;
    let fits = |line: &&String| {
        bytes += line.len() + 1;
        bytes <= MAX_LIST_BYTES
    };
    let fitting = lines.iter().take_while(fits).count();
    if fitting < lines.len() {
        let rest = lines.split_off(fitting);
        lines.push(format!(
            "- … and {}, for which a comment has no room",
            counted(rest.len(), "more line")
        ));
    }
    lines.join("\n")
}
