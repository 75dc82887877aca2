//! The values that pass between nodes, come in from the inputs, and go out to the outputs.

use serde::{Deserialize, Serialize};

use super::BoundaryValue;

/// The flow of values through a service. It can be drawn over the graph.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataFlow {
    /// One entry for each pair of nodes of which one reads the other.
    pub reads: Vec<DataRead>,
    /// The inputs and outputs that involve a node. A service with a boundary shows them there instead.
    pub values: Vec<BoundaryValue>,
}

/// The values that one node, or one of its relationships, reads from another node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataRead {
    /// The name of the node that reads.
    pub reader: String,
    /// The name of the node that has the values.
    pub node: String,
    /// The names of the properties and attributes that are read.
    pub names: Vec<String>,
    /// Whether one of them is read before a deployment has given it a value.
    pub is_early: bool,
}
