//! Prints problems, for people and for programs.

mod coverage;
mod excerpt;
mod row;

pub use coverage::Coverage;
pub use excerpt::print_excerpt;
pub use row::{Row, summary};
