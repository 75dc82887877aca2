//! One version of a project, reduced to the files that a comparison should look at.

use std::collections::BTreeSet;

use tela_formats::design::{Design, is_layout_file};
use tela_text::path;
use tela_tosca::project::{Binaries, ProjectFiles, Scope};
use tela_tosca::service::LoadedService;

/// One version of a project, or of one service, to compare with another.
#[derive(Clone, Debug)]
pub struct Revision {
    pub(super) project: ProjectFiles,
    /// The folder that paths are compared from, with its trailing slash.
    pub(super) folder: String,
    /// The path of the open service.
    pub(super) entry: String,
    /// The paths of the text files to compare. The project may have more.
    text_paths: BTreeSet<String>,
    /// The files whose content has not been read, each with its fingerprint if that is known. A path that ends with `/`
    /// is a folder that has not been listed.
    pub(super) unread_files: Binaries,
    /// Whether `unread_files` is known to list all the files that are not text.
    lists_all_binaries: bool,
    /// Whether this is a single service. It is then compared with the other version's service, whatever their paths
    /// are.
    pub(super) is_single_service: bool,
}

impl Revision {
    /// A service with its imports, its related services, and the artifacts that all of these name.
    pub fn of_service(service: &LoadedService) -> Self {
        let project = &service.model().types.scope.project;
        let entry = &service.model().entry().path;
        let related_paths = service.related_services();
        let related: Vec<LoadedService> = related_paths
            .iter()
            .filter_map(|path| project.load_service(path))
            .collect();

        let mut paths = BTreeSet::new();
        for service in related.iter().chain([service]) {
            paths.extend(service.files().map(str::to_owned));
            paths.extend(service.artifact_paths());
        }
        Self {
            is_single_service: true,
            ..Self::of_paths(project, path::folder(entry), entry, |path| paths.contains(path))
        }
    }

    /// All the files that a project has in a folder, and those that they import from elsewhere. `entry` is the path of
    /// the main service.
    pub fn of_folder(project: &ProjectFiles, folder: &str, entry: &str) -> Self {
        let mut imported = BTreeSet::new();
        for entry_file in &project.inventory(folder).entries {
            if let Some(file) = project.file(&entry_file.path) {
                imported.extend(Scope::new(project, file).files().map(|file| file.path.clone()));
            }
        }
        let folder = format!("{}/", folder.trim_end_matches('/'));
        Self::of_paths(project, &folder, entry, |path| {
            path.starts_with(&folder) || imported.contains(path)
        })
    }

    /// All the files of a design. Files that the sender of a link left out are taken to be unchanged.
    pub fn of_design(design: &Design) -> Self {
        let contents = &design.contents;
        let left_out = contents
            .still_left_out()
            .map(|path| (path.clone(), contents.left_out[path].clone()));
        let binaries = contents
            .binaries
            .iter()
            .map(|(path, fingerprint)| (path.clone(), Some(fingerprint.clone())));
        Self {
            unread_files: left_out.chain(binaries).collect(),
            lists_all_binaries: contents.has_all_files,
            ..Self::of_paths(&design.project(), "", &design.entry, |_| true)
        }
    }

    /// Layout files are never compared, since the position of a node on the canvas is no part of the service.
    fn of_paths(project: &ProjectFiles, folder: &str, entry: &str, is_compared: impl Fn(&str) -> bool) -> Self {
        let text_paths = project
            .files()
            .map(|file| &file.path)
            .filter(|path| is_compared(path) && !is_layout_file(path))
            .cloned()
            .collect();
        let unread_files = project
            .binaries
            .iter()
            .flat_map(|binaries| binaries.iter())
            .filter(|(path, _)| is_compared(path) && project.file(path).is_none())
            .map(|(path, fingerprint)| (path.clone(), fingerprint.clone()))
            .collect();
        Self {
            project: project.clone(),
            folder: folder.to_owned(),
            entry: entry.to_owned(),
            text_paths,
            unread_files,
            lists_all_binaries: true,
            is_single_service: false,
        }
    }

    /// The paths of all the files to compare.
    pub(super) fn paths(&self) -> BTreeSet<&str> {
        let paths = self.text_paths.iter().chain(self.unread_files.keys());
        paths.map(String::as_str).filter(|path| !path.ends_with('/')).collect()
    }

    /// A path as it leads from the folder that is compared.
    pub(super) fn relative_path(&self, path: &str) -> String {
        path::relative(&self.folder, path)
    }

    pub(super) fn text(&self, path: &str) -> Option<&str> {
        self.project.source(path).map(|source| source.text())
    }

    /// Whether this version may have the file that another version has at `path`, although it is not among
    /// [`Self::paths`]. Such a file must not be reported as added or removed.
    pub(super) fn may_have_unlisted(&self, other: &Self, path: &str) -> bool {
        let relative_path = other.relative_path(path);
        // A single service says nothing about the files in its folder that it does not use.
        let is_unused = self.is_single_service && self.project.contains(&path::join(&self.folder, &relative_path));
        let may_be_unlisted_binary = other.text(path).is_none() && !self.lists_all_binaries;

        let path_here = format!("{}{relative_path}", self.folder);
        let is_in_unlisted_folder =
            path::folders_above(&path_here).any(|folder| self.unread_files.contains_key(folder));
        is_unused || may_be_unlisted_binary || is_in_unlisted_folder
    }
}
