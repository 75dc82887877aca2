//! Writes the workflows, whose steps on abstract nodes go to the parts and to the workflows of the implementations.

use tela_text::free_name;
use tela_tosca::ast::{Activity, ActivityKind, Workflow, WorkflowStep};
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT};
use tela_tosca::topology::{Feature, Member, Owner, Precedence};
use tela_yaml::{Node, Path, Value};

use super::{Flat, Flattener};

impl<'t> Flattener<'t> {
    pub fn workflow(&mut self, instance: InstanceId, position: usize, written: &Node) -> Flat<Value> {
        let (tree, model) = (self.tree, self.tree.model(instance));
        let workflow = &model.topology.service.workflows[position];
        self.service_inputs_read.clear();
        self.steps_on_abstract_nodes.clear();
        for step in workflow.steps.iter().filter(|step| step.target_relationship.is_none()) {
            let node = step.target.as_ref().and_then(|target| model.topology.node_id(target));
            let node = node.filter(|&node| tree.child(NodeInstance { instance, node }).is_some());
            let body = step.name.as_ref().and_then(|name| written.get("steps")?.get(name));
            self.steps_on_abstract_nodes
                .extend(body.map(|body| body.target().span()).zip(node));
        }
        let mut value = self
            .rewrite(instance, written, Owner::Workflow(position))?
            .unwrap_or(Value::Null);
        // An input of the workflow would hide an input of the service that a value from elsewhere reads.
        for input in workflow
            .inputs
            .iter()
            .filter(|input| self.service_inputs_read.contains(input.name.as_str()))
        {
            let (name, root) = (tree.renamed(instance, &workflow.name), tree.model(ROOT));
            let new = free_name([format!("{name}_{}", input.name)], |new| {
                root.topology.inputs.contains_key(new)
                    || self.service_inputs_read.contains(new)
                    || model.topology.workflow_inputs[position].contains_key(new)
            });
            self.notes.insert(format!(
                "the input `{}` of the workflow `{name}` is now `{new}`, since it would hide that of the service",
                input.name
            ));
            self.workflow_inputs.insert((instance, input.name.span()), new);
        }
        self.rename_inputs(instance, workflow, value.at_mut(&Path::of(&["inputs"])));
        let mut preconditions = 0..;
        for step in &workflow.steps {
            let path = match &step.name {
                Some(name) => Path::of(&["steps", name]),
                None => Path::of(&["preconditions"]).join(preconditions.next().unwrap_or_default()),
            };
            if let Some(body) = value.at_mut(&path) {
                self.step(instance, step, body)?;
            }
        }
        Ok(value)
    }

    /// Gives the keys of a map the new names of the inputs of a workflow.
    fn rename_inputs(&self, instance: InstanceId, workflow: &Workflow, inputs: Option<&mut Value>) {
        let Some(Value::Map { entries, .. }) = inputs else {
            return;
        };
        for (key, _) in entries {
            if let Some(input) = workflow.inputs.iter().find(|input| key.as_text() == Some(&input.name)) {
                *key = Value::text(self.workflow_input_name(instance, &input.name));
            }
        }
    }

    fn step(&mut self, instance: InstanceId, step: &WorkflowStep, body: &mut Value) -> Flat<()> {
        let tree = self.tree;
        let node = step
            .target
            .as_ref()
            .and_then(|target| tree.model(instance).topology.node_id(target));
        let node_instance = node
            .map(|node| tree.resolve(NodeInstance { instance, node }))
            .filter(|&node_instance| tree.child(node_instance).is_some());
        let on_node = node_instance.filter(|_| step.target_relationship.is_none());
        let inlined = self.activities(
            instance,
            on_node,
            &step.activities,
            body.at_mut(&Path::of(&["activities"])),
        );
        let Some(node_instance) = node_instance else {
            return Ok(());
        };
        if let [(part, Some(requirement))] = tree.outlets(node_instance, step.target_relationship.as_ref())[..] {
            body.put(&["target"], Value::text(tree.name(part)));
            body.put(&["target_relationship"], Value::text(requirement));
            return Ok(());
        }
        // The conditions of 1.x name attributes of the target, so the part that has those must be the target.
        let keyname = if step.name.is_some() { "filter" } else { "condition" };
        if !tree.model(instance).language().has_condition_expressions
            && inlined == step.activities.len()
            && let Some(mut condition) = body.get(keyname).cloned()
            && let Some(part) = self.condition_on_part(node_instance, &mut condition)
        {
            body.put(&[keyname], condition);
            body.put(&["target"], part);
            return Ok(());
        }
        body.put(&["target"], Value::text(tree.name(node_instance)));
        self.grouped.insert(node_instance);
        Ok(())
    }

