//! Reads imports, including those by archive name and the parent services that dialects add.

use tela_yaml::{Entry, Name, Node};

use super::Reader;
use super::fields::{Fields, names_in};
use crate::ast::{ArchiveId, Import, ImportSource};
use crate::diagnostic::{Diagnostic, Rule};
use crate::dialect::Quirk;
use crate::grammar::sections;

impl Reader {
    pub(super) fn imports(&mut self, root: &Node, items: &[Node]) -> Vec<Import> {
        let mut imports: Vec<Import> = items.iter().map(|item| self.import(item)).collect();
        if self.dialect.has(Quirk::ExtendsParents)
            && let Some(parents) = root.get("metadata").and_then(|metadata| metadata.get("parents"))
        {
            for parent in names_in(parents) {
                imports.push(Import {
                    source: Some(ImportSource::Parent(parent)),
                    prefix: None,
                });
            }
        }
        imports
    }

    fn import(&mut self, item: &Node) -> Import {
        // Up to 1.1, an import has a label that nothing refers to, as in `- database: db.yaml`.
        let is_keyname = |key: &Node| key.text().is_some_and(|key| sections::IMPORT.has_keyname(key));
        let (label, body) = match item.entries() {
            [Entry { key, value }] if !self.version.is_2() && !is_keyname(key) => (key.name(), value),
            _ => (None, item),
        };

        if let Some(url) = body.name() {
            let archive = self.archive_source(label, &url);
            return Import {
                source: archive.or(Some(ImportSource::File { url, repository: None })),
                prefix: None,
            };
        }
        let fields = self.fields(&sections::IMPORT, body.span(), body);
        Import {
            source: self.import_source(body, &fields),
            prefix: fields.name("namespace").or(fields.name("namespace_prefix")),
        }
    }

    /// Reads the source of an import in the long notation. Returns `None` if its keynames do not fit together.
    fn import_source(&mut self, body: &Node, fields: &Fields) -> Option<ImportSource> {
        let url = fields.name("url").or(fields.name("file"));
        let (culprit, message) = match (url, fields.name("profile"), fields.name("repository")) {
            (Some(url), None, Some(_)) if self.version.is_2() && url.contains("://") => {
                (url, "the `url` of an import from a repository is a path within it")
            }
            (Some(_), Some(profile), _) => (profile, "an import has a `url` or a `profile`, not both"),
            (None, Some(_), Some(repository)) => (
                repository,
                "a `repository` goes with a `url`, and a profile is found by its name alone",
            ),
            (Some(url), None, repository) => {
                let archive = self.archive_source(None, &url);
                return archive.or(Some(ImportSource::File { url, repository }));
            }
            (None, Some(profile), None) => return Some(ImportSource::Profile(profile)),
            (None, None, _) => {
                if !fields.is_incomplete {
                    // The message puts backticks around this text.
                    let keynames = if self.version.is_2() {
                        "url` or `profile"
                    } else {
                        "file"
                    };
                    self.report_missing(body.span(), &sections::IMPORT, keynames);
                }
                return None;
            }
        };
        self.report(Diagnostic::error(Rule::WrongShape, culprit.span(), message));
        None
    }

    /// Reads an import as the name of an archive, if the dialect has such imports.
    fn archive_source(&self, label: Option<Name>, text: &Name) -> Option<ImportSource> {
        if !self.dialect.has(Quirk::ImportsByArchiveName) {
            return None;
        }
        if let Some(archive) = ArchiveId::parse(text) {
            return Some(ImportSource::Archive {
                written: text.clone(),
                archive,
            });
        }
        // With a space after the colon, YAML parses `name: version` as a label and a value.
        let label = label?;
        Some(ImportSource::Archive {
            archive: ArchiveId::with_version(&label, text)?,
            written: label,
        })
    }
}

impl ArchiveId {
    /// The name and version that a file gives itself in its `metadata`, or at its root as the working drafts did.
    pub(super) fn declared_in(root: &Node) -> Option<Self> {
        let text = |key: &str| {
            let in_metadata = root.get("metadata").and_then(|metadata| metadata.get(key));
            in_metadata.or(root.get(key))?.text()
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
        Self::with_version(name, version)
    }

    /// Returns `None` if `version` looks more like a path, or like the rest of a URL.
    fn with_version(name: &str, version: &str) -> Option<Self> {
        let is_path = version.contains('/') || version.ends_with(".yml") || version.ends_with(".yaml");
        (!is_path && !version.starts_with('<')).then(|| Self {
            name: name.trim().to_owned(),
            version: Some(version.trim().to_owned()),
        })
    }
}
