//! Completion, renaming and the forms of types, in real files.

use proptest::prelude::RngExt;
use tela_core::{Cursor, Edit, Reach, Subject};

use crate::cases::{self, Case, dice, errors};

/// Those that import a large profile would take long and add little.
fn small_and_valid() -> impl Iterator<Item = &'static Case> {
    let is_small = |case: &Case| {
        let analysis = case.analyse();
        errors(&analysis).is_empty()
            && analysis
                .files()
                .map(|path| case.project.source(path).unwrap().text().len())
                .sum::<usize>()
                < 40_000
    };
    cases::all()
        .iter()
        .filter(move |case| case.expect == "valid" && is_small(case))
}

#[test]
#[ignore = "needs the corpus"]
fn a_line_that_is_cut_short_gets_its_word_offered() {
    let (mut dice, mut asked) = (dice(), 0);
    for case in small_and_valid() {
        let (analysis, lines) = (case.analyse(), Vec::from_iter(case.text().lines()));
        let types = lines
            .iter()
            .enumerate()
            .filter_map(|(at, line)| Some((at, line.split_once("type: ")?)))
            .filter(|(_, (head, _))| head.trim().is_empty());
        let types = Vec::from_iter(types.filter(|&(at, (head, _))| {
            analysis
                .definition(&Cursor::new(&case.path, at + 1, head.len() + 7))
                .is_some()
        }));
        let Some(&(at, (head, written))) = types.get(dice.random_range(0..types.len().max(1))) else {
            continue;
        };
        let cut = [&lines[..at], &[&format!("{head}type: ")], &lines[at + 1..]]
            .concat()
            .join("\n");
        let offered = case
            .analyse_as(&cut)
            .completions(&Cursor::new(&case.path, at + 1, head.len() + 6));
        let word = written
            .split([' ', '#'])
            .next()
            .unwrap()
            .trim_matches(['"', '\''])
            .rsplit([':', '.'])
            .next()
            .unwrap();
        assert!(
            offered.iter().any(|completion| completion.label.ends_with(word)),
            "{}:{}",
            case.path,
            at + 1
        );
        asked += 1;
    }
    assert!(asked > 100);
}

#[test]
#[ignore = "needs the corpus"]
fn a_rename_leaves_no_error_and_changes_nothing_else() {
    let (mut dice, mut done) = (dice(), 0);
    for case in small_and_valid() {
        let (analysis, lines) = (case.analyse(), Vec::from_iter(case.text().lines()));
        for _ in 0..4 {
            let at = dice.random_range(0..lines.len());
            let start = lines[at].len() - lines[at].trim_start_matches([' ', '-']).len();
            let (cursor, old) = (
                Cursor::new(&case.path, at + 1, start),
                lines[at][start..].split(':').next().unwrap(),
            );
            let is_defined_here = analysis
                .usages(&cursor)
                .iter()
                .any(|usage| usage.is_definition && usage.region.file == case.path);
            if !is_defined_here || old.contains(['"', '\'']) {
                continue;
            }
            let change = analysis
                .edit(&Edit::RenameAt(cursor, "renamed".into()), Reach::All)
                .unwrap();
            let mut project = case.project.clone();
            change
                .files
                .into_iter()
                .for_each(|(path, source)| project.insert(&path, source));
            let after = project.analyse(&case.path).unwrap();
            assert_eq!(errors(&after), [], "{}:{}", case.path, at + 1);
            assert_eq!(
                project.source(&case.path).unwrap().text().replace("renamed", old),
                case.text().replace("renamed", old)
            );
            done += 1;
        }
    }
    assert!(done > 100);
}

#[test]
#[ignore = "needs the corpus"]
fn each_type_has_a_form_that_shows_its_problems() {
    for case in cases::all().iter().filter(|case| case.bytes.len() < 20_000) {
        let analysis = case.analyse();
        let problems = analysis.problems();
        for own in analysis
            .types()
            .into_iter()
            .filter(|entry| entry.region.file == case.path)
            .take(3)
        {
            let subject = Subject::Type(own.kind, own.name);
            let form = analysis.form(&subject).unwrap();
            for problem in problems
                .iter()
                .filter(|problem| problem.region.file == case.path && problem.subject.as_ref() == Some(&subject))
            {
                assert!(
                    form.sections.iter().any(|section| section.shows(&problem.message)),
                    "{}: {}",
                    case.path,
                    problem.message
                );
            }
        }
    }
}
