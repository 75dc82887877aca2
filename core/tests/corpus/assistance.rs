//! Completion, renaming at the cursor, and the forms of types, in real files.

use proptest::prelude::RngExt;
use tela_core::{Cursor, Edit, Reach, Subject};

use crate::cases;
use crate::cases::{Case, errors};

/// The valid cases with no error, except those that import a large profile, which would take long and add little.
fn small_valid_cases() -> impl Iterator<Item = &'static Case> {
    cases::valid_without_errors().filter(|case| {
        let analysis = case.analyse();
        let size: usize = analysis
            .files()
            .map(|path| case.project.source(path).unwrap().text().len())
            .sum();
        size < 40_000
    })
}

/// A line such as `  type: tosca.nodes.Compute` whose type has a known definition.
struct TypeLine<'t> {
    /// The index of the line, from 0.
    index: usize,
    indentation: &'t str,
    value: &'t str,
}

fn type_lines(case: &Case) -> Vec<TypeLine<'_>> {
    let analysis = case.analyse();
    let mut found = Vec::new();
    for (index, line) in case.text().lines().enumerate() {
        let Some((indentation, value)) = line.split_once("type: ") else {
            continue;
        };
        let inside_value = Cursor::new(&case.path, index + 1, indentation.len() + "type: ".len() + 1);
        if indentation.trim().is_empty() && analysis.definition(&inside_value).is_some() {
            found.push(TypeLine {
                index,
                indentation,
                value,
            });
        }
    }
    found
}

#[test]
#[ignore = "needs the corpus"]
fn a_type_name_that_is_deleted_is_offered_by_completion() {
    let mut rng = cases::seeded_rng();
    let mut asked = 0;
    for case in small_valid_cases() {
        let candidates = type_lines(case);
        let Some(line) = candidates.get(rng.random_range(0..candidates.len().max(1))) else {
            continue;
        };

        let cut_line = format!("{}type: ", line.indentation);
        let mut lines: Vec<&str> = case.text().lines().collect();
        lines[line.index] = &cut_line;
        let cursor = Cursor::new(&case.path, line.index + 1, cut_line.len());
        let offered = case.analyse_with_text(&lines.join("\n")).completions(&cursor);

        // The type may be offered with another prefix than it was written with.
        let name = line.value.split([' ', '#']).next().unwrap().trim_matches(['"', '\'']);
        let last_part = name.rsplit([':', '.']).next().unwrap();
        let is_offered = offered.iter().any(|completion| completion.label.ends_with(last_part));
        assert!(is_offered, "{}:{}: {name}", case.path, line.index + 1);
        asked += 1;
    }
    assert!(asked > 100, "completion was tried only {asked} times");
}

#[test]
#[ignore = "needs the corpus"]
fn a_rename_at_the_cursor_leaves_no_error_and_changes_nothing_else() {
    let mut rng = cases::seeded_rng();
    let mut renames = 0;
    for case in small_valid_cases() {
        let analysis = case.analyse();
        let lines: Vec<&str> = case.text().lines().collect();
        for _ in 0..4 {
            let index = rng.random_range(0..lines.len());
            let from_key = lines[index].trim_start_matches([' ', '-']);
            let old = from_key.split(':').next().unwrap();
            let cursor = Cursor::new(&case.path, index + 1, lines[index].len() - from_key.len());

            let usages = analysis.usages(&cursor);
            let is_defined_here = usages
                .iter()
                .any(|usage| usage.is_definition && usage.region.file == case.path);
            if !is_defined_here || old.contains(['"', '\'']) {
                continue;
            }

            let place = format!("{}:{}", case.path, index + 1);
            let change = analysis
                .edit(&Edit::RenameAt(cursor, "renamed".into()), Reach::All)
                .expect(&place);
            let project = cases::with_change(&case.project, change);
            let text = project.source(&case.path).unwrap().text();
            assert!(text.contains("renamed"), "{place}: nothing was renamed");
            assert_eq!(errors(&project.analyse(&case.path).unwrap()), [], "{place}");
            assert_eq!(
                text.replace("renamed", old),
                case.text().replace("renamed", old),
                "{place}"
            );
            renames += 1;
        }
    }
    assert!(renames > 100, "only {renames} renames were made");
}

#[test]
#[ignore = "needs the corpus"]
fn each_type_has_a_form_that_shows_its_problems() {
    let mut shown = 0;
    for case in cases::all().iter().filter(|case| case.bytes.len() < 20_000) {
        let analysis = case.analyse();
        let mut problems = analysis.problems();
        problems.retain(|problem| problem.region.file == case.path);

        let defined_types = analysis
            .types()
            .into_iter()
            .filter(|entry| entry.region.file == case.path);
        for entry in defined_types.take(3) {
            let subject = Subject::Type(entry.kind, entry.name);
            let form = analysis.form(&subject).unwrap();
            for problem in problems
                .iter()
                .filter(|problem| problem.subject.as_ref() == Some(&subject))
            {
                let is_shown = form
                    .sections
                    .iter()
                    .any(|section| section.shows_diagnostic(&problem.id));
                assert!(is_shown, "{}: {}", case.path, problem.message);
                shown += 1;
            }
        }
    }
    assert!(shown > 0, "no problem was about a type");
}
