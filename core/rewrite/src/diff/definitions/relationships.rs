//! Compares relationships by their ends, so that removing one does not seem to change those after it.

use std::collections::{BTreeMap, BTreeSet};

use tela_tosca::resolved::{Relationship, ResolvedService, Status, Target, differing_values};

use super::labels;
use crate::diff::pairing::FilePair;
use crate::diff::{Difference, Item};

/// The relationships of one node, by their requirements and the nodes that they name.
type ByEnds = BTreeMap<(String, Option<String>), Vec<Relationship>>;

/// Takes the relationships out of two services, and gives their differences by the name of their source.
pub(super) fn take_differences(
    pair: &FilePair,
    before: &mut ResolvedService,
    after: &mut ResolvedService,
) -> BTreeMap<String, Vec<Difference>> {
    let mut found = BTreeMap::new();
    for source in BTreeSet::from_iter(before.nodes.keys().chain(after.nodes.keys()).cloned()) {
        let (mut old, mut new) = (take(before, &source), take(after, &source));
        let mut differences = Vec::new();
        for ends in BTreeSet::from_iter(old.keys().chain(new.keys()).cloned()) {
            let (old, new) = (
                old.remove(&ends).unwrap_or_default(),
                new.remove(&ends).unwrap_or_default(),
            );
            for (old, new) in unequal(old, new) {
                differences.extend(difference(pair, &source, &ends, old.as_ref(), new.as_ref()));
            }
        }
        found.insert(source, differences);
    }
    found
}

fn take(service: &mut ResolvedService, source: &str) -> ByEnds {
    let mut by_ends = ByEnds::new();
    let requirements = service
        .nodes
        .get_mut(source)
        .map(|node| std::mem::take(&mut node.requirements));
    for (requirement, relationships) in requirements.unwrap_or_default() {
        for relationship in relationships {
            let target = match &relationship.target {
                Target::Node { node: name, .. } | Target::Unresolved { unresolved: name } => Some(name.clone()),
                Target::Open { .. } => None,
            };
            by_ends
                .entry((requirement.clone(), target))
                .or_default()
                .push(relationship);
        }
    }
    by_ends
}

/// Pairs the relationships that are left once each has been matched with an equal one.
fn unequal(
    mut old: Vec<Relationship>,
    mut new: Vec<Relationship>,
) -> Vec<(Option<Relationship>, Option<Relationship>)> {
    old.retain(|relationship| {
        new.iter()
            .position(|other| other == relationship)
            .map(|equal| new.remove(equal))
            .is_none()
    });
    let (count, mut old, mut new) = (old.len().max(new.len()), old.into_iter(), new.into_iter());
    (0..count).map(|_| (old.next(), new.next())).collect()
}

fn difference(
    pair: &FilePair,
    source: &str,
    (requirement, target): &(String, Option<String>),
    old: Option<&Relationship>,
    new: Option<&Relationship>,
) -> Option<Difference> {
    let (status, details) = match (old, new) {
        (Some(old), Some(new)) => {
            let values = differing_values(old, new).into_iter();
            (
                Status::Changed,
                Vec::from_iter(values.map(|(keys, old, new)| labels::detail(&keys, old, new))),
            )
        }
        // That it comes or goes follows from the node, its type or its other relationships, whose differences are listed.
        _ if old.or(new)?.is_implied => return None,
        (None, _) => (Status::Added, Vec::new()),
        (_, None) => (Status::Removed, Vec::new()),
    };
    if status == Status::Changed && details.is_empty() {
        return None;
    }
    let name = format!("{source} › {requirement} → {}", target.as_deref().unwrap_or("any node"));
    let item = Item::Relationship {
        source: source.to_owned(),
        requirement: requirement.clone(),
        target: target.clone(),
    };
    Some(Difference {
        details,
        ..pair.difference(item, name, status)
    })
}
