//! The boundary of a service that implements a node type: the ports and the values that it shows to the outside.

use serde::{Deserialize, Serialize};
use tela_text::{Region, Severity};

use super::Side;

/// The substitution mappings of a service, seen as the outside of the node type that it implements.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphBoundary {
    /// The substituted node type, as it is written.
    pub type_name: String,
    /// The capabilities and requirements of that type.
    pub ports: Vec<OuterPort>,
    /// The properties and attributes of that type, and the inputs that need a value and are not given one.
    pub values: Vec<OuterValue>,
    /// The severity of the worst problem in the mappings.
    pub problem: Option<Severity>,
    /// Where the mappings are written.
    pub region: Region,
}

/// A capability or a requirement of the substituted type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
// RENAME: BoundaryPort
pub struct OuterPort {
    /// Whether it is a capability or a requirement.
    pub side: Side,
    /// The name of the capability or the requirement.
    pub name: String,
    /// The nodes of the service that it is mapped to.
    // RENAME: mappings
    pub wires: Vec<Wire>,
}

/// A mapping from a port of the boundary to a node of the service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
// RENAME: PortMapping
pub struct Wire {
    /// The index of the mapping among all the mappings of the service, which identifies its line on the canvas.
    // RENAME: index
    pub mapping: usize,
    /// The name of the node.
    pub node: String,
    /// The name of that node's capability or requirement. It is `None` for a mapping to a selectable node as a whole.
    pub port: Option<String>,
    /// The severity of the worst problem in the mapping.
    pub problem: Option<Severity>,
}

/// The two ways in which a value crosses the boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
// RENAME: ValueDirection
pub enum Direction {
    /// From a property of the substituted node to an input of the service.
    In,
    /// From an output of the service to an attribute of the substituted node.
    Out,
}

/// A value that goes into a service or comes out of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
// RENAME: BoundaryValue
pub struct OuterValue {
    /// Whether the value goes in or comes out.
    pub direction: Direction,
    /// The name of the property or the attribute. It is `None` for an input that no property is mapped to, and in a
    /// service without a boundary.
    pub name: Option<String>,
    /// The input, the output or whatever else the value is mapped to. It is `None` if the value is not mapped.
    // RENAME: mapped_to
    pub inside: Option<String>,
    /// The value that the substituted node passes in, if there is such a node and the value is known.
    // RENAME: passed_value
    pub passed: Option<String>,
    /// The names of the nodes that read the input, or that the output reads.
    pub nodes: Vec<String>,
    /// The severity of the worst problem in the mapping.
    pub problem: Option<Severity>,
}
