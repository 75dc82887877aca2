//! A path from the command line, opened as a [`Workspace`].
//!
//! The page has all of a project's files from the start. The command reads them from the disk as they are needed, and
//! that is all that this module adds to the workspace.

mod changes;
mod more_files;
mod service;
mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use more_files::MAX_SCRIPT_BYTES;
pub use service::Service;
use tela_core::Orchestrator;
use tela_core::{Inventory, Package, Project, Settings, Source, Workspace};

use crate::bad_input::BadInput;
use crate::disk::{self, UnreadPath};
use crate::messages;
use crate::paths::{self, existing_project_path, project_path};

/// The flags that say how any input is read.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The paths from `--profiles`.
    pub profiles: &'a [PathBuf],
    /// The file from `--inputs`.
    pub inputs: Option<&'a Path>,
    /// The tool from `--target`.
    pub target: Option<&'static Orchestrator>,
    pub is_strict: bool,
}

/// A file, a folder or an archive, with its settings and its profiles.
///
/// The files of an archive get project paths under the archive's own, as if it were a folder.
pub struct Input {
    pub workspace: Workspace,
    /// The project path of the file, folder or archive.
    root: String,
    /// The files of the folder or archive. It is `None` for a single file.
    package: Option<Package>,
    is_archive: bool,
    /// The paths from `--profiles` and from the settings.
    libraries: Vec<String>,
    /// The roots of the type repositories that have been read.
    type_repositories: BTreeSet<String>,
    pub unread: Vec<UnreadPath>,
    /// What each changed file held when it was read, until it is saved. A new file has `None`.
    originals: BTreeMap<String, Option<Source>>,
}

impl Input {
    /// Opens a path, and prints a note for each part of it that could not be read.
    pub fn open(path: &Path, options: Options) -> Result<Self> {
        let input = Self::open_silently(path, options)?;
        for unread in &input.unread {
            messages::note(format_args!("could not read {unread}"));
        }
        Ok(input)
    }

    /// Opens a path. The caller must report what is in [`Self::unread`].
    pub fn open_silently(path: &Path, options: Options) -> Result<Self> {
        let root = project_path(path)?;
        let is_archive = !path.is_dir() && Package::is_archive(&root);
        let (package, unread) = if is_archive {
            (Some(disk::read_archive(&root)?), Vec::new())
        } else if path.is_dir() {
            let (package, unread) = disk::read_folder(&root)?;
            (Some(package), unread)
        } else {
            (None, Vec::new())
        };
        let mut input = Self::without_own_files(root, package, options, is_archive)?;
        input.unread.splice(..0, unread);
        input.add_own_files()?;
        input.note_unreadable_files();
        Ok(input)
    }

    /// Opens a single file with a text that need not be on the disk.
    pub fn with_text(path: &str, source: Source, options: Options) -> Result<Self> {
        let mut input = Self::without_own_files(path.to_owned(), None, options, false)?;
        input.workspace.set_file(path, source);
        Ok(input)
    }

    fn without_own_files(root: String, package: Option<Package>, options: Options, is_archive: bool) -> Result<Self> {
        let mut project = match package {
            Some(_) => Project::rooted(&root),
            None => Project::new(),
        };
        project.set_strict(options.is_strict);
        project.set_target(options.target);

        let mut input = Self {
            workspace: Workspace::new(project),
            root,
            package,
            is_archive,
            libraries: Vec::new(),
            type_repositories: BTreeSet::new(),
            unread: Vec::new(),
            originals: BTreeMap::new(),
        };
        for library in options.profiles {
            input.add_library(existing_project_path(library)?)?;
        }
        input.read_settings()?;
        Ok(input)
    }

    /// The path of the file itself, or of the entry file of the folder or archive.
    pub fn entry(&self) -> Result<String> {
        let Some(package) = &self.package else {
            return Ok(self.root.clone());
        };
        let entry = disk::entry_of_package(&self.root, package, self.is_archive)?;
        Ok(paths::join(&self.root, &entry))
    }

    /// The path of the folder or archive. Returns `None` for a single file.
    pub fn folder(&self) -> Option<&str> {
        self.package.as_ref().map(|_| self.root.as_str())
    }

    /// The path of the folder or archive, or else of the folder that the single file is in.
    pub fn surrounding_folder(&self) -> &str {
        self.folder().unwrap_or(tela_core::path::folder(&self.root))
    }

    /// The services and other TOSCA files of the folder or archive. Returns `None` for a single file.
    pub fn inventory(&self) -> Option<Inventory> {
        self.folder().map(|folder| self.workspace.inventory(folder))
    }

    pub fn is_archive(&self) -> bool {
        self.is_archive
    }

    pub fn is_settings_file(&self, path: &str) -> bool {
        let source = self.workspace.project().source(path);
        source.is_some_and(|source| Settings::is_settings_file(path, source.text()))
    }

    /// Whether a file is among the profiles, which no command changes. A profile folder that was itself given as the
    /// input does not count.
    pub fn is_library(&self, path: &str) -> bool {
        let is_in_input = self.package.is_some() && Path::new(path).starts_with(&self.root);
        self.libraries.iter().any(|library| {
            let holds_input = Path::new(&self.root).starts_with(library);
            Path::new(path).starts_with(library) && !(is_in_input && holds_input)
        })
    }

    /// The paths of all files of the folder or archive that may hold TOSCA, including those that could not be read.
    pub fn all_paths(&self) -> Vec<String> {
        let mut all_paths = Vec::new();
        if let Some(package) = &self.package {
            let undecodable = package.undecodable_tosca_files().map(|(path, _)| path);
            let relative_paths = package.texts().keys().chain(undecodable);
            all_paths.extend(relative_paths.map(|path| paths::join(&self.root, path)));
        }
        all_paths.extend(self.unread.iter().map(|unread| unread.path.clone()));
        all_paths
    }

    /// What is wrong with the folder or archive as a whole, and which of its TOSCA files are not text.
    pub fn package_errors(&self) -> Vec<BadInput> {
        let Some(package) = &self.package else {
            return Vec::new();
        };
        let mut errors = Vec::new();
        if (self.is_archive || package.has_meta())
            && let Err(error) = package.entry()
        {
            errors.push(BadInput::package(&self.root, &error));
        }
        for (path, error) in package.undecodable_tosca_files() {
            let path = paths::join(&self.root, path);
            if !self.workspace.project().is_excluded(&path) && !self.is_library(&path) {
                errors.push(BadInput::text(&path, &error));
            }
        }
        errors
    }

    fn add_own_files(&mut self) -> Result<()> {
        let Some(package) = &self.package else {
            self.workspace.set_file(&self.root, disk::read_source(&self.root)?);
            return Ok(());
        };
        for (path, source) in package.texts() {
            self.workspace.set_file(&paths::join(&self.root, path), source.clone());
        }
        Ok(())
    }

    /// Tells the project which files could not be read, so that a rewrite refuses to go ahead without them.
    fn note_unreadable_files(&mut self) {
        let Some(package) = &self.package else { return };
        self.workspace.change_project(|project| {
            for (path, error) in package.undecodable_tosca_files() {
                let bytes = package.binaries()[path].blob.in_memory();
                project.note_unreadable(&paths::join(&self.root, path), &error.to_string(), bytes);
            }
            for unread in &self.unread {
                // A broken link has no content that a rewrite could miss.
                if !disk::is_broken_link(Path::new(&unread.path)) {
                    project.note_unreadable(&unread.path, &unread.cause, None);
                }
            }
        });
    }
}
