//! Folders and archives on disk, as packages.

use std::fs;

use anyhow::{Context, Result, bail};
use tela_core::{Package, PackageError};
use walkdir::WalkDir;

use crate::disk::{BadInput, display};

pub fn archive(path: &str) -> Result<Package> {
    let unreadable = || format!("cannot read {}", display(path));
    // An archive of files that do not shrink is a little larger than they are.
    if fs::metadata(path).with_context(unreadable)?.len() > Package::MOST_BYTES + Package::MOST_BYTES / 8 {
        bail!(BadInput::package(path, &PackageError::TooLarge));
    }
    Ok(Package::unpack(&fs::read(path).with_context(unreadable)?).map_err(|error| BadInput::package(path, &error))?)
}

/// The files of a folder that pass a test of their paths within it. Git's own are never among them.
pub fn folder(root: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Package> {
    let (mut files, mut bytes) = (Vec::new(), 0);
    for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry.with_context(|| format!("cannot read {}", display(root)))?;
        let within = entry
            .path()
            .strip_prefix(root)?
            .to_str()
            .with_context(|| format!("the path {} is not Unicode", entry.path().display()))?;
        let within = within.replace(std::path::MAIN_SEPARATOR, "/");
        if entry.file_type().is_file() && is_wanted(&within) {
            bytes += entry.metadata()?.len();
            files.push((within, entry.into_path()));
        }
        if bytes > Package::MOST_BYTES || files.len() > Package::MOST_FILES {
            bail!(BadInput::package(root, &PackageError::TooLarge));
        }
    }
    let mut package = Package::default();
    for (within, path) in files {
        package.insert(&within, fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?);
    }
    Ok(package)
}

/// An archive must follow the rules for a CSAR, and so must a folder that has a `TOSCA.meta`.
pub fn entry(root: &str, package: &Package, is_archive: bool) -> Result<String> {
    if is_archive || package.has_meta() {
        return Ok(package.entry().map_err(|error| BadInput::package(root, &error))?);
    }
    let undecodable = || package.faults().next().map(|(path, _)| path.clone());
    package.likely_entry().or_else(undecodable).with_context(|| format!("{} has no YAML files", display(root)))
}
