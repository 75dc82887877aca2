//! A template leaves out a property that it has to assign, for a reason that lies in its type:
//!
//! - The type has added a condition to the property, which the inherited default breaks.
//! - In 1.x, the property is required by a capability that the template does not mention.
//!
//! Every template of the type has the same problem, so it is reported at the first, with the others attached.

use std::collections::HashMap;
use std::iter::successors;
use std::sync::Arc;

use tela_text::Span;
use tela_text::collections::IndexMap;
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Entity, NodeId, Owner, SemanticModel, TypedTemplate};
use tela_tosca::types::{Capability, Members, Property, Types};
use tela_yaml::{Name, Node};

use crate::Report;
use crate::messages::add_repeat;
use crate::value_checker::{PropertyOwner, ValueChecker, missing_property};

/// A diagnostic for each inherited default that breaks a condition, by the name of the refinement that inherits it.
type InvalidDefaults = HashMap<Span, Diagnostic>;

/// Finds each default or fixed value that a refinement inherits and that breaks the refinement's conditions.
///
/// No template can replace a fixed value, so that is reported here. The defaults are returned.
fn check_inherited_values(model: SemanticModel, report: &mut Report) -> InvalidDefaults {
    let mut scratch_report = Report::new();
    let mut checker = ValueChecker::new(model, Owner::Type, &mut scratch_report);

    let mut invalid_defaults = InvalidDefaults::new();
    for property in &model.index.properties {
        let Some(mut diagnostic) = newly_broken_condition(&mut checker, property) else {
            continue;
        };
        let span = property.definition.name.span();
        diagnostic.fix = None;
        diagnostic.help = None;
        let diagnostic = diagnostic.warning_if_lenient(model.language_at(span));
        if property.fixed.is_some() {
            report.push(Diagnostic { span, ..diagnostic }.help("the parent type fixes this value"));
        } else {
            invalid_defaults.insert(span, diagnostic);
        }
    }
    invalid_defaults
}

/// The condition of a property that its inherited value breaks, if the value was valid where it is written.
fn newly_broken_condition(checker: &mut ValueChecker, property: &Property) -> Option<Diagnostic> {
    let inherited = property.refines.as_deref()?;
    let value = property.fixed_or_default()?;
    if writes_value(property) {
        return None;
    }
    let diagnostic = broken_condition(checker, property, value)?;

    let mut ancestors = successors(Some(inherited), |ancestor| ancestor.refines.as_deref());
    let origin = ancestors.find(|ancestor| writes_value(ancestor));
    let is_reported_at_origin = origin.is_some_and(|origin| broken_condition(checker, origin, value).is_some());
    (!is_reported_at_origin).then_some(diagnostic)
}

fn writes_value(property: &Property) -> bool {
    property.definition.default.is_some() || property.definition.value.is_some()
}

/// Checks a value against a property, and leaves the checker's report empty.
fn broken_condition(checker: &mut ValueChecker, property: &Property, value: &Node) -> Option<Diagnostic> {
    checker.check_value(property.name(), value, &property.schema);
    checker
        .report
        .drain(..)
        .find(|diagnostic| diagnostic.rule == Rule::ValueConstraint)
}

/// A data type has no templates, and any of its values may take the default, so it is reported in the type.
fn check_data_types(model: SemanticModel, invalid_defaults: &InvalidDefaults, report: &mut Report) {
    let definitions = model.types.scope.files().flat_map(|file| &file.document().types);
    for data_type in definitions.filter(|definition| definition.kind == TypeKind::Data) {
        for property in &data_type.members.properties {
            let span = property.name.span();
            if let Some(diagnostic) = invalid_defaults.get(&span) {
                let help = "that is the inherited default; give a new one here";
                report.push(
                    Diagnostic {
                        span,
                        ..diagnostic.clone()
                    }
                    .help(help)
                    .warning_if(true),
                );
            }
        }
    }
}

/// The properties that the templates so far leave out.
pub(crate) struct Omissions<'a> {
    model: SemanticModel<'a>,
    invalid_defaults: InvalidDefaults,
    /// One diagnostic for each property definition.
    by_property: IndexMap<Span, Diagnostic>,
    /// For each type, its capabilities that have a required property, with the first such property.
    required_by_type: HashMap<TypeId, Vec<RequiredProperty<'a>>>,
}

#[derive(Clone, Copy)]
struct RequiredProperty<'a> {
    capability: &'a Name,
    name: &'a Name,
    property: &'a Property,
}

impl<'a> Omissions<'a> {
    /// Checks the types, and prepares to check the templates.
    pub fn new(model: SemanticModel<'a>, report: &mut Report) -> Self {
        let invalid_defaults = check_inherited_values(model, report);
        check_data_types(model, &invalid_defaults, report);
        Self {
            model,
            invalid_defaults,
            by_property: IndexMap::default(),
            required_by_type: HashMap::default(),
        }
    }

