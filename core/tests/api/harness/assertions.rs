//! Assertions that show the whole text when they fail, and results as lists that are easy to compare.

use std::collections::BTreeMap;

use tela_core::Analysis;

/// An empty list. Unlike `is_empty()`, a comparison with it shows the unexpected items when it fails.
pub const NONE: [&str; 0] = [];

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

/// Like [`assert_contains`], but each run of spaces and line breaks in the text counts as one space.
#[track_caller]
pub fn assert_contains_words(text: &str, parts: &[&str]) {
    let words: Vec<&str> = text.split_whitespace().collect();
    let one_line = words.join(" ");
    for part in parts {
        assert!(one_line.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "`{part}` should not be in:\n{text}");
    }
}

#[track_caller]
pub fn assert_starts_with(text: &str, start: &str) {
    assert!(text.starts_with(start), "`{start}` is not the start of:\n{text}");
}

#[track_caller]
pub fn assert_ends_with(text: &str, end: &str) {
    assert!(text.ends_with(end), "`{end}` is not the end of:\n{text}");
}

pub fn keys<V>(map: &BTreeMap<String, V>) -> Vec<&str> {
    map.keys().map(String::as_str).collect()
}

/// The message of each problem.
pub fn problem_messages(analysis: &Analysis) -> Vec<String> {
    analysis.problems().into_iter().map(|problem| problem.message).collect()
}

/// The id of the rule of each problem.
pub fn problem_rules(analysis: &Analysis) -> Vec<String> {
    analysis.problems().into_iter().map(|problem| problem.rule).collect()
}

/// The name of each node of the graph.
pub fn node_names(analysis: &Analysis) -> Vec<String> {
    let nodes = analysis.graph().unwrap().nodes;
    nodes.into_iter().map(|node| node.name).collect()
}

/// Each edge of the graph as `SOURCE REQUIREMENT TARGET`.
pub fn edges(analysis: &Analysis) -> Vec<String> {
    let edges = analysis.graph().unwrap().edges;
    edges
        .iter()
        .map(|edge| format!("{} {} {}", edge.source, edge.requirement, edge.target))
        .collect()
}
