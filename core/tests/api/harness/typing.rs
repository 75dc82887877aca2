//! Types into a service at random, and compares what a workspace then reports with a fresh analysis.

use tela_core::{OpenService, Project, Workspace};

use super::random::SeededRng;

/// What people type, with what most easily changes how the lines around it are read.
const KEYS: &[&str] = &[
    "x",
    "_",
    "1",
    " ",
    "  ",
    "\n",
    "\n    ",
    "\n      ",
    ":",
    ": ",
    "- ",
    "#",
    "'",
    "\"",
    "[",
    "]",
    "{",
    "}",
    ",",
    "|",
    "$",
    "&a ",
    "*a",
    "? ",
    "\t",
    "é",
    "\n---\n",
    "<<: ",
    "\n  groups:",
    "\nmetadata:",
];

/// How many edits were compared, and after how many of those the workspace read only some of the templates.
#[derive(Debug, Default)]
pub struct Tally {
    pub edits: usize,
    pub incremental: usize,
}

/// Makes some runs of edits, each from the original text, and panics at the first report that differs.
pub fn compare_runs_of_edits(project: &Project, entry: &str, runs: usize, rng: &mut SeededRng, tally: &mut Tally) {
    let open = OpenService::new(entry);
    let original = project.source(entry).unwrap();
    for _ in 0..runs {
        let mut workspace = Workspace::new(project.clone());
        let mut text = original.text().to_owned();
        let mut cursor = rng.below(text.len());
        for step in 0..6 {
            // This is what a pause in the typing leads to.
            if step == 0 || rng.below(3) == 0 {
                workspace.analysis(&open);
                workspace.tidy_up();
                cursor = rng.below(text.len() + 1);
            }
            let before = text.clone();
            cursor = edit(&mut text, cursor, rng);
            workspace.set_file(entry, original.with_text(&text));

            let report = workspace.report(&open).unwrap();
            let fresh = Workspace::new(workspace.project().clone()).report(&open).unwrap();
            assert_eq!(report.problems, fresh.problems, "{entry}, from\n{before}\nto\n{text}");
            assert_eq!(
                (&report.missing, &report.checked_files),
                (&fresh.missing, &fresh.checked_files)
            );
            tally.edits += 1;
            tally.incremental += usize::from(report.templates_read < fresh.templates_read);

            // A text that stays broken would keep the later edits from reaching the checks.
            if fresh.problems.iter().any(|problem| problem.rule == "yaml-syntax") && rng.below(4) > 0 {
                text = before;
            }
        }
    }
}

/// Changes the text at a cursor, and returns where the cursor then is.
fn edit(text: &mut String, cursor: usize, rng: &mut SeededRng) -> usize {
    let at = text.floor_char_boundary(cursor);
    let is_in_word = |character: char| character.is_alphanumeric() || "_.".contains(character);
    let line =
        text[..at].rfind('\n').map_or(0, |end| end + 1)..text[at..].find('\n').map_or(text.len(), |end| at + end + 1);
    let lines: Vec<&str> = text.split_inclusive('\n').collect();

    let (range, typed) = match rng.below(8) {
        0 => (at..at, rng.pick(KEYS).to_owned()),
        1 => (at..text.ceil_char_boundary(at + 1), String::new()),
        2 => (line, String::new()),
        // Another line with the same indentation mostly leaves the YAML well-formed.
        3 | 4 => {
            let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
            let mut peers = vec![""];
            peers.extend(
                lines
                    .iter()
                    .filter(|other| indentation(other) == indentation(&text[line.clone()])),
            );
            let end = if rng.below(2) == 0 { line.start } else { line.end };
            (line.start..end, rng.pick(&peers).to_owned())
        }
        // Another word that starts alike is mostly of the same kind, such as the name of another node.
        _ => {
            let end = text[..line.end]
                .trim_end_matches(|character| !is_in_word(character))
                .len();
            let end = if rng.below(2) == 0 {
                end
            } else {
                text.len() - text[at..].trim_start_matches(is_in_word).len()
            };
            let start = text[..end].trim_end_matches(is_in_word).len();
            let first = text[start..end].chars().next();
            let mut words = vec!["other"];
            words.extend(
                text.split(|character| !is_in_word(character))
                    .filter(|word| word.chars().next() == first),
            );
            (start..end, rng.pick(&words).to_owned())
        }
    };
    text.replace_range(range.clone(), &typed);
    range.start + typed.len() / 2
}
