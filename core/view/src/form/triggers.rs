//! The section for the triggers of a policy. Each has an event, a condition and a list of activities.

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::ast::{GroupOrPolicy, Trigger};
use tela_tosca::topology::{MemberPath, Memberships, NodeId};
use tela_yaml::{Node, Path, Value};

use super::builder::FormBuilder;
use super::field::{Control, Field, FieldOption, item_label};
use super::filter::TestableMember;
use super::places::{map_place, whole_place};

/// The most targets of a policy whose attributes are offered in a condition.
const MAX_TARGETS: usize = 30;

/// A kind of activity, with the words that come before its subject in the label of an option.
#[derive(Clone, Copy)]
struct ActivityLabel {
    keyname: &'static str,
    verb: &'static str,
}

const CALL_OPERATION: ActivityLabel = ActivityLabel {
    keyname: "call_operation",
    verb: "call",
};
const INLINE: ActivityLabel = ActivityLabel {
    keyname: "inline",
    verb: "run",
};
const DELEGATE: ActivityLabel = ActivityLabel {
    keyname: "delegate",
    verb: "delegate",
};
const SET_STATE: ActivityLabel = ActivityLabel {
    keyname: "set_state",
    verb: "set state",
};

impl ActivityLabel {
    /// The option for this activity on an operation, a workflow or a state.
    fn option(self, subject: &str) -> FieldOption {
        FieldOption::block_yaml(
            format!("{} {subject}", self.verb),
            &Value::map([(self.keyname, Value::text(subject))]),
        )
    }
}

impl<'a> FormBuilder<'a> {
    pub(super) fn triggers_section(&self, holder: &FieldHolder, policy: &'a GroupOrPolicy) -> Field {
        let targets = self
            .model
            .policy_targets(policy, &Memberships::new(self.model.topology));
        let groups = policy
            .triggers
            .iter()
            .map(|trigger| self.trigger_group(holder, trigger, &targets))
            .collect();

        let notifications = self.notification_names(&targets);
        let event = notifications.first().map_or("event", String::as_str);
        let blank_trigger = Value::map([("event", Value::text(event)), ("action", Value::list([]))]);
        let place = map_place(holder, Path::of(&["triggers"]), blank_trigger.to_yaml());
        Field::new("Triggers", place, Control::Map(groups))
    }

    fn trigger_group(&self, holder: &FieldHolder, trigger: &Trigger, targets: &[NodeId]) -> Field {
        let path = Path::of(&["triggers", &trigger.name]);
        let attributes = self.testable_attributes(targets);
        let rows = vec![
            self.event_field(holder, &path, trigger, targets),
            self.trigger_condition_field(holder, &path.join("condition"), trigger.condition.as_ref(), &attributes),
            self.action_field(holder, &path.join("action"), trigger.body.get("action"), targets),
        ];
        let group = Field::new(
            &trigger.name,
            FieldPlace::Keyname(holder.clone(), path),
            Control::Record(rows),
        );
        self.with_problems_in(trigger.name.span().to(trigger.body.span()), group.removable())
    }

    /// A choice among the notifications of the targets. It is a text if they have none, or for the older `event_type`.
    fn event_field(&self, holder: &FieldHolder, trigger_path: &Path, trigger: &Trigger, targets: &[NodeId]) -> Field {
        if let Some(event_type) = trigger.body.get("event_type") {
            return self
                .text_field("event", holder, trigger_path.join("event_type"), Some(event_type))
                .required();
        }

        let field = self
            .text_field("event", holder, trigger_path.join("event"), trigger.body.get("event"))
            .required();
        let notifications = self.notification_names(targets);
        if notifications.is_empty() {
            field
        } else {
            field.with_control(Control::choice_of_names(notifications, trigger.event.as_deref()))
        }
    }

    /// The attributes of the targets. A condition of 2.0 names the node of an attribute, and one of 1.x does not.
    fn testable_attributes(&self, targets: &[NodeId]) -> Vec<TestableMember<'a>> {
        let model = self.model;
        let mut attributes = IndexMap::default();
        for &node in targets.iter().take(MAX_TARGETS) {
            let Some(node_type) = model.type_of(node) else { continue };
            let node_name = model
                .language()
                .has_traversal_paths
                .then(|| model.topology.name(node).as_str());
            for attribute in node_type.members.attributes.values().rev() {
                attributes.insert(MemberPath::new(node_name, attribute.name()), attribute.as_ref());
            }
        }
        attributes.into_iter().collect()
    }

    /// A row for each activity under `action`, followed by an empty one that adds an activity.
    fn action_field(&self, holder: &FieldHolder, path: &Path, written: Option<&Node>, targets: &[NodeId]) -> Field {
        if written.is_some_and(|action| action.as_list().is_none()) {
            return self.yaml_field("action", holder, path.clone(), written);
        }
        let activities = written.map(Node::items).unwrap_or_default();
        let options = self.activity_options(targets);

        let mut rows = Vec::new();
        for index in 0..=activities.len() {
            let activity = activities.get(index);
            let control = match activity.map(option_for_activity) {
                // An activity in the long notation, which may have inputs, is edited as YAML.
                Some(None) => Control::Yaml,
                current => Control::choice(options.clone(), current.flatten()),
            };
            // `action` is mandatory, so its list stays when its last item is removed.
            let others = activities.iter().enumerate().filter(|&(position, _)| position != index);
            let remaining = Value::list(others.map(|(_, activity)| Value::of(activity)));

            let row = self
                .text_field(&item_label(index), holder, path.join(index), activity)
                .with_control(control)
                .with_placeholder(if activity.is_some() { "remove" } else { "add an action" })
                .clearing_removes(whole_place(holder, path, Some(remaining)))
                .removable_if(activity.is_some());
            rows.push(row);
        }
        Field::without_place("action", Control::List(rows))
    }

    fn activity_options(&self, targets: &[NodeId]) -> Vec<FieldOption> {
        let mut options = Vec::new();
        for operation in self.operation_names(targets) {
            options.push(CALL_OPERATION.option(&operation));
        }
        for workflow in &self.model.topology.service.workflows {
            options.push(INLINE.option(&workflow.name));
        }
        for state in ["started", "stopped", "error"] {
            options.push(SET_STATE.option(state));
        }
        options
    }

    fn operation_names(&self, nodes: &[NodeId]) -> IndexSet<String> {
        self.model.operation_names(nodes, false)
    }

    fn notification_names(&self, nodes: &[NodeId]) -> IndexSet<String> {
        self.model.operation_names(nodes, true)
    }
}

/// The option that an activity in the short notation corresponds to.
fn option_for_activity(activity: &Node) -> Option<FieldOption> {
    let labels = [CALL_OPERATION, INLINE, DELEGATE, SET_STATE];
    labels
        .into_iter()
        .find_map(|label| Some(label.option(activity.get(label.keyname)?.text()?)))
}
