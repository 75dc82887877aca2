//! Reads what one service of an input needs from the disk, and has the workspace analyse it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use tela_core::diagram::{Images, MAX_IMAGE_BYTES, image_url};
use tela_core::{
    Analysis, Binaries, Change, Design, Edit, MissingImport, NameKind, OpenService, Package, Source, TrialValues, view,
};

use super::Input;
use crate::bad_input::BadInput;
use crate::paths::{self, display, project_path};
use crate::{disk, messages};

/// A service of an input, with all that it imports.
pub struct Service {
    /// The project path of its entry file.
    pub entry: String,
    pub analysis: Arc<Analysis>,
    /// A design with no files, which holds what the service's layout file says.
    pub layout: Design,
}

impl Service {
    /// The service's layout file after an edit, if the edit changes it. That file stores positions, choices and trial values
    /// under the names of nodes, requirements and inputs.
    pub fn layout_file_after(&self, edit: &Edit, change: &Change) -> Option<Source> {
        let mut layout = self.layout.clone();
        layout.entry.clone_from(&self.entry);
        if let Some(choices) = &change.choices {
            layout.options.choices = choices.clone();
        }
        if let Edit::Rename {
            kind: NameKind::Node,
            old,
            new,
        } = edit
        {
            layout.follow_rename(old, new);
        }
        if let Some(values) = &change.trial_values {
            layout.options.trial_values.insert(self.entry.clone(), values.clone());
        }
        Some(layout.layout_file(&self.entry)).filter(|updated| *updated != self.layout.layout_file(&self.entry))
    }

    /// The paths that the service's artifacts name and that exist.
    pub fn artifacts_on_disk(&self) -> impl Iterator<Item = String> {
        let paths = self.analysis.artifact_paths().into_iter();
        paths.filter(|path| Path::new(path).exists())
    }
}

impl Input {
    /// Loads the service of the [entry file](Self::entry).
    pub fn load_main_service(&mut self, inputs: Option<&Path>) -> Result<Service> {
        let entry = self.entry()?;
        if self.is_settings_file(&entry) {
            bail!("{} holds settings, not a service", display(&entry));
        }
        self.load_service(&entry, inputs)
    }

    /// Loads one service. Its inputs get the values in the file `inputs`, or else the trial values of its layout file.
    pub fn load_service(&mut self, entry: &str, inputs: Option<&Path>) -> Result<Service> {
        if !self.is_archive {
            self.read_imports(entry)?;
        }
        self.require_text(entry)?;

        let layout = self.read_layout(entry);
        if let Some(values) = trial_values(entry, inputs, &layout)? {
            self.workspace.set_trial_values(entry, values);
        }
        let archived = self.package.as_ref().filter(|_| self.is_archive);
        let binaries = archived.map(|package| self.fingerprints(package)).unwrap_or_default();
        self.workspace.change_project(|project| {
            project.set_choices(layout.options.choices.clone());
            project.set_binaries(Some(binaries));
        });
        let mut service = Service {
            entry: entry.to_owned(),
            analysis: self.analyse(entry)?,
            layout,
        };

        // Only an analysis tells which files the artifacts name, and so which to look for on the disk.
        if !self.is_archive {
            let artifacts: Binaries = service.artifacts_on_disk().map(|path| (path, None)).collect();
            if !artifacts.is_empty() {
                self.read_playbooks(artifacts.keys());
                self.set_binaries(artifacts);
                self.refresh(&mut service)?;
            }
        }
        Ok(service)
    }

    /// Reads the pictures of a service's node types from the disk, and analyses it again if there are any. Returns their
    /// URLs by their paths.
    pub fn load_images(&mut self, service: &mut Service) -> Result<Images> {
        let mut images = Images::new();
        for path in view::image_paths(service.analysis.model()) {
            images.extend(
                self.read_image(&path)
                    .and_then(|content| image_url(&path, &content))
                    .map(|url| (path, url)),
            );
        }
        if !self.is_archive && !images.is_empty() {
            let known = service.artifacts_on_disk().chain(images.keys().cloned());
            self.set_binaries(known.map(|path| (path, None)).collect());
            self.refresh(service)?;
        }
        Ok(images)
    }

