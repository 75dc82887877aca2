//! Describes a service as the graph that the canvas draws. The graph has no positions; `tela-diagram` adds those.
//!
//! [`graph`] takes its parts from `nodes`, `edges`, `groupings` and `boundary`. `data_flow` is an overlay for that graph,
//! and `workflow` gives a separate graph of the same form.

mod boundary;
mod compose;
mod data_flow;
mod edges;
mod groupings;
mod logos;
mod nodes;
mod workflow;

pub use data_flow::data_flow;
use tela_diagram::{Graph, ValueDirection};
use tela_text::collections::IndexSet;
use tela_tosca::ast::Call;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{Memberships, NodeId, Owner, PathResolution, SemanticModel};
use tela_tosca::types::Property;
pub use workflow::workflow_graph;

/// The nodes, relationships, groups, policies and substitution mappings of a service, each with its problems.
pub fn graph(model: SemanticModel, diagnostics: &[Diagnostic]) -> Graph {
    let topology = model.topology;
    let service = &topology.service;
    let memberships = Memberships::new(topology);

    let (mut node_traits, mut edge_kinds) = Default::default();
    let node = |id| nodes::graph_node(model, diagnostics, &memberships, &mut node_traits, id);
    let edge = |relationship| edges::edge(model, diagnostics, &mut edge_kinds, relationship);
    let grouping = |grouping| groupings::graph_grouping(model, diagnostics, &memberships, grouping);
    Graph {
        nodes: topology.node_ids().map(node).collect(),
        edges: topology.relationships.iter().filter_map(edge).collect(),
        groups: service.groups.iter().map(grouping).collect(),
        policies: service.policies.iter().map(grouping).collect(),
        workflows: service
            .workflows
            .iter()
            .map(|workflow| workflow.name.to_string())
            .collect(),
        boundary: boundary::graph_boundary(model, diagnostics),
    }
}

/// The names of the nodes that read an input, or that an output reads.
fn connected_nodes(model: SemanticModel, direction: ValueDirection, parameter: &Property) -> Vec<String> {
    let nodes = match direction {
        ValueDirection::In => model.nodes_reading_input(parameter),
        ValueDirection::Out => nodes_read_by_output(model, parameter),
    };
    nodes
        .into_iter()
        .map(|node| model.topology.name(node).to_string())
        .collect()
}

fn nodes_read_by_output(model: SemanticModel, output: &Property) -> IndexSet<NodeId> {
    let Some(value) = &output.fixed else {
        return IndexSet::default();
    };
    let node_read_by = |call: &Call| match model.topology.resolve_call(model.types, call, Owner::Service) {
        PathResolution::Value { end, .. } => end.map(|end| end.node),
        // If the path cannot be followed, the node that it starts from is the best guess.
        _ => model.topology.node_id(&call.head()?),
    };
    Call::all_in(value, model.entry_version())
        .iter()
        .filter_map(node_read_by)
        .collect()
}
