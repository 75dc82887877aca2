//! The places where a service finds definitions without importing them by their path.
//!
//! A *library* is a folder of imported files that are not the user's own. A *type repository* is a folder in the layout
//! of Winery, in which every file sees the types of all the others without importing them.

use std::cmp::Reverse;
use std::sync::Arc;

use tela_text::path;

use super::imports::direct_imports;
use super::{File, ProjectFiles};
use crate::ast::ImportSource;

/// A file of a type repository is at `kind/namespace/name/` below the root.
const REPOSITORY_DEPTH: usize = 3;

impl File {
    /// Whether the file imports nothing but types that were split off it, into a `NAME-types.yaml` beside it.
    pub(super) fn imports_no_library(&self) -> bool {
        let is_split_off = |url: &str| !url.contains('/') && url.contains("-types") && url.ends_with(".yaml");
        let imports = &self.document().imports;
        imports
            .iter()
            .all(|import| matches!(&import.source, Some(ImportSource::File { url, .. }) if is_split_off(url)))
    }

    /// Whether the file defines a type of a type repository. It sees all the others, but each is checked on its own.
    pub fn is_repository_type(&self) -> bool {
        let document = self.document();
        document.dialect.repository_files.contains(&path::file_name(&self.path)) && document.imports.is_empty()
    }
}

impl ProjectFiles {
    /// Marks the files at or below a path as a library. Imports are looked for there, and problems in those files are
    /// not the user's to fix.
    pub fn add_library(&mut self, path: &str) {
        self.libraries.push(path.trim_end_matches('/').to_owned());
    }

    /// The libraries of an entry file: those that were added, and those that its settings name.
    pub fn libraries_of(&self, entry: &str) -> impl Iterator<Item = &str> {
        self.libraries
            .iter()
            .map(String::as_str)
            .chain(self.settings(entry).profiles())
    }

    /// The root of the type repository that a file is in, if its dialect has those. The file sees all the types there
    /// without an import, so the caller should insert them.
    pub fn type_repository(&self, file: &str) -> Option<String> {
        let file = self.file(file)?;
        self.repository_around(&self.repository_user(file)?.path)
    }

    /// The file whose type repository an entry file needs.
    ///
    /// That is the entry file itself, unless it has been upgraded to 2.0. It is then an imported file that is still in
    /// a repository.
    pub(super) fn repository_user(&self, entry: &Arc<File>) -> Option<Arc<File>> {
        if !entry.document().version.is_2() {
            return Some(entry.clone());
        }
        direct_imports(self, entry)
            .into_iter()
            .find(|imported| self.repository_around(&imported.path).is_some())
    }

    fn repository_around(&self, path: &str) -> Option<String> {
        let file = self.file(path)?;
        let root = path::folders_above(path).nth(REPOSITORY_DEPTH)?;
        let kind = path[root.len()..].split('/').next()?;

        let has_repositories = !file.document().dialect.repository_files.is_empty();
        let is_repository_layout = kind == "servicetemplates" || kind.ends_with("types");
        (has_repositories && is_repository_layout && file.imports_no_library()).then(|| root.to_owned())
    }

    /// The files whose types an entry file sees without an import. Those of its own repository come first.
    pub(super) fn repository_files(&self, entry: &File) -> Vec<Arc<File>> {
        let names = entry.document().dialect.repository_files;
        if names.is_empty() || !entry.imports_no_library() {
            return Vec::new();
        }
        let mut files: Vec<&Arc<File>> = self
            .files()
            .filter(|file| names.contains(&path::file_name(&file.path)))
            .collect();

        let root = self.type_repository(&entry.path);
        let is_in_same_repository = |file: &File| root.as_ref().is_some_and(|root| file.path.starts_with(root));
        files.sort_by_key(|file| (Reverse(is_in_same_repository(file)), &file.path));
        files.into_iter().cloned().collect()
    }
}
