//! Properties, attributes, parameters and schemas that change what they should only narrow (2.0 section 9.3).

use tela_tosca::ast::{Clause, SchemaDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::types::{Form, Property, Schema};
use tela_yaml::{Name, Node, Value};

use super::derivation::{invalid_refinement, widens};
use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    for property in &model.index.properties {
        let (name, written) = (property.name(), &property.definition.schema);
        let Some(inherited) = &property.refines else {
            // A definition also refines the schemas that its data type has.
            let of_the_type = Schema {
                data_type: property.schema.data_type,
                ..Schema::default()
            };
            parts(model, name, written, &property.schema, &of_the_type, report);
            continue;
        };
        schema(model, name, written, &property.schema, &inherited.schema, report);
        report.extend(fixed_value(model, property, inherited));
        report.extend(required(model, property, inherited));
        report.extend(
            written
                .clauses
                .iter()
                .find_map(|clause| wider_range(model, clause, &inherited.schema)),
        );
    }
    for id in types
        .scope
        .type_ids()
        .filter(|&id| types.scope.definition(id).kind == TypeKind::Data)
    {
        let definition = types.scope.definition(id);
        let of_the_parent = Schema {
            data_type: types[id].lineage.parent(),
            ..Schema::default()
        };
        parts(
            model,
            &definition.name,
            &definition.schema,
            &types[id].schema,
            &of_the_parent,
            report,
        );
        report.extend(
            definition
                .schema
                .clauses
                .iter()
                .find_map(|clause| wider_range(model, clause, &of_the_parent)),
        );
    }
}

fn schema(
    model: SemanticModel,
    name: &Name,
    written: &SchemaDefinition,
    own: &Schema,
    inherited: &Schema,
    report: &mut Report,
) {
    match widens(
        model,
        name,
        written.type_name.as_ref(),
        own.data_type,
        inherited.data_type,
    ) {
        Some(diagnostic) => report.push(diagnostic),
        None => parts(model, name, written, own, inherited, report),
    }
}

/// The schemas of the keys and the entries.
fn parts(
    model: SemanticModel,
    name: &Name,
    written: &SchemaDefinition,
    own: &Schema,
    inherited: &Schema,
    report: &mut Report,
) {
    let form = model.types.form(inherited);
    if let (Some(written), Some(own), Form::Map { key, .. }) = (&written.key, &own.key, form) {
        schema(model, name, written, own, key, report);
    }
    if let (Some(written), Some(own)) = (&written.entry, &own.entry) {
        schema(model, name, written, own, form.entry(None), report);
    }
}

fn fixed_value(model: SemanticModel, property: &Property, inherited: &Property) -> Option<Diagnostic> {
    let (name, definition) = (property.name(), &property.definition);
    let (fixed, value) = (
        inherited.fixed.as_ref()?,
        definition.value.as_ref().or(definition.default.as_ref())?,
    );
    let language = model.language_at(name.span());
    // Fixed values came with 1.3 (section 3.6.10.6). There, an input in the short notation is commonly replaced.
    let is_final = language.has_fixed_values && (language.fixes_short_parameters || !inherited.definition.is_short);
    (is_final && Value::of(value) != Value::of(fixed)).then(|| {
        Diagnostic::error(
            Rule::FixedValue,
            name.span(),
            format!("the parent type fixes the value of `{name}`"),
        )
        .related(fixed.span(), "it is fixed here")
        .tolerated_in(language)
    })
}

fn required(model: SemanticModel, property: &Property, inherited: &Property) -> Option<Diagnostic> {
    let written = property
        .definition
        .required
        .as_ref()
        .filter(|_| inherited.is_required && !property.is_required)?;
    let message = format!(
        "`{}` is required in the parent type, and cannot become optional",
        property.name()
    );
    Some(invalid_refinement(model, &written.name()?, message))
}

/// A refinement may only restrict a range (1.3 section 3.6.3.1).
fn wider_range(model: SemanticModel, clause: &Clause, inherited: &Schema) -> Option<Diagnostic> {
    let types = model.types;
    let [lower, upper] = bounds(clause)?;
    let is_below = |a: &Node, b: &Node| match (a.text(), b.text()) {
        (Some("UNBOUNDED"), _) => false,
        (_, Some("UNBOUNDED")) => true,
        _ => types
            .compare(&types.literal(a, inherited), &types.literal(b, inherited))
            .is_some_and(|order| order.is_lt()),
    };
    let is_exceeded =
        |outer: &&Clause| bounds(outer).is_some_and(|[least, most]| is_below(lower, least) || is_below(most, upper));
    let outer = types.clauses(inherited).find(is_exceeded)?;
    let message = format!("this range is not within the inherited `{outer}`, which still applies");
    Some(Diagnostic::warning(Rule::InvalidRefinement, clause.span(), message))
}

fn bounds(clause: &Clause) -> Option<&[Node; 2]> {
    match clause {
        Clause::Constraint { operand, .. } if clause.operator() == "in_range" => operand.items().try_into().ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
