//! Help with writing YAML: what may be typed at a place, what the word there means, and where else it stands.

mod completion;
mod cursor_context;
mod hover;
mod members;
mod navigation;
mod probe;
mod values;

pub use completion::{Completion, Role, complete};
pub use hover::{Hover, hover};
pub use navigation::{Usage, definition, usages};
