//! The ways in which a request can end without a reply.

/// Why a request got no reply. Each message is a clause that can follow "since".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WorkerError {
    #[error("part of Tela could not be loaded ({0})")]
    NotLoaded(String),
    #[error("Tela's analysis crashed ({0})")]
    Crashed(String),
    #[error("Tela's analysis did not finish")]
    Hung,
    #[error("you stopped the wait for Tela's analysis")]
    Stopped,
    /// A later request of the same kind has made this one pointless, as with two hovers.
    #[error("a newer request took its place")]
    Superseded,
    #[error("the file is not in the project")]
    NoSuchFile,
}
