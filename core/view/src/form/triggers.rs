//! The section for the triggers of a policy or a policy type. Each has an event, a condition and a list of activities.

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_tosca::ast::Trigger;
use tela_yaml::{Path, Value};

use super::activities::ActivityTargets;
use super::builder::FormBuilder;
use super::field::{Control, Field};
use super::places::map_place;

impl<'a> FormBuilder<'a> {
    pub(super) fn triggers_section(
        &self,
        holder: &FieldHolder,
        triggers: &[Trigger],
        targets: &ActivityTargets<'a>,
    ) -> Field {
        let groups = triggers
            .iter()
            .map(|trigger| self.trigger_group(holder, trigger, targets))
            .collect();

        let notifications = targets.operation_names(true);
        let event = notifications.first().map_or("event", String::as_str);
        let action = Value::list([targets.first_activity()]);
        let blank_trigger = Value::map([("event", Value::text(event)), ("action", action)]);
        let place = map_place(holder, Path::of(&["triggers"]), blank_trigger.to_yaml());
        Field::new("Triggers", place, Control::Map(groups))
    }

    fn trigger_group(&self, holder: &FieldHolder, trigger: &Trigger, targets: &ActivityTargets<'a>) -> Field {
        let path = Path::of(&["triggers", &trigger.name]);
        let attributes = self.testable_attributes(targets);
        let rows = vec![
            self.event_field(holder, &path, trigger, targets),
            self.condition_field(
                "condition",
                holder,
                &path.join("condition"),
                trigger.condition.as_ref(),
                &attributes,
            ),
            self.activities_field(
                "action",
                holder,
                &path.join("action"),
                trigger.body.get("action"),
                targets,
            ),
        ];
        let mut group = Field::new(
            &trigger.name,
            FieldPlace::Keyname(holder.clone(), path),
            Control::Record(rows),
        );
        group.yaml = Some(Value::of(&trigger.body).to_string());
        self.with_problems_in(
            trigger.name.span().to(trigger.body.span()),
            group.removable().renamable(),
        )
    }

    /// A choice among the notifications of the targets. It is a text if they have none, or for the older `event_type`.
    fn event_field(
        &self,
        holder: &FieldHolder,
        trigger_path: &Path,
        trigger: &Trigger,
        targets: &ActivityTargets,
    ) -> Field {
        if let Some(event_type) = trigger.body.get("event_type") {
            return self
                .text_field("event", holder, trigger_path.join("event_type"), Some(event_type))
                .required();
        }

        let field = self
            .text_field("event", holder, trigger_path.join("event"), trigger.body.get("event"))
            .required();
        let notifications = targets.operation_names(true);
        if notifications.is_empty() {
            field
        } else {
            field.with_control(Control::choice_of_names(notifications, trigger.event.as_deref()))
        }
    }
}
