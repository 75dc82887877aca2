//! A set of files, how they import each other, and what each name means in each of them. Nothing here knows what a type
//! inherits.
//!
//! The files:
//!
//! - `files` has [`ProjectFiles`], the set of files, and `file` has one [`File`] with its parsed document.
//! - `excerpt` says which part of a large file to read after a small edit.
//! - `builtin` has the files that every project can import, such as the normative types.
//! - `settings` reads `tela.yaml`, `meta` reads `TOSCA.meta`, and `choices` records what the user has picked.
//!
//! From an entry file to its names:
//!
//! - `imports` finds the file that one import names, also in the places that `libraries` describes.
//! - `scope` collects all that an entry file imports into a [`Scope`], and looks up names in it.
//!
//! Questions about a whole project:
//!
//! - `detection` tells TOSCA from other YAML, and `inventory` lists the services of a folder.
//! - `references` finds every file that the TOSCA files mention.
//! - `unreadable` describes files that cannot be read, and `rewrite_blockers` finds those that make a rewrite unsafe.

mod builtin;
mod choices;
mod detection;
mod excerpt;
mod file;
mod files;
mod imports;
mod inventory;
mod libraries;
mod meta;
mod references;
mod rewrite_blockers;
mod scope;
mod settings;
mod unreadable;

pub use self::builtin::{COMPOSE_PROFILE_NAME, SIMPLE_PROFILE_NAMES, built_in_profile, built_in_type_names};
pub use self::choices::{CandidateId, Choice, ChoiceKind, Choices};
pub use self::detection::{is_tosca, looks_like_tosca};
pub use self::excerpt::{Excerpt, OmittedTemplate};
pub use self::file::File;
pub use self::files::{Binaries, ProjectFiles};
pub use self::imports::{ImportResolution, ImportResolver, local_path};
pub use self::inventory::{EntryFile, EntryRole, Inventory};
pub use self::meta::{ENTRY_DEFINITIONS, META_PATHS, MetaEntry, MetaFile, OTHER_DEFINITIONS, join_meta_paths};
pub use self::references::CandidatePath;
pub(crate) use self::scope::TypesFingerprint;
pub use self::scope::{Lookup, Scope, TypeId};
pub use self::settings::{Demand, HouseRule, RuleLevel, Settings};
pub use self::unreadable::UnreadableFile;
pub use crate::diagnostic::MissingImport;
