//! `NAME.layout.yaml`, which keeps beside `NAME.yaml` what is no part of TOSCA: positions, trial values and choices.

use serde::{Deserialize, Serialize};

use super::choices::Choice;
use super::{Design, Positions, RestoreError, path};
use crate::text::Source;

const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Header {
    tela_layout: u32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct LayoutFile {
    tela_layout: u32,
    #[serde(default)]
    positions: Positions,
    /// As text, so that the values keep their quotes.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    inputs: String,
    /// Their paths start from the folder of the file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    choices: Vec<Choice>,
}

impl LayoutFile {
    /// Opens every format that was ever released.
    fn read(text: &str) -> Result<Self, RestoreError> {
        // This parser refuses what is too deep or expands too far, and serde_yaml is slow to.
        crate::yaml::parse(crate::text::FileId(0), text).map_err(|_| RestoreError::Damaged)?;
        let Header { tela_layout } = serde_yaml::from_str(text).map_err(|_| RestoreError::Damaged)?;
        if tela_layout > FORMAT {
            return Err(RestoreError::TooNew);
        }
        serde_yaml::from_str(text).map_err(|_| RestoreError::Damaged)
    }
}

impl Design {
    /// The path of the layout file of a service.
    pub fn layout_path(service: &str) -> String {
        format!("{}{}.layout.yaml", path::folder(service), path::stem(service))
    }

    /// Takes the positions, the trial values and the choices of a service from the text of its layout file.
    pub fn read_layout(&mut self, service: &str, text: &str) -> Result<(), RestoreError> {
        let LayoutFile { positions, inputs, choices, .. } = LayoutFile::read(text)?;
        self.layout.insert(service.to_owned(), positions);
        self.trials.extend((!inputs.is_empty()).then(|| (service.to_owned(), inputs.as_str().into())));
        for Choice { node, need, mut chosen, .. } in choices {
            chosen.file = path::join(path::folder(service), &chosen.file);
            self.choices.set(service, &node, need, Some(chosen));
        }
        Ok(())
    }

    /// The layout file of a service. If the design has one that says the same, it is that one, to the byte.
    pub fn layout_file(&self, service: &str) -> Source {
        let beside = |choice: &Choice| {
            let mut choice = Choice { file: path::file_name(service).to_owned(), ..choice.clone() };
            choice.chosen.file = path::relative(service, &choice.chosen.file);
            choice
        };
        let layout = LayoutFile {
            tela_layout: FORMAT,
            positions: self.layout.get(service).cloned().unwrap_or_default(),
            inputs: self.trials.get(service).map(|values| values.text().to_owned()).unwrap_or_default(),
            choices: self.choices.of(service).map(beside).collect(),
        };
        // One that cannot be read may be of a newer release, and is not written over.
        let kept = self
            .files
            .get(&Self::layout_path(service))
            .filter(|own| LayoutFile::read(own.text()).map_or(true, |own| own == layout));
        // Only a map whose keys are not strings can fail to serialise.
        kept.cloned().unwrap_or_else(|| serde_yaml::to_string(&layout).unwrap_or_default().as_str().into())
    }

    /// Each service that has a layout file, with the path of that.
    pub(crate) fn laid_out(&self) -> Vec<(String, String)> {
        let pairs =
            self.files.keys().filter(|path| path::is_yaml(path)).map(|path| (path.clone(), Self::layout_path(path)));
        pairs.filter(|(_, layout)| self.files.contains_key(layout)).collect()
    }
}
