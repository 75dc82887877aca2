//! Replaces each abstract node by the nodes of its implementation, for orchestrators that cannot substitute.
//!
//! ```yaml
//! # The service                     # Its implementation of Database
//! app:                              substitution_mappings:
//!   requirements:                     properties: { port: [db_port] }
//!     - database: db                  capabilities: { endpoint: [store, endpoint] }
//! db:                               node_templates:
//!   type: Database                    store:
//!   directives: [substitute]            type: Postgres
//!   properties: { port: 5432 }          properties: { port: { get_input: db_port } }
//!
//! # The result
//! app:
//!   requirements:
//!     - database: db_store
//! db_store:
//!   type: Postgres
//!   properties: { port: 5432 }
//! ```
//!
//! # Terms
//!
//! - An *instance* is one use of a service. The outermost service is the instance [`ROOT_INSTANCE`], and each abstract node has
//!   an instance of its implementation below it.
//! - The *parts* of an abstract node are the nodes that replace it, such as `db_store` above.
//! - The *result* is the flattened service.
//!
//! # Steps
//!
//! 1. [`SubstitutionTree`] picks the implementation of each abstract node, to any depth, and gives each template its new name.
//! 2. `preconditions.rs` refuses a tree that cannot be written as one file.
//! 3. `definitions/` decides which types are copied and which files are imported, and renames those that clash.
//! 4. `service/` writes the result as data, section by section. Each value passes through `values/`, which replaces
//!    the functions that read across the boundary of an abstract node.
//! 5. `text.rs` splices that data into the text of the entry file, and `comments.rs` adds the comments of the other
//!    files.
//! 6. `equivalence.rs` checks that the result means what the original means with its implementations.
//!
//! Steps 4 to 6 are methods of `Flattener`. Steps 3 and 5 use `local_files.rs` to find the scripts that a file names.

mod comments;
mod definitions;
mod equivalence;
mod local_files;
mod preconditions;
mod service;
mod text;
mod values;

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use tela_checks::summary;
use tela_text::collections::{IndexMap, IndexSet};
use tela_text::{Severity, Source, Span};
use tela_tosca::resolved::MeaningChange;
use tela_tosca::service::LoadedService;
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT_INSTANCE, SubstitutionTree};
use tela_tosca::topology::{NodeId, SemanticModel};
use tela_yaml::Value;

use self::definitions::{DefinitionTable, ProjectImports};

/// The result of flattening: a service with no abstract nodes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flattened {
    /// An unused path beside the entry file. The imports of the new file are relative to that folder.
    pub path: String,
    /// The text of the new file.
    pub source: Source,
    /// For each abstract node, the name that its parts start with and the path of its implementation.
    pub substitutions: Vec<(String, String)>,
    /// One sentence for each thing that could not be carried over unchanged. Names are in backticks.
    pub notes: Vec<String>,
    /// The paths of the project's files that the new file imports, or names as scripts or other artifacts.
    pub needed_files: Vec<String>,
    /// Where the new service does not mean what the old one does with its implementations. If there are any such
    /// places, show them to the user before using the result.
    pub meaning_changes: Vec<MeaningChange>,
}

/// Why a service cannot be flattened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct FlattenError {
    /// The cause. Names are in backticks.
    pub message: String,
    /// The node of the entry file that causes the error, itself or through one of its parts.
    pub node: Option<String>,
    /// Whether the user can fix the error by choosing among several implementations.
    pub needs_choice: bool,
}

impl FlattenError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            node: None,
            needs_choice: false,
        }
    }

    pub(crate) fn unreadable() -> Self {
        Self::new("the file cannot be read; fix its YAML first")
    }
}

type FlattenResult<T> = Result<T, FlattenError>;

/// Replaces each abstract node of a service by the nodes of its implementation, to any depth.
pub fn flatten(model: SemanticModel) -> Result<Flattened, FlattenError> {
    flatten_with(model, ProjectImports::Keep)
}

/// Like [`flatten`], but copies the types of the project's other files into the result instead of importing them.
///
/// A mistake that is tolerated in a library is an error in a service. If copying would add such errors, the imports
/// stay, and [`Flattened::needed_files`] lists them.
pub fn flatten_standalone(service: &LoadedService) -> Result<Flattened, FlattenError> {
    let standalone = flatten_with(service.model(), ProjectImports::Inline)?;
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

/// Like [`flatten_standalone`], but an abstract node for which the project has no implementation stays as it is.
pub(crate) fn flatten_where_possible(model: SemanticModel) -> Result<Flattened, FlattenError> {
    let mut tree = SubstitutionTree::build(model);
    tree.unimplemented_nodes.retain(|node| node.needs_choice);
    flatten_tree(&tree, ProjectImports::Inline)
}

/// Counts the errors that the result has when it is added to the project of the original.
fn count_errors(original: &LoadedService, flattened: &Flattened) -> usize {
    let mut project = original.project().clone();
    project.insert(&flattened.path, flattened.source.clone());
    let Some(service) = project.load_service(&flattened.path) else {
        return 0;
    };
    summary::check(service.model())
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Error)
        .count()
}

