//! Plain, serialisable descriptions of what is known, for the page and the command to show.

mod artifact_form;
mod boundary;
mod candidate_form;
mod constraint_form;
mod data_flow;
mod diagrams;
mod exposure;
mod field;
mod filter_form;
mod form;
mod graph;
mod grouping_form;
mod groupings;
mod mapping_form;
mod member_form;
mod operation_form;
mod palette;
mod problem;
mod references;
mod service_form;
mod subgraph;
mod trigger_form;
mod type_form;
mod type_tree;
mod value_form;
mod workflow_graph;

pub use boundary::{Direction, GraphBoundary, OuterPort, OuterValue, Wire};
pub(crate) use data_flow::data_flow;
pub use data_flow::{DataFlow, DataRead};
pub use field::{Candidate, Choice, Control, Field, Form, Mark};
pub(crate) use form::form;
pub(crate) use graph::graph;
pub use graph::{Edge, Fulfilment, Graph, GraphNode, RequirementPort, Stroke};
pub use groupings::GraphGrouping;
pub use palette::{Family, NodeType, Targets, Verdict};
pub(crate) use palette::{node_types, targets};
pub use problem::Problem;
pub(crate) use problem::problem;
pub use references::Reference;
pub(crate) use references::references;
pub use type_tree::TypeEntry;
pub(crate) use type_tree::type_tree;
pub(crate) use workflow_graph::workflow_graph;

pub use crate::assist::{Completion, Hover, Role, Usage};
pub use crate::substitution::Fit;
