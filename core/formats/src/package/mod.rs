//! The files of a folder or an archive, as they come in and go out. Each file is kept byte for byte, text or not.
//!
//! This file has the [`Package`], and converts between it and a [`Design`].
//!
//! | File | Job |
//! |---|---|
//! | `blob` | The content of a file that may be too large for memory |
//! | `unpack`, `pack` | Reading and writing zip and tar |
//! | `csar` | Which file is the service, and when a package needs a `TOSCA.meta` |
//! | `folder`, `selection` | Reading a folder, and choosing which of its files belong to the project |
//! | `ignore_rules`, `private_keys`, `named_paths` | The rules for that choice |
//! | `integrity`, `manifest`, `checksum` | Keeping checksums true, and noticing signatures that no longer hold |
//! | `export` | A design as an archive, with what its user should know |
//! | `sharing`, `secrets` | The part of a design that goes to someone else, and what in it looks like a password |

mod blob;
mod checksum;
mod csar;
mod export;
mod folder;
mod ignore_rules;
mod integrity;
mod manifest;
mod named_paths;
mod pack;
mod private_keys;
mod secrets;
mod selection;
mod sharing;
mod unpack;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};

pub use blob::{Blob, BlobStore, BlobWriter, ExternalBytes, MemoryStore, position_after_seek};
pub use export::{Export, ExportKind};
pub use folder::{FolderAccess, FolderContents, FolderEntry, FolderEntryKind, FolderOptions, LeftOut, LeftOutReason};
use integrity::Renewal;
pub use integrity::{IntegrityNote, IntegrityNoteKind};
pub use manifest::Manifest;
pub use named_paths::CandidatePaths;
pub use pack::ArchiveFormat;
pub use secrets::{PossibleSecret, SecretKind, has_secret, is_secret_name};
pub use sharing::{SharedLink, SharingExtras};
use tela_text::{DecodeError, Fingerprint, Source, path};
use tela_tosca::diagnostic::Rule;
use tela_tosca::dialect::Dialect;
use tela_tosca::project::{Settings, looks_like_tosca};

use crate::design::{Contents, Design, PickedFiles, remove_trial_values};

/// A file other than YAML is opened as text only up to this size.
const MAX_SCRIPT_BYTES: usize = 1024 * 1024;

/// What a script starts with.
const SHEBANG: &str = "#!";
/// The Unix mode of a file that cannot be run.
const PLAIN_MODE: u32 = 0o644;
/// The bits of a Unix mode that are kept. Those for setuid, setgid and the sticky bit are not among them.
const PERMISSION_BITS: u32 = 0o777;

/// Files by their paths from the root of a folder or an archive.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Package {
    texts: BTreeMap<String, Source>,
    binaries: BTreeMap<String, Binary>,
    /// The Unix permissions of some files, as in [`Contents::modes`].
    modes: BTreeMap<String, u32>,
}

/// The content of a file that is not text.
#[derive(Clone, Debug)]
pub struct Binary {
    /// The hash of the content.
    pub fingerprint: Fingerprint,
    /// The content. That of a YAML file is always in memory.
    pub blob: Blob,
}

impl PartialEq for Binary {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl Eq for Binary {}

/// Why an archive or a folder cannot be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PackageError {
    /// The package is over [`Package::MAX_BYTES`] or [`Package::MAX_FILES`].
    #[error("it holds more than the limit of 512 MB and 20,000 files")]
    TooLarge,
    /// The bytes are no zip or tar, or the archive is damaged. The text comes from the library that read it.
    #[error("it cannot be read as an archive ({0})")]
    Damaged(String),
    /// The entry with this path would be unpacked outside the archive's folder.
    #[error("the path of its entry `{0}` leaves the archive")]
    Escapes(String),
    /// The entry with this path is a symbolic or a hard link, which could lead anywhere.
    #[error("its entry `{0}` is a link, not a file")]
    Link(String),
    /// The folder cannot be listed, or an ignore file in it cannot be read. The text gives the cause.
    #[error("it cannot be read ({0})")]
    Unreadable(String),
    /// Two entries have this path, and tools differ in which of them they take.
    #[error("it has `{0}` twice")]
    Repeated(String),
    /// The package does not say which file is the service. The text gives the reason.
    #[error("{0}")]
    NoEntry(String),
}

impl PackageError {
    /// The id of the rule under which the error is reported.
    pub fn rule(&self) -> &'static str {
        match self {
            Self::TooLarge => Rule::Limit.id(),
            _ => Rule::Package.id(),
        }
    }
}

