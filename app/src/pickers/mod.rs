//! The questions that come before a command: a choice from a searchable list (`lists`), or a line of text (`prompts`).
//!
//! These are services too. They stand apart from `services` because some lists offer actions.

mod lists;
mod prompts;

pub use lists::{NodeDrop, OpenLine, Pickers};
pub use prompts::Prompts;
