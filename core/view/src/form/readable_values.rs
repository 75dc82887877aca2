//! Lists the properties and attributes that a field could read with `get_property` or `get_attribute`.
//!
//! The list may be long, so it is not part of the form. The page asks for it when the user opens it.

use serde::{Deserialize, Serialize};
use tela_rewrite::edit::{FieldHolder, FieldPlace, FormValue, Slot};
use tela_text::collections::IndexSet;
use tela_tosca::ast::{Call, TypeKind};
use tela_tosca::substitution::is_mapped_attribute_known;
use tela_tosca::topology::{
    Availability, DeploymentPoint, Feature, MemberPath, NodeId, Owner, SemanticModel, ValuePurpose,
};
use tela_tosca::types::{Members, Schema};
use tela_yaml::{Node, Path, Step, Value};

use super::places::owner_of;

/// The most values that are listed for one field.
const MAX_READABLE_VALUES: usize = 2_000;

/// A property or an attribute that a field could read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadableValue {
    /// The names of its node and of the member, such as `db › port`.
    pub label: String,
    /// The call that reads it, which is sent with the slot of the field.
    pub form_value: FormValue,
    /// Whether it is an attribute, as opposed to a property.
    pub is_attribute: bool,
    /// Why it may not have a value yet when the field needs it, if that is so.
    pub caveat: Option<String>,
}

/// The values of the right type for the field with a slot.
///
/// Those of the field's own node come first, and then those of its targets. Those that would be read too early come last.
pub fn readable_values(model: SemanticModel, slot: &Slot) -> Vec<ReadableValue> {
    let Some(field) = ReadingField::at(model, slot) else {
        return Vec::new();
    };
    let nodes = field.nodes_by_closeness().into_iter();
    let mut values: Vec<ReadableValue> = nodes
        .flat_map(|node| field.values_of_node(node))
        .take(MAX_READABLE_VALUES)
        .collect();
    values.sort_by_key(|value| value.caveat.is_some());
    values
}

/// The field that would get the call.
struct ReadingField<'a> {
    model: SemanticModel<'a>,
    /// What `SELF` refers to in the field.
    owner: Owner,
    /// The path to the field from its node template. It is `None` if the field is not directly in a node template.
    path_in_node: Option<Path>,
    schema: Schema,
    is_in_filter: bool,
    /// When in a deployment the value is needed, if that is known.
    needed_at: Option<DeploymentPoint>,
}

impl<'a> ReadingField<'a> {
    /// Returns `None` if the slot is not that of a value.
    fn at(model: SemanticModel<'a>, slot: &Slot) -> Option<Self> {
        let place = match &slot.0 {
            FieldPlace::Operand(value, _) => value,
            place => place,
        };
        let FieldPlace::Value {
            holder,
            path,
            definition,
            ..
        } = place
        else {
            return None;
        };
        let owner = owner_of(model, holder)?;
        let (holder, path) = holder.outermost(path);

        let keys = keys_in(&path);
        let is_in_filter = keys
            .iter()
            .any(|&key| key == "node_filter" || key == "substitution_filter");
        // In a filter, `SELF` is the candidate, and not the node or the relationship that has the filter.
        let owner = if is_in_filter { Owner::Service } else { owner };
        let needed_at = model.when_needed(owner, usage_at(&keys));

        let definition = definition
            .as_ref()
            .and_then(|yaml| tela_yaml::parse(model.entry().id, yaml).ok());
        let schema = definition
            .map(|tree| schema_of_definition(model, &tree.root))
            .unwrap_or_default();
        let path_in_node = matches!(holder, FieldHolder::Node(_)).then_some(path);
        Some(Self {
            model,
            owner,
            path_in_node,
            schema,
            is_in_filter,
            needed_at,
        })
    }

    /// The field's own node, then the targets of its relationships, and then all other nodes.
    fn nodes_by_closeness(&self) -> IndexSet<NodeId> {
        let topology = self.model.topology;
        let mut nodes = IndexSet::default();
        if let Some(own_node) = self.model.topology.owning_node(self.owner) {
            nodes.insert(own_node);
            nodes.extend(
                topology
                    .relationships_of(own_node)
                    .filter_map(|relationship| relationship.target.node()),
            );
        }
        nodes.extend(topology.node_ids());
        nodes
    }

    fn values_of_node(&self, node: NodeId) -> Vec<ReadableValue> {
        let Some(node_type) = self.model.type_of(node) else {
            return Vec::new();
        };
        let caveat = self.why_attributes_are_too_early(node);

        let mut values = self.values_among(node, None, &node_type.members, caveat);
        for capability in node_type.capabilities.values() {
            values.extend(self.values_among(node, Some(&capability.name), &capability.members, caveat));
        }
        values
    }

