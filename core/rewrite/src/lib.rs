//! Changes and compares TOSCA files, and keeps their comments and their formatting.
//!
//! Every function here takes files or a [`SemanticModel`](tela_tosca::topology::SemanticModel), and returns new text or
//! a list of differences. The caller decides whether to store the result. The crate must not know about the file
//! system, the browser, or the forms and panes that ask for a change. It also leaves indentation and quoting to
//! [`Draft`](tela_yaml::Draft): code here says which data a file should have, and the draft finds the smallest text
//! edits that give it that data.
//!
//! | Module | Job |
//! |---|---|
//! | [`edit`] | Carries out one step of a user: add, connect, delete, paste, rename, fix, extract and so on. |
//! | [`flatten`] | Replaces each abstract node by the nodes of its implementation. |
//! | [`upgrade`] | Converts files from Simple Profile 1.x to TOSCA 2.0. |
//! | [`downgrade`] | Exports a service as one file of Simple Profile 1.3, for the tools that deploy it. |
//! | [`compose`] | Imports a Docker Compose file as a service, and exports a service as one. |
//! | [`diff`] | Lists what differs between two versions of a project. |
//! | [`merge`] | Merges two versions of a file or a project that have a common base. |
//! | `renames` (private) | Infers which definitions and files were renamed between two versions. |
//!
//! `diff` and `merge` both build on `renames`. `merge` also uses `diff` to take over a single difference, and `edit` to
//! move and remove files. `edit` uses `upgrade` when 1.x text is pasted into a 2.0 file.
//!
//! # The equivalence check
//!
//! A rename, a safe fix, an extraction, flattening, upgrading and its reverse all promise to keep the meaning of a
//! service. Each of them checks its own result: it [resolves](tela_tosca::resolved) the service before and after the
//! rewrite, and compares the two resolved services, in which notation and TOSCA version no longer show. A rename or a
//! safe fix that fails the check is refused. The larger rewrites return the differences with their result, for the user
//! to judge.

#![warn(missing_docs)]

pub mod compose;
pub mod diff;
pub mod downgrade;
pub mod edit;
pub mod flatten;
pub mod merge;
mod renames;
mod type_changes;
pub mod upgrade;
