//! A data type or a schema leaves out what the specification asks for, or a property has a default that never applies.
//!
//! Published profiles and the OASIS test suite do all of this, so these are warnings.

use std::collections::HashSet;

use tela_text::FileId;
use tela_text::collections::IndexMap;
use tela_tosca::ast::{SchemaDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{Primitive, Property, Schema, Types};
use tela_yaml::Name;

use crate::Report;
use crate::messages::add_repeat;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    // A data type that others derive from may leave it to them to say what its values are.
    let leaf_types = leaf_data_types(model.types);
    for &id in &leaf_types {
        report.extend(empty_data_type(model.types, id));
    }

    for (written, resolved) in &model.index.schemas {
        if let (Some(written_key), Some(key)) = (&written.key, &resolved.key) {
            report.extend(inner_schema_without_type(model, written_key, key, resolved));
        }
        if let (Some(written_entry), Some(entry)) = (&written.entry, &resolved.entry) {
            report.extend(inner_schema_without_type(model, written_entry, entry, resolved));
        }
    }

    // An author who makes one of these mistakes makes it many times.
    let mut frequent = Vec::new();
    for property in &model.index.properties {
        frequent.extend(default_of_optional_property(property));
    }
    for (written, resolved) in &model.index.schemas {
        frequent.extend(schema_without_entry_schema(model.types, written, resolved));
    }
    for &id in &leaf_types {
        frequent.extend(data_type_without_entry_schema(model.types, id));
    }
    frequent.retain(|warning| model.language_at(warning.span).requires_schemas);
    report_once_per_file_and_rule(frequent, report);
}

/// The data types that no other type derives from.
fn leaf_data_types(types: &Types) -> Vec<TypeId> {
    let mut data_types: Vec<TypeId> = types.scope.type_ids_of_kind(TypeKind::Data).collect();
    let parents: HashSet<TypeId> = data_types
        .iter()
        .filter_map(|&id| types[id].derivation.parent())
        .collect();
    data_types.retain(|id| !parents.contains(id));
    data_types
}

/// Reports the first warning of each rule in each file, with the places of the others attached.
fn report_once_per_file_and_rule(warnings: Vec<Diagnostic>, report: &mut Report) {
    let mut first_warnings: IndexMap<(FileId, Rule), Diagnostic> = IndexMap::default();
    for warning in warnings {
        let key = (warning.span.file, warning.rule);
        if let Some(first) = first_warnings.get_mut(&key) {
            add_repeat(first, warning.span);
        } else {
            first_warnings.insert(key, warning);
        }
    }
    report.extend(first_warnings.into_values());
}

/// A data type needs a parent or a property, and `properties` may not be empty (1.3 section 3.7.6.3, 2.0 section 9.2).
fn empty_data_type(types: &Types, id: TypeId) -> Option<Diagnostic> {
    let definition = types.scope.definition(id);
    let name = &definition.name;
    let may_have_properties = !definition.members.properties.is_empty() || definition.members.is_incomplete;
    if may_have_properties || types.scope.is_normative_name(TypeKind::Data, name) {
        return None;
    }

    if definition.derived_from.is_none() {
        let message = format!("the data type `{name}` needs `derived_from` or a property");
        return Some(Diagnostic::warning(Rule::MissingKeyname, name.span(), message));
    }
    let properties = definition.body.entry("properties")?;
    let is_empty_map = properties.value.as_map().is_some();
    let message = "the `properties` of a data type cannot be empty";
    is_empty_map.then(|| Diagnostic::warning(Rule::InvalidDefinition, properties.key.span(), message))
}

/// A `key_schema` or an `entry_schema` needs a `type`, unless it refines one that has it (2.0 section 9.3).
///
/// In 1.x, the type is `string` if none is given.
fn inner_schema_without_type(
    model: SemanticModel,
    written: &SchemaDefinition,
    resolved: &Schema,
    collection: &Schema,
) -> Option<Diagnostic> {
    let span = written.span?;
    let has_type = written.type_name.is_some() || resolved.data_type.is_some();
    let may_inherit_type = collection
        .data_type
        .is_none_or(|id| !model.types.scope.is_primitive_type(id));
    if has_type || may_inherit_type || !model.language_at(span).requires_schemas {
        return None;
    }
    Some(Diagnostic::warning(Rule::MissingKeyname, span, "a schema needs `type`"))
}

/// A default applies only to a required property (2.0 section 9.3).
fn default_of_optional_property(property: &Property) -> Option<Diagnostic> {
    if property.is_required {
        return None;
    }
    let default = property.definition.default.as_ref()?;
    let message = format!(
        "`{}` is not required, so TOSCA 2.0 does not apply its default",
        property.name()
    );
    let help = "make it required; with a default, a template may still leave it out";
    Some(Diagnostic::warning(Rule::InvalidDefinition, default.span(), message).help(help))
}

fn schema_without_entry_schema(types: &Types, written: &SchemaDefinition, resolved: &Schema) -> Option<Diagnostic> {
    let data_type = resolved.data_type?;
    // A data type that derives from `list` or `map` is reported where it is defined.
    if resolved.entry.is_some() || !types.scope.is_primitive_type(data_type) {
        return None;
    }
    missing_entry_schema(types, data_type, written.type_name.as_ref()?)
}

fn data_type_without_entry_schema(types: &Types, id: TypeId) -> Option<Diagnostic> {
    let definition = types.scope.definition(id);
    if definition.members.is_incomplete {
        return None;
    }
    missing_entry_schema(types, id, definition.derived_from.as_ref()?)
}

/// A list or a map needs an `entry_schema` (2.0 section 9.3). The warning is given at `type_name`.
fn missing_entry_schema(types: &Types, id: TypeId, type_name: &Name) -> Option<Diagnostic> {
    let is_collection = matches!(types[id].primitive, Some(Primitive::List | Primitive::Map));
    if !is_collection || types[id].schema.entry.is_some() {
        return None;
    }
    let message = format!("in TOSCA 2.0, a `{type_name}` needs `entry_schema` to say what its entries are");
    Some(Diagnostic::warning(Rule::MissingKeyname, type_name.span(), message))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_repeated_omission_is_reported_once_in_a_file() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Root: {}
              Nothing: {}  #! missing-keyname (warning): the data type `Nothing` needs `derived_from` or a property
              Same: { derived_from: Root, properties: {} }  #! invalid-definition (warning): the `properties` of a data type cannot be empty
              Row: { derived_from: list }
              Settings:
                derived_from: Root
                properties:
                  names: { type: list }  #! missing-keyname (warning): in TOSCA 2.0, a `list` needs `entry_schema` to say what its entries are
                  tags: { type: map }
                  notes: { type: list, entry_schema: { description: Anything } }  #! missing-keyname (warning): a schema needs `type`
                  port: { type: integer, required: false, default: 80 }  #! invalid-definition (warning): `port` is not required, so TOSCA 2.0 does not apply its default | make it required; with a default, a template may still leave it out
                  host: { type: string, required: false, default: here }
        "});
    }
}