fn flatten_with(model: SemanticModel, project_imports: ProjectImports) -> FlattenResult<Flattened> {
    flatten_tree(&SubstitutionTree::build(model), project_imports)
}

fn flatten_tree(tree: &SubstitutionTree, project_imports: ProjectImports) -> FlattenResult<Flattened> {
    if tree.model(ROOT_INSTANCE).entry().document().root.is_none() {
        return Err(FlattenError::unreadable());
    }
    preconditions::check(tree)?;

    let concise = Flattener::new(tree, project_imports, DefaultsToWrite::Refined).run()?;
    if concise.meaning_changes.is_empty() {
        return Ok(concise);
    }

    // A value may have moved to a place that has no type, such as the input of an operation. No defaults apply there,
    // so writing all of them out may restore the meaning.
    match Flattener::new(tree, project_imports, DefaultsToWrite::All).run() {
        Ok(explicit) if explicit.meaning_changes.len() < concise.meaning_changes.len() => Ok(explicit),
        _ => Ok(concise),
    }
}

/// Which defaults of its data type are written into a value that moves to another place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum DefaultsToWrite {
    /// Only the defaults of refined properties, which the parent data type would not give.
    Refined,
    All,
}

/// The state of one attempt to write the result.
struct Flattener<'t> {
    tree: &'t SubstitutionTree<'t>,
    definitions: DefinitionTable,
    defaults_to_write: DefaultsToWrite,
    /// The places of the paths that say in which attribute the output of an operation or a workflow is stored.
    output_paths: HashSet<Span>,

    /// The definitions of the inputs of implementations that get no value, and so become inputs of the result.
    hoisted_inputs: IndexMap<String, Value>,
    /// The new names of the workflow inputs that would hide an input of the result, by the place of the old name.
    renamed_workflow_inputs: HashMap<(InstanceId, Span), String>,
    /// The abstract nodes that are the target of a step. The result has a group of the parts of each.
    nodes_needing_group: IndexSet<NodeInstance>,
    /// The name of each policy that was split off for one target, by the original policy and that target.
    split_policies: BTreeMap<(String, String), String>,
    notes: IndexSet<String>,

    /// The inputs of the result that have been read since the current workflow began.
    service_inputs_read: HashSet<String>,
    /// The span of each step of the current workflow whose target is an abstract node, with that node.
    steps_on_abstract_nodes: Vec<(Span, NodeId)>,

    /// How many values have been written so far.
    value_count: usize,
    /// How deeply the value that is being written is nested in others.
    value_depth: usize,
}

impl<'t> Flattener<'t> {
    fn new(
        tree: &'t SubstitutionTree<'t>,
        project_imports: ProjectImports,
        defaults_to_write: DefaultsToWrite,
    ) -> Self {
        let output_paths = tree
            .instances()
            .flat_map(|instance| &tree.model(instance).topology.output_mappings);
        Self {
            tree,
            definitions: DefinitionTable::new(tree.model(ROOT_INSTANCE), tree.inner_models(), project_imports),
            defaults_to_write,
            output_paths: output_paths.map(|(path, _)| path.span()).collect(),
            hoisted_inputs: IndexMap::default(),
            renamed_workflow_inputs: HashMap::new(),
            nodes_needing_group: IndexSet::default(),
            split_policies: BTreeMap::new(),
            notes: tree.stale_choice_notes.clone(),
            service_inputs_read: HashSet::new(),
            steps_on_abstract_nodes: Vec::new(),
            value_count: 0,
            value_depth: 0,
        }
    }

    /// Adds a sentence to [`Flattened::notes`], unless it is there already.
    fn note(&mut self, sentence: String) {
        self.notes.insert(sentence);
    }

    /// Whether a node has an implementation, and so is replaced by its parts.
    fn is_abstract(&self, node_instance: NodeInstance) -> bool {
        self.tree.child(node_instance).is_some()
    }

    /// The node that a name refers to in an instance. For a selectable node, this is the node selected for it.
    fn resolve_node_name(&self, instance: InstanceId, name: &str) -> Option<NodeInstance> {
        let node = self.tree.model(instance).topology.node_id(name)?;
        Some(self.tree.resolve_selection(NodeInstance { instance, node }))
    }

    /// The nodes of an instance, without the selectable nodes for which another node has been selected.
    fn remaining_nodes(&self, instance: InstanceId) -> impl Iterator<Item = NodeInstance> + use<'t> {
        let tree = self.tree;
        tree.node_instances(instance)
            .filter(move |&node_instance| tree.resolve_selection(node_instance) == node_instance)
    }
}
