//! The parts of a resolved service that run activities: workflows, and the triggers of policies.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Expression, Implementation, Named, Parameter, Path, Values};

/// What a group holds, a policy is about, or a step acts on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// A node template.
    Node(String),
    /// A group.
    Group(String),
    /// A name that is neither.
    Unresolved(String),
}

/// A policy.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Policy {
    /// Its type and properties.
    #[serde(flatten)]
    pub values: Values,
    /// What it is about.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub targets: BTreeSet<Subject>,
    /// Its triggers and those of its type.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub triggers: Named<Trigger>,
}

/// A trigger of a policy.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trigger {
    /// The event that it waits for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<Expression>,
    /// What a 1.x `target_filter` picks, unless the condition says that already.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub target_filter: Vec<Path>,
    /// What must hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Expression>,
    /// What it does, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub action: Vec<Activity>,
    /// Other keynames, such as `schedule` and `period`, and a condition or an action in free form.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
    /// Its description.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// An imperative workflow.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Workflow {
    /// Its inputs.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub inputs: Named<Parameter>,
    /// What must hold before it runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precondition: Option<Expression>,
    /// Its steps.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub steps: Named<Step>,
    /// What carries it out, in place of steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub implementation: Option<Implementation>,
    /// The attribute that each of its outputs goes to.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub outputs: Named<Expression>,
    /// Other keynames.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
    /// Its description and metadata.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// A step of a workflow.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Step {
    /// What it acts on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Subject>,
    /// The requirement of the target, if it acts on the relationships of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_relationship: Option<String>,
    /// What must hold for it to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<Expression>,
    /// What it does, in order.
    pub activities: Vec<Activity>,
    /// The steps that follow if it succeeds.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub on_success: BTreeSet<String>,
    /// The steps that follow if it fails.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub on_failure: BTreeSet<String>,
    /// Other keynames, such as `operation_host`.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
}

/// One thing that a step or a trigger does.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Activity {
    /// Calls an operation of the target.
    CallOperation {
        /// `Interface.operation`, with the name of the interface and not of its type.
        call_operation: String,
        /// The values for its inputs.
        #[serde(skip_serializing_if = "Named::is_empty")]
        inputs: Named<Expression>,
    },
    /// Runs a workflow of the service.
    Inline {
        /// The workflow.
        inline: String,
        /// The values for its inputs.
        #[serde(skip_serializing_if = "Named::is_empty")]
        inputs: Named<Expression>,
    },
    /// Has the orchestrator run one of its own workflows on the target.
    Delegate {
        /// The workflow.
        delegate: String,
        /// The values for its inputs.
        #[serde(skip_serializing_if = "Named::is_empty")]
        inputs: Named<Expression>,
    },
    /// Sets the state of the target.
    SetState {
        /// The state.
        set_state: String,
    },
}
