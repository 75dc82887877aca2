//! Plain, serialisable descriptions of what is known, for the page and the command to show.

#![warn(missing_docs)]

mod artifact_form;
pub mod assist;
mod boundary;
mod candidate_form;
mod constraint_form;
mod data_flow;
mod dialects;
mod exposure;
mod field;
mod filter_form;
mod form;
mod graph;
mod grouping_form;
mod groupings;
mod inherited_form;
mod mapping_form;
mod member_form;
mod operation_form;
mod palette;
mod problem;
mod references;
mod service_form;
mod trigger_form;
mod type_form;
mod type_tree;
mod value_form;
mod workflow_graph;

pub use data_flow::data_flow;
pub use dialects::{DialectName, Dialects, dialects};
pub use field::{Candidate, Choice, Control, Field, Form, Mark};
pub use form::form;
pub use graph::graph;
pub use palette::{NodeType, Targets, Verdict, node_types, targets};
pub use problem::{Problem, problem, problem_of_cause};
pub use references::{Reference, references};
pub use tela_tosca::substitution::Fit;
pub use type_tree::{TypeEntry, type_tree};
pub use workflow_graph::workflow_graph;

pub use crate::assist::{Completion, Hover, Role, Usage};
