//! A user's intent, turned into the smallest splices that say it.

mod artifacts;
mod basis;
mod clipboard;
mod connect;
mod definitions;
mod editor;
mod expose;
mod extract;
mod files;
mod fix_all;
mod fixes;
mod groupings;
mod hoist;
mod implement;
mod incoming;
mod inherited;
mod intent;
mod mappings;
mod moved_paths;
mod nodes;
mod paste;
mod pasted_file;
mod plan;
mod rename;
mod retype;
mod service_sections;
mod settings;
mod slot;
mod targets;
#[cfg(test)]
mod tests;
mod typed;
mod types;
mod values;

pub(crate) use basis::Observer;
pub(crate) use clipboard::copy;
pub(crate) use editor::{apply, free_name};
pub use fixes::Fix;
pub use incoming::IncomingReferences;
pub use intent::{Change, Edit, EditError, Given, NameKind, Origin, Part, Side, Subject};
pub(crate) use mappings::mapped_parameter;
pub use slot::Slot;
pub(crate) use slot::{Holder, Place};
pub(crate) use targets::Matcher;
