//! The semantic model of TOSCA services.

#![warn(missing_docs)]

pub mod ast;
pub mod diagnostic;
pub mod dialect;
pub mod grammar;
pub mod project;
pub mod resolved;
pub mod service;
pub mod substitution;
pub mod topology;
pub mod types;
