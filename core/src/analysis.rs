//! One service of a project, read and checked, and all that can be asked about it.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use tela_checks::findings::ServiceDiagnostics;
use tela_checks::incremental::{Baseline, CheckedExcerpt};
use tela_checks::summary;
use tela_diagram::{ConnectionStart, DataFlow, Graph};
use tela_formats::design::CardValues;
use tela_rehearsal::{Rehearsal, Scenario};
use tela_rewrite::compose::{ComposeExport, export_compose};
use tela_rewrite::diff::{Diff, Revision};
use tela_rewrite::downgrade::{Downgrade, downgrade};
use tela_rewrite::edit::{self, Change, Edit, EditError, Slot, Subject, TargetChoice};
use tela_rewrite::flatten::{self, FlattenError, Flattened};
use tela_rewrite::upgrade::Remark;
use tela_text::{Cursor, Region, Severity};
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::project::{EntryRole, MissingImport, ProjectFiles, Settings};
use tela_tosca::resolved::ResolvedService;
use tela_tosca::service::LoadedService;
use tela_tosca::topology::SemanticModel;
use tela_view::assist::{self, Completion, Hover, NameOccurrence};
use tela_view::{
    self as view, ConnectionTargets, Dialects, Form, HouseRules, PaletteEntry, Problem, ReadableValue, TypeEntry,
};
use tela_yaml::Reach;

/// What is known about one entry file. It is a snapshot: later changes to the project do not reach it.
#[derive(Debug)]
pub struct Analysis {
    /// What edits and other rewrites work on. It is empty if the entry file has a syntax error.
    service: LoadedService,
    /// What is shown in place of that empty service: the entries that do parse.
    recovered: Option<LoadedService>,
    /// The checks run when their results are first needed.
    findings: OnceLock<ServiceDiagnostics>,
}

impl From<LoadedService> for Analysis {
    fn from(service: LoadedService) -> Self {
        Self {
            recovered: service.recovered(),
            service,
            findings: OnceLock::new(),
        }
    }
}

impl Analysis {
    /// The analysis of an excerpt. It has the problems of the whole service, and must not be asked for its templates.
    pub(crate) fn of_excerpt(CheckedExcerpt { service, diagnostics }: CheckedExcerpt) -> Self {
        Self {
            service,
            recovered: None,
            findings: diagnostics.into(),
        }
    }

    /// What is needed to check an edit of the entry file without checking everything again.
    pub(crate) fn baseline(&self) -> Option<Baseline> {
        Baseline::of(self.model(), self.findings())
    }

    /// One problem for each cause: the entry file's first, then those of the files that it imports, each from top to
    /// bottom. What a library gets wrong without stopping the service is one warning.
    pub fn problems(&self) -> Vec<Problem> {
        let causes = summary::summarise(self.model(), self.diagnostics());
        causes
            .iter()
            .map(|cause| view::problem_of_group(self.model(), cause))
            .collect()
    }

    /// A problem for each place at fault, in the libraries too.
    pub fn problems_in_full(&self) -> Vec<Problem> {
        self.diagnostics()
            .iter()
            .map(|diagnostic| view::problem(self.model(), diagnostic))
            .collect()
    }

    /// The problems that are not reported, since a `# tela: allow` comment excuses them.
    pub fn excused_problems(&self) -> Vec<Problem> {
        let excused = self.findings().excused.iter();
        excused
            .map(|diagnostic| view::problem(self.model(), diagnostic))
            .collect()
    }

    /// The house rules of the entry file's settings, each with the nodes that break it.
    pub fn house_rules(&self) -> HouseRules {
        view::house_rules(self.model())
    }

    /// The dialect that the entry file is read in, among the others. None for 2.0, which has none.
    pub fn dialects(&self) -> Option<Dialects> {
        view::dialects(self.model())
    }

