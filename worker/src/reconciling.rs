//! Brings a design and its folder into line: each file goes from the side that changed it to the side that did not.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tela_core::{Design, Fingerprint, Project, Source};

use crate::delivery::blobs;
use crate::{Blobs, RawFiles};

/// The content of each file, by path.
pub type Fingerprints = BTreeMap<String, Fingerprint>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Disk {
    /// The folder as it was last read or written.
    pub base: Fingerprints,
    /// The folder now.
    pub files: RawFiles,
    /// The files that were not read again, and count as unchanged.
    pub unread: BTreeSet<String>,
    pub decisions: Decisions,
}

/// What the user has answered, by path. An answer holds only for the files that the question named.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Decisions {
    /// Whose version to keep where both have changed.
    pub conflicts: BTreeMap<String, Winner>,
    /// Whether a file that only the folder still has is removed there, or taken back into the design.
    pub removals: BTreeMap<String, Winner>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Winner {
    Design,
    Disk,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Writing {
    Text(Source),
    Binary(Fingerprint),
    Removal,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Reconciled {
    /// The files that both have changed. While there are any, the rest is not to be carried out.
    pub conflicts: Vec<String>,
    /// The files that would be removed from the folder. These too must be asked about first.
    pub removals: Vec<String>,
    /// The design with what was changed on disk.
    pub design: Design,
    pub blobs: Blobs,
    /// The paths of those changes.
    pub taken: Vec<String>,
    pub writes: Vec<(String, Writing)>,
    /// The folder before the writes.
    pub base: Fingerprints,
}

fn of_texts(texts: &BTreeMap<String, Source>) -> Fingerprints {
    texts
        .iter()
        .map(|(path, source)| (path.clone(), Fingerprint::of(&source.encode())))
        .collect()
}

pub fn fingerprints(design: &Design) -> Fingerprints {
    of_texts(&design.files)
        .into_iter()
        .chain(design.binaries.clone())
        .collect()
}

impl Disk {
    pub(crate) fn reconcile(self, mut design: Design) -> Reconciled {
        let files = self.files.decode();
        design.files = design.package().texts().clone();
        let ours = fingerprints(&design);
        let mut theirs = of_texts(files.texts());
        theirs.extend(
            files
                .binaries()
                .map(|(path, bytes)| (path.clone(), Fingerprint::of(bytes))),
        );
        theirs.extend(
            self.unread
                .iter()
                .filter_map(|path| Some((path.clone(), self.base.get(path)?.clone()))),
        );

        let (mut conflicts, mut removals, mut taken, mut writes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let paths: BTreeSet<&String> = ours.keys().chain(theirs.keys()).collect();
        for path in paths.into_iter().filter(|&path| ours.get(path) != theirs.get(path)) {
            let winner = match self.base.get(path) {
                base if base == theirs.get(path) => Some(Winner::Design),
                base if base == ours.get(path) => Some(Winner::Disk),
                _ => self.decisions.conflicts.get(path).copied(),
            };
            match (winner, design.files.get(path), design.binaries.get(path)) {
                (None, ..) => conflicts.push(path.clone()),
                (Some(Winner::Disk), ..) => taken.push(path.clone()),
                (_, Some(source), _) => writes.push((path.clone(), Writing::Text(source.clone()))),
                (_, _, Some(content)) => writes.push((path.clone(), Writing::Binary(content.clone()))),
                _ => match self.decisions.removals.get(path) {
                    None => removals.push(path.clone()),
                    Some(Winner::Design) => writes.push((path.clone(), Writing::Removal)),
                    Some(Winner::Disk) => taken.push(path.clone()),
                },
            }
        }
        order(&mut writes);

        let open = design.files.get(&design.entry).cloned();
        for path in &taken {
            (_, _) = (design.files.remove(path), design.binaries.remove(path));
            match files.texts().get(path) {
                Some(source) => _ = design.files.insert(path.clone(), source.clone()),
                None => design
                    .binaries
                    .extend(theirs.get(path).map(|content| (path.clone(), content.clone()))),
            }
        }
        if design.reopen().is_none() {
            design.files.extend(open.map(|source| (design.entry.clone(), source)));
        }
        design.read_layouts();
        Reconciled {
            conflicts,
            removals,
            blobs: blobs(files, &design.binaries),
            design,
            taken,
            writes,
            base: theirs,
        }
    }
}

/// A file that was renamed is written before its old copy goes. But if the two names are one file to a system that
/// ignores letter case, that order would remove the new copy.
fn order(writes: &mut [(String, Writing)]) {
    let written = writes.iter().filter(|(_, writing)| *writing != Writing::Removal);
    let written = Vec::from_iter(written.map(|(path, _)| path.clone()));
    writes.sort_by_cached_key(|(path, writing)| match writing {
        Writing::Removal if written.iter().any(|other| Project::are_alike(path, other)) => 0,
        Writing::Text(_) | Writing::Binary(_) => 1,
        Writing::Removal => 2,
    });
}

#[cfg(test)]
mod tests {
    use tela_core::Package;

    use super::*;

    fn package(files: &[(&str, &str)]) -> Package {
        let mut package = Package::default();
        files
            .iter()
            .for_each(|(path, text)| package.insert(&format!("{path}.yaml"), text.as_bytes().to_vec()));
        package
    }

    fn answer(path: &str, winner: Winner) -> BTreeMap<String, Winner> {
        [(path.to_owned(), winner)].into()
    }

    fn reconcile(decisions: Decisions) -> Reconciled {
        let base = package(&[
            ("both", "0"),
            ("dropped", "0"),
            ("mine", "0"),
            ("same", "0"),
            ("theirs", "0"),
        ]);
        let ours = package(&[("both", "1"), ("mine", "1"), ("same", "1"), ("theirs", "0")]);
        let files = package(&[
            ("both", "2"),
            ("dropped", "0"),
            ("mine", "0"),
            ("new", "2"),
            ("same", "1"),
            ("theirs", "2"),
        ]);
        Disk {
            base: of_texts(base.texts()),
            files: files.into_files().into_iter().collect(),
            unread: BTreeSet::new(),
            decisions,
        }
        .reconcile(ours.design("", "mine.yaml"))
    }

    #[test]
    fn each_file_goes_from_the_side_that_changed_it() {
        let Reconciled {
            conflicts,
            removals,
            design,
            taken,
            writes,
            ..
        } = reconcile(Decisions::default());
        assert_eq!(
            (conflicts, removals),
            (vec!["both.yaml".into()], vec!["dropped.yaml".into()])
        );
        assert_eq!(taken, ["new.yaml", "theirs.yaml"]);
        assert_eq!(design.files["theirs.yaml"].text(), "2");
        assert_eq!(writes, [("mine.yaml".into(), Writing::Text("1".into()))]);
    }

    #[test]
    fn the_user_decides_where_both_did() {
        let decide = |path, winner| {
            reconcile(Decisions {
                conflicts: answer(path, winner),
                ..Decisions::default()
            })
        };
        assert_eq!(decide("both.yaml", Winner::Disk).design.files["both.yaml"].text(), "2");
        assert_eq!(
            decide("both.yaml", Winner::Design).writes[0],
            ("both.yaml".into(), Writing::Text("1".into()))
        );
        assert_eq!(decide("another.yaml", Winner::Design).conflicts, ["both.yaml"]);
    }

    #[test]
    fn a_file_is_removed_only_with_consent() {
        let decide = |winner| {
            reconcile(Decisions {
                removals: answer("dropped.yaml", winner),
                ..Decisions::default()
            })
        };
        assert_eq!(
            decide(Winner::Design).writes.last(),
            Some(&("dropped.yaml".into(), Writing::Removal))
        );
        let kept = decide(Winner::Disk);
        assert_eq!((kept.design.files["dropped.yaml"].text(), kept.writes.len()), ("0", 1));
    }

    #[test]
    fn a_name_that_changes_only_in_case_is_removed_before_it_is_written() {
        let mut writes = [
            ("a.yaml".to_owned(), Writing::Removal),
            ("B.yaml".to_owned(), Writing::Text("".into())),
            ("b.yaml".to_owned(), Writing::Removal),
        ];
        order(&mut writes);
        assert_eq!(writes.map(|(path, _)| path), ["b.yaml", "B.yaml", "a.yaml"]);
    }
}