impl Package {
    /// The limit on the size of all files together.
    pub const MAX_BYTES: u64 = 512 * 1024 * 1024;
    /// The limit on the number of files.
    pub const MAX_FILES: usize = crate::design::MAX_FILES;
    /// How much of the start of a file is looked at to tell whether it belongs in a package.
    pub const INSPECTED_BYTES: usize = 1024 * 1024;
    /// The Unix mode of a file that can be run.
    pub const EXECUTABLE_MODE: u32 = 0o755;

    /// Whether a path has the extension of an archive.
    pub fn is_archive(path: &str) -> bool {
        path::has_extension(path, &["zip", "csar", "tar", "tgz", "gz"])
    }

    /// Whether a path has the extension of a YAML file.
    pub fn is_yaml(path: &str) -> bool {
        path::is_yaml(path)
    }

    /// Whether a text says that it is TOSCA, or that it is a document with TOSCA inside.
    pub fn is_tosca(text: &str) -> bool {
        Dialect::is_mentioned_in(text)
    }

    /// Whether a file with this path and size is opened as text, provided that its bytes are text.
    pub fn may_be_text(path: &str, size: u64) -> bool {
        Self::is_yaml(path) || size <= MAX_SCRIPT_BYTES as u64
    }

    /// Adds a file. It becomes a text if it can be opened as one, and a binary otherwise.
    pub fn insert(&mut self, path: &str, bytes: Vec<u8>) {
        if Self::may_be_text(path, bytes.len() as u64)
            && let Ok(source) = Source::decode(&bytes)
            && (Self::is_yaml(path) || !source.text().contains('\0'))
        {
            self.texts.insert(path.to_owned(), source);
        } else {
            let fingerprint = Fingerprint::of(&bytes);
            let blob = bytes.into();
            self.binaries.insert(path.to_owned(), Binary { fingerprint, blob });
        }
    }

    /// Like [`Self::insert`], but a file that is too large to be text goes into a store, a piece at a time.
    pub fn insert_from(
        &mut self,
        path: &str,
        size: u64,
        mut content: impl Read,
        store: &dyn BlobStore,
    ) -> io::Result<()> {
        if Self::may_be_text(path, size) {
            let mut bytes = Vec::new();
            content.read_to_end(&mut bytes)?;
            self.insert(path, bytes);
        } else {
            let mut writer = store.create()?;
            let fingerprint = Fingerprint::while_copying(&mut content, &mut writer)?;
            let blob = writer.finish()?;
            self.binaries.insert(path.to_owned(), Binary { fingerprint, blob });
        }
        Ok(())
    }

    /// Gives a file the Unix permissions that it is to have in an archive.
    pub fn set_mode(&mut self, path: &str, mode: u32) {
        self.modes.insert(path.to_owned(), mode);
    }

    /// The files that are text, by path.
    pub fn texts(&self) -> &BTreeMap<String, Source> {
        &self.texts
    }

    /// The files that are not text, by path.
    pub fn binaries(&self) -> &BTreeMap<String, Binary> {
        &self.binaries
    }

    /// The fingerprints of the files that are not text, by path.
    pub fn binary_fingerprints(&self) -> BTreeMap<String, Fingerprint> {
        let binaries = self.binaries.iter();
        binaries
            .map(|(path, binary)| (path.clone(), binary.fingerprint.clone()))
            .collect()
    }

    /// The paths of all files: first the texts, and then the binaries.
    fn paths(&self) -> impl Iterator<Item = &String> {
        self.texts.keys().chain(self.binaries.keys())
    }

    fn has(&self, path: &str) -> bool {
        self.texts.contains_key(path) || self.binaries.contains_key(path)
    }

    /// The content of every file, by path.
    pub fn into_files(self) -> BTreeMap<String, Blob> {
        let texts = self
            .texts
            .into_iter()
            .map(|(path, source)| (path, source.encode().into()));
        let binaries = self.binaries.into_iter().map(|(path, binary)| (path, binary.blob));
        texts.chain(binaries).collect()
    }

    /// The YAML files that cannot be opened as text, each with the cause.
    pub fn undecodable_yaml_files(&self) -> impl Iterator<Item = (&String, DecodeError)> {
        self.binaries
            .iter()
            .filter(|(path, _)| Self::is_yaml(path))
            .filter_map(|(path, binary)| Some((path, Source::decode(binary.blob.in_memory()?).err()?)))
    }

