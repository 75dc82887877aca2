//! The file `NAME.layout.yaml`, which lies beside the service `NAME.yaml` in a folder or an archive.
//!
//! It has what belongs to the service and is no part of TOSCA: the positions of its nodes, its notes, its trial values,
//! and the user's choices among implementations. An open design keeps these in its [`Canvas`](super::Canvas) and its
//! [`CheckOptions`](super::CheckOptions), so the layout files among its texts may be out of date until it is saved.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tela_diagram::Positions;
use tela_text::{FileId, Source, path};
use tela_tosca::project::{Binaries, Choice};

use super::layout_fingerprint::LayoutFingerprint;
use super::{Contents, Design, Drawing, NestedView, RestoreError};

/// The version of the format that this release writes.
const FORMAT: u32 = 1;
const SUFFIX: &str = ".layout.yaml";

/// The one key that every version of the format has.
#[derive(Deserialize)]
struct Header {
    tela_layout: u32,
}

/// The content of a layout file. All its paths are relative to the folder of the file.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct LayoutFile {
    /// The version of the format.
    tela_layout: u32,
    #[serde(default)]
    positions: Positions,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    nesting: Option<NestedView>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    drawing: Option<Drawing>,
    /// The trial values are kept as YAML text, so that they keep their quotes.
    #[serde(rename = "inputs", default, skip_serializing_if = "String::is_empty")]
    trial_values: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    choices: Vec<Choice>,
    /// The files that the sender of a link left out. Only the layout file of the main service lists them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    left_out: BTreeSet<String>,
}

impl LayoutFile {
    /// Reads any version of the format that was ever released.
    fn read(text: &str) -> Result<Self, RestoreError> {
        // Tela's parser quickly refuses a text that is too deep or expands too far, which serde_yaml is slow to do.
        tela_yaml::parse(FileId(0), text).map_err(|_| RestoreError::Damaged)?;

        let header: Header = serde_yaml::from_str(text).map_err(|_| RestoreError::Damaged)?;
        if header.tela_layout > FORMAT {
            return Err(RestoreError::TooNew);
        }
        serde_yaml::from_str(text).map_err(|_| RestoreError::Damaged)
    }

    fn write(&self) -> Source {
        // Only a map whose keys are not strings can fail to serialise.
        serde_yaml::to_string(self).unwrap_or_default().as_str().into()
    }

    fn has_only_positions(&self) -> bool {
        self.nesting.is_none()
            && self.drawing.is_none()
            && self.trial_values.is_empty()
            && self.choices.is_empty()
            && self.left_out.is_empty()
    }

    fn is_empty(&self) -> bool {
        self.has_only_positions() && self.positions.is_empty()
    }
}

/// Whether a path is that of a layout file.
pub fn is_layout_file(path: &str) -> bool {
    path.ends_with(SUFFIX)
}

/// Takes the trial values out of the layout files among some texts, and returns the paths of those that had any.
pub(crate) fn remove_trial_values(texts: &mut BTreeMap<String, Source>) -> Vec<String> {
    let mut changed = Vec::new();
    for (path, source) in texts {
        if let Some(mut layout) = layout_with_trial_values(path, source) {
            layout.trial_values.clear();
            *source = layout.write();
            changed.push(path.clone());
        }
    }
    changed
}

/// The content of a file, if it is a readable layout file that has trial values.
fn layout_with_trial_values(path: &str, source: &Source) -> Option<LayoutFile> {
    if !is_layout_file(path) {
        return None;
    }
    LayoutFile::read(source.text())
        .ok()
        .filter(|layout| !layout.trial_values.is_empty())
}

impl Contents {
    /// Whether the text at a path can be read as a layout file.
    pub(crate) fn has_readable_layout(&self, path: &str) -> bool {
        self.texts
            .get(path)
            .is_some_and(|source| LayoutFile::read(source.text()).is_ok())
    }

    /// Marks paths from a service's layout file as left out. A path that is already marked keeps its fingerprint.
    fn add_left_out(&mut self, service: &str, relative_paths: &BTreeSet<String>) {
        let mut left_out = Binaries::new();
        for relative in relative_paths {
            let folder_slash = if relative.ends_with('/') { "/" } else { "" };
            left_out.insert(path::join(path::folder(service), relative) + folder_slash, None);
        }
        left_out.append(&mut self.left_out);
        self.left_out = left_out;
    }
}

/// Reading layout files.
impl Design {
    /// The path of the layout file of a service.
    pub fn layout_path(service: &str) -> String {
        format!("{}{}{SUFFIX}", path::folder(service), path::stem(service))
    }

    /// The path of each service that has a layout file, with the path of that file.
    pub fn services_with_layout_file(&self) -> Vec<(String, String)> {
        let texts = &self.contents.texts;
        let may_be_service =
            |path: &&String| path::is_yaml(path) || **path == self.entry || self.canvas.layout.contains_key(*path);
        texts
            .keys()
            .filter(may_be_service)
            .map(|service| (service.clone(), Self::layout_path(service)))
            .filter(|(_, layout_path)| texts.contains_key(layout_path))
            .collect()
    }

    /// Loads all the layout files among the design's files. Returns a message for each that cannot be read.
    pub fn read_layouts(&mut self) -> Vec<String> {
        let mut messages = Vec::new();
        for (service, layout_path) in self.services_with_layout_file() {
            let source = self.contents.texts[&layout_path].clone();
            if let Err(error) = self.read_layout(&service, source.text()) {
                messages.push(format!("`{layout_path}` is not used, since {error}"));
            }
        }
        messages
    }

