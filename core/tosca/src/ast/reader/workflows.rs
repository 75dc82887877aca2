//! Reads workflows, triggers and their activities.

use tela_yaml::{Name, Node};

use super::Reader;
use super::interfaces::ParameterStyle;
use crate::ast::{Activity, ActivityKind, Trigger, Workflow, WorkflowStep, one_or_many};
use crate::diagnostic::{Diagnostic, Rule};
use crate::grammar::sections;

const ACTIVITY_KEYNAMES: [(&str, ActivityKind); 4] = [
    ("delegate", ActivityKind::Delegate),
    ("set_state", ActivityKind::SetState),
    ("call_operation", ActivityKind::CallOperation),
    ("inline", ActivityKind::Inline),
];

impl Reader {
    pub(super) fn workflow(&mut self, name: Name, node: &Node) -> Workflow {
        let fields = self.fields(&sections::WORKFLOW, name.span(), node);
        let mut steps = self.read_each(fields.entries("steps"), |reader, name, node| {
            reader.step(Some(name), node)
        });
        for precondition in fields.items("preconditions") {
            steps.push(self.step(None, precondition));
        }

        let artifacts = self.implementation_artifacts(&name, &fields);
        if let Some(implementation) = fields.get("implementation")
            && let Some(steps) = node.entry("steps")
        {
            let message = format!("`{name}` has an `implementation`, so it cannot also have `steps`");
            let diagnostic = Diagnostic::error(Rule::InvalidDefinition, steps.key.span(), message)
                .related(implementation.span(), "the implementation is here")
                .warning_if(!self.version.is_2());
            self.report(diagnostic);
        }

        Workflow {
            name,
            body: node.clone(),
            inputs: self.parameters(fields.entries("inputs"), ParameterStyle::Definitions),
            outputs: self.outputs(fields.entries("outputs"), ParameterStyle::Definitions),
            steps,
            precondition: fields.cloned("precondition"),
            artifacts,
        }
    }

    /// Reads a step, or a precondition of 1.x if there is no `name`.
    fn step(&mut self, name: Option<Name>, node: &Node) -> WorkflowStep {
        let fields = match &name {
            Some(name) => self.fields(&sections::STEP, name.span(), node),
            None => self.fields(&sections::PRECONDITION, node.span(), node),
        };
        // Early versions of Alien4Cloud have `activity`, `node` and `on-success` instead of the standard keynames.
        let activities = fields.get("activities").or(fields.get("activity"));
        let on_success = fields.names("on_success").or(fields.names("on-success"));
        WorkflowStep {
            name,
            body: node.clone(),
            target: fields.name("target").or(fields.name("node")),
            target_relationship: fields.name("target_relationship"),
            operation_host: fields.name("operation_host"),
            filter: fields.cloned("filter").or(fields.cloned("condition")),
            activities: self.activities(activities.map_or(&[], one_or_many)),
            on_success: on_success.unwrap_or_default(),
            on_failure: fields.names("on_failure").unwrap_or_default(),
        }
    }

    pub(super) fn trigger(&mut self, name: Name, node: &Node) -> Trigger {
        let fields = self.fields(&sections::TRIGGER, name.span(), node);
        let target_filter = fields
            .get("target_filter")
            .map(|filter| self.fields(&sections::EVENT_FILTER, name.span(), filter));
        // Before 1.3 an action was free-form, so in 1.x only a map is read as an activity.
        let is_activity = |item: &&Node| item.as_map().is_some() || self.version.is_2();
        let actions: Vec<Node> = fields.items("action").iter().filter(is_activity).cloned().collect();

        Trigger {
            name,
            body: node.clone(),
            event: node.get("event").and_then(Node::name),
            target: target_filter.and_then(|filter| filter.name("node")),
            condition: fields.cloned("condition"),
            activities: self.activities(&actions),
        }
    }

    fn activities(&mut self, items: &[Node]) -> Vec<Activity> {
        let mut activities = Vec::new();
        for (item, entry) in self.items_with_entries(items, "an activity") {
            let fields = self.fields(&sections::ACTIVITY, item.span(), item);
            let Some(key) = entry.key.name() else { continue };
            for (keyname, kind) in ACTIVITY_KEYNAMES {
                if let Some(body) = fields.get(keyname) {
                    activities.push(self.activity(kind, &key, body));
                }
            }
        }
        activities
    }

    fn activity(&mut self, kind: ActivityKind, key: &Name, body: &Node) -> Activity {
        let (subject, fields) = match kind {
            ActivityKind::CallOperation => self.name_or_fields(&sections::OPERATION_CALL, key, body, "operation"),
            _ => self.name_or_fields(&sections::WORKFLOW_CALL, key, body, "workflow"),
        };
        Activity {
            kind,
            subject,
            inputs: fields.cloned("inputs"),
        }
    }
}
