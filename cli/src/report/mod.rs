//! Prints problems and differences, for people and for programs.

mod annotations;
mod coverage;
mod excerpt;
mod review;
mod row;
mod sarif;

pub use annotations::print_annotations;
pub use coverage::Coverage;
pub use excerpt::print_excerpt;
pub use review::review_comment;
pub use row::{Row, summary};
pub use sarif::sarif_log;
