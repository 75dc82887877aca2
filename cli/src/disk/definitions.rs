//! Adds TOSCA files from the disk to a project: those under a path, and those that a file imports.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tela_core::{Package, ProjectFiles};

use super::listing::list_definitions;
use super::text::{read_source, read_source_at, read_up_to_limit};
use super::unread::UnreadPath;
use crate::bad_input::BadInput;
use crate::messages;
use crate::paths::{self, existing_project_path, project_path};

/// The outcome of [`add_definitions`].
#[derive(Default)]
pub struct AddedFiles {
    /// The files that the project now has.
    pub paths: Vec<String>,
    pub unread: Vec<UnreadPath>,
}

/// Adds a file, or the YAML files of a folder.
///
/// A file that is not text is skipped. The project is told of it, and reports it if something imports it.
pub fn add_definitions(project: &mut ProjectFiles, root: &str) -> Result<AddedFiles> {
    let mut added = AddedFiles::default();
    let mut files = Vec::new();
    if Path::new(root).is_dir() {
        let listing = list_definitions(root)?;
        added.unread = listing.unread;
        for file in listing.files {
            if Package::is_yaml(&file.relative_path) {
                files.push((paths::join(root, &file.relative_path), file.on_disk));
            }
        }
    } else if Path::new(root).is_file() {
        files.push((root.to_owned(), PathBuf::from(root)));
    }

    for (path, on_disk) in files {
        if project.source(&path).is_some() {
            added.paths.push(path);
            continue;
        }
        match read_source_at(&on_disk, &path) {
            Ok(source) => {
                project.insert(&path, source);
                added.paths.push(path);
            }
            Err(error) => {
                let unread = UnreadPath::from_read_error(&path, &error);
                project.note_unreadable(&path, &unread.cause, read_up_to_limit(&on_disk).ok().as_deref());
                if !error.is::<BadInput>() {
                    added.unread.push(unread);
                }
            }
        }
    }
    Ok(added)
}

/// Adds the YAML files at or under a path from `--with` or `--choose`, with all that they import.
pub fn add_implementations(project: &mut ProjectFiles, path: &Path) -> Result<()> {
    let added = add_definitions(project, &existing_project_path(path)?)?;
    for unread in &added.unread {
        messages::note(format_args!("could not read {unread}"));
    }
    for path in &added.paths {
        add_imports(project, path)?;
    }
    Ok(())
}

/// Adds all that a file imports, directly or not. An import that cannot be opened stays missing, which the checks
/// report at the import.
pub fn add_imports(project: &mut ProjectFiles, importer: &str) -> Result<()> {
    let mut tried = HashSet::new();
    loop {
        let mut found = Vec::new();
        for wanted in project.paths_to_read(importer) {
            if tried.insert(wanted.clone()) {
                found.extend(find_file(&wanted).and_then(|path| project_path(&path).ok()));
            }
        }
        if found.is_empty() {
            return Ok(());
        }

        for path in found {
            if project.source(&path).is_some() {
                continue;
            }
            match read_source(&path) {
                Ok(source) => project.insert(&path, source),
                Err(error) if error.is::<BadInput>() => return Err(error),
                Err(error) => {
                    messages::note(format_args!("{error:#}"));
                    project.note_unreadable(&path, &UnreadPath::from_read_error(&path, &error).cause, None);
                }
            }
        }
    }
}

/// Finds the file at a path, or else one whose path differs only in ways such as letter case. The core decides whether
/// to accept that file or only to suggest it.
fn find_file(path: &str) -> Option<PathBuf> {
    if Path::new(path).is_file() {
        return Some(PathBuf::from(path));
    }
    let mut found = PathBuf::new();
    for name in Path::new(&path.replace('\\', "/")) {
        if found.join(name).exists() {
            found.push(name);
        } else {
            found.push(similar_name_in(&found, name)?);
        }
    }
    found.is_file().then_some(found)
}

fn similar_name_in(folder: &Path, wanted: &OsStr) -> Option<OsString> {
    fs::read_dir(folder)
        .ok()?
        .flatten()
        .map(|entry| entry.file_name())
        .filter(|name| ProjectFiles::are_similar_paths(&name.to_string_lossy(), &wanted.to_string_lossy()))
        .min()
}
