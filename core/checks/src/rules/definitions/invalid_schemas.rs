//! A schema names a type that cannot be used, or has a `key_schema` or an `entry_schema` that does not suit its type.

use tela_tosca::ast::SchemaDefinition;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{Primitive, Schema, ValueShape};
use tela_yaml::Name;

use super::invalid_definition;
use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for (written, resolved) in &model.index.schemas {
        let problem =
            unusable_type(model, written, resolved).or_else(|| unsuitable_inner_schema(model, written, resolved));
        report.extend(problem);
    }
}

fn unusable_type(model: SemanticModel, written: &SchemaDefinition, resolved: &Schema) -> Option<Diagnostic> {
    let name = written.type_name.as_ref()?;
    if !model.types.scope.is_primitive_type(resolved.data_type?) {
        return None;
    }

    if name.as_str() == "scalar" {
        let help = "derive a data type from it that has `units`";
        Some(invalid_definition(name, "`scalar` is abstract").help(help))
    } else if name.starts_with("scalar-unit.") && !model.language_at(name.span()).has_scalar_unit_types {
        let message = format!("`{name}` is a type of TOSCA 1.x, which nothing here defines");
        let help = "import the profile `org.oasis-open.simple:2.0`, or derive a type from `scalar`";
        Some(Diagnostic::warning(Rule::LooseGrammar, name.span(), message).help(help))
    } else {
        None
    }
}

/// Only a list and a map have entries, only a map has keys, and its keys are strings.
fn unsuitable_inner_schema(model: SemanticModel, written: &SchemaDefinition, resolved: &Schema) -> Option<Diagnostic> {
    let types = model.types;
    let key_type = written.key.as_ref().and_then(|key| key.type_name.as_ref());
    let entry_type = written.entry.as_ref().and_then(|entry| entry.type_name.as_ref());
    let invalid = |place: &Name, message: String| {
        invalid_definition(place, message).warning_if_lenient(model.language_at(place.span()))
    };
    let not_allowed = |place: &Name, keyname: &str| {
        let type_name = resolved.data_type.map_or("", |id| types.name(id));
        invalid(place, format!("a value of type `{type_name}` has no `{keyname}`"))
    };

    match types.shape(resolved) {
        ValueShape::Unknown => None,
        ValueShape::Map { key, .. } => {
            let key_type = key_type?;
            if matches!(
                types.shape(key),
                ValueShape::Unknown | ValueShape::Primitive(Primitive::String)
            ) {
                return None;
            }
            let message = format!("the keys of a map are strings, but `{key_type}` does not derive from `string`");
            Some(invalid(key_type, message))
        }
        ValueShape::List(_) => Some(not_allowed(key_type?, "key_schema")),
        _ => match entry_type {
            Some(entry_type) => Some(not_allowed(entry_type, "entry_schema")),
            None => Some(not_allowed(key_type?, "key_schema")),
        },
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn only_a_map_has_keys_and_they_are_strings() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            node_types:
              Server:
                properties:
                  size: { type: integer, key_schema: string }  #! invalid-definition: a value of type `integer` has no `key_schema`
                  ports: { type: map, entry_schema: string, key_schema: integer }  #! invalid-definition: the keys of a map are strings, but `integer` does not derive from `string`
        "});
    }
}
