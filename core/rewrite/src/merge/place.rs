//! What the grammar says about a place in a file, as far as a merge depends on it.

use tela_tosca::ast::{Call, Document};
use tela_tosca::grammar::sections::*;
use tela_tosca::grammar::{Holds, Keyname, Shape, Version};

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    holds: Holds,
    /// The keyname that it stands directly under.
    keyname: Option<&'static Keyname>,
    /// The keys that are still to come before the TOSCA definitions start.
    envelope: &'static [&'static str],
    is_arguments: bool,
    version: Version,
}

/// What a lone scalar stands for.
pub(super) enum ShortNotation {
    /// A map with just this keyname.
    Entry(&'static str),
    /// A list of one item.
    Item,
}

impl Place {
    pub fn root(document: &Document) -> Self {
        let (envelope, version) = (document.envelope, document.version);
        Self {
            holds: Holds::at([]),
            keyname: None,
            envelope,
            is_arguments: false,
            version,
        }
    }

    /// The place of an entry, or with None that of an item.
    pub fn below(self, key: Option<&str>) -> Self {
        let data = Self {
            holds: Holds::Data,
            keyname: None,
            envelope: &[],
            is_arguments: false,
            ..self
        };
        match (self.envelope, self.holds, key) {
            ([next, rest @ ..], ..) if Some(*next) == key => Self { envelope: rest, ..self },
            ([_, ..], ..) => data,
            (_, _, Some(key)) if Call::is_function(key, self.version) && self.holds == Holds::Data => Self {
                is_arguments: true,
                ..data
            },
            (_, Holds::Fields(section), Some(name)) => {
                let keyname = section.all().find(|keyname| keyname.name == name);
                Self {
                    holds: self.holds.below(key),
                    keyname,
                    ..data
                }
            }
            _ => Self {
                holds: self.holds.below(key),
                ..data
            },
        }
    }

    /// Whether it is the map with the TOSCA definitions, or one around that.
    pub fn is_file(self) -> bool {
        self.holds == Holds::Fields(&FILE)
    }

    /// Whether it holds the arguments of a function.
    pub fn is_arguments(self) -> bool {
        self.is_arguments
    }

    fn is_under(self, keynames: &[&str]) -> bool {
        self.keyname.is_some_and(|keyname| keynames.contains(&keyname.name))
    }

    /// Whether it only gathers other things, so that leaving it out says the same as leaving it empty.
    pub fn is_container(self) -> bool {
        match self.holds {
            Holds::Named(_) | Holds::Items(_) => self.keyname.is_some(),
            Holds::Fields(section) => [&CAPABILITY_ASSIGNMENT, &INTERFACE_ASSIGNMENT].contains(&section),
            Holds::Data => self.is_set() || self.keyname.is_some_and(|keyname| keyname.shape == Shape::Map),
        }
    }

    /// Whether two sides that each add one are taken to add to the same one.
    pub fn is_shared_when_added(self) -> bool {
        self.is_container() || [Holds::Fields(&FILE), Holds::Fields(&SERVICE_TEMPLATE)].contains(&self.holds)
    }

    /// Whether it has to be written even if it is empty.
    pub fn is_mandatory(self) -> bool {
        self.is_under(&["node_templates"]) || self.keyname.is_some_and(|keyname| keyname.mandatory)
    }

    /// Whether the items of a list here are known by their names, and not by their positions.
    pub fn is_set(self) -> bool {
        matches!(self.holds, Holds::Named(_))
            || self.keyname.is_some_and(|keyname| keyname.shape == Shape::Names)
            || self.is_under(&[
                "imports",
                "requirements",
                "constraints",
                "dependencies",
                "on_success",
                "on_failure",
            ])
    }

    /// Whether the items of a list here may have the same name.
    pub fn holds_requirement_assignments(self) -> bool {
        self.holds == Holds::Named(&REQUIREMENT_ASSIGNMENT)
    }

    pub fn short_notation(self) -> Option<ShortNotation> {
        if self.is_arguments || self.is_under(&["on_success", "on_failure"]) {
            return Some(ShortNotation::Item);
        }
        let Holds::Fields(section) = self.holds else {
            return None;
        };
        let keynames = [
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
        keynames
            .into_iter()
            .find(|&(known, _)| known == section)
            .map(|(_, keyname)| ShortNotation::Entry(keyname))
    }
}
