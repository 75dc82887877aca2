//! Lists what differs between two versions of a project. Start at [`Revision::diff`].
//!
//! A [`Revision`] says which files of one version are compared, and a [`Diff`] is the result. `pairing` first finds out
//! which old file has become which new file, by path or by content. `tosca` compares two TOSCA files by their
//! [resolved services](tela_tosca::resolved), so formatting, order and notation do not count. `contents` compares all
//! other files as text or by their checksums. Last, `affected_nodes` finds the nodes that use a changed file.

mod affected_nodes;
mod contents;
mod difference;
mod pairing;
mod revision;
mod tosca;

pub use tela_tosca::resolved::ChangeStatus;

use self::affected_nodes::affected_nodes;
pub use self::difference::{Detail, Diff, DiffItem, Difference};
use self::pairing::{FilePair, Pairing};
pub use self::revision::Revision;
use self::tosca::ToscaComparison;
pub(crate) use self::tosca::is_header_keyname;

impl Revision {
    /// How this version differs from an older one.
    pub fn diff(&self, older: &Self) -> Diff {
        let pairing = Pairing::new(older, self);
        let tosca = ToscaComparison::new(older, self, &pairing);

        let mut differences = Vec::new();
        for pair in &pairing.pairs {
            if let Some(in_file) = tosca.differences(pair) {
                differences.extend(file_difference(older, self, pair, Vec::new()));
                differences.extend(in_file);
            } else {
                let details = contents::compare(older, self, pair).into_iter().collect();
                differences.extend(file_difference(older, self, pair, details));
            }
        }
        Diff {
            affected_nodes: affected_nodes(self, &differences),
            differences,
        }
    }
}

/// The difference for a file as a whole, if it was added, removed or renamed, or if there are details about its
/// content.
fn file_difference(older: &Revision, newer: &Revision, pair: &FilePair, details: Vec<Detail>) -> Option<Difference> {
    let old_name = pair.old.as_ref().map(|path| older.relative_path(path));
    let new_name = pair.new.as_ref().map(|path| newer.relative_path(path));
    let (status, name, old_name) = match (old_name, new_name) {
        (None, Some(name)) => (ChangeStatus::Added, name, None),
        (Some(name), None) => (ChangeStatus::Removed, name, None),
        (Some(old_name), Some(name)) if pair.is_renamed => (ChangeStatus::Renamed, name, Some(old_name)),
        (Some(_), Some(name)) if !details.is_empty() => (ChangeStatus::Changed, name, None),
        _ => return None,
    };
    Some(Difference {
        old_name,
        details,
        ..pair.difference(DiffItem::File, name, status)
    })
}
