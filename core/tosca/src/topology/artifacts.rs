//! Finds the artifacts of a node, and the files in the project that artifacts and implementations name.

use std::sync::Arc;

use tela_text::path;
use tela_yaml::{Name, Node};

use super::{BoundOperation, Owner};
use super::{NodeId, SemanticModel};
use crate::ast::ArtifactDefinition;
use crate::ast::implementation_parts;
use crate::project::File;

impl<'a> SemanticModel<'a> {
    /// The names of the artifacts of a node: first those of its template, then those of its type.
    pub fn artifact_names(self, node: NodeId) -> impl Iterator<Item = &'a Name> + Clone {
        let of_template = self.topology[node]
            .template
            .artifacts
            .iter()
            .map(|artifact| &artifact.name);
        let of_type = self
            .type_of(node)
            .into_iter()
            .flat_map(|node_type| &node_type.artifacts);
        of_template.chain(of_type)
    }

    /// The definition of an artifact of a node, from its template or else from its type.
    pub fn artifact(self, node: NodeId, name: &str) -> Option<&'a ArtifactDefinition> {
        let node = &self.topology[node];
        let ancestry = node.type_id.into_iter().flat_map(|id| self.types.ancestry(id));
        let inherited = ancestry.flat_map(|id| &self.types.scope.definition(id).artifacts);
        node.template
            .artifacts
            .iter()
            .chain(inherited)
            .find(|artifact| artifact.name.as_str() == name)
    }

    /// The file name in the `primary` of an implementation, or in one of its `dependencies`. That `part` is the name of
    /// an artifact of `node`, an artifact definition, or the file name itself.
    pub fn implementation_file(self, node: Option<NodeId>, part: &'a Node) -> Option<&'a str> {
        let named_artifact = node.zip(part.text()).and_then(|(node, name)| self.artifact(node, name));
        let file_of_artifact = named_artifact.and_then(|artifact| artifact.file.as_deref());
        file_of_artifact.or(part.get("file").unwrap_or(part).text())
    }

    /// The name of the file that an operation runs, where it is written: in the operation, or in the artifact that it names.
    pub fn primary_file(self, owner: Owner, operation: BoundOperation<'a>) -> Option<&'a Node> {
        let primary = implementation_parts(operation.implementation()?).next()?;
        let (Owner::Node(node), Some(name)) = (owner, primary.text()) else {
            return primary.get("file").or(primary.text().map(|_| primary));
        };
        let ancestry = self.topology[node]
            .type_id
            .into_iter()
            .flat_map(|id| self.types.ancestry(id));
        let of_types = ancestry.flat_map(|id| &self.types.scope.definition(id).artifacts);
        let mut artifacts = self.topology[node].template.artifacts.iter().chain(of_types);
        match artifacts.find(|artifact| artifact.name.as_str() == name) {
            Some(artifact) => artifact.file.as_ref().map(Name::node),
            None => Some(primary),
        }
    }

    /// The path in the project that the `file` of an artifact refers to, with that file if the project has its text.
    /// Returns `None` for a URL or a command.
    pub fn locate_artifact_file(self, file: &Node) -> Option<(String, Option<&'a Arc<File>>)> {
        let project = &self.types.scope.project;
        let candidates = self.artifact_path_candidates(file);
        let looks_like_path = file
            .text()
            .is_some_and(|name| name.contains('.') && !name.contains(' '));

        let existing = candidates.iter().find(|path| project.contains(path));
        let path = existing.or(candidates.first().filter(|_| looks_like_path))?;
        Some((path.clone(), project.file(path)))
    }

    /// The paths in the project that the `file` of an artifact may refer to, the likeliest first.
    ///
    /// It is relative to the file in which it is written. Packages also name files relative to their root, which is
    /// one or two folders higher.
    pub fn artifact_path_candidates(self, file: &Node) -> Vec<String> {
        let Some(name) = file.text().filter(|name| !name.contains([':', '\n'])) else {
            return Vec::new();
        };
        let folder = path::folder(&self.types.scope.file(file.span().file).path);
        ["", "..", "../.."]
            .iter()
            .map(|up| path::join(&path::join(folder, up), name))
            .collect()
    }
}
