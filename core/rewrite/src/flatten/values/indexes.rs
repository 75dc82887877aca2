//! Handles the indexes that pick one of several copies of a node, or one of several relationships of a requirement.
//!
//! `$node_index` and `$relationship_index` would give other numbers in a part than in its abstract node, so they are
//! replaced by their values.

use tela_tosca::substitution::{FlatRelationship, NodeInstance};
use tela_tosca::topology::{Owner, RelationshipId};
use tela_yaml::{Node, Value};

use super::ValueContext;
use crate::flatten::{FlattenResult, Flattener};

/// The value of `$node_index` in an abstract node. There is one copy of that node, however many its parts have.
pub(super) fn index_of_abstract_node() -> Value {
    Value::literal(0)
}

impl<'t> Flattener<'t> {
    /// Rewrites `call`, a `$relationship_index` in the requirement assignment `id` of an abstract node.
    pub(super) fn rewrite_relationship_index(
        &self,
        context: ValueContext,
        id: RelationshipId,
        call: &Node,
    ) -> FlattenResult<Value> {
        let topology = self.tree.model(context.instance).topology;
        let relationship = &topology.relationships[id.0];

        // The index of the first relationship of each assignment. It is `None` after a count that a function gives.
        let mut first_index = Some(0_u64);
        for sibling in topology.relationships_for(relationship.source, &relationship.assignment.name) {
            let count: Option<u64> = match &sibling.assignment.count {
                Some(count) => count.text().and_then(|text| text.parse().ok()),
                None => Some(1),
            };
            if sibling.id == id {
                match (first_index, count) {
                    (Some(index), Some(1)) => return Ok(Value::literal(index)),
                    (Some(0), _) if !context.is_moved => return Ok(Value::of(call)),
                    _ => break,
                }
            }
            first_index = first_index.zip(count).map(|(index, count)| index.saturating_add(count));
        }
        Err(self.error_at(
            context,
            call,
            "is in an assignment with a count, and would give other numbers in a part",
        ))
    }

    /// The index that picks the target of a relationship among the copies of a node, such as 2 in `node: [server, 2]`.
    pub fn target_index(
        &mut self,
        source: NodeInstance,
        relationship: &FlatRelationship<'t>,
    ) -> FlattenResult<Option<Value>> {
        let Some((target, _)) = relationship.target else {
            return Ok(None);
        };
        if let Some(index) = self.index_of_selected_node(target)? {
            return Ok(Some(index));
        }
        if self.is_abstract(self.tree.resolve_selection(target)) {
            return Ok(None);
        }

        // The outermost assignment is the one that names the target.
        let inner = relationship.local.map(|inner| (source.instance, inner));
        let Some((instance, outermost)) = relationship.outer.last().copied().or(inner) else {
            return Ok(None);
        };
        let context = ValueContext::in_place(instance, Owner::Relationship(outermost.id));
        Ok(self.rewrite_all(context, outermost.assignment.index.as_slice())?.pop())
    }

    /// The index of the copy that a requirement mapping puts in the place of a selectable node.
    pub(super) fn index_of_selected_node(&mut self, selectable: NodeInstance) -> FlattenResult<Option<Value>> {
        match self.tree.relationship_mapped_to_selectable(selectable) {
            Some(relationship) => self.target_index(selectable, &relationship),
            None => Ok(None),
        }
    }
}
