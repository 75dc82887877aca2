//! Reads `TOSCA.meta` and manifests, which both consist of `Key: value` lines (1.3 section 6.2, 2.0 section 17.2).

use std::ops::Range;

use tela_text::path;

/// Where a package may have its `TOSCA.meta`, relative to its root.
pub const META_PATHS: [&str; 2] = ["TOSCA-Metadata/TOSCA.meta", "TOSCA.meta"];

/// The key that names the main file of a package.
pub const ENTRY_DEFINITIONS: &str = "Entry-Definitions";

/// The key that lists the other services of a package.
pub const OTHER_DEFINITIONS: &str = "Other-Definitions";

/// The entries of a `TOSCA.meta` or a manifest, in the order of the file.
#[derive(Debug, Default)]
pub struct MetaFile<'a>(pub Vec<MetaEntry<'a>>);

/// One `Key: value` entry.
#[derive(Debug)]
pub struct MetaEntry<'a> {
    /// The text before the colon.
    pub key: &'a str,
    /// The text after the colon. If it continues over several lines, they are joined by spaces.
    pub value: String,
    /// The bytes of the file in which the value is written.
    pub range: Range<usize>,
    /// The line of the key, counted from 1.
    pub line: usize,
}

/// What it means if a line starts with a space or a tab.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Indentation {
    ContinuesValue,
    Ignored,
}

impl<'a> MetaFile<'a> {
    /// Reads a `TOSCA.meta`, in which an indented line continues the value before it.
    pub fn read(text: &'a str) -> Self {
        Self::read_lines(text, Indentation::ContinuesValue)
    }

    /// Reads a manifest. Its blocks may be indented, so every line is an entry of its own.
    pub fn read_indented(text: &'a str) -> Self {
        Self::read_lines(text, Indentation::Ignored)
    }

    fn read_lines(text: &'a str, indentation: Indentation) -> Self {
        let mut entries: Vec<MetaEntry> = Vec::new();
        let mut line_start = 0;
        let mut may_continue = false;
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            let content = line.trim_end();
            let end = line_start + content.len();

            if may_continue
                && content.starts_with([' ', '\t'])
                && let Some(last) = entries.last_mut()
            {
                last.value = format!("{} {}", last.value, content.trim()).trim_start().to_owned();
                last.range.end = end;
            } else if let Some((key, value)) = content.split_once(':') {
                let value = value.trim_start();
                entries.push(MetaEntry {
                    key: key.trim(),
                    value: value.to_owned(),
                    range: end - value.len()..end,
                    line: number,
                });
            }

            line_start += line.len();
            may_continue = indentation == Indentation::ContinuesValue && !content.is_empty();
        }
        Self(entries)
    }

    /// The first entry with a key. Case is ignored, because packages differ in it.
    pub fn get(&self, key: &str) -> Option<&MetaEntry<'a>> {
        self.0.iter().find(|entry| entry.key.eq_ignore_ascii_case(key))
    }

    /// The paths under `Other-Definitions`.
    pub fn other_definitions(&self) -> Vec<String> {
        self.get(OTHER_DEFINITIONS).map(MetaEntry::paths).unwrap_or_default()
    }
}

impl MetaEntry<'_> {
    /// The value as one path, relative to the root of the package.
    pub fn path(&self) -> String {
        path::join("", self.value.trim_matches('"'))
    }

    /// The value as paths that are separated by spaces. A path that contains a space is in quotes.
    pub fn paths(&self) -> Vec<String> {
        let mut written = Vec::new();
        for (index, part) in self.value.split('"').enumerate() {
            let is_quoted = index % 2 == 1;
            if is_quoted {
                written.push(part);
            } else {
                written.extend(part.split_whitespace());
            }
        }
        written.into_iter().map(|path| path::join("", path)).collect()
    }
}

/// Writes paths as the value of `Other-Definitions`. This is the inverse of [`MetaEntry::paths`].
pub fn join_meta_paths<'p>(paths: impl IntoIterator<Item = &'p str>) -> String {
    let quoted = |path: &str| {
        if path.contains(' ') {
            format!("\"{path}\"")
        } else {
            path.to_owned()
        }
    };
    paths.into_iter().map(quoted).collect::<Vec<String>>().join(" ")
}

/// The root folder of the package whose `TOSCA.meta` is at `path`. Returns `None` for the path of any other file.
pub(super) fn package_root(path: &str) -> Option<&str> {
    META_PATHS
        .iter()
        .filter_map(|meta| path.strip_suffix(meta))
        .find(|folder| folder.is_empty() || folder.ends_with('/'))
}
