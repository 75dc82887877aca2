//! What the TOSCA grammar says about the position of an element in a file, as far as a merge depends on it.

use tela_tosca::ast::{Call, Document};
use tela_tosca::grammar::sections::*;
use tela_tosca::grammar::{Keyname, KeynameContent, KeynameShape, Version};

/// The position of an element in the grammar.
#[derive(Clone, Copy, Debug)]
pub struct GrammarContext {
    /// What the value of the element holds.
    keyname_content: KeynameContent,
    /// The keyname that is the key of the element, if its key is one.
    keyname: Option<&'static Keyname>,
    /// The keys that still lie between the element and the TOSCA definitions, if a dialect wraps those in other YAML.
    envelope: &'static [&'static str],
    /// Whether the key of the element is the name of a function.
    is_arguments: bool,
    version: Version,
}

/// What a lone scalar abbreviates.
pub(super) enum ShortNotation {
    /// A map with just this keyname, as `host: server` is `host: { node: server }`.
    Entry(&'static str),
    /// A list of one item, as `on_success: start` is `on_success: [start]`.
    Item,
}

impl GrammarContext {
    /// The context of a whole file.
    pub(super) fn of_root(document: &Document) -> Self {
        Self {
            keyname_content: KeynameContent::at([]),
            keyname: None,
            envelope: document.envelope,
            is_arguments: false,
            version: document.version,
        }
    }

    /// The context of the child entry that has `key`, or with `None` that of a child item.
    pub(super) fn of_child(self, key: Option<&str>) -> Self {
        let plain_data = Self {
            keyname_content: KeynameContent::Data,
            keyname: None,
            envelope: &[],
            is_arguments: false,
            ..self
        };
        if let [next_key, later_keys @ ..] = self.envelope {
            return if key == Some(next_key) {
                Self {
                    envelope: later_keys,
                    ..self
                }
            } else {
                plain_data
            };
        }

        match (self.keyname_content, key) {
            (KeynameContent::Data, Some(key)) if Call::is_function(key, self.version) => Self {
                is_arguments: true,
                ..plain_data
            },
            (KeynameContent::Fields(section), Some(name)) => Self {
                keyname_content: self.keyname_content.below(key),
                keyname: section.all_keynames().find(|keyname| keyname.name == name),
                ..plain_data
            },
            _ => Self {
                keyname_content: self.keyname_content.below(key),
                ..plain_data
            },
        }
    }

    /// Whether the element is the map with the TOSCA definitions, or part of the envelope around that.
    pub fn is_file(self) -> bool {
        self.keyname_content == KeynameContent::Fields(&FILE)
    }

    /// Whether the value of the element is the arguments of a function.
    pub fn is_arguments(self) -> bool {
        self.is_arguments
    }

    /// Whether the element only gathers other things, as `properties` does. Leaving such a container out says the same
    /// as leaving it empty.
    pub fn is_container(self) -> bool {
        match self.keyname_content {
            KeynameContent::Named(_) | KeynameContent::Items(_) => self.keyname.is_some(),
            KeynameContent::Fields(section) => [&CAPABILITY_ASSIGNMENT, &INTERFACE_ASSIGNMENT].contains(&section),
            KeynameContent::Data => {
                self.has_named_items() || self.keyname.is_some_and(|keyname| keyname.shape == KeynameShape::Map)
            }
        }
    }

    /// Whether the contents are combined if both sides add this element. Any other two additions must be equal.
    pub fn combines_when_both_add(self) -> bool {
        self.is_container()
            || [KeynameContent::Fields(&FILE), KeynameContent::Fields(&SERVICE_TEMPLATE)]
                .contains(&self.keyname_content)
    }

    /// Whether the element has to be written even if it is empty.
    pub fn is_mandatory(self) -> bool {
        self.has_keyname_among(&["node_templates"]) || self.keyname.is_some_and(|keyname| keyname.mandatory)
    }

    /// Whether the items of a list here are recognised by their names, and not by their positions.
    pub fn has_named_items(self) -> bool {
        const UNORDERED_LISTS: &[&str] = &[
            "imports",
            "requirements",
            "constraints",
            "dependencies",
            "on_success",
            "on_failure",
        ];
        matches!(self.keyname_content, KeynameContent::Named(_))
            || self.keyname.is_some_and(|keyname| keyname.shape == KeynameShape::Names)
            || self.has_keyname_among(UNORDERED_LISTS)
    }

    /// Whether the element is the `requirements` of a template, where several items may have the same name.
    pub fn holds_requirement_assignments(self) -> bool {
        self.keyname_content == KeynameContent::Named(&REQUIREMENT_ASSIGNMENT)
    }

    /// What a lone scalar abbreviates here, if the grammar has a short notation.
    pub(super) fn short_notation(self) -> Option<ShortNotation> {
        if self.is_arguments || self.has_keyname_among(&["on_success", "on_failure"]) {
            return Some(ShortNotation::Item);
        }
        let KeynameContent::Fields(section) = self.keyname_content else {
            return None;
        };
        let implied_keynames = [
            (&IMPORT, self.version.language().import_location_keyname),
            (&REPOSITORY, "url"),
            (&SCHEMA, "type"),
            (&CAPABILITY_DEFINITION, "type"),
            (&REQUIREMENT_DEFINITION, "capability"),
            (&REQUIREMENT_ASSIGNMENT, "node"),
            (&RELATIONSHIP_DEFINITION, "type"),
            (&RELATIONSHIP_ASSIGNMENT, "type"),
            (&OPERATION_DEFINITION, "implementation"),
            (&OPERATION_ASSIGNMENT, "implementation"),
            (&OPERATION_IMPLEMENTATION, "primary"),
            (&ARTIFACT, "file"),
            (&WORKFLOW_CALL, "workflow"),
            (&OPERATION_CALL, "operation"),
        ];
        let (_, keyname) = implied_keynames
            .into_iter()
            .find(|&(candidate, _)| candidate == section)?;
        Some(ShortNotation::Entry(keyname))
    }

    fn has_keyname_among(self, names: &[&str]) -> bool {
        self.keyname.is_some_and(|keyname| names.contains(&keyname.name))
    }
}
