//! Rewrites calls of `get_property` and `get_attribute`, by following their paths through the abstract nodes.
//!
//! A path that meets no abstract node is kept as it is written. Otherwise [`version_1`] or [`version_2`] follows it
//! step by step, in the grammar of its version, to the property or attribute that it ends at. If an abstract node has
//! that member, [`members`] finds its value in the implementation.

mod members;
mod version_1;
mod version_2;

use tela_tosca::ast::Call;
use tela_tosca::substitution::{FlatRelationship, InstanceId, NodeInstance};
use tela_tosca::topology::{Feature, Owner, RelationshipId};
use tela_yaml::{Node, Value};

use super::ValueContext;
use crate::flatten::{FlattenError, FlattenResult, Flattener};

/// A call of `get_property` or `get_attribute`, or the path of the attribute that an output is stored in.
#[derive(Clone, Copy)]
struct PathRead<'a> {
    context: ValueContext,
    /// Whether it reads a property or an attribute.
    feature: Feature,
    /// The whole call, or the whole path.
    node: &'a Node,
}

/// The steps that lead, in the result, to the node or the relationship which the path has reached so far.
///
/// It is `None` if the result has no such place, as for an abstract node.
type PathPrefix = Option<Vec<Value>>;

/// A relationship, with its position among those of the same requirement of its source.
#[derive(Clone)]
struct IndexedRelationship<'t> {
    source: NodeInstance,
    relationship: FlatRelationship<'t>,
    index: usize,
}

impl<'t> Flattener<'t> {
    /// Rewrites `node`, which reads a property or an attribute at `path`.
    pub(super) fn rewrite_read(
        &mut self,
        mut context: ValueContext,
        feature: Feature,
        node: &Node,
        path: &[Node],
    ) -> FlattenResult<Option<Value>> {
        let Some((start, steps)) = split_first_word(path) else {
            return self.keep_call(context, node);
        };

        // In a step of a workflow, `SELF` is the target of the step.
        if start == "SELF"
            && matches!(context.owner, Owner::Workflow(_))
            && let Some(&(_, target)) = self
                .steps_on_abstract_nodes
                .iter()
                .find(|(step, _)| step.contains(node.span()))
        {
            context = ValueContext::moved(context.instance, Owner::Node(target));
        }

        let read = PathRead { context, feature, node };
        if self.tree.model(context.instance).language().has_traversal_paths {
            self.follow_traversal_path(read, start, steps)
        } else {
            self.follow_simple_profile_path(read, start, steps)
        }
    }

    /// Rewrites the path of the attribute that the output of an operation or a workflow is stored in.
    ///
    /// The path is rewritten as if `get_attribute` read it. That must give another `get_attribute`, or leave the path
    /// as it is, since an output cannot be stored in any other value.
    pub(super) fn rewrite_output_path(&mut self, context: ValueContext, path: &Node) -> FlattenResult<Value> {
        let value = self
            .rewrite_read(context, Feature::Attribute, path, path.items())?
            .unwrap_or(Value::Null);
        if let [(function, new_path)] = value.entries()
            && function
                .as_text()
                .is_some_and(|name| name.trim_start_matches('$') == "get_attribute")
        {
            return Ok(new_path.clone());
        }

        let is_as_written = value.entries().is_empty()
            && path.items().len() == value.items().len()
            && self.keep_call(context, path)?.as_ref() == Some(&value);
        if is_as_written {
            Ok(value)
        } else {
            Err(self.error_at(context, path, "stores an output in an attribute that no one part has"))
        }
    }

    fn keep_read(&mut self, read: PathRead) -> FlattenResult<Option<Value>> {
        self.keep_call(read.context, read.node)
    }

    /// Writes the read with a new path: `prefix`, followed by `steps` as they are written. Fails without a prefix.
    fn finish_read(&mut self, read: PathRead, prefix: PathPrefix, steps: &[Node]) -> FlattenResult<Option<Value>> {
        let Some(mut path) = prefix else {
            return Err(self.dead_end(read));
        };
        let rewritten_steps = self.rewrite_all(read.context, steps)?;
        if rewritten_steps.len() < steps.len() {
            return Ok(None);
        }
        path.extend(rewritten_steps);

        let version = self.tree.model(read.context.instance).entry_version();
        Ok(Some(Call::write(
            read.feature.getter(),
            Value::list(path).in_flow(),
            version,
        )))
    }

    /// The error for a path that cannot be written in the result.
    fn dead_end(&self, read: PathRead) -> FlattenError {
        self.error_at(
            read.context,
            read.node,
            "leads through an abstract node to no known place",
        )
    }

    /// The relationships of one requirement of a node. One that has a count takes up as many indexes.
    fn relationships_of_requirement(&self, source: NodeInstance, requirement: &str) -> Vec<IndexedRelationship<'t>> {
        let (relationships, _) = self.tree.flat_relationships(source);
        let mut indexed = Vec::new();
        let mut index = 0_usize;
        for relationship in relationships {
            if relationship.requirement.as_str() == requirement {
                let count = usize::try_from(relationship.count.unwrap_or(1)).unwrap_or(usize::MAX);
                indexed.push(IndexedRelationship {
                    source,
                    relationship,
                    index,
                });
                index = index.saturating_add(count);
            }
        }
        indexed
    }

    /// The relationship that the requirement assignment `id` of an instance makes.
    fn relationship_of_assignment(&self, instance: InstanceId, id: RelationshipId) -> Option<IndexedRelationship<'t>> {
        let assigned = &self.tree.model(instance).topology.relationships[id.0];
        let source = NodeInstance {
            instance,
            node: assigned.source,
        };
        self.relationships_of_requirement(source, &assigned.assignment.name)
            .into_iter()
            .find(|indexed| indexed.relationship.local.is_some_and(|inner| inner.id == id))
    }
}

/// Splits off the first step of a path, if that step is a scalar.
fn split_first_word(steps: &[Node]) -> Option<(&str, &[Node])> {
    let (first, rest) = steps.split_first()?;
    Some((first.text()?, rest))
}
