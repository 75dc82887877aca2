//! The words of a file that may name other files, besides its imports.

use tela_yaml::{Name, Node};

use super::Document;
use crate::dialect::Habit;
use crate::grammar::{Holds, Section, sections};

#[derive(Clone, Debug)]
pub struct FileName {
    pub name: Name,
    /// The repository that the path starts from.
    pub repository: Option<Name>,
    /// Whether it is a part of an implementation, and so may be the name of an artifact instead.
    pub may_name_artifact: bool,
}

/// What a file says of artifacts and other files.
#[derive(Debug, Default)]
pub struct FileNames {
    pub files: Vec<FileName>,
    /// The names of the artifacts that it defines.
    pub artifacts: Vec<Name>,
}

impl Document {
    /// The files of artifacts and implementations wherever they stand, the icons of types, and what dialects include.
    /// It goes by the grammar alone, so it also finds those of definitions that no service uses.
    pub fn file_names(&self) -> FileNames {
        let mut names = FileNames::default();
        let Some(root) = &self.root else { return names };
        names.read_fields(&sections::FILE, root);
        for definition in &self.types {
            for keyname in ["metadata", "tags"] {
                names.add(definition.body.get(keyname).and_then(|map| map.get("icon")), None);
            }
        }
        for entry in root.get("metadata").map_or(&[][..], Node::entries) {
            if entry.key.text().is_some_and(|key| self.dialect.names_script_file(key)) {
                names.add(Some(&entry.value), None);
            }
        }
        if self.dialect.has(Habit::MergeDirectives) {
            names.read_includes(root);
        }
        names
    }
}

impl FileNames {
    fn add(&mut self, word: Option<&Node>, repository: Option<&Node>) {
        if let Some(name) = word.and_then(Node::name) {
            self.files.push(FileName {
                name,
                repository: repository.and_then(Node::name),
                may_name_artifact: false,
            });
        }
    }

    fn add_implementation_part(&mut self, part: &Node) {
        match (part.name(), part.entries()) {
            (Some(name), _) => self.files.push(FileName {
                name,
                repository: None,
                may_name_artifact: true,
            }),
            // One dialect gives each dependency a name.
            (None, [only]) if only.key.text() != Some("file") => self.read_fields(&sections::ARTIFACT, &only.value),
            (None, _) => self.read_fields(&sections::ARTIFACT, part),
        }
    }

    fn read_fields(&mut self, section: &Section, node: &Node) {
        let is_operation = [&sections::OPERATION_DEFINITION, &sections::OPERATION_ASSIGNMENT].contains(&section);
        let is_implementation = *section == sections::OPERATION_IMPLEMENTATION;
        if (is_operation || is_implementation) && node.text().is_some() {
            return self.add_implementation_part(node);
        }
        if is_implementation || *section == sections::ARTIFACT {
            self.add(Some(node.get("file").unwrap_or(node)), node.get("repository"));
        }
        for entry in node.entries() {
            let key = entry.key.text().unwrap_or_default();
            let is_keyname = section.all().any(|keyname| keyname.name == key) || key == "metadata";
            match (key, section.holds(key)) {
                ("primary", _) => self.add_implementation_part(&entry.value),
                ("dependencies", _) => {
                    for part in entry.value.items() {
                        self.add_implementation_part(part);
                    }
                }
                ("input_artifacts", _) => self.read_named(&sections::ARTIFACT, &entry.value),
                // Up to 1.2, operations stand beside the keynames.
                _ if section.is_interface() && !is_keyname => {
                    self.read_fields(&sections::OPERATION_ASSIGNMENT, &entry.value);
                }
                (_, Holds::Fields(inner)) => self.read_fields(inner, &entry.value),
                (_, Holds::Named(inner)) => self.read_named(inner, &entry.value),
                (_, Holds::Items(inner)) => {
                    for item in entry.value.items() {
                        self.read_fields(inner, item);
                    }
                }
                (_, Holds::Data) => {}
            }
        }
    }

    fn read_named(&mut self, section: &Section, things: &Node) {
        let is_artifact = *section == sections::ARTIFACT;
        for entry in things.entries() {
            self.artifacts.extend(entry.key.name().filter(|_| is_artifact));
            self.read_fields(section, &entry.value);
        }
        for item in things.items() {
            let Some(first) = item.entries().first() else { continue };
            self.artifacts.extend(first.key.name().filter(|_| is_artifact));
            // Some dialects have the keynames beside the name, and the file after it.
            let beside = item.without_first_entry();
            if is_artifact && first.value.text().is_some() {
                self.add(Some(&first.value), beside.get("repository"));
            } else {
                self.read_fields(section, &first.value);
            }
            self.read_fields(section, &beside);
        }
    }

    fn read_includes(&mut self, node: &Node) {
        for entry in node.entries() {
            if entry
                .key
                .text()
                .is_some_and(|key| key.starts_with("+include") || key.starts_with("+?include"))
            {
                self.add(
                    Some(entry.value.get("file").unwrap_or(&entry.value)),
                    entry.value.get("repository"),
                );
            } else {
                self.read_includes(&entry.value);
            }
        }
        for item in node.items() {
            self.read_includes(item);
        }
    }
}
