//! The substitution mappings as the canvas draws them.

use serde::{Deserialize, Serialize};

use super::graph::worst;
use crate::diagnostic::{Diagnostic, Severity};
use crate::edit::Side;
use crate::model::Call;
use crate::tables::{IndexMap, IndexSet};
use crate::text::Region;
use crate::topology::{Facts, Feature, Inside, Member, NodeId, Owner, Read};
use crate::types::Property;
use crate::yaml::{Name, Value};

/// The node type that the service implements.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphBoundary {
    /// The type, as written.
    pub type_name: String,
    /// Its capabilities and requirements.
    pub ports: Vec<OuterPort>,
    /// Its properties and attributes, and the inputs that need one and get none.
    pub values: Vec<OuterValue>,
    /// The worst problem in the mappings.
    pub problem: Option<Severity>,
    /// The text of the mappings.
    pub region: Region,
}

/// A capability or requirement of the substituted type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OuterPort {
    /// Which of the two it is.
    pub side: Side,
    /// Its name.
    pub name: String,
    /// Where it is mapped to.
    pub wires: Vec<Wire>,
}

/// A mapping to an inner node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wire {
    /// Its position, for [`Subject::Mapping`](crate::Subject::Mapping).
    pub mapping: usize,
    /// The inner node.
    pub node: String,
    /// That node's capability or requirement. A selectable node is mapped to as a whole.
    pub port: Option<String>,
    /// The worst problem in it.
    pub problem: Option<Severity>,
}

/// The two ways in which a value crosses the boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Direction {
    /// From a property, through an input.
    In,
    /// Through an output, to an attribute.
    Out,
}

/// A value at the boundary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OuterValue {
    /// Which way it goes.
    pub direction: Direction,
    /// The property or attribute. None for an input that nothing feeds, and where there is no boundary.
    pub name: Option<String>,
    /// The input or output, or whatever else it is mapped to. None if it is not mapped.
    pub inside: Option<String>,
    /// The value that the substituted node passes in, if there is such a node and the value is known.
    pub passed: Option<String>,
    /// The nodes that read the input, or that the output reads.
    pub nodes: Vec<String>,
    /// The worst problem in it.
    pub problem: Option<Severity>,
}

pub(super) fn boundary(facts: Facts, diagnostics: &[Diagnostic]) -> Option<GraphBoundary> {
    let (mappings, routes) = (
        facts.topology.service.substitution_mappings.as_ref()?,
        &facts.topology.boundary.as_ref()?.routes,
    );
    let mut ports: IndexMap<(Side, &Name), Vec<Wire>> = IndexMap::default();
    if let Some(outer) = facts.substituted() {
        ports.extend(
            outer
                .capabilities
                .keys()
                .map(|name| ((Side::Capability, name), Vec::new())),
        );
        ports.extend(
            outer
                .requirements
                .keys()
                .map(|name| ((Side::Requirement, name), Vec::new())),
        );
    }
    for (mapping, route) in routes.iter().enumerate() {
        let side = [Side::Capability, Side::Requirement]
            .into_iter()
            .find(|&side| Feature::from(side) == route.feature);
        if let (Some(side), Some(name), Inside::Node(Some(id), path)) = (side, route.outer.first(), &route.inside) {
            let (node, port) = (facts.topology.name(*id).to_string(), path.first().map(Name::to_string));
            ports.entry((side, name)).or_default().push(Wire {
                mapping,
                node,
                port,
                problem: worst(diagnostics, route.holder),
            });
        }
    }
    Some(GraphBoundary {
        type_name: mappings.node_type.as_deref().unwrap_or_default().to_owned(),
        ports: ports
            .into_iter()
            .map(|((side, name), wires)| OuterPort {
                side,
                name: name.to_string(),
                wires,
            })
            .collect(),
        values: [Direction::In, Direction::Out]
            .into_iter()
            .flat_map(|way| values(facts, diagnostics, way))
            .collect(),
        problem: worst(diagnostics, mappings.span),
        region: facts.entry().region(mappings.span),
    })
}

fn values(facts: Facts, diagnostics: &[Diagnostic], direction: Direction) -> Vec<OuterValue> {
    let feature = if direction == Direction::In {
        Feature::Property
    } else {
        Feature::Attribute
    };
    let bare = |name: Option<String>| OuterValue {
        direction,
        name,
        inside: None,
        passed: None,
        nodes: Vec::new(),
        problem: None,
    };
    let through = |name: Option<String>, parameter: &Property, problem: Option<Severity>| {
        let nodes = if direction == Direction::In {
            facts.readers(parameter)
        } else {
            sources(facts, parameter)
        };
        let passed = facts
            .arguments
            .get(parameter.name().as_str())
            .filter(|_| direction == Direction::In);
        OuterValue {
            inside: Some(parameter.name().to_string()),
            passed: passed.and_then(|value| Some(value.written()?.to_string())),
            nodes: nodes
                .into_iter()
                .map(|node| facts.topology.name(node).to_string())
                .collect(),
            problem: problem.max(worst(diagnostics, parameter.name().span())),
            ..bare(name)
        }
    };
    let mut values = Vec::new();
    for flow in facts.flows(feature) {
        let problem = flow
            .route
            .and_then(|route| worst(diagnostics, route.span().to(route.holder)));
        values.push(through(Some(flow.member.to_string()), flow.parameter, problem));
    }
    for route in facts.topology.routes().iter().filter(|route| route.feature == feature) {
        let (inside, nodes) = match &route.inside {
            Inside::Node(Some(node), _) => (
                Value::of(&route.target).to_string(),
                vec![facts.topology.name(*node).to_string()],
            ),
            Inside::Constant => (format!("only {}", Value::of(&route.target)), Vec::new()),
            _ => continue,
        };
        let (name, problem) = (
            Member::from_key(&route.outer).map(|member| member.to_string()),
            worst(diagnostics, route.span().to(route.holder)),
        );
        values.push(OuterValue {
            inside: Some(inside),
            nodes,
            problem,
            ..bare(name)
        });
    }
    let Some(outer) = facts.substituted() else {
        return values;
    };
    if direction == Direction::In {
        values.extend(facts.unfed_inputs().into_iter().map(|input| through(None, input, None)));
    }
    let defined = if direction == Direction::In {
        &outer.members.properties
    } else {
        &outer.members.attributes
    };
    // A type's own members come last, and matter more than those that it inherits.
    let unmapped = defined
        .keys()
        .rev()
        .filter(|name| values.iter().all(|value| value.name.as_deref() != Some(name.as_str())));
    let unmapped: Vec<OuterValue> = unmapped.map(|name| bare(Some(name.to_string()))).collect();
    values.extend(unmapped);
    values
}

pub(super) fn sources(facts: Facts, output: &Property) -> IndexSet<NodeId> {
    let calls: Vec<Call> = output
        .fixed
        .iter()
        .flat_map(|value| Call::all(value, facts.entry_version()))
        .collect();
    let node = |call: &Call| match facts.topology.read(facts.types, call, Owner::Service) {
        Read::Value { end, .. } => end.map(|end| end.node),
        _ => facts.topology.node_id(&call.head()?),
    };
    calls.iter().filter_map(node).collect()
}
