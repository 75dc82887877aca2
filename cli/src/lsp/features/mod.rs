//! The handlers of requests. Each asks the core, and puts the answer into the protocol's terms.
//!
//! A handler answers `None` for a document that is not TOSCA. `edits` serves `rename` and `actions`.

pub(super) mod actions;
pub(super) mod completion;
pub(super) mod designer;
mod edits;
pub(super) mod hints;
pub(super) mod hover;
pub(super) mod navigation;
pub(super) mod rename;
pub(super) mod symbols;
