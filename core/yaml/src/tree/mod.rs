//! The nodes of a parsed YAML text, and the ways to refer to them.
//!
//! `node` has the nodes, and `scalar` decides what kind an unquoted scalar is. A `name` is a scalar that can be the key
//! of a hash map. A `path` finds a node by keys, and a `positional_path` by positions alone.

mod name;
mod node;
mod path;
mod positional_path;
mod scalar;

pub use name::Name;
pub use node::{CollectionStyle, Entry, Node};
pub(crate) use node::{Content, Quoting};
pub use path::{Path, Step};
pub use positional_path::PositionalPath;
pub use scalar::{ScalarKind, parse_number, portable_number};
