//! The parts of the page. `shell/layout.rs` places them.
//!
//! A pane takes the stores that it reads and the services that it calls as props, and can reach no others. No pane
//! imports another.

pub mod canvas;
pub mod changes;
pub mod conflicts;
pub mod files;
pub mod inspector;
pub mod palette;
pub mod problems;
pub mod rehearsal;
pub mod table;
pub mod text;
pub mod toasts;
pub mod toolbar;
pub mod type_tree;
pub mod worker_bar;

/// The media type under which the name of a node type is dragged from the palette to the canvas.
const NODE_TYPE_MEDIA_TYPE: &str = "application/x-tela-node-type";
