//! Problems as a log in SARIF 2.1.0, which code scanning and many editors read. Section numbers are those of that standard.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use tela_core::tosca::diagnostic::Rule;

use super::row::{Place, Row};
use crate::paths::file_uri;

/// A log with one result for each place of each problem. `notes` are about the check as a whole.
pub fn sarif_log(rows: &[Row], notes: &[&str]) -> Value {
    let rule_ids: BTreeSet<&str> = rows.iter().map(|row| row.rule.as_str()).collect();
    let results = rows
        .iter()
        .flat_map(|row| row.places().map(move |place| result(row, place)));
    let notifications = notes
        .iter()
        .map(|note| json!({ "level": "note", "message": message(note) }));
    json!({
        "version": "2.1.0",
        "runs": [{
            "tool": {
                "driver": {
                    "name": "Tela",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": Vec::from_iter(rule_ids.into_iter().map(descriptor)),
                },
            },
            "columnKind": "unicodeCodePoints",
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": Vec::from_iter(notifications) }],
            "results": Vec::from_iter(results),
        }],
    })
}

fn descriptor(id: &str) -> Value {
    let text = without_links(Rule::from_id(id).unwrap_or(Rule::HouseRule).description());
    let first_sentence = text.split_inclusive(". ").next().unwrap_or_default().trim_end();
    json!({ "id": id, "shortDescription": message(first_sentence), "fullDescription": message(&text) })
}

/// A rule's description links to pages of the manual, which a reader of the log does not have.
fn without_links(markdown: &str) -> String {
    let mut parts = markdown.split("](");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some(bracket) = text.rfind('[') {
            text.remove(bracket);
        }
        text += part.split_once(')').map_or(part, |(_, after_link)| after_link);
    }
    text
}

fn result(row: &Row, place: &Place) -> Value {
    let related = row.related.iter().enumerate().map(|(id, (place, label))| {
        json!({ "id": id, "physicalLocation": physical_location(place), "message": message(label) })
    });
    json!({
        "ruleId": row.rule,
        "level": row.level(),
        "message": message(&row.full_message()),
        "locations": [{ "physicalLocation": physical_location(place) }],
        "relatedLocations": Vec::from_iter(related),
    })
}

fn physical_location(place: &Place) -> Value {
    let uri = file_uri(Path::new(&place.file));
    let (end_line, end_column) = place.end;
    json!({
        "artifactLocation": { "uri": uri },
        "region": { "startLine": place.line, "startColumn": place.column, "endLine": end_line, "endColumn": end_column },
    })
}

/// Braces would be read as placeholders (3.11.5), and `[text](target)` as a link (3.11.6).
fn message(text: &str) -> Value {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    }
    json!({ "text": text })
}
