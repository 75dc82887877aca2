//! The problems pane: a bar with the verdict (`summary`), and below it the list of problems (`list`).

mod dialect;
mod groups;
mod list;
mod row;
mod summary;
mod target;

pub use list::ProblemList;
pub use summary::ProblemSummary;