    /// Those of the [undecodable files](Self::undecodable_yaml_files) that are not hidden, and that start like a TOSCA file
    /// or like Tela's settings.
    pub fn undecodable_tosca_files(&self) -> impl Iterator<Item = (&String, DecodeError)> {
        self.undecodable_yaml_files().filter(|(path, _)| {
            let start = lossy_text(
                self.binaries[*path].blob.in_memory().unwrap_or_default(),
                MAX_SCRIPT_BYTES,
            );
            let is_hidden = path.split('/').any(|name| name.starts_with('.'));
            !is_hidden && (looks_like_tosca(path, &start) || Settings::is_settings_file(path, &start))
        })
    }

    /// Removes the files whose paths are not wanted.
    pub fn retain(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.texts.retain(|path, _| is_wanted(path));
        self.binaries.retain(|path, _| is_wanted(path));
        self.modes.retain(|path, _| is_wanted(path));
    }

    /// If all files are in one folder, removes that folder from their paths and returns its name.
    pub fn strip_folder(&mut self) -> Option<String> {
        let common = path::common_folder(self.paths().map(String::as_str));
        let folder = common.split_inclusive('/').next()?.to_owned();
        self.move_files(|path| path[folder.len()..].to_owned());
        Some(folder.trim_end_matches('/').to_owned())
    }

    fn move_files(&mut self, new_path: impl Fn(&str) -> String) {
        fn move_keys<T>(map: &mut BTreeMap<String, T>, new_path: impl Fn(&str) -> String) {
            *map = std::mem::take(map)
                .into_iter()
                .map(|(path, value)| (new_path(&path), value))
                .collect();
        }
        move_keys(&mut self.texts, &new_path);
        move_keys(&mut self.binaries, &new_path);
        move_keys(&mut self.modes, &new_path);
    }

    /// Takes the trial values out of the layout files, and returns the paths of those that had any.
    pub fn drop_trial_values(&mut self) -> Vec<String> {
        remove_trial_values(&mut self.texts)
    }

    /// The texts as picked files, for a package whose files did not come with their folders.
    pub fn to_picked_files(&self) -> PickedFiles {
        self.texts.clone().into_iter().collect()
    }

    /// A design of all the files at their present paths, which opens on `entry`.
    pub fn to_design(&self, name: &str, entry: &str) -> Design {
        let mut contents = Contents {
            texts: self.texts.clone(),
            binaries: self.binary_fingerprints(),
            modes: self.modes.clone(),
            has_all_files: true,
            main: Some(entry.to_owned()),
            ..Contents::default()
        };
        contents.integrity_records = contents.find_integrity_records();

        let mut design = Design::new(entry, BTreeMap::new());
        design.name = name.to_owned();
        design.entry = entry.to_owned();
        design.contents = contents;
        design
    }
}

impl Design {
    /// The text files as they are to be saved: the layout files are up to date, and so are the checksums of the files that
    /// have changed. The caller adds the binaries, since a design has only their fingerprints.
    pub fn to_package(&self) -> Package {
        let mut texts = self.texts_with_current_layouts();
        self.contents
            .renew_checksums(&mut texts, Renewal::ChangedFiles, |_| None);
        Package {
            texts,
            binaries: BTreeMap::new(),
            modes: self.contents.modes.clone(),
        }
    }
}

/// The Unix mode of a file that came without one. A file that starts with `#!` is executable.
fn default_mode(content: &Blob) -> io::Result<u32> {
    let is_script = content.start(SHEBANG.len())? == SHEBANG.as_bytes();
    Ok(if is_script {
        Package::EXECUTABLE_MODE
    } else {
        PLAIN_MODE
    })
}

/// The first `max_bytes` of a file as text, for searching. Zero bytes are dropped, so that ASCII words are also found in
/// UTF-16, which has a zero beside each letter.
fn lossy_text(bytes: &[u8], max_bytes: usize) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(max_bytes)]).replace('\0', "")
}

/// Lists paths for a message, as in "`a`, `b`, `c`, `d` and 2 more".
fn list_paths(paths: &BTreeSet<String>) -> String {
    const MAX_LISTED: usize = 4;
    let quoted: Vec<String> = paths.iter().take(MAX_LISTED).map(|path| format!("`{path}`")).collect();
    let list = quoted.join(", ");
    if paths.len() > MAX_LISTED {
        format!("{list} and {} more", paths.len() - MAX_LISTED)
    } else {
        list
    }
}
