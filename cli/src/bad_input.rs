//! The error for input that cannot be opened at all.

use std::fmt;

use tela_core::{DecodeError, PackageError};

use crate::paths::display;

/// A file that is not text, or an archive that does not open.
///
/// It is a problem of the input, so the exit status is 1. Every other error means that the command could not run.
#[derive(Debug)]
pub struct BadInput {
    pub path: String,
    pub line: usize,
    pub rule: &'static str,
    pub message: String,
}

impl BadInput {
    pub fn text(path: &str, error: &DecodeError) -> Self {
        let (line, rule) = match error {
            DecodeError::Malformed { line, .. } => (*line, "yaml-syntax"),
            _ => (1, "limit"),
        };
        Self {
            path: path.to_owned(),
            line,
            rule,
            message: error.to_string(),
        }
    }

    pub fn package(path: &str, error: &PackageError) -> Self {
        Self {
            path: path.to_owned(),
            line: 1,
            rule: error.rule(),
            message: error.to_string(),
        }
    }
}

impl fmt::Display for BadInput {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", display(&self.path), self.message)
    }
}

impl std::error::Error for BadInput {}
