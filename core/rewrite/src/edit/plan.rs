//! Writes the plan of a rehearsal into the file, as an imperative workflow.

use std::collections::{BTreeSet, HashMap, HashSet};

use tela_rehearsal::{Course, Outcome, Step};
use tela_text::collections::{IndexMap, IndexSet};
use tela_text::free_name;
use tela_tosca::ast::{Call, TypeKind};
use tela_tosca::topology::{Owner, SemanticModel};
use tela_yaml::Value;

use super::editor::{Done, Editor, invalid};
use super::nodes::listed;

/// Each operation of the standard lifecycle, with the states of its node during it and after it (1.3 section 5.8.4.4).
const STATES: [(&str, &str, &str); 5] = [
    ("create", "creating", "created"),
    ("configure", "configuring", "configured"),
    ("start", "starting", "started"),
    ("stop", "stopping", "configured"),
    ("delete", "deleting", "initial"),
];

/// The operations that become one step of the workflow: those that a node does one straight after another, or one of
/// a relationship.
type Run = Vec<Step>;

impl Editor<'_> {
    pub fn write_plan(&mut self, is_removal: bool, unscheduled: &[String]) -> Done {
        let (course, stem) = if is_removal {
            (Course::Removal, "undeploy")
        } else {
            (Course::Deployment, "deploy")
        };
        let plan = tela_rehearsal::plan(self.model, course, unscheduled);
        let skipped = plan
            .node_outcomes
            .iter()
            .filter(|node_outcome| node_outcome.outcome == Outcome::Skipped);
        let skipped: IndexSet<&str> = skipped.map(|node_outcome| node_outcome.name.as_str()).collect();
        match () {
            () if !self.model.language().has_workflows => return invalid("workflows need TOSCA 1.1 or later"),
            () if !plan.cycles.is_empty() => return invalid("there is no plan while nodes wait for each other"),
            () if plan.steps.is_empty() && skipped.is_empty() => return invalid("there are no nodes to plan for"),
            () if plan.steps.is_empty() => return invalid("every node is unscheduled, or waits for one that is"),
            () => {}
        }
        let runs = runs(self.model, &plan.steps, &skipped);
        let names = step_names(&runs, stem);
        let mut writer = StepWriter {
            model: self.model,
            workflow: stem,
            inputs: IndexMap::default(),
        };
        let mut steps = Vec::new();
        for ((run, next), name) in runs.iter().zip(successors(self.model, &runs, is_removal)).zip(&names) {
            let mut body = writer.step(run);
            if !next.is_empty() {
                body.put(
                    &["on_success"],
                    Value::names(next.iter().map(|&other| names[other].as_str())),
                );
            }
            steps.push((name.as_str(), body));
        }
        let inputs = Value::map(
            writer
                .inputs
                .iter()
                .map(|(name, definition)| (name.as_str(), definition.clone())),
        );
        let inputs = (!writer.inputs.is_empty()).then_some(("inputs", inputs));

        let workflows = &self.model.topology.service.workflows;
        let name = free_name([stem.to_owned()], |name| {
            workflows.iter().any(|other| other.name.as_str() == name)
        });
        let workflow = Value::map(inputs.into_iter().chain([("steps", Value::map(steps))]));
        self.draft
            .set(&self.section("workflows").join(name.as_str()), workflow)?;

        let mut notice = format!("Added the workflow `{name}`");
        if !skipped.is_empty() {
            notice += &format!(", without {}", listed(skipped.iter().map(|name| format!("`{name}`"))));
        }
        if !writer.inputs.is_empty() {
            let inputs = listed(writer.inputs.keys().map(|name| format!("`{name}`")));
            notice += &format!(". It asks for {inputs}, which its operations require");
        }
        self.change.notice = Some(notice + ". It does not follow later edits.");
        Ok(())
    }
}

/// The steps of each node's turn, in runs. The turns are in the order in which they begin.
fn runs(model: SemanticModel, steps: &[Step], skipped: &IndexSet<&str>) -> Vec<Run> {
    let mut turns: IndexMap<&str, Vec<Step>> = IndexMap::default();
    for step in steps {
        turns.entry(&step.node).or_default();
    }
    let mut seen = HashSet::new();
    for step in steps {
        let mut turn = step.node.as_str();
        if let Some((source, requirement)) = &step.relationship {
            // A step names a requirement, and so stands for all of its relationships. If it has several, it cannot be
            // in the turn of one target, and comes when all of them are there.
            if skipped.contains(source.as_str()) || !seen.insert((source, requirement, &step.operation)) {
                continue;
            }
            if owners(model, step).len() > 1 {
                turn = source;
            }
        }
        turns.entry(turn).or_default().push(Step {
            node: turn.to_owned(),
            ..step.clone()
        });
    }
    let is_one_run = |first: &Step, second: &Step| first.relationship.is_none() && second.relationship.is_none();
    turns
        .values()
        .flat_map(|turn| turn.chunk_by(is_one_run))
        .map(<[Step]>::to_vec)
        .collect()
}

