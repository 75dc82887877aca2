//! The questions that come before a command: a choice from a searchable list (`lists`), or a line of text (`prompts`).
//! `finder` is the list of everything that the user can go to or run.
//!
//! These are services too. They stand apart from `services` because some lists offer actions.

mod finder;
mod lists;
mod prompts;

pub use finder::Finder;
pub use lists::{NodeDrop, OpenLine, Pickers};
pub use prompts::Prompts;
