//! Files as text: their bytes, places in them, and changes to them.

#![warn(missing_docs)]

pub mod collections;
mod conflicts;
mod file_edit;
mod fingerprint;
mod free_name;
mod lines;
pub mod path;
mod severity;
mod source;
mod span;
mod text_edit;

pub use conflicts::{Conflict, ConflictSide, MARKERS, Resolution};
pub use file_edit::FileEdit;
pub use fingerprint::Fingerprint;
pub use free_name::free_name;
pub use lines::{Cursor, Lines, Position, Region, column, line_break, line_end, line_start, next_line, starts_line};
pub use severity::Severity;
pub use source::{DecodeError, Source};
pub use span::{FileId, Span};
pub use text_edit::TextEdit;
