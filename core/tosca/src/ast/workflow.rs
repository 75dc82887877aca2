//! Workflows and policy triggers, which both run activities.

use tela_yaml::{Name, Node};

use super::{ArtifactDefinition, PropertyDefinition};

/// An entry under `workflows`.
#[derive(Clone, Debug)]
pub struct Workflow {
    /// The name of the workflow.
    pub name: Name,
    /// The YAML after the name.
    pub body: Node,
    /// The definitions of its inputs.
    pub inputs: Vec<PropertyDefinition>,
    /// Its outputs, each with the attribute that it is stored in.
    pub outputs: Vec<PropertyDefinition>,
    /// The steps, followed by the `preconditions` of 1.x, which have a target and a condition as a step does.
    pub steps: Vec<WorkflowStep>,
    /// The 2.0 condition that must hold before the workflow runs.
    pub precondition: Option<Node>,
    /// The artifacts that its implementation defines inline.
    pub artifacts: Vec<ArtifactDefinition>,
}

/// A step of a workflow, or a precondition of 1.x.
#[derive(Clone, Debug)]
pub struct WorkflowStep {
    /// The name of the step. A precondition has none.
    pub name: Option<Name>,
    /// The YAML of the step.
    pub body: Node,
    /// The node template or group that the step acts on.
    pub target: Option<Name>,
    /// A requirement of the target, if the step acts on that requirement's relationship.
    pub target_relationship: Option<Name>,
    /// The node on which the operations run.
    pub operation_host: Option<Name>,
    /// The `filter` of a step, or the `condition` of a precondition.
    pub filter: Option<Node>,
    /// What the step does, in order.
    pub activities: Vec<Activity>,
    /// The steps that follow if this one succeeds.
    pub on_success: Vec<Name>,
    /// The steps that follow if this one fails.
    pub on_failure: Vec<Name>,
}

/// An entry under the `triggers` of a policy or a policy type.
#[derive(Clone, Debug)]
pub struct Trigger {
    /// The name of the trigger.
    pub name: Name,
    /// The YAML after the name.
    pub body: Node,
    /// The event that the trigger waits for.
    pub event: Option<Name>,
    /// The node template or node type of a 1.x `target_filter`.
    pub target: Option<Name>,
    /// What must hold for the trigger to fire.
    pub condition: Option<Node>,
    /// The activities under `action`.
    pub activities: Vec<Activity>,
}

/// One thing that a step or a trigger does, such as `- call_operation: Standard.start`.
#[derive(Clone, Debug)]
pub struct Activity {
    /// The keyname of the activity.
    pub kind: ActivityKind,
    /// The workflow, state or operation that the activity names.
    pub subject: Option<Name>,
    /// The map of values for the inputs of that workflow or operation.
    pub inputs: Option<Node>,
}

/// The keyname of an [`Activity`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActivityKind {
    /// `delegate` runs one of the orchestrator's own workflows on the target.
    Delegate,
    /// `set_state` sets the state of the target.
    SetState,
    /// `call_operation` calls an operation of the target.
    CallOperation,
    /// `inline` runs another workflow of the service.
    Inline,
}

/// How a step ends, which decides the steps that follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StepResult {
    /// All its activities have succeeded.
    Success,
    /// One has failed.
    Failure,
}

impl StepResult {
    /// Both results, in the order in which [`WorkflowStep::transitions`] has them.
    pub const ALL: [Self; 2] = [Self::Success, Self::Failure];

    /// The keyname under which a step lists what follows this result.
    pub fn keyname(self) -> &'static str {
        match self {
            Self::Success => "on_success",
            Self::Failure => "on_failure",
        }
    }
}

impl Workflow {
    /// The step with a name.
    pub fn step(&self, name: &str) -> Option<&WorkflowStep> {
        self.steps.iter().find(|step| step.name.as_deref() == Some(name))
    }
}

impl WorkflowStep {
    /// The steps that follow a result.
    pub fn next_steps(&self, result: StepResult) -> &[Name] {
        match result {
            StepResult::Success => &self.on_success,
            StepResult::Failure => &self.on_failure,
        }
    }

    /// The key under which the step has or would have [`Self::next_steps`]. One dialect has its own spelling.
    pub fn key_of(&self, result: StepResult) -> &'static str {
        let has_hyphen = result == StepResult::Success && self.body.get("on-success").is_some();
        if has_hyphen { "on-success" } else { result.keyname() }
    }

    /// Each step that follows, with the result after which it does.
    pub fn transitions(&self) -> impl Iterator<Item = (StepResult, &Name)> {
        let after = |result| self.next_steps(result).iter().map(move |name| (result, name));
        StepResult::ALL.into_iter().flat_map(after)
    }

    /// What the step does, in a few words such as "create, start". States are named only if it does nothing else.
    pub fn summary(&self) -> String {
        let sets_state = |activity: &Activity| activity.kind == ActivityKind::SetState;
        let only_sets_states = self.activities.iter().all(sets_state);

        let describe = |activity: &Activity| {
            let subject = activity.subject.as_deref()?;
            match activity.kind {
                ActivityKind::CallOperation => subject.rsplit('.').next().map(str::to_owned),
                ActivityKind::Delegate => Some(subject.to_owned()),
                ActivityKind::Inline => Some(format!("run {subject}")),
                ActivityKind::SetState => only_sets_states.then(|| format!("set {subject}")),
            }
        };
        let descriptions: Vec<String> = self.activities.iter().filter_map(describe).collect();
        descriptions.join(", ")
    }
}