    pub fn check_entity(&mut self, entity: &Entity) {
        if entity.needs_values && !entity.assignments.is_incomplete {
            let is_assigned = |name: &Name| entity.assignments.property(name).is_some();
            self.check_defaults(entity.owner, &entity.name, &entity.members, is_assigned);
        }
    }

    /// Checks the capabilities that a template does not mention.
    pub fn check_node(&mut self, node: NodeId) {
        let model = self.model;
        let TypedTemplate { template, type_id } = &model.topology[node];
        let Some(type_id) = *type_id else { return };
        if template.is_selected() || template.assignments.is_incomplete {
            return;
        }
        let capabilities = &model.types[type_id].capabilities;
        let is_unmentioned = |capability: &Name| template.capability(capability).is_none();

        if !self.invalid_defaults.is_empty() {
            for capability in capabilities
                .values()
                .filter(|capability| is_unmentioned(&capability.name))
            {
                self.check_defaults(Owner::Node(node), &template.name, &capability.members, |_| false);
            }
        }

        // In 2.0 a missing property is an error, which `assignments` reports. Tools for 1.x ask nothing of a capability
        // that the template does not mention, so there it is a warning.
        if model.language().requires_capability_properties || template.asks_for_substitution() {
            return;
        }
        let required = self.required_by_type.entry(type_id).or_insert_with(|| {
            let first_required = |capability: &'a Arc<Capability>| first_required_property(model.types, capability);
            capabilities.values().filter_map(first_required).collect()
        });
        for required in required.clone() {
            if is_unmentioned(required.capability) {
                self.record(Owner::Node(node), required.property, &template.name, || {
                    let owner = PropertyOwner::capability(&template.name, required.capability);
                    missing_property(model.types, &owner, required.name, required.property).warning_if(true)
                });
            }
        }
    }

    /// Reports what all the templates leave out.
    pub fn finish(self, report: &mut Report) {
        report.extend(self.by_property.into_values());
    }

    /// Records each property among `members` that a template does not assign, and whose default is invalid.
    fn check_defaults(
        &mut self,
        owner: Owner,
        template: &Name,
        members: &Members,
        is_assigned: impl Fn(&Name) -> bool,
    ) {
        if self.invalid_defaults.is_empty() {
            return;
        }
        for (name, property) in &members.properties {
            if let Some(diagnostic) = self.invalid_defaults.get(&property.name().span())
                && !is_assigned(name)
            {
                let help =
                    format!("that is the inherited default; give `{name}` a value here, or a new default in the type");
                let diagnostic = Diagnostic {
                    span: template.span(),
                    ..diagnostic.clone()
                };
                self.record(owner, property, template, || diagnostic.help(help));
            }
        }
    }

    /// Adds a diagnostic for a property, or attaches the template to the diagnostic that the property already has.
    fn record(&mut self, owner: Owner, property: &Property, template: &Name, diagnostic: impl FnOnce() -> Diagnostic) {
        self.model.topology.log_together(owner);
        let key = property.name().span();
        if let Some(first) = self.by_property.get_mut(&key) {
            add_repeat(first, template.span());
        } else {
            self.by_property.insert(key, diagnostic());
        }
    }
}

/// The first property of a capability that needs a value, apart from those of the normative capability types.
///
/// Nearly every service leaves out what the normative types require, such as the name of a network.
fn first_required_property<'a>(types: &Types, capability: &'a Capability) -> Option<RequiredProperty<'a>> {
    let members = &capability.members;
    if !members.is_complete {
        return None;
    }
    let normative_type = types
        .ancestry(members.type_id?)
        .find(|&id| types.scope.is_normative_name(TypeKind::Capability, types.name(id)));
    let is_normative = |name: &Name| normative_type.is_some_and(|id| types[id].members.properties.contains_key(name));

    let mut properties = members.properties.iter();
    let (name, property) = properties.find(|(name, property)| property.needs_value() && !is_normative(name))?;
    Some(RequiredProperty {
        capability: &capability.name,
        name,
        property,
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn an_inherited_value_must_meet_the_conditions_of_a_refinement() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Box: { properties: { side: { type: integer, default: 1 } } }
              Crate:
                derived_from: Box
                properties:
                  side: { validation: { $equal: [$value, 9] } }  #! value-constraint (warning): `side` is 1, but must be 9 | that is the inherited default; give a new one here
            node_types:
              Base: { properties: { size: { type: integer, default: 1 }, rank: { type: integer, value: 1 } } }
              Large:
                derived_from: Base
                properties:
                  size: { validation: { $greater_than: [$value, 5] } }
                  rank: { validation: { $equal: [$value, 2] } }  #! value-constraint: `rank` is 1, but must be 2 | the parent type fixes this value
            service_template:
              node_templates:
                given: { type: Large, properties: { size: 6 } }
                first: { type: Large }  #! value-constraint: `size` is 1, but must be more than 5 | that is the inherited default; give `size` a value here, or a new default in the type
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
