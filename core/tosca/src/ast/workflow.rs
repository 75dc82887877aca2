//! Workflows and policy triggers, which both run activities.

use tela_yaml::{Name, Node};

use super::interface::Setting;
use super::reader::{Reader, names};
use super::{ArtifactDefinition, PropertyDefinition};
use crate::diagnostic::{Diagnostic, Rule};
use crate::grammar::sections;

#[derive(Clone, Debug)]
pub struct Workflow {
    pub name: Name,
    pub inputs: Vec<PropertyDefinition>,
    pub outputs: Vec<PropertyDefinition>,
    /// The steps, and the preconditions of 1.x, which have a target too.
    pub steps: Vec<WorkflowStep>,
    pub precondition: Option<Node>,
    /// The artifacts that its implementation defines in place.
    pub artifacts: Vec<ArtifactDefinition>,
}

#[derive(Clone, Debug)]
pub struct WorkflowStep {
    pub name: Option<Name>,
    /// A node template or a group.
    pub target: Option<Name>,
    pub target_relationship: Option<Name>,
    pub operation_host: Option<Name>,
    pub filter: Option<Node>,
    pub activities: Vec<Activity>,
    pub on_success: Vec<Name>,
    pub on_failure: Vec<Name>,
}

#[derive(Clone, Debug)]
pub struct Trigger {
    pub name: Name,
    pub body: Node,
    pub event: Option<Name>,
    /// The node template or node type of a 1.x `target_filter`.
    pub target: Option<Name>,
    pub condition: Option<Node>,
    pub activities: Vec<Activity>,
}

#[derive(Clone, Debug)]
pub struct Activity {
    pub kind: ActivityKind,
    /// The workflow, state or operation.
    pub subject: Option<Name>,
    pub inputs: Option<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActivityKind {
    Delegate,
    SetState,
    CallOperation,
    Inline,
}

impl WorkflowStep {
    /// What it does, in a few words. The states that it sets are named only if it does nothing else.
    pub fn summary(&self) -> String {
        let does_more = self
            .activities
            .iter()
            .any(|activity| activity.kind != ActivityKind::SetState);
        let words = |activity: &Activity| {
            let subject = activity.subject.as_deref()?;
            match activity.kind {
                ActivityKind::CallOperation => subject.rsplit('.').next().map(str::to_owned),
                ActivityKind::Delegate => Some(subject.to_owned()),
                ActivityKind::Inline => Some(format!("run {subject}")),
                ActivityKind::SetState => (!does_more).then(|| format!("set {subject}")),
            }
        };
        self.activities
            .iter()
            .filter_map(words)
            .collect::<Vec<String>>()
            .join(", ")
    }
}

impl Reader {
    pub(super) fn workflow(&mut self, name: Name, node: &Node) -> Workflow {
        let fields = self.fields(&sections::WORKFLOW, name.span(), node);
        let mut steps = self.each(fields.entries("steps"), |reader, name, node| {
            reader.step(Some(name), node)
        });
        steps.extend(fields.items("preconditions").iter().map(|node| self.step(None, node)));
        let mut artifacts = Vec::new();
        if let Some(implementation) = fields.node("implementation") {
            artifacts = self.implementation(&name, implementation);
            if let Some(steps) = node.entry("steps") {
                let message = format!("`{name}` has an `implementation`, so it cannot also have `steps`");
                let diagnostic = Diagnostic::error(Rule::InvalidDefinition, steps.key.span(), message);
                self.report(
                    diagnostic
                        .related(implementation.span(), "the implementation is here")
                        .tolerated_if(!self.version.is_2()),
                );
            }
        }
        Workflow {
            name,
            inputs: self.parameters(fields.entries("inputs"), Setting::Type),
            outputs: self.outputs(fields.entries("outputs"), Setting::Type),
            steps,
            precondition: fields.value("precondition"),
            artifacts,
        }
    }

    fn step(&mut self, name: Option<Name>, node: &Node) -> WorkflowStep {
        let fields = match &name {
            Some(name) => self.fields(&sections::STEP, name.span(), node),
            None => self.fields(&sections::PRECONDITION, node.span(), node),
        };
        // The earlier versions of one dialect have a step with one `activity` on a `node`.
        let activities = fields.node("activities").or(fields.node("activity"));
        let activities = activities.map_or(&[][..], |node| node.as_list().unwrap_or(std::slice::from_ref(node)));
        WorkflowStep {
            name,
            target: fields.name("target").or(fields.name("node")),
            target_relationship: fields.name("target_relationship"),
            operation_host: fields.name("operation_host"),
            filter: fields.value("filter").or(fields.value("condition")),
            activities: self.activities(activities),
            on_success: fields
                .node("on_success")
                .or(fields.node("on-success"))
                .into_iter()
                .flat_map(names)
                .collect(),
            on_failure: fields.node("on_failure").into_iter().flat_map(names).collect(),
        }
    }

    pub(super) fn trigger(&mut self, name: Name, node: &Node) -> Trigger {
        let fields = self.fields(&sections::TRIGGER, name.span(), node);
        let filter = fields
            .node("target_filter")
            .map(|node| self.fields(&sections::EVENT_FILTER, name.span(), node));
        // Before 1.3, an action was free-form.
        let is_activity = |item: &&Node| item.as_map().is_some() || self.version.is_2();
        let actions: Vec<Node> = fields.items("action").iter().filter(is_activity).cloned().collect();
        Trigger {
            body: node.clone(),
            event: node.get("event").and_then(Node::name),
            target: filter.and_then(|filter| filter.name("node")),
            condition: fields.value("condition"),
            activities: self.activities(&actions),
            name,
        }
    }

    fn activities(&mut self, items: &[Node]) -> Vec<Activity> {
        let kinds = [
            ("delegate", ActivityKind::Delegate, &sections::WORKFLOW_CALL, "workflow"),
            (
                "set_state",
                ActivityKind::SetState,
                &sections::WORKFLOW_CALL,
                "workflow",
            ),
            (
                "call_operation",
                ActivityKind::CallOperation,
                &sections::OPERATION_CALL,
                "operation",
            ),
            ("inline", ActivityKind::Inline, &sections::WORKFLOW_CALL, "workflow"),
        ];
        let mut activities = Vec::new();
        for (item, entry) in self.named_items(items, "an activity") {
            let fields = self.fields(&sections::ACTIVITY, item.span(), item);
            for (keyname, kind, section, subject) in kinds {
                if let Some((node, owner)) = fields.node(keyname).zip(entry.key.name()) {
                    let (subject, call) = self.short_or_fields(section, &owner, node, subject);
                    activities.push(Activity {
                        kind,
                        subject,
                        inputs: call.value("inputs"),
                    });
                }
            }
        }
        activities
    }
}