    /// The attributes and the properties that fit, of a node or of one of its capabilities.
    fn values_among(
        &self,
        node: NodeId,
        capability: Option<&str>,
        members: &Members,
        caveat: Option<&str>,
    ) -> Vec<ReadableValue> {
        let model = self.model;
        let mut values = Vec::new();
        for attribute in members.attributes.values().rev() {
            let member = MemberPath::new(capability, attribute.name());
            if self.can_read(node, &member, &attribute.schema) {
                let is_set_by_deployment = || {
                    !model.is_known_at_design_time(node, &member) && !is_mapped_attribute_known(model, node, &member)
                };
                let mut value = self.readable_value(node, Feature::Attribute, &member);
                value.caveat = caveat.filter(|_| is_set_by_deployment()).map(str::to_owned);
                values.push(value);
            }
        }
        for property in members.properties.values() {
            let member = MemberPath::new(capability, property.name());
            let has_value = model.topology[node].template.is_selected()
                || model
                    .property_with_values(node, &member)
                    .is_some_and(|(_, written)| !written.is_empty());
            if has_value && self.can_read(node, &member, &property.schema) {
                values.push(self.readable_value(node, Feature::Property, &member));
            }
        }
        values
    }

    /// Whether a member has the field's type, and is not the very property that the field is in.
    fn can_read(&self, node: NodeId, member: &MemberPath, schema: &Schema) -> bool {
        let is_own_property = self.model.topology.owning_node(self.owner) == Some(node)
            && self
                .path_in_node
                .as_ref()
                .is_some_and(|path| path.0.starts_with(&Path::of(&member.assignment_keys()).0));
        !is_own_property && self.model.types.is_assignable(schema, &self.schema)
    }

    fn readable_value(&self, node: NodeId, feature: Feature, member: &MemberPath) -> ReadableValue {
        let version = self.model.entry_version();
        let mut path = self.path_to_node(node);
        path.extend(member.to_steps(version));
        let call = Call::write(feature.getter(), Value::list(path).in_flow(), version);
        ReadableValue {
            label: format!("{} › {member}", self.model.topology.name(node)),
            form_value: FormValue::Yaml(call.to_string()),
            is_attribute: feature == Feature::Attribute,
            caveat: None,
        }
    }

    /// A node is read by its name, unless it is `SELF` or an end of the relationship, or the style rules ask for a path.
    fn path_to_node(&self, node: NodeId) -> Vec<Value> {
        let model = self.model;
        let is_own_target = match self.owner {
            Owner::Relationship(id) => model.topology.relationships[id.0].target.node() == Some(node),
            _ => false,
        };
        let prefers_path = model.topology.owning_node(self.owner) == Some(node)
            || is_own_target
            || model.types.scope.project.is_strict;
        if prefers_path && let Some(path) = model.path_from_self(self.owner, node) {
            return path;
        }
        vec![Value::text(model.topology.name(node))]
    }

    fn why_attributes_are_too_early(&self, node: NodeId) -> Option<&'static str> {
        if self.is_in_filter {
            let is_running_already = self.model.topology[node].template.is_selected();
            return (!is_running_already).then_some("too early: nothing runs yet");
        }
        match self.model.availability(self.needed_at?, node) {
            Availability::InTime => None,
            Availability::Race => Some("too early without a dependency"),
            Availability::Never(chain) if chain.is_empty() => Some("too early: not created yet"),
            Availability::Never(_) => Some("too early: it starts later"),
        }
    }
}

/// The keys in a path, without the indexes of list items.
fn keys_in(path: &Path) -> Vec<&str> {
    let mut keys = Vec::new();
    for step in &path.0 {
        if let Step::Key(key) = step {
            keys.push(key.as_str());
        }
    }
    keys
}

/// Whether the value below some keys of a template is the input of an operation, or else a property.
fn usage_at<'a>(keys: &[&'a str]) -> ValuePurpose<'a> {
    match *keys {
        ["interfaces", interface, "inputs", ..] => ValuePurpose::Input {
            interface,
            operation: None,
        },
        ["interfaces", interface, "operations" | "notifications", operation, ..]
        | ["interfaces", interface, operation, ..] => ValuePurpose::Input {
            interface,
            operation: Some(operation),
        },
        _ => ValuePurpose::Property,
    }
}

/// A slot records the type of its value as the YAML of an input definition. This turns that back into a schema.
fn schema_of_definition(model: SemanticModel, definition: &Node) -> Schema {
    let type_name = definition.get("type").and_then(Node::name);
    Schema {
        data_type: type_name.and_then(|name| model.types.lookup(&name, TypeKind::Data).found()),
        entry: definition
            .get("entry_schema")
            .map(|entry| schema_of_definition(model, entry).into()),
        ..Schema::default()
    }
}
