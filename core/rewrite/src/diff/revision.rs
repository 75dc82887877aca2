//! One version of a project, as a comparison needs it.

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
    /// The paths of the texts to compare. The project may have more.
    pub(super) texts: BTreeSet<String>,
    /// The files whose content is not at hand, with its fingerprint if that is known. A path that ends with `/` is a
    /// folder.
    pub(super) unread: Binaries,
    /// False if it may have more files that are no text.
    pub(super) is_whole: bool,
    /// Whether it stands for one service, which is then compared with the other's whatever their paths.
    pub(super) is_one_service: bool,
}

impl Revision {
    /// A service with what it imports, its implementations, and the files that those name.
    pub fn of_service(loaded: &LoadedService) -> Self {
        let (project, entry) = (&loaded.model().types.scope.project, &loaded.model().entry().path);
        let companions = Vec::from_iter(
            loaded
                .related_services()
                .iter()
                .filter_map(|path| project.load_service(path)),
        );
        let mut paths = BTreeSet::new();
        for service in companions.iter().chain([loaded]) {
            paths.extend(service.files().map(str::to_owned).chain(service.artifact_paths()));
        }
        Self {
            is_one_service: true,
            ..Self::of_paths(project, path::folder(entry), entry, |path| paths.contains(path))
        }
    }

    /// All that a project has in a folder, and what that imports from elsewhere. `entry` is its main service.
    pub fn of_folder(project: &ProjectFiles, folder: &str, entry: &str) -> Self {
        let mut imported = BTreeSet::new();
        for file in project
            .inventory(folder)
            .entries
            .iter()
            .filter_map(|entry| project.file(&entry.path))
        {
            imported.extend(Scope::new(project, file).files().map(|file| file.path.clone()));
        }
        let folder = format!("{}/", folder.trim_end_matches('/'));
        Self::of_paths(project, &folder, entry, |path| {
            path.starts_with(&folder) || imported.contains(path)
        })
    }

    /// All the files of a design. Those that the sender of a link left out are taken to be unchanged.
    pub fn of_design(design: &Design) -> Self {
        let lacking = design
            .contents
            .lacking()
            .map(|path| (path.clone(), design.contents.left_out[path].clone()));
        let binaries = design
            .contents
            .binaries
            .iter()
            .map(|(path, content)| (path.clone(), Some(content.clone())));
        Self {
            unread: lacking.chain(binaries).collect(),
            is_whole: design.contents.is_whole,
            ..Self::of_paths(&design.project(), "", &design.entry, |_| true)
        }
    }

    /// Layout files are left out, since where a node stands on the canvas is not part of what a service is.
    fn of_paths(project: &ProjectFiles, folder: &str, entry: &str, is_compared: impl Fn(&str) -> bool) -> Self {
        let texts = project
            .files()
            .map(|file| &file.path)
            .filter(|path| is_compared(path) && !is_layout_file(path));
        let held = project.binaries.iter().flat_map(|held| held.iter());
        let unread = held.filter(|(path, _)| is_compared(path) && project.file(path).is_none());
        Self {
            project: project.clone(),
            folder: folder.to_owned(),
            entry: entry.to_owned(),
            texts: texts.cloned().collect(),
            unread: unread.map(|(path, content)| (path.clone(), content.clone())).collect(),
            is_whole: true,
            is_one_service: false,
        }
    }

    pub(super) fn relative(&self, path: &str) -> String {
        path::relative(&self.folder, path)
    }

    pub(super) fn text(&self, path: &str) -> Option<&str> {
        self.project.source(path).map(|source| source.text())
    }

    /// Whether a file that the other version has may be here too, without being at hand.
    pub(super) fn may_have_unseen(&self, relative: &str, is_text: bool) -> bool {
        let path = format!("{}{relative}", self.folder);
        (!is_text && !self.is_whole) || path::folders_above(&path).any(|folder| self.unread.contains_key(folder))
    }
}
