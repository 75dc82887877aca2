//! Properties that a template leaves out, though they need a value or their inherited one no longer suits them.
//!
//! Every template of the type has the same fault, so it is reported at the first, with the others attached.

use std::collections::HashMap;

use tela_text::Span;
use tela_text::collections::IndexMap;
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::{Diagnostic, Remedy, Rule, Topic};
use tela_tosca::topology::{NodeId, Owner};
use tela_tosca::types::{Capability, Members, Property};
use tela_yaml::Name;

use super::values::Checker;
use super::{Report, SemanticModel};

/// The faults so far, by the definition of their property.
type Faults = IndexMap<Span, Diagnostic>;

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let unsuitable = unsuitable_defaults(model, report);
    let mut faults = Faults::default();
    for entity in model
        .topology
        .entities
        .iter()
        .filter(|entity| entity.needs_values && !entity.assignments.is_flawed)
    {
        let is_assigned = |name: &Name| entity.assignments.property(name).is_some();
        defaults(&unsuitable, &entity.name, &entity.members, is_assigned, &mut faults);
    }
    for id in model.topology.node_ids() {
        let template = &model.topology[id].template;
        if template.is_selected() || template.assignments.is_flawed {
            continue;
        }
        let capabilities = model
            .type_of(id)
            .into_iter()
            .flat_map(|node_type| node_type.capabilities.values());
        for capability in capabilities.filter(|capability| template.capability(&capability.name).is_none()) {
            defaults(&unsuitable, &template.name, &capability.members, |_| false, &mut faults);
            // In 2.0 this is an error, which is reported with the other missing properties.
            if !model.language().requires_capability_properties && !template.asks_for_substitution() {
                missing(model, id, capability, &mut faults);
            }
        }
    }
    report.extend(faults.into_values());

    // A data type has no templates, and any of its values may take the default.
    let definitions = model.types.scope.files().flat_map(|file| &file.document().types);
    for definition in definitions.filter(|definition| definition.kind == TypeKind::Data) {
        for name in definition.members.properties.iter().map(|property| &property.name) {
            let fault = unsuitable.get(&name.span()).map(|fault| Diagnostic {
                span: name.span(),
                ..fault.clone()
            });
            report.extend(fault.map(|fault| {
                fault
                    .help("that is the inherited default; give a new one here")
                    .tolerated_if(true)
            }));
        }
    }
}

fn add(faults: &mut Faults, property: &Property, template: &Name, diagnostic: impl FnOnce() -> Diagnostic) {
    match faults.get_mut(&property.name().span()) {
        Some(first) => first.related.push((template.span(), "and here".to_owned())),
        None => _ = faults.insert(property.name().span(), diagnostic()),
    }
}

/// What is wrong with each default that a refinement inherits and then rules out, by the refinement's name.
/// A fixed value cannot be replaced by a template, so that is reported at once.
fn unsuitable_defaults(model: SemanticModel, report: &mut Report) -> HashMap<Span, Diagnostic> {
    let mut found = Vec::new();
    let mut checker = Checker::new(model, Owner::Type, &mut found);
    let mut unsuitable = HashMap::new();
    for property in &model.index.properties {
        let definition = &property.definition;
        let (Some(inherited), Some(value)) = (&property.refines, property.given()) else {
            continue;
        };
        if definition.default.is_some() || definition.value.is_some() {
            continue;
        }
        let mut broken_condition = |property: &Property| {
            checker.value(property.name(), value, &property.schema);
            checker
                .report
                .drain(..)
                .find(|fault| fault.rule == Rule::ValueConstraint)
        };
        let Some(fault) = broken_condition(property) else {
            continue;
        };
        // A value that was wrong where it is written is reported there.
        let mut refined = std::iter::successors(Some(&**inherited), |property| property.refines.as_deref());
        let origin =
            refined.find(|property| property.definition.default.is_some() || property.definition.value.is_some());
        if origin.is_some_and(|origin| broken_condition(origin).is_some()) {
            continue;
        }
        let fault = Diagnostic {
            remedy: None,
            help: None,
            ..fault
        }
        .tolerated_in(model.language_at(definition.name.span()));
        if property.fixed.is_some() {
            report.push(
                Diagnostic {
                    span: definition.name.span(),
                    ..fault
                }
                .help("the parent type fixes this value"),
            );
        } else {
            unsuitable.insert(definition.name.span(), fault);
        }
    }
    unsuitable
}

