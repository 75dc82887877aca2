//! The form of the service as a whole: its inputs and outputs, and the values that the inputs have.

use std::sync::Arc;

use tela_rewrite::edit::{Given, Holder, NameKind, Place, Slot};
use tela_text::Severity;
use tela_tosca::ast::SchemaDefinition;
use tela_tosca::substitution::{Caller, Fit, MatchResult};
use tela_tosca::types::{Datum, Form, Members, Properties, Property, Schema};
use tela_yaml::{Name, Node, Path, Value};

use crate::value_form::Builder;
use crate::{Choice, Control, Field, Mark};

/// The most attributes that are offered as the value of an output.
const MOST_READS: usize = 300;

impl Builder<'_> {
    pub fn service(&self, caller: Option<&Caller>) -> Option<Vec<Field>> {
        let topology = self.model.topology;
        let root = self.model.entry().document().root.as_ref()?;
        let mut sections = vec![
            self.parameters("Inputs", NameKind::Input, &topology.inputs),
            self.parameters("Outputs", NameKind::Output, &topology.outputs),
        ];
        match caller {
            Some(node) => sections.insert(0, self.passed_values(node)),
            None => sections.push(self.trial_values()),
        }
        sections.extend([NameKind::Group, NameKind::Policy].map(|kind| self.all_groupings(kind)));
        sections.extend(self.substitution());
        sections.push(Field::group("Notes", self.notes(&Holder::File, Some(root))));
        Some(sections)
    }

    fn passed_values(&self, Caller { node, match_result, .. }: &Caller) -> Field {
        let field = |input: &Arc<Property>| {
            let passed = self.model.arguments.get(input.name().as_str());
            let shown = match (passed.map(Datum::written), &input.default) {
                (Some(Some(value)), _) => value.to_string(),
                (Some(None), _) => "known at deployment".to_owned(),
                (None, Some(default)) => format!("{} (default)", Value::of(default)),
                (None, None) => "not passed".to_owned(),
            };
            Field::new(input.name(), Place::Nowhere, Control::Fixed(shown))
        };
        let fields = self.model.topology.inputs.values().map(field).collect();
        let mark = |match_result: &MatchResult| Mark {
            diagnostic: None,
            severity: Severity::Warning,
            message: format!("this service does not match `{node}`: {}", match_result.reason),
            help: None,
        };
        let marks = match_result
            .iter()
            .filter(|match_result| match_result.fit > Fit::Undecided)
            .map(mark)
            .collect();
        Field {
            marks,
            ..Field::group(&format!("Values from {node}"), fields)
        }
    }

    fn trial_values(&self) -> Field {
        let topology = self.model.topology;
        let members = Members {
            properties: topology.inputs.clone(),
            ..Members::default()
        };
        let mut fields = self.properties(&Holder::Trial, &Path::default(), &members, &topology.trial, None);
        fields.iter_mut().for_each(|field| field.is_required = false);
        let trial = self.model.types.scope.trial.as_ref().map(|file| file.id);
        let section = Field::group("Trial values", fields).marked(
            self.diagnostics
                .iter()
                .filter(|diagnostic| Some(diagnostic.span.file) == trial),
        );
        section.described(Some(
            "Checked and used in place of the defaults. They are not written to the file.",
        ))
    }

    fn parameters(&self, label: &str, kind: NameKind, parameters: &Properties) -> Field {
        let entries = parameters
            .values()
            .map(|parameter| self.parameter(kind, parameter))
            .collect();
        Field {
            type_name: kind.noun().to_owned(),
            ..Field::new(label, Place::Parameters(kind, None), Control::Map(entries))
        }
    }

    fn parameter(&self, kind: NameKind, parameter: &Arc<Property>) -> Field {
        let (name, definition) = (parameter.name(), &parameter.definition);
        let holder = Holder::Parameter(kind, name.to_string());
        let assigned = |value: &Option<Node>| value.clone().map(|value| (name.clone(), value));
        let mut fields = vec![self.data_type(
            "type",
            &holder,
            Path::of(&["type"]),
            definition.schema.type_name.as_ref(),
        )];
        fields.extend(self.inner_schemas(&holder, &definition.schema, &parameter.schema));
        fields.push(self.keyname(
            "description",
            &holder,
            Path::of(&["description"]),
            definition.description.as_ref().map(Name::node),
        ));
        if kind == NameKind::Input {
            let default = self.value(
                "default",
                &holder,
                &Path::of(&["default"]),
                &parameter.schema,
                assigned(&definition.default).as_ref(),
            );
            fields.push(Field {
                functions: None,
                ..default
            });
            fields.push(Field::new(
                "required",
                Place::Keyname(holder, Path::of(&["required"])),
                Control::Switch(parameter.is_required),
            ));
        } else {
            let mut value = self.value(
                "value",
                &holder,
                &Path::of(&["value"]),
                &parameter.schema,
                assigned(&definition.value).as_ref(),
            );
            if let Some(functions) = &mut value.functions {
                functions.retain(|choice| choice.given != Given::NewInput);
            }
            fields.insert(0, value);
        }
        let type_name = if parameter.schema.data_type.is_some() {
            self.model.types.describe(&parameter.schema)
        } else {
            String::new()
        };
        let field = Field::new(
            name,
            Place::Parameters(kind, Some(name.to_string())),
            Control::Record(fields),
        );
        let section = self
            .model
            .entry()
            .document()
            .service_node()
            .and_then(|service| service.get(kind.keyname()));
        let span = section
            .and_then(|section| section.entry(name))
            .map_or(name.span(), |entry| entry.span());
        Field {
            is_entry: true,
            is_named: true,
            type_name,
            ..field.marked(self.within(span))
        }
    }

    pub fn data_type(&self, label: &str, holder: &Holder, path: Path, present: Option<&Name>) -> Field {
        let scope = &self.model.types.scope;
        let (primitives, others): (Vec<_>, Vec<_>) =
            self.data_types.iter().partition(|(id, _)| scope.is_language_type(**id));
        let usable = primitives
            .into_iter()
            .chain(others)
            .filter(|(_, name)| !matches!(name.as_str(), "scalar" | "null"));
        let control = Control::choice(
            usable.map(|(_, name)| Choice::text(name)).collect(),
            present.map(|name| Choice::text(name)),
        );
        Field::new(label, Place::DataType(holder.clone(), path), control)
            .or_else("any")
            .marked(present.into_iter().flat_map(|name| self.within(name.span())))
    }

    /// The type of the entries of a list or a map. A schema that is written has a row whatever the type, to remove it by.
    pub fn inner_schemas(&self, holder: &Holder, written: &SchemaDefinition, schema: &Schema) -> Vec<Field> {
        let is_collection = matches!(self.model.types.form(schema), Form::List(_) | Form::Map { .. });
        let mut rows = Vec::new();
        for (label, keyname, inner, is_offered) in [
            ("entries", "entry_schema", &written.entry, is_collection),
            ("keys", "key_schema", &written.key, false),
        ] {
            if is_offered || inner.is_some() {
                let long = Holder::Long(Box::new(holder.clone()), Path::of(&[keyname]), "type".to_owned());
                let present = inner.as_ref().and_then(|inner| inner.type_name.as_ref());
                let field = self.data_type(label, &long, Path::of(&["type"]), present);
                let whole = Place::Keyname(holder.clone(), Path::of(&[keyname]));
                let slot = Slot::new(Place::Operand(Box::new(field.slot.0.clone()), Box::new(whole)));
                rows.push(Field {
                    slot,
                    is_entry: !is_offered,
                    ..field
                });
            }
        }
        rows
    }

    pub fn attribute_reads(&self, wanted: &Schema) -> Vec<Choice> {
        let types = self.model.types;
        let attributes = self.model.topology.nodes.iter().flat_map(|(node, typed)| {
            // The type's own attributes are more telling than those that every node inherits.
            typed
                .type_id
                .iter()
                .flat_map(|&id| types[id].members.attributes.values().rev())
                .map(move |attribute| (node, attribute))
        });
        let read = |(node, attribute): (&Name, &Arc<Property>)| {
            self.call(
                format!("{node} › {}", attribute.name()),
                "get_attribute",
                Value::names([node.as_str(), attribute.name()]),
            )
        };
        attributes
            .filter(|(_, attribute)| types.is_assignable(&attribute.schema, wanted))
            .take(MOST_READS)
            .map(read)
            .collect()
    }
}
