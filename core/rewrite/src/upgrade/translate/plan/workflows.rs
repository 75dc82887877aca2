//! Plans the translation of the preconditions of a workflow, of the filters of its steps, and of calls of operations.

use std::sync::Arc;

use tela_tosca::ast::{Activity, ActivityKind, Workflow, WorkflowStep};
use tela_tosca::topology::NodeId;
use tela_yaml::Value;

use super::conditions::ConditionSubject;
use crate::upgrade::translate::{EntryAction, Translator};

impl<'a> Translator<'a> {
    /// Plans the steps of a workflow, and joins its list of `preconditions` into one expression.
    pub(super) fn plan_workflow(&mut self, workflow: &Workflow) {
        let mut preconditions = Vec::new();
        let mut are_all_translated = true;
        for step in &workflow.steps {
            // The model has each precondition as a step without a name.
            if let Some(name) = &step.name {
                self.in_template(name.span(), |translator| translator.plan_step(step));
            } else if let Some(conditions) = self.translate_step_filter(step) {
                preconditions.extend(conditions);
            } else {
                are_all_translated = false;
            }
        }

        let service = self.file.document().service_node();
        if let Some(written) =
            service.and_then(|service| service.get("workflows")?.get(&workflow.name)?.get("preconditions"))
        {
            let action = if are_all_translated {
                EntryAction::all_of(preconditions)
            } else {
                EntryAction::LoseEffect
            };
            self.plan_action(written, action);
        }
    }

    fn plan_step(&mut self, step: &WorkflowStep) {
        if let Some(&target) = self.step_targets(step).first() {
            self.plan_operation_calls(&step.activities, target);
        }

        let Some(filter) = &step.filter else { return };
        let Some(conditions) = self.translate_step_filter(step) else {
            self.plan_action(filter, EntryAction::LoseEffect);
            return;
        };
        if !conditions.is_empty() && self.step_subjects(step).len() > 1 {
            let message = "a 2.0 filter names its nodes, so this step now runs only if it holds for all its targets";
            self.report_meaning_change(filter, message);
        }
        self.plan_action(
            filter,
            EntryAction::Keep(Value::list(conditions.into_iter().map(Value::in_block))),
        );
    }

    /// The conditions that must all hold for the filter of a step, or for a precondition. Returns `None` if 2.0 cannot
    /// express it.
    fn translate_step_filter(&mut self, step: &WorkflowStep) -> Option<Vec<Value>> {
        let Some(filter) = &step.filter else {
            return Some(Vec::new());
        };
        let subjects = self.step_subjects(step);
        Some(self.translate_clauses_for_each(filter, &subjects)?.concat())
    }

    fn step_targets(&self, step: &WorkflowStep) -> Vec<NodeId> {
        step.target
            .as_deref()
            .map(|name| self.nodes_named(name))
            .unwrap_or_default()
    }

    /// What the filter of a step tests: its target nodes or, with `target_relationship`, their relationships.
    fn step_subjects(&self, step: &WorkflowStep) -> Vec<ConditionSubject<'a>> {
        let nodes = self.step_targets(step).into_iter();
        match &step.target_relationship {
            Some(requirement) => nodes
                .flat_map(|id| self.relationship_subjects(id, requirement))
                .map(|(subject, _)| subject)
                .collect(),
            None => nodes.map(|id| self.node_subject(id)).collect(),
        }
    }

    /// Makes each `call_operation` use the name that `target` has for the interface. In 1.x it may also use the name of
    /// the interface type, so `tosca.interfaces.node.lifecycle.Standard.start` becomes `Standard.start`.
    pub(super) fn plan_operation_calls(&mut self, activities: &[Activity], target: NodeId) {
        let model = self.model;
        let Some(node_type) = model.type_of(target) else { return };
        let members = &node_type.members;
        for activity in activities {
            if activity.kind == ActivityKind::CallOperation
                && let Some(called) = &activity.subject
                && let Some((written_interface, operation)) = called.rsplit_once('.')
                && let Some(interface) = model.types.interface(members, written_interface, self.file.id)
                && let Some((name, _)) = members
                    .interfaces
                    .iter()
                    .find(|(_, defined)| Arc::ptr_eq(defined, interface))
            {
                self.plan_action(
                    called.node(),
                    EntryAction::Keep(Value::Text(format!("{name}.{operation}"))),
                );
            }
        }
    }
}
