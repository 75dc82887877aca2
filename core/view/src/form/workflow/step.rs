//! The forms of a workflow step and of a transition between two steps.

use tela_diagram::ConnectionStart;
use tela_rewrite::edit::{FieldHolder, step_refusals};
use tela_tosca::ast::{StepResult, Workflow, WorkflowStep};
use tela_tosca::topology::Memberships;
use tela_yaml::{Name, Node, Path, Value};

use crate::form::activities::ActivityTargets;
use crate::form::builder::{FormBuilder, FormContent};
use crate::form::field::{Control, Field, FieldOption};
use crate::form::places::{keyname_place, long_notation, whole_place};
use crate::subjects::step_subject;

/// The most nodes or steps in one list of options. The canvas can connect any others.
const MAX_OPTIONS: usize = 500;

impl<'a> FormBuilder<'a> {
    pub(in crate::form) fn step_form(&self, workflow_name: &str, name: &str) -> Option<FormContent<'a>> {
        let workflow = self.model.topology.workflow(workflow_name)?;
        let step = workflow.step(name)?;
        let holder = long_notation(
            &FieldHolder::Workflow(workflow_name.to_owned()),
            &Path::of(&["steps", name]),
            "target",
        );
        let targets = self.targets_of_step(step);

        let mut target_fields = self.target_fields(&holder, step);
        target_fields.extend(self.operation_host_field(&holder, step));
        let activities_key = if step.body.get("activity").is_some() {
            "activity"
        } else {
            "activities"
        };
        let mut sections = vec![
            Field::group("Step", target_fields),
            self.activities_field(
                "Activities",
                &holder,
                &Path::of(&[activities_key]),
                step.body.get(activities_key),
                &targets,
            ),
            self.step_filter_section(&holder, step, &targets),
        ];
        sections.extend(StepResult::ALL.map(|result| self.next_steps_section(&holder, workflow, step, result)));

