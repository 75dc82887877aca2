//! Writes the plan of a rehearsal into the file, as an imperative workflow.
//!
//! A plan has one [`PlanStep`] for each operation. The operations of one node, with those of its relationships, are that
//! node's *turn*. Each turn is cut into [`WorkflowStep`]s, which are then chained by `on_success`.

use std::collections::{BTreeSet, HashMap, HashSet};

use tela_rehearsal::{Outcome, PlanStep, ScenarioKind};
use tela_text::collections::{IndexMap, IndexSet};
use tela_text::free_name;
use tela_tosca::topology::{Owner, SemanticModel};
use tela_yaml::Value;

use crate::edit::definition_writer::{get_input, parameter_definition};
use crate::edit::editor::Editor;
use crate::edit::error::{EditResult, invalid};
use crate::edit::request::Subject;
use crate::edit::wording::join_names;

/// The operations that become one step of the workflow: some that a node runs one straight after another, or a single
/// operation of a relationship. There is at least one.
type WorkflowStep = Vec<PlanStep>;

/// Adds a workflow that deploys the service or, with `is_removal`, takes it down. The `unscheduled` nodes are left out.
pub(crate) fn write_plan(editor: &mut Editor, is_removal: bool, unscheduled: &[String]) -> EditResult {
    let model = editor.model;
    if !model.language().has_workflows {
        return invalid("workflows need TOSCA 1.1 or later");
    }
    let scenario_kind = if is_removal {
        ScenarioKind::Removal
    } else {
        ScenarioKind::Deployment
    };
    let standard_name = if is_removal { "undeploy" } else { "deploy" };

    let plan = tela_rehearsal::plan(model, scenario_kind, unscheduled);
    let skipped: IndexSet<&str> = plan
        .node_outcomes
        .iter()
        .filter(|node| node.outcome == Outcome::Skipped)
        .map(|node| node.name.as_str())
        .collect();
    if !plan.cycles.is_empty() {
        return invalid("there is no plan while nodes wait for each other");
    }
    if plan.steps.is_empty() && skipped.is_empty() {
        return invalid("there are no nodes to plan for");
    }
    if plan.steps.is_empty() {
        return invalid("every node is unscheduled, or waits for one that is");
    }

    let steps = workflow_steps(model, &plan.steps, &skipped);
    let mut writer = WorkflowWriter {
        model,
        standard_name,
        inputs: IndexMap::default(),
    };
    let workflow = writer.workflow(&steps, &successors(model, &steps, is_removal));

    let workflows = &model.topology.service.workflows;
    let name = free_name([standard_name.to_owned()], |name| {
        workflows.iter().any(|workflow| workflow.name.as_str() == name)
    });
    editor.draft.set(&editor.workflow_path(&name), workflow)?;
    editor.change.created = vec![Subject::Workflow(name.clone())];

    let mut notice = format!("Added the workflow `{name}`");
    if !skipped.is_empty() {
        notice += &format!(", without {}", join_names(&skipped));
    }
    if !writer.inputs.is_empty() {
        let inputs = join_names(writer.inputs.keys());
        notice += &format!(". It asks for {inputs}, which its operations require");
    }
    editor.set_notice(notice + ". It does not follow later edits.");
    Ok(())
}

/// Groups the operations of a plan into the steps of a workflow, turn by turn in the order in which the turns begin.
fn workflow_steps(model: SemanticModel, operations: &[PlanStep], skipped_nodes: &IndexSet<&str>) -> Vec<WorkflowStep> {
    let mut turns: IndexMap<&str, Vec<PlanStep>> = IndexMap::default();
    for operation in operations {
        turns.entry(&operation.node).or_default();
    }

    let mut seen = HashSet::new();
    for operation in operations {
        let mut node = operation.node.as_str();
        if let Some((source, requirement)) = &operation.relationship {
            // A workflow step names a requirement, and so covers all the relationships of that requirement at once.
            if skipped_nodes.contains(source.as_str()) || !seen.insert((source, requirement, &operation.operation)) {
                continue;
            }
            // If there are several, the step cannot be in the turn of one target. In the turn of the source, it comes
            // when all the targets are there.
            if owners(model, operation).len() > 1 {
                node = source;
            }
        }
        turns.entry(node).or_default().push(PlanStep {
            node: node.to_owned(),
            ..operation.clone()
        });
    }

    let are_of_node =
        |first: &PlanStep, second: &PlanStep| first.relationship.is_none() && second.relationship.is_none();
    let steps = turns.values().flat_map(|turn| turn.chunk_by(are_of_node));
    steps.map(<[PlanStep]>::to_vec).collect()
}

