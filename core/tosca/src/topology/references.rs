//! Enters in the index the names that functions, groups, policies and workflows use.

use tela_yaml::{Name, Node};

use super::builder::Builder;
use super::{Owner, Site};
use crate::ast::{Activity, ActivityKind, Call, Function, Trigger, TypeKind};
use crate::types::{Meaning, Symbol, Types};

const NODE_OR_GROUP: (Symbol, Option<Symbol>) = (Symbol::NodeTemplate, Some(Symbol::Group));
const NODE_OR_ITS_TYPE: (Symbol, Option<Symbol>) = (Symbol::NodeTemplate, Some(Symbol::Type(TypeKind::Node)));

/// The words that stand in for a template at the start of a path.
pub const KEYWORDS: [&str; 4] = ["SELF", "SOURCE", "TARGET", "HOST"];

impl Site {
    pub fn calls(&self, types: &Types) -> Vec<Call<'_>> {
        // Several checks ask each site, and most values are plain words or numbers.
        if self.value.scalar().is_some_and(|(text, _)| !text.starts_with('$')) {
            return Vec::new();
        }
        Call::all(&self.value, types.scope.version(self.value.span().file))
    }
}

impl Builder<'_> {
    pub fn remaining_references(&mut self) {
        let service = self.topology.service.clone();
        for grouping in service.groups.iter().chain(&service.policies) {
            for member in &grouping.members {
                self.refer(member, NODE_OR_GROUP, Some(member.span()));
            }
            for trigger in &grouping.triggers {
                self.trigger(trigger, Owner::Service);
            }
        }
        let types = self.types;
        for trigger in types
            .scope
            .files()
            .flat_map(|file| &file.document().types)
            .flat_map(|of| &of.triggers)
        {
            self.trigger(trigger, Owner::Type);
        }
        for step in service.workflows.iter().flat_map(|workflow| &workflow.steps) {
            if let Some(target) = &step.target {
                self.refer(target, NODE_OR_GROUP, None);
            }
            // A step on a group may name a template or a node type to run on (1.3 section 3.6.27.1).
            if let Some(host) = step
                .operation_host
                .as_ref()
                .filter(|host| !KEYWORDS.contains(&host.as_str()))
            {
                self.refer_if_defined(host, NODE_OR_ITS_TYPE);
            }
            self.inlined_workflows(&step.activities, Owner::Service);
        }
        let sites = std::mem::take(&mut self.topology.sites);
        for site in &sites {
            for call in site.calls(self.types) {
                self.call(&call, site.owner);
            }
        }
        self.topology.sites = sites;
    }

    fn trigger(&mut self, trigger: &Trigger, owner: Owner) {
        self.inlined_workflows(&trigger.activities, owner);
        if let Some(target) = &trigger.target {
            self.refer_from(owner, target, NODE_OR_ITS_TYPE);
        }
    }

    fn inlined_workflows(&mut self, activities: &[Activity], owner: Owner) {
        let inlining = activities
            .iter()
            .filter(|activity| activity.kind == ActivityKind::Inline);
        for workflow in inlining.flat_map(|activity| &activity.subject) {
            self.refer_from(owner, workflow, (Symbol::Workflow, None));
        }
    }

    fn call(&mut self, call: &Call, owner: Owner) {
        let version = self.types.scope.version(call.name.span().file);
        let Some(head) = call
            .arguments
            .first()
            .filter(|head| Call::of(head, version).is_none())
            .and_then(Node::name)
        else {
            return;
        };
        match (call.function(), owner) {
            (Function::Other, _) if call.name.as_str() == "get_nodes_of_type" => {
                self.refer_if_defined(&head, (Symbol::Type(TypeKind::Node), None));
            }
            (Function::Other, _) => {}
            (Function::GetInput, Owner::Workflow(position))
                if self.topology.service.workflows[position]
                    .inputs
                    .iter()
                    .any(|input| input.name == head) => {}
            (Function::GetInput, _) => self.refer_from(owner, &head, (Symbol::Input, None)),
            _ => self.refer_to_template(&head, owner),
        }
    }

    /// Enters the first word of a path, unless it is a keyword.
    pub fn refer_to_template(&mut self, head: &Name, owner: Owner) {
        let dialect = self.types.scope.dialect(head.span().file);
        if !KEYWORDS
            .iter()
            .chain(dialect.keywords)
            .any(|&keyword| keyword == head.as_str())
        {
            let is_group = self.groups.contains_key(head);
            self.refer_from(
                owner,
                head,
                if is_group {
                    NODE_OR_GROUP
                } else {
                    (Symbol::NodeTemplate, Some(Symbol::RelationshipTemplate))
                },
            );
        }
    }

    fn refer_from(&mut self, owner: Owner, name: &Name, expected: (Symbol, Option<Symbol>)) {
        if owner == Owner::Type {
            self.refer_if_defined(name, expected)
        } else {
            self.refer(name, expected, None)
        }
    }

    /// For a name that may be another service's. A check of its own says when it is likely a mistake.
    fn refer_if_defined(&mut self, name: &Name, expected: (Symbol, Option<Symbol>)) {
        let mut symbols = std::iter::once(expected.0).chain(expected.1);
        if symbols.any(|symbol| matches!(self.meaning(name, symbol), Meaning::Defined(_))) {
            self.refer(name, expected, None);
        }
    }
}
