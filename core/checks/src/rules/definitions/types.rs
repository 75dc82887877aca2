//! A type has something that its kind does not allow: a malformed version, the same requirement twice, an
//! implementation in an interface type, or properties in a data type that derives from a primitive type.

use std::collections::HashSet;

use tela_tosca::ast::{Interface, TypeDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::grammar::Version;
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Primitive;

use super::invalid_definition;
use crate::Report;
use crate::rules::project_types;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for id in project_types(model.types) {
        let definition = model.types.scope.definition(id);
        report.extend(malformed_version(definition));
        check_requirement_names(model, definition, report);
        if let Some(interface) = &definition.interface {
            check_no_implementations(interface, report);
        }
        if definition.kind == TypeKind::Data {
            report.extend(redefined_built_in_type(model, id));
            report.extend(properties_of_primitive_type(model, id));
        }
    }
}

fn malformed_version(definition: &TypeDefinition) -> Option<Diagnostic> {
    let version = definition.version.as_ref()?;
    // The notation of 1.3 applies to all files, since the OASIS test suite for 2.0 also writes versions as numbers.
    if Primitive::Version.accepts(version, Version::V1_3) {
        return None;
    }
    let message = format!(
        "`version` takes {}, but this is {}",
        Primitive::Version.describe_literal(),
        version.describe()
    );
    Some(Diagnostic::error(Rule::ValueType, version.span(), message))
}

fn check_requirement_names(model: SemanticModel, definition: &TypeDefinition, report: &mut Report) {
    let language = model.language_at(definition.name.span());
    let mut seen = HashSet::new();
    for requirement in &definition.requirements {
        if !seen.insert(&requirement.name) {
            let message = format!(
                "`{}` defines the requirement `{}` twice",
                definition.name, requirement.name
            );
            report.push(invalid_definition(&requirement.name, message).warning_if_lenient(language));
        }
    }
}

fn check_no_implementations(interface_type: &Interface, report: &mut Report) {
    for operation in interface_type.operations_and_notifications() {
        if let Some(implementation) = &operation.implementation {
            let message = format!("an interface type cannot implement `{}`", operation.name);
            let help = "give the implementation in a node or relationship type, or in a template";
            report.push(
                Diagnostic::error(Rule::ImplementationInInterfaceType, implementation.span(), message).help(help),
            );
        }
    }
}

fn redefined_built_in_type(model: SemanticModel, id: TypeId) -> Option<Diagnostic> {
    let name = &model.types.scope.definition(id).name;
    let resolved = model.types.lookup(name, TypeKind::Data).found()?;
    if resolved == id || !model.types.scope.is_primitive_type(resolved) {
        return None;
    }
    let message = format!("`{name}` is a built-in type, and cannot be defined");
    Some(invalid_definition(name, message).warning_if_lenient(model.language_at(name.span())))
}

fn properties_of_primitive_type(model: SemanticModel, id: TypeId) -> Option<Diagnostic> {
    let definition = model.types.scope.definition(id);
    let first_property = definition.members.properties.first()?;
    let parent = definition.derived_from.as_ref()?;
    let is_primitive = model.types[id].primitive.is_some();
    is_primitive.then(|| {
        let message = format!(
            "`{}` derives from `{parent}`, so it cannot have properties",
            definition.name
        );
        invalid_definition(&first_property.name, message)
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_type_has_only_what_its_kind_allows() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Url:
                derived_from: string
                properties: { host: { type: string } }  #! invalid-definition: `Url` derives from `string`, so it cannot have properties
            interface_types:
              Life: { operations: { start: start.sh } }  #! implementation-in-interface-type: an interface type cannot implement `start` | give the implementation in a node or relationship type, or in a template
        "});
    }
}
