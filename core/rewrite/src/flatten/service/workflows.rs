//! Writes the workflows. A step on an abstract node now targets the parts, and runs the implementation's workflows.
//!
//! ```yaml
//! # Before                            # After, if `Backup.run` is mapped to the workflow `dump`
//! target: db                          target: db    # now a group of the parts
//! activities:                         activities:
//!   - call_operation: Backup.run        - inline: db_dump
//! ```

use tela_text::free_name;
use tela_tosca::ast::{Activity, ActivityKind, Workflow, WorkflowStep};
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT_INSTANCE};
use tela_tosca::topology::{Feature, MemberPath, Owner};
use tela_yaml::{Name, Node, Path, Value};

use crate::flatten::{FlattenResult, Flattener};

impl<'t> Flattener<'t> {
    /// Adds the workflows that an instance defines to the result's service.
    pub(super) fn add_workflows(&mut self, instance: InstanceId, service: &mut Value) -> FlattenResult<()> {
        let tree = self.tree;
        for (position, workflow) in tree.model(instance).topology.service.workflows.iter().enumerate() {
            if let Some(written) = self.service_entry(instance, "workflows", &workflow.name) {
                let body = self.write_workflow(instance, position, written)?;
                service.set_at_keys(&["workflows", tree.flat_name(instance, &workflow.name)], body);
            }
        }
        Ok(())
    }

    /// Rewrites `written`, the body of the workflow at `position` among those of an instance.
    fn write_workflow(&mut self, instance: InstanceId, position: usize, written: &Node) -> FlattenResult<Value> {
        let workflow = &self.tree.model(instance).topology.service.workflows[position];
        self.service_inputs_read.clear();
        self.record_steps_on_abstract_nodes(instance, workflow, written);
        let mut body = self
            .rewrite(instance, written, Owner::Workflow(position))?
            .unwrap_or(Value::Null);

        self.rename_hiding_inputs(instance, position);
        self.rename_input_keys(instance, workflow, body.at_mut(&Path::of(&["inputs"])));

        // The model has each 1.x precondition as a step without a name.
        let mut precondition_positions = 0..;
        for step in &workflow.steps {
            let path = match &step.name {
                Some(name) => Path::of(&["steps", name]),
                None => Path::of(&["preconditions"]).join(precondition_positions.next().unwrap_or_default()),
            };
            if let Some(step_body) = body.at_mut(&path) {
                self.retarget_step(instance, step, step_body);
            }
        }
        Ok(body)
    }

    /// Records in which steps `SELF` is an abstract node, for the functions in those steps.
    fn record_steps_on_abstract_nodes(&mut self, instance: InstanceId, workflow: &Workflow, written: &Node) {
        let topology = self.tree.model(instance).topology;
        self.steps_on_abstract_nodes.clear();
        for step in &workflow.steps {
            if step.target_relationship.is_none()
                && let Some(node) = step.target.as_ref().and_then(|target| topology.node_id(target))
                && self.is_abstract(NodeInstance { instance, node })
                && let Some(body) = step.name.as_ref().and_then(|name| written.get("steps")?.get(name))
            {
                self.steps_on_abstract_nodes.push((body.resolve_alias().span(), node));
            }
        }
    }

    /// Picks a new name for each input of a workflow that would hide an input of the result.
    ///
    /// This happens when a value such as `{ get_input: port }` has moved into the workflow from elsewhere, and the
    /// workflow has an input `port` of its own.
    fn rename_hiding_inputs(&mut self, instance: InstanceId, position: usize) {
        let tree = self.tree;
        let topology = tree.model(instance).topology;
        let workflow = &topology.service.workflows[position];
        let workflow_name = tree.flat_name(instance, &workflow.name);
        for input in &workflow.inputs {
            if !self.service_inputs_read.contains(input.name.as_str()) {
                continue;
            }
            let new_name = free_name([format!("{workflow_name}_{}", input.name)], |candidate| {
                tree.model(ROOT_INSTANCE).topology.inputs.contains_key(candidate)
                    || self.service_inputs_read.contains(candidate)
                    || topology.workflow_inputs[position].contains_key(candidate)
            });
            self.note(format!(
                "the input `{}` of the workflow `{workflow_name}` is now `{new_name}`, since it would hide that of the \
                 service",
                input.name
            ));
            self.renamed_workflow_inputs
                .insert((instance, input.name.span()), new_name);
        }
    }

    /// The result's name for an input of a workflow. `definition` is the name in the input's definition.
    pub fn workflow_input_name<'n>(&'n self, instance: InstanceId, definition: &'n Name) -> &'n str {
        self.renamed_workflow_inputs
            .get(&(instance, definition.span()))
            .map_or(definition.as_str(), String::as_str)
    }

    /// Renames the keys of a map that defines or passes the inputs of a workflow.
    fn rename_input_keys(&self, instance: InstanceId, workflow: &Workflow, inputs: Option<&mut Value>) {
        let Some(Value::Map { entries, .. }) = inputs else {
            return;
        };
        for (key, _) in entries {
            if let Some(input) = workflow.inputs.iter().find(|input| key.as_text() == Some(&input.name)) {
                *key = Value::text(self.workflow_input_name(instance, &input.name));
            }
        }
    }

