//! Fills a project from the file system. Its paths are absolute, so that one file never has two names.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use tela_core::{DecodeError, Package, PackageError, Project, Source};

use crate::messages;
use crate::walking::{self, Unread};

/// A file that is no text, or an archive that does not open. That is a fault of the input, not of the command.
#[derive(Debug)]
pub struct BadInput {
    pub path: String,
    pub line: usize,
    pub rule: &'static str,
    pub message: String,
}

impl BadInput {
    pub fn text(path: &str, error: &DecodeError) -> Self {
        let (line, rule) = if let DecodeError::Malformed { line, .. } = error {
            (*line, "yaml-syntax")
        } else {
            (1, "limit")
        };
        Self {
            path: path.to_owned(),
            line,
            rule,
            message: error.to_string(),
        }
    }

    pub fn package(path: &str, error: &PackageError) -> Self {
        Self {
            path: path.to_owned(),
            line: 1,
            rule: error.rule(),
            message: error.to_string(),
        }
    }
}

impl std::fmt::Display for BadInput {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}", display(&self.path), self.message)
    }
}

impl std::error::Error for BadInput {}

/// Adds the files of a path from `--profiles` or from the settings, and gives those that cannot be read.
pub fn add_profiles(project: &mut Project, library: &str) -> Result<Vec<Unread>> {
    project.add_library(library);
    add_definitions(project, library)
}

/// Adds the YAML files at or under a path, and gives those that cannot be read.
pub fn add_definitions(project: &mut Project, root: &str) -> Result<Vec<Unread>> {
    Ok(add_yaml_files(project, root)?.unread)
}

/// Adds the YAML files at or under a path, with all that they import.
pub fn add_library(project: &mut Project, path: &Path) -> Result<()> {
    if !path.exists() {
        bail!("{} does not exist", path.display());
    }
    let Added { paths, unread } = add_yaml_files(project, &key(path)?)?;
    for unread in unread {
        messages::note(format_args!("could not read {unread}"));
    }
    paths.iter().try_for_each(|path| read_imports(project, path))
}

/// An import that cannot be opened stays missing, which is a problem at its place.
pub fn read_imports(project: &mut Project, file: &str) -> Result<()> {
    let mut tried = HashSet::new();
    loop {
        let untried = project
            .paths_to_read(file)
            .into_iter()
            .filter(|path| tried.insert(path.clone()));
        let wanted: Vec<String> = untried.filter_map(|path| key(&find(&path)?).ok()).collect();
        if wanted.is_empty() {
            return Ok(());
        }
        for path in wanted {
            if project.source(&path).is_some() {
                continue;
            }
            match read(&path) {
                Ok(source) => project.insert(&path, source),
                Err(error) if error.is::<BadInput>() => return Err(error),
                Err(error) => {
                    messages::note(format_args!("{error:#}"));
                    project.note_unreadable(&path, &Unread::because(&path, &error).cause, None);
                }
            }
        }
    }
}

/// The file at a path, or else one whose path is alike. The core takes it for the same, or suggests it.
fn find(path: &str) -> Option<PathBuf> {
    if Path::new(path).is_file() {
        return Some(PathBuf::from(path));
    }
    let mut found = PathBuf::new();
    for part in Path::new(&path.replace('\\', "/")) {
        let is_alike = |name: &OsString| {
            tela_core::ProjectFiles::are_similar_paths(&name.to_string_lossy(), &part.to_string_lossy())
        };
        let name = match found.join(part).exists() {
            true => part.to_owned(),
            false => fs::read_dir(&found)
                .ok()?
                .flatten()
                .map(|entry| entry.file_name())
                .filter(is_alike)
                .min()?,
        };
        found.push(name);
    }
    found.is_file().then_some(found)
}

/// A path of the project as the user would write it: from the working directory, if it lies inside.
pub fn display(key: &str) -> String {
    let relative = std::env::current_dir()
        .ok()
        .and_then(|here| Path::new(key).strip_prefix(here).ok());
    relative.map_or(key.to_owned(), |path| path.display().to_string())
}

pub fn read(key: &str) -> Result<Source> {
    read_as(Path::new(key), key)
}

fn read_as(path: &Path, key: &str) -> Result<Source> {
    let bytes = beginning(path).with_context(|| format!("cannot read {}", display(key)))?;
    Ok(Source::decode(&bytes).map_err(|error| BadInput::text(key, &error))?)
}

/// All of a file, or enough to tell that it is past the limit.
fn beginning(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?
        .take(Source::MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

struct Added {
    paths: Vec<String>,
    unread: Vec<Unread>,
}

/// Adds a file, or the YAML files of a folder. One that is no text is left out, and reported if something imports it.
fn add_yaml_files(project: &mut Project, root: &str) -> Result<Added> {
    let mut added = Added {
        paths: Vec::new(),
        unread: Vec::new(),
    };
    let mut files = Vec::new();
    if Path::new(root).is_dir() {
        let listing = walking::list(root)?;
        added.unread = listing.unread;
        for (within, path) in listing.files.into_iter().filter(|(within, _)| Package::is_yaml(within)) {
            files.push((format!("{}/{within}", root.trim_end_matches('/')), path));
        }
    } else if Path::new(root).is_file() {
        files.push((root.to_owned(), PathBuf::from(root)));
    }
    for (key, path) in files {
        if project.source(&key).is_some() {
            added.paths.push(key);
            continue;
        }
        match read_as(&path, &key) {
            Ok(source) => {
                project.insert(&key, source);
                added.paths.push(key);
            }
            Err(error) => {
                let unread = Unread::because(&key, &error);
                project.note_unreadable(&key, &unread.cause, beginning(&path).ok().as_deref());
                added.unread.extend((!error.is::<BadInput>()).then_some(unread));
            }
        }
    }
    Ok(added)
}

/// The absolute path with `..` resolved as imports resolve it, without following links.
pub fn key(path: &Path) -> Result<String> {
    let mut normal = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            Component::ParentDir => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    let text = normal
        .to_str()
        .with_context(|| format!("the path {} is not Unicode", path.display()))?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}
