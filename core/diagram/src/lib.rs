//! Lays out a graph and draws it.

#![warn(missing_docs)]

mod graph;
mod layout;
mod picture;

pub use graph::*;
pub use picture::*;
