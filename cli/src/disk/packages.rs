//! Reads a folder or an archive as a [`Package`].

use std::fs;

use anyhow::{Context, Result, bail};
use tela_core::{MemoryStore, Package, PackageError};

use super::listing::{Listing, list_definitions};
use super::unread::UnreadPath;
use crate::bad_input::BadInput;
use crate::paths::display;

/// An archive of files that do not compress is a little larger than the files are.
const MAX_ARCHIVE_BYTES: u64 = Package::MAX_BYTES + Package::MAX_BYTES / 8;

pub fn read_archive(path: &str) -> Result<Package> {
    let cannot_read = || format!("cannot read {}", display(path));
    if fs::metadata(path).with_context(cannot_read)?.len() > MAX_ARCHIVE_BYTES {
        bail!(BadInput::package(path, &PackageError::TooLarge));
    }
    let bytes = fs::read(path).with_context(cannot_read)?;
    Ok(Package::unpack(&bytes.into(), &MemoryStore).map_err(|error| BadInput::package(path, &error))?)
}

/// Reads the YAML files and the `TOSCA.meta` of a folder, and lists those that could not be read.
pub fn read_folder(root: &str) -> Result<(Package, Vec<UnreadPath>)> {
    let Listing { files, mut unread } = list_definitions(root)?;
    let total_bytes: u64 = files
        .iter()
        .filter_map(|file| fs::metadata(&file.on_disk).ok())
        .map(|metadata| metadata.len())
        .sum();
    if total_bytes > Package::MAX_BYTES {
        bail!(BadInput::package(root, &PackageError::TooLarge));
    }

    let mut package = Package::default();
    for file in files {
        match fs::read(&file.on_disk) {
            Ok(bytes) => package.insert(&file.relative_path, bytes),
            Err(error) => unread.push(UnreadPath::from_io_error(&file.on_disk, &error)),
        }
    }
    Ok((package, unread))
}

/// The path of the entry file within a package.
///
/// An archive must follow the rules for a CSAR, and so must a folder that has a `TOSCA.meta`. In any other folder, the
/// likeliest file is taken.
pub fn entry_of_package(root: &str, package: &Package, is_archive: bool) -> Result<String> {
    if is_archive || package.has_meta() {
        return Ok(package.entry().map_err(|error| BadInput::package(root, &error))?);
    }
    // Taking a file that is not text leads to an error that says so, which helps more than "no YAML files".
    let undecodable = || package.undecodable_yaml_files().next().map(|(path, _)| path.clone());
    package
        .likely_entry()
        .or_else(undecodable)
        .with_context(|| format!("{} has no YAML files", display(root)))
}
