//! Every file of the corpus opens, even when it is damaged, and is saved as it came.

use std::collections::BTreeMap;

use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;
use tela_core::{Design, Edit, Reach, Subject};

use crate::cases;

#[test]
#[ignore = "needs the corpus"]
fn every_file_keeps_its_bytes_when_it_is_saved_or_sent_as_a_link() {
    for case in cases::all() {
        let source = case.project.source(&case.path).unwrap().clone();
        assert_eq!(source.encode(), case.bytes, "{}", case.path);
        let link = Design::new(&case.path, BTreeMap::from([(case.path.clone(), source)])).link("https://example.com/");
        let design = Design::from_link(&link).unwrap().unwrap();
        assert_eq!(
            design.contents.texts[&design.entry].encode(),
            case.bytes,
            "{}",
            case.path
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_service_node_and_relationship_has_a_form() {
    let mut checked = 0;
    for case in cases::all() {
        let analysis = case.analyse();
        let Some(graph) = analysis.graph() else { continue };
        for subject in cases::nodes_and_relationships(&graph)
            .into_iter()
            .chain([Subject::Service])
        {
            assert!(analysis.form(&subject).is_some(), "{}: {subject:?}", case.path);
            checked += 1;
        }
    }
    assert!(checked > 1000, "only {checked} forms were checked");
}

/// Three copies of a text that are cut short, and five in which more and more lines have changed places.
fn damaged_copies(text: &str, rng: &mut TestRng) -> Vec<String> {
    let mut copies = Vec::new();
    for _ in 0..3 {
        let end = text.floor_char_boundary(rng.random_range(0..=text.len()));
        copies.push(text[..end].to_owned());
    }

    // To swap lines with the same indentation mostly leaves the YAML well-formed, so the damage reaches the checks.
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let mut lines: Vec<&str> = text.lines().collect();
    for _ in 0..5 {
        let first = rng.random_range(0..lines.len());
        let peers: Vec<usize> = (0..lines.len())
            .filter(|&other| indentation(lines[other]) == indentation(lines[first]))
            .collect();
        lines.swap(first, peers[rng.random_range(0..peers.len())]);
        copies.push(lines.join("\n"));
    }
    copies
}

#[test]
#[ignore = "needs the corpus"]
fn a_damaged_file_has_its_forms_and_its_fixes_keep_it_readable() {
    let mut rng = cases::seeded_rng();
    let (mut applied, mut refusals) = (0, Vec::new());
    for case in cases::valid().filter(|case| case.bytes.len() < 20_000) {
        for damaged in damaged_copies(case.text(), &mut rng) {
            let analysis = case.analyse_with_text(&damaged);
            let problems = analysis.problems();
            assert!(
                analysis.is_readable() || !problems.is_empty(),
                "{}: {damaged}",
                case.path
            );
            for node in analysis.graph().unwrap_or_default().nodes {
                assert!(
                    analysis.form(&Subject::Node(node.name)).is_some(),
                    "{}: {damaged}",
                    case.path
                );
            }

            for fix in problems.into_iter().filter_map(|problem| problem.fix).take(3) {
                let change = match analysis.edit(&Edit::Fix(fix), Reach::All) {
                    Ok(change) => change,
                    Err(refusal) => {
                        refusals.push(format!("{}: {refusal}", case.path));
                        continue;
                    }
                };
                applied += 1;
                for (_, file_edit) in change.files.iter().filter(|(path, _)| *path == case.path) {
                    let fixed = file_edit.text();
                    assert_ne!(fixed, damaged, "{}", case.path);
                    let stays_readable = case.analyse_with_text(&fixed).is_readable();
                    assert!(stays_readable || !analysis.is_readable(), "{}: {fixed}", case.path);
                }
            }
        }
    }
    assert!(
        applied > 100 && applied > 10 * refusals.len(),
        "{applied} fixes were applied, and these refused: {refusals:#?}"
    );
}
