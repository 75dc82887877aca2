//! Files as text: their bytes, positions in them, changes to them, and their paths.
//!
//! Every other crate of Tela builds on this one. It does no I/O, and knows neither YAML's nor TOSCA's grammar.
//!
//! | Topic | Items |
//! |---|---|
//! | The content of a file | [`Source`] decodes bytes and gives the same bytes back. [`Fingerprint`] identifies them. |
//! | Positions inside the core | A [`Span`] is a byte range in the file with a certain [`FileId`]. |
//! | Positions for users and editors | [`LineIndex`] turns a span into a [`Region`], and a [`Cursor`] into an offset. |
//! | Changes | A [`TextEdit`] replaces one range. A [`FileEdit`] has all the edits to one file. |
//! | Merge conflicts | [`Source::conflicts`] finds git's markers. |
//! | Paths | [`path`] works on the paths within a project. |

#![warn(missing_docs)]

pub mod collections;
mod conflicts;
mod file_edit;
mod fingerprint;
mod free_name;
mod line_index;
mod lines;
pub mod path;
mod severity;
mod source;
mod span;
mod text_edit;
mod variable_name;

pub use conflicts::{CONFLICT_MARKERS, Conflict, ConflictResolution, ConflictSide};
pub use file_edit::FileEdit;
pub use fingerprint::Fingerprint;
pub use free_name::free_name;
pub use line_index::{Cursor, LineIndex, Position, Region};
pub use lines::{column, leading_spaces, line_break, line_end, line_start, next_line, starts_line};
pub use severity::Severity;
pub use source::{DecodeError, Source};
pub use span::{FileId, Span};
pub use text_edit::TextEdit;
pub use variable_name::is_variable_name;
