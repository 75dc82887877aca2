//! Reads the service template, with its inputs, groups and policies.

use std::sync::Arc;

use tela_text::Severity;
use tela_yaml::{Entry, Name, Node};

use super::Reader;
use super::fields::Fields;
use super::misplaced_sections::defines_templates;
use crate::ast::{GroupOrPolicy, PropertyDefinition, ServiceTemplate};
use crate::diagnostic::Rule;
use crate::grammar::{Section, sections};

impl Reader {
    pub(super) fn service_template(&mut self, Entry { key, value: body }: &Entry) -> ServiceTemplate {
        let fields = self.fields(&sections::SERVICE_TEMPLATE, key.span(), body);
        let policies = self.list_or_map_items(&fields, "policies", "a policy");
        let mappings = fields.entry_in(body, "substitution_mappings");

        ServiceTemplate {
            inputs: self.service_inputs(fields.entries("inputs")),
            outputs: self.property_definitions(&sections::PARAMETER, fields.entries("outputs")),
            node_templates: self.read_each(fields.entries("node_templates"), |reader, name, node| {
                Arc::new(reader.node_template(name, node))
            }),
            relationship_templates: self
                .read_each(fields.entries("relationship_templates"), Self::relationship_template),
            groups: self.read_each(fields.entries("groups"), |reader, name, node| {
                reader.group_or_policy(&sections::GROUP, name, node)
            }),
            policies: policies
                .into_iter()
                .map(|policy| self.group_or_policy(&sections::POLICY, policy.name, &policy.body))
                .collect(),
            workflows: self.read_each(fields.entries("workflows"), Self::workflow),
            substitution_mappings: mappings.map(|entry| self.substitution_mappings(entry)),
            functions: self.read_each(fields.entries("functions"), Self::function),
            is_incomplete: self.may_define_more(body, &fields),
        }
    }

    /// Whether a service may define names in a place that is not read.
    fn may_define_more(&self, service: &Node, fields: &Fields) -> bool {
        let mut definitions = service.entries().iter().flat_map(|section| section.value.entries());
        let groups = fields.entries("groups");
        fields.is_incomplete
            || definitions.any(|entry| self.is_merge_directive(entry))
            || groups.iter().any(|group| defines_templates(&group.value))
    }

    fn service_inputs(&mut self, entries: &[Entry]) -> Vec<PropertyDefinition> {
        let first_new = self.diagnostics.len();
        let inputs = self.property_definitions(&sections::PARAMETER, entries);

        // Tools for 1.x let inputs have extra keys, such as a label for a form.
        for diagnostic in &mut self.diagnostics[first_new..] {
            if diagnostic.rule == Rule::UnknownKeyname && !self.version.is_2() {
                diagnostic.severity = Severity::Warning;
            }
        }
        inputs
    }

    fn group_or_policy(&mut self, section: &Section, name: Name, node: &Node) -> GroupOrPolicy {
        let fields = self.fields_without_misplaced(section, &name, node);
        GroupOrPolicy {
            name,
            body: node.clone(),
            type_name: fields.name("type"),
            assignments: self.assignments(&fields),
            members: fields.names("members").or(fields.names("targets")).unwrap_or_default(),
            triggers: self.read_each(fields.entries("triggers"), Self::trigger),
        }
    }
}
