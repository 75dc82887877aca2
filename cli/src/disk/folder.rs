//! Gives the core access to a folder on the disk. The core chooses which of its files belong to the project.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, anyhow};
use tela_core::{FolderAccess, FolderContents, FolderEntry, FolderEntryKind, FolderOptions, Package, PackageError};

use crate::bad_input::BadInput;
use crate::paths::{display, with_slashes};

/// What is read in place of a file that [`DiskFolder::skipping_large_files`] skips.
pub const SKIPPED_CONTENT: &[u8] = b"\0unread";

pub struct DiskFolder {
    /// The project path of the folder.
    path: String,
    /// The same with links resolved.
    real_path: PathBuf,
    /// The real path of a file to leave out, since the command is about to write it.
    output: Option<PathBuf>,
    skips_large_files: bool,
    /// Where each listed entry is on the disk, by the path that the core knows it by. The two differ for a name that
    /// is not Unicode.
    listed: RefCell<HashMap<String, PathBuf>>,
}

impl DiskFolder {
    pub fn open(path: &str) -> Result<Self> {
        let real_path = fs::canonicalize(path).with_context(|| format!("cannot read {}", display(path)))?;
        Ok(Self {
            path: path.to_owned(),
            listed: RefCell::new(HashMap::from([(String::new(), real_path.clone())])),
            real_path,
            output: None,
            skips_large_files: false,
        })
    }

    /// Leaves out the file that the command is about to write.
    pub fn without_output(mut self, output: &str) -> Self {
        self.output = fs::canonicalize(output).ok();
        self
    }

    /// Reads a file that is too large to be text as [`SKIPPED_CONTENT`], so that it counts toward no size limit.
    pub fn skipping_large_files(mut self) -> Self {
        self.skips_large_files = true;
        self
    }

    /// Reads the files that belong to the project. `included` are paths within the folder to take in any case.
    pub fn contents(&self, included: BTreeSet<String>) -> Result<FolderContents> {
        let options = FolderOptions {
            outer_ignore_files: self.outer_ignore_files()?,
            included,
            ..FolderOptions::default()
        };
        pollster::block_on(FolderContents::read(self, &options)).map_err(|error| match error {
            PackageError::Unreadable(cause) => anyhow!("cannot read {}: {cause}", display(&self.path)),
            _ => BadInput::package(&self.path, &error).into(),
        })
    }

    /// Whether a file of the [contents](Self::contents) may be executed.
    pub fn is_executable(&self, path: &str) -> bool {
        self.on_disk(path).is_ok_and(|on_disk| is_executable(&on_disk))
    }

    fn is_skipped(&self, path: &Path) -> bool {
        let is_large = |metadata: fs::Metadata| !Package::may_be_text(&path.to_string_lossy(), metadata.len());
        self.skips_large_files && fs::metadata(path).is_ok_and(is_large)
    }

    fn on_disk(&self, path: &str) -> io::Result<PathBuf> {
        let listed = self.listed.borrow();
        listed.get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    /// The ignore files of the git repository around the folder, from `info/exclude` down to the folder's parent.
    /// Each comes as the path from its own folder to this one, and its text.
    fn outer_ignore_files(&self) -> Result<Vec<(String, String)>> {
        let Some(repository) = self.real_path.ancestors().find(|folder| folder.join(".git").exists()) else {
            return Ok(Vec::new());
        };
        let mut candidates: Vec<(&Path, PathBuf)> = (self.real_path.ancestors().skip(1))
            .take_while(|folder| folder.starts_with(repository))
            .map(|folder| (folder, folder.join(".gitignore")))
            .collect();
        candidates.push((repository, common_git_folder(repository).join("info/exclude")));

        let mut ignore_files = Vec::new();
        for (folder, file) in candidates.into_iter().rev().filter(|(_, file)| file.is_file()) {
            let bytes = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            let names = self.real_path.strip_prefix(folder)?.iter();
            let prefix = names.map(|name| format!("{}/", name.to_string_lossy())).collect();
            ignore_files.push((prefix, String::from_utf8_lossy(&bytes).into_owned()));
        }
        Ok(ignore_files)
    }

    fn entries(&self, folder: &str) -> io::Result<Vec<FolderEntry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(self.on_disk(folder)?)? {
            let entry = entry?;
            let on_disk = entry.path();
            let Some((kind, target)) = self.inspect(&on_disk) else {
                continue;
            };
            let name = entry.file_name().to_string_lossy().into_owned();
            let path = if folder.is_empty() {
                name.clone()
            } else {
                format!("{folder}/{name}")
            };
            // Two names that are not Unicode may become the same text.
            let earlier = self.listed.borrow_mut().insert(path, on_disk.clone());
            if earlier.is_some_and(|earlier| earlier != on_disk) {
                return Err(io::ErrorKind::InvalidFilename.into());
            }
            entries.push(FolderEntry { name, kind, target });
        }
        Ok(entries)
    }

    /// Finds the kind of an entry and, for a link, its target within the folder. Returns `None` for what is left out
    /// without a note: a loop of links, a device or socket, and the output file.
    fn inspect(&self, path: &Path) -> Option<(FolderEntryKind, Option<String>)> {
        let (Ok(real_path), Ok(metadata)) = (fs::canonicalize(path), fs::metadata(path)) else {
            if path.is_symlink() {
                return Some((FolderEntryKind::BrokenLink, None));
            }
            // Reading the file will give the error.
            return Some((FolderEntryKind::File(0), None));
        };
        let Ok(relative_path) = real_path.strip_prefix(&self.real_path) else {
            return Some((FolderEntryKind::LinkToOutside, None));
        };
        let target = (real_path != path).then(|| with_slashes(relative_path));

        if metadata.is_dir() {
            let is_in_target = |folder: &Path| fs::canonicalize(folder).is_ok_and(|real| real.starts_with(&real_path));
            let is_loop = target.is_some() && path.ancestors().skip(1).any(is_in_target);
            return (!is_loop).then_some((FolderEntryKind::Folder, target));
        }
        if !metadata.is_file() || self.output.as_ref() == Some(&real_path) {
            return None;
        }
        let size = if self.is_skipped(path) { 0 } else { metadata.len() };
        Some((FolderEntryKind::File(size), target))
    }

    fn read_file(&self, path: &str) -> io::Result<Vec<u8>> {
        let on_disk = self.on_disk(path)?;
        if self.is_skipped(&on_disk) {
            return Ok(SKIPPED_CONTENT.to_vec());
        }
        fs::read(on_disk)
    }
}

impl FolderAccess for DiskFolder {
    async fn list(&self, folder: &str) -> Result<Vec<FolderEntry>, String> {
        self.entries(folder).map_err(|error| error.kind().to_string())
    }

    async fn read(&self, paths: &[String]) -> Vec<Result<Vec<u8>, String>> {
        paths
            .iter()
            .map(|path| self.read_file(path).map_err(|error| error.kind().to_string()))
            .collect()
    }
}

/// The folder that holds a repository's `info/exclude`. In a submodule or a linked work tree, `.git` is a file that
/// says where to look; see gitrepository-layout(5).
fn common_git_folder(repository: &Path) -> PathBuf {
    let pointer = fs::read_to_string(repository.join(".git")).unwrap_or_default();
    let git_folder = repository.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim));
    let common = fs::read_to_string(git_folder.join("commondir")).unwrap_or_default();
    git_folder.join(common.trim())
}

/// Whether anyone has the permission to execute a file.
#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0)
}

/// Other systems have no such permission.
#[cfg(not(unix))]
pub fn is_executable(_: &Path) -> bool {
    false
}
