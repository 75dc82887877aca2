//! The field for a value. Its control follows from its schema: a switch for a boolean, rows for a list, and so on.

use tela_rewrite::edit::{FieldHolder, FieldPlace, FormValue};
use tela_tosca::ast::{Call, unescape_dollar};
use tela_tosca::topology::Evaluator;
use tela_tosca::types::{Primitive, Schema, Units, ValueShape};
use tela_yaml::{Name, Node, Path, ScalarKind, Value};

use super::builder::FormBuilder;
use super::field::{Control, Field, FieldOption, item_label};
use super::places::owner_of;

/// A list or a map with more entries than this is edited as YAML.
const MAX_ROWS: usize = 200;

/// A value that is written in the file.
#[derive(Clone, Copy)]
pub(super) struct AssignedValue<'a> {
    /// The name that the value is given to. The checks report the missing properties of the value at this name.
    pub name: &'a Name,
    pub value: &'a Node,
}

impl<'a> AssignedValue<'a> {
    /// Pairs a name with a value, if there is a value.
    pub fn optional(name: &'a Name, value: Option<&'a Node>) -> Option<Self> {
        Some(Self { name, value: value? })
    }
}

impl FormBuilder<'_> {
    pub(super) fn value_field(
        &self,
        label: &str,
        holder: &FieldHolder,
        path: &Path,
        schema: &Schema,
        assigned: Option<AssignedValue>,
    ) -> Field {
        let types = self.model.types;
        // A key with nothing after its colon counts as having no value.
        let assigned = assigned.filter(|assigned| !assigned.value.span().is_empty());
        let value = assigned.map(|assigned| assigned.value);
        let call = value.and_then(|value| Call::from_node(value, self.model.version_at(value.span())));

        let place = self.value_place(holder, path, schema);
        // A trial value is a literal, and a type cannot rely on the inputs and nodes of one service.
        let allows_functions = *holder != FieldHolder::TrialValues && place.enclosing_type().is_none();
        let mut field = match &call {
            Some(call) if is_editable_in_parts(types.shape(schema), call) => {
                Field::new(label, place, self.concat_control(holder, path, call)).with_type_name(call.bare_name())
            }
            Some(_) => Field::new(label, place, Control::Function).with_type_name(self.describe_schema(schema)),
            None => {
                let control = self.data_control(holder, path, schema, assigned);
                Field::new(label, place, control).with_type_name(self.describe_schema(schema))
            }
        };

        if field.control == unset_boolean() {
            field.placeholder = "not set".to_owned();
        }
        field.is_untyped = matches!(types.shape(schema), ValueShape::Unknown);
        field.yaml = value.map(|value| Value::of(value).to_string());
        field.functions = allows_functions.then(|| self.function_options(holder, schema, value, call.as_ref()));
        field.computed = call.and_then(|call| self.computed_value(holder, &call, schema));
        self.with_problems_in(value.map(Node::span), field)
    }

    /// The type of a schema, such as `list of string`, or an empty string if it is unknown.
    pub(super) fn describe_schema(&self, schema: &Schema) -> String {
        if schema.data_type.is_some() {
            self.model.types.describe_schema(schema)
        } else {
            String::new()
        }
    }

    fn value_place(&self, holder: &FieldHolder, path: &Path, schema: &Schema) -> FieldPlace {
        let types = self.model.types;
        let input_definition = schema
            .data_type
            .map(|_| types.input_definition(&self.data_types, schema).to_string());
        let blank_entry = match types.shape(schema) {
            ValueShape::Map { entry, .. } => types.placeholder_yaml(entry),
            _ => String::new(),
        };
        FieldPlace::Value {
            holder: holder.clone(),
            path: path.clone(),
            definition: input_definition,
            blank_entry,
        }
    }

    fn computed_value(&self, holder: &FieldHolder, call: &Call, schema: &Schema) -> Option<String> {
        let owner = owner_of(self.model, holder)?;
        let result = Evaluator::new(self.model).evaluate(call.node, schema, owner);
        Some(result.to_yaml()?.to_string())
    }

    /// A row for each argument of `concat`.
    fn concat_control(&self, holder: &FieldHolder, path: &Path, call: &Call) -> Control {
        let arguments_path = path.join(call.name.as_str());
        Control::List(self.item_rows(holder, &arguments_path, Schema::unknown(), &call.name, call.arguments))
    }

    /// The control for a value that is not a call. A value that does not have the shape of its schema is edited as YAML.
    fn data_control(
        &self,
        holder: &FieldHolder,
        path: &Path,
        schema: &Schema,
        assigned: Option<AssignedValue>,
    ) -> Control {
        let Some(AssignedValue { name, value }) = assigned.filter(|assigned| assigned.value.scalar().is_none()) else {
            return self.scalar_control(schema, assigned.map(|assigned| assigned.value));
        };
        if value.items().len() + value.entries().len() > MAX_ROWS {
            return Control::Yaml;
        }

        match self.model.types.shape(schema) {
            ValueShape::List(item_schema) if value.as_list().is_some() => {
                let mut rows = self.item_rows(holder, path, item_schema, name, value.items());
                // If the items have no type, the next one is probably of the same kind as the last.
                if let [.., last, next] = rows.as_mut_slice()
                    && next.is_untyped
                    && last.control == Control::Yaml
                {
                    next.control = Control::Yaml;
                }
                Control::List(rows)
            }
            ValueShape::Map {
                entry: entry_schema, ..
            } if value.as_map().is_some() => Control::Map(self.entry_rows(holder, path, entry_schema, value)),
            ValueShape::Record(members) if value.as_map().is_some() => {
                let assigned = named_entries(value);
                Control::Record(self.property_fields(holder, path, &members.properties, &assigned, Some(name.span())))
            }
            _ => Control::Yaml,
        }
    }

    /// The control for a value that is a YAML scalar, or is not written.
    fn scalar_control(&self, schema: &Schema, value: Option<&Node>) -> Control {
        let types = self.model.types;
        if let Some(valid_values) = types.valid_values(schema) {
            let option = |value: &Node| FieldOption::yaml(display_text(value), &Value::of(value));
            return Control::choice(valid_values.iter().map(option).collect(), value.map(option));
        }

        let text = value.map_or("", |value| self.unescaped_text(value));
        match types.shape(schema) {
            ValueShape::Primitive(Primitive::Boolean) => match value {
                Some(value) => value.lax_boolean().map_or(Control::Yaml, Control::Switch),
                None => unset_boolean(),
            },
            ValueShape::Primitive(Primitive::Integer | Primitive::Float) => Control::Number(text.to_owned()),
            ValueShape::Primitive(Primitive::String | Primitive::Version | Primitive::Timestamp | Primitive::Bytes) => {
                Control::text(text)
            }
            ValueShape::Unknown if value.is_none_or(|value| value.is(ScalarKind::String)) => Control::text(text),
            ValueShape::Scalar(units) => quantity_control(units, text),
            ValueShape::List(_) | ValueShape::Map { .. } | ValueShape::Record(_) if value.is_none() => {
                Control::Absent(FormValue::Yaml(types.placeholder_yaml(schema)))
            }
            _ => Control::Yaml,
        }
    }

    /// A row for each item of the list at `path`, followed by an empty one that adds an item.
    fn item_rows(
        &self,
        holder: &FieldHolder,
        path: &Path,
        item_schema: &Schema,
        name: &Name,
        items: &[Node],
    ) -> Vec<Field> {
        let mut rows = Vec::new();
        for index in 0..=items.len() {
            let item = AssignedValue::optional(name, items.get(index));
            let row = self.value_field(&item_label(index), holder, &path.join(index), item_schema, item);
            rows.push(row.removable_if(item.is_some()));
        }
        rows
    }

    pub(super) fn entry_rows(
        &self,
        holder: &FieldHolder,
        path: &Path,
        entry_schema: &Schema,
        map: &Node,
    ) -> Vec<Field> {
        let mut rows = Vec::new();
        for (name, value) in &named_entries(map) {
            let label = self.unescaped_text(name.node());
            let assigned = Some(AssignedValue { name, value });
            rows.push(
                self.value_field(label, holder, &path.join(name.as_str()), entry_schema, assigned)
                    .removable()
                    .renamable(),
            );
        }
        rows
    }

    /// The text of a string or a key. In 2.0, a `$` at its start is written as `$$`.
    fn unescaped_text<'n>(&self, node: &'n Node) -> &'n str {
        let text = node.text().unwrap_or_default();
        if self.model.language_at(node.span()).has_dollar_functions {
            unescape_dollar(text)
        } else {
            text
        }
    }
}

