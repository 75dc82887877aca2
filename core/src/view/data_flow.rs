//! Who reads what: the values that pass between nodes, in from the inputs, and out to the outputs.

use serde::{Deserialize, Serialize};

use super::boundary::sources;
use super::{Direction, OuterValue};
use crate::model::Function;
use crate::substitution::gives_from_the_start;
use crate::tables::{IndexMap, IndexSet};
use crate::topology::{Facts, NodeId, Read, Timing};
use crate::types::Property;

/// The flow of values through a service.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DataFlow {
    /// One for each pair of nodes of which one reads the other.
    pub reads: Vec<DataRead>,
    /// The inputs and outputs that touch a node. A service with a boundary has them there instead.
    pub values: Vec<OuterValue>,
}

/// What one node, or a relationship of it, reads of another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DataRead {
    /// The node that reads.
    pub reader: String,
    /// The node that is read.
    pub node: String,
    /// Its properties and attributes that are read.
    pub names: Vec<String>,
    /// Whether one of them is read too early.
    pub is_early: bool,
}

pub(crate) fn data_flow(facts: Facts) -> DataFlow {
    let name = |node: NodeId| facts.topology.name(node).to_string();
    let mut pairs: IndexMap<(NodeId, NodeId), (IndexSet<String>, bool)> = IndexMap::default();
    for reading in facts
        .readings()
        .iter()
        .filter(|reading| reading.call.function() != Function::GetInput)
    {
        let Read::Value { end: Some(end), .. } = facts.topology.read(facts.types, &reading.call, reading.owner) else {
            continue;
        };
        let Some(reader) = facts.node_of(reading.owner).filter(|&reader| reader != end.node) else {
            continue;
        };
        let is_early = facts.clock(reading.owner, reading.usage).is_some_and(|clock| {
            facts
                .attributes_behind(&reading.call, reading.owner)
                .iter()
                .any(|(node, member)| {
                    !matches!(facts.timing(clock, *node), Timing::InTime) && !gives_from_the_start(facts, *node, member)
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
    let inputs = facts
        .topology
        .inputs
        .values()
        .map(|input| value(Direction::In, input, facts.readers(input)));
    let outputs = facts
        .topology
        .outputs
        .values()
        .map(|output| value(Direction::Out, output, sources(facts, output)));
    let values = inputs
        .chain(outputs)
        .filter(|flow| !flow.nodes.is_empty() && facts.topology.boundary.is_none());
    DataFlow {
        reads: pairs.into_iter().map(read).collect(),
        values: values.collect(),
    }
}
