//! Scalar types whose units do not add up (2.0 section 9.1.2.2).

use std::collections::HashMap;

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::topology::Owner;
use tela_tosca::types::{Kinds, Primitive, Schema};
use tela_yaml::{Entry, Name, Node, number};

use super::values::Checker;
use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    for id in types
        .scope
        .type_ids()
        .filter(|&id| !types.scope.is_language_type(id) && types[id].members.is_complete)
    {
        let definition = types.scope.definition(id);
        let number = Schema {
            data_type: types[id].schema.data_type,
            ..Schema::default()
        };
        let before = report.len();
        if types[id].primitive == Some(Primitive::Scalar) && types.kinds(&number).may_be(Kinds::NUMBER) {
            let mut checker = Checker::new(model, Owner::Type, report);
            for entry in definition.units.iter().chain(&definition.prefixes) {
                checker.multiplier(
                    &entry.key.name().unwrap_or(definition.name.clone()),
                    &entry.value,
                    &number,
                );
            }
        }
        if report.len() == before {
            report.extend(
                fault(model, id, &number)
                    .or_else(|| unit_fault(model, id))
                    .map(|(node, message)| Diagnostic::error(Rule::InvalidDefinition, node.span(), message)),
            );
        }
    }
}

fn fault<'a>(model: SemanticModel<'a>, id: TypeId, number: &Schema) -> Option<(&'a Node, String)> {
    let types = model.types;
    let (definition, own) = (types.scope.definition(id), &types[id]);
    let (name, data_type, canonical) = (
        &definition.name,
        definition.schema.type_name.as_ref(),
        definition.canonical_unit.as_ref(),
    );
    if own.primitive != Some(Primitive::Scalar) {
        let scalar_only = definition
            .units
            .iter()
            .chain(&definition.prefixes)
            .map(|entry| &entry.key)
            .chain(data_type.or(canonical).map(Name::node))
            .next();
        return scalar_only.map(|_| {
            (
                name.node(),
                format!("`{name}` has the keynames of a scalar, but does not derive from `scalar`"),
            )
        });
    }
    if let Some(data_type) = data_type.filter(|_| !types.kinds(number).may_be(Kinds::NUMBER)) {
        return Some((
            data_type.node(),
            format!("the number of a scalar is an integer or a float, which `{data_type}` is not"),
        ));
    }
    let parent = own
        .lineage
        .parent()
        .filter(|&parent| types[parent].units.all().next().is_some());
    let inherited_unit = parent.and_then(|parent| {
        types
            .ancestry(parent)
            .find_map(|id| types.scope.definition(id).canonical_unit.as_ref())
    });
    if let Some(parent) = parent {
        let is_plain_float =
            types[parent].schema.data_type.is_none() && data_type.is_some_and(|name| name.as_str() == "float");
        let changed = data_type
            .filter(|_| types[parent].schema.data_type != number.data_type && !is_plain_float)
            .or(canonical.filter(|_| canonical != inherited_unit));
        return changed.map(|changed| {
            (
                changed.node(),
                format!(
                    "`{name}` cannot change the `data_type` or `canonical_unit` of `{}`",
                    types.name(parent)
                ),
            )
        });
    }
    let ones = own
        .units
        .all()
        .take(10_000)
        .filter(|&(_, factor)| factor == 1.0)
        .count();
    let (node, message) = match (canonical, definition.units.as_slice()) {
        (_, []) => (name.node(), format!("the scalar type `{name}` needs `units`")),
        (_, [_, second, ..]) if !definition.prefixes.is_empty() => (
            &second.key,
            "a scalar type with `prefixes` has only one unit".to_owned(),
        ),
        (Some(unit), _) if own.units.factor(unit.as_str()).is_none() => {
            (unit.node(), format!("`{unit}` is not a unit of `{name}`"))
        }
        (Some(unit), _) if own.units.factor(unit.as_str()) != Some(1.0) => (
            unit.node(),
            format!("the canonical unit must have the multiplier 1, which `{unit}` does not"),
        ),
        _ if ones == 0 => (name.node(), format!("`{name}` needs a unit whose multiplier is 1")),
        (None, _) if ones > 1 => (
            name.node(),
            format!("several units of `{name}` have the multiplier 1, so it needs `canonical_unit`"),
        ),
        _ => return None,
    };
    Some((node, message))
}

