//! Folders and archives on disk, as packages.

use std::fs;

use anyhow::{Context, Result, bail};
use tela_core::{Package, PackageError};

use crate::disk::{BadInput, display};
use crate::walking::{self, Listing, Unread};

pub fn archive(path: &str) -> Result<Package> {
    let unreadable = || format!("cannot read {}", display(path));
    // An archive of files that do not shrink is a little larger than they are.
    if fs::metadata(path).with_context(unreadable)?.len() > Package::MAX_BYTES + Package::MAX_BYTES / 8 {
        bail!(BadInput::package(path, &PackageError::TooLarge));
    }
    Ok(Package::unpack(&fs::read(path).with_context(unreadable)?).map_err(|error| BadInput::package(path, &error))?)
}

/// The definitions in a folder, and those that could not be read.
pub fn folder(root: &str) -> Result<(Package, Vec<Unread>)> {
    let Listing { files, mut unread } = walking::list(root)?;
    let bytes: u64 = files
        .iter()
        .filter_map(|(_, path)| fs::metadata(path).ok())
        .map(|file| file.len())
        .sum();
    if bytes > Package::MAX_BYTES {
        bail!(BadInput::package(root, &PackageError::TooLarge));
    }
    let mut package = Package::default();
    for (within, path) in files {
        match fs::read(&path) {
            Ok(bytes) => package.insert(&within, bytes),
            Err(cause) => unread.push(Unread::new(&path, &cause)),
        }
    }
    Ok((package, unread))
}

/// An archive must follow the rules for a CSAR, and so must a folder that has a `TOSCA.meta`.
pub fn entry(root: &str, package: &Package, is_archive: bool) -> Result<String> {
    if is_archive || package.has_meta() {
        return Ok(package.entry().map_err(|error| BadInput::package(root, &error))?);
    }
    let undecodable = || package.undecodable_yaml_files().next().map(|(path, _)| path.clone());
    package
        .likely_entry()
        .or_else(undecodable)
        .with_context(|| format!("{} has no YAML files", display(root)))
}
