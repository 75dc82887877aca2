//! Turns a path from the command line into a project, and one of its files into an analysis.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tela_core::{
    Analysis, Binaries, Design, Fingerprint, Inventory, MissingImport, Package, Project, Settings, Source,
};

use crate::disk::{self, BadInput, display, key, read};
use crate::folder::DiskFolder;
use crate::replacing::{Replacement, replace_all};
use crate::walking::{self, Unread};
use crate::{messages, packages};

/// The flags that every command takes.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub profiles: &'a [PathBuf],
    pub inputs: Option<&'a Path>,
    pub is_strict: bool,
}

/// A file, a folder or an archive, with its settings and its profiles. The files of an archive lie under its path, as
/// those of a folder do.
pub struct Input {
    project: Project,
    root: String,
    /// None for a single file.
    package: Option<Package>,
    is_archive: bool,
    /// The paths from `--profiles` and from the settings.
    libraries: Vec<String>,
    /// The repositories of types that have been read.
    repositories: BTreeSet<String>,
    pub unread: Vec<Unread>,
    /// The files that were changed and not yet saved, as they were read. None for a new one.
    originals: BTreeMap<String, Option<Source>>,
}

/// An entry file with all that it imports.
pub struct Loaded {
    pub project: Project,
    pub entry: String,
    pub analysis: Analysis,
    /// What the layout file of the entry file says, under the path of the entry file.
    pub layout: Design,
}

impl Input {
    pub fn open(path: &Path, options: Options) -> Result<Self> {
        let root = key(path)?;
        let is_archive = !path.is_dir() && Package::is_archive(&root);
        let (package, unread) = match () {
            () if is_archive => (Some(packages::archive(&root)?), Vec::new()),
            () if path.is_dir() => {
                let (package, unread) = packages::folder(&root)?;
                (Some(package), unread)
            }
            () => (None, Vec::new()),
        };
        let mut project = if package.is_some() {
            Project::rooted(&root)
        } else {
            Project::new()
        };
        project.set_strict(options.is_strict);
        let mut input = Self {
            project,
            root,
            package,
            is_archive,
            libraries: Vec::new(),
            repositories: BTreeSet::new(),
            unread,
            originals: BTreeMap::new(),
        };
        for library in options.profiles {
            if !library.exists() {
                bail!("{} does not exist", library.display());
            }
            input.add_profiles(key(library)?)?;
        }
        input.read_settings()?;
        match &input.package {
            Some(package) => {
                for (path, source) in package.texts() {
                    let path = input.within(path);
                    input.project.insert(&path, source.clone());
                }
            }
            None => input.project.insert(&input.root, read(&input.root)?),
        }
        input.note_unreadable();
        Ok(input)
    }

    fn within(&self, path: &str) -> String {
        format!("{}/{path}", self.root.trim_end_matches('/'))
    }

    fn add_profiles(&mut self, library: String) -> Result<()> {
        if !self.libraries.contains(&library) {
            self.unread.extend(disk::add_profiles(&mut self.project, &library)?);
            self.libraries.push(library);
        }
        Ok(())
    }

    /// Reads the settings above the path and within it, and the profiles that they name.
    fn read_settings(&mut self) -> Result<()> {
        for place in Settings::candidate_paths(&self.root).filter(|place| Path::new(place).is_file()) {
            match read(&place) {
                Ok(source) => self.project.insert(&place, source),
                Err(error) => self.unread.push(Unread::because(&place, &error)),
            }
        }
        let mut governed = vec![if self.package.is_some() {
            self.within(Settings::FILE_NAME)
        } else {
            self.root.clone()
        }];
        for (path, source) in self.package.iter().flat_map(Package::texts) {
            if Settings::is_settings_file(path, source.text()) {
                let path = self.within(path);
                self.project.insert(&path, source.clone());
                governed.push(path);
            }
        }
        let mut libraries = Vec::new();
        for file in &governed {
            let settings = self.project.settings(file);
            // An archive comes from elsewhere, and has no say in what is read from this disk.
            let is_archived = self.is_archive
                && settings
                    .path()
                    .is_some_and(|path| Path::new(path).starts_with(&self.root));
            libraries.extend(settings.profiles().filter(|_| !is_archived).map(str::to_owned));
        }
        // The core reports a path that is not there, at its place in the settings.
        for library in libraries.into_iter().filter(|library| Path::new(library).exists()) {
            self.add_profiles(library)?;
        }
        Ok(())
    }

