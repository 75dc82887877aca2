//! A type derives from itself, or changes an inherited capability, requirement, interface or trigger instead of
//! narrowing it. Inherited properties are checked in `property_refinements`.

use std::collections::HashMap;

use tela_tosca::ast::{MemberDefinitions, RequirementDefinition, Trigger, TypeDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{CapabilitySelector, Derivation, Members, Requirement};
use tela_yaml::{Name, Value};

use super::{TypeRefinement, invalid_refinement};
use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    for id in types.scope.type_ids() {
        let definition = types.scope.definition(id);
        let Some(derived_from) = &definition.derived_from else {
            continue;
        };
        match types[id].derivation {
            Derivation::Parent(parent) => check_against_parent(model, id, parent, report),
            Derivation::Cycle => {
                let message = format!("`{}` derives from itself", definition.name);
                report.push(Diagnostic::error(Rule::DerivationCycle, derived_from.span(), message));
            }
            Derivation::TooDeep => {
                let message = "derivation goes past the limit of 128 ancestors";
                report.push(Diagnostic::error(Rule::Limit, derived_from.span(), message));
            }
            Derivation::Root | Derivation::UnknownParent => {}
        }
    }

    // A capability definition refines its capability type, much as a type refines its parent.
    for id in types.scope.type_ids() {
        for definition in &types.scope.definition(id).capabilities {
            if let Some(capability) = types[id].capabilities.get(&definition.name)
                && let Some(capability_type) = capability.members.type_id
            {
                let label = format!("`{}`", types.name(capability_type));
                check_valid_types(
                    model,
                    &definition.members,
                    &types[capability_type].members,
                    &label,
                    report,
                );
            }
        }
    }
}

fn check_against_parent(model: SemanticModel, id: TypeId, parent_id: TypeId, report: &mut Report) {
    let definition = model.types.scope.definition(id);
    let derived = &model.types[id];
    let parent = &model.types[parent_id];

    check_valid_types(model, &definition.members, &parent.members, "the parent type", report);
    check_interface_types(model, &definition.members, &derived.members, &parent.members, report);
    for capability in &definition.capabilities {
        if let Some(refined) = derived.capabilities.get(&capability.name)
            && let Some(inherited) = parent.capabilities.get(&capability.name)
        {
            let refinement = TypeRefinement {
                written: capability.type_name.as_ref(),
                refined: refined.members.type_id,
                inherited: inherited.members.type_id,
            };
            report.extend(refinement.unrelated_type(model, &capability.name));
        }
    }
    for requirement in &definition.requirements {
        if let Some(refined) = derived.requirements.get(&requirement.name)
            && let Some(inherited) = parent.requirements.get(&requirement.name)
        {
            check_requirement(model, requirement, refined, inherited, report);
        }
    }
    check_inherited_triggers(model, definition, parent_id, report);
}

fn check_requirement(
    model: SemanticModel,
    definition: &RequirementDefinition,
    refined: &Requirement,
    inherited: &Requirement,
    report: &mut Report,
) {
    let name = &definition.name;
    if !refined.count.is_within(inherited.count) {
        let message = format!(
            "`{name}` may be assigned {} times, which is not within the {} of the parent type",
            refined.count, inherited.count
        );
        report.push(invalid_refinement(model, name, message));
    }

    check_interface_types(
        model,
        &definition.relationship_members,
        &refined.relationship,
        &inherited.relationship,
        report,
    );

    // A capability that is given by its name, and not by its type, cannot be refined (2.0 section 8.4.1).
    if let Some(written) = &definition.capability
        && let CapabilitySelector::Named(capability) = &inherited.capability
        && written != capability
    {
        let message = format!("`{name}` names the capability `{capability}` in the parent type, and cannot change it");
        report.push(invalid_refinement(model, written, message));
    }

    let refinements = [
        TypeRefinement {
            written: definition.capability.as_ref(),
            refined: refined.capability.type_id(),
            inherited: inherited.capability.type_id(),
        },
        TypeRefinement {
            written: definition.node.as_ref(),
            refined: refined.node,
            inherited: inherited.node,
        },
        TypeRefinement {
            written: definition.relationship.as_ref(),
            refined: refined.relationship.type_id,
            inherited: inherited.relationship.type_id,
        },
    ];
    report.extend(
        refinements
            .iter()
            .find_map(|refinement| refinement.unrelated_type(model, name)),
    );
}

fn check_interface_types(
    model: SemanticModel,
    definitions: &MemberDefinitions,
    derived: &Members,
    parent: &Members,
    report: &mut Report,
) {
    for interface in &definitions.interfaces {
        if let Some(refined) = derived.interfaces.get(&interface.name)
            && let Some(inherited) = parent.interfaces.get(&interface.name)
        {
            let refinement = TypeRefinement {
                written: interface.type_name.as_ref(),
                refined: refined.type_id,
                inherited: inherited.type_id,
            };
            report.extend(refinement.unrelated_type(model, &interface.name));
        }
    }
}

/// A policy type may add triggers, but may not change those that it inherits (2.0 section 16.3).
fn check_inherited_triggers(model: SemanticModel, definition: &TypeDefinition, parent: TypeId, report: &mut Report) {
    let types = model.types;
    if definition.triggers.is_empty() || !model.language_at(definition.name.span()).inherited_triggers_are_final {
        return;
    }

    let inherited: HashMap<&Name, &Trigger> = types
        .ancestry(parent)
        .flat_map(|ancestor| &types.scope.definition(ancestor).triggers)
        .map(|trigger| (&trigger.name, trigger))
        .collect();
    for trigger in &definition.triggers {
        let Some(original) = inherited.get(&trigger.name) else {
            continue;
        };
        let is_changed =
            |keyname: &str| trigger.body.get(keyname).map(Value::of) != original.body.get(keyname).map(Value::of);
        if ["event", "condition", "action"].into_iter().any(is_changed) {
            let message = format!("the trigger `{}` is inherited, and cannot be changed", trigger.name);
            let diagnostic = invalid_refinement(model, &trigger.name, message);
            report.push(diagnostic.related(original.name.span(), "it is defined here"));
        }
    }
}

/// A list such as `valid_source_node_types` may only narrow the inherited list. `origin` names the type that has that.
fn check_valid_types(
    model: SemanticModel,
    definitions: &MemberDefinitions,
    inherited: &Members,
    origin: &str,
    report: &mut Report,
) {
    let types = model.types;
    for (restriction, names) in &definitions.restrictions {
        for name in names {
            // Types of several kinds may have this name, and it is enough that one of them is allowed.
            let named_types: Vec<TypeId> = TypeKind::ALL
                .into_iter()
                .filter_map(|kind| types.lookup(name, kind).found())
                .collect();
            let is_allowed = named_types.iter().any(|&id| inherited.allows(*restriction, id, types));
            if !named_types.is_empty() && !is_allowed {
                let message = format!("`{name}` is not among the types that {origin} allows here");
                report.push(invalid_refinement(model, name, message));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
