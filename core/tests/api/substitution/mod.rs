//! Substitution, in which an abstract node is implemented by the nodes of another service.
//!
//! - [`matching`] finds the implementations of a node, and the targets of an open requirement.
//! - [`editing`] changes substitution mappings and filters, and starts an implementation.
//! - [`extracting`] moves nodes into a new implementation, and [`workflow_steps`] moves their steps with them.
//! - [`flattening`] replaces abstract nodes by their parts. [`boundaries`] and [`meaning`] have the cases in which it
//!   must write something out in order to keep the meaning.
//! - [`random_text`] and [`random_resolved`] extract nodes from random services and flatten the result again.

mod boundaries;
mod editing;
mod extracting;
mod flattening;
mod matching;
mod meaning;
mod random_resolved;
mod random_text;
mod workflow_steps;

use std::collections::BTreeSet;

use tela_core::Edit;

use crate::harness::{HEADER_1_3, HEADER_2_0, TestProject, assert_contains_words, indent};

/// Flattens the open service, which must keep its meaning, and looks for some parts in the result. Line breaks and
/// indentation count as one space.
#[track_caller]
fn assert_flattened_has(mut project: TestProject, parts: &[&str]) {
    assert_contains_words(project.flatten_and_check().source.text(), parts);
}

/// Extracts some nodes as `part`, and returns all that were extracted. While Tela asks for a node that lies between
/// two selected ones, that node is added. Any other refusal is a failure.
fn extract_with_nodes_between(project: &mut TestProject, mut nodes: BTreeSet<String>) -> BTreeSet<String> {
    loop {
        let edit = Edit::Extract {
            nodes: nodes.iter().cloned().collect(),
            name: "part".into(),
        };
        let Err(refusal) = project.try_edit(&edit) else {
            return nodes;
        };
        let message = refusal.to_string();
        let context = format!("{message}\n{nodes:?}\n{}", project.text("main.yaml"));
        assert!(message.ends_with("select it too"), "{context}");
        let wanted = message.split('`').nth(1).unwrap();
        assert!(nodes.insert(wanted.to_owned()), "it is selected already: {context}");
    }
}

/// A whole file with some types, which may say `RANGE` for the keyname that limits a requirement's targets, and with
/// the body of a service. Both write functions as 2.0 does, so for 1.3 each `$` is removed.
fn file_in_version(is_2_0: bool, types: &str, body: &str) -> String {
    let body = indent(body, 2);
    if is_2_0 {
        format!(
            "{HEADER_2_0}{}service_template:\n{body}",
            types.replace("RANGE", "count_range")
        )
    } else {
        format!(
            "{HEADER_1_3}{}topology_template:\n{body}",
            types.replace("RANGE", "occurrences")
        )
        .replace('$', "")
    }
}
