//! Scores how likely it is that a removed definition and an added one are the same definition under two names.
//!
//! The evidence is their types, their values, their positions among their neighbours, and whether what referred to the
//! first now refers to the second. In doubt they count as two definitions, since a merge then asks instead of guessing.

use tela_text::collections::{IndexMap, IndexSet};
use tela_yaml::{Name, Node};

use super::pairing::{best_pairs, overlap_percent};

// The points for each piece of evidence.
const SAME_TYPE: i32 = 35;
const DIFFERENT_TYPE: i32 = -20;
/// The points if all values are the same. Fewer equal values count in proportion.
const SAME_VALUES: i32 = 55;
/// The points in place of [`SAME_VALUES`] if the removed definition had no values to compare.
const HAD_NO_VALUES: i32 = 15;
const SAME_POSITION: i32 = 20;
const REFERENCES_FOLLOWED: i32 = 50;
const REFERENCES_LOST: i32 = -40;
/// The least score at which two definitions count as one.
const MIN_SCORE: i32 = 70;

/// What any name that only one version has is replaced by, so that all such names compare as equal.
const MASK: &str = "\0";

/// A definition whose name only one version has.
pub(super) struct Candidate<'a> {
    pub name: &'a Name,
    pub body: &'a Node,
    /// The nearest definition before it that both versions have.
    pub previous: Option<&'a Name>,
    /// The nearest definition after it that both versions have.
    pub next: Option<&'a Name>,
}

/// Where one version uses the names that the other version lacks.
pub(super) struct NameUses {
    /// For each such name, the key paths of the scalars that have it as their text.
    key_paths: IndexMap<String, IndexSet<String>>,
}

/// The keys that lead to a scalar, joined as in `/requirements/host`, and the text of the scalar.
type ScalarAtPath<'n> = (String, &'n str);

impl NameUses {
    /// Finds the uses of some names in a file.
    pub fn new(root: &Node, names: &[Name]) -> Self {
        let key_paths = names.iter().map(|name| (name.to_string(), IndexSet::default()));
        let mut uses = Self {
            key_paths: key_paths.collect(),
        };
        for (key_path, text) in uses.scalars_in(root, "") {
            if let Some(key_paths) = uses.key_paths.get_mut(text) {
                key_paths.insert(key_path);
            }
        }
        uses
    }

    /// Adds the uses in another file, from which only a type can be named. `file_number` tells the files apart.
    pub fn add_type_uses(&mut self, file_number: usize, root: &Node) {
        for (key_path, text) in self.scalars_in(root, &file_number.to_string()) {
            let names_type = ["/type", "/node_type", "/derived_from"]
                .iter()
                .any(|keyname| key_path.ends_with(keyname));
            let without_namespace = text.rsplit(':').next().unwrap_or(text);
            if names_type && let Some(key_paths) = self.key_paths.get_mut(without_namespace) {
                key_paths.insert(key_path);
            }
        }
    }

    /// Any of the names may have been renamed, so none of them may count as a difference.
    fn masked<'t>(&self, text: &'t str) -> &'t str {
        if self.key_paths.contains_key(text) { MASK } else { text }
    }

    /// All the scalars in some YAML, except keys. Each key path starts with `prefix`.
    fn scalars_in<'n>(&self, node: &'n Node, prefix: &str) -> Vec<ScalarAtPath<'n>> {
        let mut scalars = Vec::new();
        self.collect_scalars(node, prefix, &mut scalars);
        scalars
    }

    fn collect_scalars<'n>(&self, node: &'n Node, key_path: &str, scalars: &mut Vec<ScalarAtPath<'n>>) {
        if let Some(text) = node.text() {
            scalars.push((key_path.to_owned(), text));
        }
        for item in node.items() {
            self.collect_scalars(item, key_path, scalars);
        }
        for entry in node.entries() {
            match entry.key.text().unwrap_or_default() {
                // Skipping this key makes `host: {node: vm}` equal to its short notation, `host: vm`.
                "node" => self.collect_scalars(&entry.value, key_path, scalars),
                key => self.collect_scalars(&entry.value, &format!("{key_path}/{}", self.masked(key)), scalars),
            }
        }
    }

    fn evidence_for<'a>(&'a self, candidate: &Candidate<'a>) -> Evidence<'a> {
        let mut evidence = Evidence {
            type_name: None,
            values: IndexSet::default(),
            uses: self.key_paths.get(candidate.name.as_str()),
        };
        for (key_path, text) in self.scalars_in(candidate.body, "") {
            if key_path == "/type" || key_path == "/derived_from" {
                evidence.type_name = Some(self.masked(text));
            } else {
                evidence.values.insert((key_path, self.masked(text)));
            }
        }
        evidence
    }
}

/// What is known about a candidate, in a form that can be compared between versions.
struct Evidence<'a> {
    /// Its `type`, or if it is a type itself, its `derived_from`.
    type_name: Option<&'a str>,
    /// Its other scalars.
    values: IndexSet<ScalarAtPath<'a>>,
    /// The key paths at which its name is used.
    uses: Option<&'a IndexSet<String>>,
}

/// The indices, in `removed` and in `added`, of each two candidates that are one definition under two names.
pub(super) fn pair_candidates(
    removed: &[Candidate],
    added: &[Candidate],
    [old_uses, new_uses]: &[NameUses; 2],
) -> Vec<(usize, usize)> {
    let old_evidence: Vec<Evidence> = removed
        .iter()
        .map(|candidate| old_uses.evidence_for(candidate))
        .collect();
    let new_evidence: Vec<Evidence> = added.iter().map(|candidate| new_uses.evidence_for(candidate)).collect();
    best_pairs(removed.len(), added.len(), |old, new| {
        let score = position_score(&removed[old], &added[new]) + content_score(&old_evidence[old], &new_evidence[new]);
        (score >= MIN_SCORE).then_some(score)
    })
}

fn position_score(old: &Candidate, new: &Candidate) -> i32 {
    if old.previous == new.previous || old.next == new.next {
        SAME_POSITION
    } else {
        0
    }
}

fn content_score(old: &Evidence, new: &Evidence) -> i32 {
    let for_type = if old.type_name == new.type_name {
        SAME_TYPE
    } else {
        DIFFERENT_TYPE
    };

    let for_values = if old.values.is_empty() {
        // One more point breaks a tie in favour of a definition that has no values either.
        HAD_NO_VALUES + i32::from(new.values.is_empty())
    } else {
        SAME_VALUES * overlap_percent(&old.values, &new.values) / 100
    };

    let for_references = match old.uses.filter(|uses| !uses.is_empty()) {
        None => 0,
        Some(old_uses) if new.uses.is_some_and(|new_uses| !old_uses.is_disjoint(new_uses)) => REFERENCES_FOLLOWED,
        Some(_) => REFERENCES_LOST,
    };
    for_type + for_values + for_references
}
