//! Finds the definitions that were renamed or removed between two versions of a file. It reads no imports.

use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::grammar::{KeynameContent, Section, sections};
use tela_yaml::{Name, Node};

use super::similarity::{Candidate, NameUses, pair_candidates};

/// A definition that has another name in the newer version. It may have changed in other ways too.
#[derive(Clone, Debug)]
pub(crate) struct InferredRename {
    /// The keys that lead to its map or list in the older version, such as `topology_template`, `node_templates`.
    pub parent: Vec<String>,
    pub old: Name,
    pub new: Name,
}

/// What has become of the definitions whose names the newer version lacks.
#[derive(Debug, Default)]
pub(crate) struct RenamesAndRemovals {
    /// A renamed type comes before its renamed members.
    pub renamed: Vec<InferredRename>,
    pub removed: Vec<Name>,
}

impl RenamesAndRemovals {
    /// Compares the [roots](tela_tosca::ast::Document::root) of two versions of a file.
    ///
    /// `other_files` has the old and the new root of further files of the project. How their references to types have
    /// changed counts as evidence.
    pub fn between(old: &Node, new: &Node, other_files: &[[&Node; 2]]) -> Self {
        // The first pass pairs nothing. It finds the names that the second pass must disregard when it compares values.
        let first_pass = Comparison::run(old, new, None);
        if first_pass.added.is_empty() || first_pass.result.removed.is_empty() {
            return first_pass.result;
        }

        let mut old_uses = NameUses::new(old, &first_pass.result.removed);
        let mut new_uses = NameUses::new(new, &first_pass.added);
        for (file_number, [old_root, new_root]) in other_files.iter().enumerate() {
            old_uses.add_type_uses(file_number, old_root);
            new_uses.add_type_uses(file_number, new_root);
        }
        Comparison::run(old, new, Some([old_uses, new_uses])).result
    }
}

/// A walk through both versions at once, which the grammar leads from one section of named definitions to the next.
#[derive(Default)]
struct Comparison {
    /// The uses in the older and in the newer version. Without them, no definitions are paired.
    uses: Option<[NameUses; 2]>,
    /// The keys that lead to the current place in the older version.
    keys: Vec<String>,
    result: RenamesAndRemovals,
    /// The names that only the newer version has, without those that are the new name of something.
    added: Vec<Name>,
}

/// The bodies of some definitions, by their names.
type Definitions<'a> = IndexMap<Name, &'a Node>;

impl Comparison {
    fn run(old_root: &Node, new_root: &Node, uses: Option<[NameUses; 2]>) -> Self {
        let mut comparison = Self {
            uses,
            ..Self::default()
        };
        comparison.visit(KeynameContent::at([]), old_root, new_root);
        comparison
    }

    fn visit(&mut self, content: KeynameContent, old: &Node, new: &Node) {
        match content {
            KeynameContent::Fields(section) => self.visit_keynames(section, old, new),
            KeynameContent::Named(section) => {
                self.visit_definitions(section, &entries_by_name(old), &entries_by_name(new))
            }
            KeynameContent::Items(_) | KeynameContent::Data => {}
        }
    }

    fn visit_below(&mut self, key: &str, content: KeynameContent, old: &Node, new: &Node) {
        self.keys.push(key.to_owned());
        self.visit(content, old, new);
        self.keys.pop();
    }

    fn visit_keynames(&mut self, section: &'static Section, old: &Node, new: &Node) {
        let find_keyname = |key: &str| section.all_keynames().find(|keyname| keyname.name == key);
        for (key, old_value) in entries_by_name(old) {
            let Some(keyname) = find_keyname(&key) else { continue };
            let content = section.content_of(&key);
            // The newer file may be of another TOSCA version, in which the keyname is spelt differently.
            if let Some(new_value) = new.get(&key).or_else(|| new.get(keyname.counterpart?)) {
                self.visit_below(&key, content, old_value, new_value);
            } else if let KeynameContent::Named(_) = content {
                self.result.removed.extend(entries_by_name(old_value).into_keys());
            }
        }

        // Up to 1.2, the operations of an interface are written beside its keynames, and not under `operations`.
        if section.is_interface()
            && let KeynameContent::Named(operation_section) = section.content_of("operations")
        {
            let [old_operations, new_operations] = [old, new].map(|interface| {
                let mut entries = entries_by_name(interface);
                entries.retain(|name, _| find_keyname(name).is_none());
                entries
            });
            self.visit_definitions(operation_section, &old_operations, &new_operations);
        }
    }

    fn visit_definitions(&mut self, section: &'static Section, old: &Definitions, new: &Definitions) {
        // An assignment defines no name. It only repeats one that a type has defined.
        let assignments = [
            &sections::CAPABILITY_ASSIGNMENT,
            &sections::REQUIREMENT_ASSIGNMENT,
            &sections::INTERFACE_ASSIGNMENT,
            &sections::OPERATION_ASSIGNMENT,
        ];
        if assignments.contains(&section) {
            return;
        }

        let removed = candidates(old, new);
        let added = candidates(new, old);
        let pairs = match &self.uses {
            Some(uses) => pair_candidates(&removed, &added, uses),
            None => Vec::new(),
        };
        let new_names: IndexMap<&Name, &Name> = pairs
            .into_iter()
            .map(|(old_index, new_index)| (removed[old_index].name, added[new_index].name))
            .collect();

        let paired: IndexSet<&Name> = new_names.values().copied().collect();
        let unpaired = added
            .iter()
            .map(|candidate| candidate.name)
            .filter(|name| !paired.contains(name));
        self.added.extend(unpaired.cloned());

        for (name, old_body) in old {
            let new_name = new_names.get(name).copied();
            if let Some(new_name) = new_name {
                self.result.renamed.push(InferredRename {
                    parent: self.keys.clone(),
                    old: name.clone(),
                    new: new_name.clone(),
                });
            }
            match new.get(new_name.unwrap_or(name)) {
                Some(new_body) => self.visit_below(name, KeynameContent::Fields(section), old_body, new_body),
                None => self.result.removed.push(name.clone()),
            }
        }
    }
}

/// The entries of a map, or of the maps in a list.
fn entries_by_name(collection: &Node) -> Definitions<'_> {
    let in_items = collection.items().iter().flat_map(Node::entries);
    let entries = in_items.chain(collection.entries());
    entries
        .filter_map(|entry| Some((entry.key.name()?, &entry.value)))
        .collect()
}

/// The definitions of one version whose names the other version lacks.
fn candidates<'a>(version: &'a Definitions, other_version: &Definitions) -> Vec<Candidate<'a>> {
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut previous = None;
    for (name, &body) in version {
        if !other_version.contains_key(name) {
            candidates.push(Candidate {
                name,
                body,
                previous,
                next: None,
            });
            continue;
        }
        let since_previous = candidates
            .iter_mut()
            .rev()
            .take_while(|candidate| candidate.previous == previous);
        for candidate in since_previous {
            candidate.next = Some(name);
        }
        previous = Some(name);
    }
    candidates
}
