//! The nodes that take the place of abstract and selectable nodes once the tree is flattened, and so where a
//! relationship to such a node ends.

use tela_yaml::Name;

use super::{FlatRelationship, InstanceId, NodeInstance, SubstitutionTree};
use crate::project::ChoiceKind;
use crate::substitution::rank_selections;
use crate::substitution::ranking::stored_choice;
use crate::topology::{Feature, MappingEntry};

/// Where a relationship ends in the flattened service.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RelationshipTarget<'t> {
    /// A node that has no implementation in the tree.
    pub node_instance: NodeInstance,
    /// Its capability, if the relationship was led to the node from an abstract node.
    pub capability: Option<&'t Name>,
    /// Whether the capability of the abstract node is not mapped, so that this node was picked for having a capability
    /// of the same type.
    pub is_guess: bool,
}

impl<'t> SubstitutionTree<'t> {
    /// The node that replaces a selectable node, through a requirement mapping or the user's choice. Any other node is
    /// returned as it is.
    pub fn resolve_selection(&'t self, mut node: NodeInstance) -> NodeInstance {
        while self.model(node.instance).topology[node.node].template.is_selected() {
            let mapped = self
                .relationship_mapped_to_selectable(node)
                .and_then(|relationship| relationship.target);
            match mapped.map(|(target, _)| target).or_else(|| self.chosen_selection(node)) {
                Some(replacement) => node = replacement,
                None => break,
            }
        }
        node
    }

    /// The node that the user has chosen for a selectable node, if it is in the same service and may match.
    fn chosen_selection(&self, selectable: NodeInstance) -> Option<NodeInstance> {
        let model = self.model(selectable.instance);
        // Ranking the candidates is slow, so it is done only if there is a choice to apply.
        stored_choice(model, selectable.node, &ChoiceKind::Selection)?;
        let node = rank_selections(model, selectable.node).chosen()?.item?;
        Some(NodeInstance { node, ..selectable })
    }

    /// The relationship of the outer node that is mapped to a selectable node. Its target replaces that node.
    pub fn relationship_mapped_to_selectable(&'t self, selectable: NodeInstance) -> Option<FlatRelationship<'t>> {
        let mapped = self.mapped_relationships(selectable.instance, |entry| {
            entry.node_and_member() == Some((selectable.node, None))
        });
        mapped
            .into_iter()
            .map(|(_, relationship)| relationship)
            .find(|relationship| relationship.target.is_some())
    }

    /// The nodes that a node becomes in the flattened service: itself, or the nodes of its implementation at any depth.
    pub fn leaf_nodes(&'t self, node: NodeInstance) -> Vec<NodeInstance> {
        match self.child(node) {
            Some(child) => self
                .unreplaced_nodes(child)
                .flat_map(|inner| self.leaf_nodes(inner))
                .collect(),
            None => vec![node],
        }
    }

    /// The nodes of an instance, without the selectable nodes that other nodes replace.
    fn unreplaced_nodes(&'t self, instance: InstanceId) -> impl Iterator<Item = NodeInstance> {
        self.node_instances(instance)
            .filter(|&node| self.resolve_selection(node) == node)
    }

    /// Where a relationship to a node ends in the flattened service. `capabilities` are the capabilities of the node at
    /// which it may end, the likeliest first.
    pub fn relationship_targets(
        &'t self,
        node: NodeInstance,
        capabilities: &[&'t Name],
    ) -> Vec<RelationshipTarget<'t>> {
        let node = self.resolve_selection(node);
        let Some(child) = self.child(node) else {
            return vec![RelationshipTarget {
                node_instance: node,
                capability: None,
                is_guess: false,
            }];
        };
        let inner_targets = match capabilities.iter().find_map(|name| self.mapped_capability(child, name)) {
            Some(mapped) => vec![mapped],
            None => self.guess_targets(node, child, capabilities.first().copied()),
        };

        // The inner nodes may be abstract or selectable in their turn.
        let mut targets = Vec::new();
        for inner in inner_targets {
            for leaf in self.relationship_targets(inner.node_instance, inner.capability.as_slice()) {
                targets.push(RelationshipTarget {
                    node_instance: leaf.node_instance,
                    capability: leaf.capability.or(inner.capability),
                    is_guess: leaf.is_guess || inner.is_guess,
                });
            }
        }
        targets
    }

    /// What an instance maps a capability of the substituted type to.
    fn mapped_capability(&'t self, instance: InstanceId, name: &Name) -> Option<RelationshipTarget<'t>> {
        let mut entries = self.model(instance).topology.mapping_entries().iter();
        let (node, capability) = entries
            .find(|entry| entry.maps(Feature::Capability, name))?
            .node_and_member()?;
        Some(RelationshipTarget {
            node_instance: NodeInstance { instance, node },
            capability,
            is_guess: false,
        })
    }

    /// The nodes of `child` that stand in for a capability of `node` that is not mapped. These are the nodes with a
    /// capability of the same type, or all nodes if that type is unknown.
    fn guess_targets(
        &'t self,
        node: NodeInstance,
        child: InstanceId,
        capability: Option<&Name>,
    ) -> Vec<RelationshipTarget<'t>> {
        let outer = self.model(node.instance);
        let inner = self.model(child);
        let required_type =
            capability.and_then(|name| outer.type_of(node.node)?.capabilities.get(name)?.members.type_id);

        let as_candidate = |inner_node: NodeInstance| {
            let mut offered = inner.type_of(inner_node.node)?.capabilities.values();
            let capability = match required_type {
                Some(required) => {
                    let is_required_type = |id| inner.is_a_across_services(id, outer, required);
                    Some(
                        &offered
                            .find(|capability| capability.members.type_id.is_some_and(is_required_type))?
                            .name,
                    )
                }
                None => None,
            };
            Some(RelationshipTarget {
                node_instance: inner_node,
                capability,
                is_guess: true,
            })
        };
        let candidates: Vec<RelationshipTarget> = self.unreplaced_nodes(child).filter_map(as_candidate).collect();

        // To keep the order of deployment, it is enough to wait for the candidates that no other candidate waits for.
        let is_deployed_last = |candidate: &RelationshipTarget| {
            let node = candidate.node_instance.node;
            let is_dependent = inner.topology.dependents(node);
            let mut nodes = candidates.iter().map(|other| other.node_instance.node);
            nodes.all(|other| other == node || !is_dependent[other.0])
        };
        candidates.iter().copied().filter(is_deployed_last).collect()
    }

    /// Follows a requirement of a node through the requirement mappings at every depth. Returns each node that it ends
    /// at, with the name of that node's requirement, or with `None` for a selectable node.
    pub fn leaf_requirements(
        &'t self,
        node: NodeInstance,
        requirement: Option<&'t Name>,
    ) -> Vec<(NodeInstance, Option<&'t Name>)> {
        let Some((instance, name)) = self.child(node).zip(requirement) else {
            return vec![(node, requirement)];
        };
        let entries = self.model(instance).topology.mapping_entries().iter();
        entries
            .filter(|entry| entry.maps(Feature::Requirement, name))
            .filter_map(MappingEntry::node_and_member)
            .flat_map(|(node, requirement)| self.leaf_requirements(NodeInstance { instance, node }, requirement))
            .collect()
    }
}
