//! Where a project finds definitions that its services do not lead to by a path.

use std::cmp::Reverse;
use std::sync::Arc;

use tela_text::path;

use super::imports::ImportResolver;
use super::{File, ProjectFiles, Resolution};
use crate::ast::ImportSource;

/// A file of a repository lies at `kind/namespace/name/` below its root.
const REPOSITORY_DEPTH: usize = 3;

impl File {
    /// Whether it imports nothing but the types that were split off it, which lie beside it in a `NAME-types.yaml`.
    pub(super) fn imports_no_library(&self) -> bool {
        self.document().imports.iter().all(|import| {
            matches!(&import.source, Some(ImportSource::File { url, .. })
                if !url.contains('/') && url.contains("-types") && url.ends_with(".yaml"))
        })
    }

    /// Whether it is a type of a repository. It sees all the others, but each is checked on its own.
    pub fn is_repository_type(&self) -> bool {
        let document = self.document();
        document.dialect.repository_files.contains(&path::file_name(&self.path)) && document.imports.is_empty()
    }
}

impl ProjectFiles {
    /// Says that the files at or below a path are a library: not the user's to mend, and a place to look for imports.
    pub fn add_library(&mut self, path: &str) {
        self.libraries.push(path.trim_end_matches('/').to_owned());
    }

    /// The libraries that hold for an entry file: those that were added, and those of its settings.
    pub fn libraries_of(&self, entry: &str) -> impl Iterator<Item = &str> {
        self.libraries
            .iter()
            .map(String::as_str)
            .chain(self.settings(entry).profiles())
    }

    /// The folder of the repository that a file lies in, if its dialect has such. The file sees all the types there
    /// with no import, so the caller should add them.
    pub fn repository(&self, file: &str) -> Option<String> {
        let file = self.file(file)?;
        self.repository_around(&self.repository_user(file)?.path)
    }

    /// The file itself. Once that has moved to 2.0, it is a file that it imports and that still needs its repository.
    pub(super) fn repository_user(&self, file: &Arc<File>) -> Option<Arc<File>> {
        if !file.document().version.is_2() {
            return Some(file.clone());
        }
        let resolutions = ImportResolver::new(self, file).resolve(file);
        let mut imported = resolutions.iter().flat_map(Resolution::files);
        imported
            .find(|imported| self.repository_around(&imported.path).is_some())
            .cloned()
    }

    fn repository_around(&self, file: &str) -> Option<String> {
        let document = self.file(file)?.document();
        let has_repositories = !document.dialect.repository_files.is_empty();
        let root = path::folders_above(file).nth(REPOSITORY_DEPTH)?;
        let kind = file[root.len()..].split('/').next()?;
        let is_in_one = kind == "servicetemplates" || kind.ends_with("types");
        (has_repositories && is_in_one && self.file(file)?.imports_no_library()).then(|| root.to_owned())
    }

    /// The files whose types an entry file sees with no import, the nearest first.
    pub(super) fn repository_files(&self, entry: &File) -> Vec<Arc<File>> {
        let names = entry.document().dialect.repository_files;
        if names.is_empty() || !entry.imports_no_library() {
            return Vec::new();
        }
        let mut files: Vec<&Arc<File>> = self
            .files()
            .filter(|file| names.contains(&path::file_name(&file.path)))
            .collect();
        let root = self.repository(&entry.path);
        let is_in_same_repository = |file: &File| root.as_ref().is_some_and(|root| file.path.starts_with(root));
        files.sort_by_key(|file| (Reverse(is_in_same_repository(file)), &file.path));
        files.into_iter().cloned().collect()
    }
}
