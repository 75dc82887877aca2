//! Node templates with their requirement assignments, and relationship templates.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::assignments::merge_by_name;
use super::{ArtifactDefinition, Assignments, CountRange, NodeFilter};

/// An entry under `node_templates`.
#[derive(Clone, Debug)]
pub struct NodeTemplate {
    /// The name of the template.
    pub name: Name,
    /// The YAML after the name.
    pub body: Node,
    /// The node type that `type` names.
    pub type_name: Option<Name>,
    /// The template that this one starts from.
    pub copy: Option<Name>,
    /// The directives, such as `select`.
    pub directives: Vec<Name>,
    /// The properties, attributes and interfaces of the node itself.
    pub assignments: Arc<Assignments>,
    /// The name and the values of each capability assignment.
    pub capabilities: Vec<(Name, Arc<Assignments>)>,
    /// The requirement assignments, in the order of the file.
    pub requirements: Vec<Arc<RequirementAssignment>>,
    /// Whether `requirements` is written, even as an empty list. It then replaces the list of a copied template.
    pub has_requirements: bool,
    /// The artifacts that the template defines.
    pub artifacts: Vec<ArtifactDefinition>,
    /// How many nodes are made from the template: `count` in 2.0, and `instance_count` in 1.3.
    pub count: Option<Node>,
    /// What an existing node must satisfy to be selected for this template.
    pub node_filter: Option<NodeFilter>,
}

/// An entry under `relationship_templates`.
#[derive(Clone, Debug)]
pub struct RelationshipTemplate {
    /// The name of the template.
    pub name: Name,
    /// The relationship type that `type` names.
    pub type_name: Option<Name>,
    /// The template that this one starts from.
    pub copy: Option<Name>,
    /// The properties, attributes and interfaces of the relationship.
    pub assignments: Arc<Assignments>,
}

/// One item under the `requirements` of a node template, such as `- host: server`.
#[derive(Clone, Debug)]
pub struct RequirementAssignment {
    /// The name of the requirement that is assigned.
    pub name: Name,
    /// The key that the assignment is written under. It differs from `name` only in a dialect with named assignments.
    pub key: Name,
    /// The YAML of the whole list item.
    pub item: Node,
    /// The target: a node template or a node type.
    pub node: Option<Name>,
    /// A capability of the target, or a capability type.
    pub capability: Option<Name>,
    /// A relationship type or a relationship template.
    pub relationship: Option<Name>,
    /// The properties, attributes and interfaces of the relationship.
    pub assignments: Arc<Assignments>,
    /// What the target must satisfy.
    pub node_filter: Option<NodeFilter>,
    /// Which of the nodes made from the target template is meant: the `0` in `[server, 0]`.
    pub index: Option<Node>,
    /// How many relationships the assignment makes.
    pub count: Option<Node>,
    /// The range that 1.x has instead of a count.
    pub occurrences: Option<CountRange>,
    /// Whether the requirement may stay unfulfilled.
    pub is_optional: bool,
    /// The amount that the relationship takes of each property of the target capability.
    pub allocation: Vec<(Name, Node)>,
}

impl RequirementAssignment {
    /// The YAML after the key.
    pub fn body(&self) -> &Node {
        self.item.get(&self.key).unwrap_or(&self.item)
    }
}

impl NodeTemplate {
    /// Whether the template has any of these directives.
    pub fn has_directive(&self, directives: &[&str]) -> bool {
        self.directives
            .iter()
            .any(|directive| directives.contains(&directive.as_str()))
    }

    /// Whether an existing node is selected for the template, instead of a new one being created from its values.
    pub fn is_selected(&self) -> bool {
        self.has_directive(&["select", "selectable"]) || self.node_filter.is_some()
    }

    /// Whether a directive asks for the node to be replaced by a service that implements it.
    pub fn asks_for_substitution(&self) -> bool {
        self.has_directive(&["substitute", "substitutable"])
    }

    /// The values that are assigned to a capability.
    pub fn capability(&self, name: &str) -> Option<&Arc<Assignments>> {
        self.capabilities
            .iter()
            .find(|(capability, _)| capability.as_str() == name)
            .map(|(_, assignments)| assignments)
    }

    /// This template together with what it takes from `base`, the template that it copies.
    ///
    /// Most sections are merged by name, but `directives` and `requirements` replace the whole list.
    pub fn merged_over(&self, base: &Self) -> Self {
        let mut assignments = self.assignments.merged_over(&base.assignments);
        // A copy of a copy is not followed, so the values at the end of the chain are unknown.
        assignments.is_incomplete |= base.copy.is_some();

        let mut capabilities = merge_by_name(&self.capabilities, &base.capabilities, |(name, _)| name);
        for (name, values) in &mut capabilities {
            if let Some(copied) = base.capability(name) {
                *values = Arc::new(values.merged_over(copied));
            }
        }

        let with_directives = if self.directives.is_empty() { base } else { self };
        let with_requirements = if self.has_requirements { self } else { base };
        Self {
            name: self.name.clone(),
            body: self.body.clone(),
            type_name: self.type_name.clone().or(base.type_name.clone()),
            copy: self.copy.clone(),
            directives: with_directives.directives.clone(),
            assignments: Arc::new(assignments),
            capabilities,
            requirements: with_requirements.requirements.clone(),
            has_requirements: true,
            artifacts: merge_by_name(&self.artifacts, &base.artifacts, |artifact| &artifact.name),
            count: self.count.clone().or(base.count.clone()),
            node_filter: self.node_filter.clone().or(base.node_filter.clone()),
        }
    }
}
