//! Help with writing YAML: what may be typed at the cursor, what the word there means, and where else it is used.
//!
//! `completion`, `hover` and `navigation` answer one question each about the cursor, and `symbols`, `links` and
//! `computed_values` one about a whole file. Completion and hover ask `cursor_context` which word the
//! cursor is on, and what the grammar expects there.

mod completion;
mod computed_values;
mod cursor_context;
mod hover;
mod links;
mod navigation;
mod symbols;

pub use completion::{Completion, CompletionKind, complete, word_at};
pub use computed_values::{ComputedValue, computed_values};
pub use hover::{Hover, hover};
pub use links::{Link, LinkTarget, links};
pub use navigation::{NameAtCursor, NameOccurrence, definition, name_at, usages};
pub use symbols::{Symbol, SymbolRole, symbols};
