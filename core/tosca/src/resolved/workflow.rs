//! The groups, policies and workflows of a resolved service, which all act on nodes that they name.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Expression, Implementation, Named, Parameter, Path, Values};

/// A member of a group, a target of a policy, or the target of a workflow step.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeOrGroup {
    /// A node template.
    Node(String),
    /// A group.
    Group(String),
    /// A name that is neither a node template nor a group.
    Unresolved(String),
}

/// A group.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    /// The type and values of the group.
    #[serde(flatten)]
    pub values: Values,
    /// The direct members.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub members: BTreeSet<NodeOrGroup>,
}

/// A policy.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Policy {
    /// The type and properties of the policy.
    #[serde(flatten)]
    pub values: Values,
    /// The nodes and groups that the policy applies to.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub targets: BTreeSet<NodeOrGroup>,
    /// The triggers of the policy and of its type.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub triggers: Named<Trigger>,
}

/// A trigger of a policy.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trigger {
    /// The event that the trigger waits for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<Expression>,
    /// What a 1.x `target_filter` selects. It is empty if the condition already says that.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub target_filter: Vec<Path>,
    /// What must hold for the trigger to fire.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Expression>,
    /// What the trigger does, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub action: Vec<Activity>,
    /// Other keynames, such as `schedule` and `period`, and a condition or an action in free form.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
    /// The description.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// An imperative workflow.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Workflow {
    /// The definitions of the workflow's inputs.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub inputs: Named<Parameter>,
    /// What must hold before the workflow runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precondition: Option<Expression>,
    /// The steps.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub steps: Named<Step>,
    /// The artifacts that carry out the workflow, if it has those instead of steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub implementation: Option<Implementation>,
    /// The attribute in which each output is stored.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub outputs: Named<Expression>,
    /// Other keynames, such as those of a dialect.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
    /// The description and metadata.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// A step of a workflow.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Step {
    /// The node or group that the step acts on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<NodeOrGroup>,
    /// A requirement of the target, if the step acts on that requirement's relationships.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_relationship: Option<String>,
    /// What must hold for the step to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<Expression>,
    /// What the step does, in order.
    pub activities: Vec<Activity>,
    /// The steps that follow if this one succeeds.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub on_success: BTreeSet<String>,
    /// The steps that follow if this one fails.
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
        /// The values for the operation's inputs.
        #[serde(skip_serializing_if = "Named::is_empty")]
        inputs: Named<Expression>,
    },
    /// Runs a workflow of the service.
    Inline {
        /// The name of the workflow.
        inline: String,
        /// The values for the workflow's inputs.
        #[serde(skip_serializing_if = "Named::is_empty")]
        inputs: Named<Expression>,
    },
    /// Has the orchestrator run one of its own workflows on the target.
    Delegate {
        /// The name of the workflow.
        delegate: String,
        /// The values for the workflow's inputs.
        #[serde(skip_serializing_if = "Named::is_empty")]
        inputs: Named<Expression>,
    },
    /// Sets the state of the target.
    SetState {
        /// The new state.
        set_state: String,
    },
}