    /// Reads no more of a file than it takes to tell that it is too large.
    fn read_image(&self, path: &str) -> Option<Vec<u8>> {
        if let Some(source) = self.workspace.project().source(path) {
            return Some(source.encode());
        }
        if let Some(package) = self.package.as_ref().filter(|_| self.is_archive) {
            let (_, binary) = package
                .binaries()
                .iter()
                .find(|(inner, _)| paths::join(&self.root, inner) == path)?;
            return binary.blob.start(MAX_IMAGE_BYTES + 1).ok();
        }
        let file = Path::new(path).is_file().then(|| File::open(path).ok())??;
        let mut content = Vec::new();
        file.take(MAX_IMAGE_BYTES as u64 + 1).read_to_end(&mut content).ok()?;
        Some(content)
    }

    /// Adds the texts of those artifacts that are YAML, so that their syntax is checked. One that is no text stays unread.
    fn read_playbooks<'p>(&mut self, artifacts: impl Iterator<Item = &'p String>) {
        for path in artifacts.filter(|path| Package::is_yaml(path) && Path::new(path).is_file()) {
            if self.workspace.project().source(path).is_none()
                && let Ok(source) = disk::read_source(path)
            {
                self.workspace.set_file(path, source);
            }
        }
    }

    /// Analyses a service again, after the workspace has changed.
    pub fn refresh(&mut self, service: &mut Service) -> Result<()> {
        service.analysis = self.analyse(&service.entry)?;
        Ok(())
    }

    /// Analyses a file that the workspace already has.
    pub fn analyse(&mut self, entry: &str) -> Result<Arc<Analysis>> {
        let analysis = self.workspace.analysis(&OpenService::new(entry));
        analysis.with_context(|| format!("{} was not loaded", display(entry)))
    }

    /// Tells the project which files exist besides its texts.
    pub(super) fn set_binaries(&mut self, binaries: Binaries) {
        self.workspace
            .change_project(|project| project.set_binaries(Some(binaries)));
    }

    /// The fingerprints of a package's files that are not text, by their project paths.
    pub(super) fn fingerprints(&self, package: &Package) -> Binaries {
        package
            .binary_fingerprints()
            .into_iter()
            .map(|(path, fingerprint)| (paths::join(&self.root, &path), Some(fingerprint)))
            .collect()
    }

    /// Reads the imports of a service and of the files that `TOSCA.meta` lists, and the type repository around it.
    fn read_imports(&mut self, entry: &str) -> Result<()> {
        let listed = self.package.iter().flat_map(Package::other_definitions);
        let mut importers: Vec<String> = listed.map(|path| paths::join(&self.root, &path)).collect();
        importers.push(entry.to_owned());
        self.workspace.change_project(|project| {
            for importer in &importers {
                disk::add_imports(project, importer)?;
            }
            if let Some(repository) = project.type_repository(entry)
                && self.type_repositories.insert(repository.clone())
            {
                self.unread.extend(disk::add_definitions(project, &repository)?.unread);
            }
            Ok(())
        })
    }

    /// Fails if the entry file, or a file that it imports, is not text.
    fn require_text(&self, entry: &str) -> Result<()> {
        let project = self.workspace.project();
        for (path, error) in self.package.iter().flat_map(Package::undecodable_yaml_files) {
            let path = paths::join(&self.root, path);
            if path == entry
                || project
                    .missing_imports(entry)
                    .contains(&MissingImport::File(path.clone()))
            {
                bail!(BadInput::text(&path, &error));
            }
        }
        Ok(())
    }

    /// Reads the layout file of a service. The result is empty if there is none, or if it is faulty.
    fn read_layout(&self, entry: &str) -> Design {
        let path = Design::layout_path(entry);
        let read_from_disk = || Path::new(&path).is_file().then(|| disk::read_source(&path).ok())?;
        let source = self.workspace.project().source(&path).cloned().or_else(read_from_disk);

        let mut layout = Design::new("", BTreeMap::new());
        if let Some(source) = source
            && let Err(error) = layout.read_layout(entry, source.text())
        {
            messages::note(format_args!("{} is not used, since {error}", display(&path)));
        }
        layout
    }
}

/// The values for a service's inputs. Those of `--inputs` win over those of the layout file.
fn trial_values(entry: &str, inputs: Option<&Path>, layout: &Design) -> Result<Option<TrialValues>> {
    if let Some(inputs) = inputs {
        let path = project_path(inputs)?;
        return Ok(Some(TrialValues {
            source: disk::read_source(&path)?,
            path,
            is_complete: true,
        }));
    }
    Ok(layout.options.trial_values.get(entry).map(|source| TrialValues {
        path: Design::layout_path(entry),
        source: source.clone(),
        is_complete: false,
    }))
}
