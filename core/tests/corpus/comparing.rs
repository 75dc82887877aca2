//! A comparison lists a change to any value of a real file, and does not list a new comment.

use proptest::prelude::RngExt;

use crate::cases;

/// How many lines of each file are changed, one at a time.
const CHANGES_PER_FILE: usize = 3;

/// The values of these keynames can change with no change of meaning. In 1.x, `required` has no effect on a value with
/// a default, and 1.3 has deprecated `namespace_uri`.
const KEYNAMES_WITHOUT_EFFECT: [&str; 2] = ["required", "namespace_uri"];

/// The line with another value, if it ends with a plain word or a number.
fn with_other_value(line: &str) -> Option<String> {
    let (key, value) = line.split_once(": ").or(line.split_once("- "))?;
    if KEYNAMES_WITHOUT_EFFECT.contains(&key.trim())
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

#[test]
#[ignore = "needs the corpus"]
fn a_change_to_any_value_is_a_difference() {
    let (mut tried, mut unnoticed) = (0, Vec::new());
    for case in cases::valid_without_errors() {
        let original = case.analyse();
        let lines: Vec<&str> = case.text().lines().collect();
        let mut candidates: Vec<(usize, String)> = lines
            .iter()
            .enumerate()
            .filter_map(|(index, line)| Some((index, with_other_value(line)?)))
            .collect();

        let mut rng = cases::seeded_rng();
        for _ in 0..CHANGES_PER_FILE.min(candidates.len()) {
            let (index, new_line) = candidates.swap_remove(rng.random_range(0..candidates.len()));
            let mut new_lines = lines.clone();
            new_lines[index] = &new_line;
            let changed = case.analyse_with_text(&(new_lines.join("\n") + "\n"));
            if changed.diff(&original).differences.is_empty() {
                unnoticed.push(format!("{}:{}: {}", case.path, index + 1, new_line.trim()));
            }
            tried += 1;
        }
    }
    assert!(unnoticed.is_empty(), "{}", unnoticed.join("\n"));
    assert!(tried > 300, "only {tried} changes were tried");
}

#[test]
#[ignore = "needs the corpus"]
fn a_new_comment_that_moves_every_line_is_not_a_difference() {
    let mut compared = 0;
    for case in cases::valid_without_errors() {
        let commented = case.analyse_with_text(&format!("# A header.\n{}", case.text()));
        assert_eq!(commented.diff(&case.analyse()).differences, [], "{}", case.path);
        compared += 1;
    }
    assert!(compared > 300, "only {compared} files were compared");
}
