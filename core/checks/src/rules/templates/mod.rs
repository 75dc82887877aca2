//! Checks of what a template assigns and leaves out, compared with its type, and of its `copy` and `directives`.
//!
//! The assigned values themselves are checked in `values`, and requirement assignments in `requirements`.

pub(super) mod assignments;
pub(super) mod copies;
pub(super) mod directives;
pub(super) mod unassigned_properties;
