//! The imports of a file (1.3 section 3.6.8, 2.0 section 6.8), and the forms that dialects add.

use tela_yaml::{Entry, Name, Node};

use super::reader::{Reader, names};
use crate::diagnostic::{Diagnostic, Rule};
use crate::dialect::Habit;
use crate::grammar::sections;

#[derive(Clone, Debug)]
pub struct Import {
    /// None if the import is malformed.
    pub source: Option<ImportSource>,
    pub prefix: Option<Name>,
}

#[derive(Clone, Debug)]
pub enum ImportSource {
    File {
        url: Name,
        repository: Option<Name>,
    },
    Profile(Name),
    /// Whichever file has this name and version in its metadata.
    Archive {
        written: Name,
        archive: ArchiveId,
    },
    /// The path of a service that this one is merged into. Its types are seen as those of an import are.
    Parent(Name),
}

/// A `template_name` with its `template_version`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArchiveId {
    pub name: String,
    pub version: Option<String>,
}

impl ImportSource {
    /// The text that says what is imported.
    pub fn name(&self) -> &Name {
        match self {
            Self::File { url: name, .. }
            | Self::Profile(name)
            | Self::Archive { written: name, .. }
            | Self::Parent(name) => name,
        }
    }
}

impl ArchiveId {
    /// What a file calls itself. The drafts had these keynames at the root.
    pub(super) fn of_file(root: &Node) -> Option<Self> {
        let text = |key: &str| {
            root.get("metadata")
                .and_then(|metadata| metadata.get(key))
                .or(root.get(key))?
                .text()
        };
        Some(Self {
            name: text("template_name")?.to_owned(),
            version: text("template_version").map(str::to_owned),
        })
    }

    /// Reads `name:version`, or `<name.yml>`.
    fn parse(text: &str) -> Option<Self> {
        if let Some(file) = text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
            let name = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
            return Some(Self {
                name: name.to_owned(),
                version: None,
            });
        }
        let (name, version) = text.split_once(':')?;
        Self::versioned(name, version)
    }

    /// None if the version is rather the rest of a URL, or a path.
    fn versioned(name: &str, version: &str) -> Option<Self> {
        let is_path = version.contains('/') || version.ends_with(".yml") || version.ends_with(".yaml");
        (!is_path && !version.starts_with('<')).then(|| Self {
            name: name.trim().to_owned(),
            version: Some(version.trim().to_owned()),
        })
    }
}

impl std::fmt::Display for ArchiveId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.name)?;
        self.version
            .iter()
            .try_for_each(|version| write!(formatter, ":{version}"))
    }
}

impl Reader {
    pub(super) fn imports(&mut self, root: &Node, items: &[Node]) -> Vec<Import> {
        let mut imports: Vec<Import> = items.iter().map(|item| self.import(item)).collect();
        if self.dialect.has(Habit::ExtendsParents) {
            let parents = root.get("metadata").and_then(|metadata| metadata.get("parents"));
            for parent in parents.into_iter().flat_map(names) {
                imports.push(Import {
                    source: Some(ImportSource::Parent(parent)),
                    prefix: None,
                });
            }
        }
        imports
    }

    fn import(&mut self, item: &Node) -> Import {
        // Up to 1.1, an import has a name of its own, which nothing refers to.
        let is_keyname = |key: &Node| sections::IMPORT.all().any(|keyname| key.text() == Some(keyname.name));
        let (label, item) = match item.entries() {
            [Entry { key, value }] if !self.version.is_2() && !is_keyname(key) => (key.name(), value),
            _ => (None, item),
        };
        if let Some(word) = item.name() {
            let file = || ImportSource::File {
                url: word.clone(),
                repository: None,
            };
            return Import {
                source: Some(self.archive(label, &word).unwrap_or_else(file)),
                prefix: None,
            };
        }
        let fields = self.fields(&sections::IMPORT, item.span(), item);
        let repository = fields.name("repository");
        let mut malformed = |culprit: &Name, message: &str| {
            self.diagnostics
                .push(Diagnostic::error(Rule::WrongShape, culprit.span(), message));
            None
        };
        let is_2 = self.version.is_2();
        let source = match (
            fields.name("url").or(fields.name("file")),
            fields.name("profile"),
            repository,
        ) {
            (Some(_), Some(profile), _) => malformed(&profile, "an import has a `url` or a `profile`, not both"),
            (Some(url), None, Some(_)) if is_2 && url.contains("://") => {
                malformed(&url, "the `url` of an import from a repository is a path within it")
            }
            (None, Some(_), Some(repository)) => malformed(
                &repository,
                "a `repository` goes with a `url`, and a profile is found by its name alone",
            ),
            (Some(url), None, repository) => self
                .archive(None, &url)
                .or(Some(ImportSource::File { url, repository })),
            (None, Some(profile), None) => Some(ImportSource::Profile(profile)),
            (None, None, _) if fields.is_flawed => None,
            (None, None, _) => {
                self.missing(
                    item.span(),
                    &sections::IMPORT,
                    if is_2 { "url` or `profile" } else { "file" },
                );
                None
            }
        };
        Import {
            source,
            prefix: fields.name("namespace").or(fields.name("namespace_prefix")),
        }
    }

    /// With a space after the colon, YAML makes `name:version` a label and a word.
    fn archive(&self, label: Option<Name>, word: &Name) -> Option<ImportSource> {
        if !self.dialect.has(Habit::ImportsByArchiveName) {
            return None;
        }
        if let Some(archive) = ArchiveId::parse(word) {
            return Some(ImportSource::Archive {
                written: word.clone(),
                archive,
            });
        }
        let label = label?;
        Some(ImportSource::Archive {
            archive: ArchiveId::versioned(&label, word)?,
            written: label,
        })
    }
}
