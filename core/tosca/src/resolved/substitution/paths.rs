//! Shortens the paths of reads, now that substitution has decided the targets of relationships and the hosts of nodes.

use std::collections::BTreeSet;

use super::{NodeReference, RequirementReference, Substitution};
use crate::resolved::{Expression, Node, Path, PathStep, Read, ReadKind, Relationship, Target};

impl Substitution<'_, '_> {
    /// The path that starts at the target of a relationship and takes the `onward` steps. Returns `None` if the target
    /// is not one particular node.
    pub(super) fn path_from_target(
        &self,
        read: &Read,
        relationship: &Relationship,
        onward: &[PathStep],
    ) -> Option<Path> {
        let Target::Node { node, index } = &relationship.target else {
            return None;
        };
        let target = self.follow_selections(node, index.clone());

        // The relationship really ends at a part, which may have what the abstract node does not declare.
        if onward.is_empty()
            && !self.declares(&target.name, None, &read.name, read.kind)
            && let Some(port) = self.innermost_capability(&target.name, relationship.capability.as_deref())
            && port.node != target.name
        {
            return Some(Path::from_node(&port.node, None, &[]));
        }

        if target.index.is_none() && !self.node(&target.name).is_some_and(Node::is_single) {
            return None;
        }
        let mut path = Path::from_node(&target.name, target.index, onward);
        if let Some(step @ PathStep::TargetCapability) = path.steps.first_mut()
            && let Some(name) = &relationship.capability
        {
            *step = PathStep::Capability(name.clone());
        }
        Some(path)
    }

    /// Redirects a read of `HOST` to the nearest host of `node` that declares what is read (1.3 section 4.1).
    pub(super) fn read_on_host(&self, read: &Read, node: &str) -> Option<Read> {
        let mut hosted = node.to_owned();
        let mut visited = BTreeSet::new();
        while visited.insert(hosted.clone()) {
            let host = self.host_of(&hosted)?;

            // In `[HOST, host, num_cpus]`, what was taken for the name of the value may be that of a capability.
            if let Some((Expression::String(name), steps)) = read.steps.split_first()
                && self.declares(&host.name, Some(&read.name), name, read.kind)
            {
                return Some(Read {
                    kind: read.kind,
                    path: Path::from_node(&host.name, host.index, &[PathStep::Capability(read.name.clone())]),
                    name: name.clone(),
                    steps: steps.to_vec(),
                });
            }
            if self.declares(&host.name, None, &read.name, read.kind) {
                return Some(Read {
                    path: Path::from_node(&host.name, host.index, &[]),
                    ..read.clone()
                });
            }
            hosted = host.name;
        }
        None
    }

    fn host_of(&self, node: &str) -> Option<NodeReference> {
        let types = self.model_of(node)?.types;
        let is_hosting = |name: &str| {
            let definition = self.definition_of(RequirementReference { node, name });
            let relationship_type = definition.and_then(|definition| definition.relationship.type_id);
            relationship_type.is_some_and(|id| types.is_hosting(id))
        };
        let (_, hosting) = self
            .node(node)?
            .requirements
            .iter()
            .find(|(name, _)| is_hosting(name))?;
        match &hosting.first()?.target {
            Target::Node { node, index } => Some(self.follow_selections(node, index.clone())),
            _ => None,
        }
    }

    /// Whether the type of a node, or of one of its capabilities, declares what is read.
    pub(super) fn declares(&self, node: &str, capability: Option<&str>, name: &str, kind: ReadKind) -> bool {
        let members = self.type_of(node).and_then(|node_type| match capability {
            Some(capability) => Some(&node_type.capabilities.get(capability)?.members),
            None => Some(&node_type.members),
        });
        members.is_some_and(|members| match kind {
            ReadKind::Property => members.properties.contains_key(name),
            ReadKind::Attribute => members.attribute(name).is_some(),
            _ => capability.is_none(),
        })
    }
}
