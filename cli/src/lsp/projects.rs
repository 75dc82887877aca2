//! Keeps an [`Input`] open for each folder of the editor, and one for each file outside those.
//!
//! A folder is read as `tela check FOLDER` reads it, when it is first needed. The open documents then take the place of their
//! files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tela_core::tosca::diagnostic::Rule;
use tela_core::{Analysis, CheckedService, Design, OpenService, Source, TrialValues, path};

use super::documents::Documents;
use crate::input::{Input, Options, Service};
use crate::{disk, messages};

pub(super) struct Projects<'a> {
    options: Options<'a>,
    /// The paths of the editor's folders.
    pub folders: BTreeSet<String>,
    /// The folders that cannot be read as a whole, as when they are past a limit. Their files are opened one by one.
    unreadable_folders: BTreeSet<String>,
    /// By the path of the folder or of the single file.
    open: BTreeMap<String, OpenProject>,
}

pub(super) struct OpenProject {
    pub input: Input,
    /// The service that the workspace is set up for, with its choices and its artifacts.
    loaded: Option<LoadedService>,
    /// Whether the imports of all services have been read, and not only those of the services that were loaded.
    has_all_imports: bool,
}

struct LoadedService {
    entry: String,
    layout: Design,
    /// The messages about missing files that the disk has confirmed. It is `None` until the first check.
    missing_files: Option<BTreeSet<String>>,
}

impl<'a> Projects<'a> {
    pub fn new(options: Options<'a>) -> Self {
        Self {
            options,
            folders: BTreeSet::new(),
            unreadable_folders: BTreeSet::new(),
            open: BTreeMap::new(),
        }
    }

    /// Drops all that was read from the disk, so that it is read again when it is next needed.
    pub fn forget_disk(&mut self) {
        self.open.clear();
    }

    /// Makes each service look for its artifacts and its layout again.
    pub fn forget_services(&mut self) {
        for project in self.open.values_mut() {
            project.loaded = None;
        }
    }

    /// Whether the file at a path, or one in the folder at that path, has been read for some project.
    pub fn have_file_within(&self, outer: &str) -> bool {
        let mut files = self
            .open
            .values()
            .flat_map(|project| project.input.workspace.project().files());
        files.any(|file| path::is_within(&file.path, outer))
    }

    /// Gives the text of a document to each project that it belongs to. With `None`, there is no such file any more.
    pub fn set_file(&mut self, path: &str, source: Option<&Source>) {
        for project in self.open.values_mut().filter(|project| project.takes(path)) {
            match source {
                Some(source) => project.input.workspace.set_file(path, source.clone()),
                None => project.input.workspace.change_project(|files| files.remove(path)),
            }
        }
    }

    pub fn tidy_up(&mut self) {
        for project in self.open.values_mut() {
            project.input.workspace.tidy_up();
        }
    }

    /// Closes the projects of single files, except those of some files that are still needed.
    pub fn close_unused(&mut self, is_needed: impl Fn(&str) -> bool) {
        self.open
            .retain(|root, _| self.folders.contains(root) || is_needed(root));
    }

    /// The project of the innermost folder around a file, or else one of the file with its neighbours.
    pub fn of_file(&mut self, file: &str, documents: &Documents) -> Result<&mut OpenProject> {
        let around = self.folders.iter().rev().filter(|folder| path::is_within(file, folder));
        let mut folders = Vec::from_iter(around.cloned()).into_iter();
        let root = folders
            .find(|folder| self.open_folder(folder, documents))
            .unwrap_or(file.to_owned());
        if !self.open.contains_key(&root) {
            let mut input = Input::with_text(file, read(file, documents)?, self.options)?;
            // The folder of a document that was never saved does not exist.
            _ = input.add_neighbours_that_share_definitions();
            self.open.insert(root.clone(), OpenProject::new(input, documents));
        }
        self.open.get_mut(&root).context("the project is not open")
    }

    /// The projects of all folders, and those of single files that are open.
    pub fn all(&mut self, documents: &Documents) -> impl Iterator<Item = &mut OpenProject> {
        for folder in self.folders.clone() {
            self.open_folder(&folder, documents);
        }
        self.open.values_mut()
    }

    /// Returns whether the folder is open now.
    fn open_folder(&mut self, folder: &str, documents: &Documents) -> bool {
        if !self.open.contains_key(folder) && !self.unreadable_folders.contains(folder) {
            match Input::open(Path::new(folder), self.options) {
                Ok(input) => _ = self.open.insert(folder.to_owned(), OpenProject::new(input, documents)),
                Err(error) => {
                    messages::note(format_args!("the files of a folder are checked one by one: {error:#}"));
                    self.unreadable_folders.insert(folder.to_owned());
                }
            }
        }
        self.open.contains_key(folder)
    }
}

