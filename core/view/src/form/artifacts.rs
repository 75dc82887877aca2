//! The section for the named artifacts of a node or a node type, and the fields that any artifact definition has.

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_text::collections::IndexMap;
use tela_tosca::ast::{ArtifactDefinition, Call, FunctionKind, TypeKind, implementation_parts};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, Owner};
use tela_yaml::{Name, Node, Path, Value};

use super::builder::FormBuilder;
use super::field::{Control, Field};
use super::places::{keyname_place, long_notation, map_place};
use super::script_skeleton::script_skeleton;
use super::value::named_entries;
use crate::type_labels::short_name;

/// What a form shows for the file of an artifact that the project lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MissingScript {
    /// The file implements an operation, so it is a script that the user can write in the designer.
    OfferToCreate,
    /// The file may be anything, such as an image, so nothing is shown.
    Ignore,
}

impl FormBuilder<'_> {
    /// A group for each artifact of a node, followed by those that it only inherits from its type.
    pub(super) fn artifacts_section(&self, node: NodeId) -> Field {
        let artifacts = &self.model.topology[node].template.artifacts;
        let holder = self.node_holder(node);

        let mut groups: Vec<Field> = artifacts
            .iter()
            .map(|artifact| self.artifact_group(&holder, artifact, Some(&self.artifact_users(node, &artifact.name))))
            .collect();
        for name in self.model.artifact_names(node) {
            if artifacts.iter().all(|artifact| artifact.name != *name) {
                let used_by = used_by_field(&self.artifact_users(node, name));
                groups.push(Field::group(name, vec![used_by]).with_type_name("inherited"));
            }
        }
        self.section_of_artifacts(&holder, groups)
    }

    /// The artifacts that a node type defines.
    pub(super) fn type_artifacts_section(&self, holder: &FieldHolder, artifacts: &[ArtifactDefinition]) -> Field {
        let groups = artifacts
            .iter()
            .map(|artifact| self.artifact_group(holder, artifact, None));
        self.section_of_artifacts(holder, groups.collect())
    }

    fn artifact_types(&self) -> IndexMap<TypeId, String> {
        self.model.types.scope.visible_types(self.file.id, TypeKind::Artifact)
    }

    fn section_of_artifacts(&self, holder: &FieldHolder, groups: Vec<Field>) -> Field {
        // An artifact can be added only if there is a type for it.
        let artifact_types = self.artifact_types();
        let file_type = artifact_types.values().find(|name| short_name(name) == "File");
        let Some(default_type) = file_type.or(artifact_types.values().next()) else {
            return Field::group("Artifacts", groups);
        };
        let blank_artifact = Value::map([("type", Value::text(default_type)), ("file", Value::text("file"))]);
        let place = map_place(holder, Path::of(&["artifacts"]), blank_artifact.to_yaml());
        Field::new("Artifacts", place, Control::Map(groups))
    }

    /// `users` are the operations and the values that use the artifact. They are not known for that of a type.
    fn artifact_group(&self, holder: &FieldHolder, artifact: &ArtifactDefinition, users: Option<&[String]>) -> Field {
        let is_unused = users.is_none_or(<[String]>::is_empty);
        let path = Path::of(&["artifacts", &artifact.name]);
        let body = &artifact.body;

        let mut rows = vec![artifact_type_field(holder, &path, artifact, &self.artifact_types())];
        if body.text().is_some() {
            rows.push(self.text_field("file", holder, path.clone(), Some(body)));
            rows.extend(self.script_link(body, MissingScript::Ignore));
        } else {
            let if_missing = if is_unused {
                MissingScript::Ignore
            } else {
                MissingScript::OfferToCreate
            };
            rows.extend(self.artifact_definition_fields(holder, &path, body, if_missing));
        }
        rows.extend(users.map(used_by_field));

        // An artifact that is in use cannot be removed, since an operation would then take its name for a file.
        let group = Field::new(
            &artifact.name,
            FieldPlace::Keyname(holder.clone(), path),
            Control::Record(rows),
        );
        self.with_problems_in(artifact.name.span().to(body.span()), group.removable_if(is_unused))
    }

    /// The fields for an artifact in the long notation: its file, the properties of its type, and a link to the file.
    pub(super) fn artifact_definition_fields(
        &self,
        holder: &FieldHolder,
        path: &Path,
        body: &Node,
        if_missing: MissingScript,
    ) -> Vec<Field> {
        let types = self.model.types;
        let file = body.get("file");
        let mut fields = vec![self.text_field("file", holder, path.join("file"), file).required()];

        let type_name = body.get("type").and_then(Node::name);
        let members = types.members(type_name.and_then(|name| types.lookup(&name, TypeKind::Artifact).found()));
        let assigned = body.get("properties").map(named_entries).unwrap_or_default();
        fields.extend(self.property_fields(holder, &path.join("properties"), &members.properties, &assigned, None));

        if let Some(file) = file
            && body.get("repository").is_none()
        {
            fields.extend(self.script_link(file, if_missing));
        }
        fields
    }

    /// A link that opens the text of a file. There is none for a URL, or for a file that is not text.
    pub(super) fn script_link(&self, file: &Node, if_missing: MissingScript) -> Option<Field> {
        let (path, text_file) = self.model.locate_artifact_file(file)?;
        let exists = text_file.is_some();
        let can_create = if_missing == MissingScript::OfferToCreate && !self.model.types.scope.project.contains(&path);
        let skeleton = can_create.then(|| script_skeleton(self.model, file));
        (exists || can_create).then(|| Field::without_place("script", Control::Script { path, skeleton }))
    }

    /// The labels of the operations that an artifact of a node implements, and of the values that read it.
    fn artifact_users(&self, node: NodeId, artifact: &Name) -> Vec<String> {
        let model = self.model;
        let mut users = Vec::new();
        for operation in model.bound_operations(Owner::Node(node)) {
            let mut parts = operation.implementation().into_iter().flat_map(implementation_parts);
            if parts.any(|part| part.text() == Some(artifact)) {
                users.push(operation.full_name());
            }
        }

        for reading in model.function_uses() {
            let call = &reading.call;
            if call.function() == FunctionKind::GetArtifact
                && call.arguments.get(1).and_then(Node::text) == Some(artifact)
                && let Some(reader) = model.topology.owning_node(reading.owner)
                && self.first_node_of_path(call, reader) == Some(node)
            {
                users.push(format!("{} › {}", model.topology.name(reader), reading.name));
            }
        }
        users
    }

    fn first_node_of_path(&self, call: &Call, reader: NodeId) -> Option<NodeId> {
        match call.head()?.as_str() {
            "SELF" => Some(reader),
            name => self.model.topology.node_id(name),
        }
    }
}

/// A choice among the artifact types. If the artifact has only a file besides, clearing it leaves the short notation.
fn artifact_type_field(
    holder: &FieldHolder,
    path: &Path,
    artifact: &ArtifactDefinition,
    artifact_types: &IndexMap<TypeId, String>,
) -> Field {
    let place = keyname_place(&long_notation(holder, path, "file"), "type");
    let field = Field::new(
        "type",
        place,
        Control::choice_of_names(artifact_types.values(), artifact.type_name.as_deref()),
    );

    let body = &artifact.body;
    let file = match body.get("file") {
        Some(file) if body.entries().len() <= 2 => file,
        _ if body.text().is_some() => body,
        _ => return field.with_placeholder("none"),
    };
    let short_notation = FieldPlace::WholeValue {
        holder: holder.clone(),
        path: path.clone(),
        without: Some(Value::of(file).to_string()),
    };
    field
        .clearing_removes(short_notation)
        .with_placeholder("by its file's ending")
}

fn used_by_field(users: &[String]) -> Field {
    let text = if users.is_empty() {
        "nothing".to_owned()
    } else {
        users.join(", ")
    };
    Field::read_only("used by", text)
}
