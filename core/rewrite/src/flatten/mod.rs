//! Replaces each abstract node by the nodes of its implementation, for orchestrators that cannot substitute.

mod comments;
mod groupings;
mod inherited;
mod local_files;
mod nodes;
mod notes;
mod paths;
mod proof;
mod sections;
mod values;
mod vocabulary;
mod workflows;

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use tela_checks::summary;
use tela_text::collections::{IndexMap, IndexSet};
use tela_text::{Severity, Source, Span, path};
use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::resolved::MeaningChange;
use tela_tosca::service::LoadedService;
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT, Tree};
use tela_tosca::topology::{NodeId, SemanticModel, Service};
use tela_yaml::{Draft, Reach, Value};
use vocabulary::Vocabulary;

/// A service with no abstract nodes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flattened {
    /// A free path beside the entry file. The imports of the new file count on that folder.
    pub path: String,
    /// The new file.
    pub source: Source,
    /// Each abstract node, by the name that its parts start with, and the path of its implementation.
    pub substitutions: Vec<(String, String)>,
    /// What could not be carried over as it was, a sentence each. Names are in backticks.
    pub notes: Vec<String>,
    /// The paths of the project's files that the new file imports, or names as scripts and the like.
    pub needs: Vec<String>,
    /// Where the new service does not mean what the old one does with its implementations. If there are any, it should
    /// not be used unseen.
    pub meaning_changes: Vec<MeaningChange>,
}

/// Why a service cannot be flattened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct FlattenError {
    /// The cause. Names are in backticks.
    pub message: String,
    /// The node of the entry file in which it lies.
    pub node: Option<String>,
    /// Whether choosing among several implementations would settle it.
    pub needs_choice: bool,
}

impl FlattenError {
    fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            node: None,
            needs_choice: false,
        }
    }
}

type Flat<T> = Result<T, FlattenError>;

/// Writes the parts of the new service.
struct Flattener<'t> {
    tree: &'t Tree<'t>,
    vocabulary: Vocabulary,
    /// The inner inputs that nothing feeds, which become inputs of the new service.
    inputs: IndexMap<String, Value>,
    /// The inputs of the new service that have been read since the present workflow began.
    service_inputs_read: HashSet<String>,
    /// The text of each step of the present workflow whose target is an abstract node, with that node.
    steps_on_abstract_nodes: Vec<(Span, NodeId)>,
    /// The new names of the inputs of workflows, by the places of the old ones.
    workflow_inputs: HashMap<(InstanceId, Span), String>,
    /// The places of the paths of the attributes that outputs go to.
    output_paths: HashSet<Span>,
    /// The abstract nodes that steps are on, whose parts make a group.
    grouped: IndexSet<NodeInstance>,
    /// The name of the policy that a target has to itself, by the policy that it is split off and that target.
    split_policies: BTreeMap<(String, String), String>,
    /// Whether a value that moves takes all the defaults of its data type along, or only those that a refinement gives.
    writes_all_defaults: bool,
    notes: IndexSet<String>,
    /// How many values have been written, and how many of them are being written now, each inside the last.
    written: usize,
    depth: usize,
}

impl<'t> Flattener<'t> {
    fn new(tree: &'t Tree<'t>, stands_alone: bool, writes_all_defaults: bool) -> Self {
        let output_paths = tree
            .instances()
            .flat_map(|instance| &tree.model(instance).topology.output_paths);
        Self {
            tree,
            vocabulary: Vocabulary::new(tree.model(ROOT), tree.inner(), stands_alone),
            inputs: IndexMap::default(),
            service_inputs_read: HashSet::new(),
            steps_on_abstract_nodes: Vec::new(),
            workflow_inputs: HashMap::new(),
            output_paths: output_paths.map(|(path, _)| path.span()).collect(),
            grouped: IndexSet::default(),
            split_policies: BTreeMap::new(),
            writes_all_defaults,
            notes: tree.passed_over.clone(),
            written: 0,
            depth: 0,
        }
    }
}

/// Replaces each abstract node of a service by the nodes of its implementation, to any depth.
pub fn flatten(model: SemanticModel) -> Result<Flattened, FlattenError> {
    flatten_with(model, false)
}

/// Like [`flatten`], but copies the types of the project's other files into the result, which then need not import them.
///
/// A mistake that is tolerated in a library is an error in a service. Where copying would add such errors, the imports
/// stay, and [`Flattened::needs`] lists them.
pub fn flatten_standalone(service: &LoadedService) -> Result<Flattened, FlattenError> {
    let standalone = flatten_with(service.model(), true)?;
    let standalone_errors = count_errors(service, &standalone);
    if standalone_errors == 0 {
        return Ok(standalone);
    }
    let importing = flatten(service.model())?;
    if count_errors(service, &importing) < standalone_errors {
        Ok(importing)
    } else {
        Ok(standalone)
    }
}

fn count_errors(original: &LoadedService, flattened: &Flattened) -> usize {
    let mut project = original.project().clone();
    project.insert(&flattened.path, flattened.source.clone());
    let Some(service) = project.load_service(&flattened.path) else {
        return 0;
    };
    let diagnostics = summary::check(service.model());
    diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Error)
        .count()
}

