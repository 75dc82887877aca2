//! The files of a folder or an archive as they come and go: text or not, and each to the byte.

mod archive;
mod checksum;
mod csar;
mod export;
mod folder;
mod ignore_rules;
mod integrity;
mod manifest;
mod named_paths;
mod packing;
mod private_keys;
mod secrets;
mod selection;
mod sharing;

use std::collections::{BTreeMap, BTreeSet};

pub use export::{ExportKind, Exported};
pub use folder::{EntryKind, FolderAccess, FolderContents, FolderEntry, FolderOptions, LeftOut, LeftOutReason};
pub use integrity::{IntegrityNote, IntegrityNoteKind};
pub use named_paths::Places;
pub use packing::ArchiveFormat;
pub use secrets::{PossibleSecret, SecretKind};
use serde_bytes::ByteBuf;
pub use sharing::{Extras, SharedLink};
use tela_text::{DecodeError, Fingerprint, Source, path};
use tela_tosca::diagnostic::Rule;
use tela_tosca::dialect::Dialect;
use tela_tosca::project::{Settings, looks_like_tosca};

use crate::design::{Design, Intake};

/// Any other text than YAML is opened as text up to this many bytes.
const MOST_SCRIPT: usize = 1024 * 1024;

const PLAIN_MODE: u32 = 0o644;

/// The mode of a file that came without one. A file that starts with `#!` is executable.
fn default_mode(bytes: &[u8]) -> u32 {
    if bytes.starts_with(b"#!") {
        Package::EXECUTABLE_MODE
    } else {
        PLAIN_MODE
    }
}

/// Some paths in backticks, the first few of them by name.
fn named_or_counted(paths: &BTreeSet<String>) -> String {
    const MOST_NAMED: usize = 4;
    let names = Vec::from_iter(paths.iter().take(MOST_NAMED).map(|path| format!("`{path}`"))).join(", ");
    if paths.len() > MOST_NAMED {
        format!("{names} and {} more", paths.len() - MOST_NAMED)
    } else {
        names
    }
}

/// Files by their paths from the root of a folder or an archive.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Package {
    texts: BTreeMap<String, Source>,
    binaries: BTreeMap<String, ByteBuf>,
    /// As in [`Design::modes`].
    modes: BTreeMap<String, u32>,
}

/// Why an archive or a folder cannot be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PackageError {
    /// It is past [`Package::MOST_BYTES`] or [`Package::MOST_FILES`].
    #[error("it holds more than the limit of 512 MB and 20,000 files")]
    TooLarge,
    /// It is no zip or tar, or is damaged, in the words of the library that read it.
    #[error("it cannot be read as an archive ({0})")]
    Damaged(String),
    /// The path of an entry leads out of the archive.
    #[error("the path of its entry `{0}` leaves the archive")]
    Escapes(String),
    /// An entry is a link, which could lead anywhere.
    #[error("its entry `{0}` is a link, not a file")]
    Link(String),
    /// A folder cannot be listed, or an ignore file in it cannot be read, for the cause given.
    #[error("it cannot be read ({0})")]
    Unreadable(String),
    /// Two entries have one path, and tools differ in which they take.
    #[error("it has `{0}` twice")]
    Repeated(String),
    /// It does not say which file is the service, for the reason given.
    #[error("{0}")]
    NoEntry(String),
}

impl PackageError {
    /// The id of the rule that it breaks.
    pub fn rule(&self) -> &'static str {
        if *self == Self::TooLarge {
            Rule::Limit
        } else {
            Rule::Package
        }
        .id()
    }
}

impl Package {
    /// The most bytes that all files may have together.
    pub const MOST_BYTES: u64 = 512 * 1024 * 1024;
    /// The most files.
    pub const MOST_FILES: usize = crate::design::MOST_FILES;
    /// The mode of a file that can be run.
    pub const EXECUTABLE_MODE: u32 = 0o755;

    /// Whether a file's name says that it is an archive.
    pub fn is_archive(path: &str) -> bool {
        path::has_ending(path, &["zip", "csar", "tar", "tgz", "gz"])
    }

    /// Whether a file's name says that it is YAML.
    pub fn is_yaml(path: &str) -> bool {
        path::is_yaml(path)
    }

    /// Whether a text says that it is TOSCA, or a document that holds some.
    pub fn is_tosca(text: &str) -> bool {
        Dialect::is_mentioned_in(text)
    }

    /// Whether a file of so many bytes is opened as text, if it is some.
    pub fn may_be_text(path: &str, bytes: u64) -> bool {
        Self::is_yaml(path) || bytes <= MOST_SCRIPT as u64
    }

