//! Files as text: their bytes, places in them, and changes to them.

mod conflicts;
mod lines;
mod source;
mod span;
mod splice;

pub(crate) use conflicts::MARKERS;
pub use conflicts::{Conflict, ConflictSide, Resolution};
pub use lines::{Cursor, Position, Region};
pub(crate) use lines::{Lines, column, line_break, line_end, line_start, next_line, starts_line};
pub use source::{DecodeError, Source};
pub(crate) use span::{FileId, Span};
pub(crate) use splice::Splice;
