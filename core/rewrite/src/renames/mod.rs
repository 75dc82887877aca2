//! Tells which definitions of a file, and which files of a project, have only changed their names between two versions.
//!
//! No record of a rename is kept, so it is inferred: something is gone, and something [like it](likeness) has come.

mod files;
mod likeness;

pub(crate) use files::renamed_files;
use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::grammar::{Holds, Section, sections};
use tela_yaml::{Name, Node};

use self::likeness::{Candidate, Usage};

/// A definition that has another name in the newer version. It may have changed in other ways too.
#[derive(Clone, Debug)]
pub struct Rename {
    /// The keys that lead to its map or list in the older version, such as `topology_template`, `node_templates`.
    pub parent: Vec<String>,
    pub old: Name,
    pub new: Name,
}

/// What has become of the definitions whose names the newer version lacks.
#[derive(Debug, Default)]
pub(crate) struct LostNames {
    /// A definition comes before its members.
    pub renamed: Vec<Rename>,
    pub removed: Vec<Name>,
}

impl LostNames {
    /// Compares the [roots](tela_tosca::ast::Document::root) of two versions of a file. It reads no imports.
    ///
    /// `others` has the old and the new root of any further files of the project. Their references to types are evidence.
    pub fn between(old: &Node, new: &Node, others: &[[&Node; 2]]) -> Self {
        // The first pass pairs nothing. It finds the names that the second must disregard when it compares values.
        let mut first_pass = Search::default();
        first_pass.visit(Holds::at([]), old, new);
        if first_pass.added.is_empty() || first_pass.found.removed.is_empty() {
            return first_pass.found;
        }
        let mut usage = [
            Usage::new(old, &first_pass.found.removed),
            Usage::new(new, &first_pass.added),
        ];
        for (file, [old_root, new_root]) in others.iter().enumerate() {
            usage[0].add_uses_of_types(file, old_root);
            usage[1].add_uses_of_types(file, new_root);
        }
        let mut second_pass = Search {
            usage: Some(usage),
            ..Search::default()
        };
        second_pass.visit(Holds::at([]), old, new);
        second_pass.found
    }
}

/// A walk through both versions at once, led by the grammar.
#[derive(Default)]
struct Search {
    /// Of the older version and of the newer.
    usage: Option<[Usage; 2]>,
    keys: Vec<String>,
    found: LostNames,
    added: Vec<Name>,
}

type Definitions<'a> = IndexMap<Name, &'a Node>;

impl Search {
    fn visit(&mut self, holds: Holds, old: &Node, new: &Node) {
        match holds {
            Holds::Fields(section) => self.visit_fields(section, old, new),
            Holds::Named(section) => self.visit_definitions(section, &definitions(old), &definitions(new)),
            Holds::Items(_) | Holds::Data => {}
        }
    }

    fn visit_below(&mut self, key: &str, holds: Holds, old: &Node, new: &Node) {
        self.keys.push(key.to_owned());
        self.visit(holds, old, new);
        self.keys.pop();
    }

    fn visit_fields(&mut self, section: &'static Section, old: &Node, new: &Node) {
        let keyname = |key: &str| section.all().find(|keyname| keyname.name == key);
        for (key, old_value) in definitions(old) {
            let Some(keyname) = keyname(&key) else { continue };
            let holds = section.holds(&key);
            match (new.get(&key).or_else(|| new.get(keyname.counterpart?)), holds) {
                (Some(new_value), _) => self.visit_below(&key, holds, old_value, new_value),
                (None, Holds::Named(_)) => self.found.removed.extend(definitions(old_value).into_keys()),
                (None, _) => {}
            }
        }
        // Up to 1.2, the operations of an interface stand beside its keynames.
        if let (true, Holds::Named(operation)) = (section.is_interface(), section.holds("operations")) {
            let [mut old, mut new] = [old, new].map(definitions);
            old.retain(|name, _| keyname(name).is_none());
            new.retain(|name, _| keyname(name).is_none());
            self.visit_definitions(operation, &old, &new);
        }
    }

