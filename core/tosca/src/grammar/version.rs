//! The versions of TOSCA, and the values of `tosca_definitions_version` that name them.

use super::language::{self, Language};

/// A version of TOSCA. Later versions compare as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    /// Simple Profile in YAML 1.0.
    V1_0,
    /// Simple Profile in YAML 1.1.
    V1_1,
    /// Simple Profile in YAML 1.2.
    V1_2,
    /// Simple Profile in YAML 1.3.
    V1_3,
    /// TOSCA 2.0.
    V2_0,
}

impl Version {
    /// Every version, the newest first.
    pub const ALL: [Self; 5] = [Self::V2_0, Self::V1_3, Self::V1_2, Self::V1_1, Self::V1_0];

    /// The version that a value of `tosca_definitions_version` names. The value is the [alias](Self::alias), or in 1.x
    /// also the namespace URI (1.3 section 3.1).
    pub fn from_name(name: &str) -> Option<Self> {
        let number = name.strip_prefix("http://docs.oasis-open.org/tosca/ns/simple/yaml/");
        let is_named =
            |version: &Self| version.alias() == name || (!version.is_2() && number == Some(version.number()));
        Self::ALL.into_iter().find(is_named)
    }

    /// The features of this version.
    pub fn language(self) -> &'static Language {
        match self {
            Self::V1_0 => &language::V1_0,
            Self::V1_1 => &language::V1_1,
            Self::V1_2 => &language::V1_2,
            Self::V1_3 => &language::V1_3,
            Self::V2_0 => &language::V2_0,
        }
    }

    /// Whether YAML written for this version can be copied into a file of the `other` version without translation.
    pub fn is_compatible_with(self, other: Self) -> bool {
        self.is_2() == other.is_2()
    }

    /// Whether there is a later major version to upgrade to.
    pub fn can_upgrade(self) -> bool {
        !self.is_2()
    }

    /// Whether this is TOSCA 2.0. Only this crate compares versions; other crates ask the [`Language`].
    pub(crate) fn is_2(self) -> bool {
        self == Self::V2_0
    }

    /// The version for messages, such as "1.3".
    pub fn number(self) -> &'static str {
        match self {
            Self::V1_0 => "1.0",
            Self::V1_1 => "1.1",
            Self::V1_2 => "1.2",
            Self::V1_3 => "1.3",
            Self::V2_0 => "2.0",
        }
    }

    /// The usual value of `tosca_definitions_version`, such as `tosca_2_0`.
    pub fn alias(self) -> &'static str {
        match self {
            Self::V1_0 => "tosca_simple_yaml_1_0",
            Self::V1_1 => "tosca_simple_yaml_1_1",
            Self::V1_2 => "tosca_simple_yaml_1_2",
            Self::V1_3 => "tosca_simple_yaml_1_3",
            Self::V2_0 => "tosca_2_0",
        }
    }

    /// The directive that asks for a node to be substituted, and the one that asks for it to be selected.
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
