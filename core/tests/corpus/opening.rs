//! Every file opens, draws, and leaves as it came.

use std::collections::BTreeMap;

use proptest::prelude::RngExt;
use tela_core::{Design, Edit, Reach, Subject};

use crate::cases;

#[test]
#[ignore = "needs the corpus"]
fn every_file_is_exported_and_linked_as_the_bytes_that_came() {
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
fn every_topology_has_forms() {
    for case in cases::all() {
        let analysis = case.analyse();
        let Some(graph) = analysis.graph() else { continue };
        let nodes = graph.nodes.iter().map(|node| Subject::Node(node.name.clone()));
        let edges = graph.edges.iter().map(|edge| Subject::Relationship {
            source: edge.source.clone(),
            position: edge.position,
        });
        for subject in nodes.chain(edges).chain([Subject::Service]) {
            assert!(analysis.form(&subject).is_some(), "{}: {subject:?}", case.path);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn files_that_are_cut_short_or_shuffled_are_read_and_fixed() {
    let mut dice = cases::dice();
    let (mut applied, mut refused) = (0, 0);
    for case in cases::all()
        .iter()
        .filter(|case| case.expect == "valid" && case.bytes.len() < 20_000)
    {
        let text = case.text();
        let mut variants: Vec<String> = (0..3)
            .map(|_| text[..text.floor_char_boundary(dice.random_range(0..=text.len()))].to_owned())
            .collect();
        let mut lines: Vec<&str> = text.lines().collect();
        for _ in 0..5 {
            // Lines of one indentation mostly trade places without breaking the YAML, which reaches the later layers.
            let indent = |line: &str| line.len() - line.trim_start().len();
            let first = dice.random_range(0..lines.len());
            let peers: Vec<usize> = (0..lines.len())
                .filter(|&other| indent(lines[other]) == indent(lines[first]))
                .collect();
            lines.swap(first, peers[dice.random_range(0..peers.len())]);
            variants.push(lines.join("\n"));
        }
        for variant in variants {
            let analysis = case.analyse_as(&variant);
            let (graph, problems) = (analysis.graph(), analysis.problems());
            assert!(graph.is_some() || !problems.is_empty(), "{}: {variant}", case.path);
            for node in graph.iter().flat_map(|graph| &graph.nodes) {
                assert!(
                    analysis.form(&Subject::Node(node.name.clone())).is_some(),
                    "{}: {variant}",
                    case.path
                );
            }
            for fix in problems.into_iter().filter_map(|problem| problem.fix).take(3) {
                let Ok(change) = analysis.edit(&Edit::Fix(fix), Reach::All) else {
                    refused += 1;
                    continue;
                };
                applied += 1;
                for (_, fixed) in change.files.iter().filter(|(path, _)| *path == case.path) {
                    assert_ne!(fixed.text(), variant, "{}", case.path);
                    let is_readable = case.analyse_as(&fixed.text()).is_readable();
                    assert!(is_readable || graph.is_none(), "{}: {}", case.path, fixed.text());
                }
            }
        }
    }
    assert!(
        applied > 10 * refused && applied > 100,
        "{applied} fixes were applied, and {refused} refused"
    );
}
