//! A manifest's list of files, as ETSI SOL 004 has it. A `TOSCA.meta` may hold such a list too.

use std::ops::Range;

use tela_text::{Source, line_break, path};
use tela_tosca::project::{META_PATHS, Meta, OTHERS, Pair, listing};

use super::checksum::Algorithm;

pub struct Manifest<'a> {
    source: &'a Source,
    /// The folder that its paths start from, with a slash at its end, or nothing.
    pub root: String,
    meta: Meta<'a>,
}

/// The lines about one file.
pub(super) struct Block<'m> {
    /// Its path in the project.
    pub file: String,
    pairs: &'m [Pair<'m>],
}

/// A digest in a block.
pub(super) struct Checksum<'m> {
    /// None for one that Tela lacks.
    pub algorithm: Option<Algorithm>,
    pub written: &'m str,
    pub range: Range<usize>,
}

fn has_key(pair: &Pair, keys: &[&str]) -> bool {
    keys.iter().any(|key| pair.key.eq_ignore_ascii_case(key))
}

fn starts_block(pair: &Pair) -> bool {
    has_key(pair, &["source", "name"])
}

/// The folder of the package that a `TOSCA.meta` describes. None for any other file.
fn meta_root(path: &str) -> Option<&str> {
    let mut folders = META_PATHS.iter().filter_map(|meta| path.strip_suffix(meta));
    folders.find(|folder| folder.is_empty() || folder.ends_with('/'))
}

impl<'a> Manifest<'a> {
    pub fn is_file(path: &str) -> bool {
        path::has_ending(path, &["mf"]) || meta_root(path).is_some()
    }

    pub fn is_meta(path: &str) -> bool {
        meta_root(path).is_some()
    }

    /// None if the file is no manifest. One may lie below the root of its package, so `has` tells which files there
    /// are.
    pub fn read(path: &str, source: &'a Source, has: impl Fn(&str) -> bool) -> Option<Self> {
        if !Self::is_file(path) {
            return None;
        }
        if let Some(root) = meta_root(path) {
            return Some(Self {
                source,
                root: root.to_owned(),
                meta: Meta::read(source.text()),
            });
        }
        let meta = Meta::read_indented(source.text());
        let unfound = |root: &&str| {
            meta.0
                .iter()
                .filter(|pair| starts_block(pair) && !has(&path::join(root, &pair.path())))
                .count()
        };
        let root = path::folders_above(path).min_by_key(unfound)?.to_owned();
        Some(Self { source, root, meta })
    }

    /// Whether it ends with a signature of its own.
    pub(super) fn is_signed(&self) -> bool {
        ["-----BEGIN CMS-----", "-----BEGIN PKCS7-----"]
            .iter()
            .any(|header| self.source.text().contains(header))
    }

