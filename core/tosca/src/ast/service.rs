//! The service template, which 1.x calls the topology template.

use std::collections::HashSet;
use std::sync::Arc;

use tela_text::Span;
use tela_yaml::{Entry, Name, Node};

use super::reader::Reader;
use super::{
    Assignments, FunctionDefinition, NodeTemplate, PropertyDefinition, RelationshipTemplate, SubstitutionMappings,
    Trigger, Workflow, strays,
};
use crate::grammar::{Section, sections};

#[derive(Clone, Debug, Default)]
pub struct ServiceTemplate {
    pub inputs: Vec<PropertyDefinition>,
    pub outputs: Vec<PropertyDefinition>,
    pub node_templates: Vec<Arc<NodeTemplate>>,
    pub relationship_templates: Vec<RelationshipTemplate>,
    pub groups: Vec<Grouping>,
    pub policies: Vec<Grouping>,
    pub workflows: Vec<Workflow>,
    pub substitution_mappings: Option<SubstitutionMappings>,
    pub functions: Vec<FunctionDefinition>,
    /// Whether a section could not be read, so that names which seem undefined may be in it.
    pub is_flawed: bool,
}

/// A group with its members, or a policy with its targets.
#[derive(Clone, Debug)]
pub struct Grouping {
    pub name: Name,
    pub body: Node,
    pub type_name: Option<Name>,
    pub assignments: Arc<Assignments>,
    pub members: Vec<Name>,
    pub triggers: Vec<Trigger>,
}

impl ServiceTemplate {
    /// This service merged into another. It takes the inputs and templates whose names it does not have itself.
    pub fn extending(&self, parent: &Self) -> Self {
        fn merged<T: Clone>(own: &[T], inherited: &[T], name: fn(&T) -> &Name) -> Vec<T> {
            let taken: HashSet<&Name> = own.iter().map(name).collect();
            own.iter()
                .chain(inherited.iter().filter(|thing| !taken.contains(name(thing))))
                .cloned()
                .collect()
        }
        Self {
            inputs: merged(&self.inputs, &parent.inputs, |input| &input.name),
            node_templates: merged(&self.node_templates, &parent.node_templates, |template| &template.name),
            relationship_templates: merged(
                &self.relationship_templates,
                &parent.relationship_templates,
                |template| &template.name,
            ),
            is_flawed: self.is_flawed || parent.is_flawed,
            ..self.clone()
        }
    }
}

impl Grouping {
    pub fn span(&self) -> Span {
        self.name.span().to(self.body.span())
    }
}

impl Reader {
    pub(super) fn service(&mut self, owner: Span, node: &Node) -> ServiceTemplate {
        let fields = self.fields(&sections::SERVICE_TEMPLATE, owner, node);
        let policies = self.listed_or_mapped_things(&fields, "policies", "a policy");
        let mappings = fields
            .node("substitution_mappings")
            .and_then(|value| entry_of(node, value));

        ServiceTemplate {
            inputs: self.service_inputs(fields.entries("inputs")),
            outputs: self.definitions(&sections::PARAMETER, fields.entries("outputs")),
            node_templates: self.each(fields.entries("node_templates"), |reader, name, node| {
                Arc::new(reader.node_template(name, node))
            }),
            relationship_templates: self.each(fields.entries("relationship_templates"), Self::relationship_template),
            groups: self.each(fields.entries("groups"), |reader, name, node| {
                reader.grouping(&sections::GROUP, name, node)
            }),
            policies: policies
                .into_iter()
                .map(|policy| self.grouping(&sections::POLICY, policy.name, &policy.body))
                .collect(),
            workflows: self.each(fields.entries("workflows"), Self::workflow),
            substitution_mappings: mappings.map(|entry| self.substitution_mappings(entry)),
            functions: self.each(fields.entries("functions"), Self::function),
            is_flawed: fields.is_flawed
                || node
                    .entries()
                    .iter()
                    .flat_map(|section| section.value.entries())
                    .any(|entry| self.is_merge_directive(entry))
                || fields
                    .entries("groups")
                    .iter()
                    .any(|group| strays::defines_templates(&group.value)),
        }
    }

    fn grouping(&mut self, section: &Section, name: Name, node: &Node) -> Grouping {
        let fields = self.fields_without_strays(section, &name, node);
        Grouping {
            name,
            body: node.clone(),
            type_name: fields.name("type"),
            assignments: self.assignments(&fields),
            members: fields.names("members").or(fields.names("targets")).unwrap_or_default(),
            triggers: self.each(fields.entries("triggers"), Self::trigger),
        }
    }
}

/// The entry that holds a value, whose keyname may be misspelt.
pub(super) fn entry_of<'a>(map: &'a Node, value: &Node) -> Option<&'a Entry> {
    map.entries().iter().find(|entry| entry.value.span() == value.span())
}