    /// The file itself, or the one that stands for the folder or the archive.
    pub fn entry(&self) -> Result<String> {
        match &self.package {
            Some(package) => Ok(self.within(&packages::entry(&self.root, package, self.is_archive)?)),
            None => Ok(self.root.clone()),
        }
    }

    /// None for a single file.
    pub fn inventory(&self) -> Option<Inventory> {
        self.package.as_ref().map(|_| self.project.inventory(&self.root))
    }

    /// The paths of all the texts of a folder or an archive.
    pub fn texts(&self) -> Vec<String> {
        self.package
            .iter()
            .flat_map(|package| package.texts().keys())
            .map(|path| self.within(path))
            .collect()
    }

    /// The path of the folder or the archive. None for a single file.
    pub fn folder(&self) -> Option<&str> {
        self.package.as_ref().map(|_| self.root.as_str())
    }

    pub fn is_archive(&self) -> bool {
        self.is_archive
    }

    pub fn is_settings(&self, file: &str) -> bool {
        self.project
            .source(file)
            .is_some_and(|source| Settings::is_settings_file(file, source.text()))
    }

    /// Whether a file is among the profiles, which no command changes. A folder that is itself asked about is not.
    pub fn is_library(&self, file: &str) -> bool {
        let is_inside = self.package.is_some() && Path::new(file).starts_with(&self.root);
        let mut holders = self
            .libraries
            .iter()
            .filter(|library| Path::new(file).starts_with(library));
        holders.any(|library| !(is_inside && Path::new(&self.root).starts_with(library)))
    }

    /// What is wrong with a folder or an archive as a whole, and its TOSCA files that are no text.
    pub fn faults(&self) -> Vec<BadInput> {
        let Some(package) = &self.package else {
            return Vec::new();
        };
        let mut faults = Vec::new();
        if let Some(Err(error)) = (self.is_archive || package.has_meta()).then(|| package.entry()) {
            faults.push(BadInput::package(&self.root, &error));
        }
        for (path, error) in package.undecodable_tosca_files() {
            let path = self.within(path);
            if !self.project.is_excluded(&path) && !self.is_library(&path) {
                faults.push(BadInput::text(&path, &error));
            }
        }
        faults
    }

    /// Analyses one file, with the values in `inputs` or else those of its layout file.
    pub fn load(&mut self, entry: &str, inputs: Option<&Path>) -> Result<Loaded> {
        if !self.is_archive {
            let others = self
                .package
                .iter()
                .flat_map(Package::other_definitions)
                .map(|path| self.within(&path));
            for file in Vec::from_iter(others.chain([entry.to_owned()])) {
                disk::read_imports(&mut self.project, &file)?;
            }
            let unread_repository = self
                .project
                .type_repository(entry)
                .filter(|root| self.repositories.insert(root.clone()));
            if let Some(root) = unread_repository {
                self.unread.extend(disk::add_definitions(&mut self.project, &root)?);
            }
        }
        self.refuse_undecodable(entry)?;
        let mut project = self.project.clone();
        let layout = read_layout(&mut project, entry, inputs)?;
        let mut binaries = Binaries::new();
        for (path, bytes) in self
            .package
            .iter()
            .filter(|_| self.is_archive)
            .flat_map(Package::binaries)
        {
            binaries.insert(self.within(path), Some(Fingerprint::of(bytes)));
        }
        project.set_binaries(Some(binaries));
        let analysis = project.analyse(entry).context("the entry file was not loaded")?;
        let mut loaded = Loaded {
            project,
            entry: entry.to_owned(),
            analysis,
            layout,
        };
        // Only an analysis tells which files the artifacts name, and so which to look for on the disk.
        let found = if self.is_archive {
            BTreeSet::new()
        } else {
            loaded.artifacts_on_disk()
        };
        if found.is_empty() {
            return Ok(loaded);
        }
        loaded
            .project
            .set_binaries(Some(found.into_iter().map(|path| (path, None)).collect()));
        loaded.analysed()
    }

