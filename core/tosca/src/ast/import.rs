//! The imports of a file (1.3 section 3.6.8, 2.0 section 6.8), including the forms that dialects add.

use std::fmt;

use tela_yaml::Name;

/// One item under `imports`.
#[derive(Clone, Debug)]
pub struct Import {
    /// What is imported. It is `None` if the import is malformed.
    pub source: Option<ImportSource>,
    /// The namespace of the imported names: with the prefix `db`, the type `Server` is written `db:Server`.
    pub prefix: Option<Name>,
}

/// What an import refers to.
#[derive(Clone, Debug)]
pub enum ImportSource {
    /// A file.
    File {
        /// The path or URL of the file.
        url: Name,
        /// The repository that the path is relative to.
        repository: Option<Name>,
    },
    /// A profile, by name.
    Profile(Name),
    /// Whichever file has this name and version in its metadata.
    Archive {
        /// The scalar that names the archive.
        written: Name,
        /// The name and the version.
        archive: ArchiveId,
    },
    /// The path of a service that this service is merged into. Its types are visible like those of any import.
    Parent(Name),
}

/// A `template_name` with its `template_version`. It is displayed as `name:version`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArchiveId {
    /// The `template_name`.
    pub name: String,
    /// The `template_version`.
    pub version: Option<String>,
}

impl ImportSource {
    /// The scalar that says what is imported.
    pub fn name(&self) -> &Name {
        match self {
            Self::File { url: name, .. }
            | Self::Profile(name)
            | Self::Archive { written: name, .. }
            | Self::Parent(name) => name,
        }
    }
}

impl fmt::Display for ArchiveId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.version {
            Some(version) => write!(formatter, "{}:{version}", self.name),
            None => formatter.write_str(&self.name),
        }
    }
}
