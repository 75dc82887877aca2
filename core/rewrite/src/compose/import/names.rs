//! Names the nodes. Compose has a namespace for each section and TOSCA has one for all, so a volume `db` beside a service
//! `db` becomes `db_volume`. A service always keeps its name.

use tela_text::collections::{HashMap, HashSet, IndexMap};
use tela_text::free_name;
use tela_tosca::compose::{Kind, is_valid_key};
use tela_yaml::Node;

use super::{ImportResult, refuse};

pub(super) struct NodeNames<'a> {
    declared: HashMap<(Kind, &'a str), String>,
    undeclared: IndexMap<(Kind, &'a str), String>,
    /// The names that have been given.
    taken: HashSet<String>,
    /// Whether other files may declare what this one uses.
    has_includes: bool,
}

impl<'a> NodeNames<'a> {
    /// Names all that a file declares, and refuses the file if a declaration is malformed.
    pub fn of(root: &'a Node) -> ImportResult<Self> {
        let mut names = Self {
            declared: HashMap::default(),
            undeclared: IndexMap::default(),
            taken: HashSet::default(),
            has_includes: root.get("include").is_some(),
        };
        let mut clashing = Vec::new();
        for kind in Kind::ALL {
            for key in declared_keys(root, kind)? {
                if names.taken.insert(key.to_owned()) {
                    names.declared.insert((kind, key), key.to_owned());
                } else {
                    clashing.push((kind, key));
                }
            }
        }
        for (kind, key) in clashing {
            let name = names.take_free_name(kind, key);
            names.declared.insert((kind, key), name);
        }
        Ok(names)
    }

    /// The name of the node for a key, which is the key itself if nothing declares it.
    pub fn declared(&self, kind: Kind, key: &'a str) -> &str {
        self.declared.get(&(kind, key)).map_or(key, String::as_str)
    }

    /// The name of the node that a reference leads to, or `None` if there can be no such node.
    pub fn of_target(&mut self, kind: Kind, key: &'a str) -> Option<String> {
        if let Some(name) = self.declared.get(&(kind, key)).or(self.undeclared.get(&(kind, key))) {
            return Some(name.clone());
        }
        if !self.has_includes && !is_default_network(kind, key) {
            return None;
        }
        let name = self.take_free_name(kind, key);
        self.undeclared.insert((kind, key), name.clone());
        Some(name)
    }

    /// The kind, the key and the name of each node that only [`Self::of_target`] has named.
    pub fn undeclared(&self) -> impl Iterator<Item = (Kind, &str, &str)> {
        self.undeclared
            .iter()
            .map(|(&(kind, key), name)| (kind, key, name.as_str()))
    }

    fn take_free_name(&mut self, kind: Kind, key: &str) -> String {
        let name = free_name([key.to_owned(), format!("{key}_{}", kind.noun())], |name| {
            self.taken.contains(name)
        });
        self.taken.insert(name.clone());
        name
    }
}

/// Whether this is the network that every application has without declaring it.
pub(super) fn is_default_network(kind: Kind, key: &str) -> bool {
    kind == Kind::Network && key == "default"
}

fn declared_keys(root: &Node, kind: Kind) -> ImportResult<Vec<&str>> {
    let Some(section) = root.get(kind.section()).filter(|section| !section.is_null()) else {
        return Ok(Vec::new());
    };
    let Some(entries) = section.as_map() else {
        return refuse(
            section.span(),
            format!("`{}` must be a map, but is {}", kind.section(), section.describe()),
        );
    };

    let mut keys = Vec::new();
    for entry in entries {
        let Some(key) = entry.key.text().filter(|key| is_valid_key(key)) else {
            let message = format!(
                "the name of a {} may have only letters, digits, `.`, `_` and `-`",
                kind.noun()
            );
            return refuse(entry.key.span(), message);
        };
        if entry.value.as_map().is_none() && !entry.value.is_null() {
            let message = format!(
                "the {} `{key}` must be a map, but is {}",
                kind.noun(),
                entry.value.describe()
            );
            return refuse(entry.value.span(), message);
        }
        keys.push(key);
    }
    Ok(keys)
}