/// The node, or all the relationships, that the workflow step for an operation acts on.
fn owners(model: SemanticModel, operation: &PlanStep) -> Vec<Owner> {
    let topology = model.topology;
    let Some((source, requirement)) = &operation.relationship else {
        return topology.node_id(&operation.node).map(Owner::Node).into_iter().collect();
    };
    let Some(source) = topology.node_id(source) else {
        return Vec::new();
    };
    let relationships = topology.relationships_for(source, requirement);
    relationships
        .map(|relationship| Owner::Relationship(relationship.id))
        .collect()
}

/// The positions of the first and the last workflow step of a node's turn.
struct Turn {
    first: usize,
    last: usize,
}

/// For each step, the positions of the steps in its `on_success`.
///
/// A step follows the previous step of its turn. The first step of a turn follows the last step of each node that its
/// node depends on, or in a removal, of each node that depends on it. Nodes that only share a host are not chained,
/// since one would then be skipped if the other failed.
fn successors(model: SemanticModel, steps: &[WorkflowStep], is_removal: bool) -> Vec<BTreeSet<usize>> {
    let mut successors = vec![BTreeSet::new(); steps.len()];
    let mut turns: HashMap<&str, Turn> = HashMap::new();
    for (position, step) in steps.iter().enumerate() {
        let node = step[0].node.as_str();
        if let Some(turn) = turns.get_mut(node) {
            successors[turn.last].insert(position);
            turn.last = position;
        } else {
            turns.insert(
                node,
                Turn {
                    first: position,
                    last: position,
                },
            );
        }
    }

    let topology = model.topology;
    for (relationship, target) in topology.node_ids().flat_map(|node| topology.dependencies(node)) {
        let source_turn = turns.get(topology.name(relationship.source).as_str());
        let target_turn = turns.get(topology.name(target).as_str());
        let (Some(source_turn), Some(target_turn)) = (source_turn, target_turn) else {
            continue;
        };
        if is_removal {
            successors[source_turn.last].insert(target_turn.first);
        } else {
            successors[target_turn.last].insert(source_turn.first);
        }
    }
    successors
}

/// Writes a workflow as YAML data.
struct WorkflowWriter<'a> {
    model: SemanticModel<'a>,
    /// `deploy` or `undeploy`. The workflow itself gets another name if this one is taken.
    standard_name: &'a str,
    /// The inputs that the workflow needs so far, with their definitions.
    inputs: IndexMap<String, Value>,
}

