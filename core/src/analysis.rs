//! The front door: one entry file of a project, read and checked, and all that can be asked of it.

use crate::checks;
use crate::diagnostic::Diagnostic;
use crate::edit::{self, Change, Edit, EditError, Origin, Subject};
use crate::project::{Missing, Project, Scope};
use crate::topology::{Facts, Topology};
use crate::types::{Index, Types};
use crate::view::{self, Form, Graph, NodeType, Problem, Targets};
use crate::yaml::Reach;

/// What is known about one entry file. It is a snapshot: later changes to the project do not reach it.
#[derive(Debug)]
pub struct Analysis {
    types: Types,
    index: Index,
    topology: Topology,
    diagnostics: Vec<Diagnostic>,
}

impl Project {
    /// Reads and checks a file with all that it imports. None if the project has no such file.
    ///
    /// Any text gives an analysis: of a broken file, what could be read, and problems for the rest.
    pub fn analyse(&self, entry: &str) -> Option<Analysis> {
        let mut index = Index::default();
        let types = Types::new(Scope::new(self, self.file(entry)?), &mut index);
        let topology = Topology::new(&types, &mut index);
        let diagnostics = checks::run(Facts { types: &types, index: &index, topology: &topology });
        Some(Analysis { types, index, topology, diagnostics })
    }

    /// What a file imports, directly or not, that the project lacks. This is much quicker than an analysis.
    pub fn missing(&self, entry: &str) -> Vec<Missing> {
        self.file(entry).map(|entry| Scope::new(self, entry).missing()).unwrap_or_default()
    }
}

impl Analysis {
    /// Every problem: the entry file's first, then those of the files that it imports, each from top to bottom.
    pub fn problems(&self) -> Vec<Problem> {
        let entry = self.facts().entry().id;
        let (own, imported): (Vec<&Diagnostic>, Vec<&Diagnostic>) =
            self.diagnostics.iter().partition(|diagnostic| diagnostic.span.file == entry);
        own.into_iter().chain(imported).map(|diagnostic| view::problem(self.facts(), diagnostic)).collect()
    }

    /// The paths of the entry file and of the files that it imports, directly or not.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.types.scope.files().map(|file| file.path.as_str())
    }

    /// The service. None if the entry file is not well-formed YAML, or not TOSCA.
    pub fn graph(&self) -> Option<Graph> {
        self.facts().entry().document().root.as_ref().map(|_| view::graph(self.facts(), &self.diagnostics))
    }

    /// The node types that the entry file can use, its own first.
    pub fn node_types(&self) -> Vec<NodeType> {
        view::node_types(self.facts())
    }

    /// The form of a part of the service, if it exists.
    pub fn form(&self, subject: &Subject) -> Option<Form> {
        view::form(self.facts(), &self.diagnostics, subject)
    }

    /// Where a line that starts at `origin` may end.
    pub fn targets(&self, origin: &Origin) -> Targets {
        view::targets(self.facts(), origin)
    }

    /// The files as they would be after an edit. Only the text that has to change does.
    pub fn edit(&self, edit: &Edit, reach: Reach) -> Result<Change, EditError> {
        edit::apply(self.facts(), &self.diagnostics, edit, reach)
    }

    pub(crate) fn facts(&self) -> Facts<'_> {
        Facts { types: &self.types, index: &self.index, topology: &self.topology }
    }
}
