//! Help with writing YAML: what may be typed at the cursor, what the word there means, and where else it is used.
//!
//! `completion`, `hover` and `navigation` answer one question each. The first two ask `cursor_context` which word the
//! cursor is on, and what the grammar expects there.

mod completion;
mod cursor_context;
mod hover;
mod navigation;

pub use completion::{Completion, CompletionKind, complete};
pub use hover::{Hover, hover};
pub use navigation::{NameOccurrence, definition, usages};
