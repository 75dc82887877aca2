//! The section for the operations of a node or a relationship: what its type defines, and what its template assigns.

use std::sync::Arc;

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_text::collections::IndexSet;
use tela_tosca::ast::{Assignments, Interface, Operation, PropertyDefinition, implementation_parts};
use tela_tosca::topology::Owner;
use tela_tosca::types::{InterfaceOperation, Members, Properties, Schema};
use tela_yaml::{Name, Node, Path, Value};

use super::builder::FormBuilder;
use super::field::{Control, Field, FieldOption};
use super::places::{long_notation, map_place, owner_of};
use crate::type_labels::short_name;

/// An attribute in which the output of an operation could be stored.
pub(super) struct StorageAttribute {
    /// The path to the attribute, such as `[SELF, address]`.
    path: Value,
    schema: Arc<Schema>,
}

impl FormBuilder<'_> {
    /// A group for each interface that is defined or assigned.
    pub(super) fn operations_section(
        &self,
        holder: &FieldHolder,
        members: &Members,
        assignments: &Assignments,
    ) -> Field {
        let mut names: IndexSet<&Name> = members.interfaces.keys().collect();
        names.extend(assignments.interfaces.iter().map(|interface| &interface.name));

        let undefined = Members::default();
        let mut groups = Vec::new();
        for name in names {
            let defined = members.interfaces.get(name).map_or(&undefined, Arc::as_ref);
            groups.push(self.interface_group(holder, name, defined, assignments.interface(name)));
        }
        Field::group("Operations", groups)
    }

    fn interface_group(
        &self,
        holder: &FieldHolder,
        name: &Name,
        defined: &Members,
        assigned: Option<&Interface>,
    ) -> Field {
        let path = Path::of(&["interfaces", name]);
        let mut rows = self.operation_groups(holder, &path, defined, assigned);
        let assigned_inputs = assigned.map_or(&[][..], |interface| &interface.inputs);
        rows.push(self.inputs_field("inputs of all", holder, &path, &defined.properties, assigned_inputs));

        let mut group = Field::group(name, rows);
        let type_name = short_name(self.type_name(defined.type_id));
        if type_name != name.as_str() {
            group.type_name = type_name.to_owned();
        }
        self.with_problems_in(
            assigned.map(|interface| interface.name.span().to(interface.body.span())),
            group,
        )
    }

    /// A group for each operation and notification of the interface at `path`.
    fn operation_groups(
        &self,
        holder: &FieldHolder,
        path: &Path,
        defined: &Members,
        assigned: Option<&Interface>,
    ) -> Vec<Field> {
        let mut names: IndexSet<&Name> = defined.operations.keys().collect();
        names.extend(
            assigned
                .into_iter()
                .flat_map(Interface::operations_and_notifications)
                .map(|operation| &operation.name),
        );

        // Up to 1.2, and in later files that keep that style, operations are written directly in the interface.
        let has_key = |key: &str| assigned.is_some_and(|interface| interface.body.get(key).is_some());
        let has_flat_style = !has_key("operations")
            && (!self.model.language().has_operations_keyname || names.iter().any(|name| has_key(name)));

        let undefined = InterfaceOperation::default();
        let assigned_notifications = assigned.map_or(&[][..], |interface| &interface.notifications);
        let mut groups = Vec::new();
        for name in names {
            let definition = defined.operations.get(name).unwrap_or(&undefined);
            let is_notification = definition.is_notification
                || assigned_notifications
                    .iter()
                    .any(|notification| notification.name == *name);
            let section = if has_key(name) || (has_flat_style && !is_notification) {
                path.clone()
            } else if is_notification {
                path.join("notifications")
            } else {
                path.join("operations")
            };
            let assignment = assigned.and_then(|interface| interface.operation_or_notification(name));
            groups.push(self.operation_group(holder, &section.join(name.as_str()), name, definition, assignment));
        }
        groups
    }

    fn operation_group(
        &self,
        holder: &FieldHolder,
        path: &Path,
        name: &Name,
        defined: &InterfaceOperation,
        assigned: Option<&Operation>,
    ) -> Field {
        let operation_holder = long_notation(holder, path, "implementation");
        let mut rows = self.implementation_fields(holder, path, assigned, defined.implementation.as_ref());

        let assigned_inputs = assigned.map_or(&[][..], |operation| &operation.inputs);
        rows.push(self.inputs_field(
            "inputs",
            &operation_holder,
            &Path::default(),
            &defined.inputs,
            assigned_inputs,
        ));
        if self.model.language().has_operation_outputs {
            let assigned_outputs = assigned.map_or(&[][..], |operation| &operation.outputs);
            let attributes = self.storage_attributes(&operation_holder);
            rows.push(self.outputs_field(&operation_holder, &attributes, &defined.outputs, assigned_outputs));
        }

        let mut group = Field::new(
            name,
            FieldPlace::Keyname(holder.clone(), path.clone()),
            Control::Record(rows),
        )
        .with_type_name(operation_summary(defined, assigned));
        group.yaml = assigned.map(|operation| Value::of(&operation.body).to_string());
        self.with_problems_in(
            assigned.map(|operation| operation.name.span().to(operation.body.span())),
            group,
        )
    }

    /// The `inputs` of the interface or the operation at `path`. None is required, as a workflow or the processor may
    /// supply it.
    fn inputs_field(
        &self,
        label: &str,
        holder: &FieldHolder,
        path: &Path,
        defined: &Properties,
        assigned: &[PropertyDefinition],
    ) -> Field {
        let path = path.join("inputs");
        let values: Vec<(Name, Node)> = assigned
            .iter()
            .filter_map(|input| Some((input.name.clone(), input.value.clone()?)))
            .collect();
        let rows = self.optional_property_fields(holder, &path, defined, &values);
        Field::new(label, map_place(holder, path, "''".to_owned()), Control::Map(rows))
    }

    /// A row for each output of an operation, with a choice among the attributes that could store it.
    pub(super) fn outputs_field(
        &self,
        holder: &FieldHolder,
        attributes: &[StorageAttribute],
        defined: &Properties,
        assigned: &[PropertyDefinition],
    ) -> Field {
        let path = Path::of(&["outputs"]);
        let mut names: IndexSet<&Name> = defined.keys().collect();
        names.extend(assigned.iter().map(|output| &output.name));

        let mut rows = Vec::new();
        for name in names {
            let definition = defined.get(name);
            let assignment = assigned.iter().find(|output| output.name == *name);
            let mapping = assignment.and_then(|output| output.mapping.as_ref().or(output.value.as_ref()));

            let fitting = attributes.iter().filter(|attribute| {
                definition.is_none_or(|output| self.model.types.is_assignable(&output.schema, &attribute.schema))
            });
            let options = fitting
                .map(|attribute| attribute_option(attribute.path.clone()))
                .collect();
            let current = mapping.map(|mapping| attribute_option(Value::of(mapping)));
            let placeholder = match definition.and_then(|output| output.definition.mapping.as_ref()) {
                Some(inherited) => attribute_option(Value::of(inherited)).label,
                None => "no attribute".to_owned(),
            };

            // A whole definition keeps its type, and has the attribute under `mapping`.
            let is_whole_definition = assignment.is_some_and(|output| output.schema.type_name.is_some());
            let entry = path.join(name.as_str());
            let row = self
                .text_field(
                    name,
                    holder,
                    if is_whole_definition {
                        entry.join("mapping")
                    } else {
                        entry
                    },
                    mapping,
                )
                .with_control(Control::choice(options, current))
                .with_placeholder(placeholder)
                .removable_if(definition.is_none());
            rows.push(row);
        }

        // An output can be added only if there is an attribute to store it in.
        match attributes.first() {
            Some(first) => Field::new(
                "outputs",
                map_place(holder, path, first.path.to_string()),
                Control::Map(rows),
            ),
            None => Field::group("outputs", rows),
        }
    }

    /// The attributes of a node, or those of a relationship followed by those of its source and its target.
    fn storage_attributes(&self, holder: &FieldHolder) -> Vec<StorageAttribute> {
        let model = self.model;
        let Some(owner) = owner_of(model, holder) else {
            return Vec::new();
        };

        let mut attributes = Vec::new();
        let mut nodes: Vec<_> = model.topology.owning_node(owner).into_iter().collect();
        if let Owner::Relationship(id) = owner {
            let relationship = &model.topology.relationships[id.0];
            attributes.extend(attributes_at(&[Value::text("SELF")], &relationship.members));
            nodes.extend(relationship.target.node());
        }
        for node in nodes {
            if let (Some(path_to_node), Some(node_type)) = (model.path_from_self(owner, node), model.type_of(node)) {
                attributes.extend(attributes_at(&path_to_node, &node_type.members));
            }
        }
        attributes
    }
}

