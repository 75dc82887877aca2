//! The names in workflows and triggers: steps, operations with their inputs, and the attributes in 1.x conditions.
//!
//! `call_operation: Standard.start` refers to an operation of each node that the step or the policy acts on. So the
//! activities are visited once for each such [`ActivityTarget`].

use std::collections::HashMap;

use tela_yaml::{Name, Node};

use super::interfaces::{BoundInterface, InterfaceOwner};
use super::{Collector, Context, Word, as_items};
use crate::ast::condition::CONNECTIVES;
use crate::ast::{Activity, ActivityKind, Call, GroupOrPolicy, Restriction, Trigger, TypeKind, WorkflowStep};
use crate::project::TypeId;
use crate::topology::{Feature, Memberships, NodeId, Owner, SelfBinding};
use crate::types::{Members, Schema};

/// A node, a relationship, a group or a type that a step or a trigger acts on.
#[derive(Clone, Copy)]
struct ActivityTarget<'a> {
    /// Where its operations and attributes are looked up.
    interfaces: InterfaceOwner<'a>,
    /// What `SELF` is in the inputs of the activities.
    self_binding: SelfBinding<'a>,
}

impl<'a> Collector<'a> {
    pub(super) fn visit_workflows(&mut self) {
        let topology = self.model.topology;
        let memberships = Memberships::new(topology);
        for (position, workflow) in topology.service.workflows.iter().enumerate() {
            let owner = Owner::Workflow(position);
            let step_names: HashMap<&Name, &Name> = workflow
                .steps
                .iter()
                .flat_map(|step| &step.name)
                .map(|name| (name, name))
                .collect();

            for step in &workflow.steps {
                for name in step.name.iter().chain(&step.on_success).chain(&step.on_failure) {
                    if let Some(definition) = step_names.get(name) {
                        self.add_unrefined(name, definition);
                    }
                }
                self.visit_inlined_workflows(&step.activities, owner);
                for target in self.visit_step_target(step, &memberships) {
                    self.visit_activities(&step.activities, step.filter.as_ref(), target, owner);
                }
            }
        }
    }

    /// Records the `target_relationship` of a step, and returns all that the step acts on.
    fn visit_step_target(&mut self, step: &WorkflowStep, memberships: &Memberships<'a>) -> Vec<ActivityTarget<'a>> {
        let Some(name) = &step.target else {
            return Vec::new();
        };
        if let Some(group) = memberships.group(name) {
            return self.grouping_targets(group, TypeKind::Group, self.model.member_nodes(group, memberships));
        }
        match (self.model.topology.node_id(name), &step.target_relationship) {
            (Some(node), Some(requirement)) => self.visit_target_relationship(node, requirement),
            (Some(node), None) => self.node_target(node).into_iter().collect(),
            (None, _) => Vec::new(),
        }
    }

    fn visit_target_relationship(&mut self, node: NodeId, name: &Name) -> Vec<ActivityTarget<'a>> {
        let model = self.model;
        let Some(node_type) = model.topology[node].type_id else {
            return Vec::new();
        };

        let mut targets = Vec::new();
        let mut names_requirement = true;
        for relationship in model.topology.relationships_of(node) {
            let assignment = &relationship.assignment;
            if assignment.key == *name {
                // One dialect gives each assignment a name of its own, which may be that of its requirement too.
                names_requirement &= assignment.key.span() == assignment.name.span();
                targets.push(ActivityTarget {
                    interfaces: InterfaceOwner::new(&relationship.members, &relationship.assignments),
                    self_binding: SelfBinding::Template(Owner::Relationship(relationship.id)),
                });
            }
        }
        if names_requirement {
            self.add_feature(Feature::Requirement, name, node_type);
        }

        if targets.is_empty()
            && let Some(requirement) = model.types[node_type].requirements.get(name)
        {
            targets.push(ActivityTarget {
                interfaces: InterfaceOwner::without_template(&requirement.relationship),
                self_binding: SelfBinding::Requirement(node_type, requirement),
            });
        }
        targets
    }

