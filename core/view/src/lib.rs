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
//! | [`card_values`] | The values that a card could show | `graph` |
//! | [`document()`] | The service as Markdown or HTML | `document` |
//! | [`targets()`], [`step_targets`] | Where a line that is being dragged may end | `targets` |
//! | [`form()`], [`common_fields`], [`readable_values`] | The inspector's fields for a subject, or for several nodes | `form` |
//! | [`table()`] | The table of nodes | `table` |
//! | [`search()`] | The names and values of a project that have some words | `search` |
//! | [`node_types`] | The palette | `palette` |
//! | [`type_tree()`] | The tree of types | `type_tree` |
//! | [`dialects()`] | The choice of dialects | `dialects` |
//! | [`house_rules()`] | The form of the house rules | `house_rules` |
//! | Those of [`assist`] | Completion, hover and navigation in the text | `assist` |
//!
//! These modules share four small ones: [`markdown`] escapes text, `diagnostics` finds the diagnostics in a span, `subjects` finds what the user
//! can select for a span or a type, and `type_labels` names and classifies types for display.

#![warn(missing_docs)]

pub mod assist;
mod diagnostics;
mod dialects;
mod document;
mod form;
mod graph;
mod house_rules;
pub mod markdown;
mod palette;
mod problem;
mod search;
mod subjects;
mod table;
mod targets;
mod type_labels;
mod type_tree;

pub use assist::{Completion, CompletionKind, Hover, NameOccurrence};
pub use dialects::{DialectName, Dialects, dialects};
pub use document::{DocumentFormat, document};
pub use form::{
    CandidateRow, Control, Field, FieldOption, FieldProblem, Form, MAX_NODES_IN_FORM, ReadableValue, common_fields,
    form, readable_values,
};
pub use graph::{CardValue, card_values, data_flow, graph, image_paths, workflow_graph};
pub use house_rules::{HouseRuleField, HouseRuleReport, HouseRules, house_rules};
pub use palette::{PaletteEntry, node_types};
pub use problem::{Problem, problem, problem_of_group};
pub use search::{SearchMatch, SearchResult, search};
pub use table::{Cell, CellPosition, CellRange, Column, PasteError, Row, Table, TableQuery, table};
pub use targets::{ConnectionTargets, FittingPorts, step_targets, targets};
pub use tela_tosca::substitution::MatchLevel;
pub use type_tree::{TypeEntry, type_tree};
