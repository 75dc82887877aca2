//! Which files the TOSCA files of a project name: by an import, as an artifact, in `TOSCA.meta`, and so on.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use tela_text::path;
use tela_yaml::Name;

use super::imports::ImportResolver;
use super::inventory::is_tosca;
use super::{File, META_PATHS, Meta, Missing, ProjectFiles, Resolution};
use crate::ast::{FileName, FileNames};
use crate::dialect::Dialect;

/// A path at which a named file may be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The folder that the written path then starts from.
    pub start: String,
    pub path: String,
}

/// A written path without its `file:`. None for any other URL, and for a text of several lines.
pub fn local_path(written: &str) -> Option<&str> {
    let local = written
        .strip_prefix("file://")
        .or(written.strip_prefix("file:"))
        .unwrap_or(written);
    (!local.contains([':', '\n'])).then_some(local)
}

impl ProjectFiles {
    /// Each path at which there may be a file or a folder that the TOSCA files or a `TOSCA.meta` name: imports,
    /// artifacts, implementations, icons and so on. It does not matter whether the project has anything there.
    pub fn named_paths(&self) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        for file in self.files() {
            paths.extend(named_in_meta(file));
        }
        for file in self.tosca_files() {
            for resolution in ImportResolver::new(self, &file).resolve(&file) {
                paths.extend(
                    resolution
                        .files()
                        .iter()
                        .filter(|file| !file.is_builtin())
                        .map(|file| file.path.clone()),
                );
                let Resolution::Missing(places) = resolution else {
                    continue;
                };
                for place in places {
                    if let Missing::File(path) = place {
                        paths.insert(path);
                    }
                }
            }
            for name in file.document().file_names().files {
                paths.extend(self.places_of(&file, &name).into_iter().map(|place| place.path));
            }
        }
        paths
    }

    /// For each import of a file, the paths at which a file that the project lacks would be found.
    pub fn vacant_places(&self, file: &File) -> Vec<Vec<String>> {
        let paths = |resolution: Resolution| match resolution {
            Resolution::InLibrary(_, paths) => paths,
            Resolution::Missing(places) => {
                let path = |place| {
                    if let Missing::File(path) = place {
                        Some(path)
                    } else {
                        None
                    }
                };
                places.into_iter().filter_map(path).collect()
            }
            _ => Vec::new(),
        };
        ImportResolver::new(self, file)
            .resolve(file)
            .into_iter()
            .map(paths)
            .collect()
    }

    /// Some entry files, the TOSCA files that are not hidden, and the files and folders that all these name. Of the
    /// places at which one may be, only the first that has something counts.
    pub fn named_by(
        &self,
        entries: &[String],
        is_file: impl Fn(&str) -> bool,
        is_folder: impl Fn(&str) -> bool,
    ) -> BTreeSet<String> {
        // A TOSCA file in a hidden folder is some tool's copy. The folders around the entry files do not count.
        let is_visible = |file: &&Arc<File>| {
            let shared = entries
                .iter()
                .map(|entry| path::common_folder([entry.as_str(), &file.path]).len())
                .max();
            !path::is_hidden(&file.path[shared.unwrap_or_default()..])
        };
        let entry_files = entries.iter().filter_map(|entry| self.file(entry));
        let files = self.with_imports(entry_files.chain(self.evident_tosca_files().into_iter().filter(is_visible)));
        let names: Vec<FileNames> = files.iter().map(|file| file.document().file_names()).collect();
        let artifacts: HashSet<&Name> = names.iter().flat_map(|names| &names.artifacts).collect();

        let mut named: BTreeSet<String> = files.iter().map(|file| file.path.clone()).collect();
        let in_meta = self.files().filter(is_visible).flat_map(|file| named_in_meta(file));
        named.extend(in_meta.filter(|path| is_file(path) || is_folder(path)));
        for (file, names) in files.iter().zip(&names) {
            for name in &names.files {
                let may_be_folder = !(name.may_name_artifact && artifacts.contains(&name.name));
                let mut paths = self.places_of(file, name).into_iter().map(|place| place.path);
                named.extend(paths.find(|path| is_file(path) || (may_be_folder && is_folder(path))));
            }
        }
        named
    }

    /// The files that are TOSCA, each read in the dialect that holds for it. Those that one of them imports, or that a
    /// `TOSCA.meta` names as definitions, count whatever their endings.
    pub fn tosca_files(&self) -> Vec<Arc<File>> {
        self.with_imports(self.evident_tosca_files())
    }

    /// The files that are known to be TOSCA with no help from an import.
    fn evident_tosca_files(&self) -> Vec<&Arc<File>> {
        let listed: HashSet<String> = self.files().flat_map(|file| named_in_meta(file)).collect();
        let is_start = |file: &&Arc<File>| {
            let says_so = || !file.is_settings() && super::looks_like_tosca(&file.path, file.source.text());
            let has_no_other_ending = listed.contains(&file.path) || !path::file_name(&file.path).contains('.');
            is_tosca(file) || (has_no_other_ending && says_so())
        };
        self.files().filter(is_start).collect()
    }

    /// Some files and all that they import, each read in the dialect that holds for it.
    pub fn with_imports<'a>(&self, starts: impl IntoIterator<Item = &'a Arc<File>>) -> Vec<Arc<File>> {
        let mut files: Vec<Arc<File>> = Vec::new();
        let mut seen = HashSet::new();
        for file in starts.into_iter().filter(|file| seen.insert(file.id)) {
            let chosen = self.settings(&file.path).dialect().and_then(Dialect::named);
            files.push(chosen.map_or(file, |dialect| file.read_as(dialect)).clone());
        }
        let mut next = 0;
        while let Some(file) = files.get(next).cloned() {
            for resolution in ImportResolver::new(self, &file).resolve(&file) {
                for imported in resolution
                    .files()
                    .iter()
                    .filter(|file| !file.is_builtin() && seen.insert(file.id))
                {
                    files.push(imported.read_as(file.document().dialect).clone());
                }
            }
            next += 1;
        }
        files
    }

    /// Where the file that a word names may be, the likeliest first.
    pub fn places_of(&self, file: &File, name: &FileName) -> Vec<Place> {
        let Some(repository) = &name.repository else {
            return self.places_from(&file.path, &name.name);
        };
        let defined = file
            .document()
            .repositories
            .iter()
            .find(|(defined, _)| defined == repository);
        let Some(address) = defined.and_then(|(_, url)| url.as_ref()) else {
            return Vec::new();
        };
        let in_repository = |folder: Place| Place {
            path: path::join(&folder.path, &name.name),
            start: folder.path,
        };
        self.places_from(&file.path, address)
            .into_iter()
            .map(in_repository)
            .collect()
    }

    /// Where a path that is written in a file may lead. Packages also name files from their root, or from a folder or
    /// two above.
    pub fn places_from(&self, file: &str, written: &str) -> Vec<Place> {
        let Some(local) = local_path(written) else {
            return Vec::new();
        };
        let decoded = percent_decode_str(local).decode_utf8_lossy();
        let above = ["", "..", "../.."].map(|up| path::join(path::folder(file), up));
        let mut places = Vec::new();
        for start in above.into_iter().chain(self.root.clone()) {
            for spelling in [local, &decoded] {
                let path = path::join(&start, spelling);
                // A folder around the file itself, such as `.`, would stand for the whole project.
                let is_around = path != file && (path::is_within(file, &path) || path::file_name(&path) == "..");
                if !is_around && places.iter().all(|place: &Place| place.path != path) {
                    places.push(Place {
                        start: start.clone(),
                        path,
                    });
                }
            }
        }
        places
    }
}

/// The paths in a `TOSCA.meta`, or none for any other file. The blocks that only describe a file do not count.
fn named_in_meta(file: &File) -> Vec<String> {
    let mut folders = META_PATHS.iter().filter_map(|meta| file.path.strip_suffix(meta));
    let Some(folder) = folders.find(|folder| folder.is_empty() || folder.ends_with('/')) else {
        return Vec::new();
    };
    let meta = Meta::read(file.source.text());
    let entries = meta
        .0
        .iter()
        .filter(|pair| pair.key.to_ascii_lowercase().contains("entry-"));
    let paths = entries
        .map(|pair| pair.path())
        .chain(meta.others())
        .filter(|path| !path.is_empty());
    paths.map(|named| path::join(folder, &named)).collect()
}
