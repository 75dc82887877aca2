//! Data types, schemas and properties that leave open what the specification wants said, or that say it in vain.
//!
//! Published profiles and the OASIS suite do all of this, so these are warnings.

use std::collections::HashSet;

use super::{Facts, Report};
use crate::diagnostic::{Diagnostic, Rule};
use crate::model::TypeKind;
use crate::project::TypeId;
use crate::tables::IndexMap;
use crate::text::FileId;
use crate::types::{Form, Property};

pub(super) fn check(facts: Facts, report: &mut Report) {
    let types = facts.types;
    let parents: HashSet<TypeId> = types.scope.type_ids().filter_map(|id| types[id].lineage.parent()).collect();
    // A type that others derive from may well be empty.
    report
        .extend(types.scope.type_ids().filter(|id| !parents.contains(id)).filter_map(|id| empty_data_type(facts, id)));

    // Whoever writes one of these writes many, so each file gets one warning of each kind.
    let mut habits: IndexMap<(FileId, Rule), Diagnostic> = IndexMap::default();
    for property in facts.index.properties.iter().filter(|property| facts.version(property.name().span()).is_2()) {
        for fault in [optional_with_default(property), lacks_entry_schema(facts, property)].into_iter().flatten() {
            match habits.get_mut(&(fault.span.file, fault.rule)) {
                Some(first) => first.related.push((fault.span, "and here".to_owned())),
                None => _ = habits.insert((fault.span.file, fault.rule), fault),
            }
        }
    }
    report.extend(habits.into_values());
}

/// 1.3 section 3.7.6.3, 2.0 section 9.2
fn empty_data_type(facts: Facts, id: TypeId) -> Option<Diagnostic> {
    let definition = facts.types.scope.definition(id);
    let is_empty = definition.derived_from.is_none() && definition.members.properties.is_empty();
    let is_normative = facts.types.scope.is_normative(TypeKind::Data, &definition.name);
    (definition.kind == TypeKind::Data && is_empty && !is_normative && !definition.members.is_flawed).then(|| {
        let message = format!("the data type `{}` needs `derived_from` or a property", definition.name);
        Diagnostic::warning(Rule::MissingKeyname, definition.name.span(), message)
    })
}

/// 2.0 section 9.3
fn optional_with_default(property: &Property) -> Option<Diagnostic> {
    let default = property.definition.default.as_ref().filter(|_| !property.is_required)?;
    let message = format!("`{}` is not required, so TOSCA 2.0 does not apply its default", property.name());
    let diagnostic = Diagnostic::warning(Rule::InvalidDefinition, default.span(), message);
    Some(diagnostic.help("make it required; with a default, a template may still leave it out"))
}

/// 2.0 section 9.3
fn lacks_entry_schema(facts: Facts, property: &Property) -> Option<Diagnostic> {
    let (types, schema) = (facts.types, &property.schema);
    let written = property.definition.schema.type_name.as_ref().filter(|_| !property.definition.is_flawed)?;
    let is_collection = matches!(types.form(schema), Form::List(_) | Form::Map { .. });
    let has_entries = schema.entry.is_some() || types[schema.data_type?].schema.entry.is_some();
    (is_collection && !has_entries).then(|| {
        let message = format!("`{}` needs `entry_schema` in TOSCA 2.0, to say what its entries are", property.name());
        Diagnostic::warning(Rule::MissingKeyname, written.span(), message)
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

    #[test]
    fn a_habit_is_reported_once_in_a_file() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Root: {}
              Nothing: {}  #! missing-keyname (warning): the data type `Nothing` needs `derived_from` or a property
              Settings:
                derived_from: Root
                properties:
                  names: { type: list }  #! missing-keyname (warning): `names` needs `entry_schema` in TOSCA 2.0, to say what its entries are
                  tags: { type: map }
                  port: { type: integer, required: false, default: 80 }  #! invalid-definition (warning): `port` is not required, so TOSCA 2.0 does not apply its default | make it required; with a default, a template may still leave it out
                  host: { type: string, required: false, default: here }
        "});
    }
}
