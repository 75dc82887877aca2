//! Copies, cuts, pastes and duplicates nodes.
//!
//! - `copy` writes nodes as text for the clipboard, and `cut` deletes them afterwards.
//! - `paste` adds the definitions of a text to the service. Before that, `pasted_file` makes a whole TOSCA file of the
//!   text, in the version that `pasted_version` detects, and `pasted_names` finds free names for its definitions.
//! - `duplicate` copies nodes or a policy within the file, without the clipboard, and `another` a node with its parts.
//! - `restore` puts back the references to nodes that were cut, and adds copies to the groups of their originals.
//! - `sections` lists the sections of a service that can be copied and pasted.

mod another;
mod copy;
mod cut;
mod duplicate;
mod paste;
mod pasted_file;
mod pasted_names;
mod pasted_version;
mod restore;
mod sections;

pub(crate) use another::another_like;
pub use copy::copy_nodes;
pub(crate) use cut::cut;
pub(crate) use duplicate::{duplicate, duplicate_policy};
pub(crate) use paste::paste;
