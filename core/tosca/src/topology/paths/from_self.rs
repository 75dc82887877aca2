//! Writes a path that leads from `SELF` along relationships to a given node, so that a function need not name the node.

use tela_yaml::Value;

use crate::topology::{NodeId, Owner, Relationship, SemanticModel};

/// A path along more relationships than this is harder to read than the name that it would replace.
const MAX_RELATIONSHIPS: usize = 8;

impl SemanticModel<'_> {
    /// The start of a path from the `SELF` of `owner` to `node`, such as `SELF, RELATIONSHIP, db, TARGET`. Returns
    /// `None` if no short chain of relationships leads there, or if the version of the entry file cannot express it.
    pub fn path_from_self(self, owner: Owner, node: NodeId) -> Option<Vec<Value>> {
        let is_2 = self.entry_version().is_2();
        let (keyword, start) = match owner {
            Owner::Node(id) => ("SELF", id),
            Owner::Relationship(id) if self.topology.relationship(id).target.node() == Some(node) => ("TARGET", node),
            Owner::Relationship(id) => ("SOURCE", self.topology.relationship(id).source),
            _ => return None,
        };
        let mut path = vec![Value::text(keyword)];
        if is_2 && keyword != "SELF" {
            path.insert(0, Value::text("SELF"));
        }
        if start == node {
            return Some(path);
        }

        // A 1.x path can follow only one relationship.
        let max_length = if is_2 { MAX_RELATIONSHIPS } else { 1 };
        let chain = self.topology.dependency_chain(start, node, max_length)?;
        for relationship in chain {
            path.extend(self.steps_along(relationship)?);
        }
        Some(path)
    }

    /// The steps from the source of a relationship to its target, if they can select this relationship for certain.
    fn steps_along(self, relationship: &Relationship) -> Option<Vec<Value>> {
        let name = &relationship.assignment.name;
        let source_type = self.type_of(relationship.source)?;
        let siblings: Vec<&Relationship> = self.topology.relationships_for(relationship.source, name).collect();
        if siblings.iter().any(|sibling| sibling.assignment.count.is_some()) {
            return None;
        }

        if !self.entry_version().is_2() {
            // A 1.x path has no index, and a capability of the same name takes priority over the requirement.
            let is_ambiguous = siblings.len() > 1 || source_type.capabilities.contains_key(name);
            return (!is_ambiguous).then(|| vec![Value::text(name)]);
        }

        let mut steps = vec![Value::text("RELATIONSHIP"), Value::text(name)];
        let may_have_several = relationship
            .requirement
            .as_ref()
            .is_none_or(|requirement| requirement.count.max != Some(1));
        if may_have_several && let Some(index) = siblings.iter().position(|sibling| sibling.id == relationship.id) {
            steps.push(Value::literal(index));
        }
        steps.push(Value::text("TARGET"));
        Some(steps)
    }
}
