//! Extracting some nodes of every service, and flattening the result, each under its proof.

use std::collections::BTreeSet;

use proptest::prelude::RngExt;
use tela_core::{Analysis, Edit, Project, Reach};

use crate::cases::{self, errors};
use crate::field;
use crate::figures::{self, Share};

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
    let edges = graph.edges.iter().map(|edge| {
        format!(
            "{} {} {} {:?}",
            edge.source, edge.requirement, edge.target, edge.capability
        )
    });
    let nodes = graph
        .nodes
        .iter()
        .map(|node| format!("{} {}", node.name, node.type_name));
    nodes.chain(edges).map(|line| line.replace("extract_", "")).collect()
}

/// A selection grows as a user would let it, by each node that the refusal asks for.
fn round_trip(project: &Project, entry: &str, before: &Analysis, mut nodes: Vec<String>) -> (Outcome, String) {
    let names = Vec::from_iter(before.graph().unwrap().nodes.into_iter().map(|node| node.name));
    let change = loop {
        let reason = match before.edit(
            &Edit::Extract {
                nodes: nodes.clone(),
                name: "extract".into(),
            },
            Reach::Ask,
        ) {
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
        return (
            Outcome::Silent,
            format!("{nodes:?}: {differences:?} {:?}", errors(&after)),
        );
    }
    (Outcome::Kept, String::new())
}

/// Some single nodes, and some pairs of related nodes, each in a seeded order.
fn selections(analysis: &Analysis) -> [Vec<Vec<String>>; 2] {
    let (graph, mut dice) = (analysis.graph().unwrap_or_default(), cases::dice());
    let nodes = Vec::from_iter(graph.nodes.iter().map(|node| vec![node.name.clone()]));
    let pairs = Vec::from_iter(
        graph
            .edges
            .iter()
            .map(|edge| vec![edge.source.clone(), edge.target.clone()]),
    );
    [nodes, pairs].map(|mut all| {
        Vec::from_iter((0..all.len().min(MOST_TRIES)).map(|_| all.swap_remove(dice.random_range(0..all.len()))))
    })
}

/// What becomes of the services of one set.
#[derive(Default)]
struct Results {
    /// The worst outcome of each service, with whether the service had errors before.
    outcomes: Vec<(bool, Outcome)>,
    selections_tried: usize,
    selections_refused: usize,
    /// The services that cannot be flattened even as they are.
    unimplemented: usize,
}

impl Results {
    fn of<'p>(services: impl Iterator<Item = (&'p Project, String)>) -> Self {
        let mut results = Self::default();
        for (project, entry) in services {
            results.add(project, &entry);
        }
        results
    }

    fn add(&mut self, project: &Project, entry: &str) {
        let before = project.analyse(entry).unwrap();
        let has_errors = !errors(&before).is_empty();
        if before.flatten().is_err() {
            self.unimplemented += usize::from(before.graph().is_some());
            return;
        }
        let (mut extracted, mut refusal) = (Vec::new(), None);
        for options in selections(&before) {
            for nodes in options {
                let result = round_trip(project, entry, &before, nodes);
                self.selections_tried += 1;
                if result.0 != Outcome::Refused {
                    extracted.push(result);
                    break;
                }
                self.selections_refused += 1;
                refusal = Some(result);
            }
        }
        let Some((outcome, reason)) = extracted.into_iter().max().or(refusal) else {
            return;
        };
        assert_ne!(outcome, Outcome::Silent, "{entry}: {reason}");
        if outcome != Outcome::Kept && !has_errors {
            println!("{entry}: {outcome:?}: {reason}");
        }
        self.outcomes.push((has_errors, outcome));
    }

    fn outcomes(&self, with_errors: bool) -> impl Iterator<Item = Outcome> {
        self.outcomes
            .iter()
            .filter(move |(has_errors, _)| *has_errors == with_errors)
            .map(|(_, outcome)| *outcome)
    }
}

#[test]
#[ignore = "needs the corpus"]
fn each_service_comes_back_from_being_extracted_or_says_why_not() {
    let sets = [
        (
            "Corpus",
            Results::of(cases::all().iter().map(|case| (&case.project, case.path.clone()))),
        ),
        ("In use", Results::of(field::entry_files())),
    ];
    let mut rows = Vec::new();
    for (with_errors, label) in [(false, "no error"), (true, "with errors")] {
        for (set, results) in &sets {
            let mut row = vec![
                format!("{set}, {label}"),
                results.outcomes(with_errors).count().to_string(),
            ];
            for wanted in [Outcome::Kept, Outcome::Refused, Outcome::Reported] {
                row.push(
                    results
                        .outcomes(with_errors)
                        .filter(|&outcome| outcome == wanted)
                        .count()
                        .to_string(),
                );
            }
            rows.push(row);
        }
    }
    figures::table(
        "extracting",
        &[
            "Set",
            "Services",
            "Kept",
            "No selection can be extracted",
            "A change is reported",
        ],
        rows,
    );

    let left_out = "Services left out, since an abstract node has no implementation at hand";
    let rows = sets.iter().map(|(set, results)| {
        let counts = [
            results.selections_tried,
            results.selections_refused,
            results.unimplemented,
        ];
        Vec::from_iter(
            [set.to_string()]
                .into_iter()
                .chain(counts.map(|count| count.to_string())),
        )
    });
    figures::table(
        "selections",
        &["Set", "Selections tried", "Selections refused", left_out],
        rows,
    );

    let sound = sets.iter().flat_map(|(_, results)| results.outcomes(false));
    assert!(Share::from_iter(sound.map(|outcome| outcome == Outcome::Kept)).is_at_least(95));
}
