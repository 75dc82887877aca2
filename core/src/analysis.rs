//! The front door: one entry file of a project, read and checked, and all that can be asked of it.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use crate::diagnostic::{Diagnostic, Severity};
use crate::diff::{Diff, Revision};
use crate::edit::{self, Change, Edit, EditError, Origin, Slot, Subject};
use crate::findings::Findings;
use crate::flatten::{self, FlattenError, Flattened};
use crate::project::{Missing, Project, Role, Scope, Settings};
use crate::rehearsal::{self, Rehearsal, Scenario};
use crate::resolved::{self, ResolvedService};
use crate::substitution::Caller;
use crate::text::{Cursor, Region};
use crate::topology::{Catalog, Facts, Service};
use crate::view::{
    self, Completion, DataFlow, Dialects, Form, Graph, Hover, NodeType, Problem, Reference, Targets, TypeEntry, Usage,
};
use crate::yaml::Reach;
use crate::{assist, substitution, summary};

/// What is known about one entry file. It is a snapshot: later changes to the project do not reach it.
#[derive(Debug)]
pub struct Analysis {
    service: Service,
    catalog: Arc<Catalog>,
    caller: Option<Caller>,
    findings: OnceLock<Findings>,
}

impl Project {
    /// Reads and checks a file with all that it imports. None if the project has no such file.
    ///
    /// Any text gives an analysis: of a broken file, what could be read, and problems for the rest.
    pub fn analyse(&self, entry: &str) -> Option<Analysis> {
        let (service, catalog) = (Service::new(self, self.file(entry)?), Arc::new(Catalog::new(self)));
        Some(Analysis {
            service,
            catalog,
            caller: None,
            findings: OnceLock::new(),
        })
    }

    /// What a file imports, directly or not, that the project lacks. This is much quicker than an analysis.
    pub fn missing(&self, entry: &str) -> Vec<Missing> {
        self.file(entry)
            .map(|entry| Scope::new(self, entry).missing())
            .unwrap_or_default()
    }

    /// The paths at which the imports of a file would find files that the project lacks. A caller that reads files on
    /// demand adds those that exist, and asks again. Some of them would go before a file of a library.
    pub fn paths_to_read(&self, entry: &str) -> Vec<String> {
        self.file(entry)
            .map(|entry| Scope::new(self, entry).vacant_paths())
            .unwrap_or_default()
    }
}

impl Analysis {
    /// One problem for each cause: the entry file's first, then those of the files that it imports, each from top to
    /// bottom. What a library gets wrong without stopping the service is one warning.
    pub fn problems(&self) -> Vec<Problem> {
        let causes = summary::summarise(self.facts(), self.diagnostics());
        causes
            .iter()
            .map(|cause| view::problem_of_cause(self.facts(), cause))
            .collect()
    }

    /// A problem for each place at fault, in the libraries too.
    pub fn problems_in_full(&self) -> Vec<Problem> {
        self.diagnostics()
            .iter()
            .map(|diagnostic| view::problem(self.facts(), diagnostic))
            .collect()
    }

    /// The dialect that the entry file is read in, among the others. None for 2.0, which has none.
    pub fn dialects(&self) -> Option<Dialects> {
        view::dialects(self.facts())
    }

    /// The problems as they count in a check of the whole folder, in which the entry file has a role.
    pub fn problems_as(&self, role: Role) -> Vec<Problem> {
        let mut problems = self.problems();
        if role == Role::UnusedDefinitions {
            let entry = &self.facts().entry().path;
            let is_settings = |problem: &Problem| Some(problem.region.file.as_str()) == self.settings().path();
            for problem in problems.iter_mut().filter(|problem| !is_settings(problem)) {
                if problem.severity == Severity::Error && problem.region.file == *entry && problem.help.is_none() {
                    problem.help = Some("this is only a warning, since the package does not use the file".to_owned());
                }
                problem.severity = Severity::Warning;
            }
        }
        problems
    }

    /// What the entry file imports, directly or not, that the project lacks.
    pub fn missing(&self) -> Vec<Missing> {
        self.facts().types.scope.missing()
    }

