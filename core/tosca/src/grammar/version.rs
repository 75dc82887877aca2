//! The values of `tosca_definitions_version`.

use super::language::{self, Language};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    V1_0,
    V1_1,
    V1_2,
    V1_3,
    V2_0,
}

impl Version {
    pub const ALL: [Self; 5] = [Self::V2_0, Self::V1_3, Self::V1_2, Self::V1_1, Self::V1_0];

    /// The version with an alias. 1.x may also be named by its namespace (1.3 section 3.1).
    pub fn named(name: &str) -> Option<Self> {
        let number = name.strip_prefix("http://docs.oasis-open.org/tosca/ns/simple/yaml/");
        let is_named =
            |version: &Self| version.alias() == name || (!version.is_2() && number == Some(version.number()));
        Self::ALL.into_iter().find(is_named)
    }

    /// What this version can say.
    pub fn language(self) -> &'static Language {
        match self {
            Self::V1_0 => &language::V1_0,
            Self::V1_1 => &language::V1_1,
            Self::V1_2 => &language::V1_2,
            Self::V1_3 => &language::V1_3,
            Self::V2_0 => &language::V2_0,
        }
    }

    /// Whether text of this version can join a file of another version without being translated.
    pub fn is_compatible_with(self, other: Self) -> bool {
        self.is_2() == other.is_2()
    }

    /// Whether there is a later major version to translate it to.
    pub fn can_upgrade(self) -> bool {
        !self.is_2()
    }

    /// Only the model itself tells the versions apart. The layers above ask the [`Language`].
    pub(crate) fn is_2(self) -> bool {
        self == Self::V2_0
    }

    pub fn number(self) -> &'static str {
        match self {
            Self::V1_0 => "1.0",
            Self::V1_1 => "1.1",
            Self::V1_2 => "1.2",
            Self::V1_3 => "1.3",
            Self::V2_0 => "2.0",
        }
    }

    pub fn alias(self) -> &'static str {
        match self {
            Self::V1_0 => "tosca_simple_yaml_1_0",
            Self::V1_1 => "tosca_simple_yaml_1_1",
            Self::V1_2 => "tosca_simple_yaml_1_2",
            Self::V1_3 => "tosca_simple_yaml_1_3",
            Self::V2_0 => "tosca_2_0",
        }
    }

    /// The directives that ask for a node to be substituted, and to be selected.
    pub fn directives(self) -> (&'static str, &'static str) {
        if self < Self::V1_3 {
            ("substitutable", "selectable")
        } else {
            ("substitute", "select")
        }
    }

    /// The keyname of the section that holds the node templates.
    pub fn service_keyname(self) -> &'static str {
        if self.is_2() {
            "service_template"
        } else {
            "topology_template"
        }
    }
}
