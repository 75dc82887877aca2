//! The messages between the page and the worker. Both come from one build, so the format is free to change.
//!
//! The text lives in the page. Each [`RequestMessage`] first brings the worker's copy up to date (`file_changes`), and
//! then asks one of the questions in [`request`]. Some of those have a reply type of their own (`replies`). `message`
//! encodes them.

mod file_changes;
mod id;
mod message;
mod replies;
pub mod request;

pub(crate) use file_changes::{FileChange, Files, apply_edit, changes_between};
pub use id::RequestId;
pub use message::{FileContent, Message};
pub use replies::{CopiedNodes, FileReport, Location, PlacedGraph, RehearsalResult};
pub(crate) use request::AnyRequest;
pub use request::Request;
use serde::{Deserialize, Serialize};
use tela_core::{Binaries, CardValues, Choices, Design, OpenService, Source, SubstitutionStep};

/// What the page posts. `R` is an [`AnyRequest`], which the page only borrows because it may have to send it again.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct RequestMessage<R> {
    pub id: RequestId,
    /// How the files differ from those of the message before, by path.
    pub file_changes: Vec<(String, FileChange)>,
    pub options: AnalysisOptions,
    pub request: R,
}

/// What the worker posts. The id comes first, so that it can be read before the type of the reply is known.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ReplyMessage<T> {
    pub id: RequestId,
    pub reply: Result<T, NoSuchFile>,
}

/// The request is about a file that the worker does not have.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct NoSuchFile;

/// Everything besides the files that an analysis depends on. It is small, so every message has all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct AnalysisOptions {
    pub open: OpenService,
    /// The trial values for the inputs of the outermost file.
    pub trial_values: Option<Source>,
    pub choices: Choices,
    pub is_strict: bool,
    /// The files that are not text, if the design is a whole folder or archive.
    pub binaries: Option<Binaries>,
    /// The values that the user has chosen for the cards of the open file.
    pub card_values: CardValues,
}

impl AnalysisOptions {
    pub fn new(design: &Design, substitutions: &[SubstitutionStep]) -> Self {
        let open = OpenService {
            entry: design.entry.clone(),
            substitutions: substitutions.to_vec(),
        };
        Self {
            trial_values: design.options.trial_values.get(open.outermost()).cloned(),
            open,
            choices: design.options.choices.clone(),
            is_strict: design.options.is_strict,
            binaries: design.contents.unread_files(),
            card_values: design.card_values(),
        }
    }
}
