//! Runs `tela-core` in a Web Worker, so that typing never waits for it and a panic costs only a restart.

mod comparing;
mod delivery;
mod filing;
mod protocol;
mod reconciling;
mod session;
mod tally;
mod upgrading;

pub use comparing::Comparison;
pub use delivery::{Blobs, Content, Delivery, Purpose, RawFiles, Taken};
pub use filing::{Archive, Export, ExportScope, Filing};
pub use protocol::{Answer, Question, Report, Request, Staged, Update, Visit};
pub use reconciling::{Decisions, Disk, Fingerprints, Reconciled, Winner, Writing, fingerprints};
pub use session::Session;
pub use tally::Tally;
pub use upgrading::{DiffLine, Proposal};
