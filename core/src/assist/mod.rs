//! Help with writing YAML: what may be typed at a place, what the word there means, and where else it stands.

mod completion;
mod cursor_context;
mod hover;
mod members;
mod navigation;
mod probe;
mod values;

pub(crate) use completion::complete;
pub use completion::{Completion, Role};
pub use hover::Hover;
pub(crate) use hover::hover;
pub use navigation::Usage;
pub(crate) use navigation::{definition, usages};
