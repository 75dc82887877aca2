//! Plain, serialisable descriptions of what is known, for the page and the command to show.

mod field;
mod form;
mod graph;
mod palette;
mod problem;
mod service_form;
mod value_form;

pub use field::{Choice, Control, Field, Form, Mark};
pub(crate) use form::form;
pub(crate) use graph::graph;
pub use graph::{Edge, Fulfilment, Graph, GraphBoundary, GraphNode, OuterPort, RequirementPort, Stroke, Wire};
pub use palette::{Family, NodeType, Targets, Verdict};
pub(crate) use palette::{node_types, targets};
pub use problem::Problem;
pub(crate) use problem::problem;