/// What is wrong with one of the units or prefixes that a type adds.
fn unit_fault<'a>(model: SemanticModel<'a>, id: TypeId) -> Option<(&'a Node, String)> {
    let types = model.types;
    let definition = types.scope.definition(id);
    let mut names = definition
        .units
        .iter()
        .chain(&definition.prefixes)
        .filter_map(|entry| Some((&entry.key, entry.key.text()?)));
    if let Some((key, _)) = names.find(|(_, text)| text.contains(char::is_whitespace)) {
        return Some((key, "a unit has no white space".to_owned()));
    }
    if let Some(unit) = definition
        .units
        .iter()
        .find(|unit| unit.key.text().is_none_or(str::is_empty))
    {
        return Some((&unit.key, "a unit needs a name".to_owned()));
    }

    // Prefixes multiply one unit, whose own multiplier is 1. Either may be inherited.
    let family = || types.ancestry(id).map(|id| types.scope.definition(id));
    if let Some(added) = definition.units.first().or(definition.prefixes.first())
        && family().any(|relative| !relative.prefixes.is_empty())
    {
        let units: HashMap<_, _> = family()
            .flat_map(|relative| &relative.units)
            .map(|unit| (unit.key.text(), unit))
            .collect();
        if units.len() > 1 {
            return Some((&added.key, "a scalar type with `prefixes` has only one unit".to_owned()));
        }
        if let Some(unit) = definition.units.iter().find(|unit| multiplier(unit) != Some(1.0)) {
            return Some((
                &unit.value,
                "the unit of a scalar type with `prefixes` has the multiplier 1".to_owned(),
            ));
        }
    }

    // A derived type may only add entries.
    for ancestor in types.ancestry(id).skip(1).map(|id| types.scope.definition(id)) {
        for (added, inherited) in [
            (&definition.units, &ancestor.units),
            (&definition.prefixes, &ancestor.prefixes),
        ] {
            let inherited: HashMap<_, _> = inherited
                .iter()
                .map(|entry| (entry.key.text(), multiplier(entry)))
                .collect();
            let is_changed = |entry: &&Entry| {
                inherited
                    .get(&entry.key.text())
                    .is_some_and(|old| *old != multiplier(entry))
            };
            if let Some(entry) = added.iter().find(is_changed) {
                let name = entry.key.text().unwrap_or_default();
                return Some((
                    &entry.key,
                    format!(
                        "`{name}` has another multiplier in `{}`, which cannot be changed",
                        ancestor.name
                    ),
                ));
            }
        }
    }
    None
}

fn multiplier(entry: &Entry) -> Option<f64> {
    entry.value.text().and_then(number)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_scalar_type_has_one_canonical_unit() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Mass: { derived_from: scalar, units: { g: 1 }, prefixes: { '': 1, k: 1000 } }
              Whole: { derived_from: Mass, data_type: integer }  #! invalid-definition: `Whole` cannot change the `data_type` or `canonical_unit` of `Mass`
              None: { derived_from: scalar, units: { dozen: 12 } }  #! invalid-definition: `None` needs a unit whose multiplier is 1
              Two: { derived_from: scalar, units: { a: 1, b: 1 } }  #! invalid-definition: several units of `Two` have the multiplier 1, so it needs `canonical_unit`
              Spaced: { derived_from: scalar, units: { l: 1, fl oz: 0.03 } }  #! invalid-definition: a unit has no white space
              Blank: { derived_from: scalar, units: { '': 1 } }  #! invalid-definition: a unit needs a name
              Binary: { derived_from: Mass, prefixes: { k: 1024 } }  #! invalid-definition: `k` has another multiplier in `Mass`, which cannot be changed
              Heavy: { derived_from: Mass, units: { t: 1000000 } }  #! invalid-definition: a scalar type with `prefixes` has only one unit
              Scaled: { derived_from: scalar, units: { g: 1000 }, prefixes: { m: 0.001 } }  #! invalid-definition: the unit of a scalar type with `prefixes` has the multiplier 1
              Half: { derived_from: scalar, data_type: integer, units: { a: 1, b: 0.5 } }  #! value-type: `b` takes an integer, but this is the number `0.5`
        "});
    }
}
