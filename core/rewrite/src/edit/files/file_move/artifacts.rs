//! Updates the paths of the scripts and other artifacts that a TOSCA file names.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::Arc;

use tela_text::{Span, path};
use tela_tosca::project::File;
use tela_tosca::topology::{ServiceCatalog, ServiceData};
use tela_yaml::Name;

use super::repositories::{RepositoryPath, repository_url};
use super::{FileMove, Replacements};
use crate::edit::files::path_style::{PathForm, written_like};

impl FileMove<'_> {
    /// `artifact_names` has the names of the artifacts that any file of the project defines.
    pub(super) fn replacements_in_artifacts(&self, file: &Arc<File>, artifact_names: &HashSet<Name>) -> Replacements {
        // Only the types tell whether a word names an inherited artifact or a file. `load_service` would not do here,
        // since `file` may be read in the dialect of the file that imports it.
        let spans_of_file_names: LazyCell<HashSet<Span>, _> = LazyCell::new(|| {
            let service = ServiceData::new(&self.before, file);
            let catalog = ServiceCatalog::new(&self.before);
            let topology = service.model(&catalog).topology;
            topology.artifact_files.iter().map(Name::span).collect()
        });

        let mut replacements = Vec::new();
        for file_name in file.document().file_references().files {
            let places = self.before.candidates_for_reference(file, &file_name);
            let Some(found) = places.into_iter().find(|place| self.old_paths.contains(&place.path)) else {
                continue;
            };
            let written = &file_name.name;
            let names_artifact = file_name.may_name_artifact
                && artifact_names.contains(written)
                && !spans_of_file_names.contains(&written.span());
            if names_artifact {
                continue;
            }

            let repository = file_name.repository.as_ref();
            if let Some(url) = repository.and_then(|repository| repository_url(file, repository)) {
                let repository_path = RepositoryPath {
                    url,
                    folder: &found.start,
                    written,
                    new_target: &self.new_path(&found.path),
                };
                replacements.extend(self.replacements_in_repository(file, repository_path));
            } else if let Some(new_text) = self.new_artifact_path(file, written, &found.start, &found.path) {
                replacements.push((written.node().clone(), new_text));
            }
        }
        replacements
    }

    /// The new text for a path that led from `start_folder` to `old_target`. Returns `None` if the text can stay.
    fn new_artifact_path(&self, file: &File, written: &str, start_folder: &str, old_target: &str) -> Option<String> {
        let new_file = self.new_path(&file.path);
        let new_target = self.new_path(old_target);
        let from_file = path::relative(&new_file, &new_target);
        let form = PathForm::of(written);

        // A path from the file's own folder stays exact. Tela would also look a folder or two above, but other tools
        // would not.
        if form == PathForm::Relative && start_folder == path::join(path::folder(&file.path), "") {
            let has_changed = from_file != path::relative(&file.path, old_target);
            return has_changed.then(|| written_like(written, &from_file, PathForm::Relative));
        }

        let leads_to_target = |candidate: &str| {
            let places = self.before.candidates_for_path(&new_file, candidate);
            let first_existing = places.into_iter().find(|place| self.new_paths.contains(&place.path));
            first_existing.is_some_and(|place| place.path == new_target)
        };
        if leads_to_target(written) {
            return None;
        }
        let from_start = path::relative(&self.new_folder(start_folder), &new_target);
        let in_same_form = written_like(written, &from_start, form);
        if !from_start.starts_with("..") && leads_to_target(&in_same_form) {
            Some(in_same_form)
        } else {
            Some(written_like(written, &from_file, PathForm::Relative))
        }
    }
}
