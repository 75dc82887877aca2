//! Reads, checks and edits TOSCA files: Simple Profile 1.0 to 1.3, and TOSCA 2.0.
//!
//! The YAML text is the only truth. Problems, the graph and forms are derived from it, and an edit is the smallest
//! splice that says it. The crate does no I/O: put files into a [`Project`], and ask it for an [`Analysis`].
//!
//! ```
//! use tela_core::{Edit, NameKind, Project, Reach};
//!
//! let text = "\
//! tosca_definitions_version: tosca_simple_yaml_1_3
//! topology_template:
//!   node_templates:
//!     server:  # the only machine
//!       type: tosca.nodes.Compute
//!     web:
//!       type: tosca.nodes.WebServer
//!       requirements: [host: server]
//! ";
//! let mut project = Project::new();
//! project.insert("service.yaml", text);
//! let analysis = project.analyse("service.yaml").unwrap();
//! assert!(analysis.problems().is_empty());
//!
//! let rename = Edit::Rename { kind: NameKind::Node, old: "server".into(), new: "vm".into() };
//! let change = analysis.edit(&rename, Reach::Ask).unwrap();
//! assert_eq!(change.files[0].1.text(), text.replace("server", "vm"));
//! ```

#![warn(missing_docs)]

mod analysis;
mod assist;
mod checks;
mod diagnostic;
mod dialect;
pub mod diff;
mod edit;
mod findings;
mod flatten;
mod grammar;
mod layout;
mod merge;
mod model;
mod package;
pub mod picture;
mod project;
pub mod rehearsal;
mod renames;
pub mod resolved;
mod substitution;
mod summary;
mod tables;
mod text;
mod topology;
mod types;
mod upgrade;
pub mod view;
mod yaml;

pub use analysis::Analysis;
pub use diagnostic::Severity;
pub use edit::MemberKind;
pub use edit::{Change, Edit, EditError, Fix, Given, IncomingReferences, NameKind, Origin, Part, Side, Slot, Subject};
pub use flatten::{FlattenError, Flattened};
pub use merge::MergedDesign;
pub use model::TypeKind;
pub use package::{ArchiveFormat, Package, PackageError};
pub use package::{
    EntryKind, FolderAccess, FolderContents, FolderEntry, FolderOptions, LeftOut, LeftOutReason, Places,
};
pub use package::{
    ExportKind, Exported, Extras, IntegrityNote, IntegrityNoteKind, PossibleSecret, SecretKind, SharedLink,
};
pub use project::VersionId;
pub use project::{Binaries, Choices, Design, Fingerprint, Intake, Missing, Nesting, Positions, Project, RestoreError};
pub use project::{EntryFile, Inventory, Namesakes, Profiles, Role, Settings, SupplyError, UnreadableFile};
pub use text::{Conflict, ConflictSide, Resolution};
pub use text::{Cursor, DecodeError, Position, Region, Source};
pub use upgrade::{Remark, Upgrade};
pub use yaml::Reach;
