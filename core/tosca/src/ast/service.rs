//! The service template, which 1.x calls the topology template.

use std::collections::HashSet;
use std::sync::Arc;

use tela_text::Span;
use tela_yaml::{Name, Node};

use super::{
    Assignments, FunctionDefinition, NodeTemplate, PropertyDefinition, RelationshipTemplate, SubstitutionMappings,
    Trigger, Workflow,
};

/// The `service_template` or `topology_template` of a file. Each list is in the order of the file.
#[derive(Clone, Debug, Default)]
pub struct ServiceTemplate {
    /// The inputs of the service.
    pub inputs: Vec<PropertyDefinition>,
    /// The outputs of the service.
    pub outputs: Vec<PropertyDefinition>,
    /// The node templates, without what they take from others through `copy`.
    pub node_templates: Vec<Arc<NodeTemplate>>,
    /// The relationship templates.
    pub relationship_templates: Vec<RelationshipTemplate>,
    /// The groups.
    pub groups: Vec<GroupOrPolicy>,
    /// The policies. They are a list, so several may have the same name.
    pub policies: Vec<GroupOrPolicy>,
    /// The imperative workflows.
    pub workflows: Vec<Workflow>,
    /// How the service implements a node of another service.
    pub substitution_mappings: Option<SubstitutionMappings>,
    /// The functions that are defined inside the service template.
    pub functions: Vec<FunctionDefinition>,
    /// Whether a section could not be read, so that a name which seems undefined may be defined there.
    pub is_incomplete: bool,
}

/// A group or a policy. Both have a type and apply to a list of nodes and groups.
#[derive(Clone, Debug)]
pub struct GroupOrPolicy {
    /// The name of the group or policy.
    pub name: Name,
    /// The YAML after the name.
    pub body: Node,
    /// The group type or policy type that `type` names.
    pub type_name: Option<Name>,
    /// The values of its properties and attributes.
    pub assignments: Arc<Assignments>,
    /// The `members` of a group, or the `targets` of a policy.
    pub members: Vec<Name>,
    /// The triggers of a policy.
    pub triggers: Vec<Trigger>,
}

impl ServiceTemplate {
    /// This service, with those inputs and templates of `parent` whose names it does not define itself.
    pub(crate) fn extending(&self, parent: &Self) -> Self {
        Self {
            inputs: with_inherited(&self.inputs, &parent.inputs, |input| &input.name),
            node_templates: with_inherited(&self.node_templates, &parent.node_templates, |template| &template.name),
            relationship_templates: with_inherited(
                &self.relationship_templates,
                &parent.relationship_templates,
                |template| &template.name,
            ),
            is_incomplete: self.is_incomplete || parent.is_incomplete,
            ..self.clone()
        }
    }
}

/// The `declared` items, followed by the `inherited` ones that have other names.
fn with_inherited<T: Clone>(declared: &[T], inherited: &[T], name: fn(&T) -> &Name) -> Vec<T> {
    let declared_names: HashSet<&Name> = declared.iter().map(name).collect();
    let added = inherited.iter().filter(|item| !declared_names.contains(name(item)));
    declared.iter().chain(added).cloned().collect()
}

impl GroupOrPolicy {
    /// The span of the name and the body.
    pub fn span(&self) -> Span {
        self.name.span().to(self.body.span())
    }
}
