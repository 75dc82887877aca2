//! What the tests use to set up a project, edit it and check the result. There are no tests here.
//!
//! - [`yaml`] has the texts that many tests start from, and changes or parses such texts.
//! - [`builders`] turns pairs of a path and a text into a project, a package, a design or an analysis.
//! - [`edits`] has short ways to write the usual edits.
//! - [`test_project`] is a project that applies each edit to its own files, as the designer does.
//! - [`assertions`] checks texts, and lists results in a form that is easy to compare.
//! - [`random`] makes random tests try the same cases on every run.

mod assertions;
mod builders;
mod edits;
mod random;
mod test_project;
pub mod typing;
mod yaml;

pub use assertions::*;
pub use builders::*;
pub use edits::*;
pub use random::*;
pub use test_project::*;
pub use yaml::*;
