//! Describes the values that pass from node to node, in from the inputs, and out to the outputs.

use tela_diagram::{BoundaryValue, DataFlow, DataRead, ValueDirection};
use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::ast::FunctionKind;
use tela_tosca::substitution::is_mapped_attribute_known;
use tela_tosca::topology::{Availability, FunctionUse, NodeId, PathResolution, SemanticModel};

use super::connected_nodes;

/// Which nodes read the properties and attributes of which others, and which nodes each input and output is connected to.
pub fn data_flow(model: SemanticModel) -> DataFlow {
    // If the service has a boundary, that shows its inputs and outputs already.
    let values = if model.topology.mapping_table.is_some() {
        Vec::new()
    } else {
        inputs_and_outputs(model)
    };
    DataFlow {
        reads: reads_between_nodes(model),
        values,
    }
}

/// What one node reads of another.
#[derive(Default)]
struct ReadMembers {
    names: IndexSet<String>,
    is_any_early: bool,
}

fn reads_between_nodes(model: SemanticModel) -> Vec<DataRead> {
    let mut by_reader_and_node: IndexMap<(NodeId, NodeId), ReadMembers> = IndexMap::default();
    for function_use in &model.function_uses() {
        if function_use.call.function() != FunctionKind::GetInput
            && let PathResolution::Value { end: Some(end), .. } =
                model
                    .topology
                    .resolve_call(model.types, &function_use.call, function_use.owner)
            && let Some(reader) = model.topology.owning_node(function_use.owner)
            && reader != end.node
        {
            let members = by_reader_and_node.entry((reader, end.node)).or_default();
            members.names.insert(end.member.name);
            members.is_any_early |= is_too_early(model, function_use);
        }
    }

    let mut reads = Vec::new();
    for ((reader, node), members) in by_reader_and_node {
        reads.push(DataRead {
            reader: model.topology.name(reader).to_string(),
            node: model.topology.name(node).to_string(),
            names: members.names.into_iter().collect(),
            is_early: members.is_any_early,
        });
    }
    reads
}

/// Whether a call reads an attribute of a node that may not have started by the time that the value is needed.
fn is_too_early(model: SemanticModel, function_use: &FunctionUse) -> bool {
    let Some(needed_at) = model.when_needed(function_use.owner, function_use.purpose) else {
        return false;
    };
    let attributes = model.runtime_attributes_read(&function_use.call, function_use.owner);
    attributes.iter().any(|(node, attribute)| {
        !matches!(model.availability(needed_at, *node), Availability::InTime)
            && !is_mapped_attribute_known(model, *node, attribute)
    })
}

/// The inputs and the outputs that are connected to at least one node.
fn inputs_and_outputs(model: SemanticModel) -> Vec<BoundaryValue> {
    let mut values = Vec::new();
    for (direction, parameters) in [
        (ValueDirection::In, &model.topology.inputs),
        (ValueDirection::Out, &model.topology.outputs),
    ] {
        for parameter in parameters.values() {
            let nodes = connected_nodes(model, direction, parameter);
            if !nodes.is_empty() {
                let mapped_to = Some(parameter.name().to_string());
                values.push(BoundaryValue {
                    direction,
                    name: None,
                    mapped_to,
                    passed_value: None,
                    nodes,
                    problem: None,
                });
            }
        }
    }
    values
}
