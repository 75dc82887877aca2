//! The form of the triggers of a policy: for each an event, a condition and actions.

use tela_rewrite::edit::{Given, Holder, Place, Slot};
use tela_text::collections::IndexMap;
use tela_tosca::ast::{Grouping, Trigger};
use tela_tosca::topology::{Member, Memberships, NodeId};
use tela_tosca::types::Property;
use tela_yaml::{Node, Path, Value};

use crate::value_form::Builder;
use crate::{Choice, Control, Field};

/// Of a 2.0 policy with more targets than this, only the first are offered in conditions.
const MOST_TARGETS: usize = 30;

impl<'a> Builder<'a> {
    pub fn triggers(&self, holder: &Holder, policy: &'a Grouping) -> Field {
        let targets = self.model.targets_of(policy, &Memberships::new(self.model.topology));
        let event = self
            .model
            .handler_names(&targets, true)
            .into_iter()
            .next()
            .unwrap_or("event".to_owned());
        let blank_entry = Value::map([("event", Value::Text(event)), ("action", Value::list([]))]).in_lines();
        let place = Place::Value {
            holder: holder.clone(),
            path: Path::of(&["triggers"]),
            definition: None,
            blank_entry,
        };
        Field::new(
            "Triggers",
            place,
            Control::Map(
                policy
                    .triggers
                    .iter()
                    .map(|trigger| self.trigger(holder, trigger, &targets))
                    .collect(),
            ),
        )
    }

    fn trigger(&self, holder: &Holder, trigger: &Trigger, targets: &[NodeId]) -> Field {
        let (path, body) = (Path::of(&["triggers", &trigger.name]), &trigger.body);
        let keyname = if body.get("event_type").is_some() {
            "event_type"
        } else {
            "event"
        };
        let mut event = Field {
            is_required: true,
            ..self.keyname("event", holder, path.join(keyname), body.get(keyname))
        };
        let notifications: Vec<Choice> = self
            .model
            .handler_names(targets, true)
            .iter()
            .map(|name| Choice::text(name))
            .collect();
        if !notifications.is_empty() && keyname == "event" {
            event.control = Control::choice(notifications, trigger.event.as_deref().map(Choice::text));
        }
        let rows = vec![
            event,
            self.trigger_condition(
                holder,
                &path.join("condition"),
                trigger.condition.as_ref(),
                &self.attributes_of(targets),
            ),
            self.actions(holder, &path.join("action"), body.get("action"), targets),
        ];
        let field = Field::new(
            &trigger.name,
            Place::Keyname(holder.clone(), path),
            Control::Record(rows),
        );
        Field {
            is_entry: true,
            ..field
        }
        .marked(self.within(trigger.name.span().to(body.span())))
    }

    /// A 2.0 condition reads an attribute of a node by name, and a 1.x condition that of whichever target.
    fn attributes_of(&self, targets: &[NodeId]) -> Vec<(Member, &'a Property)> {
        let model = self.model;
        let mut all = IndexMap::default();
        for (node, of) in targets
            .iter()
            .take(MOST_TARGETS)
            .filter_map(|&node| Some((node, model.type_of(node)?)))
        {
            let name = model
                .language()
                .has_traversal_paths
                .then(|| model.topology.name(node).as_str());
            all.extend(
                of.members
                    .attributes
                    .values()
                    .rev()
                    .map(|attribute| (Member::of(name, attribute.name()), &**attribute)),
            );
        }
        all.into_iter().collect()
    }

    fn actions(&self, holder: &Holder, path: &Path, written: Option<&Node>, targets: &[NodeId]) -> Field {
        if written.is_some_and(|action| action.as_list().is_none()) {
            return Field {
                control: Control::Yaml,
                ..self.keyname("action", holder, path.clone(), written)
            };
        }
        let activity = |label: &str, keyname: &str, subject: &str| Choice {
            label: format!("{label} {subject}"),
            given: Given::Yaml(Value::map([(keyname, Value::text(subject))]).in_lines()),
        };
        let kinds = [
            ("call", "call_operation"),
            ("run", "inline"),
            ("delegate", "delegate"),
            ("set state", "set_state"),
        ];
        let calls = self
            .model
            .handler_names(targets, false)
            .into_iter()
            .map(|name| activity("call", "call_operation", &name));
        let workflows = self
            .model
            .topology
            .service
            .workflows
            .iter()
            .map(|workflow| activity("run", "inline", &workflow.name));
        let states = ["started", "stopped", "error"].map(|state| activity("set state", "set_state", state));
        let options: Vec<Choice> = calls.chain(workflows).chain(states).collect();
        let items = written.map_or(&[][..], Node::items);
        let row = |(index, item): (usize, Option<&Node>)| {
            let present = item.and_then(|item| {
                kinds
                    .iter()
                    .find_map(|(label, keyname)| Some(activity(label, keyname, item.get(keyname)?.text()?)))
            });
            // An activity with inputs of its own is edited as YAML.
            let control = if item.is_some() && present.is_none() {
                Control::Yaml
            } else {
                Control::choice(options.clone(), present)
            };
            let field = self.keyname(&(index + 1).to_string(), holder, path.join(index), item);
            // `action` is mandatory, so its list stays when its last item goes.
            let without = Value::list(
                items
                    .iter()
                    .enumerate()
                    .filter(|&(at, _)| at != index)
                    .map(|(_, other)| Value::of(other)),
            )
            .in_lines();
            let whole = Place::Whole {
                holder: holder.clone(),
                path: path.clone(),
                without: Some(without),
            };
            let slot = Slot::new(Place::Operand(Box::new(field.slot.0.clone()), Box::new(whole)));
            Field {
                control,
                slot,
                is_entry: item.is_some(),
                ..field
            }
            .or_else(if item.is_some() { "remove" } else { "add an action" })
        };
        let rows = items.iter().map(Some).chain([None]).enumerate().map(row).collect();
        Field::new("action", Place::Nowhere, Control::List(rows))
    }
}
