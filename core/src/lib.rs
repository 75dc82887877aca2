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
mod project;
mod workspace;

pub use analysis::Analysis;
pub use project::Project;
pub use tela_diagram as diagram;
pub use tela_diagram::{ConnectionStart, PortSide, Positions};
pub use tela_formats::design::{
    Canvas, CardValues, CheckOptions, Contents, Design, Drawing, LibraryCopyError, NestedView, PickedFiles,
    PossibleDestinations, Profiles, RestoreError, VersionId,
};
pub use tela_formats::package::{
    ArchiveFormat, Binary, Blob, BlobStore, BlobWriter, CandidatePaths, Export, ExportKind, ExternalBytes,
    FolderAccess, FolderContents, FolderEntry, FolderEntryKind, FolderOptions, IntegrityNote, IntegrityNoteKind,
    LeftOut, LeftOutReason, MemoryStore, Package, PackageError, PossibleSecret, SecretKind, SharedLink, SharingExtras,
    position_after_seek,
};
pub use tela_rehearsal as rehearsal;
pub use tela_rewrite::downgrade::Downgrade;
pub use tela_rewrite::edit::{
    Change, Edit, EditError, Fix, FormValue, IncomingReferences, MemberKind, NameKind, NodePart, Proposal,
    ProposedTarget, Slot, Subject, TargetChoice, TopologyCompletion, WorkflowEdit, files, settings,
};
pub use tela_rewrite::flatten::{FlattenError, Flattened};
pub use tela_rewrite::upgrade::{Remark, Upgrade};
pub use tela_rewrite::{compose, diff, merge};
pub use tela_text::{
    Conflict, ConflictResolution, ConflictSide, Cursor, DecodeError, FileEdit, Fingerprint, LineIndex, Position,
    Region, Severity, Source, TextEdit,
};
pub use tela_text::{leading_spaces, line_break, line_end, line_start, path};
pub use tela_tosca as tosca;
pub use tela_tosca::ast::TypeKind;
pub use tela_tosca::diagnostic::{DiagnosticId, Topic};
pub use tela_tosca::orchestrator::Orchestrator;
pub use tela_tosca::project::{
    Binaries, Choices, EntryFile, EntryRole, Inventory, MissingImport, ProjectFiles, Settings, UnreadableFile,
};
pub use tela_tosca::resolved;
pub use tela_view as view;
pub use tela_yaml::Reach;
pub use workspace::{
    CheckedService, DistinctProblems, OpenService, ProblemCounts, ServiceReport, SubstitutionStep, TrialValues,
    Workspace,
};
