//! A set of files, how they import each other, and how they are stored and shared.

mod builtin;
mod choices;
mod design;
mod files;
mod fingerprint;
mod imports;
mod intake;
mod inventory;
mod layout_file;
mod libraries;
mod link;
mod meta;
pub(crate) mod path;
mod references;
mod scope;
mod scope_builder;
mod settings;
mod settings_reader;

pub(crate) use builtin::SIMPLE_2_NAMES;
pub use choices::Choices;
pub(crate) use choices::{Need, Pick};
pub(crate) use design::MOST_FILES;
pub use design::{Design, Nesting, Positions, RestoreError};
pub(crate) use files::File;
pub use files::{Binaries, Project};
pub use fingerprint::Fingerprint;
pub(crate) use fingerprint::Seal;
pub use imports::Missing;
pub(crate) use imports::Resolution;
pub use intake::Intake;
pub(crate) use inventory::looks_like_tosca;
pub use inventory::{EntryFile, Inventory, Role};
pub(crate) use meta::{ENTRY, META_PATHS, Meta, OTHERS, Pair, listing};
pub(crate) use scope::{Lookup, Scope, TypeId};
pub(crate) use settings::Level;
pub use settings::Settings;
