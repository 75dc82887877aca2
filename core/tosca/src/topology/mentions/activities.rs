//! The names in workflows and triggers: steps, operations with their inputs, and the attributes in 1.x conditions.

use std::collections::HashMap;

use tela_yaml::{Name, Node};

use super::definitions::{InterfaceParts, Performer};
use super::values::Context;
use super::{Collector, Word};
use crate::ast::condition::CONNECTIVES;
use crate::ast::{Activity, ActivityKind, Call, Grouping, Restriction, Trigger, TypeKind, Workflow, WorkflowStep};
use crate::project::TypeId;
use crate::topology::{Feature, Memberships, NodeId, Owner, SelfBinding};
use crate::types::{Members, Schema};

/// One of the things that a step or a trigger acts on.
#[derive(Clone, Copy)]
struct Subject<'a> {
    performer: Performer<'a>,
    context: Context<'a>,
}

impl<'a> Collector<'a> {
    pub(super) fn workflows(&mut self) {
        let topology = self.model.topology;
        let memberships = Memberships::new(topology);
        for (position, workflow) in topology.service.workflows.iter().enumerate() {
            let context = Context::new(Owner::Workflow(position));
            let steps: HashMap<&Name, &Name> = workflow
                .steps
                .iter()
                .flat_map(|step| &step.name)
                .map(|name| (name, name))
                .collect();
            for step in &workflow.steps {
                for name in step.name.iter().chain(&step.on_success).chain(&step.on_failure) {
                    if let Some(definition) = steps.get(name) {
                        self.add_use(name, definition);
                    }
                }
                self.inlined_inputs(&step.activities, context);
                for subject in self.subjects_of_step(step, &memberships, context) {
                    self.activities(&step.activities, step.filter.as_ref(), subject);
                }
            }
        }
    }

    fn subjects_of_step(
        &mut self,
        step: &'a WorkflowStep,
        memberships: &Memberships<'a>,
        context: Context<'a>,
    ) -> Vec<Subject<'a>> {
        let (model, Some(target)) = (self.model, &step.target) else {
            return Vec::new();
        };
        if let Some(group) = memberships.group(target) {
            return self.subjects_in(group, TypeKind::Group, memberships, context);
        }
        let Some(node) = model.topology.node_id(target) else {
            return Vec::new();
        };
        let Some(name) = &step.target_relationship else {
            return Vec::from_iter(self.node_subject(node, context));
        };
        let Some(of) = model.topology[node].type_id else {
            return Vec::new();
        };

