//! Redirects what ends at a capability of an abstract node to the capability that it is mapped to (2.0 section 15.4).

use super::comparison::UnmappedRequirement;
use super::{NodeReference, Substitution};
use crate::resolved::{AssignmentInfo, Expression, Node, Port, Relationship, Target};

impl Substitution<'_, '_> {
    /// The node and the capability that a capability is mapped to, through any number of levels. Returns `None` if some
    /// level does not map it.
    pub(super) fn innermost_capability(&self, node: &str, capability: Option<&str>) -> Option<Port> {
        let node = self.selected_name(node);
        let Some(abstract_node) = self.abstract_nodes.get(&node) else {
            let name = capability.map(str::to_owned);
            return Some(Port { node, name });
        };
        let port = abstract_node.mappings.capabilities.get(capability?)?;
        // A selectable node could lead back out of the implementation, and so into a cycle.
        if self.selected.contains_key(&port.node) {
            return Some(Port {
                node: self.selected_name(&port.node),
                name: port.name.clone(),
            });
        }
        self.innermost_capability(&port.node, port.name.as_deref())
    }

    /// Makes each relationship end at the capability that its target is mapped to, or at the node that has been
    /// selected for its target. Returns the requirements for which a mapping is missing.
    pub(super) fn redirect_relationships(&mut self) -> Vec<UnmappedRequirement> {
        let mut unmapped = Vec::new();
        let mut nodes = self.service.nodes.clone();
        for (name, node) in &mut nodes {
            for (requirement, relationships) in &mut node.requirements {
                for relationship in relationships {
                    // This information has served its purpose, and must not make two relationships compare as
                    // different.
                    relationship.assignment = AssignmentInfo::default();
                    if !self.redirect_relationship(relationship) {
                        unmapped.push(UnmappedRequirement {
                            node: name.clone(),
                            requirement: requirement.clone(),
                        });
                    }
                }
            }
        }
        self.service.nodes = nodes;
        unmapped
    }

    /// Returns false if the relationship ends at a capability that is not mapped.
    fn redirect_relationship(&self, relationship: &mut Relationship) -> bool {
        let Target::Node { node, index } = &relationship.target else {
            return true;
        };
        let NodeReference { name, index } = self.follow_selections(node, index.clone());
        let Some(port) = self.innermost_capability(&name, relationship.capability.as_deref()) else {
            return false;
        };

        // The filter and the index were about the abstract node. They also have nothing to choose from in a single
        // node.
        let was_abstract = port.node != name;
        let is_single = self.node(&port.node).is_some_and(Node::is_single);
        if was_abstract || is_single {
            relationship.node_filter = None;
        }
        let index = index.filter(|index| !(was_abstract || (is_single && *index == Expression::FIRST)));

        relationship.target = Target::Node { node: port.node, index };
        relationship.capability = port.name;
        true
    }

    /// The outermost service may be an implementation itself. This redirects its own mappings that lead to abstract
    /// nodes, and removes those that then lead nowhere.
    pub(super) fn redirect_outer_mappings(&mut self) {
        let Some(mut mappings) = self.service.substitution_mappings.take() else {
            return;
        };

        mappings.capabilities = mappings
            .capabilities
            .into_iter()
            .filter_map(|(name, port)| Some((name, self.innermost_capability(&port.node, port.name.as_deref())?)))
            .collect();

        for of_requirement in mappings.requirements.values_mut() {
            for mapping in of_requirement.iter_mut() {
                let targets = mapping.targets.iter();
                mapping.targets = targets.flat_map(|port| self.innermost_requirements(port)).collect();
            }
            of_requirement.retain(|mapping| !mapping.targets.is_empty());
        }
        mappings
            .requirements
            .retain(|_, of_requirement| !of_requirement.is_empty());

        self.service.substitution_mappings = Some(mappings);
    }
}
