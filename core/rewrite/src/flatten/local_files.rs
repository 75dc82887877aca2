//! Finds the scripts and other files that a TOSCA file names by a relative path, as in `create: scripts/create.sh`.

use std::cell::LazyCell;

use tela_text::collections::IndexSet;
use tela_text::path;
use tela_tosca::project::File;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Name;

/// A file that a TOSCA file names by a relative path.
pub(super) struct LocalFile {
    /// The scalar that names the file.
    pub name: Name,
    /// The path of the file in the project. The project may lack the file.
    pub path: String,
}

/// The local files that `file` names. URLs, absolute paths, inline scripts and names of artifacts do not count.
pub(super) fn local_files(model: SemanticModel, file: &File) -> Vec<LocalFile> {
    let scope = &model.types.scope;
    let names = file.document().file_references();
    // Most files name none, and need not go through all the types.
    let artifact_names: LazyCell<IndexSet<&Name>, _> = LazyCell::new(|| {
        let of_types = scope.all_files().flat_map(|file| &file.document().types);
        let of_types = of_types.flat_map(|definition| &definition.artifacts);
        names
            .artifacts
            .iter()
            .chain(of_types.map(|artifact| &artifact.name))
            .collect()
    });

    let mut local_files = Vec::new();
    for file_name in &names.files {
        let name = &file_name.name;
        let is_not_relative =
            file_name.repository.is_some() || name.starts_with(['/', '$']) || name.contains([':', '\n']);
        // A word that names an artifact in one node may name a file in another.
        let is_used_as_file = || {
            model
                .topology
                .artifact_files
                .iter()
                .any(|used| used.span() == name.span())
        };
        let is_artifact_name = file_name.may_name_artifact && artifact_names.contains(name) && !is_used_as_file();
        if is_not_relative || is_artifact_name || name.is_empty() {
            continue;
        }

        let candidates = model.artifact_path_candidates(name.node());
        let path = match candidates
            .into_iter()
            .find(|candidate| scope.project.contains(candidate))
        {
            Some(existing) => existing,
            None if path::may_be_local_path(name) => path::join(path::folder(&file.path), name),
            None => continue,
        };
        local_files.push(LocalFile {
            name: name.clone(),
            path,
        });
    }
    local_files
}
