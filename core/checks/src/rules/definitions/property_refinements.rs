//! A property, an attribute, a parameter or a data type changes what it inherits instead of narrowing it
//! (2.0 section 9.3).

use tela_tosca::ast::{Clause, SchemaDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{Property, Schema, ValueShape};
use tela_yaml::{Name, Node, Value};

use super::{TypeRefinement, invalid_refinement};
use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    for property in &model.index.properties {
        let schema = RefinedSchema {
            model,
            name: property.name(),
            written: &property.definition.schema,
            resolved: &property.schema,
        };
        if let Some(inherited) = &property.refines {
            schema.check_type(&inherited.schema, report);
            report.extend(changed_fixed_value(model, property, inherited));
            report.extend(no_longer_required(model, property, inherited));
            report.extend(schema.wider_range(&inherited.schema));
        } else {
            // Even a new property refines the key and entry schemas of its data type.
            let inherited = Schema {
                data_type: property.schema.data_type,
                ..Schema::default()
            };
            schema.check_keys_and_entries(&inherited, report);
        }
    }

    for id in types.scope.type_ids_of_kind(TypeKind::Data) {
        let definition = types.scope.definition(id);
        let schema = RefinedSchema {
            model,
            name: &definition.name,
            written: &definition.schema,
            resolved: &types[id].schema,
        };
        let inherited = Schema {
            data_type: types[id].derivation.parent(),
            ..Schema::default()
        };
        schema.check_keys_and_entries(&inherited, report);
        report.extend(schema.wider_range(&inherited));
    }
}

/// A schema that is compared with the one that it refines.
#[derive(Clone, Copy)]
struct RefinedSchema<'a> {
    model: SemanticModel<'a>,
    /// The name of the property or the data type that the schema is part of.
    name: &'a Name,
    written: &'a SchemaDefinition,
    resolved: &'a Schema,
}

impl RefinedSchema<'_> {
    /// Checks that the type narrows the inherited one and, if it does, that the types of keys and entries do too.
    fn check_type(self, inherited: &Schema, report: &mut Report) {
        let refinement = TypeRefinement {
            written: self.written.type_name.as_ref(),
            refined: self.resolved.data_type,
            inherited: inherited.data_type,
        };
        match refinement.unrelated_type(self.model, self.name) {
            Some(diagnostic) => report.push(diagnostic),
            None => self.check_keys_and_entries(inherited, report),
        }
    }

    fn check_keys_and_entries(self, inherited: &Schema, report: &mut Report) {
        let inherited_form = self.model.types.shape(inherited);
        if let (Some(written), Some(resolved)) = (&self.written.key, &self.resolved.key)
            && let ValueShape::Map { key: inherited_key, .. } = inherited_form
        {
            let key = Self {
                written,
                resolved,
                ..self
            };
            key.check_type(inherited_key, report);
        }
        if let (Some(written), Some(resolved)) = (&self.written.entry, &self.resolved.entry) {
            let entry = Self {
                written,
                resolved,
                ..self
            };
            entry.check_type(inherited_form.entry_schema(None), report);
        }
    }

    /// Warns of the first `in_range` that is not within an inherited range (1.3 section 3.6.3.1).
    fn wider_range(self, inherited: &Schema) -> Option<Diagnostic> {
        let types = self.model.types;
        let is_less = |first: &Node, second: &Node| match (first.text(), second.text()) {
            (Some("UNBOUNDED"), _) => false,
            (_, Some("UNBOUNDED")) => true,
            _ => {
                let order = types.compare(
                    &types.literal_value(first, inherited),
                    &types.literal_value(second, inherited),
                );
                order.is_some_and(|order| order.is_lt())
            }
        };

        self.written.clauses.iter().find_map(|clause| {
            let [lower, upper] = range_bounds(clause)?;
            let exceeded = types.clauses(inherited).find(|outer| {
                range_bounds(outer).is_some_and(|[min, max]| is_less(lower, min) || is_less(max, upper))
            })?;
            let message = format!("this range is not within the inherited `{exceeded}`, which still applies");
            Some(Diagnostic::warning(Rule::InvalidRefinement, clause.span(), message))
        })
    }
}

/// The lower and the upper bound of an `in_range` constraint.
fn range_bounds(clause: &Clause) -> Option<&[Node; 2]> {
    match clause {
        Clause::Constraint { operand, .. } if clause.operator() == "in_range" => operand.items().try_into().ok(),
        _ => None,
    }
}

fn changed_fixed_value(model: SemanticModel, property: &Property, inherited: &Property) -> Option<Diagnostic> {
    let name = property.name();
    let fixed = inherited.fixed.as_ref()?;
    let new_value = property
        .definition
        .value
        .as_ref()
        .or(property.definition.default.as_ref())?;

    // Fixed values came with 1.3 (section 3.6.10.6), where an input in the short notation is still commonly replaced.
    let language = model.language_at(name.span());
    let is_final = language.has_fixed_values && (language.fixes_short_parameters || !inherited.definition.is_short);
    if !is_final || Value::of(new_value) == Value::of(fixed) {
        return None;
    }

    let message = format!("the parent type fixes the value of `{name}`");
    let diagnostic = Diagnostic::error(Rule::FixedValue, name.span(), message);
    Some(
        diagnostic
            .related(fixed.span(), "it is fixed here")
            .warning_if_lenient(language),
    )
}

fn no_longer_required(model: SemanticModel, property: &Property, inherited: &Property) -> Option<Diagnostic> {
    if property.is_required || !inherited.is_required {
        return None;
    }
    let written = property.definition.required.as_ref()?.name()?;
    let message = format!(
        "`{}` is required in the parent type, and cannot become optional",
        property.name()
    );
    Some(invalid_refinement(model, &written, message))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_refinement_may_only_narrow() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Port: { derived_from: integer }
            node_types:
              Base:
                properties:
                  port: { type: integer }
                  name: { type: string }
              Derived:
                derived_from: Base
                properties:
                  port: { type: Port, default: 80 }
                  name:
                    type: integer  #! invalid-refinement: `integer` does not derive from `string`, which `name` has in the parent type
                    required: false  #! invalid-refinement: `name` is required in the parent type, and cannot become optional
        "});
    }

    #[test]
    fn the_schemas_of_keys_and_entries_only_narrow_too() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Word: { derived_from: string }
              Words: { derived_from: list, entry_schema: Word }
              Texts: { derived_from: Words, entry_schema: string }  #! invalid-refinement: `string` does not derive from `Word`, which `Texts` has in the parent type
            node_types:
              Base:
                properties:
                  table: { type: map, key_schema: Word, entry_schema: { type: list, entry_schema: integer } }
              Derived:
                derived_from: Base
                properties:
                  table:
                    key_schema: string  #! invalid-refinement: `string` does not derive from `Word`, which `table` has in the parent type
                    entry_schema: { type: list, entry_schema: float }  #! invalid-refinement: `float` does not derive from `integer`, which `table` has in the parent type
        "});
    }

    #[test]
    fn in_1_3_a_range_narrows_and_a_value_is_final() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            node_types:
              Base:
                properties:
                  size: { type: integer, constraints: [in_range: [1, 8]] }
                  mode: { type: string, value: fast }
              Derived:
                derived_from: Base
                properties:
                  size: { constraints: [in_range: [2, 9]] }  #! invalid-refinement (warning): this range is not within the inherited `in_range: [1, 8]`, which still applies
                  mode: slow  #! fixed-value (warning): the parent type fixes the value of `mode`
        "});
    }
}