fn defaults(
    unsuitable: &HashMap<Span, Diagnostic>,
    template: &Name,
    members: &Members,
    is_assigned: impl Fn(&Name) -> bool,
    faults: &mut Faults,
) {
    if unsuitable.is_empty() {
        return;
    }
    for (name, property) in &members.properties {
        if let Some(fault) = unsuitable.get(&property.name().span()).filter(|_| !is_assigned(name)) {
            let help =
                format!("that is the inherited default; give `{name}` a value here, or a new default in the type");
            add(faults, property, template, || {
                Diagnostic {
                    span: template.span(),
                    ..fault.clone()
                }
                .help(help)
            });
        }
    }
}

/// Tools for 1.x ask nothing of a capability that a template does not mention, so it is a warning.
fn missing(model: SemanticModel, node: NodeId, capability: &Capability, faults: &mut Faults) {
    let (types, template) = (model.types, model.topology.name(node));
    let Some(capability_type) = capability.members.of.filter(|_| capability.members.is_complete) else {
        return;
    };
    // Nearly every service leaves out what the normative capabilities require, such as the name of a network.
    let normative = types
        .ancestry(capability_type)
        .find(|&id| types.scope.is_normative(TypeKind::Capability, types.name(id)));
    let is_normative = |name: &Name| normative.is_some_and(|id| types[id].members.properties.contains_key(name));

    let mut properties = capability.members.properties.iter();
    let Some((name, property)) = properties.find(|(name, property)| property.needs_value() && !is_normative(name))
    else {
        return;
    };
    add(faults, property, template, || {
        let keys = ["capabilities", &capability.name, "properties", name];
        let remedy = Remedy::set(
            format!("Add `{name}`"),
            Some(template.span()),
            &keys,
            types.blank(&property.schema),
        );
        let message = format!(
            "the capability `{}` of `{template}` needs the property `{name}`",
            capability.name
        );
        Diagnostic::warning(Rule::MissingProperty, template.span(), message)
            .about(Topic::Property {
                capability: Some(capability.name.to_string()),
                name: name.to_string(),
            })
            .remedy(remedy)
    });
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn an_inherited_value_must_meet_the_conditions_of_a_refinement() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Box: { properties: { side: { type: integer, default: 1 } } }
              Crate:
                derived_from: Box
                properties:
                  side: { validation: { $equal: [$value, 9] } }  #! value-constraint (warning): `side` is 1, which breaks `{ $equal: [$value, 9] }` | that is the inherited default; give a new one here
            node_types:
              Base: { properties: { size: { type: integer, default: 1 }, rank: { type: integer, value: 1 } } }
              Large:
                derived_from: Base
                properties:
                  size: { validation: { $greater_than: [$value, 5] } }
                  rank: { validation: { $equal: [$value, 2] } }  #! value-constraint: `rank` is 1, which breaks `{ $equal: [$value, 2] }` | the parent type fixes this value
            service_template:
              node_templates:
                given: { type: Large, properties: { size: 6 } }
                first: { type: Large }  #! value-constraint: `size` is 1, which breaks `{ $greater_than: [$value, 5] }` | that is the inherited default; give `size` a value here, or a new default in the type
                second: { type: Large }
        "});
    }

    #[test]
    fn in_1_x_a_capability_that_is_not_mentioned_gets_one_warning() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            capability_types:
              Socket: { properties: { pins: { type: integer } } }
            node_types:
              Board: { derived_from: Compute, capabilities: { socket: Socket } }
            topology_template:
              node_templates:
                first: { type: Board }  #! missing-property (warning): the capability `socket` of `first` needs the property `pins`
                second: { type: Board }
        "});
    }
}
