//! The types that the keyname table is made of. The table itself is in [`sections`](super::sections).

use super::Version;

/// The kind of YAML that a keyname takes as its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeynameShape {
    /// A string.
    Text,
    /// `true` or `false`.
    Boolean,
    /// A map.
    Map,
    /// A list.
    List,
    /// A list of strings.
    Names,
    /// Any value, or something with several notations, which the code that reads the keyname tells apart.
    Any,
}

impl KeynameShape {
    /// The shape as it is named in a message, such as "a list of names".
    pub fn noun(self) -> &'static str {
        match self {
            Self::Text => "a string",
            Self::Boolean => "`true` or `false`",
            Self::Map => "a map",
            Self::List => "a list",
            Self::Names => "a list of names",
            Self::Any => "a value",
        }
    }
}

/// A key that TOSCA defines for one [`Section`].
#[derive(Clone, Copy, Debug)]
pub struct Keyname {
    /// The key as it is written.
    pub name: &'static str,
    /// The kind of YAML that the value must be.
    pub shape: KeynameShape,
    /// The first version that has the keyname.
    pub since: Version,
    /// The last version that has the keyname.
    pub until: Version,
    /// Whether a section without the keyname is an error.
    pub mandatory: bool,
    /// The keyname that has the same purpose in the other major version, such as `url` for `file`.
    pub counterpart: Option<&'static str>,
}

/// An optional keyname that every version has.
pub(super) const fn key(name: &'static str, shape: KeynameShape) -> Keyname {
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

    /// Limits the keyname to 1.x.
    pub(super) const fn v1(self) -> Self {
        Self {
            until: Version::V1_3,
            ..self
        }
    }

    /// Limits the keyname to 2.0.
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

    /// Whether the keyname exists in the major version of `version`. The minor version is ignored, because tools for
    /// 1.x accept the keynames of a newer 1.x.
    pub fn exists_in(&self, version: Version) -> bool {
        if version.is_2() {
            self.until.is_2()
        } else {
            !self.since.is_2()
        }
    }
}

/// One kind of map in a TOSCA file, such as a node template. Sections are statics, and are compared by address.
#[derive(Debug)]
pub struct Section {
    /// The section as it is named in a message, such as "a node template".
    pub noun: &'static str,
    /// The keynames, in groups so that sections can share some.
    pub(super) groups: &'static [&'static [Keyname]],
}

impl PartialEq for Section {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Section {
    /// The keynames of every version. A name is repeated if it differs between versions.
    pub fn all_keynames(&self) -> impl Iterator<Item = &'static Keyname> + Clone {
        // 2.0 section 5.3 allows these two everywhere.
        const COMMON: &[Keyname] = &[
            key("description", KeynameShape::Text).v2(),
            key("metadata", KeynameShape::Map).v2(),
        ];
        self.groups.iter().copied().flatten().chain(COMMON)
    }

    /// The keynames of one major version, each name once.
    pub fn keynames(&self, version: Version) -> impl Iterator<Item = &'static Keyname> + Clone {
        let is_repeated = move |position: usize, name: &str| {
            let mut earlier = self.all_keynames().take(position);
            earlier.any(|keyname| keyname.name == name && keyname.exists_in(version))
        };
        self.all_keynames()
            .enumerate()
            .filter(move |(position, keyname)| keyname.exists_in(version) && !is_repeated(*position, keyname.name))
            .map(|(_, keyname)| keyname)
    }

    /// Whether any version has a keyname of this name here.
    pub(crate) fn has_keyname(&self, name: &str) -> bool {
        self.all_keynames().any(|keyname| keyname.name == name)
    }

    /// The keyname of this name, if the major version of `version` has it here.
    pub fn find(&self, name: &str, version: Version) -> Option<&'static Keyname> {
        self.all_keynames()
            .find(|keyname| keyname.name == name && keyname.exists_in(version))
    }
}
