//! The questions that come before a command: a choice from a searchable list (`lists`), or a line of text (`prompts`).
//! `finder` is the list of everything that the user can go to or run. `workflows` and `card_values` have the questions
//! about those.
//!
//! These are services too. They stand apart from `services` because some lists offer actions.

mod card_values;
mod finder;
mod lists;
mod prompts;
mod workflows;

pub use card_values::CardValuePicker;
pub use finder::Finder;
pub use lists::{NodeDrop, OpenLine, Pickers};
pub use prompts::Prompts;
pub use workflows::{StepMove, WorkflowEditor};
