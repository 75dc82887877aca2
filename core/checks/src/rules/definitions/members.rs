//! A new member of a type does not say what its own type is, or a refinement names a member that is not there to refine.

use tela_tosca::ast::{
    CapabilityDefinition, Interface, MemberDefinitions, PropertyDefinition, RequirementDefinition, TypeDefinition,
    TypeKind,
};
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic, closest};
use tela_tosca::grammar::Language;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, SemanticModel};
use tela_tosca::types::{Members, Properties, Type, Types};
use tela_yaml::{Name, ScalarKind};

use crate::Report;
use crate::messages::{type_label, unknown_interface, unknown_member, unknown_operation};
use crate::rules::project_types;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    let no_parent = Type::default();
    for id in project_types(types) {
        if !types[id].members.is_complete {
            continue;
        }
        let mut checker = MemberChecker {
            types,
            language: model.language_at(types.name(id).span()),
            resolved: &types[id],
            parent: types[id]
                .derivation
                .parent()
                .map_or(&no_parent, |parent| &types[parent]),
            report,
        };
        checker.check_type(types.scope.definition(id));
    }
}

/// Checks the members that one type defines.
struct MemberChecker<'a> {
    types: &'a Types,
    language: &'static Language,
    /// The type, with all that it inherits.
    resolved: &'a Type,
    /// Its parent, or an empty type if it has none.
    parent: &'a Type,
    report: &'a mut Report,
}

impl<'a> MemberChecker<'a> {
    fn check_type(&mut self, definition: &TypeDefinition) {
        let inherited = &self.parent.members;
        self.check_properties(&definition.members.properties, &inherited.properties, Feature::Property);
        self.check_properties(
            &definition.members.attributes,
            &inherited.attributes,
            Feature::Attribute,
        );
        self.check_interfaces(&definition.members);
        if let Some(interface_type) = &definition.interface {
            self.check_inputs_of_interface_type(interface_type);
        }
        for capability in &definition.capabilities {
            self.check_capability(capability);
        }
        for requirement in &definition.requirements {
            self.check_requirement(requirement);
        }
    }

    /// A new property or attribute needs a `type`.
    fn check_properties(&mut self, definitions: &[PropertyDefinition], inherited: &Properties, feature: Feature) {
        for definition in definitions {
            let name = &definition.name;
            if inherited.contains_key(name) || definition.schema.type_name.is_some() || definition.is_incomplete {
                continue;
            }

            let mut diagnostic = missing_keyname(name, feature.noun(), "type");
            // `port: integer` looks like a definition, but is the short notation for a value.
            if definition.is_short
                && let Some(word) = definition.value.as_ref().and_then(|value| value.name())
                && self.types.lookup(&word, TypeKind::Data).found().is_some()
            {
                diagnostic = diagnostic.help(format!("write `{name}: {{ type: {word} }}`"));
            }
            let similar_inherited = closest(name, inherited.keys().map(Name::as_str));
            self.report.push(diagnostic.suggest(similar_inherited));
        }
    }

    /// A new interface needs a `type`.
    fn check_interfaces(&mut self, definitions: &MemberDefinitions) {
        let inherited = &self.parent.members.interfaces;
        for interface in &definitions.interfaces {
            let name = &interface.name;
            if interface.type_name.is_none() && !inherited.contains_key(name) {
                let similar_inherited = closest(name, inherited.keys().map(Name::as_str));
                let diagnostic = missing_keyname(name, "interface", "type").suggest(similar_inherited);
                self.report.push(diagnostic.warning_if_lenient(self.language));
            }
        }
        self.check_refined_operations(definitions, &self.resolved.members);
    }

    /// A new input of an interface type needs a definition, and not just a word.
    fn check_inputs_of_interface_type(&mut self, interface_type: &Interface) {
        for input in &interface_type.inputs {
            let is_bare_word = input.is_short && input.value.as_ref().is_some_and(|value| value.is(ScalarKind::String));
            if is_bare_word && !self.parent.members.properties.contains_key(&input.name) {
                let help = "the inputs of an interface type are definitions";
                self.report
                    .push(missing_keyname(&input.name, "input", "type").help(help));
            }
        }
    }

    /// A new capability needs a `type`.
    fn check_capability(&mut self, definition: &CapabilityDefinition) {
        let name = &definition.name;
        let is_new = !self.parent.capabilities.contains_key(name);
        if is_new && definition.type_name.is_none() && !definition.members.is_incomplete {
            self.report.push(missing_keyname(name, "capability", "type"));
        }

        if let Some(capability) = self.resolved.capabilities.get(name)
            && let Some(capability_type) = self.fully_known_members(capability.members.type_id)
        {
            self.check_refined_properties(&definition.members, capability_type);
        }
    }

