//! The `units`, `prefixes`, `canonical_unit` or `data_type` of a scalar type are invalid (2.0 section 9.1.2.2).
//!
//! Each unit and each prefix has a multiplier, as in `units: { g: 1, kg: 1000 }`. The canonical unit is the one whose
//! multiplier is 1. One mistake here tends to cause others, so only the first is reported.

use std::collections::{HashMap, HashSet};

use tela_tosca::ast::TypeDefinition;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Owner, SemanticModel};
use tela_tosca::types::{Primitive, Schema, Types, ValueKinds};
use tela_yaml::{Entry, Node, parse_number};

use super::invalid_definition;
use crate::Report;
use crate::value_checker::ValueChecker;

/// The most combinations of a prefix and a unit that are searched for the multiplier 1.
const MAX_UNITS: usize = 10_000;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    for id in types.scope.type_ids() {
        if types.scope.is_primitive_type(id) || !types[id].members.is_complete {
            continue;
        }

        let count_before = report.len();
        check_multipliers(model, id, report);
        if report.len() == count_before {
            let problem = invalid_keynames(types, id)
                .or_else(|| invalid_unit_name(types.scope.definition(id)))
                .or_else(|| invalid_unit_for_prefixes(types, id))
                .or_else(|| changed_multiplier(types, id));
            report.extend(problem);
        }
    }
}

/// Checks that each multiplier is a number of the scalar's `data_type`.
fn check_multipliers(model: SemanticModel, id: TypeId, report: &mut Report) {
    let types = model.types;
    let schema = number_schema(types, id);
    if types[id].primitive != Some(Primitive::Scalar) || !types.kinds(&schema).may_be(ValueKinds::NUMBER) {
        return;
    }

    let definition = types.scope.definition(id);
    let mut checker = ValueChecker::new(model, Owner::Type, report);
    for entry in units_and_prefixes(definition) {
        let name = entry.key.name().unwrap_or_else(|| definition.name.clone());
        if Primitive::Float.accepts(&entry.value, model.version_at(entry.value.span())) {
            checker.check_value(&name, &entry.value, &schema);
        } else {
            checker.report_wrong_primitive(&name, &entry.value, Primitive::Float);
        }
    }
}

fn invalid_keynames(types: &Types, id: TypeId) -> Option<Diagnostic> {
    let definition = types.scope.definition(id);
    if types[id].primitive != Some(Primitive::Scalar) {
        return scalar_keynames_in_other_type(definition);
    }

    if let Some(data_type) = &definition.schema.type_name
        && !types.kinds(&number_schema(types, id)).may_be(ValueKinds::NUMBER)
    {
        let message = format!("the number of a scalar is an integer or a float, which `{data_type}` is not");
        return Some(invalid_definition(data_type, message));
    }

    match types[id].derivation.parent() {
        Some(parent) if types[parent].units.all().next().is_some() => changed_keyname(types, id, parent),
        _ => invalid_canonical_unit(types, id),
    }
}

fn scalar_keynames_in_other_type(definition: &TypeDefinition) -> Option<Diagnostic> {
    let has_scalar_keynames = units_and_prefixes(definition).next().is_some()
        || definition.schema.type_name.is_some()
        || definition.canonical_unit.is_some();
    has_scalar_keynames.then(|| {
        let name = &definition.name;
        invalid_definition(
            name,
            format!("`{name}` has the keynames of a scalar, but does not derive from `scalar`"),
        )
    })
}

/// A type whose parent has units must keep the parent's `data_type` and `canonical_unit`.
fn changed_keyname(types: &Types, id: TypeId, parent: TypeId) -> Option<Diagnostic> {
    let definition = types.scope.definition(id);

    let inherited_type = types[parent].schema.data_type;
    let changed_type = definition.schema.type_name.as_ref().filter(|written| {
        let repeats_default = inherited_type.is_none() && written.as_str() == "float";
        types[id].schema.data_type != inherited_type && !repeats_default
    });
    let inherited_unit = types
        .ancestry(parent)
        .find_map(|ancestor| types.scope.definition(ancestor).canonical_unit.as_ref());
    let changed_unit = definition
        .canonical_unit
        .as_ref()
        .filter(|&written| Some(written) != inherited_unit);

    let changed = changed_type.or(changed_unit)?;
    let message = format!(
        "`{}` cannot change the `data_type` or `canonical_unit` of `{}`",
        definition.name,
        types.name(parent)
    );
    Some(invalid_definition(changed, message))
}

