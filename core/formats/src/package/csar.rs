//! Which file of a package is its service, and what makes a package a CSAR (1.3 chapter 6, 2.0 chapter 17).

use std::collections::BTreeSet;

use tela_text::{FileId, Source, free_name, path};
use tela_tosca::ast::{Document, ImportSource};
use tela_tosca::diagnostic::list_alternatives;
use tela_tosca::grammar::VERSION_KEYNAME;
use tela_tosca::project::{
    ENTRY_DEFINITIONS, META_PATHS, MetaEntry, MetaFile, OTHER_DEFINITIONS, Settings, built_in_profile, join_meta_paths,
};

use super::{Package, PackageError};

/// The `TOSCA.meta` of a package.
struct LocatedMetaFile<'a> {
    path: &'static str,
    content: MetaFile<'a>,
}

impl Package {
    fn meta_file(&self) -> Option<LocatedMetaFile<'_>> {
        META_PATHS.into_iter().find_map(|path| {
            let content = MetaFile::read(self.texts.get(path)?.text());
            Some(LocatedMetaFile { path, content })
        })
    }

    fn yaml_files_at_root(&self) -> impl Iterator<Item = &String> {
        self.paths().filter(|path| Self::is_yaml(path) && !path.contains('/'))
    }

    /// Whether the package has a `TOSCA.meta`, at its root or in `TOSCA-Metadata`.
    pub fn has_meta(&self) -> bool {
        self.meta_file().is_some()
    }

    /// The entry file by the rules for a CSAR: the one that `TOSCA.meta` names, or else the only TOSCA file at the root.
    pub fn entry(&self) -> Result<String, PackageError> {
        if META_PATHS.iter().all(|path| self.has(path)) {
            let reason = "it has a `TOSCA.meta` both at its root and in `TOSCA-Metadata`";
            return Err(PackageError::NoEntry(reason.to_owned()));
        }
        let Some(meta) = self.meta_file() else {
            return self.only_tosca_file_at_root("it has no `TOSCA.meta`");
        };
        let Some(entry) = meta.content.get(ENTRY_DEFINITIONS) else {
            return self.only_tosca_file_at_root(&format!("`{}` has no `{ENTRY_DEFINITIONS}`", meta.path));
        };

        self.check_named_file(&entry.path(), entry, meta.path)?;
        if let Some(others) = meta.content.get(OTHER_DEFINITIONS) {
            for file in others.paths() {
                self.check_named_file(&file, others, meta.path)?;
            }
        }
        Ok(entry.path())
    }

    /// Fails if the package lacks a file that a key of its `TOSCA.meta` names.
    fn check_named_file(&self, file: &str, named_by: &MetaEntry, meta_path: &str) -> Result<(), PackageError> {
        if self.has(file) {
            return Ok(());
        }
        let (key, line) = (named_by.key, named_by.line);
        Err(PackageError::NoEntry(format!(
            "`{key}` on line {line} of `{meta_path}` names `{file}`, which is missing"
        )))
    }

    /// The entry file of a package that does not name one. `why_unnamed` is the start of the error message.
    fn only_tosca_file_at_root(&self, why_unnamed: &str) -> Result<String, PackageError> {
        let may_be_tosca = |path: &&String| match self.texts.get(*path) {
            Some(source) => source.text().contains(VERSION_KEYNAME) && !Settings::is_settings_file(path, source.text()),
            // A file that cannot be decoded may still be the service.
            None => !Settings::is_settings_file(path, ""),
        };
        let candidates: Vec<&str> = self
            .yaml_files_at_root()
            .filter(may_be_tosca)
            .map(String::as_str)
            .collect();
        let reason = match candidates.as_slice() {
            [only] => return Ok((*only).to_owned()),
            [] => format!("{why_unnamed}, and there is no TOSCA file at the root"),
            several => {
                let names = list_alternatives(several.iter().copied()).unwrap_or("one of many".to_owned());
                format!("{why_unnamed} to say whether the service is {names}")
            }
        };
        Err(PackageError::NoEntry(reason))
    }

    /// The entry file that `TOSCA.meta` names, or else the file that is most likely the service. Unlike [`Self::entry`],
    /// it returns `None` only if no file can be a service.
    pub fn likely_entry(&self) -> Option<String> {
        let named = self
            .meta_file()
            .and_then(|meta| Some(meta.content.get(ENTRY_DEFINITIONS)?.path()));
        named
            .filter(|path| self.texts.contains_key(path))
            .or_else(|| self.to_picked_files().likely_entry())
    }

    /// The paths that `Other-Definitions` lists in `TOSCA.meta`.
    pub fn other_definitions(&self) -> Vec<String> {
        self.meta_file()
            .map(|meta| meta.content.other_definitions())
            .unwrap_or_default()
    }

    /// The files of a CSAR whose service is `entry`. No file changes, and a `TOSCA.meta` is added only if one is needed.
    pub fn with_csar_metadata(mut self, entry: &str) -> Self {
        let added_folders = self.move_below_root();
        let entry = path::join(&added_folders, entry);
        if self.has_meta() {
            return self;
        }
        let Some(document) = self.texts.get(&entry).map(read_document) else {
            return self;
        };

        let other_definitions = join_meta_paths(self.implementations().filter(|path| *path != entry));
        let is_only_yaml_at_root = self.yaml_files_at_root().eq([&entry]);
        if !is_only_yaml_at_root || !other_definitions.is_empty() || lacks_template_metadata(&document) {
            self.add_meta_file(&entry, &document, &other_definitions);
        }
        self
    }

    /// Adds a copy of each built-in profile that a file imports, for processors that lack it. Returns the new paths.
    ///
    /// The imports stay as they are. A profile that the package has a file for already is not added.
    pub fn bundle_built_in_profiles(&mut self) -> Vec<String> {
        let mut imported = BTreeSet::new();
        let mut declared = BTreeSet::new();
        for (path, source) in &self.texts {
            if Self::is_yaml(path) && source.text().contains("profile") {
                let document = read_document(source);
                declared.extend(document.profile.as_ref().map(String::from));
                for import in &document.imports {
                    if let Some(ImportSource::Profile(name)) = &import.source {
                        imported.insert(String::from(name));
                    }
                }
            }
        }

        let mut added = Vec::new();
        for name in imported.difference(&declared) {
            let Some(profile) = built_in_profile(name) else {
                continue;
            };
            let is_taken = |stem: &str| self.texts.contains_key(&format!("{stem}.yaml"));
            let path = free_name([format!("profiles/{}", name.replace(':', "-"))], is_taken) + ".yaml";
            // The simple profile can be imported under two names.
            let own_name = profile.document().profile.as_deref().unwrap_or(name);
            let text = profile.source.text().replacen(own_name, name, 1);
            self.texts.insert(path.clone(), text.as_str().into());
            added.push(path);
        }
        added
    }

    /// The paths of the services that implement a node type.
    fn implementations(&self) -> impl Iterator<Item = &str> {
        let is_implementation = |path: &str, source: &Source| {
            Self::is_yaml(path)
                && source.text().contains("substitution_mappings")
                && read_document(source).substitution_mappings().is_some()
        };
        let implementations = self
            .texts
            .iter()
            .filter(move |(path, source)| is_implementation(path, source));
        implementations.map(|(path, _)| path.as_str())
    }

    /// Adds a `TOSCA.meta` in the place and the format that the TOSCA version of the entry file asks for.
    fn add_meta_file(&mut self, entry: &str, document: &Document, other_definitions: &str) {
        let [in_metadata_folder, at_root] = META_PATHS;
        let is_tosca_1 = document.version.can_upgrade();
        let (path, mut text) = if is_tosca_1 {
            // `Other-Definitions` came with version 1.1 of the file format, in TOSCA 1.3.
            let needs_1_1 = document.version.number() == "1.3" || !other_definitions.is_empty();
            let file_version = if needs_1_1 { "1.1" } else { "1.0" };
            (
                in_metadata_folder,
                format!("TOSCA-Meta-File-Version: {file_version}\nCSAR-Version: 1.1\n"),
            )
        } else {
            (at_root, "CSAR-Version: 2.0\n".to_owned())
        };

        text += &format!("Created-By: Tela\n{ENTRY_DEFINITIONS}: {entry}\n");
        if !other_definitions.is_empty() {
            text += &format!("{OTHER_DEFINITIONS}: {other_definitions}\n");
        }
        self.insert(path, text.into_bytes());
    }
}

fn read_document(source: &Source) -> Document {
    Document::read(FileId(0), source.text())
}

/// Whether an entry file lacks the name or the version that its TOSCA version asks for in a CSAR without a `TOSCA.meta`.
fn lacks_template_metadata(document: &Document) -> bool {
    let metadata = document.root.as_ref().and_then(|root| root.get("metadata"));
    let has = |key: &str| metadata.is_some_and(|metadata| metadata.get(key).is_some());
    document.version.language().has_template_metadata && !(has("template_name") && has("template_version"))
}
