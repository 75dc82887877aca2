//! The fields that choose the data type of a definition, and the types of its entries and keys.

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_tosca::ast::SchemaDefinition;
use tela_tosca::types::{Schema, ValueShape};
use tela_yaml::{Name, Path};

use super::builder::FormBuilder;
use super::field::{Control, Field};
use super::places::{keyname_place, long_notation};

impl FormBuilder<'_> {
    /// The field for the `type` below a holder. The primitive types come first.
    pub(super) fn data_type_field(&self, label: &str, holder: &FieldHolder, current: Option<&Name>) -> Field {
        let scope = &self.model.types.scope;
        let mut data_types: Vec<_> = self.data_types.iter().collect();
        data_types.retain(|(_, name)| !matches!(name.as_str(), "scalar" | "null"));
        data_types.sort_by_key(|&(&id, _)| !scope.is_primitive_type(id));

        let names = data_types.into_iter().map(|(_, name)| name);
        let control = Control::choice_of_names(names, current.map(Name::as_str));
        let field = Field::new(
            label,
            FieldPlace::DataType(holder.clone(), Path::of(&["type"])),
            control,
        );
        self.with_problems_in(current.map(Name::span), field.with_placeholder("any"))
    }

    /// The field for the `entry_schema` of a list or a map.
    ///
    /// Any other `entry_schema` or `key_schema` that is written gets a field too, so that it can be removed.
    pub(super) fn inner_schema_fields(
        &self,
        holder: &FieldHolder,
        written: &SchemaDefinition,
        schema: &Schema,
    ) -> Vec<Field> {
        let is_collection = matches!(
            self.model.types.shape(schema),
            ValueShape::List(_) | ValueShape::Map { .. }
        );
        let mut fields = Vec::new();
        if is_collection || written.entry.is_some() {
            let field = self.inner_schema_field("entries", holder, "entry_schema", written.entry.as_deref());
            fields.push(field.removable_if(!is_collection));
        }
        if written.key.is_some() {
            fields.push(
                self.inner_schema_field("keys", holder, "key_schema", written.key.as_deref())
                    .removable(),
            );
        }
        fields
    }

    fn inner_schema_field(
        &self,
        label: &str,
        holder: &FieldHolder,
        keyname: &str,
        written: Option<&SchemaDefinition>,
    ) -> Field {
        let inner_holder = long_notation(holder, &Path::of(&[keyname]), "type");
        let current = written.and_then(|schema| schema.type_name.as_ref());
        self.data_type_field(label, &inner_holder, current)
            .clearing_removes(keyname_place(holder, keyname))
    }
}
