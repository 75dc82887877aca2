//! Resolves workflows with their steps and activities.

use tela_yaml::{Name, Node};

use super::positions::PathPosition;
use super::{ExpressionContext, ServiceResolver};
use crate::ast::{self, ActivityKind, GroupOrPolicy, WorkflowStep, one_or_many};
use crate::resolved::{Activity, Expression, MemberNamespace, Named, Step, Workflow};
use crate::topology::Memberships;
use crate::types::{Members, Properties};

/// The keynames of a workflow that are read here. Any others are extensions.
const WORKFLOW_KEYNAMES: &[&str] = &[
    "inputs",
    "outputs",
    "steps",
    "precondition",
    "preconditions",
    "implementation",
];

/// The keynames of a step that are read here. Any others are extensions.
const STEP_KEYNAMES: &[&str] = &[
    "target",
    "node",
    "target_relationship",
    "filter",
    "activities",
    "activity",
    "on_success",
    "on-success",
    "on_failure",
];

impl<'a> ServiceResolver<'a> {
    pub(super) fn workflow(&self, workflow: &ast::Workflow, inputs: &'a Properties) -> Workflow {
        let context = ExpressionContext {
            workflow_inputs: Some(inputs),
            ..ExpressionContext::default()
        };

        let mut steps = Named::new();
        let mut preconditions = Vec::new();
        for step in &workflow.steps {
            if let Some(name) = &step.name {
                steps.insert(self.name(name), self.step(step, name, &context));
            } else {
                // The `ast` has each precondition of 1.x as a step without a name.
                preconditions.extend(self.step_filter(step, &context));
            }
        }
        if let Some(condition) = &workflow.precondition {
            preconditions.push(self.untyped_value(condition, &context));
        }

        let body = self.body_of(&workflow.name).unwrap_or(workflow.name.node());
        Workflow {
            inputs: inputs
                .iter()
                .map(|(name, input)| (self.name(name), self.parameter(input, &ExpressionContext::default())))
                .collect(),
            precondition: Expression::all_of(preconditions).unless_true(),
            steps,
            implementation: body
                .get("implementation")
                .and_then(|written| self.implementation(written, &context)),
            outputs: self.outputs(&workflow.outputs, &context),
            extensions: self.extensions(body, WORKFLOW_KEYNAMES, &context),
            annotations: self.annotations(body),
        }
    }

    fn step(&self, step: &WorkflowStep, name: &Name, workflow_context: &ExpressionContext<'a>) -> Step {
        let context = ExpressionContext {
            this: self.step_target(step),
            ..workflow_context.clone()
        };
        let node = step.target.as_ref().map(|target| self.representative_node(target));
        let node_type = node.as_ref().and_then(|node| node.node().type_id);
        let members = node.and_then(|node| self.members_at(&self.with_target_relationship(node, step)));

        let requirement = step.target_relationship.as_ref();
        let step_name = |name: &Name| self.unresolved_name(name.node()).to_owned();
        Step {
            target: step.target.as_ref().map(|target| self.node_or_group(target)),
            target_relationship: requirement
                .map(|name| self.member_name(MemberNamespace::Requirement, node_type, name)),
            filter: self.step_filter(step, workflow_context),
            activities: self.activities(&step.activities, members, &context),
            on_success: step.on_success.iter().map(step_name).collect(),
            on_failure: step.on_failure.iter().map(step_name).collect(),
            extensions: self
                .body_of(name)
                .map_or(Named::new(), |body| self.extensions(body, STEP_KEYNAMES, &context)),
        }
    }

