//! Reads the files that only some commands need besides a service's imports.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use tela_core::{Binaries, Fingerprint, Package, Project, ProjectFiles};

use super::{Input, Service};
use crate::arguments::Implementations;
use crate::disk::{self, DiskFolder};
use crate::paths::{self, project_path};

/// An artifact up to this size is compared as text. A larger one is compared by its fingerprint.
pub const MAX_SCRIPT_BYTES: u64 = 1024 * 1024;

impl Input {
    /// Reads the implementations that `--with` and `--choose` name, and records the choices.
    /// Returns each chosen node with the project path of its implementation.
    pub fn add_implementations(
        &mut self,
        service: &mut Service,
        Implementations { with, choose }: &Implementations,
    ) -> Result<Vec<(String, String)>> {
        let mut chosen = Vec::new();
        self.workspace.change_project(|project| {
            for path in with.iter().chain(choose.iter().map(|(_, path)| path)) {
                disk::add_implementations(project, path)?;
            }
            let mut choices = project.choices().clone();
            for (node, path) in choose {
                let path = project_path(path)?;
                choices.set_implementation(&service.entry, node, &path);
                chosen.push((node.clone(), path));
            }
            project.set_choices(choices);
            anyhow::Ok(())
        })?;
        self.refresh(service)?;
        Ok(chosen)
    }

    /// Reads the content of a service's artifacts. In a comparison, a changed script or image changes its nodes.
    pub fn add_artifact_contents(&mut self, service: &mut Service) -> Result<()> {
        let artifacts: Binaries = (service.artifacts_on_disk())
            .map(|path| {
                let fingerprint = self.add_script_or_fingerprint(&path);
                (path, fingerprint)
            })
            .collect();
        if artifacts.is_empty() {
            return Ok(());
        }
        self.set_binaries(artifacts);
        self.refresh(service)
    }

    /// Adds a small text file to the workspace. For any other file that the workspace lacks, returns its fingerprint.
    fn add_script_or_fingerprint(&mut self, path: &str) -> Option<Fingerprint> {
        let metadata = fs::metadata(path).ok()?;
        if !metadata.is_file() || self.workspace.project().source(path).is_some() {
            return None;
        }
        if metadata.len() <= MAX_SCRIPT_BYTES
            && let Ok(source) = disk::read_source(path)
        {
            self.workspace.set_file(path, source);
            return None;
        }
        fs::read(path).ok().map(|bytes| Fingerprint::of(&bytes))
    }

    /// Loads the main service together with every file of the folder or archive, and all that those import.
    pub fn load_with_every_file(&mut self, inputs: Option<&Path>) -> Result<Service> {
        let mut folder = Package::default();
        if !self.is_archive {
            for (path, bytes) in DiskFolder::open(&self.root)?.contents(BTreeSet::new())?.files {
                folder.insert(&path, bytes);
            }
            for (path, source) in folder.texts() {
                self.workspace.set_file(&paths::join(&self.root, path), source.clone());
            }
            for entry in self.workspace.inventory(&self.root).entries {
                self.workspace
                    .change_project(|project| disk::add_imports(project, &entry.path))?;
            }
        }

        let mut service = self.load_main_service(inputs)?;
        let packages = std::iter::once(&folder).chain(&self.package);
        let binaries = packages.flat_map(|package| self.fingerprints(package)).collect();
        self.set_binaries(binaries);
        self.refresh(&mut service)?;
        Ok(service)
    }

    /// Reads each `TOSCA.meta` that may name the entry file. A service that is given as a single file may still be the
    /// entry of a package.
    pub fn add_meta_files(&mut self) -> Result<()> {
        for (_, path) in ProjectFiles::meta_candidates(&self.entry()?) {
            if Path::new(&path).is_file()
                && let Ok(source) = disk::read_source(&path)
            {
                self.workspace.set_file(&path, source);
            }
        }
        Ok(())
    }

    /// If the input is a single file, reads the files beside it that import it or one of its imports. Renaming a type
    /// must reach those too.
    pub fn add_neighbours_that_share_definitions(&mut self) -> Result<()> {
        let Some(folder) = Path::new(&self.root).parent().filter(|_| self.package.is_none()) else {
            return Ok(());
        };
        self.workspace
            .change_project(|project| disk::add_imports(project, &self.root))?;
        let mut definitions = files_of_service(self.workspace.project(), &self.root);
        definitions.retain(|path| self.workspace.project().source(path).is_some() && !self.is_library(path));

        for entry in fs::read_dir(folder)? {
            let Ok(path) = project_path(&entry?.path()) else {
                continue;
            };
            if let Some(extended) = with_neighbour(self.workspace.project(), &path)
                && !files_of_service(&extended, &path).is_disjoint(&definitions)
            {
                self.workspace.change_project(|project| project.clone_from(&extended));
            }
        }
        Ok(())
    }
}

/// A copy of a project with one more YAML file and its imports. The folder may hold anything, so a file that cannot be
/// read gives `None` and no error.
fn with_neighbour(project: &Project, path: &str) -> Option<Project> {
    if !Package::is_yaml(path) || !Path::new(path).is_file() || project.source(path).is_some() {
        return None;
    }
    let mut extended = project.clone();
    extended.insert(path, disk::read_source(path).ok()?);
    if extended.is_excluded(path) {
        return None;
    }
    disk::add_imports(&mut extended, path).ok()?;
    Some(extended)
}

/// The paths of an entry file and of all that it imports.
fn files_of_service(project: &Project, entry: &str) -> BTreeSet<String> {
    let analysis = project.analyse(entry);
    analysis.map_or(BTreeSet::new(), |analysis| {
        analysis.files().map(str::to_owned).collect()
    })
}
