//! New YAML that suits a schema.

use tela_text::collections::IndexMap;
use tela_yaml::Value;

use super::{Form, Primitive, Schema, Types};
use crate::project::TypeId;

impl Types {
    /// The YAML of a value to start from.
    pub fn blank(&self, schema: &Schema) -> String {
        if let Some([first, ..]) = self.choices(schema) {
            return Value::of(first).to_string();
        }
        let yaml = match self.form(schema) {
            Form::Scalar(units) => return Value::Text(format!("1 {}", units.usual())).to_string(),
            Form::Primitive(Primitive::Integer | Primitive::Float) => "1",
            Form::Primitive(Primitive::Boolean) => "false",
            Form::Primitive(Primitive::Version) => "1.0.0",
            Form::Primitive(Primitive::Timestamp) => "'2000-01-01'",
            Form::Primitive(Primitive::Range) => "[1, 1]",
            Form::Primitive(Primitive::Nil) => "null",
            Form::List(_) => "[]",
            Form::Map { .. } | Form::Record(_) => "{}",
            Form::Primitive(_) | Form::Unknown => "''",
        };
        yaml.to_owned()
    }

    /// The name of a type, or else of its nearest ancestor, among the types that a file can name.
    pub fn nearest_name<'a>(&self, names: &'a IndexMap<TypeId, String>, id: TypeId) -> Option<&'a str> {
        self.ancestry(id).find_map(|id| names.get(&id)).map(String::as_str)
    }

    /// The definition of an input that takes the values of a schema, using the data types that a file can name.
    pub fn input_definition(&self, names: &IndexMap<TypeId, String>, schema: &Schema) -> Value {
        let nameable = schema.data_type.and_then(|id| self.nearest_name(names, id));
        let entry = schema
            .entry
            .as_ref()
            .map(|entry| ("entry_schema", self.input_definition(names, entry)));
        Value::map(
            [("type", Value::text(nameable.unwrap_or("string")))]
                .into_iter()
                .chain(entry),
        )
    }
}