impl WorkflowWriter<'_> {
    fn workflow(&mut self, steps: &[WorkflowStep], successors: &[BTreeSet<usize>]) -> Value {
        let names = self.step_names(steps);
        let mut step_entries = Vec::new();
        for ((step, successors), name) in steps.iter().zip(successors).zip(&names) {
            let mut body = self.step(step);
            if !successors.is_empty() {
                let successor_names = successors.iter().map(|&position| names[position].as_str());
                body.set_at_keys(&["on_success"], Value::list_of_names(successor_names));
            }
            step_entries.push((name.as_str(), body));
        }

        let mut entries = Vec::new();
        if !self.inputs.is_empty() {
            let inputs = self
                .inputs
                .iter()
                .map(|(name, definition)| (name.as_str(), definition.clone()));
            entries.push(("inputs", Value::map(inputs)));
        }
        entries.push(("steps", Value::map(step_entries)));
        Value::map(entries)
    }

    /// A different name for each step, in the order of the steps.
    fn step_names(&self, steps: &[WorkflowStep]) -> IndexSet<String> {
        let mut names = IndexSet::default();
        for step in steps {
            let PlanStep {
                node,
                operation,
                relationship,
                ..
            } = &step[0];
            let preferred = match relationship {
                Some((source, requirement)) => format!("{source}_{requirement}_{operation}"),
                None => format!("{}_{node}", self.standard_name),
            };
            let name = free_name([preferred, format!("{operation}_{node}")], |name| names.contains(name));
            names.insert(name);
        }
        names
    }

    fn step(&mut self, operations: &[PlanStep]) -> Value {
        let first = &operations[0];
        let mut body = Value::map([]);
        if let Some((source, requirement)) = &first.relationship {
            body.set_at_keys(&["target"], Value::text(source));
            body.set_at_keys(&["target_relationship"], Value::text(requirement));
            // 1.x must be told at which end of the relationship the operation runs (1.3 section 3.6.27.1).
            if self.model.language().has_operation_host {
                let host = if first.runs_on_target { "TARGET" } else { "SOURCE" };
                body.set_at_keys(&["operation_host"], Value::text(host));
            }
        } else {
            body.set_at_keys(&["target"], Value::text(&first.node));
        }
        let activities = operations.iter().flat_map(|operation| self.activities(operation));
        body.set_at_keys(&["activities"], Value::list(activities));
        body
    }

    /// The activity that runs an operation. For a lifecycle operation, activities that set the state come around it.
    fn activities(&mut self, operation: &PlanStep) -> Vec<Value> {
        let call = match &operation.interface {
            Some(interface) => Value::map([("call_operation", self.operation_call(operation, interface))]),
            None => Value::map([("delegate", Value::text(self.standard_name))]),
        };
        let set_state = |state: &str| Value::map([("set_state", Value::text(state))]);
        match states_during_and_after(&operation.operation) {
            Some((during, after)) => vec![set_state(during), call, set_state(after)],
            None => vec![call],
        }
    }

    /// The value of a `call_operation`, in its long notation only if it passes inputs.
    fn operation_call(&mut self, operation: &PlanStep, interface: &str) -> Value {
        let name = Value::Text(format!("{interface}.{}", operation.operation));
        let inputs = self.pass_required_inputs(operation, interface);
        if inputs.is_null_or_empty() {
            name
        } else {
            Value::map([("operation", name), ("inputs", inputs)])
        }
    }

    /// Values for the inputs that an operation requires and gets from neither its type nor its template. Each value
    /// reads an input that is added to the workflow. Before 1.3, an activity cannot pass any.
    fn pass_required_inputs(&mut self, operation: &PlanStep, interface: &str) -> Value {
        let model = self.model;
        let version = model.entry_version();
        let mut values = Value::map([]);
        if !version.language().has_activity_inputs {
            return values;
        }

        let prefix = match &operation.relationship {
            Some((source, requirement)) => format!("{source}_{requirement}"),
            None => operation.node.clone(),
        };
        for owner in owners(model, operation) {
            for input in model.inputs_without_value(owner, interface, &operation.operation) {
                let definition = parameter_definition(model, &input.schema).in_flow();
                // An equal input of the workflow is reused, so an input of a whole interface is asked for only once.
                let is_taken = |name: &str| {
                    model.topology.inputs.contains_key(name)
                        || self.inputs.get(name).is_some_and(|existing| *existing != definition)
                };
                let name = free_name([format!("{prefix}_{}", input.name())], is_taken);
                values.set_at_keys(&[input.name()], get_input(&name, version));
                self.inputs.insert(name, definition);
            }
        }
        values
    }
}

/// The states of a node during and after an operation of the standard lifecycle (1.3 section 5.8.4.4).
fn states_during_and_after(operation: &str) -> Option<(&'static str, &'static str)> {
    match operation {
        "create" => Some(("creating", "created")),
        "configure" => Some(("configuring", "configured")),
        "start" => Some(("starting", "started")),
        "stop" => Some(("stopping", "configured")),
        "delete" => Some(("deleting", "initial")),
        _ => None,
    }
}
