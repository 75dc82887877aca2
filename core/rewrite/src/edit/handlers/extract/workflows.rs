//! Moves the workflow steps on the inner nodes into the inner service.
//!
//! A workflow cannot name a node of another service. So each sequence of steps becomes a workflow of the inner service,
//! which is mapped to an operation of the abstract node (2.0 section 15.6). One step that calls the operation takes the
//! place of the sequence.

use std::collections::HashMap;

use tela_text::free_name;
use tela_yaml::{AttachedComment, Path, Step, Value, attached_comments};

use super::extraction::{Extraction, Level};
use super::step_sequences::StepSequence;
use crate::edit::definition_writer::{get_input, mark_optional};
use crate::edit::error::EditResult;

/// The interface of the abstract node that has an operation for each sequence of steps.
const INTERFACE: &str = "Steps";

/// The keynames of a step that name its successors. Alien4Cloud also has the spelling with a hyphen.
const SUCCESSOR_KEYNAMES: [&str; 3] = ["on_success", "on-success", "on_failure"];

/// What the caller still has to write once the steps have moved.
pub(super) struct MovedSteps {
    /// The definition of the interface type that has an operation for each sequence.
    pub interface_type: Value,
    /// The comments on the steps, with their paths in the inner service.
    pub comments: Vec<AttachedComment>,
}

/// The name of the inner workflow that each step moves to, by the names of its old workflow and of the step.
type NewWorkflowNames<'a> = HashMap<[&'a str; 2], String>;

impl Extraction<'_> {
    /// Returns `None` if no step moves.
    pub fn move_steps(&mut self, interface_type_name: &str) -> EditResult<Option<MovedSteps>> {
        let sequences = std::mem::take(&mut self.step_sequences);
        if sequences.is_empty() {
            return Ok(None);
        }

        let mut operations = Value::map([]);
        let mut new_workflow_names = NewWorkflowNames::new();
        for sequence in &sequences {
            let name = self.free_operation_name(sequence, &operations);
            operations.set_at_keys(&[&name], self.operation_definition(sequence)?);
            self.move_sequence(sequence, &name);
            for step in &sequence.steps {
                new_workflow_names.insert([sequence.workflow.name.as_str(), step.name.as_str()], name.clone());
            }
        }
        self.node_type
            .set_at_keys(&["interfaces", INTERFACE, "type"], Value::text(interface_type_name));

        let interface_type = if self.model.language().has_operations_keyname {
            Value::map([("operations", operations)])
        } else {
            operations
        };
        let comments = self.comments_on_moved_steps(&new_workflow_names);
        Ok(Some(MovedSteps {
            interface_type,
            comments,
        }))
    }

    /// The name for both the operation and the inner workflow of a sequence, such as `deploy_create_db`.
    fn free_operation_name(&self, sequence: &StepSequence, operations: &Value) -> String {
        let prefix = format!("{}_", sequence.workflow.name);
        let first_step = sequence.steps[0].name;
        let suffix = first_step.strip_prefix(&prefix).unwrap_or(first_step);
        // A dot would be read as the separator between the name of an interface and that of an operation.
        let preferred = format!("{prefix}{suffix}").replace('.', "_");

        let workflows = &self.model.topology.service.workflows;
        free_name([preferred], |name| {
            operations.get(name).is_some() || workflows.iter().any(|workflow| workflow.name.as_str() == name)
        })
    }

    /// Writes a sequence as the inner workflow `name`, and replaces it in the outer service by one calling step.
    fn move_sequence(&mut self, sequence: &StepSequence, name: &str) {
        self.inner_service
            .set_at_keys(&["workflows", name], self.inner_workflow(sequence));
        self.inner_service.set_at_keys(
            &["substitution_mappings", "interfaces", INTERFACE, name],
            Value::text(name),
        );

        for step in &sequence.steps {
            self.replace(Level::Outer, step.body.span(), None);
        }
        let calling_step = self.calling_step(sequence, name);
        self.replace(Level::Outer, sequence.steps[0].body.span(), Some(calling_step));
    }

    fn operation_definition(&self, sequence: &StepSequence) -> EditResult<Value> {
        let description = format!("A part of the workflow {}.", sequence.workflow.name);
        let mut operation = Value::map([("description", Value::Text(description))]);
        for input in &sequence.inputs {
            let mut definition = self.writer.value_definition(&input.schema)?;
            if !input.is_required {
                mark_optional(&mut definition);
            }
            operation.set_at_keys(&["inputs", input.name()], definition);
        }
        Ok(operation)
    }

    fn inner_workflow(&self, sequence: &StepSequence) -> Value {
        let mut workflow = Value::map([]);
        for input in &sequence.inputs {
            let definition = sequence
                .workflow_body
                .get("inputs")
                .and_then(|inputs| inputs.get(input.name()));
            workflow.set_at_keys(&["inputs", input.name()], definition.map_or(Value::Null, Value::of));
        }
        for (position, step) in sequence.steps.iter().enumerate() {
            // What follows the last step, and what follows a failure of any step, is said by the calling step.
            let is_last = position + 1 == sequence.steps.len();
            let outer_keynames: &[&str] = if is_last { &SUCCESSOR_KEYNAMES } else { &["on_failure"] };
            let mut body = self.rewritten(Level::Inner, step.body);
            for &keyname in outer_keynames {
                body.take(&Path::of(&[keyname]));
            }
            workflow.push_entry(&["steps"], Value::of(step.name.node()), body);
        }
        workflow
    }

    /// The step that takes the place of a sequence, under the name of its first step.
    fn calling_step(&self, sequence: &StepSequence, operation: &str) -> Value {
        let mut call = Value::Text(format!("{INTERFACE}.{operation}"));
        if !sequence.inputs.is_empty() {
            let names = sequence.inputs.iter().map(|input| input.name().as_str());
            let values = names.map(|name| (name, get_input(name, self.model.entry_version())));
            call = Value::map([("operation", call), ("inputs", Value::map(values))]);
        }
        let activities = Value::list([Value::map([("call_operation", call)])]);
        let mut step = Value::map([("target", Value::text(self.abstract_name)), ("activities", activities)]);

        let last_body = sequence.steps[sequence.steps.len() - 1].body;
        for keyname in SUCCESSOR_KEYNAMES {
            if let Some(successors) = last_body.get(keyname) {
                step.set_at_keys(&[keyname], Value::of(successors));
            }
        }
        step
    }

    fn comments_on_moved_steps(&self, new_workflow_names: &NewWorkflowNames) -> Vec<AttachedComment> {
        let file = self.model.entry();
        let Some(root) = &file.document().root else {
            return Vec::new();
        };
        let mut moved = Vec::new();
        for mut comment in attached_comments(file.source.text(), root) {
            if let [
                _service,
                Step::Key(section),
                Step::Key(workflow),
                _steps,
                Step::Key(step),
                ..,
            ] = comment.path.0.as_slice()
                && section == "workflows"
                && let Some(new_name) = new_workflow_names.get(&[workflow.as_str(), step.as_str()]).cloned()
            {
                comment.path.0[2] = Step::Key(new_name);
                moved.push(comment);
            }
        }
        moved
    }
}
