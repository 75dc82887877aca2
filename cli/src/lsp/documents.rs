//! The documents that are open in the editor.

use std::collections::BTreeMap;

use lsp_types::{TextDocumentContentChangeEvent, Uri};
use tela_core::tosca::project::{is_tosca, looks_like_tosca};
use tela_core::{Project, Source};

use super::positions::{Encoding, Lines};

/// The documents by their paths.
pub(super) type Documents = BTreeMap<String, Document>;

pub(super) struct Document {
    /// As the editor has spelled it. It may not recognise another spelling of the same URI.
    pub uri: Uri,
    pub version: i32,
    /// As the editor has it, which may be with a byte-order mark.
    pub text: String,
    pub source: Source,
    /// Whether it is TOSCA or a `tela.yaml`. The server keeps quiet on any other document.
    pub is_checked: bool,
}

impl Document {
    pub fn new(path: &str, uri: Uri, version: i32, text: String) -> Self {
        let source = Source::from(text.as_str());
        Self {
            uri,
            version,
            is_checked: is_checked(path, &source),
            source,
            text,
        }
    }

    /// Each change is for the text that the one before has left. One without a range replaces all of it.
    pub fn changed(
        self,
        path: &str,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
        encoding: Encoding,
    ) -> Self {
        let mut text = self.text;
        for change in changes {
            let Some(range) = change.range else {
                text = change.text;
                continue;
            };
            let lines = Lines::new(&text, encoding);
            let mark_length = text.len() - lines.text().len();
            let offsets = lines.offsets(range);
            text.replace_range(offsets.start + mark_length..offsets.end + mark_length, &change.text);
        }
        Self::new(path, self.uri, version, text)
    }
}

/// Whether a file is TOSCA or a `tela.yaml`.
pub(super) fn is_checked(path: &str, source: &Source) -> bool {
    let mut project = Project::new();
    project.insert(path, source.clone());
    let is_known = project
        .file(path)
        .is_some_and(|file| file.is_settings() || is_tosca(file));
    is_known || looks_like_tosca(path, source.text())
}