    /// Analyses the file that stands for the whole input.
    pub fn load_entry(&mut self, inputs: Option<&Path>) -> Result<Loaded> {
        let entry = self.entry()?;
        if self.is_settings(&entry) {
            bail!("{} holds settings, not a service", display(&entry));
        }
        self.load(&entry, inputs)
    }

    /// For a single file, adds the files beside it that import it or one of its imports, with all that they import.
    pub fn add_users_of_definitions(&mut self) -> Result<()> {
        let Some(folder) = Path::new(&self.root).parent().filter(|_| self.package.is_none()) else {
            return Ok(());
        };
        disk::read_imports(&mut self.project, &self.root)?;
        let files_of = |project: &Project, entry: &str| {
            project
                .analyse(entry)
                .map_or(Vec::new(), |analysis| analysis.files().map(str::to_owned).collect())
        };
        let mut shared = files_of(&self.project, &self.root);
        shared.retain(|file| self.project.source(file).is_some() && !self.is_library(file));
        for entry in fs::read_dir(folder)? {
            let Ok(path) = key(&entry?.path()) else { continue };
            if !Package::is_yaml(&path) || !Path::new(&path).is_file() || self.project.source(&path).is_some() {
                continue;
            }
            // The folder may hold anything, and a file that cannot be read shows no tie to this service.
            let (Ok(source), mut with_file) = (read(&path), self.project.clone()) else {
                continue;
            };
            with_file.insert(&path, source);
            let is_read = !with_file.is_excluded(&path) && disk::read_imports(&mut with_file, &path).is_ok();
            if is_read && files_of(&with_file, &path).iter().any(|file| shared.contains(file)) {
                self.project = with_file;
            }
        }
        Ok(())
    }

    /// Adds a file as it is on the disk.
    pub fn add(&mut self, file: &str, source: Source) {
        self.project.insert(file, source);
    }

    /// The same, with a project that has all the files of the folder or the archive, and all that those import.
    pub fn load_every_file(&mut self, inputs: Option<&Path>) -> Result<Loaded> {
        let mut on_disk = Package::default();
        if !self.is_archive {
            for (path, bytes) in DiskFolder::open(&self.root, None)?.contents(BTreeSet::new())?.files {
                on_disk.insert(&path, bytes);
            }
            for (path, source) in on_disk.texts() {
                let path = self.within(path);
                self.project.insert(&path, source.clone());
            }
            for entry in self.inventory().map_or(Vec::new(), |inventory| inventory.entries) {
                disk::read_imports(&mut self.project, &entry.path)?;
            }
        }
        let mut loaded = self.load_entry(inputs)?;
        let binaries = on_disk
            .binaries()
            .chain(self.package.iter().flat_map(Package::binaries));
        loaded.project.set_binaries(Some(
            binaries
                .map(|(path, bytes)| (self.within(path), Some(Fingerprint::of(bytes))))
                .collect(),
        ));
        Ok(loaded)
    }

    /// Changes a file for all that is loaded from now on. The disk gets it with [`Self::save`].
    pub fn change(&mut self, file: &str, source: Source) {
        self.originals
            .entry(file.to_owned())
            .or_insert_with(|| self.project.source(file).cloned());
        self.project.insert(file, source);
    }

    /// The same, for a file on the disk that no import has brought in.
    pub fn change_unread(&mut self, file: &str, source: Source) -> Result<()> {
        if self.project.source(file).is_none() {
            self.project.insert(file, read(file)?);
        }
        self.change(file, source);
        Ok(())
    }

    /// Writes all the files that were changed, or none.
    pub fn save(&mut self) -> Result<()> {
        let mut replacements = Vec::new();
        for (path, old) in std::mem::take(&mut self.originals) {
            if let Some(new) = self.project.source(&path).filter(|new| Some(*new) != old.as_ref()) {
                replacements.push(Replacement {
                    old: old.as_ref().map(Source::encode),
                    new: new.encode(),
                    path,
                });
            }
        }
        replace_all(&replacements)
    }

