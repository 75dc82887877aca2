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
        /// The node that the edge starts at.
        source: String,
        /// The position of the edge among those of its source.
        position: usize,
    },
    /// A line from the boundary to a node, by its position among all the mappings.
    Mapping(usize),
    /// A group, by name.
    Group(String),
}

/// The two kinds of port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Side {
    /// What a node offers.
    Capability,
    /// What a node needs.
    Requirement,
}

/// Where a line that is being drawn starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Origin {
    /// A requirement of a node, for a new relationship.
    Requirement {
        /// The node.
        node: String,
        /// The requirement.
        name: String,
    },
    /// A requirement assignment, for a new target.
    Relationship {
        /// The node that has it.
        source: String,
        /// Its position among that node's assignments.
        position: usize,
    },
    /// A capability or requirement of the substituted type, for a mapping.
    Boundary(Side, String),
}
