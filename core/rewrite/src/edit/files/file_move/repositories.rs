//! Updates a path that starts from a repository, if that repository is a folder of the project.

use percent_encoding::percent_decode_str;
use tela_text::path;
use tela_tosca::project::File;
use tela_yaml::Name;

use super::{FileMove, Replacements, with_trailing_slash};
use crate::edit::files::path_style::{PathForm, written_like};

/// A path that starts from a repository which is a folder of the project.
pub(super) struct RepositoryPath<'a> {
    /// The `url` of the repository.
    pub url: &'a Name,
    /// The folder that `url` leads to before the move, without a trailing slash.
    pub folder: &'a str,
    /// The path from that folder, as the file has it.
    pub written: &'a Name,
    /// The file that the path must lead to after the move.
    pub new_target: &'a str,
}

impl FileMove<'_> {
    /// Updates the `url` of a repository if the way to its folder changes, and the path from that folder if it must.
    pub(super) fn replacements_in_repository(&self, file: &File, repository_path: RepositoryPath) -> Replacements {
        let RepositoryPath {
            url,
            folder,
            written,
            new_target,
        } = repository_path;
        let new_folder = self.new_folder(folder);
        let mut replacements = Vec::new();

        let url_form = PathForm::of(url);
        let url_from = |file: &str, folder: &str| match url_form {
            PathForm::Rooted => path::relative("", folder),
            PathForm::Relative => path::relative(file, folder),
        };
        let new_url = url_from(&self.new_path(&file.path), &new_folder);
        if new_url != url_from(&file.path, &with_trailing_slash(folder)) {
            let new_url = if new_url.is_empty() {
                "."
            } else {
                new_url.trim_end_matches('/')
            };
            replacements.push((url.node().clone(), written_like(url, new_url, url_form)));
        }

        let leads_to_target = |candidate: &str| path::join(&new_folder, candidate) == new_target;
        if !leads_to_target(written) && !leads_to_target(&percent_decode_str(written).decode_utf8_lossy()) {
            let new_text = written_like(written, &path::relative(&new_folder, new_target), PathForm::of(written));
            replacements.push((written.node().clone(), new_text));
        }
        replacements
    }
}

/// The `url` of a repository that a file defines.
pub(super) fn repository_url<'f>(file: &'f File, repository: &Name) -> Option<&'f Name> {
    let repositories = &file.document().repositories;
    let (_, url) = repositories.iter().find(|(name, _)| name == repository)?;
    url.as_ref()
}
