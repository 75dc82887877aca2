//! Definitions that lack what they need, or have what their kind does not allow.

use std::collections::HashSet;
use std::sync::Arc;

use tela_tosca::ast::{Definitions, Interface, PropertyDefinition, SchemaDefinition, TypeDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic, closest};
use tela_tosca::grammar::{Language, Version};
use tela_tosca::project::TypeId;
use tela_tosca::topology::Feature;
use tela_tosca::types::{Form, Members, Primitive, Properties, Schema, Type};
use tela_yaml::{Name, Node, ScalarKind};

use super::members::place;
use super::{Report, SemanticModel, lacks};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    for id in types
        .scope
        .type_ids()
        .filter(|&id| !types.scope.file(types.name(id).span().file).is_builtin())
    {
        let root = Type::default();
        let parent = types[id].lineage.parent().map_or(&root, |parent| &types[parent]);
        let mut checker = Checker {
            model,
            language: model.language_at(types.name(id).span()),
            report,
        };
        checker.any_type(types.scope.definition(id), id);
        if types[id].members.is_complete {
            checker.members(types.scope.definition(id), &types[id], parent);
        }
    }
    for (definition, resolved) in &model.index.schemas {
        report.extend(schema(model, definition, resolved));
    }
}

fn invalid(name: &Name, message: String) -> Diagnostic {
    Diagnostic::error(Rule::InvalidDefinition, name.span(), message)
}

fn needs(name: &Name, noun: &str, keyname: &str) -> Diagnostic {
    Diagnostic::error(
        Rule::MissingKeyname,
        name.span(),
        format!("the {noun} `{name}` needs `{keyname}`"),
    )
    .about(Topic::Keyname(keyname.to_string()))
}

fn schema(model: SemanticModel, definition: &SchemaDefinition, resolved: &Schema) -> Option<Diagnostic> {
    let types = model.types;
    let named = |part: &Option<Arc<SchemaDefinition>>| part.as_ref()?.type_name.clone();
    if let Some(name) = &definition.type_name {
        let is_language = resolved.data_type.is_some_and(|id| types.scope.is_language_type(id));
        if is_language && name.as_str() == "scalar" {
            return Some(
                invalid(name, "`scalar` is abstract".to_owned()).help("derive a data type from it that has `units`"),
            );
        }
        if is_language && name.starts_with("scalar-unit.") && !model.language_at(name.span()).has_scalar_unit_types {
            let diagnostic = Diagnostic::warning(
                Rule::LooseGrammar,
                name.span(),
                format!("`{name}` is a type of TOSCA 1.x, which nothing here defines"),
            );
            return Some(
                diagnostic.help("import the profile `org.oasis-open.simple:2.0`, or derive a type from `scalar`"),
            );
        }
    }
    let misplaced = |name: Name, keyname: &str| {
        invalid(
            &name,
            format!(
                "a value of type `{}` has no `{keyname}`",
                resolved.data_type.map_or("", |id| types.name(id))
            ),
        )
        .tolerated_in(model.language_at(name.span()))
    };
    match types.form(resolved) {
        Form::Map { key, .. } if !matches!(types.form(key), Form::Unknown | Form::Primitive(Primitive::String)) => {
            named(&definition.key).map(|name| {
                invalid(
                    &name,
                    format!("the keys of a map are strings, but `{name}` does not derive from `string`"),
                )
                .tolerated_in(model.language_at(name.span()))
            })
        }
        Form::Unknown | Form::Map { .. } => None,
        Form::List(_) => named(&definition.key).map(|name| misplaced(name, "key_schema")),
        _ => named(&definition.entry)
            .map(|name| misplaced(name, "entry_schema"))
            .or_else(|| named(&definition.key).map(|name| misplaced(name, "key_schema"))),
    }
}

struct Checker<'a> {
    model: SemanticModel<'a>,
    language: &'static Language,
    report: &'a mut Report,
}

