//! Resolves workflows, policies and their triggers.

use tela_yaml::{Name, Node};

use super::positions::{Entity, Position};
use super::{Context, Resolver};
use crate::ast;
use crate::ast::{ActivityKind, Grouping, TypeKind, WorkflowStep};
use crate::resolved::{Activity, Expression, MemberKind, Named, PathStart, Policy, Step, Trigger, Workflow};
use crate::topology::Memberships;
use crate::types::{Members, Properties};

const WORKFLOW: &[&str] = &[
    "inputs",
    "outputs",
    "steps",
    "precondition",
    "preconditions",
    "implementation",
];
const STEP: &[&str] = &[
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
const TRIGGER: &[&str] = &["event", "event_type", "target_filter", "condition", "action"];

/// The keynames that stand beside the `constraint` in the long notation of a 1.x condition (section 3.6.22.2).
const LONG_CONDITION: [&str; 4] = ["constraint", "period", "evaluations", "method"];

impl<'a> Resolver<'a> {
    pub(super) fn workflow(&self, workflow: &ast::Workflow, inputs: &'a Properties) -> Workflow {
        let context = Context {
            workflow_inputs: Some(inputs),
            ..Context::default()
        };
        let body = self.body_of(&workflow.name).unwrap_or(workflow.name.node());
        let (mut steps, mut preconditions) = (Named::new(), Vec::new());
        for step in &workflow.steps {
            match &step.name {
                Some(name) => _ = steps.insert(self.name(name), self.step(step, name, &context)),
                // The model has a precondition of 1.x as a step with no name.
                None => preconditions.extend(self.step_filter(step, &context)),
            }
        }
        preconditions.extend(
            workflow
                .precondition
                .iter()
                .map(|condition| self.untyped(condition, &context)),
        );
        let input =
            |(name, input): (&Name, &std::sync::Arc<_>)| (self.name(name), self.parameter(input, &Context::default()));
        Workflow {
            inputs: inputs.iter().map(input).collect(),
            precondition: Expression::all_of(preconditions).unless_true(),
            steps,
            implementation: body
                .get("implementation")
                .and_then(|written| self.implementation(written, &context)),
            outputs: self.outputs(&workflow.outputs, &context),
            extensions: self.extensions(body, WORKFLOW, &context),
            annotations: self.annotations(body),
        }
    }

    fn step(&self, step: &WorkflowStep, name: &Name, context: &Context<'a>) -> Step {
        let target = step.target.as_ref().map(|target| self.first_node_of(target));
        let source_type = target.as_ref().and_then(|target| target.node().type_id);
        let acted_on = target.map(|target| self.with_relationship(target, step));
        let inner = Context {
            this: self.step_target(step),
            ..context.clone()
        };
        let names = |steps: &[Name]| {
            steps
                .iter()
                .map(|name| self.undecided(name.node()).to_owned())
                .collect()
        };
        Step {
            target: step.target.as_ref().map(|target| self.subject(target)),
            target_relationship: step
                .target_relationship
                .as_ref()
                .map(|name| self.member_name(MemberKind::Requirement, source_type, name)),
            filter: self.step_filter(step, context),
            activities: self.activities(
                &step.activities,
                acted_on.and_then(|position| self.members_at(&position)),
                &inner,
            ),
            on_success: names(&step.on_success),
            on_failure: names(&step.on_failure),
            extensions: self
                .body_of(name)
                .map_or(Named::new(), |body| self.extensions(body, STEP, &inner)),
        }
    }

    fn step_target(&self, step: &WorkflowStep) -> Option<Position<'a>> {
        Some(self.with_relationship(self.named_position(step.target.as_ref()?, Expression::Integer(0)), step))
    }

    fn with_relationship(&self, target: Position<'a>, step: &WorkflowStep) -> Position<'a> {
        match &step.target_relationship {
            Some(requirement) => self.to_relationship(&target, requirement, Expression::Integer(0)),
            None => target,
        }
    }

    /// A node, or for a group the first of its nodes, whose interfaces stand for those of all.
    fn first_node_of(&self, name: &Name) -> Position<'a> {
        let group = self
            .groups
            .get(name.as_str())
            .filter(|_| self.model.topology.node_id(name).is_none());
        let member = group.and_then(|group| {
            group
                .members
                .iter()
                .find(|member| self.model.topology.node_id(member).is_some())
        });
        self.named_position(member.unwrap_or(name), Expression::Integer(0))
    }

    /// A node, or each node in a group.
    fn nodes_of(&self, name: &Name) -> Vec<Position<'a>> {
        let (topology, first) = (self.model.topology, Expression::Integer(0));
        let Some(group) = self
            .groups
            .get(name.as_str())
            .filter(|_| topology.node_id(name).is_none())
        else {
            return vec![self.named_position(name, first)];
        };
        let members = Memberships::new(topology)
            .reach(group)
            .into_iter()
            .filter_map(|member| topology.node_id(member));
        members.map(|id| self.node_position(id, first.clone())).collect()
    }

    /// The relationship of each assignment of a requirement, or the one that is implied.
    fn relationships_of(&self, node: &Position<'a>, requirement: &str) -> Vec<Position<'a>> {
        let assigned = node
            .node()
            .template
            .map_or(0, |id| self.model.topology.assignments(id, requirement).count());
        let indexes = (0..).take(assigned.max(1)).map(Expression::Integer);
        indexes
            .map(|index| self.to_relationship(node, requirement, index))
            .collect()
    }

    fn targets_of(&self, step: &WorkflowStep) -> Vec<Position<'a>> {
        let nodes = step.target.iter().flat_map(|target| self.nodes_of(target));
        match &step.target_relationship {
            Some(requirement) => nodes
                .flat_map(|node| self.relationships_of(&node, requirement))
                .collect(),
            None => nodes.collect(),
        }
    }

    fn step_filter(&self, step: &WorkflowStep, context: &Context<'a>) -> Option<Expression> {
        let (filter, target) = (step.filter.as_ref()?, self.step_target(step));
        let context = Context {
            this: target.clone(),
            ..context.clone()
        };
        let clauses = target.filter(|_| !self.is_2(filter)).and_then(|target| {
            // A precondition must hold for all of its targets. The filter of a step picks among them.
            let all = self.targets_of(step);
            let subjects = if all.len() == 1 || (step.name.is_none() && !all.is_empty()) {
                all
            } else {
                vec![target]
            };
            let each = subjects
                .iter()
                .map(|subject| self.condition_1(filter, subject, &context));
            each.collect::<Option<Vec<Expression>>>().map(Expression::all_of)
        });
        let each = filter.as_list().unwrap_or(std::slice::from_ref(filter)).iter();
        clauses
            .unwrap_or_else(|| Expression::all_of(each.map(|clause| self.untyped(clause, &context))))
            .unless_true()
    }

    /// `target` has the interfaces whose operations are called.
    fn activities(
        &self,
        activities: &[ast::Activity],
        target: Option<&'a Members>,
        context: &Context<'a>,
    ) -> Vec<Activity> {
        let resolve = |activity: &ast::Activity| {
            let subject = activity.subject.as_ref()?;
            let inputs = activity
                .inputs
                .as_ref()
                .map_or(Named::new(), |inputs| self.other_entries(inputs, &[], context));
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

    fn dotted_operation(&self, name: &Name, target: Option<&'a Members>) -> String {
        let defined = name
            .rsplit_once('.')
            .and_then(|(interface, operation)| self.defined_operation(target, interface, operation, name.span().file));
        defined.unwrap_or_else(|| self.undecided(name.node()).to_owned())
    }

    pub(super) fn policy(&self, policy: &Grouping) -> Policy {
        let types = self.model.types;
        let ancestors = self
            .model
            .grouping_type(policy, TypeKind::Policy)
            .into_iter()
            .flat_map(|id| types.ancestry(id));
        let mut triggers = Named::new();
        for trigger in policy
            .triggers
            .iter()
            .chain(ancestors.flat_map(|id| &types.scope.definition(id).triggers))
        {
            triggers
                .entry(trigger.name.to_string())
                .or_insert_with(|| self.trigger(trigger, &policy.members));
        }
        Policy {
            values: self.grouping_values(policy, TypeKind::Policy),
            targets: policy.members.iter().map(|target| self.subject(target)).collect(),
            triggers,
        }
    }

    pub(super) fn trigger(&self, trigger: &ast::Trigger, targets: &[Name]) -> Trigger {
        let (body, context) = (&trigger.body, Context::default());
        let acted_on = targets
            .first()
            .or(trigger.target.as_ref())
            .and_then(|target| self.members_at(&self.first_node_of(target)));
        let event = body.get("event").or(body.get("event_type")).map(|event| {
            match event
                .get("type")
                .filter(|_| event.entries().len() == 1)
                .unwrap_or(event)
                .name()
            {
                Some(name) => Expression::String(self.dotted_operation(&name, acted_on)),
                None => self.untyped(event, &context),
            }
        });
        let mut extensions = self.extensions(body, TRIGGER, &context);
        if let Some(action) = body
            .get("action")
            .filter(|action| action.items().len() != trigger.activities.len() || action.as_list().is_none())
        {
            extensions.insert("action".to_owned(), self.untyped(action, &context));
        }

        let filtered = body.get("target_filter").map(|filter| self.filtered_targets(filter));
        let of_policy = Vec::from_iter(targets.iter().flat_map(|target| self.nodes_of(target)));
        let condition = match &trigger.condition {
            Some(condition) if self.is_2(condition) => Some(self.untyped(condition, &context)),
            Some(condition) => {
                self.trigger_condition_1(condition, filtered.as_ref().unwrap_or(&of_policy), &mut extensions)
            }
            None => None,
        };
        // To pick the very targets of the policy is to pick nothing.
        let narrows = |picked: &Vec<Position>| {
            picked
                .iter()
                .map(|one| &one.path)
                .ne(of_policy.iter().map(|one| &one.path))
        };
        let unused_filter = filtered
            .filter(|picked| condition.is_none() && narrows(picked))
            .unwrap_or_default();
        Trigger {
            event,
            target_filter: unused_filter.into_iter().map(|position| position.path).collect(),
            condition: condition.and_then(Expression::unless_true),
            action: self.activities(&trigger.activities, acted_on, &context),
            extensions,
            annotations: self.annotations(body),
        }
    }

    /// The trigger fires if the condition holds for any of what it monitors. All that is no clause goes to `extensions`.
    fn trigger_condition_1(
        &self,
        written: &Node,
        monitored: &[Position<'a>],
        extensions: &mut Named<Expression>,
    ) -> Option<Expression> {
        let context = Context::default();
        let is_long = LONG_CONDITION.iter().any(|keyname| written.get(keyname).is_some());
        if is_long {
            extensions.extend(self.other_entries(written, &["constraint"], &context));
        }
        let clauses = if is_long { written.get("constraint")? } else { written };
        let each = monitored
            .iter()
            .map(|position| self.condition_1(clauses, position, &context));
        let conditions = each
            .collect::<Option<Vec<Expression>>>()
            .filter(|conditions| !conditions.is_empty());
        if conditions.is_none() {
            extensions.insert("condition".to_owned(), self.untyped(clauses, &context));
        }
        conditions.map(Expression::any_of)
    }

    /// What an event filter of 1.x picks (section 3.6.21): a template or all of a type, then the target of a requirement of
    /// each, then a capability of that.
    fn filtered_targets(&self, filter: &Node) -> Vec<Position<'a>> {
        let (topology, types, first) = (self.model.topology, self.model.types, Expression::Integer(0));
        let Some(name) = filter.get("node").and_then(Node::name) else {
            return Vec::new();
        };
        let mut positions = match types
            .lookup(&name, TypeKind::Node)
            .found()
            .filter(|_| topology.node_id(&name).is_none())
        {
            Some(wanted) => {
                let nodes = topology
                    .node_ids()
                    .filter(|&id| topology[id].type_id.is_some_and(|id| types.is_a(id, wanted)));
                let mut positions: Vec<Position> = nodes.map(|id| self.node_position(id, first.clone())).collect();
                if positions.is_empty() {
                    let start = PathStart::Unresolved(Expression::String(self.type_name(wanted)));
                    positions.push(Position::new(start, Entity::Other(Some(&types[wanted].members))));
                }
                positions
            }
            None => self.nodes_of(&name),
        };
        if let Some(requirement) = filter.get("requirement").and_then(Node::text) {
            let relationships = positions
                .iter()
                .flat_map(|node| self.relationships_of(node, requirement));
            positions = relationships
                .map(|relationship| self.to_target(&relationship))
                .collect();
        }
        for position in &mut positions {
            if let Some(capability) = filter.get("capability") {
                let by_type = capability
                    .name()
                    .and_then(|name| self.certain_capabilities(position, None, &name).into_iter().next());
                let word = self.port_word(MemberKind::Capability, position.node().type_id, capability);
                *position = by_type.unwrap_or_else(|| self.to_capability(position, word));
            }
        }
        positions
    }
}
