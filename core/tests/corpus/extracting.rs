//! Extracting some nodes of every real service, and flattening the result again. Both steps run the equivalence check.

use std::collections::BTreeSet;

use proptest::prelude::RngExt;
use tela_core::{Analysis, Change, Edit, Project, Reach};

use crate::cases::errors;
use crate::figures::SuccessRate;
use crate::{cases, figures, services_in_use};

/// How a round trip ends, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    /// The meaning is kept.
    Kept,
    /// Extracting is refused.
    Refused,
    /// An equivalence check lists a change, or flattening is refused.
    Reported,
    /// Both equivalence checks pass, although the graph differs or there is a new error. This is a bug.
    Silent,
}

/// How many nodes, and how many pairs, are tried until one can be extracted.
const MAX_TRIES: usize = 6;

/// A line for each node and each relationship. It shows a change that both equivalence checks may have missed.
fn nodes_and_edges(analysis: &Analysis) -> BTreeSet<String> {
    assert!(analysis.is_readable(), "{:?}", errors(analysis));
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

/// Extracts some nodes. When a refusal asks for another node to be selected too, that is added, as a user would do.
fn extract_growing_selection(analysis: &Analysis, nodes: &mut Vec<String>) -> Result<Change, String> {
    let all_nodes: Vec<String> = analysis
        .graph()
        .unwrap()
        .nodes
        .into_iter()
        .map(|node| node.name)
        .collect();
    loop {
        let reason = match analysis.edit(
            &Edit::Extract {
                nodes: nodes.clone(),
                name: "extract".into(),
            },
            Reach::Ask,
        ) {
            Ok(change) => return Ok(change),
            Err(error) => error.to_string(),
        };
        let asks_for_node = reason.ends_with("select it too") || reason.ends_with("select both or neither");
        let unselected = reason
            .split('`')
            .map(str::to_owned)
            .find(|word| all_nodes.contains(word) && !nodes.contains(word));
        match unselected {
            Some(node) if asks_for_node => nodes.push(node),
            _ => return Err(reason),
        }
    }
}

/// Extracts some nodes and flattens the result. Returns the outcome, and its reason unless the meaning is kept.
fn round_trip(project: &Project, entry: &str, before: &Analysis, mut nodes: Vec<String>) -> (Outcome, String) {
    let change = match extract_growing_selection(before, &mut nodes) {
        Ok(change) => change,
        Err(reason) => return (Outcome::Refused, reason),
    };
    if let Some(first) = change.meaning_changes.first() {
        return (Outcome::Reported, format!("extracting {nodes:?}: {first}"));
    }

    let mut project = cases::with_change(project, change);
    let flat = match project.analyse(entry).unwrap().flatten() {
        Ok(flat) => flat,
        Err(error) => return (Outcome::Reported, format!("flattening {nodes:?}: {error}")),
    };
    if let Some(first) = flat.meaning_changes.first() {
        return (Outcome::Reported, format!("flattening {nodes:?}: {first}"));
    }
    project.insert(&flat.path, flat.source);
    let after = project.analyse(&flat.path).unwrap();
    let (old, new) = (nodes_and_edges(before), nodes_and_edges(&after));
    // A service that had abstract nodes of its own has other nodes once it is flattened.
    let is_comparable = errors(before).is_empty() && flat.substitutions.len() == 1;
    if is_comparable && (old != new || !errors(&after).is_empty()) {
        let differences: Vec<_> = old.symmetric_difference(&new).collect();
        return (
            Outcome::Silent,
            format!("{nodes:?}: {differences:?} {:?}", errors(&after)),
        );
    }
    (Outcome::Kept, String::new())
}

/// The single nodes to try, and then the pairs of related nodes, each in a seeded random order.
fn selections(analysis: &Analysis) -> [Vec<Vec<String>>; 2] {
    let graph = analysis.graph().unwrap();
    let singles: Vec<_> = graph.nodes.iter().map(|node| vec![node.name.clone()]).collect();
    let pairs: Vec<_> = graph
        .edges
        .iter()
        .map(|edge| vec![edge.source.clone(), edge.target.clone()])
        .collect();

    let mut rng = cases::seeded_rng();
    [singles, pairs].map(|mut remaining| {
        let count = remaining.len().min(MAX_TRIES);
        (0..count)
            .map(|_| remaining.swap_remove(rng.random_range(0..remaining.len())))
            .collect()
    })
}

/// What becomes of the services of one set.
#[derive(Default)]
struct Results {
    /// The worst outcome of each service that had no error.
    without_errors: Vec<Outcome>,
    /// The worst outcome of each other service.
    with_errors: Vec<Outcome>,
    selections_tried: usize,
    selections_refused: usize,
    /// The services that cannot be flattened even as they are.
    not_flattenable: usize,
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
            self.not_flattenable += usize::from(before.is_readable());
            return;
        }
        let (mut extracted, mut refusal) = (Vec::new(), None);
        for options in selections(&before) {
            for nodes in options {
                let (outcome, reason) = round_trip(project, entry, &before, nodes);
                self.selections_tried += 1;
                if outcome != Outcome::Refused {
                    extracted.push((outcome, reason));
                    break;
                }
                self.selections_refused += 1;
                refusal = Some((outcome, reason));
            }
        }

        // A service with no nodes has no outcome.
        let Some((outcome, reason)) = extracted.into_iter().max().or(refusal) else {
            return;
        };
        assert_ne!(outcome, Outcome::Silent, "{entry}: {reason}");
        if outcome != Outcome::Kept && !has_errors {
            println!("{entry}: {outcome:?}: {reason}");
        }
        if has_errors {
            self.with_errors.push(outcome);
        } else {
            self.without_errors.push(outcome);
        }
    }

    fn selection_row(&self, set: &str) -> Vec<String> {
        table_row(
            set,
            &[self.selections_tried, self.selections_refused, self.not_flattenable],
        )
    }
}

fn outcome_row(label: &str, outcomes: &[Outcome]) -> Vec<String> {
    let count = |wanted: Outcome| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
    table_row(
        label,
        &[
            outcomes.len(),
            count(Outcome::Kept),
            count(Outcome::Refused),
            count(Outcome::Reported),
        ],
    )
}

fn table_row(label: &str, counts: &[usize]) -> Vec<String> {
    let mut row = vec![label.to_owned()];
    row.extend(counts.iter().map(ToString::to_string));
    row
}

#[test]
#[ignore = "needs the corpus"]
fn extracting_and_flattening_keeps_the_meaning_or_says_why_not() {
    let corpus = Results::of(cases::all().iter().map(|case| (&case.project, case.path.clone())));
    let in_use = Results::of(services_in_use::entry_files());

    figures::check_table(
        "extracting",
        &[
            "Set",
            "Services",
            "Kept",
            "No selection can be extracted",
            "A change is reported",
        ],
        [
            outcome_row("Corpus, no error", &corpus.without_errors),
            outcome_row("In use, no error", &in_use.without_errors),
            outcome_row("Corpus, with errors", &corpus.with_errors),
            outcome_row("In use, with errors", &in_use.with_errors),
        ],
    );

    let left_out = "Services left out, since an abstract node has no implementation in the corpus";
    figures::check_table(
        "selections",
        &["Set", "Selections tried", "Selections refused", left_out],
        [corpus.selection_row("Corpus"), in_use.selection_row("In use")],
    );

    let outcomes = corpus.without_errors.iter().chain(&in_use.without_errors);
    let kept: SuccessRate = outcomes.map(|&outcome| outcome == Outcome::Kept).collect();
    assert!(kept.is_at_least(95), "{kept:?}");
}