    /// Adds a file: as text if it is some, and otherwise as bytes that pass through.
    pub fn insert(&mut self, path: &str, bytes: Vec<u8>) {
        let may_be_text = Self::may_be_text(path, bytes.len() as u64);
        let text = may_be_text.then(|| Source::decode(&bytes).ok()).flatten();
        match text.filter(|source| Self::is_yaml(path) || !source.text().contains('\0')) {
            Some(source) => _ = self.texts.insert(path.to_owned(), source),
            None => _ = self.binaries.insert(path.to_owned(), bytes.into()),
        }
    }

    /// Gives a file the Unix permissions that it is to have in an archive.
    pub fn set_mode(&mut self, path: &str, mode: u32) {
        self.modes.insert(path.to_owned(), mode);
    }

    /// The files that are text.
    pub fn texts(&self) -> &BTreeMap<String, Source> {
        &self.texts
    }

    /// The other files.
    pub fn binaries(&self) -> impl Iterator<Item = (&String, &[u8])> {
        self.binaries.iter().map(|(path, bytes)| (path, bytes.as_slice()))
    }

    /// Every file with its bytes, by path.
    pub fn into_files(self) -> BTreeMap<String, Vec<u8>> {
        let texts = self.texts.into_iter().map(|(path, source)| (path, source.encode()));
        texts
            .chain(self.binaries.into_iter().map(|(path, bytes)| (path, bytes.into_vec())))
            .collect()
    }

    /// The YAML files that are no text, each with the cause.
    pub fn faults(&self) -> impl Iterator<Item = (&String, DecodeError)> {
        self.binaries()
            .filter(|(path, _)| Self::is_yaml(path))
            .filter_map(|(path, bytes)| Some((path, Source::decode(bytes).err()?)))
    }

    /// Those of the [faults](Self::faults) that are in TOSCA files or in settings, as far as their beginnings tell.
    pub fn tosca_faults(&self) -> impl Iterator<Item = (&String, DecodeError)> {
        self.faults().filter(|(path, _)| {
            let bytes = &self.binaries[*path];
            // UTF-16 without its mark has a zero beside each letter.
            let beginning = String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_SCRIPT)]).replace('\0', "");
            let is_hidden = path.split('/').any(|name| name.starts_with('.'));
            !is_hidden && (looks_like_tosca(path, &beginning) || Settings::is_file(path, &beginning))
        })
    }

    /// The name of the one folder that holds everything, if there is one. It is taken off the paths.
    pub fn strip_folder(&mut self) -> Option<String> {
        let common = path::common_folder(self.texts.keys().chain(self.binaries.keys()).map(String::as_str));
        let folder = common.split_inclusive('/').next()?.to_owned();
        self.rename(|path| path[folder.len()..].to_owned());
        Some(folder.trim_end_matches('/').to_owned())
    }

    fn rename(&mut self, new: impl Fn(&str) -> String) {
        self.texts = std::mem::take(&mut self.texts)
            .into_iter()
            .map(|(path, source)| (new(&path), source))
            .collect();
        self.binaries = std::mem::take(&mut self.binaries)
            .into_iter()
            .map(|(path, bytes)| (new(&path), bytes))
            .collect();
        self.modes = std::mem::take(&mut self.modes)
            .into_iter()
            .map(|(path, mode)| (new(&path), mode))
            .collect();
    }

    /// The texts, for files that did not come with their folders.
    pub fn intake(&self) -> Intake {
        self.texts.clone().into_iter().collect()
    }

    /// A design of all the files as they lie. It opens on `entry`.
    pub fn design(&self, name: &str, entry: &str) -> Design {
        let mut design = Design::new(entry, BTreeMap::new());
        (design.name, design.entry, design.contents.main) = (name.to_owned(), entry.to_owned(), Some(entry.to_owned()));
        (design.contents.texts, design.contents.is_whole) = (self.texts.clone(), true);
        design.contents.binaries = self
            .binaries()
            .map(|(path, bytes)| (path.clone(), Fingerprint::of(bytes)))
            .collect();
        design.contents.modes = self.modes.clone();
        design.contents.integrity_records = integrity::find(&design);
        design
    }
}

impl Design {
    /// The files as they are to be saved, with their layout files and the checksums of what has changed up to date. The
    /// caller adds the binaries.
    pub fn package(&self) -> Package {
        let mut texts = self.files_with_layouts();
        self.renew_checksums(&mut texts, true, |_| None);
        Package {
            texts,
            binaries: BTreeMap::new(),
            modes: self.contents.modes.clone(),
        }
    }

    /// Takes in what the layout files among its files say. Gives a sentence for each that cannot be read.
    pub fn read_layouts(&mut self) -> Vec<String> {
        let pairs = self.laid_out();
        let read = |(service, layout): (String, String)| {
            let source = self.contents.texts.get(&layout)?.clone();
            self.read_layout(&service, source.text())
                .err()
                .map(|error| format!("`{layout}` is not used, since {error}"))
        };
        pairs.into_iter().filter_map(read).collect()
    }
}
