//! Describes a TOSCA service as plain data for the designer and the command to show.
//!
//! Each public function takes a [`SemanticModel`](tela_tosca::topology::SemanticModel), often with the diagnostics of
//! the service, and returns values that can be serialised and that borrow nothing. They cross from the worker to the
//! page, which draws them without knowing TOSCA.
//!
//! This crate must not know where anything is on the screen, or which editor or browser shows it. It also changes no
//! text: a field or a problem only carries the description of an edit, which `tela-rewrite` carries out.
//!
//! | Function | What it describes | Module |
//! |---|---|---|
//! | [`problem()`] | An entry in the list of problems | `problem` |
//! | [`graph()`], [`data_flow`], [`workflow_graph`] | What the canvas draws | `graph` |
//! | [`targets()`] | Where a line that is being dragged may end | `targets` |
//! | [`form()`], [`readable_values`] | The inspector's fields for a node, a type or another subject | `form` |
//! | [`node_types`] | The palette | `palette` |
//! | [`type_tree()`] | The tree of types | `type_tree` |
//! | [`dialects()`] | The choice of dialects | `dialects` |
//! | [`house_rules()`] | The form of the house rules | `house_rules` |
//! | Those of [`assist`] | Completion, hover and navigation in the text | `assist` |
//!
//! These modules share three small ones: `diagnostics` finds the diagnostics in a span, `subjects` finds what the user
//! can select for a span or a type, and `type_labels` names and classifies types for display.

#![warn(missing_docs)]

pub mod assist;
mod diagnostics;
mod dialects;
mod form;
mod graph;
mod house_rules;
mod palette;
mod problem;
mod subjects;
mod targets;
mod type_labels;
mod type_tree;

pub use assist::{Completion, CompletionKind, Hover, NameOccurrence};
pub use dialects::{DialectName, Dialects, dialects};
pub use form::{CandidateRow, Control, Field, FieldOption, FieldProblem, Form, ReadableValue, form, readable_values};
pub use graph::{data_flow, graph, workflow_graph};
pub use house_rules::{HouseRuleField, HouseRuleReport, HouseRules, house_rules};
pub use palette::{PaletteEntry, node_types};
pub use problem::{Problem, problem, problem_of_group};
pub use targets::{ConnectionTargets, FittingPorts, targets};
pub use tela_tosca::substitution::MatchLevel;
pub use type_tree::{TypeEntry, type_tree};