    fn node_target(&self, node: NodeId) -> Option<ActivityTarget<'a>> {
        let members = &self.model.type_of(node)?.members;
        Some(ActivityTarget {
            interfaces: InterfaceOwner::new(members, &self.model.topology[node].template.assignments),
            self_binding: SelfBinding::Template(Owner::Node(node)),
        })
    }

    fn type_target(&self, id: TypeId) -> ActivityTarget<'a> {
        let members = &*self.model.types[id].members;
        let is_node_type = self.model.types.scope.definition(id).kind == TypeKind::Node;
        ActivityTarget {
            interfaces: InterfaceOwner::without_template(members),
            self_binding: if is_node_type {
                SelfBinding::Type(id)
            } else {
                SelfBinding::Members(members)
            },
        }
    }

    /// The nodes of a group or a policy, followed by the group or the policy itself.
    fn grouping_targets(
        &self,
        grouping: &'a GroupOrPolicy,
        kind: TypeKind,
        nodes: Vec<NodeId>,
    ) -> Vec<ActivityTarget<'a>> {
        let mut targets: Vec<ActivityTarget> = nodes.into_iter().filter_map(|node| self.node_target(node)).collect();
        if let Some(id) = self.model.grouping_type(grouping, kind) {
            let mut target = self.type_target(id);
            target.interfaces.assignments = Some(&grouping.assignments);
            targets.push(target);
        }
        targets
    }

    pub(super) fn visit_triggers(&mut self) {
        let model = self.model;
        let types = model.types;
        let memberships = Memberships::new(model.topology);
        for policy in &model.topology.service.policies {
            let policy_type = model.grouping_type(policy, TypeKind::Policy);
            let ancestry = policy_type.into_iter().flat_map(|id| types.ancestry(id));
            let inherited = ancestry.flat_map(|id| &types.scope.definition(id).triggers);
            for trigger in policy.triggers.iter().chain(inherited) {
                if self.query.matches_inside(&trigger.body) {
                    let targets =
                        self.grouping_targets(policy, TypeKind::Policy, model.policy_targets(policy, &memberships));
                    self.visit_trigger(trigger, &targets, Owner::Service);
                }
            }
        }

        for id in types.scope.type_ids() {
            for trigger in &types.scope.definition(id).triggers {
                let target_types = types[id].members.allowed_types(Restriction::PolicyTargets).chain([id]);
                let targets: Vec<ActivityTarget> = target_types.map(|id| self.type_target(id)).collect();
                self.visit_trigger(trigger, &targets, Owner::Type);
            }
        }
    }

    fn visit_trigger(&mut self, trigger: &Trigger, targets: &[ActivityTarget<'a>], owner: Owner) {
        self.visit_inlined_workflows(&trigger.activities, owner);
        let event_sources = self.visit_target_filter(trigger);

        // The condition is about the source of the event if the trigger names one, and otherwise about the targets.
        let condition = trigger
            .condition
            .as_ref()
            .map(|condition| condition.get("constraint").unwrap_or(condition));
        for &target in targets {
            self.visit_activities(
                &trigger.activities,
                condition.filter(|_| event_sources.is_empty()),
                target,
                owner,
            );
        }
        for &source in &event_sources {
            self.visit_activities(&trigger.activities, condition, source, owner);
        }

        if let Some(event) = &trigger.event {
            for target in targets.iter().chain(&event_sources) {
                self.add_event(event, target.interfaces);
            }
        }
    }

    /// Records the names in a 1.x `target_filter`. Returns the relationship and the capability that it names, if any,
    /// followed by its node (1.3 section 3.6.21).
    fn visit_target_filter(&mut self, trigger: &Trigger) -> Vec<ActivityTarget<'a>> {
        let model = self.model;
        let (Some(filter), Some(node_name)) = (trigger.body.get("target_filter"), &trigger.target) else {
            return Vec::new();
        };
        let node = model.topology.node_id(node_name);
        let node_type = match node {
            Some(node) => model.topology[node].type_id,
            None => model.types.lookup(node_name, TypeKind::Node).found(),
        };
        let Some(node_type) = node_type else {
            return Vec::new();
        };
        let node_target = node
            .and_then(|node| self.node_target(node))
            .unwrap_or(self.type_target(node_type));
        let part_of_node = |members: &'a Members| ActivityTarget {
            interfaces: InterfaceOwner::without_template(members),
            ..node_target
        };

        let mut sources = Vec::new();
        let mut required_type = None;
        if let Some(name) = filter.get("requirement").and_then(Node::name) {
            self.add_feature(Feature::Requirement, &name, node_type);
            let requirement = model.types[node_type].requirements.get(&name);
            sources.extend(requirement.map(|requirement| part_of_node(&requirement.relationship)));

            let assigned = node.and_then(|node| model.topology.relationships_for(node, &name).next());
            let assigned_type = assigned.and_then(|relationship| model.topology.target_type(relationship.target));
            required_type = assigned_type.or_else(|| requirement?.node);
        }
        if let Some(name) = filter.get("capability").and_then(Node::name) {
            // The capability is that of the target of the requirement if that has it, and otherwise that of the node.
            let capability_in = |id: TypeId| Some(model.members_tested_by_filter(id, Some(&name))?.1);
            let holder = required_type
                .filter(|&id| capability_in(id).is_some())
                .unwrap_or(node_type);
            self.add_capability_or_its_type(&name, Some(holder));
            sources.extend(capability_in(holder).map(part_of_node));
        }
        sources.push(node_target);
        sources
    }

    /// An event is a notification, which may be written with or without its interface (2.0 section 16.5).
    fn add_event(&mut self, event: &Name, owner: InterfaceOwner<'a>) {
        if event.contains('.') {
            self.add_qualified_operation(event, owner);
            return;
        }
        for interface in owner.members.interfaces.values() {
            if interface
                .operations
                .get(event)
                .is_some_and(|operation| operation.is_notification)
            {
                self.add_operation(Word::from(event), BoundInterface::without_template(interface));
            }
        }
    }

    /// Records both parts of `Interface.operation`. Returns the interface and the name of the operation.
    fn add_qualified_operation<'n>(
        &mut self,
        scalar: &'n Name,
        owner: InterfaceOwner<'a>,
    ) -> Option<(BoundInterface<'a>, &'n str)> {
        let dot = scalar.rfind('.')?;
        let interface = self.add_interface(Word { scalar, part: 0..dot }, owner);
        self.add_operation(
            Word {
                scalar,
                part: dot + 1..scalar.len(),
            },
            interface,
        );
        Some((interface, &scalar[dot + 1..]))
    }

    /// Visits the condition of a step or a trigger, and the operations that it calls, for one of its targets.
    fn visit_activities(
        &mut self,
        activities: &[Activity],
        condition: Option<&Node>,
        target: ActivityTarget<'a>,
        owner: Owner,
    ) {
        let context = Context::new(owner).with_self(target.self_binding);
        if let Some(condition) = condition
            && self.query.matches_inside(condition)
        {
            if self.model.version_at(condition.span()).is_2() {
                self.visit_value(condition, Schema::unknown(), context);
            } else {
                self.visit_condition_clauses(condition, target.interfaces.members, context);
            }
        }
        for activity in activities
            .iter()
            .filter(|activity| activity.kind == ActivityKind::CallOperation)
        {
            self.visit_call_operation(activity, target.interfaces, context);
        }
    }

    fn visit_call_operation(&mut self, activity: &Activity, owner: InterfaceOwner<'a>, context: Context<'a>) {
        let full_name = activity.subject.as_ref();
        let Some((interface, operation)) = full_name.and_then(|name| self.add_qualified_operation(name, owner)) else {
            return;
        };
        for entry in activity.inputs.iter().flat_map(Node::entries) {
            let Some(name) = entry.key.name() else { continue };
            self.add_operation_input(&name, Some(operation), interface);

            let definition = interface.defined.and_then(|defined| {
                let of_operation = defined
                    .operations
                    .get(operation)
                    .and_then(|operation| operation.inputs.get(&name));
                of_operation.or(defined.properties.get(&name))
            });
            self.visit_value(&entry.value, Schema::of_property(definition), context);
        }
    }

    /// Visits the inputs that `inline` activities pass to the workflows that they run.
    fn visit_inlined_workflows(&mut self, activities: &[Activity], owner: Owner) {
        let topology = self.model.topology;
        for activity in activities
            .iter()
            .filter(|activity| activity.kind == ActivityKind::Inline)
        {
            let Some(inlined) = activity
                .subject
                .as_ref()
                .and_then(|name| topology.workflow_position(name))
            else {
                continue;
            };
            for (name, input) in &topology.workflow_inputs[inlined] {
                if let Some(entry) = activity.inputs.as_ref().and_then(|inputs| inputs.entry(name)) {
                    if let Some(key) = entry.key.name() {
                        self.add_property(&key, Some(input));
                    }
                    self.visit_value(&entry.value, &input.schema, Context::new(owner));
                } else if let Owner::Workflow(outer) = owner {
                    // Processors let an inlined workflow see the inputs of the workflow that inlines it.
                    self.add_link(input, topology.workflow_inputs[outer].get(name));
                }
            }
        }
    }

    /// Visits one 1.x condition clause or a list of them, which test the attributes in `members` (1.3 section 3.6.25).
    fn visit_condition_clauses(&mut self, clauses: &Node, members: &Members, context: Context<'a>) {
        for entry in as_items(clauses).iter().flat_map(Node::entries) {
            let Some(name) = entry.key.name() else { continue };
            if CONNECTIVES.contains(&name.as_str()) {
                self.visit_condition_clauses(&entry.value, members, context);
                continue;
            }
            let Some(attribute) = members.attribute(&name) else {
                continue;
            };
            self.add_property(&name, Some(attribute));

            for constraint in as_items(&entry.value) {
                if Call::from_node(constraint, self.model.version_at(name.span())).is_some() {
                    self.visit_operand(constraint, &attribute.schema, context);
                } else {
                    for operator in constraint.entries() {
                        self.visit_operand(&operator.value, &attribute.schema, context);
                    }
                }
            }
        }
    }
}
