//! How likely it is that a definition which is gone and one which has come are the same.
//!
//! The evidence is their types, their values, their places among their neighbours, and whether what referred to the one
//! now refers to the other. In doubt they are two things, since a merge then asks instead of guessing.

use tela_text::collections::{IndexMap, IndexSet};
use tela_yaml::{Name, Node};

use super::{best_pairs, overlap};

const SAME_TYPE: i32 = 35;
const OTHER_TYPE: i32 = -20;
/// For all values being the same. Fewer count in proportion.
const SAME_VALUES: i32 = 55;
/// In place of that, for a definition that had no values to compare.
const HAD_NO_VALUES: i32 = 15;
const SAME_PLACE: i32 = 20;
const REFERENCES_FOLLOWED: i32 = 50;
const REFERENCES_LOST: i32 = -40;
const ENOUGH: i32 = 70;

/// A definition that only one version has.
pub(super) struct Candidate<'a> {
    pub name: &'a Name,
    pub body: &'a Node,
    /// The nearest definitions before and after it that both versions have.
    pub previous: Option<&'a Name>,
    pub next: Option<&'a Name>,
}

/// Where one version of a file uses the names that the other version lacks.
pub(super) struct Usage {
    /// For each such name, the keys that lead to each scalar with its text.
    places: IndexMap<String, IndexSet<String>>,
}

impl Usage {
    pub fn new(root: &Node, names: &[Name]) -> Self {
        let mut usage = Self {
            places: names
                .iter()
                .map(|name| (name.to_string(), IndexSet::default()))
                .collect(),
        };
        let mut scalars = Vec::new();
        usage.collect_scalars(root, "", &mut scalars);
        for (place, text) in scalars {
            if let Some(places) = usage.places.get_mut(text) {
                places.insert(place);
            }
        }
        usage
    }

    /// Adds the uses in another file, which is told from others by a number. Only a type can be named from there.
    pub fn add_uses_of_types(&mut self, file: usize, root: &Node) {
        let mut scalars = Vec::new();
        self.collect_scalars(root, &file.to_string(), &mut scalars);
        for (place, text) in scalars {
            let names_type = ["/type", "/node_type", "/derived_from"]
                .iter()
                .any(|keyname| place.ends_with(keyname));
            let without_namespace = text.rsplit(':').next().unwrap_or(text);
            if let Some(places) = self.places.get_mut(without_namespace).filter(|_| names_type) {
                places.insert(place);
            }
        }
    }

    /// Any of the names may have been changed, so they all compare as equal.
    fn masked<'t>(&self, text: &'t str) -> &'t str {
        if self.places.contains_key(text) { "\0" } else { text }
    }

    fn collect_scalars<'n>(&self, node: &'n Node, place: &str, found: &mut Vec<(String, &'n str)>) {
        found.extend(node.text().map(|text| (place.to_owned(), text)));
        for item in node.items() {
            self.collect_scalars(item, place, found);
        }
        for entry in node.entries() {
            match entry.key.text().unwrap_or_default() {
                // This makes the long notation of a requirement equal to the short one.
                "node" => self.collect_scalars(&entry.value, place, found),
                key => self.collect_scalars(&entry.value, &format!("{place}/{}", self.masked(key)), found),
            }
        }
    }

    fn evidence<'a>(&'a self, candidate: &Candidate<'a>) -> Evidence<'a> {
        let mut scalars = Vec::new();
        self.collect_scalars(candidate.body, "", &mut scalars);
        let mut evidence = Evidence {
            uses: self.places.get(candidate.name.as_str()),
            ..Evidence::default()
        };
        for (place, text) in scalars {
            match place.as_str() {
                "/type" | "/derived_from" => evidence.type_name = Some(self.masked(text)),
                _ => _ = evidence.values.insert((place, self.masked(text))),
            }
        }
        evidence
    }
}

#[derive(Default)]
struct Evidence<'a> {
    type_name: Option<&'a str>,
    values: IndexSet<(String, &'a str)>,
    uses: Option<&'a IndexSet<String>>,
}

/// The positions of the candidates that are one definition under two names.
pub(super) fn pair(gone: &[Candidate], come: &[Candidate], [old_usage, new_usage]: &[Usage; 2]) -> Vec<(usize, usize)> {
    let old_evidence = Vec::from_iter(gone.iter().map(|candidate| old_usage.evidence(candidate)));
    let new_evidence = Vec::from_iter(come.iter().map(|candidate| new_usage.evidence(candidate)));
    best_pairs(gone.len(), come.len(), |old, new| {
        let is_in_place = gone[old].previous == come[new].previous || gone[old].next == come[new].next;
        let score = score(&old_evidence[old], &new_evidence[new]) + if is_in_place { SAME_PLACE } else { 0 };
        (score >= ENOUGH).then_some(score)
    })
}

fn score(old: &Evidence, new: &Evidence) -> i32 {
    let for_type = if old.type_name == new.type_name {
        SAME_TYPE
    } else {
        OTHER_TYPE
    };
    let for_values = match old.values.is_empty() {
        true => HAD_NO_VALUES + i32::from(new.values.is_empty()),
        false => SAME_VALUES * overlap(&old.values, &new.values) / 100,
    };
    let for_references = match old.uses.filter(|uses| !uses.is_empty()) {
        None => 0,
        Some(old_uses) if new.uses.is_some_and(|new_uses| !old_uses.is_disjoint(new_uses)) => REFERENCES_FOLLOWED,
        Some(_) => REFERENCES_LOST,
    };
    for_type + for_values + for_references
}
