//! The interface through which the core reads a folder, and the result of reading one. `selection` does the reading.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{CandidatePaths, Package};

/// A folder on a disk or in a browser. The page and the command each implement it.
///
/// All paths are relative to this folder and use `/`. An error is a message that gives its cause.
pub trait FolderAccess {
    /// Lists a folder inside this one, or this folder itself if the path is empty.
    fn list(&self, folder: &str) -> impl Future<Output = Result<Vec<FolderEntry>, String>>;

    /// Reads some files that have been listed, and returns one result for each, in the same order.
    ///
    /// Of a file that [cannot be text](Package::may_be_text), the first [`Package::INSPECTED_BYTES`] are enough. The page
    /// reads no more than those, and takes the whole file from the browser afterwards.
    fn read(&self, paths: &[String]) -> impl Future<Output = Vec<Result<Vec<u8>, String>>>;

    /// Works out [`Package::named_paths`] for some files. The page overrides this to have its worker do the parsing.
    fn named_paths(&self, files: Vec<(String, Vec<u8>)>) -> impl Future<Output = Result<Vec<CandidatePaths>, String>> {
        let mut package = Package::default();
        for (path, bytes) in files {
            package.insert(&path, bytes);
        }
        std::future::ready(Ok(package.named_paths()))
    }
}

/// A file, a folder or a symbolic link in a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FolderEntry {
    /// The name, without the folder.
    pub name: String,
    /// What the entry is. A link that stays inside the folder that is being read has the kind of its target.
    pub kind: FolderEntryKind,
    /// The path at which the entry really is, if it is a link or is reached through one.
    pub target: Option<String>,
}

/// The kinds of entry in a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FolderEntryKind {
    /// A file, with its size in bytes.
    File(u64),
    /// A folder.
    Folder,
    /// A link to something outside the folder that is being read.
    LinkToOutside,
    /// A link to something that does not exist.
    BrokenLink,
}

/// What the caller knows besides the content of the folder.
#[derive(Clone, Debug, Default)]
pub struct FolderOptions {
    /// The ignore files in the folders above this one, the outermost first.
    ///
    /// Each is a pair of the path from its folder down to this one, with a slash at the end, and its text.
    pub outer_ignore_files: Vec<(String, String)>,
    /// The files and folders to take even if they would be left out, as if a service named them.
    pub included: BTreeSet<String>,
    /// The files whose bytes the caller already has, so that they need not be read.
    pub known: BTreeSet<String>,
}

/// The files of a folder that belong to its project, and the reasons why the others do not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FolderContents {
    /// What [`FolderAccess::read`] has returned for each file, by path.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The [known](FolderOptions::known) files that belong to the project. They are not in [`Self::files`].
    pub known: BTreeSet<String>,
    /// The files and folders that were not taken, sorted by path.
    pub left_out: Vec<LeftOut>,
}

/// A file or a folder that was not taken into the project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    /// The path, which ends with `/` for a folder.
    pub path: String,
    /// Why it was not taken.
    pub reason: LeftOutReason,
    /// Whether it is a folder from which some files were taken after all, because a service names them.
    pub is_partial: bool,
}

/// Why a file or a folder was not taken. The reasons that a user most needs to know sort first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOutReason {
    /// It could not be read. The text gives the cause.
    Unreadable(String),
    /// It is a private key, or contains one.
    PrivateKey,
    /// It is a link to something outside the folder.
    LinkToOutside,
    /// It is a link to something that does not exist.
    BrokenLink,
    /// A pattern in one of git's ignore files matches it.
    Ignored,
    /// Its name starts with a dot.
    Hidden,
}

impl fmt::Display for LeftOutReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unreadable(cause) => cause,
            Self::PrivateKey => "a private key",
            Self::LinkToOutside => "a link that leaves the folder",
            Self::BrokenLink => "a link that leads nowhere",
            Self::Ignored => "ignored by git",
            Self::Hidden => "hidden",
        })
    }
}
