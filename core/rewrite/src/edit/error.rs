//! The reasons for which an edit is refused.

use serde::{Deserialize, Serialize};
use tela_tosca::project::UnreadableFile;
use tela_yaml::DraftError;

/// The result of an edit, or of one of its steps.
pub type EditResult<T = ()> = Result<T, EditError>;

/// Why an edit was refused. No file has changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum EditError {
    /// Other places share the value. Ask the user, then try again with another [`Reach`](tela_yaml::Reach).
    #[error("this value is shared with other places, through an alias or `copy`")]
    Shared,
    /// The file is not well-formed YAML, or is not TOSCA.
    #[error("the file cannot be read; fix its YAML first")]
    Unreadable,
    /// A file that cannot be read may use the name, and the edit could not update that use.
    #[error("`{}` may use `{name}`, but cannot be read ({}); fix it first", file.path, file.cause)]
    UnreadableUse {
        /// The name that was to be renamed or deleted.
        name: String,
        /// The file that cannot be read.
        file: UnreadableFile,
    },
    /// A rename or a safe fix would make a service mean something else.
    #[error("that would change the meaning at line {line} of `{file}`: {reason}")]
    ChangesMeaning {
        /// The path of the file in which the meaning would change.
        file: String,
        /// The line in that file, counted from 1.
        line: usize,
        /// What would be different there.
        reason: String,
    },
    /// The text does not have the expected shape, or changing it would give other data than was asked for.
    #[error("this cannot be done without disturbing the YAML around it; make the change in the text")]
    Distorted,
    /// The value that a [`Slot`](crate::edit::Slot) addresses has been removed or changed since its form was built.
    #[error("that part of the form had changed in the meantime, so the edit was not made")]
    Stale,
    /// The edit makes no sense for this service. The text tells the user why.
    #[error("{0}")]
    Invalid(String),
}

impl From<DraftError> for EditError {
    fn from(error: DraftError) -> Self {
        match error {
            DraftError::Unreadable => Self::Unreadable,
            DraftError::Shared => Self::Shared,
            DraftError::MeaningChanged => Self::Distorted,
        }
    }
}

/// Refuses an edit with [`EditError::Invalid`].
pub(super) fn invalid<T>(reason: impl Into<String>) -> EditResult<T> {
    Err(EditError::Invalid(reason.into()))
}
