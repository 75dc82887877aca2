//! A folder as the page and the command show it to the core, and what comes of reading it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{Package, Places};

/// A folder on a disk or in a browser. Paths start from it, and use `/`.
pub trait FolderAccess {
    /// The entries of an inner folder, or with the empty path its own. An error is its cause.
    fn list(&self, folder: &str) -> impl Future<Output = Result<Vec<FolderEntry>, String>>;

    /// The bytes of each of some files that were listed.
    fn read(&self, paths: &[String]) -> impl Future<Output = Vec<Result<Vec<u8>, String>>>;

    /// [`Package::named_paths`] of some files. The page has its worker do this.
    fn named_paths(&self, files: Vec<(String, Vec<u8>)>) -> impl Future<Output = Result<Vec<Places>, String>> {
        let mut package = Package::default();
        for (path, bytes) in files {
            package.insert(&path, bytes);
        }
        std::future::ready(Ok(package.named_paths()))
    }
}

/// One name in a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FolderEntry {
    /// Without its folder.
    pub name: String,
    /// For a link that stays inside, what it leads to.
    pub kind: EntryKind,
    /// The path where it really lies, if it is a link or is reached through one.
    pub target: Option<String>,
}

/// What a name in a folder stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    /// A file of so many bytes.
    File(u64),
    /// A folder.
    Folder,
    /// A link to something outside the folder that is being read.
    LinkToOutside,
    /// A link to nothing.
    BrokenLink,
}

/// What the caller knows besides the folder.
#[derive(Clone, Debug, Default)]
pub struct FolderOptions {
    /// The ignore files above the folder, the outermost first. Each is the way from its folder down to this one, with
    /// a slash at the end, and its text.
    pub outer_ignore_files: Vec<(String, String)>,
    /// Files and folders that are taken as if a service named them.
    pub included: BTreeSet<String>,
    /// Files whose bytes the caller has, so that they need not be read.
    pub known: BTreeSet<String>,
}

/// What a folder gives to a project or an archive.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FolderContents {
    /// The bytes of the files, by path.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Those of the [known](FolderOptions::known) files that are there.
    pub known: BTreeSet<String>,
    /// By path.
    pub left_out: Vec<LeftOut>,
}

/// A file or a folder that was not taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    /// That of a folder ends with `/`.
    pub path: String,
    /// Why.
    pub reason: LeftOutReason,
    /// Whether it is a folder of which the files that a service names were taken.
    pub is_partial: bool,
}

/// Why something was not taken. What is most worth knowing comes first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOutReason {
    /// It could not be read, for this cause.
    Unreadable(String),
    /// It is a private key, or holds one.
    PrivateKey,
    /// It is a link to something outside.
    LinkToOutside,
    /// It is a link to nothing.
    BrokenLink,
    /// An ignore file of git matches it.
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