    /// Rewrites the activities of a step and, if its target is abstract, gives it a target that the result has.
    fn retarget_step(&mut self, instance: InstanceId, step: &WorkflowStep, body: &mut Value) {
        let tree = self.tree;
        let target = step
            .target
            .as_ref()
            .and_then(|name| self.resolve_node_name(instance, name));
        let abstract_target = target.filter(|&target| self.is_abstract(target));

        let activity_target = abstract_target.filter(|_| step.target_relationship.is_none());
        let activities = body.at_mut(&Path::of(&["activities"]));
        let inlined_count = self.inline_mapped_workflows(instance, activity_target, &step.activities, activities);
        let Some(abstract_target) = abstract_target else { return };

        // A step on a relationship follows the requirement mapping.
        if let [(part, Some(requirement))] =
            tree.leaf_requirements(abstract_target, step.target_relationship.as_ref())[..]
        {
            body.set_at_keys(&["target"], Value::text(tree.flat_node_name(part)));
            body.set_at_keys(&["target_relationship"], Value::text(requirement));
            return;
        }

        // A 1.x condition names attributes of the target, so the part that has those attributes must be the target.
        let keyname = if step.name.is_some() { "filter" } else { "condition" };
        if !tree.model(instance).language().has_condition_expressions
            && inlined_count == step.activities.len()
            && let Some(mut condition) = body.get(keyname).cloned()
            && let Some(part) = self.move_condition_to_part(abstract_target, &mut condition)
        {
            body.set_at_keys(&[keyname], condition);
            body.set_at_keys(&["target"], part);
            return;
        }

        body.set_at_keys(&["target"], Value::text(tree.flat_node_name(abstract_target)));
        self.nodes_needing_group.insert(abstract_target);
    }

    /// Replaces each activity that the implementation of `target` carries out with a workflow by an `inline` of that
    /// workflow. `list` is the rewritten YAML of `activities`. Returns how many activities were replaced.
    pub(super) fn inline_mapped_workflows(
        &self,
        instance: InstanceId,
        target: Option<NodeInstance>,
        activities: &[Activity],
        list: Option<&mut Value>,
    ) -> usize {
        let Some(Value::List { items, .. }) = list else {
            return 0;
        };
        let well_formed_items = items.iter_mut().filter(|item| !item.entries().is_empty());

        let mut inlined_count = 0;
        for (activity, item) in activities.iter().zip(well_formed_items) {
            let Some(subject) = &activity.subject else { continue };
            let mapped = target.and_then(|target| self.tree.workflow_for_activity(target, activity.kind, subject));
            if let Some((implementation, workflow_name)) = mapped {
                *item = self.write_inline_activity(implementation, &workflow_name, item);
                inlined_count += 1;
            } else if activity.kind == ActivityKind::Inline
                && let Some(workflow) = self.tree.workflow_named(instance, subject)
            {
                self.rename_input_keys(instance, workflow, item.at_mut(&Path::of(&["inline", "inputs"])));
            }
        }
        inlined_count
    }

    /// Writes an activity that inlines a workflow of an implementation, with the inputs of the activity it replaces.
    fn write_inline_activity(&self, implementation: InstanceId, workflow_name: &str, replaced: &Value) -> Value {
        let mut inputs = replaced
            .entries()
            .iter()
            .find_map(|(_, call)| call.get("inputs"))
            .cloned();
        if let Some(workflow) = self.tree.workflow_named(implementation, workflow_name) {
            self.rename_input_keys(implementation, workflow, inputs.as_mut());
        }

        let new_name = Value::Text(self.tree.flat_workflow_name(implementation, workflow_name));
        let call = match inputs {
            Some(inputs) => Value::map([("workflow", new_name), ("inputs", inputs)]),
            None => new_name,
        };
        Value::map([("inline", call)])
    }

    /// Renames the attributes in a 1.x condition on an abstract node to those of a part, and returns the part's name.
    ///
    /// Returns `None` unless all the attributes come from the same part. `condition` may then be partly renamed.
    pub(super) fn move_condition_to_part(
        &mut self,
        abstract_node: NodeInstance,
        condition: &mut Value,
    ) -> Option<Value> {
        let mut part = None;
        let mut pending = vec![condition];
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
                        let (node, attribute) = self.attribute_of_part(abstract_node, name)?;
                        if *part.get_or_insert(node.clone()) != node {
                            return None;
                        }
                        *key = attribute;
                    }
                }
                _ => {}
            }
        }
        part
    }

    /// The names of the part and of its attribute, if an attribute of an abstract node is just that attribute.
    fn attribute_of_part(&mut self, abstract_node: NodeInstance, name: &str) -> Option<(Value, Value)> {
        let member = MemberPath::new(None, name);
        let value = self
            .read_node_member(abstract_node, Feature::Attribute, &member, Vec::new())
            .ok()??;
        match value.get("get_attribute")?.items() {
            [node, attribute] => Some((node.clone(), attribute.clone())),
            _ => None,
        }
    }
}