    /// The problems as they count in a check of the whole folder, in which the entry file has a role.
    pub fn problems_as(&self, role: EntryRole) -> Vec<Problem> {
        let mut problems = self.problems();
        if role == EntryRole::UnusedDefinitions {
            let entry = &self.model().entry().path;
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
    pub fn missing(&self) -> Vec<MissingImport> {
        self.model().types.scope.missing_imports()
    }

    /// The files as they were when the analysis was made, with the trial values that it used.
    pub fn project(&self) -> &ProjectFiles {
        &self.service.model().types.scope.project
    }

    /// The settings of the entry file.
    pub fn settings(&self) -> &Settings {
        self.service.project().settings(&self.model().entry().path)
    }

    /// The path of the entry file.
    pub fn entry(&self) -> &str {
        &self.model().entry().path
    }

    /// The paths of the entry file and of the files that it imports, directly or not.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.shown_service().files()
    }

    /// The paths of the other services that belong to this one: those that it imports, those that may implement its
    /// nodes, and those that `TOSCA.meta` lists. Their problems are not among its own.
    pub fn related_services(&self) -> BTreeSet<String> {
        self.shown_service().related_services()
    }

    /// Whether the entry file is well-formed YAML and is TOSCA. Only then can it be edited, resolved or rewritten.
    pub fn is_readable(&self) -> bool {
        self.service.model().entry().document().root.is_some()
    }

    /// The nodes and relationships of the service, without the entries that have syntax errors. Returns `None` if
    /// nothing of the entry file can be read as TOSCA.
    pub fn graph(&self) -> Option<Graph> {
        self.graph_showing(&CardValues::new())
    }

    /// The same with the values that the user has chosen for the cards.
    pub fn graph_showing(&self, card_values: &CardValues) -> Option<Graph> {
        let root = self.model().entry().document().root.as_ref();
        root.map(|_| view::graph(self.model(), self.diagnostics(), card_values))
    }

    /// The values that the cards of a node's type could show.
    pub fn card_values(&self, node: &str, chosen: &CardValues) -> Vec<view::CardValue> {
        view::card_values(self.model(), node, chosen)
    }

    /// A document about the service, for a person to read.
    pub fn document(&self, title: &str, format: &view::DocumentFormat) -> String {
        view::document(
            self.model(),
            &self.graph().unwrap_or_default(),
            &self.problems(),
            title,
            format,
        )
    }

    /// A target for each mandatory requirement that has none. [`Edit::Complete`] with the same choices writes them.
    pub fn topology_completion(&self, choices: &[TargetChoice]) -> edit::TopologyCompletion {
        edit::propose_completion(self.model(), choices)
    }

    /// Whether the entry file, or one that it imports, is 1.x, so that [`Project::upgrade`](crate::Project::upgrade) has something to do.
    pub fn can_upgrade(&self) -> bool {
        self.service
            .model()
            .types
            .scope
            .files()
            .any(|file| file.document().version.can_upgrade() && file.document().envelope.is_empty())
    }

    /// The node types that the entry file can use, its own first.
    pub fn node_types(&self) -> Vec<PaletteEntry> {
        view::node_types(self.model())
    }

    /// The form of a part of the service, if it exists.
    pub fn form(&self, subject: &Subject) -> Option<Form> {
        view::form(
            self.model(),
            self.diagnostics(),
            self.service.implemented_node(),
            subject,
        )
    }

    /// The fields that some nodes have in common, each of which edits all of them.
    pub fn common_fields(&self, nodes: &[String]) -> Vec<view::Field> {
        view::common_fields(self.model(), self.diagnostics(), nodes)
    }

    /// The nodes and their properties as a table.
    pub fn table(&self, query: &view::TableQuery) -> view::Table {
        view::table(self.model(), self.diagnostics(), query)
    }

    /// The names and the values that have the words of a query, in any TOSCA file of the project.
    pub fn search(&self, query: &str) -> view::SearchResult {
        let model = self.model();
        view::search(&model.catalog.project, &model.entry().path, query)
    }

    /// The properties and attributes that a field could read.
    pub fn references(&self, slot: &Slot) -> Vec<ReadableValue> {
        view::readable_values(self.model(), slot)
    }

    /// The types that the entry file can name, as a tree of derivation for each kind.
    pub fn types(&self) -> Vec<TypeEntry> {
        view::type_tree(self.model(), self.diagnostics())
    }

    /// Where the name, the import or the script at a place is defined. That may be in a built-in file, whose text
    /// [`ProjectFiles::source`] has.
    pub fn definition(&self, cursor: &Cursor) -> Option<Region> {
        assist::definition(self.model(), cursor)
    }

    /// Every place in the project at which the name at a place stands for the same thing.
    pub fn usages(&self, cursor: &Cursor) -> Vec<NameOccurrence> {
        assist::usages(self.model(), cursor).unwrap_or_default()
    }

    /// What the word at a place means.
    pub fn hover(&self, cursor: &Cursor) -> Option<Hover> {
        assist::hover(self.model(), cursor)
    }

    /// What may take the place of the word at a place, the likeliest first. The text need not be well-formed.
    pub fn completions(&self, cursor: &Cursor) -> Vec<Completion> {
        assist::complete(self.model(), cursor).unwrap_or_default()
    }

    /// Each path at which the file of an artifact may be.
    pub fn artifact_paths(&self) -> BTreeSet<String> {
        self.shown_service().artifact_paths()
    }

    /// The YAML of some nodes, with their comments.
    pub fn copy(&self, nodes: &[String]) -> String {
        edit::copy_nodes(self.model(), nodes)
    }

    /// What the rest of the service says of some nodes, and would lose with them.
    pub fn incoming_references(&self, nodes: &[String]) -> edit::IncomingReferences {
        edit::IncomingReferences::of(self.model(), nodes)
    }

    /// Who reads what.
    pub fn data_flow(&self) -> DataFlow {
        view::data_flow(self.model())
    }

    /// Where a line that starts at `origin` may end.
    pub fn targets(&self, origin: &ConnectionStart) -> ConnectionTargets {
        view::targets(self.model(), origin)
    }

    /// The steps of a workflow at which a transition that starts at `origin` may end.
    pub fn step_targets(&self, workflow: &str, origin: &ConnectionStart) -> ConnectionTargets {
        view::step_targets(self.model(), workflow, origin)
    }

    /// The files as they would be after an edit. Only the text that has to change does.
    pub fn edit(&self, edit: &Edit, reach: Reach) -> Result<Change, EditError> {
        if self.recovered.is_some() {
            return Err(EditError::Unreadable);
        }
        edit::apply(self.model(), &self.findings().unadjusted, edit, reach)
    }

    /// The analysis of an implementation, with the values that a node of this service passes to its inputs. None if
    /// there is no such node or file.
    pub fn enter(&self, node: &str, implementation: &str) -> Option<Analysis> {
        self.service.load_implementation(node, implementation).map(Self::from)
    }

    /// The service with each abstract node replaced by the nodes of its implementation, to any depth.
    ///
    /// Any file of the project with substitution mappings is a candidate. [`ProjectFiles::set_choices`] decides among several.
    pub fn flatten(&self) -> Result<Flattened, FlattenError> {
        flatten::flatten(self.service.model())
    }

    /// The same as one file that holds the types of the project's other files, and so need not import them.
    ///
    /// A mistake that is tolerated in a library is an error in a service. Where copying would bring one, the imports stay, and
    /// [`Flattened::needed_files`] has them.
    pub fn flatten_standalone(&self) -> Result<Flattened, FlattenError> {
        flatten::flatten_standalone(&self.service)
    }

    /// The service as one file of Simple Profile 1.3 that its target can read, with what 1.3 cannot say.
    pub fn downgrade(&self) -> Result<Downgrade, FlattenError> {
        downgrade(&self.service)
    }

    /// The service as a Docker Compose file. The error names each node that Compose cannot express.
    pub fn export_compose(&self) -> Result<ComposeExport, Vec<Remark>> {
        export_compose(self.service.model(), self.diagnostics())
    }

    /// What the service means, with all that it inherits and with each path followed.
    pub fn resolve(&self) -> ResolvedService {
        self.service.resolve()
    }

    /// The same without descriptions, metadata and all else that no deployment acts on. A rewrite must keep this.
    pub fn resolve_meaning(&self) -> ResolvedService {
        self.service.resolve_meaning()
    }

    /// How this service, with its imports and implementations, differs from an older version, whatever their formatting.
    pub fn diff(&self, old: &Analysis) -> Diff {
        Revision::of_service(&self.service).diff(&Revision::of_service(&old.service))
    }

    /// Simulates a scenario. In an update, all that differs from the version `since` counts as changed.
    pub fn rehearse(&self, scenario: &Scenario, since: Option<&Analysis>) -> Rehearsal {
        tela_rehearsal::rehearse(self.service.model(), scenario, since.map(|since| since.service.model()))
    }

    /// The steps of a workflow as the nodes of a graph, if the service has that workflow.
    pub fn workflow_graph(&self, name: &str) -> Option<Graph> {
        view::workflow_graph(self.model(), self.diagnostics(), name)
    }

    fn shown_service(&self) -> &LoadedService {
        self.recovered.as_ref().unwrap_or(&self.service)
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        self.findings().shown()
    }

    fn findings(&self) -> &ServiceDiagnostics {
        self.findings.get_or_init(|| ServiceDiagnostics::of(self.model()))
    }

    /// The loaded service, which gives its resolved form and its related services.
    pub fn service(&self) -> &LoadedService {
        &self.service
    }

    /// The semantic model: the types and the topology.
    pub fn model(&self) -> SemanticModel<'_> {
        self.shown_service().model()
    }
}