fn flatten_with(model: SemanticModel, stands_alone: bool) -> Flat<Flattened> {
    model.entry().document().root.as_ref().ok_or_else(unreadable)?;
    let tree = Tree::grow(model);
    check(&tree)?;
    let brief = Flattener::new(&tree, stands_alone, false).run(stands_alone)?;
    if brief.meaning_changes.is_empty() {
        return Ok(brief);
    }
    // A value may have gone to a place of no type, such as the input of an operation, where nothing implies defaults.
    let full = Flattener::new(&tree, stands_alone, true).run(stands_alone).ok();
    Ok(full
        .filter(|full| full.meaning_changes.len() < brief.meaning_changes.len())
        .unwrap_or(brief))
}

fn unreadable() -> FlattenError {
    FlattenError::new("the file cannot be read; mend its YAML first")
}

impl Flattener<'_> {
    fn run(mut self, stands_alone: bool) -> Flat<Flattened> {
        let (tree, model, entry) = (self.tree, self.tree.model(ROOT), self.tree.model(ROOT).entry());
        let substitution = |instance| {
            Some((
                tree.name(tree.parent(instance)?).to_owned(),
                tree.model(instance).entry().path.clone(),
            ))
        };
        let substitutions: Vec<(String, String)> = tree.instances().filter_map(substitution).collect();
        let mut whole = match (substitutions.is_empty(), stands_alone) {
            (false, _) => self.file()?,
            (true, true) => self.vocabulary.file(model).ordered(CUSTOMARY_ORDER),
            (true, false) => Value::of(entry.document().root.as_ref().ok_or_else(unreadable)?),
        };
        // Only now is it known which inputs of workflows need other names, also where they are read and passed.
        if !self.workflow_inputs.is_empty() {
            whole = self.file()?;
        }
        let source = entry.source.edited(self.draft(whole)?.text());
        let mut project = model.catalog.project.clone();
        let path = project.free_path(&entry.path, &format!("{}-flat", path::stem(&entry.path)));
        project.insert(&path, source.clone());
        let result = Service::new(&project, project.file(&path).ok_or_else(unreadable)?);
        let result = result.model(model.catalog);
        let (needs, meaning_changes) = (needed_files(result), self.changes_in(result));
        Ok(Flattened {
            path,
            source,
            substitutions,
            notes: self.notes.into_iter().collect(),
            needs,
            meaning_changes,
        })
    }

    /// The text of the entry file, brought to the new data.
    fn draft(&mut self, whole: Value) -> Flat<Draft> {
        let entry = self.tree.model(ROOT).entry();
        let mut draft = entry.draft(Reach::Here).map_err(|_| unreadable())?;
        // Where the text cannot be spliced, the data is still right without its comments.
        if draft.revise(|old| *old = whole.clone()).is_err() {
            draft = Draft::new(entry.id, "", Reach::Here, CUSTOMARY_ORDER).map_err(|_| unreadable())?;
            draft
                .revise(|old| *old = whole)
                .map_err(|_| FlattenError::new("the result cannot be written as YAML"))?;
            self.notes
                .insert("the comments and the formatting of the file could not be kept".to_owned());
        }
        draft.add_comments(&comments::comments(self.tree, &self.vocabulary, draft.root()));
        Ok(draft)
    }
}

fn needed_files(model: SemanticModel) -> Vec<String> {
    let scope = &model.types.scope;
    let named = scope
        .files()
        .flat_map(|file| local_files::local_files(model, file))
        .map(|(_, path)| path);
    let imported = scope.files().skip(1).map(|file| file.path.clone());
    imported
        .chain(named.filter(|path| scope.project.has(path)))
        .collect::<IndexSet<String>>()
        .into_iter()
        .collect()
}

/// Refuses a service with an abstract node that has no implementation, or one that cannot be written in its place.
fn check(tree: &Tree) -> Flat<()> {
    let blamed = |node_instance: NodeInstance, message: String| FlattenError {
        node: Some(tree.name(tree.outermost(node_instance)).to_owned()),
        ..FlattenError::new(message)
    };
    if let Some(gap) = tree.gaps.first() {
        return Err(FlattenError {
            needs_choice: gap.needs_choice,
            ..blamed(gap.node_instance, gap.reason.clone())
        });
    }
    let misfit = |instance: InstanceId| {
        let node_instance = tree.parent(instance)?;
        let (name, outer) = (tree.name(node_instance), tree.model(node_instance.instance));
        let (own, theirs) = (outer.entry_version(), tree.model(instance).entry_version());
        let has_count = outer.topology[node_instance.node]
            .template
            .count
            .as_ref()
            .is_some_and(|count| count.text() != Some("1"));
        let message = match () {
            () if !own.is_compatible_with(theirs) => format!(
                "`{name}` is in TOSCA {} and its implementation `{}` in {}, which one file cannot hold",
                own.number(),
                tree.file_name(instance),
                theirs.number()
            ),
            () if has_count => format!("`{name}` has a count, and its parts would not stay together in each copy"),
            () => return None,
        };
        Some(blamed(node_instance, message))
    };
    tree.instances().find_map(misfit).map_or(Ok(()), Err)
}
