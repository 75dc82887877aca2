//! The substitution mappings as the canvas draws them.

use tela_diagram::{Direction, GraphBoundary, OuterPort, OuterValue, Side, Wire};
use tela_rewrite::edit::feature_of;
use tela_text::Severity;
use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::ast::Call;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{Feature, Inside, Member, NodeId, Owner, Read, SemanticModel};
use tela_tosca::types::Property;
use tela_yaml::{Name, Value};

use crate::graph::worst;

pub(super) fn boundary(model: SemanticModel, diagnostics: &[Diagnostic]) -> Option<GraphBoundary> {
    let (mappings, routes) = (
        model.topology.service.substitution_mappings.as_ref()?,
        &model.topology.boundary.as_ref()?.routes,
    );
    let mut ports: IndexMap<(Side, &Name), Vec<Wire>> = IndexMap::default();
    if let Some(outer) = model.substituted() {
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
            .find(|&side| feature_of(side) == route.feature);
        if let (Some(side), Some(name), Inside::Node(Some(id), path)) = (side, route.outer.first(), &route.inside) {
            let (node, port) = (model.topology.name(*id).to_string(), path.first().map(Name::to_string));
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
            .flat_map(|way| values(model, diagnostics, way))
            .collect(),
        problem: worst(diagnostics, mappings.span),
        region: model.entry().region(mappings.span),
    })
}

fn values(model: SemanticModel, diagnostics: &[Diagnostic], direction: Direction) -> Vec<OuterValue> {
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
            model.readers(parameter)
        } else {
            sources(model, parameter)
        };
        let passed = model
            .arguments
            .get(parameter.name().as_str())
            .filter(|_| direction == Direction::In);
        OuterValue {
            inside: Some(parameter.name().to_string()),
            passed: passed.and_then(|value| Some(value.written()?.to_string())),
            nodes: nodes
                .into_iter()
                .map(|node| model.topology.name(node).to_string())
                .collect(),
            problem: problem.max(worst(diagnostics, parameter.name().span())),
            ..bare(name)
        }
    };
    let mut values = Vec::new();
    for flow in model.flows(feature) {
        let problem = flow
            .route
            .and_then(|route| worst(diagnostics, route.span().to(route.holder)));
        values.push(through(Some(flow.member.to_string()), flow.parameter, problem));
    }
    for route in model.topology.routes().iter().filter(|route| route.feature == feature) {
        let (inside, nodes) = match &route.inside {
            Inside::Node(Some(node), _) => (
                Value::of(&route.target).to_string(),
                vec![model.topology.name(*node).to_string()],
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
    let Some(outer) = model.substituted() else {
        return values;
    };
    if direction == Direction::In {
        values.extend(model.unfed_inputs().into_iter().map(|input| through(None, input, None)));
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

pub(super) fn sources(model: SemanticModel, output: &Property) -> IndexSet<NodeId> {
    let calls: Vec<Call> = output
        .fixed
        .iter()
        .flat_map(|value| Call::all(value, model.entry_version()))
        .collect();
    let node = |call: &Call| match model.topology.read(model.types, call, Owner::Service) {
        Read::Value { end, .. } => end.map(|end| end.node),
        _ => model.topology.node_id(&call.head()?),
    };
    calls.iter().filter_map(node).collect()
}
