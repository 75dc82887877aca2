//! Data types, schemas and properties that leave open what the specification wants said, or that say it in vain.
//!
//! Published profiles and the OASIS suite do all of this, so these are warnings.

use std::collections::HashSet;

use tela_text::FileId;
use tela_text::collections::IndexMap;
use tela_tosca::ast::{SchemaDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::types::{Primitive, Property, Schema};
use tela_yaml::Name;

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    let parents: HashSet<TypeId> = types
        .scope
        .type_ids()
        .filter_map(|id| types[id].lineage.parent())
        .collect();
    // A type that others derive from may leave it to them to say what it holds.
    let is_data_type = |id: &TypeId| types.scope.definition(*id).kind == TypeKind::Data;
    let leaves: Vec<TypeId> = types
        .scope
        .type_ids()
        .filter(|id| is_data_type(id) && !parents.contains(id))
        .collect();
    report.extend(leaves.iter().filter_map(|&id| empty_data_type(model, id)));
    for (written, schema) in &model.index.schemas {
        for (written, part) in [(&written.key, &schema.key), (&written.entry, &schema.entry)] {
            report.extend(
                written
                    .as_ref()
                    .zip(part.as_ref())
                    .and_then(|(written, part)| untyped(model, written, part, schema)),
            );
        }
    }

    // Whoever writes one of these writes many, so each file gets one warning of each kind.
    let mut habits: IndexMap<(FileId, Rule), Diagnostic> = IndexMap::default();
    let defaults = model
        .index
        .properties
        .iter()
        .filter_map(|property| optional_with_default(property));
    let collections = model
        .index
        .schemas
        .iter()
        .filter_map(|(written, schema)| lacks_entry_schema(model, written, schema));
    let collection_types = leaves
        .iter()
        .filter_map(|&id| collection_type_lacks_entry_schema(model, id));
    for fault in defaults
        .chain(collections)
        .chain(collection_types)
        .filter(|fault| model.language_at(fault.span).requires_schemas)
    {
        match habits.get_mut(&(fault.span.file, fault.rule)) {
            Some(first) => first.related.push((fault.span, "and here".to_owned())),
            None => _ = habits.insert((fault.span.file, fault.rule), fault),
        }
    }
    report.extend(habits.into_values());
}

/// 1.3 section 3.7.6.3, 2.0 section 9.2
fn empty_data_type(model: SemanticModel, id: TypeId) -> Option<Diagnostic> {
    let definition = model.types.scope.definition(id);
    let name = &definition.name;
    if !definition.members.properties.is_empty()
        || definition.members.is_flawed
        || model.types.scope.is_normative(TypeKind::Data, name)
    {
        return None;
    }
    if definition.derived_from.is_none() {
        let message = format!("the data type `{name}` needs `derived_from` or a property");
        return Some(Diagnostic::warning(Rule::MissingKeyname, name.span(), message));
    }
    let properties = definition
        .body
        .entry("properties")
        .filter(|properties| properties.value.as_map().is_some())?;
    Some(Diagnostic::warning(
        Rule::InvalidDefinition,
        properties.key.span(),
        "the `properties` of a data type cannot be empty",
    ))
}

/// The schema of a key or an entry names a type, unless it refines one that does (2.0 section 9.3).
fn untyped(model: SemanticModel, written: &SchemaDefinition, part: &Schema, whole: &Schema) -> Option<Diagnostic> {
    let is_typed_by_the_whole = whole.data_type.is_none_or(|id| !model.types.scope.is_language_type(id));
    // In 1.x, the type is `string` then.
    let span = written.span.filter(|&span| model.language_at(span).requires_schemas)?;
    (written.type_name.is_none() && part.data_type.is_none() && !is_typed_by_the_whole)
        .then(|| Diagnostic::warning(Rule::MissingKeyname, span, "a schema needs `type`"))
}

/// 2.0 section 9.3
fn optional_with_default(property: &Property) -> Option<Diagnostic> {
    let default = property.definition.default.as_ref().filter(|_| !property.is_required)?;
    let message = format!(
        "`{}` is not required, so TOSCA 2.0 does not apply its default",
        property.name()
    );
    let diagnostic = Diagnostic::warning(Rule::InvalidDefinition, default.span(), message);
    Some(diagnostic.help("make it required; with a default, a template may still leave it out"))
}

/// 2.0 section 9.3
fn lacks_entry_schema(model: SemanticModel, written: &SchemaDefinition, schema: &Schema) -> Option<Diagnostic> {
    let type_name = written.type_name.as_ref().filter(|_| schema.entry.is_none())?;
    // A data type that leaves it out is reported where it is defined.
    let data_type = schema.data_type.filter(|&id| model.types.scope.is_language_type(id))?;
    needs_entry_schema(model, data_type, type_name)
}

fn collection_type_lacks_entry_schema(model: SemanticModel, id: TypeId) -> Option<Diagnostic> {
    let definition = Some(model.types.scope.definition(id)).filter(|definition| !definition.members.is_flawed)?;
    needs_entry_schema(model, id, definition.derived_from.as_ref()?)
}

fn needs_entry_schema(model: SemanticModel, id: TypeId, written: &Name) -> Option<Diagnostic> {
    let data_type = &model.types[id];
    (matches!(data_type.primitive, Some(Primitive::List | Primitive::Map)) && data_type.schema.entry.is_none()).then(
        || {
            let message = format!("in TOSCA 2.0, a `{written}` needs `entry_schema` to say what its entries are");
            Diagnostic::warning(Rule::MissingKeyname, written.span(), message)
        },
    )
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_habit_is_reported_once_in_a_file() {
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
