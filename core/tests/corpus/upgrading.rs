//! Upgrading real services to TOSCA 2.0.

use tela_core::Analysis;

use crate::cases::{self, errors};

fn shape(analysis: &Analysis) -> Vec<String> {
    let graph = analysis.graph().unwrap();
    let edges = graph.edges.iter().map(|edge| format!("{} {} {}", edge.source, edge.requirement, edge.target));
    graph.nodes.iter().map(|node| node.name.clone()).chain(edges).collect()
}

/// What follows a `#` on each line. Some of it is inside strings, which have to stay too.
fn comments(text: &str) -> Vec<&str> {
    let starts = |line: &str, at: usize| line[..at].is_empty() || line[..at].ends_with(' ');
    let comment =
        |line| str::match_indices(line, '#').find(|&(at, _)| starts(line, at)).map(|(at, _)| line[at..].trim_end());
    let mut all: Vec<&str> = text.lines().filter_map(comment).collect();
    all.sort();
    all
}

#[test]
fn clean_services_upgrade_to_valid_ones_with_the_same_graph_and_comments() {
    let (mut valid, mut all) = (0, 0);
    for case in cases::all().unwrap_or_default() {
        let before = case.analyse();
        let has_nodes = before.graph().is_some_and(|graph| !graph.nodes.is_empty());
        if !has_nodes || case.text().contains("tosca_2_0") || !errors(&before).is_empty() {
            continue;
        }
        let (upgrade, mut project) = (case.project.upgrade(&[&case.path]), case.project.clone());
        for (path, source) in &upgrade.files {
            assert_eq!(comments(source.text()), comments(case.project.source(path).unwrap().text()), "{path}");
            project.insert(path, source.clone());
        }
        let after = project.analyse(&case.path).unwrap();
        assert!(!after.can_upgrade(), "{}", case.path);
        assert_eq!(shape(&after), shape(&before), "{}", case.path);
        assert!(errors(&after).iter().all(|error| upgrade.errors.iter().any(|own| own.message == error.message)));
        valid += usize::from(upgrade.errors.is_empty());
        all += 1;
    }
    let figure = format!("{valid} of {all} services");
    assert!(all == 0 || cases::MANUAL.contains(&figure), "the manual lacks `{figure}`");
}

#[test]
fn any_file_upgrades_whole_and_only_once() {
    for case in cases::all().unwrap_or_default().iter().filter(|case| !case.text().contains("tosca_2_0")) {
        let mut project = case.project.clone();
        for (path, source) in project.upgrade(&[&case.path]).files {
            assert_eq!(comments(source.text()), comments(case.project.source(&path).unwrap().text()), "{path}");
            project.insert(&path, source);
        }
        let again = project.upgrade(&[&case.path]);
        assert_eq!((again.files, again.remarks), (Vec::new(), Vec::new()), "{}", case.path);
    }
}
