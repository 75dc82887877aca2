//! `NAME.layout.yaml`, which keeps beside `NAME.yaml` what is no part of TOSCA: the layout, trial values and choices.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tela_diagram::Positions;
use tela_text::{Fingerprint, Source, path};
use tela_tosca::project::{Binaries, Choice};

use super::{Design, Nesting, RestoreError};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Header {
    tela_layout: u32,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct LayoutFile {
    tela_layout: u32,
    #[serde(default)]
    positions: Positions,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    nesting: Option<Nesting>,
    /// As text, so that the values keep their quotes.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    inputs: String,
    /// Their paths start from the folder of the file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    choices: Vec<Choice>,
    /// Only that of the project's service has these. Their paths start from the folder of the file too.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    left_out: BTreeSet<String>,
}

impl LayoutFile {
    /// Opens every format that was ever released.
    fn read(text: &str) -> Result<Self, RestoreError> {
        // This parser refuses what is too deep or expands too far, and serde_yaml is slow to.
        tela_yaml::parse(tela_text::FileId(0), text).map_err(|_| RestoreError::Damaged)?;
        let Header { tela_layout } = serde_yaml::from_str(text).map_err(|_| RestoreError::Damaged)?;
        if tela_layout > FORMAT {
            return Err(RestoreError::TooNew);
        }
        serde_yaml::from_str(text).map_err(|_| RestoreError::Damaged)
    }

    fn write(&self) -> Source {
        // Only a map whose keys are not strings can fail to serialise.
        serde_yaml::to_string(self).unwrap_or_default().as_str().into()
    }
}

pub fn is_layout_file(path: &str) -> bool {
    path.ends_with(".layout.yaml")
}

/// None if it is no layout file that can be read, or has no trial values.
pub(crate) fn layout_without_trial_values(path: &str, source: &Source) -> Option<Source> {
    let layout = is_layout_file(path).then(|| LayoutFile::read(source.text()).ok())??;
    (!layout.inputs.is_empty()).then(|| {
        LayoutFile {
            inputs: String::new(),
            ..layout
        }
        .write()
    })
}

impl Design {
    /// The path of the layout file of a service.
    pub fn layout_path(service: &str) -> String {
        format!("{}{}.layout.yaml", path::folder(service), path::stem(service))
    }

    /// Takes the layout, the trial values and the choices of a service from the text of its layout file.
    pub fn read_layout(&mut self, service: &str, text: &str) -> Result<(), RestoreError> {
        let LayoutFile {
            positions,
            nesting,
            inputs,
            choices,
            left_out,
            ..
        } = LayoutFile::read(text)?;
        self.canvas.layout.insert(service.to_owned(), positions);
        self.canvas
            .nesting
            .extend(nesting.map(|nesting| (service.to_owned(), nesting)));
        self.options
            .trials
            .extend((!inputs.is_empty()).then(|| (service.to_owned(), inputs.as_str().into())));
        for Choice {
            node, need, mut chosen, ..
        } in choices
        {
            chosen.file = path::join(path::folder(service), &chosen.file);
            self.options.choices.set(service, &node, need, Some(chosen));
        }
        let from_root = |written: &String| {
            let slash = if written.ends_with('/') { "/" } else { "" };
            (path::join(path::folder(service), written) + slash, None)
        };
        let mut left_out: Binaries = left_out.iter().map(from_root).collect();
        left_out.append(&mut self.contents.left_out);
        self.contents.left_out = left_out;
        Ok(())
    }

    fn layout_of(&self, service: &str) -> LayoutFile {
        let beside = |choice: &Choice| {
            let mut choice = Choice {
                file: path::file_name(service).to_owned(),
                ..choice.clone()
            };
            choice.chosen.file = path::relative(service, &choice.chosen.file);
            choice
        };
        let is_main = !self.contents.left_out.is_empty() && service == self.main();
        LayoutFile {
            tela_layout: FORMAT,
            positions: self.canvas.layout.get(service).cloned().unwrap_or_default(),
            nesting: self
                .canvas
                .nesting
                .get(service)
                .filter(|nesting| **nesting != Nesting::default())
                .cloned(),
            inputs: self
                .options
                .trials
                .get(service)
                .map(|values| values.text().to_owned())
                .unwrap_or_default(),
            choices: self.options.choices.of(service).map(beside).collect(),
            left_out: self
                .contents
                .lacking()
                .filter(|_| is_main)
                .map(|path| path::relative(service, path))
                .collect(),
        }
    }

    /// The layout file of a service. If the design has one that says the same, it is that one, to the byte.
    pub fn layout_file(&self, service: &str) -> Source {
        let layout = self.layout_of(service);
        // One that cannot be read may be of a newer release, and is not written over.
        let kept = self
            .contents
            .texts
            .get(&Self::layout_path(service))
            .filter(|source| LayoutFile::read(source.text()).map_or(true, |stored| stored == layout));
        kept.cloned().unwrap_or_else(|| layout.write())
    }

    /// Each service that has a layout file, with the path of that.
    pub fn laid_out(&self) -> Vec<(String, String)> {
        let may_be_service =
            |path: &&String| path::is_yaml(path) || **path == self.entry || self.canvas.layout.contains_key(*path);
        let pairs = self
            .contents
            .texts
            .keys()
            .filter(may_be_service)
            .map(|path| (path.clone(), Self::layout_path(path)));
        pairs
            .filter(|(_, layout)| self.contents.texts.contains_key(layout))
            .collect()
    }

    pub(crate) fn can_read_layout(&self, path: &str) -> bool {
        self.contents
            .texts
            .get(path)
            .is_some_and(|source| LayoutFile::read(source.text()).is_ok())
    }

    /// Its texts, with the layout files up to date.
    pub(crate) fn files_with_layouts(&self) -> BTreeMap<String, Source> {
        let mut texts = self.contents.texts.clone();
        texts.extend(
            self.laid_out()
                .into_iter()
                .map(|(service, layout)| (layout, self.layout_file(&service))),
        );
        texts
    }

    /// Writes the readable layout files among some paths anew, so that nothing stays of their comments or of earlier
    /// values.
    pub(crate) fn write_layouts(&mut self, paths: &BTreeSet<String>) {
        for (service, path) in self.laid_out().into_iter().filter(|(_, path)| paths.contains(path)) {
            let Ok(written) = LayoutFile::read(self.contents.texts[&path].text()) else {
                continue;
            };
            // A design that has not taken its layout file in knows less than the file does.
            let layout = if self.canvas.layout.contains_key(&service) {
                self.layout_of(&service)
            } else {
                written
            };
            self.contents.texts.insert(path, layout.write());
        }
    }

    /// The services that have something to keep in a layout file, and no such file.
    pub(crate) fn services_without_layout_file(&self) -> Vec<String> {
        let nothing = LayoutFile {
            tela_layout: FORMAT,
            ..LayoutFile::default()
        };
        let needs_one =
            |path: &&String| !self.contents.has(&Self::layout_path(path)) && self.layout_of(path) != nothing;
        self.contents.texts.keys().filter(needs_one).cloned().collect()
    }

    /// Says that the positions of the open file are those that it gets by itself. Until they or the file change, an
    /// export has no need to keep them.
    pub fn note_first_arrangement(&mut self) {
        self.canvas
            .first_arrangements
            .insert(self.entry.clone(), self.arrangement(&self.entry));
    }

    /// Whether opening the service anew gives all that its layout file would.
    pub(crate) fn is_as_first_arranged(&self, service: &str) -> bool {
        let LayoutFile {
            nesting,
            inputs,
            choices,
            left_out,
            ..
        } = self.layout_of(service);
        let has_only_positions = nesting.is_none() && inputs.is_empty() && choices.is_empty() && left_out.is_empty();
        has_only_positions && self.canvas.first_arrangements.get(service) == Some(&self.arrangement(service))
    }

    fn arrangement(&self, service: &str) -> Fingerprint {
        let text = self.contents.texts.get(service).map_or("", Source::text);
        let positions = serde_json::to_string(&self.canvas.layout.get(service)).unwrap_or_default();
        Fingerprint::of([text, &positions].concat().as_bytes())
    }

    /// Whether any of its services has trial values, if only in a layout file.
    pub(crate) fn has_trial_values(&self) -> bool {
        self.options
            .trials
            .iter()
            .any(|(service, values)| self.contents.has(service) && !values.text().trim().is_empty())
            || self
                .contents
                .texts
                .iter()
                .any(|(path, source)| layout_without_trial_values(path, source).is_some())
    }

    pub(crate) fn drop_trial_values(&mut self) {
        self.options.trials.clear();
        for (path, source) in &mut self.contents.texts {
            if let Some(without) = layout_without_trial_values(path, source) {
                *source = without;
            }
        }
    }
}