    /// Has the activities on an abstract node run the workflows that stand for them, and says how many now do.
    pub fn activities(
        &self,
        instance: InstanceId,
        target: Option<NodeInstance>,
        activities: &[Activity],
        written: Option<&mut Value>,
    ) -> usize {
        let Some(Value::List { items, .. }) = written else {
            return 0;
        };
        let mut inlined = 0;
        for (activity, item) in activities
            .iter()
            .zip(items.iter_mut().filter(|item| !item.entries().is_empty()))
        {
            let Some(subject) = &activity.subject else { continue };
            if let Some((child, name)) =
                target.and_then(|node_instance| self.tree.workflow_for(node_instance, activity.kind, subject))
            {
                let mut inputs = item.entries().iter().find_map(|(_, call)| call.get("inputs")).cloned();
                if let Some(called) = self.tree.workflow_named(child, &name) {
                    self.rename_inputs(child, called, inputs.as_mut());
                }
                let name = Value::Text(self.tree.workflow_name(child, &name));
                let call = inputs.map_or(name.clone(), |inputs| {
                    Value::map([("workflow", name), ("inputs", inputs)])
                });
                *item = Value::map([("inline", call)]);
                inlined += 1;
            } else if activity.kind == ActivityKind::Inline
                && let Some(called) = self.tree.workflow_named(instance, subject)
            {
                self.rename_inputs(instance, called, item.at_mut(&Path::of(&["inline", "inputs"])));
            }
        }
        inlined
    }

    /// Renames the attributes in a 1.x condition on an abstract node to those of one part, and gives the name of that.
    pub fn condition_on_part(&mut self, node_instance: NodeInstance, condition: &mut Value) -> Option<Value> {
        let (mut pending, mut part) = (vec![condition], None);
        while let Some(clause) = pending.pop() {
            match clause {
                Value::List { items, .. } => pending.extend(items),
                Value::Map { entries, .. } => {
                    for (key, operand) in entries {
                        let name = key.as_text()?;
                        if matches!(name, "and" | "or" | "not" | "assert" | "constraint") {
                            pending.push(operand);
                            continue;
                        }
                        let read = self
                            .member(node_instance, Feature::Attribute, &Member::of(None, name), Vec::new())
                            .ok()??;
                        let [node, attribute] = read.get("get_attribute")?.items() else {
                            return None;
                        };
                        if part.get_or_insert(node.clone()) != node {
                            return None;
                        }
                        *key = attribute.clone();
                    }
                }
                _ => {}
            }
        }
        part
    }

    /// A workflow for a service that deploys by its relationships, though one of its implementations has a workflow for
    /// that. Its steps come in the order of the relationships, and leave each other node to the orchestrator.
    pub fn lifecycle_workflow(&mut self, instance: InstanceId, name: &str, is_removal: bool) -> Value {
        let (tree, topology) = (self.tree, self.tree.model(instance).topology);
        let mut steps = Value::map([]);
        for node_instance in tree
            .node_instances(instance)
            .filter(|&node_instance| tree.resolve(node_instance) == node_instance)
        {
            let activity = match tree.workflow_for(node_instance, ActivityKind::Delegate, name) {
                Some((child, name)) => ("inline", Value::Text(tree.workflow_name(child, &name))),
                None => ("delegate", Value::text(name)),
            };
            let target = Value::text(tree.name(node_instance));
            let step = Value::map([
                ("target", target.clone()),
                ("activities", Value::list([Value::map([activity])])),
            ]);
            steps.add(&[], target, step);
            self.grouped.extend(tree.child(node_instance).map(|_| node_instance));
        }
        for relationship in topology
            .relationships
            .iter()
            .filter(|edge| edge.precedence != Precedence::Waived)
        {
            let Some(target) = relationship.target.node() else {
                continue;
            };
            let mut ends = [target, relationship.source].map(|node| tree.resolve(NodeInstance { instance, node }));
            if is_removal {
                ends.reverse();
            }
            let [first, next] = ends.map(|node_instance| tree.name(node_instance));
            let successors = steps
                .get(first)
                .and_then(|step| step.get("on_success"))
                .map_or(&[][..], Value::items);
            if ends.iter().all(|end| end.instance == instance) && !successors.contains(&Value::text(next)) {
                steps.push(&[first, "on_success"], Value::text(next));
            }
        }
        let new = tree.workflow_name(instance, name);
        self.notes.insert(format!(
            "the workflow `{new}` is new, so that those of the implementations still run; it delegates all other nodes"
        ));
        Value::map([("steps", steps)])
    }
}
