//! Identifiers for the parts of a graph that a user can point at.

use serde::{Deserialize, Serialize};

/// A part of a graph that is drawn, and so can be selected on the canvas.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    /// The frame around a service that implements a node type.
    Boundary,
    /// A node, by name.
    Node(String),
    /// An edge between two nodes.
    Relationship {
        /// The name of the node that the edge starts at.
        source: String,
        /// The index of the assignment among the requirement assignments of that node.
        position: usize,
    },
    /// A line between the boundary and a node, by its index among all the mappings.
    Mapping(usize),
    /// A group, by name.
    Group(String),
}

/// The two kinds of port. A port is a place on a node, or on the boundary, at which lines start or end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PortSide {
    /// Something that a node offers. It is drawn on the top edge.
    Capability,
    /// Something that a node needs. It is drawn on the bottom edge.
    Requirement,
}

/// Where the user starts to drag a line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ConnectionStart {
    /// At a requirement of a node, to make a new relationship.
    Requirement {
        /// The name of the node.
        node: String,
        /// The name of the requirement.
        name: String,
    },
    /// At an existing relationship, to give it a new target.
    Relationship {
        /// The name of the node that has the requirement assignment.
        source: String,
        /// The index of the assignment among the requirement assignments of that node.
        position: usize,
    },
    /// At the capability or requirement of the substituted type that has this name, to map it.
    Boundary(PortSide, String),
}
