//! Enters in the index the names that functions, groups, policies and workflows use.

use super::builder::Builder;
use super::{Owner, Site};
use crate::model::{ActivityKind, Call, Function, TypeKind};
use crate::types::{Meaning, Symbol, Types};
use crate::yaml::{Name, Node};

const NODE_OR_GROUP: (Symbol, Option<Symbol>) = (Symbol::NodeTemplate, Some(Symbol::Group));

/// The words that stand in for a template at the start of a path.
pub(crate) const KEYWORDS: [&str; 4] = ["SELF", "SOURCE", "TARGET", "HOST"];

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
            let activities = grouping.triggers.iter().flat_map(|trigger| &trigger.activities);
            for workflow in activities.filter(|own| own.kind == ActivityKind::Inline).flat_map(|own| &own.subject) {
                self.refer(workflow, (Symbol::Workflow, None), None);
            }
            for target in grouping.triggers.iter().flat_map(|trigger| &trigger.target) {
                self.refer(target, (Symbol::NodeTemplate, Some(Symbol::Type(TypeKind::Node))), None);
            }
        }
        for step in service.workflows.iter().flat_map(|workflow| &workflow.steps) {
            if let Some(target) = &step.target {
                self.refer(target, NODE_OR_GROUP, None);
            }
            let inlined = step.activities.iter().filter(|activity| activity.kind == ActivityKind::Inline);
            for workflow in inlined.flat_map(|activity| &activity.subject) {
                self.refer(workflow, (Symbol::Workflow, None), None);
            }
        }
        let sites = std::mem::take(&mut self.topology.sites);
        for site in &sites {
            for call in site.calls(self.types) {
                self.call(&call, site.owner);
            }
        }
        self.topology.sites = sites;
    }

    fn call(&mut self, call: &Call, owner: Owner) {
        let version = self.types.scope.version(call.name.span().file);
        let Some(head) = call.arguments.first().filter(|head| Call::of(head, version).is_none()).and_then(Node::name)
        else {
            return;
        };
        match (call.function(), owner) {
            (Function::Other, _) => {}
            (Function::GetInput, Owner::Workflow(position))
                if self.topology.service.workflows[position].inputs.iter().any(|input| input.name == head) => {}
            (Function::GetInput, _) => self.refer_from(owner, &head, (Symbol::Input, None)),
            _ => self.refer_to_template(&head, owner),
        }
    }

    /// Enters the first word of a path, unless it is a keyword.
    pub fn refer_to_template(&mut self, head: &Name, owner: Owner) {
        let dialect = self.types.scope.dialect(head.span().file);
        if !KEYWORDS.iter().chain(dialect.keywords).any(|&keyword| keyword == head.as_str()) {
            let is_group = self.groups.contains_key(head);
            self.refer_from(
                owner,
                head,
                if is_group { NODE_OR_GROUP } else { (Symbol::NodeTemplate, Some(Symbol::RelationshipTemplate)) },
            );
        }
    }

    fn refer_from(&mut self, owner: Owner, name: &Name, expected: (Symbol, Option<Symbol>)) {
        if owner != Owner::Type || matches!(self.meaning(name, expected.0), Meaning::Defined(_)) {
            self.refer(name, expected, None);
        }
    }
}
