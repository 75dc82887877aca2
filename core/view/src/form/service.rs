//! The form of the service as a whole: its inputs and outputs, the values of the inputs, and its groups, policies,
//! workflows and substitution mappings.

use tela_rewrite::edit::{FieldHolder, FieldPlace, FormValue, NameKind};
use tela_text::{Severity, Span};
use tela_tosca::grammar::VERSION_KEYNAME;
use tela_tosca::substitution::{ImplementedNode, MatchLevel};
use tela_tosca::types::{Properties, Property};
use tela_yaml::{Name, Node, Path, Value};

use super::builder::{FormBuilder, FormContent};
use super::field::{Control, Field, FieldProblem};
use super::places::keyname_place;
use super::value::AssignedValue;

impl<'a> FormBuilder<'a> {
    /// Returns `None` if the entry file cannot be read as TOSCA.
    pub(super) fn service_form(&self, implemented_node: Option<&ImplementedNode>) -> Option<FormContent<'a>> {
        let topology = self.model.topology;
        let root = self.model.entry().document().root.as_ref()?;

        let inputs = self.parameters_section("Inputs", NameKind::Input, &topology.inputs);
        let outputs = self.parameters_section("Outputs", NameKind::Output, &topology.outputs);
        let mut sections = match implemented_node {
            Some(implemented_node) => vec![self.passed_values_section(implemented_node), inputs, outputs],
            None => vec![inputs, outputs, self.trial_values_section()],
        };
        sections.push(self.all_groupings_section(NameKind::Group));
        sections.push(self.all_groupings_section(NameKind::Policy));
        sections.push(self.workflows_section());
        sections.extend(self.substitution_sections());
        sections.push(self.notes_section(&FieldHolder::File, root));

        let version = root
            .get(VERSION_KEYNAME)
            .and_then(Node::text)
            .unwrap_or(self.model.entry_version().alias());
        Some(FormContent {
            title: "Service".to_owned(),
            type_name: Some(version),
            type_id: None,
            sections,
        })
    }

    /// The values that an abstract node passes to the inputs of this service, which implements it.
    fn passed_values_section(&self, implemented_node: &ImplementedNode) -> Field {
        let mut rows = Vec::new();
        for input in self.model.topology.inputs.values() {
            let text = match (self.model.arguments.get(input.name().as_str()), &input.default) {
                (Some(passed), _) => passed
                    .to_yaml()
                    .map_or("known at deployment".to_owned(), |yaml| yaml.to_string()),
                (None, Some(default)) => format!("{} (default)", Value::of(default)),
                (None, None) => "not passed".to_owned(),
            };
            rows.push(Field::read_only(input.name(), text));
        }

        let mut section = Field::group(&format!("Values from {}", implemented_node.node), rows);
        if let Some(result) = &implemented_node.match_result
            && !matches!(result.level, MatchLevel::Matches | MatchLevel::Undecided)
        {
            section.problems.push(FieldProblem {
                severity: Severity::Warning,
                message: format!(
                    "this service does not match `{}`: {}",
                    implemented_node.node, result.reason
                ),
                help: None,
                diagnostic: None,
            });
        }
        section
    }

    fn trial_values_section(&self) -> Field {
        let topology = self.model.topology;
        let fields = self.optional_property_fields(
            &FieldHolder::TrialValues,
            &Path::default(),
            &topology.inputs,
            &topology.trial_values,
        );

        let trial_file = self.model.types.scope.trial.as_ref().map(|file| file.id);
        let problems = self
            .diagnostics
            .iter()
            .filter(|diagnostic| Some(diagnostic.span.file) == trial_file);
        Field::group("Trial values", fields)
            .with_description("Checked and used in place of the defaults. They are not written to the file.")
            .with_problems(problems)
    }

    /// The inputs or the outputs, as `kind` says.
    fn parameters_section(&self, label: &str, kind: NameKind, parameters: &Properties) -> Field {
        let groups = parameters
            .values()
            .map(|parameter| self.parameter_group(kind, parameter))
            .collect();
        Field::new(label, FieldPlace::Parameters(kind, None), Control::Map(groups)).with_type_name(kind.noun())
    }

    fn parameter_group(&self, kind: NameKind, parameter: &Property) -> Field {
        let name = parameter.name();
        let holder = FieldHolder::Parameter(kind, name.to_string());
        let service = self.model.entry().document().service_node();
        let body = service.and_then(|service| service.get(kind.keyname())?.get(name));
        let rows = self.parameter_rows(kind, &holder, parameter, body);

        let group = Field::new(
            name,
            FieldPlace::Parameters(kind, Some(name.to_string())),
            Control::Record(rows),
        )
        .with_type_name(self.describe_schema(&parameter.schema))
        .removable()
        .renamable();
        self.with_problems_in(self.span_of_parameter(kind, name).unwrap_or(name.span()), group)
    }

    /// The rows for an input or an output. `body` is the YAML of its definition.
    pub(super) fn parameter_rows(
        &self,
        kind: NameKind,
        holder: &FieldHolder,
        parameter: &Property,
        body: Option<&Node>,
    ) -> Vec<Field> {
        let definition = &parameter.definition;
        let mut rows = vec![self.data_type_field("type", holder, definition.schema.type_name.as_ref())];
        rows.extend(self.inner_schema_fields(holder, body, &definition.schema, &parameter.schema));
        let description = definition.description.as_ref().map(Name::node);
        rows.push(self.text_field("description", holder, Path::of(&["description"]), description));
        if kind == NameKind::Input {
            rows.push(self.input_default_field(holder, parameter));
            rows.push(Field::new(
                "required",
                keyname_place(holder, "required"),
                Control::Switch(parameter.is_required),
            ));
            let body = body.filter(|_| !definition.is_short);
            rows.extend(body.map(|body| self.constraints_group(holder, body, &parameter.schema)));
        } else {
            rows.insert(0, self.output_value_field(holder, parameter));
        }
        rows
    }

    fn input_default_field(&self, holder: &FieldHolder, input: &Property) -> Field {
        let default = AssignedValue::optional(input.name(), input.definition.default.as_ref());
        let mut field = self.value_field("default", holder, &Path::of(&["default"]), &input.schema, default);
        field.functions = None;
        field
    }

    fn output_value_field(&self, holder: &FieldHolder, output: &Property) -> Field {
        let value = AssignedValue::optional(output.name(), output.definition.value.as_ref());
        let mut field = self.value_field("value", holder, &Path::of(&["value"]), &output.schema, value);
        if let Some(functions) = &mut field.functions {
            functions.retain(|option| option.form_value != FormValue::NewInput);
        }
        field
    }

    /// The span of the whole entry that defines an input or an output, if it is in the entry file.
    fn span_of_parameter(&self, kind: NameKind, name: &str) -> Option<Span> {
        let service = self.model.entry().document().service_node()?;
        Some(service.get(kind.keyname())?.entry(name)?.span())
    }
}
