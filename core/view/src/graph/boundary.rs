//! Describes the substitution mappings as the boundary, which is a frame that the canvas draws around the service.
//!
//! The frame has a port for each capability and requirement of the substituted type, with wires to the inner nodes that
//! they are mapped to. It also lists the values that pass in, which are properties, and out, which are attributes.

use tela_diagram::{Direction, GraphBoundary, OuterPort, OuterValue, Side, Wire};
use tela_text::Severity;
use tela_text::collections::IndexMap;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{Feature, Inside, Member, Route, SemanticModel};
use tela_tosca::types::Property;
use tela_yaml::{Name, Value};

use super::connected_nodes;
use crate::diagnostics::worst_severity;

/// Returns `None` if the service has no substitution mappings.
pub(super) fn graph_boundary(model: SemanticModel, diagnostics: &[Diagnostic]) -> Option<GraphBoundary> {
    let substitution = model.topology.service.substitution_mappings.as_ref()?;
    let mappings = &model.topology.boundary.as_ref()?.routes;

    let mut values = Vec::new();
    for direction in [Direction::In, Direction::Out] {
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

fn outer_ports(model: SemanticModel, diagnostics: &[Diagnostic], mappings: &[Route]) -> Vec<OuterPort> {
    let mut wires_by_port: IndexMap<(Side, &Name), Vec<Wire>> = IndexMap::default();
    if let Some(substituted) = model.substituted() {
        for name in substituted.capabilities.keys() {
            wires_by_port.insert((Side::Capability, name), Vec::new());
        }
        for name in substituted.requirements.keys() {
            wires_by_port.insert((Side::Requirement, name), Vec::new());
        }
    }

    for (position, mapping) in mappings.iter().enumerate() {
        let side = match mapping.feature {
            Feature::Capability => Side::Capability,
            Feature::Requirement => Side::Requirement,
            Feature::Property | Feature::Attribute => continue,
        };
        if let Some(name) = mapping.outer.first()
            && let Inside::Node(Some(node), path) = &mapping.inside
        {
            wires_by_port.entry((side, name)).or_default().push(Wire {
                mapping: position,
                node: model.topology.name(*node).to_string(),
                port: path.first().map(Name::to_string),
                problem: worst_severity(diagnostics, mapping.holder),
            });
        }
    }

    let ports = wires_by_port.into_iter();
    ports
        .map(|((side, name), wires)| OuterPort {
            side,
            name: name.to_string(),
            wires,
        })
        .collect()
}

/// Lists the values that cross the boundary in one direction.
struct BoundaryValues<'a> {
    model: SemanticModel<'a>,
    diagnostics: &'a [Diagnostic],
    direction: Direction,
}

impl BoundaryValues<'_> {
    fn collect(&self) -> Vec<OuterValue> {
        let model = self.model;
        let feature = match self.direction {
            Direction::In => Feature::Property,
            Direction::Out => Feature::Attribute,
        };

        let mut values = Vec::new();
        for flow in model.flows(feature) {
            let mut value = self.parameter_value(flow.parameter);
            value.name = Some(flow.member.to_string());
            value.problem = value
                .problem
                .max(flow.route.and_then(|mapping| self.problem_of(mapping)));
            values.push(value);
        }
        for mapping in model.topology.routes() {
            if mapping.feature == feature {
                values.extend(self.value_without_parameter(mapping));
            }
        }

        let Some(substituted) = model.substituted() else {
            return values;
        };
        let members = match self.direction {
            Direction::In => {
                values.extend(
                    model
                        .unfed_inputs()
                        .into_iter()
                        .map(|input| self.parameter_value(input)),
                );
                &substituted.members.properties
            }
            Direction::Out => &substituted.members.attributes,
        };
        // The unmapped members are listed in reverse, since a type's own matter more than those that it inherits.
        for name in members.keys().rev() {
            if values.iter().all(|value| value.name.as_deref() != Some(name.as_str())) {
                values.push(OuterValue {
                    name: Some(name.to_string()),
                    ..self.empty_value()
                });
            }
        }
        values
    }

    /// The value for an input or an output, without the member that is mapped to it.
    fn parameter_value(&self, parameter: &Property) -> OuterValue {
        let name = parameter.name();
        let argument = match self.direction {
            Direction::In => self.model.arguments.get(name.as_str()),
            Direction::Out => None,
        };
        OuterValue {
            inside: Some(name.to_string()),
            passed: argument.and_then(|value| value.written()).map(|yaml| yaml.to_string()),
            nodes: connected_nodes(self.model, self.direction, parameter),
            problem: worst_severity(self.diagnostics, name.span()),
            ..self.empty_value()
        }
    }

    /// The value for a mapping that leads straight to a node, or to a constant.
    fn value_without_parameter(&self, mapping: &Route) -> Option<OuterValue> {
        let (inside, nodes) = match &mapping.inside {
            Inside::Node(Some(node), _) => (
                Value::of(&mapping.target).to_string(),
                vec![self.model.topology.name(*node).to_string()],
            ),
            Inside::Constant => (format!("only {}", Value::of(&mapping.target)), Vec::new()),
            _ => return None,
        };
        Some(OuterValue {
            name: Member::from_key(&mapping.outer).map(|member| member.to_string()),
            inside: Some(inside),
            nodes,
            problem: self.problem_of(mapping),
            ..self.empty_value()
        })
    }

    fn problem_of(&self, mapping: &Route) -> Option<Severity> {
        worst_severity(self.diagnostics, mapping.span().to(mapping.holder))
    }

    fn empty_value(&self) -> OuterValue {
        OuterValue {
            direction: self.direction,
            name: None,
            inside: None,
            passed: None,
            nodes: Vec::new(),
            problem: None,
        }
    }
}
