//! Reads and edits the list of files in a manifest, as ETSI SOL 004 defines it. A `TOSCA.meta` may have such a list too.
//!
//! ```text
//! Source: Definitions/main.yaml
//! Algorithm: SHA-256
//! Hash: 09e5a788acb180162c51679ae4c998039fa6644505db2415e35107d1ee213943
//! ```

use std::ops::Range;

use tela_text::{Source, TextEdit, line_break, path};
use tela_tosca::project::{ENTRY_DEFINITIONS, META_PATHS, MetaEntry, MetaFile, OTHER_DEFINITIONS, join_meta_paths};

use super::checksum::Algorithm;

/// The keys that start a block, and whose value is the file that the block is about.
const BLOCK_KEYS: [&str; 2] = ["source", "name"];
/// The keys within a block whose value is the path of another file.
const SIGNATURE_KEYS: [&str; 2] = ["signature", "certificate"];

/// A manifest, which has the extension `.mf`, or a `TOSCA.meta`.
pub struct Manifest<'a> {
    source: &'a Source,
    /// The folder that the paths in the file start from. It ends with a slash, or is empty.
    root: String,
    pairs: Vec<MetaEntry<'a>>,
}

/// The lines of a manifest that are about one file.
pub(super) struct FileBlock<'m> {
    /// The path of that file in the project.
    pub file: String,
    pairs: &'m [MetaEntry<'m>],
}

/// One digest in a block.
pub(super) struct Checksum<'m> {
    /// The algorithm, or `None` if it is one that Tela does not have.
    pub algorithm: Option<Algorithm>,
    /// The digest as it is written, without quotes.
    pub written: &'m str,
    /// The text to replace in order to change the digest.
    pub range: Range<usize>,
}

/// The folder of the package that a `TOSCA.meta` describes, or `None` if the path is that of any other file.
pub(super) fn root_of_meta_file(path: &str) -> Option<&str> {
    let mut prefixes = META_PATHS.iter().filter_map(|meta_path| path.strip_suffix(meta_path));
    prefixes.find(|prefix| prefix.is_empty() || prefix.ends_with('/'))
}

/// Reading a manifest.
impl<'a> Manifest<'a> {
    /// Whether a path is that of a manifest or of a `TOSCA.meta`.
    pub(super) fn is_file(path: &str) -> bool {
        path::has_extension(path, &["mf"]) || Self::is_meta(path)
    }

    /// Whether a path is that of a `TOSCA.meta`.
    pub(super) fn is_meta(path: &str) -> bool {
        root_of_meta_file(path).is_some()
    }

    /// Reads a file, or returns `None` if it is no manifest. `exists` tells which files the project has.
    pub(super) fn read(path: &str, source: &'a Source, exists: impl Fn(&str) -> bool) -> Option<Self> {
        if let Some(root) = root_of_meta_file(path) {
            return Some(Self {
                source,
                root: root.to_owned(),
                pairs: MetaFile::read(source.text()).0,
            });
        }
        if !Self::is_file(path) {
            return None;
        }

        // A manifest may be in a folder below the root of its package. The root is taken to be the folder from which the
        // most of its paths lead to files.
        let pairs = MetaFile::read_indented(source.text()).0;
        let missing_count = |root: &&str| {
            let files = pairs.iter().filter(|pair| has_key(pair, &BLOCK_KEYS));
            files.filter(|pair| !exists(&path::join(root, &pair.path()))).count()
        };
        let root = path::folders_above(path).min_by_key(missing_count)?.to_owned();
        Some(Self { source, root, pairs })
    }

    /// Whether the manifest ends with a signature of its own.
    pub(super) fn is_signed(&self) -> bool {
        let text = self.source.text();
        text.contains("-----BEGIN CMS-----") || text.contains("-----BEGIN PKCS7-----")
    }

    /// Whether the manifest has a block for a file.
    pub(super) fn lists(&self, file: &str) -> bool {
        self.blocks().iter().any(|block| block.file == file)
    }

