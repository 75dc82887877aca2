//! A comparison sees a change to any value of a real file.

use proptest::prelude::RngExt;

use crate::cases::{Case, all, dice, errors};

/// How many lines of each file are changed, one at a time.
const CHANGES_PER_FILE: usize = 3;

/// These can change with no change of meaning: a 1.x value with a default is never missing, required or not, and 1.3 has
/// given up the other.
const IDLE_KEYNAMES: [&str; 2] = ["required", "namespace_uri"];

/// A line that ends with a plain word or number, with another one in its place.
fn changed(line: &str) -> Option<String> {
    let (key, value) = line.split_once(": ").or(line.split_once("- "))?;
    if IDLE_KEYNAMES.contains(&key.trim())
        || line.contains('#')
        || !line.ends_with(|last: char| last.is_ascii_alphanumeric())
    {
        return None;
    }
    Some(match value.trim() {
        "true" => format!("{key}: false"),
        "false" => format!("{key}: true"),
        _ => format!("{line}1"),
    })
}

/// The lines of a file that can be changed with no difference being listed.
fn unnoticed_changes(case: &Case) -> Vec<String> {
    let (original, lines) = (case.analyse(), Vec::from_iter(case.text().lines()));
    let mut candidates = Vec::from_iter((0..lines.len()).filter_map(|at| Some((at, changed(lines[at])?))));
    let (mut dice, mut unnoticed) = (dice(), Vec::new());
    for _ in 0..CHANGES_PER_FILE.min(candidates.len()) {
        let (at, line) = candidates.swap_remove(dice.random_range(0..candidates.len()));
        let text = [&lines[..at], &[&line], &lines[at + 1..]].concat().join("\n") + "\n";
        if case.analyse_as(&text).diff(&original).differences.is_empty() {
            unnoticed.push(format!("{}:{}: {}", case.path, at + 1, line.trim()));
        }
    }
    unnoticed
}

#[test]
#[ignore = "needs the corpus"]
fn a_change_to_any_value_is_a_difference() {
    let cases = all();
    let sound = cases
        .iter()
        .filter(|case| case.expect == "valid" && errors(&case.analyse()).is_empty());
    let unnoticed = Vec::from_iter(sound.flat_map(unnoticed_changes));
    assert!(unnoticed.is_empty(), "{}", unnoticed.join("\n"));
}
