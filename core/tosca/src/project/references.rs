//! Finds the files that a project's TOSCA files refer to: by an import, as an artifact, in `TOSCA.meta`, and so on.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use tela_text::path;
use tela_yaml::Name;

use super::imports::direct_imports;
use super::meta::package_root;
use super::{
    File, ImportResolution, ImportResolver, MetaEntry, MetaFile, ProjectFiles, is_tosca, local_path, looks_like_tosca,
};
use crate::ast::{FileReference, FileReferences};

/// A path at which a referenced file may be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CandidatePath {
    /// The folder that the written path is taken to be relative to.
    pub start: String,
    /// The resulting path in the project.
    pub path: String,
}

impl ProjectFiles {
    /// Every path that a TOSCA file or a `TOSCA.meta` may refer to: imports, artifacts, implementations, icons and so
    /// on. It does not matter whether the project has a file or a folder there.
    pub fn named_paths(&self) -> BTreeSet<String> {
        let mut paths: BTreeSet<String> = self.files().flat_map(|file| paths_in_meta(file)).collect();
        for file in self.tosca_files() {
            for resolution in ImportResolver::new(self, &file).resolve(&file) {
                if matches!(resolution, ImportResolution::Missing(_)) {
                    paths.extend(resolution.vacant_paths());
                }
                let imported = resolution.files().iter().filter(|file| !file.is_builtin());
                paths.extend(imported.map(|file| file.path.clone()));
            }
            for reference in file.document().file_references().files {
                let candidates = self.candidates_for_reference(&file, &reference);
                paths.extend(candidates.into_iter().map(|candidate| candidate.path));
            }
        }
        paths
    }

    /// For each import of a file, the paths at which the project has no file and the import would find one.
    pub fn vacant_import_paths(&self, file: &File) -> Vec<Vec<String>> {
        let resolutions = ImportResolver::new(self, file).resolve(file);
        resolutions.iter().map(ImportResolution::vacant_paths).collect()
    }

    /// The paths of some entry files, of the TOSCA files that are not hidden, and of the files and folders that any of
    /// those refer to.
    ///
    /// `is_file` and `is_folder` tell what exists. Of the candidate paths of a reference, only the first that exists
    /// counts.
    pub fn paths_in_use(
        &self,
        entries: &[String],
        is_file: impl Fn(&str) -> bool,
        is_folder: impl Fn(&str) -> bool,
    ) -> BTreeSet<String> {
        let is_visible = |file: &&Arc<File>| !is_hidden_from(entries, &file.path);
        let entry_files = entries.iter().filter_map(|entry| self.file(entry));
        let visible_files = self.evident_tosca_files().into_iter().filter(is_visible);
        let files = self.with_imports(entry_files.chain(visible_files));
        let mut used: BTreeSet<String> = files.iter().map(|file| file.path.clone()).collect();

        let in_meta = self.files().filter(is_visible).flat_map(|file| paths_in_meta(file));
        used.extend(in_meta.filter(|path| is_file(path) || is_folder(path)));

        let references: Vec<FileReferences> = files.iter().map(|file| file.document().file_references()).collect();
        let artifacts: HashSet<&Name> = references.iter().flat_map(|references| &references.artifacts).collect();
        for (file, references) in files.iter().zip(&references) {
            for reference in &references.files {
                let names_artifact = reference.may_name_artifact && artifacts.contains(&reference.name);
                let exists = |path: &String| is_file(path) || (!names_artifact && is_folder(path));
                let candidates = self.candidates_for_reference(file, reference);
                used.extend(candidates.into_iter().map(|candidate| candidate.path).find(exists));
            }
        }
        used
    }

    /// Every TOSCA file, read in the dialect that applies to it. A file that one of them imports, or that a
    /// `TOSCA.meta` names as definitions, counts whatever its file extension is.
    pub fn tosca_files(&self) -> Vec<Arc<File>> {
        self.with_imports(self.evident_tosca_files())
    }

