//! Small parts that the panes are built from.

mod buttons;
mod dialog;
mod keyed;
mod marks;
mod meaning_changes;
mod menu;
mod picker;
mod search;
mod select;
mod splitter;
mod text;
mod text_box;

pub use buttons::{ActionButton, FetchButton, Glyph, Look, MenuButton, below, severity_icon, severity_tally};
pub use dialog::{Dialog, close};
pub use keyed::keyed;
pub use marks::MarkButtons;
pub use meaning_changes::MeaningChanges;
pub use menu::Menu;
pub use picker::{Picker, matches};
pub use search::SearchBox;
pub use select::select;
pub use splitter::{Edge, Splitter};
pub use text::{More, Prose, counted};
pub use text_box::TextBox;
