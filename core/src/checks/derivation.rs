//! Types that derive from themselves, and definitions that change what they should only narrow.

use super::{Facts, Report};
use crate::diagnostic::{Diagnostic, Rule};
use crate::model::{Definitions, TypeDefinition, TypeKind};
use crate::project::TypeId;
use crate::types::{Lineage, Members, Property, Type, Wanted};
use crate::yaml::{Name, Value};

pub(super) fn check(facts: Facts, report: &mut Report) {
    let types = facts.types;
    for id in types.scope.type_ids() {
        let definition = types.scope.definition(id);
        let Some(parent) = &definition.derived_from else { continue };
        match types[id].lineage {
            Lineage::Parent(parent) => features(facts, definition, &types[id], &types[parent], report),
            Lineage::Cycle => report.push(Diagnostic::error(
                Rule::DerivationCycle,
                parent.span(),
                format!("`{}` derives from itself", definition.name),
            )),
            Lineage::TooDeep => report.push(Diagnostic::error(
                Rule::Limit,
                parent.span(),
                "derivation goes past the limit of 128 ancestors",
            )),
            Lineage::Root | Lineage::UnknownParent => {}
        }
    }
    for property in &facts.index.properties {
        if let Some(inherited) = &property.refines {
            refinement(facts, property, inherited, report);
        }
    }
}

fn refinement(facts: Facts, property: &Property, inherited: &Property, report: &mut Report) {
    let (name, definition) = (property.name(), &property.definition);
    report.extend(widens(
        facts,
        name,
        definition.schema.type_name.as_ref(),
        property.schema.data_type,
        inherited.schema.data_type,
    ));
    if let Some((entry, (own, inherited))) =
        definition.schema.entry.as_ref().zip(property.schema.entry.as_ref().zip(inherited.schema.entry.as_ref()))
    {
        report.extend(widens(facts, name, entry.type_name.as_ref(), own.data_type, inherited.data_type));
    }
    if let Some(fixed) = inherited.fixed.as_ref().filter(|_| facts.version(name.span()).is_2())
        && let Some(value) = definition.value.as_ref().or(definition.default.as_ref())
        && Value::of(value) != Value::of(fixed)
    {
        report.push(
            Diagnostic::error(Rule::FixedValue, name.span(), format!("the parent type fixes the value of `{name}`"))
                .related(fixed.span(), "it is fixed here"),
        );
    }
    if let Some(required) = definition.required.as_ref().filter(|_| inherited.is_required && !property.is_required) {
        let message = format!("`{name}` is required in the parent type, and cannot become optional");
        report.push(
            Diagnostic::error(Rule::InvalidRefinement, required.span(), message)
                .tolerated_if(!facts.version(name.span()).is_2()),
        );
    }
}

fn features(facts: Facts, definition: &TypeDefinition, own: &Type, parent: &Type, report: &mut Report) {
    restrictions(facts, &definition.members, &parent.members, report);
    for capability in &definition.capabilities {
        let name = &capability.name;
        if let Some((own, inherited)) = own.capabilities.get(name).zip(parent.capabilities.get(name)) {
            report.extend(widens(facts, name, capability.type_name.as_ref(), own.members.of, inherited.members.of));
        }
    }
    let capability_type = |wanted: &Wanted| if let Wanted::OfType(id) = wanted { Some(*id) } else { None };
    for requirement in &definition.requirements {
        let name = &requirement.name;
        let Some((own, inherited)) = own.requirements.get(name).zip(parent.requirements.get(name)) else { continue };
        if !own.count.is_within(inherited.count) {
            let message = format!(
                "`{name}` may be assigned {} times, which is not within the {} of the parent type",
                own.count, inherited.count
            );
            report.push(
                Diagnostic::error(Rule::InvalidRefinement, name.span(), message)
                    .tolerated_if(!facts.version(name.span()).is_2()),
            );
        }
        let refinements = [
            (&requirement.capability, capability_type(&own.capability), capability_type(&inherited.capability)),
            (&requirement.node, own.node, inherited.node),
            (&requirement.relationship, own.relationship.of, inherited.relationship.of),
        ];
        report.extend(
            refinements
                .into_iter()
                .find_map(|(written, own, inherited)| widens(facts, name, written.as_ref(), own, inherited)),
        );
    }
}

/// A list of valid types may only get narrower.
fn restrictions(facts: Facts, definitions: &Definitions, inherited: &Members, report: &mut Report) {
    let types = facts.types;
    for (restriction, name) in definitions
        .restrictions
        .iter()
        .flat_map(|(restriction, names)| names.iter().map(move |name| (*restriction, name)))
    {
        let named: Vec<TypeId> =
            TypeKind::ALL.into_iter().filter_map(|kind| types.lookup(name, kind).found()).collect();
        if !named.is_empty() && !named.into_iter().any(|id| inherited.allows(restriction, id, types)) {
            let message = format!("`{name}` is not among the types that the parent type allows here");
            report.push(
                Diagnostic::error(Rule::InvalidRefinement, name.span(), message)
                    .tolerated_if(!facts.version(name.span()).is_2()),
            );
        }
    }
}

/// Tools for 1.x let a derived type replace a definition.
fn widens(
    facts: Facts,
    name: &Name,
    written: Option<&Name>,
    own: Option<TypeId>,
    inherited: Option<TypeId>,
) -> Option<Diagnostic> {
    let (written, own, inherited) = (written?, own?, inherited?);
    (!facts.types.is_a(own, inherited)).then(|| {
        let message = format!(
            "`{written}` does not derive from `{}`, which `{name}` has in the parent type",
            facts.types.name(inherited)
        );
        Diagnostic::error(Rule::InvalidRefinement, written.span(), message)
            .tolerated_if(!facts.version(name.span()).is_2())
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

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
    fn a_cycle_is_one_error() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            node_types:
              A: { derived_from: B }
              B: { derived_from: A }  #! derivation-cycle: `B` derives from itself
            service_template:
              node_templates:
                a: { type: A, properties: { unknowable: 1 } }
        "});
    }
}
