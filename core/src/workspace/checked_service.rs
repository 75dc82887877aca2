//! The results of checking a service, which are kept after its much larger analysis is gone.

use std::collections::BTreeSet;

use tela_text::path;
use tela_tosca::project::MissingImport;
use tela_tosca::substitution;
use tela_view::Problem;

use crate::Analysis;

/// What a report needs of one service, and what that depends on.
#[derive(Debug)]
pub struct CheckedService {
    /// See [`Analysis::problems`].
    pub problems: Vec<Problem>,
    /// What it imports and the project lacks.
    pub missing: Vec<MissingImport>,
    /// The paths of the entry file and of all that it imports.
    pub files: BTreeSet<String>,
    /// Whether any file of the project could come to matter: by declaring a profile that is missing, or by
    /// implementing an abstract node.
    searches_project: bool,
}

impl CheckedService {
    pub(super) fn of(analysis: &Analysis) -> Self {
        let model = analysis.model();
        let has_abstract_node = model
            .topology
            .node_ids()
            .any(|node| substitution::is_abstract(model, node));
        let missing = analysis.missing();
        Self {
            problems: analysis.problems(),
            files: analysis.files().map(str::to_owned).collect(),
            searches_project: has_abstract_node || !missing.is_empty(),
            missing,
        }
    }

    /// Whether a new text for an existing file may change these results.
    pub fn may_depend_on(&self, file: &str) -> bool {
        let may_configure_project = !path::is_yaml(file) || path::file_name(file) == crate::Settings::FILE_NAME;
        self.searches_project || may_configure_project || self.files.contains(file)
    }
}