impl OpenProject {
    fn new(input: Input, documents: &Documents) -> Self {
        let mut project = Self {
            input,
            loaded: None,
            has_all_imports: false,
        };
        project.take_documents(documents);
        project
    }

    /// The problems of a service. After a small edit, the workspace checks only a part of it, and the disk is not touched.
    pub fn check(&mut self, entry: &str, documents: &Documents) -> Result<CheckedService> {
        self.load(entry, documents)?;
        let checked = self.input.workspace.check(&OpenService::new(entry));
        let checked = checked.with_context(|| format!("{entry} was not loaded"))?;

        let missing_files = missing_files(&checked);
        let confirmed = self
            .loaded
            .as_mut()
            .and_then(|loaded| loaded.missing_files.replace(missing_files.clone()));
        if confirmed.is_some_and(|confirmed| !missing_files.is_subset(&confirmed)) {
            // The edit names a file that has not been looked for yet.
            self.loaded = None;
            return self.check(entry, documents);
        }
        Ok(checked)
    }

    /// A service with its full analysis.
    pub fn service(&mut self, entry: &str, documents: &Documents) -> Result<Service> {
        self.load(entry, documents)?;
        let layout = self.loaded.as_ref().context("no service is loaded")?.layout.clone();
        let analysis: Arc<Analysis> = self.input.analyse(entry)?;
        Ok(Service {
            entry: entry.to_owned(),
            analysis,
            layout,
        })
    }

    /// The entry files whose check reads one of some files.
    pub fn entries_that_read(&mut self, paths: &[&str], documents: &Documents) -> Vec<String> {
        self.read_all_imports(documents);
        self.input
            .workspace
            .project()
            .entries_that_read(self.input.surrounding_folder(), paths)
    }

    /// Reads what the services of the folder import from outside it.
    pub fn read_all_imports(&mut self, documents: &Documents) {
        if std::mem::replace(&mut self.has_all_imports, true) {
            return;
        }
        for entry in self
            .input
            .inventory()
            .into_iter()
            .flat_map(|inventory| inventory.entries)
        {
            // An import that is no text is reported when its service is checked.
            _ = self
                .input
                .workspace
                .change_project(|files| disk::add_imports(files, &entry.path));
        }
        self.take_documents(documents);
    }

    fn load(&mut self, entry: &str, documents: &Documents) -> Result<()> {
        if self.loaded.as_ref().is_some_and(|loaded| loaded.entry == entry) {
            return Ok(());
        }
        self.loaded = None;
        if self.input.workspace.project().source(entry).is_none() {
            self.input.workspace.set_file(entry, read(entry, documents)?);
        }
        // A file that is read from the disk may be open too, and its document may import yet other files.
        loop {
            self.input.read_profiles_of(entry)?;
            // The layout file may have had trial values, and have none now.
            self.input
                .workspace
                .set_trial_values(entry, TrialValues::in_design(None));
            let service = self.input.load_service(entry, None);
            if !self.take_documents(documents) {
                let Service { entry, layout, .. } = service?;
                self.loaded = Some(LoadedService {
                    entry,
                    layout,
                    missing_files: None,
                });
                return Ok(());
            }
        }
    }

    /// Returns whether that has changed any file.
    fn take_documents(&mut self, documents: &Documents) -> bool {
        let mut has_changed = false;
        for (path, document) in documents {
            if self.takes(path) && self.input.workspace.project().source(path) != Some(&document.source) {
                self.input.workspace.set_file(path, document.source.clone());
                has_changed = true;
            }
        }
        has_changed
    }

    /// Whether a file belongs to the project, or would if it were saved.
    fn takes(&self, file: &str) -> bool {
        let is_in_folder = self.input.folder().is_some_and(|folder| path::is_within(file, folder));
        self.input.workspace.project().file(file).is_some() || (is_in_folder && path::is_yaml(file))
    }
}

/// The text of a document, or else of the file on the disk.
pub(super) fn read(path: &str, documents: &Documents) -> Result<Source> {
    match documents.get(path) {
        Some(document) => Ok(document.source.clone()),
        None => disk::read_source(path),
    }
}

/// The problems that a file on the disk might settle, each by its message.
fn missing_files(checked: &CheckedService) -> BTreeSet<String> {
    let rules = [Rule::MissingImport, Rule::MissingArtifact, Rule::Target].map(Rule::id);
    let problems = checked
        .problems
        .iter()
        .filter(|problem| rules.contains(&problem.rule.as_str()));
    let imports = checked.missing.iter().map(|import| format!("{import:?}"));
    problems.map(|problem| problem.message.clone()).chain(imports).collect()
}
