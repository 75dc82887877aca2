//! Fills a project from the file system. Its paths are absolute, so that one file never has two names.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use tela_core::{Analysis, DecodeError, Design, Fingerprint, Missing, Package, PackageError, Project, Source};
use walkdir::WalkDir;

use crate::packages;

/// An entry file with all that it imports.
pub struct Loaded {
    pub project: Project,
    pub entry: String,
    pub analysis: Analysis,
    /// The paths of all the texts, if it is a folder or an archive.
    pub texts: Vec<String>,
    /// What the layout file of the entry file says, under the path of the entry file.
    pub layout: Design,
    pub is_archive: bool,
}

/// A file that is no text, or an archive that does not open. That is a fault of the input, not of the command.
#[derive(Debug)]
pub struct BadInput {
    pub path: String,
    pub line: usize,
    pub rule: &'static str,
    pub message: String,
}

impl BadInput {
    fn text(path: &str, error: &DecodeError) -> Self {
        let (line, rule) =
            if let DecodeError::Malformed { line, .. } = error { (*line, "yaml-syntax") } else { (1, "limit") };
        Self { path: path.to_owned(), line, rule, message: error.to_string() }
    }

    pub fn package(path: &str, error: &PackageError) -> Self {
        Self { path: path.to_owned(), line: 1, rule: error.rule(), message: error.to_string() }
    }
}

impl std::fmt::Display for BadInput {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}", display(&self.path), self.message)
    }
}

impl std::error::Error for BadInput {}

/// The files of an archive lie under its path, as those of a folder do.
pub fn load(path: &Path, profiles: &[PathBuf], inputs: Option<&Path>, is_strict: bool) -> Result<Loaded> {
    let (root, inputs) = (key(path)?, inputs.map(key).transpose()?);
    let is_archive = !path.is_dir() && Package::is_archive(&root);
    let package = match () {
        () if is_archive => Some(packages::archive(&root)?),
        () if path.is_dir() => Some(packages::folder(&root, is_definition)?),
        () => None,
    };
    let mut project = if package.is_some() { Project::rooted(&root) } else { Project::new() };
    project.check_style(is_strict);
    for library in profiles {
        yaml_files(library)?.into_iter().for_each(|(path, source)| project.insert(&path, source));
    }
    let within = |path: &String| format!("{}/{path}", root.trim_end_matches('/'));
    let (mut texts, mut others) = (Vec::new(), Vec::new());
    let entry = match &package {
        Some(package) => {
            package.texts().iter().for_each(|(path, source)| project.insert(&within(path), source.clone()));
            (texts, others) = (
                package.texts().keys().map(within).collect(),
                package.other_definitions().iter().map(within).collect(),
            );
            within(&packages::entry(&root, package, is_archive)?)
        }
        None => read(&root).map(|source| project.insert(&root, source)).map(|()| root.clone())?,
    };
    if !is_archive {
        [&entry].into_iter().chain(&others).try_for_each(|file| read_imports(&mut project, file))?;
    }
    let wanted = project.missing(&entry);
    let is_needed = |path: &String| *path == entry || wanted.contains(&Missing::File(path.clone()));
    if let Some((path, error)) = package.iter().flat_map(Package::faults).find(|(path, _)| is_needed(&within(path))) {
        bail!(BadInput::text(&within(path), &error));
    }
    let layout = read_layout(&mut project, &entry, inputs.as_deref())?;
    let analysis = project.analyse(&entry).context("the entry file was not loaded")?;
    let mut loaded = Loaded { project, entry, analysis, texts, layout, is_archive };
    match &package {
        Some(package) if is_archive => loaded
            .project
            .hold(Some(package.binaries().map(|(path, bytes)| (within(path), Some(Fingerprint::of(bytes)))).collect())),
        Some(_) => {
            let found = loaded.read_scripts();
            loaded.project.hold(Some(found.into_iter().map(|path| (path, None)).collect()));
        }
        None => return Ok(loaded),
    }
    loaded.analysed()
}

/// What is hidden, such as the settings of a CI service, is no part of a service.
fn is_definition(path: &str) -> bool {
    (Package::is_yaml(path) || path.ends_with("TOSCA.meta")) && !path.split('/').any(|part| part.starts_with('.'))
}

impl Loaded {
    /// With an analysis of the project as it is now.
    pub fn analysed(self) -> Result<Self> {
        Ok(Self { analysis: self.project.analyse(&self.entry).context("the entry file is gone")?, ..self })
    }

    /// Reads the files of the artifacts that are text, and gives the paths of all that are there.
    pub fn read_scripts(&mut self) -> BTreeSet<String> {
        const MOST_BYTES: u64 = 1024 * 1024;
        let mut found = self.analysis.artifact_paths();
        found.retain(|path| !self.is_archive && Path::new(path).is_file());
        for path in &found {
            let is_small = fs::metadata(path).is_ok_and(|own| own.is_file() && own.len() <= MOST_BYTES);
            if let Some(Ok(source)) = (is_small && self.project.source(path).is_none()).then(|| read(path)) {
                self.project.insert(path, source);
            }
        }
        found
    }
}

/// Gives a project the choices of the entry file's layout file, and its trial values unless there are others.
fn read_layout(project: &mut Project, entry: &str, inputs: Option<&str>) -> Result<Design> {
    let (mut layout, path) = (Design::new("", Default::default()), Design::layout_path(entry));
    let source = project.source(&path).cloned().or_else(|| read(&path).ok());
    if let Some(Err(error)) = source.map(|source| layout.read_layout(entry, source.text())) {
        eprintln!("note: {} is not used, since {error}", display(&path));
    }
    project.choose(layout.choices.clone());
    match inputs {
        Some(inputs) => project.try_inputs(inputs, read(inputs)?),
        None => layout.trials.get(entry).into_iter().for_each(|values| project.try_inputs(&path, values.clone())),
    }
    Ok(layout)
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
    Ok(Source::decode(&bytes).map_err(|error| BadInput::text(key, &error))?)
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
        let is_yaml = Package::is_yaml(&entry.file_name().to_string_lossy());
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
