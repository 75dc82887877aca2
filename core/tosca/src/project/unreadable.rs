//! Describes a file that may be TOSCA, but that cannot be read or parsed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tela_text::Severity;

use super::File;
use crate::diagnostic::Diagnostic;

/// A file that may be TOSCA, and that could not be read or parsed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnreadableFile {
    /// The path of the file in the project.
    pub path: String,
    /// What is wrong with the file, and where.
    pub cause: String,
}

impl UnreadableFile {
    pub(super) fn because_of(file: &File, diagnostic: &Diagnostic) -> Self {
        let line = file.region(diagnostic.span).start.line;
        Self {
            path: file.path.clone(),
            cause: format!("line {line}: {}", diagnostic.message),
        }
    }
}

/// An unreadable file, with as much of its text as could be decoded.
#[derive(Clone, Debug)]
pub(super) struct UnreadableText {
    pub file: UnreadableFile,
    /// This is `None` if nothing is known about the content.
    pub text: Option<Arc<str>>,
}

impl UnreadableText {
    pub fn new(path: &str, cause: &str, bytes: Option<&[u8]>) -> Self {
        Self {
            file: UnreadableFile {
                path: path.to_owned(),
                cause: cause.to_owned(),
            },
            // UTF-16 without a byte order mark has a zero byte beside each ASCII letter.
            text: bytes.map(|bytes| String::from_utf8_lossy(bytes).replace('\0', "").into()),
        }
    }

    /// Describes a file that could not be parsed. Returns `None` if it could be.
    pub fn if_unparsed(file: &File) -> Option<Self> {
        let document = file.document();
        if document.root.is_some() {
            return None;
        }
        let mut diagnostics = document.diagnostics.iter();
        let error = diagnostics.find(|diagnostic| diagnostic.severity == Severity::Error)?;
        Some(Self {
            file: UnreadableFile::because_of(file, error),
            text: Some(file.source.text().into()),
        })
    }
}