/// Whether a call is a `concat` of strings, whose arguments can each have a row.
fn is_editable_in_parts(expected: ValueShape, call: &Call) -> bool {
    let Some(parts) = call.node.get(&call.name).and_then(Node::as_list) else {
        return false;
    };
    call.bare_name() == "concat"
        && matches!(expected, ValueShape::Primitive(Primitive::String) | ValueShape::Unknown)
        && parts.len() <= MAX_ROWS
        && parts.iter().all(|part| part.as_list().is_none())
}

fn quantity_control(units: &Units, text: &str) -> Control {
    let (amount, written_unit) = units.split(text);
    let unit = if written_unit.is_empty() {
        units.default_unit()
    } else {
        written_unit.to_owned()
    };
    let mut unit_names: Vec<String> = units.names().collect();
    if !unit_names.contains(&unit) {
        unit_names.push(unit.clone());
    }
    Control::Quantity {
        amount: amount.to_owned(),
        unit,
        units: unit_names,
    }
}

/// The control for a boolean that has no value. It is a choice, since a switch would show it as false.
pub(crate) fn unset_boolean() -> Control {
    let options = [true, false].map(|value| FieldOption::yaml(value.to_string(), &Value::literal(value)));
    Control::choice(options.into(), None)
}

/// The entries of a map whose keys are names.
pub(super) fn named_entries(map: &Node) -> Vec<(Name, Node)> {
    map.entries()
        .iter()
        .filter_map(|entry| Some((entry.key.name()?, entry.value.clone())))
        .collect()
}

/// A value for display: a string without its quotes, and anything else as YAML.
pub(super) fn display_text(value: &Node) -> String {
    match value.text() {
        Some(text) => text.to_owned(),
        None => Value::of(value).to_string(),
    }
}
