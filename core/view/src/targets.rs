//! Describes where a line may end while the user drags it on the canvas, from a requirement, the boundary or a step.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tela_diagram::{ConnectionStart, PortSide};
use tela_rewrite::edit::{TargetMatcher, step_refusals};
use tela_tosca::topology::SemanticModel;

use crate::palette::offered_node_types;

/// The ports of a node at which a line may end, or else the reason why it cannot end at that node.
///
/// If a type is unknown, the line may end at the node although the list of ports is empty.
pub type FittingPorts = Result<Vec<String>, String>;

/// Everything at which one line may end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConnectionTargets {
    /// Whether the line may end at each node, by the name of the node.
    pub nodes: BTreeMap<String, FittingPorts>,
    /// The node types of which a new node would fit, by their names in the entry file.
    pub node_types: Vec<String>,
    /// The requirements of the substituted type that could be mapped to the requirement at which the line starts.
    pub outer_requirements: Vec<String>,
}

/// Where a line that starts at `origin` may end. The result is empty if the origin does not exist.
pub fn targets(model: SemanticModel, origin: &ConnectionStart) -> ConnectionTargets {
    let Some(matcher) = TargetMatcher::new(model, origin) else {
        return ConnectionTargets::default();
    };

    let mut nodes = BTreeMap::new();
    for node in model.topology.node_ids() {
        let ports = matcher
            .ports_of_node(node)
            .map(|ports| ports.iter().map(ToString::to_string).collect());
        nodes.insert(model.topology.name(node).to_string(), ports);
    }
    let node_types = offered_node_types(model)
        .filter(|&(id, _)| matcher.ports_of_type(Some(id)).is_ok())
        .map(|(_, name)| name)
        .collect();
    ConnectionTargets {
        nodes,
        node_types,
        outer_requirements: mappable_requirements(model, origin).unwrap_or_default(),
    }
}

/// The steps of a workflow at which a transition from `origin` may end.
pub fn step_targets(model: SemanticModel, workflow: &str, origin: &ConnectionStart) -> ConnectionTargets {
    let refusals = model
        .topology
        .workflow(workflow)
        .into_iter()
        .flat_map(|workflow| step_refusals(workflow, origin));
    ConnectionTargets {
        nodes: refusals
            .map(|(step, refusal)| (step.to_string(), refusal.map_or(Ok(Vec::new()), Err)))
            .collect(),
        ..ConnectionTargets::default()
    }
}

fn mappable_requirements(model: SemanticModel, origin: &ConnectionStart) -> Option<Vec<String>> {
    let ConnectionStart::Requirement {
        node,
        name: inner_requirement,
    } = origin
    else {
        return None;
    };
    let node = model.topology.node_id(node)?;

    let mut mappable = Vec::new();
    for requirement in model.substituted_type()?.requirements.keys() {
        let boundary_port = ConnectionStart::Boundary(PortSide::Requirement, requirement.to_string());
        if let Some(matcher) = TargetMatcher::new(model, &boundary_port)
            && let Ok(ports) = matcher.ports_of_node(node)
            && ports.iter().any(|port| port.as_str() == inner_requirement)
        {
            mappable.push(requirement.to_string());
        }
    }
    Some(mappable)
}
