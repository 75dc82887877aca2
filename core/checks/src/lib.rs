//! Finds the mistakes in a TOSCA service.
//!
//! The input is a [`SemanticModel`](tela_tosca::topology::SemanticModel), in which names are already resolved, and the
//! output is a list of [`Diagnostic`]s. Nothing is reported about what the model does not know, such as the properties
//! of a type whose import is missing.
//!
//! This crate must not know how a file is edited or how a problem is shown. A diagnostic may describe its fix, which
//! `tela-rewrite` carries out. It also never compares versions of TOSCA or names a dialect: it asks the
//! [`Language`](tela_tosca::grammar::Language) and the [`Dialect`](tela_tosca::dialect::Dialect) of a file.
//!
//! The diagnostics pass through three public modules, in this order:
//!
//! 1. [`rules`] runs every check, and returns a diagnostic for each faulty place.
//! 2. [`findings`] adds what the project's [`house_rules`] find, applies the levels that `tela.yaml` gives to the rules,
//!    and drops what [`allow_comments`] excuse. The canvas and the forms show this result.
//! 3. [`summary`] shortens it to the list of problems: one for each cause, and one for each library.
//!
//! After a small edit of a large service, [`incremental`] gets the same diagnostics from a small part of it.
//!
//! The rules share three private modules. `value_checker` checks a value against its schema, `inference` works out
//! the type of an expression, and `messages` builds the diagnostics that several rules give.
//!
//! ```
//! use tela_tosca::project::ProjectFiles;
//!
//! let text = "\
//! tosca_definitions_version: tosca_simple_yaml_1_3
//! topology_template:
//!   node_templates:
//!     server: { type: Comptue }
//! ";
//! let mut project = ProjectFiles::new();
//! project.insert("service.yaml", text);
//! let service = project.load_service("service.yaml").unwrap();
//!
//! let problems = tela_checks::summary::check(service.model());
//! assert_eq!(problems[0].message, "there is no node type `Comptue`");
//! ```

#![warn(missing_docs)]

pub mod allow_comments;
pub mod findings;
pub mod house_rules;
pub mod incremental;
mod inference;
mod messages;
pub mod rules;
pub mod summary;
#[cfg(test)]
mod testing;
mod value_checker;

use tela_tosca::diagnostic::Diagnostic;

/// The diagnostics that have been found so far. Each check adds to it.
type Report = Vec<Diagnostic>;
