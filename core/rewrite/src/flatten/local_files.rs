//! The scripts and other files that a TOSCA file names by a path from its own folder.

use tela_text::collections::IndexSet;
use tela_text::path;
use tela_tosca::ast::FileName;
use tela_tosca::project::File;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Name;

/// Each such name in a file, with the path in the project that it stands for.
pub(super) fn local_files(model: SemanticModel, file: &File) -> Vec<(Name, String)> {
    let (scope, names) = (&model.types.scope, file.document().file_names());
    let of_types = scope
        .type_ids()
        .flat_map(|id| &scope.definition(id).artifacts)
        .map(|artifact| &artifact.name);
    let artifacts: IndexSet<&Name> = names.artifacts.iter().chain(of_types).collect();
    let mut files = Vec::new();
    for FileName {
        name,
        repository,
        may_name_artifact,
    } in &names.files
    {
        let is_elsewhere = repository.is_some() || name.starts_with(['/', '$']) || name.contains([':', '\n']);
        // A word that names an artifact in one node may name a file in another.
        let is_artifact = *may_name_artifact
            && artifacts.contains(name)
            && !model
                .topology
                .artifact_files
                .iter()
                .any(|file| file.span() == name.span());
        if is_elsewhere || is_artifact || name.is_empty() {
            continue;
        }
        let found = model
            .places(name.node())
            .into_iter()
            .find(|place| scope.project.has(place));
        if found.is_some() || path::may_be_local(name) {
            files.push((
                name.clone(),
                found.unwrap_or_else(|| path::join(path::folder(&file.path), name)),
            ));
        }
    }
    files
}
