//! The small parts that panes and dialogs are built from. They know neither stores nor actions, and take signals and
//! callbacks as props.

mod buttons;
mod dialog;
mod glyph;
mod keyed;
mod meaning_changes;
mod menu;
mod picker;
mod remarks;
mod search;
mod select;
mod splitter;
mod text;
mod text_box;

pub use buttons::{FetchButton, MenuButton, point_below_button};
pub use dialog::{Dialog, close_open_dialog};
pub use glyph::{Glyph, severity_count, severity_glyph, severity_icon, severity_name};
pub use keyed::keyed;
pub use meaning_changes::MeaningChanges;
pub use menu::Menu;
pub use picker::Picker;
pub use remarks::{remarks, verdict};
pub use search::{SearchBox, match_rank};
pub use select::{Options, select};
pub use splitter::{Edge, Splitter};
pub use text::{More, Prose, Warning};
pub use text_box::TextBox;
