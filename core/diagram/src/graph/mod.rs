//! The input of layout and drawing: nodes, edges, groups and a boundary, without positions.
//!
//! This file has the [`Graph`]. `boundary` and `data_flow` have two optional parts of the input, and `element` has the
//! identifiers for the parts. `derived` makes new graphs from a graph, and `dot_and_mermaid` prints one as text.

mod boundary;
mod data_flow;
mod derived;
mod dot_and_mermaid;
mod element;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tela_text::collections::HashMap;
use tela_text::{Region, Severity};

pub use self::boundary::{BoundaryPort, BoundaryValue, GraphBoundary, PortMapping, ValueDirection};
pub use self::data_flow::{DataFlow, DataRead};
pub use self::element::{ConnectionStart, Element, PortSide};

/// The top left corner of each node of one service on the canvas, by the name of the node.
pub type Positions = BTreeMap<String, (i32, i32)>;

/// What the canvas draws of one service. Each list is in the order of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    /// The node templates.
    pub nodes: Vec<GraphNode>,
    /// The requirement assignments whose target is a node template.
    pub edges: Vec<GraphEdge>,
    /// The groups.
    pub groups: Vec<GraphGrouping>,
    /// The policies.
    pub policies: Vec<GraphGrouping>,
    /// The names of the workflows.
    pub workflows: Vec<String>,
    /// If the graph shows a workflow and not the topology, this is its name. The nodes then stand for its steps, and the
    /// edges for the transitions between them.
    pub workflow: Option<String>,
    /// The substitution mappings, if the service has any.
    pub boundary: Option<GraphBoundary>,
}

/// A node template.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphNode {
    /// The name of the template.
    pub name: String,
    /// The node type as it is written, such as `tosca.nodes.Compute`.
    pub type_name: String,
    /// The short name of the node type, such as `Compute`.
    pub type_label: String,
    /// The broad kind of node, which gives its icon and its colour.
    pub family: NodeFamily,
    /// Up to two lines for below the name. Without any, the card shows the type there.
    pub details: Vec<String>,
    /// The outline of a logo in a square of 24, as the `d` of an SVG path. The card shows it in place of the icon.
    pub logo: Option<String>,
    /// The path of a picture in the project. The card shows it in place of the icon or the logo.
    pub image: Option<String>,
    /// A colour to use in place of the family's, as red, green and blue.
    pub colour: Option<[u8; 3]>,
    /// The names of its capabilities.
    pub capabilities: Vec<String>,
    /// The requirements that its type defines or that it assigns. Inherited ones come first.
    pub requirements: Vec<RequirementPort>,
    /// The name of the requirement by which the node is hosted or bound, if its type has one.
    pub host_requirement: Option<String>,
    /// Its directives, such as `substitute`.
    pub directives: Vec<String>,
    /// For an abstract node, the paths of the services that may implement it: the chosen one, or else all that match.
    pub implementations: Option<Vec<String>>,
    /// The names of the policies that target the node, directly or through a group.
    pub policies: Vec<String>,
    /// The path of the parent service that the node comes from, or `None` if this service declares it.
    pub parent: Option<String>,
    /// The position that another designer has stored in the node's metadata.
    pub position: Option<(i32, i32)>,
    /// The severity of each problem in the template.
    pub problems: Vec<Severity>,
    /// Where the template is written.
    pub region: Region,
}

/// A requirement of a node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequirementPort {
    /// The name of the requirement.
    pub name: String,
    /// Whether the requirement has a target.
    pub fulfilment: Fulfilment,
}

/// Whether a requirement has a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fulfilment {
    /// The requirement has a target in the service, or is mapped to the boundary.
    Fulfilled,
    /// The requirement needs a target, which is to be found at deployment.
    Dangling,
    /// The requirement has no target, and needs none.
    Optional,
}

/// A relationship between two node templates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphEdge {
    /// The name of the node that has the requirement.
    pub source: String,
    /// The index of the assignment among the requirement assignments of the source.
    pub position: usize,
    /// The name of the requirement.
    pub requirement: String,
    /// The name of the node that fulfils the requirement.
    pub target: String,
    /// The name of the target's capability that the edge ends at, if one fits.
    pub capability: Option<String>,
    /// What kind of relationship it is.
    pub kind: EdgeKind,
    /// The severity of the worst problem in the assignment.
    pub problem: Option<Severity>,
    /// Where the assignment is written.
    pub region: Region,
}

/// The kinds of edge. Each is drawn with its own kind of line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum EdgeKind {
    /// The source runs on the target.
    Hosting,
    /// The source is a port of the target.
    Binding,
    /// The target is a volume of the source.
    Attachment,
    /// The source talks to the target.
    Connecting,
    /// The source is only deployed after the target.
    Depending,
    /// A substitution mapping, between the boundary and a node.
    Mapping,
    /// The target is a step that runs when the source has succeeded.
    Success,
    /// The target is a step that runs when the source has failed.
    Failure,
}

/// The broad kind of a node, as far as the names of its type and of that type's ancestors tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum NodeFamily {
    Compute,
    Container,
    Software,
    Application,
    Database,
    Storage,
    Network,
    Secret,
    Configuration,
    Other,
}

/// A group or a policy. Both name a set of nodes and groups.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphGrouping {
    /// The name of the group or the policy.
    pub name: String,
    /// The nodes and groups that it lists as its members or its targets.
    pub members: Vec<String>,
    /// All the nodes that it covers, directly or through groups.
    pub nodes: Vec<String>,
    /// All the groups that it covers, directly or through other groups.
    pub groups: Vec<String>,
    /// The severity of the worst problem in its definition.
    pub problem: Option<Severity>,
    /// Where its definition is written.
    pub region: Region,
}

/// An edge with the indices of its two nodes in [`Graph::nodes`].
#[derive(Clone, Copy)]
pub(crate) struct IndexedEdge<'a> {
    pub edge: &'a GraphEdge,
    pub source: usize,
    pub target: usize,
}

impl Graph {
    /// The edges whose source and target are both among the nodes.
    pub(crate) fn indexed_edges(&self) -> Vec<IndexedEdge<'_>> {
        let indices: HashMap<&str, usize> = self.nodes.iter().map(|node| node.name.as_str()).zip(0..).collect();
        let mut edges = Vec::new();
        for edge in &self.edges {
            if let Some((&source, &target)) = indices.get(edge.source.as_str()).zip(indices.get(edge.target.as_str())) {
                edges.push(IndexedEdge { edge, source, target });
            }
        }
        edges
    }
}

impl GraphNode {
    /// A node that has only a name: no type, no ports and no place in a file.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            type_name: String::new(),
            type_label: String::new(),
            family: NodeFamily::Other,
            details: Vec::new(),
            logo: None,
            image: None,
            colour: None,
            capabilities: Vec::new(),
            requirements: Vec::new(),
            host_requirement: None,
            directives: Vec::new(),
            implementations: None,
            policies: Vec::new(),
            parent: None,
            position: None,
            problems: Vec::new(),
            region: Region::default(),
        }
    }
}

impl RequirementPort {
    pub(crate) fn is_optional(&self) -> bool {
        self.fulfilment == Fulfilment::Optional
    }
}

impl EdgeKind {
    /// Whether the nested view puts the source of such an edge inside its target.
    pub fn nests_source(self) -> bool {
        matches!(self, Self::Hosting | Self::Binding)
    }

    /// Whether the nested view puts one end of such an edge inside the other.
    pub(crate) fn nests(self) -> bool {
        self.nests_source() || self == Self::Attachment
    }
}
