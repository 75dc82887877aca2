//! The panes of the Rehearse mode.

mod outcomes;
mod plan;
mod scenario;
mod timeline;

pub use outcomes::Outcomes;
pub use plan::Plan;
pub use timeline::Timeline;
