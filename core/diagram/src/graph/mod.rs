//! The input of layout and drawing: nodes, edges, groups and a boundary, without positions.

mod boundary;
mod data_flow;
mod element;
mod languages;
mod subgraph;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tela_text::{Region, Severity};

pub use self::boundary::{Direction, GraphBoundary, OuterPort, OuterValue, Wire};
pub use self::data_flow::{DataFlow, DataRead};
pub use self::element::{Element, Origin, Side};

/// Where each node of one file stands on the canvas, by name.
pub type Positions = BTreeMap<String, (i32, i32)>;

/// What the canvas draws, in the order of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    /// The node templates.
    pub nodes: Vec<GraphNode>,
    /// The requirement assignments whose target is a node template.
    pub edges: Vec<Edge>,
    /// The groups.
    pub groups: Vec<GraphGrouping>,
    /// The policies.
    pub policies: Vec<GraphGrouping>,
    /// The names of the workflows.
    pub workflows: Vec<String>,
    /// The substitution mappings.
    pub boundary: Option<GraphBoundary>,
}

/// A node template.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphNode {
    /// Its name.
    pub name: String,
    /// Its type, as written.
    pub type_name: String,
    /// Its type, in short.
    pub type_label: String,
    /// What it is for.
    pub family: Family,
    /// The names of its capabilities.
    pub capabilities: Vec<String>,
    /// The requirements that its type defines or that it assigns.
    pub requirements: Vec<RequirementPort>,
    /// The requirement by which it is hosted, if its type has one.
    pub hosting: Option<String>,
    /// Its directives, such as `substitute`.
    pub directives: Vec<String>,
    /// If it is abstract, the paths of the implementations that are left for it: the chosen one, or all that may match.
    pub implementations: Option<Vec<String>>,
    /// The policies that reach it, also through a group.
    pub policies: Vec<String>,
    /// The path of the parent that it comes from, unless it is the service's own.
    pub parent: Option<String>,
    /// Where another designer has put it, by its metadata.
    pub position: Option<(i32, i32)>,
    /// The severity of each problem in it.
    pub problems: Vec<Severity>,
    /// Its text.
    pub region: Region,
}

/// A requirement of a node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequirementPort {
    /// Its name.
    pub name: String,
    /// Whether it has a target.
    pub fulfilment: Fulfilment,
}

/// Whether a requirement has a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fulfilment {
    /// It has a target in the service, or is mapped to the boundary.
    Fulfilled,
    /// It needs a target, which is to be found at deployment.
    Dangling,
    /// It needs none and has none.
    Optional,
}

/// A relationship between two node templates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    /// The node that has the requirement.
    pub source: String,
    /// The assignment's position among those of the source.
    pub position: usize,
    /// The requirement's name.
    pub requirement: String,
    /// The node that fulfils it.
    pub target: String,
    /// The capability that it ends at, if one fits.
    pub capability: Option<String>,
    /// What kind of relationship it is.
    pub stroke: Stroke,
    /// The worst problem in it.
    pub problem: Option<Severity>,
    /// Its text.
    pub region: Region,
}

/// The kinds of line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stroke {
    /// The source runs on the target.
    Hosting,
    /// The source talks to the target, or is attached to it.
    Connecting,
    /// The source only comes after the target.
    Depending,
    /// A substitution mapping.
    Mapping,
}

impl Edge {
    pub fn is_hosting(&self) -> bool {
        self.stroke == Stroke::Hosting
    }
}

/// What a node is for, as far as the names of its type and of that type's ancestors tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Family {
    Compute,
    Container,
    Software,
    Application,
    Database,
    Storage,
    Network,
    Other,
}

/// A group or a policy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphGrouping {
    /// Its name.
    pub name: String,
    /// The nodes and groups that it names.
    pub members: Vec<String>,
    /// The nodes that it holds or reaches, also through groups.
    pub nodes: Vec<String>,
    /// The groups that it holds or reaches, also through groups.
    pub groups: Vec<String>,
    /// The worst problem in it.
    pub problem: Option<Severity>,
    /// Its text.
    pub region: Region,
}
