//! What groups, policies and workflows mean once the nodes that they name have been taken apart.

use std::collections::BTreeSet;

use super::expressions::each_part;
use super::{Decomposition, Intent, Substitution};
use crate::ast::{Restriction, TypeKind};
use crate::resolved::{Activity, Expression, Named, PathStart, Policy, Port, Section, Step, Subject, Target, Workflow};
use crate::topology::Precedence;

/// A service with no `deploy` workflow deploys each node after its targets, and an abstract node by deploying its
/// implementation. Where that has such a workflow, this writes the order out as one, and likewise for removal.
pub(super) fn add_lifecycle_workflows(part: &mut Decomposition, intent: &Intent) {
    for implementation in part.implementations.values_mut() {
        add_lifecycle_workflows(implementation, intent);
    }
    for (name, is_removal) in intent.lifecycle.iter().flatten().zip([false, true]) {
        let has_it = |part: &Decomposition| {
            part.workflow_names
                .get(name)
                .is_some_and(|new| part.service.workflows.contains_key(new))
        };
        if let Some(new) = part
            .workflow_names
            .get(name)
            .filter(|_| !has_it(part) && part.implementations.values().any(has_it))
        {
            let workflow = Workflow {
                steps: steps_in_order(part, name, is_removal),
                ..Workflow::default()
            };
            part.service.workflows.insert(new.clone(), workflow);
        }
    }
}

fn steps_in_order(part: &Decomposition, workflow: &str, is_removal: bool) -> Named<Step> {
    let mut steps = Named::new();
    for name in part.service.nodes.keys() {
        let activities = vec![Activity::Delegate {
            delegate: workflow.to_owned(),
            inputs: Named::new(),
        }];
        steps.insert(
            name.clone(),
            Step {
                target: Some(Subject::Node(name.clone())),
                activities,
                ..Step::default()
            },
        );
    }
    for (source, node) in &part.service.nodes {
        for relationship in node.requirements.values().flatten() {
            let Target::Node { node: target, .. } = &relationship.target else {
                continue;
            };
            let Some((&from, &to)) = part.templates.get(source).zip(part.templates.get(target)) else {
                continue;
            };
            let mut edges = part.model.topology.relationships_of(from);
            if edges.any(|edge| edge.target.node() == Some(to) && edge.precedence != Precedence::Waived) {
                let (first, next) = if is_removal { (source, target) } else { (target, source) };
                steps.entry(first.clone()).or_default().on_success.insert(next.clone());
            }
        }
    }
    steps
}

impl Substitution<'_, '_> {
    pub(super) fn follow_activities(&mut self) {
        let mut workflows = std::mem::take(&mut self.service.workflows);
        let known = BTreeSet::from_iter(workflows.keys().cloned());
        for workflow in workflows.values_mut() {
            // A node that another stands in for is not deployed here.
            let is_delegated = |name: &String, step: &Step| {
                self.selected.contains_key(name) && matches!(step.activities[..], [Activity::Delegate { .. }])
            };
            workflow.steps.retain(|name, step| !is_delegated(name, step));
            workflow.precondition = workflow
                .precondition
                .take()
                .map(|condition| self.for_each_part(condition));
            let names = BTreeSet::from_iter(workflow.steps.keys().cloned());
            for step in workflow.steps.values_mut() {
                step.on_success
                    .retain(|next| names.contains(next) || !self.selected.contains_key(next));
                self.follow_step(step, &known);
            }
        }
        self.service.workflows = workflows;
        for (name, policy) in std::mem::take(&mut self.service.policies) {
            let policies = self.follow_policy(&name, policy, &known);
            self.service.policies.extend(policies);
        }
        let mut groups = self.service.groups.clone();
        for (name, group) in &mut groups {
            group.members = self.members(Section::Group, name, &group.members);
        }
        self.service.groups = groups;
    }

    /// A precondition on the state of an abstract node must hold of each of its parts.
    fn for_each_part(&self, mut condition: Expression) -> Expression {
        fn each_start(expression: &mut Expression, visit: &mut dyn FnMut(&mut PathStart)) {
            if let Expression::Read(read) = expression {
                visit(&mut read.path.start);
            }
            each_part(expression, &mut |part| each_start(part, visit));
        }
        let mut whole = None;
        match condition {
            Expression::Call(name, operands) if name == "and" => {
                return Expression::all_of(operands.into_iter().map(|operand| self.for_each_part(operand)));
            }
            _ => each_start(&mut condition, &mut |start| match start {
                PathStart::Group(name) if self.wholes.contains_key(name) => whole = Some(name.clone()),
                _ => {}
            }),
        }
        let Some(whole) = whole else { return condition };
        let group = PathStart::Group(whole.clone());
        Expression::all_of(self.parts_of(&whole).into_iter().map(|name| {
            let (mut copy, part) = (condition.clone(), PathStart::Node { name, index: None });
            each_start(&mut copy, &mut |start| {
                if *start == group {
                    start.clone_from(&part);
                }
            });
            copy
        }))
    }

    fn follow_step(&self, step: &mut Step, workflows: &BTreeSet<String>) {
        let targets = step.target.iter().filter(|_| step.target_relationship.is_none());
        self.run_on(&self.nodes_among(targets), &mut step.activities, workflows);
        if let Some(Subject::Node(name)) = &step.target {
            let port = Port {
                node: self.stand_in(name, None).0,
                name: step.target_relationship.clone(),
            };
            match self.inner_requirements(&port).as_slice() {
                [Port { node, name }] if !self.wholes.contains_key(node) => {
                    (step.target, step.target_relationship) = (Some(Subject::Node(node.clone())), name.clone());
                }
                _ => step.target = Some(Subject::Group(port.node)),
            }
        }
        // A workflow that is inlined has its own targets.
        if step
            .activities
            .iter()
            .all(|activity| matches!(activity, Activity::Inline { .. }))
        {
            step.target = None;
        }
    }

