//! Finds the strings of a file that may be paths of other files, apart from its imports.

use tela_yaml::{Entry, Name, Node};

use super::Document;
use crate::dialect::Quirk;
use crate::grammar::{KeynameContent, Section, sections};

/// A string that may be the path of a file.
#[derive(Clone, Debug)]
pub struct FileReference {
    /// The path as it is written.
    pub name: Name,
    /// The repository that the path is relative to.
    pub repository: Option<Name>,
    /// Whether the string is part of an implementation, where it may be the name of an artifact instead.
    pub may_name_artifact: bool,
}

/// The files that one file refers to.
#[derive(Debug, Default)]
pub struct FileReferences {
    /// Each string that may be a path.
    pub files: Vec<FileReference>,
    /// The names of the artifacts that the file defines, which an implementation may use instead of a path.
    pub artifacts: Vec<Name>,
}

impl Document {
    /// Finds the files of artifacts and implementations, the icons of types, and the files that dialects include.
    ///
    /// The search follows the grammar alone, so it also covers definitions that no service uses.
    pub fn file_references(&self) -> FileReferences {
        let mut references = FileReferences::default();
        let Some(root) = &self.root else { return references };
        references.visit_section(&sections::FILE, root);

        for definition in &self.types {
            for keyname in ["metadata", "tags"] {
                if let Some(icon) = definition.body.get(keyname).and_then(|map| map.get("icon")) {
                    references.add(icon, None);
                }
            }
        }
        for entry in root.get("metadata").map_or(&[][..], Node::entries) {
            if entry.key.text().is_some_and(|key| self.dialect.names_script_file(key)) {
                references.add(&entry.value, None);
            }
        }
        if self.dialect.has(Quirk::MergeDirectives) {
            references.visit_includes(root);
        }
        references
    }
}

impl FileReferences {
    fn add(&mut self, path: &Node, repository: Option<&Node>) {
        if let Some(name) = path.name() {
            self.files.push(FileReference {
                name,
                repository: repository.and_then(Node::name),
                may_name_artifact: false,
            });
        }
    }

    /// Adds a bare path, or the `file` of a map that may also have a `repository`.
    fn add_path_or_file(&mut self, node: &Node) {
        self.add(node.get("file").unwrap_or(node), node.get("repository"));
    }

    fn visit_implementation_part(&mut self, part: &Node) {
        match (part.name(), part.entries()) {
            (Some(name), _) => self.files.push(FileReference {
                name,
                repository: None,
                may_name_artifact: true,
            }),
            // Alien4Cloud gives each dependency a name.
            (None, [only]) if only.key.text() != Some("file") => self.visit_section(&sections::ARTIFACT, &only.value),
            (None, _) => self.visit_section(&sections::ARTIFACT, part),
        }
    }

    fn visit_section(&mut self, section: &Section, node: &Node) {
        let is_operation = [&sections::OPERATION_DEFINITION, &sections::OPERATION_ASSIGNMENT].contains(&section);
        let is_implementation = *section == sections::OPERATION_IMPLEMENTATION;
        if (is_operation || is_implementation) && node.text().is_some() {
            self.visit_implementation_part(node);
            return;
        }
        if is_implementation || *section == sections::ARTIFACT {
            self.add_path_or_file(node);
        }
        for entry in node.entries() {
            self.visit_entry(section, entry);
        }
    }

    fn visit_entry(&mut self, section: &Section, Entry { key, value }: &Entry) {
        let key = key.text().unwrap_or_default();
        match (key, section.content_of(key)) {
            ("primary", _) => self.visit_implementation_part(value),
            ("dependencies", _) => {
                for part in value.items() {
                    self.visit_implementation_part(part);
                }
            }
            ("input_artifacts", _) => self.visit_named_sections(&sections::ARTIFACT, value),
            // Up to 1.2, operations are written beside the keynames.
            _ if section.is_interface() && !section.has_keyname(key) => {
                self.visit_section(&sections::OPERATION_ASSIGNMENT, value);
            }
            (_, KeynameContent::Fields(inner)) => self.visit_section(inner, value),
            (_, KeynameContent::Named(inner)) => self.visit_named_sections(inner, value),
            (_, KeynameContent::Items(inner)) => {
                for item in value.items() {
                    self.visit_section(inner, item);
                }
            }
            (_, KeynameContent::Data) => {}
        }
    }

    /// Visits a map or a list in which each `section` is written under a name.
    fn visit_named_sections(&mut self, section: &Section, collection: &Node) {
        let is_artifact = *section == sections::ARTIFACT;
        for entry in collection.entries() {
            if is_artifact {
                self.artifacts.extend(entry.key.name());
            }
            self.visit_section(section, &entry.value);
        }

        for item in collection.items() {
            let Some(first) = item.entries().first() else { continue };
            if is_artifact {
                self.artifacts.extend(first.key.name());
            }
            // Some dialects write `- name: path`, with the other keynames at the same level as the name.
            let siblings = item.without_first_entry();
            if is_artifact && first.value.text().is_some() {
                self.add(&first.value, siblings.get("repository"));
            } else {
                self.visit_section(section, &first.value);
            }
            self.visit_section(section, &siblings);
        }
    }

    /// Finds the `+include` merge directives at any depth.
    fn visit_includes(&mut self, node: &Node) {
        for entry in node.entries() {
            let key = entry.key.text().unwrap_or_default();
            if key.starts_with("+include") || key.starts_with("+?include") {
                self.add_path_or_file(&entry.value);
            } else {
                self.visit_includes(&entry.value);
            }
        }
        for item in node.items() {
            self.visit_includes(item);
        }
    }
}
