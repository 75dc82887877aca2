//! What a user sets for checking a design, outside its files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tela_text::Source;
use tela_tosca::project::Choices;

use super::move_keys;

/// The inputs of the checks that are not written in any TOSCA file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckOptions {
    /// Trial values for the inputs of each service, as a YAML map, by the path of the service.
    pub trial_values: BTreeMap<String, Source>,
    /// The implementations and nodes that the user has chosen where several match.
    pub choices: Choices,
    /// Whether the style rules are on.
    pub is_strict: bool,
}

impl CheckOptions {
    pub(super) fn retain_files(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.trial_values.retain(|path, _| is_kept(path));
        self.choices.retain_files(&is_kept);
    }

    pub(super) fn move_files(&mut self, new_path: impl Fn(&str) -> String) {
        move_keys(&mut self.trial_values, &new_path);
        self.choices.move_files(&new_path);
    }
}
