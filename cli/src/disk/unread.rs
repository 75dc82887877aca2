//! Records what could not be read, so that a command can say what its result leaves out.

use std::path::Path;
use std::{fmt, io};

use crate::bad_input::BadInput;
use crate::paths::{display, with_slashes};

/// A file or a folder that may hold definitions, and that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnreadPath {
    pub path: String,
    pub cause: String,
}

impl UnreadPath {
    pub fn from_io_error(path: &Path, error: &io::Error) -> Self {
        let cause = if is_broken_link(path) {
            "the link leads nowhere".to_owned()
        } else {
            error.kind().to_string()
        };
        Self {
            path: with_slashes(path),
            cause,
        }
    }

    /// For an error from [`read_source`](super::read_source).
    pub fn from_read_error(path: &str, error: &anyhow::Error) -> Self {
        let cause = match (error.downcast_ref::<BadInput>(), error.downcast_ref::<io::Error>()) {
            (Some(bad_input), _) => bad_input.message.clone(),
            (_, Some(io_error)) => io_error.kind().to_string(),
            _ => error.to_string(),
        };
        Self {
            path: path.to_owned(),
            cause,
        }
    }
}

impl fmt::Display for UnreadPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", display(&self.path), self.cause)
    }
}

/// Whether a path is a symbolic link whose target does not exist.
pub fn is_broken_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}
