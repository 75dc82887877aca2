//! Makes new YAML that conforms to a schema, for edits and forms to insert.

use tela_text::collections::IndexMap;
use tela_yaml::Value;

use super::{Form, Primitive, Schema, Types};
use crate::project::TypeId;

impl Types {
    /// The YAML text of a simple value of a schema, which the user can then change.
    // RENAME: placeholder_yaml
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

    /// The name that a file has for a type, or else for its nearest ancestor. `visible` has the types that the file can
    /// name.
    // RENAME: nearest_visible_name
    pub fn nearest_name<'a>(&self, visible: &'a IndexMap<TypeId, String>, id: TypeId) -> Option<&'a str> {
        self.ancestry(id)
            .find_map(|ancestor| visible.get(&ancestor))
            .map(String::as_str)
    }

    /// The definition of an input that takes the values of a schema. `visible` has the data types that the file of the
    /// input can name.
    pub fn input_definition(&self, visible: &IndexMap<TypeId, String>, schema: &Schema) -> Value {
        let type_name = schema.data_type.and_then(|id| self.nearest_name(visible, id));
        let mut entries = vec![("type", Value::text(type_name.unwrap_or("string")))];
        if let Some(entry) = &schema.entry {
            entries.push(("entry_schema", self.input_definition(visible, entry)));
        }
        Value::map(entries)
    }
}