    /// The settings of the entry file.
    pub fn settings(&self) -> &Settings {
        self.catalog.project.settings(&self.facts().entry().path)
    }

    /// The paths of the entry file and of the files that it imports, directly or not.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.facts().types.scope.files().map(|file| file.path.as_str())
    }

    /// The paths of the other services that belong to this one: those that it imports, those that may implement its
    /// nodes, and those that `TOSCA.meta` lists. Their problems are not among its own.
    pub fn companions(&self) -> BTreeSet<String> {
        let facts = self.facts();
        let imported = facts
            .types
            .scope
            .files()
            .filter(|file| file.document().substitution_mappings().is_some());
        let mut paths: BTreeSet<String> = imported.map(|file| file.path.clone()).collect();
        for node in facts
            .topology
            .node_ids()
            .filter(|&node| substitution::is_abstract(facts, node))
        {
            paths.extend(
                substitution::implementations(facts, node)
                    .remaining()
                    .iter()
                    .map(|candidate| candidate.pick.file.clone()),
            );
        }
        paths.extend(self.catalog.project.other_definitions());
        paths.remove(&facts.entry().path);
        paths
    }

    /// The service. None if the entry file is not well-formed YAML, or not TOSCA.
    pub fn graph(&self) -> Option<Graph> {
        self.facts()
            .entry()
            .document()
            .root
            .as_ref()
            .map(|_| view::graph(self.facts(), self.diagnostics()))
    }

    /// Whether the entry file, or one that it imports, is 1.x, so that [`Project::upgrade`] has something to do.
    pub fn can_upgrade(&self) -> bool {
        self.facts()
            .types
            .scope
            .files()
            .any(|file| !file.document().version.is_2() && file.document().envelope.is_empty())
    }

    /// The node types that the entry file can use, its own first.
    pub fn node_types(&self) -> Vec<NodeType> {
        view::node_types(self.facts())
    }

    /// The form of a part of the service, if it exists.
    pub fn form(&self, subject: &Subject) -> Option<Form> {
        view::form(self.facts(), self.diagnostics(), self.caller.as_ref(), subject)
    }

    /// The properties and attributes that a field could read.
    pub fn references(&self, slot: &Slot) -> Vec<Reference> {
        view::references(self.facts(), slot)
    }

    /// The types that the entry file can name, as a tree of derivation for each kind.
    pub fn types(&self) -> Vec<TypeEntry> {
        view::type_tree(self.facts(), self.diagnostics())
    }

    /// Where the name, the import or the script at a place is defined. That may be in a built-in file, whose text
    /// [`Project::source`] has.
    pub fn definition(&self, cursor: Cursor) -> Option<Region> {
        assist::definition(self.facts(), cursor)
    }

    /// Every place in the project at which the name at a place stands for the same thing.
    pub fn usages(&self, cursor: Cursor) -> Vec<Usage> {
        assist::usages(self.facts(), cursor).unwrap_or_default()
    }

    /// What the word at a place means.
    pub fn hover(&self, cursor: Cursor) -> Option<Hover> {
        assist::hover(self.facts(), cursor)
    }

    /// What may take the place of the word at a place, the likeliest first. The text need not be well-formed.
    pub fn completions(&self, cursor: Cursor) -> Vec<Completion> {
        assist::complete(self.facts(), cursor).unwrap_or_default()
    }

    /// Each path at which the file of an artifact may be.
    pub fn artifact_paths(&self) -> BTreeSet<String> {
        self.facts()
            .topology
            .artifact_files
            .iter()
            .flat_map(|name| self.facts().places(name.node()))
            .collect()
    }

    /// The YAML of some nodes, with their comments.
    pub fn copy(&self, nodes: &[String]) -> String {
        edit::copy(self.facts(), nodes)
    }

    /// What the rest of the service says of some nodes, and would lose with them.
    pub fn incoming_references(&self, nodes: &[String]) -> edit::IncomingReferences {
        edit::IncomingReferences::of(self.facts(), nodes)
    }

    /// Who reads what.
    pub fn data_flow(&self) -> DataFlow {
        view::data_flow(self.facts())
    }

    /// Where a line that starts at `origin` may end.
    pub fn targets(&self, origin: &Origin) -> Targets {
        view::targets(self.facts(), origin)
    }

    /// The files as they would be after an edit. Only the text that has to change does.
    pub fn edit(&self, edit: &Edit, reach: Reach) -> Result<Change, EditError> {
        edit::apply(self.facts(), &self.findings().found, edit, reach)
    }

    /// The analysis of an implementation, with the values that a node of this service passes to its inputs. None if
    /// there is no such node or file.
    pub fn enter(&self, node: &str, implementation: &str) -> Option<Analysis> {
        let (outer, project) = (self.facts(), &self.catalog.project);
        let (id, service) = (
            outer.topology.node_id(node)?,
            Service::new(project, project.file(implementation)?),
        );
        let listed = self
            .catalog
            .implementations()
            .find(|listed| listed.file.path == implementation);
        let caller = Some(Caller {
            node: node.to_owned(),
            arguments: substitution::arguments(outer, id, service.facts(&self.catalog)),
            match_result: listed.map(|listed| substitution::judge(outer, id, listed)),
        });
        Some(Analysis {
            service,
            catalog: self.catalog.clone(),
            caller,
            findings: OnceLock::new(),
        })
    }

    /// The service with each abstract node replaced by the nodes of its implementation, to any depth.
    ///
    /// Any file of the project with substitution mappings is a candidate. [`Project::choose`] decides among several.
    pub fn flatten(&self) -> Result<Flattened, FlattenError> {
        flatten::flatten(self.facts(), false)
    }

    /// The same as one file that holds the types of the project's other files, and so need not import them.
    ///
    /// A slip that a library may have is an error in a service. Where copying would bring one, the imports stay, and
    /// [`Flattened::needs`] has them.
    pub fn flatten_standalone(&self) -> Result<Flattened, FlattenError> {
        let errors = |flat: &Flattened| {
            let mut project = self.catalog.project.clone();
            project.insert(&flat.path, flat.source.clone());
            let problems = project
                .analyse(&flat.path)
                .map(|analysis| analysis.problems())
                .unwrap_or_default();
            problems
                .iter()
                .filter(|problem| problem.severity == Severity::Error)
                .count()
        };
        let standalone = flatten::flatten(self.facts(), true)?;
        match errors(&standalone) {
            0 => Ok(standalone),
            count => self.flatten().map(|importing| {
                if errors(&importing) < count {
                    importing
                } else {
                    standalone
                }
            }),
        }
    }

    /// What the service means, with all that it inherits and with each path followed.
    pub fn resolve(&self) -> ResolvedService {
        resolved::resolve(
            self.facts(),
            &resolved::Options {
                annotations: true,
                ..resolved::Options::default()
            },
        )
    }

    /// The same without descriptions, metadata and all else that no deployment acts on. A rewrite must keep this.
    pub fn resolve_meaning(&self) -> ResolvedService {
        resolved::resolve(self.facts(), &resolved::Options::default())
    }

    /// How this service, with its imports and implementations, differs from an older version, whatever their formatting.
    pub fn diff(&self, old: &Analysis) -> Diff {
        Revision::of_service(self).diff(&Revision::of_service(old))
    }

    /// Simulates a scenario. In an update, all that differs from the version `since` counts as changed.
    pub fn rehearse(&self, scenario: &Scenario, since: Option<&Analysis>) -> Rehearsal {
        rehearsal::rehearse(self.facts(), scenario, since.map(Self::facts))
    }

    /// The steps of a workflow as the nodes of a graph, if the service has that workflow.
    pub fn workflow_graph(&self, name: &str) -> Option<Graph> {
        view::workflow_graph(self.facts(), self.diagnostics(), name)
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        self.findings().shown()
    }

    fn findings(&self) -> &Findings {
        self.findings.get_or_init(|| Findings::of(self.facts()))
    }

    pub(crate) fn facts(&self) -> Facts<'_> {
        let facts = self.service.facts(&self.catalog);
        Facts {
            arguments: self.caller.as_ref().map_or(facts.arguments, |caller| &caller.arguments),
            ..facts
        }
    }
}