    /// The paths of the files and folders in a folder that may hold TOSCA, and that could not be read as text.
    pub fn unreadable(&self) -> Vec<String> {
        let undecodable = self
            .package
            .iter()
            .flat_map(Package::undecodable_tosca_files)
            .map(|(path, _)| self.within(path));
        undecodable
            .chain(self.unread.iter().map(|unread| unread.path.clone()))
            .collect()
    }

    /// Tells the project of those, so that no rewrite passes over them.
    fn note_unreadable(&mut self) {
        let Some(package) = &self.package else { return };
        for (path, error) in package.undecodable_tosca_files() {
            let bytes = package
                .binaries()
                .find(|(other, _)| *other == path)
                .map(|(_, bytes)| bytes);
            let path = self.within(path);
            self.project.note_unreadable(&path, &error.to_string(), bytes);
        }
        // A link that leads nowhere has no content.
        for Unread { path, cause } in self
            .unread
            .iter()
            .filter(|unread| !walking::is_dangling(Path::new(&unread.path)))
        {
            self.project.note_unreadable(path, cause, None);
        }
    }

    /// Fails if the entry file, or one that it imports, is no text.
    fn refuse_undecodable(&self, entry: &str) -> Result<()> {
        for (path, error) in self.package.iter().flat_map(Package::undecodable_yaml_files) {
            let path = self.within(path);
            if path == entry
                || self
                    .project
                    .missing_imports(entry)
                    .contains(&MissingImport::File(path.clone()))
            {
                bail!(BadInput::text(&path, &error));
            }
        }
        Ok(())
    }
}

impl Loaded {
    /// With an analysis of the project as it is now.
    pub fn analysed(self) -> Result<Self> {
        Ok(Self {
            analysis: self.project.analyse(&self.entry).context("the entry file is gone")?,
            ..self
        })
    }

    fn artifacts_on_disk(&self) -> BTreeSet<String> {
        self.analysis
            .artifact_paths()
            .into_iter()
            .filter(|path| Path::new(path).exists())
            .collect()
    }

    /// With the content of its artifacts, since a change of a script or an image is a change of its nodes.
    pub fn with_scripts(mut self) -> Result<Self> {
        const MOST_TEXT_BYTES: u64 = 1024 * 1024;
        let mut binaries = Binaries::new();
        for path in self.artifacts_on_disk() {
            let file = fs::metadata(&path)
                .ok()
                .filter(|file| file.is_file() && self.project.source(&path).is_none());
            let is_small = file.as_ref().is_some_and(|file| file.len() <= MOST_TEXT_BYTES);
            let content = match is_small.then(|| read(&path)) {
                Some(Ok(source)) => {
                    self.project.insert(&path, source);
                    None
                }
                _ => file.and_then(|_| fs::read(&path).ok()),
            };
            binaries.insert(path, content.map(|bytes| Fingerprint::of(&bytes)));
        }
        if binaries.is_empty() {
            return Ok(self);
        }
        self.project.set_binaries(Some(binaries));
        self.analysed()
    }
}

/// Gives a project the choices of the entry file's layout file, and its trial values unless there are others.
fn read_layout(project: &mut Project, entry: &str, inputs: Option<&Path>) -> Result<Design> {
    let (mut layout, path) = (Design::new("", Default::default()), Design::layout_path(entry));
    let on_disk = || Path::new(&path).is_file().then(|| read(&path).ok())?;
    let source = project.source(&path).cloned().or_else(on_disk);
    if let Some(Err(error)) = source.map(|source| layout.read_layout(entry, source.text())) {
        messages::note(format_args!("{} is not used, since {error}", display(&path)));
    }
    project.set_choices(layout.options.choices.clone());
    match (inputs.map(key).transpose()?, layout.options.trial_values.get(entry)) {
        (Some(inputs), _) => project.set_deployment_inputs(&inputs, read(&inputs)?),
        (None, Some(values)) => project.set_trial_values(&path, values.clone()),
        (None, None) => {}
    }
    Ok(layout)
}
