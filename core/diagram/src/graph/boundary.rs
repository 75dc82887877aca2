//! The boundary of a service that implements a node type: its outer ports and values.

use serde::{Deserialize, Serialize};
use tela_text::{Region, Severity};

use super::Side;

/// The node type that the service implements.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
pub struct Wire {
    /// Its position, for [`Element::Mapping`](super::Element::Mapping).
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
