//! Redirects the steps, activities and preconditions that name an abstract node to its parts and their workflows.

use std::collections::BTreeSet;

use super::Substitution;
use super::visit::for_each_operand;
use crate::resolved::{Activity, Expression, NodeOrGroup, PathStart, Port, Step, Workflow};

impl Substitution<'_, '_> {
    pub(super) fn redirect_workflows(&mut self) {
        let mut workflows = self.service.workflows.clone();
        for workflow in workflows.values_mut() {
            self.remove_steps_of_selected_nodes(workflow);
            let precondition = workflow.precondition.take();
            workflow.precondition = precondition.map(|condition| self.condition_on_parts(condition));
            for step in workflow.steps.values_mut() {
                self.redirect_step(step);
            }
        }
        self.service.workflows = workflows;
    }

    /// A selectable node is not deployed if another node has been selected for it, so its implied step is removed.
    fn remove_steps_of_selected_nodes(&self, workflow: &mut Workflow) {
        let is_implied_step = |name: &String, step: &Step| {
            self.selected.contains_key(name) && matches!(step.activities[..], [Activity::Delegate { .. }])
        };
        workflow.steps.retain(|name, step| !is_implied_step(name, step));

        let remaining: BTreeSet<String> = workflow.steps.keys().cloned().collect();
        for step in workflow.steps.values_mut() {
            step.on_success
                .retain(|next| remaining.contains(next) || !self.selected.contains_key(next));
        }
    }

    /// A condition on the state of an abstract node must hold for each of its parts.
    fn condition_on_parts(&self, condition: Expression) -> Expression {
        let mut condition = match condition {
            Expression::Call(name, operands) if name == "and" => {
                return Expression::all_of(operands.into_iter().map(|operand| self.condition_on_parts(operand)));
            }
            condition => condition,
        };

        // `reads` has turned the state of an abstract node into that of a group with the node's name.
        let mut abstract_node = None;
        for_each_path_start(&mut condition, &mut |start| {
            if let PathStart::Group(name) = start
                && self.abstract_nodes.contains_key(name)
            {
                abstract_node = Some(name.clone());
            }
        });
        let Some(abstract_node) = abstract_node else {
            return condition;
        };

        let parts = self.parts_of(&abstract_node);
        let group = PathStart::Group(abstract_node);
        Expression::all_of(parts.into_iter().map(|name| {
            let part = PathStart::Node { name, index: None };
            let mut on_part = condition.clone();
            for_each_path_start(&mut on_part, &mut |start| {
                if *start == group {
                    start.clone_from(&part);
                }
            });
            on_part
        }))
    }

    fn redirect_step(&self, step: &mut Step) {
        let node_targets = step.target.iter().filter(|_| step.target_relationship.is_none());
        self.redirect_activities(&self.nodes_among(node_targets), &mut step.activities);

        if let Some(NodeOrGroup::Node(name)) = &step.target {
            let target = Port {
                node: self.selected_name(name),
                name: step.target_relationship.clone(),
            };
            match self.innermost_requirements(&target).as_slice() {
                [only] if !self.abstract_nodes.contains_key(&only.node) => {
                    step.target = Some(NodeOrGroup::Node(only.node.clone()));
                    step.target_relationship = only.name.clone();
                }
                // The step acts on the group of all the parts.
                _ => step.target = Some(NodeOrGroup::Group(target.node)),
            }
        }

        // A workflow that is inlined has targets of its own.
        let is_inline = |activity: &Activity| matches!(activity, Activity::Inline { .. });
        if step.activities.iter().all(is_inline) {
            step.target = None;
        }
    }

    /// The nodes among some targets, and those in the groups among them at any depth.
    pub(super) fn nodes_among<'s>(&'s self, targets: impl IntoIterator<Item = &'s NodeOrGroup>) -> BTreeSet<String> {
        let mut nodes = BTreeSet::new();
        let mut visited_groups = BTreeSet::new();
        let mut pending: Vec<&NodeOrGroup> = targets.into_iter().collect();
        while let Some(target) = pending.pop() {
            match target {
                NodeOrGroup::Node(name) => {
                    nodes.insert(self.selected_name(name));
                }
                NodeOrGroup::Group(name) if visited_groups.insert(name) => {
                    if let Some(group) = self.service.groups.get(name) {
                        pending.extend(&group.members);
                    }
                }
                _ => {}
            }
        }
        nodes
    }

    /// For each abstract node among the `targets`, replaces an activity by the workflow that carries it out. The
    /// activity itself stays if any target has no such workflow.
    pub(super) fn redirect_activities(&self, targets: &BTreeSet<String>, activities: &mut Vec<Activity>) {
        for activity in std::mem::take(activities) {
            let replacements: Vec<Activity> = targets
                .iter()
                .filter_map(|node| self.implementing_activity(node, &activity))
                .collect();
            if replacements.is_empty() || replacements.len() < targets.len() {
                activities.push(activity);
            }
            activities.extend(replacements);
        }

        for activity in activities {
            if let Activity::Inline { inline, inputs } = activity {
                for (name, value) in std::mem::take(inputs) {
                    let renamed = self.decisions.workflow_inputs.get(&(inline.clone(), name.clone()));
                    inputs.insert(renamed.cloned().unwrap_or(name), value);
                }
            }
        }
    }

    /// The activity that inlines the workflow which carries out `activity` on an abstract node (2.0 section 15.6).
    fn implementing_activity(&self, node: &str, activity: &Activity) -> Option<Activity> {
        let abstract_node = self.abstract_nodes.get(node)?;
        let (workflow, inputs) = match activity {
            Activity::CallOperation { call_operation, inputs } => {
                (abstract_node.mappings.operations.get(call_operation)?, inputs)
            }
            Activity::Delegate { delegate, inputs } => (abstract_node.workflow_names.get(delegate)?, inputs),
            _ => return None,
        };
        self.service.workflows.contains_key(workflow).then(|| Activity::Inline {
            inline: workflow.clone(),
            inputs: inputs.clone(),
        })
    }
}

/// Visits the start of every path in an expression.
fn for_each_path_start(expression: &mut Expression, visit: &mut dyn FnMut(&mut PathStart)) {
    if let Expression::Read(read) = expression {
        visit(&mut read.path.start);
    }
    for_each_operand(expression, &mut |operand| for_each_path_start(operand, visit));
}
