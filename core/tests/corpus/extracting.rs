//! Extracting some nodes of every service, and flattening the result, each under its proof.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::RngExt;
use tela_core::{Analysis, Edit, Project, Reach};

use crate::cases::{self, MANUAL, errors};
use crate::field;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Kept,
    /// Extracting is refused.
    Refused,
    /// A proof lists a change, or flattening is refused.
    Reported,
    /// Both proofs pass, though the graph differs or has a new error.
    Silent,
}

/// How many nodes, and how many pairs, are tried until one can be extracted.
const MOST_TRIES: usize = 6;

/// The nodes with their types and the relationships, which tell of a change that both proofs would have missed.
fn shape(analysis: &Analysis) -> BTreeSet<String> {
    let graph = analysis.graph().unwrap();
    let edges = graph
        .edges
        .iter()
        .map(|edge| format!("{} {} {} {:?}", edge.source, edge.requirement, edge.target, edge.capability));
    let nodes = graph.nodes.iter().map(|node| format!("{} {}", node.name, node.type_name));
    nodes.chain(edges).map(|line| line.replace("extract_", "")).collect()
}

/// A selection grows as a user would let it, by each node that the refusal asks for.
fn round_trip(project: &Project, entry: &str, before: &Analysis, mut nodes: Vec<String>) -> (Outcome, String) {
    let names = Vec::from_iter(before.graph().unwrap().nodes.into_iter().map(|node| node.name));
    let change = loop {
        let reason = match before.edit(&Edit::Extract { nodes: nodes.clone(), name: "extract".into() }, Reach::Ask) {
            Ok(change) => break change,
            Err(error) => error.to_string(),
        };
        let asks = reason.ends_with("select it too") || reason.ends_with("select both or neither");
        let is_wanted =
            |word: &&str| asks && names.iter().any(|name| name == word) && !nodes.iter().any(|node| node == word);
        match reason.split('`').find(is_wanted) {
            Some(wanted) => nodes.push(wanted.to_owned()),
            None => return (Outcome::Refused, reason),
        }
    };
    if let Some(first) = change.meaning_changes.first() {
        return (Outcome::Reported, format!("extracting {nodes:?}: {first}"));
    }
    let mut project = project.clone();
    for (path, source) in change.files {
        project.insert(&path, source);
    }
    let flat = match project.analyse(entry).unwrap().flatten() {
        Ok(flat) => flat,
        Err(error) => return (Outcome::Reported, format!("flattening {nodes:?}: {error}")),
    };
    if let Some(first) = flat.meaning_changes.first() {
        return (Outcome::Reported, format!("flattening {nodes:?}: {first}"));
    }
    project.insert(&flat.path, flat.source);
    let after = project.analyse(&flat.path).unwrap();
    let (old, new) = (shape(before), shape(&after));
    if errors(before).is_empty() && flat.substitutions.len() == 1 && (old != new || !errors(&after).is_empty()) {
        let differences = Vec::from_iter(old.symmetric_difference(&new));
        return (Outcome::Silent, format!("{nodes:?}: {differences:?} {:?}", errors(&after)));
    }
    (Outcome::Kept, String::new())
}

/// Some single nodes, and some pairs of related nodes, each in a seeded order.
fn selections(analysis: &Analysis) -> [Vec<Vec<String>>; 2] {
    let (graph, mut dice) = (analysis.graph().unwrap_or_default(), cases::dice());
    let nodes = Vec::from_iter(graph.nodes.iter().map(|node| vec![node.name.clone()]));
    let pairs = Vec::from_iter(graph.edges.iter().map(|edge| vec![edge.source.clone(), edge.target.clone()]));
    [nodes, pairs].map(|mut all| {
        Vec::from_iter((0..all.len().min(MOST_TRIES)).map(|_| all.swap_remove(dice.random_range(0..all.len()))))
    })
}

fn check_figures<'p>(set: &str, services: impl Iterator<Item = (&'p Project, String)>) {
    let mut counts: BTreeMap<(bool, Outcome), usize> = BTreeMap::new();
    let (mut tried, mut refused, mut unimplemented) = (0, 0, 0);
    for (project, entry) in services {
        let before = project.analyse(&entry).unwrap();
        let has_errors = !errors(&before).is_empty();
        if before.flatten().is_err() {
            unimplemented += usize::from(before.graph().is_some());
            continue;
        }
        let (mut extracted, mut refusal) = (Vec::new(), None);
        for options in selections(&before) {
            for nodes in options {
                let result = round_trip(project, &entry, &before, nodes);
                tried += 1;
                if result.0 != Outcome::Refused {
                    extracted.push(result);
                    break;
                }
                (refused, refusal) = (refused + 1, Some(result));
            }
        }
        if let Some((outcome, reason)) = extracted.into_iter().max().or(refusal) {
            *counts.entry((has_errors, outcome)).or_default() += 1;
            if outcome != Outcome::Kept && !has_errors {
                println!("{entry}: {outcome:?}: {reason}");
            }
        }
    }
    if counts.is_empty() {
        return;
    }
    let count = |has_errors, outcome| counts.get(&(has_errors, outcome)).copied().unwrap_or_default();
    let figures =
        |has_errors| [Outcome::Kept, Outcome::Refused, Outcome::Reported].map(|outcome| count(has_errors, outcome));
    let row = |label: &str, [kept, refused, reported]: [usize; 3]| {
        format!("| {set}, {label} | {} | {kept} | {refused} | {reported} |", kept + refused + reported)
    };
    let rows = [
        row("no error", figures(false)),
        row("with errors", figures(true)),
        format!("| {set} | {tried} | {refused} | {unimplemented} |"),
    ];
    assert_eq!(count(false, Outcome::Silent), 0, "{rows:#?}");
    let sound: usize = figures(false).iter().sum();
    assert!(count(false, Outcome::Kept) * 100 >= sound * 95, "{rows:#?}");
    assert!(rows.iter().all(|row| MANUAL.contains(row)), "the manual lacks some of {rows:#?}");
}

#[test]
fn the_services_of_the_corpus_come_back_from_being_extracted() {
    check_figures("Corpus", cases::all().unwrap_or_default().iter().map(|case| (&case.project, case.path.clone())));
}

#[test]
fn the_services_in_use_come_back_from_being_extracted() {
    check_figures("In use", field::entry_files());
}
