//! Lists the YAML files and the `TOSCA.meta` of a folder. What cannot be listed is noted, and stops nothing.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tela_core::{Package, PackageError};
use walkdir::{DirEntry, WalkDir};

use crate::disk::{BadInput, display};

/// A file or a folder that may hold definitions, and that was not read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unread {
    pub path: String,
    pub cause: String,
}

impl Unread {
    pub fn new(path: &Path, cause: &std::io::Error) -> Self {
        let cause = if is_dangling(path) {
            "the link leads nowhere".to_owned()
        } else {
            cause.kind().to_string()
        };
        Self {
            path: slashed(path),
            cause,
        }
    }

    /// For a file that [`read`](crate::disk::read) has failed on.
    pub fn because(path: &str, error: &anyhow::Error) -> Self {
        let cause = match (error.downcast_ref::<BadInput>(), error.downcast_ref::<std::io::Error>()) {
            (Some(fault), _) => fault.message.clone(),
            (_, Some(cause)) => cause.kind().to_string(),
            _ => error.to_string(),
        };
        Self {
            path: path.to_owned(),
            cause,
        }
    }
}

impl std::fmt::Display for Unread {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} ({})", display(&self.path), self.cause)
    }
}

#[derive(Default)]
pub struct Listing {
    /// Each with its path within the folder, in which bytes that are not Unicode are replaced.
    pub files: Vec<(String, PathBuf)>,
    pub unread: Vec<Unread>,
}

pub fn list(root: &str) -> Result<Listing> {
    let real_root = fs::canonicalize(root).with_context(|| format!("cannot read {}", display(root)))?;
    let mut followed = HashSet::new();
    let is_entered = |entry: &DirEntry| {
        entry.depth() == 0 || (!is_hidden(entry.path()) && !is_repeated_folder(entry, &real_root, &mut followed))
    };
    let (mut listing, mut names) = (Listing::default(), HashSet::new());
    for entry in WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_entered)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_definitions(entry.path()) => {
                let within = slashed(entry.path().strip_prefix(root)?);
                if names.insert(within.clone()) {
                    listing.files.push((within, entry.into_path()));
                } else {
                    listing
                        .unread
                        .push(Unread::new(entry.path(), &std::io::ErrorKind::InvalidFilename.into()));
                }
            }
            Ok(_) => {}
            Err(error) if error.depth() == 0 => {
                return Err(error).with_context(|| format!("cannot read {}", display(root)));
            }
            // A loop has no cause of this kind, and all that is in it has been listed.
            Err(error) => {
                if let (Some(path), Some(cause)) = (error.path(), error.io_error())
                    && (is_definitions(path) || (path.is_dir() && !is_hidden(path)))
                {
                    listing.unread.push(Unread::new(path, cause));
                }
            }
        }
        if listing.files.len() > Package::MAX_FILES {
            bail!(BadInput::package(root, &PackageError::TooLarge));
        }
    }
    Ok(listing)
}

/// What is hidden, such as the settings of a CI service or an editor's lock file, is no part of a service.
fn is_definitions(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !is_hidden(path) && (Package::is_yaml(&name) || name == "TOSCA.meta")
}

pub fn is_dangling(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether a link leads to a folder whose files are listed under another name, or to one that holds the root.
fn is_repeated_folder(entry: &DirEntry, real_root: &Path, followed: &mut HashSet<PathBuf>) -> bool {
    let is_link_to_folder = entry.path_is_symlink() && entry.file_type().is_dir();
    is_link_to_folder
        && fs::canonicalize(entry.path()).is_ok_and(|target| {
            target.starts_with(real_root) || real_root.starts_with(&target) || !followed.insert(target)
        })
}

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
