//! The fields of a data type that derives from `scalar`: the type of its numbers, its units and their prefixes (2.0 section
//! 9.1.2.2).

use tela_tosca::project::TypeId;
use tela_tosca::types::{Primitive, Schema, ValueShape};
use tela_yaml::{Node, Path};

use super::TypeFormBuilder;
use crate::form::field::{Control, Field};
use crate::form::places::{keyname_place, map_place};

impl TypeFormBuilder<'_> {
    /// There are none for any other type.
    pub(super) fn scalar_fields(&self) -> Vec<Field> {
        let types = self.model.types;
        let is_scalar = |id: TypeId| types.scope.is_primitive_type(id) && types.name(id).as_str() == "scalar";
        if !types.ancestry(self.id).any(is_scalar) {
            return Vec::new();
        }

        let mut number_types = Vec::new();
        for (&id, name) in &self.fields.data_types {
            if matches!(types[id].primitive, Some(Primitive::Integer | Primitive::Float)) {
                number_types.push(name.clone());
            }
        }
        let schema = Schema {
            data_type: Some(self.id),
            ..Schema::default()
        };
        let unit_names = match types.shape(&schema) {
            ValueShape::Scalar(units) => units
                .all()
                .filter(|&(_, factor)| factor == 1.0)
                .map(|(name, _)| name)
                .collect(),
            _ => Vec::new(),
        };
        vec![
            self.choice_field("numbers", "data_type", number_types)
                .with_placeholder("float"),
            self.factors_field("units")
                .with_description("Each unit, with how many of the canonical unit it is."),
            self.factors_field("prefixes")
                .with_description("Each prefix, with the factor by which it multiplies a unit."),
            self.choice_field("canonical unit", "canonical_unit", unit_names)
                .with_placeholder("the one with factor 1"),
        ]
    }

    fn choice_field(&self, label: &str, keyname: &str, names: Vec<String>) -> Field {
        let written = self.definition.body.get(keyname);
        let control = Control::choice_of_names(names, written.and_then(Node::text));
        let field = Field::new(label, keyname_place(&self.holder, keyname), control);
        self.fields.with_problems_in(written.map(Node::span), field)
    }

    /// A map from names to numbers.
    fn factors_field(&self, keyname: &str) -> Field {
        let path = Path::of(&[keyname]);
        let written = self.definition.body.get(keyname);
        let schema = self.fields.primitive_schema("float");
        let rows = written.map(|map| self.fields.entry_rows(&self.holder, &path, &schema, map));
        let field = Field::new(
            keyname,
            map_place(&self.holder, path, "1".to_owned()),
            Control::Map(rows.unwrap_or_default()),
        );
        self.fields.with_problems_in(written.map(Node::span), field)
    }
}