    /// The files that are known to be TOSCA without following any import.
    fn evident_tosca_files(&self) -> Vec<&Arc<File>> {
        let in_meta: HashSet<String> = self.files().flat_map(|file| paths_in_meta(file)).collect();
        let is_tosca_despite_extension = |file: &File| {
            let ignores_extension = in_meta.contains(&file.path) || !path::file_name(&file.path).contains('.');
            ignores_extension && !file.is_settings() && looks_like_tosca(&file.path, file.source.text())
        };
        self.files()
            .filter(|file| is_tosca(file) || is_tosca_despite_extension(file))
            .collect()
    }

    /// Some files and all that they import, each read in the dialect that applies to it.
    pub fn with_imports<'a>(&self, starts: impl IntoIterator<Item = &'a Arc<File>>) -> Vec<Arc<File>> {
        let mut files: Vec<Arc<File>> = Vec::new();
        let mut seen = HashSet::new();
        for file in starts {
            if seen.insert(file.id) {
                let dialect = self.configured_dialect(&file.path);
                files.push(dialect.map_or(file, |dialect| file.read_as(dialect)).clone());
            }
        }

        let mut next = 0;
        while let Some(file) = files.get(next).cloned() {
            next += 1;
            for imported in direct_imports(self, &file) {
                if !imported.is_builtin() && seen.insert(imported.id) {
                    files.push(imported.read_as(file.document().dialect).clone());
                }
            }
        }
        files
    }

    /// The paths at which the file that a `reference` in `file` names may be, the most likely first.
    pub fn candidates_for_reference(&self, file: &File, reference: &FileReference) -> Vec<CandidatePath> {
        let Some(repository) = &reference.repository else {
            return self.candidates_for_path(&file.path, &reference.name);
        };
        let repositories = &file.document().repositories;
        let Some((_, Some(url))) = repositories.iter().find(|(name, _)| name == repository) else {
            return Vec::new();
        };
        let in_repository = |folder: CandidatePath| CandidatePath {
            path: path::join(&folder.path, &reference.name),
            start: folder.path,
        };
        let folders = self.candidates_for_path(&file.path, url);
        folders.into_iter().map(in_repository).collect()
    }

    /// The paths that a path `written` in `file` may mean, the most likely first.
    ///
    /// It should be relative to the file's folder, but packages also write paths from one or two folders above, or from
    /// their root.
    pub fn candidates_for_path(&self, file: &str, written: &str) -> Vec<CandidatePath> {
        let Some(local) = local_path(written) else {
            return Vec::new();
        };
        let decoded = percent_decode_str(local).decode_utf8_lossy();
        let folders = ["", "..", "../.."].map(|up| path::join(path::folder(file), up));

        let mut candidates: Vec<CandidatePath> = Vec::new();
        for start in folders.into_iter().chain(self.root.clone()) {
            for relative in [local, &decoded] {
                let path = path::join(&start, relative);
                // A folder that contains the file itself, such as `.`, would pull in the whole project.
                let contains_file = path != file && (path::is_within(file, &path) || path::file_name(&path) == "..");
                if !contains_file && candidates.iter().all(|candidate| candidate.path != path) {
                    candidates.push(CandidatePath {
                        start: start.clone(),
                        path,
                    });
                }
            }
        }
        candidates
    }
}

/// Whether a file is hidden, as the copies that tools keep are. A hidden folder around an entry file does not count.
fn is_hidden_from(entries: &[String], file: &str) -> bool {
    let shared_lengths = entries
        .iter()
        .map(|entry| path::common_folder([entry.as_str(), file]).len());
    path::is_hidden(&file[shared_lengths.max().unwrap_or_default()..])
}

/// The paths under the `Entry-…` and `Other-Definitions` keys of a `TOSCA.meta`. Any other file has none.
///
/// The blocks that only describe a file do not count.
fn paths_in_meta(file: &File) -> Vec<String> {
    let Some(root) = package_root(&file.path) else {
        return Vec::new();
    };
    let meta = MetaFile::read(file.source.text());
    meta.0
        .iter()
        .filter(|entry| entry.key.to_ascii_lowercase().contains("entry-"))
        .map(MetaEntry::path)
        .chain(meta.other_definitions())
        .filter(|path| !path.is_empty())
        .map(|path| path::join(root, &path))
        .collect()
}
