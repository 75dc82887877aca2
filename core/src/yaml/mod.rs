//! A YAML tree with exact spans, and the splices that change it without touching anything else.

mod address;
mod anchored_comments;
mod comments;
mod draft;
mod items;
mod node;
mod parse;
mod path;
#[cfg(test)]
mod properties;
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

pub(crate) use address::Address;
pub(crate) use anchored_comments::{AnchoredComment, anchored_comments};
pub(crate) use comments::{comments_in, first_node_property};
pub use draft::Reach;
pub(crate) use draft::{Draft, DraftError, Removal};
pub(crate) use items::{Insertion, comments_start};
pub(crate) use node::{Entry, Name, Node, Style};
pub(crate) use parse::{Tree, parse, skip_properties, skip_trivia};
pub(crate) use path::{Path, Step};
pub(crate) use scalar::{ScalarKind, number, portable_number};
pub(crate) use value::Value;