    /// What `SELF` refers to in a step.
    fn step_target(&self, step: &WorkflowStep) -> Option<PathPosition<'a>> {
        let target = self.named_position(step.target.as_ref()?, Expression::FIRST);
        Some(self.with_target_relationship(target, step))
    }

    /// The relationship of `target` that the step acts on, or `target` itself if the step names none.
    fn with_target_relationship(&self, target: PathPosition<'a>, step: &WorkflowStep) -> PathPosition<'a> {
        match &step.target_relationship {
            Some(requirement) => self.step_to_relationship(&target, requirement, Expression::FIRST),
            None => target,
        }
    }

    /// Each node or relationship that a step acts on.
    fn step_targets(&self, step: &WorkflowStep) -> Vec<PathPosition<'a>> {
        let nodes = step.target.iter().flat_map(|target| self.nodes_in(target));
        match &step.target_relationship {
            Some(requirement) => nodes
                .flat_map(|node| self.relationships_of(&node, requirement))
                .collect(),
            None => nodes.collect(),
        }
    }

    /// The filter of a step, or the condition of a 1.x precondition. Returns `None` if it always holds.
    fn step_filter(&self, step: &WorkflowStep, workflow_context: &ExpressionContext<'a>) -> Option<Expression> {
        let filter = step.filter.as_ref()?;
        let context = ExpressionContext {
            this: self.step_target(step),
            ..workflow_context.clone()
        };
        let condition = self.step_filter_v1(step, filter, &context).unwrap_or_else(|| {
            let clauses = one_or_many(filter).iter();
            Expression::all_of(clauses.map(|clause| self.untyped_value(clause, &context)))
        });
        condition.unless_true()
    }

    /// Returns `None` unless the filter consists of 1.x condition clauses, and the step has a target for them to test.
    fn step_filter_v1(
        &self,
        step: &WorkflowStep,
        filter: &Node,
        context: &ExpressionContext<'a>,
    ) -> Option<Expression> {
        let target = context.this.as_ref().filter(|_| !self.is_2(filter))?;

        // A precondition must hold for all of its targets, whereas the filter of a step selects among them.
        let mut subjects = self.step_targets(step);
        let is_precondition = step.name.is_none();
        if subjects.is_empty() || (subjects.len() > 1 && !is_precondition) {
            subjects = vec![target.clone()];
        }

        let conditions: Option<Vec<Expression>> = subjects
            .iter()
            .map(|subject| self.condition_v1(filter, subject, context))
            .collect();
        conditions.map(Expression::all_of)
    }

    /// Resolves the activities of a step or a trigger. `target` has the interfaces whose operations they call.
    pub(super) fn activities(
        &self,
        activities: &[ast::Activity],
        target: Option<&'a Members>,
        context: &ExpressionContext<'a>,
    ) -> Vec<Activity> {
        let resolve = |activity: &ast::Activity| {
            let subject = activity.subject.as_ref()?;
            let inputs = match &activity.inputs {
                Some(inputs) => self.entries_except(inputs, &[], context),
                None => Named::new(),
            };
            Some(match activity.kind {
                ActivityKind::CallOperation => Activity::CallOperation {
                    call_operation: self.dotted_operation(subject, target),
                    inputs,
                },
                ActivityKind::Inline => Activity::Inline {
                    inline: self.workflow_name(subject),
                    inputs,
                },
                ActivityKind::Delegate => Activity::Delegate {
                    delegate: subject.to_string(),
                    inputs,
                },
                ActivityKind::SetState => Activity::SetState {
                    set_state: subject.to_string(),
                },
            })
        };
        activities.iter().filter_map(resolve).collect()
    }

    /// Resolves an operation of `target` that is written as one string, `Interface.operation`.
    pub(super) fn dotted_operation(&self, written: &Name, target: Option<&'a Members>) -> String {
        let file = written.span().file;
        written
            .rsplit_once('.')
            .and_then(|(interface, operation)| self.defined_qualified_operation(target, interface, operation, file))
            .unwrap_or_else(|| self.unresolved_name(written.node()).to_owned())
    }
}

/// What the target of a step or a policy refers to.
impl<'a> ServiceResolver<'a> {
    /// The group of a name, unless a node has that name too.
    fn group_named(&self, name: &str) -> Option<&'a GroupOrPolicy> {
        let group = self.groups.get(name).copied();
        group.filter(|_| self.model.topology.node_id(name).is_none())
    }

    /// The node of a name. For a group it is the first node in it, whose interfaces are taken to be those of all.
    pub(super) fn representative_node(&self, name: &Name) -> PathPosition<'a> {
        let is_node = |member: &&Name| self.model.topology.node_id(member).is_some();
        let first_member = self
            .group_named(name)
            .and_then(|group| group.members.iter().find(is_node));
        self.named_position(first_member.unwrap_or(name), Expression::FIRST)
    }

    /// The node of a name, or each node in the group of that name.
    pub(super) fn nodes_in(&self, name: &Name) -> Vec<PathPosition<'a>> {
        let Some(group) = self.group_named(name) else {
            return vec![self.named_position(name, Expression::FIRST)];
        };
        let topology = self.model.topology;
        Memberships::new(topology)
            .transitive_members(group)
            .into_iter()
            .filter_map(|member| topology.node_id(member))
            .map(|id| self.node_position(id, Expression::FIRST))
            .collect()
    }

    /// One relationship for each assignment of a requirement, or the implied relationship if there is no assignment.
    pub(super) fn relationships_of(&self, node: &PathPosition<'a>, requirement: &str) -> Vec<PathPosition<'a>> {
        let template = node.node().template;
        let assignments = template.map_or(0, |id| self.model.topology.relationships_for(id, requirement).count());
        (0..)
            .take(assignments.max(1))
            .map(|index| self.step_to_relationship(node, requirement, Expression::Integer(index)))
            .collect()
    }
}