/// The node, or all the relationships, that the workflow's step for an operation acts on.
fn owners(model: SemanticModel, step: &Step) -> Vec<Owner> {
    let topology = model.topology;
    match &step.relationship {
        None => Vec::from_iter(topology.node_id(&step.node).map(Owner::Node)),
        Some((source, requirement)) => {
            let all = topology
                .node_id(source)
                .into_iter()
                .flat_map(|node| topology.assignments(node, requirement));
            all.map(|relationship| Owner::Relationship(relationship.id)).collect()
        }
    }
}

fn step_names(runs: &[Run], workflow: &str) -> IndexSet<String> {
    let mut names = IndexSet::default();
    for Step {
        node,
        operation,
        relationship,
        ..
    } in runs.iter().map(|run| &run[0])
    {
        let wish = match relationship {
            Some((source, requirement)) => format!("{source}_{requirement}_{operation}"),
            None => format!("{workflow}_{node}"),
        };
        names.insert(free_name([wish, format!("{operation}_{node}")], |name| {
            names.contains(name)
        }));
    }
    names
}

/// A run follows the one before it in its node's turn, or else the last of each node that this waits for. Nodes that
/// only share a host are not chained, since `on_success` would then skip one whenever the other fails.
fn successors(model: SemanticModel, runs: &[Run], is_removal: bool) -> Vec<BTreeSet<usize>> {
    let topology = model.topology;
    let mut successors = vec![BTreeSet::new(); runs.len()];
    let mut turns: HashMap<&str, (usize, usize)> = HashMap::new();
    for (position, run) in runs.iter().enumerate() {
        let (_, last) = turns.entry(&run[0].node).or_insert((position, position));
        if *last != position {
            successors[std::mem::replace(last, position)].insert(position);
        }
    }
    for (relationship, target) in topology.node_ids().flat_map(|node| topology.dependencies(node)) {
        let (source, target) = (
            topology.name(relationship.source).as_str(),
            topology.name(target).as_str(),
        );
        let (later, earlier) = if is_removal { (target, source) } else { (source, target) };
        if let Some((&(first, _), &(_, last))) = turns.get(later).zip(turns.get(earlier)) {
            successors[last].insert(first);
        }
    }
    successors
}

struct StepWriter<'a> {
    model: SemanticModel<'a>,
    workflow: &'a str,
    /// The inputs that the workflow needs so far, with their definitions.
    inputs: IndexMap<String, Value>,
}

impl StepWriter<'_> {
    fn step(&mut self, run: &[Step]) -> Value {
        let Step {
            node,
            relationship,
            runs_on_target,
            ..
        } = &run[0];
        let mut body = Value::map([(
            "target",
            Value::text(relationship.as_ref().map_or(node, |(source, _)| source)),
        )]);
        if let Some((_, requirement)) = relationship {
            body.put(&["target_relationship"], Value::text(requirement));
            // 1.x needs to be told at which end it runs (1.3 section 3.6.27.1).
            if self.model.language().has_operation_host {
                body.put(
                    &["operation_host"],
                    Value::text(if *runs_on_target { "TARGET" } else { "SOURCE" }),
                );
            }
        }
        body.put(
            &["activities"],
            Value::list(run.iter().flat_map(|step| self.activities(step))),
        );
        body
    }

    fn activities(&mut self, step: &Step) -> Vec<Value> {
        let activity = |keyname: &str, subject: Value| Value::map([(keyname, subject)]);
        let call = match &step.interface {
            Some(interface) => {
                let operation = Value::Text(format!("{interface}.{}", step.operation));
                let inputs = self.required_inputs(step, interface);
                let long = || Value::map([("operation", operation.clone()), ("inputs", inputs.clone())]);
                activity(
                    "call_operation",
                    if inputs.is_hollow() { operation.clone() } else { long() },
                )
            }
            None => activity("delegate", Value::text(self.workflow)),
        };
        let set_state = |state: &str| activity("set_state", Value::text(state));
        match STATES.iter().find(|(operation, ..)| *operation == step.operation) {
            Some((_, during, after)) => vec![set_state(during), call, set_state(after)],
            None => vec![call],
        }
    }

    /// The inputs that an operation requires and gets from neither its type nor its template. Each reads a new input
    /// of the workflow. Before 1.3, an activity can pass none.
    fn required_inputs(&mut self, step: &Step, interface: &str) -> Value {
        let (model, version) = (self.model, self.model.entry_version());
        let holder = match &step.relationship {
            Some((source, requirement)) => format!("{source}_{requirement}"),
            None => step.node.clone(),
        };
        let mut passed = Value::map([]);
        for owner in owners(model, step)
            .into_iter()
            .filter(|_| version.language().has_activity_inputs)
        {
            for input in model.inputs_without_value(owner, interface, &step.operation) {
                let definition = model
                    .types
                    .input_definition(&model.visible(TypeKind::Data), &input.schema)
                    .in_flow();
                // An input of the whole interface is asked for once.
                let is_taken = |name: &str| {
                    model.topology.inputs.contains_key(name)
                        || self.inputs.get(name).is_some_and(|it| *it != definition)
                };
                let name = free_name([format!("{holder}_{}", input.name())], is_taken);
                passed.put(&[input.name()], Call::write("get_input", Value::text(&name), version));
                self.inputs.insert(name, definition);
            }
        }
        passed
    }
}
