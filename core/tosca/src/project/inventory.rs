//! Lists the services of a folder, and the other files that must be checked so that no TOSCA in it is missed.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tela_text::{FileId, path};

use super::detection::{has_service, is_tosca};
use super::meta::package_root;
use super::{ENTRY_DEFINITIONS, File, MetaFile, ProjectFiles, Scope};

/// What a check of a whole folder covers, and what it leaves out. Each list is sorted by path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inventory {
    /// The files to check, each together with all that it imports. The services come first.
    pub entries: Vec<EntryFile>,
    /// Whether the folder itself has a `TOSCA.meta` that names its service.
    pub is_package: bool,
    /// The paths of the settings files, except those that are excluded or in a library.
    pub settings: Vec<String>,
    /// The TOSCA files that the settings exclude, and that none of the entries imports.
    pub excluded: Vec<String>,
    /// The TOSCA files in libraries that none of the entries imports.
    pub unused_profiles: Vec<String>,
}

/// A file that is checked on its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EntryFile {
    /// The path of the file in the project.
    pub path: String,
    /// Why the file is checked.
    pub role: EntryRole,
}

/// The role of an entry file in its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum EntryRole {
    /// A service that can be deployed on its own, or the file that a `TOSCA.meta` names as its entry.
    Service,
    /// A service with substitution mappings.
    Implementation,
    /// A file of types that no service imports.
    Definitions,
    /// A file of types that no service imports, in a package whose `TOSCA.meta` does not list it. No processor reads
    /// such a file, so it cannot stop a deployment.
    UnusedDefinitions,
}

impl EntryRole {
    /// Whether the file counts as a service.
    pub fn is_service(self) -> bool {
        matches!(self, Self::Service | Self::Implementation)
    }
}

impl Inventory {
    /// How many of the entries are services.
    pub fn service_count(&self) -> usize {
        self.entries.iter().filter(|entry| entry.role.is_service()).count()
    }

    /// Whether the folder has several services apart from implementations, so that none of them is the main one.
    pub fn is_collection(&self) -> bool {
        !self.is_package
            && self
                .entries
                .iter()
                .filter(|entry| entry.role == EntryRole::Service)
                .count()
                > 1
    }
}

/// A folder with a `TOSCA.meta`.
struct PackageFolder {
    root: String,
    /// The path of the file that `Entry-Definitions` names.
    entry: Option<String>,
    /// The paths of the files that `Other-Definitions` names.
    other_definitions: Vec<String>,
}

impl PackageFolder {
    /// Returns `None` unless the file is a `TOSCA.meta`.
    fn from_meta(file: &File) -> Option<Self> {
        let root = package_root(&file.path)?;
        let meta = MetaFile::read(file.source.text());
        Some(Self {
            root: root.to_owned(),
            entry: meta.get(ENTRY_DEFINITIONS).map(|entry| path::join(root, &entry.path())),
            other_definitions: meta
                .other_definitions()
                .iter()
                .map(|path| path::join(root, path))
                .collect(),
        })
    }
}

impl ProjectFiles {
    /// Lists the services in a folder or below it, and its other TOSCA files. The empty path is the whole project.
    ///
    /// Files in an [added library](Self::add_library), or under the `profiles` of the settings, are not among the
    /// entries, unless the folder itself is in that library.
    pub fn inventory(&self, folder: &str) -> Inventory {
        let mut files: Vec<&Arc<File>> = self.files().filter(|file| is_visible_in(&file.path, folder)).collect();
        files.sort_by_key(|file| &file.path);
        let packages: Vec<PackageFolder> = files.iter().filter_map(|file| PackageFolder::from_meta(file)).collect();
        let libraries = self.libraries_not_containing(folder);
        let is_in_library = |file: &File| libraries.iter().any(|library| path::is_within(&file.path, library));

        let covers_folder = |package: &PackageFolder| package.entry.is_some() && path::is_within(folder, &package.root);
        let mut inventory = Inventory {
            is_package: packages.iter().any(covers_folder),
            ..Inventory::default()
        };
        let mut definitions = Vec::new();
        for file in files {
            if file.is_settings() && !is_in_library(file) && !self.is_excluded_by_outer_settings(file) {
                inventory.settings.push(file.path.clone());
            }

            if !is_named_in_meta(file, &packages) && !is_tosca(file) {
                continue;
            }
            let path = file.path.clone();
            if self.is_excluded(&path) {
                inventory.excluded.push(path);
            } else if is_in_library(file) {
                inventory.unused_profiles.push(path);
            } else {
                match role_of(file, &packages) {
                    role if role.is_service() => inventory.entries.push(EntryFile { path, role }),
                    role => definitions.push((file, role)),
                }
            }
        }

        let services = inventory.entries.iter().filter_map(|entry| self.file(&entry.path));
        let mut covered: HashSet<FileId> = services.flat_map(|file| self.files_checked_with(file)).collect();
        inventory
            .entries
            .extend(self.cover_definitions(definitions, &mut covered));

        let is_uncovered = |path: &String| self.file(path).is_some_and(|file| !covered.contains(&file.id));
        inventory.excluded.retain(is_uncovered);
        inventory.unused_profiles.retain(is_uncovered);
        inventory
    }