    /// A block ends at an empty line, at the next file, or at a key that is not about a file.
    pub(super) fn blocks(&self) -> Vec<Block<'_>> {
        let (pairs, text) = (self.meta.0.as_slice(), self.source.text());
        let mut blocks = Vec::new();
        for (start, first) in pairs.iter().enumerate().filter(|(_, pair)| starts_block(pair)) {
            let goes_on = |neighbours: &&[Pair]| {
                let (before, pair) = (&neighbours[0], &neighbours[1]);
                let is_next_line = text[before.range.end..pair.range.start].matches('\n').count() == 1;
                let is_heading = pair.value.is_empty() && !has_key(pair, &["hash"]);
                is_next_line && !starts_block(pair) && !is_heading
            };
            let length = 1 + pairs[start..].windows(2).take_while(goes_on).count();
            blocks.push(Block {
                file: self.resolve(first),
                pairs: &pairs[start..start + length],
            });
        }
        blocks
    }

    pub(super) fn resolve(&self, pair: &Pair) -> String {
        path::join(&self.root, &pair.path())
    }

    /// The file with some parts replaced, which must not overlap.
    pub(super) fn with_replacements(&self, mut replacements: Vec<(Range<usize>, String)>) -> Source {
        if replacements.is_empty() {
            return self.source.clone();
        }
        replacements.sort_by_key(|(range, _)| range.start);
        let (old, mut new, mut copied) = (self.source.text(), String::new(), 0);
        for (range, replacement) in replacements {
            new.push_str(&old[copied..range.start.max(copied)]);
            new.push_str(&replacement);
            copied = range.end.max(copied);
        }
        self.source.edited(&(new + &old[copied..]))
    }

    /// The file with each path leading to the new place of what it names, from the new place of the package.
    pub fn with_files_moved(&self, place: impl Fn(&str) -> String) -> Source {
        let new_root = format!("{}/", place(self.root.trim_end_matches('/')));
        let moved =
            |path: &String| path::relative(new_root.trim_start_matches('/'), &place(&path::join(&self.root, path)));
        let mut replacements = Vec::new();
        for pair in self.meta.0.iter().filter(|pair| !pair.path().is_empty()) {
            let names_file = has_key(pair, &["source", "name", "signature", "certificate"])
                || pair.key.to_ascii_lowercase().contains("entry-");
            if has_key(pair, &[OTHERS]) {
                let new: Vec<String> = pair.paths().iter().map(moved).collect();
                if new != pair.paths() {
                    replacements.push((pair.range.clone(), listing(new.iter().map(String::as_str))));
                }
            } else if names_file && !pair.value.contains("://") && moved(&pair.path()) != pair.path() {
                let quote = if pair.value.starts_with('"') { "\"" } else { "" };
                let slash = if pair.value.ends_with('/') { "/" } else { "" };
                replacements.push((
                    pair.range.clone(),
                    format!("{quote}{}{slash}{quote}", moved(&pair.path())),
                ));
            }
        }
        self.with_replacements(replacements)
    }

    /// The file without what it says of some files. `Entry-Definitions` stays, since only the user knows its successor.
    pub fn without_files(&self, is_gone: impl Fn(&str) -> bool) -> Source {
        let mut replacements = Vec::new();
        for block in self.blocks().iter().filter(|block| is_gone(&block.file)) {
            let mut lines = self.lines_of(block.pairs);
            let (before, after) = (&self.source.text()[..lines.start], &self.source.text()[lines.end..]);
            let is_set_apart = before.lines().next_back().is_none_or(|line| line.trim().is_empty());
            let gap = after
                .split_inclusive('\n')
                .next()
                .filter(|line| is_set_apart && line.trim().is_empty());
            lines.end += gap.map_or(0, str::len);
            replacements.push((lines, String::new()));
        }
        for pair in &self.meta.0 {
            let only_this = || self.lines_of(std::slice::from_ref(pair));
            let is_entry = pair.key.to_ascii_lowercase().contains("entry-") && !has_key(pair, &["entry-definitions"]);
            if (is_entry || has_key(pair, &["signature", "certificate"])) && is_gone(&self.resolve(pair)) {
                replacements.push((only_this(), String::new()));
            } else if has_key(pair, &[OTHERS]) {
                let mut kept = pair.paths();
                kept.retain(|path| !is_gone(&path::join(&self.root, path)));
                match kept.len() {
                    count if count == pair.paths().len() => {}
                    0 => replacements.push((only_this(), String::new())),
                    _ => replacements.push((pair.range.clone(), listing(kept.iter().map(String::as_str)))),
                }
            }
        }
        self.with_replacements(replacements)
    }

    /// The file with a block for another file after the last one that has a checksum. The checksum is left to be
    /// renewed. None if there is no such block.
    pub(super) fn with_file(&self, file: &str) -> Option<Source> {
        let blocks = self.blocks();
        let last = blocks.iter().rfind(|block| block.value("hash").is_some())?;
        let (text, lines) = (self.source.text(), self.lines_of(last.pairs));
        let mut block = if text[..lines.end].ends_with('\n') {
            "\n"
        } else {
            "\n\n"
        }
        .to_owned();
        let indent = &text[lines.start..text.len() - text[lines.start..].trim_start().len()];
        block += &format!("{indent}{}: {}\n", last.pairs[0].key, path::relative(&self.root, file));
        for pair in last.pairs.iter().filter(|pair| has_key(pair, &["algorithm", "hash"])) {
            block += &format!("{indent}{}: {}\n", pair.key, pair.value);
        }
        Some(self.with_replacements(vec![(lines.end..lines.end, block.replace('\n', line_break(text)))]))
    }

    /// The whole lines on which some neighbouring pairs stand.
    fn lines_of(&self, pairs: &[Pair]) -> Range<usize> {
        let (text, (Some(first), Some(last))) = (self.source.text(), (pairs.first(), pairs.last())) else {
            return 0..0;
        };
        let start = text[..first.range.start].rfind('\n').map_or(0, |end| end + 1);
        start
            ..text[last.range.end..]
                .find('\n')
                .map_or(text.len(), |end| last.range.end + end + 1)
    }
}

impl<'m> Block<'m> {
    pub fn value(&self, key: &str) -> Option<&'m Pair<'m>> {
        self.pairs.iter().find(|pair| has_key(pair, &[key]))
    }

    /// SOL 004 has `Algorithm` and `Hash`. TOSCA 1.0 and Java make the algorithm the key, as in `SHA-256-Digest`.
    pub fn checksums(&self) -> Vec<Checksum<'m>> {
        let mut checksums = Vec::new();
        for (position, pair) in self.pairs.iter().enumerate() {
            let key = pair.key.to_ascii_lowercase();
            let algorithm = if key == "hash" {
                let before = self.pairs[..position]
                    .iter()
                    .rfind(|pair| has_key(pair, &["algorithm"]));
                match before.or(self.value("algorithm")) {
                    Some(name) => Algorithm::named(&name.value),
                    None => Algorithm::of_digest(&pair.value),
                }
            } else if let Some(name) = key.strip_suffix("-digest") {
                Algorithm::named(name)
            } else if let Some(algorithm) = Algorithm::named(&key) {
                Some(algorithm)
            } else {
                continue;
            };
            let written = pair.value.trim_matches(['"', '\'']);
            let quote = (pair.value.len() - pair.value.trim_start_matches(['"', '\'']).len()).min(1);
            let is_quoted = quote == 1 && pair.value.len() == written.len() + 2;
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
}
