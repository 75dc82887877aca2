//! Removes the artifacts that have no `file`, which 2.0 requires.

use tela_tosca::ast::ArtifactDefinition;
use tela_yaml::{Name, Path};

use super::amendment::{Amendment, DataEdit};
use crate::upgrade::service_pair::ServicePair;

/// Removes such artifacts from types and from node templates.
///
/// One dialect lets a type leave the file to its templates. In 2.0 those templates define the artifact on their own.
pub(super) fn remove_artifacts_without_file(pair: ServicePair) -> Vec<Amendment> {
    let (types, topology) = (pair.after.types, pair.after.topology);
    let remove = |owner_path: Path, name: &str| vec![DataEdit::Remove(owner_path.join("artifacts").join(name))];

    let mut amendments = Vec::new();
    for id in pair.unsettled_types() {
        for name in names_without_file(&types.scope.definition(id).artifacts) {
            let message = format!(
                "the artifact `{name}` has no file, so `{}` leaves it to its templates",
                types.name(id)
            );
            amendments.push(pair.amend_type(id, remove(pair.path_of_type(id), name), message));
        }
    }
    for id in topology.node_ids() {
        for name in names_without_file(&topology[id].template.artifacts) {
            amendments.push(Amendment {
                file: name.span().file,
                edits: remove(pair.path_of_node(id), name),
                old_span: pair.old_span_of_node(id),
                message: format!("the artifact `{name}` has no file, so it is left out"),
            });
        }
    }
    amendments
}

fn names_without_file(artifacts: &[ArtifactDefinition]) -> impl Iterator<Item = &Name> {
    artifacts
        .iter()
        .filter(|artifact| artifact.omitted_keynames.contains(&"file"))
        .map(|artifact| &artifact.name)
}