    /// The entries of a folder's inventory whose check reads one of some files: as its entry, an import or its settings.
    pub fn entries_that_read(&self, folder: &str, paths: &[&str]) -> Vec<String> {
        let wanted: HashSet<FileId> = paths.iter().filter_map(|path| Some(self.file(path)?.id)).collect();
        let reads_one = |entry: &Arc<File>| {
            let settings = self.settings_files(&entry.path).next().map(|settings| settings.id);
            self.files_checked_with(entry)
                .into_iter()
                .chain(settings)
                .any(|id| wanted.contains(&id))
        };
        let entries = self.inventory(folder).entries.into_iter().map(|entry| entry.path);
        entries.filter(|path| self.file(path).is_some_and(reads_one)).collect()
    }

    /// The libraries of every settings file and those that were added, except any that `folder` is inside.
    fn libraries_not_containing(&self, folder: &str) -> Vec<&str> {
        self.files()
            .filter(|file| file.is_settings())
            .flat_map(|file| file.settings().profiles())
            .chain(self.libraries.iter().map(String::as_str))
            .filter(|library| !path::is_within(folder, library))
            .collect()
    }

    /// A `tela.yaml` that excludes itself is still in force, so only those in the folders above it count.
    fn is_excluded_by_outer_settings(&self, settings: &File) -> bool {
        let mut outer_files = self.settings_files(&settings.path).skip(1);
        outer_files.any(|outer| outer.settings().excludes(&settings.path))
    }

    /// The files that are checked when `entry` is checked.
    fn files_checked_with(&self, entry: &Arc<File>) -> Vec<FileId> {
        if entry.is_repository_type() {
            vec![entry.id]
        } else {
            Scope::new(self, entry).files().map(|file| file.id).collect()
        }
    }

    /// Picks entry files among `definitions` until all of them are `covered`.
    ///
    /// A 1.x file may rely on the types of the file that imports it, so an imported file is checked through its
    /// importer.
    fn cover_definitions(
        &self,
        definitions: Vec<(&Arc<File>, EntryRole)>,
        covered: &mut HashSet<FileId>,
    ) -> Vec<EntryFile> {
        let mut candidates: Vec<_> = definitions
            .into_iter()
            .filter(|(file, _)| !covered.contains(&file.id))
            .map(|(file, role)| (file, role, self.files_checked_with(file)))
            .collect();
        // A file covers at least as many files as any that it imports, so this order puts importers first.
        candidates.sort_by_key(|(_, role, checked)| (*role == EntryRole::UnusedDefinitions, Reverse(checked.len())));

        let mut entries = Vec::new();
        for (file, role, checked) in candidates {
            if !covered.contains(&file.id) {
                covered.extend(checked);
                entries.push(EntryFile {
                    path: file.path.clone(),
                    role,
                });
            }
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries
    }
}

fn role_of(file: &File, packages: &[PackageFolder]) -> EntryRole {
    // A `TOSCA.meta` that names no entry file does not tell which files are used.
    let is_around_file = |package: &PackageFolder| package.entry.is_some() && file.path.starts_with(&package.root);

    if is_package_entry(file, packages) {
        EntryRole::Service
    } else if file.document().substitution_mappings().is_some() {
        EntryRole::Implementation
    } else if has_service(file) {
        EntryRole::Service
    } else if packages.iter().any(is_around_file) && !is_named_in_meta(file, packages) {
        EntryRole::UnusedDefinitions
    } else {
        EntryRole::Definitions
    }
}

fn is_package_entry(file: &File, packages: &[PackageFolder]) -> bool {
    packages
        .iter()
        .any(|package| package.entry.as_ref() == Some(&file.path))
}

fn is_named_in_meta(file: &File, packages: &[PackageFolder]) -> bool {
    let lists_file = |package: &PackageFolder| package.other_definitions.contains(&file.path);
    is_package_entry(file, packages) || packages.iter().any(lists_file)
}

/// Whether a file is in a folder and not hidden. Hidden files, such as the settings of a CI service or an editor's lock
/// file, are no part of a service.
fn is_visible_in(file: &str, folder: &str) -> bool {
    let relative = file.get(folder.trim_end_matches('/').len()..).unwrap_or_default();
    path::is_within(file, folder) && !relative.split('/').any(|name| name.starts_with('.'))
}
