//! Lists the YAML files and the `TOSCA.meta` of a folder. What cannot be listed is recorded, and the rest goes on.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tela_core::{Package, PackageError};
use walkdir::{DirEntry, WalkDir};

use super::unread::UnreadPath;
use crate::bad_input::BadInput;
use crate::paths::{display, is_hidden, with_slashes};

#[derive(Default)]
pub(super) struct Listing {
    pub files: Vec<ListedFile>,
    pub unread: Vec<UnreadPath>,
}

pub(super) struct ListedFile {
    /// The path within the folder. Bytes that are not Unicode are replaced.
    pub relative_path: String,
    pub on_disk: PathBuf,
}

pub(super) fn list_definitions(root: &str) -> Result<Listing> {
    let cannot_read = || format!("cannot read {}", display(root));
    let real_root = fs::canonicalize(root).with_context(cannot_read)?;
    let mut followed_links = HashSet::new();
    let should_visit = |entry: &DirEntry| {
        entry.depth() == 0 || (!is_hidden(entry.path()) && !is_repeated_folder(entry, &real_root, &mut followed_links))
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();

    let mut listing = Listing::default();
    let mut relative_paths = HashSet::new();
    for entry in walk.into_iter().filter_entry(should_visit) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && may_hold_definitions(entry.path()) => {
                let relative_path = with_slashes(entry.path().strip_prefix(root)?);
                let on_disk = entry.into_path();
                if relative_paths.insert(relative_path.clone()) {
                    listing.files.push(ListedFile { relative_path, on_disk });
                } else {
                    // Two names that are not Unicode have become the same text.
                    let error = ErrorKind::InvalidFilename.into();
                    listing.unread.push(UnreadPath::from_io_error(&on_disk, &error));
                }
            }
            Ok(_) => {}
            Err(error) if error.depth() == 0 => return Err(error).with_context(cannot_read),
            Err(error) => {
                // A loop of links has no I/O error. It loses nothing, since its files have been listed once.
                if let (Some(path), Some(cause)) = (error.path(), error.io_error())
                    && (may_hold_definitions(path) || (path.is_dir() && !is_hidden(path)))
                {
                    listing.unread.push(UnreadPath::from_io_error(path, cause));
                }
            }
        }
        if listing.files.len() > Package::MAX_FILES {
            bail!(BadInput::package(root, &PackageError::TooLarge));
        }
    }
    Ok(listing)
}

/// Hidden files, such as the settings of a CI service or an editor's lock file, are not part of a service.
fn may_hold_definitions(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !is_hidden(path) && (Package::is_yaml(&name) || name == "TOSCA.meta")
}

/// Whether a link leads to a folder whose files are listed under another name, or to a folder that holds the root.
fn is_repeated_folder(entry: &DirEntry, real_root: &Path, followed_links: &mut HashSet<PathBuf>) -> bool {
    let is_link_to_folder = entry.path_is_symlink() && entry.file_type().is_dir();
    is_link_to_folder
        && fs::canonicalize(entry.path()).is_ok_and(|target| {
            target.starts_with(real_root) || real_root.starts_with(&target) || !followed_links.insert(target)
        })
}