    /// A new requirement needs a `capability`.
    fn check_requirement(&mut self, definition: &RequirementDefinition) {
        let name = &definition.name;
        let is_new = !self.parent.requirements.contains_key(name);
        if is_new && definition.capability.is_none() && !definition.is_incomplete {
            let is_tolerated = self.language.is_lenient && definition.node.is_some();
            self.report
                .push(missing_keyname(name, "requirement", "capability").warning_if(is_tolerated));
        }

        let Some(requirement) = self.resolved.requirements.get(name) else {
            return;
        };
        let Some(relationship_type) = self.fully_known_members(requirement.relationship.type_id) else {
            return;
        };
        let refinements = &definition.relationship_members;
        self.check_refined_properties(refinements, relationship_type);

        // A requirement may refine the interfaces of its relationship type, but may not add any (2.0 section 8.4).
        let mut interface_names = refinements.interfaces.iter().map(|interface| &interface.name);
        let is_defined = |name: &Name| {
            self.types
                .interface(relationship_type, name, name.span().file)
                .is_some()
        };
        if let Some(unknown) = interface_names.find(|name| !is_defined(name)) {
            let label = type_label(self.types, relationship_type);
            self.report
                .push(unknown_interface(&label, unknown, relationship_type).warning_if(true));
        } else {
            self.check_refined_operations(refinements, &requirement.relationship);
        }
    }

    /// A capability or a relationship definition may refine the properties and attributes of its type, but adds none.
    fn check_refined_properties(&mut self, refinements: &MemberDefinitions, refined_type: &Members) {
        let sections = [
            (Feature::Property, &refinements.properties, &refined_type.properties),
            (Feature::Attribute, &refinements.attributes, &refined_type.attributes),
        ];
        for (feature, definitions, choices) in sections {
            for definition in definitions {
                if refined_type.attribute(&definition.name).is_none() {
                    let label = type_label(self.types, refined_type);
                    let diagnostic = unknown_member(&label, feature, &definition.name, choices.keys());
                    self.report.push(diagnostic.warning_if_lenient(self.language));
                }
            }
        }
    }

    /// An interface definition may refine the operations of its interface type, but adds none.
    fn check_refined_operations(&mut self, refinements: &MemberDefinitions, resolved: &Members) {
        for interface in &refinements.interfaces {
            let type_id = resolved
                .interfaces
                .get(&interface.name)
                .and_then(|interface| interface.type_id);
            let Some(interface_type) = self.fully_known_members(type_id) else {
                continue;
            };
            for operation in interface.operations_and_notifications() {
                if !interface_type.operations.contains_key(&operation.name) {
                    let label = type_label(self.types, interface_type);
                    let diagnostic = unknown_operation(&label, &operation.name, interface_type);
                    self.report.push(diagnostic.warning_if_lenient(self.language));
                }
            }
        }
    }

    /// The members of a type, unless the type is unknown or may have more.
    fn fully_known_members(&self, id: Option<TypeId>) -> Option<&'a Members> {
        let members: &'a Members = &self.types[id?].members;
        members.is_complete.then_some(members)
    }
}

fn missing_keyname(member: &Name, noun: &str, keyname: &str) -> Diagnostic {
    let message = format!("the {noun} `{member}` needs `{keyname}`");
    Diagnostic::error(Rule::MissingKeyname, member.span(), message).about(Topic::Keyname(keyname.to_owned()))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_new_definition_needs_a_type_and_a_refinement_something_to_refine() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            capability_types:
              Http: { properties: { port: { type: integer } } }
            interface_types:
              Life: { operations: { start: {} } }
            node_types:
              Server:
                properties:
                  name: string  #! missing-keyname: the property `name` needs `type` | write `name: { type: string }`
                capabilities:
                  http: { type: Http, properties: { prot: 80 } }  #! unknown-property: `Http` has no property `prot` | did you mean `port`?
                interfaces:
                  life: { type: Life, operations: { strat: a.sh } }  #! unknown-operation: `Life` has no operation `strat` | did you mean `start`?
        "});
    }

    #[test]
    fn a_requirement_refines_the_interfaces_that_its_relationship_has() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            capability_types: { Port: {} }
            interface_types: { Wiring: { operations: { plug: {} } } }
            relationship_types: { Cable: { interfaces: { wiring: { type: Wiring } } } }
            node_types:
              Lamp:
                requirements:
                  - a: { capability: Port, relationship: { type: Cable, interfaces: { wiring: { operations: { plg: a.sh } } } } }  #! unknown-operation: `Wiring` has no operation `plg` | did you mean `plug`?
                  - b: { capability: Port, relationship: { type: Cable, interfaces: { wirng: {} } } }  #! unknown-operation (warning): `Cable` has no interface `wirng` | did you mean `wiring`?
        "});
    }
}