    /// Loads the positions, the trial values and the choices of a service from the text of its layout file.
    pub fn read_layout(&mut self, service: &str, text: &str) -> Result<(), RestoreError> {
        let layout = LayoutFile::read(text)?;

        self.canvas.layout.insert(service.to_owned(), layout.positions);
        if let Some(nested_view) = layout.nesting {
            self.canvas.nesting.insert(service.to_owned(), nested_view);
        }
        match layout.drawing {
            Some(drawing) => self.canvas.drawings.insert(service.to_owned(), drawing),
            None => self.canvas.drawings.remove(service),
        };
        if !layout.trial_values.is_empty() {
            self.options
                .trial_values
                .insert(service.to_owned(), layout.trial_values.as_str().into());
        }
        for mut choice in layout.choices {
            choice.chosen.file = path::join(path::folder(service), &choice.chosen.file);
            self.options
                .choices
                .set(service, &choice.node, choice.need, Some(choice.chosen));
        }
        self.contents.add_left_out(service, &layout.left_out);
        Ok(())
    }
}

/// Writing layout files.
impl Design {
    /// The up-to-date layout file of a service. If the design has one that means the same, it is that one, byte for byte.
    pub fn layout_file(&self, service: &str) -> Source {
        let current = self.current_layout(service);
        let Some(existing) = self.contents.texts.get(&Self::layout_path(service)) else {
            return current.write();
        };
        match LayoutFile::read(existing.text()) {
            Ok(stored) if stored != current => current.write(),
            // A file that cannot be read may come from a newer release, and is not overwritten.
            Ok(_) | Err(_) => existing.clone(),
        }
    }

    /// What the layout file of a service should say now.
    fn current_layout(&self, service: &str) -> LayoutFile {
        let with_relative_paths = |choice: &Choice| {
            let mut choice = choice.clone();
            choice.file = path::file_name(service).to_owned();
            choice.chosen.file = path::relative(service, &choice.chosen.file);
            choice
        };

        let mut left_out = BTreeSet::new();
        if !self.contents.left_out.is_empty() && service == self.main_service() {
            left_out.extend(self.contents.still_left_out().map(|path| path::relative(service, path)));
        }

        let nested_view = self
            .canvas
            .nesting
            .get(service)
            .filter(|view| **view != NestedView::default());
        LayoutFile {
            tela_layout: FORMAT,
            positions: self.canvas.layout.get(service).cloned().unwrap_or_default(),
            nesting: nested_view.cloned(),
            drawing: self
                .canvas
                .drawings
                .get(service)
                .filter(|drawing| **drawing != Drawing::default())
                .cloned(),
            trial_values: self
                .options
                .trial_values
                .get(service)
                .map_or("", Source::text)
                .to_owned(),
            choices: self
                .options
                .choices
                .in_service(service)
                .map(with_relative_paths)
                .collect(),
            left_out,
        }
    }

    /// The design's texts, with the layout files among them brought up to date.
    pub(crate) fn texts_with_current_layouts(&self) -> BTreeMap<String, Source> {
        let mut texts = self.contents.texts.clone();
        for (service, layout_path) in self.services_with_layout_file() {
            texts.insert(layout_path, self.layout_file(&service));
        }
        texts
    }

    /// Writes the readable layout files among some paths from scratch, so that no comments or earlier values stay in them.
    pub(crate) fn rewrite_layout_files(&mut self, paths: &BTreeSet<String>) {
        for (service, layout_path) in self.services_with_layout_file() {
            if paths.contains(&layout_path)
                && let Ok(stored) = LayoutFile::read(self.contents.texts[&layout_path].text())
            {
                // A design that has not loaded its layout file knows less than the file does.
                let is_loaded = self.canvas.layout.contains_key(&service);
                let layout = if is_loaded {
                    self.current_layout(&service)
                } else {
                    stored
                };
                self.contents.texts.insert(layout_path, layout.write());
            }
        }
    }

    /// The services that have no layout file, and would lose something without one. Positions that the service gets by
    /// itself when it is opened are no loss.
    pub(crate) fn services_needing_layout_file(&self) -> Vec<String> {
        let needs_file = |service: &&String| {
            if self.contents.has(&Self::layout_path(service)) {
                return false;
            }
            let layout = self.current_layout(service);
            let is_automatic = || layout.has_only_positions() && self.has_automatic_positions(service);
            !layout.is_empty() && !is_automatic()
        };
        self.contents.texts.keys().filter(needs_file).cloned().collect()
    }

    /// Records that the positions of the open file were arranged automatically. Until they or the file change, an export
    /// need not have a layout file for them.
    pub fn record_automatic_layout(&mut self) {
        let fingerprint = self.fingerprint_with_positions(&self.entry);
        self.canvas.automatic_layouts.insert(self.entry.clone(), fingerprint);
    }

    fn has_automatic_positions(&self, service: &str) -> bool {
        self.canvas.automatic_layouts.get(service) == Some(&self.fingerprint_with_positions(service))
    }

    fn fingerprint_with_positions(&self, service: &str) -> LayoutFingerprint {
        LayoutFingerprint::of(
            self.contents.texts.get(service).cloned(),
            self.canvas.layout.get(service).cloned(),
        )
    }

    /// Whether any service has trial values, in the options or in a layout file.
    pub(crate) fn has_trial_values(&self) -> bool {
        let mut in_options = self.options.trial_values.iter();
        let mut texts = self.contents.texts.iter();
        in_options.any(|(service, values)| self.contents.has(service) && !values.text().trim().is_empty())
            || texts.any(|(path, source)| layout_with_trial_values(path, source).is_some())
    }

    /// Removes all trial values, from the options and from the layout files.
    pub(crate) fn drop_trial_values(&mut self) {
        self.options.trial_values.clear();
        remove_trial_values(&mut self.contents.texts);
    }
}
