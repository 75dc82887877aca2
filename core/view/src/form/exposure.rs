//! The offers to expose a member of a node, which means adding a substitution mapping that leads to it.

use tela_rewrite::edit::{Edit, FieldPlace, NodePart, feature_of_side};
use tela_tosca::ast::Call;
use tela_tosca::topology::{Feature, MemberPath, NodeId};
use tela_yaml::{Step, Value};

use super::builder::FormBuilder;
use super::field::{Control, Field};

impl FormBuilder<'_> {
    /// The edit that exposes a member of a node. Returns `None` if the service implements no type, or exposes it already.
    pub(super) fn expose_edit(&self, node: NodeId, member: NodePart) -> Option<Edit> {
        self.model.substituted_type()?;
        let is_exposed = match &member {
            NodePart::Port(side, name) => self.is_port_exposed(node, feature_of_side(*side), name),
            NodePart::Property { capability, name } => {
                self.is_property_exposed(node, &MemberPath::new(capability.as_deref(), name))?
            }
            NodePart::Attribute(name) => self.is_attribute_exposed(node, name),
        };
        (!is_exposed).then(|| Edit::Expose {
            node: self.model.topology.name(node).to_string(),
            part: member,
        })
    }

    /// Adds the offer to the fields for the properties of a node, or of one of its capabilities.
    pub(super) fn offer_to_expose_properties(&self, node: NodeId, capability: Option<&str>, fields: &mut [Field]) {
        for field in fields {
            if !matches!(field.control, Control::Fixed(_))
                && let FieldPlace::Value { path, .. } = &field.slot.0
                && let Some(Step::Key(name)) = path.0.last()
            {
                let property = NodePart::Property {
                    capability: capability.map(str::to_owned),
                    name: name.clone(),
                };
                field.expose = self.expose_edit(node, property);
            }
        }
    }

    /// Whether a mapping leads to a capability or a requirement of a node.
    fn is_port_exposed(&self, node: NodeId, feature: Feature, name: &str) -> bool {
        self.model
            .topology
            .mapping_entries()
            .iter()
            .any(|mapping| match mapping.node_and_member() {
                Some((inner_node, Some(port))) => {
                    mapping.feature == feature && inner_node == node && port.as_str() == name
                }
                _ => false,
            })
    }

    /// Whether a property reads an input that is mapped. Returns `None` if the node's type has no such property.
    fn is_property_exposed(&self, node: NodeId, property: &MemberPath) -> Option<bool> {
        let (_, mut values) = self.model.property_with_values(node, property)?;
        let input = values
            .pop()
            .and_then(|(value, _)| Call::from_node(value, self.model.entry_version())?.head());
        let mapped_inputs = self.model.parameter_mappings(Feature::Property);
        Some(
            mapped_inputs
                .iter()
                .any(|flow| Some(flow.parameter.name()) == input.as_ref()),
        )
    }

    /// Whether the value of a mapped output is just a read of this attribute.
    fn is_attribute_exposed(&self, node: NodeId, name: &str) -> bool {
        let node_name = self.model.topology.name(node);
        let read =
            MemberPath::new(None, name).to_getter_call(Feature::Attribute, node_name, [], self.model.entry_version());
        let mapped_outputs = self.model.parameter_mappings(Feature::Attribute);
        mapped_outputs.iter().any(|flow| {
            flow.parameter
                .fixed
                .as_ref()
                .is_some_and(|value| Value::of(value) == read)
        })
    }
}
