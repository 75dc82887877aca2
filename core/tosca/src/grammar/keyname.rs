//! The rows of the keyname table.

use super::Version;

/// The kind of YAML that a keyname holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Text,
    Flag,
    Map,
    List,
    /// A list of strings.
    Names,
    /// A value, or something with several notations, which its own reader tells apart.
    Any,
}

impl Shape {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Text => "a string",
            Self::Flag => "`true` or `false`",
            Self::Map => "a map",
            Self::List => "a list",
            Self::Names => "a list of names",
            Self::Any => "a value",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Keyname {
    pub name: &'static str,
    pub shape: Shape,
    pub since: Version,
    pub until: Version,
    pub mandatory: bool,
    /// What the other major version calls it.
    pub counterpart: Option<&'static str>,
}

pub(super) const fn key(name: &'static str, shape: Shape) -> Keyname {
    Keyname {
        name,
        shape,
        since: Version::V1_0,
        until: Version::V2_0,
        mandatory: false,
        counterpart: None,
    }
}

impl Keyname {
    pub(super) const fn mandatory(self) -> Self {
        Self {
            mandatory: true,
            ..self
        }
    }

    pub(super) const fn since(self, since: Version) -> Self {
        Self { since, ..self }
    }

    pub(super) const fn v1(self) -> Self {
        Self {
            until: Version::V1_3,
            ..self
        }
    }

    pub(super) const fn v2(self) -> Self {
        self.since(Version::V2_0)
    }

    /// A keyname of 1.x that has another name in 2.0.
    pub(super) const fn became(self, name: &'static str) -> Self {
        Self {
            counterpart: Some(name),
            ..self.v1()
        }
    }

    /// A keyname of 2.0 that had another name in 1.x.
    pub(super) const fn was(self, name: &'static str) -> Self {
        Self {
            counterpart: Some(name),
            ..self.v2()
        }
    }

    /// Whether the keyname belongs to the major version. Within 1.x, tools accept a newer version's keynames.
    pub fn is_of(&self, version: Version) -> bool {
        if version.is_2() {
            self.until.is_2()
        } else {
            !self.since.is_2()
        }
    }
}

/// One kind of map in a TOSCA file.
#[derive(Debug)]
pub struct Section {
    /// The section in a sentence: "a node template".
    pub noun: &'static str,
    pub(super) groups: &'static [&'static [Keyname]],
}

impl PartialEq for Section {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Section {
    /// The keynames of every version.
    pub fn all(&self) -> impl Iterator<Item = &'static Keyname> + Clone {
        // 2.0 section 5.3 allows these two everywhere.
        const COMMON: &[Keyname] = &[key("description", Shape::Text).v2(), key("metadata", Shape::Map).v2()];
        self.groups.iter().copied().flatten().chain(COMMON)
    }

    pub fn keynames(&self, version: Version) -> impl Iterator<Item = &'static Keyname> + Clone {
        let is_first = move |index: usize, name: &str| {
            !self
                .all()
                .take(index)
                .any(|other| other.name == name && other.is_of(version))
        };
        self.all()
            .enumerate()
            .filter(move |(index, keyname)| keyname.is_of(version) && is_first(*index, keyname.name))
            .map(|(_, keyname)| keyname)
    }

    pub fn find(&self, name: &str, version: Version) -> Option<&'static Keyname> {
        self.all()
            .find(|keyname| keyname.name == name && keyname.is_of(version))
    }
}