/// The attributes of the node or the relationship that a path leads to. A type's own come before the inherited ones.
pub(super) fn attributes_at(path_to_owner: &[Value], members: &Members) -> impl Iterator<Item = StorageAttribute> {
    members.attributes.iter().rev().map(|(name, attribute)| {
        let steps = path_to_owner.iter().cloned().chain([Value::text(name)]);
        StorageAttribute {
            path: Value::list(steps).in_flow(),
            schema: attribute.schema.clone(),
        }
    })
}

/// The option for the path to an attribute. Its label leaves out `SELF`.
fn attribute_option(path: Value) -> FieldOption {
    let words: Vec<&str> = path
        .items()
        .iter()
        .filter_map(Value::as_text)
        .filter(|&word| word != "SELF")
        .collect();
    let label = words.join(" › ");
    FieldOption::yaml(label, &path.in_flow())
}

/// The note beside the name of an operation: the file that implements it, or else that it is a notification.
fn operation_summary(defined: &InterfaceOperation, assigned: Option<&Operation>) -> String {
    if let Some(file) = assigned.and_then(|operation| primary_file(operation.implementation.as_ref()?)) {
        file.to_owned()
    } else if let Some(file) = defined.implementation.as_ref().and_then(primary_file) {
        format!("inherits {file}")
    } else if defined.is_notification {
        "notification".to_owned()
    } else {
        String::new()
    }
}

fn primary_file(implementation: &Node) -> Option<&str> {
    let artifact = implementation_parts(implementation).next()?;
    artifact.get("file").unwrap_or(artifact).text()
}
