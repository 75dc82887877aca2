//! The list of activities of a workflow step or of a trigger, and what those and their conditions can act on.

use tela_rewrite::edit::FieldHolder;
use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::topology::{MemberPath, NodeId};
use tela_tosca::types::{Members, Properties};
use tela_yaml::{Node, Path, Value};

use super::builder::FormBuilder;
use super::field::{Control, Field, FieldOption, item_label};
use super::filter::TestableMember;
use super::places::{long_notation, map_place, whole_place};
use super::value::named_entries;

/// The most targets whose operations and attributes are offered.
const MAX_TARGETS: usize = 30;

/// The states of 1.3 section 3.4.1, and the one that its examples give to a node that has been stopped.
const STATES: [&str; 11] = [
    "initial",
    "creating",
    "created",
    "configuring",
    "configured",
    "starting",
    "started",
    "stopping",
    "stopped",
    "deleting",
    "error",
];

/// A kind of activity.
#[derive(Clone, Copy, PartialEq, Eq)]
struct ActivityForm {
    keyname: &'static str,
    /// The words before its subject in the label of an option.
    verb: &'static str,
    /// The keyname that its subject has in the long notation.
    subject_keyname: &'static str,
}

const CALL_OPERATION: ActivityForm = ActivityForm::new("call_operation", "call", "operation");
const INLINE: ActivityForm = ActivityForm::new("inline", "run", "workflow");
const DELEGATE: ActivityForm = ActivityForm::new("delegate", "delegate", "workflow");
const SET_STATE: ActivityForm = ActivityForm::new("set_state", "set state", "");

impl ActivityForm {
    const fn new(keyname: &'static str, verb: &'static str, subject_keyname: &'static str) -> Self {
        Self {
            keyname,
            verb,
            subject_keyname,
        }
    }

    /// The kind of a written activity, with the operation, the workflow or the state that it names.
    fn of(activity: &Node) -> Option<(Self, &str)> {
        [CALL_OPERATION, INLINE, DELEGATE, SET_STATE]
            .into_iter()
            .find_map(|form| {
                let body = activity.get(form.keyname)?;
                Some((form, body.get(form.subject_keyname).unwrap_or(body).text()?))
            })
    }

    fn write(self, subject: &str) -> Value {
        Value::map([(self.keyname, Value::text(subject))])
    }

    fn option(self, subject: &str) -> FieldOption {
        FieldOption::block_yaml(format!("{} {subject}", self.verb), &self.write(subject))
    }
}

/// What the types of some targets define, each with the name by which a 2.0 condition reads its attributes, if there is one.
#[derive(Default)]
pub(super) struct ActivityTargets<'a>(pub Vec<(Option<&'a str>, &'a Members)>);

impl<'a> ActivityTargets<'a> {
    /// The full names of the operations, or else of the notifications.
    pub fn operation_names(&self, notifications: bool) -> IndexSet<String> {
        let mut names = IndexSet::default();
        for (interface_name, interface) in self.0.iter().flat_map(|(_, members)| &members.interfaces) {
            let operations = interface
                .operations
                .iter()
                .filter(|(_, operation)| operation.is_notification == notifications);
            names.extend(operations.map(|(name, _)| format!("{interface_name}.{name}")));
        }
        names
    }

    /// The inputs of the operation with a full name, with those of its interface.
    fn inputs_of(&self, full_name: &str) -> Option<Properties> {
        let (interface, operation) = full_name.rsplit_once('.')?;
        let interface = self
            .0
            .iter()
            .find_map(|(_, members)| members.interfaces.get(interface))?;
        let mut inputs = interface.properties.clone();
        inputs.extend(interface.operations.get(operation)?.inputs.clone());
        Some(inputs)
    }

    /// An activity that is valid for all the targets, and needs no inputs.
    pub fn first_activity(&self) -> Value {
        let is_callable = |name: &&String| {
            let inputs_for = |&target| Self(vec![target]).inputs_of(name);
            self.0
                .iter()
                .map(inputs_for)
                .all(|inputs| inputs.is_some_and(|inputs| !inputs.values().any(|input| input.needs_value())))
        };
        let names = self.operation_names(false);
        let mut callable = names.iter().filter(is_callable);
        match callable
            .clone()
            .find(|name| name.ends_with(".start"))
            .or(callable.next())
        {
            Some(name) => CALL_OPERATION.write(name),
            None => SET_STATE.write("started"),
        }
    }
}