    /// The block for each file that is listed.
    pub(super) fn blocks(&self) -> Vec<FileBlock<'_>> {
        let mut blocks = Vec::new();
        for (start, first) in self.pairs.iter().enumerate() {
            if has_key(first, &BLOCK_KEYS) {
                let neighbours = self.pairs[start..].windows(2);
                let further_lines = neighbours
                    .take_while(|two| self.continues_block(&two[0], &two[1]))
                    .count();
                blocks.push(FileBlock {
                    file: self.resolve(first),
                    pairs: &self.pairs[start..=start + further_lines],
                });
            }
        }
        blocks
    }

    /// A block ends at an empty line, at the next file, or at a heading such as `non_mano_artifact_sets:`.
    fn continues_block(&self, previous: &MetaEntry, pair: &MetaEntry) -> bool {
        let between = &self.source.text()[previous.range.end..pair.range.start];
        let is_on_next_line = between.matches('\n').count() == 1;
        // A `Hash` without a value is one that is still to be filled in.
        let is_heading = pair.value.is_empty() && !has_key(pair, &["hash"]);
        is_on_next_line && !has_key(pair, &BLOCK_KEYS) && !is_heading
    }

    /// The path in the project of the file that a pair names.
    pub(super) fn resolve(&self, pair: &MetaEntry) -> String {
        path::join(&self.root, &pair.path())
    }

    /// The whole lines that some neighbouring pairs are on, including the last line break.
    fn lines_of(&self, pairs: &[MetaEntry]) -> Range<usize> {
        let (Some(first), Some(last)) = (pairs.first(), pairs.last()) else {
            return 0..0;
        };
        let text = self.source.text();
        let start = text[..first.range.start].rfind('\n').map_or(0, |offset| offset + 1);
        let end = text[last.range.end..]
            .find('\n')
            .map_or(text.len(), |offset| last.range.end + offset + 1);
        start..end
    }
}

/// Editing a manifest. Each method returns the new file, in which all other text is as it was.
impl Manifest<'_> {
    pub(super) fn with_edits(&self, edits: Vec<TextEdit>) -> Source {
        if edits.is_empty() {
            return self.source.clone();
        }
        self.source.with_text(&TextEdit::apply(self.source.text(), edits))
    }

    /// Updates the paths for a move of files. `new_path` gives the new path of a file or a folder in the project. The root
    /// of the package may move too.
    pub fn with_files_moved(&self, new_path: impl Fn(&str) -> String) -> Source {
        let new_root = format!("{}/", new_path(self.root.trim_end_matches('/')));
        let updated = |written: &String| {
            path::relative(
                new_root.trim_start_matches('/'),
                &new_path(&path::join(&self.root, written)),
            )
        };

        let mut edits = Vec::new();
        for pair in self.pairs.iter().filter(|pair| !pair.path().is_empty()) {
            if has_key(pair, &[OTHER_DEFINITIONS]) {
                let paths: Vec<String> = pair.paths().iter().map(updated).collect();
                if paths != pair.paths() {
                    edits.push(edit_to_list(pair, &paths));
                }
            } else if names_local_file(pair) {
                let path = updated(&pair.path());
                if path != pair.path() {
                    let quote = if pair.value.starts_with('"') { "\"" } else { "" };
                    let slash = if pair.value.ends_with('/') { "/" } else { "" };
                    edits.push(TextEdit::replace(
                        pair.range.clone(),
                        format!("{quote}{path}{slash}{quote}"),
                    ));
                }
            }
        }
        self.with_edits(edits)
    }

    /// Removes all that the manifest says about some files. `Entry-Definitions` stays, since only the user knows which file
    /// is to take its place.
    pub fn without_files(&self, is_removed: impl Fn(&str) -> bool) -> Source {
        let mut edits = Vec::new();
        for block in self.blocks().iter().filter(|block| is_removed(&block.file)) {
            edits.push(TextEdit::delete(self.lines_with_separator(block)));
        }

        for pair in &self.pairs {
            let delete_line = || TextEdit::delete(self.lines_of(std::slice::from_ref(pair)));
            let is_optional =
                has_key(pair, &SIGNATURE_KEYS) || (has_entry_key(pair) && !has_key(pair, &[ENTRY_DEFINITIONS]));
            if is_optional && is_removed(&self.resolve(pair)) {
                edits.push(delete_line());
            } else if has_key(pair, &[OTHER_DEFINITIONS]) {
                let mut kept = pair.paths();
                kept.retain(|path| !is_removed(&path::join(&self.root, path)));
                if kept.len() < pair.paths().len() {
                    edits.push(if kept.is_empty() {
                        delete_line()
                    } else {
                        edit_to_list(pair, &kept)
                    });
                }
            }
        }
        self.with_edits(edits)
    }

    /// The lines of a block, with the blank line after it if there is also one before it.
    fn lines_with_separator(&self, block: &FileBlock) -> Range<usize> {
        let text = self.source.text();
        let mut lines = self.lines_of(block.pairs);
        let has_blank_before = text[..lines.start]
            .lines()
            .next_back()
            .is_none_or(|line| line.trim().is_empty());
        let line_after = text[lines.end..].split_inclusive('\n').next().unwrap_or_default();
        if has_blank_before && line_after.trim().is_empty() {
            lines.end += line_after.len();
        }
        lines
    }

    /// Adds a block for a file, after the last block that has a `Hash` and in its style. The hash is copied from there, and
    /// must be renewed afterwards. Returns `None` if no block has a hash.
    pub(super) fn with_file(&self, file: &str) -> Option<Source> {
        let text = self.source.text();
        let blocks = self.blocks();
        let example = blocks.iter().rfind(|block| block.get("hash").is_some())?;
        let lines = self.lines_of(example.pairs);
        let indentation = &text[lines.start..text.len() - text[lines.start..].trim_start().len()];

        let blank_line = if text[..lines.end].ends_with('\n') {
            "\n"
        } else {
            "\n\n"
        };
        let file_key = example.pairs[0].key;
        let mut block = format!(
            "{blank_line}{indentation}{file_key}: {}\n",
            path::relative(&self.root, file)
        );
        for pair in example
            .pairs
            .iter()
            .filter(|pair| has_key(pair, &["algorithm", "hash"]))
        {
            block += &format!("{indentation}{}: {}\n", pair.key, pair.value);
        }
        Some(self.with_edits(vec![TextEdit::insert(lines.end, block.replace('\n', line_break(text)))]))
    }
}

