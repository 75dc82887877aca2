//! The values that pass between nodes, in from the inputs and out to the outputs.

use serde::{Deserialize, Serialize};

use super::OuterValue;

/// The flow of values through a service.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataFlow {
    /// One for each pair of nodes of which one reads the other.
    pub reads: Vec<DataRead>,
    /// The inputs and outputs that touch a node. A service with a boundary has them there instead.
    pub values: Vec<OuterValue>,
}

/// What one node, or a relationship of it, reads of another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