impl<'a> FormBuilder<'a> {
    pub(super) fn activity_targets(&self, nodes: impl IntoIterator<Item = NodeId>) -> ActivityTargets<'a> {
        let model = self.model;
        let target = |node: NodeId| Some((Some(model.topology.name(node).as_str()), &*model.type_of(node)?.members));
        ActivityTargets(nodes.into_iter().filter_map(target).take(MAX_TARGETS).collect())
    }

    /// The attributes of the targets. A condition of 2.0 names the node of an attribute, and one of 1.x does not.
    pub(super) fn testable_attributes(&self, targets: &ActivityTargets<'a>) -> Vec<TestableMember<'a>> {
        let names_nodes = self.language().has_traversal_paths;
        let mut attributes = IndexMap::default();
        for &(node, members) in targets.0.iter().filter(|(node, _)| node.is_some() || !names_nodes) {
            for attribute in members.attributes.values().rev() {
                attributes.insert(
                    MemberPath::new(node.filter(|_| names_nodes), attribute.name()),
                    attribute.as_ref(),
                );
            }
        }
        attributes.into_iter().collect()
    }

    /// A row for each activity at `path`, each followed by its inputs if it takes any, and an empty row that adds one.
    pub(super) fn activities_field(
        &self,
        label: &str,
        holder: &FieldHolder,
        path: &Path,
        written: Option<&Node>,
        targets: &ActivityTargets,
    ) -> Field {
        if written.is_some_and(|activities| activities.as_list().is_none()) {
            return self.yaml_field(label, holder, path.clone(), written);
        }
        let activities = written.map(Node::items).unwrap_or_default();
        let options = self.activity_options(holder, targets);

        let mut rows = Vec::new();
        for index in 0..=activities.len() {
            let activity = activities.get(index);
            let control = match activity.map(ActivityForm::of) {
                Some(None) => Control::Yaml,
                current => Control::choice(
                    options.clone(),
                    current.flatten().map(|(form, subject)| form.option(subject)),
                ),
            };
            // The list is mandatory, so it stays when its last item is removed.
            let others = activities.iter().enumerate().filter(|&(position, _)| position != index);
            let remaining = Value::list(others.map(|(_, activity)| Value::of(activity)));

            let mut row = self
                .text_field(&item_label(index), holder, path.join(index), activity)
                .with_control(control)
                .with_placeholder(if activity.is_some() {
                    "remove"
                } else {
                    "add an activity"
                })
                .clearing_removes(whole_place(holder, path, Some(remaining)))
                .removable_if(activity.is_some());
            row.can_move_up = index > 0 && activity.is_some();
            rows.push(row);
            rows.extend(
                activity.and_then(|activity| self.activity_inputs(holder, &path.join(index), activity, targets)),
            );
        }
        Field::without_place(label, Control::List(rows))
    }

    /// Returns `None` if what the activity calls defines no inputs, and it passes none.
    fn activity_inputs(
        &self,
        holder: &FieldHolder,
        path: &Path,
        activity: &Node,
        targets: &ActivityTargets,
    ) -> Option<Field> {
        let topology = self.model.topology;
        let (form, subject) = ActivityForm::of(activity)?;
        let defined = match form {
            _ if !self.language().has_activity_inputs => None,
            CALL_OPERATION => targets.inputs_of(subject),
            INLINE => topology
                .workflow_position(subject)
                .map(|position| topology.workflow_inputs[position].clone()),
            _ => None,
        };
        let passed = activity
            .get(form.keyname)?
            .get("inputs")
            .map(named_entries)
            .unwrap_or_default();

        let holder = long_notation(holder, &path.join(form.keyname), form.subject_keyname);
        let path = Path::of(&["inputs"]);
        let rows = self.optional_property_fields(&holder, &path, &defined.unwrap_or_default(), &passed);
        let label = format!("inputs of {}", subject.rsplit('.').next()?);
        (!rows.is_empty()).then(|| Field::new(&label, map_place(&holder, path, "''".to_owned()), Control::Map(rows)))
    }

    fn activity_options(&self, holder: &FieldHolder, targets: &ActivityTargets) -> Vec<FieldOption> {
        let (outermost, _) = holder.outermost(&Path::default());
        let mut options = Vec::from_iter(
            targets
                .operation_names(false)
                .iter()
                .map(|name| CALL_OPERATION.option(name)),
        );
        // A type cannot rely on the workflows of one service, and a workflow must not run itself.
        for workflow in self
            .model
            .topology
            .service
            .workflows
            .iter()
            .filter(|_| self.edited_type.is_none())
        {
            if *outermost != FieldHolder::Workflow(workflow.name.to_string()) {
                options.push(INLINE.option(&workflow.name));
            }
        }
        options.extend(STATES.map(|state| SET_STATE.option(state)));
        options.extend(["deploy", "undeploy"].map(|workflow| DELEGATE.option(workflow)));
        options
    }
}