impl<'m> FileBlock<'m> {
    /// The first pair with a key, in upper or lower case.
    pub fn get(&self, key: &str) -> Option<&'m MetaEntry<'m>> {
        self.pairs.iter().find(|pair| has_key(pair, &[key]))
    }

    /// The digests in the block. SOL 004 writes each as an `Algorithm` and a `Hash`. TOSCA 1.0 and Java put the algorithm
    /// into the key, as in `SHA-256` or `SHA-256-Digest`.
    pub fn checksums(&self) -> Vec<Checksum<'m>> {
        let mut checksums = Vec::new();
        for (index, pair) in self.pairs.iter().enumerate() {
            let key = pair.key.to_ascii_lowercase();
            let algorithm = if key == "hash" {
                self.algorithm_of_hash(index)
            } else if let Some(name) = key.strip_suffix("-digest") {
                Algorithm::named(name)
            } else if let Some(algorithm) = Algorithm::named(&key) {
                Some(algorithm)
            } else {
                continue;
            };

            let written = pair.value.trim_matches(['"', '\'']);
            let is_quoted = pair.value.starts_with(['"', '\'']) && pair.value.len() == written.len() + 2;
            let range = if is_quoted {
                pair.range.start + 1..pair.range.end - 1
            } else {
                pair.range.clone()
            };
            checksums.push(Checksum {
                algorithm,
                written,
                range,
            });
        }
        checksums
    }

    /// The algorithm for the `Hash` at an index: the nearest `Algorithm` above it, or else any in the block. Without one,
    /// the length of the hash decides.
    fn algorithm_of_hash(&self, index: usize) -> Option<Algorithm> {
        let above = self.pairs[..index].iter().rfind(|pair| has_key(pair, &["algorithm"]));
        match above.or(self.get("algorithm")) {
            Some(name) => Algorithm::named(&name.value),
            None => Algorithm::guess_from_length(&self.pairs[index].value),
        }
    }
}

/// Whether a pair has one of some keys, in upper or lower case.
fn has_key(pair: &MetaEntry, keys: &[&str]) -> bool {
    keys.iter().any(|key| pair.key.eq_ignore_ascii_case(key))
}

/// Whether the key is `Entry-Definitions`, or a vendor's key of that kind such as `ETSI-Entry-Licenses`.
fn has_entry_key(pair: &MetaEntry) -> bool {
    pair.key.to_ascii_lowercase().contains("entry-")
}

/// Whether the value of a pair is the path of one file or folder, as opposed to a URL or anything else.
fn names_local_file(pair: &MetaEntry) -> bool {
    let names_file = has_key(pair, &BLOCK_KEYS) || has_key(pair, &SIGNATURE_KEYS) || has_entry_key(pair);
    names_file && !pair.value.contains("://")
}

/// The edit that gives `Other-Definitions` a new list of paths.
fn edit_to_list(pair: &MetaEntry, paths: &[String]) -> TextEdit {
    TextEdit::replace(pair.range.clone(), join_meta_paths(paths.iter().map(String::as_str)))
}
