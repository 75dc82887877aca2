//! Fills a project from the file system. Its paths are absolute, so that one file never has two names.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use tela_core::{Analysis, DecodeError, Intake, Missing, Project, Source};
use walkdir::WalkDir;

/// An entry file with all that it imports.
pub struct Loaded {
    pub project: Project,
    pub entry: String,
    pub analysis: Analysis,
}

/// A file whose bytes are not text. That is a fault of the input, not of the command.
#[derive(Debug)]
pub struct Undecodable {
    pub path: String,
    pub error: DecodeError,
}

impl std::fmt::Display for Undecodable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}", display(&self.path), self.error)
    }
}

impl std::error::Error for Undecodable {}

pub fn load(path: &Path, profiles: &[PathBuf], inputs: Option<&Path>, is_strict: bool) -> Result<Loaded> {
    let inputs = inputs.map(key).transpose()?;
    let key = key(path)?;
    let mut project = if path.is_dir() { Project::rooted(&key) } else { Project::new() };
    project.check_style(is_strict);
    if let Some(inputs) = inputs {
        project.try_inputs(&inputs, read(&inputs)?);
    }
    for library in profiles {
        for (path, source) in yaml_files(library)? {
            project.insert(&path, source);
        }
    }
    let entry = if path.is_dir() {
        let files = yaml_files(path)?;
        files.iter().for_each(|(path, source)| project.insert(path, source.clone()));
        Intake::from_iter(files).entry().with_context(|| format!("{} has no YAML files", path.display()))?
    } else {
        project.insert(&key, read(&key)?);
        key
    };
    read_imports(&mut project, &entry)?;
    let analysis = project.analyse(&entry).context("the entry file was not loaded")?;
    Ok(Loaded { project, entry, analysis })
}

/// Adds the YAML files at or under a path, with all that they import.
pub fn add_library(project: &mut Project, path: &Path) -> Result<()> {
    let files = yaml_files(path)?;
    files.iter().for_each(|(path, source)| project.insert(path, source.clone()));
    files.iter().try_for_each(|(path, _)| read_imports(project, path))
}

fn read_imports(project: &mut Project, file: &str) -> Result<()> {
    let mut tried = HashSet::new();
    loop {
        let wanted = project.missing(file).into_iter().filter_map(|missing| match missing {
            Missing::File(path) if tried.insert(path.clone()) && Path::new(&path).is_file() => Some(path),
            _ => None,
        });
        let wanted: Vec<String> = wanted.collect();
        if wanted.is_empty() {
            return Ok(());
        }
        for path in wanted {
            project.insert(&path, read(&path)?);
        }
    }
}

/// Whether a file of the project lies at or under one of some paths.
pub fn is_under(file: &str, paths: &[PathBuf]) -> bool {
    paths.iter().filter_map(|path| key(path).ok()).any(|path| Path::new(file).starts_with(path))
}

pub fn write(file: &str, source: &Source) -> Result<()> {
    fs::write(file, source.encode()).with_context(|| format!("cannot write {}", display(file)))
}

/// A path of the project as the user would write it: from the working directory, if it lies inside.
pub fn display(key: &str) -> String {
    let relative = std::env::current_dir().ok().and_then(|here| Path::new(key).strip_prefix(here).ok());
    relative.map_or(key.to_owned(), |path| path.display().to_string())
}

fn read(key: &str) -> Result<Source> {
    let mut bytes = Vec::new();
    let file = fs::File::open(key).and_then(|file| file.take(Source::LIMIT as u64 + 1).read_to_end(&mut bytes));
    file.with_context(|| format!("cannot read {}", display(key)))?;
    Ok(Source::decode(&bytes).map_err(|error| Undecodable { path: key.to_owned(), error })?)
}

/// The YAML files at or under a path. One that cannot be read is left out, and reported if something imports it.
fn yaml_files(path: &Path) -> Result<Vec<(String, Source)>> {
    if !path.exists() {
        bail!("{} does not exist", path.display());
    }
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let entry = entry.with_context(|| format!("cannot read {}", path.display()))?;
        let is_yaml = entry
            .path()
            .extension()
            .is_some_and(|extension| ["yaml", "yml"].iter().any(|known| extension.eq_ignore_ascii_case(known)));
        if entry.file_type().is_file() && (is_yaml || entry.depth() == 0) {
            let key = key(entry.path())?;
            files.extend(read(&key).ok().map(|source| (key, source)));
        }
    }
    Ok(files)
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
    let text = normal.to_str().with_context(|| format!("the path {} is not Unicode", path.display()))?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}
