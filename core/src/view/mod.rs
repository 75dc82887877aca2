//! Plain, serialisable descriptions of what is known, for the page and the command to show.

mod boundary;
mod candidate_form;
mod exposure;
mod field;
mod filter_form;
mod form;
mod graph;
mod mapping_form;
mod palette;
mod problem;
mod service_form;
mod value_form;

pub use boundary::{Direction, GraphBoundary, OuterPort, OuterValue, Wire};
pub use field::{Candidate, Choice, Control, Field, Form, Mark};
pub(crate) use form::form;
pub(crate) use graph::graph;
pub use graph::{Edge, Fulfilment, Graph, GraphNode, RequirementPort, Stroke};
pub use palette::{Family, NodeType, Targets, Verdict};
pub(crate) use palette::{node_types, targets};
pub use problem::Problem;
pub(crate) use problem::problem;

pub use crate::substitution::Fit;
