//! Finds the unreadable files that make a rename or an upgrade unsafe, because they may need to change too.

use std::sync::Arc;

use tela_text::{Span, path};

use super::unreadable::UnreadableText;
use super::{File, MissingImport, ProjectFiles, Scope, UnreadableFile, is_tosca};
use crate::diagnostic::Rule;

impl ProjectFiles {
    /// Finds a file that may use `name` in a place that Tela cannot read. `known_uses` are the uses that were found
    /// from the file `entry`.
    pub fn file_blocking_rename(&self, name: &str, entry: &str, known_uses: &[Span]) -> Option<UnreadableFile> {
        // Another file may write the name with a different namespace, so only its last part is searched for.
        let last_part = name.rsplit([':', '.']).next();
        let word = last_part.filter(|word| !word.is_empty()).unwrap_or(name);

        let unopened = self.unopened_files();
        for unreadable in &unopened {
            if may_contain(unreadable, word) && !self.is_out_of_scope(&unreadable.file.path, entry) {
                return Some(unreadable.file.clone());
            }
        }

        for file in &self.tosca_files() {
            if self.is_out_of_scope(&file.path, entry) || !contains_word(file.source.text(), word) {
                continue;
            }
            if let Some(unparsed) = UnreadableText::if_unparsed(file) {
                return Some(unparsed.file);
            }
            if let Some(with_duplicate) = file.duplicate_entry_with(word, known_uses) {
                return Some(with_duplicate);
            }
            // A file with no known use may reach the definition through the import that cannot be read.
            let has_known_use = known_uses.iter().any(|span| span.file == file.id);
            for import in self.unreadable_imports(file, &unopened) {
                if !has_known_use || may_contain(&import, word) {
                    return Some(import.file);
                }
            }
        }
        None
    }

    /// The files that cannot be read and may be 1.x, among `paths` and all that those import. They are sorted by path.
    pub fn files_blocking_upgrade(&self, paths: &[&str]) -> Vec<UnreadableFile> {
        let Some(entry) = paths.first() else { return Vec::new() };
        let unopened = self.unopened_files();
        let is_requested = |unreadable: &&UnreadableText| paths.contains(&unreadable.file.path.as_str());

        let mut candidates: Vec<UnreadableText> = unopened.iter().filter(is_requested).cloned().collect();
        for file in paths.iter().filter_map(|path| self.file(path)) {
            if is_tosca(file) {
                candidates.extend(UnreadableText::if_unparsed(file));
                candidates.extend(self.unreadable_imports(file, &unopened));
            }
        }

        let mut blocking = Vec::new();
        for UnreadableText { file, text } in candidates {
            let is_upgraded = text.is_some_and(|text| text.contains("tosca_2_0"));
            if !is_upgraded && !self.is_out_of_scope(&file.path, entry) {
                blocking.push(file);
            }
        }
        blocking.sort_by(|a, b| a.path.cmp(&b.path));
        blocking.dedup_by(|a, b| a.path == b.path);
        blocking
    }

    /// The files that the caller could not read, and the YAML files that the project has only as binaries.
    fn unopened_files(&self) -> Vec<UnreadableText> {
        let mut unopened = self.unreadable.clone();
        for (path, fingerprint) in self.binaries.iter().flat_map(|binaries| binaries.iter()) {
            if fingerprint.is_some() && path::is_yaml(path) && self.file(path).is_none() {
                unopened.push(UnreadableText::new(path, "it is not UTF-8 text of at most 32 MB", None));
            }
        }
        unopened
    }

    /// The files that `file` imports, directly or not, and that cannot be parsed or are among `unopened`.
    fn unreadable_imports(&self, file: &Arc<File>, unopened: &[UnreadableText]) -> Vec<UnreadableText> {
        let scope = Scope::new(self, file);
        let unparsed = scope
            .files()
            .filter(|imported| imported.id != file.id)
            .filter_map(|imported| UnreadableText::if_unparsed(imported));

        let missing = scope.missing_imports();
        let is_imported =
            |unreadable: &&UnreadableText| missing.contains(&MissingImport::File(unreadable.file.path.clone()));
        unparsed.chain(unopened.iter().filter(is_imported).cloned()).collect()
    }

    /// Whether a rewrite that starts at `entry` may ignore a file: the settings exclude it, or it is in a library,
    /// which knows nothing about its users.
    fn is_out_of_scope(&self, file: &str, entry: &str) -> bool {
        let has_only_file = |library: &str| path::is_within(file, library) && !path::is_within(entry, library);
        self.is_excluded(file) || self.libraries_of(entry).any(has_only_file)
    }
}

impl File {
    /// Reports this file as unreadable if `word` occurs under a duplicate key, outside the `known_uses`. The second
    /// entry with the same key is never read.
    pub fn duplicate_entry_with(&self, word: &str, known_uses: &[Span]) -> Option<UnreadableFile> {
        let text = self.source.text();
        let is_known = |offset: usize| {
            known_uses
                .iter()
                .any(|span| span.file == self.id && (span.start()..span.end()).contains(&offset))
        };
        let diagnostics = self.document().diagnostics.iter();
        for duplicate in diagnostics.filter(|diagnostic| diagnostic.rule == Rule::DuplicateKey) {
            let entry = duplicate.span.start()..end_of_entry(text, duplicate.span.start());
            if occurrences(text, word).any(|offset| entry.contains(&offset) && !is_known(offset)) {
                return Some(UnreadableFile::because_of(self, duplicate));
            }
        }
        None
    }
}

fn may_contain(unreadable: &UnreadableText, word: &str) -> bool {
    unreadable.text.as_ref().is_none_or(|text| contains_word(text, word))
}

fn contains_word(text: &str, word: &str) -> bool {
    occurrences(text, word).next().is_some()
}

/// The offsets at which `word` occurs as a whole word.
fn occurrences<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> + 't {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    let starts = text.match_indices(word).map(|(start, _)| start);
    starts
        .filter(move |&start| !text[..start].ends_with(is_letter) && !text[start + word.len()..].starts_with(is_letter))
}

/// The end of the lines that are indented below the key at offset `key`. In a flow map, that may be past the entry.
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
