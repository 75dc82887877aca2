//! Records in the index the names that groups, policies, workflows and function calls use.

use tela_yaml::{Name, Node};

use super::{Builder, ExpectedKinds};
use crate::ast::{Activity, ActivityKind, Call, FunctionKind, ServiceTemplate, Trigger, TypeKind, WorkflowStep};
use crate::topology::{Owner, PATH_KEYWORDS};
use crate::types::{NameResolution, SymbolKind};

const NODE_OR_GROUP: ExpectedKinds = (SymbolKind::NodeTemplate, Some(SymbolKind::Group));
const NODE_OR_NODE_TYPE: ExpectedKinds = (SymbolKind::NodeTemplate, Some(SymbolKind::Type(TypeKind::Node)));
const NODE_OR_RELATIONSHIP: ExpectedKinds = (SymbolKind::NodeTemplate, Some(SymbolKind::RelationshipTemplate));

impl Builder<'_> {
    pub(super) fn record_remaining_references(&mut self, service: &ServiceTemplate) {
        let types = self.types;
        for grouping in service.groups.iter().chain(&service.policies) {
            for member in &grouping.members {
                self.record_reference(member, NODE_OR_GROUP, Some(member.span()));
            }
            for trigger in &grouping.triggers {
                self.record_trigger(trigger, Owner::Service);
            }
        }
        for definition in types.scope.files().flat_map(|file| &file.document().types) {
            for trigger in &definition.triggers {
                self.record_trigger(trigger, Owner::Type);
            }
        }
        for step in service.workflows.iter().flat_map(|workflow| &workflow.steps) {
            self.record_step(step);
        }
    }

    /// Records the names in the calls of the sites from a position on.
    pub(super) fn record_calls(&mut self, first_site: usize) {
        // The sites are moved out and back, since `self` cannot be changed while they are borrowed from it.
        let sites = std::mem::take(&mut self.topology.sites);
        for site in &sites[first_site..] {
            for call in site.calls(self.types) {
                self.record_call(&call, site.owner);
            }
        }
        self.topology.sites = sites;
    }

    fn record_trigger(&mut self, trigger: &Trigger, owner: Owner) {
        self.record_inlined_workflows(&trigger.activities, owner);
        if let Some(target) = &trigger.target {
            self.record_reference_from(owner, target, NODE_OR_NODE_TYPE);
        }
    }

    fn record_step(&mut self, step: &WorkflowStep) {
        if let Some(target) = &step.target {
            self.record_reference(target, NODE_OR_GROUP, None);
        }
        // A step on a group may name a template or a node type to run on (1.3 section 3.6.27.1).
        if let Some(host) = &step.operation_host
            && !PATH_KEYWORDS.contains(&host.as_str())
        {
            self.record_reference_if_defined(host, NODE_OR_NODE_TYPE);
        }
        self.record_inlined_workflows(&step.activities, Owner::Service);
    }

    fn record_inlined_workflows(&mut self, activities: &[Activity], owner: Owner) {
        for activity in activities {
            if activity.kind == ActivityKind::Inline
                && let Some(workflow) = &activity.subject
            {
                self.record_reference_from(owner, workflow, (SymbolKind::Workflow, None));
            }
        }
    }

    /// Records the first argument of a call, if it names an input, a template or a type.
    fn record_call(&mut self, call: &Call, owner: Owner) {
        let version = self.types.scope.version(call.name.span().file);
        let literal = call
            .arguments
            .first()
            .filter(|argument| Call::from_node(argument, version).is_none());
        let Some(name) = literal.and_then(Node::name) else {
            return;
        };
        match call.function() {
            FunctionKind::Other if call.name.as_str() == "get_nodes_of_type" => {
                self.record_reference_if_defined(&name, (SymbolKind::Type(TypeKind::Node), None));
            }
            FunctionKind::Other => {}
            FunctionKind::GetInput if self.is_workflow_input(&name, owner) => {}
            FunctionKind::GetInput => self.record_reference_from(owner, &name, (SymbolKind::Input, None)),
            _ => self.record_path_start(&name, owner),
        }
    }

    fn is_workflow_input(&self, name: &Name, owner: Owner) -> bool {
        matches!(owner, Owner::Workflow(position) if self.topology.workflow_inputs[position].contains_key(name))
    }

    /// Records the first word of a path, unless it is a keyword such as `SELF`.
    pub(super) fn record_path_start(&mut self, start: &Name, owner: Owner) {
        let dialect = self.types.scope.dialect(start.span().file);
        if PATH_KEYWORDS
            .iter()
            .chain(dialect.keywords)
            .any(|&keyword| keyword == start.as_str())
        {
            return;
        }
        let expected = if self.groups.contains_key(start) {
            NODE_OR_GROUP
        } else {
            NODE_OR_RELATIONSHIP
        };
        self.record_reference_from(owner, start, expected);
    }

    /// A type may be meant for another service, so a name in a type is recorded only if this service defines it.
    fn record_reference_from(&mut self, owner: Owner, name: &Name, expected: ExpectedKinds) {
        if owner == Owner::Type {
            self.record_reference_if_defined(name, expected);
        } else {
            self.record_reference(name, expected, None);
        }
    }

    /// Records a name that need not be defined in this service. A separate check says when it is likely a mistake.
    fn record_reference_if_defined(&mut self, name: &Name, expected: ExpectedKinds) {
        let mut kinds = std::iter::once(expected.0).chain(expected.1);
        if kinds.any(|kind| matches!(self.resolve_name(name, kind), NameResolution::Defined(_))) {
            self.record_reference(name, expected, None);
        }
    }
}