        // The first section shows each problem of the step that no other field does.
        let problems = self.diagnostics_in(step.name.as_ref()?.span().to(step.body.span()));
        let remaining = Vec::from_iter(
            problems.filter(|problem| !sections.iter().any(|section| section.shows_diagnostic(&problem.id()))),
        );
        sections[0] = sections[0].clone().with_problems(remaining);
        Some(FormContent {
            title: name.to_owned(),
            type_name: Some("workflow step"),
            type_id: None,
            sections,
        })
    }

    pub(in crate::form) fn transition_form(
        &self,
        workflow_name: &str,
        source: &str,
        position: usize,
    ) -> Option<FormContent<'a>> {
        let workflow = self.model.topology.workflow(workflow_name)?;
        let (result, next) = workflow.step(source)?.transitions().nth(position)?;
        let link = |step: &str, note: &str| {
            Field::without_place(step, Control::Link(step_subject(workflow, step), note.to_owned()))
        };
        let when = if result == StepResult::Success {
            "succeeds"
        } else {
            "fails"
        };
        let ends = Field::group("Transition", vec![link(source, when), link(next, "runs next")]);
        Some(FormContent {
            title: format!("{source} → {next}"),
            type_name: Some(result.keyname()),
            type_id: None,
            sections: vec![self.with_problems_in(next.span(), ends)],
        })
    }

    /// The relationships, the node, or the members of the group that a step or a precondition acts on.
    pub(super) fn targets_of_step(&self, step: &WorkflowStep) -> ActivityTargets<'a> {
        let model = self.model;
        let target = step.target.as_deref().unwrap_or_default();
        if step.target_relationship.is_some() {
            let relationships = model.relationships_in_step(step).into_iter();
            return ActivityTargets(
                relationships
                    .map(|relationship| (None, &*relationship.members))
                    .collect(),
            );
        }
        let memberships = Memberships::new(model.topology);
        match memberships.group(target) {
            Some(group) => self.activity_targets(model.member_nodes(group, &memberships)),
            None => self.activity_targets(model.topology.node_id(target)),
        }
    }

    /// The names of the nodes and the groups.
    pub(super) fn target_names(&self) -> impl Iterator<Item = &'a str> {
        let topology = self.model.topology;
        let groups = topology.service.groups.iter().map(|group| &group.name);
        topology
            .nodes
            .keys()
            .take(MAX_OPTIONS)
            .chain(groups.take(MAX_OPTIONS))
            .map(Name::as_str)
    }

    /// The `target` of a step or a precondition, and its `target_relationship` if the target has relationships.
    pub(super) fn target_fields(&self, holder: &FieldHolder, step: &WorkflowStep) -> Vec<Field> {
        let topology = self.model.topology;
        let choice = |label: &str, keyname: &str, names: Vec<&str>, current: &Option<Name>| {
            let field = Field::new(
                label,
                keyname_place(holder, keyname),
                Control::choice_of_names(names, current.as_deref()),
            );
            self.with_problems_in(current.as_ref().map(Name::span), field)
        };
        let target_key = if step.body.get("node").is_some() {
            "node"
        } else {
            "target"
        };
        let mut fields = vec![choice("target", target_key, self.target_names().collect(), &step.target).required()];

        let node = step.target.as_ref().and_then(|target| topology.node_id(target));
        let relationships = node.into_iter().flat_map(|node| topology.relationships_of(node));
        let mut requirements = Vec::from_iter(relationships.map(|relationship| relationship.assignment.key.as_str()));
        requirements.dedup();
        if !requirements.is_empty() || step.target_relationship.is_some() {
            let field = choice(
                "relationship",
                "target_relationship",
                requirements,
                &step.target_relationship,
            );
            fields.push(field.with_placeholder("the node itself"));
        }
        fields
    }

    /// 1.x must be told at which end of a relationship its operations run.
    fn operation_host_field(&self, holder: &FieldHolder, step: &WorkflowStep) -> Option<Field> {
        let is_needed = self.language().has_operation_host && step.target_relationship.is_some();
        let control = Control::choice_of_names(["SOURCE", "TARGET"], step.operation_host.as_deref());
        let field = Field::new("runs on", keyname_place(holder, "operation_host"), control).required_if(is_needed);
        (is_needed || step.operation_host.is_some()).then_some(field)
    }

    /// In 1.x the filter is one list of tests. In 2.0 it is a list of expressions, of which each can have several tests.
    fn step_filter_section(&self, holder: &FieldHolder, step: &WorkflowStep, targets: &ActivityTargets<'a>) -> Field {
        let attributes = self.testable_attributes(targets);
        let path = Path::of(&["filter"]);
        let filter = step.filter.as_ref();
        if !self.language().has_condition_expressions {
            return self.condition_field("Filter", holder, &path, filter, &attributes);
        }
        let field = |label: &str, index: usize, expression| {
            self.condition_field(label, holder, &path.join(index), expression, &attributes)
        };
        match filter.map_or(Some(&[][..]), Node::as_list) {
            Some(expressions @ ([] | [_])) => field("Filter", 0, expressions.first()),
            Some(expressions) => {
                let numbered =
                    |(index, expression)| field(&format!("condition {}", index + 1), index, Some(expression));
                Field::group("Filter", expressions.iter().enumerate().map(numbered).collect())
            }
            None => Field::group("Filter", vec![self.yaml_field("filter", holder, path, filter)]),
        }
    }

    /// A link to each step that follows a result, and a row that adds one.
    fn next_steps_section(
        &self,
        holder: &FieldHolder,
        workflow: &Workflow,
        step: &WorkflowStep,
        result: StepResult,
    ) -> Field {
        let path = Path::of(&[step.key_of(result)]);
        let names = || step.next_steps(result).iter().map(Name::as_str);

        let mut rows = Vec::new();
        for next in step.next_steps(result) {
            let others = Value::list_of_names(names().filter(|other| *other != next.as_str()));
            let place = whole_place(holder, &path, Some(others).filter(|others| !others.is_null_or_empty()));
            let note = workflow.step(next).map(WorkflowStep::summary).unwrap_or_default();
            let row = Field::new(next, place, Control::Link(step_subject(workflow, next), note));
            rows.push(self.with_problems_in(next.span(), row.removable()));
        }

        let port = ConnectionStart::Requirement {
            node: step.name.as_deref().unwrap_or_default().to_owned(),
            name: result.keyname().to_owned(),
        };
        let fitting = step_refusals(workflow, &port)
            .into_iter()
            .filter(|(_, refusal)| refusal.is_none());
        let option = |(next, _): (&Name, _)| {
            FieldOption::yaml(next.as_str(), &Value::list_of_names(names().chain([next.as_str()])))
        };
        let options = fitting.take(MAX_OPTIONS).map(option).collect();
        let (title, label) = match result {
            StepResult::Success => ("On success", "then run"),
            StepResult::Failure => ("On failure", "else run"),
        };
        rows.push(Field::adder(label, whole_place(holder, &path, None), options).with_placeholder("choose a step"));
        Field::group(title, rows)
    }
}
