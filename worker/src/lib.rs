//! Runs `tela-core` in a Web Worker, so that typing never waits for it and a panic costs only a restart.
//!
//! - `protocol` has the messages. Each type in [`request`] names the type of its reply.
//! - [`Client`] is the page's end. It numbers requests, keeps the worker's files in step, and retries after a crash.
//! - [`Server`] is the worker's end. It decodes a request and hands it to the `session`, which asks the core's `Workspace`.
//! - The other modules each hold the data and the logic of one kind of request.
//!
//! Only `main.rs` and [`browser`] touch the browser, so both ends are tested natively.

pub mod browser;
mod client;
mod comparison;
mod completion_preview;
mod compose_upload;
mod export;
mod file_operation;
mod first_visit;
mod folder_sync;
mod protocol;
mod raw_files;
mod server;
mod session;
mod upgrade_preview;
mod upload;

pub use client::{Client, ReplyFuture, Transport, WorkerError, WorkerEvent, WorkerStatus};
pub use comparison::{Comparison, ComparisonResult};
pub use completion_preview::CompletionPreview;
pub use export::{Archive, ExportScope};
pub use file_operation::FileOperation;
pub use first_visit::first_visit_messages;
pub use folder_sync::{FileWrite, Fingerprints, FolderScan, SyncDecisions, SyncPlan, SyncSide, fingerprints};
pub use protocol::{
    CopiedNodes, FileContent, FileReport, Location, Message, PlacedGraph, RehearsalResult, Request, RequestId, request,
};
pub use raw_files::{Blobs, RawFiles};
pub use server::{ProtocolError, Server};
pub use upgrade_preview::{DiffLine, UpgradePreview};
pub use upload::{UnpackedUpload, Upload, UploadContent, UploadPurpose};
