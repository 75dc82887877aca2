//! Describes the substitution mappings as the boundary, which is a frame that the canvas draws around the service.
//!
//! The frame has a port for each capability and requirement of the substituted type, with wires to the inner nodes that
//! they are mapped to. It also lists the values that pass in, which are properties, and out, which are attributes.

use tela_diagram::{BoundaryPort, BoundaryValue, GraphBoundary, PortMapping, PortSide, ValueDirection};
use tela_text::Severity;
use tela_text::collections::IndexMap;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{Feature, MappingDestination, MappingEntry, MemberPath, SemanticModel};
use tela_tosca::types::Property;
use tela_yaml::{Name, Value};

use super::connected_nodes;
use crate::diagnostics::worst_severity;

/// Returns `None` if the service has no substitution mappings.
pub(super) fn graph_boundary(model: SemanticModel, diagnostics: &[Diagnostic]) -> Option<GraphBoundary> {
    let substitution = model.topology.service.substitution_mappings.as_ref()?;
    let mappings = &model.topology.mapping_table.as_ref()?.entries;

    let mut values = Vec::new();
    for direction in [ValueDirection::In, ValueDirection::Out] {
        values.extend(
            BoundaryValues {
                model,
                diagnostics,
                direction,
            }
            .collect(),
        );
    }
    Some(GraphBoundary {
        type_name: substitution.node_type.as_deref().unwrap_or_default().to_owned(),
        ports: outer_ports(model, diagnostics, mappings),
        values,
        problem: worst_severity(diagnostics, substitution.span),
        region: model.entry().region(substitution.span),
    })
}

fn outer_ports(model: SemanticModel, diagnostics: &[Diagnostic], mappings: &[MappingEntry]) -> Vec<BoundaryPort> {
    let mut wires_by_port: IndexMap<(PortSide, &Name), Vec<PortMapping>> = IndexMap::default();
    if let Some(substituted) = model.substituted_type() {
        for name in substituted.capabilities.keys() {
            wires_by_port.insert((PortSide::Capability, name), Vec::new());
        }
        for name in substituted.requirements.keys() {
            wires_by_port.insert((PortSide::Requirement, name), Vec::new());
        }
    }

    for (position, mapping) in mappings.iter().enumerate() {
        let side = match mapping.feature {
            Feature::Capability => PortSide::Capability,
            Feature::Requirement => PortSide::Requirement,
            Feature::Property | Feature::Attribute => continue,
        };
        if let Some(name) = mapping.key.first()
            && let MappingDestination::Node(Some(node), path) = &mapping.destination
        {
            wires_by_port.entry((side, name)).or_default().push(PortMapping {
                index: position,
                node: model.topology.name(*node).to_string(),
                port: path.first().map(Name::to_string),
                problem: worst_severity(diagnostics, mapping.removable_span),
            });
        }
    }

    let ports = wires_by_port.into_iter();
    ports
        .map(|((side, name), wires)| BoundaryPort {
            side,
            name: name.to_string(),
            mappings: wires,
        })
        .collect()
}

/// Lists the values that cross the boundary in one direction.
struct BoundaryValues<'a> {
    model: SemanticModel<'a>,
    diagnostics: &'a [Diagnostic],
    direction: ValueDirection,
}

impl BoundaryValues<'_> {
    fn collect(&self) -> Vec<BoundaryValue> {
        let model = self.model;
        let feature = match self.direction {
            ValueDirection::In => Feature::Property,
            ValueDirection::Out => Feature::Attribute,
        };

        let mut values = Vec::new();
        for flow in model.parameter_mappings(feature) {
            let mut value = self.parameter_value(flow.parameter);
            value.name = Some(flow.member.to_string());
            value.problem = value
                .problem
                .max(flow.entry.and_then(|mapping| self.problem_of(mapping)));
            values.push(value);
        }
        for mapping in model.topology.mapping_entries() {
            if mapping.feature == feature {
                values.extend(self.value_without_parameter(mapping));
            }
        }

        let Some(substituted) = model.substituted_type() else {
            return values;
        };
        let members = match self.direction {
            ValueDirection::In => {
                values.extend(
                    model
                        .unmapped_required_inputs()
                        .into_iter()
                        .map(|input| self.parameter_value(input)),
                );
                &substituted.members.properties
            }
            ValueDirection::Out => &substituted.members.attributes,
        };
        // The unmapped members are listed in reverse, since a type's own matter more than those that it inherits.
        for name in members.keys().rev() {
            if values.iter().all(|value| value.name.as_deref() != Some(name.as_str())) {
                values.push(BoundaryValue {
                    name: Some(name.to_string()),
                    ..self.empty_value()
                });
            }
        }
        values
    }

    /// The value for an input or an output, without the member that is mapped to it.
    fn parameter_value(&self, parameter: &Property) -> BoundaryValue {
        let name = parameter.name();
        let argument = match self.direction {
            ValueDirection::In => self.model.arguments.get(name.as_str()),
            ValueDirection::Out => None,
        };
        BoundaryValue {
            mapped_to: Some(name.to_string()),
            passed_value: argument.and_then(|value| value.to_yaml()).map(|yaml| yaml.to_string()),
            nodes: connected_nodes(self.model, self.direction, parameter),
            problem: worst_severity(self.diagnostics, name.span()),
            ..self.empty_value()
        }
    }

    /// The value for a mapping that leads straight to a node, or to a constant.
    fn value_without_parameter(&self, mapping: &MappingEntry) -> Option<BoundaryValue> {
        let (inside, nodes) = match &mapping.destination {
            MappingDestination::Node(Some(node), _) => (
                Value::of(&mapping.destination_yaml).to_string(),
                vec![self.model.topology.name(*node).to_string()],
            ),
            MappingDestination::Constant => (format!("only {}", Value::of(&mapping.destination_yaml)), Vec::new()),
            _ => return None,
        };
        Some(BoundaryValue {
            name: MemberPath::from_mapping_key(&mapping.key).map(|member| member.to_string()),
            mapped_to: Some(inside),
            nodes,
            problem: self.problem_of(mapping),
            ..self.empty_value()
        })
    }

    fn problem_of(&self, mapping: &MappingEntry) -> Option<Severity> {
        worst_severity(self.diagnostics, mapping.span().to(mapping.removable_span))
    }

    fn empty_value(&self) -> BoundaryValue {
        BoundaryValue {
            direction: self.direction,
            name: None,
            mapped_to: None,
            passed_value: None,
            nodes: Vec::new(),
            problem: None,
        }
    }
}
