//! Replaces each abstract node by the nodes of its implementation, for orchestrators that cannot substitute.

mod nodes;
mod notes;
mod sections;

mod values;
mod vocabulary;
mod wiring;

use crate::substitution::{InstanceId, Spot, Tree};
use crate::tables::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use vocabulary::Vocabulary;

use crate::grammar::CUSTOMARY_ORDER;
use crate::project::path;
use crate::text::Source;
use crate::topology::Facts;
use crate::yaml::{Draft, Reach, Value};

/// A service with no abstract nodes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flattened {
    /// A free path beside the entry file. The imports of the new file count on that folder.
    pub path: String,
    /// The new file.
    pub source: Source,
    /// Each abstract node, by the name that its parts start with, and the path of its implementation.
    pub substitutions: Vec<(String, String)>,
    /// What could not be carried over as it was, a sentence each. Names are in backticks.
    pub notes: Vec<String>,
}

/// Why a service cannot be flattened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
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
        Self { message: message.into(), node: None, needs_choice: false }
    }
}

type Flat<T> = Result<T, FlattenError>;

/// Writes the parts of the new service.
struct Flattener<'t> {
    tree: &'t Tree<'t>,
    vocabulary: Vocabulary,
    /// The inner inputs that nothing feeds, which become inputs of the new service.
    inputs: IndexMap<String, Value>,
    notes: IndexSet<String>,
    /// How many values have been written, and how many of them are being written now, each inside the last.
    written: usize,
    depth: usize,
}

pub(crate) fn flatten(facts: Facts) -> Flat<Flattened> {
    let entry = facts.entry();
    let unreadable = || FlattenError::new("the file cannot be read; mend its YAML first");
    let mut whole = Value::of(entry.document().root.as_ref().ok_or_else(unreadable)?);
    let tree = Tree::grow(facts);
    check(&tree)?;
    let substitution =
        |instance| Some((tree.name(tree.parent(instance)?).to_owned(), tree.facts(instance).entry().path.clone()));
    let substitutions: Vec<(String, String)> = tree.instances().filter_map(substitution).collect();
    let mut notes = tree.passed_over.clone();
    if !substitutions.is_empty() {
        let vocabulary = Vocabulary::new(facts, tree.inner());
        let mut flattener =
            Flattener { tree: &tree, vocabulary, inputs: IndexMap::default(), notes, written: 0, depth: 0 };
        whole = flattener.file()?;
        notes = flattener.notes;
    }
    let mut draft = entry.draft(Reach::Here).map_err(|_| unreadable())?;
    // Where the text cannot be spliced, the data is still right without its comments.
    if draft.revise(|old| *old = whole.clone()).is_err() {
        draft = Draft::new(entry.id, "", Reach::Here, CUSTOMARY_ORDER).map_err(|_| unreadable())?;
        draft.revise(|old| *old = whole).map_err(|_| FlattenError::new("the result cannot be written as YAML"))?;
        notes.insert("the comments and the formatting of the file could not be kept".to_owned());
    }
    Ok(Flattened {
        path: facts.catalog.project.free_path(&entry.path, &format!("{}-flat", path::stem(&entry.path))),
        source: entry.source.edited(draft.text()),
        substitutions,
        notes: notes.into_iter().collect(),
    })
}

/// Refuses a service with an abstract node that has no implementation, or one that cannot be written in its place.
fn check(tree: &Tree) -> Flat<()> {
    let blamed = |spot: Spot, message: String| FlattenError {
        node: Some(tree.name(tree.outermost(spot)).to_owned()),
        ..FlattenError::new(message)
    };
    if let Some(gap) = tree.gaps.first() {
        return Err(FlattenError { needs_choice: gap.needs_choice, ..blamed(gap.spot, gap.reason.clone()) });
    }
    let misfit = |instance: InstanceId| {
        let spot = tree.parent(instance)?;
        let (name, outer) = (tree.name(spot), tree.facts(spot.instance));
        let (own, theirs) = (outer.entry_version(), tree.facts(instance).entry_version());
        let has_count =
            outer.topology[spot.node].template.count.as_ref().is_some_and(|count| count.text() != Some("1"));
        let message = match () {
            () if own.is_2() != theirs.is_2() => format!(
                "`{name}` is in TOSCA {} and its implementation `{}` in {}, which one file cannot hold",
                own.number(),
                tree.file_name(instance),
                theirs.number()
            ),
            () if has_count => format!("`{name}` has a count, and its parts would not stay together in each copy"),
            () => return None,
        };
        Some(blamed(spot, message))
    };
    tree.instances().find_map(misfit).map_or(Ok(()), Err)
}
