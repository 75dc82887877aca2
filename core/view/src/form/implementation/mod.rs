//! The fields for the implementation of an operation, which is a primary artifact and a list of dependencies.
//!
//! Each of those artifacts is a plain file, the name of an artifact of the node, or an inline definition with a type.
//! Picking another of these forms replaces the whole operation, whose new YAML `editing` works out.

mod editing;

use editing::{EditedOperation, ImplementationPart};
use tela_rewrite::edit::{Edit, FieldHolder, FieldPlace, FormValue, Slot};
use tela_text::path;
use tela_tosca::ast::{Operation, TypeKind, implementation_parts};
use tela_tosca::topology::Owner;
use tela_yaml::{Node, Path, Value};

use super::artifacts::MissingScript;
use super::builder::FormBuilder;
use super::field::{Control, Field, FieldOption, item_label};
use super::places::owner_of;
use crate::type_labels::short_name;

impl FormBuilder<'_> {
    /// The fields for the operation at `path`. `inherited` is the implementation that its type gives it.
    pub(super) fn implementation_fields(
        &self,
        holder: &FieldHolder,
        path: &Path,
        assigned: Option<&Operation>,
        inherited: Option<&Node>,
    ) -> Vec<Field> {
        let node = match owner_of(self.model, holder) {
            Some(Owner::Node(node)) => Some(node),
            _ => None,
        };
        let operation = EditedOperation {
            holder,
            path,
            body: assigned.map(|operation| &operation.body),
            node,
        };

        let Some(implementation) = assigned.and_then(|operation| operation.implementation.as_ref()) else {
            return self.unassigned_implementation_fields(&operation, inherited);
        };
        let is_short_notation = implementation.text().is_some();
        let primary = if is_short_notation {
            Some(implementation)
        } else {
            implementation.get("primary")
        };
        let mut fields = self.part_fields(&operation, ImplementationPart::Primary, primary, None);
        fields.push(self.dependencies_group(&operation, implementation));
        fields
    }

    /// Empty fields for the primary artifact, which show the inherited implementation if there is one.
    fn unassigned_implementation_fields(&self, operation: &EditedOperation, inherited: Option<&Node>) -> Vec<Field> {
        let mut inherited_parts = inherited.into_iter().flat_map(implementation_parts);
        let mut fields = self.part_fields(operation, ImplementationPart::Primary, None, inherited_parts.next());

        let dependencies: Vec<&str> = inherited_parts
            .filter_map(|part| self.model.implementation_file(operation.node, part))
            .collect();
        if !dependencies.is_empty() {
            fields.push(Field::read_only("needs", dependencies.join(", ")));
        }
        fields
    }

    fn dependencies_group(&self, operation: &EditedOperation, implementation: &Node) -> Field {
        let dependencies = implementation.get("dependencies").map(Node::items).unwrap_or_default();
        let mut rows = Vec::new();
        for (index, dependency) in dependencies.iter().enumerate() {
            let part = ImplementationPart::Dependency(index);
            let fields = self.part_fields(operation, part, Some(dependency), None);
            rows.push(Field::new(&item_label(index), operation.place_of(part), Control::Record(fields)).removable());
        }

        let next = ImplementationPart::Dependency(dependencies.len());
        let mut options = vec![operation.option("A file", next, Value::text("file"))];
        options.extend(self.artifact_options(operation, next, None));
        rows.push(Field::adder("add", operation.place_of(next), options).with_placeholder("choose"));
        Field::group("dependencies", rows)
    }

    /// The fields for one part of an implementation: the choice of its form, and then the fields of that form.
    fn part_fields(
        &self,
        operation: &EditedOperation,
        part: ImplementationPart,
        written: Option<&Node>,
        inherited: Option<&Node>,
    ) -> Vec<Field> {
        let mut fields = vec![self.artifact_choice_field(operation, part, written, inherited)];
        match written {
            Some(artifact) if artifact.as_map().is_some() => {
                fields.extend(self.inline_artifact_fields(operation, part, artifact))
            }
            Some(word) if self.names_artifact(operation, word) => {}
            _ => fields.extend(self.plain_file_fields(operation, part, written, inherited)),
        }
        fields
    }

    fn artifact_choice_field(
        &self,
        operation: &EditedOperation,
        part: ImplementationPart,
        written: Option<&Node>,
        inherited: Option<&Node>,
    ) -> Field {
        let mut options = self.artifact_options(operation, part, written.or(inherited));
        if let Some(file) = written.and_then(|artifact| artifact.get("file")) {
            options.push(operation.option("A plain file", part, Value::of(file)));
        }

        let artifact = written.filter(|written| written.as_map().is_some() || self.names_artifact(operation, written));
        let current = artifact.map(|artifact| {
            let type_or_name = artifact.get("type").unwrap_or(artifact).text().unwrap_or_default();
            operation.option(type_or_name, part, Value::of(artifact))
        });
        let placeholder = if current.is_some() { "none" } else { "a plain file" };
        Field::new("artifact", operation.place_of(part), Control::choice(options, current))
            .with_placeholder(placeholder)
    }

    /// An option for each artifact of the node, and for an inline artifact of each type, which keeps the `current` file.
    fn artifact_options(
        &self,
        operation: &EditedOperation,
        part: ImplementationPart,
        current: Option<&Node>,
    ) -> Vec<FieldOption> {
        let mut options = Vec::new();
        if let Some(node) = operation.node {
            for name in self.model.artifact_names(node) {
                options.push(operation.option(name, part, Value::text(name)));
            }
        }
        if !self.model.language().has_inline_artifacts {
            return options;
        }

        let current = current.filter(|current| !self.names_artifact(operation, current));
        let file = current.and_then(file_of).unwrap_or("file");
        let definition = current.filter(|current| current.as_map().is_some());
        for type_name in self.model.visible_types(TypeKind::Artifact).values() {
            let mut artifact = definition.map_or(Value::Null, Value::of);
            artifact.set_at_keys(&["type"], Value::text(type_name));
            artifact.set_at_keys(&["file"], Value::text(file));
            options.push(operation.option(&format!("Inline {}", short_name(type_name)), part, artifact));
        }
        options
    }

    fn inline_artifact_fields(
        &self,
        operation: &EditedOperation,
        part: ImplementationPart,
        artifact: &Node,
    ) -> Vec<Field> {
        let (holder, path) = operation.address_of(part, Some(artifact));
        let mut fields = self.artifact_definition_fields(&holder, &path, artifact, MissingScript::OfferToCreate);

        if let Some(node) = operation.node {
            let name = artifact.get("file").and_then(Node::text).map_or("artifact", path::stem);
            let slot = Slot::new(FieldPlace::InlineArtifact(
                self.model.topology.name(node).to_string(),
                path,
            ));
            let edit = Edit::Set(slot, FormValue::Text(name.to_owned()));
            fields.push(Field::without_place("Share as a named artifact", Control::Action(edit)));
        }
        fields
    }

    fn plain_file_fields(
        &self,
        operation: &EditedOperation,
        part: ImplementationPart,
        written: Option<&Node>,
        inherited: Option<&Node>,
    ) -> Vec<Field> {
        let (holder, path) = operation.address_of(part, written);
        let inherited_file = inherited.map(|artifact| artifact.get("file").unwrap_or(artifact));
        let file_field = self
            .text_field("file", &holder, path, written)
            .with_placeholder(inherited_file.and_then(Node::text).unwrap_or_default())
            .clearing_removes(operation.place_of(part));

        let mut fields = vec![file_field];
        if let Some(file) = written.or(inherited_file)
            && !self.names_artifact(operation, file)
        {
            fields.extend(self.script_link(file, MissingScript::OfferToCreate));
        }
        fields
    }

    /// Whether a word is the name of an artifact of the operation's node, and so is not a file.
    fn names_artifact(&self, operation: &EditedOperation, word: &Node) -> bool {
        let Some(node) = operation.node else { return false };
        self.model
            .artifact_names(node)
            .any(|name| Some(name.as_str()) == word.text())
    }
}

/// The file of an artifact in its long or its short notation.
fn file_of(artifact: &Node) -> Option<&str> {
    artifact.get("file").unwrap_or(artifact).text()
}
