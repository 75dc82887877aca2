//! What an update has to do to the nodes that are running.
//!
//! This is narrower than a [comparison](tela_rewrite::diff). Values count as inputs and functions leave them, the parts of
//! abstract nodes count one by one, and a node with a new name is a new node.

mod facets;
mod outline;

use tela_tosca::resolved::Status;
use tela_tosca::topology::SemanticModel;

use self::facets::Facets;
use self::outline::{Item, outline};

/// A node or a relationship that a deployment would find changed.
pub(super) struct Edited {
    /// A part of an abstract node is named as in the flattened service, and a relationship
    /// `source › requirement → target`.
    pub name: String,
    /// The node that it is or belongs to.
    pub node: String,
    pub status: Status,
    /// The labels of the values that differ.
    pub labels: Vec<String>,
}

/// In the order of the newer version, and last what it has lost.
pub(super) fn between(old: SemanticModel, new: SemanticModel) -> Vec<Edited> {
    let (old, new) = (outline(old), outline(new));
    let edited = |item: &Item, status, labels| Edited {
        name: item.name.clone(),
        node: item.node.clone(),
        status,
        labels,
    };
    let mut edits = Vec::new();
    for (key, item) in &new {
        match old
            .get(key)
            .map(|before| differing_labels(&before.facets, &item.facets))
        {
            None => edits.push(edited(item, Status::Added, Vec::new())),
            Some(labels) if labels.is_empty() => {}
            Some(labels) => edits.push(edited(item, Status::Changed, labels)),
        }
    }
    let lost = old.iter().filter(|(key, _)| !new.contains_key(*key));
    edits.extend(lost.map(|(_, item)| edited(item, Status::Removed, Vec::new())));
    edits
}

fn differing_labels(old: &Facets, new: &Facets) -> Vec<String> {
    let differs = |label: &&String| {
        let (old, new) = (old.get(*label), new.get(*label));
        old.map(|facet| &facet.meaning) != new.map(|facet| &facet.meaning)
            && old.iter().chain(&new).any(|facet| facet.matters)
    };
    new.keys()
        .chain(old.keys().filter(|label| !new.contains_key(*label)))
        .filter(differs)
        .cloned()
        .collect()
}
