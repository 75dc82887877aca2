//! The panes of the Rehearse mode.

mod outcomes;
mod plan;
mod timeline;

pub use outcomes::Outcomes;
pub use plan::Plan;
pub use timeline::Timeline;
