//! Reads the `tela.yaml` files that apply to an input, and the profiles that they name.

use std::path::Path;

use anyhow::Result;
use tela_core::{Package, Settings};

use super::Input;
use crate::disk::{self, UnreadPath};
use crate::paths;

impl Input {
    /// Reads the settings above the input and within it, and then their profiles.
    pub(super) fn read_settings(&mut self) -> Result<()> {
        for path in Settings::candidate_paths(&self.root).filter(|path| Path::new(path).is_file()) {
            match disk::read_source(&path) {
                Ok(source) => self.workspace.set_file(&path, source),
                Err(error) => self.unread.push(UnreadPath::from_read_error(&path, &error)),
            }
        }

        // One file from each part of the input that has settings of its own.
        let mut samples = vec![match self.folder() {
            Some(folder) => paths::join(folder, Settings::FILE_NAME),
            None => self.root.clone(),
        }];
        for (path, source) in self.package.iter().flat_map(Package::texts) {
            if Settings::is_settings_file(path, source.text()) {
                let path = paths::join(&self.root, path);
                self.workspace.set_file(&path, source.clone());
                samples.push(path);
            }
        }

        samples.iter().try_for_each(|sample| self.read_profiles_of(sample))
    }

    /// Reads the profiles that the settings of a file name, unless that has been done.
    pub fn read_profiles_of(&mut self, file: &str) -> Result<()> {
        let settings = self.workspace.project().settings(file);
        // An archive may come from anyone, so it must not decide what is read from this disk.
        if self.is_archive
            && settings
                .path()
                .is_some_and(|path| Path::new(path).starts_with(&self.root))
        {
            return Ok(());
        }
        let libraries: Vec<String> = settings.profiles().map(str::to_owned).collect();
        // The checks report a path that does not exist, at its line in the settings.
        for library in libraries.into_iter().filter(|library| Path::new(library).exists()) {
            self.add_library(library)?;
        }
        Ok(())
    }

    /// Reads a file or folder of profiles, unless that has been done.
    pub(super) fn add_library(&mut self, library: String) -> Result<()> {
        if self.libraries.contains(&library) {
            return Ok(());
        }
        let added = self.workspace.change_project(|project| {
            project.add_library(&library);
            disk::add_definitions(project, &library)
        })?;
        self.unread.extend(added.unread);
        self.libraries.push(library);
        Ok(())
    }
}
