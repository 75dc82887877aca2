//! Which files of a folder are its services, and which others must be checked so that no TOSCA is passed over.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tela_text::{FileId, path};

use super::{ENTRY, File, META_PATHS, Meta, ProjectFiles, Scope, Settings};
use crate::grammar::VERSION;

/// What a check of a whole folder covers, and what it leaves out. Each list is sorted by path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inventory {
    /// The files to check, each with all that it imports. The services come first.
    pub entries: Vec<EntryFile>,
    /// Whether the folder itself has a `TOSCA.meta` that names its service.
    pub is_package: bool,
    /// The paths of the settings files, without those that are excluded or among the profiles.
    pub settings: Vec<String>,
    /// The TOSCA files that the settings exclude, and that none of the entries imports.
    pub excluded: Vec<String>,
    /// The TOSCA files among the profiles that none of the entries imports.
    pub unused_profiles: Vec<String>,
}

/// A file that is checked on its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EntryFile {
    /// Its path in the project.
    pub path: String,
    /// Why it is checked.
    pub role: Role,
}

/// What an entry file is to its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    /// A service that can be deployed on its own, or the file that a `TOSCA.meta` names.
    Service,
    /// A service with substitution mappings.
    Implementation,
    /// A file of types that no service imports.
    Definitions,
    /// The same within a package that has a `TOSCA.meta`. No processor reads it, so it cannot stop a deployment.
    UnusedDefinitions,
}

impl Role {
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

    /// Whether there are several services besides implementations, so that none stands for the whole folder.
    pub fn is_collection(&self) -> bool {
        !self.is_package && self.entries.iter().filter(|entry| entry.role == Role::Service).count() > 1
    }
}

/// A folder with a `TOSCA.meta`.
struct PackageFolder {
    folder: String,
    /// The path of the file that `Entry-Definitions` names.
    entry: Option<String>,
    /// Those of `Other-Definitions`.
    others: Vec<String>,
}

impl ProjectFiles {
    /// The services at or under a folder, and its other TOSCA files. The empty path is the whole project.
    ///
    /// What lies in an [added library](Self::add_library), or under the `profiles` of the settings, is not among the
    /// entries, unless the folder itself does.
    pub fn inventory(&self, folder: &str) -> Inventory {
        let mut files: Vec<&Arc<File>> = self.files().filter(|file| is_visible_in(&file.path, folder)).collect();
        files.sort_by_key(|file| &file.path);
        let packages: Vec<PackageFolder> = files.iter().filter_map(|file| PackageFolder::of(file)).collect();
        let is_root = |package: &PackageFolder| package.entry.is_some() && path::is_within(folder, &package.folder);
        let mut inventory = Inventory {
            is_package: packages.iter().any(is_root),
            ..Inventory::default()
        };

        let settings = self
            .files()
            .filter(|file| file.is_settings())
            .map(|file| file.settings());
        let mut libraries: Vec<&str> = settings
            .flat_map(Settings::profiles)
            .chain(self.libraries.iter().map(String::as_str))
            .collect();
        libraries.retain(|library| !path::is_within(folder, library));

        let is_library = |file: &File| libraries.iter().any(|library| path::is_within(&file.path, library));
        for file in files.iter().filter(|file| file.is_settings() && !is_library(file)) {
            // Settings that exclude their own file are still in force.
            let mut outer = self.settings_files(&file.path).skip(1);
            if !outer.any(|outer| outer.settings().excludes(&file.path)) {
                inventory.settings.push(file.path.clone());
            }
        }

        let mut definitions = Vec::new();
        for file in files {
            let is_main = packages
                .iter()
                .any(|package| package.entry.as_ref() == Some(&file.path));
            let is_listed = packages.iter().any(|package| package.others.contains(&file.path));
            let role = match () {
                () if !is_main && !is_listed && !is_tosca(file) => continue,
                () if self.is_excluded(&file.path) => {
                    inventory.excluded.push(file.path.clone());
                    continue;
                }
                () if is_library(file) => {
                    inventory.unused_profiles.push(file.path.clone());
                    continue;
                }
                () if is_main => Role::Service,
                () if file.document().substitution_mappings().is_some() => Role::Implementation,
                () if has_service(file) => Role::Service,
                () => {
                    let is_packaged = packages.iter().any(|package| package.holds(&file.path));
                    let role = if is_packaged && !is_listed {
                        Role::UnusedDefinitions
                    } else {
                        Role::Definitions
                    };
                    definitions.push((file, role));
                    continue;
                }
            };
            inventory.entries.push(EntryFile {
                path: file.path.clone(),
                role,
            });
        }

        let services = inventory.entries.iter().filter_map(|entry| self.file(&entry.path));
        let mut reached: HashSet<FileId> = services.flat_map(|file| self.reached_from(file)).collect();
        inventory.entries.extend(self.unreached(definitions, &mut reached));
        let is_unreached = |path: &String| self.file(path).is_some_and(|file| !reached.contains(&file.id));
        inventory.excluded.retain(is_unreached);
        inventory.unused_profiles.retain(is_unreached);
        inventory
    }

