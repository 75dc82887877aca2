//! Locates an entry by its file and its keys. Unlike a span, such a location means the same in every version of a file.

use tela_tosca::project::ProjectFiles;
use tela_yaml::Name;

/// The location of an entry, such as a definition or a reference.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KeyLocation {
    /// The path of the file.
    pub file: String,
    /// The keys that lead to the entry, such as `topology_template`, `node_templates`, `db`. A list item adds no key.
    pub keys: Vec<String>,
}

impl KeyLocation {
    /// The key of the entry itself.
    pub(super) fn name(&self) -> Option<&str> {
        self.keys.last().map(String::as_str)
    }

    /// The location beside this one that has another name.
    pub(super) fn sibling(&self, name: &str) -> Self {
        let parent_keys = self.keys.split_last().map_or(&[][..], |(_, parent_keys)| parent_keys);
        Self {
            file: self.file.clone(),
            keys: append_key(parent_keys, name),
        }
    }

    pub fn exists_in(&self, project: &ProjectFiles) -> bool {
        self.key_in(project).is_some()
    }

    /// The key of the entry as it is written in one version of the project.
    pub(super) fn key_in(&self, project: &ProjectFiles) -> Option<Name> {
        let mut node = project.file(&self.file)?.document().root.as_ref()?;
        let mut name = None;
        for key in &self.keys {
            let entry = node
                .entry(key)
                .or_else(|| node.items().iter().find_map(|item| item.entry(key)))?;
            name = entry.key.name();
            node = &entry.value;
        }
        name
    }
}

/// The keys of the entry `name` below `parent_keys`.
pub fn append_key(parent_keys: &[String], name: &str) -> Vec<String> {
    parent_keys.iter().cloned().chain([name.to_owned()]).collect()
}
