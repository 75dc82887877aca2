//! The files that a rewrite of the whole project cannot look into, and so could leave behind.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tela_text::{Severity, Span, path};

use super::inventory::is_tosca;
use super::{File, Missing, ProjectFiles, Scope};
use crate::diagnostic::Rule;

/// A file that may be TOSCA, and that could not be read or parsed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnreadableFile {
    /// Its path in the project.
    pub path: String,
    /// What is wrong with it, and where.
    pub cause: String,
}

/// An unreadable file, with as much of its text as could be made out.
#[derive(Clone, Debug)]
pub(super) struct Unread {
    file: UnreadableFile,
    text: Option<Arc<str>>,
}

impl Unread {
    /// None for a file that was parsed.
    fn of(file: &File) -> Option<Self> {
        let document = file.document();
        let error = document
            .diagnostics
            .iter()
            .find(|diagnostic| diagnostic.severity == Severity::Error);
        let error = error.filter(|_| document.root.is_none())?;
        let text = Some(file.source.text().into());
        Some(Self {
            file: UnreadableFile::at(file, error.span, &error.message),
            text,
        })
    }

    fn may_have(&self, word: &str) -> bool {
        self.text
            .as_ref()
            .is_none_or(|text| occurrences(text, word).next().is_some())
    }
}

impl UnreadableFile {
    fn at(file: &File, span: Span, message: &str) -> Self {
        Self {
            path: file.path.clone(),
            cause: format!("line {}: {message}", file.region(span).start.line),
        }
    }
}

/// The offsets at which a word stands, other than as a part of a longer one.
fn occurrences<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> + 't {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    let starts = text.match_indices(word).map(|(start, _)| start);
    starts
        .filter(move |&start| !text[..start].ends_with(is_letter) && !text[start + word.len()..].starts_with(is_letter))
}

impl ProjectFiles {
    /// Says that there is a file or a folder that could not be read, so that no rename or upgrade passes over it.
    /// `bytes` are those of a file that is no valid text.
    pub fn note_unreadable(&mut self, path: &str, cause: &str, bytes: Option<&[u8]>) {
        // UTF-16 without its mark has a zero beside each letter.
        let text = bytes.map(|bytes| String::from_utf8_lossy(bytes).replace('\0', "").into());
        let file = UnreadableFile {
            path: path.to_owned(),
            cause: cause.to_owned(),
        };
        self.unread.push(Unread { file, text });
    }

    /// What was noted, and the YAML files that are held as bytes.
    fn unopened(&self) -> Vec<Unread> {
        let mut unopened = self.unread.clone();
        for (path, content) in self.binaries.iter().flat_map(|binaries| binaries.iter()) {
            if content.is_some() && path::is_yaml(path) && self.file(path).is_none() {
                let cause = "it is not UTF-8 text of at most 32 MB".to_owned();
                unopened.push(Unread {
                    file: UnreadableFile {
                        path: path.clone(),
                        cause,
                    },
                    text: None,
                });
            }
        }
        unopened
    }

    /// The files that one imports, directly or not, and that cannot be read.
    fn unreadable_imports(&self, file: &Arc<File>, unopened: &[Unread]) -> Vec<Unread> {
        let scope = Scope::new(self, file);
        let missing = scope.missing();
        let is_imported = |unread: &&Unread| missing.contains(&Missing::File(unread.file.path.clone()));
        let unparsed = scope
            .files()
            .filter(|imported| imported.id != file.id)
            .filter_map(|file| Unread::of(file));
        unparsed.chain(unopened.iter().filter(is_imported).cloned()).collect()
    }

    /// Whether the settings exclude a file, or it is among the profiles, which know nothing of their users.
    fn is_set_aside(&self, file: &str, entry: &str) -> bool {
        let is_foreign = |library: &str| path::is_within(file, library) && !path::is_within(entry, library);
        self.is_excluded(file) || self.libraries_of(entry).any(is_foreign)
    }

    /// A file that may use a name without that being seen. `seen` are the places where it is known to be used.
    pub fn file_hiding(&self, name: &str, entry: &str, seen: &[Span]) -> Option<UnreadableFile> {
        // Another file may write the name with another namespace.
        let word = name
            .rsplit([':', '.'])
            .next()
            .filter(|word| !word.is_empty())
            .unwrap_or(name);
        let unopened = self.unopened();
        let is_suspect = |unread: &&Unread| unread.may_have(word) && !self.is_set_aside(&unread.file.path, entry);
        if let Some(unread) = unopened.iter().find(is_suspect) {
            return Some(unread.file.clone());
        }
        for file in self
            .tosca_files()
            .iter()
            .filter(|file| !self.is_set_aside(&file.path, entry))
        {
            let has_word = occurrences(file.source.text(), word).next().is_some();
            if !has_word {
                continue;
            }
            if let Some(hiding) = Unread::of(file)
                .map(|unread| unread.file)
                .or_else(|| file.entry_hiding(word, seen))
            {
                return Some(hiding);
            }
            // If none of its uses is seen, it may reach the definition through the import that cannot be read.
            let is_resolved = seen.iter().any(|span| span.file == file.id);
            let mut imports = self.unreadable_imports(file, &unopened).into_iter();
            if let Some(import) = imports.find(|import| !is_resolved || import.may_have(word)) {
                return Some(import.file);
            }
        }
        None
    }

    /// Those of some files, and of all that they import, that cannot be read and may be 1.x.
    pub fn files_blocking_upgrade(&self, paths: &[&str]) -> Vec<UnreadableFile> {
        let Some(entry) = paths.first() else { return Vec::new() };
        let unopened = self.unopened();
        let mut blocking = Vec::from_iter(
            unopened
                .iter()
                .filter(|unread| paths.contains(&&*unread.file.path))
                .cloned(),
        );
        for file in paths
            .iter()
            .filter_map(|path| self.file(path))
            .filter(|file| is_tosca(file))
        {
            blocking.extend(Unread::of(file));
            blocking.extend(self.unreadable_imports(file, &unopened));
        }
        let is_2 = |unread: &Unread| unread.text.as_ref().is_some_and(|text| text.contains("tosca_2_0"));
        blocking.retain(|unread| !is_2(unread) && !self.is_set_aside(&unread.file.path, entry));
        let mut files = Vec::from_iter(blocking.into_iter().map(|unread| unread.file));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        files
    }
}

impl File {
    /// The second entry under one key is not read. This tells of one that has a word in it.
    pub fn entry_hiding(&self, word: &str, seen: &[Span]) -> Option<UnreadableFile> {
        let text = self.source.text();
        for repeat in self
            .document()
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.rule == Rule::DuplicateKey)
        {
            let entry = repeat.span.start()..end_of_entry(text, repeat.span.start());
            let is_seen = |at: usize| {
                seen.iter()
                    .any(|span| span.file == self.id && (span.start()..span.end()).contains(&at))
            };
            if occurrences(text, word).any(|at| entry.contains(&at) && !is_seen(at)) {
                return Some(UnreadableFile::at(self, repeat.span, &repeat.message));
            }
        }
        None
    }
}

/// Where the lines end that are indented below a key. In a flow map that may be past the entry's end.
fn end_of_entry(text: &str, key: usize) -> usize {
    let key_column = tela_text::column(text, key);
    let mut line = key;
    while let Some(next) = tela_text::next_line(text, line) {
        let content = text[next..].trim_start_matches(' ');
        let indentation = text.len() - next - content.len();
        let is_item = indentation == key_column && content.starts_with('-');
        if indentation <= key_column && !is_item && !content.starts_with(['#', '\r', '\n']) {
            return next;
        }
        line = next;
    }
    text.len()
}
