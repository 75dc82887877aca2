//! Describes a service as the graph that the canvas draws. The graph has no positions; `tela-diagram` adds those.
//!
//! [`graph`] takes its parts from `nodes`, `edges`, `groupings` and `boundary`. `type_style` and `card_values` say what
//! a card shows. `data_flow` is an overlay for that graph, and `workflow` gives a separate graph of the same form.

mod boundary;
mod card_values;
mod compose;
mod data_flow;
mod edges;
mod groupings;
mod logos;
mod nodes;
mod type_style;
mod workflow;

pub use card_values::{CardValue, card_values};
pub use data_flow::data_flow;
use tela_diagram::{Graph, ValueDirection};
use tela_formats::design::CardValues;
use tela_text::collections::IndexSet;
use tela_tosca::ast::Call;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Memberships, NodeId, Owner, PathResolution, SemanticModel};
use tela_tosca::types::Property;
pub(crate) use type_style::TypeStyle;
pub use workflow::workflow_graph;

/// The nodes, relationships, groups, policies and substitution mappings of a service, each with its problems.
pub fn graph(model: SemanticModel, diagnostics: &[Diagnostic], card_values: &CardValues) -> Graph {
    let topology = model.topology;
    let service = &topology.service;
    let memberships = Memberships::new(topology);

    let (mut node_traits, mut edge_kinds) = Default::default();
    let value_lines = card_values::value_lines(model, card_values);
    let node = |(id, values)| nodes::graph_node(model, diagnostics, &memberships, &mut node_traits, id, values);
    let edge = |relationship| edges::edge(model, diagnostics, &mut edge_kinds, relationship);
    let grouping = |grouping| groupings::graph_grouping(model, diagnostics, &memberships, grouping);
    Graph {
        nodes: topology.node_ids().zip(value_lines).map(node).collect(),
        edges: topology.relationships.iter().filter_map(edge).collect(),
        groups: service.groups.iter().map(grouping).collect(),
        policies: service.policies.iter().map(grouping).collect(),
        workflows: workflow_names(model),
        workflow: None,
        boundary: boundary::graph_boundary(model, diagnostics),
    }
}

fn workflow_names(model: SemanticModel) -> Vec<String> {
    let workflows = model.topology.service.workflows.iter();
    workflows.map(|workflow| workflow.name.to_string()).collect()
}

/// Each path at which the picture of one of the service's node types may be.
pub fn image_paths(model: SemanticModel) -> IndexSet<String> {
    let used_types: IndexSet<TypeId> = model.topology.nodes.values().filter_map(|node| node.type_id).collect();
    let with_ancestors = used_types.into_iter().flat_map(|id| model.types.ancestry(id));
    with_ancestors
        .flat_map(|id| type_style::image_paths(model.types, id))
        .collect()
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