impl Checker<'_> {
    fn any_type(&mut self, definition: &TypeDefinition, id: TypeId) {
        let (types, name) = (self.model.types, &definition.name);
        // In 2.0 too, the suite lets a type's version be written as a number.
        let is_version = |node: &Node| Primitive::Version.accepts(node, Version::V1_3);
        if let Some(version) = definition.version.as_ref().filter(|version| !is_version(version)) {
            let message = format!(
                "`version` takes {}, but this is {}",
                Primitive::Version.expectation(),
                version.describe()
            );
            self.report
                .push(Diagnostic::error(Rule::ValueType, version.span(), message));
        }
        let mut seen = HashSet::new();
        for requirement in definition
            .requirements
            .iter()
            .filter(|requirement| !seen.insert(&requirement.name))
        {
            self.report.push(
                invalid(
                    &requirement.name,
                    format!("`{name}` defines the requirement `{}` twice", requirement.name),
                )
                .tolerated_in(self.language),
            );
        }
        for operation in definition
            .interface
            .iter()
            .flat_map(Interface::handlers)
            .filter(|operation| operation.implementation.is_some())
        {
            let message = format!("an interface type cannot implement `{}`", operation.name);
            let span = operation
                .implementation
                .as_ref()
                .map_or(operation.name.span(), Node::span);
            self.report.push(
                Diagnostic::error(Rule::ImplementationInInterfaceType, span, message)
                    .help("give the implementation in a node or relationship type, or in a template"),
            );
        }
        if definition.kind != TypeKind::Data {
            return;
        }
        if types
            .lookup(name, TypeKind::Data)
            .found()
            .is_some_and(|found| found != id && types.scope.is_language_type(found))
        {
            self.report.push(
                invalid(name, format!("`{name}` is a built-in type, and cannot be defined"))
                    .tolerated_in(self.language),
            );
        }
        if let (Some(_), Some(first), Some(parent)) = (
            types[id].primitive,
            definition.members.properties.first(),
            &definition.derived_from,
        ) {
            self.report.push(invalid(
                &first.name,
                format!("`{name}` derives from `{parent}`, so it cannot have properties"),
            ));
        }
    }

    /// What is new in a type needs its own type; what refines something must have something to refine.
    fn members(&mut self, definition: &TypeDefinition, own: &Type, parent: &Type) {
        self.typed(&definition.members.properties, &parent.members.properties, "property");
        self.typed(&definition.members.attributes, &parent.members.attributes, "attribute");
        self.interfaces(&definition.members, &own.members, &parent.members);
        if let Some(interface) = &definition.interface {
            let inputs = interface.inputs.iter().filter(|input| {
                input
                    .value
                    .as_ref()
                    .is_some_and(|value| input.is_short && value.is(ScalarKind::String))
            });
            for input in inputs.filter(|input| !parent.members.properties.contains_key(&input.name)) {
                self.report
                    .push(needs(&input.name, "input", "type").help("the inputs of an interface type are definitions"));
            }
        }
        for capability in &definition.capabilities {
            if capability.type_name.is_none()
                && !capability.members.is_flawed
                && !parent.capabilities.contains_key(&capability.name)
            {
                self.report.push(needs(&capability.name, "capability", "type"));
            }
            self.refines(
                &capability.members,
                own.capabilities
                    .get(&capability.name)
                    .and_then(|capability| capability.members.of),
            );
        }
        for requirement in &definition.requirements {
            if requirement.capability.is_none()
                && !requirement.is_flawed
                && !parent.requirements.contains_key(&requirement.name)
            {
                self.report.push(
                    needs(&requirement.name, "requirement", "capability")
                        .tolerated_if(self.language.is_lenient && requirement.node.is_some()),
                );
            }
            self.refines(
                &requirement.relationship_members,
                own.requirements
                    .get(&requirement.name)
                    .and_then(|requirement| requirement.relationship.of),
            );
            if let Some(resolved) = own.requirements.get(&requirement.name) {
                self.relationship_interfaces(&requirement.relationship_members, &resolved.relationship);
            }
        }
    }

    /// A requirement may refine the interfaces of its relationship type, and adds none (2.0 section 8.4).
    fn relationship_interfaces(&mut self, definitions: &Definitions, refined: &Members) {
        let types = self.model.types;
        let Some(base) = refined.of.map(|id| &types[id].members).filter(|base| base.is_complete) else {
            return;
        };
        let is_defined = |name: &&Name| types.interface(base, name, name.span().file).is_some();
        match definitions
            .interfaces
            .iter()
            .map(|interface| &interface.name)
            .find(|name| !is_defined(name))
        {
            None => self.operations(definitions, refined),
            Some(name) => {
                let message = format!("{} has no interface `{name}`", place(types, base));
                let diagnostic = Diagnostic::warning(Rule::UnknownOperation, name.span(), message);
                self.report
                    .push(diagnostic.choices(name, base.interfaces.keys().map(Name::as_str)));
            }
        }
    }

    fn typed(&mut self, definitions: &[PropertyDefinition], inherited: &Properties, noun: &str) {
        let is_new = |definition: &&PropertyDefinition| !inherited.contains_key(&definition.name);
        for definition in definitions
            .iter()
            .filter(is_new)
            .filter(|definition| definition.schema.type_name.is_none() && !definition.is_flawed)
        {
            let meant = closest(&definition.name, inherited.keys().map(Name::as_str));
            let mut diagnostic = needs(&definition.name, noun, "type");
            if let Some(word) = definition
                .value
                .as_ref()
                .filter(|_| definition.is_short)
                .and_then(Node::name)
                .filter(|word| self.model.types.lookup(word, TypeKind::Data).found().is_some())
            {
                diagnostic = diagnostic.help(format!("write `{}: {{ type: {word} }}`", definition.name));
            }
            self.report.push(diagnostic.suggest(meant));
        }
    }

    /// A capability or relationship definition may refine the members of its type, and adds none.
    fn refines(&mut self, definitions: &Definitions, of: Option<TypeId>) {
        let types = self.model.types;
        let Some(base) = of.map(|id| &types[id].members).filter(|base| base.is_complete) else {
            return;
        };
        let groups = [
            (Feature::Property, &definitions.properties, &base.properties),
            (Feature::Attribute, &definitions.attributes, &base.attributes),
        ];
        for (feature, own, defined) in groups {
            for definition in own
                .iter()
                .filter(|definition| base.attribute(&definition.name).is_none())
            {
                self.report.push(
                    lacks(&place(types, base), feature, &definition.name, defined.keys()).tolerated_in(self.language),
                );
            }
        }
    }

    fn interfaces(&mut self, definitions: &Definitions, own: &Members, parent: &Members) {
        for interface in &definitions.interfaces {
            let name = &interface.name;
            if interface.type_name.is_none() && !parent.interfaces.contains_key(name) {
                let meant = closest(name, parent.interfaces.keys().map(Name::as_str));
                self.report.push(
                    needs(name, "interface", "type")
                        .suggest(meant)
                        .tolerated_in(self.language),
                );
            }
        }
        self.operations(definitions, own);
    }

    /// Only an interface type defines new operations.
    fn operations(&mut self, definitions: &Definitions, own: &Members) {
        let types = self.model.types;
        for interface in &definitions.interfaces {
            let Some(base) = own
                .interfaces
                .get(&interface.name)
                .and_then(|defined| defined.of)
                .map(|id| &types[id].members)
                .filter(|base| base.is_complete)
            else {
                continue;
            };
            for operation in interface
                .handlers()
                .map(|operation| &operation.name)
                .filter(|name| !base.operations.contains_key(*name))
            {
                let diagnostic = Diagnostic::error(
                    Rule::UnknownOperation,
                    operation.span(),
                    format!("{} has no operation `{operation}`", place(types, base)),
                );
                self.report.push(
                    diagnostic
                        .choices(operation, base.operations.keys().map(Name::as_str))
                        .tolerated_in(self.language),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_new_definition_needs_a_type_and_a_refinement_something_to_refine() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Url:
                derived_from: string
                properties: { host: { type: string } }  #! invalid-definition: `Url` derives from `string`, so it cannot have properties
            capability_types:
              Http: { properties: { port: { type: integer } } }
            interface_types:
              Life: { operations: { start: start.sh } }  #! implementation-in-interface-type: an interface type cannot implement `start` | give the implementation in a node or relationship type, or in a template
            node_types:
              Server:
                properties:
                  name: string  #! missing-keyname: the property `name` needs `type` | write `name: { type: string }`
                  size: { type: integer, key_schema: string }  #! invalid-definition: a value of type `integer` has no `key_schema`
                  ports: { type: map, entry_schema: string, key_schema: integer }  #! invalid-definition: the keys of a map are strings, but `integer` does not derive from `string`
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
