//! The boundary of a service that implements a node type: the ports and the values that it shows to the outside.

use serde::{Deserialize, Serialize};
use tela_text::{Region, Severity};

use super::PortSide;

/// The substitution mappings of a service, seen as the outside of the node type that it implements.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphBoundary {
    /// The substituted node type, as it is written.
    pub type_name: String,
    /// The capabilities and requirements of that type.
    pub ports: Vec<BoundaryPort>,
    /// The properties and attributes of that type, and the inputs that need a value and are not given one.
    pub values: Vec<BoundaryValue>,
    /// The severity of the worst problem in the mappings.
    pub problem: Option<Severity>,
    /// Where the mappings are written.
    pub region: Region,
}

/// A capability or a requirement of the substituted type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoundaryPort {
    /// Whether it is a capability or a requirement.
    pub side: PortSide,
    /// The name of the capability or the requirement.
    pub name: String,
    /// The nodes of the service that it is mapped to.
    pub mappings: Vec<PortMapping>,
}

/// A mapping from a port of the boundary to a node of the service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PortMapping {
    /// The index of the mapping among all the mappings of the service, which identifies its line on the canvas.
    pub index: usize,
    /// The name of the node.
    pub node: String,
    /// The name of that node's capability or requirement. It is `None` for a mapping to a selectable node as a whole.
    pub port: Option<String>,
    /// The severity of the worst problem in the mapping.
    pub problem: Option<Severity>,
}

/// The two ways in which a value crosses the boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ValueDirection {
    /// From a property of the substituted node to an input of the service.
    In,
    /// From an output of the service to an attribute of the substituted node.
    Out,
}

/// A value that goes into a service or comes out of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoundaryValue {
    /// Whether the value goes in or comes out.
    pub direction: ValueDirection,
    /// The name of the property or the attribute. It is `None` for an input that no property is mapped to, and in a
    /// service without a boundary.
    pub name: Option<String>,
    /// The input, the output or whatever else the value is mapped to. It is `None` if the value is not mapped.
    pub mapped_to: Option<String>,
    /// The value that the substituted node passes in, if there is such a node and the value is known.
    pub passed_value: Option<String>,
    /// The names of the nodes that read the input, or that the output reads.
    pub nodes: Vec<String>,
    /// The severity of the worst problem in the mapping.
    pub problem: Option<Severity>,
}
