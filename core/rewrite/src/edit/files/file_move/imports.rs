//! Updates the paths in the imports of a TOSCA file.

use percent_encoding::percent_decode_str;
use tela_text::path;
use tela_tosca::ast::ImportSource;
use tela_tosca::project::{File, ImportResolution, ImportResolver, ProjectFiles, local_path};
use tela_yaml::Name;

use super::repositories::{RepositoryPath, repository_url};
use super::{FileMove, Replacements};
use crate::edit::files::path_style::{PathForm, written_like};

impl FileMove<'_> {
    /// `file` is from before the move, and `after` is the project with its files at their new paths.
    pub(super) fn replacements_in_imports(&self, file: &File, after: &ProjectFiles) -> Replacements {
        let Some(moved_file) = after.file(&self.new_path(&file.path)) else {
            return Vec::new();
        };
        // A path that starts with `/` may start from the folder of the main service, so it is tried from there too.
        let service = self.before.file(&self.design.main_service()).map_or(file, |main| main);
        let moved_service = after.file(&self.new_path(&service.path)).unwrap_or(moved_file);
        let found_from_file = ImportResolver::new(&self.before, file).resolve(file);
        let found_from_service = ImportResolver::new(&self.before, service).resolve(file);

        let mut replacements = Vec::new();
        let resolutions = found_from_file.into_iter().zip(found_from_service);
        for (import, (from_file, from_service)) in file.document().imports.iter().zip(resolutions) {
            let (written, repository) = match &import.source {
                Some(ImportSource::File { url, repository }) => (url, repository.as_ref()),
                Some(ImportSource::Parent(name)) => (name, None),
                _ => continue,
            };
            let (resolution, entry) = if from_file.files().is_empty() {
                (from_service, moved_service)
            } else {
                (from_file, moved_file)
            };
            let Some(imported) = resolution.files().first() else {
                continue;
            };
            let new_target = self.new_path(&imported.path);

            if let Some(repository) = repository {
                replacements.extend(self.replacements_in_repository_import(file, repository, written, &new_target));
                continue;
            }
            let leads_to_target = |candidate: &str| {
                let resolve = |local: &str| ImportResolver::new(after, entry).resolve_path(local, moved_file);
                let resolution = local_path(candidate).map(resolve);
                let mut files = resolution.iter().flat_map(ImportResolution::files);
                files.any(|found| found.path == new_target)
            };
            if local_path(written).is_some() && !leads_to_target(written) {
                let rooted = written_like(written, &new_target, PathForm::Rooted);
                let new_text = if PathForm::of(written) == PathForm::Rooted && leads_to_target(&rooted) {
                    rooted
                } else {
                    written_like(
                        written,
                        &path::relative(&moved_file.path, &new_target),
                        PathForm::Relative,
                    )
                };
                replacements.push((written.node().clone(), new_text));
            }
        }
        replacements
    }

    /// An import from a repository changes only if the repository is a folder of the project.
    fn replacements_in_repository_import(
        &self,
        file: &File,
        repository: &Name,
        written: &Name,
        new_target: &str,
    ) -> Replacements {
        let Some(url) = repository_url(file, repository) else {
            return Vec::new();
        };
        let Some(local) = local_path(url) else {
            return Vec::new();
        };
        let local = percent_decode_str(local).decode_utf8_lossy();
        let base = if local.starts_with('/') {
            ""
        } else {
            path::folder(&file.path)
        };
        let folder = &path::join(base, &local);
        self.replacements_in_repository(
            file,
            RepositoryPath {
                url,
                folder,
                written,
                new_target,
            },
        )
    }
}
