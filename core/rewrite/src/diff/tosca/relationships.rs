//! Compares relationships by their ends and not by their positions, so that removing one does not seem to change those
//! after it.

use std::collections::{BTreeMap, BTreeSet};

use tela_tosca::resolved::{ChangeStatus, Relationship, ResolvedService, Target, differing_values};

use super::labels::labelled_detail;
use crate::diff::difference::{Detail, DiffItem, Difference};
use crate::diff::pairing::FilePair;

/// What identifies a relationship across versions. Several relationships of one node may have the same ends.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Ends {
    requirement: String,
    /// The name of the target node, or `None` if the target is left open.
    target: Option<String>,
}

/// Removes the relationships from two services, so that the comparison of their nodes does not see them. Returns the
/// differences of those relationships, by the name of their source node.
pub(super) fn take_relationship_differences(
    pair: &FilePair,
    before: &mut ResolvedService,
    after: &mut ResolvedService,
) -> BTreeMap<String, Vec<Difference>> {
    let sources: BTreeSet<String> = before.nodes.keys().chain(after.nodes.keys()).cloned().collect();
    let mut by_source = BTreeMap::new();
    for source in sources {
        let mut old = take_relationships(before, &source);
        let mut new = take_relationships(after, &source);
        let all_ends: BTreeSet<Ends> = old.keys().chain(new.keys()).cloned().collect();

        let mut differences = Vec::new();
        for ends in all_ends {
            let mut old = old.remove(&ends).unwrap_or_default();
            let mut new = new.remove(&ends).unwrap_or_default();
            remove_equal_pairs(&mut old, &mut new);
            for index in 0..old.len().max(new.len()) {
                differences.extend(difference(pair, &source, &ends, old.get(index), new.get(index)));
            }
        }
        by_source.insert(source, differences);
    }
    by_source
}

/// Removes the relationships of one node from a service, and returns them by their ends.
fn take_relationships(service: &mut ResolvedService, source: &str) -> BTreeMap<Ends, Vec<Relationship>> {
    let mut by_ends: BTreeMap<Ends, Vec<Relationship>> = BTreeMap::new();
    let Some(node) = service.nodes.get_mut(source) else {
        return by_ends;
    };
    for (requirement, relationships) in std::mem::take(&mut node.requirements) {
        for relationship in relationships {
            let target = match &relationship.target {
                Target::Node { node: name, .. } | Target::Unresolved { unresolved: name } => Some(name.clone()),
                Target::Open { .. } => None,
            };
            let ends = Ends {
                requirement: requirement.clone(),
                target,
            };
            by_ends.entry(ends).or_default().push(relationship);
        }
    }
    by_ends
}

/// Removes each old relationship that has an equal new one, together with that new one.
fn remove_equal_pairs(old: &mut Vec<Relationship>, new: &mut Vec<Relationship>) {
    old.retain(|old_relationship| {
        let equal = new
            .iter()
            .position(|new_relationship| new_relationship == old_relationship);
        if let Some(index) = equal {
            new.remove(index);
        }
        equal.is_none()
    });
}

fn difference(
    pair: &FilePair,
    source: &str,
    ends: &Ends,
    old: Option<&Relationship>,
    new: Option<&Relationship>,
) -> Option<Difference> {
    let (status, details) = match (old, new) {
        (Some(old), Some(new)) => {
            let values = differing_values(old, new).into_iter();
            let details: Vec<Detail> = values
                .map(|(keys, old, new)| labelled_detail(&keys, old, new))
                .collect();
            if details.is_empty() {
                return None;
            }
            (ChangeStatus::Changed, details)
        }
        // An implied relationship comes or goes because of a change to its node, to the node's type or to the node's
        // other relationships. That change is listed already.
        _ if old.or(new)?.is_implied => return None,
        (None, _) => (ChangeStatus::Added, Vec::new()),
        (_, None) => (ChangeStatus::Removed, Vec::new()),
    };

    let Ends { requirement, target } = ends.clone();
    let name = format!("{source} › {requirement} → {}", target.as_deref().unwrap_or("any node"));
    let item = DiffItem::Relationship {
        source: source.to_owned(),
        requirement,
        target,
    };
    Some(Difference {
        details,
        ..pair.difference(item, name, status)
    })
}
