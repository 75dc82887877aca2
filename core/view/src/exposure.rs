//! The offers to expose the parts of a node at the boundary.

use std::sync::Arc;

use tela_rewrite::edit::{Edit, Part, Place, feature_of};
use tela_tosca::ast::Call;
use tela_tosca::topology::{Feature, Member, NodeId};
use tela_tosca::types::Property;
use tela_yaml::Value;

use crate::value_form::Builder;
use crate::{Control, Field};

impl Builder<'_> {
    /// The edit that exposes a part of a node, if the service has a boundary and the part is not at it yet.
    pub fn exposure(&self, node: NodeId, part: Part) -> Option<Edit> {
        let model = self.model;
        model.substituted()?;
        let is_exposed = match &part {
            Part::Port(side, name) => model.topology.routes().iter().any(|route| {
                route.feature == feature_of(*side)
                    && route.port().is_some_and(|(id, port)| {
                        id == node && port.is_some_and(|port_name| port_name.as_str() == name)
                    })
            }),
            Part::Property { capability, name } => {
                let written = model.written(node, &Member::of(capability.as_deref(), name))?.1.pop();
                let input = written.and_then(|(value, _)| Call::of(value, model.entry_version())?.head());
                model
                    .flows(Feature::Property)
                    .iter()
                    .any(|flow| Some(flow.parameter.name()) == input.as_ref())
            }
            Part::Attribute(name) => {
                let read = Member::of(None, name).read(
                    Feature::Attribute,
                    model.topology.name(node),
                    [],
                    model.entry_version(),
                );
                model.flows(Feature::Attribute).iter().any(|flow| {
                    flow.parameter
                        .fixed
                        .as_ref()
                        .is_some_and(|value| Value::of(value) == read)
                })
            }
        };
        (!is_exposed).then(|| Edit::Expose {
            node: model.topology.name(node).to_string(),
            part,
        })
    }

    pub fn exposable(&self, node: NodeId, capability: Option<&str>, mut properties: Vec<Field>) -> Vec<Field> {
        for field in properties
            .iter_mut()
            .filter(|field| !matches!(field.control, Control::Fixed(_)))
        {
            field.expose = self.exposure(
                node,
                Part::Property {
                    capability: capability.map(str::to_owned),
                    name: field.label.clone(),
                },
            );
        }
        properties
    }

    /// The attributes of a node have no values to edit, so they are listed only where they can be exposed.
    pub fn attributes(&self, node: NodeId) -> Vec<Field> {
        let node_type = self.model.type_of(node).filter(|_| self.model.substituted().is_some());
        let row = |attribute: &Arc<Property>| {
            let expose = self.exposure(node, Part::Attribute(attribute.name().to_string()));
            let shown = if expose.is_some() {
                self.model.types.describe(&attribute.schema)
            } else {
                "exposed".to_owned()
            };
            Field {
                expose,
                ..Field::new(attribute.name(), Place::Nowhere, Control::Fixed(shown))
                    .described(attribute.description.as_deref())
            }
        };
        node_type
            .iter()
            .flat_map(|of| of.members.attributes.values().rev())
            .map(row)
            .collect()
    }
}
