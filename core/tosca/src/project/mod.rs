//! A set of files, how they import each other, and how they are stored and shared.

mod builtin;
mod choices;
mod files;
mod imports;
mod inventory;
mod libraries;
mod meta;
mod references;
mod scope;
mod scope_builder;
mod settings;
mod settings_reader;
mod unreadable;

pub use builtin::SIMPLE_2_NAMES;
pub use choices::{Choice, Choices, Need, Pick};
pub use files::{Binaries, File, ProjectFiles};
pub use imports::{ImportResolver, Missing, Resolution};
pub use inventory::{EntryFile, Inventory, Role, is_tosca, looks_like_tosca};
pub use meta::{ENTRY, META_PATHS, Meta, OTHERS, Pair, listing};
pub use references::local_path;
pub use scope::{Lookup, Scope, TypeId};
pub use settings::{Level, Settings};
pub use unreadable::UnreadableFile;
