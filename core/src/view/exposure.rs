//! The offers to expose the parts of a node at the boundary.

use std::sync::Arc;

use super::value_form::Builder;
use super::{Control, Field};
use crate::edit::{Edit, Part, Place};
use crate::model::Call;
use crate::topology::{Feature, Member, NodeId};
use crate::types::Property;
use crate::yaml::Value;

impl Builder<'_> {
    /// The edit that exposes a part of a node, if the service has a boundary and the part is not at it yet.
    pub fn exposure(&self, node: NodeId, part: Part) -> Option<Edit> {
        let facts = self.facts;
        facts.substituted()?;
        let is_exposed = match &part {
            Part::Port(side, name) => facts.topology.routes().iter().any(|route| {
                route.feature == Feature::from(*side)
                    && route.port().is_some_and(|(id, port)| {
                        id == node && port.is_some_and(|port_name| port_name.as_str() == name)
                    })
            }),
            Part::Property { capability, name } => {
                let written = facts.written(node, &Member::of(capability.as_deref(), name))?.1.pop();
                let input = written.and_then(|(value, _)| Call::of(value, facts.entry_version())?.head());
                facts
                    .flows(Feature::Property)
                    .iter()
                    .any(|flow| Some(flow.parameter.name()) == input.as_ref())
            }
            Part::Attribute(name) => {
                let read = Member::of(None, name).read(
                    Feature::Attribute,
                    facts.topology.name(node),
                    [],
                    facts.entry_version(),
                );
                facts.flows(Feature::Attribute).iter().any(|flow| {
                    flow.parameter
                        .fixed
                        .as_ref()
                        .is_some_and(|value| Value::of(value) == read)
                })
            }
        };
        (!is_exposed).then(|| Edit::Expose {
            node: facts.topology.name(node).to_string(),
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
        let node_type = self.facts.type_of(node).filter(|_| self.facts.substituted().is_some());
        let row = |attribute: &Arc<Property>| {
            let expose = self.exposure(node, Part::Attribute(attribute.name().to_string()));
            let shown = if expose.is_some() {
                self.facts.types.describe(&attribute.schema)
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