/// A type that inherits no units must define some, and it must be clear which of them is canonical.
fn invalid_canonical_unit(types: &Types, id: TypeId) -> Option<Diagnostic> {
    let definition = types.scope.definition(id);
    let name = &definition.name;
    let units = &types[id].units;

    match definition.units.as_slice() {
        [] => {
            return Some(invalid_definition(
                name,
                format!("the scalar type `{name}` needs `units`"),
            ));
        }
        [_, second, ..] if !definition.prefixes.is_empty() => return Some(several_units_with_prefixes(second)),
        _ => {}
    }

    if let Some(unit) = &definition.canonical_unit {
        let Some(multiplier) = units.factor(unit.as_str()) else {
            return Some(invalid_definition(unit, format!("`{unit}` is not a unit of `{name}`")));
        };
        if multiplier != 1.0 {
            let message = format!("the canonical unit must have the multiplier 1, which `{unit}` does not");
            return Some(invalid_definition(unit, message));
        }
    }

    let candidates = units.all().take(MAX_UNITS).filter(|&(_, multiplier)| multiplier == 1.0);
    let message = match candidates.count() {
        0 => format!("`{name}` needs a unit whose multiplier is 1"),
        2.. if definition.canonical_unit.is_none() => {
            format!("several units of `{name}` have the multiplier 1, so it needs `canonical_unit`")
        }
        _ => return None,
    };
    Some(invalid_definition(name, message))
}

fn invalid_unit_name(definition: &TypeDefinition) -> Option<Diagnostic> {
    let has_white_space = |entry: &&Entry| entry.key.text().is_some_and(|name| name.contains(char::is_whitespace));
    if let Some(entry) = units_and_prefixes(definition).find(has_white_space) {
        return Some(invalid_at(&entry.key, "a unit has no white space"));
    }
    let unnamed = definition
        .units
        .iter()
        .find(|unit| unit.key.text().is_none_or(str::is_empty))?;
    Some(invalid_at(&unnamed.key, "a unit needs a name"))
}

/// Prefixes apply to a single unit, whose own multiplier is 1. Both the unit and the prefixes may be inherited.
fn invalid_unit_for_prefixes(types: &Types, id: TypeId) -> Option<Diagnostic> {
    let definition = types.scope.definition(id);
    let first_added = units_and_prefixes(definition).next()?;
    let ancestry = || types.ancestry(id).map(|ancestor| types.scope.definition(ancestor));
    if ancestry().all(|ancestor| ancestor.prefixes.is_empty()) {
        return None;
    }

    let all_units = ancestry().flat_map(|ancestor| &ancestor.units);
    let unit_names: HashSet<Option<&str>> = all_units.map(|unit| unit.key.text()).collect();
    if unit_names.len() > 1 {
        return Some(several_units_with_prefixes(first_added));
    }
    let scaled = definition.units.iter().find(|unit| multiplier(unit) != Some(1.0))?;
    Some(invalid_at(
        &scaled.value,
        "the unit of a scalar type with `prefixes` has the multiplier 1",
    ))
}

/// A derived type may add units and prefixes, but may not give an inherited one another multiplier.
fn changed_multiplier(types: &Types, id: TypeId) -> Option<Diagnostic> {
    let definition = types.scope.definition(id);
    types.ancestry(id).skip(1).find_map(|ancestor| {
        let ancestor = types.scope.definition(ancestor);
        let changed = first_changed_entry(&definition.units, &ancestor.units)
            .or_else(|| first_changed_entry(&definition.prefixes, &ancestor.prefixes))?;
        let name = changed.key.text().unwrap_or_default();
        let message = format!(
            "`{name}` has another multiplier in `{}`, which cannot be changed",
            ancestor.name
        );
        Some(invalid_at(&changed.key, &message))
    })
}

fn first_changed_entry<'a>(entries: &'a [Entry], inherited: &[Entry]) -> Option<&'a Entry> {
    let inherited: HashMap<_, _> = inherited
        .iter()
        .map(|entry| (entry.key.text(), multiplier(entry)))
        .collect();
    entries.iter().find(|entry| {
        let old = inherited.get(&entry.key.text());
        old.is_some_and(|&old| old != multiplier(entry))
    })
}

/// The schema of the number in the values of a scalar type.
fn number_schema(types: &Types, id: TypeId) -> Schema {
    Schema {
        data_type: types[id].schema.data_type,
        ..Schema::default()
    }
}

fn units_and_prefixes(definition: &TypeDefinition) -> impl Iterator<Item = &Entry> {
    definition.units.iter().chain(&definition.prefixes)
}

fn multiplier(entry: &Entry) -> Option<f64> {
    entry.value.text().and_then(parse_number)
}

fn several_units_with_prefixes(entry: &Entry) -> Diagnostic {
    invalid_at(&entry.key, "a scalar type with `prefixes` has only one unit")
}

fn invalid_at(place: &Node, message: &str) -> Diagnostic {
    Diagnostic::error(Rule::InvalidDefinition, place.span(), message)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
