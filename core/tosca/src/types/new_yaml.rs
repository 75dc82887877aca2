//! Makes new YAML that conforms to a schema, for edits and forms to insert.

use tela_text::collections::IndexMap;
use tela_yaml::Value;

use super::{Primitive, Schema, Types, ValueShape};
use crate::project::TypeId;

impl Types {
    /// The YAML text of a simple value of a schema, which the user can then change.
    pub fn placeholder_yaml(&self, schema: &Schema) -> String {
        if let Some([first, ..]) = self.valid_values(schema) {
            return Value::of(first).to_string();
        }
        let yaml = match self.shape(schema) {
            ValueShape::Scalar(units) => return Value::Text(format!("1 {}", units.default_unit())).to_string(),
            ValueShape::Primitive(Primitive::Integer | Primitive::Float) => "1",
            ValueShape::Primitive(Primitive::Boolean) => "false",
            ValueShape::Primitive(Primitive::Version) => "1.0.0",
            ValueShape::Primitive(Primitive::Timestamp) => "'2000-01-01'",
            ValueShape::Primitive(Primitive::Range) => "[1, 1]",
            ValueShape::Primitive(Primitive::Nil) => "null",
            ValueShape::List(_) => "[]",
            ValueShape::Map { .. } | ValueShape::Record(_) => "{}",
            ValueShape::Primitive(_) | ValueShape::Unknown => "''",
        };
        yaml.to_owned()
    }

    /// The name that a file has for a type, or else for its nearest ancestor. `visible` has the types that the file can
    /// name.
    pub fn nearest_visible_name<'a>(&self, visible: &'a IndexMap<TypeId, String>, id: TypeId) -> Option<&'a str> {
        self.ancestry(id)
            .find_map(|ancestor| visible.get(&ancestor))
            .map(String::as_str)
    }

    /// The definition of an input that takes the values of a schema. `visible` has the data types that the file of the
    /// input can name.
    pub fn input_definition(&self, visible: &IndexMap<TypeId, String>, schema: &Schema) -> Value {
        let type_name = schema.data_type.and_then(|id| self.nearest_visible_name(visible, id));
        let mut entries = vec![("type", Value::text(type_name.unwrap_or("string")))];
        if let Some(entry) = &schema.entry {
            entries.push(("entry_schema", self.input_definition(visible, entry)));
        }
        Value::map(entries)
    }
}
