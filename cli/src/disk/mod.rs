//! Reads and writes files, folders and archives.

mod definitions;
mod folder;
mod listing;
mod packages;
mod replace;
mod signals;
mod text;
mod unread;

pub use definitions::{add_definitions, add_implementations, add_imports};
pub use folder::{DiskFolder, SKIPPED_CONTENT, is_executable};
pub use packages::{entry_of_package, read_archive, read_folder};
pub use replace::{Replacement, replace_all, write_file};
pub use signals::survive_file_size_limit;
pub use text::read_source;
pub use unread::{UnreadPath, is_broken_link};