    fn visit_definitions(&mut self, section: &'static Section, old: &Definitions, new: &Definitions) {
        // An assignment only repeats the name that a type has defined.
        let assignments = [
            &sections::CAPABILITY_ASSIGNMENT,
            &sections::REQUIREMENT_ASSIGNMENT,
            &sections::INTERFACE_ASSIGNMENT,
            &sections::OPERATION_ASSIGNMENT,
        ];
        if assignments.contains(&section) {
            return;
        }
        let (gone, come) = (candidates(old, new), candidates(new, old));
        let pairs = self
            .usage
            .as_ref()
            .map(|usage| likeness::pair(&gone, &come, usage))
            .unwrap_or_default();
        let successors: IndexMap<&Name, &Name> = pairs
            .into_iter()
            .map(|(old, new)| (gone[old].name, come[new].name))
            .collect();
        let paired: IndexSet<&Name> = successors.values().copied().collect();
        self.added.extend(
            come.iter()
                .map(|candidate| candidate.name)
                .filter(|name| !paired.contains(name))
                .cloned(),
        );

        for (name, old_value) in old {
            let successor = successors.get(name).copied();
            if let Some(successor) = successor {
                let rename = Rename {
                    parent: self.keys.clone(),
                    old: name.clone(),
                    new: successor.clone(),
                };
                self.found.renamed.push(rename);
            }
            match new.get(successor.unwrap_or(name)) {
                Some(new_value) => self.visit_below(name, Holds::Fields(section), old_value, new_value),
                None => self.found.removed.push(name.clone()),
            }
        }
    }
}

/// The entries of a map, or of a list of maps.
fn definitions(collection: &Node) -> Definitions<'_> {
    let entries = collection
        .items()
        .iter()
        .flat_map(Node::entries)
        .chain(collection.entries());
    entries
        .filter_map(|entry| Some((entry.key.name()?, &entry.value)))
        .collect()
}

/// The definitions of one version that the other has no namesake of.
fn candidates<'a>(version: &'a Definitions, other: &Definitions) -> Vec<Candidate<'a>> {
    let (mut found, mut previous) = (Vec::<Candidate>::new(), None);
    for (name, &body) in version {
        if other.contains_key(name) {
            for candidate in found
                .iter_mut()
                .rev()
                .take_while(|candidate| candidate.previous == previous)
            {
                candidate.next = Some(name);
            }
            previous = Some(name);
        } else {
            found.push(Candidate {
                name,
                body,
                previous,
                next: None,
            });
        }
    }
    found
}

/// Pairs the positions of two lists, the highest score first and each position once. `score` gives None for two that
/// must not be paired.
fn best_pairs(old_count: usize, new_count: usize, score: impl Fn(usize, usize) -> Option<i32>) -> Vec<(usize, usize)> {
    /// In longer lists, each is compared only with those at about the same position.
    const MOST_COMPARISONS: usize = 250_000;
    let reach = (MOST_COMPARISONS / old_count.max(1)).max(2);
    let mut scored = Vec::new();
    for old in 0..old_count {
        for new in old.saturating_sub(reach)..new_count.min(old + reach) {
            scored.extend(score(old, new).map(|score| (-score, old.abs_diff(new), old, new)));
        }
    }
    scored.sort_unstable();
    let (mut is_old_paired, mut is_new_paired) = (vec![false; old_count], vec![false; new_count]);
    let mut pairs = Vec::new();
    for (_, _, old, new) in scored {
        if !is_old_paired[old] && !is_new_paired[new] {
            (is_old_paired[old], is_new_paired[new]) = (true, true);
            pairs.push((old, new));
        }
    }
    pairs
}

/// How much two sets have in common, from 0 to 100: Dice's coefficient.
fn overlap<T: std::hash::Hash + Eq>(one: &IndexSet<T>, other: &IndexSet<T>) -> i32 {
    (200 * one.intersection(other).count() / (one.len() + other.len()).max(1)) as i32
}