    /// Whether any settings above a file exclude it.
    pub fn is_excluded(&self, file: &str) -> bool {
        self.settings_files(file)
            .any(|settings| settings.settings().excludes(file))
    }

    fn reached_from(&self, file: &Arc<File>) -> Vec<FileId> {
        match file.is_repository_type() {
            true => vec![file.id],
            false => Scope::new(self, file).files().map(|file| file.id).collect(),
        }
    }

    /// The outermost of the files that are not yet reached. A 1.x file may count on the types of the file that imports
    /// it, so one that another imports is checked through that.
    fn unreached(&self, mut files: Vec<(&Arc<File>, Role)>, reached: &mut HashSet<FileId>) -> Vec<EntryFile> {
        files.retain(|(file, _)| !reached.contains(&file.id));
        let mut candidates = Vec::from_iter(
            files
                .into_iter()
                .map(|(file, role)| (file, role, self.reached_from(file))),
        );
        // A file reaches at least as much as any that it imports.
        candidates.sort_by_key(|(_, role, imported)| (*role == Role::UnusedDefinitions, Reverse(imported.len())));
        let mut outermost = Vec::new();
        for (file, role, imported) in candidates {
            if !reached.contains(&file.id) {
                reached.extend(imported);
                outermost.push(EntryFile {
                    path: file.path.clone(),
                    role,
                });
            }
        }
        outermost.sort_by(|a, b| a.path.cmp(&b.path));
        outermost
    }
}

impl PackageFolder {
    fn of(file: &File) -> Option<Self> {
        let folders = META_PATHS.iter().filter_map(|meta| file.path.strip_suffix(meta));
        let folder = { folders }.find(|folder| folder.is_empty() || folder.ends_with('/'))?;
        let meta = Meta::read(file.source.text());
        Some(Self {
            folder: folder.to_owned(),
            entry: meta.get(ENTRY).map(|entry| path::join(folder, &entry.path())),
            others: meta.others().iter().map(|other| path::join(folder, other)).collect(),
        })
    }

    /// A `TOSCA.meta` that names no entry file does not tell which files are used.
    fn holds(&self, file: &str) -> bool {
        self.entry.is_some() && file.starts_with(&self.folder)
    }
}

/// What is hidden, such as the settings of a CI service or an editor's lock file, is no part of a service.
fn is_visible_in(file: &str, folder: &str) -> bool {
    let inner = file.get(folder.trim_end_matches('/').len()..).unwrap_or_default();
    path::is_within(file, folder) && !inner.split('/').any(|name| name.starts_with('.'))
}

/// Whether a line starts with one of some keys. This needs no YAML that is well-formed.
fn has_top_key(text: &str, keys: &[&str]) -> bool {
    text.split(['\n', '\r']).any(|line| {
        keys.iter()
            .any(|key| line.trim_start_matches(['"', '\'']).starts_with(key))
    })
}

/// Whether a YAML file is plainly meant as TOSCA, however broken it is.
pub fn looks_like_tosca(path: &str, text: &str) -> bool {
    let first_line = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with(['#', '-']));
    path::has_ending(path, &["tosca"])
        // The beginning of the keyname also finds most of its misspellings.
        || has_top_key(text, &["tosca_def", "topology_template", "service_template:"])
        || first_line.is_some_and(|line| line.contains(VERSION))
}

pub fn is_tosca(file: &File) -> bool {
    let text = file.source.text();
    if !path::is_yaml(&file.path) || file.is_settings() {
        return false;
    }
    // Other YAML may speak of TOSCA, in a comment or a text, so only the keys of its root decide.
    let is_read_as_tosca = || {
        let document = file.document();
        let has_version = document.root.as_ref().is_some_and(|root| root.get(VERSION).is_some());
        has_version || document.service.is_some() || !document.envelope.is_empty()
    };
    let may_be_tosca = text.contains(VERSION) || text.contains("_template");
    looks_like_tosca(&file.path, text) || (may_be_tosca && is_read_as_tosca())
}

fn has_service(file: &File) -> bool {
    let document = file.document();
    let may_have_more = document.root.is_none() || document.is_flawed;
    let speaks_of_one = || {
        ["node_templates", "topology_template"]
            .iter()
            .any(|key| file.source.text().contains(key))
    };
    document.service.is_some() || (may_have_more && speaks_of_one())
}
