//! The fields that choose the data type of a definition, and the types of its entries and keys.

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_tosca::ast::SchemaDefinition;
use tela_tosca::grammar::Version;
use tela_tosca::types::{Schema, ValueShape};
use tela_yaml::{Name, Node, Path};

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

    /// The fields for the `entry_schema` of a list or a map, and for the `key_schema` of a map. `body` is the YAML of the
    /// definition that has them.
    ///
    /// Any other of the two that is written gets a field too, so that it can be removed.
    pub(super) fn inner_schema_fields(
        &self,
        holder: &FieldHolder,
        body: Option<&Node>,
        written: &SchemaDefinition,
        schema: &Schema,
    ) -> Vec<Field> {
        let shape = self.model.types.shape(schema);
        let (entry, key) = match shape {
            ValueShape::List(entry) => (Some(entry), None),
            ValueShape::Map { entry, key } => (Some(entry), Some(key).filter(|_| self.version() >= Version::V1_3)),
            _ => (None, None),
        };

        let mut fields = Vec::new();
        for (label, group_label, keyname, written, resolved) in [
            ("entries", "each entry", "entry_schema", written.entry.as_deref(), entry),
            ("keys", "each key", "key_schema", written.key.as_deref(), key),
        ] {
            if resolved.is_none() && written.is_none() {
                continue;
            }
            let inner_holder = long_notation(holder, &Path::of(&[keyname]), "type");
            let type_field = self.data_type_field(
                label,
                &inner_holder,
                written.and_then(|schema| schema.type_name.as_ref()),
            );
            fields.push(
                type_field
                    .clearing_removes(keyname_place(holder, keyname))
                    .removable_if(resolved.is_none()),
            );

            if let (Some(written), Some(resolved), Some(inner_body)) =
                (written, resolved, body.and_then(|body| body.get(keyname)))
            {
                let mut rows = self.inner_schema_fields(&inner_holder, Some(inner_body), written, resolved);
                rows.push(self.constraints_group(&inner_holder, inner_body, resolved));
                fields.push(Field::group(group_label, rows));
            }
        }
        fields
    }
}
