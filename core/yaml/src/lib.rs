//! A YAML tree with exact spans, and the splices that change it without touching anything else.

#![warn(missing_docs)]

mod address;
mod anchored_comments;
mod comments;
mod draft;
mod error;
mod items;
mod node;
mod parse;
mod path;
#[cfg(test)]
mod properties;
mod recovery;
mod reparse;
mod revision;
mod scalar;
mod splicer;
mod tags;
#[cfg(test)]
mod tests;
mod transplant;
mod value;
mod writer;

pub use address::Address;
pub use anchored_comments::{AnchoredComment, anchored_comments};
pub use comments::{comments_in, first_node_property};
pub use draft::{Draft, DraftError, Reach, Removal};
pub use error::{YamlError, YamlErrorKind};
pub use items::{Insertion, comments_start};
pub use node::{Entry, Name, Node, Style};
pub use parse::{Tree, parse, skip_properties, skip_trivia};
pub use path::{Path, Step};
pub use recovery::{Recovery, SkippedEntry, recover};
pub use scalar::{ScalarKind, number, portable_number};
pub use value::Value;
