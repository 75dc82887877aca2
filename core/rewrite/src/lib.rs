//! Edits, renames, flattens, upgrades, compares and merges TOSCA files.

#![warn(missing_docs)]

pub mod diff;
pub mod edit;
pub mod flatten;
pub mod merge;
mod renames;
pub mod upgrade;
