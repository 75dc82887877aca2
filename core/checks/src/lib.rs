//! The rules that find mistakes in a TOSCA service.

#![warn(missing_docs)]

pub mod findings;
pub mod rules;
pub mod summary;
