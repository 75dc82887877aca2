//! The entries under `properties` or `attributes` in a template.

use std::collections::HashMap;
use std::ops::Deref;

use tela_yaml::{Name, Node};

/// Up to this many entries, comparing each name is quicker than hashing one.
const MAX_UNINDEXED: usize = 16;

/// The name and the value of each entry, in the order of the file. It dereferences to a slice of those pairs.
#[derive(Clone, Debug, Default)]
pub struct AssignedValues {
    entries: Box<[(Name, Node)]>,
    /// The position of the first entry with each name, if there are many.
    #[expect(
        clippy::box_collection,
        reason = "most templates have no index, and are smaller this way"
    )]
    positions: Option<Box<HashMap<Name, usize>>>,
}

impl AssignedValues {
    /// The value that is assigned to a name.
    pub fn value_of(&self, name: &str) -> Option<&Node> {
        let position = match &self.positions {
            Some(positions) => *positions.get(name)?,
            None => self
                .entries
                .iter()
                .position(|(assigned, _)| assigned.as_str() == name)?,
        };
        Some(&self.entries[position].1)
    }
}

impl From<Vec<(Name, Node)>> for AssignedValues {
    fn from(entries: Vec<(Name, Node)>) -> Self {
        let last_to_first = entries
            .iter()
            .enumerate()
            .rev()
            .map(|(position, (name, _))| (name.clone(), position));
        Self {
            positions: (entries.len() > MAX_UNINDEXED).then(|| Box::new(last_to_first.collect())),
            entries: entries.into(),
        }
    }
}

impl Deref for AssignedValues {
    type Target = [(Name, Node)];

    fn deref(&self) -> &Self::Target {
        &self.entries
    }
}

impl<'a> IntoIterator for &'a AssignedValues {
    type Item = &'a (Name, Node);
    type IntoIter = std::slice::Iter<'a, (Name, Node)>;

    fn into_iter(self) -> Self::IntoIter {
        self.entries.iter()
    }
}
