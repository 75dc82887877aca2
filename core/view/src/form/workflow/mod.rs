//! The form of a workflow, and the section that lists the workflows of a service. `step` has the forms of its parts.

mod step;

use tela_rewrite::edit::{Edit, FieldHolder, FieldPlace, NameKind, Subject, WorkflowEdit};
use tela_text::free_name;
use tela_tosca::ast::Workflow;
use tela_tosca::types::Properties;
use tela_yaml::{Node, Path, Value};

use super::builder::{FormBuilder, FormContent};
use super::field::{Control, Field, FieldOption};
use super::interfaces::attributes_at;
use super::places::{long_notation, map_place, whole_place};

impl<'a> FormBuilder<'a> {
    /// A link to each workflow, and the buttons that start another.
    pub(super) fn workflows_section(&self) -> Field {
        let link = |workflow: &Workflow| {
            let note = match workflow.steps.iter().filter(|step| step.name.is_some()).count() {
                1 => "1 step".to_owned(),
                count => format!("{count} steps"),
            };
            Field::without_place(
                &workflow.name,
                Control::Link(Subject::Workflow(workflow.name.to_string()), note),
            )
        };
        let topology = self.model.topology;
        let mut rows = Vec::from_iter(topology.service.workflows.iter().map(link));
        if self.language().has_workflows && !topology.nodes.is_empty() {
            let name = free_name(["workflow".to_owned()], |name| topology.workflow(name).is_some());
            let from_plan = Edit::WritePlan {
                is_removal: false,
                unscheduled: Vec::new(),
            };
            rows.push(Field::without_place(
                "Start an empty one",
                Control::Action(Edit::Workflow(name, WorkflowEdit::Create)),
            ));
            rows.push(Field::without_place("Start from the plan", Control::Action(from_plan)));
        }
        Field::group("Workflows", rows)
    }

    pub(super) fn workflow_form(&self, name: &str) -> Option<FormContent<'a>> {
        let topology = self.model.topology;
        let workflow = topology.workflow(name)?;
        let holder = FieldHolder::Workflow(name.to_owned());
        let inputs = &topology.workflow_inputs[topology.workflow_position(name)?];

        let mut sections = vec![
            self.workflow_inputs_section(&holder, workflow, inputs),
            self.preconditions_section(&holder, workflow),
        ];
        if self.language().has_operation_outputs || !workflow.outputs.is_empty() {
            sections.push(self.workflow_outputs_section(&holder, workflow));
        }
        if let Some(implementation) = workflow.body.get("implementation") {
            let field = self.text_field(
                "implementation",
                &holder,
                Path::of(&["implementation"]),
                Some(implementation),
            );
            sections.push(Field::group("Implementation", vec![field]));
        }
        sections.push(self.notes_section(&holder, &workflow.body));

        let problems = self.diagnostics_in(workflow.name.span());
        sections.insert(0, Field::group("Workflow", Vec::new()).with_problems(problems));
        Some(FormContent {
            title: name.to_owned(),
            type_name: Some("workflow"),
            type_id: None,
            sections,
        })
    }

    fn workflow_inputs_section(&self, holder: &FieldHolder, workflow: &Workflow, inputs: &Properties) -> Field {
        let section = Path::of(&["inputs"]);
        let mut groups = Vec::new();
        for (name, input) in inputs {
            let path = section.join(name.as_str());
            let body = workflow.body.at(&path);
            let rows = self.parameter_rows(NameKind::Input, &long_notation(holder, &path, "value"), input, body);
            let group = Field::new(name, FieldPlace::Keyname(holder.clone(), path), Control::Record(rows))
                .with_type_name(self.describe_schema(&input.schema))
                .removable()
                .renamable();
            groups.push(self.with_problems_in(body.map(|body| name.span().to(body.span())), group));
        }
        let blank_input = Value::map([("type", Value::text("string"))]);
        Field::new(
            "Inputs",
            map_place(holder, section, blank_input.to_yaml()),
            Control::Map(groups),
        )
    }

    /// Each output is stored in an attribute of a node.
    fn workflow_outputs_section(&self, holder: &FieldHolder, workflow: &Workflow) -> Field {
        let mut attributes = Vec::new();
        for (name, members) in self.activity_targets(self.model.topology.node_ids()).0 {
            attributes.extend(attributes_at(&[Value::text(name.unwrap_or_default())], members));
        }
        let mut section = self.outputs_field(holder, &attributes, &Properties::default(), &workflow.outputs);
        section.label = "Outputs".to_owned();
        section
    }

    /// In 2.0 there is one condition. In 1.x there is a list, of which each item tests one target.
    fn preconditions_section(&self, holder: &FieldHolder, workflow: &Workflow) -> Field {
        if self.language().has_condition_expressions {
            let attributes = self.testable_attributes(&self.activity_targets(self.model.topology.node_ids()));
            let path = Path::of(&["precondition"]);
            return self.condition_field(
                "Precondition",
                holder,
                &path,
                workflow.precondition.as_ref(),
                &attributes,
            );
        }

        let list = Path::of(&["preconditions"]);
        let mut rows = Vec::new();
        for (index, precondition) in workflow.steps.iter().filter(|step| step.name.is_none()).enumerate() {
            let path = list.join(index);
            let attributes = self.testable_attributes(&self.targets_of_step(precondition));
            let mut fields = self.target_fields(&long_notation(holder, &path, "target"), precondition);
            fields.push(self.condition_field(
                "condition",
                holder,
                &path.join("condition"),
                precondition.filter.as_ref(),
                &attributes,
            ));
            let label = format!("precondition {}", index + 1);
            let group = Field::new(
                &label,
                FieldPlace::Keyname(holder.clone(), path),
                Control::Record(fields),
            );
            rows.push(self.with_problems_in(precondition.body.span(), group.removable()));
        }

        let written = workflow.body.at(&list).map(Node::items).unwrap_or_default();
        let with_precondition_on = |target: &str| {
            let is_started = Value::list([Value::map([("equal", Value::text("started"))])]).in_flow();
            let condition = Value::list([Value::map([("state", is_started)])]);
            let new = Value::map([("target", Value::text(target)), ("condition", condition)]);
            FieldOption::block_yaml(target, &Value::list(written.iter().map(Value::of).chain([new])))
        };
        let options = self.target_names().map(with_precondition_on).collect();
        rows.push(
            Field::adder("add a precondition", whole_place(holder, &list, None), options)
                .with_placeholder("choose its target"),
        );
        Field::group("Preconditions", rows)
    }
}
