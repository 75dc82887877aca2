//! Gathers the files that a link or an exported archive could hold. The core then chooses which of them it does hold.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;
use tela_core::Downgrade;
use tela_core::{Analysis, Design, Package, Project};

use crate::disk::{self, DiskFolder, SKIPPED_CONTENT};
use crate::input::Service;
use crate::paths::{self, is_hidden, relative_to};

/// Files by their project paths.
#[derive(Default)]
pub(super) struct CandidateFiles {
    package: Package,
    /// The paths that were not read. That of a folder ends with a slash.
    unread: BTreeSet<String>,
}

impl CandidateFiles {
    /// Starts with a service's entry file, its imports and its settings.
    pub fn of_service(analysis: &Analysis) -> Self {
        let mut candidates = Self::default();
        for path in analysis.files().chain(analysis.settings().path()) {
            if let Some(source) = analysis.project().source(path) {
                candidates.package.insert(path, source.encode());
            }
        }
        candidates
    }

    pub fn add_archive(&mut self, root: &str) -> Result<()> {
        let archive = disk::read_archive(root)?;
        for (path, mode) in archive.to_design("", "").contents.modes {
            self.package.set_mode(&paths::join(root, &path), mode);
        }
        for (path, content) in archive.into_files() {
            self.package.insert(&paths::join(root, &path), content.to_vec()?);
        }
        Ok(())
    }

    /// Adds a file or a folder.
    pub fn add_path(&mut self, path: &str) -> Result<()> {
        if Path::new(path).is_dir() {
            return self.add_folder(path);
        }
        match disk::read_source(path) {
            Ok(source) => self.package.insert(path, source.encode()),
            Err(_) => _ = self.unread.insert(path.to_owned()),
        }
        if disk::is_executable(Path::new(path)) {
            self.package.set_mode(path, Package::EXECUTABLE_MODE);
        }
        Ok(())
    }

    pub fn add_folder(&mut self, root: &str) -> Result<()> {
        let folder = DiskFolder::open(root)?.skipping_large_files();
        let contents = folder.contents(BTreeSet::new())?;
        for left_out in &contents.left_out {
            self.unread.insert(paths::join(root, &left_out.path));
        }
        for (relative_path, bytes) in contents.files {
            let path = paths::join(root, &relative_path);
            if folder.is_executable(&relative_path) {
                self.package.set_mode(&path, Package::EXECUTABLE_MODE);
            }
            if bytes == SKIPPED_CONTENT {
                self.unread.insert(path);
            } else {
                self.package.insert(&path, bytes);
            }
        }
        Ok(())
    }

    /// Adds the files that the TOSCA files name, apart from those in a folder that has been added whole.
    ///
    /// A template from someone else could name any file on this disk. So a file is read only if it lies under the
    /// closest folder that holds all the TOSCA files, with symbolic links resolved.
    pub fn add_artifacts(&mut self, entry: &str, root: &str) -> Result<()> {
        let is_single_file = root == entry;
        let (mut project, input_folder) = if is_single_file {
            (Project::new(), Path::new(entry).parent().unwrap_or(Path::new(root)))
        } else {
            (Project::rooted(root), Path::new(root))
        };
        for (path, source) in self.package.texts() {
            project.insert(path, source.clone());
        }
        // A single file may lie one folder deep in its package, as in `Definitions/main.yaml`.
        let mut outer_folders = input_folder.ancestors().skip(usize::from(is_single_file));
        let holds_all = |folder: &&Path| {
            self.package
                .texts()
                .keys()
                .all(|path| Path::new(path).starts_with(folder))
        };
        let boundary = fs::canonicalize(outer_folders.find(holds_all).unwrap_or(input_folder))?;
        let real_input_folder = fs::canonicalize(input_folder)?;

        let is_file = |path: &str| Path::new(path).is_file();
        let is_folder = |path: &str| Path::new(path).is_dir();
        for path in project.paths_in_use(&[entry.to_owned()], is_file, is_folder) {
            let is_in_input_folder = Path::new(&path).starts_with(input_folder);
            if project.source(&path).is_some() || (is_in_input_folder && !is_single_file) {
                continue;
            }
            let real_path = fs::canonicalize(&path).unwrap_or_default();
            let may_read = if is_in_input_folder {
                real_path.starts_with(&real_input_folder)
            } else {
                real_path
                    .strip_prefix(&boundary)
                    .is_ok_and(|relative| !relative.ancestors().any(is_hidden))
            };
            if may_read {
                self.add_path(&path)?;
            } else {
                self.unread.insert(if real_path.is_dir() { path + "/" } else { path });
            }
        }
        Ok(())
    }

    /// Puts an exported service in the place of the file that it was made from.
    pub fn add_export(&mut self, export: &Downgrade) {
        self.package.insert(&export.path, export.source.encode());
    }

    /// The files of a CSAR with an exported service and all that it names.
    pub fn into_csar(mut self, export: &Downgrade) -> Package {
        self.package.retain(|path| path == export.path || export.needs(path));
        let mut entry = export.path.as_str();
        while let Some(folder) = self.package.strip_folder() {
            entry = &entry[folder.len() + 1..];
        }
        self.package.with_csar_metadata(entry)
    }

    /// Makes a design of the files. Also returns the folder that its paths are relative to, with a slash at the end.
    pub fn into_design(self, service: &Service) -> Result<(Design, &str)> {
        let absolute = self.package.to_design("", &service.entry).contents;
        let mut design = Design::new(&service.entry, absolute.texts);
        let entry = design.entry.clone();
        let folder = &service.entry[..service.entry.len() - entry.len()];

        design.contents.binaries = with_relative_keys(folder, absolute.binaries);
        design.contents.modes = with_relative_keys(folder, absolute.modes);
        design.contents.left_out = with_relative_keys(folder, self.unread.into_iter().map(|path| (path, None)));
        design.contents.has_all_files = true;
        design.read_layouts();
        design.read_layout(&entry, service.layout.layout_file(&service.entry).text())?;
        if let Some(values) = service.analysis.project().trial_values() {
            design.options.trial_values.insert(entry, values.clone());
        }
        Ok((design, folder))
    }
}

fn with_relative_keys<T>(folder: &str, entries: impl IntoIterator<Item = (String, T)>) -> BTreeMap<String, T> {
    entries
        .into_iter()
        .map(|(path, value)| (relative_to(folder, &path), value))
        .collect()
}