    /// The nodes among some subjects and in the groups among them.
    fn nodes_among<'s>(&'s self, subjects: impl IntoIterator<Item = &'s Subject>) -> BTreeSet<String> {
        let (mut pending, mut seen, mut nodes) = (Vec::from_iter(subjects), BTreeSet::new(), BTreeSet::new());
        while let Some(subject) = pending.pop() {
            match subject {
                Subject::Node(name) => _ = nodes.insert(self.stand_in(name, None).0),
                Subject::Group(name) if seen.insert(name) => {
                    pending.extend(
                        self.service
                            .groups
                            .get(name)
                            .into_iter()
                            .flat_map(|group| &group.members),
                    );
                }
                _ => {}
            }
        }
        nodes
    }

    /// The workflow that carries out an activity on an abstract node (2.0 section 15.6).
    fn inlined(&self, node: &str, activity: &Activity, workflows: &BTreeSet<String>) -> Option<Activity> {
        let whole = self.wholes.get(node)?;
        let (workflow, inputs) = match activity {
            Activity::CallOperation { call_operation, inputs } => {
                (whole.mappings.operations.get(call_operation)?, inputs)
            }
            Activity::Delegate { delegate, inputs } => (whole.workflow_names.get(delegate)?, inputs),
            _ => return None,
        };
        workflows.contains(workflow).then(|| Activity::Inline {
            inline: workflow.clone(),
            inputs: inputs.clone(),
        })
    }

    /// Among several targets, the others still get the activity itself.
    fn run_on(&self, targets: &BTreeSet<String>, activities: &mut Vec<Activity>, workflows: &BTreeSet<String>) {
        for activity in std::mem::take(activities) {
            let inlined = Vec::from_iter(
                targets
                    .iter()
                    .filter_map(|node| self.inlined(node, &activity, workflows)),
            );
            activities.extend((inlined.is_empty() || inlined.len() < targets.len()).then_some(activity));
            activities.extend(inlined);
        }
        for activity in activities {
            if let Activity::Inline { inline, inputs } = activity {
                let renamed = |(name, value): (String, _)| {
                    (
                        self.intent
                            .workflow_inputs
                            .get(&(inline.clone(), name.clone()))
                            .cloned()
                            .unwrap_or(name),
                        value,
                    )
                };
                *inputs = std::mem::take(inputs).into_iter().map(renamed).collect();
            }
        }
    }

    /// The policy, and those that are split off it.
    fn follow_policy(&self, name: &str, mut policy: Policy, workflows: &BTreeSet<String>) -> Named<Policy> {
        let mut policies = Named::new();
        for ((_, target), new) in self.intent.split_policies.iter().filter(|((old, _), _)| old == name) {
            let targets = BTreeSet::from_iter(policy.targets.take(&Subject::Node(target.clone())));
            policies.insert(
                new.clone(),
                Policy {
                    targets,
                    ..policy.clone()
                },
            );
        }
        if !policies.contains_key(name) || !policy.targets.is_empty() {
            policies.insert(name.to_owned(), policy);
        }
        for policy in policies.values_mut() {
            let targets = self.nodes_among(&policy.targets);
            for trigger in policy.triggers.values_mut() {
                let mut filtered = BTreeSet::new();
                for path in &mut trigger.target_filter {
                    let PathStart::Node { name, .. } = &mut path.start else {
                        continue;
                    };
                    filtered.insert(name.clone());
                    if let [only] = &Vec::from_iter(self.parts_of(&self.stand_in(name, None).0))[..] {
                        name.clone_from(only);
                    }
                }
                self.run_on(
                    if filtered.is_empty() { &targets } else { &filtered },
                    &mut trigger.action,
                    workflows,
                );
            }
            policy.targets = self.members(Section::Policy, name, &policy.targets);
        }
        policies
    }

    /// An abstract member stands for those of its parts that the type of the group or the policy allows.
    fn members(&self, section: Section, name: &str, members: &BTreeSet<Subject>) -> BTreeSet<Subject> {
        let (kind, restriction) = match section {
            Section::Group => (TypeKind::Group, Restriction::Members),
            _ => (TypeKind::Policy, Restriction::PolicyTargets),
        };
        let key = (section, name.to_owned());
        let allowed = self
            .homes
            .get(&key)
            .zip(self.service.places.0.get(&key))
            .and_then(|(home, place)| {
                let id = home.types.lookup(&place.body.get("type")?.name()?, kind).found()?;
                Some((
                    *home,
                    home.types[id]
                        .members
                        .restrictions
                        .get(&restriction)
                        .filter(|all| !all.is_empty())?,
                ))
            });
        let is_allowed = |part: &String| {
            let part_type = self
                .templates
                .get(part)
                .and_then(|&(model, id)| Some((model, model.topology[id].type_id?)));
            allowed.zip(part_type).is_none_or(|((home, allowed), (model, id))| {
                allowed
                    .iter()
                    .any(|lookup| lookup.found().is_none_or(|allowed| model.is_a(id, home, allowed)))
            })
        };
        let mut new = BTreeSet::new();
        for member in members {
            match member {
                Subject::Node(name) => {
                    let (name, _) = self.stand_in(name, None);
                    let parts = self
                        .parts_of(&name)
                        .into_iter()
                        .filter(|part| *part == name || is_allowed(part));
                    new.extend(parts.map(Subject::Node));
                }
                other => _ = new.insert(other.clone()),
            }
        }
        new
    }
}
