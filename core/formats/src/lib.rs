//! Stored designs, links, layout files and archives.

#![warn(missing_docs)]

pub mod design;
pub mod package;