        let mut subjects = Vec::new();
        let mut is_requirement = true;
        for relationship in model
            .topology
            .relationships_of(node)
            .filter(|it| it.assignment.key == *name)
        {
            // One dialect gives each assignment a name of its own, which may be that of its requirement too.
            is_requirement &= relationship.assignment.key.span() == relationship.assignment.name.span();
            subjects.push(Subject {
                performer: Performer {
                    members: &relationship.members,
                    assignments: Some(&relationship.assignments),
                },
                context: context.with_self(SelfBinding::Template(Owner::Relationship(relationship.id))),
            });
        }
        if is_requirement {
            self.port(Feature::Requirement, name, of);
        }
        if let Some(requirement) = model.types[of].requirements.get(name).filter(|_| subjects.is_empty()) {
            subjects.push(Subject {
                performer: Performer {
                    members: &requirement.relationship,
                    assignments: None,
                },
                context: context.with_self(SelfBinding::Requirement(of, requirement)),
            });
        }
        subjects
    }

    fn node_subject(&self, node: NodeId, context: Context<'a>) -> Option<Subject<'a>> {
        let assignments = Some(&*self.model.topology[node].template.assignments);
        let performer = Performer {
            members: &self.model.type_of(node)?.members,
            assignments,
        };
        Some(Subject {
            performer,
            context: context.with_self(SelfBinding::Template(Owner::Node(node))),
        })
    }

    fn type_subject(&self, id: TypeId, context: Context<'a>) -> Subject<'a> {
        let members = &*self.model.types[id].members;
        let is_node = self.model.types.scope.definition(id).kind == TypeKind::Node;
        let this = if is_node {
            SelfBinding::Type(id)
        } else {
            SelfBinding::Members(members)
        };
        Subject {
            performer: Performer {
                members,
                assignments: None,
            },
            context: context.with_self(this),
        }
    }

    /// A group or a policy itself, and the nodes that it reaches.
    fn subjects_in(
        &self,
        grouping: &'a Grouping,
        kind: TypeKind,
        memberships: &Memberships<'a>,
        context: Context<'a>,
    ) -> Vec<Subject<'a>> {
        let model = self.model;
        let nodes = match kind {
            TypeKind::Policy => model.targets_of(grouping, memberships),
            _ => memberships
                .reach(grouping)
                .into_iter()
                .filter_map(|name| model.topology.node_id(name))
                .collect(),
        };
        let mut itself = model
            .grouping_type(grouping, kind)
            .map(|id| self.type_subject(id, context));
        if let Some(subject) = &mut itself {
            subject.performer.assignments = Some(&grouping.assignments);
        }
        nodes
            .into_iter()
            .filter_map(|node| self.node_subject(node, context))
            .chain(itself)
            .collect()
    }

    pub(super) fn triggers(&mut self) {
        let (model, types) = (self.model, self.model.types);
        let memberships = Memberships::new(model.topology);
        for policy in &model.topology.service.policies {
            let of_its_type = model
                .grouping_type(policy, TypeKind::Policy)
                .into_iter()
                .flat_map(|id| types.ancestry(id));
            let inherited = of_its_type.flat_map(|id| &types.scope.definition(id).triggers);
            for trigger in policy.triggers.iter().chain(inherited) {
                if self.focus.is_within(&trigger.body) {
                    let context = Context::new(Owner::Service);
                    self.trigger(
                        trigger,
                        self.subjects_in(policy, TypeKind::Policy, &memberships, context),
                        context,
                    );
                }
            }
        }
        for id in types.scope.type_ids() {
            for trigger in &types.scope.definition(id).triggers {
                let context = Context::new(Owner::Type);
                let allowed = types[id]
                    .members
                    .restrictions
                    .get(&Restriction::PolicyTargets)
                    .into_iter()
                    .flatten();
                let targets = allowed.filter_map(|lookup| lookup.found()).chain([id]);
                self.trigger(
                    trigger,
                    targets.map(|of| self.type_subject(of, context)).collect(),
                    context,
                );
            }
        }
    }

    fn trigger(&mut self, trigger: &'a Trigger, targets: Vec<Subject<'a>>, context: Context<'a>) {
        self.inlined_inputs(&trigger.activities, context);
        let filtered = self.event_filter(trigger, context);
        // The condition is about the node that the event comes from, if the trigger names one.
        let condition = trigger
            .condition
            .as_ref()
            .map(|condition| condition.get("constraint").unwrap_or(condition));
        for &subject in &targets {
            self.activities(&trigger.activities, condition.filter(|_| filtered.is_empty()), subject);
        }
        for &subject in &filtered {
            self.activities(&trigger.activities, condition, subject);
        }
        for subject in targets.iter().chain(&filtered) {
            if let Some(event) = &trigger.event {
                self.event(event, subject.performer);
            }
        }
    }

    /// The node of a 1.x `target_filter`, with the capability or the relationships that it names (1.3 section 3.6.21).
    fn event_filter(&mut self, trigger: &'a Trigger, context: Context<'a>) -> Vec<Subject<'a>> {
        let model = self.model;
        let (Some(filter), Some(name)) = (trigger.body.get("target_filter"), &trigger.target) else {
            return Vec::new();
        };
        let node = model.topology.node_id(name);
        let of = match node {
            Some(node) => model.topology[node].type_id,
            None => model.types.lookup(name, TypeKind::Node).found(),
        };
        let Some(of) = of else { return Vec::new() };
        let itself = node
            .and_then(|node| self.node_subject(node, context))
            .unwrap_or(self.type_subject(of, context));

        let mut parts: Vec<&'a Members> = Vec::new();
        let mut holder = Some(of);
        if let Some(name) = filter.get("requirement").and_then(Node::name) {
            self.port(Feature::Requirement, &name, of);
            let requirement = model.types[of].requirements.get(&name);
            parts.extend(requirement.map(|requirement| &*requirement.relationship));
            let assigned = node.and_then(|node| model.topology.assignments(node, &name).next());
            holder = assigned
                .and_then(|it| model.topology.target_type(it.target))
                .or_else(|| requirement?.node);
        }
        if let Some(name) = filter.get("capability").and_then(Node::name) {
            let has_it = |&of: &TypeId| model.filtered_members(of, Some(&name)).is_some();
            let holder = holder.filter(has_it).or(Some(of));
            self.capability_or_its_type(&name, holder);
            parts.extend(
                holder
                    .and_then(|of| model.filtered_members(of, Some(&name)))
                    .map(|(_, members)| members),
            );
        }
        let of_part = |members| Subject {
            performer: Performer {
                members,
                assignments: None,
            },
            ..itself
        };
        parts.into_iter().map(of_part).chain([itself]).collect()
    }

    /// An event is a notification, with or without the name of its interface (2.0 section 16.5).
    fn event(&mut self, event: &Name, performer: Performer<'a>) {
        if event.contains('.') {
            self.qualified_operation(event, performer);
            return;
        }
        for defined in performer.members.interfaces.values() {
            if defined
                .operations
                .get(event)
                .is_some_and(|handler| handler.is_notification)
            {
                self.operation(
                    Word::from(event),
                    InterfaceParts {
                        defined: Some(defined),
                        assigned: None,
                    },
                );
            }
        }
    }

    /// `Interface.operation`. Gives the interface and the name of the operation.
    fn qualified_operation<'n>(
        &mut self,
        name: &'n Name,
        performer: Performer<'a>,
    ) -> Option<(InterfaceParts<'a>, &'n str)> {
        let dot = name.rfind('.')?;
        let parts = self.interface(Word { name, part: 0..dot }, performer);
        self.operation(
            Word {
                name,
                part: dot + 1..name.len(),
            },
            parts,
        );
        Some((parts, &name[dot + 1..]))
    }

    fn activities(&mut self, activities: &'a [Activity], condition: Option<&'a Node>, subject: Subject<'a>) {
        if let Some(condition) = condition.filter(|condition| self.focus.is_within(condition)) {
            match self.model.version(condition.span()).is_2() {
                true => self.value(condition, Schema::unknown(), subject.context),
                false => self.condition_clauses(condition, subject),
            }
        }
        for activity in activities
            .iter()
            .filter(|activity| activity.kind == ActivityKind::CallOperation)
        {
            let Some(written) = &activity.subject else { continue };
            let Some((parts, operation)) = self.qualified_operation(written, subject.performer) else {
                continue;
            };
            for entry in activity.inputs.iter().flat_map(Node::entries) {
                let Some(name) = entry.key.name() else { continue };
                self.operation_input(&name, Some(operation), parts);
                let defined = parts.defined.and_then(|defined| {
                    let of_operation = defined
                        .operations
                        .get(operation)
                        .and_then(|found| found.inputs.get(&name));
                    of_operation.or(defined.properties.get(&name))
                });
                self.value(
                    &entry.value,
                    defined.map_or(Schema::unknown(), |input| &input.schema),
                    subject.context,
                );
            }
        }
    }

    /// The inputs that activities pass to the workflows that they run.
    fn inlined_inputs(&mut self, activities: &'a [Activity], context: Context<'a>) {
        let topology = self.model.topology;
        for activity in activities
            .iter()
            .filter(|activity| activity.kind == ActivityKind::Inline)
        {
            let is_it = |workflow: &Workflow| Some(&workflow.name) == activity.subject.as_ref();
            let Some(position) = topology.service.workflows.iter().position(is_it) else {
                continue;
            };
            for (name, input) in &topology.workflow_inputs[position] {
                match (
                    activity.inputs.as_ref().and_then(|inputs| inputs.entry(name)),
                    context.owner,
                ) {
                    (Some(entry), _) => {
                        if let Some(key) = entry.key.name() {
                            self.property(&key, Some(input));
                        }
                        self.value(&entry.value, &input.schema, context);
                    }
                    // Processors let an inlined workflow see the inputs of the one that it becomes part of.
                    (None, Owner::Workflow(outer)) => self.link(input, topology.workflow_inputs[outer].get(name)),
                    _ => {}
                }
            }
        }
    }

    /// A list of 1.x condition clauses, or one that stands for such a list (1.3 section 3.6.25).
    fn condition_clauses(&mut self, node: &'a Node, subject: Subject<'a>) {
        let clauses = node.as_list().unwrap_or(std::slice::from_ref(node));
        for entry in clauses.iter().flat_map(Node::entries) {
            let Some(name) = entry.key.name() else { continue };
            if CONNECTIVES.contains(&name.as_str()) {
                self.condition_clauses(&entry.value, subject);
                continue;
            }
            let Some(attribute) = subject.performer.members.attribute(&name) else {
                continue;
            };
            self.property(&name, Some(attribute));
            for constraint in entry.value.as_list().unwrap_or(std::slice::from_ref(&entry.value)) {
                match Call::of(constraint, self.model.version(name.span())) {
                    Some(_) => self.operand(constraint, &attribute.schema, subject.context),
                    None => {
                        for operator in constraint.entries() {
                            self.operand(&operator.value, &attribute.schema, subject.context);
                        }
                    }
                }
            }
        }
    }
}
