//! A folder on disk, of which the core chooses the files that belong to its project.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use tela_core::{FolderAccess, FolderContents, FolderEntry, FolderEntryKind, FolderOptions, Package, PackageError};

use crate::disk::{BadInput, display};
use crate::walking::slashed;

/// What stands for the content of a file that was too large to be of use.
pub const UNREAD: &[u8] = b"\0unread";

pub struct DiskFolder {
    /// As the user knows it.
    key: String,
    /// With no link in it.
    root: PathBuf,
    /// The real path of a file that is passed over, since it is about to be written.
    output: Option<PathBuf>,
    skips_large_files: bool,
    /// The path on disk of all that has been listed. The core's paths have lost bytes that are not Unicode.
    listed: RefCell<HashMap<String, PathBuf>>,
}

impl DiskFolder {
    pub fn open(key: &str, output: Option<&Path>) -> Result<Self> {
        let root = fs::canonicalize(key).with_context(|| format!("cannot read {}", display(key)))?;
        let listed = RefCell::new(HashMap::from([(String::new(), root.clone())]));
        let output = output.and_then(|path| fs::canonicalize(path).ok());
        Ok(Self {
            key: key.to_owned(),
            root,
            output,
            skips_large_files: false,
            listed,
        })
    }

    /// Has a file that is too large to be opened as text read as [`UNREAD`], so that it counts toward no limit.
    pub fn without_large_files(self) -> Self {
        Self {
            skips_large_files: true,
            ..self
        }
    }

    fn is_skipped(&self, path: &Path) -> bool {
        let is_large = |metadata: fs::Metadata| !Package::may_be_text(&path.to_string_lossy(), metadata.len());
        self.skips_large_files && fs::metadata(path).is_ok_and(is_large)
    }

    /// `included` are paths within the folder that are taken as if its service named them.
    pub fn contents(&self, included: BTreeSet<String>) -> Result<FolderContents> {
        let options = FolderOptions {
            outer_ignore_files: self.outer_ignore_files()?,
            included,
            ..Default::default()
        };
        pollster::block_on(FolderContents::read(self, &options)).map_err(|error| match error {
            PackageError::Unreadable(cause) => anyhow::anyhow!("cannot read {}: {cause}", display(&self.key)),
            _ => BadInput::package(&self.key, &error).into(),
        })
    }

    /// Whether a file that was listed has a run bit.
    pub fn is_executable(&self, path: &str) -> bool {
        self.on_disk(path)
            .and_then(fs::metadata)
            .is_ok_and(|metadata| has_run_bit(&metadata))
    }

    fn on_disk(&self, path: &str) -> io::Result<PathBuf> {
        self.listed
            .borrow()
            .get(path)
            .cloned()
            .ok_or(io::ErrorKind::NotFound.into())
    }

    /// Those of the repository that the folder lies in, from its `info/exclude` down to the folder's parent.
    fn outer_ignore_files(&self) -> Result<Vec<(String, String)>> {
        let Some(top) = self.root.ancestors().find(|folder| folder.join(".git").exists()) else {
            return Ok(Vec::new());
        };
        let parents = self
            .root
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(top));
        let mut places = Vec::from_iter(parents.map(|folder| (folder, folder.join(".gitignore"))));
        places.push((top, common_git_folder(top).join("info/exclude")));
        let mut files = Vec::new();
        for (folder, file) in places.into_iter().rev().filter(|(_, file)| file.is_file()) {
            let bytes = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            let way = self
                .root
                .strip_prefix(folder)?
                .iter()
                .map(|name| format!("{}/", name.to_string_lossy()));
            files.push((way.collect(), String::from_utf8_lossy(&bytes).into_owned()));
        }
        Ok(files)
    }

    fn entries(&self, folder: &str) -> io::Result<Vec<FolderEntry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(self.on_disk(folder)?)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let within = if folder.is_empty() {
                name.clone()
            } else {
                format!("{folder}/{name}")
            };
            let Some((kind, target)) = self.inspect(&entry.path()) else {
                continue;
            };
            let other = self.listed.borrow_mut().insert(within, entry.path());
            if other.is_some_and(|other| other != entry.path()) {
                return Err(io::ErrorKind::InvalidFilename.into());
            }
            entries.push(FolderEntry { name, kind, target });
        }
        Ok(entries)
    }

    /// What is at a path, and where it really lies if that is elsewhere. None for what has no content of its own.
    fn inspect(&self, path: &Path) -> Option<(FolderEntryKind, Option<String>)> {
        let Ok((real, metadata)) = fs::canonicalize(path).and_then(|real| Ok((real, fs::metadata(path)?))) else {
            // Reading it will tell what is wrong with a file.
            return Some((
                if path.is_symlink() {
                    FolderEntryKind::BrokenLink
                } else {
                    FolderEntryKind::File(0)
                },
                None,
            ));
        };
        let Ok(within) = real.strip_prefix(&self.root) else {
            return Some((FolderEntryKind::LinkToOutside, None));
        };
        let target = (real != path).then(|| slashed(within));
        let is_around = |folder: &Path| fs::canonicalize(folder).is_ok_and(|folder| folder.starts_with(&real));
        if metadata.is_dir() {
            let is_loop = target.is_some() && path.ancestors().skip(1).any(is_around);
            (!is_loop).then_some((FolderEntryKind::Folder, target))
        } else {
            let is_wanted = metadata.is_file() && self.output.as_ref() != Some(&real);
            is_wanted.then(|| {
                (
                    FolderEntryKind::File(if self.is_skipped(path) { 0 } else { metadata.len() }),
                    target,
                )
            })
        }
    }
}

impl FolderAccess for DiskFolder {
    async fn list(&self, folder: &str) -> Result<Vec<FolderEntry>, String> {
        self.entries(folder).map_err(|error| error.kind().to_string())
    }

    async fn read(&self, paths: &[String]) -> Vec<Result<Vec<u8>, String>> {
        let content = |path: PathBuf| {
            if self.is_skipped(&path) {
                Ok(UNREAD.to_vec())
            } else {
                fs::read(path)
            }
        };
        let read = |path: &String| {
            self.on_disk(path)
                .and_then(content)
                .map_err(|error| error.kind().to_string())
        };
        paths.iter().map(read).collect()
    }
}

/// In a submodule or a second work tree, `.git` is a file that says where that folder is (gitrepository-layout(5)).
fn common_git_folder(top: &Path) -> PathBuf {
    let pointer = fs::read_to_string(top.join(".git")).unwrap_or_default();
    let own = top.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim));
    own.join(fs::read_to_string(own.join("commondir")).unwrap_or_default().trim())
}

#[cfg(unix)]
pub fn has_run_bit(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0
}

#[cfg(not(unix))]
pub fn has_run_bit(_: &fs::Metadata) -> bool {
    false
}
