//! Who reads what: the values that pass between nodes, in from the inputs, and out to the outputs.

use tela_diagram::{DataFlow, DataRead, Direction, OuterValue};
use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::ast::Function;
use tela_tosca::substitution::gives_from_the_start;
use tela_tosca::topology::{NodeId, Read, SemanticModel, Timing};
use tela_tosca::types::Property;

use crate::boundary::sources;

pub fn data_flow(model: SemanticModel) -> DataFlow {
    let name = |node: NodeId| model.topology.name(node).to_string();
    let mut pairs: IndexMap<(NodeId, NodeId), (IndexSet<String>, bool)> = IndexMap::default();
    for reading in model
        .readings()
        .iter()
        .filter(|reading| reading.call.function() != Function::GetInput)
    {
        let Read::Value { end: Some(end), .. } = model.topology.read(model.types, &reading.call, reading.owner) else {
            continue;
        };
        let Some(reader) = model.node_of(reading.owner).filter(|&reader| reader != end.node) else {
            continue;
        };
        let is_early = model.clock(reading.owner, reading.usage).is_some_and(|clock| {
            model
                .attributes_behind(&reading.call, reading.owner)
                .iter()
                .any(|(node, member)| {
                    !matches!(model.timing(clock, *node), Timing::InTime) && !gives_from_the_start(model, *node, member)
                })
        });
        let (names, any_early) = pairs.entry((reader, end.node)).or_default();
        names.insert(end.member.name);
        *any_early |= is_early;
    }
    let read = |((reader, node), (names, is_early)): ((NodeId, NodeId), (IndexSet<String>, bool))| DataRead {
        reader: name(reader),
        node: name(node),
        names: names.into_iter().collect(),
        is_early,
    };
    let value = |direction: Direction, parameter: &Property, nodes: IndexSet<NodeId>| OuterValue {
        direction,
        name: None,
        inside: Some(parameter.name().to_string()),
        passed: None,
        nodes: nodes.into_iter().map(name).collect(),
        problem: None,
    };
    let inputs = model
        .topology
        .inputs
        .values()
        .map(|input| value(Direction::In, input, model.readers(input)));
    let outputs = model
        .topology
        .outputs
        .values()
        .map(|output| value(Direction::Out, output, sources(model, output)));
    let values = inputs
        .chain(outputs)
        .filter(|flow| !flow.nodes.is_empty() && model.topology.boundary.is_none());
    DataFlow {
        reads: pairs.into_iter().map(read).collect(),
        values: values.collect(),
    }
}
