//! Types that derive from themselves, and definitions that change what they should only narrow.

use std::collections::HashMap;

use tela_tosca::ast::{Definitions, Trigger, TypeDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::types::{Lineage, Members, Type, Wanted};
use tela_yaml::{Name, Value};

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    for id in types.scope.type_ids() {
        let definition = types.scope.definition(id);
        let Some(parent) = &definition.derived_from else {
            continue;
        };
        match types[id].lineage {
            Lineage::Parent(parent) => {
                features(model, definition, &types[id], &types[parent], report);
                triggers(model, definition, parent, report);
            }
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
    for id in types.scope.type_ids() {
        for capability in &types.scope.definition(id).capabilities {
            if let Some(capability_type) = types[id]
                .capabilities
                .get(&capability.name)
                .and_then(|found| found.members.of)
            {
                let holder = format!("`{}`", types.name(capability_type));
                restrictions(
                    model,
                    &capability.members,
                    &types[capability_type].members,
                    &holder,
                    report,
                );
            }
        }
    }
}

fn features(model: SemanticModel, definition: &TypeDefinition, own: &Type, parent: &Type, report: &mut Report) {
    restrictions(model, &definition.members, &parent.members, "the parent type", report);
    interfaces(model, &definition.members, &own.members, &parent.members, report);
    for capability in &definition.capabilities {
        let name = &capability.name;
        if let Some((own, inherited)) = own.capabilities.get(name).zip(parent.capabilities.get(name)) {
            report.extend(widens(
                model,
                name,
                capability.type_name.as_ref(),
                own.members.of,
                inherited.members.of,
            ));
        }
    }
    let capability_type = |wanted: &Wanted| {
        if let Wanted::OfType(id) = wanted {
            Some(*id)
        } else {
            None
        }
    };
    for requirement in &definition.requirements {
        let name = &requirement.name;
        let Some((own, inherited)) = own.requirements.get(name).zip(parent.requirements.get(name)) else {
            continue;
        };
        if !own.count.is_within(inherited.count) {
            let message = format!(
                "`{name}` may be assigned {} times, which is not within the {} of the parent type",
                own.count, inherited.count
            );
            report.push(invalid_refinement(model, name, message));
        }
        interfaces(
            model,
            &requirement.relationship_members,
            &own.relationship,
            &inherited.relationship,
            report,
        );
        // 2.0 section 8.4.1
        if let (Some(written), Wanted::Named(kept)) = (&requirement.capability, &inherited.capability)
            && written != kept
        {
            let message = format!("`{name}` names the capability `{kept}` in the parent type, and cannot change it");
            report.push(invalid_refinement(model, written, message));
        }
        let refinements = [
            (
                &requirement.capability,
                capability_type(&own.capability),
                capability_type(&inherited.capability),
            ),
            (&requirement.node, own.node, inherited.node),
            (
                &requirement.relationship,
                own.relationship.of,
                inherited.relationship.of,
            ),
        ];
        report.extend(
            refinements
                .into_iter()
                .find_map(|(written, refined, inherited)| widens(model, name, written.as_ref(), refined, inherited)),
        );
    }
}

fn interfaces(model: SemanticModel, definitions: &Definitions, own: &Members, parent: &Members, report: &mut Report) {
    for interface in &definitions.interfaces {
        let name = &interface.name;
        if let Some((own, inherited)) = own.interfaces.get(name).zip(parent.interfaces.get(name)) {
            report.extend(widens(model, name, interface.type_name.as_ref(), own.of, inherited.of));
        }
    }
}

/// A policy type may add triggers, and may not change those that it inherits (2.0 section 16.3).
fn triggers(model: SemanticModel, definition: &TypeDefinition, parent: TypeId, report: &mut Report) {
    let types = model.types;
    if definition.triggers.is_empty() || !model.language_at(definition.name.span()).inherited_triggers_are_final {
        return;
    }
    let ancestors = types.ancestry(parent).map(|id| types.scope.definition(id));
    let inherited: HashMap<&Name, &Trigger> = ancestors
        .flat_map(|ancestor| &ancestor.triggers)
        .map(|trigger| (&trigger.name, trigger))
        .collect();
    for trigger in &definition.triggers {
        let Some(original) = inherited.get(&trigger.name) else {
            continue;
        };
        let is_changed = |keyname: &str| {
            let [new, old] = [trigger, original].map(|trigger| trigger.body.get(keyname).map(Value::of));
            new != old
        };
        if ["event", "condition", "action"].into_iter().any(is_changed) {
            let message = format!("the trigger `{}` is inherited, and cannot be changed", trigger.name);
            report.push(
                invalid_refinement(model, &trigger.name, message).related(original.name.span(), "it is defined here"),
            );
        }
    }
}

/// A list of valid types may only be narrower than that of `holder`.
fn restrictions(
    model: SemanticModel,
    definitions: &Definitions,
    inherited: &Members,
    holder: &str,
    report: &mut Report,
) {
    let types = model.types;
    for (restriction, name) in definitions
        .restrictions
        .iter()
        .flat_map(|(restriction, names)| names.iter().map(move |name| (*restriction, name)))
    {
        let named: Vec<TypeId> = TypeKind::ALL
            .into_iter()
            .filter_map(|kind| types.lookup(name, kind).found())
            .collect();
        if !named.is_empty() && !named.into_iter().any(|id| inherited.allows(restriction, id, types)) {
            let message = format!("`{name}` is not among the types that {holder} allows here");
            report.push(invalid_refinement(model, name, message));
        }
    }
}

/// Tools for 1.x let a derived type replace a definition.
pub(super) fn invalid_refinement(model: SemanticModel, name: &Name, message: String) -> Diagnostic {
    Diagnostic::error(Rule::InvalidRefinement, name.span(), message).tolerated_in(model.language_at(name.span()))
}

pub(super) fn widens(
    model: SemanticModel,
    name: &Name,
    written: Option<&Name>,
    own: Option<TypeId>,
    inherited: Option<TypeId>,
) -> Option<Diagnostic> {
    let (written, own, inherited) = (written?, own?, inherited?);
    (!model.types.is_a(own, inherited)).then(|| {
        let message = format!(
            "`{written}` does not derive from `{}`, which `{name}` has in the parent type",
            model.types.name(inherited)
        );
        invalid_refinement(model, written, message)
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn capabilities_interfaces_and_triggers_keep_what_they_inherit() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            capability_types:
              Socket: { valid_source_node_types: [Base] }
            interface_types: { Life: {}, Care: {} }
            node_types:
              Board:
                capabilities:
                  first: { type: Socket, valid_source_node_types: [Derived] }
                  second: { type: Socket, valid_source_node_types: [Board] }  #! invalid-refinement: `Board` is not among the types that `Socket` allows here
              Base:
                requirements: [seat: { node: Board, capability: first }]
                interfaces: { life: { type: Life } }
              Derived:
                derived_from: Base
                requirements: [seat: { capability: Socket }]  #! invalid-refinement: `seat` names the capability `first` in the parent type, and cannot change it
                interfaces: { life: { type: Care } }  #! invalid-refinement: `Care` does not derive from `Life`, which `life` has in the parent type
            policy_types:
              Heal: { triggers: { down: { event: a, action: [set_state: x] } } }
              Mend: { derived_from: Heal, triggers: { down: { event: b, action: [set_state: x] } } }  #! invalid-refinement: the trigger `down` is inherited, and cannot be changed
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
